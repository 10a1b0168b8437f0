"""Answer keys for chapter 3: the conjugate Beta prior."""

from math import ceil, log

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import beta, betabinom

from lib.course.answer_spec import AnswerSpec

# Exercise 3.5: 17 heads in 20, and a prior that mixes two Betas (a = b), for new and bent coins.
COMPONENT_SHAPES = np.array([200, 1])
COMPONENT_MEANS = (COMPONENT_SHAPES + 17) / (2 * COMPONENT_SHAPES + 20)
COMPONENT_LIKELIHOODS = betabinom.pmf(17, 20, COMPONENT_SHAPES, COMPONENT_SHAPES)


def integrate_near_half(a: int, b: int, radius: float) -> float:
    return beta.cdf(0.5 + radius, a, b) - beta.cdf(0.5 - radius, a, b)


def match_moments(mean: float, variance: float, offset: int = 0) -> tuple[float, float]:
    """Return the Beta's a and b for this mean and variance, with `offset` added to a + b."""
    a = mean * (mean - mean**2 - variance) / variance + offset * mean
    return a, a * (1 - mean) / mean


def compute_sample_size(tail_mass: float) -> int:
    """Return the fewest passes n after which P(p > 0.01) = 0.99 ** (n + 1) <= `tail_mass`."""
    return ceil(log(tail_mass) / log(0.99)) - 1


def average_posterior_means(weights: ArrayLike) -> float:
    return float(np.average(COMPONENT_MEANS, weights=np.asarray(weights)))


def compute_mixture_mean(prior_weights: ArrayLike) -> float:
    return average_posterior_means(prior_weights * COMPONENT_LIKELIHOODS)


EXERCISES = {
    # The (a, b) of a Beta(3, 5) prior after 8 heads and 12 tails.
    "3.1": AnswerSpec(
        expected=(11, 17),
        mistakes={
            "It looks as if the tails were passed as flips. Flips counts both sides.": (
                (3 + 8, 5 + 12 - 8)
            ),
            "That adds all the flips to b, which collects only the tails.": (3 + 8, 5 + 20),
            "That starts from the uniform prior.": (1 + 8, 1 + 12),
            "Heads go to a, and tails to b.": (3 + 12, 5 + 8),
            "Those are the counts alone. Add the prior.": (8, 12),
            "That adds an extra 1 to each. Add only the heads and the tails.": (12, 18),
            "Those are the exponents. How do a and b relate to them?": (2 + 8, 4 + 12),
            "Give a first, and then b.": (17, 11),
        },
    ),
    "3.2": AnswerSpec(
        expected=integrate_near_half(a=4, b=10, radius=0.02),
        mistakes={
            "That is the post's figure, a density. A probability is an area.": beta.pdf(0.5, 4, 10),
            "That range is too narrow. It should reach 0.02 on each side of a half.": (
                integrate_near_half(a=4, b=10, radius=0.01)
            ),
            "That is Beta(3, 12). Add the heads and the tails to the prior's a and b.": (
                integrate_near_half(a=3, b=12, radius=0.02)
            ),
            "That is height times width, a good estimate. Now find the exact area.": (
                beta.pdf(0.5, 4, 10) * 0.04
            ),
            "That is the range from 0.45 to 0.55. This author is stricter.": (
                integrate_near_half(a=4, b=10, radius=0.05)
            ),
            "That adds up five rows of the coarse grid. Find the area under the curve.": (
                beta.pdf(np.arange(48, 53) / 100, 4, 10).sum() / 100
            ),
            "That is Beta(3, 9), which leaves out the prior's a and b.": (
                integrate_near_half(a=3, b=9, radius=0.02)
            ),
            "That adds all 12 flips to b, which collects only the tails.": (
                integrate_near_half(a=4, b=13, radius=0.02)
            ),
        },
    ),
    "3.3": AnswerSpec(
        expected=lambda mean, sd: match_moments(mean, sd**2),
        test_cases=[(0.5, 0.1), (0.2, 0.05), (0.7, 0.15)],
        mistakes={
            "The concentration is 1 too large. The formula divides by a + b + 1.": (
                lambda mean, sd: match_moments(mean, sd**2, offset=1)
            ),
            "The sd must be squared to undo the square root.": match_moments,
            "The concentration is 2 too large. Check the sign of the 1 that you moved.": (
                lambda mean, sd: match_moments(mean, sd**2, offset=2)
            ),
            "It looks as if a and b are swapped. A high mean needs a large a.": (
                lambda mean, sd: match_moments(1 - mean, sd**2)
            ),
            "That rounds a and b, which need not be whole numbers.": (
                lambda mean, sd: np.round(match_moments(mean, sd**2))
            ),
        },
    ),
    "3.4": AnswerSpec(
        expected=compute_sample_size(tail_mass=0.05),
        mistakes={
            "That uses the equal-tailed interval, which leaves only 2.5% above its top.": (
                compute_sample_size(tail_mass=0.025)
            ),
            "One part fewer would do. The prior has already put 1 into b.": (
                compute_sample_size(tail_mass=0.05) + 1
            ),
            "Print the probability after that many parts: has it reached 0.95?": (
                compute_sample_size(tail_mass=0.05) - 1
            ),
            "That is the rule of three, an approximation. Now find the exact number.": 300,
            "On the grid, the row for 0.01 stands for higher values too. Use a Beta.": (
                ceil(log(0.05) / log(0.98)) - 1
            ),
        },
    ),
    "3.5": AnswerSpec(
        expected=compute_mixture_mean([0.9, 0.1]),
        mistakes={
            "That keeps the shares at 90% and 10%. The flips also say which kind you hold.": (
                average_posterior_means([0.9, 0.1])
            ),
            "That makes the two kinds equally common in the jar.": compute_mixture_mean([0.5, 0.5]),
            "It looks as if the shares of mint and bent coins are swapped.": (
                compute_mixture_mean([0.1, 0.9])
            ),
            "That is the probability of a bent coin. Now find the probability of heads.": (
                0.1 * COMPONENT_LIKELIHOODS[1] / (COMPONENT_LIKELIHOODS @ [0.9, 0.1])
            ),
            "That takes the coin to be bent for certain.": average_posterior_means([0, 1]),
            "That gives the bent coins almost no weight. Mix two densities, or two Pmfs.": (
                average_posterior_means([1, 0])
            ),
            "That averages a and b into one Beta. Mix the densities.": (
                (COMPONENT_SHAPES @ [0.9, 0.1] + 17) / (2 * COMPONENT_SHAPES @ [0.9, 0.1] + 20)
            ),
            "That is the sample proportion, which ignores the prior.": 17 / 20,
        },
    ),
}
