"""Set the controls of a lab (an interactive chart) on the gallery, the page that has every lab.

A mark is Vega's term for a drawn shape. A setting maps control names to values.
"""

import json
import re
from dataclasses import dataclass

import numpy as np

from tools.labs.gallery import build_all_labs

# Enters each setting through the form and waits for the chart to update.
SWEEP_SCRIPT = """async (lab, settings) => {
    const results = [];
    for (const setting of settings) {
        let input;
        for (const [name, value] of Object.entries(setting)) {
            const inputs = [...lab.querySelectorAll(`[name=${name}_input]`)];
            input = inputs[0].type === 'radio' ? inputs[value] : inputs[0];
            if (input.type === 'radio') input.checked = true;
            else input[input.type === 'checkbox' ? 'checked' : 'value'] = value;
        }
        const drawn = new Promise(
            resolve => lab.addEventListener('lab-rendered', resolve, {once: true}));
        input.dispatchEvent(new Event('input', {bubbles: true}));
        await drawn;
        const html = lab.querySelector('.lab-interactive').innerHTML;
        const marks = lab.view.scenegraph().root.items[0].items
            .filter(mark => mark.role !== 'axis')
            .flatMap(mark => mark.marktype === 'group'
                ? mark.items.flatMap(group => group.items) : [mark]);
        results.push(JSON.stringify({
            text: lab.querySelector('.lab-summary').innerText,
            isInvalid: /NaN|Infinity|undefined/.test(html),
            marks: marks.filter(mark => mark.items.length).map(mark => ({
                mark_type: mark.marktype,
                color: mark.items[0].stroke ?? mark.items[0].fill,
                points: mark.items.map(item => [item.datum.x, item.datum.y]),
                texts: mark.items.map(item => item.text),
                fills: mark.marktype === 'rect' ? mark.items.map(item => item.fill) : [],
            })),
        }));
    }
    return `[${results}]`;
}"""


@dataclass
class LabSnapshot:
    """A lab's summary text and Vega marks at one setting."""

    text: str
    marks: list

    def extract_numbers(self, pattern):
        """Return the numbers matching each # in `pattern`. Percentages are not rescaled."""
        number = r"([-−]?\d[\d,]*(?:\.\d+)?)"
        text = self.text.replace("over 99.9%", "100%")
        match = re.search(number.join(map(re.escape, pattern.split("#"))), text)
        assert match, f"{pattern!r} is not in {self.text!r}"
        return [float(group.replace(",", "").replace("−", "-")) for group in match.groups()]

    def get_points(self, mark_type, color):
        """Return the x and y arrays of each mark with this `mark_type` and `color`."""
        return [
            np.array(mark["points"], dtype=float).T
            for mark in self.marks
            if (mark["mark_type"], mark["color"]) == (mark_type, f"var(--lab-{color})")
        ]

    def get_longest_series(self, mark_type, color):
        return max(self.get_points(mark_type, color), key=np.size)


def encode_setting(lab_name, setting):
    """Return `setting` with each option of a `Select` replaced by its index."""
    parameters = build_all_labs()[lab_name].spec["params"]
    bindings = {parameter["name"]: parameter.get("bind") for parameter in parameters}
    inputs = dict(setting)
    for control, value in setting.items():
        if options := bindings[f"{control}_input"].get("options"):
            inputs[control] = options.index(value)
    return inputs


def sweep_settings(page, lab_name, settings):
    """Yield (setting, LabSnapshot) for each of `settings`."""
    inputs = [encode_setting(lab_name, setting) for setting in settings]
    lab = page.locator(f"#{lab_name} .lab")
    results = json.loads(lab.evaluate(SWEEP_SCRIPT, inputs, timeout=120_000))
    for setting, result in zip(settings, results, strict=True):
        assert not result["isInvalid"], setting
        yield setting, LabSnapshot(result["text"], result["marks"])
