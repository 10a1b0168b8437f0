"""Install the import hooks, and then import the rest of the kernel through them."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from .deferred_matplotlib import DeferredCall, defer_imports
from .wheels import WheelUnpacker


class LabsStub(ModuleType):
    """Replaces `lib.course.labs`, which needs Altair. The page's charts run without Python."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *_, **__: print("A new lab can be drawn only in Jupyter.")


def start_kernel(wheel_directory: str, site_packages: str) -> ModuleType:
    """Return the kernel's `requests` module, which handles the page's messages."""
    wheel_paths = Path(wheel_directory).glob("*.whl")
    sys.meta_path.insert(0, WheelUnpacker(wheel_paths, Path(site_packages)))
    os.environ["MPLBACKEND"] = f"module://{__package__}.matplotlib_backend"
    defer_imports()

    from lib import style

    from . import requests

    # Every chapter calls `lib.use_style`, which would otherwise import Matplotlib.
    style.apply_figure_style = DeferredCall(style.apply_figure_style)
    sys.modules["lib.course.labs"] = LabsStub("lib.course.labs")
    return requests
