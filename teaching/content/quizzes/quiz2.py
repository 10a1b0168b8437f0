"""Quiz 2, on chapters 3 and 4. `n` has the parameters drawn from a question's `numbers`.

`key` is the correct option, `mistakes` maps feedback to distractors, and `show` formats them.
`OneOf` lists options, of which each draw takes one.
"""

from math import sqrt

from teaching.draws import OneOf
from teaching.quizzes.question import Question, Quiz

QUESTIONS = [
    Question(
        "adding counts",
        lambda n: (
            f"You start from Beta({n.a}, {n.b}), and end with Beta({n.a + n.heads}, "
            f"{n.b + n.tails}). What did you see?"
        ),
        numbers={"a": range(2, 6), "b": range(6, 9), "heads": range(5, 10), "tails": range(11, 16)},
        key=lambda n: f"{n.heads} heads in {n.heads + n.tails}",
        mistakes={
            "Adds the flips to $b$, not the tails.": lambda n: f"{n.heads} heads in {n.tails}",
            "Swaps $a$ and $b$.": lambda n: f"{n.tails} heads in {n.heads + n.tails}",
            "Counts the prior as data.": (
                lambda n: f"{n.a + n.heads} heads in {n.a + n.b + n.heads + n.tails}"
            ),
        },
    ),
    Question(
        "the mean of a Beta",
        lambda n: (
            f"Your prior is Beta({n.a}, {n.a}). You see {n.heads} heads in 10 flips. What is the "
            "probability that the next flip lands heads?"
        ),
        numbers={"a": OneOf(3, 4, 10, 15), "heads": range(8, 10)},
        key=lambda n: (n.a + n.heads) / (2 * n.a + 10),
        mistakes={
            "Ignores the prior.": lambda n: n.heads / 10,
            "Adds the flips to $b$.": lambda n: (n.a + n.heads) / (2 * n.a + 10 + n.heads),
            "Gives the prior and the flips equal weights.": lambda n: (0.5 + n.heads / 10) / 2,
        },
        show="{:.3f}",
    ),
    Question(
        "height and area",
        lambda n: (
            f"A posterior's density is close to {n.height} all the way from $p = 0.60$ to "
            f"$p = {0.6 + n.width:.2f}$. Roughly what is the probability that $p$ is in that range?"
        ),
        numbers={"height": OneOf(3, 4, 6, 7), "width": OneOf(0.02, 0.05)},
        key=lambda n: n.height * n.width,
        mistakes={
            "Reads the height as a percentage.": lambda n: n.height / 100,
            "Gives the width, as under the uniform prior.": lambda n: n.width,
            "Thinks that a range, like a point, has no probability.": lambda n: 0,
        },
    ),
    Question(
        "a z-score",
        lambda n: (
            f"A spinner should land on red one time in five. In {n.spins} spins it does so "
            f"{n.spins // 5 + n.excess} times. What is the z-score, with no continuity correction?"
        ),
        numbers={"spins": OneOf(100, 400), "excess": range(10, 19, 2)},
        key=lambda n: n.excess / sqrt(n.spins * 0.16),
        mistakes={
            "Uses a fair coin's standard deviation.": lambda n: n.excess / sqrt(n.spins * 0.25),
            "Divides by the variance.": lambda n: n.excess / (n.spins * 0.16),
            "Tests $p = 0.5$.": lambda n: (n.excess - 0.3 * n.spins) / sqrt(n.spins * 0.25),
        },
    ),
    Question(
        "an exact tail",
        lambda n: (
            f"A coin lands heads {n.flips - 1} times in {n.flips} flips. What is the two-sided "
            "p-value of the exact binomial test of a fair coin?"
        ),
        numbers={"flips": range(5, 10)},
        key=lambda n: f"{2 * (n.flips + 1)}/{2**n.flips}",
        mistakes={
            "Counts one tail.": lambda n: f"{n.flips + 1}/{2**n.flips}",
            "Leaves out the observed count.": lambda n: f"2/{2**n.flips}",
            "Gives the probability of exactly that count.": lambda n: f"{n.flips}/{2**n.flips}",
        },
    ),
    Question(
        "false positives among rejections",
        lambda n: (
            f"A bank tests {n.fair:,} fair coins and {n.biased} biased ones. Its test rejects 5% "
            "of fair coins and 80% of biased ones. What proportion of the rejected coins are "
            "fair?"
        ),
        numbers={"fair": OneOf(1000, 2000, 4000), "biased": OneOf(25, 50, 100)},
        key=lambda n: 0.05 * n.fair / (0.05 * n.fair + 0.8 * n.biased),
        mistakes={
            "Reverses the condition, and gives the type I error rate.": lambda n: 0.05,
            "Gives the type II error rate.": lambda n: 0.2,
            "Gives the proportion among all the coins.": lambda n: n.fair / (n.fair + n.biased),
        },
        show="{:.0%}",
    ),
    Question(
        "the same proportion, more flips",
        lambda n: (
            f"An experiment of {n.flips} flips gives a z-score of {n.z}. Another, of "
            f"{n.flips * n.scale:,} flips, has exactly the same sample proportion. What is its "
            "z-score?"
        ),
        numbers={"flips": OneOf(100, 400), "z": OneOf(0.8, 1.2, 1.4), "scale": OneOf(4, 9)},
        key=lambda n: n.z * sqrt(n.scale),
        mistakes={
            "Thinks that $z$ measures the effect size.": lambda n: n.z,
            "Forgets the square root.": lambda n: n.z * n.scale,
            "Shrinks $z$ with the standard error.": lambda n: n.z / sqrt(n.scale),
        },
        show="{:.1f}",
    ),
]

QUIZ = Quiz("the Beta and the z-test", QUESTIONS)
