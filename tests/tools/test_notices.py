from zipfile import ZipFile

import pytest

from tools.notices import Notice, build_pyodide_notice, collect_archive_notices

METADATA_TEMPLATE = "Name: {}\nVersion: 1.2\n"


def write_archive(path, files):
    with ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_wheel_notice_includes_all_licences_and_no_code(tmp_path):
    files = {
        "plots-1.2.dist-info/METADATA": METADATA_TEMPLATE.format("plots"),
        "plots-1.2.dist-info/licenses/LICENSE": "© the authors",
        "plots/fonts/LICENSE_SANS": "the font's",
        "plots/licenses.py": "code",
    }
    wheel = write_archive(tmp_path / "plots.whl", files)
    assert list(collect_archive_notices(wheel)) == [
        Notice("plots", "1.2", "© the authors\n\nthe font's")
    ]


def test_bundled_package_requires_own_licence(tmp_path):
    files = {
        f"bundle/{name}-1.2.dist-info/METADATA": METADATA_TEMPLATE.format(name)
        for name in ("a", "b")
    }
    files["bundle/a-1.2.dist-info/LICENCE.rst"] = "the licence of a"
    bundle = write_archive(tmp_path / "bundle.zip", files)
    with pytest.raises(LookupError, match=r"b 1\.2, which has no licence"):
        list(collect_archive_notices(bundle))


def test_pyodide_notice_names_licences_and_source(tmp_path):
    name, version, text = build_pyodide_notice(tmp_path / "pyodide-314.0.3")
    assert (name, version) == ("Pyodide", "314.0.3")
    assert "Mozilla Public License" in text and "github.com/pyodide/pyodide" in text
    assert "PYTHON SOFTWARE FOUNDATION" in text or "docs.python.org/3/license" in text
