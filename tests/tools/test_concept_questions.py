import pytest

from tools.concept_questions import ConceptQuestion, Option, parse_question

CELL_SOURCE = """**Question 10.2.** Is $p < 1$?

Assume one tail.

<details class="option"><summary>A. Never.</summary>

**No.** First paragraph.

Second paragraph.

</details>

<details class="option"><summary>B. Always.</summary>

**Yes.** A tail occurred.

</details>"""


def test_parse_question_returns_all_fields():
    no_text, yes_text = "First paragraph.\n\nSecond paragraph.", "A tail occurred."
    assert parse_question(CELL_SOURCE) == ConceptQuestion(
        number="10.2",
        stem="**Question 10.2.** Is $p < 1$?\n\nAssume one tail.",
        options=(
            Option(
                "A", "Never.", is_correct=False, explanation=no_text, feedback=f"**No.** {no_text}"
            ),
            Option(
                "B",
                "Always.",
                is_correct=True,
                explanation=yes_text,
                feedback=f"**Yes.** {yes_text}",
            ),
        ),
    )


@pytest.mark.parametrize("source", ["", "See **Question 1.1.**", '<details class="solution">'])
def test_parse_question_ignores_other_cells(source):
    assert parse_question(source) is None


@pytest.mark.parametrize(
    ("source", "expected_error"),
    [
        (CELL_SOURCE.replace("**Yes.**", "Yes."), "option 2 of question 10.2"),
        (CELL_SOURCE.replace("A. Never", "Never"), "option 1 of question 10.2"),
        (CELL_SOURCE + "\n\nTrailing text.", "option 2 of question 10.2"),
        (CELL_SOURCE.replace("Question", "Quiz"), "must start"),
    ],
)
def test_parse_question_rejects_malformed_cell(source, expected_error):
    with pytest.raises(ValueError, match=expected_error):
        parse_question(source)
