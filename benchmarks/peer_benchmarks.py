"""Benchmarks of ``lib`` against peer libraries, on the same random inputs."""

import logging
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from empiricaldist import Pmf
from numpy.random import Generator
from scipy import optimize, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint, proportions_ztest

import lib
from benchmarks.reading import generate_reading_benchmarks
from benchmarks.timing import PeerBenchmark

FLIP_COUNTS = (250, 1_000_000)


def sample_counts(
    rng: Generator, typical_flips: int, p: float = 0.5, length: int | None = None
) -> tuple[Any, Any]:
    """Return (heads, flips), arrays if ``length`` is set. Flips is ``typical_flips`` ± 50%."""
    flips = rng.integers(typical_flips // 2, typical_flips * 3 // 2, length)
    heads = rng.binomial(flips, p)
    return (heads, flips) if length else (int(heads), int(flips))


def generate_test_benchmarks(rng: Generator) -> Iterator[PeerBenchmark]:
    def build_exact_benchmark(
        name: str, typical_flips: int, p0: float, length: int | None
    ) -> PeerBenchmark:
        return PeerBenchmark(
            f"{name}, {typical_flips:,} flips",
            "`binomtest` on arrays" if length else "`binomtest`",
            partial(sample_counts, rng, typical_flips, p0, length),
            lambda heads, flips: lib.exact_test(heads, flips, p0).pvalue,
            lambda heads, flips: stats.binomtest(heads, flips, p0).pvalue,
            # SciPy treats probabilities within 1e-7 as tied, which can add a term to its p-value.
            rtol=1e-2 if typical_flips > 1e5 else 1e-6,
        )

    for p0, typical_flips in product((0.5, 0.3), FLIP_COUNTS):
        yield build_exact_benchmark(f"One exact test, p0 = {p0}", typical_flips, p0, length=None)
    for typical_flips in FLIP_COUNTS:
        yield build_exact_benchmark("100,000 exact tests", typical_flips, p0=0.3, length=100_000)
    build_benchmark = partial(PeerBenchmark, target_speedup=None)
    shared_fields = "statsmodels", partial(sample_counts, rng, typical_flips=250)
    run_peer = partial(proportions_ztest, value=0.5, prop_var=0.5)
    yield build_benchmark("One z-test", *shared_fields, lib.z_test, run_peer, atol=1e-12)
    run_peer = partial(proportion_confint, method="wilson")
    yield build_benchmark("One Wilson interval", *shared_fields, lib.confidence_interval, run_peer)


def search_hdi(heads: int, flips: int) -> tuple[float, float]:
    def compute_interval(lower_tail: float) -> np.ndarray:
        return stats.beta.ppf([lower_tail, lower_tail + 0.95], heads + 1, flips - heads + 1)

    def compute_width(lower_tail: float) -> float:
        low, high = compute_interval(lower_tail)
        return high - low

    result = optimize.minimize_scalar(compute_width, bounds=(0, 0.05), method="bounded")
    return tuple(compute_interval(result.x))


def update_pmf(heads: int, flips: int, prior: Pmf) -> Pmf:
    posterior = prior * stats.binom.pmf(heads, flips, prior.qs)  # `qs` is the grid of p.
    posterior.normalize()
    return posterior


def generate_posterior_benchmarks(rng: Generator) -> Iterator[PeerBenchmark]:
    for typical_flips in FLIP_COUNTS:
        yield PeerBenchmark(
            f"One update and credible interval, {typical_flips:,} flips",
            "`beta.interval`",
            partial(sample_counts, rng, typical_flips, p=0.3),
            lambda heads, flips: lib.Beta().update(heads, flips).credible_interval(),
            lambda heads, flips: stats.beta.interval(0.95, heads + 1, flips - heads + 1),
        )
    for typical_flips, length in product(FLIP_COUNTS, (None, 1000)):
        yield PeerBenchmark(
            f"{'1,000 HDIs' if length else 'One HDI'}, {typical_flips:,} flips",
            "`minimize_scalar` on `beta.ppf`",
            partial(sample_counts, rng, typical_flips, p=0.3, length=length),
            lambda heads, flips: lib.Beta().update(heads, flips).hdi(),
            np.vectorize(search_hdi, otypes="dd") if length else search_hdi,
            target_speedup=25 if length else PeerBenchmark.target_speedup,
            rtol=1e-4,  # The peer's minimizer is no more accurate.
            peer_size_divisor=20 if length else 1,  # Time the peer on 1/20 of the inputs.
        )
    for points in (101, 100_001):
        prior = lib.triangular_prior(points)
        yield PeerBenchmark(
            f"One grid update, {points:,} points",
            "`Pmf` times `binom.pmf`",
            partial(sample_counts, rng, typical_flips=250),
            partial(lib.update, prior),
            partial(update_pmf, prior=prior),
            atol=1e-200,
        )


def sum_coverage(p: np.ndarray, method: str) -> np.ndarray:
    heads = np.arange(1001)[:, None]
    low, high = proportion_confint(heads, 1000, method=method)
    return (stats.binom.pmf(heads, 1000, p) * ((low <= p) & (p <= high))).sum(axis=0)


def generate_planning_benchmarks(rng: Generator) -> Iterator[PeerBenchmark]:
    for method, peer_method in [("wilson", "wilson"), ("exact", "beta")]:
        yield PeerBenchmark(
            f"Coverage at 1,000 values of p, 1,000 flips, {method}",
            "statsmodels and `binom.pmf`",
            lambda: (rng.random(1000),),
            partial(lib.coverage, 1000, method=method),
            partial(sum_coverage, method=peer_method),
        )

    def sample_two_posteriors(typical_flips: int) -> tuple[lib.Beta, ...]:
        return tuple(lib.Beta().update(*sample_counts(rng, typical_flips, p=0.3)) for _ in range(2))

    def estimate_prob_greater(x: lib.Beta, y: lib.Beta) -> np.floating:
        return np.mean(rng.beta(x.a, x.b, size=100_000) > rng.beta(y.a, y.b, size=100_000))

    for typical_flips in FLIP_COUNTS:
        yield PeerBenchmark(
            f"P(A > B), {typical_flips:,} flips",
            "100,000 draws of each",
            partial(sample_two_posteriors, typical_flips),
            lib.prob_greater,
            estimate_prob_greater,
            atol=0.01,  # The peer's sampling error.
        )


def compare_with_lib(heads: np.ndarray, flips: np.ndarray) -> np.ndarray:
    table = lib.compare(pd.DataFrame({"heads": heads, "flips": flips})).table
    endpoints = table[["difference_low", "difference_high"]].to_numpy()[1:]
    return np.r_[table["prob_best"], table["expected_loss"], endpoints.ravel(), table["pvalue"][1:]]


def compare_by_sampling(heads: np.ndarray, flips: np.ndarray) -> np.ndarray:
    """The usual Monte Carlo method. A million samples give about three decimals."""
    tails = flips - heads
    samples = np.random.default_rng(0).beta(heads + 1, tails + 1, (1_000_000, len(heads)))
    prob_best = np.bincount(samples.argmax(axis=1), minlength=len(heads)) / len(samples)
    expected_loss = samples.max(axis=1).mean() - samples.mean(axis=0)
    endpoints = np.quantile(samples[:, 1:] - samples[:, :1], [0.025, 0.975], axis=0).T
    tables = ([[heads[0], tails[0]], pair] for pair in zip(heads[1:], tails[1:], strict=True))
    pvalues = [stats.fisher_exact(table).pvalue for table in tables]
    _, adjusted_pvalues, *_ = multipletests(pvalues, method="holm")
    return np.r_[prob_best, expected_loss, endpoints.ravel(), adjusted_pvalues]


def generate_comparison_benchmarks(rng: Generator) -> Iterator[PeerBenchmark]:
    for typical_flips in FLIP_COUNTS:
        yield PeerBenchmark(
            f"One Fisher test, {typical_flips:,} flips a group",
            "`fisher_exact`",
            partial(sample_counts, rng, typical_flips, p=0.3, length=2),
            lambda heads, flips: lib.fisher_test(heads[0], flips[0], heads[1], flips[1]).pvalue,
            lambda heads, flips: stats.fisher_exact([heads, flips - heads]).pvalue,
        )
    for group_count, typical_flips in [(2, 250), (2, 1_000_000), (30, 250)]:
        yield PeerBenchmark(
            f"Compare {group_count} groups of {typical_flips:,} flips",
            "sampling and `fisher_exact`",
            partial(sample_counts, rng, typical_flips, p=0.3, length=group_count),
            compare_with_lib,
            compare_by_sampling,
            atol=3e-3,
        )


def generate_verdict_benchmarks(rng: Generator) -> Iterator[PeerBenchmark]:
    import pymc as pm  # The import takes seconds, so only this benchmark does it.

    logging.getLogger("pymc").setLevel(logging.ERROR)

    def sample_verdict(heads: int, flips: int) -> str:
        with pm.Model():
            pm.Binomial("heads", n=flips, p=pm.Uniform("p"), observed=heads)
            trace = pm.sample(chains=4, cores=1, progressbar=False, random_seed=rng)
        samples = np.sort(trace.posterior["p"].to_numpy().ravel())
        window_length = int(0.95 * len(samples))
        start = np.argmin(samples[window_length:] - samples[:-window_length])
        low, high = samples[start], samples[start + window_length]
        if high < 0.45 or low > 0.55:
            return "biased"
        return "fair" if low >= 0.45 and high <= 0.55 else "undecided"

    yield PeerBenchmark(
        "The verdict for 140 of 250",
        "the PyMC model, already compiled",
        target_speedup=100,
        make_inputs=lambda: (140, 250),
        run_lib=lib.verdict,
        run_peer=sample_verdict,
    )


def generate_import_benchmarks(rng: Generator) -> Iterator[PeerBenchmark]:
    def run_import(module: str) -> int:
        return subprocess.run([sys.executable, "-c", f"import {module}"], check=True).returncode

    yield PeerBenchmark(
        "`import lib`",
        "`import empiricaldist`",
        target_speedup=1 / 1.1,  # At most 10% slower.
        make_inputs=lambda: (),
        run_lib=partial(run_import, "lib"),
        run_peer=partial(run_import, "empiricaldist"),
    )


SUITES = {
    "tests": generate_test_benchmarks,
    "posteriors": generate_posterior_benchmarks,
    "planning": generate_planning_benchmarks,
    "comparisons": generate_comparison_benchmarks,
    "reading": generate_reading_benchmarks,
    "verdict": generate_verdict_benchmarks,
    "importing": generate_import_benchmarks,
}
