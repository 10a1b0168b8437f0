"""The labs (interactive charts) in a real JupyterLab, whose Vega is older than the book's.

`svg.marks` is the element in which Vega draws a chart.
"""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from lib.course import labs
from tests.browser.jupyterlab import open_in_jupyterlab, run_all_cells


@pytest.fixture(scope="module")
def notebook_page(browser, tmp_path_factory):
    """JupyterLab, after running a notebook that has a cell for each lab."""
    directory = tmp_path_factory.mktemp("jupyterlab")
    arguments = {"flip_by_flip": "[1, 0, 0] * 50"}
    cells = [
        new_code_cell(f"from lib.course import labs\nlabs.{name}({arguments.get(name, '')})")
        for name in labs.__all__
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), directory / "labs.ipynb")
    with open_in_jupyterlab(browser, directory / "labs.ipynb") as page:
        run_all_cells(page)
        expect(page.locator("svg.marks")).to_have_count(len(cells), timeout=90_000)
        yield page


@pytest.mark.parametrize("name", labs.__all__)
def test_lab_renders_and_responds_to_input(notebook_page, name):
    lab = notebook_page.locator(".jp-OutputArea-output").nth(labs.__all__.index(name))
    plot = lab.locator("svg.marks")
    # Each lab shows a result. 0.3425 is the posterior of p = 0.5 in the default Bayes table.
    expect(plot).to_contain_text(re.compile(r"\d%|p-value 0|factor 1|0\.3425"))
    assert not re.search("NaN|undefined", plot.text_content())
    for control in lab.locator("input:not([type=checkbox], [type=text]), select").all():
        # JupyterLab binds both keys to cell selection.
        previous_text = plot.text_content()
        control.press("ArrowUp" if control.input_value() == "0" else "ArrowDown")
        expect(plot).not_to_have_text(previous_text)
        expect(control).to_be_focused()


def test_status_line_names_selected_option(notebook_page):
    lab = notebook_page.locator(".jp-OutputArea-output").nth(labs.__all__.index("coverage"))
    lab.get_by_role("slider", name="Interval").press("End")
    status_line = lab.get_by_text("Interval: Credible.")
    assert status_line.bounding_box()["y"] >= lab.locator("svg.marks").bounding_box()["y"]


def test_invalid_input_shows_error(notebook_page):
    lab = notebook_page.locator(".jp-OutputArea-output").nth(labs.__all__.index("your_coin"))
    lab.get_by_role("spinbutton", name="Heads").fill("251")
    expect(lab.locator("svg.marks")).to_contain_text("There cannot be more heads than flips.")
    expect(lab.locator("svg.marks")).not_to_contain_text("interval")


def test_probability_input_accepts_fraction(notebook_page):
    lab = notebook_page.locator(".jp-OutputArea-output").nth(labs.__all__.index("power"))
    lab.get_by_role("textbox", name="True p").fill("3/5")
    expect(lab.locator("svg.marks")).to_contain_text("a 60% coin")
