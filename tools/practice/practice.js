// The practice page: each section shows one problem at a time, from variants loaded on demand.
// A variant is an instance of a problem template, whose id is "<chapter>/<slug>".

import { subscribe } from "../runner/scripts/saved_work.js";
import { createElement } from "../runner/scripts/page.js";
import { getPracticeStats, renderProgress } from "../runner/scripts/progress.js";
import { createCard, describeStats } from "./card.js";
import { chooseChapterTemplate, chooseReviewTemplate } from "./selection.js";

const filenames = JSON.parse(document.getElementById("practice-files").textContent);
const baseUrl = document.currentScript.src;
const templateIds = Object.keys(filenames);
const getChapter = (templateId) => Number.parseInt(templateId);
const getListItem = (templateId) => document.querySelector(`[data-template-id="${templateId}"]`).closest("li");

window.practiceVariants = {}; // Each template's script stores its variants here, by template id.
const variantIndexes = new Map();

// A template's variants come in order from a random start, so none repeats until all are used.
async function loadNextVariant(templateId) {
  if (!window.practiceVariants[templateId]) {
    const src = new URL(filenames[templateId], baseUrl);
    await new Promise((onload, onerror) => document.head.append(createElement("script", { src, onload, onerror })));
  }
  const variants = window.practiceVariants[templateId];
  const index = variantIndexes.get(templateId) ?? Math.floor(Math.random() * variants.length);
  variantIndexes.set(templateId, (index + 1) % variants.length);
  return variants[index];
}

// `chooseTemplate` maps the id of the section's previous template to the id of its next one.
function setUpSection(section, chooseTemplate) {
  const controls = section.querySelector(".practice-controls");
  const cardContainer = createElement("div");
  controls.after(cardContainer);
  let currentId;

  async function showProblem(templateId) {
    currentId = templateId;
    const variant = await loadNextVariant(templateId).catch(() => null);
    if (templateId !== currentId) return;
    if (!variant) {
      const message = "The problem did not download. Check your connection, and try again.";
      cardContainer.replaceChildren(createElement("p", { role: "alert" }, message));
      return;
    }
    const onRepeat = () => showProblem(templateId);
    cardContainer.replaceChildren(createCard({ templateId, listItem: getListItem(templateId), variant, onRepeat, onNext }));
    // Focus on an input would open a phone's keyboard over the statement.
    cardContainer.querySelector("h3").focus({ preventScroll: true });
    section.scrollIntoView({ behavior: "instant" });
  }

  const onNext = () => showProblem(chooseTemplate(currentId));
  controls.querySelector("button").addEventListener("click", onNext);
  for (const button of section.querySelectorAll("[data-template-id]")) {
    button.addEventListener("click", () => showProblem(button.dataset.templateId));
  }
}

function setUpReview() {
  const lastChapterSelect = document.getElementById("practice-last-chapter");
  const attemptedIds = templateIds.filter((id) => getPracticeStats(id).attemptCount > 0);
  lastChapterSelect.value = getChapter(attemptedIds.at(-1) ?? templateIds[0]);
  setUpSection(lastChapterSelect.closest("section"), (previousId) => {
    const reviewIds = templateIds.filter((id) => getChapter(id) <= Number(lastChapterSelect.value));
    return chooseReviewTemplate(reviewIds, previousId, getPracticeStats);
  });
}

function startLinkedSection() {
  const section = document.getElementById(location.hash.slice(1));
  // Match only a subsection that has no problem card (a form) yet.
  if (section?.matches("section section:not(:has(form))")) section.querySelector(".practice-start")?.click();
}

function showStatuses() {
  for (const templateId of templateIds) {
    getListItem(templateId).querySelector(".practice-status").textContent = describeStats(getPracticeStats(templateId));
  }
}

for (const [chapter, chapterIds] of Map.groupBy(templateIds, getChapter)) {
  const section = document.getElementById(`chapter-${chapter}`);
  setUpSection(section, (previousId) => chooseChapterTemplate(chapterIds, previousId, getPracticeStats));
}
if (templateIds.length > 0) setUpReview();
renderProgress(document.getElementById("practice-progress"));
subscribe(showStatuses); // Runs whenever the stored progress changes.
showStatuses();
addEventListener("hashchange", startLinkedSection);
// Wait for `load`, because the browser's scroll to the anchor would move the focus off the problem.
addEventListener("load", startLinkedSection);
