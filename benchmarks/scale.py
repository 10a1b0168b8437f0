"""Print time and memory at a base input size and at 10 times it: ``python -m benchmarks.scale``."""

import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

import lib
from benchmarks.markdown import print_header, print_row
from benchmarks.peer_benchmarks import sample_counts
from benchmarks.timing import format_duration, get_cpu_time

type Workload = Callable[[], object]
rng = np.random.default_rng(0)


def bind_random_counts(function: Callable[..., object]) -> Callable[[int], Workload]:
    return lambda size: partial(function, *sample_counts(rng, typical_flips=250, length=size))


def compare_posteriors(heads: np.ndarray, flips: np.ndarray) -> object:
    return lib.prob_greater(lib.Beta().update(heads, flips), lib.Beta(141, 111))


# The label (a function, and what n counts), the base size, and a factory that takes n.
WORKLOADS: list[tuple[str, int, Callable[[int], Workload]]] = [
    ("`update`, points", 100_000, lambda n: partial(lib.update, lib.uniform_prior(n), 140, 250)),
    ("`exact_test`, counts", 100_000, bind_random_counts(lib.exact_test)),
    ("`verdict`, counts", 10_000, bind_random_counts(lib.verdict)),
    ("`confidence_sequence`, counts", 10_000, bind_random_counts(lib.confidence_sequence)),
    ("`coverage`, values of p", 10_000, lambda n: partial(lib.coverage, 1000, rng.random(n))),
    ("`power`, sizes", 10_000, lambda n: partial(lib.power, np.arange(1, n + 1), 0.55)),
    ("`flips_needed`, flips", 2_000_000, lambda n: partial(lib.flips_needed, 0.5 + 1.4 / n**0.5)),
    ("`runs_test`, flips", 10_000_000, lambda n: partial(lib.runs_test, rng.random(n) < 0.5)),
    ("`prob_greater`, pairs", 1000, bind_random_counts(compare_posteriors)),
]


def measure_cost(workload: Workload) -> str:
    seconds = min(timeit.repeat(workload, timer=get_cpu_time, number=1, repeat=2))
    tracemalloc.start()
    workload()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{format_duration(seconds)}, {peak_bytes / 1e6:.1f} MB"


def main() -> None:
    print_header("Benchmark", "Base size", "Time and memory", "At ten times the size")
    for label, size, build_workload in WORKLOADS:
        costs = [measure_cost(build_workload(factor * size)) for factor in (1, 10)]
        print_row(label, f"{size:,}", *costs)


if __name__ == "__main__":
    main()
