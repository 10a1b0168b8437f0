"""The probability of each verdict, and the sample size for a decisive one (chapter 7).

The verdicts are those of ``lib.verdict`` or, against a limit such as "at most 2%", of
``lib.stats.limits``. A verdict is decisive if it is not "undecided".
"""

from bisect import bisect_left
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from lib import validation
from lib.numerics.arrays import Floats
from lib.numerics.binomial import sum_upper_tail
from lib.numerics.search import find_crossings
from lib.stats.beta import UNIFORM, Beta, validate_beta
from lib.stats.decision import tolerance_band, verdict
from lib.stats.group_comparison import prob_greater
from lib.stats.intervals import confidence_interval
from lib.stats.limits import compute_one_sided_bounds, decide_limit_verdict, get_allowed_range

DECISIVE_PROBABILITY = 0.8
# Every integer with two significant figures, up to a billion.
ROUND_SAMPLE_SIZES = sorted({digits * 10**power for digits in range(1, 101) for power in range(8)})


def verdict_chances(
    flips: int,
    p: float | Beta,
    p0: float = 0.5,
    tolerance: float | None = None,
    level: float = 0.95,
    prior: Beta = UNIFORM,
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> pd.Series:
    """The probability of each verdict from a new experiment of ``flips`` flips, fixed in advance.

    It is the exact sum of the probabilities of the counts that give that verdict.

    Args:
        flips: The number of flips, from 1 to 1e12.
        p: The true probability of heads, or a ``Beta`` distribution for it.
        p0: The probability of heads for a fair coin, as in ``verdict``.
        tolerance: The equivalence margin, as in ``verdict``.
        level: The level of the intervals, or of a limit's one-sided bounds.
        prior: The prior that the verdict will use. A limit uses none.
        at_most: An upper limit to meet, in place of ``p0`` and ``tolerance``.
        at_least: A lower limit, likewise.

    Returns:
        A Series indexed by "biased", "slightly biased", "fair" and "undecided" or, against a
        limit, by "meets", "fails" and "undecided".

    Example:
        >>> print(f"{verdict_chances(820, 0.55)['undecided']:.4f}")
        0.9547
    """
    validation.validate_count("flips", flips, minimum=1)
    validate_beta("prior", prior)
    mean_p = p.mean() if isinstance(p, Beta) else validation.validate_probability("p", p)
    validation.validate_scalar(flips=flips, p=mean_p, p0=p0, tolerance=tolerance, level=level)
    validation.validate_scalar(prior=prior.mean(), at_most=at_most, at_least=at_least)
    flips = int(flips)

    # The verdict can change only at a count where an interval endpoint crosses a bound.
    if at_most is None and at_least is None:
        verdict_names = ["biased", "slightly biased", "fair", "undecided"]
        bounds = [*tolerance_band(p0, tolerance), float(p0)]
        crossings = find_crossings(partial(_compute_endpoints, flips, level, prior), flips, bounds)
        verdicts = verdict(crossings, flips, p0, tolerance, level, prior)
    elif p0 != 0.5 or tolerance is not None:
        raise TypeError("give a limit, or p0 and tolerance, but not both")
    else:
        verdict_names = ["meets", "fails", "undecided"]
        bounds = list(get_allowed_range(at_most, at_least))
        compute_endpoints = partial(compute_one_sided_bounds, flips=flips, level=level)
        crossings = find_crossings(compute_endpoints, flips, bounds)
        verdicts = decide_limit_verdict(crossings, flips, level, at_most=at_most, at_least=at_least)

    upper_tails = np.r_[1, _compute_upper_tail(crossings[1:], flips, p), 0]
    segment_masses = np.maximum(upper_tails[:-1] - upper_tails[1:], 0)
    probabilities = [segment_masses[verdicts == name].sum() for name in verdict_names]
    return pd.Series(probabilities, pd.Index(verdict_names, name="verdict"), name="chance")


class Plan(NamedTuple):
    """A number of flips, and the probability that they end in a verdict other than "undecided"."""

    flips: int
    chance: float


def flips_to_settle(
    p: float | Beta,
    p0: float = 0.5,
    tolerance: float | None = None,
    level: float = 0.95,
    prior: Beta = UNIFORM,
    *,
    at_most: float | None = None,
    at_least: float | None = None,
) -> Plan:
    """The sample size with an 80% probability of a decisive verdict, to two significant figures.

    The arguments are those of ``verdict_chances``. If a billion flips are too few, the plan is
    for a billion, and its ``.chance`` is under 80%.

    Example:
        >>> plan = flips_to_settle(Beta().update(140, 250))
        >>> print(plan.flips, round(plan.chance, 2))
        14000 0.8
    """
    limits = {"at_most": at_most, "at_least": at_least}

    @cache
    def compute_prob_decisive(flips: int) -> float:
        probabilities = verdict_chances(flips, p, p0, tolerance, level, prior, **limits)
        return 1 - float(probabilities["undecided"])

    index = bisect_left(ROUND_SAMPLE_SIZES[:-1], DECISIVE_PROBABILITY, key=compute_prob_decisive)
    return Plan(ROUND_SAMPLE_SIZES[index], compute_prob_decisive(ROUND_SAMPLE_SIZES[index]))


def _compute_endpoints(flips: int, level: float, prior: Beta, heads: Floats) -> tuple[Floats, ...]:
    exact_interval = confidence_interval(heads, flips, level, method="exact")
    return *exact_interval, *prior.update(heads, flips).hdi(level)


def _compute_upper_tail(heads: np.ndarray, flips: int, p: float | Beta) -> Floats:
    """Return P(K >= heads). For a Beta ``p``, it is P(p > Y) for the Beta variable Y below."""
    if isinstance(p, Beta):
        return prob_greater(p, Beta(heads, flips - heads + 1))
    return sum_upper_tail(heads, flips, float(p))
