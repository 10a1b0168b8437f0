"""Tail and range probabilities of K ~ Binomial(flips, p)."""

import numpy as np

from lib.numerics.arrays import Floats, select_broadcast
from lib.numerics.incomplete_beta import beta_cdf, beta_sf
from lib.numerics.likelihood import binomial_logpmf


def sum_upper_tail(heads: Floats, flips: Floats, p: Floats) -> Floats:
    """Return P(K >= heads)."""
    tail = beta_cdf(heads, flips - heads + 1, p)
    return np.where(heads <= 0, 1.0, np.where(heads > flips, 0.0, tail))


def sum_lower_tail(heads: Floats, flips: Floats, p: Floats) -> Floats:
    """Return P(K <= heads)."""
    tail = beta_sf(heads + 1, flips - heads, p)
    return np.where(heads < 0, 0.0, np.where(heads >= flips, 1.0, tail))


def sum_both_tails(low: Floats, high: Floats, flips: Floats, p: Floats) -> Floats:
    """Return P(K <= low) + P(K >= high)."""
    return sum_lower_tail(low, flips, p) + sum_upper_tail(high, flips, p)


def sum_range(low: Floats, high: Floats, flips: Floats, p: Floats) -> Floats:
    """Return P(low <= K <= high), for a range that starts near the mode."""
    mass = np.array(sum_upper_tail(low, flips, p) - sum_upper_tail(high + 1, flips, p))
    # Subtracting two similar tails loses precision, so a short range is summed term by term.
    is_short = (mass < 0.01) & (high - low < 300)
    if is_short.any():
        low, high, flips, p = select_broadcast(is_short, low, high, flips, p)
        mass[is_short] = sum(
            np.where(heads <= high, np.exp(binomial_logpmf(heads, abs(flips - heads), p)), 0)
            for heads in (low + offset for offset in range(int((high - low).max()) + 1))
        )
    return mass
