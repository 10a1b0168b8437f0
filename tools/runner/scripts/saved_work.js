// The reader's saved work in localStorage: one entry for each page, and one for practice statistics.
// An entry has `edits` by cell, `solved` (answer versions by exercise number),
// `practice` (statistics by problem template) and `setAside`: conflicting edits that are kept but not applied.
// An answer version identifies an exercise's expected answer, which a new release of the book may change.

import { chapters } from "./page.js";

export const FORMAT_VERSION = 2;
// localStorage is shared by every book on a host, so a key includes the path of this book's root.
export const bookUrl = new URL(document.documentElement.dataset.content_root, location.href);
const BOOK_STORAGE_KEY = `is-this-coin-fair@${bookUrl.pathname}`;
const KEY_PREFIX = `${BOOK_STORAGE_KEY}:`;
const VERSION_1_KEY_PREFIX = "is-this-coin-fair:";
const CHANGE_EVENT = "saved-work-change";
// `streak` counts consecutive correct answers, and `missCount` all incorrect ones.
const PRACTICE_FIELDS = ["attemptCount", "streak", "missCount"];
const WRITE_ERROR = "This browser is not saving your work. Export it before you leave.";
// To readers, an edition is a release of the book.
const READ_ERROR =
  "Your work is not being saved, because this browser holds work that this edition cannot read. " +
  "Reload the page, or reset it to start again.";

const cache = new Map();
// By entry name: the `mutations` that could not be written, and the `message` with the reason.
const unsavedChanges = new Map();

const createEntry = () => ({ version: FORMAT_VERSION, edits: {}, solved: {}, setAside: [], practice: {} });
const isString = (value) => typeof value === "string";
export const isRecordOf = (value, isValid) =>
  Object.prototype.toString.call(value) === "[object Object]" && Object.values(value).every(isValid);

export const isValidEntry = (entry) =>
  entry?.version === FORMAT_VERSION &&
  isRecordOf(entry.edits, (edit) => isString(edit?.original) && isString(edit.source)) &&
  isRecordOf(entry.solved, isString) &&
  Array.isArray(entry.setAside) &&
  entry.setAside.every((edit) => isString(edit?.key) && isString(edit.source)) &&
  isRecordOf(entry.practice, (stats) => PRACTICE_FIELDS.every((field) => Number.isInteger(stats?.[field]) && stats[field] >= 0));

export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

// Returns null if localStorage is blocked.
function getStorage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

const listStoredNames = (prefix) =>
  Object.keys(getStorage() ?? {})
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length));

// Reads an entry from localStorage, and applies this tab's unsaved mutations to it.
function loadEntry(name) {
  const stored = parseJson(getStorage()?.getItem(KEY_PREFIX + name) ?? JSON.stringify(createEntry()));
  const isReadable = isValidEntry(stored);
  const entry = isReadable ? stored : createEntry();
  for (const mutate of unsavedChanges.get(name)?.mutations ?? []) mutate(entry);
  return { entry, isReadable };
}

export function getEntry(name) {
  if (!cache.has(name)) cache.set(name, loadEntry(name).entry);
  return cache.get(name);
}

export const listEntryNames = () => [...new Set([...listStoredNames(KEY_PREFIX), ...unsavedChanges.keys()])];
export const getErrorMessage = () => [...unsavedChanges.values()][0]?.message ?? "";

// Reads before it writes, so that it keeps what another tab wrote. An unreadable entry is never overwritten.
export function updateEntry(name, mutate) {
  const { entry, isReadable } = loadEntry(name);
  mutate(entry);
  if (isReadable && writeEntry(name, entry)) {
    unsavedChanges.delete(name);
  } else {
    const mutations = [...(unsavedChanges.get(name)?.mutations ?? []), mutate];
    unsavedChanges.set(name, { mutations, message: isReadable ? WRITE_ERROR : READ_ERROR });
  }
  dispatchEvent(new Event(CHANGE_EVENT));
}

function writeEntry(name, entry) {
  const text = JSON.stringify(entry);
  try {
    if (text === JSON.stringify(createEntry())) localStorage.removeItem(KEY_PREFIX + name);
    else localStorage.setItem(KEY_PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}

export function removeEntry(name) {
  unsavedChanges.delete(name);
  getStorage()?.removeItem(KEY_PREFIX + name);
  dispatchEvent(new Event(CHANGE_EVENT));
}

// Calls `callback` after a change by any bundle or tab. A page in the back-forward cache misses
// storage events, so pageshow counts as a change.
export function subscribe(callback) {
  for (const type of [CHANGE_EVENT, "storage", "pageshow"]) addEventListener(type, () => callback());
}

let persistenceRequest = null;

// Firefox prompts the user, so this is called only when there is new work to keep.
export function requestPersistence() {
  persistenceRequest ??= navigator.storage?.persist?.().catch(() => false);
}

// `edit.key` identifies the cell. `edit.isExternal` means that it was made in another browser or tab.
export function addConflict(entry, edit) {
  const isDuplicate = entry.setAside.some(({ key, source }) => key === edit.key && source === edit.source);
  if (!isDuplicate && entry.edits[edit.key]?.source !== edit.source) entry.setAside.push(edit);
}

// Adds `incoming` to the entry `name`, and removes nothing. A second merge of `incoming` has no effect.
export function mergeEntry(name, incoming) {
  const answerVersions = chapters.find(({ page }) => page === name)?.answerVersions ?? {};
  updateEntry(name, (entry) => {
    for (const [key, edit] of Object.entries(incoming.edits)) {
      entry.edits[key] ??= edit;
      addConflict(entry, { key, source: edit.source, isExternal: true });
    }
    for (const edit of incoming.setAside) addConflict(entry, edit);
    for (const [exerciseNumber, answerVersion] of Object.entries(incoming.solved)) {
      if (!entry.solved[exerciseNumber] || answerVersion === answerVersions[exerciseNumber]) entry.solved[exerciseNumber] = answerVersion;
    }
    for (const [templateId, stats] of Object.entries(incoming.practice)) {
      const maxima = PRACTICE_FIELDS.map((field) => [field, Math.max(stats[field], entry.practice[templateId]?.[field] ?? 0)]);
      entry.practice[templateId] = Object.fromEntries(maxima);
    }
  });
}

// A version 1 key has no book path, so each book on the host copies it once, and none deletes it.
// Later writes to such a key are ignored, since they may be another book's.
function migrateVersion1() {
  if (getStorage()?.getItem(BOOK_STORAGE_KEY)) return;
  for (const name of listStoredNames(VERSION_1_KEY_PREFIX)) {
    const stored = parseJson(localStorage.getItem(VERSION_1_KEY_PREFIX + name));
    const entry = { ...stored, version: FORMAT_VERSION, practice: {} };
    if (stored?.version === 1 && isValidEntry(entry)) mergeEntry(name, entry);
  }
  try {
    if (!unsavedChanges.size) localStorage.setItem(BOOK_STORAGE_KEY, FORMAT_VERSION);
  } catch {
    // localStorage is full or blocked. The next page load repeats the migration.
  }
}

subscribe(() => cache.clear());
migrateVersion1();
