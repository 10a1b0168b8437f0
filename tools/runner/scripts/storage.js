// The saved edits and solved exercises of this page. `setAside` lists conflicting edits, which are kept but not applied.

import { addConflict, getEntry, removeEntry, requestPersistence, updateEntry } from "./saved_work.js";
import { settings } from "./page.js";

const getPageEntry = () => getEntry(settings.page);
const updatePageEntry = (mutate) => updateEntry(settings.page, mutate);

// An exercise's number is stable across versions of the book, whereas its cell's id may change.
export const getEditKey = (cell) => cell.exerciseNumber ?? cell.id;
export const getSolvedAnswerVersion = (cell) => getPageEntry().solved[cell.exerciseNumber];
export const getConflicts = () => getPageEntry().setAside;
export const clearState = () => removeEntry(settings.page);

// Another tab may have saved an edit for another version of the book, which is ignored.
export function getSource(cell) {
  const edit = getPageEntry().edits[getEditKey(cell)];
  return edit?.original === cell.originalSource ? edit.source : cell.originalSource;
}

// An edit conflicts if the book has changed or removed its cell. It then moves to `setAside`,
// so that it is kept and does not hide the book's correction.
export function reconcileEdits(cells) {
  updatePageEntry((entry) => {
    const edits = Object.entries(entry.edits);
    entry.edits = {};
    for (const [key, edit] of edits) {
      // If no cell has this key, match the edit by its original source.
      const sameSourceCells = cells.filter((cell) => cell.originalSource === edit.original);
      const cell = cells.find((cell) => getEditKey(cell) === key) ?? (sameSourceCells.length === 1 ? sameSourceCells[0] : null);
      if (cell?.originalSource === edit.source) continue;
      if (sameSourceCells.includes(cell)) entry.edits[getEditKey(cell)] ??= edit;
      addConflict(entry, { key: sameSourceCells.includes(cell) ? getEditKey(cell) : key, source: edit.source });
    }
  });
}

// A stored edit that this tab has not displayed moves to `setAside`, so that it is not overwritten.
// `isExternal` marks it as made in another tab or browser.
export function saveSource(cell, source, displayedSource) {
  const key = getEditKey(cell);
  requestPersistence();
  updatePageEntry((entry) => {
    const storedSource = entry.edits[key]?.source ?? displayedSource;
    if (source === cell.originalSource) delete entry.edits[key];
    else entry.edits[key] = { original: cell.originalSource, source };
    if (storedSource !== displayedSource) addConflict(entry, { key, source: storedSource, isExternal: true });
  });
}

// A falsy `answerVersion` records the exercise as unsolved.
export function saveSolved(cell, answerVersion) {
  updatePageEntry(({ solved }) => {
    if (answerVersion) solved[cell.exerciseNumber] = answerVersion;
    else delete solved[cell.exerciseNumber];
  });
}

export function discardConflict({ key, source }) {
  updatePageEntry((entry) => {
    entry.setAside = entry.setAside.filter((edit) => edit.key !== key || edit.source !== source);
  });
}
