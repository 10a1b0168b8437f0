"""Write the page's Python runtime into the site: Pyodide or its URL, and the course's packages."""

import hashlib
import io
import json
import shutil
import zipfile
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from sphinx.errors import ExtensionError

from tools.notebooks import ROOT, list_data_files

PYODIDE_VERSION = "314.0.3"
CDN_URL = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"
LOCK_FILE = "pyodide-lock.json"
CORE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK_FILE]
PACKAGES = ["numpy", "scipy", "pandas", "matplotlib", "beautifulsoup4"]
# Pyodide lacks these pure-Python packages, so the site bundles the build environment's copies.
BUNDLED_PACKAGES = ["empiricaldist", "openpyxl", "et_xmlfile"]
# The total download size before HTTP compression. A test compares it with the files.
DOWNLOAD_MEGABYTES = 46
# Installer metadata may contain URLs or paths of the build machine.
INSTALLER_FILES = ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json")
UPLOAD_PAGE_DIRECTORY = ROOT / "tools" / "upload_page"


def read_wheel_hashes(lock_path: Path) -> dict[str, str]:
    """Map the file name of each wheel of PACKAGES and their dependencies to its SHA-256."""
    packages = json.loads(lock_path.read_bytes())["packages"]
    hashes, pending = {}, list(PACKAGES)
    while pending:
        package = packages[pending.pop().lower().replace("_", "-")]
        hashes[package["file_name"]] = package["sha256"]
        pending += package["depends"]
    return hashes


def validate_release(release: Path) -> list[Path]:
    """Verify the unpacked Pyodide in the directory `release`, and return the required files."""
    message = f"PYODIDE_FOLDER must hold Pyodide {PYODIDE_VERSION}, but {release}"

    def require_file(name: str) -> Path:
        if not (release / name).is_file():
            raise ExtensionError(f"{message} has no {name}.")
        return release / name

    files = [require_file(name) for name in CORE_FILES]
    if f'"{PYODIDE_VERSION}"' not in (release / "pyodide.mjs").read_text(encoding="utf-8"):
        raise ExtensionError(f"{message} holds another version.")
    for name, digest in read_wheel_hashes(release / LOCK_FILE).items():
        if hashlib.sha256(require_file(name).read_bytes()).hexdigest() != digest:
            raise ExtensionError(f"{message} has a wrong SHA-256 for {name}.")
        files.append(release / name)
    return files


def list_source_files(*directories: Path) -> list[Path]:
    """List the files under `directories` recursively, except hidden files and bytecode."""
    files = []
    for directory in directories:
        for path in sorted(directory.rglob("*")):
            parts = path.relative_to(directory).parts
            if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
                files.append(path)
    return files


def build_zip(files: Mapping[str, Path]) -> bytes:
    """Zip `files` reproducibly, so that a rebuild does not invalidate browser caches."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, path in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16  # Unix mode: a regular file, rw-r--r--
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return content.getvalue()


def build_course_zip() -> bytes:
    """Zip `packages/`, which is added to `sys.path`, and `work/`, the cells' working directory."""
    files = {f"work/{path.name}": path for path in list_data_files()}
    for package in (ROOT / "lib", Path(__file__).with_name("kernel")):
        for path in list_source_files(package):
            files[f"packages/{path.relative_to(package.parent).as_posix()}"] = path
    files |= {
        f"packages/upload_page/{path.name}": path for path in UPLOAD_PAGE_DIRECTORY.glob("*.py")
    }
    for name in BUNDLED_PACKAGES:
        for file in distribution(name).files or []:
            is_generated = file.suffix == ".pyc" or file.name in INSTALLER_FILES
            if not is_generated and ".." not in file.parts:  # ".." is outside site-packages.
                files[f"packages/{file.as_posix()}"] = Path(str(file.locate()))
    return build_zip(files)


def write_runtime(output_directory: Path, release: Path | None) -> None:
    """Write runtime.json, which the worker reads first, and the local files that it refers to."""
    release_files = validate_release(release) if release else []
    for stale_directory in output_directory.glob("pyodide-*"):
        shutil.rmtree(stale_directory)
    pyodide_directory = output_directory / f"pyodide-{PYODIDE_VERSION}"
    for path in release_files:
        pyodide_directory.mkdir(exist_ok=True)
        shutil.copyfile(path, pyodide_directory / path.name)
    course_zip = build_course_zip()
    (output_directory / "course.zip").write_bytes(course_zip)
    manifest = {
        "pyodide": f"{pyodide_directory.name}/" if release else CDN_URL,
        "packages": PACKAGES,
        "course": f"course.zip?v={hashlib.sha256(course_zip).hexdigest()[:12]}",
    }
    (output_directory / "runtime.json").write_text(json.dumps(manifest), encoding="utf-8")
