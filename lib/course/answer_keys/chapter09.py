"""Answer keys for chapter 9: runs, streaks and autocorrelation."""

from collections.abc import Sequence
from itertools import pairwise
from math import comb, erfc, sqrt

from lib.course.answer_spec import AnswerSpec
from lib.stats.beta import Beta
from lib.stats.hypothesis_tests import exact_test, z_test

SUCCESSES, FAILURES, RUN_COUNT = 19, 11, 8  # Exercise 9.1: a record of basketball free throws.


def compute_runs_cdf(max_runs: int) -> float:
    """Return the fraction of permutations of the free throws with at most `max_runs` runs."""
    sequence_count = sum(
        comb(SUCCESSES - 1, success_runs - 1) * comb(FAILURES - 1, run_count - success_runs - 1)
        for run_count in range(2, max_runs + 1)
        for success_runs in (run_count // 2, run_count - run_count // 2)
    )
    return sequence_count / comb(SUCCESSES + FAILURES, SUCCESSES)


def compute_streak_probability(length: int, flips: int, p: float = 0.5) -> float:
    """Return P(longest run >= length), by recursion on the flip at which a shorter run ends."""
    # Element i is P(i flips have only runs shorter than `length`, and end in that outcome).
    heads_probs, tails_probs = [1.0], [1.0]
    for end in range(1, flips + 1):
        run_lengths = range(1, min(length, end + 1))
        heads_probs.append(sum(tails_probs[end - k] * p**k for k in run_lengths))
        tails_probs.append(sum(heads_probs[end - k] * (1 - p) ** k for k in run_lengths))
    return 1 - heads_probs[-1] - tails_probs[-1]


def count_repeats(outcomes: Sequence[int]) -> int:
    return sum(before == after for before, after in pairwise(outcomes))


def count_switches(outcomes: Sequence[int]) -> int:
    return len(outcomes) - 1 - count_repeats(outcomes)


def compute_repeat_posterior(outcomes: Sequence[int]) -> Beta:
    return Beta(1 + count_repeats(outcomes), 1 + count_switches(outcomes))


def compute_inflated_pvalue(inflation: float) -> float:
    """Return the p-value of 550 heads in 1,000, with the standard error times `inflation`."""
    z = (550 - 500) / (sqrt(1000) / 2 * inflation)
    return erfc(z / sqrt(2))


RUNS_PVALUE = 2 * compute_runs_cdf(RUN_COUNT)

EXERCISES = {
    "9.1": AnswerSpec(
        expected=(RUN_COUNT, RUNS_PVALUE),
        mistakes={
            "That counts the switches. The first run needs no switch to start it.": (
                (RUN_COUNT - 1, RUNS_PVALUE)
            ),
            "That is one tail. Too many runs would have been a surprise too.": (
                (RUN_COUNT, RUNS_PVALUE / 2)
            ),
            "That p-value asks whether she hits half of the time. Test the order.": (
                (RUN_COUNT, exact_test(SUCCESSES, SUCCESSES + FAILURES).pvalue)
            ),
            "Give the runs first, and then the p-value.": (RUNS_PVALUE, RUN_COUNT),
            "That counts only the runs of hits. A block of misses is a run too.": (
                (RUN_COUNT // 2, RUNS_PVALUE)
            ),
            "That starts a new run at every space. A run can continue across one.": (
                (12, RUNS_PVALUE)
            ),
        },
    ),
    "9.2": AnswerSpec(
        expected=compute_streak_probability(length=8, flips=250),
        mistakes={
            "That is the teacher's figure. Where else could a streak start?": 1 / 128,
            "That leaves out streaks of exactly 8, or else counts only streaks of heads.": (
                compute_streak_probability(length=9, flips=250)
            ),
            "That includes streaks of 7, or else treats overlapping windows as independent.": (
                compute_streak_probability(length=7, flips=250)
            ),
            "That looks like the replicated data, which favour heads. Simulate a fair coin.": (
                compute_streak_probability(length=8, flips=250, p=0.56)
            ),
            "That requires the longest streak to be exactly 8. Longer ones count too.": (
                compute_streak_probability(8, 250) - compute_streak_probability(9, 250)
            ),
        },
        # About five standard errors of a simulation of 10,000 records.
        tolerance=0.04,
    ),
    "9.3": AnswerSpec(
        expected=compute_repeat_posterior,
        mistakes={
            "That has one trial too many. The first flip has nothing to repeat.": (
                lambda outcomes: Beta(1 + count_repeats(outcomes), 2 + count_switches(outcomes))
            ),
            "That is the posterior for the probability of a switch.": (
                lambda outcomes: Beta(1 + count_switches(outcomes), 1 + count_repeats(outcomes))
            ),
            "That is the posterior for the probability of heads. Compare consecutive flips.": (
                lambda outcomes: Beta().update(sum(outcomes), len(outcomes))
            ),
            "That leaves out the prior. The uniform prior is Beta(1, 1).": (
                lambda outcomes: Beta(count_repeats(outcomes), count_switches(outcomes))
            ),
            "That takes a repeat for a switch. There is one switch fewer than there are runs.": (
                lambda outcomes: Beta(count_repeats(outcomes), 2 + count_switches(outcomes))
            ),
            "That compares the first flip with the last, as outcomes[i - 1] does when i is 0.": (
                lambda outcomes: compute_repeat_posterior([outcomes[-1], *outcomes])
            ),
            "That finds no repeats. The check passes a list, and == compares two lists whole.": (
                lambda outcomes: Beta(1, len(outcomes))
            ),
            "That counts only a head after a head. A tail after a tail is a repeat too.": (
                lambda outcomes: Beta().update(sum(map(all, pairwise(outcomes))), len(outcomes) - 1)
            ),
            "That is the posterior's mean. Return the Beta itself.": (
                lambda outcomes: compute_repeat_posterior(outcomes).mean()
            ),
        },
        test_cases=[([1, 1, 1, 0, 0],), ([0, 1, 0, 1, 1, 0, 1],), ([0] * 9 + [1] * 4 + [0],)],
    ),
    # With 80% repeats, the standard error grows by a factor of sqrt(0.8 / 0.2) = 2.
    "9.4": AnswerSpec(
        expected=compute_inflated_pvalue(inflation=2),
        mistakes={
            "That still treats the flips as independent.": compute_inflated_pvalue(inflation=1),
            "That is one side only.": compute_inflated_pvalue(inflation=2) / 2,
            "That is the z-score. Now find its p-value.": 50 / sqrt(1000),
            "That is for 75% repeats. This machine repeats more often.": (
                compute_inflated_pvalue(sqrt(3))
            ),
            "That widens the standard error too much. Did you take the square root?": (
                compute_inflated_pvalue(inflation=4)
            ),
            "That narrows the standard error. Positive autocorrelation makes it larger.": (
                compute_inflated_pvalue(inflation=1 / 2)
            ),
            "That rounds a scaled count. Keep the counts, and change the standard error.": (
                z_test(heads=138, flips=250).pvalue
            ),
            "That truncates a scaled count. Keep the counts, and change the standard error.": (
                z_test(heads=137, flips=250).pvalue
            ),
            "That takes the standard error from the sample proportion. The z-test uses p0.": (
                compute_inflated_pvalue(2 * sqrt(0.55 * 0.45) / 0.5)
            ),
            "That doubles the wrong tail. A p-value cannot be above 1.": (
                2 - compute_inflated_pvalue(inflation=2)
            ),
            "That subtracts half a head. Leave out the continuity correction.": (
                compute_inflated_pvalue(inflation=2 * 50 / 49.5)
            ),
        },
    ),
    "9.5": AnswerSpec(
        expected=compute_streak_probability,
        mistakes={
            "That is the probability of no such streak.": (
                lambda length, flips: 1 - compute_streak_probability(length, flips)
            ),
            "That needs a streak longer than `length`. One of exactly that length counts.": (
                lambda length, flips: compute_streak_probability(length + 1, flips)
            ),
            "That takes one flip too many. The starting array already covers the first.": (
                lambda length, flips: compute_streak_probability(length, flips + 1)
            ),
            "That is the probability of a streak at one position chosen beforehand.": (
                lambda length, flips: 0.5 ** (length - 1)
            ),
            "That treats the windows of `length` flips as independent, but they overlap.": (
                lambda length, flips: 1 - (1 - 0.5 ** (length - 1)) ** (flips - length + 1)
            ),
            "That takes one flip too few. After the first, there are flips - 1 to go.": (
                lambda length, flips: compute_streak_probability(length, flips - 1)
            ),
            "That counts only streaks of heads. Count streaks of either side.": (
                lambda length, flips: compute_streak_probability(length + 1, flips + 1)
            ),
        },
        test_cases=[(2, 3), (3, 3), (4, 10), (6, 100), (10, 250)],
    ),
}
