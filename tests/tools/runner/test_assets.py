"""The runtime files and the course archive that the build writes.

The course zip has the packages that Pyodide imports. The archive is the reader's download.
"""

import hashlib
import io
import json
import zipfile

import pytest
from sphinx.errors import ExtensionError

from tools.notebooks import CHAPTERS_DIRECTORY
from tools.runner import archive, runtime


@pytest.fixture
def release(tmp_path):
    """A mock Pyodide release, with one package that the course does not need."""
    directory = tmp_path / "release"
    directory.mkdir()
    packages = {}
    for name in [*runtime.PACKAGES, "six", "sympy"]:
        (directory / f"{name}.whl").write_bytes(name.encode())
        digest = hashlib.sha256(name.encode()).hexdigest()
        depends = ["six"] if name == "pandas" else []
        packages[name] = {"file_name": f"{name}.whl", "sha256": digest, "depends": depends}
    for name in runtime.CORE_FILES:
        (directory / name).write_text(f'version = "{runtime.PYODIDE_VERSION}"')
    (directory / runtime.LOCK_FILE).write_text(json.dumps({"packages": packages}))
    return directory


def read_pyodide_url(site):
    return json.loads((site / "runtime.json").read_bytes())["pyodide"]


def test_write_runtime_copies_release_or_uses_cdn(tmp_path, release):
    runtime.write_runtime(tmp_path, release)
    copied_release = tmp_path / read_pyodide_url(tmp_path)
    wheels = {f"{name}.whl" for name in [*runtime.PACKAGES, "six"]}
    assert {path.name for path in copied_release.iterdir()} == {*runtime.CORE_FILES, *wheels}

    runtime.write_runtime(tmp_path, release=None)
    assert read_pyodide_url(tmp_path).startswith("https://")
    assert f"/v{runtime.PYODIDE_VERSION}/" in read_pyodide_url(tmp_path)
    assert not copied_release.exists()


@pytest.mark.parametrize(
    ("name", "content", "expected_error"),
    [
        ("six.whl", None, "has no six.whl"),
        ("pyodide.asm.wasm", None, "has no pyodide.asm.wasm"),
        ("scipy.whl", "truncated", "wrong SHA-256 for scipy.whl"),
        ("pyodide.mjs", 'version = "0.27.0"', "holds another version"),
    ],
)
def test_write_runtime_rejects_invalid_release(tmp_path, release, name, content, expected_error):
    (release / name).unlink()
    if content:
        (release / name).write_text(content)
    with pytest.raises(ExtensionError, match=expected_error):
        runtime.write_runtime(tmp_path, release)


def list_zip_names(content):
    return zipfile.ZipFile(io.BytesIO(content)).namelist()


def test_course_zip_is_reproducible_and_has_packages_with_licences():
    content = runtime.build_course_zip()
    names = list_zip_names(content)
    assert {"packages/lib/course.mplstyle", "packages/kernel/session.py"} <= set(names)
    for package in runtime.BUNDLED_PACKAGES:
        assert f"packages/{package}/__init__.py" in names
        assert any(package in name and "/LICEN" in name for name in names)
    assert content == runtime.build_course_zip()


def test_archive_contains_only_allowlisted_files():
    names = list_zip_names(archive.build_archive([CHAPTERS_DIRECTORY / "01-bayes-table.ipynb"]))
    paths = [name.removeprefix("is-this-coin-fair/") for name in names]
    assert [path for path in paths if path.endswith(".ipynb")] == ["chapters/01-bayes-table.ipynb"]
    other_paths = [path for path in paths if not path.startswith("tools/jupyterlab")]
    root_files = {"pyproject.toml", "constraints.txt", "README.md", "LICENSE"}
    assert {path.partition("/")[0] for path in other_paths} == {"chapters", "lib", *root_files}
    assert not any("__pycache__" in path for path in paths)
