"""Hooks for nbval: raise in a failing solution cell, and save fresh outputs for the build."""

import copy
import os
from collections.abc import Generator

import nbformat
import pytest
from nbval.plugin import IPyNbCell

from lib.course.solutions import STRICT_SOLUTIONS_ENV_VAR
from tools.executed_notebooks import hash_environment, hash_inputs, save_executed_notebook
from tools.notebooks import list_code_cells

# nbval ignores the output of some solution cells, and would miss a printed failure.
os.environ[STRICT_SOLUTIONS_ENV_VAR] = "1"
# nbval collects each notebook as one node, whose stash holds these between its cells.
INPUT_HASH_KEY = pytest.StashKey[str]()
OUTPUTS_KEY = pytest.StashKey[list]()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    """Save a notebook with its new outputs once every one of its code cells has passed."""
    if type(item) is not IPyNbCell:  # A subclass is a cell that a test inserts.
        return (yield)
    node = item.parent
    if INPUT_HASH_KEY not in node.stash:
        node.stash[INPUT_HASH_KEY] = hash_inputs(node.nb, hash_environment())
    yield  # Runs the cell, and raises if it fails.
    outputs_by_cell = node.stash.setdefault(OUTPUTS_KEY, [])
    outputs_by_cell.append(item.test_outputs)
    if len(outputs_by_cell) == len(list_code_cells(node.nb)):
        executed = copy.deepcopy(node.nb)
        for cell, outputs in zip(list_code_cells(executed), outputs_by_cell, strict=True):
            cell.outputs = nbformat.from_dict(outputs)
        save_executed_notebook(node.path.name, executed, node.stash[INPUT_HASH_KEY])
