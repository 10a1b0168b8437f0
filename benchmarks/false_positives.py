"""Simulate the diagnostics of ``report``: ``python -m benchmarks.false_positives [runs]``.

The first table counts false positives on independent flips. Every failed diagnostic counts, even
one that leaves the verdict unchanged, so the rates hold for any tolerance. The second table gives
the coverage of the 95% interval on clustered flips.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from benchmarks.datasets import build_count_table, build_factor, build_outcome_table
from benchmarks.markdown import print_row
from lib.reading.flips import Flips
from lib.stats.diagnostics import Diagnostics, Status, run_diagnostics
from lib.stats.estimation import AnalysisSpec, Estimate
from lib.stats.observations import ColumnType

UNEQUAL_WEIGHTS = np.geomspace(1, 1000, 20)


def simulate_flips(rng: Generator, flips: int, p: float = 0.5, weights: Sequence = ()) -> Flips:
    """Return independent flips, with an independent label column for each list of weights."""
    factors = []
    for index, label_weights in enumerate(map(np.asarray, weights)):
        labels = rng.choice(len(label_weights), flips, p=label_weights / label_weights.sum())
        factors.append(build_factor(f"column {index}", labels))
    return build_outcome_table(rng.random(flips) < p, *factors)


def simulate_visits(rng: Generator) -> Flips:
    users = build_factor("user", rng.integers(1500, size=2000))
    dates = build_factor("date", np.sort(rng.integers(30, size=2000)), ColumnType.TIMES)
    return build_outcome_table(rng.random(2000) < 0.1, users, dates)


def simulate_running_statistics(rng: Generator) -> Flips:
    outcomes = rng.random(500) < 0.5
    totals = outcomes.cumsum()
    columns = {"total": totals, "percent": np.round(100 * totals / np.arange(1, 501))}
    factors = [build_factor(name, values, ColumnType.COUNTS) for name, values in columns.items()]
    return build_outcome_table(outcomes, *factors)


def simulate_counts(rng: Generator, sizes: ArrayLike, p: float) -> Flips:
    flips = np.asarray(sizes).astype(int)
    return build_count_table(rng.binomial(flips, p), flips)


def simulate_percentages(rng: Generator, min_flips: int, max_flips: int) -> Flips:
    flips = rng.integers(min_flips, max_flips + 1, size=150)
    heads = rng.binomial(flips, p=0.75)
    columns = {"percent": np.round(100 * heads / flips), "missed": flips - heads}
    factors = [build_factor(name, values, ColumnType.COUNTS) for name, values in columns.items()]
    return build_count_table(heads, flips, *factors)


def simulate_clusters(
    rng: Generator, cluster_count: int, cluster_size: int, is_declared: bool = False
) -> Flips:
    """Return flips clustered by user, with mean 0.5 and intraclass correlation 0.2.

    ``is_declared`` passes the user column as ``cluster=``. Otherwise the diagnostics must infer it.
    """
    users = np.repeat(np.arange(cluster_count), cluster_size)
    outcomes = rng.random(len(users)) < rng.beta(2, 2, cluster_count)[users]
    factor = build_factor("user", users)
    return (
        build_outcome_table(outcomes, cluster=factor)
        if is_declared
        else build_outcome_table(outcomes, factor)
    )


NULL_SCENARIOS: dict[str, Callable[[Generator], Flips]] = {
    "20 fair flips": partial(simulate_flips, flips=20),
    "250 fair flips, by 2 coins": partial(simulate_flips, flips=250, weights=[[1, 1]]),
    "1,000 fair flips, with 3 label columns": partial(
        simulate_flips, flips=1000, weights=[[1, 1], [1] * 10, UNEQUAL_WEIGHTS]
    ),
    "5,000 flips at 90%, by 200 people": partial(
        simulate_flips, flips=5000, p=0.9, weights=[[1] * 200]
    ),
    "2,000 flips at 2%, by 20 unequal groups": partial(
        simulate_flips, flips=2000, p=0.02, weights=[UNEQUAL_WEIGHTS]
    ),
    "5,000 flips at 0.1%, by 2 groups of 99 to 1": partial(
        simulate_flips, flips=5000, p=0.001, weights=[[99, 1]]
    ),
    "2,000 flips at 10%, with repeated ids and 30 dates": simulate_visits,
    "500 fair flips, with a cumulative count and percentage": simulate_running_statistics,
    "300 rows of 100 flips at 1%": partial(simulate_counts, sizes=[100] * 300, p=0.01),
    "20 rows of 10 to 10,000 flips at 0.1%": partial(
        simulate_counts, sizes=10 * UNEQUAL_WEIGHTS, p=0.001
    ),
    "150 rows of 20 flips, with percentages and misses": partial(
        simulate_percentages, min_flips=20, max_flips=20
    ),
    "The same, with 5 to 50 flips a row": partial(simulate_percentages, min_flips=5, max_flips=50),
}
CLUSTER_SCENARIOS: dict[str, Callable[[Generator], Flips]] = {
    "5 users of 100 flips, with `cluster=`": partial(
        simulate_clusters, cluster_count=5, cluster_size=100, is_declared=True
    ),
    "5 users of 100 flips, inferred": partial(simulate_clusters, cluster_count=5, cluster_size=100),
    "40 users of 25 flips, inferred": partial(simulate_clusters, cluster_count=40, cluster_size=25),
    "300 users of 3 flips, inferred": partial(simulate_clusters, cluster_count=300, cluster_size=3),
}


def diagnose_flips(dataset: Flips) -> Diagnostics:
    estimate = Estimate(AnalysisSpec(), dataset.heads, dataset.flips)
    return run_diagnostics(estimate, dataset.outcomes, dataset.observations)


def has_failed_diagnostic(dataset: Flips) -> bool:
    return any(result.status is not Status.PASSED for result in diagnose_flips(dataset).results)


def count_false_positives(scenario: str, repetitions: int) -> int:
    rng = np.random.default_rng(11)
    return sum(has_failed_diagnostic(NULL_SCENARIOS[scenario](rng)) for _ in range(repetitions))


def measure_coverage(scenario: str, repetitions: int) -> float:
    rng = np.random.default_rng(11)
    samples = (CLUSTER_SCENARIOS[scenario](rng) for _ in range(repetitions))
    intervals = (diagnose_flips(dataset).estimate.interval for dataset in samples)
    return sum(low <= 0.5 <= high for low, high in intervals) / repetitions


def main(repetitions: int = 500) -> None:
    for scenario in NULL_SCENARIOS:
        print_row(scenario, count_false_positives(scenario, repetitions))
    for scenario in CLUSTER_SCENARIOS:
        print_row(scenario, f"{measure_coverage(scenario, repetitions):.1%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
