"""Parsing outcomes from strings, lists, arrays and Series."""

import numpy as np
import pandas as pd
import pytest

from lib.reading import Flips
from lib.reading.sequences import parse_binary_sequence, parse_outcomes


@pytest.mark.parametrize(
    "values",
    [
        "HTTHH",
        "heads, tails, tails,\nheads, heads",
        "1.0 0.0 0.0 1.0 1.0",
        ["H", "T", "t", "h", " Heads"],
        ["HTT", "HH"],
        (1, 0, 0.0, 1, 1),
        np.array([True, False, False, True, True]),
        np.array(list("HTTHH")),
        pd.Series(["yes", "no", "N", "y", "yes"], dtype="category", index=range(5, 0, -1)),
        pd.Series([True, False, False, True, True], dtype="boolean"),
        Flips(heads=3, flips=5, outcomes=np.array([True, False, False, True, True])),
    ],
)
def test_parsers_return_same_outcomes(values):
    expected = [True, False, False, True, True]
    assert parse_outcomes(values).outcomes.tolist() == expected
    assert parse_binary_sequence(values).tolist() == expected


@pytest.mark.parametrize("values", ["KzZ k", ["cara", "coroa", "coroa", "cara"], [10, 11, 11, 10]])
def test_only_binary_sequence_accepts_unknown_labels(values):
    assert parse_binary_sequence(values).tolist() == [True, False, False, True]
    with pytest.raises(ValueError, match="flips are one of"):
        parse_outcomes(values)


def test_unknown_labels_are_case_sensitive():
    assert parse_binary_sequence(["A", "a", "A"]).tolist() == [True, False, True]


def test_binary_sequence_rejects_counts_without_order():
    with pytest.raises(ValueError, match="no order"):
        parse_binary_sequence(Flips(heads=140, flips=250))
