// Sends the form to form.py, which runs in a Pyodide worker, and renders the reply.
// A candidate is one possible interpretation of an ambiguous file.

import { createButton, createElement, saveFile, settings } from "../runner/scripts/page.js";
import * as python from "../runner/scripts/python.js";
import { Status } from "../runner/scripts/status.js";

const MAX_EXPANDED_CANDIDATES = 5;

const form = document.getElementById("upload-form");
const fields = form.elements;
const countRows = document.getElementById("count-rows");
const preview = document.getElementById("table-preview");
const candidatePanel = document.getElementById("schema-candidates");
const menuPanel = document.getElementById("schema-menus");
const dataSummary = document.getElementById("data-summary");
const reportPanel = document.getElementById("upload-report");
const status = new Status();

// The keyword arguments of read_flips in the last reply, and the menus that were edited since.
let schema = { read_arguments: {}, menu_edits: [] };
let dataRevision = 0; // Incremented when the input data change. It is form.py's cache key for the parsed tables.
let latestRequestId = 0;
let isAnalysisTypeChosen = false;
let standaloneHtml = "";
let renderedViewJson = null;

function updateVisibility() {
  for (const fieldName of ["source_type", "analysis_type"]) {
    const attribute = `data-${fieldName.replace("_", "-")}`;
    for (const element of form.querySelectorAll(`[${attribute}]`)) {
      element.hidden = !element.getAttribute(attribute).split(" ").includes(fields[fieldName].value);
    }
  }
}

// Hides the result, and discards the reply to any request in progress.
function invalidateResult() {
  latestRequestId++;
  dataSummary.hidden = reportPanel.hidden = fields.stop.hidden = true;
  status.showMessage();
}

// Clears the settings that depend on which outcome is counted: its nouns, and whether high is better.
function clearOutcomeSettings() {
  fields.heads_name.value = fields.flips_name.value = fields.preferred_direction.value = "";
}

function serializeForm() {
  const values = { ...Object.fromEntries(new FormData(form)), ...schema, data_revision: dataRevision };
  values.file = fields.file.files[0]?.name;
  values.count_rows = [...countRows.children].map((row) =>
    ["group", "count", "total"].map((name) => row.querySelector(`[name=${name}]`).value),
  );
  if (!isAnalysisTypeChosen) values.analysis_type = null;
  return values;
}

async function submitForm() {
  invalidateResult();
  const requestId = latestRequestId;
  const values = serializeForm();
  if (values.source_type === "file" && !values.file) return status.showError("Choose a file first.");
  fields.stop.hidden = false;
  try {
    if (values.source_type === "file") await python.addFile(fields.file.files[0]);
    const onProgress = (progress) => requestId === latestRequestId && status.showProgress(progress);
    const reply = await python.sendRequest("submit_form", { form: values }, { onProgress });
    if (requestId === latestRequestId) renderReply(reply);
  } catch (error) {
    if (requestId === latestRequestId) status.showError(error.message);
  }
  if (requestId === latestRequestId) fields.stop.hidden = true;
}

function renderReply(reply) {
  if (reply.schema) renderSchema(reply.schema);
  if (reply.data_summary) renderDataSummary(reply.data_summary);
  if (reply.error) return status.showError(reply.error);
  if (reply.prompt) return status.showMessage(reply.prompt);
  reportPanel.lastElementChild.innerHTML = reply.report.html; // lib escapes the user's text.
  reportPanel.hidden = false;
  standaloneHtml = reply.report.standalone_html;
  status.showMessage(`The report is below. ${reply.report.headline}`);
}

function renderDataSummary({ text, notes, default_names, groups, analysis_type }) {
  const listItems = notes.map((note) => createElement("li", {}, note));
  dataSummary.replaceChildren(createElement("strong", {}, text), createElement("ul", {}, ...listItems));
  dataSummary.hidden = false;
  [fields.heads_name.placeholder, fields.flips_name.placeholder] = default_names;
  const baseline = fields.baseline.value;
  const options = groups.map((name) => new Option(name, name, false, name === baseline));
  fields.baseline.replaceChildren(new Option("The first", ""), ...options);
  fields.analysis_type.value = analysis_type;
  updateVisibility();
}

// An unchanged view keeps its elements, so that a reply cannot interrupt a click or an open menu.
function renderSchema(view) {
  schema = { read_arguments: view.arguments, menu_edits: [] };
  fields.schema.hidden = false;
  if (renderedViewJson === JSON.stringify(view)) return;
  renderedViewJson = JSON.stringify(view);
  const focusedId = fields.schema.contains(document.activeElement) && document.activeElement.id;
  preview.replaceChildren(createElement("table", {}, ...view.preview.map(renderRow)));
  const summary = createElement("summary", {}, `Pick a reading (${view.candidates.length} found), or use the menus`);
  candidatePanel.replaceChildren(summary, createElement("p", {}, view.ambiguity), ...view.candidates.map(renderCandidate));
  candidatePanel.open = view.candidates.length <= MAX_EXPANDED_CANDIDATES;
  candidatePanel.hidden = !view.ambiguity;
  menuPanel.replaceChildren(...view.menus.map(renderMenu));
  if (focusedId) document.getElementById(focusedId)?.focus();
}

// `role` is "header", "data" or "excluded".
function renderRow({ row_number, cells, role }) {
  const dataCells = cells.map((text) => createElement("td", {}, text));
  return createElement("tr", { className: `${role}-row` }, createElement("th", { scope: "row" }, row_number), ...dataCells);
}

function renderCandidate(candidate) {
  const button = createButton(`${candidate.description}: `, () => replaceArguments(candidate.arguments));
  button.append(createElement("strong", {}, candidate.counts));
  return button;
}

function replaceArguments(readArguments) {
  schema = { read_arguments: readArguments, menu_edits: [] };
  clearOutcomeSettings();
  preview.focus({ preventScroll: true });
  submitForm();
}

// A menu without options is a number field. A menu with several values has one <select> per value.
function renderMenu({ name, label, options, selected, placeholder, is_multiple }) {
  const id = `schema-menu-${name}`;
  const container = createElement("div", {}, createElement("label", { htmlFor: id }, label));
  function recordEdit(values) {
    schema.menu_edits = [...schema.menu_edits.filter(([menuName]) => menuName !== name), [name, values]];
    renderedViewJson = null;
    if (!["by", "cluster", "last_row", "hidden_rows"].includes(name)) clearOutcomeSettings();
  }
  if (!options) {
    const input = createElement("input", { id, inputMode: "numeric", placeholder, value: selected[0] ?? "" });
    input.oninput = () => recordEdit([input.value]);
    container.append(input);
    return container;
  }
  function createSelect(selectedValue, properties) {
    const optionElements = options.map(([value, text]) => new Option(text, JSON.stringify(value), false, value === selectedValue));
    const select = createElement("select", properties, new Option(placeholder, ""), ...optionElements);
    select.onchange = () => {
      const nonEmptySelects = [...container.querySelectorAll("select")].filter(({ value }) => value);
      recordEdit(nonEmptySelects.map(({ value }) => JSON.parse(value)));
    };
    return select;
  }
  const createExtraSelect = (value) => createSelect(value, { ariaLabel: `${label}, another` });
  const extraSelects = selected.slice(1).map(createExtraSelect);
  container.append(createSelect(selected[0], { id }), ...extraSelects);
  if (is_multiple && selected.length && selected.length < options.length) {
    const addButton = createButton("Add another", () => container.insertBefore(createExtraSelect(), addButton).focus());
    container.append(addButton);
  }
  return container;
}

form.addEventListener("input", ({ target }) => {
  invalidateResult();
  isAnalysisTypeChosen ||= target === fields.analysis_type || Boolean(target.closest("[data-analysis-type]"));
  if (fields.data_inputs.contains(target)) {
    dataRevision++;
    schema = { read_arguments: {}, menu_edits: [] };
    fields.schema.hidden = true;
    fields.baseline.replaceChildren();
    if (!countRows.contains(target)) clearOutcomeSettings();
  }
  updateVisibility();
  // Start loading Python at the first input. submitForm reports any failure.
  if (target.name !== "source_type" && target.value && !document.body.classList.contains("py-started")) {
    document.body.classList.add("py-started");
    python.sendRequest("warm_up", { modules: ["upload_page.form"] }).catch(() => {});
  }
});

// Text fields are excluded: their change event fires on blur, which would interrupt the next click.
form.addEventListener("change", ({ target }) => {
  const hasData = fields.baseline.length || !fields.schema.hidden;
  if (target === fields.file || (hasData && target.matches("select"))) submitForm();
});

// A browser fires no change event when the same file is chosen again, though it may have been edited.
fields.file.addEventListener("click", () => {
  fields.file.value = "";
  fields.file.dispatchEvent(new Event("input", { bubbles: true }));
});

form.onsubmit = (event) => {
  event.preventDefault();
  submitForm();
};
fields.stop.onclick = () => {
  python.stopWorker();
  fields.run.focus();
};
fields.reset_schema.onclick = () => replaceArguments({});
fields.save.onclick = () => saveFile("report.html", standaloneHtml, "text/html");
fields.add_group.onclick = () => {
  const row = countRows.appendChild(countRows.firstElementChild.cloneNode(true));
  for (const input of row.querySelectorAll("input")) input.value = input.placeholder = "";
  row.querySelector("input").focus();
};

form.querySelector(".py-size-notice").textContent = `The first report downloads Python: ${settings.downloadMegabytes} MB.`;
document.getElementById("upload-status").append(status.element);
updateVisibility();
form.hidden = false;
