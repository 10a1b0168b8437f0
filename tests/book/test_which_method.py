"""Run the calls and check the numbers that chapters/which-method.md quotes."""

import re
from functools import partial
from math import ceil

import numpy as np
import pytest
import statsmodels.stats.api as sm

import lib
from tools.notebooks import CHAPTERS_DIRECTORY

PAGE_TEXT = (CHAPTERS_DIRECTORY / "which-method.md").read_text(encoding="utf-8")
CALLS_BY_METHOD = dict(re.findall(r"^\*\*(.+)\*\*\n\n((?:- .+\n)+)", PAGE_TEXT, re.MULTILINE))


@pytest.mark.parametrize("method", CALLS_BY_METHOD)
def test_documented_calls_agree_across_libraries(method):
    namespace = {}
    exec(re.search(r"```python\n(.+?)```", PAGE_TEXT, re.DOTALL).group(1), namespace)
    calls = re.findall(r"- (?:lib|SciPy|statsmodels): `(.+)`", CALLS_BY_METHOD[method])
    lib_result, *peer_results = (eval(call, namespace) for call in calls)
    assert peer_results
    for peer_result in peer_results:
        assert lib_result == pytest.approx(peer_result, rel=1e-9)


def test_quoted_sample_sizes_match_libraries():
    solve_sample_size = partial(
        sm.NormalIndPower().solve_power, sm.proportion_effectsize(0.55, 0.5)
    )
    two_sample_size, one_sample_size = (
        ceil(solve_sample_size(alpha=0.05, power=0.8, ratio=ratio)) for ratio in (1, 0)
    )
    flips = lib.flips_needed(0.55)
    p_undecided = lib.verdict_chances(flips, 0.55)["undecided"]
    for quotation in [
        f"{two_sample_size:,} in each by default, and {one_sample_size} with `ratio=0`",
        f"{flips} flips leave that coin's verdict undecided {p_undecided:.0%} of the time",
    ]:
        assert quotation in PAGE_TEXT


@pytest.mark.parametrize(("level", "alpha"), [(0.95, 0.025), (0.9, 0.05)])
def test_verdict_equals_equivalence_test(level, alpha):
    heads = np.arange(880, 1121)
    is_equivalent = np.isin(lib.verdict(heads, 2000, level=level), ["fair", "slightly biased"])
    assert is_equivalent.any()
    p_values, *_ = sm.binom_tost(heads, nobs=2000, low=0.45, upp=0.55)
    assert list(is_equivalent) == list(p_values < alpha)
