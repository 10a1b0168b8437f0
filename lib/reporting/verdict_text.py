"""Explain the verdict from the total counts and, if it is "undecided", suggest a sample size.

``spec.limit`` is a one-sided requirement on p, such as "at most 2%". ``spec.null_value`` is the
limit or else p0. ``flips_to_settle`` is the sample size for a verdict other than "undecided".
``spec.thresholds`` are the values that an interval is compared with, and ``estimate.region`` is
its position relative to the ROPE or limit. ``names`` has the user's nouns for the flips and for p.
"""

from bisect import bisect_left
from typing import Any

from lib.chances import DECISIVE_PROBABILITY, ROUND_SAMPLE_SIZES, flips_to_settle, verdict_chances
from lib.reporting.formatting import (
    DEFAULT_NAMES,
    OutcomeNames,
    format_as_percent,
    format_beta,
    format_interval,
    format_p0_or_limit,
    format_percentages,
    format_region,
    format_rope,
)
from lib.reporting.sections import get_interval_method
from lib.stats.beta import UNIFORM
from lib.stats.estimation import AnalysisSpec, Estimate, Region


def explain_verdict(estimate: Estimate, names: OutcomeNames) -> str:
    """Return what ``estimate.verdict`` means, in one sentence."""
    spec, verdict, target = estimate.spec, estimate.verdict, format_p0_or_limit(estimate.spec)
    if spec.null_value is None or verdict is None:
        return describe_interval(estimate, names)
    prefix = f"The {names.flips} indicate a {names.p_name}"
    if spec.limit is not None:
        return {
            "meets": f"{prefix} within the limit of {target}.",
            "fails": f"{prefix} that breaks the limit of {target}.",
            "undecided": f"Not shown to meet the limit of {target}, and not shown to fail it.",
        }[verdict]
    bounds = (*estimate.interval, *estimate.hdi)
    if verdict == "undecided" and min(bounds) <= spec.null_value <= max(bounds):
        if names == DEFAULT_NAMES:
            return "Not shown to be biased, and not shown to be fair."
        return f"The {names.p_name} is not shown to be near {target}, nor to be far from it."
    side = "above" if min(bounds) > spec.null_value else "below"
    return {
        "biased": f"{prefix} {side} {target}, by more than the tolerance.",
        "slightly biased": f"{prefix} {side} {target}, but within the tolerance.",
        "fair": f"{prefix} near enough to {target}: within the tolerance.",
        "undecided": f"{prefix} {side} {target}, but cannot say if it is within the tolerance.",
    }[verdict]


def describe_interval(estimate: Estimate, names: OutcomeNames) -> str:
    """Describe the confidence interval or bound and, for a non-uniform prior, the HDI."""
    spec, (low, high) = estimate.spec, estimate.interval
    method, level = get_interval_method(estimate), format_as_percent(spec.level)
    low_text, high_text = format_percentages((low, high), high - low, spec.thresholds)
    if spec.limit is not None:
        prefix = f"The {method} one-sided {level}"
        if estimate.verdict == "undecided":
            return f"{prefix} bounds on the {names.p_name} are {low_text} and {high_text}."
        if high <= spec.limit:
            return f"{prefix} upper bound on the {names.p_name} is {high_text}."
        return f"{prefix} lower bound on the {names.p_name} is {low_text}."
    interval = f"{low_text} to {high_text}"
    text = f"The {method} {level} confidence interval for the {names.p_name} is {interval}"
    if spec.prior != UNIFORM:
        hdi = format_interval(*estimate.hdi, spec.thresholds)
        text += f", and the {level} HDI from a {format_beta(spec.prior)} prior is {hdi}"
    return f"{text}."


def justify_verdict(estimate: Estimate) -> str:
    """Return the sentences that lead from the interval to the verdict."""
    spec, verdict, target = estimate.spec, estimate.verdict, format_p0_or_limit(estimate.spec)
    if spec.limit is not None:
        return f"Against a limit of {target}, the verdict is '{verdict}'."
    text = (
        f"We count {format_rope(spec)} as near enough to {target}: this is the region of practical "
        "equivalence (ROPE)."
    )
    if spec.prior != UNIFORM:
        text += f" Against it, the verdict is '{verdict}'."
        if verdict == "undecided" and estimate.region is not Region.OVERLAPPING:
            text += " It is the prior that keeps the two intervals from agreeing."
        return text
    text += f" The interval lies {format_region(spec, estimate.region)}"
    if verdict == "slightly biased":
        text += f" but excludes {target} itself"
    return f"{text}, so the verdict is '{verdict}'."


def describe_sample_size(estimate: Estimate, names: OutcomeNames) -> str:
    """Return the size of a new experiment that will probably reach a verdict."""
    spec = estimate.spec
    arguments = estimate.posterior, spec.p0 or 0.5, spec.tolerance, spec.level, spec.prior
    limit_keywords: dict[str, Any] = {"at_most": spec.at_most, "at_least": spec.at_least}
    flips, probability = flips_to_settle(*arguments, **limit_keywords)
    qualifier = "independent " if estimate.design_effect > 1 else ""
    experiment = f"new experiment of {flips:,} {qualifier}{names.flips}"
    if probability < DECISIVE_PROBABILITY:
        boundary = "an edge of the ROPE" if spec.limit is None else "the limit"
        # The cap of 0.79 prevents rounding up to DECISIVE_PROBABILITY, which is 80%.
        percentage = "under 1%" if probability < 0.01 else f"only {min(probability, 0.79):.0%}"
        return (
            f"The {names.p_name} may be too near {boundary} to decide: the probability that "
            f"even a {experiment}, the most that we plan for, would settle it is {percentage}."
        )
    evidence = "these results" if spec.prior == UNIFORM else "these results and the prior"
    text = f"Given {evidence}, the probability that a {experiment} would settle it is "
    text += f"{probability:.0%}."

    # A diffuse posterior can suggest a sample size so small that only rejection is possible.
    rejection, acceptance = ("biased", "fair") if spec.limit is None else ("fails", "meets")
    verdict_probabilities = verdict_chances(flips, *arguments, **limit_keywords)
    if verdict_probabilities.drop([rejection, "undecided"]).sum() > 0:
        return text
    text += f" So few could settle it only as '{rejection}'"
    if min_flips := _find_min_flips_to_accept(spec):
        text += f": to reach '{acceptance}' takes about {min_flips:,} even with ideal results"
    return f"{text}."


def _find_min_flips_to_accept(spec: AnalysisSpec) -> int | None:
    """Return the smallest round number of flips whose most favourable count is accepted."""
    ideal_for_limit = 1.0 if spec.at_most is None else 0.0
    ideal_proportion = spec.p0 if spec.p0 and spec.limit is None else ideal_for_limit

    def is_accepted(flips: int) -> bool:
        verdict = spec.decide_verdict(round(ideal_proportion * flips), flips)
        return verdict in ("fair", "slightly biased", "meets")

    index = bisect_left(ROUND_SAMPLE_SIZES, True, key=is_accepted)
    return ROUND_SAMPLE_SIZES[index] if index < len(ROUND_SAMPLE_SIZES) else None
