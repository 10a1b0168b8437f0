"""Cells compute the same values as on a desktop, although Pyodide's default integer is int32."""

import io
from contextlib import redirect_stdout

import numpy as np
import pytest

from lib.course.answer_keys import load_chapter_exercises
from tools.notebooks import get_included_chapters, read_notebook
from tools.runner.cells import needs_pymc

SETUP_SOURCE = """
import math
import numpy as np
import pandas as pd
from scipy import special, stats
import lib
is_heads = np.arange(40) % 5 > 0

def build_pascal_row(row_index):
    row = np.zeros(row_index + 1, dtype=int)
    row[0] = 1
    for _ in range(row_index):
        row[1:] = row[1:] + row[:-1]
    return row

def double_repeatedly(value, times):
    for _ in range(times):
        value *= 2
    return value
"""
EXPRESSIONS = """
np.arange(100_000).sum()
np.sum(range(100_000))
sum(np.arange(100_000))
np.cumsum([2_000_000_000] * 3)
np.prod(range(1, 20))
np.prod([[50_000, 50_000]], axis=1)
np.cumprod(np.arange(1, 20))
np.multiply.reduce([100_000, 100_000])
np.multiply.outer([100_000], [100_000])
2 ** np.arange(60)
np.power(2, 40)
np.power([10, 20], 10)
np.square(104_490)
np.dot([70_000], [70_000])
np.arange(50_000) @ np.arange(50_000)
np.convolve([1, 70_000], [1, 70_000])
np.array([52_263_471, 104_490_000]) * 100
np.array([104_490_000]) ** 2
np.array([3060, 3112]).prod() * 6172 * 80
np.array([3e9]).astype(int)
np.array([3e9], int)
np.round([2.5e9]).astype("int")
np.full(3, 2_000_000_000).sum()
np.ones(3, int) << 40
np.zeros(2, dtype=int) + 3_000_000_000
np.linspace(0, 4e9, 3, dtype=int)
np.logspace(1, 12, 12).astype(np.int_)
np.where(is_heads, 2, 1).prod()
(1 + is_heads).cumprod()
2 ** is_heads.sum()
2 ** np.count_nonzero(is_heads)
np.flatnonzero(is_heads)[-1] ** 7
np.nonzero(is_heads)[0] ** 7
np.unique(is_heads, return_counts=True)[1] ** 9
np.histogram(np.arange(100), 2)[0] ** 9
np.argmax(np.arange(9)) ** 15
np.mgrid[0:3] * 2_000_000_000
np.r_[1:20].prod()
np.meshgrid([100_000], [100_000])[0] ** 2
[n**9 for n in np.arange(30)]
build_pascal_row(50)
double_repeatedly(np.arange(3), 40)
double_repeatedly(np.sum([1, 2]), 40)
pd.Series(np.arange(1, 20)).cumprod()
pd.Series(is_heads).cumsum() ** 9
pd.Series([3e9]).astype(int)
pd.DataFrame({"n": np.arange(1, 20)}).prod()
pd.DataFrame({"n": [1, 2]}).query("n > @is_heads.sum() - 31")
special.factorial(np.arange(20), exact=True)
math.comb(np.sum(is_heads), np.sum(~is_heads))
stats.binom.pmf(np.arange(3) + 1_500_000_000, 3_000_000_000, 0.5).round(9)
np.bincount(np.arange(9) % 3)
np.repeat([1, 2], np.array([2, 3]))
np.arange(3).repeat(np.arange(3))
np.arange(9).take(np.array([1, 2]))
np.delete(np.arange(9), np.array([1, 2]))
np.arange(6).reshape(2, 3).sum(1)
rng.binomial(np.array([10, 20]), 0.5)
rng.binomial(100_000, 0.5, size=3) ** 2
rng.integers(2, size=5) + 2**31
rng.multinomial(100_000, [0.5, 0.5]) ** 2
np.random.binomial(np.array([70_000]), 1.0) ** 2
stats.binom.rvs(np.array([70_000]), 1.0) ** 2
lib.z_test(np.array([52_263_471]), np.array([104_490_000])).statistic.round(6)
round(lib.exact_test(1_500_050_000, 3_000_000_000).pvalue, 8)
lib.verdict([1_500_500_000, 5], [3_000_000_000, 5])
round(lib.runs_test(np.arange(200_000) ** 2 % 11 % 2).pvalue, 8)
lib.flips_needed(0.501)
lib.data.famous_counts()["flips"] ** 2
""".strip().splitlines()

PRINT_ANSWER_KEYS_SOURCE = """
from lib.course.answer_keys import load_chapter_exercises
for spec in load_chapter_exercises({chapter!r}).values():
    for formula in [spec.expected, *spec.mistakes.values()]:
        values = spec.compute_values(formula)
        print(*(float(value) for value in values if not isinstance(value, str)))
"""
RUNNABLE_CHAPTERS = [
    str(number)
    for number, path in get_included_chapters().items()
    if load_chapter_exercises(str(number)) and not needs_pymc(read_notebook(path))
]


def run_locally(source):
    with redirect_stdout(io.StringIO()) as stdout:
        exec(source, {})
    return stdout.getvalue()


def test_integers_overflow_without_rewriting(shared_kernel):
    """The kernel rewrites a cell's AST to use int64, but not a string passed to `eval`."""
    source = f"{SETUP_SOURCE}print(eval('np.arange(100_000).sum()'))"
    assert shared_kernel.run_source(source) == "704982704\n"


def test_arithmetic_matches_desktop(shared_kernel):
    source = SETUP_SOURCE
    for expression in EXPRESSIONS:
        source += "rng = np.random.default_rng(1)\n"
        source += f"print({expression!r}, np.asarray({expression}).tolist())\n"
    expected = run_locally(source).splitlines()
    assert len(expected) == len(EXPRESSIONS)
    assert shared_kernel.run_source(source).splitlines() == expected


@pytest.mark.parametrize("chapter", RUNNABLE_CHAPTERS)
def test_answer_keys_and_mistakes_match_desktop(shared_kernel, chapter):
    source = PRINT_ANSWER_KEYS_SOURCE.format(chapter=chapter)
    expected = np.array(run_locally(source).split(), float)
    actual = np.array(shared_kernel.run_source(source).split(), float)
    assert expected.size
    np.testing.assert_allclose(actual, expected, rtol=1e-6, atol=1e-12)
