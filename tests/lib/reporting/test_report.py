"""The inputs, the verdict and the text of ``report``.

Expected figures are from exact fractions or mpmath. The ROPE is the region of practical
equivalence. ``summary`` explains the verdict, and ``paragraph`` is a write-up that stands alone.
"""

import re
from fractions import Fraction
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta, betabinom, binomtest, poisson

from benchmarks.datasets import build_factor, build_outcome_table
from lib import Beta, read_flips, report
from lib.reporting import formatting, verdict_text


@pytest.fixture(scope="module")
def undecided_report():
    return report(heads=140, flips=250)


def get_section_text(result, label):
    [text] = [finding.text for finding in result.findings if finding.label == label]
    return text


@pytest.mark.parametrize(
    ("heads", "flips", "p0", "verdict"),
    [
        (140, 250, 0.5, "undecided"),
        (5, 5, 0.5, "undecided"),
        (1, 1, 1 / 6, "undecided"),
        (550, 1000, 0.5, "undecided"),
        (325, 500, 0.5, "biased"),
        (0, 20, 0.5, "biased"),
        (490, 1000, 0.5, "fair"),
        (2010, 100_000, 0.02, "fair"),
        (178_079, 350_757, 0.5, "slightly biased"),
        (500_001_000_000, 10**12, 0.5, "slightly biased"),
    ],
)
def test_report_starts_with_verdict(heads, flips, p0, verdict):
    result = report(heads=heads, flips=flips, p0=p0)
    assert result.verdict == verdict
    assert str(result).startswith(f"Verdict: {verdict}\n")
    assert ("What would settle it" in str(result)) == (verdict == "undecided")


@pytest.mark.parametrize(
    ("label", "phrases"),
    [
        ("Tolerance", ["5 percentage points", "45% to 55%", "fixed in advance"]),
        ("Order", ["not checked"]),
        ("Estimate", ["56.0%", "49.8% to 62.1%", "37.8%", "Beta(1, 1)"]),
        ("Confidence interval", ["49.6% to 62.2%"]),
        ("P-values", ["exact binomial test 0.066", "z-test 0.058"]),
        ("Bayes factor", ["2.1 to 1 for fair", "1.8 to 1 for bias", "1.2 to 1", "depends on"]),
        ("Optional stopping", ["45.5% to 66.2%"]),
        ("What would settle it", ["14,000 flips", "80%"]),
    ],
)
def test_findings_match_known_values(undecided_report, label, phrases):
    text = get_section_text(undecided_report, label)
    assert [phrase for phrase in phrases if phrase not in text] == [], text


def test_report_uses_settings():
    assert report(heads=140, flips=250, tolerance=0.15).verdict == "fair"
    assert report(heads=140, flips=250, tolerance=0.01, level=0.8).verdict == "biased"
    result = report(heads=140, flips=250, prior=Beta(20, 20))
    assert "49.5% to 60.9%" in get_section_text(result, "Estimate")


def compute_decision_probability(heads, flips, new_flips):
    """Sum the posterior predictive probabilities of the counts that give a decisive verdict."""
    counts = np.arange(new_flips + 1)
    low = beta.ppf(0.025, np.maximum(counts, 1), new_flips - counts + 1)
    high = beta.ppf(0.975, counts + 1, np.maximum(new_flips - counts, 1))
    is_decisive = (high < 0.45) | (low > 0.55) | ((low >= 0.45) & (high <= 0.55))
    return betabinom.pmf(counts, new_flips, heads + 1, flips - heads + 1) @ is_decisive


@pytest.mark.parametrize(("heads", "flips"), [(140, 250), (550, 1000), (4, 5)])
def test_suggested_sample_size_is_sufficient_and_near_minimal(heads, flips):
    match = re.search(r"experiment of ([\d,]+) flips", report(heads=heads, flips=flips).paragraph)
    new_flips = int(match[1].replace(",", ""))
    assert compute_decision_probability(heads, flips, new_flips) >= 0.8
    assert compute_decision_probability(heads, flips, int(0.85 * new_flips)) < 0.8


def test_sample_size_advice_gives_probability_at_maximum_sample_size():
    text = report(heads=55 * 10**8, flips=10**10).paragraph
    assert re.search(r"too near an edge.* 1,000,000,000 flips.* only \d%", text)


def test_paragraph_names_conflicting_prior():
    assert "It is the prior" in report(heads=20, flips=20, prior=Beta(500, 500)).paragraph
    assert "It is the prior" not in report(heads=140, flips=250, prior=Beta(20, 20)).paragraph


def test_bayes_factor_centres_alternative_on_p0():
    # The count has mean 10, and is nearly geometric under the alternative and Poisson under p0.
    expected_factor = (10 / 11) ** 20 / 11 / poisson.pmf(20, 10)
    text = get_section_text(report(heads=20, flips=10_000, p0=0.001), "Bayes factor")
    assert float(text.split(" to 1 for bias")[0]) == pytest.approx(expected_factor, rel=0.02)


@pytest.mark.parametrize(
    ("heads", "flips", "verdict"),
    [
        (0, 149, "meets"),
        (98, 20_000, "meets"),
        (2140, 100_000, "fails"),
        (0, 148, "undecided"),
        (25, 1000, "undecided"),
    ],
)
def test_report_limit_is_symmetric(heads, flips, verdict):
    result = report(heads=heads, flips=flips, at_most=0.02)
    assert result.verdict == verdict
    assert report(heads=flips - heads, flips=flips, at_least=0.98).verdict == verdict
    upper_bound = binomtest(heads, flips, alternative="less").proportion_ci().high
    assert result.interval[1] == pytest.approx(upper_bound)
    assert not re.search("ROPE|fair|bias", str(result))


def test_paragraph_states_interval_and_rope(undecided_report):
    result = undecided_report
    assert result.interval == pytest.approx(tuple(binomtest(140, 250).proportion_ci()))
    expected = ["140 heads in 250 flips", "49.6% to 62.2%", "45% to 55%", "undecided", "in advance"]
    assert [phrase for phrase in expected if phrase not in result.paragraph] == []


@pytest.mark.parametrize("options", [{"p0": 0.02}, {"p0": 0.5}, {"at_most": 0.02}])
@pytest.mark.parametrize(
    "data",
    [
        np.random.default_rng(1).random(1000) < 0.02,
        np.random.default_rng(1).random(4000) < np.linspace(0, 0.1, 4000),
        np.arange(100) < 50,
        np.arange(100) % 4 < 2,
        np.arange(30) == 3,
        [False],
    ],
    ids=["steady", "drifting", "sorted", "cycling", "one defect", "no defects"],
)
def test_report_uses_outcome_names_throughout(data, options):
    result = report(data, names=("defects", "parts"), title="Brackets", **options)
    for text in (str(result), result.page()):
        assert "Brackets" in text
        assert not re.search(r"(?i)\b(heads|tails|flips?)\b|\b1 defects", text)


def test_summary_attributes_verdict_to_data():
    for heads in (5000, 5200, 5500, 6000):
        assert report(heads=heads, flips=10_000).summary.startswith("The flips indicate")


def test_summary_suggests_chisquare_for_dice():
    assert "scipy.stats.chisquare" in report(heads=100, flips=600, p0=1 / 6).summary
    assert "chisquare" not in str(report(heads=100, flips=600))
    assert "chisquare" in report(heads=9, flips=99, p0=0.05, names=("twenties", "rolls")).summary
    assert "chisquare" not in str(report(heads=9, flips=99, p0=0.05, names=("sales", "visits")))


def test_sample_size_advice_states_minimum_flips_for_acceptance(undecided_report):
    # The suggested sample is too small to give "fair", so it "could settle it only as 'biased'".
    assert "only as 'biased'" in report(heads=5, flips=5).paragraph
    # 0.999 ** 2995 is the first power under 5%.
    assert "'meets' takes about 3,000" in report(heads=0, flips=3, at_most=0.001).paragraph
    assert "'meets' takes about 3,000" in report(heads=3, flips=3, at_least=0.999).paragraph
    assert "only as" not in undecided_report.paragraph


@pytest.mark.parametrize(
    ("format_value", "tie"),
    [(formatting.format_pvalue, 0.125), (formatting.format_probability, 0.0625)],
)
def test_formatting_ignores_rounding_noise(format_value, tie):
    assert format_value(tie * (1 - 1e-14)) == format_value(tie * (1 + 1e-14))


def test_bayes_factor_states_prior_sensitivity(undecided_report):
    assert "depends on the prior" in get_section_text(undecided_report, "Bayes factor")
    assert "depends on the prior" not in get_section_text(report("H"), "Bayes factor")


def test_interval_is_not_rounded_to_rope_edge():
    assert 0.4495 < binomtest(481, 1000).proportion_ci().low < 0.45
    assert "44.96%" in get_section_text(report(heads=481, flips=1000), "Confidence interval")


@pytest.mark.parametrize(
    "data",
    [
        "HTTHH",
        "h, t, t, h, h",
        "heads tails tails heads heads",
        "10011",
        ["Heads", "tails", "T", "H", "h"],
        ["HTT", "HH"],
        (1, 0, 0, 1, 1),
        np.array([True, False, False, True, True]),
        np.array([1, 0, 0, 1, 1], dtype=np.uint8),
        pd.Series([1.0, 0.0, np.nan, 0.0, 1.0, 1.0], index=list("abcdef")),
        pd.Series(["yes", "no", "no", "yes", "yes"], dtype="category"),
        pd.Series([True, False, None, False, True, True], dtype="boolean"),
    ],
)
def test_report_accepts_sequence_types(data):
    result = report(data)
    assert get_section_text(result, "Data").startswith("3 heads in 5 flips.")
    assert "3 runs" in get_section_text(result, "Streaks")


def test_findings_state_missing_values():
    assert "1 missing value" in get_section_text(report(["H", None, "T"]), "Data")


def test_report_states_source_and_labels(tmp_path):
    (tmp_path / "euro.csv").write_text("Heads,Tails\n140,110\n")
    result = report(read_flips(tmp_path / "euro.csv"))
    assert "140 heads in 250 flips, from euro.csv." in get_section_text(result, "Data")
    assert "We counted" not in result.paragraph
    dataset = read_flips(pd.DataFrame({"result": ["ok", "bad", "ok"]}), heads="bad", tails="ok")
    paragraph = report(dataset, names=("defects", "parts")).paragraph
    assert "We counted 'bad' as defects, and 'ok' as the rest." in paragraph


@pytest.mark.parametrize(
    ("arguments", "error_type", "pattern"),
    [
        ({}, TypeError, "needs some flips"),
        ({"heads": 3}, TypeError, "both heads= and flips="),
        ({"data": "HT", "heads": 1, "flips": 2}, TypeError, "not both"),
        ({"heads": 0, "flips": 0}, ValueError, "needs some flips"),
        ({"data": ""}, ValueError, "needs some flips"),
        ({"data": []}, ValueError, "needs some flips"),
        ({"data": "flips.csv"}, ValueError, "read_flips"),
        ({"data": ["H", "T", "G"]}, ValueError, "'G', first at position 2"),
        ({"data": (140, 250)}, ValueError, "heads= and flips="),
        ({"data": (10, 11)}, ValueError, "heads= and flips="),
        ({"data": ["yes", None, "yes"]}, ValueError, "missing values"),
        ({"data": [[1, 0], [0, 1]]}, ValueError, "one sequence"),
        ({"data": np.ones((2, 2))}, ValueError, "one sequence"),
        ({"data": pd.Series({"H": 140, "T": 110})}, ValueError, "'140'"),
        ({"data": {"H", "T"}}, TypeError, "set"),
        ({"data": pd.DataFrame({"side": ["H"]})}, TypeError, "read_flips"),
        ({"data": Path("flips.csv")}, TypeError, "read_flips"),
        ({"data": 140}, TypeError, "int"),
        ({"heads": 11, "flips": 10}, ValueError, "heads"),
        ({"heads": 7.5, "flips": 10}, ValueError, "7.5"),
        ({"heads": 1, "flips": 10**12 + 1}, ValueError, "flips"),
        ({"heads": [1, 2], "flips": 10}, TypeError, "heads must be a single"),
        ({"data": "HT", "level": 95}, ValueError, "0.95"),
        ({"data": "HT", "level": 0.05}, ValueError, "pass level=0.95"),
        ({"data": "HT", "p0": None, "level": 0.1}, ValueError, "pass level=0.9$"),
        ({"data": "HT", "p0": None, "tolerance": 0.1}, TypeError, "p0=None"),
        ({"data": "HT", "p0": 50}, ValueError, "p0"),
        ({"data": "HT", "tolerance": 0}, ValueError, "tolerance"),
        ({"data": "HT", "p0": [0.4, 0.5]}, TypeError, "p0 must be a single"),
        ({"data": "HT", "prior": (1, 1)}, TypeError, "prior"),
        ({"data": "HT", "at_most": 2}, ValueError, "0.02"),
        ({"data": "HT", "at_most": 0.2, "at_least": 0.1}, TypeError, "one limit"),
        ({"data": "HT", "at_most": 0.2, "p0": 0.1}, TypeError, "not both"),
        ({"data": "HT", "names": "ab"}, TypeError, "names"),
        ({"data": "HT", "names": ("a", "")}, TypeError, "names"),
        ({"data": "HT", "title": 3}, TypeError, "title"),
    ],
)
def test_report_rejects_invalid_arguments(arguments, error_type, pattern):
    with pytest.raises(error_type, match=pattern):
        report(**arguments)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    flips=st.sampled_from([1, 2, 30, 10**4, 10**9, 10**12]),
    proportion=st.sampled_from([0, 1e-9, 0.02, 0.5, 1 - 1e-9, 1]),
    p0=st.sampled_from([1e-9, 0.02, 1 / 6, 0.5, 1 - 1e-6]),
    tolerance=st.sampled_from([None, 1e-6, 0.6, "limit"]),
    level=st.sampled_from([0.51, 0.95, 0.999999]),
    prior=st.sampled_from([Beta(), Beta(0.01, 0.01), Beta(0.5, 0.5), Beta(1e6, 1e6)]),
)
def test_report_prints_no_inf_nan_exponent_or_zero_pvalue(
    flips, proportion, p0, tolerance, level, prior
):
    options = {"at_most": p0} if tolerance == "limit" else {"p0": p0, "tolerance": tolerance}
    result = report(
        heads=round(proportion * flips), flips=flips, level=level, prior=prior, **options
    )
    for text in (str(result), result._repr_html_()):
        assert not re.search(r"\b(inf|nan)\b|\de[+-]\d", text)
        assert not re.search(r"(test|p-value)\s+0(\.0*)?[,.)](?!\d)", text)


def test_report_accepts_fractions():
    result = report(heads=1, flips=3, p0=Fraction(1, 6), level=Fraction(9, 10))
    assert result.page() == report(heads=1, flips=3, p0=1 / 6, level=0.9).page()


def test_report_quotes_limit_exactly():
    assert "12.3%" not in str(report(heads=1, flips=100, at_most=0.1234))


def test_format_interval_ignores_noise_at_threshold():
    for high in (0.5, 0.5 + 1e-14):
        assert formatting.format_interval(0, high, [0.5]) == "0% to 50.0%"


def test_report_without_p0_gives_only_estimate():
    result = report(heads=140, flips=250, p0=None)
    assert result.verdict is None
    assert result.interval == pytest.approx(tuple(binomtest(140, 250).proportion_ci()))
    assert "49.6% to 62.2%" in result.summary
    assert not re.search("ROPE|fair|bias|Verdict|50%|p-value", str(result))
    assert "<rect" not in result.page()  # The figure has no shaded ROPE.


@pytest.mark.parametrize(
    ("outcomes", "phrase"), [("H" * 50 + "T" * 50, "autocorrelation"), ("HHTT" * 50, "copy")]
)
def test_report_without_p0_states_failed_diagnostic(outcomes, phrase):
    result = report(outcomes, p0=None)
    assert result.verdict is None
    assert "may be wrong" in result.summary
    assert phrase in result.paragraph


def test_verdict_does_not_compute_sample_size(monkeypatch):
    monkeypatch.setattr(verdict_text, "flips_to_settle", Mock(side_effect=RuntimeError("called")))
    result = report(heads=140, flips=250)
    assert result.verdict == "undecided"
    with pytest.raises(RuntimeError, match="called"):
        str(result)


def test_paragraph_length_is_bounded_for_many_columns():
    rng = np.random.default_rng(1)
    coins = rng.integers(2, size=4000)
    outcomes = rng.random(4000) < np.where(coins, 0.3, 0.7)
    noisy_copies = coins ^ (rng.random((60, 4000)) < 0.1)
    # A factor is a categorical column.
    factors = [build_factor(f"column {index}", copy) for index, copy in enumerate(noisy_copies)]
    result = report(build_outcome_table(outcomes, *factors))
    assert result.verdict == "groups differ"
    assert "and 56 more" in result.paragraph
    assert len(result.paragraph.split()) < 120


def test_paragraph_names_clusters():
    rng = np.random.default_rng(1)
    users = np.repeat(np.arange(100), 10)
    outcomes = rng.random(1000) < rng.beta(1, 1, 100)[users]
    result = report(build_outcome_table(outcomes, build_factor("user", users)))
    assert "clustered by 'user' (100 clusters)" in result.paragraph
    assert "exact" not in result.paragraph
    assert not {"P-values", "Bayes factor"} & {finding.label for finding in result.findings}


def test_paragraph_names_outlying_rows():
    heads = np.random.default_rng(1).binomial(50, 0.5, 300)
    heads[[5, 299]] = 50, 2
    table = pd.DataFrame({"heads": heads, "flips": 50, "student": [f"S{i}" for i in range(300)]})
    result = report(read_flips(table))
    assert re.findall(r"'S(\d+)'", result.paragraph) == ["5", "299"]
    assert "(the 50 most extreme)" in str(result)
    assert "lib.compare" in result.summary


def test_paragraph_states_low_power_of_serial_tests():
    result = report("HHHHHHHTTTTHHHHHHTTT")
    assert "too short for the checks" in result.paragraph
    assert "weak evidence of autocorrelation" in result.paragraph
    uniforms = np.random.default_rng(2).random(1000)
    assert "too rare" in report(uniforms < 0.01, p0=0.01).paragraph
    assert "too short" not in report(uniforms < 0.5).paragraph


def test_report_ignores_percentage_column():
    path = Path(__file__).parent / "inputs" / "percent-column.csv"
    assert report(read_flips(path, heads="made", flips="tried"), at_least=0.7).verdict == "meets"
