"""Load the files that define homework sheets (problem sets) and quizzes; list their parameters.

A private file is an instructor's own, kept outside version control.
"""

import importlib.util
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

from teaching.draws import OneOf, sample_params

ROOT = Path(__file__).resolve().parents[1]
CHAPTERS_DIRECTORY = ROOT / "chapters"
CONTENT_DIRECTORY = ROOT / "teaching" / "content"
PRIVATE_DIRECTORY = ROOT / "private"
MAX_PARAM_SETS = 3000


def find_content_files(prefix: str, private_directory: Path) -> dict[int, Path]:
    """Map each N to `<prefix>N.py`. A private file overrides the public one of the same name."""
    if private_directory != PRIVATE_DIRECTORY and not private_directory.is_dir():
        raise SystemExit(f"The private directory {private_directory} does not exist.")
    paths = [*CONTENT_DIRECTORY.glob(f"*/{prefix}*.py"), *private_directory.glob(f"{prefix}*.py")]
    suffixes = {path: path.stem.removeprefix(prefix) for path in paths}
    by_number = {int(suffix): path for path, suffix in suffixes.items() if suffix.isdecimal()}
    return dict(sorted(by_number.items()))


def is_private(path: Path) -> bool:
    return path.parent.parent != CONTENT_DIRECTORY


def load_content(path: Path, variable_name: str) -> Any:
    """Execute a sheet or quiz file and return one of its global variables."""
    module_spec = importlib.util.spec_from_file_location(path.stem, path)
    assert module_spec and module_spec.loader
    module = importlib.util.module_from_spec(module_spec)
    module_spec.loader.exec_module(module)
    return getattr(module, variable_name)


def hundredths(start: int, stop: int, step: int = 1) -> OneOf:
    """Return a choice among the members of `range(start, stop, step)`, each divided by 100."""
    return OneOf(*[percent / 100 for percent in range(start, stop, step)])


def enumerate_param_sets(space: Any) -> Iterator[Any]:
    """Yield every combination of the members of the ranges and OneOfs nested in `space`."""
    if isinstance(space, dict):
        for values in enumerate_param_sets(list(space.values())):
            yield dict(zip(space, values, strict=True))
    elif isinstance(space, list):
        factors = [islice(enumerate_param_sets(child), MAX_PARAM_SETS + 1) for child in space]
        yield from map(list, product(*factors))
    elif isinstance(space, range | OneOf):
        for option in space if isinstance(space, range) else space.options:
            yield from enumerate_param_sets(option)
    else:
        yield sample_params(space)


def list_param_sets(space: Any) -> list[Any]:
    """Return every parameter set in `space`, or a seeded sample if there are too many."""
    param_sets = list(islice(enumerate_param_sets(space), MAX_PARAM_SETS + 1))
    if len(param_sets) <= MAX_PARAM_SETS:
        return param_sets
    return [sample_params(space, seed) for seed in range(MAX_PARAM_SETS)]
