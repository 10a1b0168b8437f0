"""The statistics of the course *Is This Coin Fair?*. ``lib.stats`` has one module per method.

Counts are always ``heads, flips``, in that order. No function mutates its arguments. Scalars give
Python floats, and arrays broadcast. An interval is a ``(low, high)`` pair.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lib import data
from lib.chances import verdict_chances
from lib.stats.bayes_factor import log_bayes_factor
from lib.stats.bayes_table import bayes_table, triangular_prior, uniform_prior, update
from lib.stats.beta import Beta
from lib.stats.decision import tolerance_band, verdict
from lib.stats.group_comparison import fisher_test, prob_greater
from lib.stats.hypothesis_tests import exact_test, z_test
from lib.stats.intervals import confidence_interval, coverage
from lib.stats.power import flips_needed, power
from lib.stats.runs import runs_test
from lib.stats.sequential import confidence_sequence
from lib.style import use_style

__all__ = [
    "Beta",
    "bayes_table",
    "compare",
    "confidence_interval",
    "confidence_sequence",
    "coverage",
    "data",
    "exact_test",
    "fisher_test",
    "flips_needed",
    "log_bayes_factor",
    "power",
    "prob_greater",
    "read_flips",
    "report",
    "runs_test",
    "tolerance_band",
    "triangular_prior",
    "uniform_prior",
    "update",
    "use_style",
    "verdict",
    "verdict_chances",
    "z_test",
]

# Imported on first use, so that the statistics work without the packages that read files.
_LAZY_MODULES = {"compare": "reporting", "read_flips": "reading", "report": "reporting"}

if TYPE_CHECKING:
    from lib.reading import read_flips
    from lib.reporting import compare, report
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module 'lib' has no attribute {name!r}")
        return getattr(import_module(f"lib.{_LAZY_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LAZY_MODULES})
