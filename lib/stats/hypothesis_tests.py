"""The z-test and the exact binomial test (chapter 4)."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from lib import validation
from lib.numerics.arrays import Floats, unwrap_scalar
from lib.numerics.binomial import sum_lower_tail, sum_upper_tail
from lib.numerics.two_sided import compute_two_sided_pvalue
from lib.validation import Numbers

ALTERNATIVES = ("two-sided", "greater", "less")


class ZTest(NamedTuple):
    """The result of ``z_test``: the z statistic and its p-value."""

    statistic: Floats
    pvalue: Floats


class ExactTest(NamedTuple):
    """The result of ``exact_test``."""

    pvalue: Floats


def z_test(
    heads: Numbers,
    flips: Numbers,
    p0: Numbers = 0.5,
    alternative: str = "two-sided",
    continuity: bool = False,
) -> ZTest:
    """The one-proportion z-test of ``p == p0``, which uses the normal approximation.

    ``z = (heads - flips * p0) / sqrt(flips * p0 * (1 - p0))``. The variance comes from ``p0``,
    not from the sample. With few heads or few tails expected, prefer ``exact_test``.

    Args:
        heads: The number of heads.
        flips: The number of flips, from 1 to 1e12.
        p0: The probability of heads under the null hypothesis, above 0 and below 1.
        alternative: ``"two-sided"``, ``"greater"`` (p is above ``p0``) or ``"less"``.
        continuity: Whether to apply the continuity correction of half a count.

    Returns:
        ``.statistic`` and ``.pvalue``. A p-value under 1e-300 may be 0.0.

    Example:
        >>> result = z_test(140, 250)
        >>> print(f"z = {result.statistic:.3f}, p = {result.pvalue:.5f}")
        z = 1.897, p = 0.05778
    """
    heads, flips, p0 = _validate_arguments(heads, flips, p0, alternative)
    if not isinstance(continuity, bool | np.bool_):
        raise TypeError(f"continuity must be True or False, not {continuity!r}")
    # Computing from the rarer outcome reduces the rounding error.
    deviation = np.where(p0 <= 0.5, heads - flips * p0, flips * (1 - p0) - (flips - heads))
    if continuity:
        corrections = {"greater": 0.5, "less": -0.5, "two-sided": np.clip(deviation, -0.5, 0.5)}
        deviation = deviation - corrections[alternative]
    z = deviation / np.sqrt(flips * p0 * (1 - p0))
    if alternative == "two-sided":
        pvalue = 2 * ndtr(-abs(z))  # ndtr is the standard normal CDF.
    else:
        pvalue = ndtr(z if alternative == "less" else -z)
    return ZTest(unwrap_scalar(z), unwrap_scalar(pvalue))


def exact_test(
    heads: Numbers, flips: Numbers, p0: Numbers = 0.5, alternative: str = "two-sided"
) -> ExactTest:
    """The exact binomial test of ``p == p0``.

    The two-sided p-value is the total probability of the counts no more probable than the observed
    one. Ties are included, even for a ``p0`` such as 1/3 that no float represents exactly.

    Args:
        heads: The number of heads.
        flips: The number of flips, from 1 to 1e12.
        p0: The probability of heads under the null hypothesis, above 0 and below 1.
        alternative: ``"two-sided"``, ``"greater"`` (p is above ``p0``) or ``"less"``.

    Returns:
        ``.pvalue``. One under 1e-300 may be 0.0.

    Example:
        >>> round(exact_test(140, 250).pvalue, 5)
        0.06642
    """
    heads, flips, p0 = _validate_arguments(heads, flips, p0, alternative)
    if alternative == "two-sided":
        return ExactTest(unwrap_scalar(compute_two_sided_pvalue(heads, flips, p0)))
    sum_tail = sum_upper_tail if alternative == "greater" else sum_lower_tail
    return ExactTest(unwrap_scalar(sum_tail(heads, flips, p0)))


def _validate_arguments(
    heads: Numbers, flips: Numbers, p0: Numbers, alternative: str
) -> tuple[Floats, ...]:
    heads, flips = validation.validate_counts(heads, flips, minimum=1)
    p0 = validation.validate_open_probability("p0", p0)
    validation.validate_broadcastable(heads=heads, flips=flips, p0=p0)
    validation.validate_choice("alternative", alternative, ALTERNATIVES)
    return heads, flips, p0
