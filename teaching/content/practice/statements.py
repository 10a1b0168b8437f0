"""Text for problem statements and steps: descriptions of Bernoulli trials, tables and sums."""

from collections.abc import Iterable, Mapping

from teaching.draws import OneOf
from teaching.practice.problem import Params

# The options for `params.setting`. Each outcome is in the past tense, to agree with any count.
TRIAL_SCENARIOS = OneOf(
    {"event": "a voter supports a proposal", "trials": "voters polled", "outcome": "supported it"},
    {"event": "a seed germinates", "trials": "seeds", "outcome": "germinated"},
    {"event": "a treated patient recovers", "trials": "patients", "outcome": "recovered"},
    {"event": "a part passes a stress test", "trials": "parts", "outcome": "passed"},
    {"event": "a bent coin lands heads", "trials": "flips", "outcome": "landed heads"},
)


def describe_parameter(params: Params) -> str:
    """Return the sentences that define p and a success in `params.setting`."""
    return f"Let $p$ be the probability that {params.setting['event']}. Call that a success."


def describe_sample(params: Params) -> str:
    """Return the sentence that reports `params.count` successes in `params.size` trials."""
    return (
        f"Of {params.size} {params.setting['trials']}, {params.count} {params.setting['outcome']}."
    )


def format_table(columns: Mapping[str, Iterable[str | float]]) -> str:
    """Return a Markdown table, with a blank line on each side. `columns` is keyed by heading."""
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    lines = []
    for row in rows:
        cells = [cell if isinstance(cell, str) else f"{cell:g}" for cell in row]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n\n" + "\n".join(lines) + "\n\n"


def format_sum(terms: Iterable[float]) -> str:
    """Return the LaTeX for the sum of `terms`, without its result."""
    return " + ".join(f"{term:g}" for term in terms)


def format_weighted_sum(values: Iterable[float], weights: Iterable[float]) -> str:
    """Return the LaTeX for the sum of each value times its weight, without its result."""
    pairs = zip(values, weights, strict=True)
    return " + ".join(rf"{value:g} \times {weight:g}" for value, weight in pairs)
