// The client of the Python worker. Nothing is downloaded until the first request.

import { getBytecodeUrl, getCacheName } from "./cache.js";
import { getAssetUrl, settings } from "./page.js";

export class StoppedError extends Error {}

const MAX_FILE_MEGABYTES = 200;
// Below 1, because `settings.downloadMegabytes` is approximate.
const DOWNLOAD_COMPLETE_FRACTION = 0.95;
const FILE_PROTOCOL_MESSAGE =
  "Browsers do not run Python in a page opened from a file. Run “make serve” in the course's " +
  "folder, or “python -m http.server --bind 127.0.0.1” in the book's, and open the address " +
  "that it prints.";
const WORKER_ERROR_MESSAGES = {
  download: "Python could not be loaded. Check your connection, and try again",
  wasm: "This browser could not start Python. Update it, close other tabs, or try another browser",
  crash: "Python crashed, and will restart when you try again",
};

let worker = null;
let isReady = false;
let currentProgress; // A status `text`, and an optional completed `fraction`.
// The request at index 0 is the one in progress.
let requestQueue = [];
// The user's files, by name. They are kept here because Stop discards the worker's file system.
const files = new Map();
let unsentFileNames = [];

export const hasStarted = () => worker !== null;

// Whether this browser has stored the site's version of Pyodide. Rejects without Cache Storage.
export async function isCached() {
  const manifestUrl = getAssetUrl("runtime.json");
  const cacheName = getCacheName(manifestUrl);
  if (location.protocol === "file:" || !(await caches.has(cacheName))) return false;
  const manifest = await (await fetch(manifestUrl, { cache: "no-cache" })).json();
  const pyodideDirectoryUrl = new URL(manifest.pyodide, manifestUrl);
  return Boolean(await caches.match(getBytecodeUrl(pyodideDirectoryUrl), { cacheName }));
}

export async function addFile(file) {
  if (file.size > MAX_FILE_MEGABYTES * 1e6) {
    throw new Error(`${file.name} is over ${MAX_FILE_MEGABYTES} MB, which is too large for a page. Install the course to read it.`);
  }
  if (files.get(file.name)?.file === file) return;
  files.set(file.name, { file, bytes: new Uint8Array(await file.arrayBuffer()) });
  unsentFileNames.push(file.name);
}

// Calls a handler in kernel/requests.py. `onEvent` receives the events that it sends before its reply.
export function sendRequest(name, parameters, { onProgress, onEvent } = {}) {
  if (location.protocol === "file:") return Promise.reject(new Error(FILE_PROTOCOL_MESSAGE));
  return new Promise((resolve, reject) => {
    requestQueue.push({ name, parameters: JSON.stringify(parameters), onProgress, onEvent, resolve, reject });
    if (!worker) startWorker();
    else if (isReady && requestQueue.length === 1) sendNextRequest();
    else onProgress?.(currentProgress);
  });
}

// A busy worker receives no messages, so it can only be terminated.
export function stopWorker(reason = new StoppedError("Stopped.")) {
  worker?.terminate();
  for (const request of requestQueue) request.reject(reason);
  [worker, isReady, requestQueue] = [null, false, []];
}

function broadcastProgress(progress) {
  currentProgress = progress;
  for (const request of requestQueue) request.onProgress?.(progress);
}

function startWorker() {
  const newWorker = new Worker(getAssetUrl("worker.js"), { type: "module" });
  worker = newWorker;
  // Messages from a worker that has since been stopped are ignored.
  worker.onmessage = ({ data }) => worker === newWorker && handleMessage(data);
  worker.onerror = ({ message }) => worker === newWorker && handleMessage({ error: "download", cause: message ?? "no connection" });
  unsentFileNames = [...files.keys()];
  handleMessage({ byteCount: 0 });
}

function sendNextRequest() {
  if (!requestQueue.length) return;
  const { name, parameters, onProgress } = requestQueue[0];
  const isWarmUp = name === "warm_up"; // This request starts Python and queues imports, but runs no cell.
  broadcastProgress({ text: isWarmUp ? "Starting Python…" : "Waiting for Python…" });
  if (!isWarmUp) onProgress?.({ text: "Running…" });
  worker.postMessage({ name, parameters, files: unsentFileNames.map((path) => [path, files.get(path).bytes]) });
  unsentFileNames = [];
}

function handleMessage(message) {
  if ("byteCount" in message) {
    const fraction = message.byteCount / 1e6 / settings.downloadMegabytes;
    const text = `Downloading Python (${settings.downloadMegabytes} MB, the first time only)…`;
    broadcastProgress(fraction < DOWNLOAD_COMPLETE_FRACTION ? { text, fraction } : { text: "Starting Python…" });
  } else if (message.isReady) {
    isReady = true;
    sendNextRequest();
  } else if (message.event) {
    requestQueue[0].onEvent?.(JSON.parse(message.event));
  } else if (message.reply) {
    requestQueue.shift().resolve(JSON.parse(message.reply));
    sendNextRequest();
  } else {
    stopWorker(new Error(`${WORKER_ERROR_MESSAGES[message.error]} (${message.cause}).`));
  }
}
