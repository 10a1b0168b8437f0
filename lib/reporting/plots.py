"""Plots as small inline SVGs.

They use no plotting library, so that they inherit the page's text colour in light and dark mode,
and so that the same counts give the same bytes on any machine, as the notebook tests require.
The ROPE is the region of practical equivalence. A limit is a one-sided requirement on p.
``spec.thresholds`` is the limit, or p0 and the ROPE's endpoints. ``estimate.region`` is the
interval's position relative to them. ``names.p_name`` names p, such as "rate of defects".
"""

import re
from dataclasses import dataclass
from html import escape
from itertools import accumulate
from math import ceil, floor, log10
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.reporting.formatting import (
    OutcomeNames,
    format_as_percent,
    format_interval,
    format_p0_or_limit,
    format_proportion,
    format_region,
)
from lib.stats.estimation import AnalysisSpec, Estimate
from lib.style import BLUE, GREEN, GREY

# Coordinates and offsets are in SVG user units, with y increasing downwards.
WIDTH, AXIS_LEFT, AXIS_RIGHT, ROW_HEIGHT, SHADING_TOP = 340, 12, 328, 34, 22
MAX_PLOTTED_GROUPS, MAX_PLOTTED_OUTCOMES, MAX_TICK_STEPS = 12, 600, 6
# The unit of text width is the width of one lower-case letter.
MAX_NAME_WIDTH, MAX_LABEL_WIDTH, MAX_TOTAL_TICK_WIDTH = 32, 44, 42
# Irrational, so that floating-point error cannot decide how a coordinate such as 110.75 rounds.
ROUNDING_OFFSET = np.pi * 1e-4


@dataclass(frozen=True)
class Axis:
    """A horizontal axis for values of p from ``start`` to ``stop``."""

    start: float
    stop: float

    @classmethod
    def from_values(cls, *values: float) -> "Axis":
        margin = max(max(values) - min(values), 1e-14) / 20
        return cls(max(min(values) - margin, 0), min(max(values) + margin, 1))

    def to_x(self, p: float) -> float:
        fraction = min(max((p - self.start) / (self.stop - self.start), 0), 1)
        return _round_coordinate(AXIS_LEFT + (AXIS_RIGHT - AXIS_LEFT) * fraction)

    def draw_ticks_and_title(self, y: int, title: str) -> list[str]:
        min_step = (self.stop - self.start) / MAX_TICK_STEPS * (1 + ROUNDING_OFFSET)
        decade = 10.0 ** floor(log10(min_step))
        step = next(factor * decade for factor in (1, 2, 5, 10) if factor * decade >= min_step)
        multiples = range(ceil(self.start / step - 1e-6), floor(self.stop / step + 1e-6) + 1)
        tick_values = [min(round(multiple * step, 15), 1) for multiple in multiples]
        ticks = [(format_as_percent(p, resolution=step), self.to_x(p)) for p in tick_values]
        if max(len(text) + 2 for text, _ in ticks) * len(ticks) > MAX_TOTAL_TICK_WIDTH:
            ticks = [ticks[0], ticks[-1]]
        tick_paths = "".join(f"M{x} {y}v5" for _, x in ticks)
        return [
            f'<path d="M{AXIS_LEFT} {y}H{AXIS_RIGHT}{tick_paths}" stroke="currentColor"/>',
            *(_draw_label(text, x, y + 19) for text, x in ticks),
            _draw_label(title, WIDTH / 2, y + 39),
        ]

    def draw_accepted_range(self, spec: AnalysisSpec, bottom: int) -> list[str]:
        """Shade the ROPE or the values that meet the limit, and draw a line at p0 or the limit."""
        if spec.null_value is None:
            return []
        left, right = map(self.to_x, spec.accepted_range)
        line_x = self.to_x(spec.null_value)
        label = "ROPE" if spec.limit is None else format_p0_or_limit(spec)
        return [
            f'<rect x="{left}" y="{SHADING_TOP}" width="{_round_coordinate(max(right - left, 1))}" '
            f'height="{bottom - SHADING_TOP}" fill="{GREEN}" fill-opacity="0.2" stroke="{GREEN}"/>',
            f'<path d="M{line_x} {SHADING_TOP}V{bottom}" stroke="{GREY}" stroke-dasharray="4 3"/>',
            _draw_label(label, (left + right) / 2, y=SHADING_TOP - 6),
        ]

    def draw_error_bar(self, low: float, high: float, estimate: float, y: int) -> str:
        left, right, x = map(self.to_x, (low, high, estimate))
        return (
            f'<path d="M{left} {y}H{right}" stroke="currentColor" stroke-width="2"/>'
            f'<circle cx="{x}" cy="{y}" r="4" fill="{BLUE}" stroke="currentColor"/>'
        )


def plot_posterior(estimate: Estimate, names: OutcomeNames) -> str:
    """Plot the posterior and the confidence interval, with the ROPE or the limit."""
    spec = estimate.spec
    peak_y, baseline_y, axis_y = 46, 126, 164
    start, stop = map(float, estimate.posterior.credible_interval(level=0.9995))
    axis = Axis.from_values(start, stop, *estimate.interval, *spec.thresholds)
    # The probability of each bin is finite, even where the density is not.
    edges = np.linspace(start, stop, num=81)
    masses = np.maximum(estimate.posterior.prob_between(edges[:-1], edges[1:]), 1e-300)
    ys = baseline_y - (baseline_y - peak_y) * masses / masses.max()
    xs = [axis.to_x(p) for p in (edges[:-1] + edges[1:]) / 2]
    curve = " ".join(f"{x},{_round_coordinate(y)}" for x, y in zip(xs, ys, strict=True))
    peak_x = xs[np.argmax(masses >= masses.max() * (1 - 1e-6))]  # The first of any tied bins.
    label = f"{format_as_percent(spec.level)} {'interval' if spec.limit is None else 'bounds'}"
    shapes = [
        *axis.draw_accepted_range(spec, axis_y),
        f'<polygon points="{xs[0]},{baseline_y} {curve} {xs[-1]},{baseline_y}" fill="{BLUE}" '
        f'fill-opacity="0.35" stroke="{BLUE}" stroke-width="2" stroke-linejoin="round"/>',
        _draw_label("posterior", peak_x, peak_y - 7),
        axis.draw_error_bar(*estimate.interval, estimate.heads / estimate.flips, baseline_y + 12),
        _draw_label(label, axis.to_x(sum(estimate.interval) / 2), baseline_y + 31),
        *axis.draw_ticks_and_title(axis_y, names.p_name),
    ]
    interval = format_interval(*estimate.interval, spec.thresholds)
    alt_text = f"The posterior for the {names.p_name}. The confidence interval is {interval}"
    if spec.null_value is not None:
        alt_text += f", {format_region(spec, estimate.region)}"
    return _render_svg(shapes, axis_y + 45, f"{alt_text}.")


def plot_intervals(
    groups: pd.DataFrame, names: OutcomeNames, spec: AnalysisSpec, ranking_adjective: str
) -> str:
    """Plot the sample proportion and the interval of the first ``MAX_PLOTTED_GROUPS`` groups.

    Args:
        groups: The columns ``heads``, ``flips``, ``low`` and ``high``, indexed by label.
        names: The user's nouns for heads and flips.
        spec: The confidence level, and the ROPE or limit to shade, if any.
        ranking_adjective: Describes the plotted groups if some are omitted, such as "highest".
    """
    rows = groups[["heads", "flips", "low", "high"]].iloc[:MAX_PLOTTED_GROUPS]
    proportions = rows["heads"] / rows["flips"]
    axis = Axis.from_values(*rows["low"], *rows["high"], *proportions, *spec.thresholds)
    top = 2 if spec.null_value is None else SHADING_TOP + 2
    bottom = top + ROW_HEIGHT * len(rows) + 4
    shapes, descriptions = axis.draw_accepted_range(spec, bottom), []
    for index, (name, heads, flips, low, high) in enumerate(rows.itertuples()):
        y = top + ROW_HEIGHT * index
        # The direction mark keeps a name in Arabic or Hebrew from reversing the number.
        label = f"{_truncate_middle(str(name), MAX_NAME_WIDTH)}\N{LEFT-TO-RIGHT MARK}"
        label += f": {format_proportion(heads, flips)}"
        shapes.append(_draw_label(label, axis.to_x(heads / flips), y + 14))
        shapes.append(axis.draw_error_bar(low, high, heads / flips, y + 24))
        descriptions.append(f"{name}, {format_interval(low, high)}")
    caption = f"{format_as_percent(spec.level)} {'intervals' if spec.limit is None else 'bounds'}"
    if len(groups) > len(rows):
        caption += f", for the {len(rows)} {ranking_adjective} groups"
    shapes += axis.draw_ticks_and_title(bottom, names.p_name)
    shapes.append(_draw_label(caption, WIDTH / 2, bottom + 57))
    alt_text = f"The {names.p_name}, with {caption}: {'; '.join(descriptions)}."
    return _render_svg(shapes, bottom + 63, alt_text)


def plot_outcomes(outcomes: NDArray[np.bool_], names: OutcomeNames) -> str:
    """Plot the first outcomes as a grid, with a solid square for each head."""
    is_heads = outcomes[:MAX_PLOTTED_OUTCOMES]
    left, top, column_count, cell_size = 20, 8, 50, 6
    row_indices, column_indices = np.divmod(np.arange(len(is_heads)), column_count)
    corners = zip(left + cell_size * column_indices, top + cell_size * row_indices, strict=True)
    squares = np.array([f"M{x} {y}h5v5h-5z" for x, y in corners])
    bottom = top + cell_size * ceil(len(is_heads) / column_count)
    caption = f"{names.flips} 1 to {len(is_heads):,}, row by row"
    shapes = [
        f'<path d="{"".join(squares[is_heads])}"/>',
        f'<path d="{"".join(squares[~is_heads])}" fill-opacity="0.18"/>',
        _draw_label(caption, WIDTH / 2, bottom + 17),
        _draw_label(f"solid squares are {names.heads}", WIDTH / 2, bottom + 35),
    ]
    return _render_svg(shapes, bottom + 42, f"The outcomes of {caption}, as squares.")


def _render_svg(shapes: list[str], height: int, alt_text: str) -> str:
    # In an untrusted notebook, Jupyter strips the svg tags but keeps their text. The div hides it.
    return (
        '<div style="visibility:hidden;line-height:0">'
        f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{escape(alt_text)}" '
        'style="visibility:visible;display:block;width:100%;max-width:26em;margin:10px 0" '
        f'font-size="13" text-anchor="middle" fill="currentColor">{" ".join(shapes)}</svg></div>'
    )


def _round_coordinate(value: float) -> float:
    return round(float(value) + ROUNDING_OFFSET, 1)


def _estimate_width(character: str) -> float:
    """Return the approximate width of a character, in lower-case letters."""
    is_full_width = east_asian_width(character) in ("W", "F")
    if is_full_width or character in "MW":
        return 2
    return 1.3 if character.isupper() or character in "mw%" else 1


def _truncate_middle(text: str, max_width: float) -> str:
    """Replace the middle of a long text by an ellipsis. Names often differ only at one end."""
    text = " ".join(text.split())
    widths = list(map(_estimate_width, text))
    if sum(widths) <= max_width:
        return text
    prefix_length = sum(total < max_width / 2 for total in accumulate(widths))
    suffix_length = sum(total < max_width / 2 for total in accumulate(reversed(widths)))
    return f"{text[:prefix_length]}…{text[-suffix_length:]}"


def _draw_label(text: str, x: float, y: float) -> str:
    """Return centred text, shifted inwards if it would overflow the plot."""
    text = _truncate_middle(text, MAX_LABEL_WIDTH)
    # Digits are wider than letters, and a clipped number misleads.
    half_letter_width = 4.2 if re.fullmatch(r"[\d.]{3,}%", text) else 3.8
    half_width = half_letter_width * sum(map(_estimate_width, text)) + 2
    x = min(max(x, half_width), WIDTH - half_width)
    return f'<text x="{_round_coordinate(x)}" y="{y}">{escape(text)}</text>'
