// The entry point of a notebook's page. The editor and Python are loaded on demand.

import { Cell } from "./cell.js";
import { getErrorMessage, subscribe } from "./saved_work.js";
import { saveOriginalNotebook } from "./notebook.js";
import { disableWrapInStoredTables } from "./outputs.js";
import { settings } from "./page.js";
import * as python from "./python.js";
import { Runner } from "./runner.js";
import * as storage from "./storage.js";
import { WorkPanel } from "./work_panel.js";

function initializeCells() {
  const runner = new Runner(renderPage);
  // `runner.warmUp` starts Python and preloads a cell's modules.
  // After a failed download, Run retries but further keystrokes do not.
  let hasTyped = false;
  const actions = {
    runCell: (cell) => runner.runCell(cell),
    stopKernel: () => python.stopWorker(),
    handleChange(cell, { isTyped }) {
      if (isTyped && (!hasTyped || python.hasStarted())) runner.warmUp(cell);
      hasTyped ||= isTyped;
      if (getErrorMessage() && !cell.isBusy) cell.status.showError(getErrorMessage());
    },
  };

  function renderPage() {
    for (const cell of runner.cells) cell.render(runner.isStale(cell));
    panel.render();
    if (python.hasStarted()) document.body.classList.add("py-started");
  }

  storage.reconcileEdits(settings.cells);
  runner.cells = settings.cells.map((description) => new Cell(description, actions));
  const panel = new WorkPanel(runner);
  renderPage();
  subscribe(() => {
    for (const cell of runner.cells) cell.loadSource();
    renderPage();
  });

  const unsolvedCell = runner.cells.find((cell) => cell.category === "exercise" && !cell.isSolved);
  const warmUpIfCached = (isCached) => isCached && runner.warmUp(unsolvedCell ?? runner.cells[0]);
  python.isCached().then(warmUpIfCached, () => {});
  return panel;
}

disableWrapInStoredTables();
const panel = settings.cells.length ? initializeCells() : null;

// The theme's link would show the notebook as raw JSON, and without the reader's edits.
for (const link of document.querySelectorAll(".dropdown-download-buttons a[href$='.ipynb']")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    if (panel?.runner.cells.some((cell) => cell.isEdited)) panel.startDownload();
    else saveOriginalNotebook().catch((error) => alert(error.message));
  });
}
