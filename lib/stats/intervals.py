"""Confidence intervals and their coverage probability (chapter 7)."""

from functools import partial

import numpy as np
from scipy.special import erfinv

from lib import validation
from lib.numerics.arrays import Booleans, Floats, Interval, unwrap_scalar
from lib.numerics.binomial import sum_lower_tail, sum_range, sum_upper_tail
from lib.numerics.incomplete_beta import beta_cdf, beta_isf, beta_ppf, beta_sf
from lib.numerics.search import find_first_integer
from lib.validation import Numbers

METHODS = ("wilson", "wald", "exact")


def confidence_interval(
    heads: Numbers, flips: Numbers, level: Numbers = 0.95, method: str = "wilson"
) -> Interval:
    """A confidence interval for p, as ``(low, high)``.

    - ``"wilson"``: every ``p0`` that the two-sided z-test does not reject.
    - ``"wald"``: ``p̂ ± z * sqrt(p̂ * (1 - p̂) / flips)`` for the sample proportion p̂, clipped to
      0 to 1. It is the best known, but its coverage is often below ``level``.
    - ``"exact"`` (Clopper-Pearson): every ``p0`` that neither one-sided exact test rejects at
      ``(1 - level) / 2``. Its coverage is never below ``level``.

    Args:
        heads: The number of heads.
        flips: The number of flips, from 1 to 1e12.
        level: The confidence level, above 0 and below 1.
        method: One of the three above.

    Example:
        >>> low, high = confidence_interval(15, 148)
        >>> print(f"{low:.4f} to {high:.4f}")
        0.0624 to 0.1605
    """
    heads, flips = validation.validate_counts(heads, flips, minimum=1)
    level = validation.validate_open_probability("level", level)
    validation.validate_broadcastable(heads=heads, flips=flips, level=level)
    validation.validate_choice("method", method, METHODS)
    if method == "exact":
        tails, tail_mass = flips - heads, (1 - level) / 2
        low = beta_ppf(np.maximum(heads, 1), tails + 1, tail_mass)
        high = beta_isf(heads + 1, np.maximum(tails, 1), tail_mass)
    else:
        z = _compute_critical_z(level)
        low = _compute_endpoint(heads, flips, -z, method)
        high = _compute_endpoint(heads, flips, z, method)
    low = np.where((heads == 0) | (low < 0), 0.0, low)
    high = np.where((heads == flips) | (high > 1), 1.0, high)
    return unwrap_scalar(low), unwrap_scalar(high)


def coverage(flips: Numbers, p: Numbers, level: Numbers = 0.95, method: str = "wilson") -> Floats:
    """The coverage probability: how often the interval from ``flips`` flips contains the true p.

    It is the exact sum of the binomial probabilities of the counts whose interval contains p.

    Args:
        flips: The number of flips, from 1 to 1e12.
        p: The true probability of heads, from 0 to 1.
        level: The nominal confidence level.
        method: A method of ``confidence_interval``, or ``"credible"`` for the equal-tailed
            credible interval from a uniform prior.

    Example:
        >>> round(coverage(18, 0.5, method="wald"), 4)
        0.9037
    """
    flips = validation.validate_count("flips", flips, minimum=1)
    p = validation.validate_probability("p", p)
    level = validation.validate_open_probability("level", level)
    validation.validate_broadcastable(flips=flips, p=p, level=level)
    validation.validate_choice("method", method, (*METHODS, "credible"))
    # Every method is symmetric in heads and tails, and floats are denser near 0 than near 1.
    p = unwrap_scalar(np.minimum(p, 1 - p))

    def is_high_at_least_p(heads: Floats, flips: Floats, p: Floats, level: Floats) -> Booleans:
        if method == "exact":
            return sum_lower_tail(heads, flips, p) >= (1 - level) / 2
        if method == "credible":
            return beta_sf(heads + 1, flips - heads + 1, p) >= (1 - level) / 2
        return _compute_endpoint(heads, flips, _compute_critical_z(level), method) >= p

    def is_low_above_p(heads: Floats, flips: Floats, p: Floats, level: Floats) -> Booleans:
        if method == "exact":
            return sum_upper_tail(heads, flips, p) < (1 - level) / 2
        if method == "credible":
            return beta_cdf(heads + 1, flips - heads + 1, p) < (1 - level) / 2
        low = _compute_endpoint(heads, flips, -_compute_critical_z(level), method)
        return (heads > 0) & (low > p)

    # Both endpoints increase with heads, so the counts that cover p are contiguous.
    half_width = _compute_critical_z(level) * np.sqrt(flips * p * (1 - p))
    search_heads = partial(find_first_integer, low=0, high=flips, args=(flips, p, level))
    start = search_heads(is_high_at_least_p, guess=flips * p - half_width)
    stop = search_heads(is_low_above_p, guess=flips * p + half_width)
    return unwrap_scalar(sum_range(start, stop - 1, flips, p))


def _compute_critical_z(level: Floats) -> Floats:
    """Return the two-sided critical value of the standard normal distribution."""
    return np.sqrt(2) * erfinv(level)


def _compute_endpoint(heads: Floats, flips: Floats, z: Floats, method: str) -> Floats:
    """Return a Wilson endpoint, which adds z**2 pseudo-counts, or a Wald one, which adds none."""
    pseudo_counts = z**2 if method == "wilson" else 0
    std = np.sqrt(heads * (flips - heads) / flips + pseudo_counts / 4)
    return (heads + pseudo_counts / 2 + z * std) / (flips + pseudo_counts)
