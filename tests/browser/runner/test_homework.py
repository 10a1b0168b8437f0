"""Homework completed in the book's page and in JupyterLab, and then graded.

A submission's status is "marked" if it was graded normally, "stopped" if a cell raised an
exception, and "wrong numbers" if its recorded parameters were drawn for another student id.
"""

import csv
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from teaching.bank import CONTENT_DIRECTORY, load_content
from teaching.homework.notebook import build_answer_cell
from teaching.homework.sheet_files import get_sheet_path, read_sheet_settings
from teaching.marks.__main__ import grade_submissions
from tests.browser.jupyterlab import open_in_jupyterlab, run_all_cells
from tools.runner.cells import get_category

# Problem 5 of each sheet (homework notebook) is the free-response question.
WRITTEN_ANSWER = "With many flips, they agree."
STUDENT_ID_INDEX = 0


def build_solved_cells(sheet_number):
    """Return the solved source of each problem's cell."""
    if read_sheet_settings(sheet_number).get("private"):
        pytest.skip("The solutions of a private sheet are not in the repository.")
    sheet = load_content(CONTENT_DIRECTORY / "sheets" / f"sheet{sheet_number}.py", "SHEET")
    cells = {
        number: build_answer_cell(problem, number, with_solutions=True)
        for number, problem in sheet.get_problems_by_number().items()
    }
    return cells | {5: cells[5].replace('r"""\n', f'r"""\n{WRITTEN_ANSWER}')}


def list_editable_cell_ids(sheet_number):
    """Return the ids of the editable cells: the student id's, then each problem's."""
    cells = nbformat.read(get_sheet_path(sheet_number), as_version=4).cells
    return [cell.id for cell in cells if get_category(cell) in ("user-input", "exercise")]


def grade_directory(directory):
    results_directory = grade_submissions(directory, private_directory=directory)
    with (results_directory / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {
            row["file"].removesuffix(".ipynb"): (
                row["id"],
                row["status"],
                " ".join(row[f"problem {number}"] or "-" for number in range(1, 5)),
                row["answer 5"],
            )
            for row in csv.DictReader(file)
        }


def submit_all_students(write_cell, submit_notebook, id_prefix):
    """Submit as six students. `submit_notebook(name)` runs all cells and saves the notebook.

    `write_cell(index, source)` edits a cell. `index` is STUDENT_ID_INDEX or a problem's number.
    """
    solutions = build_solved_cells(1)
    submit_notebook("no-id")
    write_cell(STUDENT_ID_INDEX, f'homework.sign("{id_prefix}-0")')
    submit_notebook("blank")
    write_cell(STUDENT_ID_INDEX, f'homework.sign("{id_prefix}-1")')
    for index, source in solutions.items():
        write_cell(index, source)
    correct_notebook = submit_notebook("correct")
    write_cell(STUDENT_ID_INDEX, f'homework.sign("{id_prefix}-2")')
    # Pmf.prob_ge computes P(p >= x), where the problem asks for P(p > x).
    write_cell(2, solutions[2].replace("prob_gt", "prob_ge"))
    submit_notebook("incorrect")
    write_cell(STUDENT_ID_INDEX, f'homework.sign("{id_prefix}-3")')
    write_cell(2, solutions[2])
    # Problem 1's answers are named from_old and chance_of_data. Copy student 1's values.
    copied_values = re.findall(r"(?:from_old|chance_of_data): ([\d.]+)", str(correct_notebook))[:2]
    write_cell(1, f"homework.numbers(1)\nhomework.record(1, {', '.join(copied_values)})")
    submit_notebook("copied")
    write_cell(STUDENT_ID_INDEX, f'homework.sign("{id_prefix}-4")')
    write_cell(1, solutions[1])
    # Misspell a variable, to raise a NameError.
    write_cell(4, solutions[4].replace("left[first]", "lft[first]"))
    submit_notebook("exception")


def get_expected_results(id_prefix):
    """Return (id, status, scores of problems 1 to 4, written answer) by filename."""
    return {
        "no-id": ("", "never run, no id", "- - - -", ""),
        "blank": (f"{id_prefix}-0", "marked", "0 0 0 0", ""),
        "correct": (f"{id_prefix}-1", "marked", "1 1 1 1", WRITTEN_ANSWER),
        "incorrect": (f"{id_prefix}-2", "marked", "1 0.5 1 1", WRITTEN_ANSWER),
        "copied": (f"{id_prefix}-3", "marked", "0 1 1 1", WRITTEN_ANSWER),
        "exception": (f"{id_prefix}-4", "stopped", "1 1 1 0", WRITTEN_ANSWER),
    }


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def test_page_submissions_are_graded(shared_kernel, directory):
    with shared_kernel.open_page("homework-1") as driver:

        def submit_notebook(name):
            notebook = driver.download_notebook()
            nbformat.write(notebook, directory / f"{name}.ipynb")
            return notebook

        submit_all_students(
            lambda index, text: driver.set_source(list_editable_cell_ids(1)[index], text),
            submit_notebook,
            "page",
        )
        assert driver.script_errors == []
    assert grade_directory(directory) == get_expected_results("page")


def test_page_download_warns_until_id_is_given(shared_kernel):
    with shared_kernel.open_page("homework-1") as driver:
        panel = driver.page.get_by_role("group", name="Your work")
        driver.download_notebook()
        expect(panel).to_contain_text("Saved without your id")
        driver.set_source(list_editable_cell_ids(1)[STUDENT_ID_INDEX], 'homework.sign("s1")')
        driver.download_notebook()
        expect(panel).to_contain_text("Saved.")


@pytest.mark.parametrize("sheet_number", range(2, 7))
def test_page_solution_earns_full_marks(shared_kernel, directory, sheet_number):
    with shared_kernel.open_page(f"homework-{sheet_number}") as driver:
        sources = {STUDENT_ID_INDEX: 'homework.sign("Zoë 7")'} | build_solved_cells(sheet_number)
        for index, source in sources.items():
            driver.set_source(list_editable_cell_ids(sheet_number)[index], source)
        nbformat.write(driver.download_notebook(), directory / "correct.ipynb")
    assert grade_directory(directory) == {"correct": ("Zoë7", "marked", "1 1 1 1", WRITTEN_ANSWER)}


def is_save_response(response):
    return response.request.method == "PUT" and "/api/contents/" in response.url


def test_jupyterlab_submissions_are_graded(browser, directory, tmp_path):
    path = shutil.copy(get_sheet_path(1), tmp_path / "homework-1.ipynb")
    cell_ids = [cell.id for cell in nbformat.read(path, as_version=4).cells]
    with open_in_jupyterlab(browser, path) as page:
        cells = page.locator(".jp-Notebook .jp-Cell")

        def write_cell(index, source):
            cell_index = cell_ids.index(list_editable_cell_ids(1)[index])
            editor = cells.nth(cell_index).locator(".cm-content")
            editor.click()
            editor.press("ControlOrMeta+a")
            page.keyboard.insert_text(source)

        def submit_notebook(name, should_run=True):
            if should_run:
                prompt = cells.nth(2).locator(".jp-InputPrompt")
                previous_prompt = prompt.text_content()
                run_all_cells(page)
                expect(prompt).not_to_have_text(previous_prompt, timeout=90_000)
                expect(page.get_by_text("[*]:")).to_have_count(0, timeout=90_000)
            with page.expect_response(is_save_response):
                page.keyboard.press("ControlOrMeta+s")
            return nbformat.read(shutil.copy(path, directory / f"{name}.ipynb"), as_version=4)

        submit_all_students(write_cell, submit_notebook, "lab")
        # Unlike the page, JupyterLab can save edits that were not run.
        write_cell(STUDENT_ID_INDEX, 'homework.sign("lab-5")')
        write_cell(4, build_solved_cells(1)[4])
        submit_notebook("before the edit")
        (directory / "before the edit.ipynb").unlink()
        write_cell(2, build_solved_cells(1)[2].replace("prob_gt", "prob_ge"))
        submit_notebook("edited", should_run=False)
        write_cell(STUDENT_ID_INDEX, 'homework.sign("lab-6")')
        submit_notebook("renamed", should_run=False)
    assert grade_directory(directory) == get_expected_results("lab") | {
        "edited": ("lab-5", "edited", "1 1 1 1", WRITTEN_ANSWER),
        "renamed": ("lab-6", "wrong numbers", "0 0 0 0", WRITTEN_ANSWER),
    }
