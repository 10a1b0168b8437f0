"""List the expected answers of a practice problem template's variants (instances)."""

from fractions import Fraction

from teaching.practice import get_template


def to_fraction(value):
    """Return the exact value of a short decimal, such as 7/20 for 0.35."""
    return Fraction(f"{value:.10g}")


def list_params_and_answers(template_id):
    """Return (parameter values, expected answers) for each variant."""
    return [
        (variant.params, [answer.spec.expected for answer in variant.answers])
        for variant in get_template(template_id).variants
    ]


def list_correct_statements(template_id):
    """Return (parameter values, the correct option's text) for each multiple-choice variant."""
    pairs = []
    for variant in get_template(template_id).variants:
        correct_letter = variant.answers[0].spec.expected
        _, _, remainder = variant.statement.partition(f"**{correct_letter}.** ")
        pairs.append((variant.params, remainder.splitlines()[0]))
    return pairs
