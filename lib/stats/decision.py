"""The region of practical equivalence (ROPE) and the verdict (chapter 5)."""

import numpy as np

from lib import validation
from lib.numerics.arrays import Booleans, Interval, unwrap_scalar
from lib.stats.beta import UNIFORM, Beta, validate_beta
from lib.stats.intervals import confidence_interval
from lib.validation import Numbers


def tolerance_band(p0: Numbers = 0.5, tolerance: Numbers | None = None) -> Interval:
    """The region of practical equivalence (ROPE): ``p0 ± tolerance``, clipped to 0 to 1.

    Args:
        p0: The probability of heads for a fair coin, above 0 and below 1.
        tolerance: The equivalence margin, above 0 and below 1. Default: ``min(p0, 1 - p0) / 10``.

    Example:
        >>> tolerance_band()
        (0.45, 0.55)
    """
    p0 = validation.validate_open_probability("p0", p0)
    if tolerance is None:
        tolerance = np.minimum(p0, 1 - p0) / 10
    tolerance = validation.validate_open_probability("tolerance", tolerance)
    validation.validate_broadcastable(p0=p0, tolerance=tolerance)
    low, high = np.maximum(p0 - tolerance, 0), np.minimum(p0 + tolerance, 1)
    return unwrap_scalar(low), unwrap_scalar(high)


def verdict(
    heads: Numbers,
    flips: Numbers,
    p0: Numbers = 0.5,
    tolerance: Numbers | None = None,
    level: Numbers = 0.95,
    prior: Beta = UNIFORM,
) -> str | np.ndarray:
    """Classify a coin by two intervals: the posterior's HDI and the exact confidence interval.

    - ``"biased"``: both lie outside the region of practical equivalence (ROPE), on the same side.
    - ``"slightly biased"``: both lie inside the ROPE, and both exclude ``p0``.
    - ``"fair"``: both lie inside the ROPE, otherwise.
    - ``"undecided"``: anything else.

    The rule assumes independent flips, whose number was fixed in advance.

    Args:
        heads: The number of heads.
        flips: The number of flips, from 1 to 1e12.
        p0: The probability of heads for a fair coin, above 0 and below 1.
        tolerance: The equivalence margin: the ROPE is ``tolerance_band(p0, tolerance)``.
        level: The level of both intervals.
        prior: The prior for the HDI.

    Returns:
        A string, or an array of strings if any argument is an array.

    Example:
        >>> verdict(140, 250)
        'undecided'
        >>> verdict([325, 490], [500, 1000]).tolist()
        ['biased', 'fair']
    """
    rope_low, rope_high = tolerance_band(p0, tolerance)
    p0 = validation.validate_open_probability("p0", p0)
    validate_beta("prior", prior)
    exact_low, exact_high = confidence_interval(heads, flips, level, method="exact")
    hdi_low, hdi_high = prior.update(heads, flips).hdi(level)
    validation.validate_broadcastable(
        heads=heads, flips=flips, p0=p0, tolerance=rope_low, prior=hdi_low
    )

    low, high = np.minimum(exact_low, hdi_low), np.maximum(exact_high, hdi_high)
    is_outside = (high < rope_low) | (low > rope_high)
    is_inside = (low >= rope_low) & (high <= rope_high)
    contains_p0 = ((exact_low <= p0) & (p0 <= exact_high)) | ((hdi_low <= p0) & (p0 <= hdi_high))
    is_fair = is_inside & contains_p0
    return select_verdict({"biased": is_outside, "fair": is_fair, "slightly biased": is_inside})


def select_verdict(conditions: dict[str, Booleans]) -> str | np.ndarray:
    """Return the first verdict whose condition is true, or "undecided"."""
    verdicts = np.select(list(conditions.values()), list(conditions), "undecided")
    return verdicts if verdicts.ndim else verdicts.item()
