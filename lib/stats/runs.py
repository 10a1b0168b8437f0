"""The exact Wald-Wolfowitz runs test (chapter 9)."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lib.numerics.likelihood import binomial_logpmf

if TYPE_CHECKING:
    from lib.reading import Flips


class RunsTest(NamedTuple):
    """The result of ``runs_test``: the number of runs, and its two-sided p-value."""

    runs: int
    pvalue: float


def runs_test(outcomes: "Flips | Iterable[object]") -> RunsTest:
    """Test whether the order of the flips is random, given the number of heads and of tails.

    A run is an unbroken streak of one outcome. Positive autocorrelation gives too few runs, and
    negative autocorrelation too many. The p-value is twice the smaller tail, at most 1, and is
    exact at every length. If all the outcomes are equal, it is 1.

    Args:
        outcomes: The flips in order, with at most two labels: the result of ``read_flips``, a
            list, an array, a Series or a string. They are read as ``report`` reads them.

    Returns:
        ``.runs`` and ``.pvalue``. A p-value under 1e-300 may be 0.0.

    Example:
        >>> result = runs_test("HHHHHTTTTT")
        >>> print(result.runs, round(result.pvalue, 4))
        2 0.0159
    """
    # Imported here, so that `import lib` does not load lib.reading.
    from lib.reading.sequences import parse_binary_sequence

    sequence = parse_binary_sequence(outcomes)
    runs = 1 + int(np.count_nonzero(sequence[1:] != sequence[:-1]))
    if runs == 1:
        return RunsTest(runs, 1.0)
    heads = int(np.count_nonzero(sequence))
    support, weights = _compute_run_weights(*sorted([heads, len(sequence) - heads]))
    tail_weight = min(weights[support <= runs].sum(), weights[support >= runs].sum())
    return RunsTest(runs, min(1.0, 2 * float(tail_weight / weights.sum())))


@lru_cache(maxsize=1)  # The runs and cycle diagnostics test two orderings of the same flips.
def _compute_run_weights(minority: int, majority: int) -> tuple[np.ndarray, np.ndarray]:
    """Return run counts and their unnormalized probabilities, given the two outcomes' counts.

    There are ``w = C(minority - 1, k - 1) * C(majority - 1, k - 1)`` ways to split both outcomes
    into k runs. ``2 * w`` permutations have 2k runs, and ``w * (flips - 2 * k) / k`` have 2k + 1.
    """
    flips = minority + majority
    # Probabilities further than `radius` from the center underflow.
    center, radius = minority * majority // flips, int(20 * minority**0.5) + 2
    k = np.arange(max(center - radius, 1), min(center + radius, minority) + 1, dtype=float)
    # The powers of p in these two terms multiply to a constant, which leaves w.
    p = minority / flips
    log_w = binomial_logpmf(k - 1, majority - k, p) + binomial_logpmf(minority - k, k - 1, p)
    w = np.exp(log_w - np.max(log_w))
    return np.append(2 * k, 2 * k + 1), np.append(2 * w, w * (flips - 2 * k) / k)
