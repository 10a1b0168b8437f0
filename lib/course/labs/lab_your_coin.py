"""The front page's interactive chart: the reader's own counts, and the verdict on them.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

from functools import partial

import lib
from lib.course.labs import beta_curve, plot
from lib.course.labs.binomial_tail import build_tail_expression
from lib.course.labs.controls import IntegerInput
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.theme import BLUE, GREEN

MAX_FLIPS = 100_000
LIMIT_MESSAGE = f"This lab stops at {MAX_FLIPS:,} flips. Chapter 12 takes larger counts."
# The limits of the region of practical equivalence (ROPE).
ROPE_LOW, ROPE_HIGH = (f"{end:g}" for end in lib.tolerance_band())

# The verdict compares the exact 95% confidence interval with the ROPE. That interval excludes each
# p under which the count lies in a 2.5% tail. By symmetry, only max(heads, tails) is needed.
VERDICT_FORMULAS = {
    "max_count": "max(heads, flips - heads)",
    "verdict": (
        f"{build_tail_expression('max_count', ROPE_HIGH)} < 0.025 ? 'biased'"
        f" : max_count == flips || {build_tail_expression('max_count + 1', ROPE_HIGH)} < 0.975"
        " ? 'undecided'"
        f" : {build_tail_expression('max_count', '0.5')} < 0.025 ? 'slightly biased' : 'fair'"
    ),
}


def your_coin() -> Lab:
    """Show the posterior and the verdict for any counts of heads and flips."""
    # The verdict that the plotted credible interval alone would give.
    credible_verdict = (
        f"(datum.high < {ROPE_LOW} || datum.low > {ROPE_HIGH} ? 'biased'"
        f" : datum.low < {ROPE_LOW} || datum.high > {ROPE_HIGH} ? 'undecided'"
        " : inrange(0.5, [datum.low, datum.high]) ? 'fair' : 'slightly biased')"
    )
    rope = plot.add_columns(plot.make_rows(2), x=f"[{ROPE_LOW}, {ROPE_HIGH}][datum.i]", y="top")
    make_count_input = partial(IntegerInput, high=MAX_FLIPS, too_high_message=LIMIT_MESSAGE)
    return build_lab(
        title="Try your own coin",
        alt_text=(
            "The posterior for 140 heads in 250 flips peaks at 0.56. Its 95% credible interval "
            "lies partly inside the region of practical equivalence (ROPE), 0.45 to 0.55, and "
            "partly above it, so the verdict is undecided."
        ),
        controls=[
            make_count_input("heads", "Heads", default=140, low=0),
            make_count_input("flips", "Flips", default=250, low=1, slider_max=2000),
        ],
        formulas={
            **VERDICT_FORMULAS,
            "direction": (
                "'the flips indicate that it favours ' + (2 * heads > flips ? 'heads' : 'tails')"
            ),
            # Defines `posterior` and `posterior_height`, the density at its mode, `peak_x`.
            **beta_curve.define_beta("posterior", "1 + heads", "1 + flips - heads"),
            # Two significant digits of the standard deviation keep the interval's limits distinct.
            "decimals": "max(3, 1 + ceil(-log(posterior.sd) / LN10))",
            # The axis limits.
            "left": "max(0, min(0.4, posterior.mean - 4.5 * posterior.sd))",
            "right": "min(1, max(0.6, posterior.mean + 4.5 * posterior.sd))",
            "top": "1.25 * posterior_height",
            "margin": "35 * (right - left) / width",  # Half the width of a label, in x units.
        },
        x=plot.make_x_axis("p, the probability of heads", "left", "right"),
        y=plot.make_y_axis("Density", "0", "top"),
        layers=[
            rope.mark_area(color=GREEN, opacity=0.12),
            plot.draw_guide_line(("0.5", "0"), ("0.5", "top"), color=GREEN),
            beta_curve.draw_posterior(
                "{biased: 'Biased: ' + direction + '.',"
                " 'slightly biased': 'Slightly biased: ' + direction"
                " + ', but too little to matter.',"
                " fair: 'Fair: the flips indicate a probability of heads within"
                f" {ROPE_LOW} to {ROPE_HIGH}.',"
                " undecided: 'Undecided: not shown to be biased, not shown to be fair.'}[verdict]",
                f"{plot.COUNTS_EXPRESSION} + ', or '"  # As in "140 heads in 250 flips, or 56%".
                " + format(heads / flips, '.' + (decimals - 2) + '~%') + '; 95% interval (shaded) '"
                f" + {plot.format_interval('datum.low', 'datum.high', 'decimals')} + '.'",
                f"verdict == {credible_verdict} ? '' : 'Borderline case: the verdict uses a"
                " slightly wider interval (chapter 5).'",
            ),
            plot.draw_labels(
                plot.Label(
                    "'Practically fair (ROPE)'",
                    "clamp(0.5, left + 2 * margin, right - 2 * margin)",
                    "top",
                    GREEN,
                ),
                plot.Label(
                    "'Posterior'",
                    "clamp(posterior.peak_x, left + margin, right - margin)",
                    "1.04 * posterior_height",
                    BLUE,
                ),
            ),
        ],
    )
