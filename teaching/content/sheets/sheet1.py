"""Homework 1, on chapters 1 and 2.

`n` has one student's parameters, drawn from `numbers` or `cases`. `key` computes the correct
answer, and `mistakes` maps hints to wrong ones. InWords is free text, with the rubric `look_for`.
Each range, OneOf or `hundredths` (a range divided by 100) is replaced by one seeded choice from it.
A problem with `cases` asks for a function, and each case is one set of test arguments.
"""

from math import comb

import numpy as np
from scipy.special import bdtrc, expit

from teaching.bank import hundredths
from teaching.draws import OneOf
from teaching.homework.problem import Answer, InWords, Numbers, Problem, Sheet

P_GRID = np.arange(101) / 100  # P_GRID[50] is 0.5
TRIANGULAR_PRIOR = np.minimum(P_GRID, 1 - P_GRID)
FAILURE_PROBABILITIES = np.array([0.02, 0.05, 0.15])  # of the new, middle and old machines


def binomial_pmf(heads: int, flips: int, p: np.ndarray) -> np.ndarray:
    return float(comb(flips, heads)) * p**heads * (1 - p) ** (flips - heads)


def compute_joint(n: Numbers, boxes: list[int] | None = None) -> np.ndarray:
    """Return P(machine, data), the prior times the likelihood, for each machine."""
    prior = np.array(boxes or n.boxes)
    return prior / prior.sum() * binomial_pmf(n.duds, n.struck, FAILURE_PROBABILITIES)


def normalize_weights(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


PROBLEM_1 = Problem(
    title="which machine?",
    section="01-bayes-table.html#from-a-sequence-to-a-count",
    statement="""
    A factory has three machines that make matches. A match from the new machine fails to light
    2% of the time, one from the middle machine 5% of the time, and one from the old machine 15%.
    Each box is filled by one machine. The list `boxes` says how many boxes on a shelf came from
    each, in that order.

    You take a box at random, and strike `struck` matches from it. Of those, `duds` fail to light.

    - `from_old`: what is the probability that your box came from the old machine?
    - `chance_of_data`: before you took the box, what was the probability that you would find
      exactly that many duds (matches that fail to light)?
    """,
    numbers={
        "boxes": [range(50, 81, 10), range(20, 36, 5), range(5, 13)],
        "struck": range(16, 26),
        "duds": range(2, 4),
    },
    answers=[
        Answer(
            "from_old",
            "probability",
            key=lambda n: normalize_weights(compute_joint(n))[-1],
            mistakes={
                "That gives each machine the same prior. The prior must follow the numbers of "
                "boxes.": lambda n: normalize_weights(compute_joint(n, boxes=[1, 1, 1]))[-1],
                "That is prior times likelihood. Divide by the total.": (
                    lambda n: compute_joint(n)[-1]
                ),
                "That leaves out the matches that did light. They are evidence too.": (
                    lambda n: normalize_weights(n.boxes * FAILURE_PROBABILITIES**n.duds)[-1]
                ),
            },
        ),
        Answer(
            "chance_of_data",
            "probability",
            key=lambda n: compute_joint(n).sum(),
            mistakes={
                "That is for one sequence of outcomes. The binomial coefficient cancels in the "
                "posterior, but not in the total.": (
                    lambda n: compute_joint(n).sum() / comb(n.struck, n.duds)
                ),
                "That adds up the likelihoods. Weight each by its prior first.": (
                    lambda n: binomial_pmf(n.duds, n.struck, FAILURE_PROBABILITIES).sum()
                ),
                "That is the old machine's row alone. Add up all three.": (
                    lambda n: compute_joint(n)[-1]
                ),
            },
        ),
    ],
    solution="""
    prior = Pmf(boxes, [0.02, 0.05, 0.15]) / sum(boxes)
    table = lib.bayes_table(Pmf(prior), duds, struck)
    from_old = table.loc[0.15, "posterior"]
    chance_of_data = table["unnormalized"].sum()
    """,
)


def update_grid(heads: int, flips: int, prior: np.ndarray | float = TRIANGULAR_PRIOR) -> np.ndarray:
    return normalize_weights(prior * binomial_pmf(heads, flips, P_GRID))


def update_monday_twice(n: Numbers) -> np.ndarray:
    return update_grid(n.monday_heads + n.total_heads, n.monday_flips + n.total_flips)


def find_median(posterior: np.ndarray) -> float:
    return P_GRID[np.searchsorted(posterior.cumsum(), 0.5)]


def has_distinct_mean(posterior: np.ndarray) -> bool:
    """Return whether the mean differs from the mode and the median by enough to grade it."""
    mode_and_median = np.array([P_GRID[posterior.argmax()], find_median(posterior)])
    return min(abs(mode_and_median - posterior @ P_GRID)) > 0.002


def list_total_heads(flips: int) -> list[int]:
    counts = range(flips // 2 + 2, flips // 2 + 8)
    return [heads for heads in counts if has_distinct_mean(update_grid(heads, flips))]


PROBLEM_2 = Problem(
    title="find the mistake",
    section="02-pmf.html#two-common-mistakes",
    statement="""
    A student keeps *running totals* for a bent coin. On Monday night they are `monday_heads` heads
    in `monday_flips` flips. On Tuesday she flips some more, and they rise to `total_heads` in
    `total_flips`. She knows that one day's posterior is the next day's prior, so she runs this:

    ```python
    prior = lib.triangular_prior()
    posterior = lib.update(prior, monday_heads, monday_flips)
    posterior = lib.update(posterior, total_heads, total_flips)
    ```

    Her posterior is now narrower than the data justify. Keep her prior, correct her code, and give

    - `next_heads`: the probability that the next flip lands heads;
    - `leans_to_heads`: the probability that $p$ is more than 0.5.
    """,
    numbers=OneOf(
        *[
            {
                "monday_heads": range(17, 21),
                "monday_flips": range(21, 24),
                "total_heads": OneOf(*list_total_heads(flips)),
                "total_flips": flips,
            }
            for flips in range(42, 71)
            if list_total_heads(flips)
        ]
    ),
    answers=[
        Answer(
            "next_heads",
            "probability",
            key=lambda n: update_grid(n.total_heads, n.total_flips) @ P_GRID,
            mistakes={
                "That is her incorrect result. Monday's flips are in Tuesday's totals too, so "
                "she has counted them twice.": lambda n: update_monday_twice(n) @ P_GRID,
                "That uses Tuesday's flips alone. Monday's should count once.": lambda n: (
                    update_grid(n.total_heads - n.monday_heads, n.total_flips - n.monday_flips)
                    @ P_GRID
                ),
                "That is the mode or the median. The probability of heads on the next flip is the "
                "posterior mean.": lambda n: find_median(update_grid(n.total_heads, n.total_flips)),
                "That is the mode. The probability of heads on the next flip is the posterior "
                "mean.": lambda n: P_GRID[update_grid(n.total_heads, n.total_flips).argmax()],
            },
        ),
        Answer(
            "leans_to_heads",
            "probability",
            key=lambda n: update_grid(n.total_heads, n.total_flips)[51:].sum(),
            mistakes={
                "That is her incorrect result, with Monday's flips counted twice.": (
                    lambda n: update_monday_twice(n)[51:].sum()
                ),
                "That includes the row for 0.5, which is not more than 0.5.": (
                    lambda n: update_grid(n.total_heads, n.total_flips)[50:].sum()
                ),
                "That starts from the uniform prior. Hers was triangular.": (
                    lambda n: update_grid(n.total_heads, n.total_flips, prior=1)[51:].sum()
                ),
            },
        ),
    ],
    solution="""
    posterior = lib.update(lib.triangular_prior(), monday_heads, monday_flips)
    posterior = lib.update(posterior, total_heads - monday_heads, total_flips - monday_flips)
    next_heads = posterior.mean()
    leans_to_heads = posterior.prob_gt(0.5)
    """,
)


def update_on_win(min_heads: int, flips: int) -> np.ndarray:
    """Return the posterior after `min_heads` or more heads in `flips`, for a uniform prior."""
    return normalize_weights(bdtrc(min_heads - 1, flips, P_GRID))


def build_win_thresholds(flips: int) -> OneOf:
    counts = range(flips // 3, 2 * flips // 3)
    return OneOf(*[count for count in counts if has_distinct_mean(update_on_win(count, flips))])


PROBLEM_3 = Problem(
    title="all you know is that she won",
    section="01-bayes-table.html#the-likelihood-function",
    statement="""
    In a game, you win a prize if a coin gives you `needed` heads *or more* in `flips` flips. A
    friend comes back with a prize. She made all the flips, but has forgotten how many were heads.

    Start from the uniform prior on our 101-point grid. You cannot use `lib.update`, because you
    have no count, but the Bayes table still works: for each $p$, what is the likelihood, the
    probability of winning?

    - `next_heads`: what is the probability that the coin's next flip lands heads?
    - `at_most_half`: what is the probability that $p$ is 0.5 or less?
    """,
    numbers=OneOf(
        *[{"needed": build_win_thresholds(flips), "flips": flips} for flips in range(12, 41)]
    ),
    answers=[
        Answer(
            "next_heads",
            "probability",
            key=lambda n: update_on_win(n.needed, n.flips) @ P_GRID,
            mistakes={
                "That assumes that she got exactly the smallest winning count. Add the "
                "probabilities of every winning count.": (
                    lambda n: update_grid(n.needed, n.flips, prior=1) @ P_GRID
                ),
                "That leaves out the smallest winning count.": (
                    lambda n: update_on_win(n.needed + 1, n.flips) @ P_GRID
                ),
                "That is the mode. The probability of heads on the next flip is the posterior "
                "mean.": lambda n: 1,
                "That is the median. The probability of heads on the next flip is the posterior "
                "mean.": lambda n: find_median(update_on_win(n.needed, n.flips)),
            },
        ),
        Answer(
            "at_most_half",
            "probability",
            key=lambda n: update_on_win(n.needed, n.flips)[:51].sum(),
            mistakes={
                "That assumes that she got exactly the smallest winning count.": (
                    lambda n: update_grid(n.needed, n.flips, prior=1)[:51].sum()
                ),
                "That leaves out the row for 0.5.": (
                    lambda n: update_on_win(n.needed, n.flips)[:50].sum()
                ),
                "That leaves out the smallest winning count.": (
                    lambda n: update_on_win(n.needed + 1, n.flips)[:51].sum()
                ),
            },
        ),
    ],
    solution="""
    prior = lib.uniform_prior()
    winning = range(needed, flips + 1)
    posterior = prior * sum(binom.pmf(count, flips, prior.qs) for count in winning)
    posterior.normalize()
    next_heads = posterior.mean()
    at_most_half = posterior.prob_le(0.5)
    """,
)


def prob_first_coin(n: Numbers) -> float:
    """Return the posterior probability that the flipped coin is the first."""
    tails = n.flips - n.heads
    heads_ratio, tails_ratio = n.first / n.second, (1 - n.first) / (1 - n.second)
    return expit(n.heads * np.log(heads_ratio) + tails * np.log(tails_ratio))


PROBLEM_4 = Problem(
    title="the coin in the other hand (challenge)",
    section="01-bayes-table.html#when-the-numbers-get-too-small",
    statement="""
    Two coins look alike. One lands heads with probability `first`, and the other with probability
    `second`. You shake them, take one in each hand, and flip the one in your left hand. It gives
    `heads` heads in `flips` flips.

    Write a function that returns the probability that the coin in your *right* hand lands heads
    when you flip it. You have never flipped that coin, and yet you have learned about it. Your
    function must work for no flips at all, and for thousands, when both likelihoods may underflow
    to 0.
    """,
    cases=[
        {"first": hundredths(20, 41), "second": 0.7, "heads": range(4, 8), "flips": range(8, 11)},
        {"first": hundredths(60, 91), "second": 0.5, "heads": 0, "flips": 0},
        {"first": 0.5, "second": 0.52, "heads": range(1510, 1550), "flips": 3000},
        {"first": 0.9, "second": hundredths(30, 60), "heads": 3, "flips": 3},
        # Both likelihoods underflow, and so do the powers in their ratio.
        {"first": 0.25, "second": 0.75, "heads": OneOf(3499, 3501, 3502), "flips": 7000},
    ],
    answers=[
        Answer(
            "other_heads",
            "probability",
            key=lambda n: n.first + prob_first_coin(n) * (n.second - n.first),
            mistakes={
                "That is for the coin that you flipped. If it is the first coin, the other is "
                "the second.": lambda n: n.second + prob_first_coin(n) * (n.first - n.second),
                "That ignores the flips. They are evidence about which coin is in the other "
                "hand.": lambda n: (n.first + n.second) / 2,
                "That uses only the more probable hypothesis. Weight both by their posterior "
                "probabilities.": lambda n: n.second if prob_first_coin(n) >= 0.5 else n.first,
                "That is the probability that you flipped the first coin. One step is left.": (
                    prob_first_coin
                ),
            },
        )
    ],
    solution="""
    def other_heads(first, second, heads, flips):
        left = lib.update(Pmf(0.5, sorted([first, second])), heads, flips)
        return left[first] * second + left[second] * first
    """,
)

PROBLEM_5 = InWords(
    title="just an opinion?",
    statement="""
    A friend says: "Your posterior only repeats your prior. Start from another prior and you get
    another answer, so the flips prove nothing."

    Reply in three to five sentences. Say when two people with different priors will reach nearly
    the same posterior, and why. Then describe one case in which your friend would be right.
    """,
    look_for="""
    - The posterior is prior times likelihood, and with many flips the likelihood is so sharply
      peaked that any prior which is nearly flat around the peak gives almost the same posterior.
    - A valid case for the friend: very few flips, a very strong prior, or a prior of zero on the
      true value, which no data can move.
    - No claim that the prior never matters, or that the uniform prior is no assumption.
    """,
)

SHEET = Sheet(
    title="from flips to a posterior",
    introduction="These problems need chapters [1](01-bayes-table.ipynb) and [2](02-pmf.ipynb).",
    problems=[PROBLEM_1, PROBLEM_2, PROBLEM_3, PROBLEM_4, PROBLEM_5],
)
