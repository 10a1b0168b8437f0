"""Convert a variant (an instance of a problem template) to HTML fragments and JSON."""

from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from teaching.practice.problem import RenderedAnswer, Variant

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)


@cache
def render_inline(markdown: str) -> Markup:
    return Markup(MARKDOWN.renderInline(markdown))


def describe_precision(decimals: int) -> str:
    if decimals == 0:
        return "a whole number"
    return f"to {decimals} decimal {'place' if decimals == 1 else 'places'}"


def serialize_answer(answer: RenderedAnswer) -> dict[str, Any]:
    definition, spec = answer.definition, answer.spec
    return {
        "label": render_inline(answer.label),
        "expected": spec.expected,
        "expectedText": definition.format_value(spec.expected),
        "mistakes": [[render_inline(hint), value] for hint, value in spec.mistakes.items()],
        "choices": list(definition.choices),
        "decimals": definition.decimals,
        "precision": describe_precision(definition.decimals),
        "maxError": definition.max_error,
    }


def serialize_variant(variant: Variant) -> dict[str, Any]:
    """Return `variant` as JSON data. Formulas remain TeX, since typeset HTML is too large."""
    return {
        "statement": Markup(MARKDOWN.render(variant.statement)),
        "answers": [serialize_answer(answer) for answer in variant.answers],
        "steps": [Markup(MARKDOWN.render(step)) for step in variant.steps],
    }
