"""The classes that define a homework sheet (problem set), and their validation."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from math import inf
from types import SimpleNamespace
from typing import Any

import numpy as np

from lib.course.answer_spec import AnswerSpec, Grade, GradeStatus
from lib.course.matching import are_numbers, flatten_answer, is_close
from teaching.bank import list_param_sets
from teaching.draws import sample_params
from teaching.homework.recorder import NUMERIC_FORMS, TEXT_FORM, find_form_error, serialize_answer

Numbers = SimpleNamespace  # Params as attributes; the argument of a formula
Formula = Callable[[Numbers], Any]
Params = dict[str, Any]  # one sampled value for each of a problem's parameters


@dataclass(frozen=True)
class ApproximateAnswerSpec(AnswerSpec):
    """An AnswerSpec that also accepts the result of an approximate method, such as a grid.

    `predicates` has one function for each expected value, which recognises such a result.
    """

    predicates: Sequence[Callable[[float], bool]] = ()

    def grade_values(self, values: Any) -> Grade:
        grade = super().grade_values(values)
        actual = flatten_answer(values)
        if grade.is_correct or len(actual) != len(self.predicates) or not are_numbers(actual):
            return grade
        expected_values = self.compute_values(self.expected)
        for value, expected, accepts in zip(actual, expected_values, self.predicates, strict=True):
            if not (is_close([value], [expected], self.tolerance) or accepts(value)):
                return grade
        return Grade(GradeStatus.CORRECT)


@dataclass(frozen=True)
class Answer:
    """`key` computes the correct answer, and `mistakes` maps each hint to a wrong formula.

    `name` is the student's variable or function. `form` is its type: one of NUMERIC_FORMS, or a
    list of lowercase options. A "whole number" must match exactly. `accepts(numbers, value)` is
    true if another valid method gives `value`, which is then correct outside the `tolerance` too.
    """

    name: str
    form: str | list[str]
    key: Formula
    mistakes: Mapping[str, Formula] = field(default_factory=dict)
    tolerance: float = AnswerSpec.tolerance
    accepts: Callable[[Numbers, float], bool] = lambda numbers, value: False

    def __post_init__(self) -> None:
        if not isinstance(self.form, list) and self.form not in NUMERIC_FORMS:
            raise ValueError(f"{self.name}: form must be a list or one of {list(NUMERIC_FORMS)}.")

    def evaluate_formula(self, formula: Formula, params: Params) -> Any:
        try:
            value = serialize_answer(formula(Numbers(**params)))
        except Exception as error:
            error.add_note(f"Raised while computing {self.name} for {params}.")
            raise
        if self.form == "whole number" and isinstance(value, float) and value.is_integer():
            return int(value)  # AnswerSpec compares integers exactly
        return value

    def build_answer_spec(
        self, param_sets: list[Params], expects_function: bool = False
    ) -> ApproximateAnswerSpec:
        """Bind the formulas to `param_sets`, of which there is one unless `expects_function`."""
        bound_arguments = [] if expects_function else param_sets
        expected = partial(self.evaluate_formula, self.key, *bound_arguments)
        mistakes = {
            hint: partial(self.evaluate_formula, formula, *bound_arguments)
            for hint, formula in self.mistakes.items()
        }
        test_cases = [(params,) for params in param_sets] if expects_function else []
        predicates = [partial(self.accepts, Numbers(**params)) for params in param_sets]
        return ApproximateAnswerSpec(expected, mistakes, self.tolerance, test_cases, predicates)

    def find_incorrect_values(self, param_sets: list[Params], values: list[Any]) -> Iterator[Any]:
        """Yield the parameters, the actual value and the expected value, wherever they differ."""
        for params, actual in zip(param_sets, values, strict=True):
            answer_spec = self.build_answer_spec([params])
            if not answer_spec.grade_values(actual).is_correct:
                yield params, actual, *answer_spec.compute_values(answer_spec.expected)

    def is_mistake_accepted(self, hint: str, params: Params, expected: Any) -> bool:
        (value,) = flatten_answer(self.evaluate_formula(self.mistakes[hint], params))
        # Twice the tolerance, so that rounding a mistake cannot make it correct.
        is_near_expected = is_close([value], [expected], 2 * self.tolerance)
        return is_near_expected or (are_numbers([value]) and self.accepts(Numbers(**params), value))

    @np.errstate(all="ignore")  # Underflow and 0/0 are among the mistakes.
    def find_errors(self, param_sets_by_space: list[list[Params]]) -> list[str]:
        """Report a correct answer of the wrong form, and each mistake that could earn credit.

        A mistake earns credit if it is accepted for some parameters in every parameter space.
        """
        examples_by_hint: dict[str, list[Params]] = {hint: [] for hint in self.mistakes}
        for param_sets in param_sets_by_space:
            expected_values = [self.evaluate_formula(self.key, params) for params in param_sets]
            pairs = list(zip(param_sets, flatten_answer(expected_values), strict=True))
            for params, value in pairs:
                expected_form = "a value" if value is None else find_form_error(value, self.form)
                if expected_form:
                    return [
                        f"the key of {self.name} gives {value!r}, not {expected_form}, for {params}"
                    ]
            for hint in list(examples_by_hint):
                for params, expected in pairs:
                    if self.is_mistake_accepted(hint, params, expected):
                        examples_by_hint[hint].append(params)
                        break
                else:
                    del examples_by_hint[hint]
        return [
            f"the mistake {hint!r} would earn the mark for {self.name} with {examples}"
            for hint, examples in examples_by_hint.items()
        ]


def validate_points(title: str, points: float) -> None:
    if not (isinstance(points, int | float) and 0 <= points < inf):
        raise ValueError(f"{title!r}: points must be a number, 0 or more, not {points!r}.")


@dataclass(frozen=True)
class Problem:
    """An automatically graded problem.

    With `numbers`, a parameter space (see draws.py), the student gives a value for each answer.
    With `cases`, a list of spaces, they write a function, which is called on a sample of each.
    `given` is setup code in the student's cell.
    `solution` is code for the instructor's copy. `points` are split equally among the answers.
    `section` links to the book, as in "02-pmf.html#point-estimates".
    """

    title: str
    statement: str
    answers: Sequence[Answer]
    numbers: Any = None
    cases: Sequence[Any] = ()
    given: str = ""
    solution: str = ""
    points: float = 1
    section: str = ""

    def __post_init__(self) -> None:
        validate_points(self.title, self.points)
        if (self.numbers is None) == (not self.cases) or (self.cases and len(self.answers) > 1):
            raise ValueError(f"{self.title!r} needs either numbers, or cases and one answer.")

    @property
    def expects_function(self) -> bool:
        return bool(self.cases)

    @property
    def parameter_spaces(self) -> list[Any]:
        return list(self.cases) or [self.numbers]

    @property
    def parameter_names(self) -> list[str]:
        return list(sample_params(self.parameter_spaces[0]))

    def get_public_fields(self) -> dict[str, Any]:
        """Return the fields that are embedded in the student's notebook."""
        forms = {answer.name: answer.form for answer in self.answers}
        fields = {"title": self.title, "forms": forms, "cases": self.parameter_spaces}
        return {**fields, "function": self.expects_function}

    def find_errors(self) -> Iterator[str]:
        """Yield a message for each way in which some parameters make the problem invalid."""
        names = self.parameter_names
        param_sets_by_space = [list_param_sets(space) for space in self.parameter_spaces]
        if any(list(params) != names for params in chain(*param_sets_by_space)):
            yield f"every draw must name {', '.join(names)}, in that order"
            return
        for answer in self.answers:
            yield from answer.find_errors(param_sets_by_space)


@dataclass(frozen=True)
class InWords:
    """A question that is answered in prose and graded manually. `look_for` is its rubric."""

    title: str
    statement: str
    look_for: str
    points: float = 1

    def __post_init__(self) -> None:
        validate_points(self.title, self.points)

    def get_public_fields(self) -> dict[str, Any]:
        return {"title": self.title, "forms": {"answer": TEXT_FORM}, "cases": [], "function": False}


@dataclass(frozen=True)
class Sheet:
    title: str
    introduction: str
    problems: Sequence[Problem | InWords]

    def get_problems_by_number(self, problem_type: Any = object) -> dict[int, Any]:
        """Return the problems of `problem_type`, keyed by their number on the sheet."""
        pairs = enumerate(self.problems, start=1)
        return {number: problem for number, problem in pairs if isinstance(problem, problem_type)}
