import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from tools.rerun import rerun_notebook


def test_rerun_leaves_failing_notebook_unchanged(tmp_path):
    path = tmp_path / "page.ipynb"
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path)
    original = path.read_bytes()
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        rerun_notebook(path)
    assert path.read_bytes() == original
