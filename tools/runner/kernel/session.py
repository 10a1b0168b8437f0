"""Run any cell as a fresh kernel would, from a snapshot of the globals of its dependencies."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from lib.course import check_results

from .dependencies import Cell, find_dependencies, find_providers, get_transitive_reads
from .execute import Namespace, execute_cell
from .outputs import Output

EventSender = Callable[[dict[str, Any]], None]


class Session:
    """Runs each cell on a copy of a snapshot, so that no run depends on an earlier run."""

    def __init__(self) -> None:
        # Functions keep a reference to their globals, so this dictionary is never replaced.
        self.namespace: Namespace = {}
        self._reset_snapshot()

    def _reset_snapshot(self) -> None:
        self.executed_cells: list[Cell] = []
        self.snapshot: Namespace = {"__name__": "__main__"}

    def run_cell(self, cells: Sequence[Cell], send: EventSender) -> dict[str, Any]:
        """Run the last of `cells` after its dependencies, and `send` progress and output events.

        The result `is_blocked` if an error in a dependency kept that cell from running.
        """
        dependencies = find_dependencies(cells)
        # Every later cell can read a shared cell's globals. The other dependencies are exercises.
        shared_cells = [cell for cell in dependencies if cell.shares_globals]
        errors = self._run_shared_cells(shared_cells, send)
        result = {"dependency_ids": [cell.id for cell in dependencies], "is_blocked": bool(errors)}
        if errors:
            self._reset_snapshot()
            return result | {"errors_by_cell_id": errors}
        exercises = [cell for cell in dependencies if not cell.shares_globals]
        errors = self._prepare_namespace(cells, exercises, send)
        target = cells[-1]
        send({"running_cell_id": target.id})
        check_results.clear()
        error = execute_cell(target.source, self.namespace, lambda output: send({"output": output}))
        if error:
            send({"output": error})
        passed_by_exercise = {check.number: check.is_correct for check in check_results}
        return result | {"errors_by_cell_id": errors, "passed_by_exercise": passed_by_exercise}

    def _run_shared_cells(self, cells: list[Cell], send: EventSender) -> dict[str, Output]:
        """Make the snapshot the result of `cells`. Return the first error, by its cell's id."""
        if cells[: len(self.executed_cells)] != self.executed_cells:
            self._reset_snapshot()
        self._restore_snapshot(names_to_copy=set())
        for cell in cells[len(self.executed_cells) :]:
            send({"running_cell_id": cell.id})
            if error := execute_cell(cell.source, self.namespace):
                return {cell.id: error}
            self.executed_cells.append(cell)
        self.snapshot = dict(self.namespace)
        return {}

    def _prepare_namespace(
        self, cells: Sequence[Cell], exercises: list[Cell], send: EventSender
    ) -> dict[str, Output]:
        """Set the globals of the last of `cells`, and return the errors of `exercises` by id.

        Each exercise runs in a namespace of its own, which its functions keep as their globals.
        """
        target = cells[-1]
        reads = set().union(*(get_transitive_reads(cell, cells) for cell in [*exercises, target]))
        namespaces: dict[Cell, Namespace] = {}
        errors = {}

        def get_provided_values(cell: Cell) -> Namespace:
            exercises_by_written_name = find_providers(cell, cells[: cells.index(cell)])
            return {
                name: namespaces[exercise][name]
                for name, exercise in exercises_by_written_name.items()
                if name in namespaces[exercise]
            }

        self._restore_snapshot(reads)
        for cell in exercises:
            send({"running_cell_id": cell.id})
            namespaces[cell] = self.namespace | get_provided_values(cell)
            if error := execute_cell(cell.source, namespaces[cell]):
                errors[cell.id] = error
            # Undo the exercise's mutations, except for a target such as `homework.summary()`.
            if not target.shares_globals:
                self._restore_snapshot(reads)
        self.namespace |= get_provided_values(target)
        return errors

    def _restore_snapshot(self, names_to_copy: set[str]) -> None:
        # The memo of `deepcopy` maps object ids to copies, which preserves aliasing.
        memo: dict[int, Any] = {}
        for name in names_to_copy & self.snapshot.keys():
            extended_memo = dict(memo)
            with suppress(Exception):  # A module or an open file cannot be copied, and is shared.
                deepcopy(self.snapshot[name], extended_memo)
                memo = extended_memo
        self.namespace.clear()
        for name, value in self.snapshot.items():
            self.namespace[name] = memo.get(id(value), value)
