"""Answer keys for chapter 1: the Bayes table."""

from math import ceil, log2, perm

import numpy as np
from scipy.stats import beta, binom

from lib.course.answer_spec import AnswerSpec

P_GRID = np.arange(101) / 100  # p is the probability of heads.


def compute_two_headed_posterior(prior: float, heads: int) -> float:
    """Return P(two-headed coin) after `heads` consecutive heads, if the other coins are fair."""
    return prior / (prior + (1 - prior) / 2**heads)


def compute_posterior_mass(row_count: int = 50, heads: int = 9, flips: int = 25) -> float:
    """Return the posterior mass of the first `row_count` values of P_GRID, for a uniform prior.

    The defaults give exercise 1.3's answer, P(p < 0.5).
    """
    likelihood = binom.pmf(heads, flips, P_GRID)
    return likelihood[:row_count].sum() / likelihood.sum()


# Exercise 1.4: each head doubles the odds, which must rise from 1:999 to 99:1.
REQUIRED_HEADS = ceil(log2(999 * 99))

EXERCISES = {
    "1.1": AnswerSpec(
        expected=compute_two_headed_posterior(prior=0.1, heads=3),
        mistakes={
            "Did both kinds get the same prior? Or is that the odds, a ratio of rows?": (
                compute_two_headed_posterior(prior=0.5, heads=3)
            ),
            "That is the row before normalising. Divide by the total.": 0.1,
            "That uses only one head. The likelihood must cover all three.": (
                compute_two_headed_posterior(prior=0.1, heads=1)
            ),
            "That is the row for the fair coins.": 1 - compute_two_headed_posterior(0.1, heads=3),
            "One of ten coins is two-headed, not one of nine. Check the prior.": (
                compute_two_headed_posterior(prior=1 / 9, heads=3)
            ),
            "That is P(D), the overall probability of three heads. Divide one row by it.": (
                0.1 + 0.9 / 8
            ),
            "That is a fair coin's likelihood. The question asks for a posterior.": 0.5**3,
        },
    ),
    # The exercise quotes a blog post with a wrong calculation.
    "1.2": AnswerSpec(
        expected=binom.pmf(7, 10, 0.6),
        mistakes={
            "That is the post's own figure. In how many orders can the heads come?": (
                0.6**7 * 0.4**3
            ),
            "It looks as if all the flips were counted as tails. Check the power of 1 - p.": (
                binom.pmf(7, 10, 0.6) * 0.4**7
            ),
            "That is for a fair coin, and this one is not fair.": binom.pmf(7, 10, 0.5),
            "The probabilities of heads and tails may be swapped.": binom.pmf(7, 10, 0.4),
            "That is the probability of 7 heads or more. The post is about exactly 7.": (
                binom.sf(6, 10, 0.6)
            ),
            "That counts each order many times over. Use comb.": perm(10, 7) * 0.6**7 * 0.4**3,
        },
    ),
    # A drawing pin lands point up in 9 of 25 drops. The chapter's euro coin has 140 heads in 250.
    "1.3": AnswerSpec(
        expected=compute_posterior_mass(),
        mistakes={
            "It looks as if the point-down drops were passed as flips. Count every drop.": (
                compute_posterior_mass(flips=16)
            ),
            "That includes the row for 0.5, and .loc[:0.5] does too. Use a strict <.": (
                compute_posterior_mass(row_count=51)
            ),
            "That adds up the column before normalising.": (
                binom.pmf(9, 25, P_GRID[:50]).sum() / 101
            ),
            "That is the other side of 0.5, or else point down was counted as heads.": (
                compute_posterior_mass(heads=16)
            ),
            "That adds up the rows from 0.5 upwards.": 1 - compute_posterior_mass(),
            "That table is the euro's. Make a new one for the pin.": (
                compute_posterior_mass(heads=140, flips=250)
            ),
            "That adds up the prior column.": 50 / 101,
            "That is right for a far finer grid. Use ours, with 101 rows.": beta.cdf(0.5, 10, 17),
        },
    ),
    "1.4": AnswerSpec(
        expected=REQUIRED_HEADS,
        mistakes={
            "That ignores how rare the two-headed coin is. Check the prior.": ceil(log2(99)),
            "That many heads only make it more likely than not.": ceil(log2(999)),
            "Print the posterior after that many heads: has it reached 0.99?": REQUIRED_HEADS - 1,
            "Fewer heads are enough. Does your loop count one too many?": REQUIRED_HEADS + 1,
        },
    ),
    # Each flip is recorded wrongly with probability 0.2, and 56% of the records are heads.
    "1.5": AnswerSpec(
        expected=(0.56 - 0.2) / (0.8 - 0.2),
        mistakes={
            "That is the proportion of recorded heads. Which true p would lead to it?": 0.56,
            "That lets heads be miscopied as tails, but not tails as heads.": 0.56 / 0.8,
            "That lets tails be miscopied as heads, but not heads as tails.": (0.56 - 0.2) / 0.8,
            "That adds errors to the record, which has them already. Reverse the calculation.": (
                0.8 * 0.56 + 0.2 * 0.44
            ),
            "It looks as if most flips are miscopied. Which of the two probabilities is 20%?": (
                (0.8 - 0.56) / 0.6
            ),
            "That is the posterior's mean. Give the most probable row.": (
                np.average(P_GRID, weights=binom.pmf(140, 250, 0.2 + 0.6 * P_GRID))
            ),
            "That is the probability of the best row. Give its label, with idxmax.": (
                1 / binom.pmf(140, 250, 0.2 + 0.6 * P_GRID).sum() * binom.pmf(140, 250, 0.56)
            ),
        },
    ),
}
