"""Practice problems for chapter 1: conditional probability, Bayes tables and likelihoods.

A sample has `count` successes in `size` trials. `setting` is the word problem's scenario, which
`describe_parameter` and `describe_sample` read.
"""

from math import comb
from typing import Any

import numpy as np

from teaching.bank import hundredths
from teaching.content.practice.statements import (
    TRIAL_SCENARIOS,
    describe_parameter,
    describe_sample,
    format_sum,
    format_table,
)
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate

UNNORMALIZED_HINT = "That is prior times likelihood. Normalise it: divide by the total of all rows."
NO_PRIOR_HINT = "That treats the hypotheses as equally probable before the data. Use the prior."
REVERSED_HINT = "That reverses the condition. The event after the bar decides which cases you keep."
EXCHANGED_HINT = "That exchanges $p$ and $1 - p$. Each success contributes a factor $p$."
NO_FAILURES_HINT = "That leaves out the failures. Each contributes a factor $1 - p$."
SUMMED_HINT = "That adds the likelihoods. Multiply each by its prior first."
JOINT_HINT = "That divides by all the parts. Divide only by those for which the condition is true."


def compute_likelihood(params: Params, p: float) -> float:
    """Return the probability of one sequence of outcomes with the sample's counts."""
    return p**params.count * (1 - p) ** (params.size - params.count)


def format_likelihood(params: Params, p: float) -> str:
    """Return the LaTeX for the calculation in `compute_likelihood`, with its result."""
    factors = rf"{p}^{{{params.count}}} \times {1 - p:g}^{{{params.size - params.count}}}"
    return f"{factors} = {compute_likelihood(params, p):.5g}"


CONDITIONAL_PROBABILITY = ProblemTemplate(
    slug="conditional-probability",
    title="Conditional probability from counts",
    section="Conditional probability",
    parameter_space={
        "old_size": range(80, 200, 20),
        "new_size": range(200, 500, 50),
        "old_defects": range(11, 25),
        "new_defects": range(4, 11),
    },
    derive=lambda params: {
        "defect_count": params.old_defects + params.new_defects,
        "old_good_count": params.old_size - params.old_defects,
        "size": params.old_size + params.new_size,
    },
    statement=lambda params: (
        "A factory counts the parts that its two machines made today."
        + format_table(
            {
                "Machine": ["Old", "New"],
                "Defective": [params.old_defects, params.new_defects],
                "Good": [params.old_good_count, params.new_size - params.new_defects],
            }
        )
        + "You choose one of these parts at random."
    ),
    answers=[
        AnswerTemplate(
            r"$P(\text{defective} \mid \text{old})$",
            expected=lambda params: params.old_defects / params.old_size,
            mistakes={
                REVERSED_HINT: lambda params: params.old_defects / params.defect_count,
                JOINT_HINT: lambda params: params.old_defects / params.size,
                "That divides by the good parts only. The total includes the defective parts.": (
                    lambda params: params.old_defects / params.old_good_count
                ),
            },
        ),
        AnswerTemplate(
            r"$P(\text{old} \mid \text{defective})$",
            expected=lambda params: params.old_defects / params.defect_count,
            mistakes={
                REVERSED_HINT: lambda params: params.old_defects / params.old_size,
                JOINT_HINT: lambda params: params.old_defects / params.size,
                "That ignores the condition. Keep only the defective parts.": (
                    lambda params: params.old_size / params.size
                ),
            },
        ),
    ],
    steps=lambda params: [
        "Given that the part is from the old machine, keep only that row. It has "
        f"${params.old_defects} + {params.old_good_count} = {params.old_size}$ parts.",
        r"So $P(\text{defective} \mid \text{old}) = "
        f"{params.old_defects} / {params.old_size} = {params.old_defects / params.old_size:.3f}$.",
        "Given that the part is defective, keep only that column. It has "
        f"${params.old_defects} + {params.new_defects} = {params.defect_count}$ parts.",
        rf"So $P(\text{{old}} \mid \text{{defective}}) = {params.old_defects} / "
        f"{params.defect_count} = {params.old_defects / params.defect_count:.3f}$.",
    ],
)


def derive_bayes_table(params: Params) -> dict[str, Any]:
    """Return the table's columns (product = prior * likelihood) and their `params.row` entries."""
    grid = np.array(params.grid)
    likelihoods = grid if params.side == "heads" else 1 - grid
    products = likelihoods * params.priors
    return {
        "p": params.grid[params.row],
        "prior": params.priors[params.row],
        "likelihoods": likelihoods,
        "likelihood": likelihoods[params.row],
        "products": products,
        "product": products[params.row],
        "p_data": products.sum(),
    }


BAYES_TABLE = ProblemTemplate(
    slug="bayes-table",
    title="Fill in a Bayes table",
    section="A table by hand",
    parameter_space={
        "grid": [OneOf(0.1, 0.2, 0.3, 0.4), 0.5, OneOf(0.6, 0.7, 0.8, 0.9)],
        "priors": OneOf([0.2, 0.5, 0.3], [0.1, 0.7, 0.2], [0.5, 0.4, 0.1], [0.3, 0.1, 0.6]),
        "side": OneOf("heads", "tails"),
        "row": OneOf(0, 2),  # The index of the hypothesis that the questions ask about.
    },
    derive=derive_bayes_table,
    constraint=lambda params: abs(params.prior - params.likelihood) > 0.01,
    statement=lambda params: (
        "A bag holds three kinds of coin, each with its own probability of heads, $p$."
        + format_table({"$p$": params.grid, "Prior": params.priors})
        + f"You draw a coin and flip it once. It lands **{params.side}**. Complete the Bayes table."
    ),
    answers=[
        AnswerTemplate(
            lambda params: f"The likelihood for $p = {params.p}$",
            expected=lambda params: params.likelihood,
            mistakes={
                "That is the probability of the other side. Use the side that you saw.": (
                    lambda params: 1 - params.likelihood
                ),
                "The likelihood does not include the prior. Suppose that this row is true.": (
                    lambda params: params.product
                ),
            },
            decimals=2,
        ),
        AnswerTemplate(
            "The probability of the data, $P(D)$",
            expected=lambda params: params.p_data,
            mistakes={
                SUMMED_HINT: lambda params: params.likelihoods.sum(),
                NO_PRIOR_HINT: lambda params: params.likelihoods.mean(),
                "That is the overall probability of the other side.": lambda params: (
                    1 - params.p_data
                ),
            },
        ),
        AnswerTemplate(
            lambda params: f"The posterior for $p = {params.p}$",
            expected=lambda params: params.product / params.p_data,
            mistakes={
                UNNORMALIZED_HINT: lambda params: params.product,
                NO_PRIOR_HINT: lambda params: params.likelihood / params.likelihoods.sum(),
                "That is the update for the other side. Check the likelihood column.": (
                    lambda params: (params.prior - params.product) / (1 - params.p_data)
                ),
            },
        ),
    ],
    steps=lambda params: [
        f"The likelihood is the probability of {params.side}, "
        f"which is ${'p' if params.side == 'heads' else '1 - p'}$. "
        f"For $p = {params.p}$ it is {params.likelihood:g}.",
        "In each row, multiply the prior by the likelihood."
        + format_table(
            {"$p$": params.grid, "Likelihood": params.likelihoods, "Product": params.products}
        ),
        f"Add the products: $P(D) = {format_sum(params.products)} = {params.p_data:g}$.",
        f"Normalise. The posterior for $p = {params.p}$ is "
        f"${params.product:g} / {params.p_data:g} = {params.product / params.p_data:.3f}$.",
    ],
)


def derive_screening_test(params: Params) -> dict[str, float]:
    true_positive = params.prior * params.sensitivity
    false_positive = (1 - params.prior) * params.false_positive_rate
    return {
        "true_positive": true_positive,
        "false_positive": false_positive,
        "p_positive": true_positive + false_positive,
    }


SCREENING_TEST = ProblemTemplate(
    slug="screening-test",
    title="A positive screening test",
    section="A screening test",
    parameter_space={
        "prior": OneOf(0.01, 0.02, 0.03, 0.04, 0.05, 0.1),
        "sensitivity": OneOf(0.75, 0.8, 0.85, 0.9, 0.95),
        "false_positive_rate": OneOf(0.03, 0.04, 0.06, 0.07, 0.09, 0.12),
    },
    derive=derive_screening_test,
    statement=lambda params: (
        f"In a population, {params.prior:.0%} of people have a disease. "
        f"A screening test is positive for {params.sensitivity:.0%} of those who have it, "
        f"and for {params.false_positive_rate:.0%} of those who do not. "
        "One person is chosen at random and tested."
    ),
    answers=[
        AnswerTemplate(
            r"$P(\text{positive})$",
            expected=lambda params: params.p_positive,
            mistakes={
                "That counts only people with the disease. Others can test positive too.": (
                    lambda params: params.true_positive
                ),
                SUMMED_HINT: lambda params: params.sensitivity + params.false_positive_rate,
                "The likelihood for people without the disease needs its prior too.": (
                    lambda params: params.true_positive + params.false_positive_rate
                ),
            },
            decimals=4,
        ),
        AnswerTemplate(
            r"$P(\text{disease} \mid \text{positive})$",
            expected=lambda params: params.true_positive / params.p_positive,
            mistakes={
                r"That is $P(\text{positive} \mid \text{disease})$, the reverse condition.": (
                    lambda params: params.sensitivity
                ),
                NO_PRIOR_HINT: lambda params: (
                    params.sensitivity / (params.sensitivity + params.false_positive_rate)
                ),
                UNNORMALIZED_HINT: lambda params: params.true_positive,
                "That is the posterior for the other row: no disease.": (
                    lambda params: params.false_positive / params.p_positive
                ),
            },
        ),
    ],
    steps=lambda params: [
        "There are two hypotheses, disease and no disease. The data are one positive test.",
        "For disease, prior times likelihood is "
        rf"${params.prior} \times {params.sensitivity} = {params.true_positive:g}$.",
        "For no disease, it is "
        rf"${1 - params.prior:g} \times {params.false_positive_rate} = {params.false_positive:g}$.",
        r"Add them: $P(\text{positive}) = "
        f"{params.true_positive:g} + {params.false_positive:g} = {params.p_positive:g}$.",
        rf"Normalise: $P(\text{{disease}} \mid \text{{positive}}) = {params.true_positive:g} / "
        f"{params.p_positive:g} = {params.true_positive / params.p_positive:.3f}$.",
    ],
)


def derive_two_updates(params: Params) -> dict[str, float]:
    """Return prior * likelihood for fresh and old packets. `_2` names are for the second seed."""
    posterior = compute_posterior(params.prior, params.fresh_p, params.old_p)
    return {
        "fresh_product": params.prior * params.fresh_p,
        "old_product": (1 - params.prior) * params.old_p,
        "posterior": posterior,
        "fresh_product_2": posterior * (1 - params.fresh_p),
        "old_product_2": (1 - posterior) * (1 - params.old_p),
        "posterior_2": compute_posterior(posterior, 1 - params.fresh_p, 1 - params.old_p),
    }


def compute_posterior(prior: float, likelihood: float, other_likelihood: float) -> float:
    """Return the posterior probability of the first of two hypotheses."""
    product = prior * likelihood
    return product / (product + (1 - prior) * other_likelihood)


TWO_UPDATES = ProblemTemplate(
    slug="two-updates",
    title="Update twice",
    section="From one flip to many",
    parameter_space={
        "prior": OneOf(0.3, 0.4, 0.6, 0.7, 0.75, 0.8),
        "fresh_p": hundredths(70, 95, 5),
        "old_p": hundredths(20, 70, 10),
    },
    derive=derive_two_updates,
    statement=lambda params: (
        f"In a shop, {params.prior:.0%} of the seed packets are fresh, and the rest are old. "
        f"A seed germinates with probability {params.fresh_p} if its packet is fresh, "
        f"and {params.old_p} if it is old, independently of the other seeds. "
        "You buy one packet and plant two seeds. The first germinates, and the second does not."
    ),
    answers=[
        AnswerTemplate(
            "The probability that the packet is fresh, after the first seed",
            expected=lambda params: params.posterior,
            mistakes={
                UNNORMALIZED_HINT: lambda params: params.fresh_product,
                NO_PRIOR_HINT: lambda params: compute_posterior(0.5, params.fresh_p, params.old_p),
            },
        ),
        AnswerTemplate(
            "The probability that it is fresh, after both seeds",
            expected=lambda params: params.posterior_2,
            mistakes={
                "That ignores the first seed. Its posterior is the prior for the second.": (
                    lambda params: compute_posterior(
                        params.prior, 1 - params.fresh_p, 1 - params.old_p
                    )
                ),
                "That is the update for two seeds that germinate. The second did not.": (
                    lambda params: compute_posterior(params.posterior, params.fresh_p, params.old_p)
                ),
                UNNORMALIZED_HINT: lambda params: params.fresh_product_2,
            },
        ),
    ],
    steps=lambda params: [
        "For the first seed, prior times likelihood is "
        rf"${params.prior} \times {params.fresh_p} = {params.fresh_product:g}$ for fresh, and "
        rf"${1 - params.prior:g} \times {params.old_p} = {params.old_product:g}$ for old.",
        "Normalise: "
        f"${params.fresh_product:g} / ({params.fresh_product:g} + {params.old_product:g}) = "
        f"{params.posterior:.4f}$. This posterior is the prior for the second seed.",
        "The second seed did not germinate, so each likelihood is 1 minus the probability of "
        rf"germinating. The products are ${params.posterior:.4f} \times {1 - params.fresh_p:g} = "
        rf"{params.fresh_product_2:.4f}$ for fresh, and ${1 - params.posterior:.4f} \times "
        f"{1 - params.old_p:g} = {params.old_product_2:.4f}$ for old.",
        f"Normalise: ${params.fresh_product_2:.4f} / ({params.fresh_product_2:.4f} + "
        f"{params.old_product_2:.4f}) = {params.posterior_2:.3f}$.",
    ],
)

BINOMIAL_PROBABILITY = ProblemTemplate(
    slug="binomial-probability",
    title="A binomial probability",
    section="From a sequence to a count",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "size": range(4, 9),
        "count": range(2, 7),
        "p": OneOf(0.2, 0.3, 0.4, 0.6, 0.7, 0.8),
    },
    derive=lambda params: {
        "coefficient": comb(params.size, params.count),
        "likelihood": compute_likelihood(params, params.p),
    },
    constraint=lambda params: params.count < params.size and params.likelihood > 0.005,
    # The statement gives the binomial coefficient, which a phone's calculator cannot compute.
    statement=lambda params: (
        f"{describe_parameter(params)} Suppose that $p = {params.p}$, and that you "
        f"observe {params.size} independent trials. The binomial coefficient is "
        rf"$\binom{{{params.size}}}{{{params.count}}} = {params.coefficient}$."
    ),
    answers=[
        AnswerTemplate(
            lambda params: (
                f"The probability that the first {params.count} trials succeed and the rest fail"
            ),
            expected=lambda params: params.likelihood,
            mistakes={
                NO_FAILURES_HINT: lambda params: params.p**params.count,
                "That counts every order. This question is about one sequence.": (
                    lambda params: params.coefficient * params.likelihood
                ),
                EXCHANGED_HINT: lambda params: compute_likelihood(params, 1 - params.p),
            },
            decimals=4,
        ),
        AnswerTemplate(
            lambda params: f"The probability of exactly {params.count} successes, in any order",
            expected=lambda params: params.coefficient * params.likelihood,
            mistakes={
                "That is one sequence. Many sequences have this count.": lambda params: (
                    params.likelihood
                ),
                "That is the fraction of sequences with this count. They are equally probable "
                "only if $p = 0.5$.": lambda params: params.coefficient / 2**params.size,
                EXCHANGED_HINT: (
                    lambda params: params.coefficient * compute_likelihood(params, 1 - params.p)
                ),
            },
            # A sequence probability that is rounded to 4 decimals is multiplied by up to 56.
            absolute_tolerance=0.0035,
        ),
    ],
    steps=lambda params: [
        "Each success contributes a factor $p$, and each failure a factor $1 - p$. One sequence "
        f"has the probability ${format_likelihood(params, params.p)}$.",
        f"There are {params.coefficient} sequences with {params.count} successes, and each has "
        rf"that probability. The total is ${params.coefficient} \times {params.likelihood:.5g} = "
        f"{params.coefficient * params.likelihood:.3f}$.",
    ],
)

LIKELIHOOD_FUNCTION = ProblemTemplate(
    slug="likelihood-function",
    title="Compare two likelihoods",
    section="The likelihood function",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "size": range(5, 11),
        "count": range(2, 9),
        "p": OneOf(0.3, 0.4, 0.6, 0.7, 0.8),
    },
    derive=lambda params: {
        "likelihood": compute_likelihood(params, params.p),
        "likelihood_ratio": compute_likelihood(params, params.p) / 0.5**params.size,
    },
    constraint=lambda params: params.count < params.size and params.likelihood_ratio > 0.2,
    statement=lambda params: (
        f"{describe_parameter(params)} {describe_sample(params)} The trials are independent, "
        "and $L(p)$ is the likelihood function."
    ),
    answers=[
        AnswerTemplate(
            r"The maximum likelihood estimate, $\hat p$",
            expected=lambda params: params.count / params.size,
            mistakes={
                "That estimates the probability of a failure.": lambda params: (
                    1 - params.count / params.size
                ),
                "That divides by the failures. A proportion divides by all the trials.": (
                    lambda params: params.count / (params.size - params.count)
                ),
            },
        ),
        AnswerTemplate(
            lambda params: f"The ratio $L({params.p}) / L(0.5)$",
            expected=lambda params: params.likelihood_ratio,
            mistakes={
                "That ratio is inverted. Check which likelihood is the numerator.": (
                    lambda params: 1 / params.likelihood_ratio
                ),
                NO_FAILURES_HINT: lambda params: (params.p / 0.5) ** params.count,
                "The binomial coefficient is in both likelihoods, so it cancels.": (
                    lambda params: comb(params.size, params.count) * params.likelihood_ratio
                ),
            },
            decimals=2,
        ),
    ],
    steps=lambda params: [
        "The likelihood is largest at the sample proportion: "
        rf"$\hat p = {params.count} / {params.size} = {params.count / params.size:.3f}$.",
        "The binomial coefficient cancels in the ratio, so use the probability of one sequence.",
        f"For $p = {params.p}$, it is ${format_likelihood(params, params.p)}$.",
        f"For $p = 0.5$, it is ${format_likelihood(params, 0.5)}$.",
        f"The ratio is ${params.likelihood:.5g} / {0.5**params.size:.5g} = "
        f"{params.likelihood_ratio:.2f}$. So these data favour "
        f"$p = {params.p if params.likelihood_ratio > 1 else 0.5}$ over the other value.",
    ],
)


def derive_count_update(params: Params) -> dict[str, float]:
    """Return the Bayes table for a worn machine and one that works normally."""
    worn_likelihood = compute_likelihood(params, params.worn_p)
    normal_likelihood = compute_likelihood(params, params.normal_p)
    return {
        "worn_likelihood": worn_likelihood,
        "normal_likelihood": normal_likelihood,
        "worn_product": params.prior * worn_likelihood,
        "normal_product": (1 - params.prior) * normal_likelihood,
        "posterior": compute_posterior(params.prior, worn_likelihood, normal_likelihood),
    }


COUNT_UPDATE = ProblemTemplate(
    slug="count-update",
    title="A Bayes table for a count",
    section="From a sequence to a count",
    parameter_space={
        "prior": OneOf(0.1, 0.15, 0.2, 0.25, 0.3),
        "worn_p": OneOf(0.25, 0.3, 0.4),
        "normal_p": OneOf(0.05, 0.1),
        "size": range(5, 11),
        "count": OneOf(2, 3),
    },
    derive=derive_count_update,
    constraint=lambda params: params.normal_product > 1e-4 and params.posterior < 0.95,
    statement=lambda params: (
        f"A machine is worn with prior probability {params.prior}. "
        f"Each part that it makes is defective with probability {params.worn_p} if it is worn, "
        f"and {params.normal_p} if it is not, independently of the other parts. "
        f"You inspect {params.size} parts, and {params.count} are defective."
    ),
    answers=[
        AnswerTemplate(
            "The posterior probability that the machine is worn",
            expected=lambda params: params.posterior,
            mistakes={
                "That uses only the defective parts. The good parts are data too.": (
                    lambda params: compute_posterior(
                        params.prior, params.worn_p**params.count, params.normal_p**params.count
                    )
                ),
                NO_PRIOR_HINT: (
                    lambda params: compute_posterior(
                        0.5, params.worn_likelihood, params.normal_likelihood
                    )
                ),
                "That is the likelihood: the probability of the data if the machine is worn.": (
                    lambda params: comb(params.size, params.count) * params.worn_likelihood
                ),
                UNNORMALIZED_HINT: lambda params: (
                    comb(params.size, params.count) * params.worn_product
                ),
            },
        ),
    ],
    steps=lambda params: [
        "Both rows share the binomial coefficient, so it cancels. "
        f"Use the probability of one sequence of {params.count} defective and "
        f"{params.size - params.count} good parts as the likelihood.",
        f"Worn: ${format_likelihood(params, params.worn_p)}$. Multiply by the prior: "
        rf"${params.prior} \times {params.worn_likelihood:.5g} = {params.worn_product:.4g}$.",
        f"Not worn: ${format_likelihood(params, params.normal_p)}$. Multiply by the prior: "
        rf"${1 - params.prior:g} \times {params.normal_likelihood:.5g} = "
        f"{params.normal_product:.4g}$.",
        f"Normalise: ${params.worn_product:.4g} / ({params.worn_product:.4g} + "
        f"{params.normal_product:.4g}) = {params.posterior:.3f}$.",
    ],
)

TEMPLATES = [
    BAYES_TABLE,
    CONDITIONAL_PROBABILITY,
    SCREENING_TEST,
    TWO_UPDATES,
    BINOMIAL_PROBABILITY,
    COUNT_UPDATE,
    LIKELIHOOD_FUNCTION,
]
