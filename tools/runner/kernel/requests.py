"""Handle the requests that the web worker passes from the page. All data is JSON.

Each handler's `send` argument posts an event to the page before the reply.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from typing import Any

from .dependencies import Cell, find_dependencies
from .session import EventSender, Session

queued_modules: list[str] = []


@lru_cache(maxsize=1)
def get_session(file_revision: int) -> Session:
    """Return a new session when the reader has added a file, since earlier cells may read it."""
    return Session()


def warm_up(send: EventSender, modules: list[str]) -> None:
    """Queue `modules` for when the worker is idle, so that a run waits only for its own imports."""
    queued_modules.extend(modules)
    queued_modules.sort(key=lambda name: name.startswith("matplotlib"))  # Matplotlib goes last.


def import_queued_module() -> bool:
    """Import the next module that `warm_up` queued, and return whether there was one."""
    if not queued_modules:
        return False
    with suppress(ImportError):
        import_module(queued_modules.pop(0))
    return True


def run_cell(send: EventSender, cells: list[dict[str, Any]], file_revision: int) -> dict[str, Any]:
    return get_session(file_revision).run_cell([Cell(**cell) for cell in cells], send)


def find_affected_ids(
    send: EventSender, cells: list[dict[str, Any]], original_sources: list[str]
) -> list[str]:
    """Return the ids of the cells that are edited or depend on an edited cell."""
    current_cells = [Cell(**cell) for cell in cells]
    # An edit may remove a name that a later cell reads, so also analyse the original sources.
    pairs = zip(current_cells, original_sources, strict=True)
    original_cells = [cell._replace(source=original_source) for cell, original_source in pairs]
    affected_ids = []
    for end, cell in enumerate(current_cells, start=1):
        dependencies = find_dependencies(current_cells[:end])
        dependencies += find_dependencies(original_cells[:end])
        if cell.is_edited or any(dependency.is_edited for dependency in dependencies):
            affected_ids.append(cell.id)
    return affected_ids


def submit_form(send: EventSender, form: dict[str, Any]) -> dict[str, Any]:
    from upload_page.form import handle_form  # Deferred, since no chapter needs it.

    return handle_form(form)


HANDLERS: dict[str, Callable[..., Any]] = {
    handler.__name__: handler for handler in (warm_up, run_cell, find_affected_ids, submit_form)
}


def handle_request(name: str, arguments: str, post_event: Callable[[str], None]) -> str:
    reply = HANDLERS[name](lambda event: post_event(json.dumps(event)), **json.loads(arguments))
    return json.dumps(reply)
