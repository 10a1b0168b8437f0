"""The package installed from a wheel, in a new environment outside the repository."""

import shutil
import subprocess
import sys
import venv

from tools.notebooks import ROOT

REPORT_SCRIPT = """
import lib
flips = lib.read_flips("flips.csv")
print(lib.report(flips).verdict)
"""
PACKAGE_DATA_SCRIPT = """
lib.report(flips).save("report.html")
lib.use_style()
print(len(lib.data.flippers()))
"""


def run_command(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_wheel_produces_report_without_extras(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(ROOT / "lib", source / "lib")
    shutil.copytree(ROOT / "tools" / "jupyterlab", source / "tools" / "jupyterlab")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    run_command(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", source, cwd=tmp_path)
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--python", python]  # avoids installing pip there
    run_command(*pip, "install", "-q", "--no-compile", *tmp_path.glob("*.whl"), cwd=tmp_path)

    (tmp_path / "flips.csv").write_text("heads,tails\n140,110\n")
    output = run_command(python, "-c", REPORT_SCRIPT + PACKAGE_DATA_SCRIPT, cwd=tmp_path)
    verdict, dataset_row_count = output.split()
    assert (verdict, dataset_row_count) == ("undecided", "48")
    assert "undecided" in (tmp_path / "report.html").read_text(encoding="utf-8").lower()
