"""Problem validation, and each homework's answer formulas (`key`) against its model solutions.

A problem has either `numbers`, its parameter space, or `cases`, a list of spaces on which the
student's function is called. `n` is one sample of parameters. An InWords problem is free text.
`accepts(n, value)` allows a value other than the expected one as correct.
`given` is the setup code in the student's cell, and `form` is an answer's type.
"""

import json
import re
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from textwrap import dedent

import pytest
from docutils.nodes import make_id

from lib.course.matching import is_close
from teaching.bank import CHAPTERS_DIRECTORY, MAX_PARAM_SETS, enumerate_param_sets
from teaching.draws import OneOf, sample_params
from teaching.homework.notebook import IMPORTS
from teaching.homework.problem import Answer, InWords, Problem
from teaching.homework.recorder import serialize_answer
from tests.teaching.helpers import SHEETS

P_HAT_ANSWER = Answer(
    name="p_hat",
    form="probability",
    key=lambda n: n.heads / 10,
    mistakes={"Tails.": lambda n: 1 - n.heads / 10},
)
build_problem = partial(Problem, title="", statement="", answers=[P_HAT_ANSWER])


@pytest.fixture(params=list(product(SHEETS, range(1, 5))), ids=str)
def problem(request):
    sheet_number, problem_number = request.param
    return SHEETS[sheet_number].get_problems_by_number()[problem_number]


def run_solution(problem, params):
    """Run the solution, which uses `lib` and so is independent of `Answer.key`."""
    namespace = {} if problem.expects_function else dict(params)
    exec("\n".join([IMPORTS, dedent(problem.given), dedent(problem.solution)]), namespace)
    values = [namespace[answer.name] for answer in problem.answers]
    return [
        serialize_answer(value(**params) if problem.expects_function else value) for value in values
    ]


def test_sheet_has_four_graded_problems_and_one_written():
    assert list(SHEETS) == [1, 2, 3, 4, 5, 6]
    for sheet in SHEETS.values():
        assert [type(problem) for problem in sheet.problems] == [Problem] * 4 + [InWords]


def test_problem_is_valid_for_all_params(problem):
    assert all(
        len(list(enumerate_param_sets(space))) <= MAX_PARAM_SETS
        for space in problem.parameter_spaces
    )
    assert list(problem.find_errors()) == []


def test_answer_formula_matches_solution(problem):
    for seed in range(8):
        for params in sample_params(problem.parameter_spaces, seed):
            for answer, actual in zip(problem.answers, run_solution(problem, params), strict=True):
                expected = answer.evaluate_formula(answer.key, params)
                assert is_close([actual], [expected], answer.tolerance / 10), (answer.name, params)


def test_correct_answers_rarely_coincide_between_students(problem):
    def compute_answers(seed):
        pairs = product(problem.answers, sample_params(problem.parameter_spaces, seed))
        return [answer.evaluate_formula(answer.key, params) for answer, params in pairs]

    student_pairs = combinations(map(compute_answers, range(40)), 2)
    are_equal = [is_close(*pair, problem.answers[0].tolerance) for pair in student_pairs]
    # Distinct results cannot prevent copying a function's code, so its limit is looser.
    assert sum(are_equal) / len(are_equal) < (0.5 if problem.expects_function else 0.05)


def test_statement_names_every_parameter_and_answer(problem):
    answer_names = [] if problem.expects_function else [answer.name for answer in problem.answers]
    names = {*problem.parameter_names, *answer_names} - {"sequence"}  # described as "a string"
    assert [name for name in names if f"`{name}`" not in problem.statement] == []


def test_section_links_to_a_heading(problem):
    stem, anchor = problem.section.split(".html#")
    cells = json.loads((CHAPTERS_DIRECTORY / f"{stem}.ipynb").read_bytes())["cells"]
    text = "\n".join("".join(cell["source"]) for cell in cells)
    assert anchor in map(make_id, re.findall(r"^## (.+)", text, re.MULTILINE))


@pytest.mark.parametrize("points", [-1, "2", float("nan"), float("inf")])
def test_problem_rejects_invalid_points(points):
    with pytest.raises(ValueError, match="points must be"):
        InWords("title", "statement", "rubric", points=points)
    with pytest.raises(ValueError, match="points must be"):
        build_problem(numbers={"heads": 1}, points=points)


@pytest.mark.parametrize(
    ("heads", "expected_error"),
    [
        (range(6, 11), None),
        (range(1, 10), "the mistake 'Tails.' would earn the mark for p_hat with [{'heads': 5}]"),
        (range(6, 12), "the key of p_hat gives 1.1, not a probability, from 0 to 1, for"),
        (OneOf(6, float("nan")), "the key of p_hat gives 'nan'"),
    ],
)
def test_find_errors_detects_one_invalid_parameter_value(heads, expected_error):
    errors = list(build_problem(numbers={"heads": heads}).find_errors())
    assert errors == [] if expected_error is None else errors[0].startswith(expected_error)


def test_find_errors_requires_a_case_that_detects_each_mistake():
    cases = [{"heads": range(4, 7)}, {"heads": range(5, 9)}]
    assert list(build_problem(cases=cases).find_errors())
    assert not list(build_problem(cases=[*cases, {"heads": 9}]).find_errors())


def test_find_errors_detects_an_accepted_mistake():
    answer = replace(P_HAT_ANSWER, accepts=lambda n, value: value < 0.5)
    (error,) = build_problem(answers=[answer], numbers={"heads": 6}).find_errors()
    assert error.startswith("the mistake 'Tails.'")


@pytest.mark.parametrize(
    ("values", "is_correct"),
    [([0.6, 0.7], True), ([6, 0.7], True), ([6, 7], True), ([7, 6], False), (["6", 7], False)],
)
def test_answer_spec_accepts_other_values_per_param_set(values, is_correct):
    answer = replace(P_HAT_ANSWER, accepts=lambda n, value: value == n.heads)
    answer_spec = answer.build_answer_spec([{"heads": 6}, {"heads": 7}], expects_function=True)
    assert answer_spec.grade_values(values).is_correct == is_correct


def test_sample_params_matches_reference_hash():
    # Computed with sha256sum, from the text ["euro", "s1", 1, 2, "heads"].
    seed_word, student_id, sheet_number, problem_number = "euro", "s1", 1, 2
    seed = (seed_word, student_id, sheet_number, problem_number)
    assert sample_params({"heads": range(1000)}, *seed) == {"heads": 521}


def test_sample_params_rejects_tuple():
    with pytest.raises(TypeError, match="OneOf"):
        sample_params({"p": (0.4, 0.6)})
