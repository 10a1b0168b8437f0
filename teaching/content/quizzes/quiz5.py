"""Quiz 5, on chapters 9 and 10. `n` has the parameters drawn from a question's `numbers`.

`key` is the correct option, `mistakes` maps feedback to distractors, and `show` formats them.
"""

from itertools import groupby
from math import comb, hypot

from teaching.draws import OneOf
from teaching.quizzes.question import Question, Quiz

# The legs of Pythagorean triples, so that each hypotenuse has three decimals.
STANDARD_ERRORS = [(0.03, 0.04), (0.005, 0.012), (0.008, 0.015), (0.012, 0.016), (0.007, 0.024)]


def list_run_lengths(sequence: str) -> list[int]:
    """Return the length of each run, a maximal block of equal flips: [2, 1] for "HHT"."""
    return [len(list(run)) for _, run in groupby(sequence)]


QUESTIONS = [
    Question(
        "counting runs",
        lambda n: f"How many runs are there in the record {' '.join(n.sequence)}?",
        numbers={
            "sequence": OneOf(
                "HHTTTHTHHHHTTHH", "THHHTHTTHHTTTHT", "HTTHHHHTHTTHHTT", "TTHTHHTHTTTHTHH"
            )
        },
        key=lambda n: len(list_run_lengths(n.sequence)),
        mistakes={
            "Counts the switches.": lambda n: len(list_run_lengths(n.sequence)) - 1,
            "Leaves out runs of one flip.": (
                lambda n: sum(length > 1 for length in list_run_lengths(n.sequence))
            ),
            "Counts the neighbouring pairs.": lambda n: len(n.sequence) - 1,
        },
        show="{}",
    ),
    Question(
        "a sorted record",
        lambda n: (
            f"A record has {n.heads} heads and {n.tails} tails. If all its orders are equally "
            "likely, what is the probability that it has only 2 runs?"
        ),
        numbers={"heads": range(3, 7), "tails": range(2, 4)},
        key=lambda n: f"2/{comb(n.heads + n.tails, n.tails)}",
        mistakes={
            "Forgets that the tails may come first.": (
                lambda n: f"1/{comb(n.heads + n.tails, n.tails)}"
            ),
            "Counts sequences with any number of heads.": lambda n: f"2/{2 ** (n.heads + n.tails)}",
            "Counts positions, not permutations.": lambda n: f"2/{n.heads + n.tails}",
        },
    ),
    Question(
        "effective sample size",
        lambda n: (
            "A machine favours neither side, but repeats its last flip with probability "
            rf"$r = {n.r}$. That multiplies the standard error by $\sqrt{{r / (1 - r)}}$. What is "
            f"the effective sample size of {n.flips:,} of its flips?"
        ),
        numbers={"r": OneOf(0.75, 0.8, 0.9), "flips": OneOf(900, 1800, 3600)},
        key=lambda n: n.flips * (1 - n.r) / n.r,
        mistakes={
            "Divides by the root, not its square.": lambda n: n.flips * ((1 - n.r) / n.r) ** 0.5,
            "Counts only the switches.": lambda n: n.flips * (1 - n.r),
            "Multiplies instead of dividing.": lambda n: n.flips * n.r / (1 - n.r),
        },
        show="{:,.0f}",
    ),
    Question(
        "a joint distribution",
        lambda n: (
            "Coins A and B can each have only $p = 0.4$ or $p = 0.6$. The probability of 0.6 is "
            f"{n.prob_a} for A and, independently, {n.prob_b} for B. What is the probability "
            "that A's $p$ is higher than B's?"
        ),
        numbers={"prob_a": OneOf(0.7, 0.8, 0.9), "prob_b": OneOf(0.2, 0.3, 0.4)},
        key=lambda n: n.prob_a * (1 - n.prob_b),
        mistakes={
            "Counts the ties for A.": lambda n: 1 - (1 - n.prob_a) * n.prob_b,
            "Subtracts the two probabilities.": lambda n: n.prob_a - n.prob_b,
            "Takes the pair in which both are high.": lambda n: n.prob_a * n.prob_b,
        },
    ),
    Question(
        "the standard error of a difference",
        lambda n: (
            f"Two independent sample proportions have the standard errors {n.smaller} and "
            f"{n.larger}. What is the standard error of their difference?"
        ),
        numbers=OneOf(
            *[{"smaller": smaller, "larger": larger} for smaller, larger in STANDARD_ERRORS]
        ),
        key=lambda n: hypot(n.smaller, n.larger),
        mistakes={
            "Adds them, as comparing intervals does.": lambda n: n.smaller + n.larger,
            "Subtracts them.": lambda n: n.larger - n.smaller,
            "Treats the more precise proportion as known.": lambda n: n.larger,
        },
        show="{:.3f}",
    ),
    Question(
        "an expected loss",
        lambda n: (
            f"With probability {1 - n.prob_loss:.1f}, page A makes {n.gain} more sales a day than "
            f"page B. Otherwise it makes {n.loss} fewer. What is the expected loss from choosing "
            "A, in sales a day?"
        ),
        numbers={"prob_loss": OneOf(0.1, 0.2, 0.3), "gain": OneOf(5, 6), "loss": OneOf(7, 8, 9)},
        key=lambda n: n.prob_loss * n.loss,
        mistakes={
            "Lets the gains cancel the losses.": lambda n: (
                n.prob_loss * n.loss - (1 - n.prob_loss) * n.gain
            ),
            "Gives the loss from choosing B.": lambda n: (1 - n.prob_loss) * n.gain,
            "Gives the worst case.": lambda n: n.loss,
        },
        show="{:.1f}",
    ),
    Question(
        "the right statistic",
        "You suspect that a flipper slowly gets better at landing heads over an evening. Which "
        "statistic is the most likely to show it?",
        key="The heads in the second half, minus those in the first.",
        mistakes={
            "Checks what the model was fitted to.": (
                "The heads in the whole record, minus half of the flips."
            ),
            "Uses a test of autocorrelation for drift.": (
                "The runs in the whole record, minus the number expected."
            ),
            "Splits the record in a way that cannot show drift.": (
                "The heads on even-numbered flips, minus those on odd ones."
            ),
        },
    ),
]

QUIZ = Quiz("checking the model, and comparing two coins", QUESTIONS)
