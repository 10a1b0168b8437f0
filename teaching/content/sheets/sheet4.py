"""Homework 4, on chapters 7 and 8.

`n` has one student's parameters, drawn from `numbers` or `cases`. `key` computes the correct
answer, and `mistakes` maps hints to wrong ones. InWords is free text, with the rubric `look_for`.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product
from math import prod

import numpy as np
from scipy.special import ndtri
from scipy.stats import binom

from teaching.draws import OneOf
from teaching.homework.formulas import any_p_over_fair
from teaching.homework.problem import Answer, InWords, Numbers, Problem, Sheet


@cache
def compute_binomial_pmf(flips: int, p: float) -> np.ndarray:
    return binom.pmf(np.arange(flips + 1), flips, p)


def compute_noncoverage(n: Numbers, method: str = "wald") -> tuple[float, float]:
    """Return the probabilities that the interval lies entirely below p, and entirely above it."""
    p_hat = np.arange(n.people + 1) / n.people
    # Wilson's interval covers p when |p_hat - p| is within the margin computed at p.
    p_for_standard_error = p_hat if method == "wald" else n.p
    margin = ndtri(0.975) * np.sqrt(p_for_standard_error * (1 - p_for_standard_error) / n.people)
    pmf = compute_binomial_pmf(n.people, n.p)
    return pmf[p_hat + margin < n.p].sum(), pmf[p_hat - margin > n.p].sum()


PROBLEM_1 = Problem(
    title="which way does it miss?",
    section="07-how-many-flips.html#coverage",
    statement="""
    A medicine causes a side effect with probability `p`. A trial gives it to `people` people,
    counts the side effects, and reports the 95% Wald interval. An interval that is too low makes
    the medicine look safer than it is, so the direction of the error matters. Use sums, with no
    simulation.

    - `covered`: what is the probability that the interval contains the true `p` (its coverage)?
    - `too_low`: what is the probability that the whole interval lies below it?
    """,
    numbers={"p": OneOf(0.02, 0.021, 0.022, 0.023, 0.024), "people": range(80, 121)},
    answers=[
        Answer(
            "covered",
            "probability",
            key=lambda n: 1 - sum(compute_noncoverage(n)),
            mistakes={
                "That is the nominal confidence level. Sum the probabilities of the counts "
                "whose intervals contain p.": lambda n: 0.95,
                "That is for the Wilson interval, which is lib's default.": (
                    lambda n: 1 - sum(compute_noncoverage(n, method="wilson"))
                ),
                "That is the probability that the interval does not contain p.": (
                    lambda n: sum(compute_noncoverage(n))
                ),
            },
        ),
        Answer(
            "too_low",
            "probability",
            key=lambda n: compute_noncoverage(n)[0],
            mistakes={
                "That is the probability that the interval lies above p.": (
                    lambda n: compute_noncoverage(n)[1]
                ),
                "That assumes that the interval is too low and too high equally often. The two "
                "probabilities are very different.": lambda n: sum(compute_noncoverage(n)) / 2,
                "That includes the intervals that are too high.": (
                    lambda n: sum(compute_noncoverage(n))
                ),
            },
        ),
    ],
    solution="""
    covered = lib.coverage(people, p, method="wald")
    counts = np.arange(people + 1)
    low, high = lib.confidence_interval(counts, people, method="wald")
    too_low = binom.pmf(counts[high < p], people, p).sum()
    """,
)


def find_rejection_region(flips: int) -> np.ndarray:
    """Return a mask of the counts for which the exact test rejects p = 0.5 at the 5% level."""
    is_in_lower_tail = 2 * compute_binomial_pmf(flips, 0.5).cumsum() <= 0.05
    return is_in_lower_tail | is_in_lower_tail[::-1]


@cache
def compute_power_curve(p: float, alpha: float) -> np.ndarray:
    """Return the power of the exact test of p = 0.5, indexed by the number of flips."""
    flips = np.arange(3000)  # beyond the largest sample size that any student needs
    critical_value = binom.isf(alpha / 2, flips, 0.5)
    return binom.sf(critical_value, flips, p) + binom.cdf(flips - critical_value - 1, flips, p)


def find_sample_size(n: Numbers, alpha: float = 0.01, target_power: float | None = None) -> int:
    """Return the smallest number of flips from which the power stays at the target or above."""
    is_underpowered = compute_power_curve(n.matters, alpha=alpha) < (target_power or n.target)
    return np.flatnonzero(is_underpowered)[-1] + 1


PROBLEM_2 = Problem(
    title="find the mistake",
    section="07-how-many-flips.html#exact-power",
    statement="""
    Before testing a coin, a mint writes down that a probability of heads as high as `matters` would
    be a problem, and that it will use the two-sided exact binomial test at the **1%** level. It
    makes `flips` flips, gets `heads` heads, and does not reject the fair coin. To show how
    sensitive the test was, its report quotes this:

    ```python
    lib.power(flips, heads / flips)
    ```

    That line has two mistakes, and one of them is an argument left at its default.

    - `power`: what was the power of the test against the effect size that the mint specified?
    - `needed`: what is the smallest sample size from which the power stays at `target` or above?
    """,
    numbers={
        "matters": OneOf(0.56, 0.565, 0.57, 0.575, 0.58, 0.585, 0.59, 0.595, 0.6),
        "flips": range(296, 325),
        "heads": range(162, 164),
        "target": OneOf(0.85, 0.88, 0.9, 0.92, 0.95),
    },
    answers=[
        Answer(
            "power",
            "probability",
            key=lambda n: compute_power_curve(n.matters, alpha=0.01)[n.flips],
            mistakes={
                "That is for a test at the 5% level. Theirs was at 1%.": (
                    lambda n: compute_power_curve(n.matters, alpha=0.05)[n.flips]
                ),
                "That is the power at the sample proportion, which only restates the p-value.": (
                    lambda n: compute_power_curve(n.heads / n.flips, alpha=0.01)[n.flips]
                ),
            },
        ),
        Answer(
            "needed",
            "whole number",
            key=find_sample_size,
            mistakes={
                "That is for a test at the 5% level.": lambda n: find_sample_size(n, alpha=0.05),
                "That is for a power of 80%, the default.": (
                    lambda n: find_sample_size(n, target_power=0.8)
                ),
                "The power first reaches the target there, but then it falls below the target "
                "again.": lambda n: np.argmax(
                    compute_power_curve(n.matters, alpha=0.01) >= n.target
                ),
            },
        ),
    ],
    solution="""
    power = lib.power(flips, matters, alpha=0.01)
    needed = lib.flips_needed(matters, alpha=0.01, power=target)
    """,
)


@cache
def compute_type_i_error_rate(flips: int) -> float:
    return compute_binomial_pmf(flips, 0.5)[find_rejection_region(flips)].sum()


def list_error_rates(n: Numbers) -> list[float]:
    """Return the type I error rate of each of the two tests, if it were the only one."""
    return [compute_type_i_error_rate(flips) for flips in (n.planned, n.planned + n.extra)]


def prob_second_stage_rejects(n: Numbers) -> float:
    """Return the probability that only the second of the two tests rejects a fair coin."""
    unrejected_pmf = compute_binomial_pmf(n.planned, 0.5) * ~find_rejection_region(n.planned)
    final_pmf = np.convolve(unrejected_pmf, compute_binomial_pmf(n.extra, 0.5))
    return final_pmf[find_rejection_region(n.planned + n.extra)].sum()


PROBLEM_3 = Problem(
    title="just a few more",
    section="08-peeking.html#the-exact-type-i-error-rate",
    statement="""
    A researcher plans `planned` flips and the two-sided exact binomial test at the 5% level. If it
    rejects the fair coin, she stops and publishes. If not, she makes `extra` more flips, tests all
    of her flips together in the same way, and publishes if that test rejects. She never tests a
    third time. The coin is exactly fair. Use sums, with no simulation.

    - `at_first_look`: what is the probability that she publishes after the planned flips?
    - `in_all`: what is the probability that she publishes at all?
    """,
    numbers={"planned": range(60, 121), "extra": range(20, 51)},
    answers=[
        Answer(
            "at_first_look",
            "probability",
            key=lambda n: compute_type_i_error_rate(n.planned),
            mistakes={
                "That is the significance level, an upper limit. Counts are discrete, so the "
                "actual type I error rate is lower.": lambda n: 0.05,
                "That is one tail of the two.": lambda n: compute_type_i_error_rate(n.planned) / 2,
            },
        ),
        Answer(
            "in_all",
            "probability",
            key=lambda n: compute_type_i_error_rate(n.planned) + prob_second_stage_rejects(n),
            mistakes={
                "That adds the two tests' type I error rates, and so counts twice the cases in "
                "which both reject.": lambda n: sum(list_error_rates(n)),
                "That treats the two tests as independent, but they share the planned flips.": (
                    lambda n: 1 - prod(1 - error_rate for error_rate in list_error_rates(n))
                ),
                "That is the last test alone. She may have stopped before it.": (
                    lambda n: compute_type_i_error_rate(n.planned + n.extra)
                ),
                "That is what the second look adds. Add the first.": prob_second_stage_rejects,
            },
        ),
    ],
    solution="""
    first, more = np.arange(planned + 1)[:, None], np.arange(extra + 1)
    weights = binom.pmf(first, planned, 0.5) * binom.pmf(more, extra, 0.5)
    early = lib.exact_test(first, planned).pvalue <= 0.05
    late = lib.exact_test(first + more, planned + extra).pvalue <= 0.05
    at_first_look = (weights * early).sum()
    in_all = (weights * (early | late)).sum()
    """,
)


def compute_e_process(n: Numbers) -> list[float]:
    """Return the Bayes factor, uniform prior over p = 0.5, before any flips and after each one."""
    prefixes = [n.sequence[:length] for length in range(len(n.sequence) + 1)]
    return [any_p_over_fair(prefix.count("H"), len(prefix)) for prefix in prefixes]


def build_sequence_choices(*length_options: Iterable[int]) -> OneOf:
    """Return sequences of alternating H and T runs. An argument lists one run's lengths."""
    runs = [
        ["HT"[index % 2] * length for length in lengths]
        for index, lengths in enumerate(length_options)
    ]
    return OneOf(*map("".join, product(*runs)))


PROBLEM_4 = Problem(
    title="a p-value that may be watched (challenge)",
    section="08-peeking.html#ville-s-inequality",
    statement="""
    The e-process of chapter 8 starts at 1. After each flip, it equals the Bayes factor, biased
    over fair, with the uniform prior. At the level $\\alpha$, you may reject the fair coin if the
    e-process has *ever* been $1 / \\alpha$ or more, from the first flip on. So a sequence of flips
    has a smallest $\\alpha$ at which you could have rejected. By Ville's inequality, this number is
    a valid p-value under optional stopping.

    Write a function that takes a string such as `"HHTH"` and returns that smallest $\\alpha$. If
    the e-process never exceeds 1, return 1.
    """,
    cases=[
        {"sequence": build_sequence_choices(range(2, 8), [1], range(5, 11), [4], [1], [3])},
        {"sequence": build_sequence_choices([1], range(3, 9), [1], range(4, 10))},
        {"sequence": "HTTHHTHTTH"},
    ],
    answers=[
        Answer(
            "watched_pvalue",
            "probability",
            key=lambda n: 1 / max(compute_e_process(n)),
            mistakes={
                "That uses the final value of the e-process. You could have stopped at its "
                "maximum.": lambda n: min(1, 1 / compute_e_process(n)[-1]),
                "That uses the final value of the e-process, and can exceed 1.": (
                    lambda n: 1 / compute_e_process(n)[-1]
                ),
                "That is the maximum of the e-process. For which alpha does it equal 1 / alpha?": (
                    lambda n: max(compute_e_process(n))
                ),
            },
        )
    ],
    solution="""
    def watched_pvalue(sequence):
        posterior, e_value, max_e_value = lib.Beta(), 1, 1
        for side in sequence:
            e_value *= 2 * (posterior.mean() if side == "H" else 1 - posterior.mean())
            posterior = posterior.update(int(side == "H"), 1)
            max_e_value = max(max_e_value, e_value)
        return 1 / max_e_value
    """,
)

PROBLEM_5 = InWords(
    title="the dashboard",
    statement="""
    A factory's dashboard tests the proportion of defects against its usual value every hour, using
    all the parts made so far this year, and turns red when the p-value is under 0.05. The manager
    says: "If nothing has changed, there is only a 5% probability that it turns red this year. And
    if you are worried, we can switch to a 95% credible interval, since Bayesians may check the data
    at any time."

    In three to five sentences, answer both of her claims. Then say what you would put on the
    dashboard, and what it would cost.
    """,
    look_for="""
    - The 5% is for one look, fixed in advance. Each further look can also reject, so the type I
      error rate over a year is much higher.
    - A credible interval excludes the usual value at nearly the same times. The posterior stays
      valid, but it does not guarantee a type I error rate.
    - A remedy and its cost: a confidence sequence, which is wider; an e-process, which has less
      power; or a group sequential design, with a few planned looks at a stricter level.
    """,
)

SHEET = Sheet(
    title="sample size and optional stopping",
    introduction="""
    These problems need chapters [7](07-how-many-flips.ipynb) and [8](08-peeking.ipynb).
    """,
    problems=[PROBLEM_1, PROBLEM_2, PROBLEM_3, PROBLEM_4, PROBLEM_5],
)
