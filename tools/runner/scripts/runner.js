// Runs a page's cells, and tracks which outputs are stale.

import { appendOutput, hasError } from "./outputs.js";
import { createElement, settings } from "./page.js";
import * as python from "./python.js";
import * as storage from "./storage.js";

const RENDER_INTERVAL_MS = 200;
const serializeCell = ({ id, source, category, isEdited }) => ({ id, source, category, is_edited: isEdited });

export class Runner {
  cells = [];
  #executionCount = 0;
  #fileRevision = 0;
  #preloadedModules = new Set();

  constructor(onChange) {
    this.onChange = onChange;
  }

  // Whether the added files, this cell and all earlier cells are unchanged since its last run.
  isUpToDate({ lastRun }) {
    if (lastRun?.fileRevision !== this.#fileRevision) return false;
    return lastRun.sources.every((source, index) => source === this.cells[index].source);
  }

  // Whether `cell` or a possible dependency has changed since its last run, or else since the book was built.
  isStale(cell) {
    const originalSources = this.cells.slice(0, this.cells.indexOf(cell) + 1).map(({ originalSource }) => originalSource);
    const { sources, dependencyIds } = cell.lastRun ?? { sources: originalSources, dependencyIds: [] };
    return sources.some((source, index) => {
      const otherCell = this.cells[index];
      // An exercise or a solution affects another cell only as a dependency.
      const hasOwnNamespace = otherCell.category === "exercise" || otherCell.category === "solution";
      return source !== otherCell.source && (otherCell === cell || !hasOwnNamespace || dependencyIds.includes(otherCell.id));
    });
  }

  // Starts Python and imports the modules that `cell` will need, including its chapter's answer keys.
  async warmUp(cell) {
    if (!python.hasStarted()) this.#preloadedModules.clear();
    const chapterNumber = cell.exerciseNumber?.split(".")[0].padStart(2, "0");
    const answerKeyModules = chapterNumber ? [`lib.course.answer_keys.chapter${chapterNumber}`] : [];
    const modules = [...settings.preloadModules, ...answerKeyModules].filter((name) => !this.#preloadedModules.has(name));
    if (!modules.length) return;
    for (const name of modules) this.#preloadedModules.add(name);
    const onProgress = (progress) => cell.isBusy || cell.status.showProgress(progress);
    try {
      await python.sendRequest("warm_up", { modules }, { onProgress });
      if (!cell.isBusy) cell.status.showMessage();
    } catch (error) {
      if (!cell.isBusy && !(error instanceof python.StoppedError)) cell.status.showError(error.message);
    }
    this.onChange();
  }

  async addFile(file) {
    await python.addFile(file);
    this.#fileRevision++;
  }

  // Resolves to the cells that are edited or depend on an edited cell.
  async findAffectedCells(onProgress) {
    const parameters = { cells: this.cells.map(serializeCell), original_sources: this.cells.map((cell) => cell.originalSource) };
    const ids = await python.sendRequest("find_affected_ids", parameters, { onProgress });
    return this.cells.filter((cell) => ids.includes(cell.id));
  }

  // Resolves to the error that interrupted the run, if any. The cell already displays it.
  runCell(cell) {
    if (!cell.isBusy) cell.runPromise = this.#executeCell(cell);
    return cell.runPromise;
  }

  async runCells(cells, onProgress) {
    for (const [index, cell] of cells.entries()) {
      onProgress({ text: "Running the cells…", fraction: index / cells.length });
      const failure = await this.runCell(cell);
      if (failure) return failure;
    }
  }

  async #executeCell(cell) {
    const cells = this.cells.slice(0, this.cells.indexOf(cell) + 1).map(serializeCell);
    const sources = cells.map(({ source }) => source);
    const fileRevision = this.#fileRevision;
    const outputs = [];
    let runningCell = null;
    let renderTimer = null;
    const onProgress = (progress) => cell.status.showProgress(progress);
    const onEvent = (event) => {
      if (event.running_cell_id) {
        runningCell = this.cells.find(({ id }) => id === event.running_cell_id);
        onProgress({ text: runningCell === cell ? "Running…" : "Running the earlier cells that this one needs…" });
      } else {
        appendOutput(outputs, event.output);
        renderTimer ??= setTimeout(() => {
          renderTimer = null;
          cell.showOutputs(outputs);
        }, RENDER_INTERVAL_MS);
      }
    };

    this.warmUp(cell);
    cell.isBusy = true;
    cell.showControls();
    cell.render();
    try {
      const result = await python.sendRequest("run_cell", { cells, file_revision: fileRevision }, { onEvent, onProgress });
      const dependencyIds = result.dependency_ids;
      cell.lastRun = { outputs, sources, fileRevision, dependencyIds, executionCount: ++this.#executionCount };
      this.#showResult(cell, outputs, result);
      this.#saveSolved(cell, result);
    } catch (error) {
      cell.lastRun = null;
      if (runningCell) cell.showOutputs(outputs);
      else cell.clearRun();
      if (!(error instanceof python.StoppedError)) cell.status.showError(error.message);
      else if (runningCell && runningCell !== cell) cell.status.showMessage("Stopped, in ", createCellLink(runningCell), ".");
      else cell.status.showMessage("Stopped.");
      if (runningCell && error instanceof python.StoppedError) this.#restartInBackground();
      return error;
    } finally {
      clearTimeout(renderTimer);
      cell.isBusy = false;
      this.onChange();
    }
  }

  #restartInBackground() {
    this.#preloadedModules = new Set(settings.preloadModules);
    python.sendRequest("warm_up", { modules: settings.preloadModules }).catch(() => {});
  }

  #showResult(cell, outputs, { errors_by_cell_id: errors, is_blocked: isBlocked }) {
    const failedCell = this.cells.findLast(({ id }) => id in errors);
    if (isBlocked) {
      cell.showOutputs([errors[failedCell.id]]);
      cell.status.showError("This cell did not run, because ", createCellLink(failedCell), " failed, with the error below.");
      return;
    }
    cell.showOutputs(outputs);
    if (failedCell) cell.status.showError("It ran, but ", createCellLink(failedCell), " that it uses failed.");
    else cell.status.showMessage(outputs.length ? "" : "Done. This cell shows nothing.");
  }

  // A failed run clears the solved status only if the saved source is still the one that ran.
  #saveSolved(cell, { is_blocked: isBlocked, passed_by_exercise: passedByExercise }) {
    if (!cell.exerciseNumber || isBlocked) return;
    const { outputs, sources } = cell.lastRun;
    if (passedByExercise[cell.exerciseNumber] && !hasError(outputs)) storage.saveSolved(cell, cell.answerVersion);
    else if (sources.at(-1) === storage.getSource(cell)) storage.saveSolved(cell, null);
  }
}

export function createCellLink(cell) {
  const label = cell.exerciseNumber ? `your answer to exercise ${cell.exerciseNumber}` : "an earlier cell";
  return createElement("a", { href: `#${cell.element?.id ?? ""}`, onclick: () => cell.expandDetails() }, label);
}
