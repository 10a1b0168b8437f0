"""Valid and invalid ways to answer the homework problems, other than the model solutions.

Each is keyed by homework number, problem number and answer name. It is an expression in this
module's names, a `seed`, and the problem's parameters, which teaching/content/sheets defines.

Students' submissions store the names of the answers and parameters, so those cannot change:

1.1 `from_old`: P(old machine | `duds` failures in `struck` matches). `boxes` is the prior counts.
1.2, 1.3 `next_heads`: P(heads on the next flip). `needed` heads win a prize.
1.4 `other_heads`: P(heads) for the unflipped one of two coins, whose p are `first` and `second`.
2.2 `safe_claim`: the 90% lower credible bound of the probability that a seed sprouts.
2.3 `right` of the `tasters` choose the correct one of three glasses.
3.2 `overall`, `second`: the Bayes factor of both days' flips, and that of the second day's.
3.3 `near_enough`: P(p is within `tolerance` of 0.25), after `prizes` successes in `packs` trials.
3.4 `range_factor`: the Bayes factor of a uniform prior from `low` to `high`.
4.1 `covered`: the coverage of the Wald interval, for a sample of size `people`.
4.2 `needed`: the sample size that has the power `target` when p is `matters`.
5.1 `wet_again`: P(wet | wet the day before). `sticky`: P(that exceeds P(wet | dry the day before)).
5.3 `better`, `worth_it`: P(the new survival rate exceeds the old), and by more than `margin`.
6.3 `next_time`: the expected heads in a second round, for the student who had the most, `best`.
"""

from functools import cache
from itertools import groupby

import numpy as np
from scipy.special import betainc
from scipy.stats import binom, norm

import lib


@cache
def update_grid(heads, flips, grid_size=101):
    return lib.update(lib.uniform_prior(grid_size), heads, flips)


def sum_grid_between(pmf, low, high):
    return pmf.prob_le(high) - pmf.prob_lt(low)


def update_beta(heads, flips):
    return lib.Beta().update(heads, flips)


@cache
def update_triangular(heads, flips, grid_size=101):
    return lib.update(lib.triangular_prior(grid_size), heads, flips)


@cache
def update_on_win(min_heads, flips):
    """Return the posterior, given at least `min_heads` heads in `flips` flips."""
    prior = lib.uniform_prior()
    posterior = prior * binom.sf(min_heads - 1, flips, prior.qs)
    posterior.normalize()
    return posterior


def count_wet_after(day, weeks):
    """Return (wet days, all days) among those after a `day`, which is "W" (wet) or "D" (dry)."""
    days = np.array(list("".join(weeks)))
    following = days[1:][days[:-1] == day]
    return sum(following == "W"), len(following)


def count_goals(tournaments):
    """Return (goals, kicks taken). A "void" kick was not taken."""
    words = " ".join(tournaments).lower().split()
    return words.count("goal"), len(words) - words.count("void")


@cache
def bin_posterior(heads, flips, bin_count=10_000):
    return np.diff(betainc(heads + 1, flips - heads + 1, np.arange(bin_count + 1) / bin_count))


def prob_greater(x_pmf, y_pmf, offset=0, tie_weight=0.0):
    """Return P(X > Y + offset) + tie_weight * P(X = Y + offset), for grid indices X and Y."""
    x_pmf, y_pmf = np.array(x_pmf)[offset:], np.array(y_pmf)[: len(y_pmf) - offset]
    return x_pmf @ (y_pmf.cumsum() - (1 - tie_weight) * y_pmf)


def count_runs(rounds):
    return len(list(groupby("".join(rounds))))


@cache
def simulate_run_counts(shots, seed):
    """Return the number of runs in each of 10,000 random permutations of the shots."""
    rng, hits = np.random.default_rng(seed), np.full(10_000, shots.count("H"))
    # Sample the shots one position at a time, which is faster than permuting each row.
    runs, previous = np.zeros(10_000), -1
    for remaining in range(len(shots), 0, -1):
        is_hit = rng.random(10_000) * remaining < hits
        runs += is_hit != previous
        hits, previous = hits - is_hit, is_hit
    return runs


def simulate_runs_pvalue(rounds, seed):
    runs, observed = simulate_run_counts("".join(rounds), seed), count_runs(rounds)
    return min(1, 2 * np.mean(runs <= observed), 2 * np.mean(runs >= observed))


def compute_wald_coverage(sample_size, p, z):
    p_hat = np.arange(sample_size + 1) / sample_size
    is_covered = abs(p_hat - p) <= z * np.sqrt(p_hat * (1 - p_hat) / sample_size)
    return binom.pmf(np.arange(sample_size + 1), sample_size, p) @ is_covered


def predict_other_coin(first_p, second_p, first_likelihood, second_likelihood):
    total = first_likelihood + second_likelihood
    return (first_likelihood * second_p + second_likelihood * first_p) / total


def compute_normal_sample_size(p, alpha, power):
    return np.ceil(((norm.isf(alpha / 2) / 2 + norm.ppf(power) / 2) / (p - 0.5)) ** 2)


GRID_SIZES = [101, 1001, 10_001]
SURVIVAL_PMFS = "bin_posterior(new_alive, new_planted), bin_posterior(old_alive, old_planted)"
VALID_METHODS = {
    (1, 2, "next_heads"): ["update_triangular(total_heads, total_flips, 1001).mean()"],
    (1, 4, "other_heads"): [
        "second + (first - second) / (1 + np.exp("
        "binom.logpmf(heads, flips, first) - binom.logpmf(heads, flips, second)))"
    ],
    (2, 2, "safe_claim"): [
        f"update_grid(sprouted, sprouted + failed, {size}).quantile(0.1)" for size in GRID_SIZES
    ],
    (2, 3, "pvalue"): ["binom.sf(right - 1, tasters, 1 / 3)"],
    (3, 2, "overall"): [
        f"binom.pmf(first_heads + second_heads, 2 * flips, np.linspace(0, 1, {size})).mean()"
        " / binom.pmf(first_heads + second_heads, 2 * flips, 0.5)"
        for size in GRID_SIZES
    ],
    (3, 2, "second"): [
        "update_grid(first_heads, flips).ps @ binom.pmf(second_heads, flips, np.arange(101) / 100)"
        " / binom.pmf(second_heads, flips, 0.5)"
    ],
    (3, 3, "near_enough"): [
        f"sum_grid_between(update_grid(prizes, packs, {size}), 0.25 - tolerance, 0.25 + tolerance)"
        for size in GRID_SIZES
    ],
    (3, 4, "range_factor"): [
        "binom.pmf(heads, flips, np.linspace(low, high, 1000)).mean()"
        " / binom.pmf(heads, flips, 0.5)"
    ],
    (4, 1, "covered"): ["compute_wald_coverage(people, p, 1.96)"],
    (5, 1, "wet_again"): ["update_grid(*count_wet_after('W', weeks)).mean()"],
    (5, 1, "sticky"): [
        f"prob_greater({method}(*count_wet_after('W', weeks), {size}),"
        f" {method}(*count_wet_after('D', weeks), {size}), tie_weight={tie_weight})"
        for method, size in [("update_grid", 101), ("update_grid", 1001), ("bin_posterior", 10_000)]
        for tie_weight in [0, 0.5]
    ],
    (5, 2, "expected_runs"): ["simulate_run_counts(''.join(rounds), seed).mean()"],
    (5, 2, "pvalue"): ["simulate_runs_pvalue(rounds, seed)"],
    (5, 3, "better"): [f"prob_greater({SURVIVAL_PMFS})"],
    (5, 3, "worth_it"): [f"prob_greater({SURVIVAL_PMFS}, round(margin * 10_000))"],
    (6, 2, "upper"): ["lib.Beta(leaks + 1, tested - leaks).credible_interval(0.9)[1]"],
}
INVALID_METHODS = {
    (1, 1, "from_old"): ["boxes[2] / sum(boxes)", "binom.pmf(duds, struck, 0.15)"],
    (1, 2, "next_heads"): [
        "update_triangular(total_heads, total_flips).max_prob()",
        "update_triangular(total_heads, total_flips).median()",
        "total_heads / total_flips",
        "update_grid(total_heads, total_flips).mean()",
    ],
    (1, 3, "next_heads"): [
        "update_on_win(needed, flips).max_prob()",
        "update_on_win(needed, flips).median()",
        "needed / flips",
    ],
    (1, 4, "other_heads"): [
        "predict_other_coin(first, second, *binom.pmf(heads, flips, [first, second]))",
        "predict_other_coin(first, second, 1, np.float64(second / first) ** heads"
        " * np.float64((1 - second) / (1 - first)) ** (flips - heads))",
    ],
    (2, 1, "prior_mean"): ["heads / flips", "(a - heads + 1) / (a + b - flips + 2)"],
    (2, 2, "safe_claim"): [
        "lib.confidence_interval(sprouted, sprouted + failed, level=0.8, method='exact')[0]",
        "lib.Beta(sprouted, failed).credible_interval(0.8)[0]",
        "update_beta(sprouted, sprouted + failed).hdi(0.9)[0]",
        "update_beta(sprouted, sprouted + failed).hdi(0.8)[0]",
    ],
    (2, 3, "z"): ["(right - 0.5 - tasters / 3) / np.sqrt(tasters * 2 / 9)"],
    (2, 3, "pvalue"): ["lib.exact_test(right, tasters, p0=1 / 3).pvalue"],
    (3, 3, "near_enough"): ["update_beta(prizes, packs).prob_between(0.225, 0.275)", "1"],
    (3, 3, "verdict"): [
        "lib.verdict(prizes, packs, p0=0.25)",
        "lib.verdict(prizes, packs, tolerance=tolerance)",
    ],
    (4, 1, "covered"): ["lib.coverage(people, p, method='exact')"],
    (4, 2, "needed"): ["compute_normal_sample_size(matters, 0.01, target)"],
    (5, 1, "wet_again"): [
        "np.divide(*count_wet_after('W', weeks))",
        "update_beta(''.join(weeks).count('W'), 35).mean()",
    ],
    (5, 2, "expected_runs"): ["count_runs(rounds)"],
    (6, 1, "low"): [
        "lib.confidence_interval(*count_goals(tournaments))[0]",
        "update_beta(*count_goals(tournaments)).credible_interval()[0]",
    ],
    (6, 2, "upper"): [
        "lib.confidence_interval(leaks, tested, level=0.9)[1]",
        "update_beta(leaks, tested).credible_interval(0.9)[1]",
    ],
    (6, 3, "next_time"): ["flips * lib.Beta(a, a).update(best, flips).mode()"],
}
