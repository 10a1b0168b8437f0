"""Sample a student's parameters, and record their answers as JSON in the notebook's outputs.

A form is the type and range that an answer must have. Every homework notebook embeds this source,
so it may import only the standard library and teaching.draws.
"""

import hashlib
import html
import json
import linecache
import math
import re
import sys
import time
import unicodedata
from copy import deepcopy
from typing import Any

from teaching.draws import sample_params

RECORD_FORMAT_VERSION = 1
ID_PROBLEM_NUMBER = 0  # of the record that stores the student's id
TEXT_FORM = "words"
MAX_TEXT_LENGTH = 10_000
NUMERIC_FORMS = {
    "number": ("a number", lambda value: True),
    "probability": ("a probability, from 0 to 1", lambda value: -1e-9 <= value <= 1 + 1e-9),
    "whole number": ("a whole number", lambda value: value == round(value)),
}


def normalize_id(student_id: object) -> str:
    """Apply NFKC and case folding, and remove spaces and unprintable characters."""
    text = unicodedata.normalize("NFKC", str(student_id)).casefold()
    return "".join(character for character in text if character.isprintable() and character != " ")


def hash_source(source: str) -> str:
    return hashlib.sha256("".join(source.split()).encode(errors="replace")).hexdigest()[:12]


def get_cell_source() -> str:
    """Return the source of the cell that called this function's caller, or "" if it is unknown."""
    return "".join(linecache.getlines(sys._getframe(2).f_code.co_filename))


def omits_parameters(source: str, parameter_names: list[str]) -> bool:
    """Return whether `source` only assigns `parameter_names`, or mentions them in comments."""
    code = re.sub(r"#.*|^.*homework\.numbers\(.*", "", source, flags=re.MULTILINE)
    identifiers = set(re.findall(r"\w+", code))
    return bool(source and parameter_names) and identifiers.isdisjoint(parameter_names)


def serialize_answer(answer: Any) -> float | str | None:
    """Convert an answer to a finite float, a string, or None if it is blank."""
    if getattr(answer, "size", None) == 1 and hasattr(answer, "item"):
        answer = answer.item()
    if answer is None or answer is ...:
        return None
    if isinstance(answer, str):
        if (length := len(answer.strip())) > MAX_TEXT_LENGTH:
            raise ValueError(
                f"Nothing was recorded: the answer has {length:,} characters, and the limit is "
                f"{MAX_TEXT_LENGTH:,}. Shorten it, and run this cell again."
            )
        return answer.strip() or None
    try:
        if math.isfinite(answer) and not isinstance(answer, bool):
            return float(answer)
    except (TypeError, ValueError, OverflowError):
        pass
    return repr(answer)[:60]


def find_form_error(value: float | str, form: str | list[str]) -> str:
    """Return a description of the expected form, or "" if `value` has that form."""
    if form == TEXT_FORM:
        return "" if isinstance(value, str) else "text, between the triple quotes"
    if isinstance(form, list):
        return "" if str(value).lower() in form else "one of " + ", ".join(map(repr, form))
    description, is_valid = NUMERIC_FORMS[form]
    if isinstance(value, str):
        return f"{description}, by itself and with no quotes"
    return "" if is_valid(value) else description


def validate_answer(values: list[Any], form: str | list[str]) -> tuple[bool, str]:
    """Return whether all `values` have the expected form, and a message for the student."""
    if None in values:
        return False, "not answered yet."
    for value in values:
        if expected := find_form_error(value, form):
            return False, f"{value!r} has the wrong form. It should be {expected}."
    if form == TEXT_FORM:
        return True, f"{len(values[0].split())} words."
    return True, ", ".join(value if isinstance(value, str) else f"{value:.7g}" for value in values)


def call_with_params(function: Any, params: dict[str, Any]) -> Any:
    if not callable(function):
        raise TypeError("Give the name of your function, without calling it.")
    try:
        return function(*deepcopy(params).values())
    except Exception as error:
        error.add_note(f"Nothing was recorded. Your function was given {params}.")
        raise


class CellOutput:
    """Lines shown as HTML. The text/plain representation also holds the record, as JSON."""

    def __init__(self, lines: list[str], record: dict[str, Any] | None = None) -> None:
        self.lines, self.record = lines, record

    def __repr__(self) -> str:
        return "\n".join([*self.lines, json.dumps(self.record)] if self.record else self.lines)

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(html.escape, self.lines))
        return f'<p class="homework-receipt" style="overflow-wrap: anywhere">{lines}</p>'

    def show(self) -> None:
        # `display` is a builtin in a notebook, but not in a script.
        getattr(sys.modules["builtins"], "display", print)(self)


class Homework:
    """A notebook's `homework` object. `id` is the student's, and `problem` a problem number."""

    def __init__(self, sheet_number: int, seed_word: str, definitions: dict[int, Any]) -> None:
        self.sheet_number, self.seed_word = sheet_number, seed_word
        self.definitions = definitions  # by problem number
        self.id = ""
        self.id_when_sampled: dict[int, str] = {}
        self.id_when_completed: dict[int, str | None] = {}
        self.warnings: dict[int, str] = {}

    def sign(self, student_id: object) -> None:
        """Set your id, from which your numbers are drawn."""
        self.id = normalize_id(student_id)
        if not self.id:
            CellOutput(["Type your id between the quotes, and run this cell again."]).show()
            return
        lines = [f"Your id is {self.id}. Check it now: your numbers depend on it."]
        used_ids = {*self.id_when_sampled.values(), *self.id_when_completed.values()}
        if used_ids - {self.id, None}:
            lines.append("Your numbers have changed. Run every cell below again.")
        source = get_cell_source()
        record = self.build_record(ID_PROBLEM_NUMBER, source, title="", param_sets=[], answers={})
        CellOutput(lines, record).show()

    def numbers(self, problem: int) -> Any:
        """Display and return your numbers for a problem."""
        self.id_when_sampled[problem] = self.id
        (params,) = self.sample_param_sets(problem)
        lines = ["Your numbers:", *[f"{name} = {value!r}" for name, value in params.items()]]
        # Without an id the numbers are placeholders, which students must not solve for.
        CellOutput(lines if self.id else ["Give your id above to see your numbers."]).show()
        return tuple(params.values()) if len(params) > 1 else next(iter(params.values()))

    def record(self, problem: int, *answers: Any) -> None:
        """Store your answers in the cell's output, and report whether they have the right form."""
        self.id_when_completed[problem] = None
        definition, param_sets = self.definitions[problem], self.sample_param_sets(problem)
        forms, expects_function = definition["forms"], definition["function"]
        if len(answers) != len(forms):
            raise TypeError(f"Write homework.record({problem}, {', '.join(forms)}).")
        if self.id_when_sampled.get(problem, self.id) != self.id:
            raise ValueError(f"Your id has changed. Run homework.numbers({problem}) again.")
        values_by_name, lines, is_complete = {}, [], True
        for name, answer in zip(forms, answers, strict=True):
            values = [answer]
            if expects_function:
                values = [call_with_params(answer, params) for params in param_sets]
            values_by_name[name] = list(map(serialize_answer, values))
            is_valid, message = validate_answer(values_by_name[name], forms[name])
            lines.append(f"{name}: {message}")
            is_complete &= is_valid
        source = get_cell_source()
        record = self.build_record(problem, source, definition["title"], param_sets, values_by_name)
        if all(value is None for values in values_by_name.values() for value in values):
            # The published blank notebook shows this output, and must contain no record.
            CellOutput(lines, record if self.id else None).show()
            return
        if not self.id:
            status = "This will not count. Give your id above, then run this cell again."
        elif is_complete:
            self.id_when_completed[problem] = self.id
            status = f"Recorded for {self.id}. The form is valid; the values are marked later."
        else:
            status = f"Recorded for {self.id}, but not complete."
        parameter_names = [] if expects_function or not param_sets else list(param_sets[0])
        self.warnings[problem] = ""
        if self.id and omits_parameters(source, parameter_names):
            self.warnings[problem] = (
                f" Warning: the cell does not use {', '.join(parameter_names)}. If you typed "
                "values instead, check that they are for your numbers, which change with your id."
            )
        CellOutput([*lines, status + self.warnings[problem]], record).show()

    def summary(self) -> None:
        """List which problems are recorded under your id."""
        lines = [f"Id: {self.id or 'not given yet'}"]
        for problem in self.definitions:
            is_complete = self.id_when_completed.get(problem) == self.id
            status = f"recorded.{self.warnings[problem]}" if is_complete else "still to do."
            lines.append(f"Problem {problem}: {status}")
        CellOutput(lines).show()

    def sample_param_sets(self, problem_number: int) -> list[dict[str, Any]]:
        seed = (self.seed_word, self.id, self.sheet_number, problem_number)
        parameter_spaces = self.definitions[problem_number]["cases"]
        return sample_params(parameter_spaces, *seed)

    def build_record(
        self, problem_number: int, cell_source: str, title: str, param_sets: Any, answers: Any
    ) -> dict[str, Any]:
        """Return a record in the format of docs/development/formats.md."""
        return {
            "homework_record": RECORD_FORMAT_VERSION,
            "sheet": self.sheet_number,
            "word": self.seed_word,
            "id": self.id,
            "problem": problem_number,
            "title": title,
            "cases": param_sets,
            "answers": answers,
            "cell": hash_source(cell_source) if cell_source else "",
            "time": time.time(),
        }
