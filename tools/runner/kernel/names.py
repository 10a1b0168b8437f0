"""Static analysis of the global names that a cell reads and writes."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

DEFINITION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORT_NODES = (ast.Import, ast.ImportFrom)
OPERATOR_NODES = (ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
LITERAL_NODES = (ast.Constant, ast.Tuple, ast.Load, *OPERATOR_NODES)
# The course's functions that grade a reader's answer, or record it for grading.
GRADING_FUNCTIONS = ("check", "homework.record")
DEFINITION_PATTERN = re.compile(r"^(?:def (\w+)|(\w+) *=)", re.MULTILINE)


@dataclass
class NameUsage:
    reads: set[str] = field(default_factory=set)  # Read before the cell writes them.
    writes: set[str] = field(default_factory=set)
    unconditional_writes: set[str] = field(default_factory=set)
    mutable_names: set[str] = field(default_factory=set)  # Not a module, function or literal.
    # For each function, the globals that it reads when it is called.
    reads_by_function: dict[str, set[str]] = field(default_factory=dict)
    # Names that may refer to one object, as after `b = a` or `view = a[:5]`.
    alias_groups: list[set[str]] = field(default_factory=list)
    graded_names: set[str] = field(default_factory=set)  # Passed to one of GRADING_FUNCTIONS.
    has_import: bool = False


@lru_cache(maxsize=512)
def analyze_names(source: str) -> NameUsage:
    """Return the names that `source` uses, estimated from its text if it has a syntax error."""
    usage = NameUsage()
    try:
        for statement in ast.parse(source).body:
            _add_statement(statement, usage)
    except (SyntaxError, ValueError):
        writes = {function or variable for function, variable in DEFINITION_PATTERN.findall(source)}
        return NameUsage(reads=set(re.findall(r"\w+", source)) - writes, writes=writes)
    return usage


def _add_statement(statement: ast.stmt, usage: NameUsage) -> None:
    table = symtable.symtable(ast.unparse(statement), "cell", "exec")
    symbols = table.get_symbols()
    writes = {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
    writes |= {symbol.get_name() for symbol in symbols if symbol.is_imported()}
    reads = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    nested_globals = list(_find_nested_globals(table))
    nested_reads = {symbol.get_name() for symbol in nested_globals}
    for node in ast.walk(statement):
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            reads |= {node.target.id} & writes
        if writes and isinstance(node, ast.Assign | ast.For):
            value = node.iter if isinstance(node, ast.For) else node.value
            usage.alias_groups.append(writes | _find_aliased_names(value))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in GRADING_FUNCTIONS:
            calls = [call for call in ast.walk(node) if isinstance(call, ast.Call)]
            function_names = {call.func.id for call in calls if isinstance(call.func, ast.Name)}
            usage.graded_names |= _find_names(node) - function_names
    reads |= nested_reads
    if isinstance(statement, ast.For):
        reads -= _find_names(statement.target) - _find_names(statement.iter)
    if isinstance(statement, ast.FunctionDef):
        reads.discard(statement.name)

    usage.reads |= reads - usage.unconditional_writes
    usage.writes |= writes
    usage.has_import |= isinstance(statement, IMPORT_NODES)
    for name in writes:
        usage.reads_by_function.setdefault(name, set()).update(nested_reads)
    if isinstance(statement, (ast.Assign, *DEFINITION_NODES, *IMPORT_NODES)):
        usage.unconditional_writes |= writes
    if not (isinstance(statement, (ast.FunctionDef, *IMPORT_NODES)) or _assigns_literal(statement)):
        usage.mutable_names |= writes
    declared_globals = (symbol for symbol in nested_globals if symbol.is_declared_global())
    usage.mutable_names |= {symbol.get_name() for symbol in declared_globals}


def _find_nested_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from (symbol for symbol in child.get_symbols() if symbol.is_global())
        yield from _find_nested_globals(child)


def _find_names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _find_aliased_names(value: ast.AST) -> set[str]:
    """Return the names that `value` may alias, assuming that calls and operators copy."""
    if isinstance(value, ast.Call | ast.BinOp | ast.Compare):
        return set()
    names = {value.id} if isinstance(value, ast.Name) else set()
    return names.union(*map(_find_aliased_names, ast.iter_child_nodes(value)))


def _assigns_literal(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and all(
        isinstance(node, LITERAL_NODES) for node in ast.walk(statement.value)
    )
