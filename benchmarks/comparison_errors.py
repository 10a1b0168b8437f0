"""Simulate the type I error rate and the power of ``compare`` under several study designs.

Run ``python -m benchmarks.comparison_errors [runs]``. docs/user/comparisons.md has the results.
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from numpy.random import Generator

from benchmarks.datasets import build_dataset, build_rows
from lib import compare, fisher_test
from lib.stats.observations import Observations

type Simulator = Callable[[Generator, float], Observations]

BASE_PROBABILITY, GROUP_SIZE = 0.2, 2400
# Fisher's test has about 80% power for this difference between independent groups.
DIFFERENCE = 0.034


def simulate_days(
    rng: Generator, difference: float, day_count: int, design_effect: float, is_shared: bool = False
) -> Observations:
    """One row per day and group, with ``design_effect`` times the binomial variance.

    If ``is_shared``, both groups have the same random effect on a given day.
    """
    group, day = np.repeat([0, 1], day_count), np.tile(np.arange(day_count), 2)
    flips = GROUP_SIZE // day_count
    noise_std = np.sqrt((design_effect - 1) * BASE_PROBABILITY * (1 - BASE_PROBABILITY) / flips)
    noise = rng.normal(0, noise_std, 2 * day_count)
    p = BASE_PROBABILITY + difference * group + (noise[day] if is_shared else noise)
    return build_rows(group, rng.binomial(flips, p.clip(0, 1)), flips, day=day)


def simulate_users(
    rng: Generator, difference: float, user_count: int, correlation: float, is_shared: bool
) -> Observations:
    """One row per visit, by users with unequal activity and p. Shared users are in both groups."""
    user = rng.choice(user_count, 2 * GROUP_SIZE, p=rng.dirichlet(np.ones(user_count)))
    group = rng.integers(2, size=len(user)) if is_shared else user % 2
    shapes = np.array([BASE_PROBABILITY, 1 - BASE_PROBABILITY]) * (1 / (correlation + 1e-9) - 1)
    # Rows 0 and 1 are a user's p in each group. Row 2 is the part common to both groups.
    user_p = rng.beta(shapes[0], shapes[1], size=(3, user_count))
    p = (user_p[2, user] + user_p[group, user]) / 2 if is_shared else user_p[2, user]
    return build_rows(group, rng.random(len(user)) < p + difference * group, user=user)


def simulate_pairs(rng: Generator, difference: float, item_effect: float) -> Observations:
    """Each item once in each group, with a p of ``item_effect`` above or below the mean."""
    group, item = np.repeat([0, 1], GROUP_SIZE), np.tile(np.arange(GROUP_SIZE), 2)
    item_effects = rng.choice([-item_effect, item_effect], GROUP_SIZE)
    p = BASE_PROBABILITY + item_effects[item] + difference * group
    return build_rows(group, rng.random(len(p)) < p, item=item)


def simulate_strata(
    rng: Generator, difference: float, device_share: float, device_effect: float
) -> Observations:
    """One device makes up ``device_share`` of one group and ``1 - device_share`` of the other."""
    group = np.repeat([0, 1], GROUP_SIZE)
    device = rng.random(len(group)) < np.where(group, device_share, 1 - device_share)
    p = BASE_PROBABILITY + device_effect * (device - 0.5) + difference * group
    return build_rows(group, rng.random(len(p)) < p, device=device)


def simulate_visits(rng: Generator, difference: float) -> Observations:
    """Independent visits, with five columns that have no effect."""
    group = np.repeat([0, 1], GROUP_SIZE)
    level_counts = {"day": 14, "user": 3000, "item": 5, "device": 3, "country": 30}
    columns = {name: rng.integers(count, size=len(group)) for name, count in level_counts.items()}
    heads = rng.random(len(group)) < BASE_PROBABILITY + difference * group
    return build_rows(group, heads, **columns)


def simulate_duplicated_visits(rng: Generator, difference: float) -> Observations:
    """Two concatenated copies of the same visits, with only a group and an outcome."""
    rows = replace(simulate_visits(rng, difference), factors=())
    return rows.select_rows(np.tile(np.arange(len(rows.flips)), 2))


def simulate_missing(rng: Generator, difference: float, is_biased: bool) -> Observations:
    """Drop 10% of the second group's tails if ``is_biased``, and otherwise 10% of all outcomes."""
    rows = replace(simulate_visits(rng, difference), factors=())
    is_missing = rng.random(len(rows.flips)) < 0.1
    if is_biased:
        is_missing &= (rows.heads == 0) & (np.arange(len(rows.flips)) >= GROUP_SIZE)
    missing = is_missing.astype(np.int64)
    return replace(rows, heads=rows.heads * (1 - missing), flips=1 - missing, missing=missing)


DAY_COUNTS = (4, 7, 14, 30)
NULL_SCENARIOS: dict[str, Simulator] = {}
for (sharing, variance_ratio), day_count in product(
    [("unshared", 2), ("unshared", 5), ("unshared", 20), ("shared", 20)], DAY_COUNTS
):
    NULL_SCENARIOS[f"{day_count} days, {sharing}, variance x{variance_ratio}"] = partial(
        simulate_days,
        day_count=day_count,
        design_effect=variance_ratio,
        is_shared=sharing == "shared",
    )
for membership, user_count in product(["one group", "both groups"], [12, 500]):
    NULL_SCENARIOS[f"{user_count} users, in {membership}"] = partial(
        simulate_users, user_count=user_count, correlation=0.3, is_shared=membership != "one group"
    )
NULL_SCENARIOS |= {
    "pairs": partial(simulate_pairs, item_effect=0.15),
    "Simpson": partial(simulate_strata, device_share=0.8, device_effect=0.2),
    "weak confounder": partial(simulate_strata, device_share=0.8, device_effect=0.02),
    "pasted twice": simulate_duplicated_visits,
    "missing in one group": partial(simulate_missing, is_biased=True),
}
simulate_independent_users = partial(simulate_users, user_count=500, correlation=0)
INDEPENDENT_SCENARIOS: dict[str, Simulator] = {
    **{f"{n} days": partial(simulate_days, day_count=n, design_effect=1) for n in DAY_COUNTS},
    "500 users, in one group": partial(simulate_independent_users, is_shared=False),
    "500 users, in both groups": partial(simulate_independent_users, is_shared=True),
    "pairs": partial(simulate_pairs, item_effect=0),
    "five columns": simulate_visits,
    "missing at random": partial(simulate_missing, is_biased=False),
    "device 60:40": partial(simulate_strata, device_share=0.6, device_effect=0),
    "device 80:20": partial(simulate_strata, device_share=0.8, device_effect=0),
}


def measure_winner_rates(simulate: Simulator, difference: float, repetitions: int) -> np.ndarray:
    """Return how often ``compare`` names a winner, and how often Fisher's pooled test does."""
    rng, winner_counts = np.random.default_rng(0), np.zeros(2)
    for _ in range(repetitions):
        dataset = build_dataset(simulate(rng, difference))
        heads_and_flips_by_group = np.asarray(dataset.groups)
        pooled_pvalue = fisher_test(*heads_and_flips_by_group.ravel()).pvalue
        winner_counts += np.array([compare(dataset).winner is not None, pooled_pvalue <= 0.05])
    return winner_counts / repetitions


def main(repetitions: int = 1000) -> None:
    for difference, scenarios in ((0, NULL_SCENARIOS), (DIFFERENCE, INDEPENDENT_SCENARIOS)):
        print(f"% of runs with a winner, true difference {difference}: compare, pooled Fisher test")
        for name, simulate in scenarios.items():
            adjusted_rate, pooled_rate = measure_winner_rates(simulate, difference, repetitions)
            print(f"  {name:36}{100 * adjusted_rate:6.1f}{100 * pooled_rate:6.1f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
