"""The binomial likelihood, in saddle-point form, which stays accurate up to 1e12 flips.

The textbook formula subtracts logarithms near 1e13 to get a result near 10, with 3 correct digits.
"""

import numpy as np
from scipy.special import gammaln, rel_entr, xlogy

from lib.numerics.arrays import Floats, all_true


def compute_log_likelihood(heads: Floats, tails: Floats, p: Floats) -> Floats:
    """Return ln(p**heads * (1 - p)**tails) minus its maximum, which cancels in any ratio."""
    flips = heads + tails
    return _compute_log_term(heads, flips * p) + _compute_log_term(tails, flips * (1 - p))


def binomial_logpmf(heads: Floats, tails: Floats, p: Floats) -> Floats:
    """Return ln(C(heads + tails, heads) * p**heads * (1 - p)**tails). Counts may be fractional."""
    log_denominator = _compute_stirling_remainder(heads) + _compute_stirling_remainder(tails)
    log_maximum = _compute_stirling_remainder(heads + tails) - log_denominator
    return log_maximum + compute_log_likelihood(heads, tails, p)


def _compute_log_term(observed: Floats, expected: Floats) -> Floats:
    """Return one outcome's term of the log likelihood, observed * ln(expected / observed)."""
    # The first term sums to 0 over heads and tails. It cancels the rounding error in `expected`.
    return (observed - expected) - rel_entr(observed, expected)


def _compute_stirling_remainder(n: Floats) -> Floats:
    """Return ln(n!) - (n ln(n) - n): directly for a small n, and otherwise by Stirling's series."""
    inverse = 1 / np.maximum(n, 50)
    square = inverse * inverse
    series = inverse * (1 / 12 - square * (1 / 360 - square / 1260))
    asymptotic = series - np.log(inverse / (2 * np.pi)) / 2
    if all_true(n >= 50):
        return asymptotic
    return np.where(n < 50, gammaln(n + 1) - xlogy(n, n) + n, asymptotic)
