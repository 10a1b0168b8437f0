// Practice statistics, and the reader's progress by chapter.
// A problem template's `streak` counts consecutive correct answers, and its `missCount` all incorrect ones.

import { createBackupControls } from "./backup.js";
import { bookUrl, getEntry, getErrorMessage, requestPersistence, subscribe, updateEntry } from "./saved_work.js";
import { chapters, createElement } from "./page.js";

const PRACTICE_ENTRY = "practice";
const MASTERY_STREAK = 3;
const INITIAL_STATS = { attemptCount: 0, streak: 0, missCount: 0 };

export const getPageUrl = (page, fragment = "") => new URL(`${page}.html${fragment}`, bookUrl).href;
const getPracticeUrl = (chapter) => getPageUrl("chapters/practice", `#chapter-${chapter.number}`);

export function recordAttempt(templateId, isCorrect) {
  requestPersistence();
  updateEntry(PRACTICE_ENTRY, ({ practice }) => {
    const stats = (practice[templateId] ??= { ...INITIAL_STATS });
    stats.attemptCount++;
    stats.streak = isCorrect ? stats.streak + 1 : 0;
    if (!isCorrect) stats.missCount++;
  });
}

export function getPracticeStats(templateId) {
  const stats = getEntry(PRACTICE_ENTRY).practice[templateId] ?? INITIAL_STATS;
  return { ...stats, isMastered: stats.streak >= MASTERY_STREAK };
}

// `chapter.answerVersions` maps an exercise number to the version of its expected answer.
// An exercise is solved only if the reader solved that version.
export function getChapterProgress(chapter) {
  const solvedVersions = getEntry(chapter.page).solved;
  const exerciseNumbers = Object.keys(chapter.answerVersions);
  const unsolved = exerciseNumbers.filter((number) => solvedVersions[number] !== chapter.answerVersions[number]);
  return {
    ...chapter,
    nextExercise: unsolved[0],
    exerciseCount: exerciseNumbers.length,
    solvedCount: exerciseNumbers.length - unsolved.length,
    templateCount: chapter.templateIds.length,
    masteredCount: chapter.templateIds.filter((templateId) => getPracticeStats(templateId).isMastered).length,
  };
}

export const hasProgress = (progress) => progress.solvedCount + progress.masteredCount > 0;

// Links to the first unfinished step. The search starts at the last chapter with progress, and wraps around.
export function createNextStepLink() {
  const progressByChapter = chapters.map(getChapterProgress);
  const startIndex = Math.max(0, progressByChapter.findLastIndex(hasProgress));
  const isUnfinished = (progress) => progress.nextExercise || progress.masteredCount < progress.templateCount;
  const nextChapter = [...progressByChapter.slice(startIndex), ...progressByChapter].find(isUnfinished);
  if (!nextChapter) return createElement("a", { href: getPageUrl("chapters/practice") }, "All complete. Next: mixed review");
  if (!nextChapter.nextExercise) return createElement("a", { href: getPracticeUrl(nextChapter) }, `Next: practise chapter ${nextChapter.number}`);
  if (!hasProgress(nextChapter)) return createElement("a", { href: getPageUrl(nextChapter.page) }, `Next: read chapter ${nextChapter.number}`);
  return createElement("a", { href: getPageUrl(nextChapter.page, `#answer-${nextChapter.nextExercise}`) }, `Next: exercise ${nextChapter.nextExercise}`);
}

function createRow(progress) {
  const title = createElement("th", { scope: "row" }, createElement("a", { href: getPageUrl(progress.page) }, progress.title));
  const solved = progress.exerciseCount ? `${progress.solvedCount} of ${progress.exerciseCount}` : "not tracked";
  const mastered = progress.templateCount ? createElement("a", { href: getPracticeUrl(progress) }, `${progress.masteredCount} of ${progress.templateCount}`) : "–";
  return createElement("tr", {}, title, createElement("td", {}, solved), createElement("td", {}, mastered));
}

// Fills `container`, and keeps it up to date.
export function renderProgress(container) {
  const headings = ["Chapter", "Exercises solved", "Kinds mastered"].map((text) => createElement("th", { scope: "col" }, text));
  const body = createElement("tbody");
  const table = createElement("table", { className: "table progress-table" }, createElement("thead", {}, createElement("tr", {}, ...headings)), body);
  const nextStep = createElement("p");
  const note = createElement("p", {}, `A kind of problem is mastered while your last ${MASTERY_STREAK} answers to it are right. `);
  note.append("Your work is saved only in this browser, which may delete it. Export it to keep a copy, or to move it.");
  const error = createElement("p", { className: "py-failed" });
  const render = () => {
    nextStep.replaceChildren(createNextStepLink());
    body.replaceChildren(...chapters.map(getChapterProgress).map(createRow));
    error.textContent = getErrorMessage();
  };
  container.replaceChildren(nextStep, table, note, error, createBackupControls());
  subscribe(render);
  render();
}
