"""Chapter 5's interactive chart: the Bayes factor for an adjustable alternative hypothesis.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

import altair as alt

from lib.course.labs import plot
from lib.course.labs.beta_curve import log_beta
from lib.course.labs.controls import IntegerInput, ProbabilityInput, Select
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.theme import BLUE, ORANGE, TEXT_COLOR

MAX_FLIPS = 1000
CONCENTRATIONS = (2, 4, 10, 20, 40, 100, 200, 400, 1000, 2000, 10_000, 100_000)


def bayes_factor() -> Lab:
    """Show the prior predictive distribution of each hypothesis, and the Bayes factor."""

    def express_log_factor(count: str) -> str:
        return f"{log_beta(f'a + {count}', f'b + flips - {count}')} - prior_log_beta + flips * LN2"

    def format_exp(log_value: str) -> str:
        # The value itself can underflow. The offset keeps the mantissa from rounding up to 10.0.
        exponent = f"floor(({log_value} - log(0.995)) / LN10)"
        mantissa = f"exp({log_value} - {exponent} * LN10)"
        return (
            f"(inrange({exponent}, [-5, 5]) ? format(exp({log_value}), ',.3r')"
            f" : format({mantissa}, '.1f') + 'e' + format({exponent}, '+d'))"
        )

    counts = plot.make_rows(MAX_FLIPS + 1).transform_filter("inrange(datum.i, [left, right])")
    log_coefficient = f"-{log_beta('datum.i + 1', 'flips - datum.i + 1')} - log(flips + 1)"
    pmfs = plot.add_columns(
        counts,
        x="datum.i",
        log_fair=f"{log_coefficient} - flips * LN2",
        fair="exp(datum.log_fair)",
        log_alternative=f"datum.log_fair + {express_log_factor('datum.i')}",
        alternative="exp(datum.log_alternative)",
    )
    observed = alt.Chart().transform_filter("datum.i == heads")
    curves = [("datum.fair", BLUE), ("datum.alternative", ORANGE)]
    option_labels = {value: f"{value:,}" for value in CONCENTRATIONS}
    return build_lab(
        title="Choose the alternative hypothesis",
        alt_text=(
            "Two curves give the probability of each count of heads in 250 flips: a narrow one for "
            "a fair coin, and a lower, wider one for an alternative with a Beta(20, 20) prior. At "
            "140 heads the alternative's curve is higher, by a factor of 1.76."
        ),
        controls=[
            ProbabilityInput("prior_mean", "Prior mean", default=0.5, low=0.3, high=0.7),
            Select("concentration", "Prior concentration", default=40, options=option_labels),
            IntegerInput("heads", "Heads", default=140, low=0, high=MAX_FLIPS),
            IntegerInput("flips", "Flips", default=250, low=1, high=MAX_FLIPS),
        ],
        formulas={  # The alternative's prior is Beta(a, b), with concentration a + b.
            "a": "prior_mean * concentration",
            "b": "concentration - a",
            "prior_log_beta": log_beta("a", "b"),
            "prior_sd": "sqrt(prior_mean * (1 - prior_mean) / (concentration + 1))",
            "log_factor": express_log_factor("heads"),
            "odds": "exp(abs(log_factor))",  # The Bayes factor for the favoured hypothesis.
            # The standard deviation of heads under the alternative.
            "sd": "prior_sd * sqrt(flips * (flips + concentration))",
            "half_width": "max(0.2 * flips, 2 * sqrt(flips))",  # The minimum x range on each side.
            "mean_heads": "prior_mean * flips",
            # The axis limits.
            "left": "max(0, floor(min(heads - 2, flips / 2 - half_width, mean_heads - 3 * sd)))",
            "right": (
                "min(flips, ceil(max(heads + 2, flips / 2 + half_width, mean_heads + 3 * sd)))"
            ),
            "top": "min(1, 1.25 * sqrt(2 / PI / flips))",
            # The position of the alternative's label, and a pixel's width in x units.
            "side": "prior_mean > 0.5 ? 1 : -1",
            "label_x": "mean_heads + side * sd",
            "pixel": "(right - left) / width",
        },
        x=plot.make_x_axis(
            "Heads", "left", "right", labelExpr="datum.value % 1 ? '' : format(datum.value, ',')"
        ),
        y=plot.make_y_axis("Probability of the count", "0", "top"),
        layers=[
            plot.draw_guide_line(("heads", "0"), ("heads", "top"), color=TEXT_COLOR),
            plot.group_layers(
                pmfs,
                *(plot.add_columns(y=y).mark_line(color=color, clip=True) for y, color in curves),
                *(
                    plot.add_columns(observed, y=y).mark_circle(color=color, size=90, opacity=1)
                    for y, color in curves
                ),
                plot.draw_summary_text(
                    observed,
                    f"'Bayes factor ' + {format_exp('log_factor')} + ': '"
                    " + (odds < 1.005 ? 'no evidence either way.'"
                    " : (odds < 3 ? 'weak' : odds < 10 ? 'moderate' : 'strong')"
                    " + ' evidence for '"
                    " + (log_factor > 0 ? 'the alternative.' : 'the fair coin.'))",
                    "'Prior Beta(' + format(a, '.2~f') + ', ' + format(b, '.2~f') + '): mean '"
                    " + format(prior_mean, '.3~f') + ', standard deviation '"
                    " + format(prior_sd, '.2r') + '.'",
                    f"'P(' + {plot.format_count('heads', 'head')} + '): '"
                    f" + {format_exp('datum.log_alternative')} + ' under the alternative, '"
                    f" + {format_exp('datum.log_fair')} + ' if fair.'",
                ),
            ),
            plot.draw_labels(
                plot.OBSERVED_HEADS_LABEL,
                plot.Label("'Fair'", "flips / 2", "0.8 * top", BLUE),
                plot.Label(
                    "'Alternative'",
                    # Offset the label by 42 pixels, and keep its centre 38 pixels from each edge.
                    "clamp(label_x + side * 42 * pixel, left + 38 * pixel, right - 38 * pixel)",
                    "min(densityNormal(sd, 0, sd), 0.6 * top)",
                    ORANGE,
                ),
            ),
        ],
    )
