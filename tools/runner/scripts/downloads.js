// Pyodide reports no progress, and hangs after some failed downloads.
// This replaces the worker's `fetch` with one that uses a FileCache, counts bytes and reports every failure.

const STALL_TIMEOUT_MS = 60_000;
// Only wheels have an integrity hash. Magic bytes distinguish other files from a captive portal's page.
const FILE_SIGNATURES = { wasm: "\0asm", zip: "PK", json: "{" };

// Returns a function that restores the native `fetch`.
export function monitorDownloads(cache, onProgress, onFailure) {
  const nativeFetch = self.fetch.bind(self);
  let byteCount = 0;
  let activeCount = 0;
  let stallTimer;

  function resetStallTimer() {
    clearTimeout(stallTimer);
    if (activeCount) stallTimer = setTimeout(() => onFailure(new Error("the download stalled")), STALL_TIMEOUT_MS);
  }

  async function fetchBytes(url, options) {
    const response = await nativeFetch(url, options);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    const byteCounter = new TransformStream({
      transform(chunk, controller) {
        onProgress((byteCount += chunk.length));
        resetStallTimer();
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(byteCounter)).arrayBuffer();
  }

  // With `integrity`, fetch reports no progress, so the hash is verified after the download.
  async function verifyBytes(bytes, name, integrity) {
    const blobUrl = URL.createObjectURL(new Blob([bytes]));
    const signature = new TextDecoder().decode(bytes.slice(0, 4));
    try {
      if (!signature.startsWith(FILE_SIGNATURES[name.split(".").pop()] ?? "")) throw new Error();
      await nativeFetch(blobUrl, { integrity });
      return bytes;
    } catch {
      throw new Error("the file is corrupt");
    } finally {
      URL.revokeObjectURL(blobUrl);
    }
  }

  async function downloadFile(url, name, { integrity = "", ...options } = {}) {
    activeCount++;
    resetStallTimer();
    try {
      const bytes = await fetchBytes(url, options);
      // A corrupt file in the HTTP cache would fail every retry, so bypass the cache once.
      return await verifyBytes(bytes, name, integrity).catch(async () =>
        verifyBytes(await fetchBytes(url, { cache: "reload" }), name, integrity),
      );
    } catch (error) {
      onFailure(new Error(`${name}: ${error.message}`));
      throw error;
    } finally {
      activeCount--;
      resetStallTimer();
    }
  }

  self.fetch = async (resource, options) => {
    const { href, pathname } = new URL(resource, location);
    const name = pathname.split("/").pop();
    let bytes = await cache.read(href);
    if (bytes) {
      onProgress((byteCount += bytes.byteLength));
    } else {
      bytes = await downloadFile(href, name, options);
      cache.enqueue(href, bytes);
    }
    return new Response(bytes, { headers: { "Content-Type": name.endsWith(".wasm") ? "application/wasm" : "" } });
  };
  return () => (self.fetch = nativeFetch);
}
