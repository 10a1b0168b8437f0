// The page for grading free-text answers. teaching/marks/written.py defines its data and file format.
// A grade's `credit` is the fraction of the points awarded, or null if the answer is ungraded.
// An answer's `grade_ids` match grades of its current text; `grade_id_prefixes` also match those of older versions.
// Its `studentLabel` is the student's name or id, and its `statuses` are those of the submission, not of the grade.

const COMMENT_SHORTCUTS = [..."abcdefghijklmnopqrstuvwxyz"];

const getElement = (id) => document.getElementById(id);
const pageData = JSON.parse(getElement("page-data").textContent);
const { answers } = pageData;
const storageKey = JSON.stringify(["written-grades", pageData.filename, pageData.sheet]);
const [answerList, scoreInput, commentInput] = ["answers", "score", "comment"].map(getElement);

const grades = { ...pageData.grades };
// `time` is that of the last edit to `comments`, and `savedTime` that of the last download.
const state = { grades, comments: pageData.comments, time: pageData.time, savedTime: 0 };

/** Merge localStorage into `state`, and write it back. The latest edit of each grade is kept. */
function synchronizeStorage() {
  try {
    const stored = JSON.parse(localStorage.getItem(storageKey)) ?? state;
    for (const [gradeId, grade] of Object.entries(stored.grades)) {
      if (grade.time > (grades[gradeId]?.time ?? 0)) grades[gradeId] = grade;
    }
    if (stored.time > state.time) Object.assign(state, { comments: stored.comments, time: stored.time });
    state.savedTime = Math.max(state.savedTime, stored.savedTime);
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch (error) {
    getElement("storage-error").textContent =
      `This browser cannot store your work (${error.name}). Save the grades before you close the page.`;
  }
}

/** Return the id of the answer's grade, as `find_saved_grade` does in written.py. */
function findGradeId(answer) {
  let gradeIds = answer.grade_ids.filter((id) => id in grades);
  if (!gradeIds.length) {
    gradeIds = Object.keys(grades).filter((id) => answer.grade_id_prefixes.some((prefix) => id.startsWith(prefix)));
  }
  return gradeIds.toSorted((a, b) => grades[b].time - grades[a].time)[0];
}

/** `isChanged`: the answer was edited after grading. `isUnsaved`: the grade is in no downloaded file. */
function getGradeStatus(answer) {
  const gradeId = findGradeId(answer);
  const grade = grades[gradeId] ?? { credit: null, comment: "", time: 0 };
  const credit = grade.credit ?? (answer.text ? null : 0);
  const score = credit === null ? "" : String(Number((credit * answer.points).toFixed(2)));
  const isChanged = grade.credit !== null && !answer.grade_ids.includes(gradeId);
  const isUnsaved = grade.time > Math.max(state.savedTime, pageData.grades[gradeId]?.time ?? 0);
  return { ...grade, score, isChanged, isUnsaved, isPending: isChanged || credit === null };
}

const getCurrentAnswer = () => answers[answerList.selectedIndex];
const getCommentLines = () => commentInput.value.split("\n").map((line) => line.trim()).filter(Boolean);

/** Store the inputs as the current grade. An invalid score leaves the answer ungraded. */
function storeGrade() {
  const { grade_ids: [gradeId], points } = getCurrentAnswer();
  const text = scoreInput.value.trim().replace(",", ".");
  const isValid = /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= points;
  scoreInput.setCustomValidity(isValid || !text ? "" : `The score must be a number from 0 to ${points}.`);
  const credit = isValid ? Number(text) / (points || 1) : null;
  grades[gradeId] = { credit, comment: commentInput.value, time: Date.now() };
  synchronizeStorage();
  renderProgress();
}

function storeComments(comments) {
  Object.assign(state, { comments: comments.slice(0, COMMENT_SHORTCUTS.length), time: Date.now() });
  synchronizeStorage();
  renderComments();
}

function toggleComment(comment) {
  const lines = new Set(getCommentLines());
  if (!lines.delete(comment)) lines.add(comment);
  commentInput.value = [...lines].join("\n");
  storeGrade();
}

function confirmGrade() {
  if (!scoreInput.reportValidity()) return;
  if (getGradeStatus(getCurrentAnswer()).isChanged) storeGrade();
  storeComments([...new Set([...state.comments, ...getCommentLines()])]);
  const isPending = answers.map((answer) => getGradeStatus(answer).isPending);
  const nextIndex = isPending.indexOf(true, answerList.selectedIndex + 1);
  const index = nextIndex < 0 ? isPending.indexOf(true) : nextIndex;
  openAnswer(index < 0 ? answerList.selectedIndex + 1 : index);
}

/** Download the grades. Omit those in localStorage that belong to other students. */
function saveGrades() {
  synchronizeStorage();
  const gradeIds = [...Object.keys(pageData.grades), ...answers.map(findGradeId).filter(Boolean)];
  const fields = {
    written_grades: pageData.format, // The version of the file format.
    sheet: pageData.sheet,
    time: state.time,
    comments: state.comments,
    grades: Object.fromEntries(gradeIds.map((id) => [id, grades[id]])),
  };
  const href = URL.createObjectURL(new Blob([JSON.stringify(fields)], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: pageData.filename }).click();
  state.savedTime = Date.now();
  synchronizeStorage();
  renderProgress();
}

function renderProgress() {
  const statuses = answers.map(getGradeStatus);
  for (const [index, { isChanged, score }] of statuses.entries()) {
    const prefix = isChanged ? "⚠ changed: " : score && `✓ ${score}: `;
    const text = prefix + answers[index].studentLabel + (answers[index].text ? "" : " (blank)");
    if (answerList[index].textContent !== text) answerList[index].textContent = text;
  }
  const countStatuses = (field) => statuses.filter((status) => status[field]).length;
  const progressTexts = [`${answers.length - countStatuses("isPending")} of ${answers.length} graded`];
  if (countStatuses("isChanged")) progressTexts.push(`${countStatuses("isChanged")} changed`);
  if (countStatuses("isUnsaved")) progressTexts.push(`${countStatuses("isUnsaved")} not saved to a file`);
  getElement("progress").textContent = progressTexts.join(", ");

  const warnings = [scoreInput.validationMessage];
  if (statuses[answerList.selectedIndex].isChanged) {
    warnings.push("This answer changed after you graded it. Confirm or edit the grade.");
  }
  if (!getCurrentAnswer().is_manually_gradable) {
    warnings.push("This file has no total. The grade counts once the student submits a gradable file.");
  }
  getElement("warning").textContent = warnings.join(" ").trim();
}

function createButton(textContent, ariaLabel, action) {
  const button = Object.assign(document.createElement("button"), { textContent, ariaLabel });
  button.addEventListener("click", () => {
    action();
    scoreInput.focus();
  });
  return button;
}

function renderComments() {
  const listItems = state.comments.map((comment, index) => {
    const listItem = document.createElement("li");
    listItem.append(
      createButton(`${COMMENT_SHORTCUTS[index]}: ${comment}`, null, () => toggleComment(comment)),
      createButton("×", `Remove from the list: ${comment}`, () => storeComments(state.comments.toSpliced(index, 1))),
    );
    return listItem;
  });
  getElement("comments").replaceChildren(...listItems);
}

function renderAnswer() {
  const answer = getCurrentAnswer();
  const { score, comment } = getGradeStatus(answer);
  getElement("student").textContent = answer.studentLabel;
  getElement("filename").textContent = [answer.filename, ...answer.statuses].join(" · ");
  getElement("answer").textContent = answer.text;
  getElement("answer").scrollTop = 0;
  getElement("points").textContent = answer.points;
  for (const rubric of document.querySelectorAll("[data-problem]")) {
    rubric.hidden = Number(rubric.dataset.problem) !== answer.problem_number;
  }
  scoreInput.value = score;
  scoreInput.setCustomValidity("");
  commentInput.value = comment;
  renderComments();
  renderProgress();
}

function openAnswer(index) {
  answerList.selectedIndex = Math.max(0, Math.min(index, answers.length - 1));
  renderAnswer();
  scoreInput.focus();
  scoreInput.select();
}

function findShortcutAction({ key, target, ctrlKey, metaKey, altKey, shiftKey, isComposing }) {
  if (ctrlKey || metaKey) return key === "s" ? saveGrades : null;
  if (altKey || isComposing) return null;
  if (key === "Enter" && target === answerList) return () => openAnswer(answerList.selectedIndex);
  if (key === "Enter" && !shiftKey && [scoreInput, commentInput].includes(target)) return confirmGrade;
  if (target !== scoreInput) return null;
  const offset = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (offset) return () => openAnswer(answerList.selectedIndex + offset);
  const commentIndex = COMMENT_SHORTCUTS.indexOf(key.toLowerCase());
  const comment = state.comments[commentIndex];
  return commentIndex < 0 ? null : () => comment && toggleComment(comment);
}

document.addEventListener("keydown", (event) => {
  const action = findShortcutAction(event);
  if (!action) return;
  event.preventDefault();
  action();
});
getElement("editor").addEventListener("input", storeGrade);
getElement("next").addEventListener("click", confirmGrade);
getElement("save").addEventListener("click", saveGrades);
answerList.addEventListener("change", renderAnswer);
// Another tab may have edited the same grades.
window.addEventListener("focus", () => {
  synchronizeStorage();
  renderAnswer();
});

synchronizeStorage();
answerList.append(...answers.map(() => new Option()));
openAnswer(answers.findIndex((answer) => getGradeStatus(answer).isPending));
