"""The settings of an analysis, and the intervals and verdict that they give for some counts.

The ROPE is the region of practical equivalence. A limit is a one-sided bound that p should meet.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from math import ceil, floor

import numpy as np

from lib import validation
from lib.numerics.arrays import Floats, Interval
from lib.stats import decision, limits
from lib.stats.beta import UNIFORM, Beta, validate_beta
from lib.stats.intervals import confidence_interval
from lib.validation import Numbers

type Bounds = tuple[float, float]


class Region(IntEnum):
    """Where an interval lies, relative to the ROPE or to the values that meet a limit."""

    BELOW = 0
    INSIDE = 1
    ABOVE = 2
    OVERLAPPING = 3


def validate_level_and_prior(level: float, prior: Beta) -> None:
    """Require a scalar confidence level of at least 0.5, and a Beta with scalar parameters."""
    validate_beta("prior", prior)
    validation.validate_scalar(level=level, prior=prior.mean())
    if (level := float(validation.validate_open_probability("level", level))) < 0.5:
        raise ValueError(
            f"level is a confidence level, so it must be at least 0.5, not {level:g}. "
            f"For a significance level of {level:g}, pass level={1 - level:.15g}"
        )


@dataclass(frozen=True)
class AnalysisSpec:
    """What p is tested against: the ROPE ``p0 ± tolerance``, a limit, or nothing.

    The fields are the arguments of ``report``. With ``p0=None`` and no limit there is no verdict.
    """

    p0: float | None = 0.5
    tolerance: float | None = None
    level: float = 0.95
    prior: Beta = UNIFORM
    at_most: float | None = None
    at_least: float | None = None

    def __post_init__(self) -> None:
        validate_level_and_prior(self.level, self.prior)
        validation.validate_scalar(p0=self.p0, tolerance=self.tolerance)
        validation.validate_scalar(at_most=self.at_most, at_least=self.at_least)
        if self.limit is not None and (self.p0 not in (0.5, None) or self.tolerance is not None):
            raise TypeError("give a limit, or p0 and tolerance, but not both")
        if self.p0 is None and self.tolerance is not None:
            raise TypeError("tolerance is a distance from p0, so it cannot be used with p0=None")

    @property
    def limit(self) -> float | None:
        return self.at_least if self.at_most is None else self.at_most

    @property
    def null_value(self) -> float | None:
        """The limit, or else ``p0``."""
        return self.p0 if self.limit is None else self.limit

    @cached_property
    def accepted_range(self) -> Bounds:
        """The ROPE, or the values of p that meet the limit. With no null value, NaN."""
        if self.limit is not None:
            low, high = limits.get_allowed_range(self.at_most, self.at_least)
        elif self.p0 is not None:
            low, high = decision.tolerance_band(self.p0, self.tolerance)
        else:
            low, high = np.nan, np.nan
        return float(low), float(high)

    @property
    def thresholds(self) -> tuple[float, ...]:
        """The values that an interval is compared with."""
        if self.limit is not None:
            return (self.limit,)
        return () if self.p0 is None else (*self.accepted_range, self.p0)

    def compute_interval(self, heads: Numbers, flips: Numbers) -> Interval:
        """Return the exact confidence interval or, against a limit, the two one-sided bounds."""
        if self.limit is None:
            return confidence_interval(heads, flips, self.level, method="exact")
        return limits.compute_one_sided_bounds(heads, flips, self.level)

    def decide_verdict(self, heads: int, flips: int) -> str | None:
        """Return the verdict for independent flips, or None if there is no null value."""
        if self.limit is not None:
            limit_kwargs = {"at_most": self.at_most, "at_least": self.at_least}
            return str(limits.decide_limit_verdict(heads, flips, self.level, **limit_kwargs))
        if self.p0 is None:
            return None
        return str(decision.verdict(heads, flips, self.p0, self.tolerance, self.level, self.prior))

    def classify_intervals(self, low: Floats, high: Floats) -> np.ndarray:
        """Return the ``Region`` of each interval. With no null value, it is ``OVERLAPPING``."""
        min_p, max_p = self.accepted_range
        conditions = [high < min_p, (low >= min_p) & (high <= max_p), low > max_p]
        regions = [Region.BELOW, Region.INSIDE, Region.ABOVE]
        return np.select(conditions, regions, Region.OVERLAPPING)


@dataclass(frozen=True)
class Estimate:
    """The intervals and the verdict for some counts.

    Attributes:
        design_effect: The variance of the sample proportion, as a multiple of its variance for
            independent flips. Both counts are divided by it.
    """

    spec: AnalysisSpec
    heads: int
    flips: int
    design_effect: float = 1.0

    @property
    def effective_flips(self) -> int:
        return max(floor(self.flips / self.design_effect), 1)

    @property
    def effective_heads(self) -> float:
        return self.heads * self.effective_flips / self.flips

    @cached_property
    def posterior(self) -> Beta:
        prior, heads = self.spec.prior, self.effective_heads
        return Beta(prior.a + heads, prior.b + (self.effective_flips - heads))

    @cached_property
    def hdi(self) -> Bounds:
        low, high = self.posterior.hdi(self.spec.level)
        return float(low), float(high)

    @cached_property
    def interval(self) -> Bounds:
        """The union of the exact intervals for the floor and the ceiling of ``effective_heads``."""
        lows, highs = self.spec.compute_interval(self._floor_and_ceil_heads, self.effective_flips)
        return float(np.min(lows)), float(np.max(highs))

    @property
    def region(self) -> Region:
        return Region(int(self.spec.classify_intervals(*self.interval)))

    @cached_property
    def verdict(self) -> str | None:
        """The verdict that is valid for both the floor and the ceiling of ``effective_heads``."""
        flips = self.effective_flips
        verdicts = {self.spec.decide_verdict(heads, flips) for heads in self._floor_and_ceil_heads}
        if len(verdicts) == 1:
            return verdicts.pop()
        return "fair" if verdicts == {"fair", "slightly biased"} else "undecided"

    @property
    def _floor_and_ceil_heads(self) -> list[int]:
        return sorted({floor(self.effective_heads), ceil(self.effective_heads)})
