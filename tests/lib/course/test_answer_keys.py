"""Test the exercises' answer keys on their known mistakes and on independent calculations."""

from dataclasses import replace
from functools import partial
from math import exp, log

import numpy as np
import pytest
from empiricaldist import Pmf
from scipy.integrate import quad
from scipy.stats import binom, norm

import lib
from lib.course.answer_keys import find_exercise, load_chapter_exercises
from lib.course.answer_spec import Grade, GradeStatus

SUCCESSES, TRIALS = 52_263_471, 104_490_000  # The data of exercise 2.5.
CORRECT = None  # The `hint_fragment` of an answer that must be graded correct.


def assert_grade(number, answer, hint_fragment):
    """Assert that `answer` is CORRECT, or else incorrect with `hint_fragment` in its hint."""
    grade = find_exercise(number).grade_answer(answer)
    if hint_fragment is CORRECT:
        assert grade.status is GradeStatus.CORRECT
    else:
        assert grade.status is GradeStatus.INCORRECT
        assert hint_fragment in grade.hint


@pytest.mark.parametrize("chapter", range(1, 13))
def test_known_mistakes_are_distinguishable(chapter):
    exercises = load_chapter_exercises(str(chapter))
    assert exercises
    for number, spec in exercises.items():
        assert spec.mistakes, number
        # Evaluate each answer once, instead of once per graded mistake.
        mistakes = {hint: spec.compute_values(answer) for hint, answer in spec.mistakes.items()}
        evaluated_spec = replace(
            spec, expected=spec.compute_values(spec.expected), mistakes=mistakes
        )
        for hint, values in mistakes.items():
            grade = evaluated_spec.grade_values(values)
            assert grade == Grade(GradeStatus.INCORRECT, hint, is_known_mistake=True), number


@pytest.mark.parametrize("bounds", [(0.499, 0.501), (0.4995, 0.5015), (0.5, 0.501), (0.5, 0.5004)])
def test_exercise_2_5_accepts_any_fine_grid(bounds):
    posterior = lib.update(Pmf(1 / 1001, np.linspace(*bounds, 1001)), SUCCESSES, TRIALS)
    assert_grade("2.5", posterior.credible_interval(0.95) - 0.5, CORRECT)


def test_exercise_2_5_rejects_two_standard_deviations():
    bounds = SUCCESSES / TRIALS + np.array([-2, 2]) * 0.5 / TRIALS**0.5
    assert_grade("2.5", bounds - 0.5, "two standard deviations")


@pytest.mark.parametrize(
    ("side_count", "correction", "uses_fair_sd", "hint_fragment"),
    [
        (2, -0.5, False, CORRECT),
        (1, -0.5, False, "one side"),
        (2, 0.5, False, "away from the expected count"),
        (2, -0.5, True, "a fair coin's"),
    ],
)
def test_exercise_4_3_diagnoses_pvalue_capped_at_one(
    side_count, correction, uses_fair_sd, hint_fragment
):
    def compute_pvalue(heads, flips, p0):
        sd = binom.std(flips, 0.5 if uses_fair_sd else p0)
        return min(1, side_count * norm.sf((abs(heads - flips * p0) + correction) / sd))

    assert_grade("4.3", compute_pvalue, hint_fragment)


@pytest.mark.parametrize(("grid_size", "hint_fragment"), [(101, "finer grid"), (1001, CORRECT)])
def test_exercise_5_2_requires_fine_grid(grid_size, hint_fragment):
    biased_mass = 0.1 * binom.pmf(14, 45, np.linspace(0, 1, grid_size)).mean()
    fair_mass = 0.9 * binom.pmf(14, 45, 0.5)
    assert_grade("5.2", fair_mass / (fair_mass + biased_mass), hint_fragment)


def test_exercise_5_4_rejects_point_null_factor():
    def compute_factor(heads, flips, prior):
        return np.exp(lib.log_bayes_factor(heads, flips, prior=prior))

    assert_grade("5.4", compute_factor, "exactly a half")


def test_exercise_6_1_requires_exact_draw_count():
    assert_grade("6.1", 25_600, CORRECT)
    draws, effective_size, sd, target_error = 4_000, 250, 0.04, 0.001
    assert_grade("6.1", draws * (sd / effective_size**0.5 / target_error) ** 2, CORRECT)
    assert_grade("6.1", 25_580, "close")


def compute_density_by_powers(p, heads, flips, a, b):
    return p ** (heads + a - 1) * (1 - p) ** (flips - heads + b - 1)


def compute_density_by_pmf(p, heads, flips, a, b):
    return binom.pmf(heads, flips, p) * p ** (a - 1) * (1 - p) ** (b - 1)


@pytest.mark.parametrize("density", [compute_density_by_powers, compute_density_by_pmf])
@pytest.mark.parametrize(
    "clip", [partial(min, 1), lambda ratio: min(ratio, 1), partial(np.fmin, 1)]
)
def test_exercise_6_2_diagnoses_underflow(density, clip):
    def compute_acceptance(current_p, proposed_p, *model):
        return clip(density(proposed_p, *model) / density(current_p, *model))

    assert_grade("6.2", compute_acceptance, "underflow")


def test_exercise_6_2_accepts_logarithms_of_ratios():
    def compute_acceptance(current_p, proposed_p, heads, flips, a, b):
        heads_term = (heads + a - 1) * log(proposed_p / current_p)
        tails_term = (flips - heads + b - 1) * log((1 - proposed_p) / (1 - current_p))
        return min(1, exp(heads_term + tails_term))

    assert_grade("6.2", compute_acceptance, CORRECT)


@pytest.mark.parametrize(
    ("prior", "hint_fragment"),
    [
        (lambda p: min(p, 1 - p), CORRECT),
        (lambda p: p, "keeps rising"),
        (lambda p: 1 - p, "too high below a half"),
        (lambda p: p * (1 - p), "the smaller of the two"),
        (lambda p: 1, "uniform prior"),
    ],
)
@pytest.mark.parametrize("noise_factor", [0.993, 1, 1.007])
def test_exercise_6_4_distinguishes_priors(prior, hint_fragment, noise_factor):
    evidence, _ = quad(lambda p: prior(p) * p**3 * (1 - p), 0, 1)
    first_moment, _ = quad(lambda p: prior(p) * p**4 * (1 - p), 0, 1)
    assert_grade("6.4", noise_factor * first_moment / evidence, hint_fragment)


@pytest.mark.parametrize("mode", [0.599, 3 / 5, 0.601])
def test_exercise_6_4_rejects_mode(mode):
    # Above 0.5 the posterior is proportional to p**3 * (1 - p)**2, whose maximum is at 3 / 5.
    assert_grade("6.4", mode, "the mode")


@pytest.mark.parametrize(
    ("error_model", "hint_fragment"),
    [
        (lambda p, error: p * (1 - error) + (1 - p) * error, CORRECT),
        (lambda p, error: p * (1 - error), "but not tails"),
        (lambda p, error: p * error + (1 - p) * (1 - error), "swapped"),
        (lambda p, error: np.minimum(p + error, 1), "adds the error rate"),
        (lambda p, error: p * 0.8 + (1 - p) * 0.2, "as known"),
    ],
)
def test_exercise_6_5_distinguishes_error_models(error_model, hint_fragment):
    p, error = np.meshgrid(np.linspace(0, 1, 401), np.linspace(0, 0.5, 101))
    weights = binom.pmf(600, 1000, error_model(p, error)) * binom.pmf(20, 100, error[:, :1])
    mean = np.average(p, weights=weights)
    sd = np.average((p - mean) ** 2, weights=weights) ** 0.5
    assert_grade("6.5", mean, hint_fragment)
    assert not find_exercise("6.5").grade_answer(sd).is_correct


def test_exercise_7_4_rejects_wilson_coverage():
    assert_grade("7.4", lib.coverage, "Wilson")


def test_exercise_9_3_diagnoses_list_comparison():
    def compute_posterior(outcomes):
        return lib.Beta().update(np.sum(outcomes[1:] == outcomes[:-1]), len(outcomes) - 1)

    assert_grade("9.3", compute_posterior, "list")
    assert_grade("9.3", lambda outcomes: compute_posterior(np.array(outcomes)), CORRECT)


@pytest.mark.parametrize(
    ("number", "answer", "hint_fragment"),
    [
        ("9.1", (0.00979, 8), "runs first"),
        ("9.4", lib.z_test(550, 1000).statistic / 2, "z-score"),
        ("10.1", lib.fisher_test(18, 40, 9, 30).pvalue, "Fisher"),
        ("10.2", (0.05 - 0.062) / (0.056 * 0.944 / 1000) ** 0.5, "z-score"),
        ("10.2", lib.z_test(124, 2000, p0=224 / 4000).pvalue, "against the pooled rate"),
        # The coin is fair, but some tails are not recorded. This answer ignores that.
        ("12.5", lib.verdict_chances(2000, 0.5)["biased"], "fair record"),
    ],
)
def test_answer_keys_diagnose_answer_to_related_question(number, answer, hint_fragment):
    assert_grade(number, answer, hint_fragment)


@pytest.mark.parametrize(
    ("heads", "flips", "p0", "hint_fragment"),
    [
        (124, 600, 1 / 6, CORRECT),
        (124, 600, 0.5, "p0 at 0.5"),
        (124, 600, 0.2, "p0 at 1/5"),
        (140, 250, 0.5, "the euro"),  # The counts of the book's main example, a euro coin.
    ],
)
def test_exercise_12_2_requires_die_counts_and_p0(heads, flips, p0, hint_fragment):
    answer = (lib.verdict(heads, flips, p0), lib.exact_test(heads, flips, p0).pvalue)
    assert_grade("12.2", answer, hint_fragment)


@pytest.mark.parametrize(
    ("prior_scale", "hint_fragment"), [(0.01, CORRECT), (0.04, "wide prior"), (0.5, "wide prior")]
)
def test_exercise_11_5_distinguishes_prior_scales(prior_scale, hint_fragment):
    # A normal approximation on the probability scale, without the two outlying people.
    # flippers() has one row per person. A log-odds difference is about 4 times a difference in p.
    heads, flips = lib.data.flippers().drop([47, 48]).to_numpy().T
    mean, sd = np.meshgrid(np.linspace(0.49, 0.53, 41), np.linspace(0, 0.03, 61))
    variance = sd[..., None] ** 2 + 0.25 / flips
    deviance = (heads / flips - mean[..., None]) ** 2 / variance + np.log(variance)
    log_posterior = -0.5 * (deviance.sum(axis=2) + (4 * sd / prior_scale) ** 2)
    weights = np.exp(log_posterior - log_posterior.max())
    assert_grade("11.5", np.average(sd, weights=weights), hint_fragment)
