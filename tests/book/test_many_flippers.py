"""Recompute on a grid the MCMC results of chapter 11's hierarchical model of 48 people's flips."""

from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit
from scipy.stats import beta, binom, halfnorm, norm, t

import lib

HEADS, FLIPS = lib.data.flippers().to_numpy().T
P_GRID = expit(np.linspace(-1, 1, 1001))
MEAN_GRID, SCALE_GRID = np.linspace(0.495, 0.523, 29), np.linspace(0.005, 0.12, 47)
NORMAL, STUDENT_T = norm(), t(df=3)


@cache
def fit_hyperparameters(distribution):
    """Return the posterior of (mean, scale), and for each such pair a person's prior on P_GRID."""
    z_scores = (logit(P_GRID) - logit(MEAN_GRID)[:, None, None]) / SCALE_GRID[:, None]
    person_prior = distribution.pdf(z_scores)
    person_prior /= person_prior.sum(axis=2, keepdims=True)
    log_posterior = np.log(person_prior @ binom.pmf(HEADS, FLIPS, P_GRID[:, None])).sum(axis=2)
    # The chapter's hyperpriors.
    log_posterior += beta.logpdf(MEAN_GRID, a=312, b=312)[:, None]
    log_posterior += halfnorm.logpdf(SCALE_GRID, scale=0.04)
    weights = np.exp(log_posterior - log_posterior.max())
    return weights / weights.sum(), person_prior


def compute_new_person_posterior(distribution, heads, flips):
    weights, person_prior = fit_hyperparameters(distribution)
    posterior = np.tensordot(weights, person_prior) * binom.pmf(heads, flips, P_GRID)
    return posterior / posterior.sum()


@pytest.mark.parametrize(
    ("distribution", "mean", "last_person_mean", "p_value_range"),
    [(NORMAL, 0.5098, 0.576, (1e-4, 3e-4)), (STUDENT_T, 0.5065, 0.597, (0.03, 0.04))],
    ids=["normal", "heavy tails"],
)
def test_grid_posterior_matches_quoted_results(distribution, mean, last_person_mean, p_value_range):
    weights, person_prior = fit_hyperparameters(distribution)
    assert weights.sum(axis=1) @ MEAN_GRID == approx(mean, abs=5e-5)
    assert weights[MEAN_GRID <= 0.5].sum() < 0.001

    last_person_joint = person_prior * binom.pmf(HEADS[-1], FLIPS[-1], P_GRID)
    conditional_means = last_person_joint @ P_GRID / last_person_joint.sum(axis=2)
    assert np.sum(weights * conditional_means) == approx(last_person_mean, abs=5e-4)

    # The posterior predictive p-value of the highest proportion, which is the last person's.
    cdf_below_observed = binom.cdf((FLIPS * HEADS[-1] - 1) // FLIPS[-1], FLIPS, P_GRID[:, None])
    p_value = 1 - np.sum(weights * np.prod(person_prior @ cdf_below_observed, axis=2))
    assert p_value_range[0] < p_value < p_value_range[1]


def test_new_person_posterior_matches_quoted_results():
    posterior = compute_new_person_posterior(STUDENT_T, heads=180, flips=300)
    assert posterior @ P_GRID == approx(0.534, abs=5e-4)
    assert np.interp([0.025, 0.975], posterior.cumsum(), P_GRID) == approx([0.50, 0.60], abs=5e-3)
    for distribution, mean in (NORMAL, 0.56), (STUDENT_T, 0.59):
        posterior = compute_new_person_posterior(distribution, heads=600, flips=1000)
        assert posterior @ P_GRID == approx(mean, abs=5e-3)
