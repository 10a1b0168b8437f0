"""The course's Sphinx extensions. Every module of this package is loaded as one."""

import os
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from sphinx.application import Sphinx

from lib.course.solutions import STRICT_SOLUTIONS_ENV_VAR


def setup(app: Sphinx) -> dict[str, Any]:
    os.environ[STRICT_SOLUTIONS_ENV_VAR] = "1"  # A failing solution cell must stop the build.
    for module in iter_modules(__path__, f"{__name__}."):
        import_module(module.name).setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
