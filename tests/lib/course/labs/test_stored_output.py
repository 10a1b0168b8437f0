"""The output of a lab (an interactive chart) is deterministic, small and renders in JupyterLab."""

import json
import re

import altair as alt
import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter

from lib.course import labs
from lib.course.labs.lookup_tables import pack_table
from lib.course.labs.theme import PALETTE
from tools.labs.gallery import build_all_labs


@pytest.fixture(scope="module")
def all_labs():
    return build_all_labs()


@pytest.fixture(params=labs.__all__)
def lab(request, all_labs):
    return all_labs[request.param]


def test_lab_output_has_chart_and_description(lab):
    mime_bundle, _ = DisplayFormatter().format(lab)
    assert set(mime_bundle) == {"application/vnd.vegalite.v5+json", "text/plain"}
    assert lab.spec["description"] in mime_bundle["text/plain"]


def test_lab_spec_is_small_and_round_trips(lab):
    serialized = json.dumps(lab.spec, indent=1, allow_nan=False)
    assert len(serialized) < 40_000
    assert json.loads(serialized) == lab.spec


def test_lab_spec_ignores_global_state(all_labs):
    # Advance the global counters from which Altair generates names.
    alt.Chart().mark_point().add_params(alt.param(value=1), alt.selection_point()).to_dict()
    with alt.theme.enable("opaque"), np.printoptions(precision=1):
        assert build_all_labs() == all_labs


def test_lab_colors_are_in_palette(lab):
    assert set(re.findall(r"#[0-9a-fA-F]{3,6}", json.dumps(lab.spec))) <= set(PALETTE.values())


@pytest.mark.parametrize("tie", [0.9375, 0.0625, 0.0005])
def test_pack_table_rounds_ties_stably(tie):
    """`pack_table` serializes an array of numbers as a Vega expression."""
    below, above = np.nextafter(tie, [0, 1])
    assert pack_table(below, decimals=3) == pack_table(above, decimals=3)


def test_pack_table_rejects_nan():
    with pytest.raises(ValueError, match="finite"):
        pack_table([1, np.nan])


@pytest.mark.parametrize(
    "outcomes", [(1, 0, 1), [True, False, True], np.array([1.0, 0, 1]), pd.Series([1, 0, 1])]
)
def test_flip_by_flip_accepts_any_sequence(outcomes):
    assert labs.flip_by_flip(outcomes) == labs.flip_by_flip([1, 0, 1])


@pytest.mark.parametrize(
    ("outcomes", "expected_message"),
    [
        ([], "1 to 2,000 flips"),
        ("HTH", "1 to 2,000 flips"),
        ([[0, 1]], r"\(1, 2\)"),
        ([0] * 2001, "2001"),
        ([0, 2], "not 2"),
        ([0, np.nan], "not nan"),
        ([1, None], "not None"),
        (["H", "T"], "not 'H'"),
    ],
)
def test_flip_by_flip_rejects_invalid_outcomes(outcomes, expected_message):
    with pytest.raises(ValueError, match=f"outcomes.*{expected_message}"):
        labs.flip_by_flip(outcomes)
