"""Homework 3, on chapter 5.

`n` has one student's parameters, drawn from `numbers` or `cases`. `key` computes the correct
answer, and `mistakes` maps hints to wrong ones. InWords is free text, with the rubric `look_for`.
`accepts` also allows an approximation on a grid of p, whose point count is one of GRID_SIZES.
`any_p_over_fair` is the Bayes factor of the uniform prior over p = 0.5.
`hundredths` takes the arguments of `range`, and divides each member by 100.
"""

from functools import cache
from itertools import product

import numpy as np
from scipy.special import betainc

from teaching.bank import hundredths
from teaching.draws import OneOf
from teaching.homework.formulas import (
    GRID_SIZES,
    any_p_over_fair,
    compute_grid_posterior,
    matches_any,
    verdict,
)
from teaching.homework.problem import Answer, InWords, Numbers, Problem, Sheet


def compute_dice_factor(n: Numbers, p0: float = 1 / 6) -> float:
    """Return the Bayes factor of p = `loaded` over p = `p0`."""
    return (n.loaded / p0) ** n.sixes * ((1 - n.loaded) / (1 - p0)) ** (n.rolls - n.sixes)


def compute_posterior_odds(n: Numbers) -> float:
    return compute_dice_factor(n) * n.share / (1 - n.share)


def odds_to_probability(odds: float) -> float:
    return odds / (1 + odds)


PROBLEM_1 = Problem(
    title="a rival with a name",
    section="05-is-it-fair.html#fair-as-exactly-a-half",
    statement="""
    A casino learns that a dishonest supplier has added loaded (biased) dice to its stock. They are
    the proportion `share` of all its dice, and each shows a six with probability `loaded`. The rest
    are exactly fair. An inspector takes a die at random, and gets `sixes` sixes in `rolls` rolls.

    - `factor`: what is the Bayes factor, loaded over fair? This alternative hypothesis specifies a
      single $p$, so there is nothing to average.
    - `is_loaded`: what is the probability that this die is loaded?
    """,
    numbers={
        "share": hundredths(4, 13, 2),
        "loaded": hundredths(24, 31, 2),
        "sixes": range(16, 21),
        "rolls": range(54, 66),
    },
    answers=[
        Answer(
            "factor",
            "number",
            key=compute_dice_factor,
            mistakes={
                "That is fair over loaded. Take the reciprocal.": lambda n: (
                    1 / compute_dice_factor(n)
                ),
                "That compares the die with a fair coin. A fair die has p = 1/6.": (
                    lambda n: compute_dice_factor(n, p0=0.5)
                ),
                "That counts only the sixes. The other rolls are evidence too.": (
                    lambda n: (6 * n.loaded) ** n.sixes
                ),
                "That is the posterior odds. A Bayes factor leaves out the prior odds.": (
                    compute_posterior_odds
                ),
            },
        ),
        Answer(
            "is_loaded",
            "probability",
            key=lambda n: odds_to_probability(compute_posterior_odds(n)),
            mistakes={
                "That uses prior odds of 1, but loaded dice are rare.": (
                    lambda n: odds_to_probability(compute_dice_factor(n))
                ),
                "That uses the prior probability as if it were the prior odds.": (
                    lambda n: odds_to_probability(compute_dice_factor(n) * n.share)
                ),
                "That is the posterior odds. Convert it to a probability.": compute_posterior_odds,
            },
        ),
    ],
    solution="""
    factor = binom.pmf(sixes, rolls, loaded) / binom.pmf(sixes, rolls, 1 / 6)
    is_loaded = lib.update(Pmf([1 - share, share], [1 / 6, loaded]), sixes, rolls)[loaded]
    """,
)


def compute_daily_factors(n: Numbers) -> list[float]:
    """Return the Bayes factor, biased over fair, of each day's flips alone."""
    return [any_p_over_fair(heads, n.flips) for heads in (n.first_heads, n.second_heads)]


def compute_pooled_factor(n: Numbers) -> float:
    return any_p_over_fair(n.first_heads + n.second_heads, 2 * n.flips)


PROBLEM_2 = Problem(
    title="find the mistake",
    section="05-is-it-fair.html#fair-as-exactly-a-half",
    statement="""
    A student flips one coin `flips` times on each of two days, and gets `first_heads` and then
    `second_heads` heads. His alternative hypothesis has the uniform prior. "Evidence multiplies,"
    he says, and runs this:

    ```python
    first = np.exp(lib.log_bayes_factor(first_heads, flips))
    second = np.exp(lib.log_bayes_factor(second_heads, flips))
    overall = first * second
    ```

    Evidence does multiply, but his second line starts again from the uniform prior and ignores the
    first day's data. That treats the second day's flips as flips of a different coin.

    - `overall`: what is the correct Bayes factor, biased over fair, for both days together?
    - `second`: by what factor should the second day multiply his posterior odds from the first day?
    """,
    numbers={"first_heads": range(36, 44), "second_heads": range(35, 43), "flips": range(56, 63)},
    answers=[
        Answer(
            "overall",
            "number",
            key=compute_pooled_factor,
            mistakes={
                "That is his incorrect result. One coin has one p, so pool the counts.": (
                    lambda n: np.prod(compute_daily_factors(n))
                ),
                "That is fair over biased. Take the reciprocal.": lambda n: (
                    1 / compute_pooled_factor(n)
                ),
                "That is the logarithm of the factor.": lambda n: np.log(compute_pooled_factor(n)),
            },
            # The likelihood is 0 at both ends of a grid, so its mean is too low by 1 / size.
            accepts=lambda n, value: matches_any(
                value, [compute_pooled_factor(n) * (1 - 1 / size) for size in GRID_SIZES]
            ),
        ),
        Answer(
            "second",
            "number",
            key=lambda n: compute_pooled_factor(n) / compute_daily_factors(n)[0],
            mistakes={
                "That is his incorrect result. On the second day, the alternative's prior is "
                "its posterior from the first.": lambda n: compute_daily_factors(n)[1],
                "That is the logarithm of the factor.": (
                    lambda n: np.log(compute_pooled_factor(n) / compute_daily_factors(n)[0])
                ),
            },
        ),
    ],
    solution="""
    overall = np.exp(lib.log_bayes_factor(first_heads + second_heads, 2 * flips))
    day1_posterior = lib.Beta(1, 1).update(first_heads, flips)
    second = np.exp(lib.log_bayes_factor(second_heads, flips, prior=day1_posterior))
    """,
)


def prob_p_between(heads: int, flips: int, low: float, high: float) -> float:
    cdf_low, cdf_high = betainc(heads + 1, flips - heads + 1, [low, high])
    return cdf_high - cdf_low


def prob_in_rope(n: Numbers, tolerance: float, p0: float = 0.25) -> float:
    return prob_p_between(n.prizes, n.packs, p0 - tolerance, p0 + tolerance)


@cache
def list_grid_sums(prizes: int, packs: int, tolerance: float) -> list[float]:
    """Return P(|p - 0.25| < tolerance) on each grid, with and without each endpoint."""
    probabilities = []
    for size in GRID_SIZES:
        posterior, grid = compute_grid_posterior(prizes, packs, size), np.linspace(0, 1, size)
        for low_shift, high_shift in product([-1e-9, 1e-9], repeat=2):
            low, high = 0.25 - tolerance + low_shift, 0.25 + tolerance + high_shift
            probabilities.append(posterior[(low < grid) & (grid < high)].sum())
    return probabilities


PROBLEM_3 = Problem(
    title="one pack in four",
    section="05-is-it-fair.html#a-rule-for-the-verdict",
    statement="""
    A cereal maker advertises that one pack in four contains a prize. A consumer group chooses a
    region of practical equivalence (ROPE) in advance: the probability of a prize may differ from
    0.25 by at most `tolerance`, the equivalence margin. It then opens `packs` packs, and finds
    `prizes` prizes. Use the uniform prior, Beta(1, 1).

    - `near_enough`: what is the posterior probability that $p$ is inside the ROPE?
    - `verdict`: what is the verdict of chapter 5, with this group's ROPE? Give it as a string.
    """,
    # The verdicts are fair, slightly biased and undecided. The default margin changes each one.
    numbers=OneOf(
        {"tolerance": 0.035, "packs": range(1490, 1511, 2), "prizes": range(357, 365)},
        {"tolerance": 0.045, "packs": range(1990, 2011, 2), "prizes": range(450, 456)},
        {"tolerance": 0.015, "packs": range(3990, 4011, 5), "prizes": range(958, 985)},
    ),
    answers=[
        Answer(
            "near_enough",
            "probability",
            key=lambda n: prob_in_rope(n, n.tolerance),
            mistakes={
                "That ROPE is half as wide as theirs. The margin applies on each side.": (
                    lambda n: prob_in_rope(n, n.tolerance / 2)
                ),
                "That ROPE is centred on 0.5.": lambda n: prob_in_rope(n, n.tolerance, p0=0.5),
                "That uses the default margin, 0.025. The group chose its own.": (
                    lambda n: prob_in_rope(n, 0.025)
                ),
            },
            accepts=lambda n, value: matches_any(value, list_grid_sums(**vars(n))),
        ),
        Answer(
            "verdict",
            ["biased", "slightly biased", "fair", "undecided"],
            key=lambda n: verdict(n.prizes, n.packs, p0=0.25, tolerance=n.tolerance),
            mistakes={
                "For that, both intervals must lie entirely outside the ROPE. Did you leave p0 "
                "at its default, 0.5?": lambda n: verdict(
                    n.prizes, n.packs, p0=0.5, tolerance=n.tolerance
                ),
                "That is the verdict for the default margin, 0.025. Pass the group's "
                "tolerance.": lambda n: verdict(n.prizes, n.packs, p0=0.25, tolerance=0.025),
            },
        ),
    ],
    solution="""
    posterior = lib.Beta(1, 1).update(prizes, packs)
    near_enough = posterior.prob_between(0.25 - tolerance, 0.25 + tolerance)
    verdict = lib.verdict(prizes, packs, p0=0.25, tolerance=tolerance)
    """,
)


def compute_likelihood_ratio(n: Numbers, p: float) -> float:
    return (p / 0.5) ** n.heads * ((1 - p) / 0.5) ** (n.flips - n.heads)


def integrate_likelihood_ratio(n: Numbers) -> float:
    """Return the integral of `compute_likelihood_ratio` from p = `low` to p = `high`."""
    return any_p_over_fair(n.heads, n.flips) * prob_p_between(n.heads, n.flips, n.low, n.high)


PROBLEM_4 = Problem(
    title="a rival that sticks its neck out (challenge)",
    section="05-is-it-fair.html#fair-as-exactly-a-half",
    statement="""
    Someone who suspects a coin usually expects a direction and an approximate effect size. Let
    "biased" mean that $p$ has a uniform prior from `low` to `high`. "Fair" still means exactly
    $p = 0.5$.

    Write a function that returns the Bayes factor, biased over fair, for `heads` heads in `flips`
    flips, to within 1%. No Beta prior has this shape, so use the definition of the marginal
    likelihood. A grid of 1,000 points from `low` to `high` is enough. As a check, a range from 0
    to 1 must give 0.477 for 140 heads in 250 flips.
    """,
    cases=[
        {"heads": range(58, 68), "flips": 100, "low": 0.5, "high": hundredths(60, 81, 5)},
        {"heads": range(26, 30), "flips": range(50, 54), "low": 0.55, "high": 0.75},
        {"heads": range(130, 150), "flips": 250, "low": 0.4, "high": 0.6},
        {"heads": 9, "flips": 30, "low": 0.1, "high": 0.45},
    ],
    answers=[
        Answer(
            "range_factor",
            "number",
            key=lambda n: integrate_likelihood_ratio(n) / (n.high - n.low),
            mistakes={
                "That averages over all of 0 to 1, with zeros outside the range. All of the "
                "alternative's prior probability is inside the range.": integrate_likelihood_ratio,
                "That uses only the middle of the range. Average the likelihood over all of it.": (
                    lambda n: compute_likelihood_ratio(n, (n.low + n.high) / 2)
                ),
                "That maximises the likelihood over the range. The marginal likelihood is an "
                "average.": (
                    lambda n: compute_likelihood_ratio(n, np.clip(n.heads / n.flips, n.low, n.high))
                ),
                "That is fair over biased. Take the reciprocal.": (
                    lambda n: (n.high - n.low) / integrate_likelihood_ratio(n)
                ),
            },
            tolerance=0.01,
        )
    ],
    solution="""
    def range_factor(heads, flips, low, high):
        grid = np.linspace(low, high, 10_001)
        return binom.pmf(heads, flips, grid).mean() / binom.pmf(heads, flips, 0.5)
    """,
)

PROBLEM_5 = InWords(
    title="the referee's coin",
    statement="""
    A football league flips its official coin 40 times and gets 22 heads. Its report says: "The
    p-value is 0.64, and the Bayes factor is 4 to 1 in favour of a fair coin. Frequentist and
    Bayesian methods therefore agree that the coin is fair to within five percentage points."

    The two numbers are correct. In three to five sentences, say why neither shows what the league
    claims, what it should have looked at, and what verdict it would then have reached.
    """,
    look_for="""
    - A large p-value means only "not rejected". These data would also not reject p = 0.6 or 0.65.
    - The Bayes factor compares p = 0.5 with one alternative hypothesis, here a diffuse one that
      gives most of its prior probability to large biases. It says little about a bias of five to
      ten points.
    - "Within five points" needs an interval inside the ROPE. This one runs from about 0.38 to 0.71,
      so the verdict is undecided, and many more flips are needed.
    """,
)

SHEET = Sheet(
    title="the verdict",
    introduction="These problems need [chapter 5](05-is-it-fair.ipynb).",
    problems=[PROBLEM_1, PROBLEM_2, PROBLEM_3, PROBLEM_4, PROBLEM_5],
)
