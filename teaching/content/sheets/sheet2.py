"""Homework 2, on chapters 3 and 4.

`n` has one student's parameters, drawn from `numbers` or `cases`. `key` computes the correct
answer, and `mistakes` maps hints to wrong ones. InWords is free text, with the rubric `look_for`.
Each range, OneOf or `hundredths` (a range divided by 100) is replaced by one seeded choice from it.
A problem with `cases` asks for a function, and each case is one set of test arguments.
"""

from math import sqrt

import numpy as np
from scipy.special import bdtrc, betaincc, betaincinv, ndtr, ndtri

from teaching.bank import hundredths
from teaching.draws import OneOf
from teaching.homework.formulas import GRID_SIZES, compute_grid_posterior
from teaching.homework.problem import Answer, InWords, Numbers, Problem, Sheet

PROBLEM_1 = Problem(
    title="what did she believe before?",
    section="03-conjugate-beta.html#why-the-counts-just-add",
    statement="""
    A colleague started from a Beta prior, saw `heads` heads in `flips` flips, and ended with the
    posterior Beta(`a`, `b`). She has not told you her prior, but you can calculate it.

    - `prior_mean`: before the flips, what probability did she give to the first one landing heads?
    - `prior_weight`: her posterior mean is a weighted average of her prior mean and the sample
      proportion. What fraction of the weight, from 0 to 1, goes to the prior mean?
    """,
    numbers={
        "heads": range(21, 27),
        "flips": range(32, 38),
        "a": range(31, 40),
        "b": range(44, 53),
    },
    answers=[
        Answer(
            "prior_mean",
            "probability",
            key=lambda n: (n.a - n.heads) / (n.a + n.b - n.flips),
            mistakes={
                "That subtracts all the flips from b. Only the tails were added to it.": (
                    lambda n: (n.a - n.heads) / (n.a - n.heads + n.b - n.flips)
                ),
                "That is her posterior mean. Subtract the observed counts first.": (
                    lambda n: n.a / (n.a + n.b)
                ),
                "That is the mode of her prior. The probability of heads is the mean.": (
                    lambda n: (n.a - n.heads - 1) / (n.a + n.b - n.flips - 2)
                ),
            },
        ),
        Answer(
            "prior_weight",
            "probability",
            key=lambda n: 1 - n.flips / (n.a + n.b),
            mistakes={
                "That is the weight of the sample proportion.": lambda n: n.flips / (n.a + n.b),
                "That treats a + b as the concentration of her prior. It already includes the "
                "flips.": lambda n: (n.a + n.b) / (n.a + n.b + n.flips),
            },
        ),
    ],
    solution="""
    prior = lib.Beta(a - heads, b - (flips - heads))
    prior_mean = prior.mean()
    p_hat = heads / flips
    prior_weight = (lib.Beta(a, b).mean() - p_hat) / (prior_mean - p_hat)
    """,
)


def posterior_ppf(n: Numbers, probability: float) -> float:
    return betaincinv(n.sprouted + 1, n.failed + 1, probability)


def matches_grid_quantile(n: Numbers, value: float) -> bool:
    """Return whether `value` is the posterior's 10% quantile on a grid of 101 or 1,001 points."""
    trials = n.sprouted + n.failed
    cdfs = [compute_grid_posterior(n.sprouted, trials, size).cumsum() for size in GRID_SIZES[:2]]
    quantiles = [np.searchsorted(cdf, 0.1) / (len(cdf) - 1) for cdf in cdfs]
    return any(abs(value - quantile) < 1e-9 for quantile in quantiles)


PROBLEM_2 = Problem(
    title="what to print on the packet",
    section="03-conjugate-beta.html#two-kinds-of-interval",
    statement="""
    A gardener sows a sample of her own seed. She finds that `sprouted` seeds sprout and `failed` do
    not. Let $p$ be the probability that a seed sprouts, and start from the uniform prior. She wants
    to print "at least so many per cent of these seeds will sprout" on her packets.

    - `claim_holds`: she would like to print the proportion `claim`. What is the probability that
      $p$ is at least that high? Find it exactly, with no grid.
    - `safe_claim`: what is the highest proportion that she could print, with a posterior
      probability of 90% that $p$ is at least that high? This is a one-sided bound: it does not
      matter how far *above* her claim $p$ is.
    """,
    numbers={"sprouted": range(38, 58), "failed": range(8, 16), "claim": hundredths(76, 84)},
    answers=[
        Answer(
            "claim_holds",
            "probability",
            key=lambda n: betaincc(n.sprouted + 1, n.failed + 1, n.claim),
            mistakes={
                "That uses the number of seeds sown as the number of failures.": (
                    lambda n: betaincc(n.sprouted + 1, n.sprouted + n.failed + 1, n.claim)
                ),
                "That leaves out the prior, which adds 1 to each count.": (
                    lambda n: betaincc(n.sprouted, n.failed, n.claim)
                ),
            },
        ),
        Answer(
            "safe_claim",
            "probability",
            key=lambda n: posterior_ppf(n, 0.1),
            mistakes={
                "That is the lower limit of a two-sided 90% interval, which has only 5% below "
                "it. A one-sided bound has all 10% below it.": lambda n: posterior_ppf(n, 0.05),
                "The probability is 90% that p is below that value. She needs it to be above.": (
                    lambda n: posterior_ppf(n, 0.9)
                ),
                "That is the posterior mean. The probability that p is above it is only about "
                "0.5.": lambda n: (n.sprouted + 1) / (n.sprouted + n.failed + 2),
            },
            accepts=matches_grid_quantile,  # A grid approximation is also correct.
        ),
    ],
    solution="""
    posterior = lib.Beta(1, 1).update(sprouted, sprouted + failed)
    claim_holds = posterior.prob_between(claim, 1)
    safe_claim = posterior.credible_interval(0.8)[0]  # which leaves 10% below it
    """,
)


def compute_z_score(n: Numbers, p0: float = 1 / 3, variance_p: float = 1 / 3) -> float:
    """Return the z-score against `p0`, with the binomial variance at p = `variance_p`."""
    return (n.right - n.tasters * p0) / sqrt(n.tasters * variance_p * (1 - variance_p))


PROBLEM_3 = Problem(
    title="find the mistake",
    section="04-z-test.html#the-z-score-and-the-p-value",
    statement="""
    A brewer changes his recipe, and wants to know whether anyone can taste the difference. Each of
    `tasters` people gets three glasses, two of the old beer and one of the new, and must choose the
    glass that is different. Only doing *better* than guessing would count, so he chooses a
    one-sided test in advance. Then `right` of them choose the correct glass, and he runs this:

    ```python
    p_hat = right / tasters
    z = (p_hat - 0.5) / np.sqrt(p_hat * (1 - p_hat) / tasters)
    ```

    "Not significant," he says. There are two mistakes in his second line.

    - `z`: correct both, and give the z-score, with no continuity correction.
    - `pvalue`: give the p-value of the *exact binomial* test, for his one-sided alternative
      hypothesis.
    """,
    numbers=OneOf(
        *[
            {"right": range(2 * tasters // 5 + 1, tasters // 2 + 1), "tasters": tasters}
            for tasters in range(41, 100, 2)
        ]
    ),
    answers=[
        Answer(
            "z",
            "number",
            key=compute_z_score,
            mistakes={
                "The null value is correct, but the standard error must also use the null value.": (
                    lambda n: compute_z_score(n, variance_p=n.right / n.tasters)
                ),
                "That tests p = 0.5. What is the probability of guessing the correct glass out "
                "of three?": lambda n: compute_z_score(n, p0=0.5, variance_p=0.5),
                "The numerator is correct, but the standard error is that of a fair coin.": (
                    lambda n: compute_z_score(n, variance_p=0.5)
                ),
            },
        ),
        Answer(
            "pvalue",
            "probability",
            key=lambda n: bdtrc(n.right - 1, n.tasters, 1 / 3),
            mistakes={
                "That tail leaves out the observed count.": (
                    lambda n: bdtrc(n.right, n.tasters, 1 / 3)
                ),
                "That comes from the normal approximation. Sum the binomial probabilities.": (
                    lambda n: ndtr(-compute_z_score(n))
                ),
                "That doubles the tail. His test is one-sided.": (
                    lambda n: 2 * bdtrc(n.right - 1, n.tasters, 1 / 3)
                ),
                "That tests p = 0.5, but a guess is correct with probability 1/3.": (
                    lambda n: bdtrc(n.right - 1, n.tasters, 0.5)
                ),
            },
        ),
    ],
    solution="""
    z = lib.z_test(right, tasters, p0=1 / 3).statistic
    pvalue = lib.exact_test(right, tasters, p0=1 / 3, alternative="greater").pvalue
    """,
)


def find_critical_value(n: Numbers, alpha_scale: float = 1) -> int:
    """Return the smallest score k for which P(score >= k) is at most `alpha_scale * alpha`."""
    tail_probabilities = bdtrc(np.arange(-1, n.questions), n.questions, 1 / n.options)
    return int(np.sum(tail_probabilities > alpha_scale * n.alpha))


def approximate_critical_value(n: Numbers) -> float:
    p0 = 1 / n.options
    return np.ceil(n.questions * p0 - ndtri(n.alpha) * sqrt(n.questions * p0 * (1 - p0)))


PROBLEM_4 = Problem(
    title="a pass mark that guessing cannot reach (challenge)",
    section="04-z-test.html#the-exact-binomial-test",
    statement="""
    An exam has `questions` questions, each with `options` options of which one is right. A student
    passes by getting the pass mark *or more*. You want someone who guesses every answer to pass
    with a probability of at most `alpha`.

    Write a function that returns the lowest pass mark that meets this condition, using exact
    binomial probabilities. It is the critical value of a one-sided test. In a very short exam, the
    probability of guessing every answer correctly may exceed `alpha`. In that case, return
    `questions + 1`, a mark that nobody can reach.
    """,
    cases=[
        {"questions": range(20, 61), "options": range(3, 6), "alpha": OneOf(0.05, 0.01)},
        {"questions": range(70, 121), "options": 2, "alpha": OneOf(0.1, 0.02)},
        {"questions": range(2, 5), "options": 2, "alpha": 0.05},
        {"questions": 12, "options": 5, "alpha": 0.001},
        {"questions": 100, "options": 4, "alpha": 0.05},
    ],
    answers=[
        Answer(
            "pass_mark",
            "whole number",
            key=find_critical_value,
            mistakes={
                "Each mark is one too low. 1 - cdf(k) is the probability of more than k.": (
                    lambda n: find_critical_value(n) - 1
                ),
                "That divides alpha between two tails. Only high scores pass.": (
                    lambda n: find_critical_value(n, alpha_scale=0.5)
                ),
                "That uses the normal approximation, which is inaccurate for a short exam.": (
                    approximate_critical_value
                ),
                "Check the exam that is so short that no possible mark meets the condition.": (
                    lambda n: min(find_critical_value(n), n.questions)
                ),
            },
        )
    ],
    solution="""
    def pass_mark(questions, options, alpha):
        for mark in range(questions + 1):
            if binom.pmf(range(mark, questions + 1), questions, 1 / options).sum() <= alpha:
                return mark
        return questions + 1
    """,
)

PROBLEM_5 = InWords(
    title="a letter to the editor",
    statement="""
    A newspaper has a new coin flipped 40,000 times, a number fixed in advance. It lands heads
    50.55% of the time, and the two-sided p-value is 0.03. The story says: "Scientists find new coin
    is seriously biased. There is only a 3% probability that it is fair."

    Each of those two sentences claims something that the p-value does not show. In three to five
    sentences, say what is wrong with each, and say what the 0.03 does mean.
    """,
    look_for="""
    - The meaning: a fair coin would give a count at least this far from half, on either side, in
      about 3% of such experiments.
    - The 3% assumes that the coin is fair, so it is not the probability that it is. That would need
      a prior and an alternative hypothesis.
    - A p-value is not an effect size. The estimated bias is about half a percentage point, and is
      significant only because the sample is large.
    """,
)

SHEET = Sheet(
    title="the Beta and the z-test",
    introduction="""
    These problems need chapters [3](03-conjugate-beta.ipynb) and [4](04-z-test.ipynb).
    """,
    problems=[PROBLEM_1, PROBLEM_2, PROBLEM_3, PROBLEM_4, PROBLEM_5],
)
