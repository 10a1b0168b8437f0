"""Read flips from a file or a DataFrame.

load_tables -> select_data_region -> infer_selections -> count_flips -> Flips

A table holds either *outcomes*, which are single flips such as H or 0, or a *tally*, which is
counts of heads and flips with no order. A *label* is a cell's text after ``normalize_label``.
"""

from lib.reading.ambiguity import Candidate, ReadingQuestion
from lib.reading.flips import Flips
from lib.reading.read import read_flips

__all__ = ["Candidate", "Flips", "ReadingQuestion", "read_flips"]
