"""Dependency analysis: select the earlier cells that must run before a cell.

No cell depends on a solution or a chart.
A name is live at a cell if a later selected cell reads it before writing it.
"""

import builtins
from collections.abc import Sequence
from typing import Literal, NamedTuple

from .names import analyze_names


class Cell(NamedTuple):
    id: str
    source: str
    # A "user-input" cell takes the reader's own data.
    category: Literal["code", "user-input", "exercise", "solution", "chart"] = "code"
    is_edited: bool = False

    @property
    def shares_globals(self) -> bool:
        """Whether every later cell can read the globals that this cell writes."""
        return self.category in ("code", "user-input")


def get_transitive_reads(cell: Cell, earlier_cells: Sequence[Cell]) -> set[str]:
    """Return the names that `cell` reads, directly or through shared functions."""
    usages = [analyze_names(earlier.source) for earlier in earlier_cells if earlier.shares_globals]
    reads = set(analyze_names(cell.source).reads)
    pending = list(reads)
    while pending:
        name = pending.pop()
        for usage in usages:
            new_reads = usage.reads_by_function.get(name, set()) - reads
            reads |= new_reads
            pending += new_reads
    return reads


def _expand_aliases(names: set[str], alias_groups: list[set[str]]) -> set[str]:
    expanded = names.union(*(group for group in alias_groups if group & names))
    return names if expanded == names else _expand_aliases(expanded, alias_groups)


def find_providers(cell: Cell, earlier_cells: Sequence[Cell]) -> dict[str, Cell]:
    """Map each name that `cell` reads to the last earlier exercise cell that writes it.

    Builtins and shared globals have no provider cell. Nor do the names that `cell` must
    define itself: those that it passes for grading, increments, or writes in a loop or branch.
    """
    usage = analyze_names(cell.source)
    required_definitions = usage.graded_names | (usage.writes - usage.unconditional_writes)
    names = usage.reads - required_definitions - vars(builtins).keys()
    for earlier in earlier_cells:
        if earlier.shares_globals:
            names -= analyze_names(earlier.source).writes
    providers: dict[str, Cell] = {}
    for earlier in earlier_cells:
        if earlier.category == "exercise":
            providers |= dict.fromkeys(names & analyze_names(earlier.source).writes, earlier)
    return providers


def find_dependencies(cells: Sequence[Cell]) -> list[Cell]:
    """Return the cells that the last of `cells` depends on, in order.

    A cell that reads a live mutable object may mutate it, as sampling from `rng` does. Select:
    - a cell with shared globals that writes a live name or may mutate a live object;
    - a "code" cell that imports a module or is edited;
    - an exercise that provides a name or, if the last cell shares globals, may mutate a live one.
    """
    *candidates, target = cells
    usages = [analyze_names(cell.source) for cell in candidates if cell.shares_globals]
    mutable_names = {name for usage in usages for name in usage.mutable_names}
    alias_groups = [group & mutable_names for usage in usages for group in usage.alias_groups]
    live_names = get_transitive_reads(target, candidates)
    providers = set(find_providers(target, candidates).values())
    dependencies = []
    while candidates:
        cell = candidates.pop()
        usage, reads = analyze_names(cell.source), get_transitive_reads(cell, candidates)
        may_mutate = bool(reads & _expand_aliases(live_names & mutable_names, alias_groups))
        if cell.shares_globals:
            has_side_effect = cell.category == "code" and (cell.is_edited or usage.has_import)
            if has_side_effect or may_mutate or usage.writes & live_names:
                dependencies.append(cell)
                live_names = (live_names - usage.unconditional_writes) | reads
        elif cell in providers or (
            cell.category == "exercise" and may_mutate and target.shares_globals
        ):
            dependencies.append(cell)
            providers.update(find_providers(cell, candidates).values())
            live_names |= reads
    return dependencies[::-1]
