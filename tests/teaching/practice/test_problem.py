"""The validation of problem templates, and the selection of their variants (instances)."""

import pytest

from teaching.practice import get_template, render_variant
from teaching.practice.problem import MAX_VARIANTS, AnswerTemplate, Params, ProblemTemplate


def build_template(answer, **fields):
    return ProblemTemplate(
        slug="sample",
        title="Sample",
        section="Summary",
        parameter_space={"count": range(30, 71)},
        statement=lambda params: f"{params.count} heads in 100 flips",
        answers=[answer],
        steps=lambda params: ["Divide."],
        **fields,
    )


def list_counts(template):
    return sorted(variant.params.count for variant in template.variants)


def test_variants_exclude_parameters_with_ambiguous_mistake():
    mistakes = {"Complement.": lambda params: 1 - params.count / 100}
    template = build_template(
        AnswerTemplate("p", lambda params: params.count / 100, mistakes, absolute_tolerance=0.02)
    )
    assert list_counts(template) == [*range(30, 49), *range(52, 71)]


def test_variants_apply_constraint_to_derived_values():
    template = build_template(
        AnswerTemplate("tails", lambda params: params.tails, decimals=0),
        derive=lambda params: {"tails": 100 - params.count},
        constraint=lambda params: params.tails > 45,
    )
    assert list_counts(template) == list(range(30, 55))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (
            AnswerTemplate("p", expected=0.5, mistakes={"Too close.": 0.5014}),
            r"0 usable variants.*\['p'\]",
        ),
        (AnswerTemplate("p", expected=float("nan")), "must be finite"),
        (AnswerTemplate("n", expected=2.5, decimals=0), "needs an integer"),
        (AnswerTemplate("decision", expected="Maybe", choices=["Yes", "No"]), "not among choices"),
    ],
)
def test_variants_reject_invalid_answer(answer, message):
    with pytest.raises(ValueError, match=message):
        list_counts(build_template(answer))


def test_render_answer_omits_inapplicable_mistakes():
    mistakes = {"Correct.": "Yes", "Absent.": lambda params: None, "Applies.": "No"}
    answer = AnswerTemplate("decision", expected="Yes", mistakes=mistakes, choices=["Yes", "No"])
    assert answer.render_answer(Params()).spec.mistakes == {"Applies.": "No"}


def test_render_variant_cycles_through_distinct_variants():
    template_id = "4/hypotheses"
    statements = {render_variant(template_id, seed).statement for seed in range(2 * MAX_VARIANTS)}
    assert len(statements) == len(get_template(template_id).variants)


def test_get_template_rejects_unknown_id():
    with pytest.raises(ValueError, match="Unknown template_id '4/absent'"):
        get_template("4/absent")
