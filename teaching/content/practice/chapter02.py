"""Practice problems for chapter 2: updating and summarising a probability mass function.

A sample has `count` successes in `size` trials. The parameter `setting` is the word problem's
scenario, which `describe_parameter` and `describe_sample` read.
"""

from typing import Any

import numpy as np

from teaching.content.practice.statements import (
    TRIAL_SCENARIOS,
    describe_parameter,
    describe_sample,
    format_sum,
    format_table,
    format_weighted_sum,
)
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate

THREE_POINT_GRIDS = [OneOf(0.1, 0.2, 0.3), OneOf(0.4, 0.5, 0.6), OneOf(0.7, 0.8, 0.9)]
FOUR_POINT_GRIDS = OneOf([0.2, 0.4, 0.6, 0.8], [0.1, 0.3, 0.5, 0.7], [0.3, 0.5, 0.7, 0.9])


def compute_products(params: Params, failure_count: int) -> np.ndarray:
    """Return the prior times the probability of one sequence, for each value in `params.grid`."""
    p = np.array(params.grid)
    return np.array(params.prior) * p**params.count * (1 - p) ** failure_count


def normalize_weights(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def describe_posterior(params: Params) -> str:
    table = format_table({"$p$": params.grid, "Probability": params.posterior})
    return f"{describe_parameter(params)} This is the posterior of $p$.{table}"


NORMALISE = ProblemTemplate(
    slug="normalise",
    title="From weights to probabilities",
    section="Does it favour heads?",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "grid": FOUR_POINT_GRIDS,
        "weights": [range(1, 5), range(3, 10), range(3, 10), range(1, 5)],
    },
    derive=lambda params: {
        "total_weight": sum(params.weights),
        "upper_weight": sum(params.weights[2:]),
    },
    statement=lambda params: (
        f"{describe_parameter(params)} Your prior gives these weights to four values."
        + format_table({"$p$": params.grid, "Weight": params.weights})
        + "Normalise the weights to make a Pmf."
    ),
    answers=[
        AnswerTemplate(
            lambda params: f"$P(p = {params.grid[1]})$",
            expected=lambda params: params.weights[1] / params.total_weight,
            mistakes={
                "That is a weight. Probabilities must add up to 1.": lambda params: params.weights[
                    1
                ],
                "That divides by the number of rows. Divide by the total weight.": (
                    lambda params: params.weights[1] / len(params.grid)
                ),
            },
        ),
        AnswerTemplate(
            lambda params: f"$P(p > {params.grid[1]})$",
            expected=lambda params: params.upper_weight / params.total_weight,
            mistakes={
                r"That includes the row at the limit, which is right for $\ge$ but not for $>$.": (
                    lambda params: sum(params.weights[1:]) / params.total_weight
                ),
                "That is the cumulative probability, which adds the rows on the other side.": (
                    lambda params: 1 - params.upper_weight / params.total_weight
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"The total weight is ${format_sum(params.weights)} = {params.total_weight}$.",
        f"Divide by the total: $P(p = {params.grid[1]}) = {params.weights[1]} / "
        f"{params.total_weight} = {params.weights[1] / params.total_weight:.3f}$.",
        f"Only {params.grid[2]} and {params.grid[3]} are greater than {params.grid[1]}. So "
        f"$P(p > {params.grid[1]}) = ({format_sum(params.weights[2:])}) / {params.total_weight} = "
        f"{params.upper_weight / params.total_weight:.3f}$.",
    ],
)

POINT_ESTIMATES = ProblemTemplate(
    slug="point-estimates",
    title="The mode and the mean",
    section="Point estimates",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "grid": FOUR_POINT_GRIDS,
        # The first three posterior probabilities. The fourth is the remainder.
        "percents": [range(5, 50, 5), range(10, 60, 5), range(10, 60, 5)],
    },
    derive=lambda params: {
        "posterior": (posterior := np.array([*params.percents, 100 - sum(params.percents)]) / 100),
        "mode": params.grid[posterior.argmax()],
        "mean": posterior @ params.grid,
    },
    constraint=lambda params: (
        params.posterior.min() > 0 and sum(params.posterior == params.posterior.max()) == 1
    ),
    statement=describe_posterior,
    answers=[
        AnswerTemplate(
            "The posterior mode",
            expected=lambda params: params.mode,
            mistakes={
                "That is the largest probability. The mode is the value of $p$ that has it.": (
                    lambda params: params.posterior.max()
                ),
            },
            decimals=2,
        ),
        AnswerTemplate(
            "The posterior mean",
            expected=lambda params: params.mean,
            mistakes={
                "That counts the values equally. Weight each by its probability.": (
                    lambda params: np.mean(params.grid)
                ),
                "The probabilities add up to 1, so do not divide by the number of rows.": (
                    lambda params: params.mean / len(params.grid)
                ),
                "That is the mode. The mean takes every value into account.": lambda params: (
                    params.mode
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"The largest probability is {params.posterior.max():g}, so the mode is {params.mode}.",
        "For the mean, multiply each value by its probability and add up: "
        f"${format_weighted_sum(params.grid, params.posterior)} = {params.mean:g}$.",
    ],
)


def derive_credible_interval(params: Params) -> dict[str, Any]:
    """Return the Pmf and its interval. Integer percentages keep the comparisons exact."""
    middle_percent = 100 - sum(params.left_percents) - sum(params.right_percents)
    percents = np.array([*params.left_percents, middle_percent, *params.right_percents])
    cumulative_percents = percents.cumsum()
    tail_percent = (100 - params.level) // 2
    low_index, high_index = np.searchsorted(cumulative_percents, [tail_percent, 100 - tail_percent])
    return {
        "grid": np.arange(2, 9) / 10,
        "posterior": percents / 100,
        "cdf": cumulative_percents / 100,
        "tail_area": tail_percent / 100,
        "low_index": low_index,
        "high_index": high_index,
        "interval_pmf": percents[low_index : high_index + 1] / 100,
        "has_tie": tail_percent in cumulative_percents or 100 - tail_percent in cumulative_percents,
    }


QUANTILE_HINT = "At that row the cumulative probability has not yet reached the required level."
CUMULATIVE_HINT = "That is a cumulative probability. Give the value of $p$ that reaches it."

CREDIBLE_INTERVAL = ProblemTemplate(
    slug="credible-interval",
    title="A credible interval on a grid",
    section="Credible intervals",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "level": OneOf(80, 90),
        "left_percents": [OneOf(1, 2, 3, 6), OneOf(3, 6, 9, 12), OneOf(17, 20, 24)],
        "right_percents": [OneOf(16, 21, 23), OneOf(3, 6, 8, 13), OneOf(1, 2, 3, 7)],
    },
    derive=derive_credible_interval,
    # The mode is the middle one of the 7 rows, and the interval excludes at least one row.
    constraint=lambda params: (
        not params.has_tie and params.posterior.argmax() == 3 and len(params.interval_pmf) < 7
    ),
    statement=lambda params: (
        f"{describe_posterior(params)}Use quantiles to find the {params.level}% credible interval."
    ),
    answers=[
        AnswerTemplate(
            "The lower end",
            expected=lambda params: params.grid[params.low_index],
            mistakes={
                QUANTILE_HINT: lambda params: (
                    params.grid[params.low_index - 1] if params.low_index else None
                ),
                "That trims too much. Divide the probability to be trimmed between the two ends.": (
                    lambda params: params.grid[params.low_index + 1]
                ),
                CUMULATIVE_HINT: lambda params: params.tail_area,
            },
            decimals=2,
        ),
        AnswerTemplate(
            "The upper end",
            expected=lambda params: params.grid[params.high_index],
            mistakes={
                QUANTILE_HINT: lambda params: params.grid[params.high_index - 1],
                CUMULATIVE_HINT: lambda params: 1 - params.tail_area,
            },
            decimals=2,
        ),
        AnswerTemplate(
            "The total probability in the interval, including both ends",
            expected=lambda params: params.interval_pmf.sum(),
            mistakes={
                "That is the stated level. Only whole rows can be trimmed, so add up the rows.": (
                    lambda params: params.level / 100
                ),
                "That leaves out the row at the lower end.": (
                    lambda params: params.interval_pmf[1:].sum()
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"To keep {params.level}%, trim at most {params.tail_area:.0%} from each end. "
        f"So find the {params.tail_area:g} and {1 - params.tail_area:g} quantiles.",
        "Add up the probabilities, starting from the smallest value."
        + format_table({"$p$": params.grid, "Cumulative": params.cdf}),
        "The cumulative probability first reaches "
        f"{params.tail_area:g} at $p = {params.grid[params.low_index]}$, and "
        f"{1 - params.tail_area:g} at $p = {params.grid[params.high_index]}$. These are the ends.",
        f"The interval holds ${format_sum(params.interval_pmf)} = {params.interval_pmf.sum():g}$. "
        f"On a grid it holds at least {params.level}%.",
    ],
)

NEXT_TRIAL = ProblemTemplate(
    slug="next-trial",
    title="Update a Pmf and predict",
    section="Point estimates",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "grid": THREE_POINT_GRIDS,
        "prior": OneOf([0.2, 0.5, 0.3], [0.25, 0.5, 0.25], [0.5, 0.3, 0.2], [0.1, 0.3, 0.6]),
        "size": 3,
        "count": OneOf(1, 2),
    },
    derive=lambda params: {
        "products": (products := compute_products(params, params.size - params.count)),
        "posterior": normalize_weights(products),
        "mean": normalize_weights(products) @ params.grid,
    },
    statement=lambda params: (
        f"{describe_parameter(params)} This is your prior."
        + format_table({"$p$": params.grid, "Prior": params.prior})
        + describe_sample(params)
    ),
    answers=[
        AnswerTemplate(
            lambda params: f"The posterior probability of $p = {params.grid[2]}$",
            expected=lambda params: params.posterior[2],
            mistakes={
                "That is prior times likelihood. Normalise it.": lambda params: params.products[2],
                "That uses only the successes. Each failure contributes a factor $1 - p$.": (
                    lambda params: normalize_weights(compute_products(params, failure_count=0))[2]
                ),
            },
        ),
        AnswerTemplate(
            "The probability that the next trial is a success",
            expected=lambda params: params.mean,
            mistakes={
                "That is the prior mean. Use what you learned from the data.": (
                    lambda params: np.dot(params.grid, params.prior)
                ),
                "That is the mode. A prediction takes every value of $p$ into account.": (
                    lambda params: params.grid[params.posterior.argmax()]
                ),
                "That is the sample proportion, which ignores the prior.": (
                    lambda params: params.count / params.size
                ),
            },
            absolute_tolerance=0.002,
        ),
    ],
    steps=lambda params: [
        f"Multiply each prior by the likelihood, $p^{{{params.count}}} "
        f"(1 - p)^{{{params.size - params.count}}}$. The binomial coefficient cancels."
        + format_table(
            {
                "$p$": params.grid,
                "Likelihood": params.products / params.prior,
                "Product": params.products,
            }
        ),
        f"The total is ${format_sum(params.products)} = {params.products.sum():g}$.",
        f"Divide by the total. For $p = {params.grid[2]}$, the posterior "
        f"is ${params.products[2]:g} / {params.products.sum():g} = {params.posterior[2]:.4f}$. "
        f"The other two rows have {params.posterior[0]:.4f} and {params.posterior[1]:.4f}.",
        "The probability that the next trial is a success is the posterior mean: "
        f"${format_weighted_sum(params.grid, params.posterior.round(4))} = {params.mean:.3f}$.",
    ],
)


def derive_likelihood_ratio(params: Params) -> dict[str, float]:
    failure_count = params.size - params.count
    likelihood_ratio = (params.p / 0.5) ** params.count * ((1 - params.p) / 0.5) ** failure_count
    return {
        "failure_count": failure_count,
        "likelihood_ratio": likelihood_ratio,
        "posterior_ratio": likelihood_ratio / params.prior_ratio,
    }


PRIOR_AGAINST_DATA = ProblemTemplate(
    slug="swamping",
    title="Prior against data",
    section="Data swamp the prior",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "p": OneOf(0.3, 0.4, 0.6, 0.7),
        "size": range(5, 13),
        "count": range(1, 11),
        "prior_ratio": OneOf(4, 5, 8, 10, 20),
        "multiple": OneOf(3, 4),  # The second question multiplies the counts by this.
    },
    derive=derive_likelihood_ratio,
    constraint=lambda params: params.failure_count > 0 and 1.2 < params.likelihood_ratio < 2.5,
    statement=lambda params: (
        f"{describe_parameter(params)} In your prior, $p = 0.5$ is {params.prior_ratio} times as "
        f"probable as $p = {params.p}$. {describe_sample(params)} Find the posterior probability "
        f"of $p = {params.p}$ divided by that of $p = 0.5$."
    ),
    answers=[
        AnswerTemplate(
            "The ratio after these data",
            expected=lambda params: params.posterior_ratio,
            mistakes={
                "That is the ratio of the likelihoods. Include the prior.": (
                    lambda params: params.likelihood_ratio
                ),
                "That applies the prior in the wrong direction. Which value does it favour?": (
                    lambda params: params.likelihood_ratio * params.prior_ratio
                ),
            },
        ),
        AnswerTemplate(
            lambda params: (
                f"The ratio if the data were {params.multiple * params.count} successes in "
                f"{params.multiple * params.size} trials"
            ),
            expected=lambda params: params.likelihood_ratio**params.multiple / params.prior_ratio,
            mistakes={
                "The sample proportion is the same, but more trials are stronger evidence.": (
                    lambda params: params.posterior_ratio
                ),
                "Likelihoods multiply, so repeating the data raises their ratio to a power.": (
                    lambda params: params.likelihood_ratio * params.multiple / params.prior_ratio
                ),
                "That repeats the prior too. The prior enters the product only once.": (
                    lambda params: params.posterior_ratio**params.multiple
                ),
            },
            decimals=2,
        ),
    ],
    steps=lambda params: [
        "Normalising divides both rows by the same total. So the ratio of the posteriors is the "
        "ratio of the likelihoods times the ratio of the priors.",
        rf"The ratio of the likelihoods is $({params.p} / 0.5)^{{{params.count}}} \times "
        f"({1 - params.p:g} / 0.5)^{{{params.failure_count}}} = {params.likelihood_ratio:.4f}$.",
        f"The ratio of the priors is 1/{params.prior_ratio}. So the ratio of the posteriors is "
        f"${params.likelihood_ratio:.4f} / {params.prior_ratio} = {params.posterior_ratio:.3f}$.",
        f"With {params.multiple} times the data, the likelihood ratio enters "
        f"{params.multiple} times, and the prior still once: "
        f"${params.likelihood_ratio:.4f}^{{{params.multiple}}} / {params.prior_ratio} = "
        f"{params.likelihood_ratio**params.multiple / params.prior_ratio:.2f}$.",
    ],
)


def derive_zero_prior(params: Params) -> dict[str, Any]:
    prior = np.array([*params.allowed_prior, 0])
    mixture = (1 - params.weight) * prior + params.weight / len(params.grid)
    return {"prior": prior, "mixture": mixture, "count": round(params.grid[-1] * params.size)}


ZERO_PRIOR = ProblemTemplate(
    slug="zero-prior",
    title="A prior of zero, and a mixture",
    section="A prior that no data can change",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "grid": FOUR_POINT_GRIDS,
        # The prior of the first three grid values. The fourth has prior probability zero.
        "allowed_prior": OneOf([0.5, 0.3, 0.2], [0.3, 0.6, 0.1], [0.2, 0.5, 0.3], [0.6, 0.3, 0.1]),
        "size": OneOf(200, 500, 800),
        "weight": OneOf(0.02, 0.04, 0.08, 0.1, 0.12),  # The mixture weight of the uniform prior.
    },
    derive=derive_zero_prior,
    statement=lambda params: (
        f"{describe_parameter(params)} This is Ana's prior."
        + format_table({"$p$": params.grid, "Prior": params.prior})
        + f"Ben's prior is a mixture: Ana's prior with weight {1 - params.weight:g}, and the "
        f"uniform prior on these four values with weight {params.weight}. {describe_sample(params)}"
    ),
    answers=[
        AnswerTemplate(
            "Ana's posterior mode (no long calculation is needed)",
            expected=lambda params: params.grid[2],
            mistakes={
                "That value fits the data best, but what is its prior times its likelihood?": (
                    lambda params: params.grid[3]
                ),
                "That is the prior mode. So many trials outweigh the differences between Ana's "
                "positive priors.": lambda params: params.grid[params.prior.argmax()],
            },
            decimals=2,
        ),
        AnswerTemplate(
            lambda params: f"Ben's prior probability of $p = {params.grid[3]}$",
            expected=lambda params: params.mixture[3],
            mistakes={
                "That is the weight of the whole uniform prior, which all its rows share.": (
                    lambda params: params.weight
                ),
                "A mixture adds its two parts. It is zero only where both are zero.": 0,
                "That exchanges the two weights.": lambda params: (
                    (1 - params.weight) / len(params.grid)
                ),
            },
        ),
        AnswerTemplate(
            "Ben's posterior mode",
            expected=lambda params: params.grid[3],
            mistakes={
                "A small prior is different from a prior of zero. Enough data swamp it.": (
                    lambda params: params.grid[2]
                ),
                "That is the prior mode. It ignores the data.": (
                    lambda params: params.grid[params.mixture.argmax()]
                ),
            },
            decimals=2,
        ),
    ],
    steps=lambda params: [
        f"The sample proportion is ${params.count} / {params.size} = {params.grid[3]}$. "
        "With so many trials, the likelihood falls very quickly on each side of that value.",
        f"Ana's prior for {params.grid[3]} is zero, so her posterior for it is zero too. It "
        f"concentrates on the best remaining value, and her mode is {params.grid[2]}.",
        f"The uniform prior gives each value 0.25. So Ben's prior for {params.grid[3]} is "
        rf"${1 - params.weight:g} \times 0 + {params.weight} \times 0.25 = {params.mixture[3]:g}$.",
        f"That is small but not zero, and {params.size} trials swamp it. "
        f"Ben's mode is {params.grid[3]}.",
    ],
)

TEMPLATES = [
    NORMALISE,
    POINT_ESTIMATES,
    CREDIBLE_INTERVAL,
    NEXT_TRIAL,
    PRIOR_AGAINST_DATA,
    ZERO_PRIOR,
]
