"""Power and sample size of the exact binomial test (chapter 7)."""

import numpy as np

from lib import validation
from lib.numerics.arrays import Floats, unwrap_scalar
from lib.numerics.critical_values import compute_power, find_sample_size
from lib.validation import MAX_COUNT, Numbers


def power(flips: Numbers, p: Numbers, p0: Numbers = 0.5, alpha: Numbers = 0.05) -> Floats:
    """The probability that the two-sided exact binomial test rejects ``p0`` when ``p`` is true.

    It is the exact sum, under ``p``, over the counts whose p-value is at most ``alpha``.

    Args:
        flips: The number of flips, from 1 to 1e12.
        p: The true probability of heads, from 0 to 1. Choose it before seeing the data.
        p0: The probability of heads under the null hypothesis, above 0 and below 1.
        alpha: The significance level, above 0 and below 1.

    Example:
        >>> round(power(250, 0.55), 3)
        0.352
    """
    flips = validation.validate_count("flips", flips, minimum=1)
    p = validation.validate_probability("p", p)
    p0 = validation.validate_open_probability("p0", p0)
    alpha = validation.validate_open_probability("alpha", alpha)
    validation.validate_broadcastable(flips=flips, p=p, p0=p0, alpha=alpha)
    return unwrap_scalar(compute_power(flips, p, p0, alpha))


def flips_needed(
    p: Numbers, p0: Numbers = 0.5, alpha: Numbers = 0.05, power: Numbers = 0.8
) -> int | np.ndarray:
    """The smallest sample size from which the exact binomial test always has the target power.

    Power is a sawtooth function of the sample size, so it can reach the target and fall back. This
    checks every size up to at least ``6 / abs(p - p0)`` past its result, which is further than
    an oscillation can reach. Above 1e9 it may check a subset of the sizes, and is then accurate to
    about one part in a million.

    Args:
        p: The true probability of heads that the experiment should detect, from 0 to 1.
        p0: The probability of heads under the null hypothesis, above 0 and below 1.
        alpha: The significance level, above 0 and below 1.
        power: The target power, above ``alpha`` and below 1.

    Raises:
        ValueError: If ``p`` equals ``p0``, or is so near that it needs over 1e12 flips.

    Example:
        >>> flips_needed(0.56)
        566
    """
    p = validation.validate_probability("p", p)
    p0 = validation.validate_open_probability("p0", p0)
    alpha = validation.validate_open_probability("alpha", alpha)
    power = validation.validate_open_probability("power", power)
    validation.validate_broadcastable(p=p, p0=p0, alpha=alpha, power=power)
    validation.require_all(power > alpha, "power", power, "above alpha")
    validation.require_all(p != p0, "p", p, "different from p0")
    requirement = "far enough from p0 to detect in 1e12 flips"
    validation.require_all(compute_power(MAX_COUNT, p, p0, alpha) >= power, "p", p, requirement)
    sample_size = np.vectorize(find_sample_size, otypes=[np.int64])(p, p0, alpha, power, MAX_COUNT)
    validation.require_all(sample_size <= MAX_COUNT, "p", p, requirement)
    return sample_size if sample_size.ndim else int(sample_size)
