import subprocess
import sys

import pytest

import lib

# Prints the loaded modules after the import, and again after applying the style.
IMPORT_SCRIPT = """
import sys, lib
lib.data.coins()
print(*sys.modules)
lib.use_style()
lib.verdict(140, 250)
print(*sys.modules)
"""


def test_import_and_use_style_skip_lazy_modules(tmp_path):
    output = subprocess.check_output([sys.executable, "-c", IMPORT_SCRIPT], cwd=tmp_path, text=True)
    after_import, after_style = (set(line.split()) for line in output.splitlines())
    lazy_modules = {"pymc", "altair", "openpyxl", "lib.reading", "lib.reporting", "lib.course"}
    assert "lib.stats.beta" in after_import
    assert not {"matplotlib", *lazy_modules} & after_import
    assert "matplotlib.style" in after_style
    assert not {"matplotlib.pyplot", "scipy.stats", "empiricaldist"} & after_style


@pytest.mark.parametrize("name", lib.__all__)
def test_public_name_is_listed_and_documented(name):
    assert name in dir(lib)
    assert getattr(lib, name).__doc__


def test_unknown_name_raises_attribute_error():
    with pytest.raises(AttributeError, match="has no attribute 'flip'"):
        _ = lib.flip
