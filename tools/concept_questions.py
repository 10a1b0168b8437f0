"""Parse the chapters' multiple-choice cells. docs/development/writing-a-chapter.md has the format.

All text fields hold Markdown.
"""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

QUESTION_PATTERN = re.compile(r"\*\*Question (?P<number>\d+\.\d+)\.\*\*")
OPTION_START = '<details class="option">'
OPTION_PATTERN = re.compile(
    r"<summary>(?P<letter>[A-Z])\. (?P<text>.+?)</summary>\n\n"
    r"(?P<feedback>\*\*(?P<yes_or_no>Yes|No)\.\*\*\s*(?P<explanation>.+?))\s*</details>\s*",
    re.DOTALL,
)


@dataclass(frozen=True)
class Option:
    letter: str
    text: str
    is_correct: bool
    explanation: str
    feedback: str  # "**Yes.**" or "**No.**", then the explanation


@dataclass(frozen=True)
class ConceptQuestion:
    number: str  # "4.1"
    stem: str  # everything before the options, including "**Question 4.1.**"
    options: tuple[Option, ...]


def parse_question(source: str) -> ConceptQuestion | None:
    """Parse a Markdown cell. Return None if it is not a question; raise if it is malformed."""
    stem, *option_sources = source.split(OPTION_START)
    heading = QUESTION_PATTERN.match(stem)
    if heading is None:
        if option_sources:
            raise ValueError(f"a cell with options must start '**Question N.N.**': {stem[:40]!r}")
        return None
    options = []
    for option_number, option_source in enumerate(option_sources, 1):
        match = OPTION_PATTERN.fullmatch(option_source)
        if match is None:
            raise ValueError(
                f"option {option_number} of question {heading['number']} must be '<summary>A. text"
                "</summary>', a blank line, '**Yes.**' or '**No.**', an explanation, '</details>'"
            )
        fields = match.groupdict()
        options.append(Option(is_correct=fields.pop("yes_or_no") == "Yes", **fields))
    return ConceptQuestion(heading["number"], stem.strip(), tuple(options))


def list_questions(notebook: NotebookNode) -> list[ConceptQuestion]:
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    return [question for source in sources if (question := parse_question(source))]
