"""Vectorized searches and root finders."""

from collections.abc import Callable, Sequence

import numpy as np

from lib.numerics.arrays import Booleans, Floats, all_true, select_broadcast

SMALLEST_NORMAL = np.finfo(float).smallest_normal


def find_first_integer(
    predicate: Callable[..., Booleans],
    low: Floats,
    high: Floats,
    guess: Floats = 0,
    args: tuple[Floats, ...] = (),
    max_step: float = 1,
) -> Floats:
    """Return the first n from low to high where ``predicate(n, *args)`` holds, or high + 1.

    Exponential search from ``guess``, then bisection. A correct guess costs two evaluations.
    ``max_step`` limits the distance to the next guess, and doubles with each recursive call.
    """
    guess = np.maximum(np.minimum(np.ceil(guess), high), low)
    is_true = predicate(guess, *args) | (low > high)
    low, high = np.where(is_true, low, guess + 1), np.where(is_true, guess - 1, high)
    is_active = low <= high
    if all_true(~is_active):
        return low[()]
    step = np.minimum(max_step - 1, (high - low) / 2)
    guess = np.where(is_true, high - step, low + step)
    if all_true(is_active) or not args:
        return find_first_integer(predicate, low, high, guess, args, 2 * max_step)
    # Continue with only the elements that have not converged.
    state = low[is_active], high[is_active], guess[is_active]
    args = tuple(select_broadcast(is_active, *args))
    low[is_active] = find_first_integer(predicate, *state, args, 2 * max_step)
    return low


def find_crossings(
    compute_endpoints: Callable[[Floats], Sequence[Floats]], flips: int, bounds: Sequence[Floats]
) -> np.ndarray:
    """Return 0 and each count at which an interval endpoint first reaches or exceeds a bound.

    Every endpoint in ``compute_endpoints(heads)`` must increase with heads.
    """
    grid = np.meshgrid(np.arange(len(compute_endpoints(0))), np.array(bounds), np.arange(2))
    endpoint_index, bound, is_strict = (axis.ravel() for axis in grid)
    bound = np.where(is_strict, np.nextafter(bound, np.inf), bound)

    def has_crossed(heads: Floats, endpoint_index: np.ndarray, bound: Floats) -> Booleans:
        return np.choose(endpoint_index, np.array(compute_endpoints(heads))) >= bound

    # Initial guess: the count at the bound, shifted back by the interval's margin of error there.
    heads = np.minimum(np.round(bound * flips), flips)
    guess = 2 * heads - np.choose(endpoint_index, np.array(compute_endpoints(heads))) * flips
    counts = np.asarray(find_first_integer(has_crossed, 0, flips, guess, (endpoint_index, bound)))
    return np.union1d([0], counts[counts <= flips])


def bisect_probability(
    predicate: Callable[[Floats], Booleans], false_bound: Floats, true_bound: Floats
) -> Floats:
    """Return where ``predicate`` becomes true. The log scale keeps relative precision near 0."""
    false_bound = np.maximum(false_bound, SMALLEST_NORMAL)
    true_bound = np.maximum(true_bound, SMALLEST_NORMAL)
    for _ in range(64):  # One iteration for each bit of a float.
        middle = np.sqrt(false_bound) * np.sqrt(true_bound)
        is_true = predicate(middle)
        false_bound = np.where(is_true, false_bound, middle)
        true_bound = np.where(is_true, middle, true_bound)
    return np.where(true_bound < 2 * SMALLEST_NORMAL, 0.0, true_bound)


def solve_by_secant(function: Callable[[Floats], Floats], x: Floats, tolerance: Floats) -> Floats:
    """Return the root near ``x`` of a function whose slope stays between 0.5 and 1."""
    residual = function(x)
    slope: Floats = 1.0
    for _ in range(30):
        step = -residual / slope
        x = x + step
        if all_true(np.abs(step) < tolerance):
            break
        previous_residual, residual = residual, function(x)
        # For a converged element the slope is rounding noise or 0 / 0. fmax ignores NaN.
        with np.errstate(divide="ignore", invalid="ignore"):
            slope = np.fmin(np.fmax((residual - previous_residual) / step, 0.5), 1.25)
    return x
