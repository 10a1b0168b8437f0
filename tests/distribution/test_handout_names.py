"""The handouts, which are the chapters without solutions, define every name that they read."""

import subprocess
import sys

from tools.handouts import write_handouts
from tools.notebooks import list_notebook_paths

UNDEFINED_NAME_RULE = "F821"


def test_handouts_use_no_undefined_name(tmp_path):
    write_handouts(tmp_path, list_notebook_paths())
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", UNDEFINED_NAME_RULE]
    result = subprocess.run([*command, tmp_path], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
