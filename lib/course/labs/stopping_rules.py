"""Rejection boundaries and false-positive rates of the stopping rules in chapter 8's chart."""

from collections.abc import Callable

import numpy as np

import lib

MIN_FLIPS, MAX_FLIPS = 10, 1000
SAMPLE_SIZES = np.arange(MIN_FLIPS, MAX_FLIPS + 1)  # There is an interim test at each.

# Each rule's log margin over its threshold, for heads >= tails. A positive margin rejects p = 0.5.
LOG_MARGINS: dict[str, Callable[..., np.ndarray]] = {
    "z": lambda heads, flips: np.log(0.05 / lib.z_test(heads, flips).pvalue),
    "credible": lambda heads, flips: np.log(
        0.025 / lib.Beta().update(heads, flips).prob_between(0, 0.5)
    ),
    "bayes": lambda heads, flips: lib.log_bayes_factor(heads, flips) - np.log(20),
}


def compute_boundary(rule: str) -> np.ndarray:
    """Return, for each sample size, the |heads - tails| above which `rule` rejects.

    The value is interpolated between the last accepted and the first rejected count, so it plots
    as a smooth line and still classifies every count as the rule does.
    """
    flips = SAMPLE_SIZES[:, None]
    # Up to 5 standard deviations above the mean, which exceeds every boundary.
    heads = np.minimum(np.ceil(flips / 2) + np.arange(2.5 * MAX_FLIPS**0.5), flips)
    heads = np.minimum(heads, np.ceil(flips / 2 + 2.5 * flips**0.5))
    margins, differences = LOG_MARGINS[rule](heads, flips), 2 * heads - flips
    return np.array([np.interp(0, *rows) for rows in zip(margins, differences, strict=True)])


def compute_false_positive_rates(boundary: np.ndarray) -> np.ndarray:
    """Return, per sample size, the exact probability that a fair coin has crossed `boundary`."""
    continuing_pmf = np.ones(1)  # P(heads = index and no crossing so far)
    rates = []
    for flips in range(1, MAX_FLIPS + 1):
        continuing_pmf = np.convolve(continuing_pmf, [0.5, 0.5])
        if flips >= MIN_FLIPS:
            difference = abs(2 * np.arange(flips + 1) - flips)  # |heads - tails|
            continuing_pmf[difference > boundary[flips - MIN_FLIPS]] = 0
            rates.append(1 - continuing_pmf.sum())
    return np.array(rates)


def find_first_crossings(heads_minus_tails: np.ndarray, boundary: np.ndarray) -> np.ndarray:
    """Return the sample size at which each row first crosses `boundary`, or MAX_FLIPS + 1."""
    has_crossed = abs(heads_minus_tails) > boundary
    first_sizes = SAMPLE_SIZES[has_crossed.argmax(axis=1)]
    return np.where(has_crossed.any(axis=1), first_sizes, MAX_FLIPS + 1)
