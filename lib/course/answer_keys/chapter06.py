"""Answer keys for chapter 6: MCMC. They use formulas and grids, not random samples."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import beta, binom

from lib.course.answer_spec import AnswerSpec

P_GRID = (np.arange(1000) + 0.5) / 1000
TRIANGULAR_PRIOR = np.minimum(P_GRID, 1 - P_GRID)
# Exercise 6.1: 4,000 draws have an effective sample size of 250, and the posterior sd is 0.04.
REQUIRED_DRAWS = 4000 * (0.04 / 250**0.5 / 0.001) ** 2  # for a Monte Carlo error of 0.001


def compute_density_ratio(
    current_p: float, proposed_p: float, heads: int, flips: int, a: float, b: float
) -> float:
    posterior = beta(a + heads, b + flips - heads)
    return np.exp(posterior.logpdf(proposed_p) - posterior.logpdf(current_p))


def compute_naive_ratio(
    current_p: float, proposed_p: float, heads: int, flips: int, a: float, b: float
) -> float:
    """Return the density ratio without logarithms, which is NaN if both densities underflow."""
    p = np.array([current_p, proposed_p])
    densities = p ** (heads + a - 1) * (1 - p) ** (flips - heads + b - 1)
    return densities[1] / densities[0]


def compute_acceptance(*args: Any) -> float:
    """Return the Metropolis acceptance probability for the arguments of the density ratio."""
    return min(1.0, compute_density_ratio(*args))


def make_altered_acceptance(alter_model: Callable[..., tuple]) -> Callable[..., float]:
    """Return an acceptance function whose model, (heads, flips, a, b), `alter_model` changes."""
    return lambda p, proposed_p, *model: compute_acceptance(p, proposed_p, *alter_model(*model))


def compute_grid_mean(prior: NDArray | float, heads: int = 3, flips: int = 4) -> float:
    return float(np.average(P_GRID, weights=prior * binom.pmf(heads, flips, P_GRID)))


def apply_symmetric_error(p: NDArray, error_rate: NDArray) -> NDArray:
    return error_rate + p * (1 - 2 * error_rate)


def compute_noisy_record_mean(
    error_model: Callable[[NDArray, NDArray], NDArray] = apply_symmetric_error,
    error_rates: NDArray | float = P_GRID[:500:5],
    use_calibration: bool = True,
) -> float:
    """Return the posterior mean of p if a record with errors shows 600 heads in 1,000.

    `error_model` gives P(recorded head). The calibration found 20 errors in 100 records.
    """
    error_rate = np.reshape(error_rates, (-1, 1))
    likelihood = binom.pmf(600, 1000, np.clip(error_model(P_GRID, error_rate), 0, 1))
    if use_calibration:
        likelihood = likelihood * binom.pmf(20, 100, error_rate)
    return float(np.average(P_GRID, weights=likelihood.sum(axis=0)))


EXERCISES = {
    "6.1": AnswerSpec(
        expected=REQUIRED_DRAWS,
        tolerance=5e-5,  # One draw, which ceil() can add through floating-point error.
        mistakes={
            "That is the effective sample size that you need. How many draws make one of those?": (
                (0.04 / 0.001) ** 2
            ),
            "The error falls with the square root of the draws, so halving it takes four times.": (
                4000 * 0.04 / 250**0.5 / 0.001
            ),
            "That is how many more draws you need. Give the number in all.": REQUIRED_DRAWS - 4000,
            "That is the number for each of four chains. Give the number in all.": (
                REQUIRED_DRAWS / 4
            ),
        },
    ),
    "6.2": AnswerSpec(
        expected=compute_acceptance,
        test_cases=[  # The arguments of compute_density_ratio.
            (0.56, 0.5, 140, 250, 1, 1),
            (0.5, 0.56, 140, 250, 1, 1),
            (0.6, 0.8, 7, 10, 20, 20),
            (0.3, 0.1, 2, 9, 2, 5),
            # So far into the tail that even the binomial pmf underflows.
            (0.89, 0.8901, 2500, 5000, 1, 1),
            # Across the mode, where (proposed_p / current_p) ** heads overflows.
            (0.1, 0.9001, 2500, 5000, 1, 1),
        ],
        mistakes={
            "For a move to higher density that gives more than 1, which is not a probability.": (
                compute_density_ratio
            ),
            "The ratio is inverted. It is the proposed density over the current one.": (
                lambda p, proposed_p, *model: compute_acceptance(proposed_p, p, *model)
            ),
            "That is the logarithm of the probability. Convert it back.": (
                lambda *args: np.log(compute_acceptance(*args))
            ),
            "It looks as if the prior was left out of the target density.": (
                make_altered_acceptance(lambda heads, flips, a, b: (heads, flips, 1, 1))
            ),
            "Check the powers in the prior: each is one less than a or b.": (
                make_altered_acceptance(lambda heads, flips, a, b: (heads, flips, a + 1, b + 1))
            ),
            "It looks as if every flip was counted as a tail. Check the power of 1 - p.": (
                make_altered_acceptance(lambda heads, flips, a, b: (heads, heads + flips, a, b))
            ),
            "It looks as if a and b were swapped. The first goes with the heads.": (
                make_altered_acceptance(lambda heads, flips, a, b: (heads, flips, b, a))
            ),
            "With thousands of flips both densities underflow, and 0 / 0 is nan. Use logarithms.": (
                lambda *args: min(compute_naive_ratio(*args), 1.0)
            ),
            "With thousands of flips both densities underflow, and min(1, nan) hides it. "
            "Use logarithms.": lambda *args: min(1.0, compute_naive_ratio(*args)),
        },
    ),
    # 30 successes in 100 with a Beta(2, 2) prior. A colleague's faulty model has n=70.
    "6.3": AnswerSpec(
        expected=(beta.mean(32, 42), beta.mean(32, 72)),
        mistakes={
            "Those are the right means in the wrong order. Give hers first.": (
                (beta.mean(32, 72), beta.mean(32, 42))
            ),
            "Those are the sample proportions. The posterior mean includes the prior too.": (
                (30 / 70, 30 / 100)
            ),
            "Those come from a uniform prior, and hers is Beta(2, 2).": (
                (beta.mean(31, 41), beta.mean(31, 71))
            ),
            "Her run does not find the right mean. What does n stand for in a binomial?": (
                (beta.mean(32, 72), beta.mean(32, 72))
            ),
            "Those count every trial as a failure too. Add only the failures to b.": (
                (beta.mean(32, 72), beta.mean(32, 102))
            ),
        },
    ),
    # At an effective sample size of 20,000 the Monte Carlo error is 0.18%. The mode is 1.2% lower.
    "6.4": AnswerSpec(
        expected=compute_grid_mean(TRIANGULAR_PRIOR),
        tolerance=0.008,
        mistakes={
            "That is the mode, or a rounded mean. Give the mean of the draws to three decimals.": (
                P_GRID[np.argmax(TRIANGULAR_PRIOR * binom.pmf(3, 4, P_GRID))]
            ),
            "That is the mean under a uniform prior. Does your target density include the prior?": (
                compute_grid_mean(prior=1.0)
            ),
            "That prior keeps rising beyond a half. The triangle comes down again.": (
                compute_grid_mean(P_GRID)
            ),
            "That prior is too high below a half, or too pointed. Use the triangle just once.": (
                compute_grid_mean(1 - P_GRID)
            ),
            "That looks like the prior p * (1 - p). The triangle is the smaller of the two.": (
                compute_grid_mean(P_GRID * (1 - P_GRID))
            ),
            "It looks as if you return the density. The sampler expects its logarithm.": (
                compute_grid_mean(
                    np.exp(TRIANGULAR_PRIOR * P_GRID**3 * (1 - P_GRID)), heads=0, flips=0
                )
            ),
            "It looks as if your function adds the prior itself. Add its logarithm.": (
                compute_grid_mean(np.exp(TRIANGULAR_PRIOR))
            ),
            "It looks as if every flip was counted as a tail. Check the power of 1 - p.": (
                compute_grid_mean(TRIANGULAR_PRIOR, flips=7)
            ),
            "That is the mean probability of tails.": compute_grid_mean(TRIANGULAR_PRIOR, heads=1),
        },
    ),
    # The Monte Carlo error of 8,000 draws is about 0.1% of the mean.
    "6.5": AnswerSpec(
        expected=compute_noisy_record_mean,
        tolerance=0.007,
        mistakes={
            "That treats the error rate as known. Make it a second parameter.": (
                lambda: compute_noisy_record_mean(error_rates=0.2)
            ),
            "That ignores the errors. What is the probability of a recorded head?": (
                lambda: compute_noisy_record_mean(lambda p, error_rate: p)
            ),
            "That lets heads be miscopied, but not tails. A recorded head comes in two ways.": (
                lambda: compute_noisy_record_mean(lambda p, error_rate: p * (1 - error_rate))
            ),
            "That lets tails be miscopied, but not heads. Errors go both ways.": (
                lambda: compute_noisy_record_mean(lambda p, error_rate: p + (1 - p) * error_rate)
            ),
            "The probabilities are swapped. A head is recorded as a head when there is no error.": (
                lambda: 1 - compute_noisy_record_mean()
            ),
            "That adds the error rate to p. Which flips end up recorded as heads?": (
                lambda: compute_noisy_record_mean(lambda p, error_rate: p + error_rate)
            ),
            "That subtracts the error rate from p. Which flips end up recorded as heads?": (
                lambda: compute_noisy_record_mean(lambda p, error_rate: p - error_rate)
            ),
            "That leaves out the test of the witness, which needs an observed line of its own.": (
                lambda: compute_noisy_record_mean(use_calibration=False)
            ),
        },
    ),
}
