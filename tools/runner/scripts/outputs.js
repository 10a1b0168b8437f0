// Collects and renders nbformat outputs.

import { createElement } from "./page.js";

// Merges consecutive writes to one stream, as Jupyter does.
export function appendOutput(outputs, output) {
  const lastOutput = outputs.at(-1);
  if (output.output_type === "stream" && lastOutput?.name === output.name) lastOutput.text += output.text;
  else outputs.push(output);
}

export const hasError = (outputs) => outputs.some((output) => output.output_type === "error");

// Consecutive lines that have padded columns or adjacent numbers. They scroll, while other lines wrap.
const TABLE_ROWS_PATTERN = /^((?:.*(?:\S {2}|\d -?\d).*\n?)+)/m;

// `split` returns the captured rows at the odd indices.
const splitTableRows = (text) =>
  text.split(TABLE_ROWS_PATTERN).map((part, index) => (index % 2 ? createElement("span", { className: "py-table-rows" }, part) : part));

export function disableWrapInStoredTables() {
  for (const line of document.querySelectorAll(".cell_output .code-line")) {
    line.classList.toggle("py-table-rows", TABLE_ROWS_PATTERN.test(line.textContent));
  }
}

const renderText = (text, className) => createElement("pre", { className: `py-text ${className}` }, ...splitTableRows(text));
const renderImage = (src) => createElement("img", { src, alt: "The figure that your code drew" });

export function renderOutput(output) {
  if (output.output_type === "stream") return renderText(output.text, `py-${output.name}`);
  if (output.output_type === "error") return renderText(output.traceback.join("\n"), "py-error");
  const { data } = output;
  if (data["text/html"]) {
    const container = createElement("div", { className: "output text_html", innerHTML: data["text/html"] });
    // `details.result` is the collapsed output of a solution cell.
    for (const details of container.querySelectorAll("details.result")) details.open = true;
    if (container.querySelector("table")) container.tabIndex = 0; // A wide table must scroll by keyboard.
    return container;
  }
  for (const type of ["image/png", "image/jpeg"]) {
    if (data[type]) return renderImage(`data:${type};base64,${data[type]}`);
  }
  if (data["image/svg+xml"]) return renderImage(`data:image/svg+xml,${encodeURIComponent(data["image/svg+xml"])}`);
  return renderText(data["text/plain"], "py-stdout");
}
