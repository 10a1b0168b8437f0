"""Axes, layers and text for the interactive charts. Positions are in the columns `x` and `y`.

In a Vega expression, `datum` is the current row. A formula is a named expression of one chart.
"""

from dataclasses import dataclass

import altair as alt

from lib.course.labs.controls import INPUT_ERROR
from lib.course.labs.theme import LINE_HEIGHT, SUMMARY_HEIGHT, SUMMARY_X, TEXT_COLOR


def make_x_axis(title: str, low: str, high: str, scale: str = "linear", **axis: object) -> alt.X:
    """Return an x axis whose limits `low` and `high` are Vega expressions."""
    return alt.X(
        "x:Q",
        scale={"domain": alt.expr(f"[{low}, {high}]"), "type": scale, "nice": False, "zero": False},
        axis={"title": title, "tickCount": alt.expr("ceil(width / 70)"), **axis},
    )


def make_y_axis(title: str, low: str, high: str, **axis: object) -> alt.Y:
    """Return a y axis whose limits `low` and `high` are Vega expressions."""
    return alt.Y(
        "y:Q",
        scale={"domain": alt.expr(f"[{low}, {high}]"), "nice": False, "zero": False},
        axis={"title": title, "tickCount": 4, **axis},
        stack=None,
    )


def make_rows(row_count: int) -> alt.Chart:
    """Return `row_count` rows indexed by `datum.i`, or none while an input is invalid."""
    return alt.Chart(alt.sequence(0, row_count, as_="i")).transform_filter(f"!{INPUT_ERROR}")


def group_layers(source: alt.Chart, *layers: alt.Chart) -> alt.LayerChart:
    """Return `layers` sharing the rows of `source`, which Vega then computes once."""
    return alt.LayerChart(data=source.data, transform=source.transform, layer=list(layers))


def add_columns(base: alt.Chart | None = None, /, **columns: str) -> alt.Chart:
    """Add columns, each a Vega expression, to `base` or to a new layer for `group_layers`."""
    return (alt.Chart() if base is None else base).transform_calculate(**columns)


def draw_guide_line(*points: tuple[str, str], color: str, is_dashed: bool = True) -> alt.Chart:
    """Return a thin line through `points`, whose coordinates are Vega expressions."""
    x, y = (f"[{', '.join(column)}][datum.i]" for column in zip(*points, strict=True))
    source = add_columns(make_rows(len(points)), x=x, y=y)
    return source.mark_line(color=color, strokeWidth=1, strokeDash=[4, 3] if is_dashed else [1, 0])


@dataclass(frozen=True)
class Label:
    """Text drawn just above a point. `text`, `x` and `y` are Vega expressions."""

    text: str
    x: str
    y: str
    color: str = TEXT_COLOR
    align: str = "center"


def draw_labels(*labels: Label) -> alt.Chart:
    """Return one text layer that holds all `labels`."""
    records = ", ".join(
        f"{{text: {label.text}, x: {label.x}, y: {label.y}, "
        f"colour: '{label.color}', align: '{label.align}'}}"
        for label in labels
    )
    # The column `it` holds the row's label.
    source = add_columns(
        make_rows(len(labels)), it=f"[{records}][datum.i]", x="datum.it.x", y="datum.it.y"
    )
    return source.mark_text(
        text=alt.expr("datum.it.text"),
        color=alt.expr("datum.it.colour"),
        align=alt.expr("datum.it.align"),
        baseline="bottom",
        dy=-4,
        fontWeight="bold",
    )


def draw_summary_text(source: alt.Chart, *lines: str) -> alt.Chart:
    """Draw up to three `lines` above the plot: Vega expressions on the one row of `source`.

    tools/labs finds this layer by its `lines` field and renders it as an ARIA live region.
    """
    return (
        add_columns(source, lines=f"[{', '.join(lines)}]")
        .mark_text(
            align="left", baseline="top", lineHeight=LINE_HEIGHT, fontSize=14, color=TEXT_COLOR
        )
        .encode(x=alt.value(SUMMARY_X), y=alt.value(-SUMMARY_HEIGHT), text="lines:N")
    )


def format_count(count: str, noun: str) -> str:
    """Return a Vega expression for text such as "1 flip" or "1,000 flips"."""
    return f"format({count}, ',') + ({count} == 1 ? ' {noun}' : ' {noun}s')"


def format_interval(low: str, high: str, decimals: str = "3") -> str:
    """Return a Vega expression for text such as "0.498 to 0.620"."""
    specifier = f"'.' + {decimals} + 'f'"
    return f"format({low}, {specifier}) + ' to ' + format({high}, {specifier})"


COUNTS_EXPRESSION = f"{format_count('heads', 'head')} + ' in ' + {format_count('flips', 'flip')}"
# Requires the formulas `left`, `right` and `top`, the axis limits, and `pixel`, the x units per
# pixel. The label is about 110 pixels wide.
OBSERVED_HEADS_LABEL = Label(
    f"'Seen: ' + {format_count('heads', 'head')}",
    "clamp(heads, left + 55 * pixel, right - 55 * pixel)",
    "top",
)
# Requires the formula `letters`, a sequence of outcomes such as "HTT".
LATEST_FLIPS_EXPRESSION = (
    "flips ? 'Latest flips: ' + (flips > 12 ? '… ' : '')"
    " + join(split(substring(letters, flips - 12, flips), ''), ' ') : 'No flips yet.'"
)
