"""Build a slide's multiple-choice question from a practice problem or a chapter's question."""

import re
from dataclasses import replace
from string import ascii_uppercase

from teaching.practice import get_template
from teaching.practice.problem import RenderedAnswer, Variant
from tools.concept_questions import ConceptQuestion, Option
from tools.slides.decks import Slide, SlideError

# If an answer's choices are letters, the problem statement defines each as "**A.** text".
LETTERED_OPTION_PATTERN = re.compile(r"\n\n\*\*([A-Z])\.\*\* (.+)")


def resolve_practice_setting(slide: Slide) -> tuple[Variant, RenderedAnswer]:
    """Return the variant (a problem with seeded parameters) and answer that `practice:` selects."""
    problem_id, *selectors = slide.settings["practice"].split(",")
    variant_number, answer_number = (int(selector.split()[1]) for selector in selectors)
    try:
        variants = get_template(problem_id).variants
    except ValueError as error:
        raise SlideError(f"{slide.location}: {error}") from None
    if not 1 <= variant_number <= len(variants):
        raise SlideError(f"{slide.location}: {problem_id} has variants 1 to {len(variants)}.")
    variant = variants[variant_number - 1]
    if not 1 <= answer_number <= len(variant.answers):
        raise SlideError(f"{slide.location}: {problem_id} has answers 1 to {len(variant.answers)}.")
    answer = variant.answers[answer_number - 1]
    if not answer.spec.mistakes:
        raise SlideError(f"{slide.location}: that answer has no mistakes to use as wrong options.")
    return variant, answer


def build_practice_question(variant: Variant, answer: RenderedAnswer) -> ConceptQuestion:
    """Return a question whose options are the correct and known incorrect values, ascending."""
    answer_template, answer_spec = answer.definition, answer.spec
    choices = answer_template.choices
    text_by_letter = dict(LETTERED_OPTION_PATTERN.findall(variant.statement))
    stem = LETTERED_OPTION_PATTERN.sub("", variant.statement)
    uses_letters = bool(text_by_letter) and set(text_by_letter) == set(choices)
    if not uses_letters:
        stem += f"\n\n**{answer.label}:**"
    values = choices or sorted([answer_spec.expected, *answer_spec.mistakes.values()])
    options = []
    for letter, value in zip(ascii_uppercase, values, strict=False):
        if choices:
            text = text_by_letter[value] if uses_letters else value
        elif answer_template.decimals == 0 and value % 1:
            text = f"{value:.2f}"  # A mistake such as 0.05 must not be shown as 0.
        else:
            text = answer_template.format_value(value)
        is_correct = value == answer_spec.expected
        hints = [hint for hint, mistake in answer_spec.mistakes.items() if mistake == value]
        explanation = " ".join(hints)
        feedback = "**Yes.**" if is_correct else f"**No.** {explanation}"
        options.append(Option(letter, text, is_correct, explanation, feedback))
    # Only a chapter's question has a number, such as "4.1".
    return ConceptQuestion(number="", stem=stem, options=tuple(options))


def reorder_options(question: ConceptQuestion, slide: Slide) -> ConceptQuestion:
    """Return `question` with its options in the slide's `order`, relettered from A."""
    option_by_letter = {option.letter: option for option in question.options}
    letters = "".join(option_by_letter)
    order = slide.settings.get("order", letters)
    if sorted(order) != sorted(letters):
        raise SlideError(f"{slide.location}: 'order: {order}' must be a permutation of {letters}.")
    letter_pairs = zip(order, letters, strict=True)
    options = tuple(replace(option_by_letter[old], letter=new) for old, new in letter_pairs)
    return replace(question, options=options)
