"""Multiple-choice questions whose distractors are the results of known mistakes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import cycle, islice
from types import SimpleNamespace
from typing import Any, NamedTuple

from lib.course.answer_spec import AnswerSpec
from lib.course.matching import is_close
from teaching.bank import list_param_sets
from teaching.draws import hash_seed

Numbers = SimpleNamespace  # one set of parameters as attributes; the argument of a formula
Formula = Callable[[Numbers], Any] | str
LETTERS = "ABCDEF"
MAX_VARIANTS = 10  # of one question, in an online quiz
TOLERANCE = 0.02  # relative; allows for rounding on a calculator


def evaluate_formula(formula: Formula, params: dict[str, Any]) -> Any:
    return formula(Numbers(**params)) if callable(formula) else formula


class Option(NamedTuple):
    text: str
    hint: str  # empty for the correct option

    @property
    def feedback(self) -> str:
        return f"Incorrect. The mistake in this option: {self.hint}" if self.hint else "Correct."


class RenderedQuestion(NamedTuple):
    name: str
    text: str
    options: dict[str, Option]
    correct_letter: str


@dataclass(frozen=True)
class Question:
    """`text`, `key` (the correct option) and each mistake is a string or a function of Numbers.

    `numbers` is the parameter space; see teaching/draws.py. `name` seeds the sampling, and labels
    the question in Canvas and Moodle. `mistakes` are keyed by their feedback. `show` is the format
    string of numeric options. Strings are Markdown, with TeX between dollar signs. In an
    f-string, double TeX's braces.
    """

    name: str
    text: Formula
    key: Formula
    mistakes: Mapping[str, Formula]
    numbers: Any = field(default_factory=dict)
    show: str = "{:.2f}"

    def build_answer_spec(self, params: dict[str, Any]) -> AnswerSpec:
        mistakes = {hint: evaluate_formula(self.mistakes[hint], params) for hint in self.mistakes}
        return AnswerSpec(evaluate_formula(self.key, params), mistakes, TOLERANCE)

    def format_value(self, value: Any) -> str:
        return value if isinstance(value, str) else self.show.format(value).replace("-", "−")

    def build_options(self, answer_spec: AnswerSpec) -> list[Option]:
        values = {"": answer_spec.expected, **answer_spec.mistakes}
        return [Option(self.format_value(value), hint) for hint, value in values.items()]

    def find_errors(self) -> Iterator[str]:
        if not 2 <= len(self.mistakes) < len(LETTERS):
            yield f"it needs from 2 to {len(LETTERS) - 1} mistakes"
        for params in list_param_sets(self.numbers):
            answer_spec = self.build_answer_spec(params)
            texts = [option.text for option in self.build_options(answer_spec)]
            expected = answer_spec.expected
            if not isinstance(expected, str):
                expected = float(expected)  # is_close would compare an integer exactly
            mistakes = answer_spec.mistakes.values()
            is_ambiguous = any(is_close([value], [expected], TOLERANCE) for value in mistakes)
            if is_ambiguous or len(set(texts)) < len(texts):
                yield f"two of the options {texts} are too similar for {params}"
                return

    def render_versions(self, seed_word: str, count: int) -> list[RenderedQuestion]:
        """Return `count` versions, which repeat a correct answer only after using them all."""
        param_sets = list_param_sets(self.numbers)
        param_sets.sort(key=lambda params: hash_seed(seed_word, self.name, str(params)))
        params_by_answer = {
            self.format_value(evaluate_formula(self.key, params)): params for params in param_sets
        }
        if len(params_by_answer) > 1:
            param_sets = list(params_by_answer.values())
        versions = enumerate(islice(cycle(param_sets), count))
        return [self.render_version(seed_word, params, index) for index, params in versions]

    def render_version(self, seed_word: str, params: Any, version_index: int) -> RenderedQuestion:
        options = self.build_options(self.build_answer_spec(params))
        options.sort(key=lambda option: hash_seed(seed_word, self.name, option.hint))
        # Rotating the options moves the correct one to a different letter in the next version.
        offset = version_index % len(options)
        by_letter = dict(zip(LETTERS, options[offset:] + options[:offset], strict=False))
        correct_letter = next(letter for letter, option in by_letter.items() if not option.hint)
        text = evaluate_formula(self.text, params)
        return RenderedQuestion(self.name, text, by_letter, correct_letter)

    def render_variants(self, seed_word: str) -> list[RenderedQuestion]:
        """Return up to MAX_VARIANTS versions that differ in more than the order of options."""
        by_content = {
            (version.text, frozenset(version.options.values())): version
            for version in self.render_versions(seed_word, MAX_VARIANTS)
        }
        return list(by_content.values())


@dataclass(frozen=True)
class Quiz:
    title: str
    questions: list[Question]

    def render_versions(self, seed_word: str, count: int) -> list[list[RenderedQuestion]]:
        """Return the questions of each printed version, each version in its own order."""
        by_question = [question.render_versions(seed_word, count) for question in self.questions]
        return [
            sorted(questions, key=lambda question: hash_seed(seed_word, index, question.name))
            for index, questions in enumerate(zip(*by_question, strict=True))
        ]
