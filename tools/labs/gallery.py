"""Write the gallery: one page with every lab (interactive chart), for tests and benchmarks."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from lib.course import labs
from lib.course.labs.layout import Lab
from tools.labs import write_assets
from tools.labs.markup import render_lab
from tools.templating import render_template

# The flips that the `flip_by_flip` lab displays.
OUTCOMES = np.random.default_rng(3).integers(2, size=500)


@cache
def build_all_labs() -> dict[str, Lab]:
    """Return every lab, keyed by function name."""
    arguments = {"flip_by_flip": [OUTCOMES]}
    return {name: getattr(labs, name)(*arguments.get(name, [])) for name in labs.__all__}


def write_gallery(output_directory: Path, labs_by_name: Mapping[str, Lab]) -> Path:
    """Write a page with one section per lab, whose id is the lab's name, and return its path."""
    write_assets(output_directory)
    sections = {name: render_lab(lab.spec) for name, lab in labs_by_name.items()}
    path = output_directory / "labs.html"
    path.write_text(render_template("tools/labs/gallery.html", labs=sections), encoding="utf-8")
    return path
