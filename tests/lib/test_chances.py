import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import betabinom, binom

import lib
from lib.chances import flips_to_settle
from lib.stats.limits import decide_limit_verdict

POSTERIOR = lib.Beta(141, 111)  # After 140 heads in 250 flips.
PROPORTIONS = st.floats(0.001, 0.999)
SHAPES = st.floats(0.2, 300)
BETAS = st.builds(lib.Beta, SHAPES, SHAPES)
PRIORS = st.just(lib.Beta()) | BETAS
FLIPS = st.integers(1, 3000)
LEVELS = st.sampled_from([0.6, 0.95, 0.999])


def assert_matches_enumeration(probabilities, verdicts, flips, p):
    heads = np.arange(flips + 1)
    is_beta = isinstance(p, lib.Beta)
    pmf = betabinom.pmf(heads, flips, p.a, p.b) if is_beta else binom.pmf(heads, flips, p)
    assert set(verdicts) <= set(probabilities.index)
    expected = [pmf[verdicts == name].sum() for name in probabilities.index]
    assert probabilities.tolist() == pytest.approx(expected, abs=1e-9)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(FLIPS, PROPORTIONS | BETAS, PROPORTIONS, st.none() | PROPORTIONS, LEVELS, PRIORS)
def test_verdict_chances_match_enumeration(flips, p, p0, tolerance, level, prior):
    verdicts = lib.verdict(np.arange(flips + 1), flips, p0, tolerance, level, prior)
    probabilities = lib.verdict_chances(flips, p, p0, tolerance, level, prior)
    assert_matches_enumeration(probabilities, verdicts, flips, p)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(FLIPS, PROPORTIONS | BETAS, st.sampled_from(["at_most", "at_least"]), PROPORTIONS, LEVELS)
def test_limit_verdict_chances_match_enumeration(flips, p, limit_keyword, limit, level):
    verdicts = decide_limit_verdict(np.arange(flips + 1), flips, level, **{limit_keyword: limit})
    probabilities = lib.verdict_chances(flips, p, level=level, **{limit_keyword: limit})
    assert_matches_enumeration(probabilities, verdicts, flips, p)


@pytest.mark.parametrize(
    ("flips", "p", "prob_decisive"),
    [
        (820, 0.55, 0.045),
        (1600, POSTERIOR, 0.476),
        (10_000, POSTERIOR, 0.768),
        (20_000, POSTERIOR, 0.834),
        (1600, lib.Beta(551, 451), 0.218),
        # At 0.55, the edge of the equivalence region, each interval endpoint errs 2.5% of the time.
        (10**12, 0.55, 0.05),
    ],
)
def test_verdict_chances_match_known_values(flips, p, prob_decisive):
    assert 1 - lib.verdict_chances(flips, p)["undecided"] == pytest.approx(prob_decisive, abs=5e-4)


def test_flips_to_settle_returns_smallest_round_size():
    """The size has two significant figures. Its `chance` of a decisive verdict is at least 80%."""

    def compute_prob_decisive(flips):
        heads = np.arange(flips + 1)
        is_decisive = lib.verdict(heads, flips) != "undecided"
        return betabinom.pmf(heads[is_decisive], flips, 141, 111).sum()

    plan = flips_to_settle(POSTERIOR)
    assert plan.chance == pytest.approx(compute_prob_decisive(plan.flips))
    assert compute_prob_decisive(plan.flips - 1000) < 0.8 <= plan.chance


def test_flips_to_settle_returns_maximum_at_edge_of_equivalence_region():
    assert flips_to_settle(0.55) == (10**9, pytest.approx(0.05, abs=1e-4))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"flips": 0}, "flips must be at least 1"),
        ({"flips": [10, 20]}, "flips must be a single number"),
        ({"p": 55}, "write 0.55"),
        ({"p": lib.Beta([1, 2], 3)}, "p must be a single number"),
        ({"at_most": 2}, "write 0.02"),
        ({"at_most": 0.1, "at_least": 0.05}, "one limit"),
        ({"at_most": 0.1, "tolerance": 0.05}, "not both"),
        ({"at_most": 0.1, "level": 0.5}, "above 0.5"),
    ],
)
def test_verdict_chances_names_invalid_argument(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lib.verdict_chances(**{"flips": 100, "p": 0.5, **arguments})
