"""PyMC configuration for chapters 6 and 11."""

import logging
import os
import sys
import warnings
from importlib import import_module


def prepare_pymc() -> None:
    """Configure PyMC to need no C++ compiler and log only warnings. Call before `import pymc`."""
    # Numba compiles the models, so PyTensor need not look for g++, or warn that it is missing.
    os.environ["PYTENSOR_FLAGS"] = "cxx=," + os.getenv("PYTENSOR_FLAGS", "")
    import_module("pymc")  # The import resets the logger, so it must come first.

    # Send convergence warnings to stdout, which a notebook shows as ordinary output.
    logger = logging.getLogger("pymc")
    logger.setLevel(logging.WARNING)
    logger.handlers = [logging.StreamHandler(sys.stdout)]

    # A divergent transition can overflow, which is harmless because the sampler rejects it.
    warnings.filterwarnings("ignore", "overflow encountered in dot", module="pymc")
