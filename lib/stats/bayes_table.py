"""The Bayes table: Bayes' theorem on a grid of hypotheses (chapters 1 and 2)."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lib import validation
from lib.numerics.arrays import Floats
from lib.numerics.likelihood import binomial_logpmf, compute_log_likelihood

if TYPE_CHECKING:
    from empiricaldist import Pmf

MAX_POINTS = 10_000_001


def uniform_prior(points: int = 101) -> Pmf:
    """A discrete uniform prior on ``points`` evenly spaced values of p from 0 to 1.

    Args:
        points: How many values, from 2 to 10,000,001.

    Example:
        >>> print(f"{uniform_prior()[0.57]:.4f}")
        0.0099
    """
    grid = _build_grid(points, min_points=2)
    return _build_pmf(np.full(len(grid), 1 / len(grid)), grid)


def triangular_prior(points: int = 101) -> Pmf:
    """A discrete prior proportional to ``min(p, 1 - p)``: zero at 0 and 1, and highest at 0.5.

    Args:
        points: How many evenly spaced values of p, from 3 to 10,000,001.

    Example:
        >>> triangular_prior(5).tolist()
        [0.0, 0.25, 0.5, 0.25, 0.0]
    """
    grid = _build_grid(points, min_points=3)
    indices = np.arange(len(grid))
    weights = np.minimum(indices, indices[::-1])
    return _build_pmf(weights / weights.sum(), grid)


def update(prior: Pmf, heads: int, flips: int) -> Pmf:
    """The posterior: ``prior * p**heads * (1 - p)**tails``, normalized to sum to 1.

    It works in logarithms, so it does not underflow. The grid's spacing limits its
    resolution: with many flips, use a finer grid or a ``Beta``.

    Args:
        prior: A Pmf or Series of weights, indexed by values of p. It is left unchanged.
        heads: The number of heads, a single number.
        flips: The number of flips, from 0 to 1e12.

    Raises:
        ValueError: If the data are impossible under every hypothesis that the prior allows.

    Example:
        >>> posterior = update(uniform_prior(), 140, 250)
        >>> print(f"{posterior.mean():.4f}")
        0.5595
    """
    p, weights, heads, tails = _validate_arguments(prior, heads, flips)
    with np.errstate(divide="ignore"):  # A weight of 0 has the logarithm -inf.
        log_posterior = np.log(weights) + compute_log_likelihood(heads, tails, p)
    log_maximum = log_posterior.max()
    if log_maximum == -np.inf:
        raise ValueError(
            f"heads={heads} in flips={flips} is impossible under every p that the prior allows"
        )
    # Subtracting the largest logarithm prevents underflow, and cancels in the normalization.
    log_posterior -= log_maximum
    posterior = np.exp(log_posterior, out=log_posterior)
    posterior /= posterior.sum()
    return _build_pmf(posterior, prior.index.copy())


def bayes_table(prior: Pmf, heads: int, flips: int) -> pd.DataFrame:
    """The steps of ``update``, which takes the same arguments, with a row for each value of p.

    Returns:
        A table with the columns ``prior``, ``likelihood`` (the binomial probability of the
        count), ``unnormalized`` (their product) and ``posterior``. With many flips the middle
        two may underflow to 0; the posterior is still correct.

    Example:
        >>> bayes_table(uniform_prior(3), 1, 1)["likelihood"].round(2).tolist()
        [0.0, 0.5, 1.0]
    """
    p, weights, heads, tails = _validate_arguments(prior, heads, flips)
    likelihood = np.exp(binomial_logpmf(heads, tails, p))
    columns = {
        "prior": weights,
        "likelihood": likelihood,
        "unnormalized": weights * likelihood,
        "posterior": update(prior, heads, flips).to_numpy(),
    }
    return pd.DataFrame(columns, index=prior.index.rename(prior.index.name or "p"))


def _build_pmf(probabilities: Floats, grid: np.ndarray | pd.Index) -> Pmf:
    from empiricaldist import Pmf  # Imported on first use, since it imports pyplot.

    return Pmf(probabilities, grid, copy=False)


def _build_grid(points: int, min_points: int) -> np.ndarray:
    point_count = validation.validate_count("points", points, min_points)
    validation.validate_scalar(points=points)
    validation.require_all(
        point_count <= MAX_POINTS, "points", point_count, f"at most {MAX_POINTS:,}"
    )
    # Dividing gives the same float as typing 0.57; np.linspace misses some by the last digit.
    return np.arange(int(point_count)) / (point_count - 1)


def _validate_arguments(prior: Pmf, heads: int, flips: int) -> tuple[Floats, Floats, int, int]:
    """Return the prior's values of p, its weights, the heads and the tails."""
    if not isinstance(prior, pd.Series):
        raise TypeError(f"prior must be a Pmf over values of p, not {reprlib.repr(prior)}")
    p = validation.validate_probability("each p in prior", prior.index.to_numpy())
    weights = validation.validate_numbers("each weight in prior", prior.to_numpy())
    is_valid = (weights >= 0) & (weights < np.inf)
    validation.require_all(is_valid, "each weight in prior", weights, "finite and at least 0")
    validation.require_all(np.any(weights), "the total weight of prior", 0, "above 0")
    validation.validate_counts(heads, flips)
    validation.validate_scalar(heads=heads, flips=flips)
    return p, weights, int(heads), int(flips) - int(heads)
