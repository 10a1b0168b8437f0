"""Practice problems for chapter 5: Bayes factors, the verdict and the ROPE.

The ROPE (region of practical equivalence) is p0 plus or minus an equivalence margin.
A sample has `count` successes in `size` trials, about `shift` standard errors from p0.
"""

from math import comb
from typing import Any, NamedTuple

from scipy.stats import beta, binom

from teaching.content.practice.multiple_choice import MultipleChoice
from teaching.content.practice.normal_tables import MIN_ALPHA_GAP, is_rounding_stable
from teaching.content.practice.scenarios import (
    SYMMETRIC_SCENARIOS,
    combine_scenarios,
    derive_sample,
    describe_parameter,
    describe_sample,
)
from teaching.content.practice.statements import format_table
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate


def derive_rope_probability(params: Params) -> dict[str, Any]:
    """Return the posterior CDF at five points, of which indices 1 and 3 bound the ROPE."""
    sample = derive_sample(params)
    cdf_points = [params.p0 + multiple * params.margin for multiple in range(-2, 3)]
    cdf = beta.cdf(cdf_points, 1 + sample["count"], 1 + params.size - sample["count"]).tolist()
    return sample | {"cdf_points": cdf_points, "cdf": cdf, "rope_mass": cdf[3] - cdf[1]}


ROPE_PROBABILITY = ProblemTemplate(
    slug="rope-probability",
    title="The posterior probability of the ROPE",
    section="Fair as *near enough*",
    parameter_space=combine_scenarios(
        size=OneOf(100, 200, 400), shift=OneOf(-1.2, -0.5, 0.6, 1.4), margin=OneOf(0.02, 0.03)
    ),
    derive=derive_rope_probability,
    constraint=lambda params: is_rounding_stable(
        params.rope_mass, round(params.cdf[3], 3) - round(params.cdf[1], 3), decimals=3
    ),
    statement=lambda params: (
        f"{describe_sample(params)} The claimed proportion is $p_0 = {params.p0}$, "
        f"and the equivalence margin is {params.margin}. "
        "The table comes from the posterior, with a uniform prior."
        + format_table(
            {
                "$x$": [f"{point:.2f}" for point in params.cdf_points],
                "Probability that $p$ is below $x$": [f"{area:.3f}" for area in params.cdf],
            }
        )
    ),
    answers=[
        AnswerTemplate(
            "The probability that $p$ is in the ROPE",
            expected=lambda params: params.rope_mass,
            mistakes={
                "That includes the values below the ROPE. It has two limits.": lambda params: (
                    params.cdf[3]
                ),
                "That is the probability that $p$ is outside the ROPE.": lambda params: (
                    1 - params.rope_mass
                ),
                "The ROPE extends on both sides of $p_0$.": lambda params: (
                    params.cdf[3] - params.cdf[2]
                ),
                "That region is too wide. The ROPE extends by one margin on each side.": (
                    lambda params: params.cdf[4] - params.cdf[0]
                ),
            },
        )
    ],
    steps=lambda params: [
        f"The ROPE runs from ${params.p0} - {params.margin} = {params.cdf_points[1]:.2f}$ to "
        f"${params.p0} + {params.margin} = {params.cdf_points[3]:.2f}$.",
        "Subtract the probability below the lower limit from the probability below the upper "
        f"limit: ${params.cdf[3]:.3f} - {params.cdf[1]:.3f} = {params.rope_mass:.3f}$.",
    ],
)

INVERTED_HINT = "That ratio is inverted. Which hypothesis goes in the numerator?"
BAYES_FACTOR_ANSWER = AnswerTemplate(
    r"The Bayes factor $\mathrm{BF}_{10}$, for $H_1$ against $H_0$",
    expected=lambda params: params.marginal_likelihood / params.null_likelihood,
    mistakes={
        INVERTED_HINT: lambda params: params.null_likelihood / params.marginal_likelihood,
        "That is a posterior probability. A Bayes factor compares two likelihoods directly.": (
            lambda params: (
                params.marginal_likelihood / (params.marginal_likelihood + params.null_likelihood)
            )
        ),
    },
    decimals=2,
)
MAX_LIKELIHOOD_HINT = (
    "That uses only the value of $p$ that fits best. $H_1$ must average over all of its values."
)


def is_bayes_factor_stable(params: Params) -> bool:
    """Return whether likelihoods rounded to 4 decimals give the same Bayes factor, not near 1."""
    factor = params.marginal_likelihood / params.null_likelihood
    rounded_factor = round(params.marginal_likelihood, 4) / round(params.null_likelihood, 4)
    return abs(factor - 1) > 0.1 and is_rounding_stable(factor, rounded_factor, decimals=2)


def format_bayes_factor_step(params: Params) -> str:
    factor = params.marginal_likelihood / params.null_likelihood
    return (
        r"So $\mathrm{BF}_{10} = "
        f"{params.marginal_likelihood:.4f} / {params.null_likelihood:.4f} = {factor:.2f}$. "
        f"That is {'above' if factor > 1 else 'below'} 1, so the data favour $H_{int(factor > 1)}$."
    )


BAYES_FACTOR = ProblemTemplate(
    slug="bayes-factor",
    title="A Bayes factor with a uniform prior",
    section="Fair as *exactly a half*",
    # Each scenario is a format string for a sample in which p0 is 0.5.
    parameter_space={"scenario": SYMMETRIC_SCENARIOS, "size": range(6, 15), "count": range(2, 13)},
    derive=lambda params: {
        "coefficient": comb(params.size, params.count),
        "null_likelihood": comb(params.size, params.count) / 2**params.size,
        "marginal_likelihood": 1 / (params.size + 1),
    },
    constraint=lambda params: params.count < params.size and is_bayes_factor_stable(params),
    statement=lambda params: (
        f"{params.scenario.format(**vars(params))} Under $H_0$, $p = 0.5$. "
        "Under $H_1$, $p$ has a uniform prior. The data $D$ are the count. "
        f"There are {params.coefficient} ways to choose {params.count} of {params.size}."
    ),
    answers=[
        AnswerTemplate(
            r"$P(D \mid H_0)$",
            expected=lambda params: params.null_likelihood,
            mistakes={
                "That is the probability of one order of the outcomes. Many orders give this "
                "count.": lambda params: 0.5**params.size,
            },
            decimals=4,
        ),
        AnswerTemplate(
            r"$P(D \mid H_1)$",
            expected=lambda params: params.marginal_likelihood,
            mistakes={
                "How many counts are possible? Zero is one of them.": lambda params: (
                    1 / params.size
                ),
                "Likelihoods under two hypotheses need not add up to 1.": (
                    lambda params: 1 - params.null_likelihood
                ),
                MAX_LIKELIHOOD_HINT: lambda params: binom.pmf(
                    params.count, params.size, params.count / params.size
                ),
            },
            decimals=4,
        ),
        BAYES_FACTOR_ANSWER,
    ],
    steps=lambda params: [
        rf"Under $H_0$ the count is binomial: ${params.coefficient} \times 0.5^{{{params.size}}} = "
        f"{params.null_likelihood:.4f}$.",
        f"A uniform prior makes every count from 0 to {params.size} equally probable. So the "
        f"marginal likelihood is $1 / {params.size + 1} = {params.marginal_likelihood:.4f}$.",
        format_bayes_factor_step(params),
    ],
)


def derive_likelihoods(params: Params) -> dict[str, Any]:
    """Return the likelihoods at p0 and H1's two values."""
    grid = [params.p0, round(params.p0 + 0.1, 2), round(params.p0 + 0.3, 2)]
    # The statement gives these rounded likelihoods as its data.
    null_likelihood, *h1_likelihoods = binom.pmf(params.count, params.size, grid).round(3).tolist()
    return {
        "grid": grid,
        "null_likelihood": null_likelihood,
        "h1_likelihoods": h1_likelihoods,
        "marginal_likelihood": params.weight * h1_likelihoods[0]
        + (1 - params.weight) * h1_likelihoods[1],
    }


MARGINAL_LIKELIHOOD = ProblemTemplate(
    slug="marginal-likelihood",
    title="A marginal likelihood",
    section="Fair as *exactly a half*",
    parameter_space={
        "p0": OneOf(0.05, 0.1, 0.2),
        "size": OneOf(8, 10, 12),
        "count": range(1, 5),
        "weight": OneOf(0.3, 0.6, 0.7, 0.8),  # P(the lower value of p | H1)
    },
    derive=derive_likelihoods,
    constraint=lambda params: params.null_likelihood > 0.01 and is_bayes_factor_stable(params),
    statement=lambda params: (
        "A machine makes defective parts with probability $p$. "
        f"Under $H_0$ it is working normally, and $p = {params.p0}$. Under $H_1$ it is worn: "
        f"$p = {params.grid[1]}$ with prior probability {params.weight}, and otherwise $p = "
        f"{params.grid[2]}$. You inspect {params.size} parts, and find {params.count} defective."
        + format_table(
            {"$p$": params.grid, "Likelihood": [params.null_likelihood, *params.h1_likelihoods]}
        )
    ),
    answers=[
        AnswerTemplate(
            "The marginal likelihood of $H_1$",
            expected=lambda params: params.marginal_likelihood,
            mistakes={
                "That average treats the two values of $p$ as equally probable.": (
                    lambda params: sum(params.h1_likelihoods) / 2
                ),
                "That is a sum. A marginal likelihood is an average.": (
                    lambda params: sum(params.h1_likelihoods)
                ),
                MAX_LIKELIHOOD_HINT: lambda params: max(params.h1_likelihoods),
            },
            decimals=4,
        ),
        BAYES_FACTOR_ANSWER,
    ],
    steps=lambda params: [
        f"Under $H_1$, the two values of $p$ have priors {params.weight} and "
        f"{1 - params.weight:g}.",
        "Weight each likelihood by its prior: "
        rf"${params.weight} \times {params.h1_likelihoods[0]:.3f} + {1 - params.weight:g} \times "
        f"{params.h1_likelihoods[1]:.3f} = {params.marginal_likelihood:.4f}$.",
        format_bayes_factor_step(params),
    ],
)

HYPOTHESIS_PAIRS = OneOf(
    "$H_0$ says that a coin is fair, and $H_1$ that it is biased.",
    "$H_0$ says that a machine is working normally, and $H_1$ that it is worn.",
    "$H_0$ says that support for a party is unchanged, and $H_1$ that it has changed.",
)


def derive_odds(params: Params) -> dict[str, Any]:
    prior_odds = (1 - params.null_prior) / params.null_prior
    posterior_odds = prior_odds * params.factor
    return {
        "prior_odds": prior_odds,
        "posterior_odds": posterior_odds,
        "posterior": posterior_odds / (1 + posterior_odds),
    }


POSTERIOR_ODDS = ProblemTemplate(
    slug="posterior-odds",
    title="From a Bayes factor to a probability",
    section="From a Bayes factor to a probability",
    parameter_space={
        "hypotheses": HYPOTHESIS_PAIRS,
        "null_prior": OneOf(0.2, 0.25, 0.4, 0.6, 0.75, 0.8, 0.9, 0.95),
        "factor": OneOf(0.2, 0.4, 0.6, 1.8, 2.5, 3, 5, 6, 8, 12, 20),
    },
    derive=derive_odds,
    constraint=lambda params: (
        is_rounding_stable(
            params.posterior_odds, round(params.prior_odds, 4) * params.factor, decimals=3
        )
        and is_rounding_stable(
            params.posterior,
            round(params.posterior_odds, 3) / (1 + round(params.posterior_odds, 3)),
            decimals=3,
        )
    ),
    statement=lambda params: (
        f"{params.hypotheses} Your prior probability of $H_0$ is {params.null_prior}. "
        rf"The data give a Bayes factor of $\mathrm{{BF}}_{{10}} = {params.factor}$."
    ),
    answers=[
        AnswerTemplate(
            "The posterior odds of $H_1$ against $H_0$",
            expected=lambda params: params.posterior_odds,
            mistakes={
                "The Bayes factor multiplies the prior odds, not the prior probability.": (
                    lambda params: (1 - params.null_prior) * params.factor
                ),
                "Your prior odds are inverted. They must be in the same order as the Bayes "
                "factor.": lambda params: params.factor / params.prior_odds,
                "That ignores the prior. It would be right only from even odds.": (
                    lambda params: params.factor
                ),
            },
        ),
        AnswerTemplate(
            "The posterior probability of $H_1$",
            expected=lambda params: params.posterior,
            mistakes={
                "That is the probability of the other hypothesis.": lambda params: (
                    1 - params.posterior
                ),
                "Those are odds. Convert them to a probability.": lambda params: (
                    params.posterior_odds
                ),
                "That converts the Bayes factor alone, and ignores the prior.": (
                    lambda params: params.factor / (1 + params.factor)
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"The prior odds of $H_1$ are ${1 - params.null_prior:g} / {params.null_prior} = "
        f"{round(params.prior_odds, 4):g}$.",
        rf"The posterior odds are ${round(params.prior_odds, 4):g} \times {params.factor} = "
        f"{params.posterior_odds:.3f}$.",
        f"The probability of $H_1$ is ${params.posterior_odds:.3f} / (1 + "
        f"{params.posterior_odds:.3f}) = {params.posterior:.3f}$.",
    ],
)

BAYES_FACTOR_QUESTION = MultipleChoice(
    "The data are {ratio} times as probable under {favoured} as under {disfavoured}.",
    {
        "Check the direction. Which hypothesis is in the numerator of this Bayes factor?": (
            "The data are {ratio} times as probable under {disfavoured} as under {favoured}."
        ),
        "That describes the posterior odds, which also depend on the prior odds.": (
            "Whatever the prior odds, {favoured} is now {ratio} times as probable as {disfavoured}."
        ),
        "That prior defines the alternative. Does its marginal likelihood depend on it?": (
            "Any other prior for the parameter under $H_1$ would give the same Bayes factor."
        ),
    },
)

INTERPRET_BAYES_FACTOR = ProblemTemplate(
    slug="interpret-bayes-factor",
    title="Interpret a Bayes factor",
    section="Biased by how much?",
    parameter_space={
        "hypotheses": HYPOTHESIS_PAIRS,
        "ratio": OneOf(1.25, 1.6, 2, 2.5, 12.5, 20, 25, 40),
        "favoured_index": OneOf(0, 1),
        "rotation": range(4),  # The index of the correct option.
    },
    derive=lambda params: {
        "bayes_factor": params.ratio if params.favoured_index else 1 / params.ratio,
        "favoured": f"$H_{params.favoured_index}$",
        "disfavoured": f"$H_{1 - params.favoured_index}$",
    },
    statement=lambda params: (
        rf"{params.hypotheses} A study reports $\mathrm{{BF}}_{{10}} = {params.bayes_factor:g}$. "
        + BAYES_FACTOR_QUESTION.format_options(params)
    ),
    answers=[
        BAYES_FACTOR_QUESTION.build_answer(),
        AnswerTemplate(
            "The strength of the evidence",
            expected=lambda params: "Weak" if params.ratio < 3 else "Strong",
            choices=["Weak", "Strong"],
            mistakes={
                "Strength depends on the ratio by which the factor differs from 1, in either "
                "direction.": "Weak",
                "Favouring a hypothesis is not the same as favouring it strongly.": "Strong",
            },
        ),
    ],
    steps=lambda params: [
        r"The Bayes factor is $P(D \mid H_1) / P(D \mid H_0)$. It compares probabilities of data.",
        f"It favours {params.favoured}, by "
        + (
            f"{params.ratio}"
            if params.favoured_index
            else f"$1 / {params.bayes_factor:g} = {params.ratio}$"
        )
        + f" to 1. That is statement {BAYES_FACTOR_QUESTION.get_letter(params)}.",
        "A factor between 1/3 and 3 is weak evidence."
        if params.ratio < 3
        else "A factor above 10, or below 1/10, is strong evidence.",
    ],
)


class Method(NamedTuple):
    question: str
    hint: str  # Shown if the method is chosen for another question.
    explanation: str


METHODS = {
    "A two-sided p-value": Method(
        "If $p$ were {p0}, how often would a sample be at least as extreme as mine?",
        "A p-value supposes $H_0$, and gives a tail probability of the data. Is that the question?",
        "The question supposes that $p = {p0}$, and asks about the data that would follow.",
    ),
    "The posterior probability above p₀": Method(
        "Given my sample, how probable is it that $p$ exceeds {p0}, by any amount?",
        "That gives the direction of a difference, and counts a tiny one with a large one.",
        "The question is about the direction of the difference from {p0}, and not about its size.",
    ),
    "The posterior probability of the ROPE": Method(
        "Given my sample, how probable is it that $p$ is too close to {p0} for the difference "
        "to matter?",
        "That needs an equivalence margin. Does the question say that small differences can be "
        "ignored?",
        "The question is about practical equivalence: a region around {p0}, not one value.",
    ),
    "A Bayes factor": Method(
        "How much better was my sample predicted by a uniform prior than by $p = {p0}$?",
        "That compares the predictions of two hypotheses. Does the question name two?",
        "The question compares the marginal likelihood of an alternative with that of $p = {p0}$.",
    ),
}

CHOOSE_METHOD = ProblemTemplate(
    slug="choose-method",
    title="Match the method to the question",
    section="Every method on one coin",
    parameter_space=combine_scenarios(method=OneOf(*METHODS)),
    statement=lambda params: (
        f"{describe_parameter(params)} The claimed value is $p_0 = {params.p0}$. "
        f'A researcher asks: "{METHODS[params.method].question.format(p0=params.p0)}"'
    ),
    answers=[
        AnswerTemplate(
            "The quantity that answers the question",
            expected=lambda params: params.method,
            choices=list(METHODS),
            mistakes={method.hint: name for name, method in METHODS.items()},
        )
    ],
    steps=lambda params: [
        METHODS[params.method].explanation.format(p0=params.p0),
        f"{params.method} answers it.",
    ],
)

VERDICT_REASONS = {
    "biased": "lies wholly outside the ROPE",
    "slightly biased": "lies inside the ROPE, and excludes $p_0$",
    "fair": "lies inside the ROPE, and contains $p_0$",
    "undecided": "lies partly inside the ROPE and partly outside",
}


def derive_verdict(params: Params) -> dict[str, Any]:
    """Return a sample and its verdict.

    `params.interval` is (distance from p0, half-width), in multiples of the equivalence margin.
    """
    margin = min(params.p0, 1 - params.p0) / 10
    offset, half_width = (multiple * margin for multiple in params.interval)
    # The sample size, to the nearest 100, whose 95% interval has that half-width.
    size = int(round((1.96 / half_width) ** 2 * params.p0 * (1 - params.p0), -2))
    count = round(size * (params.p0 + params.sign * offset))
    low = beta.ppf(0.025, count, size - count + 1)
    high = beta.ppf(0.975, count + 1, size - count)
    rope = [params.p0 - margin, params.p0 + margin]
    if high < rope[0] or low > rope[1]:
        verdict = "biased"
    elif low < rope[0] or high > rope[1]:
        verdict = "undecided"
    else:
        verdict = "fair" if low <= params.p0 <= high else "slightly biased"
    return {
        "margin": margin,
        "size": size,
        "count": count,
        "confidence_limits": [low, high],
        "rope": rope,
        "verdict": verdict,
    }


VERDICT = ProblemTemplate(
    slug="verdict",
    title="The verdict from an interval",
    section="A rule for the verdict",
    parameter_space=combine_scenarios(
        interval=OneOf(
            *[[0.1, 0.5], [0.25, 0.6]],  # fair
            *[[0.5, 0.35], [0.55, 0.3]],  # slightly biased
            *[[1.8, 0.6], [2.6, 1.2]],  # biased
            *[[1.1, 0.6], [0.3, 1.5]],  # undecided
        ),
        sign=OneOf(-1, 1),
    ),
    derive=derive_verdict,
    # Limits are printed with 3 decimals, so none may be close to a boundary of the verdict.
    constraint=lambda params: all(
        abs(limit - boundary) > 0.002
        for limit in params.confidence_limits
        for boundary in [params.p0, *params.rope]
    ),
    statement=lambda params: (
        f"{describe_sample(params)} The exact 95% confidence interval is "
        f"{params.confidence_limits[0]:.3f} to {params.confidence_limits[1]:.3f}. Give this book's "
        f"verdict on $p_0 = {params.p0}$, with the default equivalence margin and a uniform prior."
    ),
    answers=[
        AnswerTemplate(
            "The default equivalence margin",
            expected=lambda params: params.margin,
            mistakes={
                "That is the margin for $p_0 = 0.5$. The default depends on $p_0$.": (
                    lambda params: None if params.p0 == 0.5 else 0.05
                ),
                "The default margin comes from the less probable of the two outcomes.": (
                    lambda params: params.p0 / 10 if params.p0 > 0.5 else None
                ),
            },
        ),
        AnswerTemplate(
            "The verdict",
            expected=lambda params: params.verdict,
            choices=list(VERDICT_REASONS),
            mistakes={
                "Excluding $p_0$ is not enough for that. Is any of the interval in the ROPE?": (
                    "biased"
                ),
                "That needs a difference that is both detected and certainly within the margin. "
                "Check each.": "slightly biased",
                "That needs the whole interval inside the ROPE, and $p_0$ inside the interval. "
                "Check each.": "fair",
                "That is for an interval that crosses a limit of the ROPE. Does this one?": (
                    "undecided"
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"The margin is a tenth of $p_0$ or of $1 - p_0$, whichever is smaller: "
        f"${params.margin * 10:g} / 10 = {params.margin:.3f}$.",
        f"So the ROPE runs from {params.rope[0]:.3f} to {params.rope[1]:.3f}.",
        "With a uniform prior, the exact interval decides alone. "
        f"It runs from {params.confidence_limits[0]:.3f} to {params.confidence_limits[1]:.3f}, "
        f"so it {VERDICT_REASONS[params.verdict]}. The verdict is `{params.verdict}`.",
    ],
)


def derive_equivalence_test(params: Params) -> dict[str, Any]:
    sample = derive_sample(params)
    low, high = round(params.p0 - params.margin, 2), round(params.p0 + params.margin, 2)
    lower_pvalue = round(binom.sf(sample["count"] - 1, params.size, low), 3)
    upper_pvalue = round(binom.cdf(sample["count"], params.size, high), 3)
    return sample | {"rope_low": low, "rope_high": high, "pvalues": [lower_pvalue, upper_pvalue]}


EQUIVALENT = "There is evidence that p is inside the ROPE"
INCONCLUSIVE = "Equivalence has not been shown"
NOT_EQUIVALENT = "There is evidence that p is outside the ROPE"

EQUIVALENCE_TEST = ProblemTemplate(
    slug="equivalence-test",
    title="An equivalence test",
    section="In standard notation",
    parameter_space=combine_scenarios(
        size=OneOf(200, 300, 400, 500), shift=OneOf(-0.7, -0.3, 0.3, 0.6), margin=OneOf(0.04, 0.05)
    ),
    derive=derive_equivalence_test,
    # Rounding must not move the larger p-value across alpha, 0.05.
    constraint=lambda params: (
        min(params.pvalues) >= 0.002 and abs(max(params.pvalues) - 0.05) > MIN_ALPHA_GAP
    ),
    statement=lambda params: (
        f"{describe_sample(params)} The ROPE is {params.rope_low} to {params.rope_high}. "
        "Complete the equivalence test (TOST) at the 5% level, from these two exact binomial tests."
        + format_table(
            {
                "Alternative": [f"$p > {params.rope_low}$", f"$p < {params.rope_high}$"],
                "One-sided p-value": params.pvalues,
            }
        )
    ),
    answers=[
        AnswerTemplate(
            "The p-value of the equivalence test",
            expected=lambda params: max(params.pvalues),
            mistakes={
                "Rejecting one limit of the ROPE is not enough. The data must reject both.": (
                    lambda params: min(params.pvalues)
                ),
                "These are not two tails of one test, so they are not added. Each must be "
                "significant.": lambda params: sum(params.pvalues),
            },
        ),
        AnswerTemplate(
            "The conclusion",
            expected=lambda params: EQUIVALENT if max(params.pvalues) <= 0.05 else INCONCLUSIVE,
            choices=[EQUIVALENT, INCONCLUSIVE, NOT_EQUIVALENT],
            mistakes={
                "A large p-value never shows equivalence. Were both limits rejected?": EQUIVALENT,
                "What is the null hypothesis of this test, and was it rejected?": INCONCLUSIVE,
                "That is this test's null hypothesis, and a test cannot show that its null "
                "hypothesis is true.": NOT_EQUIVALENT,
            },
        ),
    ],
    steps=lambda params: [
        "The null hypothesis is that $p$ is outside the ROPE: "
        f"at most {params.rope_low}, or at least {params.rope_high}.",
        "Both limits must be rejected, so the p-value is the larger one, "
        f"{max(params.pvalues):.3f}.",
        "That is below 0.05. "
        f"There is evidence that $p$ is between {params.rope_low} and {params.rope_high}."
        if max(params.pvalues) <= 0.05
        else "That is above 0.05, so equivalence has not been shown. More data might show it.",
    ],
)

TEMPLATES = [
    ROPE_PROBABILITY,
    BAYES_FACTOR,
    MARGINAL_LIKELIHOOD,
    POSTERIOR_ODDS,
    INTERPRET_BAYES_FACTOR,
    CHOOSE_METHOD,
    VERDICT,
    EQUIVALENCE_TEST,
]
