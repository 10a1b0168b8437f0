"""Chapter 3's interactive chart: the influence of the prior and the data on the posterior.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
`define_beta` defines `<name>.peak_x`, a curve's mode, and `<name>_height`, its density there.
"""

import altair as alt

from lib.course.labs import beta_curve, plot
from lib.course.labs.controls import IntegerInput, ProbabilityInput
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.theme import BLUE, GREY, ORANGE

CURVE_NAMES = ("prior", "likelihood", "posterior")


def prior_against_data() -> Lab:
    """Show a Beta prior (concentration is a + b), the normalized likelihood and the posterior."""

    def format_beta(name: str) -> str:
        return f"'Beta(' + format({name}.a, '.2~f') + ', ' + format({name}.b, '.2~f') + ')'"

    def list_limits(sign: str) -> str:
        return ", ".join(f"{name}.mean {sign} 3.5 * {name}.sd" for name in CURVE_NAMES)

    # The three labels share one row, ordered like their curves, with a leader line to each peak.
    def compute_label_x(name: str, side: str) -> str:
        offset = f"{side} * max({side} * ({name}.peak_x - middle), gap)"
        return f"clamp(middle + {offset}, left + gap / 2, right - gap / 2)"

    def select_by_curve(template: str) -> str:
        return f"[{', '.join(template.format(name) for name in CURVE_NAMES)}][floor(datum.i / 2)]"

    prior_label_x = compute_label_x("prior", "-side")
    likelihood_label_x = compute_label_x("likelihood", "side")
    leader_lines = plot.add_columns(
        plot.make_rows(2 * len(CURVE_NAMES)),
        curve="floor(datum.i / 2)",
        x=f"datum.i % 2 ? {select_by_curve('{}.peak_x')} : label_x[datum.curve]",
        y=f"datum.i % 2 ? {select_by_curve('{}_height')} : top",
    ).transform_filter("flips > 0 || datum.curve != 1")
    return build_lab(
        title="Prior, likelihood and posterior",
        alt_text=(
            "A wide prior with mean 0.5, the narrower likelihood of 140 heads in 250 flips with "
            "its maximum at 0.56, and the posterior, between them but much nearer the likelihood."
        ),
        controls=[
            ProbabilityInput("prior_mean", "Prior mean", default=0.5, low=0.1, high=0.9),
            IntegerInput("concentration", "Prior concentration", default=40, low=2, high=1000),
            IntegerInput("heads", "Heads", default=140, low=0, high=1000),
            IntegerInput("flips", "Flips", default=250, low=0, high=1000),
        ],
        formulas={
            **beta_curve.define_beta(
                "prior", "prior_mean * concentration", "concentration - prior_mean * concentration"
            ),
            **beta_curve.define_beta("likelihood", "1 + heads", "1 + flips - heads"),
            **beta_curve.define_beta("posterior", "prior.a + heads", "prior.b + flips - heads"),
            # The axis limits.
            "left": f"max(0, min({list_limits('-')}))",
            "right": f"min(1, max({list_limits('+')}))",
            "top": "1.15 * max(prior_height, likelihood_height, posterior_height)",
            # The labels are at least `gap` (76 pixels) apart, with the posterior's in the middle.
            "gap": "76 * (right - left) / width",
            "middle": "clamp(posterior.peak_x, left + 1.5 * gap, right - 1.5 * gap)",
            # The direction of the likelihood's label from the middle: 1 is right, -1 is left.
            "side": "prior.peak_x <= likelihood.peak_x ? 1 : -1",
            "label_x": f"[{prior_label_x}, {likelihood_label_x}, middle]",
        },
        x=plot.make_x_axis("p, the probability of heads", "left", "right"),
        y=plot.make_y_axis("Density", "0", "top"),
        layers=[
            leader_lines.mark_line(
                color=alt.expr(f"['{GREY}', '{ORANGE}', '{BLUE}'][datum.curve]"), strokeWidth=0.75
            ).encode(detail="curve:N"),
            beta_curve.make_curve("prior").mark_line(color=GREY, strokeDash=[6, 4], clip=True),
            beta_curve.make_curve("likelihood")
            .transform_filter("flips > 0")
            .mark_line(color=ORANGE, clip=True),
            beta_curve.draw_posterior(
                "'Posterior mean ' + format(posterior.mean, '.3f')"
                " + '; 95% credible interval '"
                f" + {plot.format_interval('datum.low', 'datum.high')} + '.'",
                f"'The prior ' + {format_beta('prior')}"
                f" + ' becomes ' + {format_beta('posterior')} + '.'",
                "'The prior has ' + format(concentration / (concentration + flips), '.1%')"
                " + ' of the weight in that mean.'",
            ),
            plot.draw_labels(
                plot.Label("'Prior'", "label_x[0]", "top", GREY),
                plot.Label("flips ? 'Likelihood' : ''", "label_x[1]", "top", ORANGE),
                plot.Label("'Posterior'", "label_x[2]", "top", BLUE),
            ),
        ],
    )
