"""Give a cell's code the 64-bit default integers that NumPy has on a desktop.

In Pyodide the default integer has 32 bits and overflows silently: `np.arange(100_000).sum()` is
704982704. SciPy and pandas rely on 32 bits, so the cell's AST is rewritten and NumPy is unchanged.
"""

import ast
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

# Given Python integers, these can overflow before they return.
ACCUMULATING_FUNCTIONS = {
    *("sum", "nansum", "cumsum", "nancumsum", "cumulative_sum", "trace", "diff"),
    *("prod", "nanprod", "cumprod", "nancumprod", "cumulative_prod"),
    *("dot", "vdot", "inner", "outer", "kron", "tensordot", "convolve", "correlate"),
    *("matrix_power", "polyval", "polymul", "vander", "reduce", "accumulate"),
}
CONSTRUCTORS = ("array", "asarray", "zeros", "ones", "empty", "zeros_like", "ones_like")
DTYPE_ARGUMENT_INDEX = {"astype": 0, "full": 2} | dict.fromkeys(CONSTRUCTORS, 1)
BUILTIN_TYPES = {int, float, bool, str, list, type(None)}
# Python arguments that NumPy would convert to its default integer.
INTEGER_INPUT_TYPES = (int, list, tuple, range)


def widen_integers(value: Any) -> Any:
    """Return `value` with int32 converted to int64."""
    if type(value) in BUILTIN_TYPES:
        return value
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
        return value.astype(np.int64) if value.dtype == np.int32 else value
    if isinstance(value, pd.DataFrame):
        columns = [name for name, dtype in value.dtypes.items() if dtype == np.int32]
        return value.astype(dict.fromkeys(columns, np.int64)) if columns else value
    if type(value) is tuple and value and isinstance(value[-1], np.ndarray | np.generic):
        return tuple(map(widen_integers, value))
    return value


def _narrow_integers(value: Any) -> Any:
    """Return `value` with int64 converted to int32, if that is lossless."""
    if getattr(value, "dtype", None) == np.int64 and np.all(value == value.astype(np.int32)):
        return value.astype(np.int32)
    return value


def wrap_function(function: Any) -> Any:
    """Wrap a NumPy, SciPy or pandas callable to compute in int64. Return others unchanged."""
    instance = _get_bound_instance(function)
    module = getattr(function if instance is None else type(instance), "__module__", None) or ""
    if not (isinstance(function, np.ufunc) or module.startswith(("numpy", "scipy", "pandas"))):
        return function
    reads_caller_frame = getattr(function, "__name__", "") in ("eval", "query")
    return function if reads_caller_frame else partial(_call_with_int64, function)


def _get_bound_instance(function: Any) -> Any:
    instance = getattr(function, "__self__", None)
    return None if isinstance(instance, ModuleType) else instance


def _call_with_int64(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    name = getattr(function, "__name__", "")
    if "dtype" in kwargs:
        kwargs["dtype"] = _widen_dtype(kwargs["dtype"])
    if (index := DTYPE_ARGUMENT_INDEX.get(name)) is not None:
        args = (*args[:index], *map(_widen_dtype, args[index:]))
    # The first argument of an array's method is an axis, which must stay a Python integer.
    is_method = not isinstance(_get_bound_instance(function), np.ufunc | None)
    is_accumulating = name in ACCUMULATING_FUNCTIONS and not is_method
    is_integer_input = [isinstance(argument, INTEGER_INPUT_TYPES) for argument in args]
    is_integer_ufunc = isinstance(function, np.ufunc) and all(is_integer_input)
    if args and is_integer_input[0] and (is_accumulating or is_integer_ufunc):
        args = (widen_integers(np.asarray(args[0])), *args[1:])
    try:
        return function(*args, **kwargs)
    except TypeError as error:
        # Counts and indices, as in `np.bincount` and `np.repeat`, must be int32 in Pyodide.
        if "dtype('int64') to dtype('int32')" not in str(error):
            raise
    kwargs = {key: _narrow_integers(value) for key, value in kwargs.items()}
    return function(*map(_narrow_integers, args), **kwargs)


def _widen_dtype(dtype: object) -> object:
    return np.int64 if isinstance(dtype, type | str) and dtype in (int, "int", np.int_) else dtype


INJECTED_BUILTINS = {"__widen__": widen_integers, "__wrap__": wrap_function}


class Int64Transformer(ast.NodeTransformer):
    """Rewrites `f(x) * y` as `__widen__(__widen__(__wrap__(f)(x)) * y)`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = _build_call("__wrap__", node.func)
        return _build_call("__widen__", node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return node if isinstance(node.op, ast.Div) else _build_call("__widen__", node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        # `np.r_[1:20]` creates an array, whereas `row[k]` reads one that is already int64.
        may_create_array = isinstance(node.value, ast.Attribute) and isinstance(node.ctx, ast.Load)
        return _build_call("__widen__", node) if may_create_array else node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        # A pattern such as `1 + 2j` is a BinOp, but patterns cannot contain calls.
        node.guard = node.guard and self.visit(node.guard)
        node.body = [self.visit(statement) for statement in node.body]
        return node


def _build_call(function_name: str, argument: ast.expr) -> ast.expr:
    name = ast.copy_location(ast.Name(function_name, ast.Load()), argument)
    return ast.copy_location(ast.Call(name, [argument], []), argument)
