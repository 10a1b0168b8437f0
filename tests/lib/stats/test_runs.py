from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.sandbox.stats.runs import runstest_1samp

import lib


@pytest.mark.parametrize("flips", [1, 2, 3, 6, 11])
def test_runs_test_matches_enumeration(flips):
    sequences_by_counts = defaultdict(list)
    for sequence in product([0, 1], repeat=flips):
        sequences_by_counts[sum(sequence), len(list(groupby(sequence)))].append(sequence)
    for (heads, runs), sequences in sequences_by_counts.items():
        frequencies = [len(sequences_by_counts.get((heads, k), ())) for k in range(flips + 1)]
        tail_area = min(sum(frequencies[: runs + 1]), sum(frequencies[runs:])) / sum(frequencies)
        assert lib.runs_test(sequences[-1]) == (runs, approx(min(1, 2 * tail_area), rel=1e-12))


def test_runs_test_approaches_normal_approximation():
    outcomes = np.random.default_rng(1).random(2_000_000) < 0.3
    _, expected = runstest_1samp(outcomes.astype(float), cutoff=0.5, correction=False)
    assert lib.runs_test(outcomes).pvalue == approx(expected, abs=2e-3)
    assert lib.runs_test(np.sort(outcomes)) == (2, 0)


def test_runs_test_handles_single_rare_event():
    assert lib.runs_test(np.arange(10**6) == 0) == (2, approx(4e-6, rel=1e-10))


@pytest.mark.parametrize(
    "outcomes",
    [
        "HHH TTT\nT",
        "HhH tTtT",
        "H, H, H, T, T, T, T",
        [True] * 3 + [False] * 4,
        iter("HHHTTTT"),
        np.array(list("HHHTTTT")),
        pd.Series(list("HHHTTTT"), index=range(7, 0, -1)),
        pd.Series(list("HHHTTTT"), dtype="category"),
    ],
)
def test_runs_test_accepts_sequence_types(outcomes):
    assert lib.runs_test(outcomes) == (2, approx(4 / 35))


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [
        ("", "at least 1 flip"),
        ("HTX", r"two labels, but has \['H', 'T', 'X'\]"),
        (["H", np.nan, "H"], "missing value at position 1"),
        (pd.Series([True, None], dtype="boolean"), "missing value"),
        ([[0, 1], [1, 0]], "one sequence"),
        ({"H", "T"}, "in order"),
        (7, "in order"),
    ],
)
def test_runs_test_rejects_invalid_outcomes(outcomes, message):
    with pytest.raises((ValueError, TypeError), match=f"outcomes .*{message}"):
        lib.runs_test(outcomes)
