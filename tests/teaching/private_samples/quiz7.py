"""An instructor's quiz that uses all of the released API. Do not update it to a new one."""

from teaching.bank import hundredths
from teaching.draws import OneOf
from teaching.quizzes.question import Numbers, Question, Quiz


def format_text(n: Numbers) -> str:
    return f"Is <b> text? Give the expected heads in {n.flips} flips with p = {n.p}."


QUESTION = Question(
    name="mean",
    text=format_text,
    numbers={"flips": OneOf(10), "p": hundredths(20, 21)},
    key=lambda n: n.flips * n.p,
    mistakes={"Counts tails.": lambda n: n.flips * (1 - n.p), "Uses 0.5.": lambda n: n.flips / 2},
    show="{:.1f}",
)

QUIZ = Quiz(title="sample", questions=[QUESTION])
