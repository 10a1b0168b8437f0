"""The interactive charts' colours and layout. The site maps `PALETTE` to CSS variables."""

from typing import Any

from lib.style import BLUE, GREEN, GREY, ORANGE

TEXT_COLOR = "#222832"
GRID_COLOR = "#e5e7eb"

PALETTE = {
    "blue": BLUE,
    "orange": ORANGE,
    "green": GREEN,
    "grey": GREY,
    "text": TEXT_COLOR,
    "grid": GRID_COLOR,
}

# In pixels. The summary is the text above the plot.
LINE_HEIGHT = 19
SUMMARY_HEIGHT = 4 * LINE_HEIGHT
SUMMARY_X = -40

CHART_PROPERTIES: dict[str, Any] = {
    "width": 560,
    "height": 250,
    # Fixed margins stop the plot from shifting when its tick labels change.
    "autosize": "none",
    "padding": {"left": 60, "right": 18, "top": SUMMARY_HEIGHT + LINE_HEIGHT + 12, "bottom": 46},
    "background": "white",
    "config": {
        "aria": False,
        "view": {"stroke": None},
        "text": {"fontSize": 13},
        "axis": {
            "labelFontSize": 12,
            "titleFontSize": 13,
            "titleFontWeight": "normal",
            "labelColor": TEXT_COLOR,
            "titleColor": TEXT_COLOR,
            "domainColor": GREY,
            "tickColor": GREY,
            "gridColor": GRID_COLOR,
        },
        "axisX": {"grid": False, "titlePadding": 8, "labelFlush": False},
        "axisY": {"domain": False, "ticks": False, "labelPadding": 5, "titleX": -42},
    },
}
