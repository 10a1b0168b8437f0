"""Labs: interactive Vega-Lite charts that need no kernel once they are displayed.

A lab has controls, a plot and up to three lines of summary text. Call it as the last expression
of a cell. Vega expressions are strings in a subset of JavaScript, where `datum` is the current row.
"""

from lib.course.labs.lab_bayes_factor import bayes_factor
from lib.course.labs.lab_bayes_table import bayes_table
from lib.course.labs.lab_coverage import coverage
from lib.course.labs.lab_flip_by_flip import flip_by_flip
from lib.course.labs.lab_null_distribution import null_distribution
from lib.course.labs.lab_peeking import peeking
from lib.course.labs.lab_power import power
from lib.course.labs.lab_prior_against_data import prior_against_data
from lib.course.labs.lab_your_coin import your_coin

__all__ = [
    "bayes_factor",
    "bayes_table",
    "coverage",
    "flip_by_flip",
    "null_distribution",
    "peeking",
    "power",
    "prior_against_data",
    "your_coin",
]
