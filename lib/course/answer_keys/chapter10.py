"""Answer keys for chapter 10: comparing two proportions."""

from collections.abc import Sequence
from itertools import permutations
from math import exp, log

import numpy as np
from scipy.special import betainc, betaincinv, betaln
from scipy.stats import betabinom, chi2_contingency, fisher_exact, norm

from lib.course.answer_spec import AnswerSpec
from lib.stats.beta import Beta

# Exercise 10.2: visitors who do and do not buy, on the new page and the old page.
SALES_TABLE = [[124, 1876], [100, 1900]]
# The two-sample z-test equals the chi-squared test of the two-by-two table.
SALES_PVALUE = chi2_contingency(SALES_TABLE, correction=False).pvalue
MIDPOINTS = (np.arange(20_000) + 0.5) / 20_000  # of equal bins from 0 to 1
P_GRID = np.linspace(0, 1, 20_001)


def compute_prob_greater(heads: int, tails: int, other_heads: int, other_tails: int) -> float:
    """Return P(p > the other coin's p), which for uniform priors is a beta-binomial cdf."""
    return betabinom.cdf(heads, heads + tails + 1, other_heads + 1, other_tails + 1)


def compute_prob_ratio_above(x: Beta, y: Beta, factor: float = 1) -> float:
    """Return P(x > factor * y), averaged over the quantiles of y."""
    threshold = np.minimum(factor * betaincinv(y.a, y.b, MIDPOINTS), 1)
    return 1 - betainc(x.a, x.b, threshold).mean()


def compute_log_bayes_factor(heads: int, flips: int) -> float:
    """Return the log Bayes factor of a uniform prior against p = 0.5."""
    return betaln(heads + 1, flips - heads + 1) - flips * log(0.5)


def compute_losses(posteriors: Sequence[Beta]) -> list[float]:
    """Return each option's expected loss: the integral of P(its p < t < the highest p) over t."""
    cdfs = [betainc(posterior.a, posterior.b, P_GRID) for posterior in posteriors]
    return [float(np.trapezoid(cdf - np.prod(cdfs, axis=0), P_GRID)) for cdf in cdfs]


def compute_gaps_to_best_mean(posteriors: Sequence[Beta]) -> list[float]:
    means = [float(posterior.mean()) for posterior in posteriors]
    return [max(means) - mean for mean in means]


def compute_pairwise_losses(posteriors: Sequence[Beta]) -> np.ndarray:
    """Return one row per option: its expected loss against each other option."""
    pairs = permutations(posteriors, 2)
    return np.reshape([compute_losses(pair)[0] for pair in pairs], (len(posteriors), -1))


# Exercise 10.4: do two people, Larwood and Ku, have different probabilities of heads?
LARWOOD_LOG_FACTOR = compute_log_bayes_factor(heads=10_231, flips=20_000)
KU_LOG_FACTOR = compute_log_bayes_factor(heads=10_014, flips=20_000)
POOLED_LOG_FACTOR = compute_log_bayes_factor(heads=10_231 + 10_014, flips=40_000)
# The log Bayes factor of two separate values of p against one shared p.
LOG_FACTOR = LARWOOD_LOG_FACTOR + KU_LOG_FACTOR - POOLED_LOG_FACTOR

EXERCISES = {
    "10.1": AnswerSpec(
        expected=compute_prob_greater(heads=18, tails=22, other_heads=9, other_tails=21),
        mistakes={
            "That is the probability that the steel pin has the higher p.": (
                compute_prob_greater(heads=9, tails=21, other_heads=18, other_tails=22)
            ),
            "That treats the steel pin's sample proportion as its p. Both are uncertain.": (
                Beta(19, 23).prob_between(9 / 30, 1)
            ),
            "That treats the brass pin's sample proportion as its p. Both are uncertain.": (
                Beta(10, 22).prob_between(0, 18 / 40)
            ),
            "That is the size of the difference. How probable is it to be above 0?": (
                19 / 42 - 10 / 32
            ),
            "That is Fisher's p-value. The question asks about the two posteriors.": (
                fisher_exact([[18, 22], [9, 21]]).pvalue
            ),
            "That leaves out the priors. The uniform prior is Beta(1, 1).": (
                compute_prob_greater(heads=17, tails=21, other_heads=8, other_tails=20)
            ),
            "It looks as if the point-down drops were passed as flips. Flips counts every drop.": (
                compute_prob_greater(heads=18, tails=22 - 18, other_heads=9, other_tails=21 - 9)
            ),
            "That adds all the drops to b. Only the point-down ones go there.": (
                compute_prob_greater(heads=18, tails=40, other_heads=9, other_tails=30)
            ),
            "That comes from a z-test. With so few drops, the posteriors give another answer.": (
                1 - chi2_contingency([[18, 22], [9, 21]], correction=False).pvalue / 2
            ),
        },
    ),
    "10.2": AnswerSpec(
        expected=SALES_PVALUE,
        mistakes={
            "That is the analyst's own figure. How well do we know the old page's p?": (
                2 * norm.sf(0.012 / np.sqrt(0.05 * 0.95 / 2000))
            ),
            "That is one side only.": SALES_PVALUE / 2,
            "That adds the two standard errors, or tests one page against the pooled rate. "
            "Take the difference of the proportions, and add the variances.": (
                2 * norm.sf(0.012 / (2 * np.sqrt(0.056 * 0.944 / 2000)))
            ),
            "A p-value cannot exceed 1. Take the tail beyond the absolute value of z.": (
                2 - SALES_PVALUE
            ),
            "That gives each page its own proportion in the standard error. Pool them.": (
                2 * norm.sf(0.012 / np.sqrt((0.05 * 0.95 + 0.062 * 0.938) / 2000))
            ),
            "That is from Fisher's test. Use the z-test.": fisher_exact(SALES_TABLE).pvalue,
            "That has a continuity correction. Use the plain z-test.": (
                chi2_contingency(SALES_TABLE).pvalue
            ),
            "That treats the new page's p as known. Both are estimates.": (
                2 * norm.sf(0.012 / np.sqrt(0.062 * 0.938 / 2000))
            ),
            "That is the z-score. Now find its p-value.": norm.isf(SALES_PVALUE / 2),
            "That is the z-score. Find the p-value from its absolute value.": (
                norm.ppf(SALES_PVALUE / 2)
            ),
        },
    ),
    "10.3": AnswerSpec(
        expected=compute_prob_ratio_above,
        mistakes={
            "That ignores the factor.": lambda x, y, factor: compute_prob_ratio_above(x, y),
            "The factor is on the wrong side. A larger one should be harder to beat.": (
                lambda x, y, factor: compute_prob_ratio_above(x, y, 1 / factor)
            ),
            "That is the probability that the first falls short.": (
                lambda *args: 1 - compute_prob_ratio_above(*args)
            ),
            "That treats the second p as known to equal its mean. Both are uncertain.": (
                lambda x, y, factor: x.prob_between(factor * y.mean(), 1)
            ),
            "That scales a shape parameter, which is not the same as scaling p.": (
                lambda x, y, factor: compute_prob_ratio_above(x, Beta(factor * y.a, y.b))
            ),
            "That counts every bin equally. Weight each by its probability.": (
                lambda x, y, factor: betainc(y.a, y.b, MIDPOINTS / factor).mean()
            ),
        },
        test_cases=[
            (Beta(8, 4), Beta(5, 7), 1),
            (Beta(30, 70), Beta(12, 88), 2),
            (Beta(20, 180), Beta(18, 182), 1.25),
        ],
        # Loose enough for any reasonable number of bins.
        tolerance=0.005,
    ),
    "10.4": AnswerSpec(
        expected=exp(LOG_FACTOR),
        mistakes={
            "That is same over different.": exp(-LOG_FACTOR),
            "That is the logarithm of the Bayes factor.": LOG_FACTOR,
            "That compares different with both being exactly a half. A shared p may be anything.": (
                exp(LARWOOD_LOG_FACTOR + KU_LOG_FACTOR)
            ),
            "That adds the flippers' Bayes factors. They multiply, so it is their logs that add.": (
                (exp(LARWOOD_LOG_FACTOR) + exp(KU_LOG_FACTOR)) / exp(POOLED_LOG_FACTOR)
            ),
            "That multiplies the logarithms. To multiply two factors, add their logarithms.": (
                exp(LARWOOD_LOG_FACTOR * KU_LOG_FACTOR - POOLED_LOG_FACTOR)
            ),
            "That sets Larwood against Ku. Under same, their flips make one count.": (
                exp(LARWOOD_LOG_FACTOR - KU_LOG_FACTOR)
            ),
            "That divides the logarithms. To divide two factors, subtract their logarithms.": (
                (LARWOOD_LOG_FACTOR + KU_LOG_FACTOR) / POOLED_LOG_FACTOR
            ),
        },
    ),
    "10.5": AnswerSpec(
        expected=compute_losses,
        mistakes={
            "That uses the highest mean, not the mean of the highest. Even the leader can lose.": (
                compute_gaps_to_best_mean
            ),
            "Those have the wrong sign. A loss is the highest p minus the chosen one.": (
                lambda posteriors: [-loss for loss in compute_losses(posteriors)]
            ),
            "That takes the best other option alone. Any of them may turn out to be the highest.": (
                lambda posteriors: compute_pairwise_losses(posteriors).max(axis=1)
            ),
            "That adds a loss for each other option. Only the highest of them counts.": (
                lambda posteriors: compute_pairwise_losses(posteriors).sum(axis=1)
            ),
            "Those are for 10,000 views. Give the loss for one.": (
                lambda posteriors: [10_000 * loss for loss in compute_losses(posteriors)]
            ),
        },
        test_cases=[
            ([Beta(8, 4), Beta(5, 7)],),
            ([Beta(12, 90), Beta(15, 85), Beta(3, 20)],),
            ([Beta(1, 1)] * 4,),
        ],
        tolerance=0.005,
    ),
}
