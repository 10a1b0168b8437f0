"""The confidence sequence, which stays valid under optional stopping (chapter 8)."""

import numpy as np

from lib import validation
from lib.numerics.arrays import Booleans, Floats, Interval, unwrap_scalar
from lib.numerics.density import compute_log_marginal
from lib.numerics.likelihood import compute_log_likelihood
from lib.numerics.search import bisect_probability
from lib.stats.beta import UNIFORM, Beta, validate_beta
from lib.validation import Numbers


def confidence_sequence(
    heads: Numbers, flips: Numbers, level: Numbers = 0.95, prior: Beta = UNIFORM
) -> Interval:
    """The anytime-valid interval: every ``p0`` whose Bayes factor is under ``1 / (1 - level)``.

    With probability ``level`` or more, the true p is inside after every flip, so optional stopping
    is allowed. The interval is wider than one for a fixed sample size.

    Args:
        heads: The number of heads so far. Pass running totals to get the whole sequence.
        flips: The number of flips so far, from 0 to 1e12.
        level: The confidence level, above 0 and below 1.
        prior: The prior of the Bayes factor, chosen before the first flip.

    Example:
        >>> low, high = confidence_sequence(140, 250)
        >>> print(f"{low:.5f} to {high:.5f}")
        0.45488 to 0.66162
    """
    heads, flips = validation.validate_counts(heads, flips)
    level = validation.validate_open_probability("level", level)
    validate_beta("prior", prior)
    validation.validate_broadcastable(heads=heads, flips=flips, level=level, a=prior.a, b=prior.b)
    tails = flips - heads
    log_marginal = compute_log_marginal(heads, tails, prior.a, prior.b)
    log_threshold = -np.log1p(-level)

    def is_inside(p0: Floats) -> Booleans:
        return compute_log_likelihood(heads, tails, p0) > log_marginal - log_threshold

    # The sample proportion maximizes the likelihood, so it is always inside.
    proportion = heads / np.maximum(flips, 1)
    low = bisect_probability(is_inside, false_bound=0.0, true_bound=proportion)
    high = bisect_probability(is_inside, false_bound=1.0, true_bound=proportion)
    return unwrap_scalar(low), unwrap_scalar(np.where(tails == 0, 1.0, high))
