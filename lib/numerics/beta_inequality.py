"""P(X > Y) for X ~ Beta(a, b) and Y ~ Beta(c, d), by quadrature over the log odds."""

import numpy as np
from scipy.special import digamma

from lib.numerics.density import clip_log_odds, logit_beta_logpdf
from lib.numerics.incomplete_beta import beta_cdf, beta_sf


def compute_prob_greater(a: float, b: float, c: float, d: float) -> float:
    """Return P(X > Y). The less probable ordering is integrated, to keep relative precision."""
    if (a, b) == (c, d):
        return 0.5
    if digamma(a) - digamma(b) > digamma(c) - digamma(d):  # These are the mean log odds.
        return 1 - _integrate_prob_greater(c, d, a, b)
    return _integrate_prob_greater(a, b, c, d)


def _integrate_prob_greater(a: float, b: float, c: float, d: float) -> float:
    # The integrand peaks near the pooled proportion. The sinh substitution makes the nodes dense
    # there and sparse further out, which resolves both a narrow peak and a long tail.
    center = np.log((a + c) / (b + d))
    scale = min(np.sqrt(1 / (a + c) + 1 / (b + d)), 1)
    # The radius covers 50 decay lengths of an exponential tail, and 20 standard deviations.
    radius = abs(center - np.log(a / b)) + 50 / min(a, b) + 20 / np.sqrt(min(a, b))
    max_node = np.arcsinh(radius / scale)

    for step in 0.5 ** np.arange(4, 12):
        nodes = np.arange(-max_node, max_node, step)
        log_odds = center + scale * np.sinh(nodes)
        integrand = np.exp(logit_beta_logpdf(a, b, log_odds)) * _logit_beta_cdf(c, d, log_odds)
        terms = integrand * scale * np.cosh(nodes) * step
        total = terms.sum()
        # Halving the step doubles the correct digits, so compare with the sum at twice the step.
        if abs(2 * terms[::2].sum() - total) <= 1e-8 * total + 1e-305:
            break
    return total


def _logit_beta_cdf(a: float, b: float, log_odds: np.ndarray) -> np.ndarray:
    """Return the CDF of Beta(a, b) at ``log_odds``, which must be in ascending order."""
    # Each tail decays exponentially in the excess of |log_odds| over the clipping limit.
    min_p, excess = map(np.asarray, clip_log_odds(log_odds))  # min_p is min(p, 1 - p).
    is_negative = log_odds < 0
    lower_cdf = beta_cdf(a, b, min_p[is_negative]) * np.exp(-a * excess[is_negative])
    upper_cdf = beta_sf(b, a, min_p[~is_negative])
    upper_cdf = upper_cdf - (1 - upper_cdf) * np.expm1(-b * excess[~is_negative])
    return np.append(lower_cdf, upper_cdf)
