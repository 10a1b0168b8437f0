"""The public homework sheets and quizzes, a simulated student, and shared test data and I/O."""

import builtins
import csv
import io
import json
import linecache
import re
import zipfile
from copy import deepcopy
from functools import cache
from unittest.mock import patch

import nbformat

from teaching.bank import CONTENT_DIRECTORY, ROOT, find_content_files, load_content
from teaching.homework.__main__ import write_sheets
from teaching.homework.notebook import build_notebook
from teaching.homework.problem import Answer, InWords, Problem, Sheet
from teaching.homework.sheet_files import DEFAULT_SEED_WORD
from teaching.marks.__main__ import grade_submissions
from teaching.quizzes.__main__ import write_quizzes
from tools.notebooks import list_code_cells


def load_public_content(prefix):
    paths = find_content_files(prefix, private_directory=CONTENT_DIRECTORY)  # has no overrides
    return {number: load_content(path, prefix.upper()) for number, path in paths.items()}


SHEETS, QUIZZES = load_public_content("sheet"), load_public_content("quiz")
NON_DEFAULT_SEED_WORD = "maple"
# `key` computes the expected value from the sampled parameters. It is simply the parameter a.
IDENTITY_ANSWER = Answer(
    name="x",
    form="number",
    key=lambda params: params.a,
    mistakes={"That is the square.": lambda params: params.a**2},
)
FREE_TEXT_PROBLEM = InWords(title="why", statement="Why?", look_for="A reason.", points=2)
MINIMAL_SHEET = Sheet(
    title="coins",
    introduction="",
    problems=[
        Problem(title="copy", statement="", answers=[IDENTITY_ANSWER], numbers={"a": 1}, points=2),
        FREE_TEXT_PROBLEM,
    ],
)


@cache
def build_public_notebook(sheet_number, seed_word, with_solutions):
    return build_notebook(SHEETS[sheet_number], sheet_number, seed_word, with_solutions)


class Student:
    """Edits and runs a homework notebook without a kernel."""

    def __init__(
        self,
        student_id,
        sheet_number=1,
        with_solutions=True,
        seed_word=DEFAULT_SEED_WORD,
        sheet=None,
    ):
        if sheet:
            self.notebook = build_notebook(sheet, sheet_number, seed_word, with_solutions)
        else:
            self.notebook = deepcopy(build_public_notebook(sheet_number, seed_word, with_solutions))
        self.namespace = {}
        self.edit_cell('homework.sign("")', f"homework.sign({student_id!r})")

    @property
    def code_cells(self):
        return list_code_cells(self.notebook)

    def find_cell(self, substring):
        """Skip the first code cell, which defines the `homework` object."""
        return next(cell for cell in self.code_cells[1:] if substring in cell.source)

    def edit_cell(self, old_source, new_source):
        cell = self.find_cell(old_source)
        cell.source = cell.source.replace(old_source, new_source)
        return self

    def type_written_answer(self, text):
        return self.edit_cell('r"""\n', f'r"""{text}\n')

    def run(self, *substrings):
        """Execute the cells that contain `substrings`, or else all cells, even after an error."""
        for cell in list(map(self.find_cell, substrings)) or self.code_cells:
            cell.outputs = nbformat.from_dict(self.execute_source(cell.source))
        return self

    def execute_source(self, source):
        outputs = []

        def display(value):
            bundle = {"text/plain": repr(value), "text/html": value._repr_html_()}
            outputs.append({"output_type": "display_data", "data": bundle})

        # homework.record reads the running cell's source from linecache, as IPython provides it.
        size, modified_at = 0, None
        cache_entry = (size, modified_at, source.splitlines(keepends=True), "cell.py")
        with (
            patch.object(builtins, "display", display, create=True),
            patch.dict(linecache.cache, {"cell.py": cache_entry}),
        ):
            try:
                exec(compile(source, "cell.py", "exec"), self.namespace)
            except Exception as error:
                fields = {"ename": type(error).__name__, "evalue": str(error)}
                outputs.append({"output_type": "error", **fields})
        return outputs

    def get_output(self, substring):
        outputs = self.find_cell(substring).outputs
        return "\n".join(output.get("evalue") or output.data["text/html"] for output in outputs)

    def __bytes__(self):
        """Return the content of the .ipynb file."""
        return nbformat.v4.writes(self.notebook).encode()


def write_notebook(sheet_number, private_directory, output_directory, seed_word=""):
    solved_directory = output_directory / "solved"
    write_sheets([sheet_number], seed_word, private_directory, output_directory, solved_directory)


def write_quiz_files(directory, version_count=1):
    """Write the quizzes to `directory`, which is also searched for private ones."""
    write_quizzes(
        NON_DEFAULT_SEED_WORD,
        version_count,
        private_directory=directory,
        output_directory=directory,
    )


def grade_in_isolation(source, **options):
    """Grade `source`, reading private sheets and notebook settings only from its directory."""
    return grade_submissions(
        source, private_directory=source.parent, notebook_directory=source.parent, **options
    )


def read_documented_example(filename):
    """Return the first Python code block of a page in docs/user."""
    page = (ROOT / "docs" / "user" / filename).read_text(encoding="utf-8")
    return re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]


def build_zip(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, bytes(content))
    return stream.getvalue()


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_grades_file(path, sheet_title, grade_ids, credit=0.5, time=1, **overrides):
    """Write the grades of written answers, as written.html saves them, last edited at `time`."""
    format_version, comments_edited_at = 1, 0
    grade = {"credit": credit, "comment": "Say why.", "time": time}
    fields = {
        "written_grades": format_version,
        "sheet": sheet_title,
        "time": comments_edited_at,
        "comments": [],
    }
    path.write_text(json.dumps(fields | {"grades": dict.fromkeys(grade_ids, grade)} | overrides))
