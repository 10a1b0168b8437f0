// The view of one code cell: its editor, buttons and output.

import { renderOutput } from "./outputs.js";
import { createButton, createElement, loadScript, settings } from "./page.js";
import { Status } from "./status.js";
import * as storage from "./storage.js";

const SHORTCUTS = "Shift+Enter runs. Esc, then Tab, leaves the editor.";
const SIZE_NOTICE = `Typing or running downloads Python, once: ${settings.downloadMegabytes} MB.`;

export class Cell {
  // The last completed run: its outputs, and the sources of this and all earlier cells at that time.
  lastRun = null;
  isBusy = false;
  status = new Status();
  #editor = null;
  #undoState = null;

  // `description` is from cells.py: `id`, `index`, `category`, `originalSource`, `exerciseNumber` and `answerVersion`
  // (which identifies the exercise's expected answer). A "user-input" cell takes the reader's own data.
  // `actions` has `runCell(cell)`, `stopKernel()` and `handleChange(cell, { isTyped })`.
  constructor(description, actions) {
    Object.assign(this, description);
    this.actions = actions;
    this.source = storage.getSource(this);
    this.element = document.querySelector(`.cell-${this.index}`);
    this.inputArea = this.element?.querySelector(".cell_input");
    this.isRunnable = Boolean(this.inputArea) && this.category !== "chart";
    if (this.isRunnable) this.#createControls();
  }

  get isEdited() {
    return this.source !== this.originalSource;
  }

  get isSolved() {
    return Boolean(this.exerciseNumber) && storage.getSolvedAnswerVersion(this) === this.answerVersion;
  }

  #createControls() {
    this.element.id ||= this.exerciseNumber ? `answer-${this.exerciseNumber}` : `cell-${this.id}`;
    this.staticCode = this.inputArea.firstElementChild;
    this.details = this.inputArea.closest(".cell details");
    this.runButton = createButton("Run", () => (this.isBusy ? this.actions.stopKernel() : this.actions.runCell(this)), "py-run");
    this.resetButton = createButton("Reset", () => this.#resetOrUndo(), "py-reset");
    this.solvedBadge = createElement("span", { className: "py-solved" });
    this.shortcuts = createElement("span", { className: "py-shortcuts", id: `shortcuts-${this.id}` }, SHORTCUTS);
    const sizeNotice = createElement("span", { className: "py-size-notice" }, SIZE_NOTICE);
    const controls = [this.runButton, this.resetButton, this.solvedBadge, sizeNotice, this.shortcuts];
    this.toolbar = createElement("div", { className: "py-toolbar" }, ...controls);
    this.staleText = createElement("span");
    const updateOutput = () => {
      this.actions.runCell(this);
      this.runButton.focus();
    };
    this.staleNotice = createElement("p", { className: "py-stale-notice" }, this.staleText, createButton("Update output", updateOutput));
    this.hasStoredOutput = this.category !== "exercise" && Boolean(this.element.querySelector(".cell_output"));
    this.outputArea = createElement("div", { className: "cell_output py-output" });
    if (this.category === "exercise") this.outputArea.ariaLive = "polite";
    this.editButton = createButton("Edit", () => this.#openEditor().then(() => this.#editor?.focus()), "py-edit");
    this.editButton.ariaLabel = "Edit and run this cell";
    this.inputArea.append(this.editButton);

    if (this.isEdited) {
      this.#openEditor();
      this.expandDetails();
    } else if (this.category === "exercise" || this.category === "user-input") {
      this.showControls();
      const openIfVisible = (entries, observer) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        this.#openEditor();
      };
      new IntersectionObserver(openIfVisible, { rootMargin: "600px" }).observe(this.inputArea);
    }
  }

  expandDetails() {
    if (this.details) this.details.open = true;
  }

  showControls() {
    if (this.toolbar.isConnected) return;
    this.inputArea.append(this.toolbar, this.status.element);
    (this.details ?? this.inputArea).after(this.outputArea);
    this.element.classList.add("py-has-controls");
  }

  async #openEditor() {
    this.showControls();
    try {
      await loadScript("editor.js");
    } catch (error) {
      if (this.isEdited) this.staticCode.replaceChildren(createElement("pre", { className: "py-text" }, this.source));
      return this.status.showError(error.message);
    }
    if (this.#editor) return;
    this.#editor = window.createCourseEditor({
      source: this.source,
      label: this.exerciseNumber ? `Your answer to exercise ${this.exerciseNumber}` : "Python code",
      describedBy: this.shortcuts.id,
      onChange: (source) => source !== this.source && this.setSource(source, { isTyped: true }),
      onRun: () => this.actions.runCell(this),
    });
    const hadFocus = this.staticCode.contains(document.activeElement) || document.activeElement === this.editButton;
    this.staticCode.replaceWith(this.#editor.element);
    this.editButton.remove();
    if (hadFocus) this.#editor.focus();
  }

  // Only a typed change starts the download of Python.
  setSource(source, { isTyped = false } = {}) {
    const displayedSource = this.source;
    this.source = source;
    if (isTyped) this.#undoState = null;
    else this.#showSource();
    storage.saveSource(this, source, displayedSource);
    this.actions.handleChange(this, { isTyped });
  }

  // Reloads the saved source, which another tab, an import or a page reset may have changed.
  loadSource() {
    const source = storage.getSource(this);
    if (source === this.source) return;
    this.source = source;
    this.#undoState = null;
    if (this.isRunnable) this.#showSource();
  }

  #showSource() {
    if (this.#editor) this.#editor.setSource(this.source);
    else this.#openEditor();
  }

  #resetOrUndo() {
    const undoState = this.#undoState;
    this.#undoState = undoState ? null : { source: this.source, answerVersion: storage.getSolvedAnswerVersion(this) };
    if (this.exerciseNumber) storage.saveSolved(this, undoState?.answerVersion);
    this.clearRun();
    this.setSource(undoState?.source ?? this.originalSource);
  }

  clearRun() {
    this.lastRun = null;
    this.outputArea.replaceChildren();
    this.element.classList.remove("py-executed");
    this.status.showMessage();
  }

  showOutputs(outputs) {
    this.outputArea.replaceChildren(...outputs.map(renderOutput));
    this.element.classList.add("py-executed");
    // Make an overflowing output focusable, and scroll to its end, where an exercise's feedback is.
    for (const node of [...this.outputArea.children, this.outputArea]) {
      if (node.scrollHeight > node.clientHeight + 1) Object.assign(node, { tabIndex: 0, scrollTop: node.scrollHeight });
    }
  }

  // `isStale` is whether code that the displayed output may depend on has changed since its run.
  render(isStale = false) {
    if (!this.isRunnable) return;
    // Run and Stop are one button, so that it keeps the keyboard focus.
    this.runButton.textContent = this.isBusy ? "Stop" : "Run";
    this.element.classList.toggle("py-busy", this.isBusy);
    this.resetButton.textContent = this.#undoState ? "Undo reset" : "Reset";
    const hasSolvedRecord = Boolean(storage.getSolvedAnswerVersion(this));
    this.resetButton.hidden = !(this.isEdited || hasSolvedRecord || this.#undoState);
    const solvedLabel = this.isSolved ? "✓ Solved" : "Solved in an earlier edition";
    this.solvedBadge.textContent = hasSolvedRecord ? solvedLabel : "";

    const isExecuted = this.element.classList.contains("py-executed");
    this.staleText.textContent = isExecuted
      ? "The code has changed since this output."
      : "This output is from the book's code, without your edits.";
    if (this.isBusy || !isStale || !(isExecuted || this.hasStoredOutput)) this.staleNotice.remove();
    else if (!this.staleNotice.isConnected) (this.details ?? this.inputArea).after(this.staleNotice);
  }
}
