"""Every cell of every notebook without PyMC, run through its page, against its stored output."""

import base64
import io

import pytest
from matplotlib.image import imread

from tools.notebooks import CHAPTERS_DIRECTORY, list_page_names, read_notebook
from tools.runner.cells import needs_pymc

PATHS = [CHAPTERS_DIRECTORY / f"{name}.ipynb" for name in list_page_names()]
NOTEBOOKS = {path.stem: read_notebook(path) for path in PATHS if path.exists()}


def normalize_output(output):
    """Drop an image's pixels, which differ between versions of Matplotlib."""
    data = {key: value for key, value in output.get("data", {}).items() if key != "image/png"}
    return output.output_type, output.get("name"), output.get("text"), output.get("evalue"), data


def list_image_dimensions(cell):
    dimensions = []
    for output in cell.outputs:
        if png := output.get("data", {}).get("image/png"):
            dimensions += imread(io.BytesIO(base64.b64decode(png))).shape
    return dimensions


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if not needs_pymc(NOTEBOOKS[name])])
def test_notebook_reproduces_stored_outputs(shared_kernel, name):
    stored = NOTEBOOKS[name]
    with shared_kernel.open_page(name) as driver:
        # A "chart" cell shows a lab, and the page does not run it.
        cells = [cell for cell in driver.cells if cell["category"] != "chart"]
        # Every cell depends on an edited first cell, so the download runs each of them,
        # after only the dependencies that the kernel selects.
        driver.set_source(cells[0]["id"], "# edited\n" + cells[0]["originalSource"])
        downloaded = driver.download_notebook()
        assert driver.page.locator(".cell.py-executed").count() == len(cells)
        assert driver.script_errors == []

    assert downloaded.metadata == stored.metadata
    assert [cell.metadata for cell in downloaded.cells] == [cell.metadata for cell in stored.cells]
    for cell in cells:
        actual, expected = downloaded.cells[cell["index"]], stored.cells[cell["index"]]
        assert actual.execution_count
        assert "error" not in [output.output_type for output in actual.outputs], actual
        if expected.execution_count:  # A homework sheet is stored without outputs.
            expected_outputs = [*map(normalize_output, expected.outputs)]
            assert [*map(normalize_output, actual.outputs)] == expected_outputs, actual.source
            expected_dimensions = list_image_dimensions(expected)
            assert list_image_dimensions(actual) == pytest.approx(expected_dimensions, rel=0.02)
