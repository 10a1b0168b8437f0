"""Tests on contingency tables of heads and tails by group."""

from functools import lru_cache

import numpy as np
from scipy.special import chdtrc

from lib.numerics.arrays import Floats
from lib.numerics.beta_inequality import compute_prob_greater
from lib.numerics.likelihood import binomial_logpmf, compute_log_likelihood
from lib.numerics.search import find_first_integer

# Log probabilities that differ by less than this are a tie.
TIE_TOLERANCE = 1e-9


@lru_cache(maxsize=4096)  # Equal-sized groups and segments give the same table many times.
def compute_fisher_pvalue(heads_a: float, flips_a: float, heads_b: float, flips_b: float) -> float:
    """Sum the hypergeometric probabilities of the tables no more probable than the observed one."""
    total_heads, total_flips = heads_a + heads_b, flips_a + flips_b
    if total_heads > total_flips / 2:
        return compute_fisher_pvalue(flips_a - heads_a, flips_a, flips_b - heads_b, flips_b)
    if (flips_a, heads_a) > (flips_b, heads_b):  # Sort, so that rounding is order-independent.
        return compute_fisher_pvalue(heads_b, flips_b, heads_a, flips_a)
    mean = total_heads * flips_a / total_flips
    std = np.sqrt(mean * (flips_b / total_flips) * (1 - total_heads / total_flips))
    if abs(heads_a - mean) > 40 * std + 300:  # The p-value underflows.
        return 0.0
    if std > 2000:  # Quadrature is faster than summing this many terms.
        return _integrate_fisher_tails(heads_a, flips_a, total_heads, flips_b)
    # Counts further than `radius` from the mean are negligible in double precision.
    radius = 2 * abs(heads_a - mean) + 9 * std + 30
    min_heads = max(0, total_heads - flips_b, mean - radius) // 1
    k = np.arange(min_heads, min(total_heads, flips_a, mean + radius) // 1, dtype=float)
    pmf_ratios = (flips_a - k) * (total_heads - k) / ((k + 1) * (flips_b - total_heads + k + 1))
    log_weights = np.append(0, np.log(pmf_ratios).cumsum())
    weights = np.exp(log_weights - log_weights.max())
    is_extreme = log_weights <= log_weights[int(heads_a - min_heads)] + TIE_TOLERANCE
    return float(weights[is_extreme].sum() / weights.sum())


def _integrate_fisher_tails(
    heads_a: float, flips_a: float, total_heads: float, flips_b: float
) -> float:
    """Return the p-value of a large table. Each tail is P(X > Y) for Betas."""
    p = total_heads / (flips_a + flips_b)
    if heads_a > flips_a * p:
        heads_a, flips_a, flips_b = total_heads - heads_a, flips_b, flips_a

    def compute_log_weight(k: Floats) -> Floats:
        log_pmf_a = binomial_logpmf(k, flips_a - k, p)
        return log_pmf_a + binomial_logpmf(total_heads - k, flips_b - total_heads + k, p)

    def compute_upper_tail(k: float, flips: float, other_flips: float) -> float:
        return compute_prob_greater(
            total_heads - k + 1, other_flips - total_heads + k, k, flips - k + 1
        )

    threshold = compute_log_weight(heads_a) + TIE_TOLERANCE
    bounds, guess = (heads_a + 1, min(total_heads, flips_a)), 2 * flips_a * p - heads_a
    upper_start = find_first_integer(lambda k: compute_log_weight(k) <= threshold, *bounds, guess)
    lower_tail = compute_upper_tail(total_heads - heads_a, flips_b, flips_a)
    upper_tail = compute_upper_tail(float(upper_start), flips_a, flips_b)
    return min(float(lower_tail + upper_tail), 1.0)


def compute_homogeneity_pvalue(heads: np.ndarray, flips: np.ndarray) -> float:
    """Return the larger p-value of Pearson's chi-squared test and the G-test of homogeneity.

    Pearson's test is anticonservative for a tiny group with a rare event, and the G-test for many
    groups of a few heads each. Pearson's is scaled to its true variance under unequal group sizes.
    The result is conservative for tiny groups with rare events.
    """
    p, degrees_of_freedom = heads.sum() / flips.sum(), len(flips) - 1
    if p in (0, 1):
        return 1.0
    pearson_statistic = np.sum((heads - flips * p) ** 2 / flips) / (p * (1 - p))
    # compute_log_likelihood is relative to its maximum, so it is already a log likelihood ratio.
    g_statistic = -2 * np.sum(compute_log_likelihood(heads, flips - heads, p))
    imbalance = np.sum(1 / flips) - len(flips) ** 2 / flips.sum()
    scale = max(1 + imbalance * (1 / (p * (1 - p)) - 6) / (2 * degrees_of_freedom), 1)
    pearson_pvalue = chdtrc(degrees_of_freedom / scale, pearson_statistic / scale)
    return float(max(pearson_pvalue, chdtrc(degrees_of_freedom, max(g_statistic, 0))))


def compute_log_likelihood_ratio(
    heads: np.ndarray, flips: np.ndarray, total_heads: float, total_flips: float
) -> np.ndarray:
    """Return the log likelihood ratio of each subset against its complement, about z**2 / 2."""
    p, other_heads = total_heads / total_flips, total_heads - heads
    subset_term = compute_log_likelihood(heads, flips - heads, p)
    complement_term = compute_log_likelihood(other_heads, total_flips - flips - other_heads, p)
    # Rounding keeps machine-dependent floating-point error from breaking ties.
    return np.round(np.asarray(-subset_term - complement_term), 6)
