"""Run each chapter's handout (its cells without the solutions) in the kernel that nbval starts.

A chapter and its handout have the same cells up to the first solution. Running the handout's
remaining cells at that point completes it, so the expensive cells run once for both.
"""

from tempfile import TemporaryDirectory

from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell

from tools.notebooks import has_tag


class HandoutCell(IPyNbCell):
    """An nbval test of a cell that is inserted among the notebook's own."""


class EmptyDirectoryCell(HandoutCell):
    """Changes the kernel's working directory, since a handout runs outside the repository."""

    def setup(self):
        directory = TemporaryDirectory(ignore_cleanup_errors=True)
        self.parent.addfinalizer(directory.cleanup)
        self.cell = new_code_cell(f"__import__('os').chdir({directory.name!r})")


def insert_handout_cells(items):
    """Return nbval's `items` for one chapter, with those that complete the handout's run."""

    def copy_item(item_class, item, name):
        arguments = {"cell_num": item.cell_num, "cell": item.cell, "options": item.options}
        return item_class.from_parent(item.parent, name=name, **arguments)

    is_solution = [has_tag(item.cell, "solution") for item in items]
    split_index = is_solution.index(True) if any(is_solution) else len(items)
    handout_items = [
        copy_item(HandoutCell, item, f"Handout {item.name}")
        for item in items[split_index:]
        if not has_tag(item.cell, "solution")
    ]
    directory_item = copy_item(EmptyDirectoryCell, items[0], "Empty directory")
    return [directory_item, *items[:split_index], *handout_items, *items[split_index:]]
