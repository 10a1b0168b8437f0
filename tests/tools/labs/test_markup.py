"""The HTML that the book renders for a lab (interactive chart)."""

import json
from base64 import b64decode

import pytest
from bs4 import BeautifulSoup

from lib.course import labs
from lib.course.labs.theme import PALETTE
from tools.labs import ASSETS_DIRECTORY
from tools.labs.markup import render_lab


@pytest.mark.parametrize(
    ("lab_name", "expected_texts"),
    [
        ("your_coin", ["Heads: 140. Flips: 250.", "Undecided", "56%", "0.498 to 0.620"]),
        # The prior is the share of each type of coin in a bag.
        ("bayes_table", ["Flips seen: 2.", "bag: a third.", "0.2667", "0.3425"]),
        ("bayes_factor", ["Prior mean: 0.5. Prior concentration: 40.", "Bayes factor 1.76"]),
        ("prior_against_data", ["0.552", "Beta(160, 130)"]),
        ("null_distribution", ["Continuity correction: off.", "p-value 0.0664", "p-value 0.0578"]),
        ("coverage", ["Flips: 40. Interval: Wald.", "91.9%"]),
        ("power", ["Flips: 250. True p: 0.55.", "35.2%"]),
        ("peeking", ["Flips watched: 1,000.", "46.6%", "45.8%", "3.1%"]),
    ],
)
def test_static_image_shows_defaults_and_results(lab_name, expected_texts):
    spec = getattr(labs, lab_name)().spec  # Vega-Lite
    image = BeautifulSoup(render_lab(spec), "html.parser").img
    svg = b64decode(image["src"].partition(",")[2]).decode()
    assert [text for text in expected_texts if text not in svg] == []
    assert image["alt"].startswith(spec["description"])


def test_render_lab_escapes_text():
    text = '"</script><b>bold</b> & more'
    spec = labs.power().spec | {"description": text, "usermeta": {"title": text}}
    page = BeautifulSoup(render_lab(spec), "html.parser")
    assert page.b is None
    assert page.img["alt"] == text
    assert json.loads(page.script.string)["description"] == text


@pytest.mark.parametrize("color", PALETTE)
def test_palette_has_light_and_dark_values(color):
    assert (ASSETS_DIRECTORY / "labs.css").read_text(encoding="utf-8").count(f"--lab-{color}:") == 2
