"""The exact binomial test from its definition, in fractions."""

from itertools import accumulate
from math import comb


def compute_pmf(flips, p):
    return [comb(flips, k) * p**k * (1 - p) ** (flips - k) for k in range(flips + 1)]


def compute_pvalues(flips, p0):
    pmf = compute_pmf(flips, p0)
    ascending = sorted(pmf)
    # Among tied probabilities, the dict keeps the last cumulative sum, which includes them all.
    pvalues = dict(zip(ascending, accumulate(ascending), strict=True))
    return [pvalues[probability] for probability in pmf]
