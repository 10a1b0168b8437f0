// Exports all of the book's saved work as one JSON file, and imports such a file.

import * as entries from "./saved_work.js";
import { createButton, createElement, createFileInput, saveFile } from "./page.js";
import { Status } from "./status.js";

const FORMAT_NAME = "is-this-coin-fair-work";
// Browsers limit localStorage to about 5 million characters, so no export is larger.
const MAX_FILE_MEGABYTES = 20;

function exportWork() {
  const pairs = entries.listEntryNames().map((name) => [name, entries.getEntry(name)]);
  const backup = { format: FORMAT_NAME, version: entries.FORMAT_VERSION, entries: Object.fromEntries(pairs) };
  saveFile(`${FORMAT_NAME}.json`, JSON.stringify(backup, null, 1), "application/json");
}

// Validates the whole file before it changes anything.
async function importWork(file) {
  const createError = (reason) => new Error(`Nothing was imported: “${file.name}” ${reason}.`);
  if (file.size > MAX_FILE_MEGABYTES * 1e6) throw createError(`is over ${MAX_FILE_MEGABYTES} MB, which is larger than any export`);
  const backup = entries.parseJson(await file.text());
  if (backup?.format !== FORMAT_NAME) throw createError("is not a complete file from “Export all my work”");
  if (backup.version > entries.FORMAT_VERSION) throw createError("is from a newer edition of this book");
  if (!entries.isRecordOf(backup.entries, entries.isValidEntry)) throw createError("is damaged. Export it again");
  entries.requestPersistence();
  for (const [name, entry] of Object.entries(backup.entries)) entries.mergeEntry(name, entry);
}

export function createBackupControls(onImport) {
  const status = new Status();
  const fileInput = createFileInput(async (file) => {
    try {
      await importWork(file);
      onImport?.();
      if (entries.getErrorMessage()) status.showError(entries.getErrorMessage());
      else status.showMessage(`Imported “${file.name}”. Where a cell had two versions, the imported one is shown under the cell.`);
    } catch (error) {
      status.showError(error.message);
    }
  });
  const buttons = [createButton("Export all my work", exportWork), createButton("Import work", () => fileInput.click())];
  return createElement("div", {}, createElement("div", { className: "py-toolbar" }, ...buttons), fileInput, status.element);
}
