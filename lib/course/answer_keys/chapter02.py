"""Answer keys for chapter 2: the probability mass function (`empiricaldist.Pmf`)."""

from math import prod

import numpy as np
from empiricaldist import Pmf
from numpy.typing import ArrayLike, NDArray
from scipy.stats import beta, binom, norm

from lib.course.answer_spec import AnswerSpec

P_GRID = np.arange(101) / 100
UNIFORM_PRIOR = 1
V_SHAPED_PRIOR = abs(P_GRID - 0.5)
TRIANGULAR_PRIOR = 0.5 - V_SHAPED_PRIOR
SUCCESSES, TRIALS = 52_263_471, 104_490_000  # Exercise 2.5: the output of a random generator.


def compute_posterior(prior: ArrayLike, heads: int, flips: int) -> NDArray[np.float64]:
    product = prior * binom.pmf(heads, flips, P_GRID)
    return product / product.sum()


def compute_grid_interval(
    heads: int = 6, flips: int = 19, prior: ArrayLike = TRIANGULAR_PRIOR, tail_mass: float = 0.05
) -> NDArray[np.float64]:
    cdf = compute_posterior(prior, heads, flips).cumsum()
    return P_GRID[np.searchsorted(cdf, [tail_mass, 1 - tail_mass])]


def compute_truncated_mean(start_index: int) -> float:
    """Return the mean of EURO_POSTERIOR, given that p >= `start_index` / 100."""
    return float(np.average(P_GRID[start_index:], weights=EURO_POSTERIOR[start_index:]))


def compute_upper_mass(prior: ArrayLike, heads: int = 12, flips: int = 20) -> float:
    """Return the posterior probability that p >= 0.6. The default counts are exercise 2.3's."""
    return compute_posterior(prior, heads, flips)[60:].sum()


def compute_all_heads_probability(pmf: Pmf, flips: int) -> float:
    """Return the probability of `flips` consecutive heads, by the chain rule.

    `pmf.qs` are the values of p, and `pmf.ps` their probabilities.
    """
    return prod(np.average(pmf.qs, weights=pmf.ps * pmf.qs**heads) for heads in range(flips))


def compute_beta_interval(tail_mass: float = 0.025) -> NDArray[np.float64]:
    return beta.ppf([tail_mass, 1 - tail_mass], 1 + SUCCESSES, 1 + TRIALS - SUCCESSES)


EURO_POSTERIOR = compute_posterior(UNIFORM_PRIOR, heads=140, flips=250)  # The book's euro coin.
SHOP_POSTERIOR = compute_posterior(V_SHAPED_PRIOR, heads=12, flips=20)  # 2.3's coin from a shop.

EXERCISES = {
    "2.1": AnswerSpec(
        expected=compute_grid_interval(),
        mistakes={
            "It looks as if the open-side-down tosses were passed as flips. Count every toss.": (
                compute_grid_interval(flips=13)
            ),
            "That comes from the uniform prior.": compute_grid_interval(prior=UNIFORM_PRIOR),
            "It looks as if open side down was counted as heads.": compute_grid_interval(heads=13),
            "That is the prior's interval. Update it first.": (
                compute_grid_interval(heads=0, flips=0)
            ),
            "That is the 95% interval.": compute_grid_interval(tail_mass=0.025),
            "That trims 10% from each end. The two ends must share the 10%.": (
                compute_grid_interval(tail_mass=0.1)
            ),
            "Give the low end first.": compute_grid_interval()[::-1],
        },
    ),
    "2.2": AnswerSpec(
        expected=compute_truncated_mean(start_index=51),
        # The truncated and full means differ only in the third decimal place.
        tolerance=3e-4,
        mistakes={
            "That is her result, the average of the probabilities. What type is the slice?": (
                EURO_POSTERIOR[51:].mean()
            ),
            "The rows that you kept no longer add up to 1. Normalise them.": (
                P_GRID[51:] @ EURO_POSTERIOR[51:]
            ),
            "That keeps the row for 0.5, and a fair coin does not favour heads.": (
                compute_truncated_mean(start_index=50)
            ),
            "That is the mean of the whole posterior.": compute_truncated_mean(start_index=0),
            "That counts all the values above 0.5 equally. Weight each by its probability.": (
                P_GRID[51:].mean()
            ),
            "That is the probability that it favours heads. She wants a mean of p.": (
                EURO_POSTERIOR[51:].sum()
            ),
        },
    ),
    "2.3": AnswerSpec(
        expected=SHOP_POSTERIOR[60:].sum(),
        mistakes={
            'That leaves out the row for 0.6, which "0.6 or more" includes.': (
                SHOP_POSTERIOR[61:].sum()
            ),
            "That comes from the uniform prior.": compute_upper_mass(UNIFORM_PRIOR),
            "That is the prior's answer. Update it first.": (
                compute_upper_mass(V_SHAPED_PRIOR, heads=0, flips=0)
            ),
            "That is the row for 0.6 alone. Include the higher rows too.": SHOP_POSTERIOR[60],
            "Those weights are squared distances.": compute_upper_mass(V_SHAPED_PRIOR**2),
            "That prior peaks at 0.5. The shop's prior should be lowest there.": (
                compute_upper_mass(TRIANGULAR_PRIOR)
            ),
            "Some of those weights are negative, and a distance never is.": (
                compute_upper_mass(P_GRID - 0.5)
            ),
            "That is prior times likelihood, before normalising.": (
                V_SHAPED_PRIOR[60:] @ binom.pmf(12, 20, P_GRID[60:]) / V_SHAPED_PRIOR.sum()
            ),
            "That adds up the rows below 0.6.": SHOP_POSTERIOR[:60].sum(),
        },
    ),
    "2.4": AnswerSpec(
        expected=compute_all_heads_probability,
        test_cases=[
            (Pmf([0.25, 0.75], [0.0, 1.0]), 3),
            (Pmf([0.2, 0.5, 0.3], [0.4, 0.5, 0.9]), 1),
            (Pmf(compute_posterior(UNIFORM_PRIOR, heads=7, flips=10), P_GRID), 5),
        ],
        mistakes={
            "That treats p as known to equal the mean. Find the probability for each p.": (
                lambda pmf, flips: pmf.mean() ** flips
            ),
            "That treats p as known to equal the mode. Use every value of p.": (
                lambda pmf, flips: pmf.mode() ** flips
            ),
            "That counts all values of p equally. Weight each by its probability.": (
                lambda pmf, flips: np.mean(pmf.qs**flips)
            ),
            "It looks as if ps and qs are swapped. The values of p are the qs.": (
                lambda pmf, flips: pmf.qs @ pmf.ps**flips
            ),
            "That raises the weights to the power too. We draw one coin, and flip it many times.": (
                lambda pmf, flips: ((pmf.qs * pmf.ps) ** flips).sum()
            ),
        },
    ),
    "2.5": AnswerSpec(
        expected=compute_beta_interval() - 0.5,
        # A grid step of 0.000002 can shift the lower bound by 1.2%.
        tolerance=0.015,
        mistakes={
            "The whole peak fits between two rows. Must a grid run from 0 to 1?": (0.0, 0.0),
            "The grid is still too coarse: the interval spans only three rows.": (
                (compute_beta_interval() - 0.5).round(4)
            ),
            "Nearly, but the rows are still too far apart. Narrow the grid again.": (
                ((compute_beta_interval() - 0.5) / 2e-5).round() * 2e-5
            ),
            "Those look like the ends themselves. Subtract 0.5 from each.": (
                compute_beta_interval()
            ),
            "That trims 5% from each end. The two ends must share the 5%.": (
                compute_beta_interval(tail_mass=0.05) - 0.5
            ),
            "That extends two standard deviations each way, which is a little over 95%.": (
                compute_beta_interval(tail_mass=norm.cdf(-2)) - 0.5
            ),
            "Give the low end first.": compute_beta_interval()[::-1] - 0.5,
        },
    ),
}
