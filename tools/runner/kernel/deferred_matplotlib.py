"""Defer Matplotlib's import: every chapter's first cell imports it, but few exercises plot."""

import builtins
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any, Self

PYPLOT = "matplotlib.pyplot"


def _import_with_pyplot(name: str) -> ModuleType:
    import_module(PYPLOT)
    return sys.modules[name]


class DeferredModule(ModuleType):
    """A proxy that imports pyplot on first use, and forwards to the real module of its name."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_import_with_pyplot(self.__name__), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(_import_with_pyplot(self.__name__), name, value)

    def __dir__(self) -> list[str]:
        return dir(_import_with_pyplot(self.__name__))

    def __deepcopy__(self, memo: object) -> Self:
        return self


def defer_imports() -> None:
    """Make `import matplotlib.pyplot` bind a DeferredModule, until Matplotlib is imported."""
    native_import = builtins.__import__
    package = DeferredModule("matplotlib")
    vars(package)["pyplot"] = DeferredModule(PYPLOT)

    def import_or_defer(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if name == PYPLOT and not fromlist and "matplotlib" not in sys.modules:
            return package
        return native_import(name, globals, locals, fromlist, level)

    builtins.__import__ = import_or_defer


class DeferredCall:
    """Wraps `function` so that a call before Matplotlib's import runs just after that import."""

    def __init__(self, function: Callable[[], None]) -> None:
        self.function = function

    def __call__(self) -> None:
        if "matplotlib" in sys.modules:
            self.function()
        elif self not in sys.meta_path:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        """As a meta path finder, give Matplotlib a loader that also calls `function`."""
        if name != "matplotlib" or not (spec := PathFinder.find_spec(name)):
            return None
        function = self.function

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                function()

        spec.loader = Loader(name, str(spec.origin))
        return spec
