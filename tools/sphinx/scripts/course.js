// Entry point of every page. The search code and data load on first use.
import { highlightTarget } from "./highlight.js";

const root = document.documentElement;

function loadScript(name) {
  const src = `${root.dataset.content_root}_static/${name}`;
  return new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );
}

const dialog = document.getElementById("pst-search-dialog"); // "pst" is pydata-sphinx-theme.
const input = dialog.querySelector("input");
const status = dialog.querySelector("[role=status]");
let loadPromise;

function loadSearch() {
  status.textContent ||= "Loading the search…";
  loadPromise ??= loadScript("search-text.js")
    .then(() => loadScript("search.js"))
    .catch(() => {
      loadPromise = undefined;
      status.textContent = "The search did not load. Check your connection, and type again.";
    });
}

input.addEventListener("focus", loadSearch);
input.addEventListener("input", () => loadPromise ?? loadSearch());
input.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await loadPromise;
  dialog.querySelector("li a")?.click();
});

// A same-page link does not reload, so the search dialog or drawer would stay open.
for (const overlay of document.querySelectorAll("dialog")) {
  overlay.addEventListener("click", ({ target }) => target.closest("a[href]") && overlay.close());
}

// Browsers omit backgrounds when printing, which makes the dark theme's text unreadable.
let screenTheme;
addEventListener("beforeprint", () => {
  screenTheme ??= root.dataset.theme;
  root.dataset.theme = "light";
});
addEventListener("afterprint", () => {
  root.dataset.theme = screenTheme;
  screenTheme = undefined;
});

highlightTarget();
addEventListener("hashchange", highlightTarget);
