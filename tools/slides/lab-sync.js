// Keeps the inputs of each lab (interactive chart) equal in the presentation and the speaker view.
// It uses postMessage, because from file:// the windows have different origins.
export function synchronizeLabs(isSpeakerFrame) {
  const forms = [...document.querySelectorAll(".lab form")];
  const peerWindows = new Set(isSpeakerFrame && parent.opener ? [parent.opener] : []);

  function sendInputs(form) {
    const inputs = [...form.querySelectorAll("input")].map(
      ({ max, value, checked }) => ({ max, value, checked }),
    );
    const message = { type: "lab-inputs", labIndex: forms.indexOf(form), inputs };
    for (const peer of peerWindows) peer.postMessage(message, "*");
  }

  function applyInputs({ labIndex, inputs }) {
    const form = forms[labIndex];
    form.querySelectorAll("input").forEach((input, index) => Object.assign(input, inputs[index]));
    form.dispatchEvent(new Event("input"));
  }

  addEventListener("message", ({ source, data: message }) => {
    const isFromSpeakerFrame = source?.parent?.opener === window && source !== source.parent;
    if (isFromSpeakerFrame) peerWindows.add(source);
    if (!peerWindows.has(source)) return;
    if (message.type === "lab-inputs") applyInputs(message);
    if (message.type === "request-lab-inputs") forms.forEach(sendInputs);
  });
  // These run after the lab's own listeners. The event from applyInputs does not bubble to them.
  addEventListener("input", ({ target }) => forms.includes(target.form) && sendInputs(target.form));
  addEventListener("reset", ({ target }) => setTimeout(sendInputs, 0, target));
  for (const peer of peerWindows) peer.postMessage({ type: "request-lab-inputs" }, "*");
}
