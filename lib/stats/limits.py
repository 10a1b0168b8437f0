"""One-sided tests of a proportion against a limit, such as "at most 2%" (chapter 12)."""

import numpy as np

from lib import validation
from lib.numerics.arrays import Interval, unwrap_scalar
from lib.stats.decision import select_verdict
from lib.stats.intervals import confidence_interval
from lib.validation import Numbers


def get_allowed_range(at_most: Numbers | None = None, at_least: Numbers | None = None) -> Interval:
    """Return the range of p that meets a limit.

    Example:
        >>> get_allowed_range(at_most=0.02)
        (0.0, 0.02)
    """
    if at_most is not None and at_least is None:
        return 0.0, unwrap_scalar(validation.validate_open_probability("at_most", at_most))
    if at_least is not None and at_most is None:
        return unwrap_scalar(validation.validate_open_probability("at_least", at_least)), 1.0
    raise TypeError("give one limit, at_most or at_least. For a range, use p0 and tolerance")


def compute_one_sided_bounds(heads: Numbers, flips: Numbers, level: Numbers = 0.95) -> Interval:
    """Return the exact one-sided lower and upper confidence bounds on p, each at ``level``.

    A 95% bound leaves 5% on its one side, so the two are the endpoints of the 90% exact interval.

    Example:
        >>> round(compute_one_sided_bounds(0, 149)[1], 6)
        0.019905
    """
    level = validation.validate_open_probability("level", level)
    validation.require_all(level > 0.5, "level", level, "above 0.5 for a limit")
    return confidence_interval(heads, flips, 2 * level - 1, method="exact")


def decide_limit_verdict(
    heads: Numbers,
    flips: Numbers,
    level: Numbers = 0.95,
    *,
    at_most: Numbers | None = None,
    at_least: Numbers | None = None,
) -> str | np.ndarray:
    """Return "meets" if both bounds are within the limit, "fails" if neither is, or "undecided".

    Example:
        >>> decide_limit_verdict([0, 0, 2140], [149, 148, 100_000], at_most=0.02).tolist()
        ['meets', 'undecided', 'fails']
    """
    min_p, max_p = get_allowed_range(at_most, at_least)
    low, high = compute_one_sided_bounds(heads, flips, level)
    validation.validate_broadcastable(heads=heads, flips=flips, at_least=min_p, at_most=max_p)
    is_inside, is_outside = (low >= min_p) & (high <= max_p), (high < min_p) | (low > max_p)
    return select_verdict({"meets": is_inside, "fails": is_outside})
