"""Present the results of ``lib.stats`` as text, SVG and HTML (chapters 10 and 12)."""

from lib.reporting.comparison import compare
from lib.reporting.comparison_text import Comparison
from lib.reporting.single_proportion import Report, report

__all__ = ["Comparison", "Report", "compare", "report"]
