"""A Matplotlib backend that sends figures to `display`, like the inline backend of Jupyter."""

import builtins

from matplotlib._pylab_helpers import Gcf
from matplotlib.backends.backend_agg import FigureCanvasAgg

FigureCanvas = FigureCanvasAgg


def show(*, block: bool | None = None) -> None:
    try:
        for manager in Gcf.get_all_fig_managers():
            vars(builtins)["display"](manager.canvas.figure)
    finally:
        Gcf.destroy_all()
