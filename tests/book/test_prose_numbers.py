"""Every number in a chapter's prose must come from its code or its outputs."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.book.prose_numbers import find_unsupported_numbers


def test_prose_numbers_match_notebook_results(notebook):
    assert find_unsupported_numbers(notebook) == []


def build_notebook(prose, tags=(), assumed_numbers=()):
    output = new_output("stream", text="p = 0.06642, small = 2.02e-07, flips = 350757")
    source = 'run(level=0.9, flips=10_000, label="0.77")  # gives 0.88'
    return new_notebook(
        cells=[
            new_code_cell(source, outputs=[output], metadata={"tags": list(tags)}),
            new_markdown_cell(prose, metadata={"given": list(assumed_numbers)}),
        ]
    )


@pytest.mark.parametrize(
    "prose",
    [
        "p is 0.066, or 6.6%, about 7%",
        r"$2.0 \times 10^{-7}$ in 350,757 flips",
        "a 90% interval from 10,000 flips",
        "In 1946, as exercise 4.2 and [chapter 3](03-conjugate-beta.ipynb) say",
    ],
)
def test_rounded_results_inputs_and_references_pass(prose):
    assert find_unsupported_numbers(build_notebook(prose)) == []


@pytest.mark.parametrize("number", ["0.067", "6.5%", "350,756", "2.02e-6", "0.77", "0.88", "19"])
def test_unsupported_number_is_reported(number):
    assert find_unsupported_numbers(build_notebook(f"It is {number}.")) == [number]


def test_output_ignored_by_nbval_supports_no_number():
    notebook = build_notebook("0.066", tags=["nbval-ignore-output"])
    assert find_unsupported_numbers(notebook) == ["0.066"]


def test_given_metadata_allows_number():
    assert find_unsupported_numbers(build_notebook("Say 19 of 30.", assumed_numbers=["19"])) == [
        "30"
    ]


@pytest.mark.parametrize(
    ("adjacent_prose", "expected"), [("It is small.", ["0.07"]), ("It is 0.066.", [])]
)
def test_distant_result_requires_earlier_quote(adjacent_prose, expected):
    notebook = build_notebook(adjacent_prose)
    unrelated_cell = new_code_cell("other()", outputs=[new_output("stream", text="0.31")])
    notebook.cells += [unrelated_cell, unrelated_cell, new_markdown_cell("Recall the 0.07.")]
    assert find_unsupported_numbers(notebook) == expected
