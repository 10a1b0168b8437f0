"""The exercises' answer keys by chapter. Expensive values are lambdas, to keep imports fast."""

from importlib import import_module
from pkgutil import iter_modules

from lib.course.answer_spec import AnswerSpec


def load_chapter_exercises(chapter: str) -> dict[str, AnswerSpec]:
    """Return the answers of a chapter such as "3" by exercise number, or {} if it has none."""
    module_name = f"chapter{chapter:0>2}"
    if module_name not in (module.name for module in iter_modules(__path__)):
        return {}
    return import_module(f"{__name__}.{module_name}").EXERCISES


def find_exercise(number: str) -> AnswerSpec:
    chapter, _, _ = str(number).partition(".")
    exercises = load_chapter_exercises(chapter)
    if number not in exercises:
        raise ValueError(
            f'There is no exercise {number!r}. Give its number in quotes, as in "1.2".'
        )
    return exercises[number]
