// The web worker: starts Pyodide, and passes it one request at a time. python.js is its client.

import { FileCache, getBytecodeUrl } from "./cache.js";
import { monitorDownloads } from "./downloads.js";

const HOME = "/home/pyodide";
const IDLE_DELAY_MS = 500;
const postError = (category, error) => postMessage({ error: category, cause: error.message.trim().split("\n").pop() });
const postDownloadError = (error) => postError("download", error);
const fetchBytes = async (url, options) => new Uint8Array(await (await fetch(url, options)).arrayBuffer());

// Pyodide hangs if the browser rejects its WebAssembly module.
const nativeInstantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = (...args) =>
  nativeInstantiate(...args).catch((error) => {
    postError("wasm", error);
    throw error;
  });

// Resolves to the file name and bytes of each wheel of `packageNames` and their dependencies.
function fetchWheels(indexURL, lockFile, packageNames) {
  const packages = new Set(packageNames.map((name) => lockFile.packages[name]));
  for (const { depends } of packages) {
    for (const name of depends) packages.add(lockFile.packages[name.toLowerCase().replaceAll("_", "-")]);
  }
  // pandas 3 does not need pytz, whose 600 files it would unpack on import.
  packages.delete(lockFile.packages.pytz);
  const downloads = [...packages].map(async ({ file_name: fileName, sha256 }) => {
    const digest = sha256.replace(/../g, (hexByte) => String.fromCharCode(parseInt(hexByte, 16)));
    return [fileName, await fetchBytes(indexURL + fileName, { integrity: `sha256-${btoa(digest)}` })];
  });
  return Promise.all(downloads);
}

async function loadRuntime(cache) {
  const restoreFetch = monitorDownloads(cache, (byteCount) => postMessage({ byteCount }), postDownloadError);
  const manifest = await (await fetch("runtime.json", { cache: "no-cache" })).json();
  const indexURL = new URL(manifest.pyodide, location).href;
  cache.indexUrl = indexURL;
  const [{ loadPyodide }, lockFileContents] = await Promise.all([
    import(`${indexURL}pyodide.mjs`),
    fetch(`${indexURL}pyodide-lock.json`).then((response) => response.json()),
  ]);
  const [pyodide, wheels, courseZip, bytecode] = await Promise.all([
    loadPyodide({ indexURL, lockFileContents, stdout() {} }),
    fetchWheels(indexURL, lockFileContents, manifest.packages),
    fetchBytes(manifest.course), // A zip of the Python packages, including `lib` and `kernel`.
    cache.read(getBytecodeUrl(indexURL)),
  ]);
  restoreFetch();

  pyodide.unpackArchive(courseZip, "zip", { extractDir: HOME });
  pyodide.FS.mkdirTree(`${HOME}/wheels`);
  for (const [fileName, bytes] of wheels) pyodide.FS.writeFile(`${HOME}/wheels/${fileName}`, bytes, { canOwn: true });
  pyodide.FS.mkdirTree(`${HOME}/work`);
  pyodide.FS.chdir(`${HOME}/work`);
  pyodide.runPython(`import sys; sys.path.append("${HOME}/packages")`);
  return { pyodide, bytecode };
}

async function startKernel() {
  const cache = new FileCache(new URL("runtime.json", location));
  const { pyodide, bytecode } = await loadRuntime(cache);
  const { BytecodeCache, StandardLibraryZip } = pyodide.pyimport("kernel.bytecode");
  const storedContent = bytecode && pyodide.toPy(new Uint8Array(bytecode));
  const bytecodeCache = BytecodeCache(storedContent);
  storedContent?.destroy();
  bytecodeCache.install_hook();
  const sitePackages = pyodide.runPython("import site; site.getsitepackages()[0]");
  const requestsModule = pyodide.pyimport("kernel.startup").start_kernel(`${HOME}/wheels`, sitePackages);
  const standardLibraryZip = StandardLibraryZip(pyodide.runPython("import zipfile; zipfile.__loader__.archive"));
  let idleTimer;

  function enqueueChanges(url, exporter) {
    const content = exporter.export_changes();
    if (content) cache.enqueue(url, content.toJs());
    content?.destroy();
  }

  // Imports the modules that a `warm_up` request queued, one in each call, and then caches new bytecode.
  // Files are cached only after a request has succeeded with them.
  function runIdleTasks() {
    try {
      if (requestsModule.import_queued_module()) {
        idleTimer = setTimeout(runIdleTasks); // A pending request clears this timer.
        return;
      }
      enqueueChanges(`${cache.indexUrl}python_stdlib.zip`, standardLibraryZip);
      enqueueChanges(getBytecodeUrl(cache.indexUrl), bytecodeCache);
      cache.flush();
    } catch (error) {
      console.warn(error); // An uncaught error would make the page stop this worker.
    }
  }

  onmessage = ({ data: { name, parameters, files } }) => {
    clearTimeout(idleTimer);
    try {
      for (const [path, bytes] of files) pyodide.FS.writeFile(`${HOME}/work/${path}`, bytes);
      postMessage({ reply: requestsModule.handle_request(name, parameters, (event) => postMessage({ event })) });
      idleTimer = setTimeout(runIdleTasks, IDLE_DELAY_MS);
    } catch (error) {
      postError("crash", error);
    }
  };
  postMessage({ isReady: true });
}

startKernel().catch(postDownloadError);
