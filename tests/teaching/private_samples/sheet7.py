"""An instructor's problem set that uses all of the released API. Do not update it to a new one.

`n` has one student's parameters, `key` computes the correct answer, and InWords is free text.
`look_for` is its rubric. `given` is setup code, and `cases` samples a student function's arguments.
`any_p_over_fair` is the Bayes factor of a uniform prior on p against p = 0.5.
"""

from teaching.bank import hundredths
from teaching.draws import OneOf
from teaching.homework.formulas import any_p_over_fair, exact_interval, verdict
from teaching.homework.problem import Answer, InWords, Numbers, Problem, Sheet


def compute_lower_bound(n: Numbers) -> float:
    return exact_interval(heads=n.heads, flips=n.flips, tail=0.025)[0]


VALUES = Problem(
    title="values",
    statement="Give `low` and `decision` for `heads` in `flips`, against `p0`.",
    numbers={"heads": range(80, 83), "flips": OneOf(100, 101), "p0": hundredths(40, 50, step=5)},
    answers=[
        Answer(name="low", form="probability", key=compute_lower_bound, tolerance=0.01),
        Answer(
            "decision",
            ["biased", "undecided"],
            key=lambda n: verdict(n.heads, n.flips, p0=n.p0, tolerance=0.05),
            mistakes={"Compare the interval with the margin.": lambda n: "undecided"},
        ),
    ],
    given="counts = heads, flips",
    solution="""
    low = lib.confidence_interval(*counts, method="exact")[0]
    decision = lib.verdict(*counts, p0=p0)
    """,
)
FUNCTION = Problem(
    title="function",
    statement="Return the Bayes factor for `heads` in `flips`.",
    cases=[{"heads": range(3), "flips": 5}, {"heads": 9, "flips": 10}],
    answers=[Answer("factor", "number", lambda n: any_p_over_fair(heads=n.heads, flips=n.flips))],
    solution="factor = lambda heads, flips: np.exp(lib.log_bayes_factor(heads, flips))",
)
WRITTEN = InWords(title="written", statement="Why?", look_for="A reason.")

SHEET = Sheet(title="sample", introduction="A sample.", problems=[VALUES, FUNCTION, WRITTEN])
