"""Run a notebook's solution cells in isolation from the reader's variables."""

import builtins
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

SNAPSHOT_NAME = "_chapter_names"  # The notebook's global variable that stores the snapshot.
# The tests and `make outputs` set this environment variable, so that a failing solution raises.
STRICT_SOLUTIONS_ENV_VAR = "COURSE_STRICT_SOLUTIONS"
FAILURE_MESSAGE = (
    "This solution needs the cells above it: choose Run, then Run All Above Selected Cell."
)
MUTABLE_TYPES = (dict, list, set, np.ndarray, pd.Series, pd.DataFrame)


def save_chapter_names(namespace: dict[str, Any]) -> None:
    """Store a snapshot of a notebook's globals in `namespace`, for `run_solution`."""
    # An earlier run of the exercises may have shadowed a builtin, such as `sum`.
    excluded_names = {SNAPSHOT_NAME, *(name for name in vars(builtins) if name[0] != "_")}
    namespace[SNAPSHOT_NAME] = {
        name: value.copy() if isinstance(value, MUTABLE_TYPES) else value
        for name, value in namespace.items()
        if name not in excluded_names
    }


def run_solution(solution: Callable[[], Any]) -> Any:
    """Call `solution` with the saved globals, if there are any, and return its result.

    In Jupyter, print FAILURE_MESSAGE on an error. A traceback would reveal the solution's code.
    """
    # The notebook's functions all refer to this dictionary, so replace its contents in place.
    namespace = solution.__globals__
    reader_globals = dict(namespace)
    try:
        namespace.clear()
        namespace.update(reader_globals.get(SNAPSHOT_NAME, reader_globals))
        return solution()
    except Exception:
        if "get_ipython" not in reader_globals or os.getenv(STRICT_SOLUTIONS_ENV_VAR):
            raise
        print(FAILURE_MESSAGE)
        return None
    finally:
        namespace.clear()
        namespace.update(reader_globals)
