"""Time ``lib`` and a peer library alternately on the same inputs, and check that they agree."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter, process_time
from typing import Any

import numpy as np


@dataclass(frozen=True)
class PeerBenchmark:
    """Two functions that take the tuple from ``make_inputs``, and whose results must agree."""

    name: str
    peer_name: str
    make_inputs: Callable[[], tuple[Any, ...]]
    run_lib: Callable[..., object]
    run_peer: Callable[..., object]
    target_speedup: float | None = 2
    rtol: float = 1e-6
    atol: float = 0
    # A slow peer gets arrays that are this many times shorter, and its time is scaled up.
    peer_size_divisor: int = 1


def get_cpu_time() -> float:
    """Return CPU seconds, child processes included. Wall time favours short jobs under load."""
    times = os.times()
    return process_time() + times.children_user + times.children_system


def require_agreement(benchmark: PeerBenchmark, lib_result: object, peer_result: object) -> None:
    lib_result, peer_result = np.asarray(lib_result), np.asarray(peer_result)
    if benchmark.peer_size_divisor > 1:
        lib_result = lib_result[..., : peer_result.shape[-1]]
    if np.issubdtype(lib_result.dtype, np.str_):
        np.testing.assert_array_equal(lib_result, peer_result, err_msg=benchmark.name)
    else:
        assert_close = partial(np.testing.assert_allclose, rtol=benchmark.rtol, atol=benchmark.atol)
        assert_close(lib_result, peer_result, equal_nan=False, err_msg=benchmark.name)


def time_round(benchmark: PeerBenchmark, call_count: int) -> tuple[float, float]:
    """Return the mean seconds per call of ``lib`` and of the peer, on new inputs.

    >>> benchmark = PeerBenchmark(
    ...     name="mismatch",
    ...     peer_name="a peer",
    ...     make_inputs=lambda: (),
    ...     run_lib=lambda: 1,
    ...     run_peer=lambda: 2,
    ... )
    >>> time_round(benchmark, call_count=1)
    Traceback (most recent call last):
    AssertionError: ...mismatch...
    """
    inputs = [benchmark.make_inputs() for _ in range(call_count)]
    divisor, peer_inputs = benchmark.peer_size_divisor, inputs
    if divisor > 1:
        peer_inputs = [tuple(array[: len(array) // divisor] for array in args) for args in inputs]
    lib_start = get_cpu_time()
    lib_results = [benchmark.run_lib(*args) for args in inputs]
    peer_start = get_cpu_time()
    peer_results = [benchmark.run_peer(*args) for args in peer_inputs]
    peer_end = get_cpu_time()
    for lib_result, peer_result in zip(lib_results, peer_results, strict=True):
        require_agreement(benchmark, lib_result, peer_result)
    return (peer_start - lib_start) / call_count, (peer_end - peer_start) * divisor / call_count


def measure_best_times(benchmark: PeerBenchmark) -> tuple[float, float]:
    """Return the minimum times of ``lib`` and the peer, over at least 3 rounds and 1 second."""
    warm_up_seconds = sum(time_round(benchmark, call_count=1))
    # Fast functions are timed over several inputs, so that one easy input cannot set the best time.
    call_count = 10 if warm_up_seconds < 0.005 else 1
    rounds: list[tuple[float, float]] = []
    deadline = perf_counter() + 1
    while len(rounds) < 3 or perf_counter() < deadline:
        rounds.append(time_round(benchmark, call_count))
    return tuple(np.min(rounds, axis=0))


def format_duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"
