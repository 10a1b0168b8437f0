"""Quiz 4, on chapters 7 and 8. `n` has the parameters drawn from a question's `numbers`.

`key` is the correct option, `mistakes` maps feedback to distractors, and `show` formats them.
"""

from math import sqrt

from teaching.draws import OneOf
from teaching.quizzes.question import Question, Quiz

QUESTIONS = [
    Question(
        "a margin of error",
        lambda n: (
            f"In a poll of {n.people:,} people, {n.p_hat:.0%} say yes. What is the margin of error "
            "of the 95% Wald interval? Use 1.96 standard errors."
        ),
        numbers={"people": OneOf(100, 400, 900), "p_hat": OneOf(0.1, 0.2, 0.3)},
        key=lambda n: 1.96 * sqrt(n.p_hat * (1 - n.p_hat) / n.people),
        mistakes={
            "Gives one standard error.": lambda n: sqrt(n.p_hat * (1 - n.p_hat) / n.people),
            "Gives the whole width.": lambda n: 3.92 * sqrt(n.p_hat * (1 - n.p_hat) / n.people),
            "Uses 0.5 instead of the sample proportion.": lambda n: 0.98 / sqrt(n.people),
        },
        show="{:.3f}",
    ),
    Question(
        "coverage by hand",
        lambda n: (
            f"A coin with $p = {n.p}$ is flipped 3 times. A procedure gives an interval that "
            "contains this $p$ only when there are 1 or 2 heads. What is its coverage for this "
            "coin?"
        ),
        numbers={"p": OneOf(0.1, 0.2, 0.3, 0.4)},
        key=lambda n: 3 * n.p * (1 - n.p),
        mistakes={
            "Takes the four counts to be equally likely.": lambda n: 0.5,
            "Uses a fair coin's probabilities.": lambda n: 0.75,
            "Counts one sequence for each count.": lambda n: n.p * (1 - n.p),
        },
    ),
    Question(
        "power by hand",
        lambda n: (
            f"You will call a coin biased only if all {n.flips} of your flips land on the same "
            f"side. What is the power of this test against a coin with $p = {n.p}$?"
        ),
        numbers={"flips": range(3, 5), "p": OneOf(0.6, 0.65, 0.7)},
        key=lambda n: n.p**n.flips + (1 - n.p) ** n.flips,
        mistakes={
            "Gives the type I error rate.": lambda n: 2 / 2**n.flips,
            "Gives the type II error rate.": lambda n: 1 - n.p**n.flips - (1 - n.p) ** n.flips,
            "Counts only all heads.": lambda n: n.p**n.flips,
        },
        show="{:.3f}",
    ),
    Question(
        "a smaller bias",
        lambda n: (
            f"About {n.flips} flips give 80% power against a coin with $p = {0.5 + n.bias:.2f}$. "
            f"Roughly how many give the same power against $p = {0.5 + n.bias / n.divisor:.3g}$?"
        ),
        numbers=OneOf(
            {"flips": 200, "bias": 0.1, "divisor": OneOf(4, 5, 10)},
            {"flips": 140, "bias": 0.12, "divisor": OneOf(3, 4, 6)},
        ),
        key=lambda n: n.flips * n.divisor**2,
        mistakes={
            "Scales the flips with the bias.": lambda n: n.flips * n.divisor,
            "Uses the square root instead of the square.": (
                lambda n: round(n.flips * sqrt(n.divisor), -1)
            ),
            "Thinks that a smaller bias needs fewer.": lambda n: round(n.flips / n.divisor, -1),
        },
        show="{:,.0f}",
    ),
    Question(
        "an e-process by hand",
        lambda n: (
            "An e-process starts at 1. Each flip multiplies it by the likelihood ratio of the "
            f"alternative $p = {n.p}$ over the null $p = 0.5$. What is its value after heads, "
            "heads, tails?"
        ),
        numbers={"p": OneOf(0.6, 0.7, 0.8, 0.9)},
        key=lambda n: 8 * n.p**2 * (1 - n.p),
        mistakes={
            "Adds the changes instead of multiplying the ratios.": lambda n: 2 * n.p,
            "Does not divide by the likelihood under the null.": lambda n: n.p**2 * (1 - n.p),
            "Leaves out the tail.": lambda n: 4 * n.p**2,
        },
    ),
    Question(
        "Ville's inequality",
        lambda n: (
            f"Each of {n.coins:,} fair coins is tested with its own e-process, which starts at 1. "
            "There is no limit on the number of flips. By Ville's inequality, what is the upper "
            f"bound on the expected number of e-processes that ever reach {n.threshold}?"
        ),
        numbers={"coins": OneOf(1000, 3000), "threshold": OneOf(10, 25, 40, 50)},
        key=lambda n: n.coins / n.threshold,
        mistakes={
            "Uses 5% for every threshold.": lambda n: n.coins / 20,
            "Thinks that every e-process reaches the threshold after enough flips.": lambda n: (
                n.coins
            ),
            "Thinks that half of the e-processes reach the threshold.": lambda n: n.coins / 2,
        },
        show="{:,.0f}",
    ),
    Question(
        "optional stopping",
        "Each of four people runs the exact binomial test at the 5% level on a fair coin. Whose "
        "type I error rate is above 5%?",
        key="One who plans 500 flips, but stops early if the test rejects.",
        mistakes={
            "Thinks that looking without stopping raises the error rate.": (
                "One who looks often, but always reports the test at flip 500."
            ),
            "Thinks that any unplanned stop raises the error rate.": (
                "One who stops when the bell rings for lunch, and tests once."
            ),
            "Confuses low power with a high type I error rate.": (
                "One who plans only 20 flips, and tests once at the end."
            ),
        },
    ),
]

QUIZ = Quiz("sample size and optional stopping", QUESTIONS)
