"""Chapter 8's interactive chart: false positives under optional stopping.

The control `watched` is the number of flips up to which the interim tests run.
Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

import altair as alt
import numpy as np

from lib.course.labs import plot, stopping_rules
from lib.course.labs.controls import INPUT_ERROR, IntegerInput, Select
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.lookup_tables import look_up, pack_table
from lib.course.labs.stopping_rules import MAX_FLIPS, MIN_FLIPS, SAMPLE_SIZES
from lib.course.labs.theme import BLUE, GREY, ORANGE, TEXT_COLOR

RULES = {"z": "z-test at 5%", "credible": "95% credible interval", "bayes": "Bayes factor of 20"}
COIN_COUNT = 20
# With this seed, the simulated false-positive rates are as near the exact rates as 20 coins allow.
SEED = 14
MAX_Z = 4.6  # The limit of the y axis.


def simulate_random_walks() -> np.ndarray:
    """Return heads minus tails for each simulated fair coin (rows) at each test (columns)."""
    outcomes = np.random.default_rng(SEED).integers(2, size=(COIN_COUNT, MAX_FLIPS))
    return np.cumsum(2 * outcomes - 1, axis=1)[:, MIN_FLIPS - 1 :]


def peeking() -> Lab:
    """Show twenty simulated fair coins, tested after every flip from the tenth on."""
    walks = simulate_random_walks()
    boundaries = np.array([stopping_rules.compute_boundary(rule) for rule in RULES])
    crossings = np.array(
        [stopping_rules.find_first_crossings(walks, boundary) for boundary in boundaries]
    )
    rates = [stopping_rules.compute_false_positive_rates(boundary) for boundary in boundaries]
    # For speed, plot only log-spaced flips and every first crossing.
    log_spaced = np.geomspace(MIN_FLIPS, MAX_FLIPS, num=70).round().astype(int)
    flips = np.union1d(log_spaced, crossings[crossings <= MAX_FLIPS])
    point_count = len(flips)

    def format_rate(rule_index: int | str) -> str:
        index = f"{rule_index} * {len(SAMPLE_SIZES)} + watched - {MIN_FLIPS}"
        return f"format({look_up('rates', index, decimals=3)}, '.1%')"

    paths = plot.add_columns(
        alt.Chart(alt.sequence(0, COIN_COUNT * point_count, as_="i")),
        coin=f"floor(datum.i / {point_count})",
        x=look_up("plotted_flips", f"datum.i % {point_count}"),
        y=f"{look_up('leads', 'datum.i')} / sqrt(datum.x)",
    )
    crossing = look_up("crossings", f"row * {COIN_COUNT} + datum.coin")
    rejected = alt.Chart().transform_filter(
        f"!{INPUT_ERROR} && {crossing} <= watched && datum.x <= {crossing}"
    )
    boundary_z = look_up("boundaries", f"row * {point_count} + datum.i % {point_count}", decimals=2)
    middle_z = look_up("boundaries", f"row * {point_count} + {point_count // 2}", decimals=2)
    boundary = plot.add_columns(
        plot.make_rows(2 * point_count),
        side=f"datum.i < {point_count} ? 1 : -1",
        x=look_up("plotted_flips", f"datum.i % {point_count}"),
        y=f"datum.side * {boundary_z}",
    )
    untested_range = plot.add_columns(
        plot.make_rows(2), x=f"datum.i ? {MAX_FLIPS} : watched", y=f"{MAX_Z}"
    )
    untested_text = f"watched < {MAX_FLIPS} ? 'Not watched' : ''"
    coins = plot.add_columns(
        plot.make_rows(COIN_COUNT), coin="datum.i", is_rejected=f"{crossing} <= watched ? 1 : 0"
    )
    return build_lab(
        title="Optional stopping",
        alt_text=(
            f"The z-scores of {COIN_COUNT} simulated fair coins over 1,000 flips, with the "
            "z-test's rejection boundaries near 2 and -2. Of these coins, "
            f"{(crossings[0] <= MAX_FLIPS).sum()} cross a boundary. Each is a type I error."
        ),
        controls=[
            Select("rule", "Stopping rule", default="z", options=RULES),
            IntegerInput(
                "watched",
                "Flips watched",
                default=MAX_FLIPS,
                low=MIN_FLIPS,
                high=MAX_FLIPS,
                has_step_buttons=True,
            ),
        ],
        formulas={
            "plotted_flips": pack_table(flips),
            "leads": pack_table(walks[:, flips - MIN_FLIPS]),  # heads minus tails
            "boundaries": pack_table(boundaries[:, flips - MIN_FLIPS] / np.sqrt(flips), decimals=2),
            "crossings": pack_table(crossings),
            "rates": pack_table(rates, decimals=3),
            "row": f"indexof({list(RULES)}, rule)",  # The selected rule's row in the tables.
        },
        x=plot.make_x_axis(
            "Flips so far", f"{MIN_FLIPS}", f"{MAX_FLIPS}", "log", values=[10, 30, 100, 300, 1000]
        ),
        y=plot.make_y_axis("z-score", f"-{MAX_Z}", f"{MAX_Z}", grid=False),
        layers=[
            untested_range.mark_area(color=GREY, opacity=0.15).encode(y2=alt.datum(-MAX_Z)),
            plot.group_layers(
                paths,
                alt.Chart()
                .mark_line(color=GREY, strokeWidth=0.7, opacity=0.4)
                .encode(detail="coin:N"),
                rejected.mark_line(color=ORANGE, strokeWidth=1.2, strokeJoin="round").encode(
                    detail="coin:N"
                ),
                rejected.transform_filter(f"datum.x == {crossing}").mark_circle(
                    color=ORANGE, size=70, opacity=1
                ),
            ),
            boundary.mark_line(color=BLUE).encode(detail="side:N"),
            plot.draw_guide_line(
                ("watched", f"-{MAX_Z}"), ("watched", f"{MAX_Z}"), color=TEXT_COLOR
            ),
            plot.draw_labels(
                plot.Label("'Rejection boundary'", "10.5", f"{middle_z} + 0.5", BLUE, "left"),
                plot.Label("'Dots: type I errors'", "10.5", f"-{MAX_Z}", ORANGE, "left"),
                plot.Label(untested_text, f"{MAX_FLIPS}", f"{MAX_Z}", GREY, "right"),
            ),
            plot.draw_summary_text(
                coins.transform_aggregate(rejected_count="sum(is_rejected)"),
                f"'By flip ' + format(watched, ',') + ', this rule rejects '"
                f" + {format_rate('row')} + ' of fair coins.'",
                f"'Here it rejects ' + datum.rejected_count + ' of {COIN_COUNT}"
                " simulated fair coins.'",
                f"'Type I error rates: z-test ' + {format_rate(0)} + ', credible interval '"
                f" + {format_rate(1)} + ', Bayes factor ' + {format_rate(2)} + '.'",
            ),
        ],
    )
