// Highlight search phrases in a result's excerpt and in the passage that the result links to.
import { findPhraseSpans } from "./tokens.js";

/** Wrap each match of `phrases`, each an array of words, in a `mark` element. */
export function highlightPhrases(element, phrases) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const textNodes = [];
  while (walker.nextNode()) textNodes.push(walker.currentNode);
  for (const node of textNodes.filter((node) => !node.parentElement.closest("math, script, svg"))) {
    for (const [start, end] of findPhraseSpans(node.data, phrases).reverse()) {
      const range = new Range();
      range.setStart(node, start);
      range.setEnd(node, end);
      range.surroundContents(document.createElement("mark"));
    }
  }
}

/** Highlight the URL's `mark` parameters in the element that its fragment identifies. */
export function highlightTarget() {
  const phrases = new URLSearchParams(location.search).getAll("mark").filter(Boolean);
  const target = document.getElementById(location.hash.slice(1));
  if (!phrases.length || !target || target.querySelector("mark")) return;
  const passage = target.matches("section") ? target.querySelector(":is(h1, h2, h3, h4)") : target;
  highlightPhrases(passage, phrases.map((phrase) => phrase.split(" ")));
}
