"""Answer keys for chapter 4: the z-test and the exact binomial test."""

from math import comb, erfc, sqrt

from lib.course.answer_spec import AnswerSpec
from lib.stats.hypothesis_tests import z_test


def sum_upper_tail(heads: int, flips: int) -> float:
    """Return P(X >= heads) for a fair coin."""
    return sum(comb(flips, count) for count in range(heads, flips + 1)) / 2**flips


def compute_doubled_sf(z: float) -> float:
    """Return 2 * P(Z > z), which exceeds 1 if `z` is negative."""
    return erfc(z / sqrt(2))


def compute_pvalue(excess_heads: float, flips: int, p: float) -> float:
    """Return the z-test's two-sided p-value for `excess_heads` above the expected count."""
    return compute_doubled_sf(excess_heads / sqrt(flips * p * (1 - p)))


def compute_corrected_pvalue(heads: int, flips: int, p0: float) -> float:
    return float(z_test(heads, flips, p0, continuity=True).pvalue)


def compute_familywise_rate(alpha: float, test_count: int = 30) -> float:
    return 1 - (1 - alpha) ** test_count


# Exercise 4.4: the type I error rate of the exact test of 20 flips.
ERROR_RATE = 2 * sum_upper_tail(heads=15, flips=20)

EXERCISES = {
    "4.1": AnswerSpec(
        expected=tuple(z_test(heads=44, flips=100)),
        mistakes={
            "That p-value covers one side, and the question asks for two.": (
                tuple(z_test(heads=44, flips=100, alternative="less"))
            ),
            "It looks as if the tails were passed as flips. Flips counts every toss.": (
                tuple(z_test(heads=44, flips=56))
            ),
            "A p-value cannot be above 1. Which tail does norm.sf give for a negative z?": (
                (-1.2, compute_doubled_sf(z=-1.2))
            ),
            "The size is right. What sign has z when the heads are fewer than expected?": (
                tuple(z_test(heads=56, flips=100))
            ),
            "That uses the continuity correction, which the question excludes.": (
                tuple(z_test(heads=44, flips=100, continuity=True))
            ),
            "That p-value is the exact binomial test's. Use the normal curve.": (
                (-1.2, 2 * sum_upper_tail(heads=56, flips=100))
            ),
            "That takes the variance from the sample proportion. What does a p-value suppose?": (
                (-6 / sqrt(44 * 0.56), compute_pvalue(excess_heads=6, flips=100, p=0.44))
            ),
            "That divides by the variance. Take its square root.": (
                (-6 / 25, compute_doubled_sf(z=6 / 25))
            ),
            "Give the z-score first.": (compute_doubled_sf(z=1.2), -1.2),
        },
    ),
    "4.2": AnswerSpec(
        expected=sum_upper_tail(heads=14, flips=20),
        mistakes={
            "That is his own figure. Which counts does it add up?": sum_upper_tail(15, 20),
            "That covers two sides, and you agreed on one.": 2 * sum_upper_tail(heads=14, flips=20),
            "That is the probability of exactly his score. A p-value includes higher scores.": (
                comb(20, 14) / 2**20
            ),
            "That moves the start of the tail the wrong way.": sum_upper_tail(heads=16, flips=20),
            "That starts the tail too low, and includes 13.": sum_upper_tail(heads=13, flips=20),
            "That is the probability of fewer than 14. Which side shows skill?": (
                1 - sum_upper_tail(heads=14, flips=20)
            ),
            "That is the normal curve's tail. Add up the binomial probabilities.": (
                compute_pvalue(excess_heads=4, flips=20, p=0.5) / 2
            ),
            "That is the corrected z-test, which comes close. Add up the binomial probabilities.": (
                compute_pvalue(excess_heads=3.5, flips=20, p=0.5) / 2
            ),
            "That is the probability of 14 or fewer. A better score is the more extreme one.": (
                1 - sum_upper_tail(heads=15, flips=20)
            ),
        },
    ),
    "4.3": AnswerSpec(
        expected=compute_corrected_pvalue,
        test_cases=[
            (140, 250, 0.5),
            (44, 100, 0.5),
            (125, 250, 0.5),
            (30, 125, 1 / 6),
            (12, 200, 0.1),
            (17, 100, 1 / 6),
        ],
        mistakes={
            "That is the z-test without the continuity correction.": (
                lambda heads, flips, p0: z_test(heads, flips, p0).pvalue
            ),
            "It goes above 1 when the count is about as expected. Can a distance be negative?": (
                lambda heads, flips, p0: compute_pvalue(abs(heads - flips * p0) - 0.5, flips, p0)
            ),
            "That takes the variance from the sample proportion. What does a p-value suppose?": (
                lambda heads, flips, p0: compute_pvalue(
                    max(abs(heads - flips * p0) - 0.5, 0), flips, heads / flips
                )
            ),
            "Within half a head of the expected count, the distance should stop at 0.": (
                lambda heads, flips, p0: compute_pvalue(
                    abs(abs(heads - flips * p0) - 0.5), flips, p0
                )
            ),
            "That covers one side, and the question asks for two.": (
                lambda heads, flips, p0: compute_corrected_pvalue(heads, flips, p0) / 2
            ),
            "Below the expected count, taking off half a head moves away from the mean.": (
                lambda heads, flips, p0: compute_pvalue(abs(heads - 0.5 - flips * p0), flips, p0)
            ),
            "That rounds the expected count, which need not be a whole number.": (
                lambda heads, flips, p0: compute_pvalue(
                    max(abs(heads - round(flips * p0)) - 0.5, 0), flips, p0
                )
            ),
            "For 17 heads in 100 against 1/6, the correction passes the expected count.": (
                lambda heads, flips, p0: (
                    1.0
                    if heads == flips * p0
                    else compute_pvalue(abs(abs(heads - flips * p0) - 0.5), flips, p0)
                )
            ),
            "That supposes a fair coin, whichever p0 is passed.": (
                lambda heads, flips, p0: compute_corrected_pvalue(heads, flips, p0=0.5)
            ),
            "Try 17 heads in 100 against 1/6, a third of a head from the expected count.": (
                lambda heads, flips, p0: (
                    1.0
                    if heads == flips * p0
                    else compute_pvalue(abs(heads - flips * p0) - 0.5, flips, p0)
                )
            ),
            "That moves half a head away from the expected count. Move towards it.": (
                lambda heads, flips, p0: compute_pvalue(abs(heads - flips * p0) + 0.5, flips, p0)
            ),
            "The standard deviation is a fair coin's, whichever p0 is passed.": (
                lambda heads, flips, p0: compute_pvalue(
                    max(abs(heads - flips * p0) - 0.5, 0), flips, p=0.5
                )
            ),
            "That p-value covers one side. Double it before you cap it at 1.": (
                lambda heads, flips, p0: (
                    compute_pvalue(abs(heads - flips * p0) - 0.5, flips, p0) / 2
                )
            ),
        },
    ),
    "4.4": AnswerSpec(
        expected=compute_familywise_rate(ERROR_RATE),
        mistakes={
            "That uses exactly 5% for each student. Which counts does the test reject?": (
                compute_familywise_rate(alpha=0.05)
            ),
            "That is the probability for one student. Now take the whole class.": ERROR_RATE,
            "That is the expected number of type I errors. How probable is it that none occur?": (
                30 * ERROR_RATE
            ),
            "That is the probability that nobody rejects.": 1 - compute_familywise_rate(ERROR_RATE),
            "That counts the type I errors on one side only.": (
                compute_familywise_rate(sum_upper_tail(heads=15, flips=20))
            ),
            "That leaves out the first count that is rejected on each side.": (
                compute_familywise_rate(2 * sum_upper_tail(heads=16, flips=20))
            ),
            "Does the test reject 14 heads? Its p-value covers both sides.": (
                compute_familywise_rate(2 * sum_upper_tail(heads=14, flips=20))
            ),
            "That is for 20 students. How many are there?": (
                compute_familywise_rate(ERROR_RATE, test_count=20)
            ),
            "That is the probability that exactly one rejects. Two or more count as well.": (
                30 * ERROR_RATE * (1 - ERROR_RATE) ** 29
            ),
        },
    ),
    "4.5": AnswerSpec(
        # 8 heads and 2 tails: one observer planned 10 flips, and one stopped at the second tail.
        # Before the second tail, k heads can occur in k + 1 orders.
        expected=(sum_upper_tail(8, 10), 1 - sum((k + 1) / 2 ** (k + 2) for k in range(8))),
        mistakes={
            "The first is right. The second observer might have stopped sooner or later than 10.": (
                (sum_upper_tail(heads=8, flips=10), sum_upper_tail(heads=8, flips=10))
            ),
            "The second is the probability of exactly 8 heads. Include the longer waits too.": (
                (sum_upper_tail(heads=8, flips=10), 9 / 2**10)
            ),
            "Those tails leave out the result that was seen.": (
                (sum_upper_tail(heads=9, flips=10), sum_upper_tail(heads=9, flips=9))
            ),
            "Those are doubled, and both tests are one-sided.": (
                (2 * sum_upper_tail(heads=8, flips=10), 2 * sum_upper_tail(heads=8, flips=9))
            ),
            "Put the observer who planned 10 flips first.": (
                (sum_upper_tail(heads=8, flips=9), sum_upper_tail(heads=8, flips=10))
            ),
            "Those are for exactly the observed result. A p-value is a tail.": (
                (comb(10, 8) / 2**10, 9 / 2**10)
            ),
            "The first is right. The second leaves out 8 heads itself.": (
                (sum_upper_tail(heads=8, flips=10), sum_upper_tail(heads=9, flips=10))
            ),
        },
    ),
}
