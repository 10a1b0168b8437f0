"""Integrals over several Beta distributions: their maximum, and the difference of two."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre
from scipy.optimize.elementwise import find_root
from scipy.special import expit, ndtri

from lib.numerics.arrays import Floats
from lib.numerics.density import beta_pdf, logit_beta_logpdf
from lib.numerics.incomplete_beta import beta_cdf, beta_isf, beta_ppf

NEGLIGIBLE_MASS = 1e-14
# Gauss-Legendre quadrature, and the matrix that integrates from each node to the panel's end.
GAUSS_NODES, GAUSS_WEIGHTS = legendre.leggauss(12)
_LAGRANGE_BASIS = np.linalg.inv(legendre.legvander(GAUSS_NODES, 11))
TAIL_INTEGRALS = -legendre.legval(GAUSS_NODES, legendre.legint(_LAGRANGE_BASIS, lbnd=1))
# Tanh-sinh quadrature on (0, 1), which tolerates an infinite density at either end.
_GRID, _STEP = np.linspace(-3, 3, 97, retstep=True)
TANH_SINH_NODES = expit(np.pi * np.sinh(_GRID))
TANH_SINH_WEIGHTS = np.pi * np.cosh(_GRID) * TANH_SINH_NODES * TANH_SINH_NODES[::-1] * _STEP


class PosteriorRanking(NamedTuple):
    prob_best: np.ndarray
    expected_loss: np.ndarray


def rank_posteriors(a: np.ndarray, b: np.ndarray) -> PosteriorRanking:
    """For each X ~ Beta(a[i], b[i]), return P(X is the maximum) and E[maximum - X]."""
    # In log odds, under 1e-17 of each distribution lies further than `radius` from its mode.
    mode, tail_length = np.log(a / b), 40 * (1 / a + 1 / b)
    radius = np.sqrt(2 * tail_length) + tail_length
    # The leader has the highest lower bound, `mode - radius`, so integration can start there.
    leader_index = np.argmax(mode - radius)
    edges = _build_panel_edges(a, b, (mode - radius)[leader_index], np.max(mode + radius))
    half_widths = np.diff(edges)[:, None] / 2
    log_odds = edges[:-1, None] + half_widths * (GAUSS_NODES + 1)
    weights = half_widths * GAUSS_WEIGHTS

    pdf = np.exp(logit_beta_logpdf(a[:, None, None], b[:, None, None], log_odds))
    panel_mass = np.sum(pdf * weights, axis=2, keepdims=True)
    mass_above = np.cumsum(panel_mass[:, ::-1], axis=1)[:, ::-1] - panel_mass
    cdf = np.clip(1 - mass_above - pdf @ TAIL_INTEGRALS * half_widths, 1e-300, 1)
    others_cdf = np.exp(np.log(cdf).sum(axis=0) - np.log(cdf))

    prob_best = np.sum(pdf * others_cdf * weights, axis=(1, 2))
    loss_integrand = cdf[leader_index] * (1 - others_cdf[leader_index])
    leader_loss = np.sum(loss_integrand * expit(log_odds) * expit(-log_odds) * weights)
    # Only differences of means are used, so means near 1 are shifted by -1 to keep precision.
    means = a / (a + b) if mode[leader_index] < 0 else -b / (a + b)
    losses = np.maximum(leader_loss + (means[leader_index] - means), 0)
    return PosteriorRanking(prob_best / prob_best.sum(), losses)


def _build_panel_edges(a: np.ndarray, b: np.ndarray, start: float, stop: float) -> np.ndarray:
    """Return quadrature panel edges in log odds, dense near each mode and sparse elsewhere."""
    center, width = np.log((a + 1) / (b + 1)), np.sqrt(1 / (a + 1) + 1 / (b + 1))
    # The maximum of many variables is more concentrated than any one of them.
    refinement = 1 + np.log10(len(a))
    edges = [start]
    while edges[-1] < stop:
        edges.append(edges[-1] + np.min(width + abs(edges[-1] - center) / 3) / refinement)
    return np.array(edges)


def compute_difference_interval(
    a: Floats, b: Floats, c: Floats, d: Floats, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the equal-tailed interval of X - Y, for X ~ Beta(a, b) and Y ~ Beta(c, d)."""
    # The upper endpoint is minus the lower endpoint of Y - X.
    a, b, c, d = np.broadcast_arrays(a, b, c, d)
    a, b, c, d = np.array([[a, c], [b, d], [c, a], [d, b]])
    # X - Y = (1 - Y) - (1 - X). Use the form whose second term is nearer 0, where floats are dense.
    a, b, c, d = np.where(b / a < c / d, [d, c, b, a], [a, b, c, d])
    mean = a / (a + b) - c / (c + d)
    std = np.sqrt(a * b / (a + b + 1) / (a + b) ** 2 + c * d / (c + d + 1) / (c + d) ** 2)
    tail_mass = (1 - level) / 2
    x_range = beta_ppf(a, b, NEGLIGIBLE_MASS), beta_isf(a, b, NEGLIGIBLE_MASS)
    y_range = beta_ppf(c, d, NEGLIGIBLE_MASS), beta_isf(c, d, NEGLIGIBLE_MASS)

    def compute_residual(z: np.ndarray, mean: Floats, std: Floats, *args: Floats) -> np.ndarray:
        columns = (np.expand_dims(array, -1) for array in (mean + z * std, *args))
        cdf = _difference_cdf(*columns)
        return ndtri(np.clip(cdf, 1e-300, 1 - 1e-16)) - ndtri(tail_mass)

    # Cantelli's inequality bounds the quantile, in standard deviations from the mean.
    bracket, args = (-1 / np.sqrt(tail_mass), 1.1), (mean, std, a, b, c, d, *x_range, *y_range)
    z = find_root(compute_residual, bracket, args=args, tolerances={"xatol": 1e-8, "fatol": 1e-8}).x
    low, minus_high = mean + z * std
    return low, -minus_high


def _difference_cdf(delta: np.ndarray, *shapes_and_ranges: np.ndarray) -> np.ndarray:
    """Return P(X - Y <= delta): the integral over p of pdf_Y(p) * cdf_X(p + delta)."""
    a, b, c, d, x_low, x_high, y_low, y_high = shapes_and_ranges
    # Integrate only where the ranges overlap. Above the overlap, cdf_X is 1.
    start, stop = np.clip(x_low - delta, y_low, y_high), np.clip(x_high - delta, y_low, y_high)
    p = np.clip(start + (stop - start) * TANH_SINH_NODES, 1e-300, 1 - 1e-16)
    # Subtract cdf_X at one endpoint, so that an infinite density is multiplied by 0.
    endpoint_cdf = beta_cdf(a, b, np.clip(np.where(c < d, start, stop) + delta, 0, 1))
    increment = beta_cdf(a, b, np.clip(p + delta, 0, 1)) - endpoint_cdf
    integral = (beta_pdf(c, d, p) * increment * (stop - start)) @ TANH_SINH_WEIGHTS
    start_cdf, stop_cdf = beta_cdf(c, d, start), beta_cdf(c, d, stop)
    return integral + np.squeeze(endpoint_cdf * (stop_cdf - start_cdf) + 1 - stop_cdf, axis=-1)
