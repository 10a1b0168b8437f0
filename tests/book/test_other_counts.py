"""The chapters invite readers to change `heads, flips`, so their results must follow the counts."""

import ast
import re

import matplotlib.pyplot as plt
import pytest
from matplotlib.axis import Axis
from matplotlib.text import Text

from tools.notebooks import has_tag, list_notebook_paths, read_notebook

COUNTS_ASSIGNMENT = re.compile(r"^heads, flips = 140, 250$", re.MULTILINE)
# The counts of the book's running example, a euro coin, and values that are computed from them.
EXAMPLE_VALUES = re.compile(r"(?<![\d.,])(140|250|110|0\.56)(?![\d%]|[.,]\d)")
NOTEBOOK_PATHS = [
    path
    for path in list_notebook_paths()
    if any(COUNTS_ASSIGNMENT.search(cell.source) for cell in read_notebook(path).cells)
]


def list_texts(artist):
    """Return the text in a Matplotlib artist and its descendants, except tick labels."""
    if isinstance(artist, Text):
        return [artist.get_text()]
    children = [artist.label] if isinstance(artist, Axis) else artist.get_children()
    return [text for child in children for text in list_texts(child)]


def run_cell(source, namespace):
    """Execute a cell, and print the value of its last expression as a notebook would."""
    statements = ast.parse(source).body
    expression = statements.pop().value if isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements), "<cell>", "exec"), namespace)
    if expression:
        print(eval(compile(ast.Expression(expression), "<cell>", "eval"), namespace))


@pytest.mark.parametrize(("heads", "flips"), [(60, 100), (30, 40), (431, 900)])
@pytest.mark.parametrize("notebook_path", NOTEBOOK_PATHS, ids=lambda path: path.stem)
def test_chapter_outputs_update_with_counts(
    notebook_path, heads, flips, capsys, monkeypatch, tmp_path
):
    """A cell tagged `fixed-counts` has counts of its own, and may show the example's values."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: None)
    plt.switch_backend("agg")
    namespace, stale_values = {}, {}
    with plt.rc_context():
        for cell in read_notebook(notebook_path).cells:
            if cell.cell_type != "code" or re.search(r"\blabs\.\w+\(", cell.source):
                continue
            source = COUNTS_ASSIGNMENT.sub(f"heads, flips = {heads}, {flips}", cell.source)
            run_cell(source, namespace)
            output_text = capsys.readouterr().out
            for figure in map(plt.figure, plt.get_fignums()):
                output_text += "\n" + "\n".join(list_texts(figure))
                plt.close(figure)
            assert not re.search(r"\bnan\b", output_text), cell.source
            is_fixed = any(has_tag(cell, tag) for tag in ("fixed-counts", "starter", "solution"))
            if not is_fixed and (values := EXAMPLE_VALUES.findall(output_text)):
                stale_values[cell.id] = values
    assert stale_values == {}
