"""Quiz 1, on chapters 1 and 2. `n` has the parameters drawn from a question's `numbers`.

`key` is the correct option, `mistakes` maps feedback to distractors, and `show` formats them.
"""

from math import comb

from teaching.draws import OneOf
from teaching.quizzes.question import Numbers, Question, Quiz


def format_interval(n: Numbers, low_index: int, high_index: int) -> str:
    """The indices are into a grid with steps of 0.1 that starts at `n.tenths / 10`."""
    return f"{(n.tenths + low_index) / 10} to {(n.tenths + high_index) / 10}"


QUESTIONS = [
    Question(
        "two bags",
        lambda n: (
            f"A purse holds {n.fair} fair coins and {n.bent} bent ones, which land heads with "
            f"probability {n.p}. You take a coin at random, flip it once, and get tails. What is "
            "the probability that it is a bent one?"
        ),
        numbers={"fair": range(5, 9), "bent": range(2, 4), "p": OneOf(0.7, 0.8)},
        key=lambda n: n.bent * (1 - n.p) / (n.bent * (1 - n.p) + n.fair / 2),
        mistakes={
            "Updates on heads.": lambda n: n.bent * n.p / (n.bent * n.p + n.fair / 2),
            "Gives the prior.": lambda n: n.bent / (n.bent + n.fair),
            "Does not normalise.": lambda n: n.bent * (1 - n.p) / (n.bent + n.fair),
        },
    ),
    Question(
        "count or sequence",
        lambda n: (
            f"A coin lands heads with probability {n.p}. What is the probability of exactly 2 "
            f"heads in {n.flips} flips?"
        ),
        numbers={"p": OneOf(0.2, 0.3, 0.6, 0.7), "flips": range(5, 7)},
        key=lambda n: comb(n.flips, 2) * n.p**2 * (1 - n.p) ** (n.flips - 2),
        mistakes={
            "Gives the probability of one sequence.": lambda n: n.p**2 * (1 - n.p) ** (n.flips - 2),
            "Omits the tails and the binomial coefficient.": lambda n: n.p**2,
            "Swaps heads and tails.": (
                lambda n: comb(n.flips, 2) * (1 - n.p) ** 2 * n.p ** (n.flips - 2)
            ),
        },
        show="{:.3f}",
    ),
    Question(
        "the total",
        lambda n: (
            f"A Bayes table has two rows. The first has the prior {n.prior} and the likelihood "
            f"{n.likelihood1}. The second has the rest of the prior, and the likelihood "
            f"{n.likelihood2}. What was the total probability of the data?"
        ),
        numbers={
            "prior": OneOf(0.2, 0.3, 0.8),
            "likelihood1": OneOf(0.1, 0.2),
            "likelihood2": OneOf(0.4, 0.6),
        },
        key=lambda n: n.prior * n.likelihood1 + (1 - n.prior) * n.likelihood2,
        mistakes={
            "Adds the likelihoods with no weights.": lambda n: n.likelihood1 + n.likelihood2,
            "Gives the rows equal weights.": lambda n: (n.likelihood1 + n.likelihood2) / 2,
            "Adds up the posterior.": lambda n: 1,
        },
    ),
    Question(
        "the next flip",
        lambda n: (
            f"Your posterior gives $p = 0.2$ the probability {n.weight}, $p = 0.5$ the probability "
            f"{0.4 - n.weight:.2f}, and $p = {n.mode}$ the probability 0.60. What is the "
            "probability that the next flip lands heads?"
        ),
        numbers={"weight": OneOf(0.05, 0.15, 0.25), "mode": OneOf(0.8, 0.9)},
        key=lambda n: 0.2 * n.weight + 0.5 * (0.4 - n.weight) + 0.6 * n.mode,
        mistakes={
            "Gives the mode.": lambda n: n.mode,
            "Averages the values with no weights.": lambda n: (0.7 + n.mode) / 3,
            "Averages the probabilities.": lambda n: 1 / 3,
        },
        show="{:.3f}",
    ),
    Question(
        "an equal-tailed interval",
        lambda n: (
            f"A posterior lies on the seven values {n.tenths / 10}, {(n.tenths + 1) / 10} and so "
            f"on up to {(n.tenths + 6) / 10}. In order, their probabilities are 0.04, 0.08, 0.28, "
            "0.30, 0.16, 0.11 and 0.03. What is the 80% credible interval?"
        ),
        numbers={"tenths": range(0, 5)},
        key=lambda n: format_interval(n, 1, 5),
        mistakes={
            "Removes 20% from each tail.": lambda n: format_interval(n, 2, 4),
            "Removes all 20% from the upper tail.": lambda n: format_interval(n, 0, 4),
            "Removes more than 10% from the lower tail.": lambda n: format_interval(n, 2, 5),
        },
    ),
    Question(
        "a zero in the prior",
        lambda n: (
            f"Someone's prior is uniform from $p = 0$ to $p = {n.max_p}$, and zero above that. "
            f"They then see {n.heads:,} heads in 10,000 flips. Where is the mode of their "
            "posterior?"
        ),
        numbers={"max_p": OneOf(0.4, 0.5, 0.6, 0.7), "heads": OneOf(8000, 9000)},
        key=lambda n: n.max_p,
        mistakes={
            "Expects data to change a prior probability of zero.": lambda n: n.heads / 10_000,
            "Averages the prior's upper limit and the sample proportion.": lambda n: (
                (n.max_p + n.heads / 10_000) / 2
            ),
            "Keeps the prior's mean.": lambda n: n.max_p / 2,
        },
    ),
    Question(
        "likelihoods need not add up",
        "In a finished Bayes table, which columns must add up to 1?",
        key="The prior and the posterior, but not the likelihood.",
        mistakes={
            "Confuses the likelihoods with probabilities of the hypotheses.": (
                "The prior, the likelihood and the posterior, all three."
            ),
            "Confuses the likelihood with the posterior.": (
                "The likelihood and the posterior, but not the prior."
            ),
            "Forgets why we normalise.": "The prior and the unnormalized column, but no others.",
        },
    ),
]

QUIZ = Quiz("from flips to a posterior", QUESTIONS)
