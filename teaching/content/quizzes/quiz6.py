"""Quiz 6, on chapter 12. `n` has the parameters drawn from a question's `numbers`.

`key` is the correct option, `mistakes` maps feedback to distractors, and `show` formats them.
`OneOf` lists options, of which each draw takes one.
The ROPE is the region of practical equivalence.
"""

from teaching.draws import OneOf
from teaching.quizzes.question import Question, Quiz

QUESTIONS = [
    Question(
        "what counts",
        lambda n: (
            f"A column holds {n.H} cells with H, {n.h} with h, {n.T} with T, and "
            f"{n.x} with x, for a coin that rolled away unseen. What is the sample proportion "
            "of heads?"
        ),
        # The number of cells with each label.
        numbers={"H": range(40, 47, 2), "h": OneOf(9, 12), "T": 38, "x": OneOf(5, 6)},
        key=lambda n: (n.H + n.h) / (n.H + n.h + n.T),
        mistakes={
            "Counts all but H as tails.": lambda n: n.H / (n.H + n.h + n.T + n.x),
            "Counts the lost flips as tails.": lambda n: (n.H + n.h) / (n.H + n.h + n.T + n.x),
            "Counts the lost flips as heads.": (
                lambda n: (n.H + n.h + n.x) / (n.H + n.h + n.T + n.x)
            ),
        },
        show="{:.3f}",
    ),
    Question(
        "pooling a tally",
        lambda n: (
            f"One student gets {n.heads1} heads in 20 flips, and another {n.heads2} in 180. If "
            "their coins share one $p$, what is the best estimate of $p$?"
        ),
        numbers={"heads1": range(14, 18), "heads2": OneOf(81, 99)},
        key=lambda n: (n.heads1 + n.heads2) / 200,
        mistakes={
            "Averages the two sample proportions.": lambda n: (n.heads1 / 20 + n.heads2 / 180) / 2,
            "Discards the smaller sample.": lambda n: n.heads2 / 180,
            "Reports the more extreme proportion.": lambda n: n.heads1 / 20,
        },
        show="{:.3f}",
    ),
    Question(
        "multiple testing",
        lambda n: (
            f"Each of {n.students} students tests a fair coin, with a type I error rate of 4%. "
            "What is the probability that at least one of them makes a type I error?"
        ),
        numbers={"students": OneOf(8, 10, 12, 15, 20, 24)},
        key=lambda n: 1 - 0.96**n.students,
        mistakes={
            "Gives one student's probability.": lambda n: 0.04,
            "Adds the probabilities.": lambda n: 0.04 * n.students,
            "Gives the probability of no type I error.": lambda n: 0.96**n.students,
        },
    ),
    Question(
        "the champion flips again",
        lambda n: (
            f"Everyone in a class flips an exactly fair coin {n.flips} times. The champion gets "
            f"{n.flips // 2 + n.excess} heads. How many should she expect in her next {n.flips}?"
        ),
        numbers={"flips": OneOf(40, 50, 60, 80), "excess": OneOf(8, 10)},
        key=lambda n: n.flips // 2,
        mistakes={
            "Ignores regression to the mean.": lambda n: n.flips // 2 + n.excess,
            "Expects later flips to compensate for earlier ones.": lambda n: (
                n.flips // 2 - n.excess
            ),
            "Keeps part of the excess, though the coins do not differ.": (
                lambda n: n.flips // 2 + n.excess // 2
            ),
        },
        show="{}",
    ),
    Question(
        "no defects",
        lambda n: (
            "You will test parts, and accept the batch if none is defective. A batch with "
            f"{n.limit:.1%} defective should be accepted at most 5% of the time. Roughly what is "
            "the minimum sample size?"
        ),
        numbers={"limit": OneOf(0.002, 0.005, 0.01, 0.02, 0.025)},
        key=lambda n: 3 / n.limit,
        mistakes={
            "Tests just enough to expect one defect.": lambda n: 1 / n.limit,
            "Takes 5% to mean twenty tests.": lambda n: 20,
            "Asks for twenty expected defects.": lambda n: 20 / n.limit,
        },
        show="{:,.0f}",
    ),
    Question(
        "always heads up",
        lambda n: (
            f"A toss lands on the side that it started on with probability {n.prob_same}. A "
            f"flipper starts {n.prob_up:.0%} of her tosses heads up, and the rest tails up. What "
            "is her probability of heads?"
        ),
        numbers={"prob_same": OneOf(0.6, 0.7), "prob_up": OneOf(0.75, 0.8, 0.9)},
        key=lambda n: n.prob_up * n.prob_same + (1 - n.prob_up) * (1 - n.prob_same),
        mistakes={
            "Thinks that the start cannot matter.": lambda n: 0.5,
            "Assumes that every toss starts heads up.": lambda n: n.prob_same,
            "Forgets the heads that start tails up.": lambda n: n.prob_up * n.prob_same,
        },
    ),
    Question(
        "writing it up",
        "After 300 flips, fixed in advance, the exact 95% interval is 0.45 to 0.57 and the "
        "p-value is 0.77. The ROPE is 0.45 to 0.55. Which sentence may go in the write-up?",
        key="The flips suggest a bias of at most about 7 points.",
        mistakes={
            "Confuses not rejecting the null with equivalence.": (
                "The flips show that the coin is fair enough for use."
            ),
            "Reverses the condition.": "The flips give the coin a 77% probability of being fair.",
            "Takes undecided to mean that nothing was learned.": (
                "The flips tell us nothing at all about the coin's bias."
            ),
        },
    ),
]

QUIZ = Quiz("many coins, and your own", QUESTIONS)
