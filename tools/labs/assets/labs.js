// Binds the form of each lab (interactive chart) to its Vega view, and renders the summary: the
// text that states the result.
import { parse, View } from "vega";

const INPUT_ERROR_SIGNAL = "problem";
const MAX_HEIGHT_TO_WIDTH = 0.75;

function getInputValue(input) {
  return input.type === "checkbox" ? input.checked : input.value;
}

function copySliderToField(form, slider) {
  const field = form.querySelector(`.lab-field[name=${slider.name}]`);
  if (field) field.value = slider.value;
}

// A slider's `max` grows to include a typed value, so that its next step starts from that value.
function copyFieldToSlider(form, field) {
  const slider = form.querySelector(`[type=range][name=${field.name}]`);
  slider.dataset.defaultMax ??= slider.max;
  const isBeyondDefault = field.valueAsNumber > Number(slider.dataset.defaultMax);
  slider.max = isBeyondDefault ? Math.min(2 * field.value, field.max) : slider.dataset.defaultMax;
  if (field.value) slider.value = field.value;
}

// The signal `x` is the number parsed from the input `x_input`, so "1/6" moves a slider to 0.17.
function copySignalsToSliders(form, view) {
  if (view.signal(INPUT_ERROR_SIGNAL)) return;
  for (const slider of form.querySelectorAll("[type=range]:not([data-options])")) {
    if (slider.name === "heads_input") slider.max = view.signal("flips");
    slider.value = view.signal(slider.name.replace("_input", ""));
  }
}

// The flips slider clamps heads to flips, and restores heads when flips increases again.
// Typing does not clamp, because typing "1000" enters 1, 10 and 100 first.
function clampHeads(form, changedInput) {
  const headsField = form.querySelector(".lab-field[name=heads_input]");
  if (changedInput.name === "heads_input") delete headsField.dataset.unclamped;
  if (!headsField || changedInput.name !== "flips_input" || changedInput.type !== "range") return;
  headsField.dataset.unclamped ??= headsField.value;
  headsField.value = Math.min(headsField.dataset.unclamped, changedInput.value);
}

function stepSlider(button) {
  const slider = button.parentElement.querySelector("input");
  slider.stepUp(button.dataset.step);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

// The value of a slider with `data-options` is an index into that JSON list.
function showOptionLabels(form) {
  for (const slider of form.querySelectorAll("[data-options]")) {
    const label = JSON.parse(slider.dataset.options)[slider.value].toLocaleString("en");
    slider.setAttribute("aria-valuetext", label);
    slider.previousElementSibling.textContent = label;
  }
}

// `summary_marks` is the name that Vega-Lite gives to the text mark of the layer "summary".
function showSummary(lab, view) {
  const errorMessage = view.signal(INPUT_ERROR_SIGNAL);
  const lines = errorMessage ? [errorMessage] : view.data("summary_marks")[0].datum.lines;
  const paragraphs = lines.filter(Boolean).map((line) =>
    Object.assign(document.createElement("p"), { textContent: line }),
  );
  lab.querySelector(".lab-summary").replaceChildren(...paragraphs);
  lab.classList.toggle("lab-invalid", Boolean(errorMessage));
}

async function startLab(lab) {
  const form = lab.querySelector("form");
  const plot = lab.querySelector(".lab-plot");
  const vegaSpec = JSON.parse(lab.querySelector("script").textContent);
  const options = { renderer: "svg", container: plot.firstElementChild };
  const view = await new View(parse(vegaSpec), options).runAsync();
  const defaultAltText = plot.getAttribute("aria-label");
  const changedAltText = "The plot for the chosen settings. The text below gives its numbers.";

  async function updateChart() {
    showOptionLabels(form);
    const inputs = form.querySelectorAll(
      ".lab-field, [type=checkbox], [type=radio]:checked, [data-options]",
    );
    await view.runAsync(null, () => {
      for (const input of inputs) view.signal(input.name, getInputValue(input));
    });
    copySignalsToSliders(form, view);
    showSummary(lab, view);
    lab.dispatchEvent(new Event("lab-rendered"));
  }

  function resizePlot() {
    const width = plot.clientWidth - vegaSpec.padding.left - vegaSpec.padding.right;
    if (width <= 0 || width === view.width()) return;
    const height = Math.min(vegaSpec.height, MAX_HEIGHT_TO_WIDTH * width);
    view.runAsync(null, () => view.width(width).height(height));
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", ({ target }) => target.dataset.step && stepSlider(target));
  form.addEventListener("input", ({ target }) => {
    if (target.type === "range") copySliderToField(form, target);
    if (target.type === "number") copyFieldToSlider(form, target);
    clampHeads(form, target);
    plot.setAttribute("aria-label", changedAltText);
    updateChart();
  });
  // The reset event fires before the inputs have their default values.
  form.addEventListener("reset", () =>
    setTimeout(() => {
      delete form.querySelector("[data-unclamped]")?.dataset.unclamped;
      for (const field of form.querySelectorAll("[type=number]")) copyFieldToSlider(form, field);
      plot.setAttribute("aria-label", defaultAltText);
      updateChart();
    }),
  );

  lab.querySelector(".lab-interactive").hidden = false;
  lab.classList.add("lab-running");
  resizePlot();
  new ResizeObserver(resizePlot).observe(plot);
  await updateChart();
  lab.view = view; // Read by the browser tests and benchmarks.
}

document.querySelectorAll(".lab").forEach(startLab);
