"""Print a table of ``lib``'s speed against peer libraries: ``python -m benchmarks``."""

import argparse
import platform
from itertools import chain

import numpy as np
import scipy

from benchmarks.markdown import print_header, print_row
from benchmarks.peer_benchmarks import SUITES
from benchmarks.timing import format_duration, measure_best_times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    rng = np.random.default_rng()
    suite_names = parser.parse_args().only

    print(f"Python {platform.python_version()}, NumPy {np.__version__}, SciPy {scipy.__version__}")
    print()
    print_header("Benchmark", "Peer", "`lib`", "Peer's time", "Speedup", "Target")
    for benchmark in chain.from_iterable(SUITES[name](rng) for name in suite_names):
        lib_time, peer_time = measure_best_times(benchmark)
        speedup = peer_time / lib_time
        speedup_text = f"{speedup:,.0f}" if speedup >= 10 else f"{speedup:.2f}"
        target_text = f"{benchmark.target_speedup:.3g}" if benchmark.target_speedup else "none"
        if speedup < (benchmark.target_speedup or 0):
            target_text += ", **missed**"
        durations = format_duration(lib_time), format_duration(peer_time)
        print_row(benchmark.name, benchmark.peer_name, *durations, speedup_text, target_text)


if __name__ == "__main__":
    main()
