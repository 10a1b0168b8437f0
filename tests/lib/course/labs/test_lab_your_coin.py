"""The summary text of the front page's interactive chart, as Vega renders it."""

import re

import pytest
import vl_convert
from scipy.stats import beta

from lib.course import labs


@pytest.fixture(scope="module")
def vega_spec():
    return labs.your_coin().spec


def render_summary(vega_spec, heads, flips):
    parameters = {parameter["name"]: parameter for parameter in vega_spec["params"]}
    parameters["heads_input"]["value"], parameters["flips_input"]["value"] = heads, flips
    return " ".join(re.findall("<tspan[^>]*>([^<]*)", vl_convert.vegalite_to_svg(vega_spec)))


@pytest.mark.parametrize(
    ("heads", "flips"),
    [(140, 250), (760, 1500), (0, 1000), (1, 100_000), (50_330, 100_000), (99_997, 100_000)],
)
def test_summary_precision_scales_with_interval_width(vega_spec, heads, flips):
    summary = render_summary(vega_spec, heads, flips)
    match = re.search(r"or (\S+)%; 95% interval \(shaded\) (\S+) to (\S+\d)", summary)
    percent, *limits = map(float, match.groups())
    low, high = beta.interval(0.95, 1 + heads, 1 + flips - heads)
    expected = [heads / flips, low, high]
    assert [percent / 100, *limits] == pytest.approx(expected, abs=(high - low) / 50)


@pytest.mark.parametrize(
    ("heads", "flips", "verdict"),
    [(7, 7, "Biased"), (10_231, 20_000, "Slightly biased"), (490, 1000, "Fair")],
)
def test_summary_states_verdict_as_indication(vega_spec, heads, flips, verdict):
    assert render_summary(vega_spec, heads, flips).startswith(f"{verdict}: the flips indicate")
