"""Homework 6, on chapter 12.

`n` has one student's parameters, drawn from `numbers` or `cases`. `key` computes the correct
answer, and `mistakes` maps hints to wrong ones. InWords is free text, with the rubric `look_for`.
`given` is the student's starter code. The ROPE is the region of practical equivalence.
`exact_interval` is the Clopper-Pearson interval, with the error probability `tail` on each side.
"""

from scipy.special import bdtr, bdtrc, betaincinv

from teaching.draws import OneOf
from teaching.homework.formulas import exact_interval, verdict
from teaching.homework.problem import Answer, InWords, Numbers, Problem, Sheet


def count_kicks(n: Numbers, *labels: str) -> int:
    return sum(label in labels for label in " ".join(n.tournaments).lower().split())


def compute_lower_bound(n: Numbers, *failure_labels: str) -> float:
    return exact_interval(count_kicks(n, "goal"), count_kicks(n, "goal", *failure_labels))[0]


PROBLEM_1 = Problem(
    title="a coach's notes",
    section="12-your-own-coin.html#when-it-asks-a-question",
    statement="""
    A coach has noted every penalty that her team took in four `tournaments`. The cell saves her
    notes as a file, at `path`, with a row for each kick. A kick is a `goal`, or else it is `saved`
    or goes `wide`. She wrote `void` when the referee stopped a kick before it was struck, and those
    rows do not count as kicks. Her use of capital letters is inconsistent.

    Read the file with `lib.read_flips`, answering its questions as they come.

    - `kicks`: how many kicks count?
    - `low`: what is the lower limit of the exact 95% confidence interval for the probability of a
      goal?
    """,
    numbers={
        "tournaments": [
            OneOf(*[f"goal saved Goal void {'goal ' * count}wide" for count in range(7)]),
            OneOf(*[f"Goal {'saved goal ' * count}GOAL" for count in range(6)]),
            OneOf(*[f"wide {'goal goal ' * count}Saved" for count in range(1, 7)]),
            OneOf(*[f"goal void {'wide goal goal ' * count}goal" for count in range(5)]),
        ]
    },
    given="""
    from tempfile import mkdtemp

    path = f"{mkdtemp()}/penalties.csv"
    words = " ".join(tournaments).split()
    notes = pd.DataFrame({"result": words})
    notes.to_csv(path, index_label="entry")
    """,
    answers=[
        Answer(
            "kicks",
            "whole number",
            key=lambda n: count_kicks(n, "goal", "saved", "wide"),
            mistakes={
                "That counts the void kicks.": (
                    lambda n: count_kicks(n, "goal", "saved", "wide", "void")
                ),
                "That skips the kicks that went wide. They are misses too.": (
                    lambda n: count_kicks(n, "goal", "saved")
                ),
                "That is the number of goals.": lambda n: count_kicks(n, "goal"),
            },
        ),
        Answer(
            "low",
            "probability",
            key=lambda n: compute_lower_bound(n, "saved", "wide"),
            mistakes={
                "That counts the void kicks as misses.": (
                    lambda n: compute_lower_bound(n, "saved", "wide", "void")
                ),
                "That skips the kicks that went wide, which overestimates the probability of a "
                "goal.": lambda n: compute_lower_bound(n, "saved"),
            },
        ),
    ],
    solution="""
    data = lib.read_flips(path, "result", heads="goal", tails=["saved", "wide"], skip=["void"])
    kicks = data.flips
    low, high = lib.confidence_interval(data.heads, data.flips, method="exact")
    """,
)


def find_acceptance_number(n: Numbers) -> int:
    """Return the largest count whose lower tail probability at p = limit is at most 0.05."""
    return sum(bdtr(range(100), n.tested, n.limit) <= 0.05) - 1  # the result is below 100


PROBLEM_2 = Problem(
    title="find the mistake",
    section="12-your-own-coin.html#staying-within-a-limit",
    statement="""
    A dairy will accept a supplier's cartons if the probability of a leak is *at most* `limit`. It
    tests `tested` cartons, a number fixed in advance, and `leaks` of them leak. The buyer runs
    this:

    ```python
    lib.report(heads=leaks, flips=tested, p0=limit)
    ```

    That report is two-sided. The dairy needs a one-sided one, because any probability *below* the
    limit is acceptable.

    - `upper`: what is the exact one-sided 95% upper bound on the probability of a leak?
    - `allowance`: the buyer would like a rule that needs no computer. With this many cartons
      tested, what is the largest number of leaks that still gets the verdict `meets`?
    """,
    numbers={
        "limit": OneOf(0.04, 0.05, 0.06, 0.07, 0.08, 0.09),
        "tested": range(300, 401, 5),
        "leaks": range(8, 23),
    },
    answers=[
        Answer(
            "upper",
            "probability",
            key=lambda n: exact_interval(n.leaks, n.tested, tail=0.05)[1],
            mistakes={
                "That is the upper limit of the two-sided interval, which leaves only 2.5% on "
                "that side.": lambda n: exact_interval(n.leaks, n.tested)[1],
                "That is a Bayesian credible bound. The exact bound comes from the binomial "
                "test.": lambda n: betaincinv(n.leaks + 1, n.tested - n.leaks + 1, 0.95),
                "That is the lower bound.": lambda n: exact_interval(n.leaks, n.tested, tail=0.05)[
                    0
                ],
                "That is the sample proportion. The true probability may be higher.": (
                    lambda n: n.leaks / n.tested
                ),
            },
        ),
        Answer(
            "allowance",
            "whole number",
            key=find_acceptance_number,
            mistakes={
                "That is the first count that does not meet the limit.": lambda n: (
                    find_acceptance_number(n) + 1
                ),
                "That keeps the sample proportion within the limit. The bound must be within it "
                "too.": lambda n: int(n.limit * n.tested),
            },
        ),
    ],
    solution="""
    lower, upper = lib.confidence_interval(leaks, tested, level=0.9, method="exact")
    _, uppers = lib.confidence_interval(np.arange(100), tested, level=0.9, method="exact")
    allowance = np.flatnonzero(uppers <= limit).max()
    """,
)


def prob_maximum_at_least(n: Numbers, heads: int) -> float:
    return 1 - bdtr(heads - 1, n.flips, 0.5) ** n.students


PROBLEM_3 = Problem(
    title="the class champion",
    section="11-many-flippers.html#shrinkage",
    statement="""
    Each of `students` students flips a coin `flips` times. The champion gets `best` heads, and
    asks for her coin to be reported as biased.

    - `by_luck`: if every coin is exactly fair, what is the probability that at least one student
      gets that many heads or more?
    - `next_time`: suppose instead that the coins differ, with values of $p$ that follow
      Beta(`a`, `a`). Take that as the prior for her coin. She makes another `flips` flips. What is
      the expected number of heads, the mean of the posterior predictive distribution? The answer
      need not be a whole number.
    """,
    numbers={
        "students": range(24, 39, 2),
        "flips": range(48, 53),
        "best": range(33, 37),
        "a": range(12, 29),
    },
    answers=[
        Answer(
            "by_luck",
            "probability",
            key=lambda n: prob_maximum_at_least(n, n.best),
            mistakes={
                "That is for one student chosen in advance. She was selected as the best of "
                "many.": lambda n: bdtrc(n.best - 1, n.flips, 0.5),
                "That is the expected number of such students. It counts a class twice if it "
                "has two of them.": lambda n: n.students * bdtrc(n.best - 1, n.flips, 0.5),
                "That leaves out her own count.": lambda n: prob_maximum_at_least(n, n.best + 1),
            },
        ),
        Answer(
            "next_time",
            "number",
            key=lambda n: n.flips * (n.a + n.best) / (2 * n.a + n.flips),
            mistakes={
                "That ignores regression to the mean.": lambda n: n.best,
                "That ignores her flips, although the coins differ.": lambda n: n.flips / 2,
                "That uses the posterior mode. The expected number needs the posterior mean.": (
                    lambda n: n.flips * (n.a + n.best - 1) / (2 * n.a + n.flips - 2)
                ),
                "That is the probability for one flip.": (
                    lambda n: (n.a + n.best) / (2 * n.a + n.flips)
                ),
                "That uses the uniform prior, which shrinks her sample proportion too little.": (
                    lambda n: n.flips * (n.best + 1) / (n.flips + 2)
                ),
            },
        ),
    ],
    solution="""
    one_student = lib.exact_test(best, flips, alternative="greater").pvalue
    by_luck = 1 - (1 - one_student) ** students
    next_time = flips * lib.Beta(a, a).update(best, flips).mean()
    """,
)


def find_common_verdict(n: Numbers, lost_heads: range | list[int]) -> str:
    """Return the verdict that every count in `lost_heads` leads to, or else "undecided"."""
    verdicts = {verdict(n.heads + count, n.flips + n.lost) for count in lost_heads}
    return verdicts.pop() if len(verdicts) == 1 else "undecided"


PROBLEM_4 = Problem(
    title="the flips that got away (challenge)",
    section="05-is-it-fair.html#a-rule-for-the-verdict",
    statement="""
    A record has `heads` heads in `flips` flips. Another `lost` flips were made and never written
    down. Skipping them is safe only if they are missing for reasons unrelated to their outcomes,
    and nobody can confirm that.

    Write a function that returns a verdict that is valid for *every* possible outcome of the lost
    flips. If every possible number of heads among them leads to the same verdict on all the flips,
    return that verdict. Otherwise return `"undecided"`. Use the default ROPE, level and prior.
    """,
    cases=[
        OneOf(
            {"heads": range(990, 1011), "flips": 2000, "lost": range(2, 20, 3)},
            {"heads": range(330, 351), "flips": 500, "lost": range(2, 20, 3)},
            {"heads": range(5190, 5211), "flips": 10_000, "lost": range(2, 20, 3)},
        ),
        OneOf(
            {"heads": range(130, 141), "flips": 250, "lost": 0},
            {"heads": range(160, 171), "flips": 500, "lost": 0},
            {"heads": range(1490, 1511), "flips": 3000, "lost": 0},
        ),
        {"heads": range(306, 312), "flips": 500, "lost": 40},
        {"heads": range(189, 195), "flips": 500, "lost": 40},
        {"heads": range(48, 53), "flips": 100, "lost": 100},
    ],
    answers=[
        Answer(
            "safe_verdict",
            ["biased", "slightly biased", "fair", "undecided"],
            key=lambda n: find_common_verdict(n, range(n.lost + 1)),
            mistakes={
                "That skips the lost flips.": lambda n: verdict(n.heads, n.flips),
                "That counts every lost flip as tails.": lambda n: find_common_verdict(n, [0]),
                "That counts every lost flip as heads.": lambda n: find_common_verdict(n, [n.lost]),
                "That tries only all heads and all tails. Both can be biased, in opposite "
                "directions, with other verdicts in between.": (
                    lambda n: find_common_verdict(n, [0, n.lost])
                ),
            },
        )
    ],
    solution="""
    def safe_verdict(heads, flips, lost):
        verdicts = set(lib.verdict(heads + np.arange(lost + 1), flips + lost))
        return verdicts.pop() if len(verdicts) == 1 else "undecided"
    """,
)

PROBLEM_5 = InWords(
    title="referee a write-up",
    statement="""
    A classmate gives you this:

    > I tried three coins, and the old penny was the interesting one. I spun it until the result
    > was clear, leaving out the spins that looked unsteady. It came up heads 61% of the time
    > (p-value 0.04), so it is biased.

    In four to six sentences, name three things in what was *done* that weaken the conclusion, and
    two things that a reader needs and has not been told.
    """,
    look_for="""
    - What was done: the best of three coins was picked afterwards; the stopping depended on the
      result (optional stopping); spins were left out by a judgement made on seeing them.
    - What is missing, any two: the counts, an interval, the ROPE, how many spins were left out, the
      other two coins' results, what remains open.
    - Credit for seeing that a small p-value is not the verdict "biased", which needs the whole
      interval to lie outside the ROPE.
    """,
)

SHEET = Sheet(
    title="many coins, and your own",
    introduction="""
    These problems need [chapter 12](12-your-own-coin.ipynb), and draw on the earlier classes.
    """,
    problems=[PROBLEM_1, PROBLEM_2, PROBLEM_3, PROBLEM_4, PROBLEM_5],
)
