"""Parse a submitted notebook: its records, its student id and its written (free-text) answers.

A record is the JSON that a cell outputs for one problem; see docs/development/formats.md.
The student sets their id by calling `homework.sign`. A sheet is a homework problem set.
"""

import json
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from lib.course.answer_spec import Grade
from teaching.homework.recorder import (
    ID_PROBLEM_NUMBER,
    RECORD_FORMAT_VERSION,
    hash_source,
    normalize_id,
)
from teaching.marks.files import SubmittedFile
from teaching.marks.parameter_spaces import parse_parameter_spaces

RECORD_PREFIX = '{"homework_record":'
MAX_ID_LENGTH = 200
SIGN_CALL_PATTERN = re.compile(r"""(?m)^homework\.sign\(\s*(?:"([^"]*)"|'([^']*)'|(\d+))\s*\)""")
STRING_PATTERN = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
RECORD_CALL_PATTERN = re.compile(r"^homework\.record\(\s*(\d{1,3})\s*,.*", re.MULTILINE)
TRIPLE_QUOTED_PATTERN = re.compile(r'"""(.*)"""', re.DOTALL)
ANSWER_BOILERPLATE_PATTERN = re.compile(r'^answer = r?|"""', re.MULTILINE)
IPYTHON_MAGIC_PATTERN = re.compile(r"^[ \t]*[%!]", re.MULTILINE)
HEADING_PATTERN = re.compile(r"## Problem (\d{1,3}):")
# Text after a question's last sentence is an answer, unless it is the instructor's rubric.
STATEMENT_END_PATTERN = re.compile(
    r"between the triple quotes, and run the cell\.( The limit is [\d,]+ characters\.)?+"
    r"(?!\n\n\*\*Look for)"
)
CLOSING_INSTRUCTIONS = "**Download my notebook**"
PARSE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


@dataclass(frozen=True)
class Record:
    sheet_number: int
    seed_word: str  # the instructor's part of the seed for drawing parameters
    student_id: str
    problem_number: int
    title: str
    param_sets: list[dict[str, Any]]  # one set of parameters for each value of an answer
    answers: dict[str, list[float | str | None]]
    timestamp: float
    is_edited: bool  # whether the cell's source changed after this record was written


@dataclass
class Submission:
    """One file. `statuses` maps each status to its note. Other dicts are keyed by problem number.

    `student_id` is as typed. `lms_id`, `student_name` and `roster_ids` come from the gradebook
    of a learning management system, if any. `scores` (in points), `feedback` and `answer_grades`
    (by answer name) stay empty if the file cannot be graded. `parameter_spaces` are as defined in
    the notebook's source, so they may differ from the sheet's.
    """

    filename: str
    statuses: dict[str, str] = field(default_factory=dict)
    is_readable: bool = False
    sheet_number: int | None = None
    student_id: str = ""
    lms_id: str = ""
    student_name: str = ""
    roster_ids: Collection[str] = ()  # All of this student's ids in the LMS export.
    records: dict[int, Record] = field(default_factory=dict)
    parameter_spaces: dict[int, list[Any]] = field(default_factory=dict)
    code_cell_answers: dict[int, str] = field(default_factory=dict)
    markdown_answers: dict[int, list[str]] = field(default_factory=dict)
    exception_names: dict[int, str] = field(default_factory=dict)
    written_answers: dict[int, str] = field(default_factory=dict)
    scores: dict[int, float] = field(default_factory=dict)
    feedback: dict[int, list[str]] = field(default_factory=dict)
    answer_grades: dict[int, dict[str, Grade]] = field(default_factory=dict)
    comments: dict[int, str] = field(default_factory=dict)  # the grader's, on written answers

    @property
    def normalized_id(self) -> str:
        return normalize_id(self.student_id)

    @property
    def total(self) -> float | None:
        """The sum of the automatic and written scores, or None if nothing was graded."""
        return round(sum(self.scores.values()), 2) if self.scores else None

    @property
    def has_ungraded_answers(self) -> bool:
        return bool(self.scores and self.written_answers.keys() - self.scores.keys())

    def add_status(self, status: str, note: str) -> None:
        self.statuses[status] = f"{self.statuses.get(status, '')} {note}".strip()

    def get_written_answer(self, problem_number: int) -> str:
        """Return the latest text of a written answer, from its cell and any Markdown cells."""
        record = self.records.get(problem_number)
        values = record.answers.get("answer", []) if record else []
        recorded_text = "".join(str(value) for value in values if value is not None)
        source_text = self.code_cell_answers.get(problem_number, "")
        is_source_newer = record is None or record.is_edited
        cell_text = source_text if is_source_newer and source_text else recorded_text or source_text
        texts = [cell_text, *self.markdown_answers.get(problem_number, [])]
        return "\n\n".join(filter(None, texts))


class NewerFormatError(Exception):
    """A record's format is later than RECORD_FORMAT_VERSION."""


def parse_submission(file: SubmittedFile) -> Submission:
    if file.error:
        return Submission(file.name, statuses={"damaged": file.error})
    try:
        return parse_notebook(file.name, json.loads(file.content))
    except NewerFormatError:
        note = "Update the course to mark this file."
        return Submission(file.name, statuses={"newer format": note})
    except (*PARSE_ERRORS, RecursionError):
        if file.name.lower().endswith(".ipynb"):
            note = "It is not a whole, valid notebook." if file.content else "The file is empty."
            return Submission(file.name, statuses={"damaged": note})
        note = "Ask for the file that ends in .ipynb."
        return Submission(file.name, statuses={"not a notebook": note})


def parse_notebook(filename: str, notebook: dict[str, Any]) -> Submission:
    submission = Submission(filename, is_readable=True)
    records, sources = [], []
    for cell in notebook["cells"]:
        source, outputs = "".join(cell["source"]), cell.get("outputs", [])
        sources.append(source)
        submission.parameter_spaces |= parse_parameter_spaces(source)
        if problem_numbers := set(map(int, RECORD_CALL_PATTERN.findall(source))):
            if text := extract_cell_answer(source):
                submission.code_cell_answers |= dict.fromkeys(problem_numbers, text)
            for output in outputs:
                if output["output_type"] == "error":
                    exception_name = str(output["ename"])
                    submission.exception_names |= dict.fromkeys(problem_numbers, exception_name)
        # IPython rewrites a cell with a magic before running it, which changes its hash.
        source_hash = "" if IPYTHON_MAGIC_PATTERN.search(source) else hash_source(source)
        for line in find_record_lines(outputs):
            try:
                records.append(parse_record(line, source_hash))
            except PARSE_ERRORS:
                submission.statuses["damaged"] = "A record in it cannot be read, and was left out."

    # Cells may be duplicated or run in any order, so the latest record for a problem is used.
    records.sort(key=lambda record: record.timestamp)
    if records:
        sheet_number = records[-1].sheet_number
    else:
        sheet_number = notebook["metadata"].get("homework", {}).get("sheet")
    submission.sheet_number = None if sheet_number is None else int(sheet_number)
    records = [record for record in records if record.sheet_number == sheet_number]
    submission.records = {record.problem_number: record for record in records}
    recorded_id = ""
    if records:
        # The record that `homework.sign` outputs has the reserved number ID_PROBLEM_NUMBER.
        recorded_id = submission.records.get(ID_PROBLEM_NUMBER, records[-1]).student_id
    submission.student_id = find_typed_id(sources, recorded_id)
    submission.markdown_answers = find_markdown_answers(notebook["cells"])
    return submission


def find_typed_id(sources: list[str], recorded_id: str) -> str:
    """Return the id in its original letter case. An id in `sources` overrides `recorded_id`."""

    def find_ids(pattern: re.Pattern[str]) -> dict[str, str]:
        texts = ["".join(groups)[:MAX_ID_LENGTH] for groups in pattern.findall(sign_source)]
        return {normalize_id(text): text for text in texts if normalize_id(text)}

    sign_source = "\n".join(source for source in sources if "homework.sign(" in source)
    student_id = normalize_id(recorded_id[:MAX_ID_LENGTH])
    typed_ids = find_ids(SIGN_CALL_PATTERN)
    if typed_ids and student_id not in typed_ids:
        student_id = list(typed_ids)[-1]
    spelling = (find_ids(STRING_PATTERN) | typed_ids).get(student_id, student_id)
    return "".join(filter(normalize_id, unicodedata.normalize("NFKC", spelling)))


def extract_cell_answer(source: str) -> str:
    """Return the text between the triple quotes, or else any text that was typed outside them."""
    if (match := TRIPLE_QUOTED_PATTERN.search(source)) and match[1].strip():
        return match[1].strip()
    return ANSWER_BOILERPLATE_PATTERN.sub("", RECORD_CALL_PATTERN.sub("", source)).strip()


def find_markdown_answers(cells: list[dict[str, Any]]) -> dict[int, list[str]]:
    """Return the text that the student added in Markdown or raw cells, under each problem."""
    answers: dict[int, list[str]] = {}
    problem_number = 0
    for cell in cells:
        text = "".join(cell["source"])
        if cell.get("cell_type") == "code" or CLOSING_INSTRUCTIONS in text:
            continue
        if heading := HEADING_PATTERN.match(text):
            problem_number = int(heading[1])
            if problem_number not in answers:
                answers[problem_number] = []
                statement_end = STATEMENT_END_PATTERN.search(text)
                text = text[statement_end.end() :] if statement_end else ""
        # An answer cell that was converted to Markdown is read by `extract_cell_answer`.
        if problem_number and text.strip() and not RECORD_CALL_PATTERN.search(text):
            answers[problem_number].append(text.strip())
    return answers


def find_record_lines(outputs: list[dict[str, Any]]) -> list[str]:
    texts = [output.get("text") or output.get("data", {}).get("text/plain") for output in outputs]
    lines = [line for text in texts for line in "".join(text or "").split("\n")]
    return [line for line in lines if line.startswith(RECORD_PREFIX)]


def parse_record(line: str, source_hash: str) -> Record:
    fields = json.loads(line)
    if fields["homework_record"] > RECORD_FORMAT_VERSION:
        raise NewerFormatError
    return Record(
        sheet_number=int(fields["sheet"]),
        seed_word=str(fields["word"]),
        student_id=str(fields["id"]),
        problem_number=int(fields["problem"]),
        title=str(fields["title"]),
        param_sets=[dict(params) for params in fields["cases"]],
        answers={
            name: [value if isinstance(value, str | None) else float(value) for value in values]
            for name, values in fields["answers"].items()
        },
        timestamp=float(fields["time"]),
        is_edited=bool(source_hash) and fields["cell"] not in ("", source_hash),
    )
