"""Chapter 3's interactive chart: sequential updating of a Beta posterior.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

import altair as alt
import numpy as np
from numpy.typing import ArrayLike

import lib
from lib.course.labs import beta_curve, plot
from lib.course.labs.controls import IntegerInput
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.lookup_tables import look_up, pack_table
from lib.course.labs.theme import BLUE, GREY

MAX_FLIPS = 2000
DEFAULT_FLIPS = 15


def flip_by_flip(outcomes: ArrayLike) -> Lab:
    """Show the posterior after each flip in `outcomes`, 1s (heads) and 0s, from a uniform prior."""
    sequence = _validate_outcomes(outcomes)
    heads = np.concatenate([[0], np.cumsum(sequence)])
    low, high = lib.Beta().update(heads, np.arange(len(heads))).credible_interval()
    default_flips = min(DEFAULT_FLIPS, len(sequence))
    return build_lab(
        title="Sequential updating",
        alt_text=(
            f"The posterior after the first {default_flips} flips, {heads[default_flips]} of them "
            "heads, beside the posterior one flip earlier. Each head moves the curve to the right "
            "and each tail to the left, and it narrows as the number of flips increases."
        ),
        controls=[
            IntegerInput(
                "flips",
                "Flips seen",
                default=default_flips,
                low=0,
                high=len(sequence),
                has_step_buttons=True,
            )
        ],
        formulas={
            # The outcomes as text, which plot.LATEST_FLIPS_EXPRESSION reads.
            "letters": repr("".join(np.where(sequence, "H", "T"))),
            "totals": pack_table(heads),  # The cumulative heads after each flip.
            "lows": pack_table(low, decimals=3),
            "highs": pack_table(high, decimals=3),
            "heads": look_up("totals", "flips"),
            "low": look_up("lows", "flips", decimals=3),
            "high": look_up("highs", "flips", decimals=3),
            # The flip count, heads and posterior before the latest flip.
            "earlier": "max(flips - 1, 0)",
            "earlier_heads": look_up("totals", "earlier"),
            **beta_curve.define_beta("before", "1 + earlier_heads", "1 + earlier - earlier_heads"),
            **beta_curve.define_beta("posterior", "1 + heads", "1 + flips - heads"),
            # The y axis limit. `<name>_height` is the density at the mode, `<name>.peak_x`.
            "top": "max(3, 1.2 * posterior_height, 1.2 * before_height)",
            "margin": "35 / width",  # Half the width of a label, in x units.
        },
        x=plot.make_x_axis("p, the probability of heads", "0", "1"),
        y=plot.make_y_axis("Density", "0", "top"),
        layers=[
            plot.draw_guide_line(("0.5", "0"), ("0.5", "0.88 * top"), color=GREY, is_dashed=False),
            beta_curve.make_curve("before").mark_line(
                color=GREY, strokeWidth=1.5, strokeDash=[5, 4]
            ),
            plot.group_layers(
                beta_curve.make_curve("posterior"),
                beta_curve.shade_interval("posterior", "low", "high", BLUE),
                alt.Chart().mark_line(color=BLUE, strokeWidth=2.5),
            ),
            plot.draw_labels(
                plot.Label(
                    "flips ? 'Posterior' : 'Prior'",
                    "clamp(posterior.peak_x, margin, 1 - margin)",
                    "0.88 * top",
                    BLUE,
                ),
                plot.Label("flips ? 'Dashed: one flip earlier' : ''", "1", "top", GREY, "right"),
            ),
            plot.draw_summary_text(
                plot.make_rows(1),
                f"{plot.COUNTS_EXPRESSION} + ': Beta(' + posterior.a + ', ' + posterior.b + ').'",
                f"'Mean ' + format(posterior.mean, '.3f') + '; 95% credible interval '"
                f" + {plot.format_interval('low', 'high')}"
                " + ', width ' + format(high - low, '.2f') + '.'",
                plot.LATEST_FLIPS_EXPRESSION,
            ),
        ],
    )


def _validate_outcomes(outcomes: ArrayLike) -> np.ndarray:
    sequence = np.asarray(outcomes)
    if sequence.ndim != 1 or not 1 <= len(sequence) <= MAX_FLIPS:
        raise ValueError(
            f"outcomes must be a sequence of 1 to {MAX_FLIPS:,} flips, "
            f"but its shape is {sequence.shape}"
        )
    for value in sequence.tolist():
        if not isinstance(value, int | float) or value not in (0, 1):
            raise ValueError(f"outcomes must hold only 1 (heads) and 0 (tails), not {value!r}")
    return sequence.astype(int)
