"""The binomial tail expression and the formulas built on it, evaluated by Vega."""

import re
from math import ceil

import numpy as np
import pytest
import vl_convert
from scipy.stats import binom

import lib
from lib.course.labs.binomial_tail import build_tail_expression
from lib.course.labs.lab_power import CRITICAL_VALUE_FORMULAS
from lib.course.labs.lab_your_coin import MAX_FLIPS, VERDICT_FORMULAS

SAMPLE_SIZES = np.union1d(np.arange(1, 2001), np.geomspace(2000, MAX_FLIPS, 500).astype(int))


def evaluate_formulas(formulas, **columns):
    """Return the last formula's value per row. `formulas` maps names to Vega expressions."""
    name_pattern = "|".join([*columns, *formulas])
    rows = np.column_stack(np.broadcast_arrays(*columns.values())).tolist()
    transforms = [
        {
            "type": "formula",
            "as": name,
            "expr": re.sub(rf"\b({name_pattern})\b", r"datum.\1", formula),
        }
        for name, formula in formulas.items()
    ]
    collect_rows = {"type": "aggregate", "ops": ["values"], "fields": ["flips"], "as": ["all"]}
    encoding = {"description": {"signal": f"join(pluck(datum.all, '{list(formulas)[-1]}'), ';')"}}
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    mark = {"type": "rect", "from": {"data": "rows"}, "encode": {"enter": encoding}}
    table = {"name": "rows", "values": records, "transform": [*transforms, collect_rows]}
    svg = vl_convert.vega_to_svg({"data": [table], "marks": [mark]})
    # Vega writes the mark's description into the SVG as its aria-label.
    return np.array(re.search('aria-label="([^"]+)"', svg)[1].split(";"))


@pytest.mark.parametrize("p", [0.35, 0.5, 0.55])
def test_build_tail_expression_matches_scipy(p):
    # The charts that use it evaluate only counts of at least flips / 2.
    pairs = [(count, size) for size in range(1, 120) for count in range(ceil(size / 2), size + 1)]
    for size in 999, MAX_FLIPS:
        pairs += [(round(size * p + z * size**0.5 / 2), size) for z in range(-5, 6)]
    count, flips = np.transpose(pairs)
    formulas = {"tail": build_tail_expression("count", str(p))}
    actual = evaluate_formulas(formulas, count=count, flips=flips)
    assert actual.astype(float) == pytest.approx(binom.sf(count - 1, flips, p), abs=1e-5)


@pytest.mark.parametrize(("p", "quantile"), [(0.55, 0.975), (0.55, 0.025), (0.5, 0.975)])
def test_verdict_formulas_match_lib_at_boundaries(p, quantile):
    """A verdict classifies a coin from its counts, as in "fair", "biased" or "undecided"."""
    boundary = binom.ppf(quantile, SAMPLE_SIZES, p)
    flips = np.tile(SAMPLE_SIZES, 3)
    heads = np.clip(np.concatenate([boundary - 1, boundary, boundary + 1]), 0, flips)
    heads[::2] = (flips - heads)[::2]  # Swap heads and tails in half of the cases.
    actual = evaluate_formulas(VERDICT_FORMULAS, heads=heads, flips=flips)
    assert list(actual) == list(lib.verdict(heads, flips))


def test_critical_value_formulas_match_scipy():
    flips = SAMPLE_SIZES[SAMPLE_SIZES >= 10]
    actual = evaluate_formulas(CRITICAL_VALUE_FORMULAS, flips=flips).astype(int)
    assert list(actual) == list(binom.isf(0.025, flips, 0.5) + 1)
