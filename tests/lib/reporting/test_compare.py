"""The inputs, the winner and the text of ``compare``."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from lib import Beta, compare, data, read_flips

INPUT_DIRECTORY = Path(__file__).with_name("inputs")
TWO_GROUPS = {"A": (49, 3060), "C": (31, 3112)}


def test_compare_reports_two_groups():
    result = compare(TWO_GROUPS, names=("clicks", "views"))
    assert result.winner == "A"
    group_columns = ["heads", "flips", "rate", "low", "high", "prob_best", "expected_loss"]
    difference_columns = ["difference", "difference_low", "difference_high", "pvalue"]
    assert list(result.table) == group_columns + difference_columns
    row = result.table.loc["C"]
    assert row.pvalue == result.pvalue == approx(0.04228, abs=5e-6)
    assert row.difference == approx(31 / 3112 - 49 / 3060)
    # Newcombe's interval, which the posterior's should be close to.
    assert [row.difference_low, row.difference_high] == approx([-0.01193, -0.00038], abs=1e-4)
    assert "49 clicks in 3,060 views" in result.paragraph
    assert not re.search(r"heads|flips", result.page())


def test_headline_calls_winner_best_only_with_best_argument():
    highest, lowest = compare(TWO_GROUPS), compare(TWO_GROUPS, best="lowest")
    assert (highest.winner, lowest.winner) == ("A", "C")
    assert highest.headline == "'A' has the highest probability of heads"
    assert not re.search(r"\bbest\b", str(highest))
    assert "looks best, with the lowest" in lowest.headline
    assert "looks best, with the highest" in compare(TWO_GROUPS, best="highest").headline
    assert lowest.table.prob_best.tolist() == approx(highest.table.prob_best.tolist()[::-1])


def test_compare_names_no_winner_for_chance_outlier_among_many_groups():
    typical_groups = {f"shop {index}": (25, 50) for index in range(40)}
    result = compare(typical_groups | {"lucky": (35, 50), "unlucky": (15, 50)})
    assert result.winner is None
    assert "lucky" not in result.headline + result.summary + result.paragraph


def test_winner_requires_significant_difference_from_runner_up():
    result = compare({"A": (500, 1000), "B": (505, 1000), "C": (300, 1000)})
    assert result.pvalue < 1e-6
    assert result.winner is None
    assert "'B' is not shown to beat 'A'" in result.summary


def test_winner_is_not_small_group_favoured_by_prior():
    result = compare({"A": (100, 10**5), "B": (10, 10**5), "new": (0, 5)})
    assert result.table.prob_best["new"] > 0.99
    assert result.winner is None
    assert "It is the prior" in result.paragraph


def test_winner_requires_high_posterior_probability():
    assert compare(TWO_GROUPS, prior=Beta(900, 99_100)).winner is None


def test_compare_gives_same_table_for_every_input_type(tmp_path):
    expected = compare(data.headlines()).table
    data.headlines().to_csv(tmp_path / "counts.csv")
    outcome_rows = [
        (name, int(index < heads))
        for name, heads, flips in data.headlines().itertuples()
        for index in range(flips)
    ]
    outcome_table = pd.DataFrame(outcome_rows, columns=["headline", "clicked"])
    outcome_table.to_csv(tmp_path / "outcomes.csv", index=False)
    for groups in (
        {name: tuple(row) for name, row in data.headlines().iterrows()},
        data.headlines().reset_index(),
        read_flips(tmp_path / "counts.csv"),
        read_flips(tmp_path / "outcomes.csv", by="headline"),
        read_flips(tmp_path / "outcomes.csv", column="clicked"),
    ):
        pd.testing.assert_frame_equal(compare(groups).table, expected, check_names=False)


def test_compare_excludes_empty_group():
    heads = np.random.default_rng(3).binomial(50, 0.5, 300)
    groups = {f"S{index}": (count, 50) for index, count in enumerate(heads)}
    result = compare(groups | {"Zed": (0, 0)})
    assert len(result.table) == 300
    assert result.winner is None
    assert "We left out 'Zed'" in result.paragraph


@pytest.mark.parametrize(
    ("groups", "options", "error_type", "pattern"),
    [
        ({"A": (1, 2)}, {}, ValueError, "2 to 10,000 groups"),
        ({}, {}, ValueError, "2 to 10,000 groups"),
        (dict.fromkeys(range(10_001), (1, 2)), {}, ValueError, "not 10,001"),
        ({"A": (1, 2), "B": (5, 4)}, {}, ValueError, "group 'B', heads must be no more"),
        ({"A": (1, 2), "B": (0.5, 4)}, {}, ValueError, "group 'B'.*0.5"),
        ({"A": (1, 2), "B": ("1", 4)}, {}, TypeError, "group 'B'"),
        ({"A": (1, 2), "B": 0.3}, {}, TypeError, r"'B' must be \(heads, flips\)"),
        ([(1, 2), (3, 4)], {}, TypeError, "a mapping such as"),
        (pd.DataFrame({"a": [1, 2]}), {}, ValueError, "read_flips"),
        (pd.DataFrame({"heads": [1, 2], "flips": 5}, ["A", "A"]), {}, ValueError, "named 'A'"),
        ({"heads": [1, 20], "flips": [30, 30]}, {}, TypeError, "DataFrame"),
        (TWO_GROUPS | {"Grand total": (80, 6172)}, {}, ValueError, "sum of the others"),
        (TWO_GROUPS, {"level": 95}, ValueError, "0.95"),
        (TWO_GROUPS, {"level": 0.05}, ValueError, "pass level=0.95"),
        (TWO_GROUPS, {"baseline": "B"}, ValueError, "such as 'A', 'C', not 'B'"),
        (TWO_GROUPS, {"best": "least"}, ValueError, "'lowest'"),
        (TWO_GROUPS, {"prior": (1, 1)}, TypeError, "prior"),
        (TWO_GROUPS, {"names": "clicks"}, TypeError, "names"),
    ],
)
def test_compare_rejects_invalid_arguments(groups, options, error_type, pattern):
    with pytest.raises(error_type, match=pattern):
        compare(groups, **options)


def test_compare_rejects_ambiguous_group_column():
    table = pd.DataFrame({"coin": list("ab") * 6, "who": list("xyz") * 4, "side": list("HHT") * 4})
    with pytest.raises(ValueError, match="by='coin' or by='who'"):
        compare(read_flips(table))


@pytest.mark.parametrize(
    ("columns", "expected_labels"),
    [
        ({"year": [2024, 2025]}, [2024, 2025]),
        ({"page": ["old", "new"], "note": ["x", "y"]}, ["old", "new"]),
        ({"page": ["old", "old"], "device": ["phone", "desk"]}, ["old, phone", "old, desk"]),
        ({"day": pd.to_datetime(["2025-01-01", "2025-01-02"])}, ["2025-01-01", "2025-01-02"]),
        ({"rate": [0.1, 0.2]}, [0, 1]),
    ],
)
def test_compare_labels_groups_from_other_columns(columns, expected_labels):
    table = pd.DataFrame(columns | {"heads": [10, 20], "flips": 100})
    assert compare(table).table.index.tolist() == expected_labels
    assert compare(table.iloc[[1, 0]]).table.index.tolist() == expected_labels[::-1]


def test_compare_breaks_ties_by_size():
    result = compare({"few": (0, 3), "many": (0, 900), "bad": (90, 900)}, best="lowest")
    assert "'many' is not shown to beat 'few'" in result.summary
    result = compare({"few": (1, 2), "many": (450, 900), "bad": (90, 900)})
    assert "'many' is not shown to beat 'few'" in result.summary


def test_paragraph_flags_interval_driven_by_prior():
    assert "keeps 0 out" in compare({"A": (10, 10**5), "new": (0, 5)}).paragraph
    assert "keeps 0 out" not in compare(TWO_GROUPS).paragraph


def test_paragraph_truncates_empty_groups():
    groups = TWO_GROUPS | dict.fromkeys(range(40), (0, 0))
    assert "left out '0', '1', '2' and 37 more" in compare(groups).paragraph


def test_compare_pvalue_is_symmetric():
    assert compare(TWO_GROUPS).pvalue == compare(dict(reversed(TWO_GROUPS.items()))).pvalue


def test_paragraph_states_winner_or_its_absence():
    # The credible interval excludes 0 here, and Fisher's p-value is 0.07.
    assert "no winner" in compare({"A": (2, 10), "B": (7, 10)}).paragraph
    assert "no winner" in compare({"A": (500, 1000), "B": (505, 1000), "C": (9, 1000)}).paragraph
    assert "no winner" not in compare(TWO_GROUPS).paragraph
    assert "So 'A' is the winner" in compare(TWO_GROUPS).paragraph


def test_paragraph_omits_label_that_equals_outcome_name():
    count_table = pd.DataFrame({"page": ["A", "B"], "# of Purchase": [10, 30], "visits": 100})
    dataset = read_flips(count_table, heads="# of Purchase", flips="visits", by="page")
    assert "We counted" not in compare(dataset, names=("“# of Purchase”", "visits")).paragraph
    assert "We counted '# of Purchase'" in compare(dataset, names=("sales", "visits")).paragraph


@pytest.mark.parametrize("flips", [5, 10, 20, 50, 100, 200, 1000])
def test_compare_accepts_pvalue_equal_to_alpha(flips):
    groups = {"A": (1, 1), "B": (0, flips - 1)}
    assert compare(groups, level=1 - Fraction(1, flips)).winner == "A"
    assert compare(groups, level=1 - 1 / flips).winner == "A"


def test_compare_treats_overdispersed_days_as_clusters():
    dataset = read_flips(INPUT_DIRECTORY / "daily-overdispersed.csv", by="page")
    result = compare(dataset)
    assert result.winner is None
    assert result.pvalue == approx(0.7, abs=0.05)
    assert result.table.prob_best.max() < 0.7
    assert result.table.difference_low.iloc[1] < 0 < result.table.difference_high.iloc[1]
    assert "groups by 'page'" in result.paragraph
    assert "clustered by 'day'" in result.paragraph
    assert compare(dataset.groups).pvalue == approx(0.0000085, rel=0.02)


def test_compare_detects_simpsons_paradox():
    result = compare(read_flips(INPUT_DIRECTORY / "simpson.csv", by="page"))
    assert result.winner is None
    assert result.pvalue == approx(0.01578, abs=5e-6)
    assert result.analysis.compare_pair(1, 0).odds_ratio == approx(1.4545, abs=5e-5)
    assert result.table.prob_best["B"] < 0.025
    assert "'A' beats it at the same 'device'" in result.paragraph


def test_compare_uses_mcnemar_test_for_pairs():
    result = compare(read_flips(INPUT_DIRECTORY / "paired.csv", column="passed", by="model"))
    assert result.winner == "large"
    assert result.pvalue == approx(0.0078125)
    assert result.table.difference_low["large"] > 0
    assert "'task'" in result.paragraph and "McNemar" in result.paragraph


def test_compare_excludes_rows_without_group():
    dataset = read_flips(INPUT_DIRECTORY / "blank-group.csv", by="page")
    result = compare(dataset, names=("conversions", "visitors"))
    assert result.winner == "B"
    assert result.table.index.tolist() == ["A", "B"]
    assert "2 of the visitors, which had no group" in result.paragraph


def test_compare_accepts_column_per_group():
    path = INPUT_DIRECTORY / "column-per-group.csv"
    result = compare(read_flips(path, column=["east", "west"], heads="bad"))
    assert result.winner == "west"
    assert result.pvalue == approx(0.000172, abs=5e-7)
    assert "counted 'bad'" in result.paragraph


def test_compare_counts_duplicated_rows_once():
    count_table = pd.DataFrame({"page": ["A", "B"] * 2, "heads": [100, 125] * 2, "flips": 1000})
    result = compare(read_flips(count_table, by="page"))
    assert result.winner is None
    assert result.pvalue == approx(stats.fisher_exact([[100, 900], [125, 875]]).pvalue)
    assert "2 copies" in result.paragraph


@pytest.mark.parametrize(("missing_count", "winner"), [(20, "B"), (150, None)])
@pytest.mark.parametrize("best", ["highest", "lowest"])
def test_compare_withholds_winner_that_missing_outcomes_could_overturn(missing_count, winner, best):
    success, failure = ("H", "T") if best == "highest" else ("T", "H")
    outcomes_a = [success] * 200 + [failure] * (800 - missing_count) + [None] * missing_count
    outcomes_b = [success] * 300 + [failure] * 700
    table = pd.DataFrame({"page": ["A"] * 1000 + ["B"] * 1000, "side": outcomes_a + outcomes_b})
    result = compare(read_flips(table, column="side", by="page"), best=best)
    assert result.pvalue < 0.05
    assert result.winner == winner
    assert f"{missing_count} of 1,000 in 'A' and 0 of 1,000 in 'B'" in result.paragraph


def test_compare_measures_differences_from_baseline():
    result = compare(data.headlines(), baseline="C")
    assert result.table.index.tolist() == ["C", "A", "B", "D"]
    assert result.table.difference["A"] == approx(49 / 3060 - 31 / 3112)
    assert result.winner == "A"
    assert "baseline 'C' is shown to differ from 'D'" in result.paragraph


def test_compare_matches_identifiers_across_datasets():
    table = pd.read_csv(INPUT_DIRECTORY / "paired.csv")
    datasets = {
        model: read_flips(rows.sample(frac=1, random_state=len(model) + index), column="passed")
        for index, (model, rows) in enumerate(table.groupby("model"))
    }
    assert compare(datasets).pvalue == approx(0.0078125)


def test_compare_accepts_mixed_datasets_and_counts():
    dataset = read_flips(pd.DataFrame({"side": list("HTTTHTTTTT")}))
    result = compare({"mine": dataset, "theirs": (70, 100)})
    assert result.pvalue == approx(stats.fisher_exact([[2, 8], [70, 30]]).pvalue)


def test_paragraph_length_is_independent_of_column_count():
    rng = np.random.default_rng(0)
    page = rng.integers(2, size=2000)
    p = 0.4 + page / 5
    columns = {f"column {index}": np.where(rng.random(2000) < p, "x", "y") for index in range(40)}
    table = pd.DataFrame({"page": page, "side": rng.choice(["H", "T"], 2000), **columns})
    assert len(compare(read_flips(table, column="side", by="page")).paragraph.split()) < 170
