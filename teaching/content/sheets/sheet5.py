"""Homework 5, on chapters 9 and 10.

`n` has one student's parameters, drawn from `numbers` or `cases`. `key` computes the correct
answer, and `mistakes` maps hints to wrong ones. InWords is free text, with the rubric `look_for`.
Each range or OneOf is a set of options to draw one from. `accepts` allows other methods' values.
"""

from collections import Counter
from functools import cache
from itertools import groupby, pairwise
from math import comb, sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, betainc, betaincc, betaincinv

from teaching.draws import OneOf
from teaching.homework.formulas import GRID_SIZES, compute_grid_posterior, matches_any
from teaching.homework.problem import Answer, InWords, Numbers, Problem, Sheet

Counts = tuple[int, int]  # successes and trials
Offer = tuple[int, int]  # a price and the number of sales at it
QUADRATURE_NODES, QUADRATURE_WEIGHTS = np.polynomial.legendre.leggauss(64)
PERMUTATION_COUNT = 10_000
SHOT_COUNT = 60  # in problem 2


@cache
def compute_quantiles(heads: int, flips: int) -> np.ndarray:
    """Return the posterior quantiles at the Gauss-Legendre nodes, for a uniform prior."""
    return betaincinv(heads + 1, flips - heads + 1, (QUADRATURE_NODES + 1) / 2)


@cache
def prob_greater(counts_a: Counts, counts_b: Counts, margin: float = 0) -> float:
    """Return the posterior probability that p_a - p_b exceeds `margin`."""
    successes, trials = counts_a
    thresholds = np.minimum(compute_quantiles(*counts_b) + margin, 1)
    survival = betaincc(successes + 1, trials - successes + 1, thresholds)
    return np.average(survival, weights=QUADRATURE_WEIGHTS)


def compute_posterior_mean(successes: int, trials: int) -> float:
    return (successes + 1) / (trials + 2)


def count_transitions(weeks: list[str], separator: str = "") -> list[Counts]:
    """Return (wet days, all days) among the days after a wet day, and after a dry day."""
    pairs = Counter(pairwise(separator.join(weeks)))  # a separator omits the pairs that span weeks
    return [(pairs[today, "W"], pairs[today, "W"] + pairs[today, "D"]) for today in "WD"]


@cache
def list_grid_probabilities(counts_a: Counts, counts_b: Counts) -> list[float]:
    """Return P(p_a > p_b) by grid approximation, with none and half of the ties."""
    probabilities = []
    for size in GRID_SIZES:
        pmf_a, pmf_b = (compute_grid_posterior(*pair, size) for pair in (counts_a, counts_b))
        prob_at_least, prob_tie = pmf_a @ pmf_b.cumsum(), pmf_a @ pmf_b
        probabilities += [prob_at_least - prob_tie, prob_at_least - prob_tie / 2]
    return probabilities


PROBLEM_1 = Problem(
    title="does rain remember?",
    section="10-two-coins.html#which-is-higher",
    statement="""
    The list `weeks` is an invented weather diary of five consecutive weeks, with W for a wet day
    and D for a dry one. `"".join(weeks)` turns it into one string. If the days were independent,
    the probability of rain would be the same after a wet day as after a dry one.

    So treat the diary as two coins. One is flipped on each day that follows a wet day, and the
    other on each day that follows a dry one. Give each its own uniform prior.

    - `wet_again`: the diary ends on a wet day. What is the probability that the next day is wet?
    - `sticky`: what is the posterior probability that rain is more probable after a wet day than
      after a dry one (positive autocorrelation)? Use a method of chapter 10, but do not simulate.
    """,
    # An odd number of days follow a wet day, so the sample proportion is never the posterior mean.
    numbers={
        "weeks": [
            OneOf("DWWWDDW", "WDDDWWW", "DWDDDDW", "WWDWDDW"),
            OneOf("DDDWDDW", "DDDDDWW", "DWWWWDD", "DDDDWDW"),
            OneOf("DDWWWDD", "DWWWDDD", "DWWDWDD", "DWWWWWD"),
            OneOf("DDDWWDD", "DWWDDDD", "DWDDWDD", "DDWWWWD"),
            OneOf("DDDDWWW", "DWDDDWW", "DDDDDDW", "DDWWWWW"),
        ]
    },
    answers=[
        Answer(
            "wet_again",
            "probability",
            key=lambda n: compute_posterior_mean(*count_transitions(n.weeks)[0]),
            mistakes={
                "That omits the pairs of days that cross from one week to the next.": (
                    lambda n: compute_posterior_mean(*count_transitions(n.weeks, separator=" ")[0])
                ),
                "That counts the last day as followed by a dry one. Nothing follows it yet.": (
                    lambda n: compute_posterior_mean(*count_transitions([*n.weeks, "D"])[0])
                ),
                "That is the sample proportion. The uniform prior adds 1 to each count.": (
                    lambda n: np.divide(*count_transitions(n.weeks)[0])
                ),
            },
        ),
        Answer(
            "sticky",
            "probability",
            key=lambda n: prob_greater(*count_transitions(n.weeks)),
            mistakes={
                "That omits the pairs of days that cross from one week to the next.": (
                    lambda n: prob_greater(*count_transitions(n.weeks, separator=" "))
                ),
                "That is the probability that rain is more probable after a dry day.": (
                    lambda n: prob_greater(*reversed(count_transitions(n.weeks)))
                ),
            },
            accepts=lambda n, value: matches_any(
                value, list_grid_probabilities(*count_transitions(n.weeks))
            ),
        ),
    ],
    solution="""
    wet = np.array([day == "W" for day in "".join(weeks)])
    today, tomorrow = wet[:-1], wet[1:]
    after_wet = lib.Beta().update(tomorrow[today].sum(), today.sum())
    after_dry = lib.Beta().update(tomorrow[~today].sum(), (~today).sum())
    wet_again = after_wet.mean()
    sticky = lib.prob_greater(after_wet, after_dry)
    """,
)


class ShotCounts(NamedTuple):
    hits: int
    misses: int
    runs: int


def count_shots(n: Numbers) -> ShotCounts:
    shots = "".join(n.rounds)
    return ShotCounts(shots.count("H"), shots.count("T"), len(list(groupby(shots))))


@cache
def compute_tail_probabilities(hits: int, misses: int, runs: int) -> tuple[float, float]:
    """Return the fractions of permutations with at most, and at least, this many runs."""

    def count_permutations(run_count: int) -> int:
        # k runs of an outcome need k - 1 splits. If run_count is odd, the first has one run more.
        first_splits, second_splits = (run_count - 1) // 2, run_count // 2 - 1
        hit_first = comb(hits - 1, first_splits) * comb(misses - 1, second_splits)
        miss_first = comb(misses - 1, first_splits) * comb(hits - 1, second_splits)
        return hit_first + miss_first

    total_count = comb(hits + misses, hits)
    fewer_runs_count = sum(map(count_permutations, range(2, runs)))
    at_most_count = fewer_runs_count + count_permutations(runs)
    return at_most_count / total_count, 1 - fewer_runs_count / total_count


def compute_expected_runs(n: Numbers) -> float:
    hits, misses, _ = count_shots(n)
    return 1 + 2 * hits * misses / (hits + misses)


def matches_simulation(value: float, mean: float, variance: float) -> bool:
    """Return whether `value` is within 4 standard errors of a mean of PERMUTATION_COUNT draws."""
    return abs(value - mean) <= 4 * sqrt(variance / PERMUTATION_COUNT)


def matches_simulated_runs(n: Numbers, value: float) -> bool:
    mean = compute_expected_runs(n)
    return matches_simulation(value, mean, variance=(mean - 1) * (mean - 2) / (SHOT_COUNT - 1))


def matches_simulated_pvalue(n: Numbers, value: float) -> bool:
    tail = min(*compute_tail_probabilities(*count_shots(n)), 0.5)
    return matches_simulation(value / 2, mean=tail, variance=tail * (1 - tail))


PROBLEM_2 = Problem(
    title="find the mistake",
    section="09-checking-the-model.html#the-runs-test",
    statement="""
    An archer shoots 60 arrows. The list `rounds` has them in order, ten to a string, with H for a
    hit and T for a miss. Her coach counts the runs in the whole record, and reasons: "Independent
    shots would switch between hit and miss half of the time, so 60 arrows should make about 30
    runs. She has fewer, so she shoots in streaks." He supports his claim with this:

    ```python
    lib.exact_test(runs - 1, 59).pvalue
    ```

    Identify what he has assumed about her. Calculate exactly, or estimate from at least 10,000
    random permutations (shuffles) of her record.

    - `expected_runs`: what is the expected number of runs in a random permutation of her record?
    - `pvalue`: what is the two-sided p-value of the runs test, which does not make his assumption?
    """,
    numbers={
        "rounds": [
            OneOf("HHHHHHHHHT", "TTHHHHHHHT", "HHHHHHHHTH"),
            OneOf("HHHHHHHTHH", "THTHTTTHHH", "HHTTHHHHHH"),
            OneOf("HHHHTTHHHT", "HHHHHHHHHH", "HHHTTTHHHH"),
            OneOf("HHHHHHHTHT", "HHHHHTHHTT", "HHHHHTHTHH"),
            OneOf("HHHHTHTHHH", "HHHHHTTHHT", "HHHHHHHTHH"),
            OneOf("HHHHTHHHTT", "HHHHHHHHHH", "HHHHTTTHHT"),
        ]
    },
    answers=[
        Answer(
            "expected_runs",
            "number",
            key=compute_expected_runs,
            mistakes={
                "That is for someone who hits half of the time. She hits more often, so she "
                "switches less often.": lambda n: 30.5,
                "That is the average number of switches. The number of runs is the number of "
                "switches plus 1.": lambda n: compute_expected_runs(n) - 1,
                "That is the observed number of runs.": lambda n: float(count_shots(n).runs),
            },
            accepts=matches_simulated_runs,
        ),
        Answer(
            "pvalue",
            "probability",
            key=lambda n: min(1, 2 * min(compute_tail_probabilities(*count_shots(n)))),
            mistakes={
                "That is his incorrect result, which assumes that she hits half of the time.": (
                    lambda n: 2 * bdtr(count_shots(n).runs - 1, SHOT_COUNT - 1, 0.5)
                ),
                "That is one tail. Too many runs would have been as surprising as too few.": (
                    lambda n: min(compute_tail_probabilities(*count_shots(n)))
                ),
            },
            accepts=matches_simulated_pvalue,
        ),
    ],
    solution="""
    shots = [int(letter == "H") for letter in "".join(rounds)]
    hits = sum(shots)
    # Each of the 59 neighbouring pairs is a switch with the same probability.
    expected_runs = 1 + 59 * 2 * (hits / 60) * ((60 - hits) / 59)
    pvalue = lib.runs_test(shots).pvalue
    """,
)


def prob_new_better(n: Numbers, margin: float = 0) -> float:
    return prob_greater((n.new_alive, n.new_planted), (n.old_alive, n.old_planted), margin)


def prob_above_old_estimate(n: Numbers, margin: float = 0) -> float:
    failures = n.new_planted - n.new_alive
    return betaincc(n.new_alive + 1, failures + 1, n.old_alive / n.old_planted + margin)


PROBLEM_3 = Problem(
    title="better, but is it worth it?",
    section="10-two-coins.html#by-how-much",
    statement="""
    A forester assigns saplings at random to two kinds of guard against deer. With the old guard,
    `old_alive` of `old_planted` survive their first year. With the new one, `new_alive` of
    `new_planted` do. The new guard costs more, and is worth its cost only if it raises the
    probability of survival by more than `margin`: from 0.6 to more than 0.6 + `margin`, for
    example. Use uniform priors, and do not simulate. Each answer may have a relative error of up to
    1%. Chapter 10's 10,000 bins are enough, but a grid of 101 points is not.

    - `better`: what is the probability that the new guard gives the higher probability of survival?
    - `worth_it`: what is the probability that it is worth its cost?
    """,
    numbers={
        "old_alive": range(45, 49),
        "old_planted": range(79, 82),
        "new_alive": range(81, 85),
        "new_planted": range(124, 129),
        "margin": OneOf(0.15, 0.16, 0.17, 0.18, 0.19),
    },
    answers=[
        Answer(
            "better",
            "probability",
            key=prob_new_better,
            mistakes={
                "That is the probability that the old guard is the better.": (
                    lambda n: 1 - prob_new_better(n)
                ),
                "That treats the old guard's survival probability as known exactly. It is an "
                "estimate too.": prob_above_old_estimate,
            },
            tolerance=0.01,
        ),
        Answer(
            "worth_it",
            "probability",
            key=lambda n: prob_new_better(n, n.margin),
            mistakes={
                "That is the probability that it is better by any amount.": prob_new_better,
                "That treats the old guard's survival probability as known exactly.": (
                    lambda n: prob_above_old_estimate(n, n.margin)
                ),
                "That is the probability that it is not worth its cost.": (
                    lambda n: 1 - prob_new_better(n, n.margin)
                ),
            },
            tolerance=0.01,
        ),
    ],
    solution="""
    old = lib.Beta().update(old_alive, old_planted)
    new = lib.Beta().update(new_alive, new_planted)
    better = lib.prob_greater(new, old)
    edges = np.arange(2001) / 2000
    old_pmf = old.prob_between(edges[:-1], edges[1:])
    needed = np.minimum((edges[:-1] + edges[1:]) / 2 + margin, 1)
    worth_it = np.sum(old_pmf * new.prob_between(needed, 1))
    """,
)


def compute_expected_loss(n: Numbers, chosen_offer: Offer, other_offer: Offer) -> float:
    """Return the posterior mean of max(the other offer's income - the chosen one's, 0)."""
    (price, sales), (other_price, other_sales) = chosen_offer, other_offer
    a, b = sales + 1, n.visitors - sales + 1  # the Beta posterior at the chosen price
    other_income = other_price * compute_quantiles(other_sales, n.visitors)
    break_even_p = np.minimum(other_income / price, 1)
    partial_mean = a / (a + b) * betainc(a + 1, b, break_even_p)
    loss = other_income * betainc(a, b, break_even_p) - price * partial_mean
    return np.average(loss, weights=QUADRATURE_WEIGHTS)


def list_offers(n: Numbers) -> list[Offer]:
    return [(n.cheap, n.cheap_sales), (n.dear, n.dear_sales)]


def compute_income_difference(n: Numbers) -> float:
    high_price_income = n.dear * compute_posterior_mean(n.dear_sales, n.visitors)
    return high_price_income - n.cheap * compute_posterior_mean(n.cheap_sales, n.visitors)


PROBLEM_4 = Problem(
    title="two prices (challenge)",
    section="10-two-coins.html#expected-loss-and-a-decision",
    statement="""
    A shop tries two prices for a download, each on `visitors` visitors chosen at random. At the
    lower price, `cheap`, it makes `cheap_sales` sales, and at the higher price, `dear`, it makes
    `dear_sales`. What the shop cares about is its income from each visitor, which is the price
    times the probability of a sale.

    Write a function that returns the expected loss from choosing the *cheap* price, in money for
    each visitor, compared with a shopkeeper who knows both probabilities. Use uniform priors, and
    do not simulate. Chapter 10's `difference` does not apply directly, since the two probabilities
    are multiplied by different prices. Use a joint distribution on a grid. A grid of 1,000 points
    for each probability is enough, since your result may have a relative error of up to 1%.
    """,
    cases=[
        {
            "cheap": 10,
            "cheap_sales": range(28, 36),
            "dear": range(14, 17),
            "dear_sales": range(18, 24),
            "visitors": 200,
        },
        {
            "cheap": 4,
            "cheap_sales": range(10, 14),
            "dear": range(8, 11),
            "dear_sales": range(6, 10),
            "visitors": 40,
        },
        {"cheap": 20, "cheap_sales": 30, "dear": 25, "dear_sales": 20, "visitors": 100},
    ],
    answers=[
        Answer(
            "loss_if_cheap",
            "number",
            key=lambda n: compute_expected_loss(n, *list_offers(n)),
            mistakes={
                "That is the loss from choosing the higher price.": (
                    lambda n: compute_expected_loss(n, *reversed(list_offers(n)))
                ),
                "That is a loss in sales. Multiply each probability by its price before you "
                "compare.": (
                    lambda n: compute_expected_loss(n, (1, n.cheap_sales), (1, n.dear_sales))
                ),
                "That lets the gains cancel the losses. Where cheap is better, the loss is 0.": (
                    compute_income_difference
                ),
                "That compares the two means. Find the loss for each pair, and then average.": (
                    lambda n: max(compute_income_difference(n), 0)
                ),
            },
            tolerance=0.01,
        )
    ],
    solution="""
    def loss_if_cheap(cheap, cheap_sales, dear, dear_sales, visitors):
        edges = np.arange(1001) / 1000
        p = (edges[:-1] + edges[1:]) / 2
        at_cheap = lib.Beta().update(cheap_sales, visitors).prob_between(edges[:-1], edges[1:])
        at_dear = lib.Beta().update(dear_sales, visitors).prob_between(edges[:-1], edges[1:])
        losses = np.maximum(np.subtract.outer(dear * p, cheap * p), 0)
        return np.sum(np.outer(at_dear, at_cheap) * losses)
    """,
)

PROBLEM_5 = InWords(
    title="a very sure answer",
    statement="""
    A shop shows its old page from Monday to Friday, and a new page on Saturday and Sunday. It
    counts every page view as a flip, although many customers come back several times before they
    buy. The new page has the higher proportion of sales, and P(new > old) comes out at 0.999.

    The arithmetic is correct. In three to five sentences, give two separate reasons not to conclude
    that the new page is better, say whether more data of the same kind would help, and describe a
    test that you would trust.
    """,
    look_for="""
    - The pages were not assigned at random, so the day is confounded with the page. Weekend
      visitors might buy more from either.
    - One person's views are not independent, so there is less information than the counts
      suggest, and the posteriors are too narrow.
    - More data of the same kind solves neither problem. Assign people at random over the same days,
      and count each person once.
    """,
)

SHEET = Sheet(
    title="checking the model, and comparing two coins",
    introduction="""
    These problems need chapters [9](09-checking-the-model.ipynb) and [10](10-two-coins.ipynb).
    """,
    problems=[PROBLEM_1, PROBLEM_2, PROBLEM_3, PROBLEM_4, PROBLEM_5],
)
