"""Build the Jupyter notebook of a homework sheet (problem set), blank or with its solutions.

An InWords problem has a free-text answer. The site's code runner lets students edit the cells
tagged "starter" (an answer) and "fill-in" (other input). A student's parameters are seeded by
`seed_word`, which the instructor chooses, and by the id that they pass to `homework.sign`.
"""

import inspect
from textwrap import dedent

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from teaching import draws
from teaching.homework import recorder
from teaching.homework.problem import InWords, Problem, Sheet

INSTRUCTIONS = """\
1. Run the cells from the top. Type your id where it is asked for: **your numbers are drawn from \
it**, so they differ from your neighbour's.
2. Run a problem's cell once to see your numbers. Replace each `...` with your own code, and run \
it again. You may use `lib`, and copy any function from the chapters.
3. Give probabilities as numbers from 0 to 1, and do not round them. Unless a problem says \
otherwise, an answer must be within 0.1% of the exact value, so do not simulate or use a normal \
approximation.
4. The sheet tells you whether an answer has the right form, but not whether it is right."""

# teaching/marks/submission.py searches for phrases of this text, and of an InWords statement.
SUBMISSION_INSTRUCTIONS = """\
## Hand it in

Only the output of each cell is marked, so an edit counts only after you run it. Run all \
the cells one last time, and check that the list below shows your id and every problem as recorded.

Then hand in the notebook itself, the file that ends in `.ipynb`. In the book's page, choose \
**Download my notebook**, below: the icon at the top gives only the blank sheet. In \
JupyterLab or Binder, save, and then choose **File**, **Download**. \
Binder deletes your work after a few idle minutes, so download it often."""

IMPORTS = """\
import numpy as np
import pandas as pd
from empiricaldist import Pmf
from scipy.stats import binom, norm

import lib"""

DRAWS_IMPORT = "from teaching.draws import sample_params\n"
HIDDEN_CELL_METADATA = {
    "tags": ["hide-input"],
    "jupyter": {"source_hidden": True},
    "mystnb": {
        "code_prompt_show": "Show the code that draws your numbers and records your answers",
        "code_prompt_hide": "Hide the code",
    },
}


def build_bootstrap_cell(sheet: Sheet, sheet_number: int, seed_word: str) -> str:
    """Return the first code cell, which embeds recorder.py to define the `homework` object."""
    definitions = "".join(
        f"    {number}: {problem.get_public_fields()!r},\n"
        for number, problem in sheet.get_problems_by_number().items()
    )
    recorder_source = inspect.getsource(recorder).replace(DRAWS_IMPORT, "")
    constructor = f"homework = Homework({sheet_number}, {seed_word!r}, {{\n{definitions}}})\n"
    source = "\n\n".join([inspect.getsource(draws), recorder_source, constructor])
    return (
        "# Run this cell first. There is nothing to change in it, and it contains no answers.\n"
        "# It runs in its own namespace, so your variables cannot overwrite its names.\n"
        "# ruff: noqa\n"
        f"_namespace = {{}}\nexec(\n    r'''\n{source}''',\n    _namespace,\n)\n"
        'homework = _namespace["homework"]\ndel _namespace'
    )


def build_answer_cell(problem: Problem | InWords, problem_number: int, with_solutions: bool) -> str:
    if isinstance(problem, InWords):
        return f'answer = r"""\n\n"""\n\nhomework.record({problem_number}, answer)'
    parameter_names = ", ".join(problem.parameter_names)
    answer_names = [answer.name for answer in problem.answers]
    if problem.expects_function:
        numbers_call, stub = "", f"def {answer_names[0]}({parameter_names}):\n    return ...\n"
    else:
        numbers_call = f"{parameter_names} = homework.numbers({problem_number})"
        stub = "\n".join(f"{name} = ..." for name in answer_names)
    body = dedent(problem.solution).strip() if with_solutions and problem.solution else stub
    record_call = f"homework.record({problem_number}, {', '.join(answer_names)})"
    setup_code = dedent(problem.given).strip()
    return "\n\n".join(filter(None, [numbers_call, setup_code, body, record_call]))


def build_notebook(
    sheet: Sheet, sheet_number: int, seed_word: str, with_solutions: bool = False
) -> NotebookNode:
    heading = f"# Homework {sheet_number}: {sheet.title}"
    bootstrap_source = build_bootstrap_cell(sheet, sheet_number, seed_word)
    cells = [
        new_markdown_cell("\n\n".join([heading, dedent(sheet.introduction).strip(), INSTRUCTIONS])),
        new_code_cell(bootstrap_source, metadata=HIDDEN_CELL_METADATA),
        new_code_cell(IMPORTS),
        new_markdown_cell("Type your id between the quotes, as your instructor has it."),
        new_code_cell('homework.sign("")', metadata={"tags": ["fill-in"]}),
    ]
    is_weighted = any(problem.points != 1 for problem in sheet.problems)
    for number, problem in sheet.get_problems_by_number().items():
        statement = dedent(problem.statement).strip()
        text = f"## Problem {number}: {problem.title}\n\n{statement}"
        if is_weighted:
            text += f"\n\nPoints: {problem.points:g}."
        if isinstance(problem, InWords):
            text += (
                "\n\nWrite your answer between the triple quotes, and run the cell. "
                f"The limit is {recorder.MAX_TEXT_LENGTH:,} characters."
            )
            if with_solutions:
                text += f"\n\n**Look for:**\n\n{dedent(problem.look_for).strip()}"
        source = build_answer_cell(problem, number, with_solutions)
        cells += [new_markdown_cell(text), new_code_cell(source, metadata={"tags": ["starter"]})]
    cells.append(new_markdown_cell(SUBMISSION_INSTRUCTIONS))
    cells.append(new_code_cell("homework.summary()", metadata={"tags": ["fill-in"]}))
    for index, cell in enumerate(cells):
        cell.id = f"homework-{sheet_number}-{index}"  # the browser stores edits by cell id
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "homework": {"sheet": sheet_number, "word": seed_word},
    }
    return new_notebook(cells=cells, metadata=metadata)
