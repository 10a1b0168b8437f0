"""The CDF and quantiles of Beta(a, b): SciPy's, corrected where it is silently wrong."""

from collections.abc import Callable

import numpy as np
from scipy.special import betainc, betaincc, betainccinv, betaincinv, logit

from lib.numerics.arrays import Booleans, Floats, all_true, select_broadcast
from lib.numerics.density import compute_log_kernel, logit_beta_logpdf
from lib.numerics.search import SMALLEST_NORMAL, bisect_probability


def beta_cdf(a: Floats, b: Floats, p: Floats) -> Floats:
    """Return P(X <= p)."""
    # For integer shapes SciPy may use a finite sum that loses precision at large counts.
    # Perturbing the shapes by one unit in the last place selects its general algorithm.
    perturbation = 1 + 2e-16 * (a + b > 30)
    cdf = betainc(a * perturbation, b * perturbation, p)
    if all_true(cdf >= 1e-200):
        return cdf
    # With a small b, SciPy evaluates p**a, which underflows long before the CDF does.
    is_underflow = (cdf < 1e-200) & (b > 0) & (b < 50) & (p > 0)
    cdf = np.array(cdf)
    if is_underflow.any():
        cdf[is_underflow] = _sum_tail_series(*select_broadcast(is_underflow, a, b, p))
    return cdf


def _sum_tail_series(a: Floats, b: Floats, p: Floats) -> Floats:
    """Return a far-tail CDF as the fast-converging binomial sum P(a) + P(a + 1) + ..."""
    term: Floats = 1.0
    total = term
    for index in range(1, 15):
        term = term * (b - index) / (a + index) * p / (1 - p)
        total = total + term
    log_kernel = compute_log_kernel(a, b, p)  # ln(p**a * (1 - p)**b / B(a, b))
    return np.exp(log_kernel - np.log(a * (1 - p))) * total


def beta_sf(a: Floats, b: Floats, p: Floats, q: Floats | None = None) -> Floats:
    """Return P(X > p). Pass ``q = 1 - p`` if it is known more precisely than p."""
    reflected = beta_cdf(b, a, 1 - p if q is None else q)
    # 1 - p drops the last digits of a small p. betaincc keeps them, but is far slower.
    return reflected if all_true(p > 0.05) else np.where(p > 0.05, reflected, betaincc(a, b, p))


def compute_interval_mass(a: Floats, b: Floats, low: Floats, high: Floats) -> Floats:
    """Return P(low <= X <= high)."""
    # Subtract within the smaller tail, since two values near 1 would cancel.
    cdf, sf = beta_cdf(a, b, high), beta_sf(a, b, low)
    mass = np.where(cdf < sf, cdf - beta_cdf(a, b, low), sf - beta_sf(a, b, high))
    # For a narrow interval that subtraction cancels too, so the density is integrated.
    is_narrow = (mass < np.minimum(cdf, sf) / 10) & (low >= SMALLEST_NORMAL)
    if is_narrow.any():
        mass[is_narrow] = _integrate_pdf(*select_broadcast(is_narrow, a, b, low, high))
    return mass


def _integrate_pdf(a: Floats, b: Floats, low: Floats, high: Floats) -> Floats:
    """Integrate over a narrow interval, by Gauss-Legendre quadrature in log odds."""
    width = np.log1p((high - low) / low) + np.log1p((high - low) / (1 - high))
    mass = 0.0
    for node, weight in zip(*np.polynomial.legendre.leggauss(24), strict=True):
        log_odds = logit(low) + width * (node + 1) / 2
        mass += weight * width / 2 * np.exp(logit_beta_logpdf(a, b, log_odds))
    return mass


def beta_ppf(a: Floats, b: Floats, mass: Floats) -> Floats:
    """Return the p at which ``beta_cdf`` equals ``mass``."""
    guess = betaincinv(a, b, mass)
    return _correct_quantile(guess, lambda a, b, mass, p: beta_cdf(a, b, p) >= mass, a, b, mass)


def beta_isf(a: Floats, b: Floats, mass: Floats) -> Floats:
    """Return the p at which ``beta_sf`` equals ``mass``."""
    guess = betainccinv(a, b, mass)
    return _correct_quantile(guess, lambda a, b, mass, p: beta_sf(a, b, p) <= mass, a, b, mass)


def _correct_quantile(guess: Floats, is_above: Callable[..., Booleans], *args: Floats) -> Floats:
    """Return ``guess`` where it is accurate to 11 digits, and find it by bisection elsewhere.

    ``is_above(*args, p)`` is true where p is at or above the exact quantile.
    SciPy's inverse can be far off: its 97.5% quantile of Beta(1000, 9090) is 0.25, not 0.105.
    """
    higher, lower = np.minimum(guess * (1 + 1e-11), 1), guess * (1 - 1e-11)
    is_bracketed = is_above(*args, higher) > is_above(*args, lower)
    if all_true(is_bracketed):
        return guess
    quantile = np.array(guess)
    is_inaccurate = np.logical_not(is_bracketed)
    selected_args = select_broadcast(is_inaccurate, *args)
    quantile[is_inaccurate] = bisect_probability(lambda p: is_above(*selected_args, p), 0.0, 1.0)
    return quantile
