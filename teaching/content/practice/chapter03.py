"""Practice problems for chapter 3: the Beta distribution as a conjugate prior and posterior.

A sample has `count` successes in `size` trials. `setting` is the word problem's scenario, which
the imported `describe_*` functions read. `hundredths` is a `range` divided by 100.
"""

from math import sqrt
from typing import Any

from scipy import stats

from lib import Beta
from teaching.bank import hundredths
from teaching.content.practice.statements import (
    TRIAL_SCENARIOS,
    describe_parameter,
    describe_sample,
    format_table,
)
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate

CUMULATIVE_PROBABILITIES = [0.025, 0.05, 0.1, 0.2, 0.8, 0.9, 0.95, 0.975]


def derive_summaries(params: Params) -> dict[str, Any]:
    distribution = Beta(params.a, params.b)
    return {"mean": distribution.mean(), "mode": distribution.mode(), "sd": distribution.std()}


def describe_posterior(params: Params) -> str:
    return f"{describe_parameter(params)} The posterior of $p$ is Beta({params.a}, {params.b})."


def format_mean_step(params: Params) -> str:
    return f"The mean is $a / (a + b) = {params.a} / {params.a + params.b} = {params.mean:.4f}$."


def format_sd_step(params: Params) -> str:
    return (
        r"For the sd, divide $\text{mean} \times (1 - \text{mean})$ by $a + b + 1$, "
        rf"and take the square root: $\sqrt{{{params.mean:.4f} \times {1 - params.mean:.4f} / "
        f"{params.a + params.b + 1}}} = {params.sd:.4f}$."
    )


DENSITY = ProblemTemplate(
    slug="density",
    title="From density to probability",
    section="From bars to a curve",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "a": range(4, 13),
        "b": range(4, 13),
        "p": hundredths(30, 75, 5),
        "width": OneOf(0.01, 0.02, 0.04),
    },
    derive=lambda params: {
        "density": round(float(Beta(params.a, params.b).pdf(params.p)), 2),
        "low": params.p - params.width / 2,
        "high": params.p + params.width / 2,
    },
    constraint=lambda params: params.density > 0.5,
    statement=lambda params: (
        f"{describe_posterior(params)} The density at $p = {params.p}$ is {params.density}, "
        "and the curve is nearly straight near that value."
    ),
    answers=[
        AnswerTemplate(
            lambda params: (
                f"The approximate probability that $p$ is between {params.low:g} and "
                f"{params.high:g}"
            ),
            expected=lambda params: params.density * params.width,
            mistakes={
                "That is the height of the curve. Probability is area.": lambda params: (
                    params.density
                ),
                "That uses half of the range. Its width runs from one end to the other.": (
                    lambda params: params.density * params.width / 2
                ),
                "That divides by the width. An area is height times width.": (
                    lambda params: params.density / params.width
                ),
            },
        ),
        AnswerTemplate(
            lambda params: f"The probability that $p$ is exactly {params.p}",
            expected=0,
            mistakes={
                "A density is not a probability. How wide is a single value?": lambda params: (
                    params.density
                ),
                "That is the probability of a narrow range. How wide is a single value?": (
                    lambda params: params.density * params.width
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"The width of the range is ${params.high:g} - {params.low:g} = {params.width}$.",
        "Probability is area, which is close to the height in the middle times the width: "
        rf"${params.density} \times {params.width} = {params.density * params.width:g}$.",
        rf"A single value has no width, so its probability is ${params.density} \times 0 = 0$.",
    ],
)

BETA_UPDATE = ProblemTemplate(
    slug="beta-update",
    title="Update a Beta prior",
    section="Why the counts just add",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "a": range(3, 9),
        "b": range(2, 9),
        "size": range(15, 45, 5),
        "count": range(4, 32, 3),
    },
    derive=lambda params: {"failure_count": params.size - params.count},
    constraint=lambda params: params.failure_count > 1,
    statement=lambda params: (
        f"{describe_parameter(params)} Your prior is Beta({params.a}, {params.b}). "
        f"{describe_sample(params)} Find the posterior, Beta($a$, $b$)."
    ),
    answers=[
        AnswerTemplate(
            "The posterior's $a$",
            expected=lambda params: params.a + params.count,
            mistakes={
                "That adds the failures. They belong to $b$.": lambda params: (
                    params.a + params.failure_count
                ),
                "That is the exponent of $p$. The shape parameter is different by 1.": (
                    lambda params: params.a + params.count - 1
                ),
                "That starts from the uniform prior. Use the prior that is given.": (
                    lambda params: 1 + params.count
                ),
            },
            decimals=0,
        ),
        AnswerTemplate(
            "The posterior's $b$",
            expected=lambda params: params.b + params.failure_count,
            mistakes={
                "That adds all the trials. Only the failures belong to $b$.": (
                    lambda params: params.b + params.size
                ),
                "That adds the successes. They belong to $a$.": lambda params: (
                    params.b + params.count
                ),
                "That counts only the data. Include the prior.": lambda params: (
                    params.failure_count
                ),
            },
            decimals=0,
        ),
    ],
    steps=lambda params: [
        f"There are {params.count} successes and "
        f"${params.size} - {params.count} = {params.failure_count}$ failures.",
        f"Add the successes to $a$: ${params.a} + {params.count} = {params.a + params.count}$.",
        "Add the failures to $b$: "
        f"${params.b} + {params.failure_count} = {params.b + params.failure_count}$.",
    ],
)

BETA_SUMMARIES = ProblemTemplate(
    slug="beta-summaries",
    title="The mean, mode and sd of a Beta",
    section="Centre and spread",
    parameter_space={"setting": TRIAL_SCENARIOS, "a": range(2, 16), "b": range(2, 16)},
    derive=derive_summaries,
    statement=describe_posterior,
    answers=[
        AnswerTemplate(
            "The posterior mean",
            expected=lambda params: params.mean,
            mistakes={
                "That is the mode, the top of the peak.": lambda params: params.mode,
                "That divides $a$ by $b$. Divide by their sum.": lambda params: params.a / params.b,
                "That is the mean probability of a failure.": lambda params: 1 - params.mean,
            },
        ),
        AnswerTemplate(
            "The posterior mode",
            expected=lambda params: params.mode,
            mistakes={
                "That is the mean. The mode uses the exponents, $a - 1$ and $b - 1$.": (
                    lambda params: params.mean
                ),
                "Subtract 1 from both shape parameters in the denominator too.": (
                    lambda params: (params.a - 1) / (params.a + params.b)
                ),
            },
        ),
        AnswerTemplate(
            "The standard deviation",
            expected=lambda params: params.sd,
            mistakes={
                "That is the square of the standard deviation. Take the square root.": (
                    lambda params: params.sd**2
                ),
                "That divides by $a + b$. Check the denominator in the formula.": (
                    lambda params: sqrt(params.mean * (1 - params.mean) / (params.a + params.b))
                ),
            },
        ),
    ],
    steps=lambda params: [
        format_mean_step(params),
        f"The mode is $(a - 1) / (a + b - 2) = {params.a - 1} / {params.a + params.b - 2} = "
        f"{params.mode:.3f}$.",
        format_sd_step(params),
    ],
)


def build_bound_answer(label: str, sign: int) -> AnswerTemplate:
    """Return the answer for the mean plus `sign` times two standard deviations."""
    return AnswerTemplate(
        label,
        expected=lambda params: params.mean + sign * 2 * params.sd,
        mistakes={
            "That is one standard deviation from the mean, which holds much less than 95%.": (
                lambda params: params.mean + sign * params.sd
            ),
            "That uses the square of the standard deviation. Take the square root.": (
                lambda params: params.mean + sign * 2 * params.sd**2
            ),
        },
        # This also accepts a multiplier of 1.96, and the exact equal-tailed interval.
        absolute_tolerance=0.007,
    )


APPROXIMATE_INTERVAL = ProblemTemplate(
    slug="approximate-interval",
    title="A credible interval from the sd",
    section="Watching a posterior form",
    parameter_space={"setting": TRIAL_SCENARIOS, "a": range(41, 130, 7), "b": range(41, 130, 9)},
    derive=derive_summaries,
    statement=lambda params: (
        f"{describe_posterior(params)} The curve is bell-shaped. "
        "Use its mean and standard deviation to find an approximate 95% credible interval."
    ),
    answers=[
        build_bound_answer("The lower end", sign=-1),
        build_bound_answer("The upper end", sign=1),
    ],
    steps=lambda params: [
        format_mean_step(params),
        format_sd_step(params),
        "About 95% of a bell's area is within two standard deviations of its mean. The ends are "
        rf"${params.mean:.4f} - 2 \times {params.sd:.4f} = {params.mean - 2 * params.sd:.3f}$ and "
        rf"${params.mean:.4f} + 2 \times {params.sd:.4f} = {params.mean + 2 * params.sd:.3f}$.",
    ],
)


def derive_prior_weight(params: Params) -> dict[str, float]:
    prior_weight = params.concentration / (params.concentration + params.size)
    p_hat = params.count / params.size
    return {
        "a": params.prior_mean * params.concentration,
        "prior_weight": prior_weight,
        "p_hat": p_hat,
        "mean": prior_weight * params.prior_mean + (1 - prior_weight) * p_hat,
    }


PRIOR_WEIGHT = ProblemTemplate(
    slug="prior-weight",
    title="The weight of the prior",
    section="How much the prior matters",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "prior_mean": OneOf(0.2, 0.3, 0.4, 0.6, 0.7, 0.8),
        "concentration": OneOf(10, 20, 30, 60),
        "size": OneOf(25, 40, 50, 80, 100),
        "count": range(8, 80, 5),
    },
    derive=derive_prior_weight,
    constraint=lambda params: (
        params.count < params.size and 0.08 < abs(params.p_hat - params.prior_mean) < 0.3
    ),
    statement=lambda params: (
        f"{describe_parameter(params)} Your prior is a Beta distribution with mean "
        f"{params.prior_mean} and concentration {params.concentration}. {describe_sample(params)}"
    ),
    answers=[
        AnswerTemplate(
            "The prior's $a$",
            expected=lambda params: round(params.a),
            mistakes={
                "That is $b$, the pseudo-count of failures.": lambda params: (
                    params.concentration - params.a
                ),
                "That is the posterior's $a$. The prior does not use the data.": (
                    lambda params: params.a + params.count
                ),
            },
            decimals=0,
        ),
        AnswerTemplate(
            "The weight of the prior in the posterior mean",
            expected=lambda params: params.prior_weight,
            mistakes={
                "That is the weight of the data.": lambda params: 1 - params.prior_weight,
                "That divides by the trials alone. The total includes the pseudo-counts.": (
                    lambda params: params.concentration / params.size
                ),
            },
        ),
        AnswerTemplate(
            "The posterior mean",
            expected=lambda params: params.mean,
            mistakes={
                "That is the sample proportion, which ignores the prior.": lambda params: (
                    params.p_hat
                ),
                "That gives the prior and the data equal weights.": (
                    lambda params: (params.prior_mean + params.p_hat) / 2
                ),
                "That exchanges the weights of the prior and the data.": (
                    lambda params: params.prior_mean + params.p_hat - params.mean
                ),
            },
        ),
    ],
    steps=lambda params: [
        "The concentration is $a + b$, and the mean is $a / (a + b)$. "
        rf"So $a = {params.prior_mean} \times {params.concentration} = {params.a:g}$.",
        f"The prior counts for {params.concentration} trials, and the data for {params.size}. The "
        f"prior's weight is ${params.concentration} / ({params.concentration} + {params.size}) = "
        f"{params.prior_weight:.4f}$.",
        f"The sample proportion is ${params.count} / {params.size} = {params.p_hat:g}$.",
        "The posterior mean is the weighted average: "
        rf"${params.prior_weight:.4f} \times {params.prior_mean} "
        rf"+ {1 - params.prior_weight:.4f} \times {params.p_hat:g} = {params.mean:.3f}$.",
    ],
)


def derive_equal_tails(params: Params) -> dict[str, Any]:
    quantiles = stats.beta.ppf(CUMULATIVE_PROBABILITIES, params.a, params.b).round(3)
    return {
        "quantiles": dict(zip(CUMULATIVE_PROBABILITIES, quantiles, strict=True)),
        "cdf_at_low": (100 - params.level) / 200,
        "cdf_at_high": (100 + params.level) / 200,
    }


ONE_TAIL_HINT = "That trims the whole remainder from one end. Divide it between the two tails."
CDF_HINT = "That is a cumulative probability. Give the value of $p$ that has it."

EQUAL_TAILS = ProblemTemplate(
    slug="equal-tails",
    title="Equal tails and the HDI",
    section="Two kinds of interval",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "a": range(2, 16),
        "b": range(2, 16),
        "level": OneOf(80, 90, 95),
    },
    derive=derive_equal_tails,
    constraint=lambda params: max(params.a, params.b) >= 2 * min(params.a, params.b),
    statement=lambda params: (
        f"{describe_posterior(params)} The curve is skewed, with one peak. "
        "These are some quantiles."
        + format_table({"Area below": params.quantiles.keys(), "$p$": params.quantiles.values()})
        + f"Find the {params.level}% equal-tailed interval."
    ),
    answers=[
        AnswerTemplate(
            "The lower end",
            expected=lambda params: params.quantiles[params.cdf_at_low],
            mistakes={
                ONE_TAIL_HINT: lambda params: params.quantiles[(100 - params.level) / 100],
                CDF_HINT: lambda params: params.cdf_at_low,
            },
        ),
        AnswerTemplate(
            "The upper end",
            expected=lambda params: params.quantiles[params.cdf_at_high],
            mistakes={
                ONE_TAIL_HINT: lambda params: params.quantiles[params.level / 100],
                CDF_HINT: lambda params: params.cdf_at_high,
            },
        ),
        AnswerTemplate(
            lambda params: f"Compared with this interval, the {params.level}% HDI is",
            expected="Shorter",
            choices=["Shorter", "The same", "Longer"],
            mistakes={
                "The two intervals are the same for a symmetric peak. This one is skewed.": (
                    "The same"
                ),
                "The HDI takes the highest densities first. Does it need more width or less to "
                "collect the same area?": "Longer",
            },
        ),
    ],
    steps=lambda params: [
        f"The interval leaves out {100 - params.level}%, which is {(100 - params.level) / 2:g}% in "
        f"each tail. So its ends are the {params.cdf_at_low} and {params.cdf_at_high} "
        "quantiles.",
        f"From the table, it runs from {params.quantiles[params.cdf_at_low]} to "
        f"{params.quantiles[params.cdf_at_high]}.",
        f"The HDI is the shortest range that holds {params.level}%. The curve is skewed, so the "
        "equal-tailed interval is a different range, and the HDI is shorter.",
    ],
)

RULE_OF_SUCCESSION = ProblemTemplate(
    slug="rule-of-succession",
    title="Predict the next trials",
    section="Predicting the next flips",
    parameter_space={"setting": TRIAL_SCENARIOS, "size": range(3, 13), "count": range(13)},
    derive=lambda params: {
        "p_first": (params.count + 1) / (params.size + 2),
        "p_second": (params.count + 2) / (params.size + 3),  # given that the first is a success
    },
    constraint=lambda params: params.count <= params.size,
    statement=lambda params: (
        f"{describe_parameter(params)} Start from the uniform prior, Beta(1, 1). "
        f"{describe_sample(params)}"
    ),
    answers=[
        AnswerTemplate(
            "The probability that the next trial is a success",
            expected=lambda params: params.p_first,
            mistakes={
                "That is the sample proportion, or posterior mode. A prediction averages over "
                "the whole posterior.": lambda params: params.count / params.size,
                "The uniform prior adds a pseudo-count to the failures too.": (
                    lambda params: (
                        (params.count + 1) / (params.size + 1)
                        if params.count < params.size
                        else None
                    )
                ),
            },
        ),
        AnswerTemplate(
            "The probability that the next two trials are both successes",
            expected=lambda params: params.p_first * params.p_second,
            mistakes={
                "That is the plug-in prediction, which treats $p$ as known. Update on the first "
                "success before you predict the second.": lambda params: params.p_first**2,
                "That is the probability of the second success given the first. Both must "
                "happen.": lambda params: params.p_second,
            },
        ),
    ],
    steps=lambda params: [
        f"Add the counts to the prior. The posterior is Beta({params.count + 1}, "
        f"{params.size - params.count + 1}).",
        "The probability of a success is the posterior mean: "
        f"${params.count + 1} / {params.size + 2} = {params.p_first:.4f}$.",
        f"After that success, the posterior would be Beta({params.count + 2}, "
        f"{params.size - params.count + 1}), "
        f"with mean ${params.count + 2} / {params.size + 3} = {params.p_second:.4f}$.",
        "Multiply the probability of the first success by that of the second given the first: "
        rf"${params.p_first:.4f} \times {params.p_second:.4f} = "
        f"{params.p_first * params.p_second:.3f}$.",
    ],
)

TEMPLATES = [
    DENSITY,
    BETA_UPDATE,
    BETA_SUMMARIES,
    APPROXIMATE_INTERVAL,
    PRIOR_WEIGHT,
    EQUAL_TAILS,
    RULE_OF_SUCCESSION,
]
