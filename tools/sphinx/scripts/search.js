// Render search results in the dialog of pydata-sphinx-theme ("pst") on each input event.
import { highlightPhrases } from "./highlight.js";
import { createSearch } from "./ranking.js";
import { findPhraseSpans } from "./tokens.js";

const MAX_HITS = 30;
const EXCERPT_LENGTH = 190;

const search = createSearch(window.searchSections, MAX_HITS);
const dialog = document.getElementById("pst-search-dialog");
const input = dialog.querySelector("input");
const hitList = dialog.querySelector("ol");

const createElement = (tagName, textContent = "") =>
  Object.assign(document.createElement(tagName), { textContent });

/** Return the part of `text` that contains the first match, cut at word boundaries. */
function extractExcerpt(text, phrases) {
  const [matchStart = 0] = findPhraseSpans(text, phrases)[0] ?? [];
  const start = matchStart > EXCERPT_LENGTH / 2 ? text.lastIndexOf(" ", matchStart - EXCERPT_LENGTH / 4) + 1 : 0;
  const end = text.indexOf(" ", start + EXCERPT_LENGTH);
  return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}

function renderHit({ section, text, passageId, phrases }) {
  const listItem = createElement("li");
  const link = listItem.appendChild(createElement("a"));
  link.href = document.documentElement.dataset.content_root + section.url;
  // On the linked page, highlight.js highlights the phrase in each "mark" query parameter.
  link.search = new URLSearchParams(phrases.map((phrase) => ["mark", phrase.join(" ")]));
  if (passageId) link.hash = passageId;
  const title = createElement("strong", section.title);
  const excerpt = createElement("span", extractExcerpt(text, phrases));
  for (const element of [title, excerpt]) highlightPhrases(element, phrases);
  const pageTitle = createElement("small", section.pageTitle === section.title ? "" : section.pageTitle);
  link.append(title, pageTitle, excerpt);
  return listItem;
}

function formatStatus(query, hitCount) {
  if (!query) return "Type a term, a question or an exercise's number.";
  return hitCount ? `Best matches for “${query}”.` : `Nothing found for “${query}”.`;
}

function renderResults() {
  const query = input.value.trim();
  const hits = search(query);
  dialog.querySelector("[role=status]").textContent = formatStatus(query, hits.length);
  hitList.replaceChildren(...hits.map(renderHit));
  hitList.scrollTop = 0;
}

dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const focusable = [input, ...hitList.querySelectorAll("a")];
  focusable[focusable.indexOf(document.activeElement) + step]?.focus();
});
input.addEventListener("input", renderResults);
renderResults();
