// Downloads the page as an .ipynb file, with or without the user's edits.

import { loadScript, saveFile, settings } from "./page.js";

// `settings.page` is the page's path without a suffix, such as "chapters/01-bayes-table".
const FILE_STEM = settings.page.split("/").pop();
const saveNotebook = (text, suffix = "") => saveFile(`${FILE_STEM}${suffix}.ipynb`, text, "application/x-ipynb+json");

async function loadOriginalNotebook() {
  await loadScript(`notebooks/${settings.page}.js`);
  return window.courseNotebook;
}

export const saveOriginalNotebook = async () => saveNotebook(await loadOriginalNotebook());

// Never saves a stale output: cells that an edit affects are run first, or else saved without output.
// Returns the number of cells whose output was cleared, and the error that interrupted the runs.
export async function saveEditedNotebook(runner, onProgress) {
  const notebook = JSON.parse(await loadOriginalNotebook());
  const { cells } = runner;
  const serializeSources = () => JSON.stringify(cells.map((cell) => cell.source));
  const initialSources = serializeSources();
  let affectedCells = null;
  let failure = null;
  try {
    affectedCells = cells.some((cell) => cell.isEdited) ? await runner.findAffectedCells(onProgress) : [];
    const outdatedCells = affectedCells.filter((cell) => cell.isRunnable && !runner.isUpToDate(cell));
    failure = await runner.runCells(outdatedCells, onProgress);
  } catch (error) {
    failure = error;
  }
  // Without a valid dependency analysis, every cell from the first edit on counts as affected.
  if (!affectedCells || serializeSources() !== initialSources) {
    const firstEditIndex = cells.findIndex((cell) => cell.isEdited);
    affectedCells = firstEditIndex < 0 ? [] : cells.slice(firstEditIndex);
  }

  let clearedCount = 0;
  for (const cell of cells) {
    const notebookCell = notebook.cells[cell.index];
    if (cell.isEdited) notebookCell.source = cell.source;
    if (runner.isUpToDate(cell)) {
      const { outputs, executionCount } = cell.lastRun;
      const addExecutionCount = (output) =>
        output.output_type === "execute_result" ? { ...output, execution_count: executionCount } : output;
      Object.assign(notebookCell, { outputs: outputs.map(addExecutionCount), execution_count: executionCount });
    } else if (affectedCells.includes(cell)) {
      Object.assign(notebookCell, { outputs: [], execution_count: null });
      if (cell.isRunnable) clearedCount++;
    }
  }
  saveNotebook(`${JSON.stringify(notebook, null, 1)}\n`, "-my-work");
  return { clearedCount, failure };
}
