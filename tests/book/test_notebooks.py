"""Checks of the stored notebooks that nbval, the pytest plugin that reruns them, does not make."""

import re

from tests.book.prose_numbers import get_output_text
from tools.notebooks import get_alt_text, has_tag

MCMC_CHAPTERS = {"06-pymc", "11-many-flippers"}
MAX_CELL_LINES = 20
SOLUTION_WRAPPER_LINES = 7  # A solution's title, import, def, run_solution call and blank lines.
MAX_NOTEBOOK_BYTES = 900_000


def test_execution_counts_are_sequential(code_cells):
    assert [cell.execution_count for cell in code_cells] == list(range(1, len(code_cells) + 1))
    assert any(cell.outputs for cell in code_cells)


def test_outputs_contain_no_error_or_warning(code_cells):
    for cell in code_cells:
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", cell.source


def test_nbval_exemptions_require_mcmc_chapter_and_assertion(notebook_path, code_cells):
    for cell in code_cells:
        assert not re.search("NBVAL_|PYTEST_VALIDATE", cell.source)
        tags = cell.metadata.get("tags", [])
        if exemptions := [tag for tag in tags if re.search("nbval|raises", tag)]:
            assert exemptions == ["nbval-ignore-output"]
            assert notebook_path.stem in MCMC_CHAPTERS
            assert re.search(r"^\s*assert ", cell.source, re.MULTILINE), cell.source


def test_figures_have_unique_alt_text(code_cells):
    alt_texts = []
    for cell in code_cells:
        for output in cell.outputs:
            if any(mime_type.startswith("image/") for mime_type in output.get("data", {})):
                alt_text = get_alt_text(cell)
                assert len(alt_text.split()) >= 12, cell.source
                alt_texts.append(alt_text)
    assert len(set(alt_texts)) == len(alt_texts)


def test_outputs_show_readable_numbers(code_cells):
    for cell in code_cells:
        assert not re.search(r"np\.(float|int)\d*\(|\.\d{13}", get_output_text(cell)), cell.source


def test_code_cells_are_short(code_cells):
    for cell in code_cells:
        max_lines = MAX_CELL_LINES + (SOLUTION_WRAPPER_LINES if has_tag(cell, "solution") else 0)
        assert has_tag(cell, "hide-input") or len(cell.source.splitlines()) <= max_lines, cell.id


def test_prose_has_no_myst_syntax(prose):
    assert not re.search(r"```\{|:::|\{\w+(:\w+)?\}`", prose)


def test_code_neither_installs_nor_downloads(code_cells):
    for cell in code_cells:
        assert not re.search(r"^\s*[!%]pip|^\s*!|https?://", cell.source, re.MULTILINE)


def test_notebook_size_is_within_limit(notebook_path):
    assert notebook_path.stat().st_size < MAX_NOTEBOOK_BYTES
