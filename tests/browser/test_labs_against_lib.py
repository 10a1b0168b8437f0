"""The text and curves of each lab (interactive chart) match `lib` or SciPy at many settings.

In `extract_numbers`, each # stands for a number in the lab's text. The fixture `gallery` is a
browser page with every lab. A snapshot is one lab's text and Vega marks at one setting.
"""

from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
from scipy.stats import betabinom, binom, norm

import lib
from lib.course.labs import (
    lab_bayes_factor,
    lab_bayes_table,
    lab_coverage,
    lab_peeking,
    stopping_rules,
)
from tests.browser.gallery import sweep_settings
from tests.lib.course.labs.test_stopping_rules import REJECTION_RULES
from tools.labs.gallery import OUTCOMES

EXTREME_COUNTS = [
    (0, 1),
    (1, 1),
    (1, 2),
    (0, 1000),
    (1, 1000),
    (500, 1000),
    (999, 1000),
    (1000, 1000),
]
# Half a unit in the last displayed digit; intervals add the error of the grid sum.
ROUNDING_TOLERANCE = 0.0005 + 1e-9
INTERVAL_TOLERANCE = 0.0005 + 0.0002
PERCENT_TOLERANCE = 100 * ROUNDING_TOLERANCE


def sample_counts(rng, size):
    flips = np.geomspace(2, 1000, size).astype(int)
    return list(zip(rng.integers(flips + 1).tolist(), flips.tolist(), strict=True))


def assert_density_plotted(snapshot, color, beta):
    """Assert that the line in `color` equals `beta.pdf` wherever it is not clipped."""
    p, density = snapshot.get_longest_series("line", color)
    is_unclipped = (
        (p > 1e-9) & (p < 1 - 1e-9) & ((density < density.max()) | (min(beta.a, beta.b) >= 1))
    )
    assert is_unclipped.sum() > 50
    np.testing.assert_allclose(
        density[is_unclipped], beta.pdf(p[is_unclipped]), rtol=1e-3, atol=1e-9
    )


def test_your_coin_matches_lib(gallery):
    counts = [*EXTREME_COUNTS, (140, 250), (325, 500), (490, 1000), (5, 5), (6, 6), (550, 1000)]
    counts += sample_counts(np.random.default_rng(1), 40)
    counts += [(7, 10), (5067, 10_000), (10_231, 20_000), (0, 100_000), (99_999, 100_000)]
    # Just either side of each change of verdict.
    for flips in [7, 20, 250, 402, 403, 700, 1000, 1500, 1700, 13_000]:
        verdicts = lib.verdict(np.arange(flips + 1), flips)
        changes = np.flatnonzero(verdicts[1:] != verdicts[:-1]).tolist()
        counts += [(heads + step, flips) for heads in changes for step in (0, 1)]
    settings = [{"heads": heads, "flips": flips} for heads, flips in counts]
    for setting, snapshot in sweep_settings(gallery, "your_coin", settings):
        posterior = lib.Beta().update(**setting)
        verdict = lib.verdict(**setting)
        assert snapshot.text.lower().startswith(f"{verdict}:"), setting
        if verdict.endswith("biased"):
            assert f"favours {'heads' if posterior.mean() > 0.5 else 'tails'}" in snapshot.text
        rate, *interval = snapshot.extract_numbers("or #%; 95% interval (shaded) # to #")
        assert rate == pytest.approx(
            100 * setting["heads"] / setting["flips"], abs=PERCENT_TOLERANCE
        )
        assert interval == pytest.approx(posterior.credible_interval(), abs=INTERVAL_TOLERANCE), (
            setting
        )
        assert snapshot.get_longest_series("area", "blue")[0, [0, -1]] == pytest.approx(
            interval, abs=INTERVAL_TOLERANCE
        )
        assert_density_plotted(snapshot, "blue", posterior)


def test_prior_against_data_matches_lib(gallery):
    rng = np.random.default_rng(2)
    combinations = list(product([0.1, 0.5, 0.9], [2, 1000], [(0, 0), *EXTREME_COUNTS]))
    combinations += [
        (int(rng.integers(10, 91)) / 100, int(2 * 500 ** rng.random()), counts)
        for counts in sample_counts(rng, 40)
    ]
    settings = [
        {"prior_mean": prior_mean, "concentration": concentration, "heads": heads, "flips": flips}
        for prior_mean, concentration, (heads, flips) in combinations
    ]
    for setting, snapshot in sweep_settings(gallery, "prior_against_data", settings):
        prior_mean, concentration, heads, flips = setting.values()
        prior = lib.Beta(prior_mean * concentration, (1 - prior_mean) * concentration)
        posterior = prior.update(heads, flips)
        mean, *interval = snapshot.extract_numbers("mean #; 95% credible interval # to #")
        assert mean == pytest.approx(posterior.mean(), abs=ROUNDING_TOLERANCE), setting
        assert interval == pytest.approx(posterior.credible_interval(), abs=INTERVAL_TOLERANCE), (
            setting
        )
        shapes = snapshot.extract_numbers("Beta(#, #) becomes Beta(#, #)")
        assert shapes == pytest.approx([prior.a, prior.b, posterior.a, posterior.b]), setting
        assert_density_plotted(snapshot, "grey", prior)
        assert_density_plotted(snapshot, "blue", posterior)
        if flips:
            assert_density_plotted(snapshot, "orange", lib.Beta().update(heads, flips))


def test_flip_by_flip_matches_lib(gallery):
    settings = [{"flips": flips} for flips in [*range(16), 100, 499, 500]]
    for setting, snapshot in sweep_settings(gallery, "flip_by_flip", settings):
        outcomes = OUTCOMES[: setting["flips"]]
        posterior = lib.Beta().update(outcomes.sum(), len(outcomes))
        expected = [posterior.mean(), *posterior.credible_interval()]
        actual = snapshot.extract_numbers("Mean #; 95% credible interval # to #")
        assert actual == pytest.approx(expected, abs=ROUNDING_TOLERANCE), setting
        assert snapshot.text.endswith(" ".join("TH"[flip] for flip in outcomes[-12:]))
        assert_density_plotted(snapshot, "blue", posterior)
        previous_posterior = lib.Beta().update(outcomes[:-1].sum(), len(outcomes[:-1]))
        assert_density_plotted(snapshot, "grey", previous_posterior)


def test_null_distribution_matches_lib(gallery):
    rng = np.random.default_rng(4)
    combinations = list(product([*EXTREME_COUNTS, (10, 1000), (990, 1000)], [0.01, 0.5, 0.99]))
    # Ties between the two tails, and a skewed null distribution.
    combinations += [((0, 5), 0.5), ((2, 9), 0.1), ((140, 250), 0.5), ((461, 999), 0.5)]
    combinations += [((1, 3), 0.25), ((4, 8), 1 / 6), ((0, 5), 1 / 6), ((30, 120), 1 / 6)]
    for flips in np.geomspace(2, 1000, 40).astype(int).tolist():
        p0 = int(rng.integers(1, 100)) / 100
        heads = np.clip(flips * p0 + rng.normal() * flips**0.5, 0, flips)
        combinations.append(((int(heads), flips), p0))
    settings = [
        {"heads": heads, "flips": flips, "p0": p0, "continuity": continuity}
        for ((heads, flips), p0), continuity in product(combinations, [False, True])
    ]
    for setting, snapshot in sweep_settings(gallery, "null_distribution", settings):
        heads, flips, p0, _ = setting.values()
        exact_result, z_result = lib.exact_test(heads, flips, p0), lib.z_test(**setting)
        for name, pvalue in [
            ("Exact binomial test", exact_result.pvalue),
            ("z-test", z_result.pvalue),
        ]:
            if pvalue < 1e-6:
                assert f"{name}: p-value < 0.000001" in snapshot.text, setting
            else:
                last_digit_unit = 10 ** (np.floor(np.log10(pvalue)) - 2)
                actual = snapshot.extract_numbers(f"{name}: p-value #")
                assert actual == pytest.approx([pvalue], abs=0.501 * last_digit_unit), setting
        assert snapshot.extract_numbers("z = #") == pytest.approx(
            [z_result.statistic], abs=0.00501
        ), setting

        (bars,) = (mark for mark in snapshot.marks if mark["mark_type"] == "rect")
        left_edges, pmf = np.transpose(bars["points"])
        np.testing.assert_allclose(pmf, binom.pmf(np.ceil(left_edges), flips, p0), rtol=1e-9)
        is_in_tail = ["orange" in fill for fill in bars["fills"]]
        assert pmf[is_in_tail].sum() == pytest.approx(exact_result.pvalue, abs=1e-3), setting
        x, density = snapshot.get_longest_series("line", "blue")
        np.testing.assert_allclose(density, norm.pdf(x, flips * p0, (flips * p0 * (1 - p0)) ** 0.5))


def test_coverage_matches_lib(gallery):
    settings = [
        {"flips": flips, "method": method}
        for flips, method in product(lab_coverage.SAMPLE_SIZES, lab_coverage.METHODS)
    ]
    for setting, snapshot in sweep_settings(gallery, "coverage", settings):
        p, plotted = snapshot.get_longest_series("line", "blue")
        expected = lib.coverage(p=p, **setting)
        assert (p[0], p[-1]) == (0.005, 0.995)
        assert plotted == pytest.approx(expected, abs=ROUNDING_TOLERANCE), setting
        actual = snapshot.extract_numbers("true p #%") + snapshot.extract_numbers("minimum #%")
        expected_percentages = [100 * lib.coverage(p=0.5, **setting), 100 * expected.min()]
        assert actual == pytest.approx(expected_percentages, abs=PERCENT_TOLERANCE), setting
        assert snapshot.extract_numbers("mean #%") == pytest.approx(
            [100 * plotted.mean()], abs=PERCENT_TOLERANCE
        )


def test_power_matches_lib(gallery):
    sizes = [*range(10, 60, 3), 250, 547, 566, 820, 1999, 4984, 19_765, 100_000]
    settings = [{"flips": flips, "p": p} for flips, p in product(sizes, [0.35, 0.51, 0.56])]
    for setting, snapshot in sweep_settings(gallery, "power", settings):
        flips = setting["flips"]
        p, plotted = snapshot.get_longest_series("line", "blue")
        assert plotted == pytest.approx(lib.power(flips, p), abs=1e-5), setting
        actual = snapshot.extract_numbers("coin is #%") + snapshot.extract_numbers("rate is #%")
        expected = 100 * lib.power(flips, np.array([setting["p"], 0.5]))
        assert actual == pytest.approx(expected, abs=PERCENT_TOLERANCE), setting


def test_bayes_table_matches_reference(gallery):
    letters = lab_bayes_table.shuffle_outcomes()
    assert (letters.count("H"), len(letters)) == (140, 250)
    hypotheses = np.array([Fraction(tenths, 10) for tenths in (4, 5, 6)])
    # The control "bag" selects the prior weights of the three hypotheses.
    for bag, weights in {"even": [1, 1, 1], "mostly_fair": [1, 98, 1]}.items():
        prior = np.array([Fraction(weight, sum(weights)) for weight in weights])
        settings = [{"bag": bag, "flips": flips} for flips in range(251)]
        for setting, snapshot in sweep_settings(gallery, "bayes_table", settings):
            expected = [*prior, 1]
            if setting["flips"]:
                likelihood = hypotheses if letters[setting["flips"] - 1] == "H" else 1 - hypotheses
                joint = prior * likelihood
                prior = joint / joint.sum()
                expected += [*likelihood, *joint, joint.sum(), *prior, 1]
                actual = snapshot.extract_numbers("Posterior: #, #, #")
                assert actual == pytest.approx(prior.astype(float), abs=ROUNDING_TOLERANCE), setting
            table_body = snapshot.marks[-2]
            cells = [float(text) for text in table_body["texts"]]
            assert cells == pytest.approx(np.array(expected, float), abs=0.00005001), setting


def test_bayes_factor_matches_reference(gallery):
    combinations = list(product([0.3, 0.5, 0.7], [2, 100_000], EXTREME_COUNTS))
    combinations += product(
        [0.5, 0.56], lab_bayes_factor.CONCENTRATIONS, [(140, 250), (7, 10), (325, 500)]
    )
    settings = [
        {"prior_mean": prior_mean, "concentration": concentration, "heads": heads, "flips": flips}
        for prior_mean, concentration, (heads, flips) in combinations
    ]
    for setting, snapshot in sweep_settings(gallery, "bayes_factor", settings):
        prior_mean, concentration, heads, flips = setting.values()
        fair = binom(flips, 0.5)
        alternative = betabinom(flips, prior_mean * concentration, (1 - prior_mean) * concentration)
        factor = alternative.pmf(heads) / fair.pmf(heads)
        displayed = snapshot.text.split()[2].strip(":").replace(",", "").replace("−", "-")
        assert float(displayed) == pytest.approx(factor, rel=0.05 if "e" in displayed else 0.005)
        if abs(factor - 1) > 0.01:
            expected_text = "for the alternative" if factor > 1 else "for the fair coin"
            assert expected_text in snapshot.text, setting
        for color, expected in [("blue", fair), ("orange", alternative)]:
            counts, plotted = snapshot.get_longest_series("line", color)
            np.testing.assert_allclose(plotted, expected.pmf(counts), rtol=1e-4)
            assert snapshot.get_longest_series("symbol", color).ravel() == pytest.approx(
                [heads, expected.pmf(heads)], rel=1e-4
            )


def test_bayes_factor_formats_probability_below_float_range(gallery):
    setting = {"prior_mean": 0.3, "concentration": 100_000, "heads": 1000, "flips": 1000}
    [(_, snapshot)] = sweep_settings(gallery, "bayes_factor", [setting])
    expected = prod(Decimal(30_000 + index) / (100_000 + index) for index in range(1000))
    assert f"{expected:.1e} under the alternative" in snapshot.text.replace("−", "-")


@pytest.mark.parametrize("rule", REJECTION_RULES)
def test_peeking_matches_lib(gallery, rule):
    """The control "watched" is the last flip after which `rule` tests each simulated coin."""
    flips = np.arange(10, 1001)
    random_walks = lab_peeking.simulate_random_walks()  # heads minus tails, by coin and flip
    rejections = REJECTION_RULES[rule]((flips + random_walks) // 2, flips)
    rates = stopping_rules.compute_false_positive_rates(stopping_rules.compute_boundary(rule))
    settings = [{"rule": rule, "watched": watched} for watched in [10, 11, 57, 300, 999, 1000]]
    for setting, snapshot in sweep_settings(gallery, "peeking", settings):
        last_index = setting["watched"] - flips[0]
        assert snapshot.extract_numbers("rejects #%") == pytest.approx(
            [100 * rates[last_index]], abs=PERCENT_TOLERANCE
        )
        observed_rejections = rejections[:, : last_index + 1]
        stopping_times = [
            flips[is_rejected.argmax()] for is_rejected in observed_rejections if is_rejected.any()
        ]
        assert snapshot.extract_numbers("rejects # of 20") == [len(stopping_times)], setting
        marker_positions = [x for mark in snapshot.get_points("symbol", "orange") for x in mark[0]]
        assert sorted(marker_positions) == sorted(stopping_times), setting
        for (x, z), random_walk in zip(
            snapshot.get_points("line", "grey"), random_walks, strict=True
        ):
            heads = (x + random_walk[x.astype(int) - flips[0]]) / 2
            assert z == pytest.approx(lib.z_test(heads, x).statistic)
