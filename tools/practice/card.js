// The card that displays one practice problem: its statement, answer fields, feedback and worked steps.

import katex from "katex";
import { createElement } from "../runner/scripts/page.js";
import { getPracticeStats, recordAttempt } from "../runner/scripts/progress.js";
import { gradeAnswer } from "./grading.js";

const FEEDBACK_PREFIXES = { correct: "Correct.", incorrect: "Incorrect.", invalid: "" };
let fieldCount = 0;

// `html` is trusted: it comes from the build, except for user input that grading.js has validated as a number.
// KaTeX runs in the page, because typeset HTML for every variant would exceed the page size limit.
function setHtml(node, html) {
  node.innerHTML = html;
  for (const formula of node.querySelectorAll(".math")) {
    katex.render(formula.textContent, formula, { displayMode: formula.matches("div"), strict: false });
  }
  return node;
}

function createField(answer) {
  const name = `practice-field-${fieldCount++}`;
  const feedback = createElement("p", { id: `${name}-feedback`, className: "practice-feedback" });
  const label = setHtml(createElement("span"), answer.label);
  const container = createElement("fieldset");
  if (answer.choices.length > 0) {
    const createOption = (value) => createElement("label", {}, createElement("input", { type: "radio", name, value }), value);
    container.append(createElement("legend", {}, label), ...answer.choices.map(createOption));
  } else {
    // No inputmode: a phone's numeric keypad has no minus sign, slash or percent sign.
    const input = createElement("input", { name, autocomplete: "off", autocapitalize: "off", spellcheck: false });
    const precision = createElement("small", {}, `(${answer.precision})`);
    container.append(createElement("label", {}, label, " ", precision, input));
  }
  for (const input of container.querySelectorAll("input")) input.setAttribute("aria-describedby", feedback.id);
  container.append(feedback);

  function showGrade({ status, hint }) {
    container.dataset.status = status;
    setHtml(feedback, status ? `<strong>${FEEDBACK_PREFIXES[status]}</strong> ${hint}` : "");
  }
  container.addEventListener("input", () => showGrade({ status: "" }));
  return { answer, name, container, showGrade };
}

export function describeStats({ attemptCount, streak, isMastered }) {
  if (isMastered) return "Mastered";
  if (streak > 0) return `${streak} correct in a row`;
  return attemptCount > 0 ? "Missed last time" : "";
}

// `listItem` is the problem template's entry in its chapter's list, with its title and its link to the chapter.
export function createCard({ templateId, listItem, variant, onRepeat, onNext }) {
  const card = document.getElementById("practice-card").content.firstElementChild.cloneNode(true);
  const steps = card.querySelector("details");
  const statusMessage = card.querySelector("[role=status]");
  const fields = variant.answers.map(createField);
  card.querySelector("h3").innerHTML = listItem.querySelector("button").innerHTML;
  setHtml(card.querySelector(".practice-statement"), variant.statement);
  card.querySelector(".practice-answers").append(...fields.map((field) => field.container));
  setHtml(steps.querySelector("ol"), variant.steps.map((step) => `<li>${step}</li>`).join(""));
  for (const { label, expectedText } of variant.answers) {
    const expectedItem = setHtml(createElement("li"), label);
    expectedItem.append(": ", createElement("strong", {}, expectedText));
    steps.querySelector(".practice-expected").append(expectedItem);
  }
  steps.append(listItem.querySelector(".practice-section-link").cloneNode(true));

  // Only the first result is recorded. Opening the worked steps before answering is an incorrect result.
  let isRecorded = false;
  function recordResult(isCorrect) {
    if (!isRecorded) recordAttempt(templateId, isCorrect);
    isRecorded = true;
  }

  let incorrectCount = 0;
  function checkAnswers(event) {
    event.preventDefault();
    const inputs = new FormData(card);
    const grades = fields.map(({ answer, name }) => gradeAnswer(answer, inputs.get(name) ?? ""));
    fields.forEach((field, index) => field.showGrade(grades[index]));
    const firstFailedField = fields.find((_, index) => grades[index].status !== "correct");
    if (!firstFailedField) {
      recordResult(true);
      const stats = getPracticeStats(templateId);
      const progress = stats.streak > 0 ? describeStats(stats) : "Now try it with new numbers, without help";
      statusMessage.textContent = `Solved. ${progress}.`;
      card.elements[stats.isMastered ? "next" : "repeat"].focus();
      return;
    }
    if (grades.some(({ status }) => status === "incorrect")) {
      recordResult(false);
      if (++incorrectCount > 1) steps.open = true;
      statusMessage.textContent = "Correct your answer and check again, or read the worked steps.";
    } else {
      statusMessage.textContent = "Complete your answer, and check again.";
    }
    const { container } = firstFailedField;
    (container.querySelector(":checked") ?? container.querySelector("input")).focus();
    container.scrollIntoView({ block: "nearest" });
  }

  card.addEventListener("submit", checkAnswers);
  card.addEventListener("input", () => statusMessage.replaceChildren());
  steps.addEventListener("toggle", () => recordResult(false));
  card.elements.repeat.addEventListener("click", onRepeat);
  card.elements.next.addEventListener("click", onNext);
  return card;
}
