"""Fixtures that run a test once for each chapter's notebook."""

import pytest

from tools.notebooks import list_code_cells, list_notebook_paths, read_markdown, read_notebook


@pytest.fixture(scope="module", params=list_notebook_paths(), ids=lambda path: path.stem)
def notebook_path(request):
    return request.param


@pytest.fixture(scope="module")
def notebook(notebook_path):
    return read_notebook(notebook_path)


@pytest.fixture
def code_cells(notebook):
    return list_code_cells(notebook)


@pytest.fixture
def prose(notebook_path):
    return read_markdown(notebook_path)
