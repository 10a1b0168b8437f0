"""Answer keys for chapter 12: analysing your own data.

HDI is the highest-density interval, and ROPE the region of practical equivalence.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom, binomtest

from lib.course.answer_keys.chapter05 import (
    is_fair,
    is_in_rope,
    is_interval_above,
    sum_binomial_pmf,
)
from lib.course.answer_spec import AnswerSpec
from lib.stats.beta import Beta
from lib.stats.decision import verdict
from lib.stats.intervals import confidence_interval
from lib.stats.power import flips_needed

EQUIVALENT_VERDICTS = ("fair", "slightly biased")  # Both put p in the ROPE, 0.45 to 0.55.
DIE_PVALUE = binomtest(124, 600, p=1 / 6).pvalue  # Exercise 12.2: 124 sixes in 600 rolls.


def analyze_counts(heads: int, flips: int, p0: float) -> tuple[str, float]:
    """Return the verdict and the two-sided exact p-value."""
    return str(verdict(heads, flips, p0)), binomtest(heads, flips, p0).pvalue


def compute_bound_distances(heads: int, flips: int) -> tuple[float, float]:
    """Return how far the exact interval, which contains the HDI, extends below and above 0.5."""
    low, high = binomtest(heads, flips).proportion_ci()
    return 0.5 - low, high - 0.5


def compute_max_distance(*bounds: ArrayLike) -> float:
    return float(np.max(np.abs(np.array(bounds) - 0.5)))


def compute_max_distance_with_wilson(heads: int, flips: int) -> float:
    return compute_max_distance(
        *Beta().update(heads, flips).hdi(), *confidence_interval(heads, flips)
    )


def sum_verdict_probability(verdicts: tuple[str, ...], flips: int, p: float) -> float:
    """Return the probability of any of `verdicts`, independently of `lib.verdict_chances`."""
    # Each mask is indexed by the count of heads, so reversing `is_above` gives "below 0.45".
    # The masks test the exact 95% interval. `is_fair` means inside the ROPE and containing 0.5.
    is_above = is_interval_above(p0=0.55, flips=flips)
    conditions = [is_above | is_above[::-1], is_fair(flips), is_in_rope(flips)]
    verdict_by_count = np.select(conditions, ["biased", "fair", "slightly biased"], "undecided")
    return sum_binomial_pmf(np.isin(verdict_by_count, verdicts), p)


@cache
def find_sample_size(verdicts: tuple[str, ...], p: float) -> int:
    """Return the smallest multiple of 100 flips for which `verdicts` have probability 0.8."""
    sizes = range(100, 9000, 100)
    return next(flips for flips in sizes if sum_verdict_probability(verdicts, flips, p) >= 0.8)


EXERCISES = {
    # (heads, flips) in a French file, where "face" is heads and "pile" is tails.
    "12.1": AnswerSpec(
        expected=(4, 9),
        mistakes={
            "That is the side that the coin started on. Which column says how it landed?": (6, 10),
            "That counts pile as heads. Check which label you passed.": (5, 9),
            "That counts the lost flip as tails. It should be left out.": (4, 10),
            "The second number should be all the flips, not only the tails.": (4, 5),
            "That misses the Face with a capital letter, which read_flips would count.": (3, 9),
            "That counts pile as heads, and the lost flip as tails.": (5, 10),
            "Give the heads first, and then the flips.": (9, 4),
        },
    ),
    "12.2": AnswerSpec(
        expected=("undecided", DIE_PVALUE),
        mistakes={
            "That still has p0 at 0.5. How often does a fair die show a six?": (
                analyze_counts(heads=124, flips=600, p0=0.5)
            ),
            "That has p0 at 1/5, the odds on a six. Use the probability of a six.": (
                analyze_counts(heads=124, flips=600, p0=1 / 5)
            ),
            "That is the result for the euro. Use the die's counts and its p0.": (
                analyze_counts(heads=140, flips=250, p0=0.5)
            ),
            "That p-value is one-sided. Give the two-sided one.": (
                ("undecided", binom.sf(123, 600, 1 / 6))
            ),
            "The p-value is right, but the verdict compares the intervals with the ROPE.": (
                ("biased", DIE_PVALUE)
            ),
            "That needs both intervals inside the ROPE. Where do they end?": (
                ("slightly biased", DIE_PVALUE)
            ),
            "Not being shown to be biased is not the same as being shown to be practically fair.": (
                ("fair", DIE_PVALUE)
            ),
        },
    ),
    "12.3": AnswerSpec(
        expected=lambda heads, flips: max(compute_bound_distances(heads, flips)),
        test_cases=[(140, 250), (42, 100), (490, 1000)],
        mistakes={
            "That looks only at the upper ends. What if tails came up more often?": (
                lambda heads, flips: compute_bound_distances(heads, flips)[1]
            ),
            "That looks only at the lower ends. What if heads came up more often?": (
                lambda heads, flips: compute_bound_distances(heads, flips)[0]
            ),
            "That uses the credible interval with equal tails. Take the HDI and the exact one.": (
                lambda heads, flips: compute_max_distance(
                    *Beta().update(heads, flips).credible_interval()
                )
            ),
            "That is the sample proportion's distance from 0.5. Use the ends of the intervals.": (
                lambda heads, flips: abs(heads / flips - 0.5)
            ),
            "That is half the width of the interval, which need not be centred on 0.5.": (
                lambda heads, flips: sum(compute_bound_distances(heads, flips)) / 2
            ),
            "That misses the exact interval. Is it left out, or did you get Wilson's?": (
                compute_max_distance_with_wilson
            ),
            "That is the width of the whole ROPE. The margin is half of that.": (
                lambda heads, flips: 2 * max(compute_bound_distances(heads, flips))
            ),
        },
    ),
    "12.4": AnswerSpec(
        expected=lambda: find_sample_size(EQUIVALENT_VERDICTS, p=0.52),
        mistakes={
            "That is enough for a fair coin. This one is nearer the edge of the ROPE.": (
                lambda: find_sample_size(EQUIVALENT_VERDICTS, p=0.5)
            ),
            'That counts only "slightly biased". The verdict "fair" puts it in the ROPE too.': (
                lambda: find_sample_size(("slightly biased",), p=0.52)
            ),
            "That plans for a test against a half. You want the probabilities of the verdicts.": (
                lambda: flips_needed(0.52)
            ),
            "Print the probability for that many flips: has it reached 0.8?": (
                lambda: find_sample_size(EQUIVALENT_VERDICTS, p=0.52) - 100
            ),
        },
    ),
    # 30% of tails are discarded, so a recorded flip is heads with probability 0.5 / 0.85 = 10 / 17.
    "12.5": AnswerSpec(
        expected=lambda: sum_verdict_probability(("biased",), flips=2000, p=10 / 17),
        mistakes={
            "Too high. Did you turn rejected tails into heads, or use a test for the verdict?": (
                lambda: sum_verdict_probability(("biased",), flips=2000, p=0.65)
            ),
            "That is for a fair record. His coin is fair, but his record is biased.": (
                lambda: sum_verdict_probability(("biased",), flips=2000, p=0.5)
            ),
            "That accepts every second toss, but he may reject that one too.": (
                lambda: sum_verdict_probability(("biased",), flips=2000, p=0.575)
            ),
            "He tosses until 2,000 are recorded, so the rejected ones are not subtracted.": (
                lambda: sum_verdict_probability(("biased",), flips=1700, p=10 / 17)
            ),
            "That rounds the probability of a recorded head too soon. Keep all its digits.": (
                lambda: sum_verdict_probability(("biased",), flips=2000, p=0.59)
            ),
            'That is the probability of the other verdict, "undecided".': (
                lambda: sum_verdict_probability(("undecided",), flips=2000, p=10 / 17)
            ),
            "That is the probability that one recorded flip is heads. Now find the verdicts.": (
                10 / 17
            ),
        },
    ),
}
