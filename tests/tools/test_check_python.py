import runpy
import sys

import pytest

from tools.notebooks import ROOT


@pytest.mark.parametrize(
    ("version", "platform_name", "expected_error"),
    [
        ((3, 12, 1), "linux", "needs Python 3.15"),
        ((3, 16, 0), "win32", "make PYTHON=python3.15"),
        # Numba has no wheels for an Intel Mac after Python 3.13.
        ((3, 15, 0), "darwin", "needs Python 3.13,"),
        ((3, 13, 0), "darwin", None),
        ((3, 15, 1), "linux", None),
    ],
)
def test_check_python_reports_required_version(monkeypatch, version, platform_name, expected_error):
    messages = []
    with monkeypatch.context() as patch:
        patch.setattr("platform.machine", lambda: "x86_64")
        patch.setattr(sys, "platform", platform_name)
        patch.setattr(sys, "version_info", version)
        patch.setattr(sys, "exit", messages.append)
        runpy.run_path(str(ROOT / "tools" / "check_python.py"), run_name="__main__")
    assert [expected_error in line for line in messages] == ([True] if expected_error else [])
