"""Render a lab (interactive Vega-Lite chart) as HTML, with a static image for print."""

import json
from base64 import b64encode
from copy import deepcopy
from typing import Any

import vl_convert

from lib.course.labs.theme import LINE_HEIGHT, PALETTE
from tools.templating import render_template

# Of the versions that vl-convert supports, the closest to JupyterLab's.
VEGA_LITE_VERSION = "5.8"

VegaLiteSpec = dict[str, Any]


def render_lab(spec: VegaLiteSpec) -> str:
    return render_template(
        "tools/labs/lab.html",
        spec=spec,
        image_url=render_static_image(spec),
        vega_json=compile_interactive_chart(spec),
    )


def render_static_image(spec: VegaLiteSpec) -> str:
    """Return an SVG data URL of the lab at its default settings."""
    svg = vl_convert.vegalite_to_svg(spec, vl_version=VEGA_LITE_VERSION)
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def compile_interactive_chart(spec: VegaLiteSpec) -> str:
    """Return the plot's Vega JSON. The page adds controls, colours and summary text."""
    spec = deepcopy(spec)
    # The "status_line" layer prints the controls' values, which the page's form already shows.
    spec["layer"] = [layer for layer in spec["layer"] if layer.get("name") != "status_line"]
    spec["background"] = "transparent"
    spec["padding"]["top"] = LINE_HEIGHT + 4  # pixels: one line of labels, and a gap
    for parameter in spec["params"]:
        parameter.pop("bind", None)
    _hide_summary(spec)
    vega_json = json.dumps(vl_convert.vegalite_to_vega(spec, vl_version=VEGA_LITE_VERSION))
    for name, color in PALETTE.items():
        vega_json = vega_json.replace(color, f"var(--lab-{name})")
    # Inside a script element, "<" could end the script.
    return vega_json.replace("<", r"\u003c")


def _hide_summary(spec: VegaLiteSpec) -> None:
    """Keep the summary layer's data for labs.js to read, but remove its text from the plot."""
    # The summary, the text above the plot that states the result, is drawn from the field "lines".
    if spec.get("encoding", {}).get("text", {}).get("field") == "lines":
        del spec["encoding"]["text"]
        spec["name"] = "summary"
    for layer in spec.get("layer", []):
        _hide_summary(layer)
