"""Sample files. inputs/expected.tsv gives the counts of each, or "error" if it must raise.

An ambiguous file raises ReadingQuestion, whose candidates are the possible interpretations.
"3 or error" accepts 3 either as the result or as one of the candidates.
"""

import csv
from pathlib import Path

import pytest

from lib import read_flips
from lib.reading import ReadingQuestion

INPUTS = Path(__file__).with_name("inputs")
with (INPUTS / "expected.tsv").open(encoding="utf-8") as file:
    EXPECTATIONS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
VALUE_ERROR_PATTERNS = {"header-only.csv": "no flips", "uncalculated.xlsx": "never calculated"}
# The (heads, flips) that must be among each file's candidates.
REQUIRED_CANDIDATES = {
    "blank-counts.csv": (3, 5000),
    "cumulative-by-group.csv": (1030, 20_000),
    "cumulative-descending.csv": (348, 600),
    "flag-beside-counts.csv": (18, 200),
    "many-dropped.csv": (92, 160),
    "many-flags.csv": (47, 60),
    "second-sheet.xlsx": (8, 12),
    "start-and-strings.csv": (18, 36),
    "stuck-key.csv": (76, 160),
}


def read_input(expectation):
    return read_flips(INPUTS / expectation["file"], **eval(f"dict({expectation['arguments']})"))


@pytest.mark.parametrize("expectation", EXPECTATIONS, ids="{0[file]} {0[arguments]}".format)
def test_input_gives_expected_counts_or_question(expectation):
    if expectation["file"] in VALUE_ERROR_PATTERNS:
        with pytest.raises(ValueError, match=VALUE_ERROR_PATTERNS[expectation["file"]]):
            read_input(expectation)
    elif expectation["heads"] == "error":
        with pytest.raises(ReadingQuestion) as raised:
            read_input(expectation)
        counts = [(candidate.heads, candidate.flips) for candidate in raised.value.candidates]
        if expectation["file"] in REQUIRED_CANDIDATES:
            assert REQUIRED_CANDIDATES[expectation["file"]] in counts
    else:
        try:
            results = [read_input(expectation)]
        except ReadingQuestion as question:
            assert expectation["heads"].endswith("or error"), question
            results = question.candidates
        expected = int(expectation["heads"].split()[0]), int(expectation["flips"].split()[0])
        assert expected in [(result.heads, result.flips) for result in results]


@pytest.mark.parametrize(
    ("file_name", "arguments", "expected"),
    [
        (
            "variants.csv",
            {"column": "converted", "by": "variant"},
            [("control", 1, 4), ("new", 3, 4)],
        ),
        (
            "column-per-group.csv",
            {"column": ["east", "west"], "heads": "bad"},
            [("east", 4, 40), ("west", 20, 40)],
        ),
        ("merged-cells.xlsx", {"by": "page"}, [("A", 40, 200), ("B", 23, 200)]),
        ("subtotals.csv", {"by": "page"}, [("A", 100, 2000), ("B", 124, 2000)]),
    ],
)
def test_input_gives_expected_groups(file_name, arguments, expected):
    groups = read_flips(INPUTS / file_name, **arguments).groups
    assert list(groups.itertuples(name=None)) == expected


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("pivot-blank-labels.csv", {"A": (160, 3000), "B": (160, 3000)}),
        ("cumulative-by-group.csv", {"A": (500, 10_000), "B": (530, 10_000)}),
    ],
)
def test_candidate_has_literal_counts_if_arguments_cannot_select_them(file_name, expected):
    with pytest.raises(ReadingQuestion) as raised:
        read_flips(INPUTS / file_name, by="page")
    suggested_code = raised.value.candidates[0].call
    assert suggested_code == f"lib.compare({expected})"


def test_transposed_table_has_transpose_as_first_candidate():
    with pytest.raises(ReadingQuestion) as raised:
        read_flips(INPUTS / "sideways.csv")
    assert raised.value.candidates[0].arguments == {"transpose": True}
    assert len(raised.value.candidates) <= 3
