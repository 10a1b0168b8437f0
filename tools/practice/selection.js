// Choose the next problem template to practise. `getStats` maps a template's id to its saved
// statistics: `missCount` counts incorrect answers, and `isMastered` means a streak of correct ones.

function computeReviewWeight({ isMastered, missCount }) {
  if (isMastered) return 1;
  return missCount > 0 ? 8 : 2;
}

// A weighted random choice that does not repeat `previousId`.
export function chooseReviewTemplate(templateIds, previousId, getStats, random = Math.random) {
  const candidates = templateIds.length > 1 ? templateIds.filter((id) => id !== previousId) : templateIds;
  const weightedIds = candidates.flatMap((id) => Array(computeReviewWeight(getStats(id))).fill(id));
  return weightedIds[Math.floor(random() * weightedIds.length)];
}

// The first template after `previousId` that is not mastered, or the next template if all are.
export function chooseChapterTemplate(templateIds, previousId, getStats) {
  const startIndex = templateIds.indexOf(previousId) + 1;
  const rotatedIds = [...templateIds.slice(startIndex), ...templateIds.slice(0, startIndex)];
  return rotatedIds.find((id) => id !== previousId && !getStats(id).isMastered) ?? rotatedIds[0];
}
