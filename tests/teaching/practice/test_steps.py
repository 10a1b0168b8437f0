"""Recompute each practice problem's worked solution from the rounded numbers that it prints.

Each of `variant.answers` is a label, an AnswerSpec and the AnswerTemplate (`definition`).
"""

import re
from functools import cache
from itertools import chain, combinations
from math import sqrt

import pytest

from teaching.practice import get_template, load_templates

# These chapters drop variants in which rounding an intermediate value would change a printed digit.
ROUNDING_STABLE_IDS = [
    template_id for chapter in (4, 5, 9, 10) for template_id in load_templates(chapter)
]
ROUNDING_SENSITIVE_IDS = [
    template_id for chapter in (1, 2, 3, 7, 8) for template_id in load_templates(chapter)
]
# The indices of the answers that are read from a table, and not calculated.
LOOKUP_INDICES = {
    "1/bayes-table": {0},
    "2/point-estimates": {0},
    "2/credible-interval": {0, 1},
    "2/zero-prior": {0, 2},
    "3/equal-tails": {0, 1},
    "7/sample-size": {0},
}
LATEX_TO_PYTHON = {r"\times": "*", r"\sqrt": "sqrt", "^": "**", "{": "(", "}": ")"}
CALCULATION_PATTERN = re.compile(r"(?:^|= )((?:sqrt|[-+*/(). \d])+) = (-?\d+(?:\.(\d+))?)$")


@cache
def evaluate_calculations(*steps):
    """Return (computed, printed, decimals) for each `$... = expression = result$`."""
    calculations = []
    for formula in re.findall(r"\$(.+?)\$", " ".join(steps)):
        for latex, python in LATEX_TO_PYTHON.items():
            formula = formula.replace(latex, python)
        if match := CALCULATION_PATTERN.search(formula):
            expression, printed, decimal_digits = match.groups("")
            computed = eval(expression, {"sqrt": sqrt})
            calculations.append((computed, float(printed), len(decimal_digits)))
    return calculations


@pytest.mark.parametrize(
    ("template_ids", "max_error_in_last_digit"),
    [(ROUNDING_STABLE_IDS, 0.50001), (ROUNDING_SENSITIVE_IDS, 1)],
)
def test_steps_print_correct_arithmetic(template_ids, max_error_in_last_digit):
    calculations = set()
    templates = map(get_template, template_ids)
    for variant in chain.from_iterable(template.variants for template in templates):
        assert not re.search(r"\de-\d|\.\d{10}", " ".join([variant.statement, *variant.steps]))
        for computed, printed, decimals in evaluate_calculations(*variant.steps):
            assert abs(computed - printed) < max_error_in_last_digit * 10**-decimals, variant.steps
            calculations.add((computed, printed))
    assert len(calculations) > 1000


@pytest.mark.parametrize("template_id", ROUNDING_STABLE_IDS)
def test_steps_print_each_numeric_answer(template_id):
    for variant in get_template(template_id).variants:
        printed_numbers = re.findall(r"-?\d+(?:\.\d+)?", " ".join(variant.steps))
        for _, answer_spec, definition in variant.answers:
            if not definition.choices:
                rounded_answer = round(answer_spec.expected, definition.decimals)
                assert rounded_answer in map(float, printed_numbers), variant.statement
                assert abs(rounded_answer - answer_spec.expected) <= definition.max_error


@pytest.mark.parametrize("template_id", ROUNDING_SENSITIVE_IDS)
def test_steps_reach_accepted_answers(template_id):
    for variant in get_template(template_id).variants:
        computed_values = [computed for computed, _, _ in evaluate_calculations(*variant.steps)]
        for index, (label, answer_spec, definition) in enumerate(variant.answers):
            if not definition.choices and index not in LOOKUP_INDICES.get(template_id, ()):
                rounded_values = [round(value, definition.decimals) for value in computed_values]
                grades = map(answer_spec.grade_answer, rounded_values)
                assert any(grade.is_correct for grade in grades), (label, variant.steps)


@pytest.mark.parametrize("template_id", ROUNDING_STABLE_IDS + ROUNDING_SENSITIVE_IDS)
def test_template_has_forty_variants_with_distinct_mistakes(template_id):
    variants = get_template(template_id).variants
    assert len({variant.statement for variant in variants}) >= 40
    for _, answer_spec, definition in chain(*(variant.answers for variant in variants)):
        if not definition.choices:
            for left, right in combinations(answer_spec.mistakes.values(), 2):
                assert abs(left - right) > definition.max_error, answer_spec
