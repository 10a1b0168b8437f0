"""Chapter 7's interactive chart: the coverage probability of 95% intervals.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

import altair as alt
import numpy as np

import lib
from lib.course.labs import plot
from lib.course.labs.controls import Select
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.lookup_tables import look_up, pack_table
from lib.course.labs.theme import BLUE, ORANGE, TEXT_COLOR

SAMPLE_SIZES = (5, 10, 15, 17, 18, 20, 25, 30, 40, 50, 75, 100, 150, 250, 500, 1000)
METHODS = {"wald": "Wald", "wilson": "Wilson", "exact": "Exact", "credible": "Credible"}
# Coverage is the same at p and 1 - p, so the table stops at 0.5, after this many steps.
STEP_COUNT = 100
Y_MIN = 0.8


def coverage() -> Lab:
    """Show the exact coverage of a 95% interval against the true p."""
    p = np.arange(1, STEP_COUNT + 1) / (2 * STEP_COUNT)
    flips = np.array(SAMPLE_SIZES)[:, None]
    coverages = [lib.coverage(flips, p, method=method) for method in METHODS]
    curve = plot.add_columns(
        plot.make_rows(2 * STEP_COUNT - 1),
        x=f"(datum.i + 1) / {2 * STEP_COUNT}",
        y=look_up("table", f"middle - abs(datum.i - {STEP_COUNT - 1})", decimals=3),
    )
    size_labels = {size: f"{size:,}" for size in SAMPLE_SIZES}
    return build_lab(
        title="Coverage of 95% intervals",
        alt_text=(
            "Coverage of the 95% Wald interval for 40 flips, against the true probability of "
            "heads. Coverage oscillates, is mostly below 95%, and is under 80% near p = 0 and 1."
        ),
        controls=[
            Select("flips", "Flips", default=40, options=size_labels),
            Select("method", "Interval", default="wald", options=METHODS),
        ],
        formulas={
            # A flat list, with a row of STEP_COUNT coverages for each method and sample size.
            "table": pack_table(np.array(coverages), decimals=3),
            "row": (
                f"indexof({list(METHODS)}, method) * {len(SAMPLE_SIZES)}"
                f" + indexof({list(SAMPLE_SIZES)}, flips)"
            ),
            # The table index of p = 0.5.
            "middle": f"row * {STEP_COUNT} + {STEP_COUNT - 1}",
        },
        x=plot.make_x_axis("True p, the probability of heads", "0", "1"),
        y=plot.make_y_axis("Coverage", f"{Y_MIN}", "1", format=".0%"),
        layers=[
            plot.group_layers(
                curve,
                plot.add_columns(y="min(datum.y, 0.95)")
                .mark_area(color=ORANGE, opacity=0.3, clip=True)
                .encode(y2=alt.datum(0.95)),
                alt.Chart().mark_line(color=BLUE, strokeWidth=1.5, strokeJoin="round", clip=True),
                plot.draw_summary_text(
                    alt.Chart().transform_aggregate(average="mean(y)", minimum="min(y)"),
                    f"'At p = 0.5 the interval contains the true p '"
                    f" + format({look_up('table', 'middle', decimals=3)}, '.1%') + ' of the time.'",
                    "'Coverage over the plotted p: mean ' + format(datum.average, '.1%')"
                    " + ', minimum ' + format(datum.minimum, '.1%')"
                    f" + (datum.minimum < {Y_MIN} ? ' (below the axis).' : '.')",
                ),
            ),
            plot.draw_guide_line(("0", "0.95"), ("1", "0.95"), color=TEXT_COLOR),
            plot.draw_labels(
                plot.Label("'Dashed: nominal level, 95%'", "0.5", "1"),
                plot.Label("'Shaded: undercoverage'", "0.5", f"{Y_MIN}", ORANGE),
            ),
        ],
    )
