"""Compare independent groups: tests of homogeneity, and P(p1 > p2) (chapter 10)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lib import validation
from lib.numerics import contingency
from lib.numerics.arrays import Floats, unwrap_scalar
from lib.numerics.beta_inequality import compute_prob_greater
from lib.stats.beta import Beta, validate_beta
from lib.stats.hypothesis_tests import ExactTest
from lib.validation import Numbers

# Only the groups that are furthest from the others are tested individually.
MAX_OUTLIER_TESTS = 50


def prob_greater(first: Beta, second: Beta) -> Floats:
    """Return the probability that the first coin's p is greater than the second's.

    It integrates the first density times the second CDF. Unlike a Monte Carlo estimate, the result
    is deterministic, and a tiny probability keeps its relative precision.

    Args:
        first: The distribution of one coin's p.
        second: The distribution of another's, independent of the first.

    Example:
        >>> first, second = Beta().update(10_231, 20_000), Beta().update(10_014, 20_000)
        >>> round(prob_greater(first, second), 4)
        0.985
    """
    validate_beta("first", first)
    validate_beta("second", second)
    validation.validate_broadcastable(first=first.mean(), second=second.mean())
    integrate_pairs = np.vectorize(compute_prob_greater, otypes=[float])
    return unwrap_scalar(integrate_pairs(first.a, first.b, second.a, second.b))


def fisher_test(
    heads_a: Numbers, flips_a: Numbers, heads_b: Numbers, flips_b: Numbers
) -> ExactTest:
    """Run Fisher's exact test of whether two groups have the same p, two-sided.

    Under that hypothesis, given the total heads, the heads of one group are hypergeometric. The
    p-value is the total probability of the counts that are no more probable than the observed one.

    Args:
        heads_a: The heads of one group.
        flips_a: Its flips, from 1 to 1e12.
        heads_b: The heads of the other.
        flips_b: Its flips.

    Returns:
        ``.pvalue``. One under 1e-300 may be 0.0.

    Example:
        >>> round(fisher_test(49, 3060, 31, 3112).pvalue, 5)
        0.04228
    """
    counts_a = validation.validate_counts(heads_a, flips_a, minimum=1)
    counts_b = validation.validate_counts(heads_b, flips_b, minimum=1)
    validation.validate_broadcastable(
        heads_a=counts_a[0], flips_a=counts_a[1], heads_b=counts_b[0], flips_b=counts_b[1]
    )
    compute_pvalues = np.vectorize(contingency.compute_fisher_pvalue, otypes=[float])
    return ExactTest(unwrap_scalar(compute_pvalues(*counts_a, *counts_b)))


def adjust_holm(pvalues: np.ndarray) -> np.ndarray:
    """Apply Holm's adjustment to n p-values: multiply the smallest by n, the next by n - 1, etc.

    Example:
        >>> adjust_holm(np.array([0.04, 0.01, 0.03])).round(2).tolist()
        [0.06, 0.03, 0.06]
    """
    order = np.argsort(pvalues)
    scaled = np.maximum.accumulate(pvalues[order] * np.arange(len(order), 0, -1))
    return np.minimum(scaled, 1)[np.argsort(order)]


class HomogeneityTest(NamedTuple):
    pvalue: float
    outlier_pvalues: np.ndarray


def run_homogeneity_test(heads: ArrayLike, flips: ArrayLike) -> HomogeneityTest:
    """Test whether every group has the same p, and whether each group is an outlier.

    Two groups get Fisher's test. More get two tests, so the smaller p-value is doubled: the
    chi-squared test, which detects overdispersion, and Fisher's test of each group against the
    others with Bonferroni's adjustment, which detects one outlier. Every group needs a flip.

    Example:
        >>> result = run_homogeneity_test(heads=[49, 20, 31, 9], flips=[3060, 2982, 3112, 3083])
        >>> print(f"{result.pvalue:.1g}")
        1e-06
    """
    heads, flips = np.asarray(heads, float), np.asarray(flips, float)
    if len(flips) == 2:
        pvalue = contingency.compute_fisher_pvalue(heads[0], flips[0], heads[1], flips[1])
        return HomogeneityTest(pvalue, np.full(2, pvalue))
    total_heads, total_flips, outlier_pvalues = heads.sum(), flips.sum(), np.ones(len(flips))
    log_ratios = contingency.compute_log_likelihood_ratio(heads, flips, total_heads, total_flips)
    for index in np.argsort(-log_ratios)[:MAX_OUTLIER_TESTS]:
        complement = total_heads - heads[index], total_flips - flips[index]
        pvalue = contingency.compute_fisher_pvalue(heads[index], flips[index], *complement)
        outlier_pvalues[index] = min(len(flips) * pvalue, 1)
    chi_squared_pvalue = contingency.compute_homogeneity_pvalue(heads, flips)
    min_pvalue = min(chi_squared_pvalue, float(outlier_pvalues.min()))
    return HomogeneityTest(min(2 * min_pvalue, 1.0), outlier_pvalues)
