"""The density of Beta(a, b), and the marginal likelihood under it."""

import numpy as np
from scipy.special import expit

from lib.numerics.arrays import Floats
from lib.numerics.likelihood import binomial_logpmf, compute_log_likelihood

MAX_LOG_ODDS = 600  # Beyond this, p is close to underflow.


def beta_pdf(a: Floats, b: Floats, p: Floats) -> Floats:
    """Return p**(a - 1) * (1 - p)**(b - 1) / B(a, b), or its limit where p is 0 or 1."""
    is_interior = (p > 0) & (p < 1)
    interior_p = np.where(is_interior, p, 0.5)
    log_kernel = compute_log_kernel(a, b, interior_p)
    density = np.exp(log_kernel - np.log(interior_p) - np.log1p(-interior_p))
    # At a small distance x from the endpoint p, the density is proportional to x**(near_shape - 1).
    near_shape, far_shape = np.where(p == 0, a, b), np.where(p == 0, b, a)
    conditions = [is_interior, near_shape < 1, near_shape == 1]
    return np.select(conditions, [density, np.inf, far_shape], 0.0)


def compute_log_marginal(heads: Floats, tails: Floats, a: Floats, b: Floats) -> Floats:
    """Return the log marginal likelihood under Beta(a, b), scaled as ``compute_log_likelihood``."""
    posterior_a, posterior_b = a + heads, b + tails
    # The marginal is likelihood * prior / posterior at any p. Cancellation is least near the mean.
    p = np.minimum(posterior_a / (posterior_a + posterior_b), 1 - 1e-15)
    log_ratio = compute_log_kernel(posterior_a, posterior_b, p) - compute_log_kernel(a, b, p)
    return compute_log_likelihood(heads, tails, p) - log_ratio


def compute_log_kernel(a: Floats, b: Floats, p: Floats) -> Floats:
    """Return ln(p**a * (1 - p)**b / B(a, b)): the log density of logit(p) for p ~ Beta(a, b)."""
    return np.log(a * b / (a + b)) + binomial_logpmf(heads=a, tails=b, p=p)


def logit_beta_logpdf(a: Floats, b: Floats, log_odds: Floats) -> Floats:
    """Return ``compute_log_kernel`` at expit(log_odds), even where that rounds to 0 or 1."""
    p, excess = clip_log_odds(log_odds)
    a, b = np.where(log_odds < 0, a, b), np.where(log_odds < 0, b, a)
    return compute_log_kernel(a, b, p) - a * excess  # The tail decays exponentially.


def clip_log_odds(log_odds: Floats) -> tuple[Floats, Floats]:
    """Clip |log_odds| to MAX_LOG_ODDS. Return its min(p, 1 - p), and the excess clipped off."""
    clipped = np.minimum(np.abs(log_odds), MAX_LOG_ODDS)
    return expit(-clipped), np.abs(log_odds) - clipped
