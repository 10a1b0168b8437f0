"""Types and helpers for a value that is either a scalar or an array."""

import numpy as np
from numpy.typing import NDArray

type Floats = float | NDArray[np.float64]
type Booleans = bool | np.bool_ | NDArray[np.bool_]
type Interval = tuple[Floats, Floats]


def all_true(condition: Booleans) -> bool:
    """Like ``np.all``, which is slow for a scalar."""
    return bool(condition.all() if isinstance(condition, np.ndarray) else condition)


def select_broadcast(mask: Booleans, *arrays: Floats) -> list[np.ndarray]:
    """Broadcast each array to the shape of ``mask``, and return the elements where it is true."""
    return [np.broadcast_to(array, np.shape(mask))[mask] for array in arrays]


def unwrap_scalar(result: Floats) -> Floats:
    """Convert a NumPy scalar to a Python scalar, and return an array unchanged."""
    array = np.asarray(result)
    return array if array.ndim else array.item()
