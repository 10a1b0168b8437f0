"""Cache the bytecode of imported modules across page loads, which Pyodide does not do.

Files are unpacked anew at each start, so a hash of the source validates its bytecode. The hash also
covers Python's bytecode version. scripts/cache.js stores and verifies the exported bytes.
"""

import io
import marshal
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path
from typing import Any
from zipfile import ZipFile

# The header of a .pyc file that is checked against the hash of its source, from PEP 552.
CHECKED_HASH_HEADER = MAGIC_NUMBER + (0b11).to_bytes(4, "little")


class BytecodeCache:
    """Maps a path to the hash of its source and its marshalled code.

    A change to this format needs a new cache key: `getBytecodeUrl` in scripts/cache.js.
    """

    def __init__(self, content: bytes | None = None) -> None:
        self.entries: dict[str, tuple[bytes, bytes]] = marshal.loads(content) if content else {}
        self.has_changes = False

    def install_hook(self) -> None:
        compile_source = SourceFileLoader.source_to_code

        def get_code(loader: Any, source: bytes, path: str, *args: Any, **kwargs: Any) -> Any:
            if kwargs:  # py_compile passes an optimization level.
                return compile_source(loader, source, path, *args, **kwargs)
            digest = source_hash(source)
            cached_digest, marshalled_code = self.entries.get(path, (None, b""))
            if cached_digest == digest:
                return marshal.loads(marshalled_code)
            code = compile_source(loader, source, path, *args)
            self.entries[path] = (digest, marshal.dumps(code))
            self.has_changes = True
            return code

        SourceFileLoader.source_to_code = get_code  # type: ignore[assignment]

    def export_changes(self) -> bytes | None:
        """Return the whole cache's content if it has changed since the last export."""
        if not self.has_changes:
            return None
        self.has_changes = False
        return marshal.dumps(self.entries)


class StandardLibraryZip:
    """Adds .pyc files to a copy of the standard library's zip, which loads before any hook."""

    def __init__(self, zip_path: str) -> None:
        self.zip_path = zip_path
        self.content = io.BytesIO(Path(zip_path).read_bytes())

    def export_changes(self) -> bytes | None:
        """Return the zip's content if a module has been imported from it without a .pyc file."""
        imported_paths = {getattr(module, "__file__", None) for module in [*sys.modules.values()]}
        has_changes = False
        with ZipFile(self.content, "a") as archive:
            members = set(archive.namelist())
            for member in members:
                path = f"{self.zip_path}/{member}"
                if path in imported_paths and path.endswith(".py") and f"{member}c" not in members:
                    source = archive.read(member)
                    header = CHECKED_HASH_HEADER + source_hash(source)
                    bytecode = marshal.dumps(compile(source, path, "exec"))
                    archive.writestr(f"{member}c", header + bytecode)
                    has_changes = True
        return self.content.getvalue() if has_changes else None
