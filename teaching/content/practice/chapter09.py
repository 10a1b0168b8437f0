"""Practice problems for chapter 9: autocorrelation, and runs of equal consecutive outcomes."""

from collections import Counter
from functools import cache
from itertools import combinations, groupby
from math import sqrt
from typing import Any

from teaching.bank import hundredths
from teaching.content.practice.normal_tables import MIN_ALPHA_GAP, is_rounding_stable
from teaching.content.practice.statements import format_sum, format_table
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate

# Keyed by the letters for a success and a failure.
SCENARIOS = {
    "HT": "A coin gives heads (H) or tails (T).",
    "PF": "Each part from a machine passes (P) or fails (F) an inspection.",
    "WL": "A team wins (W) or loses (L) each match.",
}


def derive_runs(params: Params) -> dict[str, Any]:
    """Decode the 16 binary digits of `params.bits` as outcomes, and find their runs."""
    sequence = "".join(params.letters[int(bit)] for bit in f"{params.bits:016b}")
    runs = ["".join(run) for _, run in groupby(sequence)]
    success_count = sequence.count(params.letters[0])
    return {
        "sequence": sequence,
        "runs": runs,
        "singleton_count": sum(len(run) == 1 for run in runs),
        "success_count": success_count,
        "expected_runs": 1 + 2 * success_count * (16 - success_count) / 16,
    }


COUNT_RUNS = ProblemTemplate(
    slug="count-runs",
    title="Count the runs",
    section="Posterior predictive checks",
    parameter_space={"letters": OneOf(*SCENARIOS), "bits": range(1000, 65000, 211)},
    derive=derive_runs,
    constraint=lambda params: (
        5 <= params.success_count <= 11 and abs(len(params.runs) - params.expected_runs) >= 2
    ),
    statement=lambda params: (
        f"{SCENARIOS[params.letters]} Here are 16 results, in order.\n\n`{params.sequence}`\n\n"
        "With $k$ successes in $n$ independent trials, the expected number of runs is "
        "$1 + 2k(n - k) / n$."
    ),
    answers=[
        AnswerTemplate(
            "The number of runs",
            expected=lambda params: len(params.runs),
            mistakes={
                "That is the number of switches. Did you count the first run?": (
                    lambda params: len(params.runs) - 1
                ),
                "A single outcome between two switches is also a run.": (
                    lambda params: (
                        len(params.runs) - params.singleton_count
                        if params.singleton_count > 1
                        else None
                    )
                ),
            },
            decimals=0,
        ),
        AnswerTemplate(
            "The expected number of runs",
            expected=lambda params: params.expected_runs,
            mistakes={
                "That is the expected number of switches.": lambda params: params.expected_runs - 1
            },
        ),
        AnswerTemplate(
            "The autocorrelation that the difference suggests",
            expected=lambda params: (
                "Positive" if len(params.runs) < params.expected_runs else "Negative"
            ),
            choices=["Positive", "Negative"],
            mistakes={
                "With that sign, outcomes tend to repeat. What would that do to the runs?": (
                    "Positive"
                ),
                "With that sign, outcomes tend to switch. What would that do to the runs?": (
                    "Negative"
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"Split the record at each switch: `{' '.join(params.runs)}`. "
        f"There are {len(params.runs)} runs.",
        rf"The letter {params.letters[0]} occurs {params.success_count} times, so we expect "
        rf"$1 + 2 \times {params.success_count} \times {16 - params.success_count} / 16 = "
        f"{params.expected_runs:.3f}$ runs.",
        (
            "Too few runs means too many repeats, which suggests positive autocorrelation."
            if len(params.runs) < params.expected_runs
            else "Too many runs means too many switches, which suggests negative autocorrelation."
        )
        + " The runs test would say whether the difference is significant.",
    ],
)


@cache
def count_permutations_by_runs(success_count: int, failure_count: int) -> dict[int, int]:
    """Map each number of runs to the number of distinct permutations that have it."""
    indices = range(success_count + failure_count)
    run_counts = Counter(
        len(list(groupby(index in successes for index in indices)))
        for successes in combinations(indices, success_count)
    )
    return dict(sorted(run_counts.items()))


def derive_runs_test(params: Params) -> dict[str, Any]:
    counts_by_runs = count_permutations_by_runs(params.success_count, params.failure_count)
    lower_tail = [count for runs, count in counts_by_runs.items() if runs <= params.run_count]
    upper_tail = [count for runs, count in counts_by_runs.items() if runs >= params.run_count]
    tail_counts = min(lower_tail, upper_tail, key=sum)
    permutation_count = sum(counts_by_runs.values())
    return {
        "counts_by_runs": counts_by_runs,
        "permutation_count": permutation_count,
        "tail_counts": tail_counts,
        "direction": "fewer" if tail_counts is lower_tail else "more",
        "pvalue": 2 * sum(tail_counts) / permutation_count,
    }


REJECT, FAIL_TO_REJECT, ACCEPT = "Reject the model", "Fail to reject it", "The model is proved"

RUNS_TEST = ProblemTemplate(
    slug="runs-test",
    title="The runs test",
    section="The runs test",
    parameter_space={
        "letters": OneOf(*SCENARIOS),
        "success_count": range(6, 9),
        "failure_count": range(5, 8),
        "run_count": OneOf(3, 4, 5, 10, 11, 12, 13),
    },
    derive=derive_runs_test,
    constraint=lambda params: (
        len(params.tail_counts) > 1
        and params.pvalue < 0.3
        and abs(params.pvalue - 0.05) > MIN_ALPHA_GAP
        and is_rounding_stable(params.pvalue, decimals=3)
    ),
    statement=lambda params: (
        f"{SCENARIOS[params.letters]} A record with {params.success_count} {params.letters[0]} "
        f"and {params.failure_count} {params.letters[1]} has {params.run_count} runs. "
        f"The table counts all {params.permutation_count:,} orders of those results. "
        "Test the model of independent trials with one $p$, at the 5% level."
        + format_table(
            {"Runs": params.counts_by_runs.keys(), "Orders": params.counts_by_runs.values()}
        )
    ),
    answers=[
        AnswerTemplate(
            "The two-sided p-value",
            expected=lambda params: params.pvalue,
            mistakes={
                "That is one tail. Too many runs and too few both count against the model.": (
                    lambda params: params.pvalue / 2
                ),
                "That tail omits the observed number of runs.": (
                    lambda params: (
                        params.pvalue
                        - 2 * params.counts_by_runs[params.run_count] / params.permutation_count
                    )
                ),
                "That counts only the observed number of runs, without the more extreme ones.": (
                    lambda params: (
                        params.counts_by_runs[params.run_count] / params.permutation_count
                    )
                ),
            },
        ),
        AnswerTemplate(
            "The decision",
            expected=lambda params: REJECT if params.pvalue <= 0.05 else FAIL_TO_REJECT,
            choices=[REJECT, FAIL_TO_REJECT, ACCEPT],
            mistakes={
                "Compare the two-sided p-value with the level, and not one tail.": REJECT,
                "The model is the null hypothesis. What does a small p-value say about it?": (
                    FAIL_TO_REJECT
                ),
                "No check proves a model, and a short record gives little power.": ACCEPT,
            },
        ),
    ],
    steps=lambda params: [
        f"Under the model, all {params.permutation_count:,} orders are equally likely.",
        f"The smaller tail is {params.run_count} runs or {params.direction}. It has "
        f"${format_sum(params.tail_counts)} = {sum(params.tail_counts)}$ orders.",
        rf"Double its probability: $2 \times {sum(params.tail_counts)} / "
        f"{params.permutation_count} = {params.pvalue:.3f}$.",
        "That is below 0.05, so we reject the model."
        if params.pvalue <= 0.05
        else "That is above 0.05, so we fail to reject the model. That does not prove it.",
    ],
)

EFFECTIVE_SAMPLE_SIZE = ProblemTemplate(
    slug="effective-sample-size",
    title="The effective sample size",
    section="Autocorrelation and coverage",
    parameter_space={
        "letters": OneOf(*SCENARIOS),
        "size": OneOf(120, 200, 300, 450, 600),
        # The probability that an outcome equals the previous one.
        "repeat": OneOf(hundredths(25, 45, 5), hundredths(60, 95, 5)),
    },
    derive=lambda params: {
        "se_ratio": sqrt(params.repeat / (1 - params.repeat)),
        "effective_size": params.size * (1 - params.repeat) / params.repeat,
    },
    statement=lambda params: (
        f"{SCENARIOS[params.letters]} The two results are equally common in the long run, "
        f"but each repeats the one before with probability $r = {params.repeat}$. "
        f"You record {params.size} results."
    ),
    answers=[
        AnswerTemplate(
            "The factor that multiplies the usual standard error",
            expected=lambda params: params.se_ratio,
            mistakes={
                "That factor multiplies the variance.": lambda params: params.se_ratio**2,
                "That ratio is inverted. Do repeats make an estimate more precise, or less?": (
                    lambda params: 1 / params.se_ratio
                ),
                "That is the autocorrelation of consecutive results.": lambda params: (
                    2 * params.repeat - 1
                ),
            },
            decimals=2,
        ),
        AnswerTemplate(
            "The effective sample size",
            expected=lambda params: params.effective_size,
            mistakes={
                "That ratio is inverted. Does a repeat add information?": (
                    lambda params: params.size * params.se_ratio**2
                ),
                "A standard error depends on the square root of the sample size. So the two do "
                "not change by the same factor.": lambda params: params.size / params.se_ratio,
                "That is about the number of switches. For independent results it would give "
                "only half of the sample.": lambda params: params.size * (1 - params.repeat),
            },
            decimals=1,
        ),
        AnswerTemplate(
            "The usual 95% interval, which assumes independence, is",
            expected=lambda params: "Too narrow" if params.repeat > 0.5 else "Too wide",
            choices=["Too narrow", "Too wide", "Biased towards one result"],
            mistakes={
                "That happens when the usual standard error is too small. Is it?": "Too narrow",
                "That happens when the usual standard error is too large. Is it?": "Too wide",
                "Autocorrelation affects both results alike, so it does not bias the estimate.": (
                    "Biased towards one result"
                ),
            },
        ),
    ],
    steps=lambda params: [
        r"The standard error is multiplied by $\sqrt{r / (1 - r)}$, which is "
        rf"$\sqrt{{{params.repeat} / {1 - params.repeat:g}}} = {params.se_ratio:.2f}$.",
        rf"The effective sample size is $n (1 - r) / r$, which is ${params.size} \times "
        f"{1 - params.repeat:g} / {params.repeat} = {params.effective_size:.1f}$.",
        f"That is {'less' if params.repeat > 0.5 else 'more'} than {params.size}, "
        f"so the usual interval is too {'narrow' if params.repeat > 0.5 else 'wide'}.",
    ],
)

TEMPLATES = [COUNT_RUNS, RUNS_TEST, EFFECTIVE_SAMPLE_SIZE]
