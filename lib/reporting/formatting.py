"""Format numbers and names, with few digits and without rounding a small probability to 0.

The ROPE is the region of practical equivalence. A limit is a one-sided requirement on p.
"""

from collections.abc import Iterable, Sequence
from math import floor, log10
from typing import NamedTuple

import numpy as np
import pandas as pd

from lib.reading.flips import format_count
from lib.stats.beta import Beta
from lib.stats.estimation import AnalysisSpec, Region

DEFAULT_NAMES = ("heads", "flips")
MIN_PRINTED_PVALUE = 1e-6


class OutcomeNames(NamedTuple):
    """The user's plural nouns for heads and flips."""

    heads: str
    flips: str

    @property
    def p_name(self) -> str:
        """The name of the parameter p, such as 'probability of heads' or 'rate of defects'."""
        return f"{'probability' if self.heads == 'heads' else 'rate'} of {self.heads}"

    def format_counts(self, heads: int, flips: int) -> str:
        """Return '140 heads in 250 flips'."""
        if self == DEFAULT_NAMES:
            return f"{format_count(heads, 'head')} in {format_count(flips, 'flip')}"
        if heads == 1 or flips == 1:  # The singular of the user's nouns is unknown.
            return f"{self.heads} in {heads:,} of {flips:,} {self.flips}"
        return f"{heads:,} {self.heads} in {flips:,} {self.flips}"


def validate_names(names: object) -> OutcomeNames:
    """Return the ``names`` argument as ``OutcomeNames``, or raise ``TypeError``."""
    if not isinstance(names, tuple | list) or len(names) != 2:
        raise TypeError(f"names must be a pair, such as ('defects', 'parts'), not {names!r}")
    if not all(isinstance(name, str) and name.strip() for name in names):
        raise TypeError(f"names must be two words, such as ('defects', 'parts'), not {names!r}")
    return OutcomeNames(*names)


def format_list(phrases: Sequence[str], max_count: int = 5) -> str:
    """Return 'a', 'a and b' or 'a, b and c'. Past ``max_count``, 'a, b and 7 more'."""
    if len(phrases) > max_count:
        phrases = [*phrases[:max_count], f"{len(phrases) - max_count:,} more"]
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def format_labels(labels: Iterable[object]) -> str:
    """Return a list of at most 3 quoted labels, and the number of the others."""
    return format_list([f"'{label}'" for label in labels], max_count=3)


def format_beta(prior: Beta) -> str:
    return f"Beta({format_significant(float(prior.a))}, {format_significant(float(prior.b))})"


def format_significant(value: float, digits: int = 4) -> str:
    """Return at most ``digits`` significant digits, with no exponent and no trailing zeros."""
    value = _remove_rounding_noise(value)
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def format_as_percent(value: float, resolution: float = 1.0) -> str:
    """Return '95%' for 0.95. Show 3 digits of the least of resolution, value and 1 - value."""
    min_distance = min(distance for distance in (resolution, value, 1 - value) if distance > 0)
    decimals = max(1, 2 - floor(log10(100 * min_distance) + 1e-9))
    return f"{100 * value:.{decimals}f}".rstrip("0").rstrip(".") + "%"


def format_percentages(
    values: Sequence[float], interval_width: float, thresholds: Sequence[float] = ()
) -> list[str]:
    """Return percentages with enough decimals for two significant digits of ``interval_width``.

    Decimals are added if a value would round to one of ``thresholds``, as 44.98% would to 45.0%.
    """
    min_decimals = max(1, 1 - floor(log10(100 * max(interval_width, 1e-15))))
    distinct_pairs = [
        (100 * value, 100 * threshold)
        for value in values
        for threshold in (0, 1, *thresholds)
        if value not in (0, 1)
        and abs(value - threshold) > 1e-15 + 1e-12 * threshold * (1 - threshold)
    ]
    for decimals in range(min_decimals, min_decimals + 4):
        if all(round(a, decimals) != round(b, decimals) for a, b in distinct_pairs):
            break
    return [f"{value:.0%}" if value in (0, 1) else f"{value:.{decimals}%}" for value in values]


def format_interval(low: float, high: float, thresholds: Sequence[float] = ()) -> str:
    return " to ".join(format_percentages((low, high), high - low, thresholds))


def format_proportion(heads: int, flips: int) -> str:
    """Return a sample proportion, with as many digits as its standard error supports."""
    standard_error = ((heads + 1) * (flips - heads + 1) / (flips + 2) ** 3) ** 0.5
    return format_percentages([heads / flips], 4 * standard_error)[0]


def format_proportion_range(groups: pd.DataFrame) -> str:
    """Return the lowest and the highest sample proportion of the groups."""
    heads, flips = groups["heads"].to_numpy(), groups["flips"].to_numpy()
    lowest, highest = np.argsort(heads / flips, kind="stable")[[0, -1]]
    extremes = ((int(heads[index]), int(flips[index])) for index in (lowest, highest))
    return " to ".join(format_proportion(*counts) for counts in extremes)


def format_pvalue(pvalue: float) -> str:
    """Return two significant digits, or three near 0.05, to show if ``pvalue`` is below it."""
    if pvalue < MIN_PRINTED_PVALUE:
        return f"below {MIN_PRINTED_PVALUE:f}"
    return format_significant(pvalue, digits=3 if 0.049 < pvalue < 0.051 else 2)


def format_probability(value: float) -> str:
    value = _remove_rounding_noise(value)
    return "under 0.1%" if value < 0.001 else "over 99.9%" if value > 0.999 else f"{value:.1%}"


def format_threshold(spec: AnalysisSpec, threshold: float) -> str:
    """Return ``p0``, an edge of the ROPE or a limit, with enough digits to tell them apart."""
    low, high = spec.accepted_range
    resolution = (high - low) / 2 if spec.limit is None else min(threshold, 1 - threshold) / 10
    return format_as_percent(threshold, resolution)


def format_p0_or_limit(spec: AnalysisSpec) -> str:
    """Return '50%' or 'at most 2%'. With no p0 or limit, return ''."""
    if spec.null_value is None:
        return ""
    prefix = "" if spec.limit is None else "at least " if spec.at_most is None else "at most "
    return prefix + format_threshold(spec, spec.null_value)


def format_rope(spec: AnalysisSpec) -> str:
    return " to ".join(format_threshold(spec, edge) for edge in spec.accepted_range)


def format_region(spec: AnalysisSpec, region: Region) -> str:
    """Return the phrase that follows 'the interval lies'."""
    boundary = "the ROPE" if spec.limit is None else "the limit"
    return {
        Region.BELOW: f"below {boundary}",
        Region.INSIDE: "inside the ROPE" if spec.limit is None else "within the limit",
        Region.ABOVE: f"above {boundary}",
        Region.OVERLAPPING: f"partly inside and partly outside {boundary}",
    }[region]


def _remove_rounding_noise(value: float) -> float:
    """Keep 9 digits, so that floating-point error cannot decide how a tie such as 0.125 rounds."""
    return float(f"{value:.9g}")
