"""Practice problems for chapter 8: optional stopping. A look is an interim analysis.

The parameter `setting` is a word problem's scenario, which `describe_parameter` and
`describe_sample` read. A sample has `count` successes in `size` trials.
"""

from math import sqrt
from typing import Any

from teaching.bank import hundredths
from teaching.content.practice.statements import (
    TRIAL_SCENARIOS,
    describe_parameter,
    describe_sample,
)
from teaching.draws import OneOf
from teaching.practice.problem import AnswerTemplate, Params, ProblemTemplate

LOOK_COUNT = 5
OBRIEN_FLEMING_CONSTANT = 2.04  # for LOOK_COUNT equally spaced looks and a two-sided level of 5%


def derive_two_looks(params: Params) -> dict[str, Any]:
    """Return the rejection rates under H0 at each look, and of one test at the end."""
    size = params.first_size + params.extra_size
    sequence_probability = params.p0 ** (size - 1) * (1 - params.p0)  # with one failure
    return {
        "size": size,
        "first_look_rate": params.p0**params.first_size,
        "second_look_rate": params.first_size * sequence_probability,
        "single_test_rate": size * sequence_probability + params.p0**size,
    }


TWO_LOOKS = ProblemTemplate(
    slug="two-looks",
    title="The type I error rate of two looks",
    section="The exact type I error rate",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "p0": OneOf(0.3, 0.4, 0.5, 0.6, 0.7),
        "first_size": range(3, 10),
        "extra_size": range(2, 7),
    },
    derive=derive_two_looks,
    constraint=lambda params: (
        0.015 < params.first_look_rate < 0.07 and 0.01 < params.single_test_rate < 0.07
    ),
    statement=lambda params: (
        f"{describe_parameter(params)} A study tests $H_0$: $p = {params.p0}$ with two looks. "
        f"If the first {params.first_size} trials are all successes, it stops and rejects $H_0$. "
        f"Otherwise it continues to {params.size} trials in total, and rejects if at least "
        f"{params.size - 1} of them are successes. Suppose that $H_0$ is true."
    ),
    answers=[
        AnswerTemplate(
            "The probability of rejecting at the first look",
            expected=lambda params: params.first_look_rate,
            mistakes={
                "The probabilities of independent trials multiply. They do not add.": (
                    lambda params: params.p0 * params.first_size
                ),
                "That uses all the planned trials. The first look sees fewer.": (
                    lambda params: params.p0**params.size
                ),
            },
            decimals=4,
        ),
        AnswerTemplate(
            "The overall type I error rate",
            expected=lambda params: params.first_look_rate + params.second_look_rate,
            mistakes={
                "That is the rate of one test at the end. The first look can reject too.": (
                    lambda params: params.single_test_rate
                ),
                "That counts some sequences twice. A study that has stopped has no second look.": (
                    lambda params: params.first_look_rate + params.single_test_rate
                ),
                "That treats the looks as independent, but they share their first trials.": (
                    lambda params: 1 - (1 - params.first_look_rate) * (1 - params.single_test_rate)
                ),
                "That is the second look alone. Add the rejections at the first look.": (
                    lambda params: params.second_look_rate
                ),
            },
            decimals=4,
        ),
    ],
    steps=lambda params: [
        f"The first look rejects with probability ${params.p0}^{{{params.first_size}}} = "
        f"{params.first_look_rate:.5f}$.",
        "To reach the second look, the study needs a failure in the first "
        f"{params.first_size} trials. To reject there, that must be its only failure. "
        f"There are {params.first_size} such sequences.",
        "Their total probability is "
        rf"${params.first_size} \times {params.p0}^{{{params.size - 1}}} "
        rf"\times {1 - params.p0:g} = {params.second_look_rate:.5f}$.",
        f"No study rejects at both looks, so add: ${params.first_look_rate:.5f} + "
        f"{params.second_look_rate:.5f} = {params.first_look_rate + params.second_look_rate:.4f}$. "
        f"One test at the end would have a rate of {params.single_test_rate:.4f}.",
    ],
)


def derive_boundary(params: Params) -> dict[str, Any]:
    sample_fraction = params.look / LOOK_COUNT
    critical_value = OBRIEN_FLEMING_CONSTANT / sqrt(sample_fraction)
    return {
        "sample_fraction": sample_fraction,
        "critical_value": critical_value,
        "z": round(params.sign * critical_value * params.relative_z, 1),
        "is_rejected": params.relative_z > 1,
    }


STOPPING_BOUNDARY = ProblemTemplate(
    slug="stopping-boundary",
    title="An interim analysis",
    section="Group sequential designs",
    parameter_space={
        "group_size": OneOf(40, 60, 100, 150, 200),
        "look": range(1, LOOK_COUNT),
        "relative_z": OneOf(0.7, 0.8, 0.9, 1.1, 1.2),  # |z| divided by the critical value
        "sign": OneOf(-1, 1),
    },
    derive=derive_boundary,
    constraint=lambda params: abs(params.z) > 1.96,
    statement=lambda params: (
        f"A clinical trial plans {LOOK_COUNT} equally spaced looks, with at most "
        f"{LOOK_COUNT * params.group_size:,} patients. It uses the two-sided O'Brien-Fleming "
        f"boundary, whose constant is {OBRIEN_FLEMING_CONSTANT} for an overall level of 5%. "
        f"After {params.look * params.group_size} patients, $z = {params.z}$."
    ),
    answers=[
        AnswerTemplate(
            "The critical value for $|z|$ at this look",
            expected=lambda params: params.critical_value,
            mistakes={
                "That is the critical value for a single look.": 1.96,
                "That is the critical value at the last look. Earlier ones are higher.": (
                    OBRIEN_FLEMING_CONSTANT
                ),
                "That divides by the fraction of the patients. Use its square root.": (
                    lambda params: OBRIEN_FLEMING_CONSTANT / params.sample_fraction
                ),
                "That multiplies by the square root. This boundary starts high and falls.": (
                    lambda params: OBRIEN_FLEMING_CONSTANT * sqrt(params.sample_fraction)
                ),
            },
            decimals=2,
        ),
        AnswerTemplate(
            "The decision",
            expected=lambda params: "Stop and reject" if params.is_rejected else "Continue",
            choices=["Stop and reject", "Continue"],
            mistakes={
                "Passing 1.96 is not enough. Each look has its own critical value.": (
                    "Stop and reject"
                ),
                "The design allows an early stop in either direction. Compare $|z|$ with this "
                "look's critical value.": "Continue",
            },
        ),
    ],
    steps=lambda params: [
        f"The fraction of the patients so far is ${params.look * params.group_size} / "
        f"{LOOK_COUNT * params.group_size} = {params.sample_fraction}$.",
        f"Divide the constant by its square root: ${OBRIEN_FLEMING_CONSTANT} / "
        rf"\sqrt{{{params.sample_fraction}}} = {params.critical_value:.2f}$.",
        f"Here $|z| = {abs(params.z)}$, which is "
        + (
            "above the critical value. Stop and reject the null hypothesis."
            if params.is_rejected
            else "below the critical value. Continue, although a single test would reject."
        ),
    ],
)


def derive_e_value(params: Params) -> dict[str, Any]:
    success_factor = params.prediction / params.p0
    failure_factor = (1 - params.prediction) / (1 - params.p0)
    success_count = params.size - params.failure_count
    return {
        "count": success_count,
        "success_factor": success_factor,
        "failure_factor": failure_factor,
        "e_value": success_factor**success_count * failure_factor**params.failure_count,
        "threshold": round(1 / params.alpha),
    }


E_VALUE = ProblemTemplate(
    slug="e-value",
    title="An e-value and Ville's inequality",
    section="From betting to e-values",
    parameter_space={
        "setting": TRIAL_SCENARIOS,
        "p0": 0.5,
        "prediction": hundredths(65, 90, 5),  # The probability of a success under H1.
        "size": range(10, 21),
        "failure_count": range(1, 5),
        "alpha": OneOf(0.1, 0.05, 0.02),
    },
    derive=derive_e_value,
    constraint=lambda params: (
        4 < params.e_value < 100 and abs(params.e_value - params.threshold) > 1
    ),
    statement=lambda params: (
        f"{describe_parameter(params)} An e-process starts at 1 and tests "
        f"$H_0$: $p = {params.p0}$. Before every trial, it predicts a success with probability "
        f"{params.prediction}. {describe_sample(params)} This is your first look, and "
        rf"$\alpha = {params.alpha}$."
    ),
    answers=[
        AnswerTemplate(
            "The e-value",
            expected=lambda params: params.e_value,
            mistakes={
                "That leaves out the failures. Each of them lowers the e-value.": (
                    lambda params: params.success_factor**params.count
                ),
                "That ratio is inverted. The probability under $H_0$ is the denominator.": (
                    lambda params: 1 / params.e_value
                ),
            },
            decimals=1,
        ),
        AnswerTemplate(
            "The smallest e-value that rejects $H_0$",
            expected=lambda params: params.threshold,
            mistakes={
                "That is the threshold for a p-value. An e-value rejects when it is large.": (
                    lambda params: params.alpha
                ),
                "That is the starting value. Under $H_0$, an e-process often exceeds it.": 1,
            },
            decimals=0,
        ),
        AnswerTemplate(
            "The decision",
            expected=lambda params: (
                "Reject" if params.e_value >= params.threshold else "Do not reject"
            ),
            choices=["Reject", "Do not reject"],
            mistakes={
                "An e-value above 1 is some evidence, but it must reach the threshold.": "Reject",
                "Unlike a p-value, an e-value is evidence against $H_0$ when it is large.": (
                    "Do not reject"
                ),
            },
        ),
    ],
    steps=lambda params: [
        "Each success multiplies the e-value by "
        f"${params.prediction} / {params.p0} = {params.success_factor:g}$, and each failure by "
        f"${1 - params.prediction:g} / {1 - params.p0} = {params.failure_factor:g}$.",
        rf"The e-value is ${params.success_factor:g}^{{{params.count}}} \times "
        f"{params.failure_factor:g}^{{{params.failure_count}}} = {params.e_value:.1f}$.",
        rf"By Ville's inequality, reject when it reaches $1 / \alpha = 1 / {params.alpha} = "
        f"{params.threshold}$. "
        + (
            "It has, so reject $H_0$."
            if params.e_value >= params.threshold
            else "It has not, so do not reject $H_0$. You may collect more data and look again."
        ),
    ],
)

TEMPLATES = [TWO_LOOKS, STOPPING_BOUNDARY, E_VALUE]
