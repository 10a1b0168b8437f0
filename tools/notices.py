"""Collect the licence notices of the third-party code and fonts in the built site."""

import json
import re
import sys
import sysconfig
from collections.abc import Iterator
from email import message_from_bytes
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile

from tools.javascript import PACKAGE_DIRECTORY, install_packages

LICENCE_FILE_PATTERN = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.(py|c?js)$)", re.IGNORECASE)
# The Python packages whose scripts and style sheets Sphinx copies into the site.
THEME_PACKAGES = [
    "myst-nb",
    "pydata-sphinx-theme",
    "pygments",
    "sphinx",
    "sphinx-book-theme",
    "sphinx-copybutton",
]
# Tabler Icons and Pyodide are distributed without a licence file.
TABLER_NOTICE = """The icons of the copy button, which come with sphinx-copybutton, are Tabler
Icons, by codecalm, under the MIT licence: https://github.com/tabler/tabler-icons"""
PYODIDE_NOTICE = b"""This site holds an unchanged copy of Pyodide, which is under the
Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source, with that of the libraries compiled into it, is at https://github.com/pyodide/pyodide
It includes Python, whose licence follows."""


class Notice(NamedTuple):
    name: str
    version: str
    text: str


def build_notice(name: str, version: str, texts: list[bytes]) -> Notice:
    if not texts:
        raise LookupError(f"The site would ship {name} {version}, which has no licence file.")
    decoded = (text.decode("utf-8", "replace").strip() for text in texts)
    return Notice(name, version, "\n\n".join(dict.fromkeys(decoded)))


def collect_javascript_notices() -> Iterator[Notice]:
    """Yield a notice for each locked package except the bundler."""
    lock = json.loads((PACKAGE_DIRECTORY / "package-lock.json").read_bytes())
    for location, package in lock["packages"].items():
        name = location.rpartition("node_modules/")[2]
        if not name or "esbuild" in name:
            continue
        directory = install_packages().parent / location
        files = sorted(filter(Path.is_file, directory.iterdir()))
        texts = [path.read_bytes() for path in files if LICENCE_FILE_PATTERN.match(path.name)]
        readme = b"".join(path.read_bytes() for path in files if path.name.lower() == "readme.md")
        readme_sections = re.findall(rb"(?s)# Licen.*", readme)
        yield build_notice(name, package["version"], texts or readme_sections)


def collect_archive_notices(path: Path) -> Iterator[Notice]:
    """Yield a notice for each Python package in a wheel or a zip file."""
    with ZipFile(path) as archive:
        members = [PurePosixPath(name) for name in archive.namelist() if not name.endswith("/")]
        licences = [member for member in members if LICENCE_FILE_PATTERN.match(member.name)]
        for metadata_path in (member for member in members if member.match("*.dist-info/METADATA")):
            metadata = message_from_bytes(archive.read(str(metadata_path)))
            # A wheel is one package, so every licence in it applies, including a font's.
            root = "." if path.suffix == ".whl" else metadata_path.parent
            texts = [archive.read(str(file)) for file in licences if file.is_relative_to(root)]
            yield build_notice(metadata["Name"], metadata["Version"], texts)


def build_pyodide_notice(directory: Path) -> Notice:
    # Pyodide's Python has no licence file, so use the running interpreter's.
    prefixes = [sysconfig.get_path("stdlib"), sys.base_prefix]
    paths = [path for prefix in prefixes for path in Path(prefix).glob("LICENSE*.txt")]
    licence = paths[0].read_bytes() if paths else b"https://docs.python.org/3/license.html"
    version = directory.name.removeprefix("pyodide-")
    return build_notice("Pyodide", version, [PYODIDE_NOTICE, licence])


def collect_site_notices(site_directory: Path) -> list[Notice]:
    notices = {*collect_javascript_notices(), Notice("Tabler Icons", "", TABLER_NOTICE)}
    for package in map(distribution, THEME_PACKAGES):
        files = [file for file in package.files or [] if LICENCE_FILE_PATTERN.match(file.name)]
        texts = [file.read_binary() for file in files]
        notices.add(build_notice(package.name, package.version, texts))
    for path in [*site_directory.rglob("*.whl"), *site_directory.rglob("*.zip")]:
        notices.update(collect_archive_notices(path))
    for path in site_directory.rglob("pyodide.mjs"):
        notices.add(build_pyodide_notice(path.parent))
    return sorted(notices, key=lambda notice: (notice.name.lstrip("@").lower(), notice))
