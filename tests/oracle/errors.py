"""Print the maximum error of each function against mpmath: ``python -m tests.oracle.errors``."""

import argparse
import sys
import warnings

import numpy as np

from tests.oracle.error_measures import ERROR_MEASURES
from tests.oracle.input_sampler import InputSampler

# Minimum flips, maximum flips and relative error tolerance.
FLIP_RANGES = [(1, 1e4, 1e-9), (1e4, 1e9, 1e-9), (1e9, 1e12, 1e-6)]


def find_max_error(
    name: str, min_flips: float, max_flips: float, sample_count: int, seed: int
) -> tuple[float, str]:
    """Return the largest error over ``sample_count`` inputs, and the call that produced it."""
    sampler = InputSampler(np.random.default_rng([seed, int(max_flips)]), min_flips, max_flips)
    return max(
        (ERROR_MEASURES[name](sampler), sampler.call_history[-1]) for _ in range(sample_count)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=100, help="inputs per function and range")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="check only the names that contain this")
    options = parser.parse_args()
    warnings.simplefilter("error", RuntimeWarning)

    print("| Function | Up to 1e4 flips | Up to 1e9 | Up to 1e12 |\n|---|---|---|---|")
    failures = []
    for name in (name for name in ERROR_MEASURES if options.only in name):
        cells = []
        for min_flips, max_flips, tolerance in FLIP_RANGES:
            error, call = find_max_error(name, min_flips, max_flips, options.samples, options.seed)
            cells.append(f"{error:.0e}" if error else "0")
            if error > tolerance:
                failures.append(f"{call} has error {error:.1e}")
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
