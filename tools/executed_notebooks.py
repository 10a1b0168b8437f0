"""Save the notebooks that nbval (a pytest plugin) executes, for the next build to reuse."""

import hashlib
from importlib.metadata import distributions

import nbformat
from nbformat import NotebookNode

from tools.notebooks import CHAPTERS_DIRECTORY, ROOT, read_notebook

OUTPUT_DIRECTORY = ROOT / "_build" / "executed"


def hash_environment() -> str:
    """Return a digest of `lib`, `tools`, the chapters' data files and the installed versions."""
    data_paths = [
        path for path in CHAPTERS_DIRECTORY.glob("*") if path.suffix not in (".ipynb", ".md")
    ]
    digest = hashlib.sha256()
    for path in sorted([*ROOT.glob("lib/**/*"), *ROOT.glob("tools/**/*"), *data_paths]):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    versions = {f"{package.name}=={package.version}" for package in distributions()}
    digest.update(" ".join(sorted(versions)).encode())
    return digest.hexdigest()


def hash_inputs(notebook: NotebookNode, environment_hash: str) -> str:
    """Return a digest of everything that the outputs of `notebook` depend on."""
    return hashlib.sha256((environment_hash + nbformat.writes(notebook)).encode()).hexdigest()


def save_executed_notebook(filename: str, executed: NotebookNode, input_hash: str) -> None:
    executed.metadata.input_hash = input_hash
    OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    # Renaming is atomic, so an interrupted test run leaves no partial notebook.
    temporary_path = OUTPUT_DIRECTORY / f"{filename}.tmp"
    nbformat.write(executed, temporary_path)
    temporary_path.replace(OUTPUT_DIRECTORY / filename)


def load_executed_notebook(filename: str, input_hash: str) -> NotebookNode | None:
    """Return the saved notebook, or None if there is none with this `input_hash`."""
    if not (OUTPUT_DIRECTORY / filename).exists():
        return None
    executed = read_notebook(OUTPUT_DIRECTORY / filename)
    return executed if executed.metadata.input_hash == input_hash else None
