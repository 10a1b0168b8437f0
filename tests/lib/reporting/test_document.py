"""A report as HTML and as a saved page."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from lib import compare, read_flips, report
from lib.reporting.plots import Axis


def save_and_parse(result, directory):
    result.save(directory / "report.html")
    return BeautifulSoup((directory / "report.html").read_text(encoding="utf-8"), "html.parser")


def test_page_matches_text_and_is_self_contained(tmp_path):
    result = report("HTTHHHTH")
    page = save_and_parse(result, tmp_path)
    assert page.select("script, link, img, [src], [href]") == []
    assert "url(" not in str(page)
    page.svg.decompose()
    assert page.summary.extract().text == "The evidence in full"
    assert page.select_one(".coin-report").get_text().split() == str(result).split()
    assert all("(chapter " in term.text for term in page.select("dt"))


def test_page_escapes_file_text(tmp_path):
    (tmp_path / "a&amp;b.csv").write_text("n,<b>side</b> $x$\n1,<i>up\n2,é\n", encoding="utf-8")
    dataset = read_flips(tmp_path / "a&amp;b.csv", heads="<i>up", tails="é")
    page = save_and_parse(report(dataset), tmp_path)
    assert page.select("b, i") == []
    for text in ("a&amp;b.csv", "<b>side</b> $x$", "<i>up", "é"):
        assert text in page.body.text


@pytest.mark.parametrize(
    "build_result",
    [
        lambda text: report(heads=1, flips=9, names=(text, text), title=text),
        lambda text: report("H" * 40 + "T" * 40, names=(text, text), title=text),
        lambda text: compare({text: (1, 90), "b": (50, 90)}, names=(text, text), title=text),
    ],
)
def test_page_escapes_names_and_title(build_result, tmp_path):
    text = '"><b x="$y'
    page = save_and_parse(build_result(text), tmp_path)
    assert page.select("b") == []
    assert page.title.text == text
    assert text in page.svg.text
    assert text in page.svg["aria-label"]


def test_page_collapses_only_findings(tmp_path):
    result = report(heads=140, flips=250)
    page = save_and_parse(result, tmp_path)
    assert not page.details.has_attr("open")
    assert len(page.details.select("dd")) == len(result.findings)
    assert page.svg.find_next("p").text == result.paragraph


def test_plot_text_is_hidden_if_sanitizer_strips_svg_tags(tmp_path):
    svg = save_and_parse(report(heads=140, flips=250), tmp_path).svg
    assert "visibility:hidden" in svg.parent["style"]
    assert "visibility:visible" in svg["style"]


def test_axis_ignores_rounding_noise():
    # For example, p = 5/16 is at x = 110.75, which is a tie when rounded to one decimal.
    for p in np.arange(1, 64) / 64:
        assert Axis(0, 1).to_x(p * (1 - 1e-15)) == Axis(0, 1).to_x(p * (1 + 1e-15))


def test_plot_peak_matches_sample_proportion(tmp_path):
    svg = save_and_parse(report(heads=140, flips=250), tmp_path).svg
    rope_left, rope_width = float(svg.rect["x"]), float(svg.rect["width"])
    points = [tuple(map(float, point.split(","))) for point in svg.polygon["points"].split()]
    peak_x, _ = min(points, key=lambda point: point[1])
    # The region of practical equivalence (ROPE), 0.45 to 0.55, gives the scale of the axis.
    assert 0.45 + 0.1 * (peak_x - rope_left) / rope_width == pytest.approx(0.56, abs=0.003)
    assert "49.6% to 62.2%, partly inside and partly outside the ROPE" in svg["aria-label"]


def test_save_does_not_overwrite_csv_file(tmp_path):
    (tmp_path / "flips.csv").write_text("HT")
    with pytest.raises(ValueError, match=r"\.html"):
        report("HT").save(tmp_path / "flips.csv")
    assert (tmp_path / "flips.csv").read_text() == "HT"


def test_axis_ends_at_100_percent(tmp_path):
    result = compare({"A": (10**12 - 3, 10**12), "B": (10**12 - 30, 10**12)})
    svg = save_and_parse(result, tmp_path).svg
    assert "100%" in [label.text for label in svg.select("text")]


def test_page_omits_suggested_python_calls_on_request():
    sides = np.random.default_rng(1).choice(["H", "T"], 400)
    table = pd.DataFrame({"side": sides, "coin": np.where(sides == "H", "x", "y")})
    for group_column in (None, "coin"):
        result = report(read_flips(table, column="side", by=group_column), p0=1 / 6)
        assert len(result.python_advice) == 2
        assert "read_flips" in result.page()
        text = BeautifulSoup(result.page(python_advice=False), "html.parser").main.text
        assert not re.search(r"lib\.|scipy|read_flips|\w=", text)
