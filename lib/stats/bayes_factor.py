"""The Bayes factor (chapter 5)."""

from lib import validation
from lib.numerics.arrays import Floats, unwrap_scalar
from lib.numerics.density import compute_log_marginal
from lib.numerics.likelihood import compute_log_likelihood
from lib.stats.beta import UNIFORM, Beta, validate_beta
from lib.validation import Numbers


def log_bayes_factor(
    heads: Numbers, flips: Numbers, p0: Numbers = 0.5, prior: Beta = UNIFORM
) -> Floats:
    """The natural logarithm of the Bayes factor for a biased coin over a fair one.

    The factor is ``B(a + heads, b + tails) / B(a, b) / (p0**heads * (1 - p0)**tails)``, where
    ``B`` is the beta function. A logarithm above 0 favours bias. The factor itself can overflow.

    Args:
        heads: The number of heads.
        flips: The number of flips, from 0 to 1e12.
        p0: The probability of heads under the null hypothesis, above 0 and below 1.
        prior: The prior for p under the alternative hypothesis. The result depends on it.

    Example:
        >>> import math
        >>> round(math.exp(log_bayes_factor(140, 250)), 3)
        0.477
    """
    heads, flips = validation.validate_counts(heads, flips)
    p0 = validation.validate_open_probability("p0", p0)
    validate_beta("prior", prior)
    validation.validate_broadcastable(heads=heads, flips=flips, p0=p0, a=prior.a, b=prior.b)
    tails = flips - heads
    log_marginal = compute_log_marginal(heads, tails, prior.a, prior.b)
    log_null_likelihood = compute_log_likelihood(heads, tails, p0)
    return unwrap_scalar(log_marginal - log_null_likelihood)
