"""The course's style for figures and tables. Matplotlib is imported on first use."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Blue and orange stay distinguishable under common colour blindness, so they come first.
# All five are dark enough to label a curve in its own colour.
BLUE = "#0072b2"
ORANGE = "#c75000"
GREEN = "#00795a"
PURPLE = "#9c4f96"
GREY = "#666666"

TITLE_WIDTH = 48  # In characters.


def use_style() -> None:
    """Apply the course's style to figures, and show four decimals in tables and arrays.

    This changes the global settings of Matplotlib, pandas and NumPy. No value is rounded,
    only its display.
    """
    apply_figure_style()
    pd.set_option("display.precision", 4)
    np.set_printoptions(precision=4)


# A separate function, because the in-browser kernel defers it until Matplotlib is imported.
def apply_figure_style() -> None:
    import matplotlib.style
    from cycler import cycler

    matplotlib.style.use(Path(__file__).with_name("course.mplstyle"))
    matplotlib.rcParams["axes.prop_cycle"] = cycler(color=[BLUE, ORANGE, GREEN, PURPLE, GREY])


def mark_fair(p0: float = 0.5, ax: "Axes | None" = None) -> None:
    """Draw a dashed vertical line at the null value ``p0``."""
    import matplotlib.pyplot as plt

    (ax or plt.gca()).axvline(p0, color=GREY, linestyle="--", linewidth=1)


def show(title: str, xlabel: str, ylabel: str) -> None:
    """Title the current figure, label its axes and show it. Subplots share the three texts."""
    import matplotlib.pyplot as plt

    figure = plt.gcf()
    title = textwrap.fill(title, TITLE_WIDTH)
    if len(figure.axes) == 1:
        plt.gca().set(title=title, xlabel=xlabel, ylabel=ylabel)
    else:
        figure.suptitle(title)
        figure.supxlabel(xlabel)
        figure.supylabel(ylabel)
    plt.show()
