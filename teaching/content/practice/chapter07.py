"""Practice problems for chapter 7: coverage, power and sample size."""

from functools import cache
from typing import Any

import numpy as np
from scipy.stats import binom

import lib
from teaching.bank import hundredths
from teaching.content.practice.statements import (
    TRIAL_SCENARIOS,
    describe_parameter,
    format_sum,
    format_table,
)
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate


def derive_coverage(params: Params) -> dict[str, Any]:
    counts = np.arange(params.size + 1)
    lows, highs = np.array(
        lib.confidence_interval(counts, params.size, method=params.method.lower())
    )
    contains_p = (lows <= params.p) & (params.p <= highs)
    probabilities = binom.pmf(counts, params.size, params.p)
    return {
        "intervals": [f"{low:.2f} to {high:.2f}" for low, high in zip(lows, highs, strict=True)],
        "probabilities": probabilities,
        "covering_counts": counts[contains_p],
        "covering_pmf": probabilities[contains_p].round(4),
        "coverage": probabilities[contains_p].sum(),
        "distance_to_bound": abs(np.concatenate([lows, highs]) - params.p).min(),
    }


COVERAGE = ProblemTemplate(
    slug="coverage",
    title="The coverage of an interval",
    section="Coverage",
    parameter_space={
        "size": range(4, 7),
        "p": hundredths(start=20, stop=81, step=2),
        "method": OneOf("Wald", "Wilson"),
    },
    derive=derive_coverage,
    # The bounds are printed with 2 decimals, so none may round to p.
    constraint=lambda params: (
        params.distance_to_bound > 0.006
        and params.coverage < 0.995
        and params.probabilities.min() > 1e-4
    ),
    statement=lambda params: (
        f"An inspector tests {params.size} parts, and reports a 95% {params.method} interval "
        f"for the probability $p$ that a part passes. Suppose that in fact $p = {params.p}$. "
        "The table gives the interval and the probability for each number of passes, $k$."
        + format_table(
            {
                "$k$": range(params.size + 1),
                "Interval": params.intervals,
                "Probability": [f"{probability:.4f}" for probability in params.probabilities],
            }
        )
    ),
    answers=[
        AnswerTemplate(
            lambda params: f"The coverage at $p = {params.p}$",
            expected=lambda params: params.coverage,
            mistakes={
                "That is the stated confidence level. The true coverage can differ from it.": 0.95,
                "That counts the rows equally. Some counts are more probable than others.": (
                    lambda params: len(params.covering_counts) / (params.size + 1)
                ),
                "That is the probability that the interval misses $p$.": lambda params: (
                    1 - params.coverage
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"The interval contains {params.p} when the number of passes is from "
        f"{params.covering_counts[0]} to {params.covering_counts[-1]}.",
        "Add the probabilities of those counts: "
        f"${format_sum(params.covering_pmf)} = {params.covering_pmf.sum():.4f}$.",
        f"So at this $p$, the coverage is {'below' if params.coverage < 0.95 else 'above'} the "
        "stated 95%.",
    ],
)


def compute_rejection_probability(size: int, p: float) -> float:
    """Return the probability of at most one failure in `size` trials."""
    return size * p ** (size - 1) * (1 - p) + p**size


def format_rejection_probability(size: int, p: float) -> str:
    return (
        rf"{size} \times {p}^{{{size - 1}}} \times {1 - p:g} + {p}^{{{size}}} = "
        f"{compute_rejection_probability(size, p):.4f}"
    )


ONE_COUNT_HINT = "That is one count. Add every count in the rejection region."

EXACT_POWER = ProblemTemplate(
    slug="exact-power",
    title="Exact power",
    section="Exact power",
    parameter_space={
        "setting": TRIAL_SCENARIOS,  # The scenario that describe_parameter reads.
        "size": range(6, 13),
        "p0": OneOf(0.4, 0.5, 0.6),
        "p": hundredths(start=70, stop=100, step=5),
    },
    derive=lambda params: {
        "type_1_rate": compute_rejection_probability(params.size, params.p0),
        "power": compute_rejection_probability(params.size, params.p),
    },
    constraint=lambda params: 0.01 < params.type_1_rate < 0.08,
    statement=lambda params: (
        f"{describe_parameter(params)} A study of {params.size} independent trials tests $H_0$: "
        f"$p = {params.p0}$ against $H_1$: $p > {params.p0}$. "
        f"It rejects $H_0$ if there are at least {params.size - 1} successes."
    ),
    answers=[
        AnswerTemplate(
            "The type I error rate",
            expected=lambda params: params.type_1_rate,
            mistakes={
                ONE_COUNT_HINT: lambda params: params.type_1_rate - params.p0**params.size,
                "That leaves out the count at the edge of the rejection region.": (
                    lambda params: params.p0**params.size
                ),
                "That is a usual significance level. Compute the rate for this rejection "
                "region.": 0.05,
            },
            decimals=4,
        ),
        AnswerTemplate(
            lambda params: f"The power if $p = {params.p}$",
            expected=lambda params: params.power,
            mistakes={
                "That is the type II error rate. Power is the probability of rejecting.": (
                    lambda params: 1 - params.power
                ),
                "That is the probability of not rejecting a true $H_0$. Power uses the "
                "alternative value of $p$.": lambda params: 1 - params.type_1_rate,
                ONE_COUNT_HINT: lambda params: params.power - params.p**params.size,
                "That leaves out the binomial coefficient. The failure can be any one of the "
                "trials.": lambda params: params.p ** (params.size - 1),
            },
        ),
    ],
    steps=lambda params: [
        f"The rejection region is {params.size - 1} or {params.size} successes. "
        f"There are {params.size} sequences with one failure, and one sequence with none.",
        f"The type I error rate is the probability of that region when $p = {params.p0}$: "
        f"${format_rejection_probability(params.size, params.p0)}$.",
        f"The power is the probability of the same region when $p = {params.p}$: "
        f"${format_rejection_probability(params.size, params.p)}$.",
    ],
)


@cache
def compute_sample_size(effect_percent: int, power_percent: int) -> int:
    """Return the exact test's sample size for p = (50 + `effect_percent`)%, to the nearest 10."""
    sample_size = lib.flips_needed((50 + effect_percent) / 100, power=power_percent / 100)
    return round(int(sample_size), -1)


def derive_sample_size(params: Params) -> dict[str, float]:
    return {
        "size": compute_sample_size(params.old_percent, params.power_percent),
        "old_p": (50 + params.sign * params.old_percent) / 100,
        "new_p": (50 + params.sign * params.old_percent / params.factor) / 100,
        "old_effect": params.old_percent / 100,
        "new_effect": params.old_percent / params.factor / 100,
    }


SAMPLE_SIZE = ProblemTemplate(
    slug="sample-size",
    title="Effect size and sample size",
    section="Flips for a given bias",
    parameter_space={
        "old_percent": OneOf(4, 5, 6, 8, 9, 10, 12),  # The old effect size, in percentage points.
        "factor": range(2, 6),  # The old effect size divided by the new one.
        "sign": OneOf(-1, 1),
        "power_percent": OneOf(80, 90),
    },
    derive=derive_sample_size,
    # The new effect size is a multiple of half a percentage point.
    constraint=lambda params: 2 * params.old_percent % params.factor == 0,
    statement=lambda params: (
        "A poll tests $H_0$: $p = 0.5$, where $p$ is the proportion of voters who support a "
        f"proposal. It needs about {params.size:,} voters to have a power of "
        f"{params.power_percent}% at $p = {params.old_p:g}$. "
        f"You want the same power at $p = {params.new_p:g}$, with the same significance level."
    ),
    answers=[
        AnswerTemplate(
            "The new effect size",
            expected=lambda params: params.new_effect,
            mistakes={
                "That is $p$ itself. The effect size is its distance from $p_0$.": (
                    lambda params: params.new_p
                ),
                "That is the old effect size. Use the new value of $p$.": lambda params: (
                    params.old_effect
                ),
                "A distance is never negative.": lambda params: -params.new_effect,
            },
        ),
        AnswerTemplate(
            "The number of voters that you need, estimated by scaling the old number",
            expected=lambda params: params.size * params.factor**2,
            mistakes={
                "That scales in proportion. The standard error falls only with the square root "
                "of the sample size.": lambda params: params.size * params.factor,
                "A smaller effect is harder to detect, so it needs a larger sample.": (
                    lambda params: round(params.size / params.factor**2)
                ),
                "That takes a square root where a square is needed.": (
                    lambda params: round(params.size * params.factor**0.5)
                ),
            },
            decimals=0,
        ),
    ],
    steps=lambda params: [
        "The effect size is the distance of $p$ from 0.5. "
        f"It falls from {params.old_effect:g} to {params.new_effect:g}, "
        f"a factor of ${params.old_effect:g} / {params.new_effect:g} = {params.factor}$.",
        "The standard error must fall by the same factor. It falls with the square root of the "
        "sample size, so multiply the sample size by the square of the factor.",
        "You need about "
        rf"${params.size} \times {params.factor}^{{2}} = {params.size * params.factor**2}$ voters.",
    ],
)

TEMPLATES = [COVERAGE, EXACT_POWER, SAMPLE_SIZE]
