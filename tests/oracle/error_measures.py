"""Each ``measure_*`` function samples one input and returns ``lib``'s error against mpmath."""

from collections.abc import Callable

import numpy as np

import lib
from tests.oracle import reference as ref
from tests.oracle.input_sampler import InputSampler
from tests.oracle.reference import Real, mp

# A root's relative error is measured in powers of 2, down to this exponent.
MIN_ERROR_EXPONENT = -46


def compute_error(actual: float, expected: Real, floor: float = 1e-290) -> float:
    """Return the error relative to ``expected``, or to ``floor`` if that is larger."""
    if not np.isfinite(actual):
        return np.inf
    return float(abs(actual - expected) / max(abs(expected), floor))


def compute_root_error(actual: float, residual: Callable[[Real], Real]) -> float:
    """Return the relative distance from ``actual`` to an increasing function's root, rounded up."""

    def brackets_root(exponent: int) -> bool:
        margin = max(actual, 1e-290) * mp.mpf(2) ** exponent
        low, high = max(actual - margin, mp.zero), min(actual + margin, mp.one)
        return residual(low) <= 0 <= residual(high)

    if not 0 <= actual <= 1:
        return np.inf
    if brackets_root(MIN_ERROR_EXPONENT):
        return 2.0**MIN_ERROR_EXPONENT
    return 2.0 ** ref.find_first_integer(brackets_root, low=MIN_ERROR_EXPONENT + 1, high=0)


def compute_ppf_error(actual: float, a: Real, b: Real, tail: Real) -> float:
    """Return the error of a lower quantile of Beta(a, b), which is 0 if ``a`` is 0."""
    return compute_root_error(actual, lambda p: ref.beta_cdf(a, b, p) - tail) if a else actual


def compute_isf_error(actual: float, a: Real, b: Real, tail: Real) -> float:
    """Return the error of an upper quantile of Beta(a, b), which is 1 if ``b`` is 0."""
    return compute_root_error(actual, lambda p: tail - ref.beta_sf(a, b, p)) if b else 1 - actual


def measure_update(sampler: InputSampler) -> float:
    heads, flips, _ = sampler.sample_counts()
    build_prior = sampler.sample_choice(lib.uniform_prior, lib.triangular_prior)
    prior = build_prior(sampler.sample_choice(3, 11, 101))
    table = sampler.record_and_call(lib.bayes_table, prior, heads, flips)
    likelihoods = [mp.exp(ref.binomial_logpmf(heads, flips, p)) for p in prior.index]
    products = [likelihood * weight for likelihood, weight in zip(likelihoods, prior, strict=True)]
    total = mp.fsum(products)
    posterior = [product / total for product in products]
    actual = [*table["likelihood"], *table["posterior"], *lib.update(prior, heads, flips)]
    return max(map(compute_error, actual, likelihoods + posterior + posterior))


def measure_summaries(sampler: InputSampler) -> float:
    posterior = sampler.sample_posterior()
    a, b = mp.mpf(posterior.a), mp.mpf(posterior.b)
    std = mp.sqrt(a * b / ((a + b) ** 2 * (a + b + 1)))
    mode = (a - 1) / (a + b - 2) if min(a, b) > 1 else int(a > b)
    actual = [sampler.record_and_call(posterior.mean), posterior.std(), posterior.mode()]
    return max(map(compute_error, actual, [a / (a + b), std, mode]))


def measure_pdf(sampler: InputSampler) -> float:
    posterior = sampler.sample_posterior()
    p = sampler.sample_point(posterior)
    expected = mp.exp(ref.beta_logpdf(posterior.a, posterior.b, p))
    return compute_error(sampler.record_and_call(posterior.pdf, p), expected)


def measure_prob_between(sampler: InputSampler) -> float:
    posterior = sampler.sample_posterior()
    a, b, p = posterior.a, posterior.b, sampler.sample_point(posterior)
    nearby_p = p * (1 - sampler.sample_log_uniform(1e-12, 1e-3))
    other_points = [sampler.sample_point(posterior) for _ in range(2)]
    low, high = sorted([p, sampler.sample_choice(0.0, 1.0, nearby_p, *other_points)])
    if ref.beta_cdf(a, b, high) < 0.5:
        expected = ref.beta_cdf(a, b, high) - ref.beta_cdf(a, b, low)
    else:
        expected = ref.beta_sf(a, b, low) - ref.beta_sf(a, b, high)
    return compute_error(sampler.record_and_call(posterior.prob_between, low, high), expected)


def measure_credible_interval(sampler: InputSampler) -> float:
    posterior, level = sampler.sample_posterior(), sampler.sample_level()
    a, b, tail = posterior.a, posterior.b, (1 - mp.mpf(level)) / 2
    low, high = sampler.record_and_call(posterior.credible_interval, level)
    return max(compute_ppf_error(low, a, b, tail), compute_isf_error(high, a, b, tail))


def measure_hdi(sampler: InputSampler) -> float:
    posterior, level = sampler.sample_posterior(), sampler.sample_level()
    a, b, tail = posterior.a, posterior.b, 1 - mp.mpf(level)
    low, high = sampler.record_and_call(posterior.hdi, level)
    if min(a, b) > 1:
        return max(map(compute_error, (low, high), ref.compute_hdi(a, b, level, low, high)))
    if a < b:
        return max(low, compute_isf_error(high, a, b, tail))
    return max(1 - high, compute_ppf_error(low, a, b, tail))


def measure_z_test(sampler: InputSampler) -> float:
    heads, flips, p0 = sampler.sample_counts()
    alternative = sampler.sample_choice("two-sided", "greater", "less")
    continuity = sampler.sample_choice(False, True)
    deviation, correction = heads - flips * mp.mpf(p0), continuity / 2
    std = mp.sqrt(flips * mp.mpf(p0) * (1 - mp.mpf(p0)))
    if alternative == "two-sided":
        z = mp.sign(deviation) * max(abs(deviation) - correction, 0) / std
        pvalue = 2 * mp.ncdf(-abs(z))
    else:
        sign = 1 if alternative == "less" else -1
        z = (deviation + sign * correction) / std
        pvalue = mp.ncdf(sign * z)
    actual = sampler.record_and_call(lib.z_test, heads, flips, p0, alternative, continuity)
    return max(compute_error(actual.statistic, z, floor=1), compute_error(actual.pvalue, pvalue))


def measure_exact_test(sampler: InputSampler) -> float:
    heads, flips, p0 = sampler.sample_counts()
    alternative = sampler.sample_choice("two-sided", "two-sided", "greater", "less")
    one_sided = {"greater": ref.sum_upper_tail, "less": ref.sum_lower_tail}
    compute_pvalue = one_sided.get(alternative, ref.compute_two_sided_pvalue)
    actual = sampler.record_and_call(lib.exact_test, heads, flips, p0, alternative).pvalue
    return compute_error(actual, compute_pvalue(heads, flips, p0))


def measure_confidence_interval(sampler: InputSampler) -> float:
    heads, flips, _ = sampler.sample_counts()
    level, method = sampler.sample_level(), sampler.sample_choice("wilson", "wald", "exact")
    low, high = sampler.record_and_call(lib.confidence_interval, heads, flips, level, method)
    if method == "exact":
        tails, tail_mass = flips - heads, (1 - mp.mpf(level)) / 2
        low_error = compute_ppf_error(low, heads, tails + 1, tail_mass)
        return max(low_error, compute_isf_error(high, heads + 1, tails, tail_mass))
    expected = ref.compute_normal_interval(heads, flips, level, method)
    return max(map(compute_error, (low, high), expected))


def measure_log_bayes_factor(sampler: InputSampler) -> float:
    heads, flips, p0 = sampler.sample_counts()
    a, b = sampler.sample_shape(), sampler.sample_shape()
    actual = sampler.record_and_call(lib.log_bayes_factor, heads, flips, p0, lib.Beta(a, b))
    return compute_error(actual, ref.compute_log_bayes_factor(heads, flips, p0, a, b), floor=1)


def measure_coverage(sampler: InputSampler) -> float:
    flips, p, level = sampler.sample_flips(), sampler.sample_p(), sampler.sample_level()
    args = flips, p, level, sampler.sample_choice("wilson", "wald", "exact", "credible")
    return compute_error(sampler.record_and_call(lib.coverage, *args), ref.compute_coverage(*args))


def measure_power(sampler: InputSampler) -> float:
    flips, p0, alpha = sampler.sample_flips(), sampler.sample_p(), 1 - sampler.sample_level()
    p = float(np.clip(sampler.sample_near(p0, std=(p0 * (1 - p0) / flips) ** 0.5), 0, 1))
    actual = sampler.record_and_call(lib.power, flips, p, p0, alpha)
    return compute_error(actual, ref.compute_power(flips, p, p0, alpha))


def measure_flips_needed(sampler: InputSampler) -> float:
    """Return 0 if the result is the size from which the power meets the target, and otherwise 1."""
    p0, alpha = sampler.sample_p(), sampler.sample_choice(0.05, 1e-6)
    target_power = sampler.sample_choice(0.5, 0.8, 0.99)
    rare_p = min(p0, 1 - p0)
    flips = min(sampler.sample_flips(), 1e7 / rare_p, 1e10)
    effect = 5 * ((rare_p / flips) ** 0.5 + 1 / flips)  # About five standard errors.
    p = float(np.clip(p0 + effect if p0 <= 0.5 else p0 - effect, 0, 1))
    sample_size = sampler.record_and_call(lib.flips_needed, p, p0, alpha, target_power)
    larger_size = sample_size + int(sampler.sample_log_uniform(1, sample_size))
    power_before = ref.compute_power(sample_size - 1, p, p0, alpha)
    power_after = min(ref.compute_power(size, p, p0, alpha) for size in (sample_size, larger_size))
    return float(not power_before - 1e-11 < target_power <= power_after + 1e-11)


def measure_verdict(sampler: InputSampler) -> float:
    """The error is 1 if the verdict is wrong."""
    flips, p0 = sampler.sample_flips(), sampler.sample_p()
    level, heads = sampler.sample_choice(0.5, 0.95, 0.999), sampler.sample_heads(flips, p0)
    prior = lib.Beta(1 + sampler.sample_shape(), 1 + sampler.sample_shape())
    tolerance = min(sampler.sample_log_uniform(1, 20) * (p0 * (1 - p0) / flips) ** 0.5, 0.4)
    rope_low, rope_high = p0 - tolerance, p0 + tolerance  # The region of practical equivalence.
    tail = (1 - level) / 2
    posterior = prior.update(heads, flips)
    low, high = ref.compute_hdi(posterior.a, posterior.b, level, *posterior.hdi(level))

    def compare_intervals(p: float) -> tuple[int, int]:
        """For the exact interval and the HDI: 1 if it is above p, -1 if below, and otherwise 0."""
        is_above = p <= 0 or ref.sum_upper_tail(heads, flips, p) < tail
        is_below = p >= 1 or ref.sum_lower_tail(heads, flips, p) < tail
        return is_above - is_below, (low > p) - (high < p)

    if compare_intervals(rope_high) == (1, 1) or compare_intervals(rope_low) == (-1, -1):
        expected = "biased"
    elif compare_intervals(rope_low) == (1, 1) and compare_intervals(rope_high) == (-1, -1):
        expected = "slightly biased" if all(compare_intervals(p0)) else "fair"
    else:
        expected = "undecided"
    actual = sampler.record_and_call(lib.verdict, heads, flips, p0, tolerance, level, prior)
    return float(actual != expected)


def measure_confidence_sequence(sampler: InputSampler) -> float:
    heads, flips, _ = sampler.sample_counts()
    level, a, b = sampler.sample_level(), sampler.sample_shape(), sampler.sample_shape()
    low, high = sampler.record_and_call(
        lib.confidence_sequence, heads, flips, level, lib.Beta(a, b)
    )
    proportion = mp.mpf(heads) / flips

    def compute_residual(p0: Real) -> Real:
        return ref.compute_log_bayes_factor(heads, flips, p0, a, b) + mp.log(1 - mp.mpf(level))

    low_error, high_error = low, 1 - high
    if heads > 0:
        low_error = compute_root_error(low, lambda p0: -compute_residual(min(p0, proportion)))
    if heads < flips:
        high_error = compute_root_error(high, lambda p0: compute_residual(max(p0, proportion)))
    return max(low_error, high_error)


def measure_runs_test(sampler: InputSampler) -> float:
    uniforms = sampler.rng.random(int(sampler.sample_log_uniform(2, 3000)))
    switches = uniforms < sampler.sample_choice(0.5, 0.45, sampler.rng.uniform())
    outcomes = sampler.sample_choice(switches, np.cumsum(switches) % 2 == 1)
    outcomes[:2] = True, False
    heads, runs = int(outcomes.sum()), 1 + int(np.diff(outcomes).sum())
    sampler.call_history.append(
        f"lib.runs_test({heads} heads in {len(outcomes)} flips, in {runs} runs)"
    )
    expected = ref.compute_runs_pvalue(heads, len(outcomes) - heads, runs)
    return compute_error(lib.runs_test(outcomes).pvalue, expected)


def measure_prob_greater(sampler: InputSampler) -> float:
    posteriors = sampler.sample_posterior(), sampler.sample_posterior()
    prior = lib.Beta(sampler.sample_shape(), sampler.sample_shape())
    other_beta = sampler.sample_choice(*posteriors, prior)
    c, d = other_beta.a, other_beta.b
    if min(c, d) > 1e5 and max(c, d) < 5e11 and sampler.sample_choice(True, False):
        a, b = sampler.sample_near(2 * c, std=c**0.5), 2 * d
        expected = ref.integrate_prob_greater(a, b, c, d)
    else:
        a = int(sampler.sample_log_uniform(1, 2000))
        overlapping_b = a * d / c * sampler.sample_log_uniform(0.5, 2)
        b = sampler.sample_choice(overlapping_b, sampler.sample_shape())
        b = float(np.clip(b, 0.01, sampler.max_flips))
        expected = ref.sum_prob_greater(a, b, c, d)
    # Swapping heads with tails, and the first coin with the second, gives the same probability.
    pair = sampler.sample_choice((lib.Beta(a, b), other_beta), (lib.Beta(d, c), lib.Beta(b, a)))
    return compute_error(sampler.record_and_call(lib.prob_greater, *pair), expected)


ERROR_MEASURES: dict[str, Callable[[InputSampler], float]] = {
    "update, bayes_table": measure_update,
    "Beta.mean, std, mode": measure_summaries,
    "Beta.pdf": measure_pdf,
    "Beta.prob_between": measure_prob_between,
    "Beta.credible_interval": measure_credible_interval,
    "Beta.hdi": measure_hdi,
    "z_test": measure_z_test,
    "exact_test": measure_exact_test,
    "confidence_interval": measure_confidence_interval,
    "log_bayes_factor": measure_log_bayes_factor,
    "verdict": measure_verdict,
    "coverage": measure_coverage,
    "power": measure_power,
    "flips_needed": measure_flips_needed,
    "confidence_sequence": measure_confidence_sequence,
    "runs_test": measure_runs_test,
    "prob_greater": measure_prob_greater,
}
