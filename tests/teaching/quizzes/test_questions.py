"""The quizzes' correct answers against independent computations, and the printed versions.

A formula's `n` is a sample from a question's parameter space, `numbers`. Each parameter is
explained by the question's text in teaching/content/quizzes. A question's `key` is the formula for
its correct answer.
"""

from itertools import chain, product

import numpy as np
import pytest
from bs4 import BeautifulSoup
from empiricaldist import Pmf
from scipy.stats import binom

import lib
from teaching.bank import CONTENT_DIRECTORY, enumerate_param_sets
from teaching.quizzes.__main__ import write_quizzes
from teaching.quizzes.question import Numbers, Question, evaluate_formula
from tests.teaching.helpers import QUIZZES

QUESTIONS = {question.name: question for quiz in QUIZZES.values() for question in quiz.questions}


def build_pmf(weights, values):
    pmf = Pmf(np.array(weights, dtype=float), values)
    pmf.normalize()
    return pmf


def prob_heads_in(heads_counts, flips, p):
    """Sum the probabilities of all sequences whose number of heads is in `heads_counts`."""
    sequences = np.array(list(product([0, 1], repeat=flips)))
    probabilities = np.where(sequences, p, 1 - p).prod(axis=1)
    return probabilities[np.isin(sequences.sum(axis=1), heads_counts)].sum()


def find_best_alternative(n):
    alternatives = [(0.5, 0.6), (0, 1), (0.6, 0.7)]
    grids = [np.linspace(low, high, 2001) for low, high in alternatives]
    likelihoods = binom.pmf(n.heads, 1000, grids).mean(axis=1)
    assert max(likelihoods) > 5 * sorted(likelihoods)[1]
    return "$p$ is uniform from {} to {}.".format(*alternatives[np.argmax(likelihoods)])


def compute_verdict(n):
    """Return the verdict for counts whose interval has approximately these bounds."""
    p_hat, margin = (n.low + n.high) / 2, (n.high - n.low) / 2
    flips = round(p_hat * (1 - p_hat) * (1.96 / margin) ** 2)
    return lib.verdict(round(p_hat * flips), flips)


def find_observed_counts(n):
    prior, posterior = lib.Beta(n.a, n.b), lib.Beta(n.a + n.heads, n.b + n.tails)
    for flips, heads in product(range(16, 25), range(10)):
        if prior.update(heads, flips) == posterior:
            return f"{heads} heads in {flips}"


def compute_two_run_fraction(n):
    sequences = [bits for bits in product([0, 1], repeat=n.heads + n.tails) if sum(bits) == n.heads]
    switch_counts = np.count_nonzero(np.diff(sequences), axis=1)
    return f"{sum(switch_counts == 1)}/{len(sequences)}"


def compute_effective_size(n):
    """Use the variance of a sum of flips whose autocorrelation at lag k is (2r - 1)^k."""
    return n.flips / (1 + 2 * np.sum((2 * n.r - 1) ** np.arange(1, 500)))


def compute_difference_std(n):
    pmf_a, pmf_b = (build_pmf([1, 1], [-std, std]) for std in (n.smaller, n.larger))
    return pmf_a.sub_dist(pmf_b).std()


REFERENCE_FORMULAS = {
    "two bags": lambda n: lib.update(build_pmf([n.fair, n.bent], [0.5, n.p]), heads=0, flips=1)[
        n.p
    ],
    "count or sequence": lambda n: prob_heads_in([2], n.flips, n.p),
    "the total": lambda n: lib.bayes_table(
        build_pmf([n.prior, 1 - n.prior], [n.likelihood1, n.likelihood2]), heads=1, flips=1
    )["unnormalized"].sum(),
    "the next flip": lambda n: build_pmf(
        [n.weight, 0.4 - n.weight, 0.6], [0.2, 0.5, n.mode]
    ).mean(),
    "an equal-tailed interval": lambda n: "{} to {}".format(
        *build_pmf([4, 8, 28, 30, 16, 11, 3], (n.tenths + np.arange(7)) / 10).credible_interval(0.8)
    ),
    "a zero in the prior": lambda n: lib.update(
        build_pmf(np.arange(101) / 100 <= n.max_p, np.arange(101) / 100), n.heads, 10_000
    ).mode(),
    "adding counts": find_observed_counts,
    "the mean of a Beta": lambda n: lib.Beta(n.a, n.a).update(n.heads, 10).mean(),
    "height and area": lambda n: np.trapezoid([n.height] * 2, [0.6, 0.6 + n.width]),
    "a z-score": lambda n: lib.z_test(n.spins // 5 + n.excess, n.spins, 0.2).statistic,
    "an exact tail": lambda n: (
        f"{lib.exact_test(n.flips - 1, n.flips).pvalue * 2**n.flips:.0f}/{2**n.flips}"
    ),
    "false positives among rejections": lambda n: lib.update(
        build_pmf([n.fair, n.biased], [0.05, 0.8]), heads=1, flips=1
    )[0.05],
    "the same proportion, more flips": lambda n: (
        lib.z_test(round(n.scale * (n.flips + n.z * n.flips**0.5) / 2), n.scale * n.flips).statistic
    ),
    "posterior odds": lambda n: lib.update(
        build_pmf([n.one_in - 1, 1], [0.05, 0.05 * n.factor]), heads=1, flips=1
    ).iloc[1],
    "a factor by hand": lambda n: np.exp(lib.log_bayes_factor(n.flips - 1, n.flips)),
    "the default ROPE": lambda n: "{:.3f} to {:.3f}".format(*lib.tolerance_band(n.p0)),
    "across a limit of the ROPE": compute_verdict,
    "inside the ROPE": compute_verdict,
    "a diffuse alternative": find_best_alternative,
    "a margin of error": lambda n: (
        lib.confidence_interval(round(n.p_hat * n.people), n.people, method="wald")[1] - n.p_hat
    ),
    "coverage by hand": lambda n: prob_heads_in([1, 2], 3, n.p),
    "power by hand": lambda n: prob_heads_in([0, n.flips], n.flips, n.p),
    "an e-process by hand": lambda n: binom.pmf(2, 3, n.p) / binom.pmf(2, 3, 0.5),
    # Ville's bound is attained by a martingale that jumps to either the threshold or 0.
    "Ville's inequality": lambda n: binom.mean(n.coins, 1 / n.threshold),
    "counting runs": lambda n: lib.runs_test([int(side == "H") for side in n.sequence]).runs,
    "a sorted record": compute_two_run_fraction,
    "effective sample size": compute_effective_size,
    "a joint distribution": lambda n: build_pmf([1 - n.prob_a, n.prob_a], [0.4, 0.6]).prob_gt(
        build_pmf([1 - n.prob_b, n.prob_b], [0.4, 0.6])
    ),
    "the standard error of a difference": compute_difference_std,
    "an expected loss": lambda n: np.maximum([-n.gain, n.loss], 0) @ [1 - n.prob_loss, n.prob_loss],
    # n.H, n.h and n.T are the numbers of cells that hold "H", "h" and "T".
    "what counts": lambda n: np.repeat([1, 1, 0], [n.H, n.h, n.T]).mean(),
    "pooling a tally": lambda n: lib.Beta().update(n.heads1, 20).update(n.heads2, 180).mode(),
    "multiple testing": lambda n: binom.sf(0, n.students, 0.04),
    "the champion flips again": lambda n: round(binom.mean(n.flips, 0.5)),
    "always heads up": lambda n: build_pmf(
        [1 - n.prob_up, n.prob_up], [1 - n.prob_same, n.prob_same]
    ).mean(),
}
# Exact values for the questions whose answers are approximations.
EXACT_FORMULAS = {
    "a smaller bias": lambda n: lib.flips_needed(0.5 + n.bias / n.divisor),
    "no defects": lambda n: np.argmax(binom.pmf(0, np.arange(5000), n.limit) <= 0.05),
}


def test_computed_answers_have_reference_formulas():
    assert len(QUESTIONS) == sum(len(quiz.questions) for quiz in QUIZZES.values()) >= 36
    computed = {name for name, question in QUESTIONS.items() if question.numbers}
    assert computed == {*REFERENCE_FORMULAS, *EXACT_FORMULAS}


@pytest.mark.parametrize("name", QUESTIONS)
def test_question_is_valid_for_all_params(name):
    assert list(QUESTIONS[name].find_errors()) == []


@pytest.mark.parametrize("name", REFERENCE_FORMULAS)
def test_answer_matches_reference_for_all_params(name):
    question = QUESTIONS[name]
    for params in enumerate_param_sets(question.numbers):
        expected = question.build_answer_spec(params).expected
        reference = evaluate_formula(REFERENCE_FORMULAS[name], params)
        # The tolerance allows for the rounded 1.96.
        assert reference == (
            expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-4)
        ), params


@pytest.mark.parametrize("name", EXACT_FORMULAS)
def test_approximate_answer_is_near_exact_value(name):
    for params in enumerate_param_sets(QUESTIONS[name].numbers):
        n = Numbers(**params)
        assert QUESTIONS[name].key(n) == pytest.approx(EXACT_FORMULAS[name](n), rel=0.1), params


@pytest.mark.parametrize(("expected", "distractor"), [(0.001, 0.002), (3, 3.03)])
def test_find_errors_rejects_similar_options(expected, distractor):
    mistakes = {"Near.": lambda n: distractor, "Far.": lambda n: 5}
    question = Question("name", "text", lambda n: n.x, mistakes, numbers={"x": expected})
    assert "too similar" in next(question.find_errors())


@pytest.mark.parametrize("quiz_number", QUIZZES)
def test_versions_differ_in_numbers_and_letters(quiz_number):
    versions = QUIZZES[quiz_number].render_versions(seed_word="euro", count=4)
    assert len({tuple(rendered.name for rendered in version) for version in versions}) == 4
    for question in QUIZZES[quiz_number].questions:
        renderings = [rendered for rendered in chain(*versions) if rendered.name == question.name]
        assert len({rendered.correct_letter for rendered in renderings}) == 4
        assert len({rendered.text for rendered in renderings}) == (4 if question.numbers else 1)


@pytest.mark.parametrize("quiz_number", QUIZZES)
def test_answer_key_identifies_correct_options(quiz_directory, quiz_number):
    paper = BeautifulSoup((quiz_directory / f"quiz-{quiz_number}.html").read_bytes(), "html.parser")
    answer_key = BeautifulSoup(
        (quiz_directory / f"quiz-{quiz_number}-keys.html").read_bytes(), "html.parser"
    )
    for formula in paper.select(".katex"):
        formula.replace_with(f"${formula.annotation.text}$")
    correct_options = {}
    for question in QUIZZES[quiz_number].questions:
        assert not any(feedback in paper.text for feedback in [*question.mistakes, "Correct."])
        for params in enumerate_param_sets(question.numbers):
            expected = question.format_value(question.build_answer_spec(params).expected)
            correct_options[evaluate_formula(question.text, params)] = expected
    key_rows = answer_key.select(".answer-grid tr")[1:]
    assert len(key_rows) == 5
    for version, row in zip(paper.select("section"), key_rows, strict=True):
        for question, letter in zip(version.select(".questions > li"), row("td"), strict=True):
            option = question.ul.extract().find("b", string=letter.text).parent
            assert option.text.removeprefix(letter.text) == correct_options[question.text.strip()]


def test_write_quizzes_renders_rubric(quiz_directory):
    assert "<h2>The verdict</h2>" in (quiz_directory / "rubric.html").read_text(encoding="utf-8")


def test_write_quizzes_is_reproducible_per_private_directory(tmp_path, monkeypatch):
    quiz_path = CONTENT_DIRECTORY / "quizzes" / "quiz1.py"
    monkeypatch.setattr("teaching.bank.find_content_files", lambda *_: {1: quiz_path})

    def generate_answer_key(owner):
        (tmp_path / owner).mkdir(exist_ok=True)
        write_quizzes(
            seed_word="",
            version_count=2,
            private_directory=tmp_path / owner,
            output_directory=tmp_path,
        )
        return (tmp_path / "quiz-1-keys.html").read_text(encoding="utf-8")

    assert (
        generate_answer_key("instructor")
        == generate_answer_key("instructor")
        != generate_answer_key("student")
    )
