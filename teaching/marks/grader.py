"""Grade the records (stored answers) of each submission against a homework sheet (problem set).

A problem's parameters are sampled from its parameter spaces, seeded by the seed word and the
student's id. The example parameters are those for an empty id, which older notebooks displayed.
If a submission used them, a value earns credit if it is correct for either set.

`InWords` is a free-text problem. `lms_id` is the student's id in the learning management system.
"""

import reprlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from lib.course.answer_spec import Grade, GradeStatus
from teaching.draws import sample_params
from teaching.homework.problem import Answer, InWords, Params, Problem, Sheet
from teaching.homework.recorder import find_form_error
from teaching.marks.id_checks import flag_ids
from teaching.marks.parameter_spaces import estimate_input_size
from teaching.marks.submission import Record, Submission

EXAMPLE_STUDENT_ID = ""
GRADE_LABELS = {
    GradeStatus.CORRECT: "Right.",
    GradeStatus.INCORRECT: "Not right.",
    GradeStatus.UNANSWERED: "Not answered.",
}
# Parameter spaces that differ from the sheet's are trusted if this fraction of students use them.
MIN_CLASS_FRACTION = 0.25
# Untrusted parameters this many times larger than the sheet's are rejected as too slow to grade.
MAX_SIZE_RATIO = 20


class RecordError(Exception):
    """A record scores 0. The arguments are the status, its note and the student's feedback."""


@dataclass(frozen=True)
class GradedAnswer:
    answer: Answer
    param_sets: list[Params]
    grade: Grade
    feedback: list[str]


@dataclass(frozen=True)
class Grader:
    sheet: Sheet
    sheet_number: int
    seed_word: str

    def grade_all(self, submissions: list[Submission]) -> None:
        """Fill in the statuses, scores, feedback and written answers of each submission."""
        sheet_submissions = []
        for submission in submissions:
            if submission.sheet_number == self.sheet_number:
                sheet_submissions.append(submission)
            elif submission.is_readable:
                sheet_number = submission.sheet_number
                label = f"homework {sheet_number}" if sheet_number else "not a sheet of homework"
                submission.add_status("another sheet", f"This is {label}.")
        trusted_spaces = {
            number: [*find_common_spaces(sheet_submissions, number), problem.parameter_spaces]
            for number, problem in self.sheet.get_problems_by_number(Problem).items()
        }
        for submission in sheet_submissions:
            self.grade_submission(submission, trusted_spaces)
            if not submission.student_id:
                submission.add_status("no id", "No id was given.")
                if not submission.lms_id:
                    submission.scores, submission.answer_grades = {}, {}
        flag_ids(sheet_submissions)

    def grade_submission(self, submission: Submission, trusted_spaces: dict[int, Any]) -> None:
        for number in self.sheet.get_problems_by_number(InWords):
            submission.written_answers[number] = submission.get_written_answer(number)
        if not submission.records:
            note = "It holds no recorded answers. Its outputs may have been cleared."
            submission.add_status("never run", note)
            return
        seed_words = {record.seed_word for record in submission.records.values()}
        if other_seed_words := seed_words - {self.seed_word}:
            other_word = min(other_seed_words)
            note = f"Its numbers come from the word {other_word!r}, not {self.seed_word!r}."
            submission.add_status("another word", note)
            return

        graded_by_problem, graded_for_examples = {}, {}
        problems = self.sheet.get_problems_by_number(Problem)
        for number, problem in problems.items():
            try:
                record = get_record(submission, number, problem)
                spaces = self.find_spaces(submission, record, problem, trusted_spaces[number])
                graded_answers = grade_record(problem, record, record.param_sets)
                score = compute_score(problem, graded_answers)
                self.validate_record_id(submission, record, spaces, score)
            except RecordError as error:
                status, note, feedback = error.args
                submission.add_status(status, note)
                submission.scores[number], submission.feedback[number] = 0, [feedback]
                continue
            graded_by_problem[number] = graded_answers
            # Only a typed value, not a function's result, can be for the example parameters.
            if not problem.expects_function and spaces in trusted_spaces[number]:
                with suppress(RecordError):
                    example_param_sets = self.sample_param_sets(spaces, EXAMPLE_STUDENT_ID, number)
                    graded_for_examples[number] = grade_record(problem, record, example_param_sets)

        uses_example_params = any(
            any(map(fits_only_example_params, graded_by_problem[number], graded_answers))
            for number, graded_answers in graded_for_examples.items()
        )
        for number, graded_answers in graded_by_problem.items():
            if uses_example_params and number in graded_for_examples:
                pairs = zip(graded_answers, graded_for_examples[number], strict=True)
                graded_answers = [max(pair, key=attrgetter("grade.is_correct")) for pair in pairs]
            record = submission.records[number]
            store_graded_answers(submission, record, problems[number], graded_answers)

    def sample_param_sets(self, spaces: Any, student_id: str, problem_number: int) -> Any:
        """Return None if `spaces`, which a student may have edited, are invalid."""
        seed = (self.seed_word, student_id, self.sheet_number, problem_number)
        try:
            return sample_params(spaces, *seed)
        except (TypeError, ArithmeticError, RecursionError):
            return None

    def find_spaces(
        self, submission: Submission, record: Record, problem: Problem, trusted_spaces: list[Any]
    ) -> Any:
        """Return the parameter spaces from which `record.param_sets` were sampled."""
        number = record.problem_number
        for spaces in trusted_spaces:
            if self.sample_param_sets(spaces, record.student_id, number) == record.param_sets:
                return spaces
        spaces = submission.parameter_spaces.get(number)
        examples = self.sample_param_sets(problem.parameter_spaces, EXAMPLE_STUDENT_ID, number)
        max_size = MAX_SIZE_RATIO * estimate_input_size(examples)
        param_sets = self.sample_param_sets(spaces, record.student_id, number)
        if param_sets != record.param_sets or estimate_input_size(param_sets) > max_size:
            note = f"The numbers of problem {number} are not its id's."
            feedback = "These are not the numbers that your id draws."
            raise RecordError("wrong numbers", note, feedback)
        params_text = "; ".join(map(format_params, param_sets))
        note = (
            f"Problem {number} is graded for {params_text}, from ranges that neither the sheet nor "
            "the class has. Check that they are from an earlier version."
        )
        submission.add_status("other ranges", note)
        return spaces

    def validate_record_id(
        self, submission: Submission, record: Record, spaces: Any, score: float
    ) -> None:
        """Flag a record that was run under another id. Reject it if it may be another student's."""
        student_id, number = submission.normalized_id, record.problem_number
        if student_id and record.param_sets == self.sample_param_sets(spaces, student_id, number):
            return
        label = f"the id {record.student_id!r}" if record.student_id else "no id"
        note = f"Problem {number} was run with {label}, and scores {score:g} for those numbers."
        if not student_id:
            submission.add_status("no id", note)
        elif not record.student_id:
            submission.add_status("example numbers", note)
        elif submission.lms_id:
            submission.add_status("id mismatch", note)
        else:
            # The feedback omits the score, which may be another student's.
            feedback = "This was run before your id was, so its numbers are not yours."
            raise RecordError("wrong numbers", note, feedback)


def find_common_spaces(submissions: list[Submission], problem_number: int) -> list[Any]:
    """Return the versions of a problem's spaces that are too common to be a student's edit."""
    submitters, versions = defaultdict(set), {}
    for submission in submissions:
        if spaces := submission.parameter_spaces.get(problem_number):
            versions[repr(spaces)] = spaces
            submitters[repr(spaces)].add(submission.lms_id or submission.normalized_id)
    min_count = max(2, MIN_CLASS_FRACTION * len(set().union(*submitters.values())))
    return [spaces for text, spaces in versions.items() if len(submitters[text]) >= min_count]


def get_record(submission: Submission, problem_number: int, problem: Problem) -> Record:
    """Return the record of `problem`, or raise RecordError if there is none."""
    record = submission.records.get(problem_number)
    if record is None:
        prefix = "Nothing was recorded, because the cell"
        if exception := submission.exception_names.get(problem_number):
            note = f"The cell of problem {problem_number} stopped with {exception}."
            raise RecordError("stopped", note, f"{prefix} stopped with {exception}.")
        note = f"Problem {problem_number} has no record."
        raise RecordError("partly run", note, f"{prefix} was not run.")
    expected_shape = {answer.name: len(record.param_sets) for answer in problem.answers}
    recorded_shape = {name: len(values) for name, values in record.answers.items()}
    if (record.title, recorded_shape) != (problem.title, expected_shape) or not record.param_sets:
        note = f"Problem {problem_number} is not the one that was set."
        raise RecordError("another sheet", note, "This is not the problem that was set.")
    return record


def grade_record(problem: Problem, record: Record, param_sets: list[Params]) -> list[GradedAnswer]:
    """Grade each recorded answer against its expected value for `param_sets`."""
    graded_answers = []
    for answer in problem.answers:
        values, expects_function = record.answers[answer.name], problem.expects_function
        try:
            grade = grade_recorded_values(answer, param_sets, values, expects_function)
            lines = [f"{answer.name}: {GRADE_LABELS[grade.status]} {grade.hint}".rstrip()]
            if not grade.is_correct:
                lines += format_incorrect_values(answer, param_sets, values, expects_function)
        except Exception as error:  # A formula may raise any type for out-of-range parameters.
            note = f"The key of problem {record.problem_number} fails for its numbers: {error!r}."
            feedback = "This is not the version of the problem that was set."
            raise RecordError("another sheet", note, feedback) from error
        graded_answers.append(GradedAnswer(answer, param_sets, grade, lines))
    return graded_answers


def fits_only_example_params(for_student: GradedAnswer, for_example: GradedAnswer) -> bool:
    """Compare two grades of one value. A discrete value does not count: it may match by chance."""
    fits_own_params = for_student.grade.is_correct or for_student.grade.is_known_mistake
    is_continuous = for_student.answer.form in ("number", "probability")
    return is_continuous and for_example.grade.is_correct and not fits_own_params


def compute_score(problem: Problem, graded_answers: list[GradedAnswer]) -> float:
    correct_count = sum(graded.grade.is_correct for graded in graded_answers)
    return round(problem.points * correct_count / len(graded_answers), 2)


def store_graded_answers(
    submission: Submission, record: Record, problem: Problem, graded_answers: list[GradedAnswer]
) -> None:
    """Store a problem's score, grades and feedback in `submission`."""
    problem_number, params = record.problem_number, record.param_sets[0]
    lines = [] if problem.expects_function else [f"Your numbers: {format_params(params)}"]
    for graded in graded_answers:
        lines += graded.feedback
        if graded.param_sets != record.param_sets:
            name = graded.answer.name
            note = f"In problem {problem_number}, {name} is right for the example numbers."
            submission.add_status("example numbers", note)
            example_text = format_params(graded.param_sets[0])
            lines.append(f"    It is marked for the example numbers: {example_text}")
    if record.is_edited:
        note = f"Problem {problem_number} was edited after its last run, which is marked."
        submission.add_status("edited", note)
        lines.append("You edited this cell after you last ran it. The last run was marked.")
    submission.scores[problem_number] = compute_score(problem, graded_answers)
    submission.answer_grades[problem_number] = {
        graded.answer.name: graded.grade for graded in graded_answers
    }
    submission.feedback[problem_number] = lines


def format_incorrect_values(
    answer: Answer, param_sets: list[Params], values: list[Any], expects_function: bool
) -> Iterator[str]:
    for params, actual, expected in answer.find_incorrect_values(param_sets, values):
        prefix = f"With {format_params(params)}, you" if expects_function else "You"
        actual, expected = format_value(actual), format_value(expected)
        yield f"    {prefix} gave {actual}, and the answer is {expected}."


def grade_recorded_values(
    answer: Answer, param_sets: list[Params], values: list[Any], expects_function: bool
) -> Grade:
    if all(value is None for value in values):
        return Grade(GradeStatus.UNANSWERED)
    if None in values:
        return Grade(GradeStatus.INCORRECT, "The function does not always return a result.")
    for value in values:
        if isinstance(value, str) and (expected_form := find_form_error(value, answer.form)):
            if value == "nan":
                return Grade(GradeStatus.INCORRECT, "A step such as 0 / 0 gives nan.")
            return Grade(GradeStatus.INCORRECT, f"It should be {expected_form}.")
    return answer.build_answer_spec(param_sets, expects_function).grade_values(values)


def format_params(params: Params) -> str:
    return ", ".join(f"{name} = {value!r}" for name, value in params.items())


def format_value(value: float | str | None) -> str:
    if value is None:
        return "nothing"
    return reprlib.Repr(maxstring=80).repr(value) if isinstance(value, str) else f"{value:.7g}"
