// Pyodide's files and the kernel's bytecode, in Cache Storage. Every failure is a cache miss.

const DIGEST_HEADER = "Content-SHA-256";

// The kernel's bytecode is written last, so its presence implies that Pyodide's files are cached.
export const getBytecodeUrl = (indexUrl) => `${indexUrl}bytecode`;
// Books on one host share Cache Storage, so each names its cache after its runtime.json.
export const getCacheName = (manifestUrl) => `python:${new URL(manifestUrl).pathname}`;

async function computeDigest(bytes) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();
}

export class FileCache {
  // The directory of Pyodide's files, from runtime.json. The URL contains Pyodide's version.
  indexUrl = null;
  #pendingFiles = new Map();

  constructor(manifestUrl) {
    this.cacheName = getCacheName(manifestUrl);
  }

  // Resolves to undefined if `url` is missing or its content has changed since it was written.
  async read(url) {
    try {
      const response = await caches.match(url, { cacheName: this.cacheName });
      const bytes = await response.arrayBuffer();
      return (await computeDigest(bytes)) === response.headers.get(DIGEST_HEADER) ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  // Other files can change without a new URL, so only those under `indexUrl` are stored.
  enqueue(url, bytes) {
    if (this.indexUrl && url.startsWith(this.indexUrl)) this.#pendingFiles.set(url, bytes);
  }

  // Deletes the files of other versions, and writes the queued files in order.
  async flush() {
    try {
      const cache = await caches.open(this.cacheName);
      for (const { url } of await cache.keys()) {
        if (!url.startsWith(this.indexUrl)) await cache.delete(url);
      }
      for (const [url, bytes] of this.#pendingFiles) {
        await cache.put(url, new Response(bytes, { headers: { [DIGEST_HEADER]: await computeDigest(bytes) } }));
        if (this.#pendingFiles.get(url) === bytes) this.#pendingFiles.delete(url);
      }
    } catch {
      // The storage is full or disabled. The next start downloads and compiles what is missing.
    }
  }
}
