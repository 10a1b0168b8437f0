// The "Your work" panel, and the notices about saved edits that conflict with a changed cell or another tab's edit.

import { createBackupControls } from "./backup.js";
import { getErrorMessage as getStorageErrorMessage } from "./saved_work.js";
import { saveEditedNotebook } from "./notebook.js";
import { hasError } from "./outputs.js";
import { createButton, createElement, createFileInput, settings } from "./page.js";
import * as python from "./python.js";
import { createCellLink } from "./runner.js";
import { Status } from "./status.js";
import * as storage from "./storage.js";

// A homework notebook has a user-input cell that calls `homework.sign(student_id)`.
const MISSING_STUDENT_ID_PATTERN = /^homework\.sign\(\s*(["']\s*["'])?\s*\)/m;

export class WorkPanel {
  #status = new Status();
  #summary = createElement("p");
  #fileName = null;
  #fileWarning = createElement("p", { className: "py-failed", ariaLive: "polite" });
  #downloadButton = this.#createTaskButton("Download my notebook", (onProgress) => this.#downloadNotebook(onProgress));
  #resetButton = createButton("Reset this page", () => this.#resetPage());
  #activeButton = null;
  #serializedConflicts = "";
  #link = createElement("a", { href: "#your-work", className: "py-work-link" }, "Your work");

  constructor(runner) {
    this.runner = runner;
    const fileInput = createFileInput((file) => this.#addFile(file));
    const addButton = createButton("Add a file", () => fileInput.click());
    const runButton = this.#createTaskButton("Run all", (onProgress) => this.#runAllCells(onProgress));
    const toolbar = createElement("div", { className: "py-toolbar" }, runButton, this.#downloadButton, addButton, this.#resetButton);
    const properties = { className: "py-work", id: "your-work", role: "group", ariaLabel: "Your work" };
    this.element = createElement("div", properties, this.#summary, toolbar, fileInput, this.#status.element, this.#fileWarning);
    this.element.append(createBackupControls(() => storage.reconcileEdits(settings.cells)));
    document.querySelector("article.bd-article").append(this.element);
    document.querySelector(".how-to-run-note")?.append(" ", this.#link);
  }

  // Scrolls to the panel, which shows the download's progress.
  startDownload() {
    this.#downloadButton.focus();
    if (!this.#activeButton) this.#downloadButton.click();
  }

  render() {
    const { cells } = this.runner;
    const exercises = cells.filter((cell) => cell.exerciseNumber);
    const solvedCount = exercises.filter((cell) => cell.isSolved).length;
    const scoreText = exercises.length ? `You have solved ${solvedCount} of ${exercises.length} exercises. ` : "";
    this.#summary.textContent = scoreText + (getStorageErrorMessage() || "Your work is saved only in this browser, which may delete it. Export it to keep a copy.");
    const hasWork = storage.getConflicts().length || cells.some((cell) => cell.isEdited || storage.getSolvedAnswerVersion(cell));
    this.#link.hidden = !hasWork;
    this.#resetButton.hidden = !(hasWork || getStorageErrorMessage());
    const warning = this.#getFileWarning();
    if (this.#fileWarning.textContent !== warning) this.#fileWarning.textContent = warning;
    this.#renderConflicts();
  }

  #renderConflicts() {
    const serialized = JSON.stringify(storage.getConflicts());
    if (serialized === this.#serializedConflicts) return;
    this.#serializedConflicts = serialized;
    for (const notice of document.querySelectorAll(".py-conflict")) notice.remove();
    for (const edit of storage.getConflicts()) this.#showConflict(edit);
  }

  #getCellsForRunAll() {
    return this.runner.cells.filter((cell) => cell.isRunnable && cell.category !== "solution");
  }

  // Returns why the outputs are not from the file that was added last, or "" if they are.
  #getFileWarning() {
    if (!this.#fileName) return "";
    const cells = this.#getCellsForRunAll();
    const literals = [`"${this.#fileName}"`, `'${this.#fileName}'`, `./${this.#fileName}`];
    const containsFileName = (line) => !line.trimStart().startsWith("#") && literals.some((text) => line.includes(text));
    const index = cells.findIndex((cell) => cell.source.split("\n").some(containsFileName));
    if (index < 0) {
      return `The outputs are not from “${this.#fileName}”: no cell names it. Put that name in the cell that reads a file, and press Run all.`;
    }
    if (cells.slice(index).every((cell) => this.runner.isUpToDate(cell))) return "";
    return `A cell's output is not from “${this.#fileName}” until you run that cell. Press Run all to update them all.`;
  }

  // The button is a Stop button while `runTask` is in progress. One task runs at a time.
  #createTaskButton(label, runTask) {
    const taskButton = createButton(label, async () => {
      if (this.#activeButton) return this.#activeButton === taskButton && python.stopWorker();
      [this.#activeButton, taskButton.textContent] = [taskButton, "Stop"];
      await runTask((progress) => this.#status.showProgress(progress)).catch((error) => this.#status.showError(error.message));
      [this.#activeButton, taskButton.textContent] = [null, label];
    });
    return taskButton;
  }

  async #runAllCells(onProgress) {
    await python.sendRequest("warm_up", { modules: settings.preloadModules }, { onProgress });
    const failure = await this.runner.runCells(this.#getCellsForRunAll(), onProgress);
    if (failure) throw failure;
    this.#showCompletion("The new outputs are above.");
  }

  #showCompletion(text) {
    const failedCell = this.runner.cells.find((cell) => this.runner.isUpToDate(cell) && hasError(cell.lastRun.outputs));
    if (failedCell) this.#status.showError(`${text} There is an error in `, createCellLink(failedCell), ".");
    else this.#status.showMessage(text);
  }

  async #downloadNotebook(onProgress) {
    const { clearedCount: clearedOutputCount, failure } = await saveEditedNotebook(this.runner, onProgress);
    const cellCountText = clearedOutputCount === 1 ? "1 cell" : `${clearedOutputCount} cells`;
    const missingIdCell = this.runner.cells.find((cell) => cell.category === "user-input" && MISSING_STUDENT_ID_PATTERN.test(cell.source));
    if (missingIdCell) {
      this.#status.showError("Saved without your id, so do not hand it in. Type your id in ", createCellLink(missingIdCell), ", and download it again.");
    } else if (!clearedOutputCount) this.#showCompletion("Saved.");
    else this.#status.showError(`Saved with all your code, but without the output of ${cellCountText}. ${failure?.message ?? ""}`);
  }

  async #addFile(file) {
    try {
      await this.runner.addFile(file);
      this.#fileName = file.name;
      this.render();
      this.#status.showMessage(`The cells can read “${file.name}” until you leave this page. It stays on your device.`);
    } catch (error) {
      this.#status.showError(error.message);
    }
  }

  #resetPage() {
    if (!confirm("Remove all your edits and solved marks from this page?")) return;
    if (this.runner.cells.some((cell) => cell.isBusy)) python.stopWorker();
    for (const cell of this.runner.cells.filter((cell) => cell.isRunnable)) cell.clearRun();
    storage.clearState();
    this.#status.showMessage("This page is as the book has it.");
    this.#downloadButton.focus();
  }

  #showConflict(edit) {
    const cell = this.runner.cells.find((cell) => cell.isRunnable && storage.getEditKey(cell) === edit.key);
    const closeNotice = () => {
      storage.discardConflict(edit);
      cell?.showControls();
      (cell?.runButton ?? this.#downloadButton).focus();
    };
    const applyEdit = () => {
      if (cell.isEdited && !confirm("Replace what you have written in this cell since?")) return;
      cell.setSource(edit.source);
      closeNotice();
    };
    const reason = cell ? "The book has changed this cell since you edited it." : "You edited a cell that is no longer on this page.";
    const text = edit.isExternal ? "You wrote another version of this cell, in another browser or tab:" : `${reason} This was your version:`;
    const message = createElement("p", {}, text);
    const sourceBlock = createElement("pre", { className: "py-text" }, edit.source);
    const toolbar = createElement("div", { className: "py-toolbar" }, createButton("Discard this version", closeNotice));
    if (cell) toolbar.prepend(createButton("Use this version", applyEdit));
    const notice = createElement("div", { className: "py-conflict" }, message, sourceBlock, toolbar);
    (cell?.element ?? this.element).append(notice);
  }
}
