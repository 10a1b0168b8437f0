"""Practice problems for chapter 4: tests, intervals and errors for one proportion.

A sample has `count` successes in `size` trials. `combine_scenarios` adds the parameters `units`
("bolts"), `outcome` ("are defective") and the null value `p0`.
"""

from collections.abc import Callable
from math import ceil, comb, floor
from statistics import NormalDist
from typing import Any

from teaching.bank import hundredths
from teaching.content.practice.multiple_choice import ACCEPT, FAIL_TO_REJECT, REJECT, MultipleChoice
from teaching.content.practice.normal_tables import (
    CRITICAL_VALUE_TABLE,
    MIN_ALPHA_GAP,
    format_z_table,
    get_critical_value,
    get_tabulated_cdf,
    is_rounding_stable,
    normal_cdf,
)
from teaching.content.practice.scenarios import (
    SYMMETRIC_SCENARIOS,
    combine_scenarios,
    compute_standard_error,
    derive_sample,
    describe_parameter,
    describe_sample,
)
from teaching.content.practice.statements import format_table
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate

ALTERNATIVE_SYMBOLS = {"greater": ">", "less": "<", "two-sided": r"\ne"}
COMPARISONS = {"greater": "is more than", "less": "is less than", "two-sided": "differs from"}
ALTERNATIVE_CHOICES = {"greater": "p > p₀", "less": "p < p₀", "two-sided": "p ≠ p₀"}
ALTERNATIVES = OneOf(*ALTERNATIVE_SYMBOLS)
ALPHAS = OneOf(0.01, 0.05, 0.1)
CONFIDENCE_LEVELS = OneOf(0.9, 0.95, 0.99)
# Every sample proportion at these sizes has at most 4 decimals, so it needs no rounding.
SAMPLE_SIZES = OneOf(200, 250, 400, 500)
# The distance of the sample proportion from p0, in standard errors.
SHIFTS = OneOf(-2.7, -2.3, -1.8, -1.3, 1.2, 1.5, 2.1, 2.6)


def format_hypotheses(params: Params) -> str:
    symbol = ALTERNATIVE_SYMBOLS[params.alternative]
    return f"$H_0: p = {params.p0}$ against $H_1: p {symbol} {params.p0}$"


def format_standard_error(p: float, size: int) -> str:
    return rf"\sqrt{{{p:g} \times {1 - p:g} / {size}}} = {compute_standard_error(p, size):.4f}"


def compute_pvalue(z: float, alternative: str, cdf: Callable[[float], float] = normal_cdf) -> float:
    if alternative == "two-sided":
        return 2 * cdf(-abs(z))
    return cdf(z if alternative == "less" else -z)


ALTERNATIVE_ANSWER = AnswerTemplate(
    "The alternative hypothesis",
    expected=lambda params: ALTERNATIVE_CHOICES[params.alternative],
    choices=[*ALTERNATIVE_CHOICES.values(), "p = p₀", "p̂ ≠ p₀"],
    mistakes={
        "The question sets the direction of $H_1$, not the sample. Does it name a direction?": (
            lambda params: ALTERNATIVE_CHOICES["greater" if params.p_hat > params.p0 else "less"]
        ),
        "Read the question again. Which values of $p$ does it ask about?": (
            lambda params: ALTERNATIVE_CHOICES["less" if params.p_hat > params.p0 else "greater"]
        ),
        "That counts a difference in either direction. Is that what the question asks?": "p ≠ p₀",
        "The hypothesis that gives $p$ one value is the null hypothesis.": "p = p₀",
        r"Hypotheses are about the parameter. We know $\hat p$, so it needs no test.": "p̂ ≠ p₀",
    },
)

HYPOTHESES = ProblemTemplate(
    slug="hypotheses",
    title="State the hypotheses",
    section="One side or two",
    parameter_space=combine_scenarios(
        size=SAMPLE_SIZES, shift=OneOf(-1.7, 1.4), alternative=ALTERNATIVES
    ),
    derive=derive_sample,
    statement=lambda params: (
        f"A researcher asks whether the proportion of {params.units} that {params.outcome} "
        f"{COMPARISONS[params.alternative]} {params.p0:.0%}. She then takes a random sample of "
        f"{params.size}, of which {params.count} {params.outcome}. Set up her test."
    ),
    answers=[
        AnswerTemplate(
            "The null value $p_0$",
            expected=lambda params: params.p0,
            mistakes={
                "That comes from the sample. Hypotheses are stated before the data are seen.": (
                    lambda params: params.p_hat
                ),
                "The null value is not always a half. It is the value in the question.": (
                    lambda params: None if params.p0 == 0.5 else 0.5
                ),
            },
            decimals=2,
            absolute_tolerance=0.001,
        ),
        ALTERNATIVE_ANSWER,
    ],
    steps=lambda params: [
        f"The question compares $p$ with {params.p0:.0%}, so $p_0 = {params.p0:.2f}$.",
        f'It asks whether $p$ "{COMPARISONS[params.alternative]}" that value, so we test '
        f"{format_hypotheses(params)}.",
        rf"The sample proportion, $\hat p = {params.p_hat:g}$, is not used in either hypothesis.",
    ],
)


def derive_test_conditions(params: Params) -> dict[str, Any]:
    min_expected_count = round(params.size * min(params.p0, 1 - params.p0), 2)
    population_size = params.size * params.population_ratio
    is_violated = {
        "Random": not params.is_random,
        "Independent": params.size > population_size / 10,
        "Large counts": min_expected_count < 10,
    }
    return derive_sample(params) | {
        "min_expected_count": min_expected_count,
        "population_size": population_size,
        "violations": [name for name in is_violated if is_violated[name]],
    }


CONDITIONS = ProblemTemplate(
    slug="conditions",
    title="Check the conditions",
    section="Conditions for the normal approximation",
    parameter_space=combine_scenarios(
        size=OneOf(20, 40, 60, 80, 120),
        shift=1.5,
        population_ratio=OneOf(4, 50, 200),
        is_random=OneOf(0, 1),
    ),
    derive=derive_test_conditions,
    constraint=lambda params: (
        len(params.violations) <= 1
        and params.min_expected_count != 10
        and params.count < params.size
    ),
    statement=lambda params: (
        f"From a list of {params.population_size:,} {params.units}, a researcher takes "
        + (
            f"{params.size} at random"
            if params.is_random
            else f"the {params.size} that are easiest to reach"
        )
        + f", without replacement. Of these, {params.count} {params.outcome}. "
        f"She plans a z-test of $H_0: p = {params.p0}$. Check its conditions."
    ),
    answers=[
        AnswerTemplate(
            "The smaller of the two counts in the large counts condition",
            expected=lambda params: params.min_expected_count,
            mistakes={
                "That count was observed. A test checks the counts that $H_0$ expects.": (
                    lambda params: min(params.count, params.size - params.count)
                ),
                "That is one of the counts. Check both successes and failures.": (
                    lambda params: (
                        None if params.p0 == 0.5 else params.size - params.min_expected_count
                    )
                ),
            },
            decimals=1,
        ),
        AnswerTemplate(
            "The condition that fails",
            expected=lambda params: params.violations[0] if params.violations else "None",
            choices=["Random", "Independent", "Large counts", "None"],
            mistakes={
                "That condition is about how the sample was chosen, not about its size.": "Random",
                "For that one, compare the sample with 10% of the population.": "Independent",
                "For that one, compare the expected counts with 10.": "Large counts",
                "Check all three: the selection, the population's size and the counts.": "None",
            },
        ),
    ],
    steps=lambda params: [
        f"**Random.** The sample {'is' if params.is_random else 'is not'} chosen at random.",
        f"**Independent.** The sample is {params.size / params.population_size:.1%} of the "
        "population, and the limit is 10%.",
        rf"**Large counts.** $H_0$ expects ${params.size} \times {params.p0} = "
        rf"{params.size * params.p0:.1f}$ successes and ${params.size} \times {1 - params.p0:g} = "
        f"{params.size * (1 - params.p0):.1f}$ failures. Both must be at least 10.",
        f"So the {params.violations[0].lower()} condition fails."
        if params.violations
        else "So all three hold.",
    ],
)


def derive_z_score(params: Params) -> dict[str, Any]:
    sample = derive_sample(params)
    difference = sample["p_hat"] - params.p0
    se = compute_standard_error(params.p0, params.size)
    return sample | {"se": se, "z": difference / se, "z_from_rounded_se": difference / round(se, 4)}


def format_z_steps(params: Params) -> list[str]:
    return [
        rf"The sample proportion is $\hat p = {params.count} / {params.size} = {params.p_hat:g}$.",
        rf"Under $H_0$, $\text{{SE}}_0 = {format_standard_error(params.p0, params.size)}$.",
        f"So $z = ({params.p_hat:g} - {params.p0}) / {params.se:.4f} = {params.z:.2f}$.",
    ]


SAMPLE_SE_HINT = r"That uses $\hat p$ in the standard error. A test supposes that $H_0$ is true."
Z_ANSWER = AnswerTemplate(
    "The z-score",
    expected=lambda params: params.z,
    mistakes={
        "Check the sign. A z-score is positive when the sample is above $p_0$.": lambda params: (
            -params.z
        ),
        SAMPLE_SE_HINT: lambda params: (
            (params.p_hat - params.p0) / compute_standard_error(params.p_hat, params.size)
        ),
        "That divides by the variance. A standard error is its square root.": lambda params: (
            params.z / params.se
        ),
    },
    decimals=2,
)

Z_STATISTIC = ProblemTemplate(
    slug="z-statistic",
    title="The standard error and the z-score",
    section="The z-score and the p-value",
    parameter_space=combine_scenarios(size=SAMPLE_SIZES, shift=SHIFTS),
    derive=derive_z_score,
    constraint=lambda params: is_rounding_stable(params.z, params.z_from_rounded_se, decimals=2),
    statement=lambda params: (
        f"{describe_sample(params)} Find the z-score for a test of $H_0: p = {params.p0}$."
    ),
    answers=[
        AnswerTemplate(
            "The standard error",
            expected=lambda params: params.se,
            mistakes={
                SAMPLE_SE_HINT: lambda params: compute_standard_error(params.p_hat, params.size),
                "That is the variance. One step remains.": lambda params: params.se**2,
                "That is the standard deviation of the count, not of the proportion.": (
                    lambda params: params.se * params.size
                ),
            },
            decimals=4,
        ),
        Z_ANSWER,
    ],
    steps=format_z_steps,
)


def format_pvalue_step(params: Params) -> str:
    area = f"{get_tabulated_cdf(abs(params.z)):.4f}"
    pvalue = compute_pvalue(params.z, params.alternative, get_tabulated_cdf)
    if params.alternative == "two-sided":
        region, expression = "both tails", rf"2 \times (1 - {area}) = "
    else:
        side = "right" if params.alternative == "greater" else "left"
        region = f"the area to the {side} of ${params.z:.2f}$"
        expression = f"1 - {area} = " if pvalue < 0.5 else ""
    return (
        f"The table gives {area} to the left of {abs(params.z):.2f}, and the curve is symmetric. "
        f"For this $H_1$ we need {region}: ${expression}{pvalue:.4f}$. "
        f"The p-value is {params.pvalue:.3f}."
    )


def format_decision(params: Params) -> str:
    if params.pvalue <= params.alpha:
        return rf"The p-value is below $\alpha = {params.alpha}$, so we reject $H_0$."
    return rf"The p-value is above $\alpha = {params.alpha}$, so we fail to reject $H_0$."


def is_pvalue_stable(params: Params) -> bool:
    """Return whether a z-table gives the p-value to 3 decimals, and it is not close to alpha."""
    table_pvalue = compute_pvalue(params.z, params.alternative, get_tabulated_cdf)
    return (
        is_rounding_stable(params.pvalue, table_pvalue, decimals=3)
        and abs(params.pvalue - params.alpha) > MIN_ALPHA_GAP
    )


ONE_TAIL_HINT = "That is one tail. Which results does this $H_1$ count as extreme?"
TWO_TAILS_HINT = "That counts two tails. Which results does this $H_1$ count as extreme?"
PVALUE_ANSWER = AnswerTemplate(
    "The p-value",
    expected=lambda params: params.pvalue,
    mistakes={
        ONE_TAIL_HINT: lambda params: (
            params.pvalue / 2 if params.alternative == "two-sided" else None
        ),
        TWO_TAILS_HINT: lambda params: (
            None if params.alternative == "two-sided" else compute_pvalue(params.z, "two-sided")
        ),
        "That is the area on the other side of $z$. Sketch the curve, and shade the results that "
        "favour $H_1$.": lambda params: (
            1 - (params.pvalue / 2 if params.alternative == "two-sided" else params.pvalue)
        ),
    },
)
DECISION_ANSWER = AnswerTemplate(
    "The decision",
    expected=lambda params: REJECT if params.pvalue <= params.alpha else FAIL_TO_REJECT,
    choices=[REJECT, FAIL_TO_REJECT, ACCEPT],
    mistakes={
        r"A large p-value is not evidence against $H_0$. Compare it with this $\alpha$.": REJECT,
        r"A small p-value is not support for $H_0$. Compare it with this $\alpha$.": FAIL_TO_REJECT,
        "A test never shows that $H_0$ is true. It may have had little power.": ACCEPT,
    },
)

PVALUE = ProblemTemplate(
    slug="p-value",
    title="From a z-score to a decision",
    section="One side or two",
    parameter_space={
        "z": OneOf(hundredths(-280, -110, 7), hundredths(110, 280, 7)),
        "p0": OneOf(0.2, 0.5, 0.7),
        "alternative": ALTERNATIVES,
        "alpha": ALPHAS,
    },
    derive=lambda params: {"pvalue": compute_pvalue(params.z, params.alternative)},
    # Samples on the side opposite to H1 occur at one alpha only, so that they are a minority.
    constraint=lambda params: (
        is_pvalue_stable(params) and (params.pvalue < 0.5 or params.alpha == 0.05)
    ),
    statement=lambda params: (
        f"A test of {format_hypotheses(params)} gives $z = {params.z:.2f}$. "
        rf"Find the p-value, and decide at $\alpha = {params.alpha}$.{format_z_table(params.z)}"
    ),
    answers=[PVALUE_ANSWER, DECISION_ANSWER],
    steps=lambda params: [format_pvalue_step(params), format_decision(params)],
)


def derive_z_test(params: Params) -> dict[str, Any]:
    sample = derive_z_score(params)
    return sample | {"pvalue": compute_pvalue(sample["z"], params.alternative)}


Z_TEST = ProblemTemplate(
    slug="z-test",
    title="A whole z-test",
    section="A worked example: a poll",
    parameter_space=combine_scenarios(
        size=SAMPLE_SIZES, shift=SHIFTS, alternative=ALTERNATIVES, alpha=OneOf(0.01, 0.05)
    ),
    derive=derive_z_test,
    constraint=lambda params: (
        params.pvalue < 0.5
        and is_rounding_stable(params.z, params.z_from_rounded_se, decimals=2)
        and is_pvalue_stable(params)
    ),
    statement=lambda params: (
        f"{describe_sample(params)} The sample is under 10% of the population. "
        f"Is there evidence, at the {params.alpha:.0%} level, that the population proportion "
        f"{COMPARISONS[params.alternative]} {params.p0}?{format_z_table(params.z)}"
    ),
    answers=[
        ALTERNATIVE_ANSWER,
        AnswerTemplate(
            "The expected count $n p_0$, for the large counts condition",
            expected=lambda params: params.size * params.p0,
            mistakes={
                "That count was observed. What count does $H_0$ expect?": lambda params: (
                    params.count
                ),
            },
            decimals=1,
        ),
        Z_ANSWER,
        PVALUE_ANSWER,
        DECISION_ANSWER,
    ],
    steps=lambda params: [
        f"**State the hypotheses.** {describe_parameter(params)} We test "
        f"{format_hypotheses(params)}.",
        "**Check the conditions.** The sample is random, and under 10% of the population. The "
        rf"expected counts are ${params.size} \times {params.p0} = {params.size * params.p0:.1f}$ "
        rf"and ${params.size} \times {1 - params.p0:g} = {params.size * (1 - params.p0):.1f}$. "
        "Both are at least 10.",
        " ".join(["**Compute the test statistic.**", *format_z_steps(params)]),
        f"**Find the p-value.** {format_pvalue_step(params)}",
        f"**Conclude in context.** {format_decision(params)} There is "
        f"{'evidence' if params.pvalue <= params.alpha else 'not enough evidence'} "
        f"that the proportion of {params.units} that {params.outcome} "
        f"{COMPARISONS[params.alternative]} {params.p0}.",
    ],
)

PVALUE_QUESTION = MultipleChoice(
    "If $p = {p0}$, the probability of a result at least this extreme is {pvalue}.",
    {
        "That reverses the condition. A probability for a hypothesis needs a prior.": (
            "Given a result as extreme as this one, the probability that $p = {p0}$ is {pvalue}."
        ),
        "Any single count is improbable. A p-value adds up more than one count.": (
            "If $p = {p0}$, the probability of exactly the observed count is {pvalue}."
        ),
        'To say "by chance alone" is to say that $H_0$ is true. A p-value supposes that, so it '
        "cannot also say how probable that is.": (
            "The probability that this result was produced by chance alone is {pvalue}."
        ),
    },
)

INTERPRET_PVALUE = ProblemTemplate(
    slug="interpret-p-value",
    title="Interpret a p-value",
    section="What a p-value does not say",
    parameter_space=combine_scenarios(
        pvalue=OneOf(0.004, 0.018, 0.032, 0.073, 0.14, 0.41),
        alternative=ALTERNATIVES,
        alpha=0.05,
        rotation=range(4),  # The index of the correct option.
    ),
    statement=lambda params: (
        f"{describe_parameter(params)} A test of {format_hypotheses(params)}, at the 5% level, "
        f"gives a p-value of {params.pvalue}. {PVALUE_QUESTION.format_options(params)}"
    ),
    answers=[PVALUE_QUESTION.build_answer(), DECISION_ANSWER],
    steps=lambda params: [
        f"A p-value supposes that $H_0$ is true, here that $p = {params.p0}$. "
        "So it is a probability of data, and not of a hypothesis.",
        f"The {params.pvalue} includes the observed result and every more extreme one. "
        f"That is statement {PVALUE_QUESTION.get_letter(params)}.",
        format_decision(params),
    ],
)


def derive_interval(params: Params) -> dict[str, Any]:
    sample = derive_sample(params)
    se = compute_standard_error(sample["p_hat"], params.size)
    z_star = get_critical_value((1 - params.level) / 2)
    margin = z_star * se
    low, high = sample["p_hat"] - margin, sample["p_hat"] + margin
    return sample | {"se": se, "z_star": z_star, "margin": margin, "low": low, "high": high}


def format_critical_value_step(params: Params) -> str:
    return (
        f"A {params.level:.0%} interval leaves {(1 - params.level) / 2:.3f} in each tail, "
        f"so $z^* = {params.z_star}$."
    )


ONE_SIDED_HINT = r"That critical value puts all of $\alpha$ in one tail. An interval has two."


def build_margin_answer(
    label: str, from_margin: Callable[[Params, float], float]
) -> AnswerTemplate:
    """Return an answer whose expected and mistaken values are `from_margin(params, margin)`."""
    return AnswerTemplate(
        label,
        expected=lambda params: from_margin(params, params.margin),
        mistakes={
            "That uses one standard error as the margin. The confidence level matters too.": (
                lambda params: from_margin(params, params.se)
            ),
            ONE_SIDED_HINT: lambda params: from_margin(
                params, get_critical_value(1 - params.level) * params.se
            ),
            "The margin of error is the distance from the centre to one limit. It is not the "
            "whole width.": lambda params: from_margin(params, 2 * params.margin),
        },
    )


Z_INTERVAL = ProblemTemplate(
    slug="z-interval",
    title="A confidence interval",
    section="Confidence intervals",
    parameter_space=combine_scenarios(
        size=OneOf(200, 250, 500), shift=SHIFTS, level=CONFIDENCE_LEVELS
    ),
    derive=derive_interval,
    constraint=lambda params: (
        10 <= params.count <= params.size - 10
        and is_rounding_stable(params.margin, params.z_star * round(params.se, 4), decimals=3)
    ),
    statement=lambda params: (
        f"{describe_sample(params)} Find the {params.level:.0%} z-interval for the population "
        f"proportion.{CRITICAL_VALUE_TABLE}"
    ),
    answers=[
        build_margin_answer("The margin of error", lambda params, margin: margin),
        build_margin_answer("The lower limit", lambda params, margin: params.p_hat - margin),
        build_margin_answer("The upper limit", lambda params, margin: params.p_hat + margin),
    ],
    steps=lambda params: [
        f"There are {params.count} successes and {params.size - params.count} failures, "
        "both at least 10. "
        rf"The sample proportion is $\hat p = {params.count} / {params.size} = {params.p_hat:g}$.",
        rf"An interval takes its standard error from $\hat p$: "
        f"${format_standard_error(params.p_hat, params.size)}$.",
        format_critical_value_step(params),
        rf"The margin of error is ${params.z_star} \times {params.se:.4f} = {params.margin:.3f}$.",
        f"The limits are ${params.p_hat:g} - {params.margin:.3f} = {params.low:.3f}$ and "
        f"${params.p_hat:g} + {params.margin:.3f} = {params.high:.3f}$.",
    ],
)

INTERVAL_QUESTION = MultipleChoice(
    "About {level:.0%} of intervals made by this procedure contain the true $p$.",
    {
        "A probability for this one interval needs a prior. That is a credible interval.": (
            "The probability that $p$ is between {low:.3f} and {high:.3f} is {level:.0%}."
        ),
        r"New samples vary around the true $p$, and this interval is centred on one $\hat p$.": (
            "About {level:.0%} of new samples will have a proportion from {low:.3f} to {high:.3f}."
        ),
        "The sample proportion is the centre of its own interval. What is being estimated?": (
            "About {level:.0%} of intervals made by this procedure contain their sample proportion."
        ),
    },
)

INTERPRET_INTERVAL = ProblemTemplate(
    slug="interpret-interval",
    title="Interpret a confidence interval",
    section="Confidence intervals",
    parameter_space=combine_scenarios(
        size=SAMPLE_SIZES,
        shift=0.8,
        level=CONFIDENCE_LEVELS,
        rotation=range(4),  # The index of the correct option.
    ),
    derive=derive_interval,
    statement=lambda params: (
        f"{describe_sample(params)} The {params.level:.0%} confidence interval for "
        f"the population proportion $p$ is {params.low:.3f} to {params.high:.3f}. "
        f"{INTERVAL_QUESTION.format_options(params)}"
    ),
    answers=[INTERVAL_QUESTION.build_answer()],
    steps=lambda params: [
        f"The parameter $p$ is fixed. The limits, here {params.low:.3f} and {params.high:.3f}, "
        "change from sample to sample.",
        f"So the {params.level:.0%} describes the procedure: how often its intervals contain $p$. "
        f"That is statement {INTERVAL_QUESTION.get_letter(params)}.",
    ],
)


def compute_sample_size(z_star: float, margin: float, planning_p: float) -> float:
    return (z_star / margin) ** 2 * planning_p * (1 - planning_p)


def derive_sample_size(params: Params) -> dict[str, Any]:
    planning_p = params.p0 if params.has_estimate else 0.5
    z_star = get_critical_value((1 - params.level) / 2)
    one_sided_z_star = get_critical_value(1 - params.level)
    unrounded_z_star = NormalDist().inv_cdf((1 + params.level) / 2)
    return {
        "planning_p": planning_p,
        "z_star": z_star,
        "size": compute_sample_size(z_star, params.margin, planning_p),
        "max_size": compute_sample_size(z_star, params.margin, planning_p=0.5),
        "one_sided_size": compute_sample_size(one_sided_z_star, params.margin, planning_p),
        "unrounded_z_size": compute_sample_size(unrounded_z_star, params.margin, planning_p),
    }


SAMPLE_SIZE = ProblemTemplate(
    slug="sample-size",
    title="The sample size for a margin of error",
    section="Sample size for a margin of error",
    parameter_space=combine_scenarios(
        margin=OneOf(0.02, 0.025, 0.03, 0.04, 0.05),
        level=CONFIDENCE_LEVELS,
        has_estimate=OneOf(0, 1),
    ),
    derive=derive_sample_size,
    # Rounding z* or an intermediate result must not change the sample size.
    constraint=lambda params: (
        0.05 < params.size % 1 < 0.95 and ceil(params.size) == ceil(params.unrounded_z_size)
    ),
    statement=lambda params: (
        f"You want to estimate the proportion of {params.units} that {params.outcome}, "
        f"with a margin of error of at most {params.margin} at {params.level:.0%} confidence. "
        + (
            f"An earlier study suggests {params.p0}."
            if params.has_estimate
            else "You have no estimate yet."
        )
        + f" What is the smallest sample size that you can plan for?{CRITICAL_VALUE_TABLE}"
    ),
    answers=[
        AnswerTemplate(
            "The sample size",
            expected=lambda params: ceil(params.size),
            mistakes={
                "That sample gives a margin slightly above the limit. Which way should a sample "
                "size be rounded?": lambda params: floor(params.size),
                ONE_SIDED_HINT: lambda params: ceil(params.one_sided_size),
                "That is the size to use when you have no advance estimate of $p$.": (
                    lambda params: None if params.planning_p == 0.5 else ceil(params.max_size)
                ),
                "The margin falls with the square root of $n$, so solving for $n$ needs a "
                "square.": lambda params: ceil(params.size * params.margin / params.z_star),
            },
            decimals=0,
        )
    ],
    steps=lambda params: [
        format_critical_value_step(params),
        f"The advance estimate is $p^* = {params.p0}$."
        if params.has_estimate
        else "With no advance estimate, use $p^* = 0.5$, which gives the largest $n$.",
        rf"Then $n = ({params.z_star} / {params.margin})^2 \times {params.planning_p} \times "
        f"{1 - params.planning_p:g} = {params.size:.2f}$.",
        f"Round up, to {ceil(params.size)}. A smaller sample would exceed the margin.",
    ],
)


def classify_error(is_rejected: bool, is_null_true: bool) -> str:
    if is_rejected != is_null_true:
        return "No error"
    return "A type I error" if is_rejected else "A type II error"


ERROR_TYPES = ProblemTemplate(
    slug="error-types",
    title="Type I and type II errors",
    section="Two kinds of error",
    parameter_space=combine_scenarios(
        alternative="greater",
        alpha=OneOf(0.01, 0.05),
        power=OneOf(0.64, 0.72, 0.85),
        pvalue=OneOf(0.002, 0.007, 0.03, 0.12, 0.26),
        is_null_true=OneOf(0, 1),
    ),
    derive=lambda params: {
        "alternative_p": round(params.p0 + 0.05, 2),
        "error_rate": params.alpha if params.is_null_true else 1 - params.power,
        "error_type": classify_error(params.pvalue <= params.alpha, bool(params.is_null_true)),
    },
    statement=lambda params: (
        f"{describe_parameter(params)} A study tests {format_hypotheses(params)} at "
        rf"$\alpha = {params.alpha}$. Its power at $p = {params.alternative_p}$ is {params.power}. "
        f"It gets a p-value of {params.pvalue}. Unknown to the researchers, the true $p$ is "
        f"{params.p0 if params.is_null_true else params.alternative_p}."
    ),
    answers=[
        AnswerTemplate(
            "The error in this study's decision",
            expected=lambda params: params.error_type,
            choices=["A type I error", "A type II error", "No error"],
            mistakes={
                "That is a false positive. Was $H_0$ both rejected and true?": "A type I error",
                "That is a false negative. Was $H_0$ both false and not rejected?": (
                    "A type II error"
                ),
                "Find the decision from the p-value. Then compare it with the truth.": "No error",
            },
        ),
        AnswerTemplate(
            "The probability that a new study of this design decides wrongly, at the true $p$",
            expected=lambda params: params.error_rate,
            mistakes={
                "That is the rate of the other kind of error. Is $H_0$ true here?": (
                    lambda params: 1 - params.power if params.is_null_true else params.alpha
                ),
                "Power is the probability of a correct decision when $H_0$ is false.": (
                    lambda params: params.power
                ),
                "A p-value describes one sample. An error rate belongs to the design.": (
                    lambda params: params.pvalue
                ),
            },
            decimals=2,
            absolute_tolerance=0.001,
        ),
    ],
    steps=lambda params: [
        format_decision(params),
        f"In fact $H_0$ is {'true' if params.is_null_true else 'false'}, so the study makes "
        f"{params.error_type[0].lower()}{params.error_type[1:]}.",
        rf"When $H_0$ is true, only a type I error is possible. Its probability is about "
        rf"$\alpha = {params.alpha:.2f}$."
        if params.is_null_true
        else "When $H_0$ is false, only a type II error is possible. Its probability is 1 minus "
        rf"the power: $\beta = 1 - {params.power} = {params.error_rate:.2f}$.",
    ],
)


ONE_SIDED_Z_STAR = get_critical_value(tail_area=0.05)


def derive_power(params: Params) -> dict[str, Any]:
    null_se = compute_standard_error(params.p0, params.size)
    true_p = round(params.p0 + params.effect, 2)
    true_se = compute_standard_error(true_p, params.size)
    critical_p_hat = params.p0 + ONE_SIDED_Z_STAR * null_se
    z = (round(critical_p_hat, 3) - true_p) / round(true_se, 4)
    return {
        "null_se": null_se,
        "true_p": true_p,
        "true_se": true_se,
        "critical_p_hat": critical_p_hat,
        "z": z,
        "unrounded_z": (critical_p_hat - true_p) / true_se,
        "power": normal_cdf((true_p - critical_p_hat) / true_se),
    }


POWER = ProblemTemplate(
    slug="power",
    title="Power and the type II error rate",
    section="Two kinds of error",
    parameter_space=combine_scenarios(
        size=range(150, 650, 50), effect=hundredths(3, 9), alternative="greater"
    ),
    derive=derive_power,
    constraint=lambda params: (
        0.2 < params.power < 0.92
        and abs(params.z) > 0.1
        and is_rounding_stable(
            params.critical_p_hat,
            params.p0 + ONE_SIDED_Z_STAR * round(params.null_se, 4),
            decimals=3,
        )
        and is_rounding_stable(params.power, get_tabulated_cdf(-params.z), decimals=2)
        and format_z_table(params.z) == format_z_table(params.unrounded_z)
    ),
    statement=lambda params: (
        f"{describe_parameter(params)} A random sample of {params.size} will test "
        f"{format_hypotheses(params)} at the 5% level, where $z^* = 1.645$. "
        f"Suppose that the true $p$ is {params.true_p}.{format_z_table(params.z)}"
    ),
    answers=[
        AnswerTemplate(
            r"The smallest $\hat p$ that rejects $H_0$",
            expected=lambda params: params.critical_p_hat,
            mistakes={
                "The rejection region comes from $H_0$. The test does not know the true $p$.": (
                    lambda params: params.true_p + ONE_SIDED_Z_STAR * params.true_se
                ),
                "That is the distance from $p_0$, not the sample proportion itself.": (
                    lambda params: params.critical_p_hat - params.p0
                ),
            },
        ),
        AnswerTemplate(
            "The power",
            expected=lambda params: params.power,
            mistakes={
                "That is the probability of failing to reject $H_0$.": lambda params: (
                    1 - params.power
                ),
                r"That is $1 - \alpha$, which supposes $H_0$. Power depends on the true $p$.": 0.95,
            },
            decimals=2,
        ),
        AnswerTemplate(
            r"The type II error rate $\beta$",
            expected=lambda params: 1 - params.power,
            mistakes={
                "That is the probability of rejecting $H_0$, which is correct here.": (
                    lambda params: params.power
                ),
                "That is the type I error rate, which applies when $H_0$ is true.": 0.05,
            },
            decimals=2,
        ),
    ],
    steps=lambda params: [
        f"Under $H_0$, the standard error is ${format_standard_error(params.p0, params.size)}$.",
        rf"The test rejects from $\hat p = {params.p0} + 1.645 \times {params.null_se:.4f} = "
        f"{params.critical_p_hat:.3f}$.",
        "At the true $p$, "
        f"the standard error is ${format_standard_error(params.true_p, params.size)}$. "
        f"So $z = ({params.critical_p_hat:.3f} - {params.true_p}) / {params.true_se:.4f} = "
        f"{params.z:.2f}$.",
        "The power is the area to the right of $z$. "
        + (
            f"By symmetry, that is the area to the left of {-params.z:.2f}, "
            f"which is {get_tabulated_cdf(-params.z):.4f}, or {params.power:.2f}."
            if params.z < 0
            else f"That is $1 - {get_tabulated_cdf(params.z):.4f} = {params.power:.2f}$."
        ),
        rf"So $\beta = 1 - {params.power:.2f} = {1 - params.power:.2f}$.",
    ],
)


def derive_exact_test(params: Params) -> dict[str, Any]:
    success_count = params.size - params.failure_count
    pmf = {
        k: comb(params.size, k) / 2**params.size for k in range(params.size - 5, params.size + 1)
    }
    tail_pmf = [probability for k, probability in pmf.items() if k >= success_count]
    tail_count = 2 if params.alternative == "two-sided" else 1
    return {
        "count": success_count,
        "pmf": pmf,
        "tail_pmf": tail_pmf,
        "rounded_tail_area": sum(round(probability, 4) for probability in tail_pmf),
        "tail_count": tail_count,
        "pvalue": tail_count * sum(tail_pmf),
    }


EXACT_TEST = ProblemTemplate(
    slug="exact-test",
    title="The exact binomial test",
    section="The exact binomial test",
    parameter_space={
        "scenario": SYMMETRIC_SCENARIOS,
        "size": range(7, 15),
        "failure_count": range(1, 5),
        "alternative": OneOf("greater", "two-sided"),
        "p0": 0.5,
        "alpha": 0.05,
    },
    derive=derive_exact_test,
    constraint=lambda params: (
        params.pvalue < 0.4
        and abs(params.pvalue - params.alpha) > MIN_ALPHA_GAP
        and is_rounding_stable(
            params.pvalue, params.tail_count * params.rounded_tail_area, decimals=3
        )
    ),
    statement=lambda params: (
        f"{params.scenario.format(**vars(params))} Use the exact binomial test of "
        f"{format_hypotheses(params)}, at the 5% level. The table gives the highest counts."
        + format_table(
            {
                "Count": params.pmf.keys(),
                "Probability under $H_0$": [f"{mass:.4f}" for mass in params.pmf.values()],
            }
        )
    ),
    answers=[
        AnswerTemplate(
            "The p-value",
            expected=lambda params: params.pvalue,
            mistakes={
                'That omits the observed count. "At least as extreme" includes it.': (
                    lambda params: params.tail_count * sum(params.tail_pmf[1:])
                ),
                "That is the probability of one count. A p-value includes the more extreme "
                "counts.": lambda params: params.tail_pmf[0],
                ONE_TAIL_HINT: lambda params: params.pvalue / 2 if params.tail_count == 2 else None,
                TWO_TAILS_HINT: lambda params: (
                    params.pvalue * 2 if params.tail_count == 1 else None
                ),
            },
        ),
        DECISION_ANSWER,
    ],
    steps=lambda params: [
        f"The upper tail is {params.count} or more: "
        f"${' + '.join(f'{probability:.4f}' for probability in params.tail_pmf)} = "
        f"{params.rounded_tail_area:.4f}$.",
        f"A count of {params.failure_count} or fewer is equally extreme, and equally probable. "
        rf"So the p-value is $2 \times {params.rounded_tail_area:.4f} = {params.pvalue:.3f}$."
        if params.tail_count == 2
        else f"Only high counts favour this $H_1$, so the p-value is {params.pvalue:.3f}.",
        format_decision(params),
    ],
)

TEMPLATES = [
    HYPOTHESES,
    Z_STATISTIC,
    PVALUE,
    CONDITIONS,
    Z_INTERVAL,
    INTERPRET_INTERVAL,
    SAMPLE_SIZE,
    Z_TEST,
    ERROR_TYPES,
    POWER,
    EXACT_TEST,
    INTERPRET_PVALUE,
]
