"""Answer keys for chapter 8: optional stopping."""

from collections.abc import Sequence
from functools import cache
from math import prod

import numpy as np
from scipy.special import beta as beta_function
from scipy.stats import binom, norm

from lib.course.answer_spec import AnswerSpec
from lib.stats.beta import Beta

FIVE_TEST_SIZES = range(200, 1001, 200)  # The sample sizes at the interim tests.
ALL_TEST_SIZES = range(10, 1001)
# Exercise 8.3: P(heads - tails >= 9) at flip 23, and at any flip up to 23 (reflection principle).
FIXED_PVALUE = binom.sf(15, 23, 0.5)
SEQUENTIAL_PVALUE = binom.pmf(16, 23, 0.5) + 2 * binom.sf(16, 23, 0.5)


def compute_rejection_rate(
    sample_sizes: Sequence[int], alpha: float = 0.05, p: float = 0.5, continuity: bool = False
) -> float:
    """Return the probability that the z-test rejects at any of `sample_sizes`.

    `p` is the true probability of heads, and `continuity` enables the continuity correction.
    """
    increments = np.diff(sample_sizes, prepend=0)
    increment_pmfs = {size: binom.pmf(np.arange(size + 1), size, p) for size in set(increments)}
    continuing_pmf, critical_z = np.ones(1), norm.isf(alpha / 2)
    # `continuing_pmf[k]` is the probability of k heads and no rejection so far.
    for flips, increment in zip(sample_sizes, increments, strict=True):
        difference = abs(2 * np.arange(flips + 1) - flips) - continuity  # |heads - tails|
        continuing_pmf = np.convolve(continuing_pmf, increment_pmfs[increment])
        continuing_pmf[difference >= critical_z * flips**0.5] = 0
    return 1 - continuing_pmf.sum()


@cache
def find_corrected_alpha() -> float:
    """Return the largest alpha per test, in steps of 0.001, with an overall error rate <= 5%."""
    rates = (compute_rejection_rate(ALL_TEST_SIZES, alpha=step / 1e3) for step in range(1, 51))
    return next(index for index, rate in enumerate(rates) if rate > 0.05) / 1e3


def compute_alpha_and_power(
    alpha: float, sizes: Sequence[int] = ALL_TEST_SIZES, p: float = 0.55, continuity: bool = False
) -> tuple[float, float]:
    return alpha, compute_rejection_rate(sizes, alpha, p, continuity)


def compute_e_value(sequence: str, p0: float, prior: Beta) -> float:
    heads, tails = sequence.count("H"), sequence.count("T")
    marginal = beta_function(prior.a + heads, prior.b + tails) / beta_function(prior.a, prior.b)
    return marginal / (p0**heads * (1 - p0) ** tails)


def compute_lookahead_e_value(sequence: str, p0: float, prior: Beta) -> float:
    """Return the incorrect e-value that updates on each flip before it predicts that flip."""
    counts, e_value = {"H": float(prior.a), "T": float(prior.b)}, 1.0
    for outcome in sequence:
        counts[outcome] += 1
        e_value *= counts[outcome] / sum(counts.values()) / (p0 if outcome == "H" else 1 - p0)
    return e_value


EXERCISES = {
    "8.1": AnswerSpec(
        expected=binom.pmf(13, 18, 0.7) / binom.pmf(13, 18, 0.5),
        mistakes={
            "That is the likelihood alone. Divide by the likelihood under the null hypothesis.": (
                0.7**13 * 0.3**5
            ),
            "It looks as if all the flips were counted as tails. How many tails were there?": (
                1.4**13 * 0.6**18
            ),
            "That updates a uniform prior. This e-process never changes its prediction.": (
                compute_e_value(sequence="H" * 13 + "T" * 5, p0=0.5, prior=Beta())
            ),
            "That counts only the heads. What does a tail do to the e-value?": 1.4**13,
            "That is the increase in the e-value, which started at 1. Give its final value.": (
                1.4**13 * 0.6**5 - 1
            ),
            "That adds a term for each flip. An e-process multiplies its factors.": (
                1 + 0.4 * (13 - 5)
            ),
        },
    ),
    "8.2": AnswerSpec(
        expected=lambda: compute_rejection_rate(FIVE_TEST_SIZES),
        mistakes={
            "That is his own figure. Do the five tests use separate flips?": 1 - 0.95**5,
            "That adds up five rates, and counts some coins more than once.": 5 * 0.05,
            "That looks after every flip. His rule can stop at only five of them.": (
                lambda: compute_rejection_rate(ALL_TEST_SIZES)
            ),
            "That is the last look alone. A rejection at any of the five counts.": (
                lambda: compute_rejection_rate([1000])
            ),
            "That looks one flip too early each time. Count the flips from 1.": (
                lambda: compute_rejection_rate([flips - 1 for flips in FIVE_TEST_SIZES])
            ),
            "That misses his last look, at flip 1,000.": (
                lambda: compute_rejection_rate(FIVE_TEST_SIZES[:-1])
            ),
            "That is for the exact binomial test, or a continuity correction. He uses neither.": (
                lambda: compute_rejection_rate(FIVE_TEST_SIZES, continuity=True)
            ),
        },
    ),
    "8.3": AnswerSpec(
        expected=(FIXED_PVALUE, SEQUENTIAL_PVALUE),
        mistakes={
            "Ana's is right. But Ben could have stopped sooner, on a lead that did not last.": (
                (FIXED_PVALUE,) * 2
            ),
            "Ben's is right. Ana's is the probability of more than 16 heads. Include 16 itself.": (
                (binom.sf(16, 23, 0.5), SEQUENTIAL_PVALUE)
            ),
            "Ben's is right. Ana's counts both sides, and she wants only one.": (
                (2 * FIXED_PVALUE, SEQUENTIAL_PVALUE)
            ),
            "Ana's is right. Ben stops at a lead of 9, without waiting for more.": (
                (FIXED_PVALUE, 2 * binom.sf(16, 23, 0.5))
            ),
            "Those are the right p-values in the wrong order. Give Ana's first.": (
                (SEQUENTIAL_PVALUE, FIXED_PVALUE)
            ),
            "Ana's is right. Ben's counts only a stop at flip 23. Sooner is more extreme.": (
                (FIXED_PVALUE, 9 / 23 * binom.pmf(16, 23, 0.5))
            ),
            "Ana's is right. Ben's lets tails lead too, and he stops only for heads.": (
                (FIXED_PVALUE, 2 * SEQUENTIAL_PVALUE)
            ),
            "Ana's is right. Ben's runs on to flip 1,000. Stop counting at flip 23.": (
                (FIXED_PVALUE, 2 * binom.sf(504, 1000, 0.5))
            ),
        },
    ),
    "8.4": AnswerSpec(
        expected=compute_e_value,
        test_cases=[
            ("HTTH", 0.5, Beta()),
            ("HHH", 1 / 6, Beta()),
            ("THTTHHT", 0.3, Beta(2, 5)),
            ("TTTTHT", 0.5, Beta(20, 20)),
        ],
        mistakes={
            "It looks as if the posterior is updated with each flip before predicting it.": (
                compute_lookahead_e_value
            ),
            "That still divides by 0.5. The probability under the null hypothesis depends on p0.": (
                lambda sequence, p0, prior: compute_e_value(sequence, p0=0.5, prior=prior)
            ),
            "That always starts from the uniform prior. Use the one that is passed in.": (
                lambda sequence, p0, prior: compute_e_value(sequence, p0, Beta())
            ),
            "That always predicts from the prior. Update the posterior after each flip.": (
                lambda sequence, p0, prior: prod(
                    compute_e_value(outcome, p0, prior) for outcome in sequence
                )
            ),
            "The null probabilities are swapped. p0 is the probability of heads.": (
                lambda sequence, p0, prior: compute_e_value(sequence, 1 - p0, prior)
            ),
            "That is the logarithm of the e-value.": lambda *args: np.log(compute_e_value(*args)),
            "That is the marginal likelihood. Divide by the likelihood under p0.": (
                lambda sequence, p0, prior: (
                    compute_e_value(sequence, p0=0.5, prior=prior) / 2 ** len(sequence)
                )
            ),
        },
    ),
    "8.5": AnswerSpec(
        expected=lambda: compute_alpha_and_power(find_corrected_alpha()),
        mistakes={
            "That is the first level to go past 5%. She needs the last one that does not.": (
                lambda: compute_alpha_and_power(find_corrected_alpha() + 0.001)
            ),
            "The level is right, but that is the type I error rate. The power is at p = 0.55.": (
                lambda: compute_alpha_and_power(find_corrected_alpha(), p=0.5)
            ),
            "The level is right, but the power is for one look at the end. She may stop sooner.": (
                lambda: compute_alpha_and_power(find_corrected_alpha(), sizes=[1000])
            ),
            "That is the Bonferroni correction. The looks share flips, so it is far too strict.": (
                lambda: compute_alpha_and_power(0.05 / len(ALL_TEST_SIZES))
            ),
            "The level is right. Keep her plain z-test, with no continuity correction.": (
                lambda: compute_alpha_and_power(find_corrected_alpha(), continuity=True)
            ),
        },
    ),
}
