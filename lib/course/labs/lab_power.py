"""Chapter 7's interactive chart: the power curve of the exact binomial test.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

from lib.course.labs import plot
from lib.course.labs.binomial_tail import build_tail_expression
from lib.course.labs.controls import IntegerInput, ProbabilityInput
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.theme import BLUE, GREY, ORANGE

MAX_FLIPS = 100_000
POINT_COUNT = 121

# The upper critical value: that of the continuity-corrected z-test (`guess`), or one less.
CRITICAL_VALUE_FORMULAS = {
    "guess": "ceil((flips + 1 + quantileNormal(0.975) * sqrt(flips)) / 2)",
    "critical_value": f"guess - ({build_tail_expression('guess - 1', '0.5')} <= 0.025 ? 1 : 0)",
}


def power() -> Lab:
    """Show the power of the two-sided exact test at the 5% level, against the true p."""

    def compute_power(p: str) -> str:
        prob_many_heads = build_tail_expression("critical_value", p)
        prob_many_tails = build_tail_expression("critical_value", f"1 - {p}")
        return f"{prob_many_heads} + {prob_many_tails}"

    def format_percent(probability: str) -> str:
        return f"({probability} >= 0.9995 ? 'over 99.9%' : format({probability}, '.1%'))"

    # `u` is evenly spaced from -1 to 1. The grid `x` is densest near 0.5, where the curve is steep
    # for large samples.
    curve = plot.add_columns(
        plot.make_rows(POINT_COUNT),
        u=f"2 * datum.i / {POINT_COUNT - 1} - 1",
        x="0.5 + 0.15 * datum.u * abs(datum.u)",
        y=compute_power("datum.x"),
    )
    return build_lab(
        title="Power of the exact binomial test",
        alt_text=(
            "Power of the exact binomial test with 250 flips, against the true probability of "
            "heads. The curve has its minimum at p = 0.5. At p = 0.55, the power is about 35%."
        ),
        controls=[
            IntegerInput("flips", "Flips", default=250, low=10, high=MAX_FLIPS, slider_max=2000),
            ProbabilityInput("p", "True p", default=0.55, low=0.35, high=0.65),
        ],
        formulas={
            **CRITICAL_VALUE_FORMULAS,
            "power": compute_power("p"),
            "type_1_error_rate": f"2 * {build_tail_expression('critical_value', '0.5')}",
            "coin": "format(p, '.2~%') + ' coin'",
            "margin": "0.3 * 50 / width",  # 50 pixels in x units: the offset of the label.
        },
        x=plot.make_x_axis("True p, the probability of heads", "0.35", "0.65", format=".2f"),
        y=plot.make_y_axis("Power", "0", "1", format=".0%", tickCount=5),
        layers=[
            plot.draw_guide_line(("0.35", "0.8"), ("0.65", "0.8"), color=GREY),
            curve.mark_line(color=BLUE, strokeWidth=2.5, strokeJoin="round"),
            plot.add_columns(plot.make_rows(1), x="p", y="power").mark_circle(
                color=ORANGE, size=110, opacity=1
            ),
            plot.draw_labels(
                plot.Label("'Target'", x="0.35", y="0.68", color=GREY, align="left"),
                plot.Label(
                    text="coin",
                    x="clamp(p + (p < 0.5 ? -margin : margin), 0.35 + margin, 0.65 - margin)",
                    y="power + (power < 0.2 ? 0.03 : -0.14)",
                    color=ORANGE,
                ),
            ),
            plot.draw_summary_text(
                plot.make_rows(1),
                "'With ' + format(flips, ',') + ' flips, the power against a ' + coin + ' is '"
                f" + {format_percent('power')} + '.'",
                "'Critical value: the test rejects at ' + format(critical_value, ',')"
                " + ' or more heads, or tails.'",
                f"'The type I error rate is ' + {format_percent('type_1_error_rate')} + '.'",
            ),
        ],
    )
