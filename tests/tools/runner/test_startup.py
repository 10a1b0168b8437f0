"""The kernel's import hooks. They change the interpreter, so each test starts its own."""

import json
import subprocess
import sys
import zipfile

import pytest

from tools.notebooks import ROOT

FIRST_CELL = """
import sys
import matplotlib.pyplot as plt
import pandas as pd
import lib
from empiricaldist import Pmf
lib.use_style()
"""
RUN_CELLS_SCRIPT = """
import json
from kernel.startup import start_kernel
requests = start_kernel(wheel_directory=".", site_packages=".")
requests.warm_up(send=print, modules=["matplotlib.pyplot", "lib"])
cells = [{"id": str(index), "source": source} for index, source in enumerate(sys.argv[1:])]
events = []
requests.run_cell(events.append, cells, file_revision=0)
print(json.dumps([event["output"] for event in events if "output" in event]))
"""
CACHED_IMPORT_SCRIPT = """
from pathlib import Path
from kernel.bytecode import BytecodeCache
path = Path("cache")
cache = BytecodeCache(path.read_bytes() if path.exists() else None)
cache.install_hook()
import sample
if content := cache.export_changes():
    path.write_bytes(content)
print(sample.value, "compiled" if content else "cached")
"""


@pytest.fixture
def run_python(tmp_path):
    def run_source(source, *arguments):
        setup = f"import sys; sys.path += {[str(ROOT), str(ROOT / 'tools' / 'runner')]}\n"
        setup += "sys.dont_write_bytecode = True\n"
        command = [sys.executable, "-c", setup + source, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    return run_source


def test_bytecode_cache_recompiles_only_changed_source(run_python, tmp_path):
    (tmp_path / "sample.py").write_text("value = 1")
    assert run_python(CACHED_IMPORT_SCRIPT) == "1 compiled"
    (tmp_path / "sample.py").write_text("value = 1")
    assert run_python(CACHED_IMPORT_SCRIPT) == "1 cached"
    (tmp_path / "sample.py").write_text("value = 2")
    assert run_python(CACHED_IMPORT_SCRIPT) == "2 compiled"


def test_standard_library_export_adds_importable_bytecode(run_python, tmp_path):
    with zipfile.ZipFile(tmp_path / "library.zip", "w") as archive:
        archive.writestr("used.py", "value = 1")
        archive.writestr("unused.py", "value = 2")
    source = """
from kernel.bytecode import StandardLibraryZip
sys.path.append("library.zip")
import used
library = StandardLibraryZip("library.zip")
if content := library.export_changes():
    with open("library.zip", "wb") as file:
        file.write(content)
print(used.value, used.__file__, library.export_changes())
"""
    assert run_python(source) == "1 library.zip/used.py None"
    assert run_python(source) == "1 library.zip/used.pyc None"
    with zipfile.ZipFile(tmp_path / "library.zip") as archive:
        assert archive.namelist() == ["used.py", "unused.py", "used.pyc"]


def test_wheel_unpacker_unpacks_only_imported_packages(run_python, tmp_path):
    expected = {"single.py", "outer/__init__.py", "outer/data/a.csv", "namespace/a/__init__.py"}
    with zipfile.ZipFile(tmp_path / "sample.whl", "w") as archive:
        for member in [*expected, "outer/inner/__init__.py", "namespace/b/__init__.py"]:
            archive.writestr(member, "")
    run_python("""
from pathlib import Path
from kernel.wheels import WheelUnpacker
sys.meta_path.insert(0, WheelUnpacker([Path("sample.whl")], Path("site")))
sys.path.append("site")
import single, outer, namespace.a
""")
    site = tmp_path / "site"
    paths = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    assert paths == expected


def test_kernel_skips_matplotlib_without_figure(run_python):
    source = "lib.uniform_prior().mean(), 'matplotlib' in sys.modules"
    (output,) = json.loads(run_python(RUN_CELLS_SCRIPT, FIRST_CELL, source))
    assert output["data"]["text/plain"].endswith("False)")


def test_warm_up_imports_one_module_per_call(run_python):
    source = """
from kernel.startup import start_kernel
requests = start_kernel(wheel_directory=".", site_packages=".")
requests.warm_up(send=print, modules=["matplotlib.pyplot", "missing", "wave"])
while requests.import_queued_module():
    print(sum(name in sys.modules for name in ("wave", "matplotlib")), "wave" in sys.modules)
"""
    assert run_python(source).splitlines() == ["0 False", "1 True", "2 True"]


@pytest.mark.parametrize(
    ("source", "expected_size"),
    [
        ("plt.plot([1, 2]);", "672x408"),  # course.mplstyle has 5.6 by 3.4 inches at 120 dpi.
        ("pd.Series([1, 2]).plot();", "672x408"),
        ("import matplotlib.pyplot\nmatplotlib.figure.Figure()", "672x408"),
        ("from matplotlib.figure import Figure\nFigure()", "672x408"),
        ("plt.rcParams['figure.dpi'] = 50\nPmf([1]).bar();", "280x170"),
    ],
)
def test_deferred_matplotlib_draws_with_style(run_python, source, expected_size):
    (output,) = json.loads(run_python(RUN_CELLS_SCRIPT, FIRST_CELL, source))
    assert expected_size in output["data"]["text/plain"]
    assert "image/png" in output["data"]
