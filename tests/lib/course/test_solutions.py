import pytest

from lib.course.solutions import FAILURE_MESSAGE, STRICT_SOLUTIONS_ENV_VAR

CHAPTER_CODE = """
import numpy as np
from lib.course import save_chapter_names
counts = {"heads": np.array([1, 2])}
def count_heads(): return sum(np.sort(counts["heads"]))
save_chapter_names(globals())
"""
SOLUTION_CODE = """
from lib.course import run_solution
def solution(): return count_heads()
result = run_solution(solution)
"""


@pytest.fixture
def namespace(monkeypatch):
    # While this environment variable is set, run_solution re-raises a solution's exception.
    monkeypatch.delenv(STRICT_SOLUTIONS_ENV_VAR)
    return {"get_ipython": object}  # Jupyter defines this global.


@pytest.mark.parametrize(
    "reader_code",
    ["counts = 0", "counts.clear()", "sum = 0", "del np", "def count_heads(): return 0"],
)
def test_run_solution_ignores_and_preserves_readers_names(namespace, reader_code):
    exec(CHAPTER_CODE + reader_code, namespace)
    expected = dict(namespace)
    exec(SOLUTION_CODE, namespace)
    assert namespace.pop("result") == 3
    del namespace["solution"], namespace["run_solution"]
    assert namespace == expected


def test_save_chapter_names_omits_shadowed_builtin(namespace):
    exec("sum = 0" + CHAPTER_CODE + SOLUTION_CODE, namespace)
    assert namespace["result"] == 3


def test_run_solution_prints_instruction_if_chapter_has_not_run(namespace, capsys):
    exec(SOLUTION_CODE, namespace)
    assert namespace["result"] is None
    assert capsys.readouterr().out == FAILURE_MESSAGE + "\n"


def test_run_solution_raises_outside_jupyter(namespace):
    del namespace["get_ipython"]
    with pytest.raises(NameError, match="count_heads"):
        exec(SOLUTION_CODE, namespace)


def test_run_solution_raises_under_pytest():
    # The root conftest.py sets the environment variable STRICT_SOLUTIONS_ENV_VAR.
    with pytest.raises(NameError, match="count_heads"):
        exec(SOLUTION_CODE, {"get_ipython": object})
