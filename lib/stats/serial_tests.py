"""Permutation tests of the order of the flips: drift, cycles and copied segments (chapter 9)."""

from itertools import combinations
from math import ceil, isqrt, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from lib.numerics import contingency
from lib.stats.clustering import deflate_counts
from lib.stats.runs import runs_test

type Outcomes = NDArray[np.bool_]

SEGMENT_GRID_SIZE = 8
# The (start, stop) of each tested segment, in eighths of the sequence, beginning with the first
# half. A segment that reaches the end is omitted: its complement, from 0, is tested.
SEGMENTS = sorted(combinations(range(SEGMENT_GRID_SIZE), 2), key=lambda segment: segment != (0, 4))
# These limits keep a report on millions of flips fast.
MAX_CYCLE_FLIPS = 2**18
MAX_REPEAT_STARTS = 20_000


def count_outcomes_by_chunk(
    outcomes: Outcomes, chunk_count: int | None = None
) -> tuple[NDArray, NDArray]:
    """Return the heads and the flips of consecutive chunks.

    The default is √n chunks: short enough to track a step change in p, and long enough for runs.
    """
    chunk_count = min(chunk_count or isqrt(len(outcomes)), len(outcomes))
    chunks = np.array_split(outcomes, chunk_count)
    heads = [np.count_nonzero(chunk) for chunk in chunks]
    return np.array(heads, float), np.array([len(chunk) for chunk in chunks], float)


def compute_expected_runs(outcomes: Outcomes, chunk_count: int | None = None) -> float:
    """Return the mean number of runs when the flips are shuffled within each chunk."""
    heads, flips = count_outcomes_by_chunk(outcomes, chunk_count)
    p = heads / flips
    boundary_transitions = p[:-1] * (1 - p[1:]) + p[1:] * (1 - p[:-1])
    return float(1 + np.sum(2 * heads * (1 - p)) + boundary_transitions.sum())


class Segment(NamedTuple):
    """A range of flips, counted from 1, with the (heads, flips) inside and outside it."""

    first_flip: int
    last_flip: int
    inside_counts: tuple[int, int]
    outside_counts: tuple[int, int]
    pvalue: float


def compare_segments(outcomes: Outcomes, design_effect: float = 1.0) -> list[Segment]:
    """Apply Fisher's test to each segment against its complement. The most extreme is first.

    The p-values have a weighted Bonferroni correction: the first half of the sequence has half of
    the weight, and the other segments share the remainder.
    """
    chunk_counts = count_outcomes_by_chunk(outcomes, SEGMENT_GRID_SIZE)
    cumulative_heads, edges = (np.append(0, counts.cumsum()) for counts in chunk_counts)
    total_heads, total_flips = int(cumulative_heads[-1]), len(outcomes)
    starts, stops = np.array([(start, stop) for start, stop in SEGMENTS if stop < len(edges) - 1]).T
    heads, flips = cumulative_heads[stops] - cumulative_heads[starts], edges[stops] - edges[starts]
    weights = np.append(0.5, np.full(len(flips) - 1, 0.5 / (len(SEGMENTS) - 1)))
    log_ratios = contingency.compute_log_likelihood_ratio(heads, flips, total_heads, total_flips)
    inside_counts = deflate_counts(heads, flips, design_effect)
    outside_counts = deflate_counts(total_heads - heads, total_flips - flips, design_effect)
    tables = np.column_stack([*inside_counts, *outside_counts]).tolist()
    segments = []
    for index in np.argsort(-(log_ratios + np.log(weights)), kind="stable"):
        inside = int(heads[index]), int(flips[index])
        outside = total_heads - inside[0], total_flips - inside[1]
        raw_pvalue = contingency.compute_fisher_pvalue(*tables[index])
        pvalue = min(raw_pvalue / weights[index], 1)
        first, last = int(edges[starts[index]]) + 1, int(edges[stops[index]])
        segments.append(Segment(first, last, inside, outside, pvalue))
    return segments


class Cycle(NamedTuple):
    """Dependence at ``lag``. ``agreement_rate`` is the proportion of equal flips that far apart."""

    lag: int
    agreement_rate: float
    autocorrelation: float
    pvalue: float


def find_strongest_cycle(outcomes: Outcomes, should_detrend: bool) -> Cycle:
    """Select the most extreme lag from 2 to n / 2, and apply the runs test at that lag.

    The p-value has a Bonferroni correction with weights proportional to 1 / lag. Detrending
    subtracts each chunk's sample proportion before the autocorrelation is computed.
    """
    outcomes = outcomes[:MAX_CYCLE_FLIPS]
    flips, p = len(outcomes), outcomes.mean()
    if flips < 8 or p in (0, 1):
        return Cycle(lag=2, agreement_rate=0, autocorrelation=0, pvalue=1)
    chunk_heads, chunk_flips = count_outcomes_by_chunk(outcomes)
    trend = np.repeat(chunk_heads / chunk_flips, chunk_flips.astype(int)) if should_detrend else p
    fft_length = fft.next_fast_len(3 * flips // 2 + 1, real=True)
    spectrum = abs(fft.rfft(outcomes - trend, fft_length)) ** 2
    lagged_products = fft.irfft(spectrum, fft_length) / (p * (1 - p))
    lags = np.arange(2, flips // 2 + 1)
    scores = lagged_products[lags] ** 2 / (2 * flips) - np.log(lags)  # About -ln(p-value).
    lag = int(lags[np.argmax(scores)])
    # Reorder so that flips that were `lag` apart are adjacent.
    outcomes_by_phase = outcomes[np.argsort(np.arange(flips) % lag, kind="stable")]
    pvalue = min(runs_test(outcomes_by_phase).pvalue * lag * log(flips / 2), 1)
    agreement = float(np.mean(outcomes[lag:] == outcomes[:-lag]))
    return Cycle(lag, agreement, lagged_products[lag] / (flips - lag), pvalue)


class Repeat(NamedTuple):
    """A range of flips, counted from 1, that equals the range ``lag`` earlier."""

    first_flip: int
    last_flip: int
    lag: int


def find_repeat(outcomes: Outcomes, alpha: float) -> Repeat | None:
    """Return a segment that occurs twice, if so long a match has a probability under ``alpha``.

    Length is measured in gaps between occurrences of the rarer outcome, so that a long run of the
    common outcome is not a repeat. Two gaps are equal with a probability of at most 1/3.
    """
    rare_indices = np.flatnonzero(outcomes if 2 * outcomes.sum() <= len(outcomes) else ~outcomes)
    gaps = np.diff(rare_indices)
    pair_count = (len(gaps) ** 2 + 1) / 2
    window_length = ceil(log(pair_count / alpha, 3))
    if len(gaps) < 2 * window_length:
        return None
    # To bound the time, windows start only at the longest gaps, which a copy also contains.
    counts_at_least = np.bincount(gaps)[::-1].cumsum()[::-1]
    min_gap = np.flatnonzero(counts_at_least >= min(len(gaps), MAX_REPEAT_STARTS / 2))[-1]
    starts = np.flatnonzero(gaps[:-window_length] >= min_gap)[: 2 * MAX_REPEAT_STARTS]
    # Skip windows where nearly every gap is 1: long runs, or drift that reverses the rarer outcome.
    windows = gaps[starts[:, None] + np.arange(window_length)]
    starts = starts[np.minimum(windows, 3).mean(axis=1) >= 1.5]
    earliest_starts: dict[bytes, int] = {}
    for start in starts.tolist():
        window = gaps[start : start + window_length].tobytes()
        earliest_start = earliest_starts.setdefault(window, start)
        if start - earliest_start >= window_length:
            return _extend_repeat(outcomes, *rare_indices[[earliest_start, start]].tolist())
    return None


def _extend_repeat(outcomes: Outcomes, original_start: int, copy_start: int) -> Repeat:
    """Extend a match in both directions, at the shortest period that divides its lag."""
    # The shortest period of a string s is the first positive index of s in s + s.
    block = outcomes[original_start:copy_start].tobytes()
    lag = (block * 2).find(block, 1)
    mismatches = np.flatnonzero(np.r_[True, outcomes[lag:] != outcomes[:-lag], True])
    index = np.searchsorted(mismatches, original_start + 1)
    mismatch_before, mismatch_after = mismatches[[index - 1, index]].tolist()
    return Repeat(first_flip=mismatch_before + lag + 1, last_flip=mismatch_after + lag - 1, lag=lag)
