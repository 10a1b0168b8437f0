"""Every valid solution method is graded correct, and no invalid one is, for 120 students.

A method is a Python expression for an answer, evaluated with each student's sampled parameters
and a `seed` for the methods that simulate. A problem's `numbers` field is its parameter space.
"""

from dataclasses import replace

import numpy as np
import pytest

from teaching.draws import OneOf, sample_params
from teaching.homework.recorder import serialize_answer
from teaching.homework.sheet_files import DEFAULT_SEED_WORD
from tests.teaching.helpers import SHEETS
from tests.teaching.homework import solution_methods

STUDENT_COUNT = 120
# From the previous release, by (homework number, problem number, answer name).
RELEASED_PARAMETER_SPACES = {
    # near_enough is the posterior probability that p is within `tolerance` of 0.25.
    (3, 3, "near_enough"): OneOf(
        {"tolerance": 0.018, "packs": range(3980, 4021, 5), "prizes": range(984, 1017)},
        {"tolerance": 0.015, "packs": range(15_990, 16_011, 5), "prizes": range(3866, 3890)},
        {"tolerance": 0.02, "packs": range(2000, 2041, 5), "prizes": range(455, 485)},
    ),
    (5, 2, "pvalue"): {
        "rounds": [
            OneOf("HHHTHHHHHH", "HHTTHHHHHH", "HHHHHTHHTH"),
            OneOf("HHHHHHHTHH", "HTTHHHHTHH", "HHHHTTTHHH"),
            OneOf("HHTHHHHHHT", "HHHHHHHHHH", "HHHTTHHHHH"),
            OneOf("THHHHHHTHH", "HHHHTHHHHH", "HHHHHHTTHH"),
            OneOf("HHTHHHTHHH", "HHHHHHHHTT", "HTHHHHHHHH"),
            OneOf("HHHHTTHHHH", "THHHHHHHHH", "HHTHHHHTTH"),
        ]
    },
}


def count_correct(answer_id, expressions, **problem_overrides):
    """Return, for each expression, how many students are graded correct when they use it."""
    sheet_number, problem_number, answer_name = answer_id
    problem = replace(SHEETS[sheet_number].problems[problem_number - 1], **problem_overrides)
    answer = next(answer for answer in problem.answers if answer.name == answer_name)
    correct_counts = dict.fromkeys(expressions, 0)
    for seed in range(STUDENT_COUNT):
        student_seed = (DEFAULT_SEED_WORD, f"s{seed}", sheet_number, problem_number)
        param_sets = sample_params(problem.parameter_spaces, *student_seed)
        answer_spec = answer.build_answer_spec(param_sets, problem.expects_function)
        namespaces = [vars(solution_methods) | params | {"seed": seed} for params in param_sets]
        for expression in expressions:
            with np.errstate(all="ignore"):
                values = [serialize_answer(eval(expression, namespace)) for namespace in namespaces]
            correct_counts[expression] += answer_spec.grade_values(values).is_correct
    return correct_counts


@pytest.mark.parametrize("answer_id", solution_methods.VALID_METHODS, ids=str)
def test_valid_method_passes_for_every_student(answer_id):
    expressions = solution_methods.VALID_METHODS[answer_id]
    assert count_correct(answer_id, expressions) == dict.fromkeys(expressions, STUDENT_COUNT)


@pytest.mark.parametrize("answer_id", RELEASED_PARAMETER_SPACES, ids=str)
def test_valid_method_passes_on_released_parameters(answer_id):
    expressions = solution_methods.VALID_METHODS[answer_id]
    correct_counts = count_correct(
        answer_id, expressions, numbers=RELEASED_PARAMETER_SPACES[answer_id]
    )
    assert correct_counts == dict.fromkeys(expressions, STUDENT_COUNT)


@pytest.mark.parametrize("answer_id", solution_methods.INVALID_METHODS, ids=str)
def test_invalid_method_fails_for_every_student(answer_id):
    expressions = solution_methods.INVALID_METHODS[answer_id]
    assert count_correct(answer_id, expressions) == dict.fromkeys(expressions, 0)
