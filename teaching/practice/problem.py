"""Templates of practice problems, their validation and their variants (seeded instances)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import isfinite
from types import SimpleNamespace
from typing import Any, NamedTuple

from lib.course.answer_spec import AnswerSpec
from teaching.bank import list_param_sets
from teaching.draws import hash_seed

Params = SimpleNamespace  # A variant's parameters and derived values, as attributes.
Formula = Callable[[Params], Any] | str | float
MIN_VARIANTS = 20
MAX_VARIANTS = 60


def evaluate_formula(formula: Formula, params: Params) -> Any:
    return formula(params) if callable(formula) else formula


class RenderedAnswer(NamedTuple):
    label: str  # Markdown
    spec: AnswerSpec  # Evaluated for one variant, with only the mistakes that apply to it.
    definition: "AnswerTemplate"

    @property
    def has_ambiguous_mistake(self) -> bool:
        """Whether a mistake, once rounded, could match the expected value or another mistake."""
        if self.definition.choices:
            return False
        min_distance = self.definition.max_error + 0.5 * 10.0**-self.definition.decimals
        values = sorted([self.spec.expected, *self.spec.mistakes.values()])
        return any(right - left <= min_distance for left, right in pairwise(values))


class Variant(NamedTuple):
    """`statement` and `steps`, the worked solution, are Markdown with LaTeX between $ signs."""

    params: Params
    statement: str
    answers: list[RenderedAnswer]
    steps: list[str]


@dataclass(frozen=True)
class AnswerTemplate:
    """An answer field. `label`, `expected` and the mistakes are constants or functions of Params.

    `mistakes` is keyed by hint (Markdown). A mistake is omitted where it evaluates to None.

    With `choices` (plain text), `expected` and the mistakes are among them, and a mistake is
    omitted where it equals `expected`.

    Otherwise the page asks for `decimals` decimal places, and accepts an error of less than one
    unit in the last of them; `decimals=0` is an integer that must match exactly.
    `absolute_tolerance` replaces that limit, for a result that depends on a printed table or on
    rounded intermediate values.
    """

    label: Formula
    expected: Formula
    mistakes: Mapping[str, Formula] = field(default_factory=dict)
    decimals: int = 3
    choices: Sequence[str] = ()
    absolute_tolerance: float | None = None

    @property
    def max_error(self) -> float:
        """The largest absolute error that is graded correct."""
        if self.absolute_tolerance is not None:
            return self.absolute_tolerance
        # Below one unit, so that 0.26 is not accepted for 0.25.
        return 0.999 * 10.0**-self.decimals if self.decimals else 0.0

    def format_value(self, value: Any) -> str:
        """Return the expected value or a mistake as text, with the requested precision."""
        return value if self.choices else f"{value:z.{self.decimals}f}".replace("-", "−")

    def render_answer(self, params: Params) -> RenderedAnswer:
        label = evaluate_formula(self.label, params)
        expected = evaluate_formula(self.expected, params)
        mistakes = {}
        for hint, formula in self.mistakes.items():
            if (value := evaluate_formula(formula, params)) is not None:
                mistakes[hint] = value
        if self.choices:
            if invalid := {expected, *mistakes.values()} - set(self.choices):
                raise ValueError(f"{label}: {invalid} is not among choices={self.choices}.")
            mistakes = {hint: value for hint, value in mistakes.items() if value != expected}
            return RenderedAnswer(label, AnswerSpec(expected, mistakes), self)
        if not all(map(isfinite, [expected, *mistakes.values()])):
            raise ValueError(f"{label}: expected={expected} and {mistakes} must be finite.")
        if not self.max_error and expected % 1:
            raise ValueError(f"{label}: decimals=0 needs an integer, but expected={expected}.")
        mistakes = {hint: float(value) for hint, value in mistakes.items()}
        tolerance = self.max_error / abs(expected) if expected else 0.0
        return RenderedAnswer(label, AnswerSpec(float(expected), mistakes, tolerance), self)


@dataclass(frozen=True)
class ProblemTemplate:
    """A parameterised problem. `slug` identifies it in saved progress, so it must never change.

    `parameter_space` maps names to ranges or to `OneOf` options, and a variant takes one value of
    each. The names are hashed, so renaming one reorders the variants, which slides cite by number.
    `derive` returns computed values to add to the parameters. `section` is the heading of the
    chapter section that teaches the topic.
    """

    slug: str
    title: str
    section: str
    parameter_space: Any
    statement: Callable[[Params], str]
    answers: Sequence[AnswerTemplate]
    steps: Callable[[Params], Sequence[str]]
    derive: Callable[[Params], Mapping[str, Any]] = lambda params: {}
    constraint: Callable[[Params], bool] = lambda params: True

    def _render_candidates(self) -> Iterator[Variant]:
        """Yield a variant for each combination that meets `constraint`, in a fixed random order."""
        combinations = list_param_sets(self.parameter_space)
        combinations.sort(key=lambda combination: hash_seed(self.slug, str(combination)))
        for combination in combinations:
            try:
                params = Params(combination | self.derive(Params(combination)))
                if self.constraint(params):
                    answers = [answer.render_answer(params) for answer in self.answers]
                    yield Variant(params, self.statement(params), answers, list(self.steps(params)))
            except Exception as error:
                error.add_note(f"Raised while rendering {self.slug} for {combination}.")
                raise

    @cached_property
    def variants(self) -> list[Variant]:
        """Up to MAX_VARIANTS variants with distinct statements and no ambiguous mistake."""
        by_statement: dict[str, Variant] = {}
        ambiguous_labels = set()
        for variant in self._render_candidates():
            labels = {answer.label for answer in variant.answers if answer.has_ambiguous_mistake}
            ambiguous_labels |= labels
            if not labels:
                by_statement[variant.statement] = variant
            if len(by_statement) == MAX_VARIANTS:
                break
        if len(by_statement) < MIN_VARIANTS:
            raise ValueError(
                f"{self.slug} has {len(by_statement)} usable variants and needs {MIN_VARIANTS}. "
                f"Answers with an ambiguous mistake: {sorted(ambiguous_labels)}."
            )
        return list(by_statement.values())
