"""Answer keys for chapter 7: coverage, power and sample size."""

import numpy as np
from scipy.stats import binom, binomtest, norm

import lib
from lib.course.answer_spec import AnswerSpec

# In 250 flips, the exact test rejects a count this far from 125, or further.
CRITICAL_DISTANCE = 16


def compute_wilson_interval(heads: int, flips: int) -> tuple[float, float]:
    return tuple(binomtest(heads, flips).proportion_ci(method="wilson"))


def compute_wald_interval(heads: int, flips: int) -> tuple[float, float]:
    """Return the 95% interval. Unlike `lib`, do not clip the bounds to [0, 1]."""
    proportion = heads / flips
    return norm.interval(0.95, proportion, (proportion * (1 - proportion) / flips) ** 0.5)


def sum_tails(upper: int, lower: int = -1, p: float = 0.53) -> float:
    """Return P(heads >= upper or heads <= lower) in 100 flips."""
    return binom.sf(upper - 1, 100, p) + binom.cdf(lower, 100, p)


def find_sample_sizes() -> tuple[int, int]:
    """Return the sample sizes at which power first reaches 90%, and from which it stays there."""
    # A die is tested for P(six) = 1/6 when it is 1/5. These ranges contain both results.
    rolls, sixes = np.arange(1300, 1550)[:, None], np.arange(140, 340)
    null_pmf = binom.pmf(sixes, rolls, 1 / 6)
    # The acceptance region is the most probable counts, up to 95% under the null.
    descending_order = np.argsort(-null_pmf, axis=1)
    sorted_pmf = np.take_along_axis(null_pmf, descending_order, axis=1)
    is_accepted = sorted_pmf.cumsum(axis=1) - sorted_pmf < 0.95
    alternative_pmf = binom.pmf(sixes[descending_order], rolls, 1 / 5)
    has_power = alternative_pmf.sum(axis=1, where=is_accepted) <= 0.1
    return int(rolls[has_power].min()), int(rolls[~has_power].max()) + 1


def compute_coverage(
    flips: int, p: float, added_heads: int = 2, added_flips: int = 4, adjust_variance: bool = True
) -> float:
    """Return the coverage of the 95% Wald interval with pseudo-counts added (Agresti-Coull)."""
    heads = np.arange(flips + 1)
    proportion = np.minimum((heads + added_heads) / (flips + added_flips), 1)
    variance = proportion * (1 - proportion) / (flips + added_flips * adjust_variance)
    contains_p = (proportion - p) ** 2 <= norm.isf(0.025) ** 2 * variance
    return binom.pmf(heads, flips, p) @ contains_p


def compute_published_bias(
    threshold: int = CRITICAL_DISTANCE, p: float = 0.52, normalize: bool = True, lower_sign: int = 1
) -> float:
    """Return the mean of |heads / 250 - 0.5| over the counts at least `threshold` from 125.

    `lower_sign=-1` omits the absolute value. `normalize=False` omits conditioning on those counts.
    """
    distances = np.arange(threshold, 126)
    upper_pmf, lower_pmf = binom.pmf([125 + distances, 125 - distances], 250, p)
    bias = (upper_pmf + lower_sign * lower_pmf) @ distances / 250
    return bias / (upper_pmf + lower_pmf).sum() if normalize else bias


EXERCISES = {
    "7.1": AnswerSpec(
        expected=compute_wilson_interval(heads=3, flips=60),
        mistakes={
            "That passes the undamaged tiles as flips. Flips counts every tile.": (
                compute_wilson_interval(heads=3, flips=57)
            ),
            "That is the Wald interval, which is at its worst for rare events.": (
                lib.confidence_interval(3, 60, method="wald")
            ),
            "That is the Wald formula. Can a probability be below zero?": (
                compute_wald_interval(heads=3, flips=60)
            ),
            "That is the exact interval. The exercise asks for the Wilson interval.": (
                lib.confidence_interval(3, 60, method="exact")
            ),
            "That is the interval for undamaged tiles.": compute_wilson_interval(57, 60),
            "That is the credible interval. It is near Wilson's, but comes from a prior.": (
                lib.Beta().update(3, 60).credible_interval()
            ),
        },
    ),
    "7.2": AnswerSpec(
        expected=sum_tails(upper=61, lower=39),
        mistakes={
            "That is the student's own figure. List the counts that the test rejects.": (
                sum_tails(upper=62)
            ),
            "That corrects one mistake, but it is one side only. What about many tails?": (
                sum_tails(upper=61)
            ),
            "That has both sides, but one is off by one. Does 1 - cdf(k) include k?": (
                sum_tails(upper=62, lower=39)
            ),
            "The low side is off by one. How many heads go with 61 tails?": sum_tails(61, 40),
            "That doubles one tail. For a biased coin, the two tails are not equal.": (
                2 * sum_tails(upper=61)
            ),
            "The low side leaves out a count. Unlike 1 - cdf(k), cdf(k) does include k.": (
                sum_tails(upper=61, lower=38)
            ),
            "That is the type I error rate. Power uses the probabilities of the biased coin.": (
                sum_tails(upper=61, lower=39, p=0.5)
            ),
            "That is the type II error rate, which is 1 minus the power.": 1 - sum_tails(61, 39),
        },
    ),
    "7.3": AnswerSpec(
        expected=lambda: find_sample_sizes()[1],
        mistakes={
            "That is for the usual target of 80%. The shop wants more.": (
                lambda: lib.flips_needed(1 / 5, p0=1 / 6)
            ),
            "That tests against a half. What is p0 for a fair die?": (
                lambda: lib.flips_needed(1 / 5, power=0.9)
            ),
            "It looks as if p and p0 were swapped. The value under test is the fair one.": (
                lambda: lib.flips_needed(1 / 6, p0=1 / 5, power=0.9)
            ),
            "The power first reaches the target there, but then it dips below it again.": (
                lambda: find_sample_sizes()[0]
            ),
            "That tests at the 10% level. The 90% is the power, and alpha stays at 5%.": (
                lambda: lib.flips_needed(1 / 5, p0=1 / 6, alpha=0.1)
            ),
            "That rounds a sixth, which changes the bias to be detected. Write 1 / 6.": (
                lambda: lib.flips_needed(1 / 5, p0=0.167, power=0.9)
            ),
        },
    ),
    "7.4": AnswerSpec(
        expected=compute_coverage,
        test_cases=[(10, 0.2), (18, 0.5), (25, 0.9), (40, 0.5), (100, 0.1), (592, 0.005)],
        mistakes={
            "That is the plain Wald interval, with nothing added.": (
                lambda flips, p: compute_coverage(flips, p, added_heads=0, added_flips=0)
            ),
            "That adds two to the flips. Two heads and two tails make how many flips?": (
                lambda flips, p: compute_coverage(flips, p, added_flips=2)
            ),
            "That adds the heads, but leaves the number of flips as it was.": (
                lambda flips, p: compute_coverage(flips, p, added_flips=0)
            ),
            "That flips the coin four more times. The extra results are fixed, not random.": (
                lambda flips, p: compute_coverage(flips + 4, p, added_heads=0, added_flips=0)
            ),
            "That adds one of each. Add two.": (
                lambda flips, p: compute_coverage(flips, p, added_heads=1, added_flips=2)
            ),
            "That is the coverage of the Wilson interval, which is similar but not the same.": (
                lib.coverage
            ),
            "The centre is right, but the standard error should count the extra flips too.": (
                lambda flips, p: compute_coverage(flips, p, adjust_variance=False)
            ),
        },
    ),
    "7.5": AnswerSpec(
        expected=compute_published_bias,
        mistakes={
            "The probabilities of the printed results do not add up to 1. Normalise them.": (
                compute_published_bias(normalize=False)
            ),
            "That is one side only. A result with too many tails gets printed too.": (
                binom(250, 0.52).expect(lb=141, conditional=True) / 250 - 0.5
            ),
            "That gives each printed count the same weight. Some are far likelier.": (
                np.arange(CRITICAL_DISTANCE, 126).mean() / 250
            ),
            "That weights the counts as if the coins were fair.": compute_published_bias(p=0.5),
            "That prints 140 heads too, but the test does not reject it.": (
                compute_published_bias(CRITICAL_DISTANCE - 1)
            ),
            "That lets results with too many tails count as negative. Take the size of each.": (
                compute_published_bias(lower_sign=-1)
            ),
            "That is the probability of being printed. What bias do those results report?": (
                lib.power(250, 0.52)
            ),
        },
    ),
}
