// The settings that the build embeds in the page, and DOM helpers.

const DOWNLOAD_URL_LIFETIME_MS = 60_000;
const readJson = (id) => JSON.parse(document.getElementById(id)?.textContent ?? null);

// Null on a page that cannot run Python.
export const settings = readJson("python-settings");
// Each chapter's `number`, `page`, `title`, practice problem `templateIds`,
// and `answerVersions`: the version of each exercise's expected answer, by exercise number.
export const chapters = readJson("book-chapters");

const baseUrl = document.currentScript.src;
export const getAssetUrl = (name) => new URL(`${name}?v=${settings.assetHash}`, baseUrl).href;

// String children become text nodes, never markup.
export function createElement(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// A double click counts once, since its second click would press Stop after Run, or Undo after Reset.
export function createButton(label, onClick, className = "") {
  const onclick = (event) => {
    if (event.detail <= 1) onClick(event);
  };
  return createElement("button", { type: "button", className: `py-button ${className}`, onclick }, label);
}

// A hidden input whose `click()` opens the file picker.
export function createFileInput(onSelect) {
  const onchange = ({ target }) => {
    const [file] = target.files;
    target.value = ""; // Otherwise choosing the same file again fires no change event.
    onSelect(file);
  };
  return createElement("input", { type: "file", hidden: true, onchange });
}

const scriptPromises = new Map();

// Loads a script once. After a failure, the next call retries.
export function loadScript(name) {
  if (!scriptPromises.has(name)) {
    const promise = new Promise((onload, reject) => {
      const onerror = () => {
        scriptPromises.delete(name);
        reject(new Error("Part of this page did not download. Check your connection, and try again."));
      };
      document.head.append(createElement("script", { src: getAssetUrl(name), onload, onerror }));
    });
    scriptPromises.set(name, promise);
  }
  return scriptPromises.get(name);
}

export function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  createElement("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_LIFETIME_MS);
}
