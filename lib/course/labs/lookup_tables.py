"""Precomputed lookup tables, each packed into one string to keep the notebooks' JSON small."""

import numpy as np
from numpy.typing import ArrayLike


def pack_table(values: ArrayLike, decimals: int = 0) -> str:
    """Return a Vega expression for `values` as a flat list, rounded to `decimals`.

    The list holds integer multiples of 10**-decimals, as strings. Read it with `look_up`.

    >>> pack_table([[0.25, 0.5], [0.751, 1]], decimals=2)
    "split('25 50 75 100', ' ')"
    """
    # Round twice, so that floating-point error cannot change how a tie such as 0.9375 rounds.
    scaled = np.round(np.ravel(values) * 10.0**decimals, 6)
    if not np.isfinite(scaled).all():
        raise ValueError("values must all be finite")
    return f"split('{' '.join(map(str, np.rint(scaled).astype(int)))}', ' ')"


def look_up(table: str, index: str, decimals: int = 0) -> str:
    """Return a Vega expression for `table[index]`, where `table` comes from `pack_table`.

    >>> look_up("rates", "flips - 10", decimals=3)
    '(rates[flips - 10] / 1000)'
    """
    return f"({table}[{index}] / {10**decimals})"
