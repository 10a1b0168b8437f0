"""Hidden answers and links in JupyterLab. tests/book/test_links.py checks every link's syntax."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from lib.course.solutions import FAILURE_MESSAGE, STRICT_SOLUTIONS_ENV_VAR
from tests.browser.book import DESKTOP
from tests.browser.jupyterlab import open_notebook, run_all_cells, start_jupyterlab
from tools.notebooks import CHAPTERS_DIRECTORY, ROOT, read_notebook

OPEN_EDITOR_SELECTOR = ".jp-MarkdownCell .cm-content:visible"
# start_jupyterlab sets JUPYTER_DATA_DIR to the subdirectory DATA.
EXTENSION_DIRECTORY = "DATA/labextensions/is-this-coin-fair"


@pytest.fixture(scope="module")
def server_url(tmp_path_factory):
    """Serve the chapters, and answers.ipynb: the questions and exercises of chapter 1."""
    directory = shutil.copytree(
        CHAPTERS_DIRECTORY, tmp_path_factory.mktemp("jupyterlab") / "chapters"
    )
    notebook = read_notebook(CHAPTERS_DIRECTORY / "01-bayes-table.ipynb")
    while "## Check your understanding" not in notebook.cells[0].source:
        del notebook.cells[0]
    notebook.cells.insert(0, nbformat.v4.new_code_cell("from lib.course import check"))
    notebook.cells.append(nbformat.v4.new_markdown_cell("[Own file](your-file.md)"))
    nbformat.write(notebook, directory / "answers.ipynb")
    shutil.copytree(ROOT / "tools/jupyterlab/extension", directory / EXTENSION_DIRECTORY)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(STRICT_SOLUTIONS_ENV_VAR)  # A failing solution then prints FAILURE_MESSAGE.
        with start_jupyterlab(directory) as url:
            yield url


@pytest.fixture(scope="module")
def page(browser, server_url):
    with open_notebook(browser, server_url, "answers.ipynb") as page:
        yield page


def test_arrow_down_does_not_reveal_solution(page):
    page.locator(".cm-line", has_text='check("1.1"').click()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".jp-mod-active.jp-MarkdownCell")).to_contain_text("Solution")
    expect(page.locator(OPEN_EDITOR_SELECTOR)).to_have_count(0)
    page.keyboard.press("ArrowDown")
    expect(page.locator(".jp-mod-active.jp-Cell")).to_contain_text("Exercise 1.2")
    expect(page.get_by_text("def solution_1_1")).not_to_be_visible()


def test_search_does_not_reveal_solution(page):
    page.keyboard.press("Control+f")
    # This variable occurs twice, both times in the hidden solution of exercise 1.5.
    page.get_by_placeholder("Find").press_sequentially("recorded_heads")
    expect(page.locator(".jp-DocumentSearch-index-counter")).to_contain_text("/2")
    page.keyboard.press("Enter")
    cell = page.locator(".jp-CodeCell", has_text="def solution_1_5")
    expect(cell.locator(".jp-InputArea-editor")).to_be_visible()  # The search has expanded it.
    expect(cell.locator(".cm-content")).to_be_hidden()
    expect(page.locator("details.solution[open]")).to_have_count(0)
    page.keyboard.press("Escape")
    page.locator("details.solution summary").last.click()
    expect(cell.locator(".cm-content")).to_be_visible()


def test_run_all_continues_after_failing_solutions(page):
    run_all_cells(page)
    expect(page.get_by_text(FAILURE_MESSAGE)).to_have_count(5, timeout=90_000)
    expect(page.get_by_text("Traceback")).to_have_count(0)


def test_double_click_edits_prose_but_not_question(page):
    page.locator("details.option summary").first.dblclick()
    expect(page.locator(OPEN_EDITOR_SELECTOR)).to_have_count(0)
    page.get_by_role("heading", name="Check your understanding").dblclick()
    expect(page.locator(OPEN_EDITOR_SELECTOR)).to_have_count(1)
    expect(page.locator(OPEN_EDITOR_SELECTOR)).to_contain_text("## Check")


def test_upload_page_explains_missing_form(page):
    page.get_by_role("link", name="Own file").click()
    expect(page.get_by_text("The form needs this page's script")).to_be_visible()


def test_glossary_links_scroll_to_target_in_both_directions(browser, server_url):
    with open_notebook(browser, server_url, "07-how-many-flips.ipynb", **DESKTOP) as page:
        panel = page.locator(".jp-MainAreaWidget:visible")
        panel.locator("a[href$='#coverage']").first.click()
        glossary = panel.filter(has=page.locator("h1[data-jupyter-id=Glossary]"))
        expect(glossary.locator("h2[data-jupyter-id=Coverage]")).to_be_in_viewport()
        expect(panel.locator("h1[data-jupyter-id=Glossary]")).not_to_be_in_viewport()

        # The second term links to a heading that contains a question mark.
        for term in ["E-value", "Difference"]:
            page.get_by_role("tab", name="glossary.md").click()
            link = panel.locator(f"h2[data-jupyter-id={term}] + p a")
            anchor = link.get_attribute("href").partition("#")[2]
            link.click()
            heading = panel.locator(f'[data-jupyter-id="{anchor}"]')
            expect(heading).to_be_in_viewport(timeout=90_000)
