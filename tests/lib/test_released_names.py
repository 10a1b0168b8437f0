"""Every name in the released user docs keeps its spelling, keywords and attributes."""

import inspect
import json
import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import lib

ROOT = Path(__file__).parents[2]
COUNTS = {"heads": 140, "flips": 250}
UNIFORM = lib.Beta(a=1, b=1)
POSTERIOR = lib.Beta(a=141, b=111)
VERDICT_OPTIONS = {"p0": 0.5, "tolerance": 0.05, "level": 0.95, "prior": UNIFORM}

# Keyword arguments, in the released positional order.
FUNCTION_ARGUMENTS = {
    "bayes_table": {"prior": lib.uniform_prior(), **COUNTS},
    "confidence_interval": {**COUNTS, "level": 0.95, "method": "wilson"},
    "confidence_sequence": {**COUNTS, "level": 0.95, "prior": UNIFORM},
    "coverage": {"flips": 18, "p": 0.5, "level": 0.95, "method": "credible"},
    "exact_test": {**COUNTS, "p0": 0.5, "alternative": "greater"},
    "fisher_test": {"heads_a": 49, "flips_a": 3060, "heads_b": 31, "flips_b": 3112},
    "flips_needed": {"p": 0.7, "p0": 0.5, "alpha": 0.05, "power": 0.8},
    "log_bayes_factor": {**COUNTS, "p0": 0.5, "prior": UNIFORM},
    "power": {"flips": 250, "p": 0.55, "p0": 0.5, "alpha": 0.05},
    "prob_greater": {"first": POSTERIOR, "second": UNIFORM},
    "runs_test": {"outcomes": "HHHTT"},
    "tolerance_band": {"p0": 0.5, "tolerance": 0.1},
    "triangular_prior": {"points": 11},
    "uniform_prior": {"points": 11},
    "update": {"prior": lib.uniform_prior(), **COUNTS},
    "verdict": {**COUNTS, **VERDICT_OPTIONS},
    "verdict_chances": {"flips": 250, "p": 0.55, **VERDICT_OPTIONS},
    "z_test": {**COUNTS, "p0": 0.5, "alternative": "less", "continuity": True},
}
# The names that an instructor's own homework sheet or quiz definition file imports.
TEACHING_IMPORTS = {
    "teaching.bank": "hundredths",
    "teaching.draws": "OneOf",
    "teaching.homework.formulas": "any_p_over_fair exact_interval verdict",
    "teaching.homework.problem": "Answer InWords Numbers Problem Sheet",
    "teaching.quizzes.question": "Numbers Question Quiz",
}
LAB_NAMES = """bayes_factor bayes_table coverage flip_by_flip null_distribution peeking power
    prior_against_data your_coin"""
MAKE_TARGETS = """bench book diffs handouts homework lab lint lock marks outputs pdf quiz serve
    slides test test-browser test-delivery"""
MAKE_VARIABLES = "CHAPTERS FOLDER NOTEBOOKS PRIVATE PYTHON SHEET UPGRADE VERSIONS WORD"
COMMAND_MODULES = """benchmarks teaching.homework teaching.marks teaching.quizzes teaching.slides
    tools.glossary tools.handouts tools.pdf tools.rerun tools.serve"""


def test_all_lists_released_names():
    other_names = {"Beta", "compare", "data", "read_flips", "report", "use_style"}
    assert {*FUNCTION_ARGUMENTS, *other_names} <= set(lib.__all__)


@pytest.mark.parametrize("name", FUNCTION_ARGUMENTS)
def test_function_accepts_keyword_and_positional_arguments(name):
    function, arguments = getattr(lib, name), FUNCTION_ARGUMENTS[name]
    np.testing.assert_array_equal(function(**arguments), function(*arguments.values()))


def test_results_keep_attributes():
    z_result, runs_result = lib.z_test(140, 250), lib.runs_test("HHHHHTTTTT")
    assert (z_result.statistic, z_result.pvalue) == approx((1.897, 0.0578), rel=1e-3)
    assert (runs_result.runs, runs_result.pvalue) == approx((2, 4 / 252))
    assert lib.exact_test(heads=0, flips=5).pvalue == 2 / 32
    assert lib.fisher_test(3, 3, 0, 3).pvalue == approx(2 / 20)


def test_beta_keeps_methods():
    posterior = UNIFORM.update(heads=1, flips=2)
    assert (posterior.a, posterior.b) == (2, 2)
    assert (posterior.mean(), posterior.mode(), posterior.std()) == approx((0.5, 0.5, 0.05**0.5))
    assert posterior.pdf(p=0.5) == approx(1.5)
    assert posterior.prob_between(low=0, high=0.5) == approx(0.5)
    assert posterior.hdi(level=0.9) == approx(posterior.credible_interval(level=0.9))


def test_planning_keeps_verdict_strings():
    from lib.chances import flips_to_settle

    verdicts = ["biased", "slightly biased", "fair", "undecided"]
    assert list(lib.verdict_chances(100, 0.5).index) == verdicts
    for limit in ({"at_most": 0.1}, {"at_least": 0.9}):
        assert list(lib.verdict_chances(100, 0.5, **limit).index) == ["meets", "fails", "undecided"]
        conclusive_probability = flips_to_settle(p=0.5, **limit).chance
        assert conclusive_probability >= 0.8
    assert flips_to_settle(p=POSTERIOR, **VERDICT_OPTIONS).flips == 14_000


def test_read_flips_keeps_keywords_and_attributes(tmp_path):
    from lib.reading import ReadingQuestion

    keywords = {"path", "column", "heads", "tails", "skip", "flips", "by", "sheet"}
    assert keywords <= set(inspect.signature(lib.read_flips).parameters)
    path = tmp_path / "flips.csv"
    path.write_text("coin,side\n" + "a,up\na,down\nb,up\nb,up\n" * 3)
    result = lib.read_flips(path=path, column="side", heads="up", tails="down", by="coin")
    assert (result.heads, result.flips, len(result.outcomes)) == (9, 12, 12)
    assert result.groups["heads"].tolist() == [3, 6]
    with pytest.raises(ReadingQuestion):
        lib.read_flips(path)
    assert issubclass(ReadingQuestion, ValueError)


def test_report_keeps_keywords_and_attributes(tmp_path):
    result = lib.report(**COUNTS, **VERDICT_OPTIONS, names=("wins", "games"), title="Season")
    assert result.verdict == "undecided"
    assert result.interval == approx((0.498, 0.621), abs=3e-3)
    assert "wins" in result.paragraph
    assert result.summary
    result.save(tmp_path / "report.html")
    assert "Season" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert lib.report(heads=0, flips=500, at_most=0.02).verdict == "meets"
    assert lib.report(heads=0, flips=500, at_least=0.02).verdict == "fails"
    assert lib.report(data="H" * 500 + "T" * 500).verdict == "not independent"


def test_compare_keeps_keywords_and_attributes(tmp_path):
    groups = {"A": (90, 100), "B": (10, 100)}
    options = {"level": 0.95, "prior": UNIFORM, "names": ("clicks", "views"), "title": "Trial"}
    result = lib.compare(groups=groups, best="lowest", **options)
    assert result.winner == "B"
    assert "clicks" in result.paragraph
    assert result.headline
    columns = {"prob_best", "expected_loss", "difference_low", "difference_high", "pvalue"}
    assert columns <= set(result.table)
    result.save(tmp_path / "comparison.html")
    assert "Trial" in (tmp_path / "comparison.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["coins", "famous_counts", "flippers", "headlines", "kerrich"])
def test_data_keeps_tables(name):
    assert {"heads", "flips"} <= set(getattr(lib.data, name)())


def test_style_keeps_names(monkeypatch):
    from lib.style import BLUE, GREEN, GREY, ORANGE, PURPLE, mark_fair, show

    monkeypatch.setattr(plt, "show", lambda: None)
    with plt.rc_context(), np.printoptions(), pd.option_context("display.precision", 6):
        lib.use_style()
        colors = plt.rcParams["axes.prop_cycle"].by_key()["color"]
        figure, axes = plt.subplots()
        mark_fair(p0=0.3, ax=axes)
        show(title="Posterior", xlabel="p", ylabel="density")
    plt.close(figure)
    assert colors == [BLUE, ORANGE, GREEN, PURPLE, GREY]
    assert (axes.get_xlabel(), axes.lines[0].get_xdata()[0]) == ("p", 0.3)


def test_course_keeps_check_and_solved(capsys):
    from lib.course import check, solved

    check(number="1.1", answer=0.123)
    assert capsys.readouterr().out
    # solved verifies the book's worked solutions, so it raises on a wrong answer.
    with pytest.raises(AssertionError):
        solved("1.1", 0.123)


def test_course_keeps_prepare_pymc():
    from lib.course.sampling import prepare_pymc

    # A call would reconfigure this process's logging. The tests of chapters 6 and 11 call it.
    assert not inspect.signature(prepare_pymc).parameters


@pytest.mark.parametrize("name", LAB_NAMES.split())
def test_labs_keep_names(name):
    from lib.course import labs

    arguments = [np.array([True, False] * 10)] if name == "flip_by_flip" else []
    assert getattr(labs, name)(*arguments) is not None


def test_homework_keeps_methods(capsys):
    notebook = json.loads((ROOT / "chapters/homework-1.ipynb").read_text(encoding="utf-8"))
    setup_cell = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    namespace = {}
    exec("".join(setup_cell["source"]), namespace)
    homework = namespace["homework"]
    homework.sign("student1")
    problem_number, answers = 1, (0.5, 0.5)
    assert homework.numbers(problem_number) is not None
    homework.record(problem_number, *answers)
    homework.summary()
    assert "student1" in capsys.readouterr().out


@pytest.mark.parametrize(("module", "names"), TEACHING_IMPORTS.items())
def test_teaching_keeps_imports(module, names):
    assert set(names.split()) <= set(dir(import_module(module)))


def test_sheet_keeps_keywords():
    from teaching.draws import OneOf
    from teaching.homework.problem import Answer, InWords, Problem, Sheet

    mistakes = {"That is the complement.": lambda values: 1 - 1 / values.sides}
    answer = Answer(
        "p", "probability", key=lambda values: 1 / values.sides, mistakes=mistakes, tolerance=0.1
    )
    problem = Problem(
        title="dice",
        statement="Give `p`, the probability of one face out of `sides`.",
        numbers={"sides": OneOf(4, 6)},
        answers=[answer],
        given="",  # Setup code for the student's cell.
        solution="p = 1 / sides",
    )
    rubric = "Yes."
    essay = InWords("a model", "Are the rolls independent?", look_for=rubric)
    assert Sheet("dice", "You need chapter 1.", [problem, essay]).title == "dice"


def test_makefile_keeps_targets_and_variables():
    makefile = (ROOT / "Makefile").read_text(encoding="utf-8")
    assert set(MAKE_TARGETS.split()) <= set(re.findall(r"^([\w-]+):", makefile, re.MULTILINE))
    assert set(MAKE_VARIABLES.split()) <= set(re.findall(r"\$\((\w+)\)", makefile))


@pytest.mark.parametrize("module", COMMAND_MODULES.split())
def test_command_is_runnable_module(module):
    spec = find_spec(module)
    if spec.submodule_search_locations:
        assert find_spec(f"{module}.__main__")
    else:
        assert '__name__ == "__main__"' in Path(spec.origin).read_text(encoding="utf-8")
