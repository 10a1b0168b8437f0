"""Formulas for the homework's answer keys. They avoid `lib`, so that tests can compare the two."""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import comb, isclose

import numpy as np
from scipy.special import betaincinv, softmax, xlogy

# Numbers of grid points for p, as in chapter 2. With more, the error is within grading tolerance.
GRID_SIZES = (101, 1001, 10_001)


def matches_any(value: float, targets: Iterable[float]) -> bool:
    """Use a tenth of the grading tolerance, so that a wrong answer is unlikely to match."""
    return any(isclose(value, target, rel_tol=1e-4) for target in targets)


@lru_cache
def compute_grid_posterior(heads: int, flips: int, grid_size: int) -> np.ndarray:
    """Return the posterior for a uniform prior on `grid_size` values of p from 0 to 1."""
    grid = np.linspace(0, 1, grid_size)
    return softmax(xlogy(heads, grid) + xlogy(flips - heads, 1 - grid))


def any_p_over_fair(heads: int, flips: int) -> float:
    """Return the Bayes factor of the uniform prior against p = 0.5."""
    return 2**flips / ((flips + 1) * comb(flips, heads))


@cache
def exact_interval(heads: int, flips: int, tail: float = 0.025) -> tuple[float, float]:
    """Return the Clopper-Pearson interval, with the error probability `tail` on each side."""
    low = betaincinv(heads, flips - heads + 1, tail) if heads else 0
    high = betaincinv(heads + 1, flips - heads, 1 - tail) if heads < flips else 1
    return low, high


def verdict(heads: int, flips: int, p0: float = 0.5, tolerance: float = 0.05) -> str:
    """Compare the exact interval with p0 ± tolerance, as `lib.verdict` does by default."""
    low, high = exact_interval(heads, flips)
    if low >= p0 - tolerance and high <= p0 + tolerance:
        return "fair" if low <= p0 <= high else "slightly biased"
    return "biased" if high < p0 - tolerance or low > p0 + tolerance else "undecided"
