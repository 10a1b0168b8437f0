"""The highest density interval (HDI) of Beta(a, b)."""

import numpy as np
from scipy.special import erfinv, ndtri

from lib.numerics.arrays import Floats, Interval, all_true, select_broadcast
from lib.numerics.incomplete_beta import beta_cdf, beta_isf, beta_ppf, beta_sf
from lib.numerics.search import SMALLEST_NORMAL, solve_by_secant


def compute_hdi(a: Floats, b: Floats, level: Floats) -> Interval:
    """Return the HDI of a Beta that is neither flat nor U-shaped."""
    if all_true((a > 1) & (b > 1)):
        return _compute_interior_hdi(a, b, level)
    # The HDI of a monotonic density ends at 0 or 1.
    a, b, level = np.broadcast_arrays(a, b, level)
    is_interior = (a > 1) & (b > 1)
    is_decreasing, is_increasing = ~is_interior & (a < b), ~is_interior & (a > b)
    low, high = np.zeros(a.shape), np.ones(a.shape)
    high[is_decreasing] = beta_isf(a[is_decreasing], b[is_decreasing], 1 - level[is_decreasing])
    low[is_increasing] = beta_ppf(a[is_increasing], b[is_increasing], 1 - level[is_increasing])
    interior_args = select_broadcast(is_interior, a, b, level)
    low[is_interior], high[is_interior] = _compute_interior_hdi(*interior_args)
    return low, high


def _compute_interior_hdi(a: Floats, b: Floats, level: Floats) -> Interval:
    """Solve for the width in log odds, which determines endpoints of equal density if a, b > 1."""
    mode, one_minus_mode = (a - 1) / (a + b - 2), (b - 1) / (a + b - 2)
    # A normal interval's width is proportional to z, so the residual is measured in log z.
    # Adding 1e-13 keeps the logarithm finite for a level near 0.
    target_z = np.sqrt(2) * erfinv(level) + 1e-13

    def compute_endpoints(width: Floats, mode: Floats, one_minus_mode: Floats) -> Interval:
        high = np.expm1(-width * mode) / np.expm1(-width)
        return high * np.exp(-width * one_minus_mode), high

    def compute_residual(log_width: Floats) -> Floats:
        width = np.exp(log_width)
        low, high = compute_endpoints(width, mode, one_minus_mode)
        one_minus_high, _ = compute_endpoints(width, one_minus_mode, mode)
        tail_mass = beta_cdf(a, b, low) + beta_sf(a, b, high, one_minus_high)
        z = -ndtri(np.maximum(tail_mass / 2, SMALLEST_NORMAL))
        return np.log((abs(z) + 1e-13) / target_z)

    std = np.sqrt(a * b / (a + b + 1)) / (a + b)
    guess = np.log(2 * target_z * std / (mode * one_minus_mode))
    log_width = solve_by_secant(compute_residual, guess, tolerance=1e-10 / np.minimum(target_z, 1))
    return compute_endpoints(np.exp(log_width), mode, one_minus_mode)
