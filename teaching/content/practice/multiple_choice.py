"""Multiple-choice answers: the decisions of a test, and a choice among lettered statements."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from teaching.practice.problem import AnswerTemplate, Params

LETTERS = "ABCD"
REJECT, FAIL_TO_REJECT, ACCEPT = "Reject H₀", "Fail to reject H₀", "Accept H₀ as true"


@dataclass(frozen=True)
class MultipleChoice:
    """One correct statement and three incorrect ones, which are keyed by their hints.

    Each is a format string whose fields are attributes of `params`.
    `params.rotation` is the index in LETTERS of the correct statement.
    """

    correct: str
    incorrect: Mapping[str, str]

    def get_letter(self, params: Params, index: int = 0) -> str:
        """Return the letter of the statement at `index`. The correct statement has index 0."""
        return LETTERS[(index + params.rotation) % len(LETTERS)]

    def format_options(self, params: Params) -> str:
        options = [
            f"**{self.get_letter(params, index)}.** {template.format(**vars(params))}"
            for index, template in enumerate([self.correct, *self.incorrect.values()])
        ]
        return "\n\n".join(["Which statement is correct?", *sorted(options)])

    def build_answer(self) -> AnswerTemplate:
        mistakes = {
            hint: partial(self.get_letter, index=index)
            for index, hint in enumerate(self.incorrect, start=1)
        }
        return AnswerTemplate(
            "The correct statement", self.get_letter, mistakes, choices=list(LETTERS)
        )
