"""Answer keys for chapter 5: the Bayes factor and the verdict.

The ROPE (region of practical equivalence) is 0.45 to 0.55. With a uniform prior, the exact
confidence interval alone decides the verdict. Reversing an array of counts swaps heads and tails.
"""

from math import log

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc
from scipy.stats import betabinom, binom

from lib.course.answer_spec import AnswerSpec
from lib.stats.beta import Beta
from lib.stats.decision import verdict

# Exercise 5.1: the verdict on each of five coins.
VERDICTS = {"A": "slightly biased", "B": "undecided", "C": "biased", "D": "undecided", "E": "fair"}


def list_verdicts(**overrides: str) -> list[str]:
    return list((VERDICTS | overrides).values())


def compute_bayes_factor(a: ArrayLike, b: ArrayLike, heads: int = 62, flips: int = 100) -> float:
    """Return the Bayes factor of a Beta(a, b) prior against p = 0.5. Defaults: exercise 5.3."""
    return betabinom.pmf(heads, flips, a, b) / binom.pmf(heads, flips, 0.5)


def compute_odds(prior: Beta, heads: int = 0, flips: int = 0) -> float:
    """Return the posterior odds that p is outside the ROPE."""
    low, high = betainc(prior.a + heads, prior.b + flips - heads, [0.45, 0.55])
    return 1 / (high - low) - 1


def compute_rope_bayes_factor(heads: int, flips: int, prior: Beta) -> float:
    return compute_odds(prior, heads, flips) / compute_odds(prior)


def is_interval_above(p0: float, flips: int) -> np.ndarray:
    """Return, for each count of heads, whether its exact 95% interval lies above `p0`."""
    return np.arange(flips + 1) > binom.isf(0.025, flips, p0)


def interval_contains_null(flips: int) -> np.ndarray:
    is_above = is_interval_above(p0=0.5, flips=flips)
    return ~is_above & ~is_above[::-1]


def is_in_rope(flips: int) -> np.ndarray:
    """Return, for each count of heads, whether its exact 95% interval lies inside the ROPE."""
    is_above = is_interval_above(p0=0.45, flips=flips)
    return is_above & is_above[::-1]


def is_fair(flips: int) -> np.ndarray:
    """Return, for each count of heads, whether the verdict is "fair"."""
    return is_in_rope(flips) & interval_contains_null(flips)


def sum_binomial_pmf(count_mask: np.ndarray, p: float) -> float:
    return binom.pmf(np.flatnonzero(count_mask), len(count_mask) - 1, p).sum()


# Exercise 5.2, in which a fair coin has prior odds of 9:1.
BAYES_FACTOR = compute_bayes_factor(a=1, b=1, heads=14, flips=45)

EXERCISES = {
    "5.1": AnswerSpec(
        expected=list_verdicts(),
        mistakes={
            "Look again at D. A verdict needs both intervals.": list_verdicts(D="biased"),
            "Look again at B. Is all of its interval outside the ROPE?": list_verdicts(B="biased"),
            "Look again at B. Is all of its interval inside the ROPE?": (
                list_verdicts(B="slightly biased")
            ),
            "Look again at A. Do its intervals contain 0.5?": list_verdicts(A="fair"),
            "Look again at A. Its intervals exclude 0.5, but where is the ROPE?": (
                list_verdicts(A="biased")
            ),
            "Look again at D. Are its intervals inside the ROPE?": (
                list_verdicts(D="slightly biased")
            ),
            "Look again at B and D. Excluding 0.5 is not enough: where is the ROPE?": (
                list_verdicts(B="biased", D="biased")
            ),
            "Look again at B and D. Each has an interval that crosses an edge.": (
                list_verdicts(B="slightly biased", D="biased")
            ),
            "Look again at C. A coin can be biased towards tails.": list_verdicts(C="undecided"),
            "Look again at E. Does either interval leave the ROPE?": list_verdicts(E="undecided"),
        },
    ),
    "5.2": AnswerSpec(
        expected=9 / (9 + BAYES_FACTOR),
        mistakes={
            "That starts from prior odds of 1. What share of the coins are fair?": (
                1 / (1 + BAYES_FACTOR)
            ),
            "It looks as if the tails were passed as flips. Flips counts both sides.": (
                9 / (9 + compute_bayes_factor(a=1, b=1, heads=14, flips=31))
            ),
            "That uses the logarithm of the Bayes factor. Turn it back first.": (
                9 / (9 + log(BAYES_FACTOR))
            ),
            "That is the probability of a trick coin.": 1 - 9 / (9 + BAYES_FACTOR),
            "Those are the odds on a fair coin. Turn them into a probability.": 9 / BAYES_FACTOR,
            "That takes 10% as the prior odds. Odds divide one probability by the other.": (
                10 / (10 + BAYES_FACTOR)
            ),
            "The Bayes factor is biased over fair. Check the direction of your odds.": (
                9 / (9 + 1 / BAYES_FACTOR)
            ),
            "That is a p-value, which supposes that the coin is fair.": 2 * binom.cdf(14, 45, 0.5),
            "It looks as if the shares of fair and trick coins are swapped.": (
                1 / (1 + 9 * BAYES_FACTOR)
            ),
            "The method is right, but 101 rows give only a rough average. Use a finer grid.": (
                9 / (9 + BAYES_FACTOR * 100 / 101)
            ),
        },
    ),
    "5.3": AnswerSpec(
        expected=compute_bayes_factor(a=10, b=10),
        # The factor is near its maximum at Beta(10, 10), so similar priors give similar values.
        tolerance=1.5e-4,
        mistakes={
            "That is her own ratio. Did her hypothesis name 0.62 beforehand?": (
                binom.pmf(62, 100, 0.62) / binom.pmf(62, 100, 0.5)
            ),
            "That uses the uniform prior, and she wrote down another.": compute_bayes_factor(1, 1),
            "That averages over the posterior, which uses the flips twice.": (
                compute_bayes_factor(a=72, b=48)
            ),
            "That is fair over biased. Take the reciprocal.": 1 / compute_bayes_factor(a=10, b=10),
            "That is the logarithm of the Bayes factor.": log(compute_bayes_factor(a=10, b=10)),
            "That is for Beta(11, 11). The exponents are one less than a and b.": (
                compute_bayes_factor(a=11, b=11)
            ),
            "That is the marginal likelihood. Divide it by the fair coin's.": (
                betabinom.pmf(62, 100, 10, 10)
            ),
            "That is a probability, from even odds. Give the factor itself.": (
                1 / (1 + 1 / compute_bayes_factor(a=10, b=10))
            ),
        },
    ),
    "5.4": AnswerSpec(
        expected=compute_rope_bayes_factor,
        test_cases=[
            (140, 250, Beta()),
            (140, 250, Beta(50, 50)),
            (7, 10, Beta()),
            (9, 40, Beta(2, 5)),
        ],
        mistakes={
            "Those are the posterior odds. How much of that did the prior supply?": (
                lambda heads, flips, prior: compute_odds(prior, heads, flips)
            ),
            "That is inside over outside. Take the reciprocal.": (
                lambda heads, flips, prior: 1 / compute_rope_bayes_factor(heads, flips, prior)
            ),
            "That takes the prior odds from the uniform prior, whichever prior is passed.": (
                lambda heads, flips, prior: compute_odds(prior, heads, flips) / 9
            ),
            "That updates the uniform prior, whichever prior is passed.": (
                lambda heads, flips, prior: compute_odds(Beta(), heads, flips) / compute_odds(prior)
            ),
            "That divides one probability by another. Turn each into odds first.": (
                lambda heads, flips, prior: (
                    (1 + 1 / compute_odds(prior)) / (1 + 1 / compute_odds(prior, heads, flips))
                )
            ),
            "That uses exactly a half as the null hypothesis. Here it is the whole ROPE.": (
                lambda heads, flips, prior: compute_bayes_factor(prior.a, prior.b, heads, flips)
            ),
            "That compares the ROPE's probabilities before and after. Compare the odds.": (
                lambda heads, flips, prior: (
                    (1 + compute_odds(prior, heads, flips)) / (1 + compute_odds(prior))
                )
            ),
        },
    ),
    "5.5": AnswerSpec(
        expected=lambda flips, p: sum_binomial_pmf(is_fair(flips), p),
        test_cases=[(250, 0.5), (600, 0.55), (1800, 0.51)],
        mistakes={
            'That is the share of the counts called "fair". Are they equally likely?': (
                lambda flips, p: np.mean(is_fair(flips))
            ),
            'That includes "slightly biased" as well.': (
                lambda flips, p: sum_binomial_pmf(is_in_rope(flips), p)
            ),
            'That is the probability of "not rejected", which is a weaker claim than "fair".': (
                lambda flips, p: sum_binomial_pmf(interval_contains_null(flips), p)
            ),
            "That passes p to the verdict. The verdict cannot know it, and always tests 0.5.": (
                lambda flips, p: sum_binomial_pmf(
                    np.asarray(verdict(np.arange(flips + 1), flips, p)) == "fair", p
                )
            ),
            "That weights the counts for a fair coin, whichever p is passed.": (
                lambda flips, p: sum_binomial_pmf(is_fair(flips), p=0.5)
            ),
        },
    ),
}
