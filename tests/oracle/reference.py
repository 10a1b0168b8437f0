"""Reference values, from the definitions, in 60-digit arithmetic. Nothing here uses ``lib``."""

from collections.abc import Callable
from functools import cache
from math import comb
from typing import Any

import mpmath

mp = mpmath.MPContext()
mp.dps = 60
type Real = Any  # An int, a float or an mpmath number.


@cache
def compute_log_beta(a: Real, b: Real) -> Real:
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(mp.mpf(a) + b)


def compute_log_likelihood(heads: Real, tails: Real, p: Real) -> Real:
    return (heads * mp.log(p) if heads else 0) + (tails * mp.log(1 - mp.mpf(p)) if tails else 0)


def beta_logpdf(a: Real, b: Real, p: Real) -> Real:
    return compute_log_likelihood(mp.mpf(a) - 1, mp.mpf(b) - 1, p) - compute_log_beta(a, b)


def binomial_logpmf(heads: int, flips: int, p: Real) -> Real:
    return beta_logpdf(heads + 1, flips - heads + 1, p) - mp.log(flips + 1)


def beta_cdf(a: Real, b: Real, p: Real) -> Real:
    a, b, p = mp.mpf(a), mp.mpf(b), mp.mpf(p)
    if p <= 0 or p >= 1:
        return mp.mpf(p >= 1)
    return _compute_cdf(a, b, p) if p <= (a + 1) / (a + b + 2) else 1 - _compute_cdf(b, a, 1 - p)


def beta_sf(a: Real, b: Real, p: Real) -> Real:
    a, b, p = mp.mpf(a), mp.mpf(b), mp.mpf(p)
    if p <= 0 or p >= 1:
        return mp.mpf(p <= 0)
    return 1 - _compute_cdf(a, b, p) if p <= (a + 1) / (a + b + 2) else _compute_cdf(b, a, 1 - p)


@cache
def _compute_cdf(a: Real, b: Real, p: Real) -> Real:
    """By continued fraction, with quadrature near a narrow mode, where that converges slowly."""
    mean = a / (a + b)
    start = mean - 4 * mp.sqrt(mean * (1 - mean) / (a + b))
    if min(a, b) > 1e4 and p > start:
        log_normalizer = compute_log_beta(a, b)
        integral = mp.quad(
            lambda x: mp.exp(compute_log_likelihood(a - 1, b - 1, x) - log_normalizer),
            [start, p],
            method="gauss-legendre",
            maxdegree=4,
        )
        return _compute_cdf(a, b, start) + integral
    # The modified Lentz algorithm, with its usual names c and d.
    c, d, fraction, step = mp.one, mp.zero, mp.one, 0
    while abs(c * d - 1) > 1e-40:
        step += 1
        m = step // 2
        numerator = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = numerator * p / ((a + step - 1) * (a + step))
        c, d = 1 + term / c, 1 / (1 + term * d)
        fraction *= c * d
    return mp.exp(beta_logpdf(a, b, p)) * p * (1 - p) / a / fraction


def sum_upper_tail(heads: int, flips: int, p: Real) -> Real:
    if not 0 < heads <= flips:
        return mp.mpf(heads <= 0)
    return beta_cdf(heads, flips - heads + 1, p)


def sum_lower_tail(heads: int, flips: int, p: Real) -> Real:
    if not 0 <= heads < flips:
        return mp.mpf(heads >= 0)
    return beta_sf(heads + 1, flips - heads, p)


def find_first_integer(
    predicate: Callable[[int], bool], low: int, high: int, guess: int | None = None
) -> int:
    """Return the first n from low to high where ``predicate(n)`` is true, or high + 1."""
    is_interior = guess is not None and low + 2 < guess < high - 2
    if is_interior and predicate(guess + 2) and not predicate(guess - 2):
        low, high = guess - 1, guess + 1
    while low <= high:
        middle = (low + high) // 2
        low, high = (low, middle - 1) if predicate(middle) else (middle + 1, high)
    return low


def compute_two_sided_pvalue(heads: int, flips: int, p0: float) -> Real:
    """Sum the probabilities of the counts no more probable than ``heads``."""
    # The tolerance keeps the ties of a fraction such as p0 = 1/3, which is inexact as a float.
    threshold = binomial_logpmf(heads, flips, p0) + (1e-14 if flips < 1e4 else 1e-40)
    mode = min(int((flips + 1) * mp.mpf(p0)), flips)
    # The added term keeps a tie with the mode, despite the rounding error of p0.
    if binomial_logpmf(mode, flips, p0) <= threshold + 2e-16 / (1 - p0):
        return mp.one

    def is_in_tail(count: int) -> bool:
        return binomial_logpmf(count, flips, p0) <= threshold

    low = high = heads
    if heads < mode:
        high = find_first_integer(is_in_tail, mode, flips, 2 * mode - heads)
    else:
        low = find_first_integer(lambda k: not is_in_tail(k), 0, mode, 2 * mode - heads) - 1
    return sum_lower_tail(low, flips, p0) + sum_upper_tail(high, flips, p0)


@cache
def compute_critical_z(level: Real) -> Real:
    return mp.sqrt(2) * mp.erfinv(level)


def compute_normal_interval(heads: int, flips: int, level: float, method: str) -> tuple[Real, Real]:
    proportion, z = mp.mpf(heads) / flips, compute_critical_z(level)
    if method == "wald":
        margin = z * mp.sqrt(proportion * (1 - proportion) / flips)
        return max(proportion - margin, 0), min(proportion + margin, 1)
    # The roots of (proportion - p)**2 = z**2 * p * (1 - p) / flips.
    quadratic, linear = 1 + z**2 / flips, 2 * proportion + z**2 / flips
    high = (linear + mp.sqrt(linear**2 - 4 * quadratic * proportion**2)) / (2 * quadratic)
    return proportion**2 / quadratic / high, high


def compute_coverage(flips: int, p: float, level: float, method: str) -> Real:
    tail = (1 - mp.mpf(level)) / 2

    def is_high_at_least_p(heads: int) -> bool:
        if method == "exact":
            return sum_lower_tail(heads, flips, p) >= tail
        if method == "credible":
            return beta_sf(heads + 1, flips - heads + 1, p) >= tail
        return compute_normal_interval(heads, flips, level, method)[1] >= p

    def is_low_above_p(heads: int) -> bool:
        if method == "exact":
            return sum_upper_tail(heads, flips, p) < tail
        if method == "credible":
            return beta_cdf(heads + 1, flips - heads + 1, p) < tail
        return compute_normal_interval(heads, flips, level, method)[0] > p

    margin = compute_critical_z(level) * mp.sqrt(flips * p * (1 - p))
    start = find_first_integer(is_high_at_least_p, 0, flips, int(flips * p - margin))
    stop = find_first_integer(is_low_above_p, 0, flips, int(flips * p + margin))
    return sum_upper_tail(start, flips, p) - sum_upper_tail(stop, flips, p)


def compute_power(flips: int, p: float, p0: float, alpha: float) -> Real:
    mode = min(int((flips + 1) * mp.mpf(p0)), flips)
    margin = compute_critical_z(1 - mp.mpf(alpha)) * mp.sqrt(flips * p0 * (1 - p0))

    def is_rejected(heads: int) -> bool:
        return compute_two_sided_pvalue(heads, flips, p0) <= alpha

    low = find_first_integer(lambda k: not is_rejected(k), 0, mode, int(flips * p0 - margin)) - 1
    high = find_first_integer(is_rejected, mode, flips, int(flips * p0 + margin))
    return sum_lower_tail(low, flips, p) + sum_upper_tail(high, flips, p)


def compute_log_bayes_factor(heads: int, flips: int, p0: Real, a: float, b: float) -> Real:
    posterior_a, posterior_b = mp.mpf(a) + heads, mp.mpf(b) + flips - heads
    log_marginal = compute_log_beta(posterior_a, posterior_b) - compute_log_beta(a, b)
    return log_marginal - compute_log_likelihood(heads, flips - heads, p0)


def compute_runs_pvalue(heads: int, tails: int, runs: int) -> Real:
    """Twice the smaller tail, by counting permutations in integers."""

    def count_permutations(runs: int) -> int:
        # The cuts that split the outcome with fewer runs, and the one with more, into runs.
        fewer_cuts, more_cuts = runs // 2 - 1, (runs - 1) // 2
        return sum(
            comb(heads - 1, i) * comb(tails - 1, j)
            for i, j in [(fewer_cuts, more_cuts), (more_cuts, fewer_cuts)]
        )

    total = comb(heads + tails, heads)
    count_below = sum(map(count_permutations, range(2, runs)))
    tail_count = min(count_below + count_permutations(runs), total - count_below)
    return min(1, 2 * mp.mpf(tail_count) / total)


def sum_prob_greater(a: int, b: Real, c: Real, d: Real) -> Real:
    """P(Beta(a, b) > Beta(c, d)) as a finite sum of ``a`` terms, for an integer ``a``."""
    b, c, d = mp.mpf(b), mp.mpf(c), mp.mpf(d)
    term, total = mp.exp(compute_log_beta(c, b + d) - compute_log_beta(c, d)), mp.zero
    for i in range(a):
        total += term
        term *= (c + i) * (b + i) / ((b + c + d + i) * (i + 1))
    return total


def integrate_prob_greater(a: Real, b: Real, c: Real, d: Real) -> Real:
    """P(Beta(a, b) > Beta(c, d)) by the trapezium rule, for shapes over 1e4, a > c and b > d."""
    a, b, c, d = map(mp.mpf, (a, b, c, d))
    centre = (a + c) / (a + b + c + d)
    std = mp.sqrt(centre * (1 - centre) / (a + b))
    points = [centre + std * step / 2 for step in range(-30, 31)]
    return std / 2 * mp.fsum(mp.exp(beta_logpdf(a, b, p)) * beta_cdf(c, d, p) for p in points)


def compute_hdi(a: float, b: float, level: float, low: float, high: float) -> tuple[Real, Real]:
    """Return the endpoints of equal density that enclose ``level``, by Newton's method.

    It iterates in log odds, since an endpoint may be nearer to 0 or 1 than a float can be.
    ``low`` and ``high`` are the initial guess, and each q is 1 - p.
    """
    a, b = mp.mpf(a), mp.mpf(b)
    mode = (a - 1) / (a + b - 2)
    start, end = mp.mpf(max(low, 1e-300)), min(mp.mpf(high), 1 - mp.mpf(1e-30))
    offset = mp.mpf(1e-25) * mode * (1 - mode)
    start, end = min(start, mode - offset), max(end, mode + offset)
    left, right = mp.log(start / (1 - start)), mp.log(end / (1 - end))
    for _ in range(200):
        p_low, q_low, p_high, q_high = (1 / (1 + mp.exp(x)) for x in (-left, left, -right, right))
        log_densities = [
            (a - 1) * mp.log(x) + (b - 1) * mp.log(y) - compute_log_beta(a, b)
            for x, y in [(p_low, q_low), (p_high, q_high)]
        ]
        density_residual = log_densities[0] - log_densities[1]
        mass_residual = beta_cdf(a, b, p_low) + beta_cdf(b, a, q_high) - (1 - mp.mpf(level))
        left_slope, right_slope = (a + b - 2) * (mode - p_low), (a + b - 2) * (p_high - mode)
        left_density = mp.exp(log_densities[0]) * p_low * q_low
        right_density = mp.exp(log_densities[1]) * p_high * q_high
        determinant = left_slope * right_density + right_slope * left_density
        left_step = (density_residual * right_density + mass_residual * right_slope) / determinant
        right_step = (density_residual * left_density - mass_residual * left_slope) / determinant
        left, right = left - left_step, right - right_step
        if max(abs(left_step), abs(right_step)) < 1e-18:
            return p_low, p_high
    raise ArithmeticError(f"the reference HDI of Beta({a}, {b}) at {level} did not converge")
