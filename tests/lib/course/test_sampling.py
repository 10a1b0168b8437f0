import os
import subprocess
import sys


def test_prepare_pymc_is_silent_without_compiler():
    script = "from lib.course.sampling import prepare_pymc; prepare_pymc()"
    environment = {**os.environ, "PATH": os.path.dirname(sys.executable)}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
