from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from empiricaldist import Pmf
from pytest import approx

import lib


@pytest.mark.parametrize(
    ("prior", "mean"), [(lib.uniform_prior(), 0.5595238), (lib.triangular_prior(), 0.5574350)]
)
def test_update_matches_known_posterior(prior, mean):
    posterior = lib.update(prior, 140, 250)
    assert isinstance(posterior, Pmf)
    assert posterior.mean() == approx(mean, abs=5e-8)
    assert posterior.idxmax() == 0.56
    assert posterior.credible_interval(0.95).tolist() == [0.5, 0.62]


def test_grid_labels_equal_decimal_literals():
    prior = lib.uniform_prior()
    assert [prior[float(f"{i}e-2")] for i in range(101)] == [1 / 101] * 101


@pytest.mark.parametrize(("heads", "flips"), [(0, 0), (0, 10), (10, 10), (7, 10), (140, 250)])
def test_bayes_table_matches_exact_fractions(heads, flips):
    weights = [Fraction(weight, 36) for weight in (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)]
    grid = [Fraction(i, 10) for i in range(11)]
    likelihoods = [comb(flips, heads) * p**heads * (1 - p) ** (flips - heads) for p in grid]
    products = np.multiply(weights, likelihoods)
    table = lib.bayes_table(pd.Series(weights, grid), heads, flips)
    assert list(table) == ["prior", "likelihood", "unnormalized", "posterior"]
    expected = np.array([weights, likelihoods, products, products / products.sum()], float).T
    np.testing.assert_allclose(table, expected, rtol=1e-12)


def test_posterior_is_correct_when_likelihood_underflows():
    posterior = lib.update(lib.uniform_prior(), 534, 1068)
    assert posterior.idxmax() == 0.5
    assert posterior.credible_interval(0.95).tolist() == [0.47, 0.53]
    table = lib.bayes_table(Pmf([0.5, 0.5], [0.25, 0.75]), 50_001, 100_000)
    assert table["likelihood"].tolist() == [0, 0]
    assert table["posterior"].tolist() == approx([0.1, 0.9], rel=1e-10)


def test_update_does_not_mutate_or_alias_prior():
    prior = lib.uniform_prior()
    lib.bayes_table(prior, 3, 4)
    lib.update(prior, 3, 4).index.name = "changed"
    pd.testing.assert_series_equal(prior, lib.uniform_prior())


@pytest.mark.parametrize(
    ("prior", "message"),
    [
        (Pmf([0.5, 0.5], [0, 1]), "heads=1 in flips=2 is impossible"),
        (Pmf([0.5, 0.5], [40, 60]), r"each p in prior .*write 0\.4"),
        (Pmf([0.5, 0.5], ["fair", "bent"]), "each p in prior .*'fair'"),
        (Pmf([-1, 2], [0.4, 0.6]), "weight in prior .*-1"),
        (Pmf([np.nan, 2], [0.4, 0.6]), "weight in prior .*nan"),
        (Pmf([0, 0], [0.4, 0.6]), "total weight"),
        (lib.Beta(), "prior must be a Pmf"),
    ],
)
@pytest.mark.parametrize("function", [lib.update, lib.bayes_table])
def test_update_rejects_invalid_prior(function, prior, message):
    with pytest.raises((ValueError, TypeError), match=message):
        function(prior, 1, 2)


@pytest.mark.parametrize("points", [0, 1, 2.5, 10**9, "101", [3, 4]])
@pytest.mark.parametrize("function", [lib.uniform_prior, lib.triangular_prior])
def test_prior_rejects_invalid_point_count(function, points):
    with pytest.raises((ValueError, TypeError), match="points"):
        function(points)
