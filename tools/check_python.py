"""Exit with a one-line error if this Python is unsupported. Runs on any Python version."""

import platform
import sys

MIN_VERSION, MAX_VERSION = (3, 13), (3, 15)
# Numba, which PyMC needs, has no wheels for an Intel Mac for later versions.
MAX_VERSION_ON_INTEL_MAC = (3, 13)

if __name__ == "__main__":
    is_intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    max_version = MAX_VERSION_ON_INTEL_MAC if is_intel_mac else MAX_VERSION
    if not MIN_VERSION <= sys.version_info[:2] <= max_version:
        # An f-string would be a syntax error in old versions.
        expected = "3.13" if is_intel_mac else "3.15 (or 3.13 or 3.14)"
        message = "The course needs Python {}, not {}. Name it: make PYTHON=python3.{}"
        sys.exit(message.format(expected, platform.python_version(), max_version[1]))
