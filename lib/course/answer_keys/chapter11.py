"""Answer keys for chapter 11: hierarchical models. They use no random samples."""

from collections.abc import Callable
from math import ceil

import numpy as np
from scipy.special import expit, logit
from scipy.stats import beta, binom, halfnorm, norm, t

from lib import data
from lib.course.answer_spec import AnswerSpec

# p is the probability that a person's flip lands on its starting side. These are its mean and
# between-person sd in Bartoš and others (see `lib.data`), and the matching Beta's a + b.
POPULATION_MEAN, POPULATION_SD = 0.5098, 0.0156
CONCENTRATION = POPULATION_MEAN * (1 - POPULATION_MEAN) / POPULATION_SD**2 - 1
SAMPLING_SD = 0.5 / 1000**0.5  # of the proportion in 1,000 flips
COINS = data.coins()  # The heads and flips of each of the study's coins.
PROPORTIONS = (COINS["heads"] / COINS["flips"]).to_numpy()
VARIANCES = 0.25 / COINS["flips"].to_numpy()  # of each coin's sample proportion, if p = 0.5


def shrink_proportion(heads: int, flips: int) -> float:
    shrinkage = CONCENTRATION / (CONCENTRATION + flips)
    return shrinkage * POPULATION_MEAN + (1 - shrinkage) * heads / flips


def compute_sample_size(proportion_sd: float) -> int:
    """Return the number of people whose mean proportion has a standard error of 0.001."""
    return ceil((proportion_sd / 0.001) ** 2)


def estimate_population_sd(
    person_count: int, prior_scale: float = 0.01, density: Callable = norm.pdf
) -> float:
    """Return the posterior mean of the between-person sd in log-odds, by grid integration.

    The data are the first `person_count` of the study's 48 people. The last two are outliers.
    `density` is the PDF of a person's standardised log-odds.
    """
    heads, flips = data.flippers().head(person_count).to_numpy().T
    medians, sds = np.linspace(0.495, 0.52, 26), np.linspace(0.004, 0.1, 49)
    log_odds = np.linspace(-0.3, 0.6, 226)
    z_scores = (log_odds - logit(medians)[:, None, None]) / sds[:, None]
    person_prior = density(z_scores) / sds[:, None]
    likelihoods = person_prior @ binom.pmf(heads, flips, expit(log_odds)[:, None])
    log_likelihood = np.log(likelihoods).sum(axis=2)
    # The study's hyperprior for the population's median p is Beta(312, 312).
    sd_likelihood = beta.pdf(medians, 312, 312) @ np.exp(log_likelihood - log_likelihood.max())
    return float(np.average(sds, weights=sd_likelihood * halfnorm.pdf(sds, scale=prior_scale)))


EXERCISES = {
    "11.1": AnswerSpec(
        expected=lambda p, step: expit(logit(p) + step),
        test_cases=[(0.5, 0.4), (0.95, 0.4), (0.2, -1.0), (0.7, 3.0)],
        mistakes={
            "That adds the step to the probability itself, which can pass 1.": (
                lambda p, step: p + step
            ),
            "Dividing by 4 works only near a half. Convert to log-odds and back.": (
                lambda p, step: p + step / 4
            ),
            "That is the new log-odds. Convert it back to a probability.": (
                lambda p, step: logit(p) + step
            ),
            "That is the new odds. One more step makes it a probability.": (
                lambda p, step: np.exp(logit(p) + step)
            ),
            "That adds the step to the logarithm of the probability. Take the odds first.": (
                lambda p, step: p * np.exp(step)
            ),
            "That adds the step to the odds. Add it to their logarithm.": (
                lambda p, step: 1 - 1 / (1 + p / (1 - p) + step)
            ),
        },
    ),
    "11.2": AnswerSpec(
        expected=shrink_proportion(heads=180, flips=300),
        mistakes={
            "That is what a uniform prior gives. What does the population tell you about her?": (
                181 / 302
            ),
            "That is her sample proportion, with no shrinkage.": 180 / 300,
            "That counts the flips that landed on the other side.": shrink_proportion(120, 300),
            "That uses the median's hyperprior. Her prior is the population's Beta.": (
                (312 + 180) / (624 + 300)
            ),
            "That counts all 300 flips as landing on the other side, as well as the 180.": (
                shrink_proportion(heads=180, flips=480)
            ),
            "The weights are swapped. The shrinkage is the weight of the population mean.": (
                POPULATION_MEAN + 180 / 300 - shrink_proportion(heads=180, flips=300)
            ),
        },
    ),
    "11.3": AnswerSpec(
        expected=np.sqrt(VARIANCES.mean()),
        tolerance=3e-4,
        mistakes={
            "That averages the standard errors themselves. Average their squares.": (
                np.sqrt(VARIANCES).mean()
            ),
            "That is the average of the squares. Take its square root.": VARIANCES.mean(),
            "That gives every coin the average number of flips. Use each coin's own.": (
                0.5 / np.sqrt(COINS["flips"].mean())
            ),
            "That takes each standard error from the sample proportion. Use p = 0.5.": (
                np.sqrt(np.mean(4 * PROPORTIONS * (1 - PROPORTIONS) * VARIANCES))
            ),
            "That is the blogger's own figure. What would sampling error alone give?": (
                PROPORTIONS.std(ddof=1)
            ),
            "That uses the table of people. The question is about the coins.": (
                np.sqrt(np.mean(0.25 / data.flippers()["flips"]))
            ),
        },
    ),
    "11.4": AnswerSpec(
        expected=compute_sample_size(np.hypot(POPULATION_SD, SAMPLING_SD)),
        mistakes={
            "That includes sampling error alone, as the pooled model would.": (
                round(SAMPLING_SD**2 * 1e6)
            ),
            "That includes real differences alone. Include the sampling error too.": (
                compute_sample_size(POPULATION_SD)
            ),
            "That adds the standard deviations. Add their squares.": (
                compute_sample_size(POPULATION_SD + SAMPLING_SD)
            ),
            "That many people leave the error just above the target. Round up.": (
                compute_sample_size(np.hypot(POPULATION_SD, SAMPLING_SD)) - 1
            ),
            "The number of people is an integer. Which way must you round?": (
                (POPULATION_SD**2 + SAMPLING_SD**2) / 0.001**2
            ),
        },
    ),
    # The Monte Carlo error of 4,000 draws is about 0.5% of the answer. Near p = 0.5, a difference
    # in probability is a quarter of the difference in log-odds.
    "11.5": AnswerSpec(
        expected=lambda: estimate_population_sd(person_count=46) / 4,
        tolerance=0.04,
        mistakes={
            "That comes from a wide prior on the scale, such as the paper's. "
            "Use the sceptic's, with sigma=0.01.": lambda: (
                estimate_population_sd(person_count=46, prior_scale=0.5) / 4
            ),
            "That is the scale in log-odds. Convert it to a difference in probability.": (
                lambda: estimate_population_sd(person_count=46)
            ),
            "It looks as if all 48 people are still in the model.": (
                lambda: estimate_population_sd(person_count=48) / 4
            ),
            "It looks as if only one of the two was left out. Note that .loc includes its end.": (
                lambda: estimate_population_sd(person_count=47) / 4
            ),
            "That looks like the model with heavy tails. Fit the normal one.": (
                lambda: estimate_population_sd(person_count=46, density=t(3).pdf) / 4
            ),
            "That is the figure for the whole study, with the paper's priors.": POPULATION_SD,
        },
    ),
}
