"""Scenarios in which a random sample estimates a population proportion, for chapters 4 and 5.

A sample has `count` successes in `size` trials.
"""

from math import sqrt
from typing import Any

from teaching.draws import OneOf
from teaching.practice.problem import Params

# Each is (sampling units, the outcome that is counted, plausible values of the null value p0).
SCENARIOS = [
    ("voters in a large city", "support a new bus route", (0.4, 0.5, 0.6)),
    ("bolts from a factory", "are defective", (0.08, 0.1, 0.15)),
    ("patients with diabetes", "test positive in a screening test", (0.7, 0.8, 0.9)),
    ("seeds from a supplier", "germinate", (0.6, 0.75, 0.8)),
    ("parcels sent by a shop", "arrive late", (0.1, 0.2, 0.25)),
]
# Scenarios in which p0 is 0.5. Each is a format string with the fields size and count.
SYMMETRIC_SCENARIOS = OneOf(
    "A coin gives {count} heads in {size} flips. Let $p$ be its probability of heads.",
    "In a taste test, {count} of {size} people prefer tea A to tea B. "
    "Let $p$ be the probability that a person prefers A.",
    "Of {size} patients who try two painkillers, {count} prefer the new one. "
    "Let $p$ be the probability that a patient prefers it.",
)


def combine_scenarios(**parameters: Any) -> OneOf:
    """Return a choice among SCENARIOS, each with `units`, `outcome`, `p0` and `parameters`."""
    return OneOf(
        *[
            {"units": units, "outcome": outcome, "p0": OneOf(*null_values), **parameters}
            for units, outcome, null_values in SCENARIOS
        ]
    )


def compute_standard_error(p: float, size: int) -> float:
    return sqrt(p * (1 - p) / size)


def derive_sample(params: Params) -> dict[str, Any]:
    """Return a `count` that is about `params.shift` standard errors from p0, and its proportion."""
    count = round(
        params.size * (params.p0 + params.shift * compute_standard_error(params.p0, params.size))
    )
    return {"count": count, "p_hat": count / params.size}


def describe_sample(params: Params) -> str:
    return (
        f"In a random sample of {params.size:,} {params.units}, {params.count:,} {params.outcome}."
    )


def describe_parameter(params: Params) -> str:
    return f"Let $p$ be the proportion of {params.units} that {params.outcome}."
