"""Chapter 4's interactive chart: the binomial null distribution and its normal approximation.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

import altair as alt

from lib.course.labs import plot
from lib.course.labs.controls import Checkbox, IntegerInput, ProbabilityInput
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.theme import BLUE, GREY, ORANGE, TEXT_COLOR

MAX_FLIPS = 1000
CURVE_POINT_COUNT = 101
TAIL_POINT_COUNT = 31


def null_distribution() -> Lab:
    """Show the null distribution of heads and its normal approximation."""
    # The curve spans 5 standard deviations on each side of the mean, and each tail 5 beyond |z|.
    normal_pdf = "densityNormal(datum.x, expected, sd)"
    curve = plot.add_columns(
        plot.make_rows(CURVE_POINT_COUNT),
        x=f"clamp(expected + sd * (10 * datum.i / {CURVE_POINT_COUNT - 1} - 5), left, right)",
        y=normal_pdf,
    )
    tails = plot.add_columns(
        plot.make_rows(2 * TAIL_POINT_COUNT),
        side=f"datum.i < {TAIL_POINT_COUNT} ? -1 : 1",
        beyond=f"(datum.i % {TAIL_POINT_COUNT}) * 5 / {TAIL_POINT_COUNT - 1}",
        x="clamp(expected + datum.side * sd * (abs(z) + datum.beyond), left, right)",
        y=normal_pdf,
    )
    visible_rows = alt.Chart().transform_filter("datum.y > top / 2000")
    bars = plot.add_columns(visible_rows, x="datum.i - 0.3", x2="datum.i + 0.3").mark_rect(
        color=alt.expr(f"datum.in_tail ? '{ORANGE}' : '{GREY}'"),
        opacity=alt.expr("datum.in_tail ? 1 : 0.45"),
    )
    tail_terms = plot.add_columns(term="datum.in_tail ? datum.y : 0")
    return build_lab(
        title="The null distribution",
        alt_text=(
            "Bars give the probability of each count of heads in 250 fair flips, and a normal "
            "curve approximates them closely. The tails from 140 up and from 110 down are marked. "
            "They contain slightly more probability than the curve's tails, so the exact binomial "
            "test has a larger p-value than the z-test."
        ),
        controls=[
            IntegerInput("heads", "Heads", default=140, low=0, high=MAX_FLIPS),
            IntegerInput("flips", "Flips", default=250, low=1, high=MAX_FLIPS),
            ProbabilityInput("p0", "Null p0", default=0.5, low=0.01, high=0.99),
            Checkbox("continuity", "Continuity correction"),
        ],
        formulas={
            "expected": "flips * p0",
            "sd": "sqrt(flips * p0 * (1 - p0))",
            "excess": "heads - expected",
            "z": "(excess - (continuity ? clamp(excess, -0.5, 0.5) : 0)) / sd",
            # The axis limits.
            "left": "min(heads - 1 - sd / 2, max(-1 - sd, expected - 4 * sd - 1))",
            "right": "max(heads + 1 + sd / 2, min(flips + 1 + sd, expected + 4 * sd + 1))",
            "top": "1.3 * max(densityNormal(0, 0, sd), pow(max(p0, 1 - p0), flips))",
            "pixel": "(right - left) / width",  # The width of a pixel, in x units.
        },
        x=plot.make_x_axis("Heads", "left", "right", tickMinStep=1, format=",d"),
        y=plot.make_y_axis("Probability under the null", "0", "top"),
        layers=[
            tails.mark_area(color=BLUE, opacity=0.45).encode(detail="side:N"),
            plot.group_layers(
                _make_binomial_pmf(),
                bars.encode(x2="x2", y2=alt.datum(0)),
                plot.draw_summary_text(
                    tail_terms.transform_aggregate(exact="sum(term)"),
                    f"'Exact binomial test: ' + {_format_pvalue('datum.exact')}"
                    " + ' (orange bars).'",
                    f"'z-test: ' + {_format_pvalue('2 * cumulativeNormal(-abs(z))')}"
                    " + ' (blue tails), from z = ' + format(z, '.2f') + '.'",
                    "'Both are two-sided. Expected value under the null: '"
                    " + format(expected, '.2~f')"
                    " + (expected == 1 ? ' head.' : ' heads.')",
                ),
            ),
            curve.mark_line(color=BLUE),
            plot.draw_guide_line(("heads", "0"), ("heads", "top"), color=TEXT_COLOR),
            plot.draw_labels(
                plot.OBSERVED_HEADS_LABEL,
                plot.Label(
                    "'Normal curve'",
                    "clamp(expected, left + 45 * pixel, right - 45 * pixel)",
                    "0.8 * top",
                    BLUE,
                ),
            ),
        ],
    )


def _make_binomial_pmf() -> alt.Chart:
    """Return a row per count `i`, with its PMF `y`. `in_tail` flags the exact test's tails."""
    # The log PMF is the cumulative sum of the log ratios of consecutive terms.
    ratio = "(flips - datum.i + 1) / datum.i * p0 / (1 - p0)"
    counts = plot.make_rows(MAX_FLIPS + 1).transform_filter("datum.i <= flips")
    rows = plot.add_columns(counts, step=f"datum.i ? log({ratio}) : flips * log(1 - p0)")
    rows = rows.transform_window(log_y="sum(step)")
    rows = plot.add_columns(rows, observed_term="datum.i == heads ? datum.log_y : 0")
    rows = rows.transform_joinaggregate(log_observed="sum(observed_term)")
    # The tolerance keeps equal probabilities tied despite rounding error in the cumulative sum.
    return plot.add_columns(
        rows, y="exp(datum.log_y)", in_tail="datum.log_y <= datum.log_observed + 1e-9"
    )


def _format_pvalue(value: str) -> str:
    return f"({value} < 1e-6 ? 'p-value < 0.000001' : 'p-value ' + format({value}, '.3r'))"
