"""The `Lab` class: input controls, a plot and summary text in one Vega-Lite chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

from lib.course.labs import theme
from lib.course.labs.controls import INPUT_ERROR, Control, build_parameters

# Version 5 is the newest that JupyterLab 4 renders.
MIME_TYPE = "application/vnd.vegalite.v5+json"
SCHEMA_URL = "https://vega.github.io/schema/vega-lite/v5.json"


@dataclass(frozen=True)
class Lab:
    """An interactive chart. `spec` is its Vega-Lite specification."""

    spec: dict[str, Any]

    def __repr__(self) -> str:
        # JupyterLab shows this in place of a stored chart until the notebook is run or trusted.
        return f"Run this cell to start the lab. {self.spec['description']}"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return {MIME_TYPE: self.spec}


def draw_status_line(controls: Sequence[Control]) -> alt.Chart:
    """Draw the error in the Vega parameter INPUT_ERROR, if any, or else every control's value."""
    values_expression = " + ".join(
        f"'{control.label}: ' + {control.text_expression} + '. '" for control in controls
    )
    text = alt.Chart(alt.sequence(0, 1), name="status_line").mark_text(
        text=alt.expr(f"{INPUT_ERROR} || {values_expression}"),
        color=alt.expr(f"{INPUT_ERROR} ? '{theme.ORANGE}' : '{theme.GREY}'"),
        align="left",
        baseline="bottom",
        fontWeight="bold",
    )
    return text.encode(x=alt.value(theme.SUMMARY_X), y=alt.value(-theme.SUMMARY_HEIGHT - 5))


def build_lab(
    *,
    title: str,
    alt_text: str,
    controls: Sequence[Control],
    formulas: Mapping[str, str],
    x: alt.X,
    y: alt.Y,
    layers: Sequence[alt.Chart | alt.LayerChart],
) -> Lab:
    """Combine controls, formulas, axes and layers into a `Lab`.

    `formulas` maps names to Vega expressions. Formulas and layers may refer to any formula or
    control by name. `alt_text` describes the lab at its default settings. By convention, `left`,
    `right` and `top` are axis limits, and `pixel` is the width of a pixel in x units.
    """
    chart = alt.LayerChart(
        layer=[*layers, draw_status_line(controls)],
        description=alt_text,
        encoding={"x": x, "y": y},
        usermeta={"title": title, "embedOptions": {"renderer": "svg", "actions": False}},
        **theme.CHART_PROPERTIES,
    )
    parameters = build_parameters(controls)
    parameters += [{"name": name, "expr": expression} for name, expression in formulas.items()]
    # The stored output must not depend on the notebook's active Altair theme.
    with alt.theme.enable("none"):
        return Lab(chart.to_dict() | {"$schema": SCHEMA_URL, "params": parameters})
