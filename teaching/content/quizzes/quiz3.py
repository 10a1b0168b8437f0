"""Quiz 3, on chapter 5. `n` has the parameters drawn from a question's `numbers`.

`key` is the correct option, `mistakes` maps feedback to distractors, and `show` formats them.
`OneOf` lists options, of which each draw takes one.
The ROPE is the region of practical equivalence, and the HDI the highest density interval.
"""

from math import comb

from teaching.draws import OneOf
from teaching.quizzes.question import Numbers, Question, Quiz


def format_interval(low: float, high: float) -> str:
    return f"{low:.3f} to {high:.3f}"


def format_verdict_question(n: Numbers) -> str:
    return (
        f"The ROPE is 0.45 to 0.55. A coin's HDI and its exact interval both run from {n.low} to "
        f"{n.high}. What is the verdict?"
    )


QUESTIONS = [
    Question(
        "posterior odds",
        lambda n: (
            f"One coin in {n.one_in} is biased, and the rest are exactly fair. Your flips give a "
            f"Bayes factor of {n.factor}, biased over fair. What is the probability that your coin "
            "is biased?"
        ),
        numbers={"one_in": OneOf(5, 10, 20), "factor": OneOf(3, 6, 12)},
        key=lambda n: n.factor / (n.factor + n.one_in - 1),
        mistakes={
            "Uses prior odds of 1.": lambda n: n.factor / (n.factor + 1),
            "Keeps the prior.": lambda n: 1 / n.one_in,
            "Uses the reciprocal of the Bayes factor.": lambda n: (
                1 / (1 + n.factor * (n.one_in - 1))
            ),
        },
        show="{:.3f}",
    ),
    Question(
        "a factor by hand",
        lambda n: (
            f"Under the uniform prior, every count of heads from 0 to {n.flips} is equally likely "
            f"in {n.flips} flips. You see {n.flips - 1} heads. What is the Bayes factor, that "
            "alternative hypothesis over the fair coin?"
        ),
        numbers={"flips": range(6, 11)},
        key=lambda n: 2**n.flips / (n.flips + 1) / comb(n.flips, 1),
        mistakes={
            "Gives fair over biased.": lambda n: (n.flips + 1) * n.flips / 2**n.flips,
            "Uses one sequence for the fair coin.": lambda n: 2**n.flips / (n.flips + 1),
            "Forgets that 0 is a count too.": lambda n: 2**n.flips / n.flips**2,
        },
    ),
    Question(
        "the default ROPE",
        lambda n: (
            f"A process should succeed with probability {n.p0}. With this course's default "
            "equivalence margin, what is the ROPE?"
        ),
        numbers={"p0": OneOf(0.6, 0.7, 0.75, 0.8, 0.85, 0.9)},
        key=lambda n: format_interval(n.p0 - (1 - n.p0) / 10, n.p0 + (1 - n.p0) / 10),
        mistakes={
            "Uses the margin for $p = 0.5$.": lambda n: format_interval(n.p0 - 0.05, n.p0 + 0.05),
            "Takes a tenth of the larger of $p$ and $1 - p$.": (
                lambda n: format_interval(0.9 * n.p0, 1.1 * n.p0)
            ),
            "Uses the margin as the whole width.": (
                lambda n: format_interval(n.p0 - (1 - n.p0) / 20, n.p0 + (1 - n.p0) / 20)
            ),
        },
    ),
    Question(
        "across a limit of the ROPE",
        format_verdict_question,
        numbers=OneOf(
            {"low": OneOf(0.51, 0.53), "high": OneOf(0.57, 0.59)},
            {"low": OneOf(0.41, 0.43), "high": OneOf(0.47, 0.49)},
        ),
        key="undecided",
        mistakes={
            "Confuses excluding 0.5 with practical significance.": "biased",
            "Forgets that the bias may be large.": "slightly biased",
            "Confuses overlapping the ROPE with being inside it.": "fair",
        },
    ),
    Question(
        "inside the ROPE",
        format_verdict_question,
        numbers=OneOf(
            {"low": OneOf(0.505, 0.51), "high": OneOf(0.53, 0.54)},
            {"low": OneOf(0.46, 0.47), "high": OneOf(0.49, 0.495)},
        ),
        key="slightly biased",
        mistakes={
            "Confuses excluding 0.5 with practical significance.": "biased",
            "Overlooks that the intervals exclude 0.5.": "fair",
            "Thinks that only $p = 0.5$ exactly gives a verdict.": "undecided",
        },
    ),
    Question(
        "a diffuse alternative",
        lambda n: (
            f"A coin gives {n.heads} heads in 1,000 flips. Three alternative hypotheses were "
            "specified in advance. Which one gets the largest Bayes factor?"
        ),
        numbers={"heads": range(540, 561, 5)},
        key="$p$ is uniform from 0.5 to 0.6.",
        mistakes={
            "Thinks that allowing more values can only help.": "$p$ is uniform from 0 to 1.",
            "Thinks that a larger effect size gives a larger factor.": (
                "$p$ is uniform from 0.6 to 0.7."
            ),
            "Expects the prior not to matter in a large sample.": "All three get a similar factor.",
        },
    ),
    Question(
        "choosing a meaning",
        "A casino wants to show that its wheel is fair enough for use. Why is a large p-value a "
        "poor way to show it?",
        key="It is easiest to get by making very few spins.",
        mistakes={
            "Thinks that a test needs a prior.": "It depends on the prior that the casino chose.",
            "Thinks that a large p-value is evidence against the null.": (
                "It is evidence of bias, so a small one is needed."
            ),
            "Thinks that a true null gives small p-values in a large sample.": (
                "A perfect wheel stops giving one after enough spins."
            ),
        },
    ),
]

QUIZ = Quiz("the verdict", QUESTIONS)
