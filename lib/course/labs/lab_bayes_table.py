"""Chapter 1's interactive chart: a Bayes table that is updated one flip at a time.

Most strings are Vega expressions, where `datum.i` is the index of the current row.
"""

import altair as alt
import numpy as np

from lib.course.labs import plot
from lib.course.labs.controls import IntegerInput, Select
from lib.course.labs.layout import Lab, build_lab
from lib.course.labs.theme import BLUE, GREY, GRID_COLOR, ORANGE, TEXT_COLOR

HYPOTHESES = [0.4, 0.5, 0.6]
PRIOR_LABELS = {"even": "a third", "mostly_fair": "98%"}  # The prior probability of p = 0.5.
COLUMNS = ["prior", "likelihood", "unnormalized", "posterior"]
# Each column's left edge, and the width of a bar of probability 1, as fractions of the plot width.
COLUMN_X, BAR_WIDTH = [0, 0.22, 0.46, 0.79], 0.2
# With this seed, each hypothesis has the highest posterior at some flip.
SEED = 0


def shuffle_outcomes() -> str:
    """Return the book's example, 140 heads and 110 tails, in random order after an initial HT."""
    return "HT" + "".join(np.random.default_rng(SEED).permutation(list("H" * 139 + "T" * 109)))


def bayes_table() -> Lab:
    """Show the Bayes table for p = 0.4, 0.5 or 0.6 after each flip of `shuffle_outcomes`."""

    def map_hypotheses(template: str) -> str:
        return f"[{', '.join(template.format(row=row, p=p) for row, p in enumerate(HYPOTHESES))}]"

    def sum_column(name: str) -> str:
        return f"({name}[0] + {name}[1] + {name}[2])"

    # Rows 0 to 2 are the hypotheses, and row 3 is their total. Likelihoods have no total.
    # Before the first flip, only column 0, the prior, is shown.
    cells = plot.add_columns(
        plot.make_rows(4 * len(COLUMNS)),
        row="datum.i % 4",
        column="floor(datum.i / 4)",
        values=f"[{', '.join(COLUMNS)}][datum.column]",
        value=f"datum.row < 3 ? datum.values[datum.row] : {sum_column('datum.values')}",
        x=f"{COLUMN_X}[datum.column]",
        y="datum.row",
    ).transform_filter("(flips || !datum.column) && (datum.row < 3 || datum.column != 1)")
    bar_cells = alt.Chart().transform_filter("datum.row < 3")

    def draw_bars(length: str, color: str) -> alt.Chart:
        bar_end = f"datum.x + {BAR_WIDTH} * {length}"
        corners = plot.add_columns(bar_cells, x2=bar_end, y="datum.y + 0.2", y2="datum.y + 0.2")
        return corners.mark_rect(color=alt.expr(color)).encode(x2="x2", y2="y2")

    headings = plot.add_columns(
        plot.make_rows(4), x=f"{COLUMN_X}[datum.i]", y="-0.7", label=f"{COLUMNS}[datum.i]"
    )
    row_labels = [*(f"p = {p}" for p in HYPOTHESES), "total"]
    return build_lab(
        title="A Bayes table, flip by flip",
        alt_text=(
            "The Bayes table for the second flip, a tail. Its prior is the posterior after one "
            "head. In its posterior, p = 0.5 is slightly more probable than 0.4 and 0.6, which "
            "are equally probable."
        ),
        controls=[
            IntegerInput("flips", "Flips seen", default=2, low=0, high=250, has_step_buttons=True),
            # `bag` selects the prior: the proportion of fair coins among those that could be drawn.
            Select("bag", "Fair coins in the bag", default="even", options=PRIOR_LABELS),
        ],
        formulas={
            "letters": repr(shuffle_outcomes()),  # The outcomes, such as "HTT".
            "heads": "length(split(substring(letters, 0, flips), 'H')) - 1",
            "is_heads": "substring(letters, flips - 1, flips) == 'H'",
            "heads_before": "heads - (is_heads ? 1 : 0)",
            "tails_before": "max(flips - 1, 0) - heads_before",
            # The unnormalized posterior of the earlier flips, which is this flip's prior.
            "weights": map_hypotheses(
                "(bag == 'even' ? 1 : [1, 98, 1][{row}])"
                " * pow({p}, heads_before) * pow(1 - {p}, tails_before)"
            ),
            "prior": map_hypotheses(f"weights[{{row}}] / {sum_column('weights')}"),
            "likelihood": map_hypotheses("is_heads ? {p} : 1 - {p}"),
            "unnormalized": map_hypotheses("prior[{row}] * likelihood[{row}]"),
            "posterior": map_hypotheses(f"unnormalized[{{row}}] / {sum_column('unnormalized')}"),
        },
        x=alt.X("x:Q", scale={"domain": [0, 1]}, axis=None),
        y=alt.Y(
            "y:Q",
            scale={"domain": [3, -0.7], "nice": False},
            axis={"title": None, "values": [0, 1, 2, 3], "grid": False}
            | {"labelExpr": f"{row_labels}[datum.value]", "labelPadding": 12},
        ),
        layers=[
            headings.mark_text(align="left", color=TEXT_COLOR, fontSize=12).encode(text="label:N"),
            plot.group_layers(
                cells,
                draw_bars(length="1", color=f"'{GRID_COLOR}'"),
                draw_bars("datum.value", f"{[GREY, ORANGE, GREY, BLUE]}[datum.column]"),
                plot.add_columns(label="format(datum.value, datum.column == 1 ? '.1f' : '.4f')")
                .mark_text(align="left", color=TEXT_COLOR, fontSize=14)
                .encode(text="label:N"),
            ),
            plot.draw_summary_text(
                plot.make_rows(1),
                f"flips ? {plot.COUNTS_EXPRESSION} + '. Posterior: '"
                f" + join({map_hypotheses('''format(posterior[{row}], '.3f')''')}, ', ') + '.'"
                " : 'Before any flip, there is only the prior.'",
                "flips ? 'Flip ' + flips + (is_heads ? ' is heads, so each likelihood is p.'"
                " : ' is tails, so each likelihood is 1 - p.') : ''",
                plot.LATEST_FLIPS_EXPRESSION,
            ),
        ],
    )
