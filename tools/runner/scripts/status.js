// A status message with an optional progress bar.

import { createElement } from "./page.js";

export class Status {
  #message = createElement("span", { role: "status" });
  #progressBar = createElement("progress", { hidden: true, ariaLabel: "Progress" });
  element = createElement("div", { className: "py-status" }, this.#message, this.#progressBar);

  showMessage(...children) {
    this.#message.replaceChildren(...children);
    this.#progressBar.hidden = true;
    this.element.classList.remove("py-failed");
  }

  showError(...children) {
    this.showMessage(...children);
    this.element.classList.add("py-failed");
  }

  // A screen reader announces every write to the message, so unchanged text is not written again.
  showProgress({ text, fraction }) {
    if (this.#message.textContent !== text) this.showMessage(text);
    // An indeterminate bar is redrawn in every frame, which slows Python.
    this.#progressBar.hidden = fraction === undefined;
    this.#progressBar.value = fraction ?? 0;
  }
}
