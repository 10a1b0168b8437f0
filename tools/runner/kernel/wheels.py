"""Unpack each package of a wheel when it is first imported.

Pyodide's installer unpacks every file and links every extension module, used or not.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZipFile


class WheelUnpacker:
    """A meta path finder that only writes files. The standard finders then import them."""

    def __init__(self, wheel_paths: Iterable[Path], output_directory: Path) -> None:
        self.output_directory = output_directory
        self.members_by_package: dict[str, list[tuple[ZipFile, str]]] = defaultdict(list)
        directories = set()
        for wheel in map(ZipFile, wheel_paths):
            names = [name for name in wheel.namelist() if not name.endswith("/")]
            members = {name for name in names if "/tests/" not in name}
            for member in members:
                self.members_by_package[find_package(member, members)].append((wheel, member))
                directories.add(member.rpartition("/")[0])
        # The standard finders cache directory listings, so every directory must exist first.
        for directory in sorted(directories):
            Path(output_directory, directory).mkdir(parents=True, exist_ok=True)
        self.unpack_package("")  # top-level files

    def find_spec(self, name: str, *_: object) -> None:
        self.unpack_package(name)

    def unpack_package(self, name: str) -> None:
        for wheel, member in self.members_by_package[name]:
            Path(self.output_directory, member).write_bytes(wheel.read(member))
        del self.members_by_package[name]


def find_package(member: str, members: set[str]) -> str:
    """Return the innermost package that contains the path `member`, or "" if there is none."""
    directory = member.rpartition("/")[0]
    while directory and f"{directory}/__init__.py" not in members:
        directory = directory.rpartition("/")[0]
    return directory.replace("/", ".")
