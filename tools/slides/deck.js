// The entry point of a slide deck: configures reveal.js.
import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import { synchronizeLabs } from "./lab-sync.js";

// The speaker view has no KaTeX style sheet to hide the MathML, so the notes keep only the MathML.
for (const formula of document.querySelectorAll(".notes .katex-html")) formula.remove();

window.Reveal = Reveal;
Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 4,
  center: false,
  hash: true,
  slideNumber: "c/t", // current/total
  transition: "none",
  controlsTutorial: false,
  pdfSeparateFragments: false,
  pdfMaxPagesPerSlide: 1,
  scrollActivationWidth: null,
  // Enables the pacing timer in the speaker view.
  defaultTiming: 60,
  plugins: [Notes],
});
synchronizeLabs(Reveal.isSpeakerNotes());

// A focused lab input would swallow the keys that a presentation remote sends.
addEventListener(
  "keydown",
  ({ key }) => ["PageUp", "PageDown", "Escape"].includes(key) && document.activeElement.blur(),
  { capture: true },
);
Reveal.on("slidechanged", () => document.activeElement.blur());
