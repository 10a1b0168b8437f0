"""Critical values of the two-sided exact binomial test, and the sample size search."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtri

from lib.numerics.arrays import Booleans, Floats, Interval
from lib.numerics.binomial import sum_both_tails, sum_lower_tail, sum_upper_tail
from lib.numerics.search import find_first_integer
from lib.numerics.two_sided import compute_two_sided_pvalue

# If one iteration must bisect more ranges of sample sizes than this, as it may above 1e9 flips, the
# search stops early, and its result may be slightly too small.
MAX_BISECTED_RANGES = 100_000


def find_critical_values(flips: Floats, p0: Floats, alpha: Floats) -> Interval:
    """Return ``(low, high)``, where the test rejects heads <= low and heads >= high."""

    def is_rejected(heads: Floats, flips: Floats, p0: Floats, alpha: Floats) -> Booleans:
        pvalue = compute_two_sided_pvalue(heads, flips, p0)
        # A p-value within rounding error of alpha rejects.
        return (pvalue <= alpha * (1 + 1e-13)) & (pvalue < 1)

    def is_retained(*args: Floats) -> Booleans:
        return np.logical_not(is_rejected(*args))

    mode = np.minimum(np.floor((flips + 1) * p0), flips)
    # The initial guesses are the normal approximation's, with a continuity correction.
    half_width = 0.5 - ndtri(alpha / 2) * np.sqrt(flips * p0 * (1 - p0))
    args = (flips, p0, alpha)
    low = find_first_integer(is_retained, 0, mode, flips * p0 - half_width, args) - 1
    return low, find_first_integer(is_rejected, mode, flips, flips * p0 + half_width, args)


def compute_power(flips: Floats, p: Floats, p0: Floats, alpha: Floats) -> Floats:
    """Return the probability of the rejection region under ``p``."""
    return sum_both_tails(*find_critical_values(flips, p0, alpha), flips, p)


def find_sample_size(p: float, p0: float, alpha: float, power: float, max_flips: float) -> float:
    """Return 1 more than the largest size, up to ``max_flips``, with less than ``power``."""
    if p0 > 0.5:  # Count the rarer outcome, whose critical values change more slowly.
        p, p0 = 1 - p, 1 - p0
    find_cutoffs = partial(find_critical_values, p0=p0, alpha=alpha)
    # In 6 / |p - p0| flips, the expected count moves about 3 further past the critical value, while
    # one oscillation moves it back by only 1. Power oscillates for longer if it is near alpha.
    lookahead = np.ceil(6 / abs(p - p0) / np.sqrt(1 - alpha / power))
    compute_power_at = partial(compute_power, p=p, p0=p0, alpha=alpha)
    first_crossing = find_first_integer(lambda size: compute_power_at(size) >= power, 1, max_flips)
    last_underpowered = last_checked = float(first_crossing) - 1
    while last_checked < (end := min(last_underpowered + lookahead, max_flips)):
        candidate = _find_last_underpowered(find_cutoffs, last_checked + 1, end, p, power)
        last_underpowered, last_checked = max(last_underpowered, candidate), end
    return last_underpowered + 1


def _find_last_underpowered(
    find_cutoffs: Callable[[Floats], Interval], start: float, end: float, p: float, power: float
) -> float:
    """Return the largest size from ``start`` to ``end`` with less than ``power``, or 0.

    Branch and bound: a range is bisected only if the lower bound on its power is under target.
    """
    flips = np.array([start, end])
    low, high = map(np.asarray, find_cutoffs(flips))
    while True:
        last_underpowered = flips[sum_both_tails(low, high, flips, p) < power].max(initial=0)
        starts, ends = flips[:-1], flips[1:]
        # `high` never decreases with flips. `low` can drop by 1, and recovers only as `high` moves.
        min_low = low[:-1] - (high[:-1] != high[1:])
        min_power = sum_lower_tail(min_low, ends, p) + sum_upper_tail(high[1:], starts, p)
        is_unresolved = (min_power < power) & (ends - starts > 1) & (starts >= last_underpowered)
        indices = np.flatnonzero(is_unresolved)
        if not 0 < len(indices) <= MAX_BISECTED_RANGES:
            return last_underpowered
        midpoints = (starts[indices] + ends[indices]) // 2
        new_columns = np.array([midpoints, *find_cutoffs(midpoints)])
        flips, low, high = np.insert([flips, low, high], indices + 1, new_columns, axis=1)
