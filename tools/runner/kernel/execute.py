"""Execute one cell with Jupyter's semantics."""

import ast
import builtins
import hashlib
import linecache
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NoReturn

import numpy as np

from . import integers
from .deferred_matplotlib import PYPLOT
from .outputs import CELL_FILENAME_PREFIX, Output, OutputPublisher, format_error

Namespace = dict[str, Any]


def execute_cell(
    source: str, namespace: Namespace, send: Callable[[Output], None] | None = None
) -> Output | None:
    """Execute `source` and return its error output, if any. Without `send`, nothing is rendered."""
    publisher = OutputPublisher(send)
    # INJECTED_BUILTINS are the functions that code rewritten by Int64Transformer calls.
    vars(builtins).update(integers.INJECTED_BUILTINS, display=publisher.display)
    namespace.setdefault("input", _reject_input)
    stdout, stderr = publisher.streams
    try:
        with redirect_stdout(stdout), redirect_stderr(stderr), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            value = _evaluate_source(source, namespace)
            if value is not None and not source.rstrip().endswith(";"):
                publisher.publish_value(value, "execute_result")
            if pyplot := sys.modules.get(PYPLOT):
                pyplot.show()
    except BaseException as error:  # Includes SystemExit, which must not stop the kernel.
        if pyplot := sys.modules.get(PYPLOT):
            pyplot.close("all")
        return format_error(error)
    finally:
        publisher.flush_streams()
    return None


def _evaluate_source(source: str, namespace: Namespace) -> object:
    """Execute `source`, and return the value of its last statement if that is an expression."""
    filename = f"{CELL_FILENAME_PREFIX}{hashlib.sha256(source.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    tree = ast.parse(source, filename)
    if np.dtype(int).itemsize < 8:  # The default integer has 32 bits, as in Pyodide.
        tree = integers.Int64Transformer().visit(tree)
    final_expression: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if tree.body and isinstance(last_statement := tree.body[-1], ast.Expr):
        final_expression = last_statement.value
        del tree.body[-1]
    exec(compile(tree, filename, "exec"), namespace)
    return eval(compile(ast.Expression(final_expression), filename, "eval"), namespace)


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    print(f"{category.__name__}: {message}", file=sys.stderr)


def _reject_input(prompt: str = "") -> NoReturn:
    raise RuntimeError("input() does not work in the page. Write the value into the code instead.")
