"""Write the anonymous summary of a homework sheet: mean scores, and counts of each answer.

An InWords problem has a written answer, graded manually. On the page, "key" is the expected value.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from math import isclose, isfinite
from pathlib import Path
from statistics import fmean

from lib.course.answer_spec import GradeStatus
from teaching.bank import CHAPTERS_DIRECTORY
from teaching.homework.problem import Answer, InWords, Problem, Sheet
from teaching.marks.submission import Record, Submission
from teaching.templating import write_page

MAX_GROUPS = 3  # of unrecognised answers that share a description
MIN_GROUP_SIZE = 2


@dataclass
class AnswerSummary:
    """Counts of students. An unrecognised answer is incorrect, but is not a known mistake."""

    name: str
    status_counts: Counter[GradeStatus] = field(default_factory=Counter)
    mistake_counts: Counter[str] = field(default_factory=Counter)
    unrecognized_counts: dict[str, int] = field(default_factory=dict)


@dataclass
class ProblemSummary:
    title: str
    points: float
    graded_count: int
    mean_score: float | None
    section_title: str = ""
    answers: list[AnswerSummary] = field(default_factory=list)


def describe_value(actual: float | str | None, expected: float | str) -> list[str]:
    """Return descriptions that students with different numbers can share, most specific first."""
    if actual is None:
        return ["No value returned"]
    if isinstance(actual, str) or isinstance(expected, str) or not isfinite(actual):
        # Free text is not shown, since it may name a student.
        return ["Not a valid value"]
    descriptions = []
    if isclose(actual, 1 - expected, rel_tol=0.005):
        descriptions.append("1 minus the key")
    if isclose(actual * expected, 1, rel_tol=0.005):
        descriptions.append("1 divided by the key")
    if isinstance(expected, int) and abs(actual - expected) == 1:
        descriptions.append(f"The key {'plus' if actual > expected else 'minus'} 1")
    descriptions.append(f"The value {actual:.4g}")
    if actual and expected:
        ratio = actual / expected
        if abs(ratio - 1) < 0.05:
            descriptions.append("Within 5% of the key")
        else:
            descriptions.append(f"About {float(f'{ratio:.2g}'):g} times the key")
    return descriptions


def describe_recorded_answer(answer: Answer, record: Record) -> list[str]:
    """Describe the value for the first parameter set on which it is incorrect."""
    values = record.answers[answer.name]
    for _, actual, expected in answer.find_incorrect_values(record.param_sets, values):
        # For a multiple-choice answer, `form` is the list of options.
        if isinstance(answer.form, list) and actual in answer.form:
            return [f"“{actual}” where the key is “{expected}”"]
        return describe_value(actual, expected)
    return []


def group_descriptions(descriptions_by_student: list[list[str]]) -> dict[str, int]:
    """Return the sizes of the largest groups, chosen greedily so that a student is in only one."""
    groups: dict[str, int] = {}
    remaining = descriptions_by_student
    while len(groups) < MAX_GROUPS:
        counts = Counter(text for descriptions in remaining for text in descriptions)
        if max(counts.values(), default=0) < MIN_GROUP_SIZE:
            break
        ((description, student_count),) = counts.most_common(1)
        groups[description] = student_count
        remaining = [descriptions for descriptions in remaining if description not in descriptions]
    if remaining:
        groups["Other answers"] = len(remaining)
    return groups


def summarize_answer(
    answer: Answer, problem_number: int, submissions: list[Submission]
) -> AnswerSummary:
    summary, unrecognized = AnswerSummary(answer.name), []
    for submission in submissions:
        grade = submission.answer_grades.get(problem_number, {}).get(answer.name)
        status = grade.status if grade else GradeStatus.UNANSWERED
        summary.status_counts[status] += 1
        if grade and grade.is_known_mistake:
            summary.mistake_counts[grade.hint] += 1
        elif status is GradeStatus.INCORRECT:
            record = submission.records[problem_number]
            unrecognized.append(describe_recorded_answer(answer, record))
    summary.unrecognized_counts = group_descriptions(unrecognized)
    return summary


def format_section(link: str) -> str:
    """Return "Chapter 2: Point estimates" for "02-pmf.html#point-estimates", or else `link`."""
    match = re.fullmatch(r"(?P<stem>(?P<chapter>\d+)-[\w-]+)\.html#(?P<anchor>.+)", link)
    if not match or not (path := CHAPTERS_DIRECTORY / f"{match['stem']}.ipynb").exists():
        return link
    cells = json.loads(path.read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
    for heading in re.findall(r"^#+ (.+)", "\n".join(sources), re.MULTILINE):
        if re.sub(r"[\W_]", "", heading.lower()) == match["anchor"].replace("-", ""):
            return f"Chapter {int(match['chapter'])}: {re.sub(r'[*`]', '', heading)}"
    return link


def summarize_problem(
    problem: Problem | InWords, problem_number: int, submissions: list[Submission]
) -> ProblemSummary:
    graded = [submission for submission in submissions if problem_number in submission.scores]
    scores = [submission.scores[problem_number] for submission in graded]
    # Blank written answers are scored first, so a mean would be biased until the rest are graded.
    gradable_count = sum(bool(submission.scores) for submission in submissions)
    is_pending = len(graded) < gradable_count
    mean_score = fmean(scores) if scores and not is_pending else None
    summary = ProblemSummary(problem.title, problem.points, len(graded), mean_score)
    if isinstance(problem, Problem):
        summary.section_title = format_section(problem.section)
        summary.answers = [
            summarize_answer(answer, problem_number, graded) for answer in problem.answers
        ]
    return summary


def write_summary(
    output_directory: Path, sheet: Sheet, sheet_number: int, submissions: list[Submission]
) -> None:
    """Write summary.html. `submissions` are each student's final attempt."""
    problems = {
        number: summarize_problem(problem, number, submissions)
        for number, problem in sheet.get_problems_by_number().items()
    }
    write_page(
        output_directory / "summary.html",
        "summary.html",
        title=f"Homework {sheet_number}: {sheet.title}",
        student_count=sum(bool(submission.scores) for submission in submissions),
        problems=problems,
        GradeStatus=GradeStatus,
    )
