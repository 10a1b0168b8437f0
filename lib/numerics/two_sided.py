"""The two-sided p-value of the exact binomial test, with true ties separated from near ties."""

from decimal import Context, Decimal, localcontext

import numpy as np

from lib.numerics.arrays import Booleans, Floats, select_broadcast
from lib.numerics.binomial import sum_both_tails
from lib.numerics.likelihood import binomial_logpmf
from lib.numerics.search import find_first_integer


def compute_two_sided_pvalue(heads: Floats, flips: Floats, p0: Floats) -> Floats:
    """Sum the probabilities of the counts that are no more probable than ``heads``."""
    signed_distance = (flips + 1) * p0 - 0.5 - heads  # From `heads` to the mode.
    sign, distance = np.copysign(1, signed_distance), np.abs(signed_distance)

    # Search for the offset from `heads` to the tail on the other side of the mode. The initial
    # guess is the mirror image of `heads`, corrected for the distribution's skewness.
    denominator = 3 * flips * p0 * (1 - p0) + distance + 1
    skew_correction = sign * (1 - 2 * p0) * distance**2 / denominator
    max_offset = np.where(sign > 0, flips - heads, heads) + 1
    args = (heads, sign, flips, p0, binomial_logpmf(heads, flips - heads, p0))
    offset = find_first_integer(_is_in_tail, 1, max_offset, 2 * distance + skew_correction, args)

    opposite_tail_start = heads + sign * offset
    # If `heads` is the mode, the lower tail includes every count, so the p-value is exactly 1.
    is_mode = (offset == 1) | (distance <= 0.5 + 2e-16 * flips * p0)
    low = np.where(is_mode, flips, np.minimum(heads, opposite_tail_start))
    high = np.where(is_mode, flips + 1, np.maximum(heads, opposite_tail_start))
    return sum_both_tails(low, high, flips, p0)


def _is_in_tail(
    offset: Floats, heads: Floats, sign: Floats, flips: Floats, p0: Floats, heads_logpmf: Floats
) -> Booleans:
    """Whether the count at ``offset`` is no more probable than ``heads``, or is out of range."""
    count = heads + sign * offset
    clipped = np.minimum(np.maximum(count, 0), flips)
    log_ratio = binomial_logpmf(clipped, flips - clipped, p0) - heads_logpmf
    tolerance = 2e-13 + 1e-15 * (offset - heads_logpmf)
    is_in_tail = np.array(log_ratio <= tolerance)
    # A difference within rounding error is a true tie for p0 = 0.5 or for small counts. Between
    # large counts it may be real, and only higher precision can decide.
    is_near_tie = (np.abs(log_ratio) <= tolerance) & (p0 != 0.5) & (flips * p0 * (1 - p0) > 1e4)
    if is_near_tie.any():
        args = select_broadcast(is_near_tie, clipped, heads, flips, p0)
        is_in_tail[is_near_tie] = ~np.vectorize(_is_more_probable)(*args)
    return is_in_tail | (count != clipped)


def _is_more_probable(heads: float, other_heads: float, flips: float, p: float) -> bool:
    """Whether P(heads) > P(other_heads), for large counts, in 50-digit arithmetic."""

    def compute_log_term(count: float, probability: Decimal) -> Decimal:
        x = Decimal(count + 0.5)  # ln(count!) is x ln(x) - x - 1 / (24 x), plus a constant.
        return Decimal(count) * probability.ln() - x * x.ln() + 1 / (24 * x)

    with localcontext(Context(prec=50)):
        log_weight, other_log_weight = (
            compute_log_term(count, Decimal(p)) + compute_log_term(flips - count, 1 - Decimal(p))
            for count in (heads, other_heads)
        )
        return log_weight > other_log_weight
