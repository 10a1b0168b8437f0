"""The in-browser kernel, run in CPython."""

import builtins
import json

import matplotlib
import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.notebooks import CHAPTERS_DIRECTORY, read_notebook
from tools.runner.cells import describe_cells
from tools.runner.kernel import outputs, requests
from tools.runner.kernel.dependencies import Cell, find_dependencies
from tools.runner.kernel.names import analyze_names
from tools.runner.kernel.session import Session


@pytest.fixture(autouse=True, scope="module")
def use_kernel_backend():
    original_builtins, backend = dict(vars(builtins)), matplotlib.get_backend()
    matplotlib.use("module://tools.runner.kernel.matplotlib_backend")
    yield
    matplotlib.use(backend)
    for name in vars(builtins).keys() - original_builtins.keys():
        delattr(builtins, name)


def build_cells(*sources):
    """A source may start with its category, as in "exercise: x = 1".

    A "chart" cell displays a lab, and a "user-input" cell holds the reader's own data.
    """
    cells = []
    for index, text in enumerate(sources):
        category, _, source = text.partition(": ")
        has_category = category in ("exercise", "solution", "chart", "user-input")
        cells.append(Cell(str(index), source, category) if has_category else Cell(str(index), text))
    return cells


def run_cell(cells, session=None):
    events = []
    result = (session or Session()).run_cell(cells, events.append)
    return [event["output"] for event in events if "output" in event], result


def get_output_text(*sources, session=None):
    cell_outputs, _ = run_cell(build_cells(*sources), session)
    text = ""
    for output in cell_outputs:
        if output["output_type"] == "error":
            text += "\n".join(output["traceback"])
        else:
            text += output.get("text") or output["data"]["text/plain"]
    return text


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["a = 1", "b = 2", "a"], [0]),
        (["a = 1", "a = 2", "a"], [1]),
        (["a = 1", "if 0: a = 2", "a"], [0, 1]),
        (["a = 1", "a += 1", "a"], [0, 1]),
        (["a = 1", "print(a)", "a"], [0]),
        (["a = []", "a.append(1)", "a"], [0, 1]),
        (["a = []", "b = a", "a.append(1)", "b"], [0, 1, 2]),
        (["a = 1", "a = 2\na"], []),
        (["n = 1", "for n in range(3): print(n)"], []),
        (["def f(): return a", "a = 1", "b = 2", "f()"], [0, 1]),
        (["import math", "a = 1", "2"], [0]),
        (["a = []", "exercise: a.append(1)", "exercise: a"], [0]),
        (["a = []", "exercise: a.append(1)", "a"], [0, 1]),
        (["exercise: def f(): pass", "exercise: answer = 1", "exercise: answer = f()"], [0]),
        (["exercise: x = 1", "exercise: for _ in [0]: x = 2; print(x)"], []),
        (["exercise: def f(): pass", "exercise: f(", "exercise: f()"], [0]),
        (["exercise: def f(:", "exercise: f()"], [0]),
        (["a = []", "user-input: a.append('x)", "exercise: a"], [0, 1]),
        (["exercise: (", "solution: a = 1", "chart: a = 2", "exercise: a"], []),
    ],
)
def test_find_dependencies_selects_minimal_cells(sources, expected):
    assert [int(cell.id) for cell in find_dependencies(build_cells(*sources))] == expected


def test_find_dependencies_includes_edited_cell():
    cells = [Cell("0", "random.seed(1)", is_edited=True), Cell("1", "random.random()")]
    assert find_dependencies(cells) == cells[:1]


FIRST_CELL = "a, b = [0], [1]\nn = m = 0\ndef f(): return 0"
STATEMENTS = [
    *("a = [n]", "b = a", "b = [a]", "a = [len(b)]", "a.append(n)", "b.append(m)", "b[0] = n"),
    *("n += 1", "n = 7", "m = n * 2", "m = len(a)", "if n % 2: m = 3", "for n in [m]: pass"),
    *("def f(): return n + len(b)", "f = lambda: m", "def f(): a.append(1); return 1"),
    *("def f():\n    global m\n    m += 1\n    return m", "n = f()", "f()"),
    *("print(a)", "print(b)", "print(n)", "print(m)", "print(f())", "print([n for _ in b])"),
]
CELL_SOURCES = st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=2).map("\n".join)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(CELL_SOURCES, min_size=1, max_size=7), st.data())
def test_session_matches_sequential_execution_in_any_order(sources, data):
    sources = [FIRST_CELL, *(f"{source}\npass" for source in sources)]
    printed, namespace = [], {"print": lambda value: printed[-1].append(f"{value}\n")}
    for source in sources:
        printed.append([])
        exec(source, namespace)
    session = Session()
    for index in data.draw(st.lists(st.integers(1, len(sources) - 1), min_size=1, max_size=5)):
        assert get_output_text(*sources[: index + 1], session=session) == "".join(printed[index])


def test_session_reuses_dependencies_and_isolates_runs():
    session, events = Session(), []
    cells = build_cells(
        "import random\nrng = random.Random(1)", "print(rng.random(), 'x' in dir())\nx = 1"
    )
    first_outputs, first_result = run_cell(cells, session)
    session.run_cell(cells, events.append)
    executed_ids = [event["running_cell_id"] for event in events if "running_cell_id" in event]
    assert executed_ids == ["1"]
    assert run_cell(cells, session) == (first_outputs, first_result)
    assert first_outputs[0]["text"] == "0.13436424411240122 False\n"


def test_session_reruns_changed_dependency():
    session = Session()
    assert get_output_text("who = 'Ann'", "who", session=session) == "'Ann'"
    assert get_output_text("who = 'Ben'", "who", session=session) == "'Ben'"
    assert "NameError" in get_output_text("whom = 'Ben'", "who", session=session)


def test_dependency_error_blocks_run_unless_exercise():
    cell_outputs, result = run_cell(build_cells("a = 1", "a = a / 0", "print(a)"))
    assert cell_outputs == []
    assert (result["is_blocked"], list(result["errors_by_cell_id"])) == (True, ["1"])
    cells = build_cells("a = []", "exercise: a[1]", "exercise: a.append(1)", "print(a)")
    cell_outputs, result = run_cell(cells)
    assert cell_outputs[0]["text"] == "[1]\n"
    assert (result["is_blocked"], list(result["errors_by_cell_id"])) == (False, ["1"])


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        ("answer = 1", "answr = 2\ncheck('4.2', answer)", "NameError: name 'answer'"),
        ("answer = 1", "check('4.2', answer=round(answer))", "NameError: name 'answer'"),
        ("mean = 1", "maen = 2\nhomework.record(3, mean)", "NameError: name 'mean'"),
        ("total = 1", "total += 1", "NameError: name 'total'"),
        ("sum = 0", "sum([1, 2])", "3"),
        ("sum = 0\nx = 5", "sum([x, 2])", "7"),
        ("heads = 44\nx = 5", "heads + x", "145"),
        ("rows.append(1)\nx = 5", "rows, x", "([], 5)"),
        ("x = 5\ny = 6", "x, 'y' in dir()", "(5, False)"),
        ("x = 5", "x = x + 1\nx", "6"),
        ("x = 5\n1 / 0", "x", "5"),
        ("heads = 44\ndef f(): return heads", "f(), heads", "(44, 140)"),
        ("def f(): return 8", "check('4.2', f())", "4.2 8"),
        ("from math import comb", "comb(4, 2)", "6"),
    ],
)
def test_exercise_reads_only_permitted_names_of_earlier_exercise(earlier, later, expected):
    shared_code = (
        "heads = 140\nrows = []\ndef check(number, answer): print(number, answer)\n"
        "class homework: record = check"
    )
    text = get_output_text(shared_code, f"exercise: {earlier}", f"exercise: {later}")
    assert text.splitlines()[-1].startswith(expected)


def test_exercise_reads_names_transitively():
    sources = ["exercise: a = [1]", "exercise: a.append(2)\nb = a", "exercise: b.append(3)\nb"]
    session = Session()
    assert [get_output_text(*sources, session=session) for _ in range(2)] == ["[1, 2, 3]"] * 2


def test_user_input_reads_object_mutated_by_exercises():
    text = get_output_text(
        "class Homework(dict): record = dict.__setitem__\nhomework = Homework()",
        "exercise: sum = mean = 0\nhomework.record(1, mean)",
        "exercise: misspelt_mean = 1\nhomework.record(2, mean)",
        "exercise: mean = sum([1, 2])\nhomework.record(3, mean)",
        "user-input: homework",
    )
    assert text == "{1: 0, 3: 3}"


def load_cells(path):
    entries = describe_cells(read_notebook(path))
    return [Cell(entry["id"], entry["originalSource"], entry["category"]) for entry in entries]


@pytest.mark.parametrize("source", ['typed = "HTX"\nreport_runs_test(typed)', 'typed = """HT'])
def test_chapter_9_exercises_do_not_depend_on_user_input(source):
    cells = [
        cell._replace(source=source, is_edited=True) if cell.category == "user-input" else cell
        for cell in load_cells(CHAPTERS_DIRECTORY / "09-checking-the-model.ipynb")
    ]
    dependency_categories = set()
    for end, target in enumerate(cells, start=1):
        if target.category in ("exercise", "solution"):
            dependency_categories |= {cell.category for cell in find_dependencies(cells[:end])}
    assert dependency_categories == {"code"}


@pytest.mark.parametrize(
    "path", sorted(CHAPTERS_DIRECTORY.glob("*.ipynb")), ids=lambda path: path.stem
)
def test_shared_code_defines_no_graded_variable(path):
    """Otherwise a reader who misspells a variable passed to `check` is graded on a shared value."""
    cells = load_cells(path)
    usages = [analyze_names(cell.source) for cell in cells if cell.shares_globals]
    # `homework` is the object in `homework.record(...)`, not an answer.
    shared_names = {name for usage in usages for name in usage.writes} - {"homework"}
    for cell in cells:
        assert not analyze_names(cell.source).graded_names & shared_names


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("print('So far: ', end=''); check('1.1', 8 / 17)", {"1.1": True}),
        ("check('1.1', 8 / 17); check('1.1', 0.25)", {"1.1": False}),
        ("check('1.1', 8 / 17); check('1.2', ...)", {"1.1": True, "1.2": False}),
        ("print('Right.')", {}),
    ],
)
def test_session_returns_last_checks_of_target_cell(source, expected):
    dependency = "from lib.course import check\ncheck('1.1', 8 / 17)"
    _, result = run_cell(build_cells(dependency, source))
    assert json.loads(json.dumps(result))["passed_by_exercise"] == expected


def test_outputs_are_ordered_and_valid_nbformat():
    source = """
import matplotlib.pyplot as plt
class Record:
    def __repr__(self): return "plain"
    def _repr_html_(self): return "<b>rich</b>", {"isolated": True}
    def _repr_mimebundle_(self, **_): return {"application/x-mine+json": {"a": 1}}, {"mine": 2}
print("before", end="")
display(Record())
plt.plot([1, 2])
7"""
    text, record, result, figure = run_cell(build_cells(source))[0]
    assert text == {"output_type": "stream", "name": "stdout", "text": "before"}
    assert record["data"] == {
        "text/plain": "plain",
        "text/html": "<b>rich</b>",
        "application/x-mine+json": {"a": 1},
    }
    assert record["metadata"] == {"text/html": {"isolated": True}, "mine": 2}
    assert (result["output_type"], result["data"]) == ("execute_result", {"text/plain": "7"})
    assert figure["data"]["image/png"].startswith("iVBORw0KGgo")  # PNG's signature in base64
    for output in (text, record, figure):
        nbformat.validate(output, "output", version=4, version_minor=5)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 + 1;", ""),
        ("x = (", "Line 1:\n    x = (\n        ^\nSyntaxError: '(' was never closed"),
        (
            "import json\njson.loads('')",
            "Line 2:\n    json.loads('')\njson.decoder.JSONDecodeError",
        ),
        ("heads = 1\nhaeds", "Line 2:\n    haeds\nNameError: name 'haeds' is not defined"),
        ("%time 1", "work only in Jupyter"),
        ("input()", "Write the value into the code"),
        ("raise SystemExit", "SystemExit"),
        ("import not_there", "not_there is not among the packages"),
        ("def f(): f()\nf()", "more calls ..."),
        ("import warnings; warnings.warn('careful')", "UserWarning: careful\n"),
    ],
)
def test_error_output_is_concise(source, expected):
    text = get_output_text(source)
    assert expected in text
    assert bool(text) == bool(expected)
    assert len(text) < 500


@pytest.mark.parametrize("statement", ["print('x' * 999)", "display(1)", "print('xx', end='')"])
def test_excess_output_is_truncated(statement):
    cell_outputs, _ = run_cell(build_cells(f"for _ in range(60_000): {statement}"))
    assert cell_outputs[-1]["text"].endswith(outputs.TRUNCATION_NOTICE)
    assert len(json.dumps(cell_outputs)) < 2 * outputs.MAX_CHARACTERS


@pytest.mark.parametrize(
    ("edited_source", "expected"),
    [("def f(): return 1", ["1", "3"]), ("def g(): pass", ["1", "3"]), ("a = 2", ["1", "2", "3"])],
)
def test_find_affected_ids_includes_current_and_former_dependents(edited_source, expected):
    sources = ["a = 1", "def f(): pass", "a", "f()"]
    cells = [cell._replace(category="exercise")._asdict() for cell in build_cells(*sources)]
    cells[1] |= {"source": edited_source, "is_edited": True}
    affected_ids = requests.find_affected_ids(send=print, cells=cells, original_sources=sources)
    assert affected_ids == expected
