"""Practice problems for chapter 10: comparing two proportions."""

from math import sqrt
from typing import Any

from teaching.bank import hundredths
from teaching.content.practice.multiple_choice import ACCEPT, FAIL_TO_REJECT, REJECT
from teaching.content.practice.normal_tables import is_rounding_stable
from teaching.content.practice.scenarios import compute_standard_error
from teaching.content.practice.statements import format_table, format_weighted_sum
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate

POSTERIORS = OneOf(
    [0.1, 0.3, 0.6],
    [0.2, 0.5, 0.3],
    [0.5, 0.4, 0.1],
    [0.3, 0.3, 0.4],
    [0.1, 0.7, 0.2],
    [0.6, 0.2, 0.2],
    [0.4, 0.5, 0.1],
)


def derive_joint_posterior(params: Params) -> dict[str, Any]:
    """Return the pairs of probabilities for which A equals B or exceeds B, and their totals.

    `params.first` and `params.second` are the posteriors of A and B over `params.values`.
    """
    equal_pairs = list(zip(params.first, params.second, strict=True))
    greater_pairs = [(params.first[a], params.second[b]) for a in range(3) for b in range(a)]
    return {
        "equal_pairs": equal_pairs,
        "greater_pairs": greater_pairs,
        "p_equal": sum(a * b for a, b in equal_pairs),
        "p_greater": sum(a * b for a, b in greater_pairs),
    }


def format_sum_of_products(pairs: list[tuple[float, float]]) -> str:
    return format_weighted_sum(*zip(*pairs, strict=True))


PROBABILITY_GREATER = ProblemTemplate(
    slug="probability-greater",
    title="The probability that A is higher",
    section="Which is higher?",
    parameter_space=OneOf(
        *[
            {"scenario": scenario, "values": values, "first": POSTERIORS, "second": POSTERIORS}
            for scenario, values in [
                ("Two coins, A and B, each have a probability $p$ of heads.", [0.4, 0.5, 0.6]),
                ("Two drugs, A and B, each have a probability $p$ of a cure.", [0.7, 0.8, 0.9]),
                ("Two pages, A and B, each have a conversion rate $p$.", [0.02, 0.03, 0.04]),
            ]
        ]
    ),
    derive=derive_joint_posterior,
    statement=lambda params: (
        f"{params.scenario} Only three values are possible, and the two posteriors are independent."
        + format_table(
            {"$p$": params.values, "Posterior of A": params.first, "Posterior of B": params.second}
        )
    ),
    answers=[
        AnswerTemplate(
            "The probability that the two values of $p$ are equal",
            expected=lambda params: params.p_equal,
            mistakes={
                "That is one pair. They can be equal at any of the three values.": (
                    lambda params: max(a * b for a, b in params.equal_pairs)
                ),
            },
            decimals=2,
            absolute_tolerance=0.001,
        ),
        AnswerTemplate(
            "P(A > B)",
            expected=lambda params: params.p_greater,
            mistakes={
                "That includes the pairs in which the two are equal.": (
                    lambda params: params.p_greater + params.p_equal
                ),
                "That is the probability that B is the higher.": lambda params: (
                    1 - params.p_greater - params.p_equal
                ),
                "A can also be the higher when its $p$ is the middle value.": (
                    lambda params: params.p_greater - params.first[1] * params.second[0]
                ),
            },
            decimals=2,
            absolute_tolerance=0.001,
        ),
    ],
    steps=lambda params: [
        "The posteriors are independent, so the joint probability of a pair is a product.",
        "Three pairs are equal: "
        f"${format_sum_of_products(params.equal_pairs)} = {params.p_equal:.2f}$.",
        "A is the higher in the pairs ({1}, {0}), ({2}, {0}) and ({2}, {1}).".format(*params.values)
        + " Their total is "
        f"${format_sum_of_products(params.greater_pairs)} = {params.p_greater:.2f}$.",
    ],
)


def derive_two_sample_z(params: Params) -> dict[str, Any]:
    p_b = round(params.p_a - params.difference, 2)
    count_a, count_b = round(params.p_a * params.size_a), round(p_b * params.size_b)
    pooled_p = (count_a + count_b) / (params.size_a + params.size_b)
    sizes = params.size_a, params.size_b
    size_factor = 1 / params.size_a + 1 / params.size_b
    se = sqrt(pooled_p * (1 - pooled_p) * size_factor)
    return {
        "p_b": p_b,
        "count_a": count_a,
        "count_b": count_b,
        "pooled_p": pooled_p,
        "se": se,
        "one_sample_se": compute_standard_error(pooled_p, sum(sizes)),
        "summed_se": sum(compute_standard_error(pooled_p, size) for size in sizes),
        "rounded_variance": round(round(pooled_p, 3) * (1 - round(pooled_p, 3)) * size_factor, 6),
        "z": params.difference / se,
    }


SUMMED_SE_HINT = "That adds two standard errors. For independent groups, it is variances that add."
ONE_SAMPLE_HINT = "That treats all the data as one sample. Each group has its own sampling error."

TWO_SAMPLE_Z = ProblemTemplate(
    slug="two-sample-z-test",
    title="The two-sample z-test",
    section="The two-sample z-test",
    parameter_space={
        "scenario": OneOf(
            "In an A/B test, {count_a} of {size_a} visitors to page A buy something, and "
            "{count_b} of {size_b} visitors to page B.",
            "In random samples, {count_a} of {size_a} parts from factory A are defective, and "
            "{count_b} of {size_b} parts from factory B.",
            "In two polls, {count_a} of {size_a} voters in city A support a party, and "
            "{count_b} of {size_b} voters in city B.",
        ),
        "size_a": OneOf(200, 400),
        "size_b": OneOf(300, 500, 600),
        "p_a": hundredths(start=16, stop=32, step=3),  # 0.16, 0.19, ..., 0.31
        "difference": OneOf(-0.09, -0.07, -0.04, 0.03, 0.05, 0.08),
    },
    derive=derive_two_sample_z,
    # Rounding intermediate values must not change a result at 3, 4 and 2 decimals respectively.
    constraint=lambda params: (
        abs(abs(params.z) - 1.96) > 0.05
        and is_rounding_stable(params.pooled_p, decimals=3)
        and is_rounding_stable(params.se, sqrt(params.rounded_variance), decimals=4)
        and is_rounding_stable(params.z, params.difference / round(params.se, 4), decimals=2)
    ),
    statement=lambda params: (
        f"{params.scenario.format(**vars(params))} Test $H_0$, that A and B have the same $p$, "
        "at the 5% level. The two-sided critical value is 1.96."
    ),
    answers=[
        AnswerTemplate(
            "The pooled proportion",
            expected=lambda params: params.pooled_p,
            mistakes={
                "That average gives the groups equal weight, but their sizes differ.": (
                    lambda params: (params.p_a + params.p_b) / 2
                ),
            },
        ),
        AnswerTemplate(
            "The standard error of the difference",
            expected=lambda params: params.se,
            mistakes={
                SUMMED_SE_HINT: lambda params: params.summed_se,
                ONE_SAMPLE_HINT: lambda params: params.one_sample_se,
                "That is the variance. One step remains.": lambda params: params.se**2,
            },
            decimals=4,
        ),
        AnswerTemplate(
            "The z-score, for A minus B",
            expected=lambda params: params.z,
            mistakes={
                "Check the order of the subtraction.": lambda params: -params.z,
                SUMMED_SE_HINT: lambda params: params.difference / params.summed_se,
                ONE_SAMPLE_HINT: lambda params: params.difference / params.one_sample_se,
            },
            decimals=2,
        ),
        AnswerTemplate(
            "The decision",
            expected=lambda params: REJECT if abs(params.z) >= 1.96 else FAIL_TO_REJECT,
            choices=[REJECT, FAIL_TO_REJECT, ACCEPT],
            mistakes={
                "Two sample proportions nearly always differ. Is $|z|$ large enough?": REJECT,
                "A two-sided test rejects in both tails. Compare $|z|$ with $z^*$.": FAIL_TO_REJECT,
                "A test never shows that the two values of $p$ are equal.": ACCEPT,
            },
        ),
    ],
    steps=lambda params: [
        f"The sample proportions are ${params.count_a} / {params.size_a} = {params.p_a}$ and "
        f"${params.count_b} / {params.size_b} = {params.p_b}$.",
        f"The pooled proportion is $({params.count_a} + {params.count_b}) / ({params.size_a} + "
        f"{params.size_b}) = {params.pooled_p:.3f}$.",
        "The variance of the difference is "
        rf"${params.pooled_p:.3f} \times {1 - params.pooled_p:.3f} "
        rf"\times (1 / {params.size_a} + 1 / {params.size_b}) = {params.rounded_variance:.6f}$.",
        rf"The standard error is $\sqrt{{{params.rounded_variance:.6f}}} = {params.se:.4f}$.",
        f"So $z = ({params.p_a} - {params.p_b}) / {params.se:.4f} = {params.z:.2f}$.",
        "Since $|z|$ is above 1.96, we reject $H_0$. There is evidence that A and B differ."
        if abs(params.z) >= 1.96
        else "Since $|z|$ is below 1.96, we fail to reject $H_0$. A and B may still differ.",
    ],
)


def derive_losses(params: Params) -> dict[str, Any]:
    """Return the (loss, probability) pairs and the expected loss of each page."""
    rows = list(zip(params.differences, params.probabilities, strict=True))
    pairs = {
        "A": [(-difference, probability) for difference, probability in rows if difference < 0],
        "B": [(difference, probability) for difference, probability in rows if difference > 0],
    }
    losses = {page: sum(loss * probability for loss, probability in pairs[page]) for page in pairs}
    return {
        "loss_pairs": pairs,
        "losses": losses,
        "best_page": "A" if losses["A"] < losses["B"] else "B",
    }


def build_loss_answer(page: str, other_page: str) -> AnswerTemplate:
    return AnswerTemplate(
        f"The expected loss of choosing {page}, in sales per 1,000 visitors",
        expected=lambda params: params.losses[page],
        mistakes={
            "That uses the rows in which this page is the better. When do you lose?": (
                lambda params: params.losses[other_page]
            ),
            "Choosing the better page has a loss of 0, not a negative loss.": (
                lambda params: params.losses[page] - params.losses[other_page]
            ),
            "That adds the possible losses, and ignores their probabilities.": (
                lambda params: sum(loss for loss, _ in params.loss_pairs[page])
            ),
            "That is the probability of a wrong choice. It ignores how much is lost.": (
                lambda params: sum(probability for _, probability in params.loss_pairs[page])
            ),
        },
        decimals=1,
        absolute_tolerance=0.01,
    )


EXPECTED_LOSS = ProblemTemplate(
    slug="expected-loss",
    title="Choose by expected loss",
    section="Expected loss, and a decision",
    parameter_space={
        "differences": [OneOf(-20, -12, -8), OneOf(-5, -2), OneOf(3, 4), OneOf(9, 15, 20)],
        "probabilities": OneOf(
            [0.1, 0.2, 0.4, 0.3],
            [0.3, 0.4, 0.2, 0.1],
            [0.1, 0.5, 0.1, 0.3],
            [0.3, 0.1, 0.5, 0.1],
            [0.2, 0.2, 0.4, 0.2],
        ),
    },
    derive=derive_losses,
    statement=lambda params: (
        "You must choose one of two web pages. The table gives the posterior of the difference, "
        "A minus B, in sales per 1,000 visitors."
        + format_table(
            {
                "A minus B": [f"${difference}$" for difference in params.differences],
                "Probability": params.probabilities,
            }
        )
    ),
    answers=[
        build_loss_answer("A", other_page="B"),
        build_loss_answer("B", other_page="A"),
        AnswerTemplate(
            "The page to choose",
            expected=lambda params: params.best_page,
            choices=["A", "B"],
            mistakes={
                "Compare the two expected losses. The page that is more probably the better can "
                "still have the larger one.": lambda params: (
                    "B" if params.best_page == "A" else "A"
                ),
            },
        ),
    ],
    steps=lambda params: [
        "Choosing A loses sales only when the difference is negative: "
        f"${format_sum_of_products(params.loss_pairs['A'])} = {params.losses['A']:.1f}$.",
        "Choosing B loses sales only when it is positive: "
        f"${format_sum_of_products(params.loss_pairs['B'])} = {params.losses['B']:.1f}$.",
        f"Choose {params.best_page}, which has the smaller expected loss.",
    ],
)

TEMPLATES = [PROBABILITY_GREATER, TWO_SAMPLE_Z, EXPECTED_LOSS]
