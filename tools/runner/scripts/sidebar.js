// Shows the reader's progress in the sidebar of every page: exercises solved, and practice problem templates mastered.

import { subscribe } from "./saved_work.js";
import { chapters, createElement } from "./page.js";
import { createNextStepLink, getChapterProgress, getPageUrl, hasProgress } from "./progress.js";

const navigation = document.querySelector(".bd-docs-nav"); // the Sphinx theme's table of contents

function renderSidebar() {
  for (const label of navigation.querySelectorAll(".progress-label")) label.remove();
  const startedChapters = chapters.map(getChapterProgress).filter(hasProgress);
  if (startedChapters.length) navigation.prepend(createElement("p", { className: "progress-label" }, createNextStepLink()));
  for (const chapter of startedChapters) {
    // The current page's link is "#", so ignore fragments.
    const link = [...navigation.querySelectorAll("li > a")].find(({ href }) => href.split(/[?#]/)[0] === getPageUrl(chapter.page));
    const counts = [`${chapter.solvedCount}/${chapter.exerciseCount} solved`];
    if (chapter.templateCount) counts.push(`${chapter.masteredCount}/${chapter.templateCount} mastered`);
    link?.append(createElement("span", { className: "progress-label" }, counts.join(" · ")));
  }
}

subscribe(renderSidebar); // Called when the reader's saved work changes.
renderSidebar();
