"""Counts by row, with the columns that describe the design of the study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

import numpy as np
import pandas as pd
from numpy.typing import NDArray

type IntegerArray = NDArray[np.integer]


class ColumnType(StrEnum):
    """The type of the values in a table's column."""

    OUTCOMES = auto()  # One known label per cell: H/T, 1/0, true/false or yes/no.
    SEQUENCES = auto()  # Several outcomes per cell, such as HTTH.
    COUNTS = auto()  # Non-negative integers.
    LABELS = auto()  # Words that repeat.
    IDENTIFIERS = auto()  # Row numbers, names and codes.
    TIMES = auto()
    DECIMALS = auto()
    TEXT = auto()


@dataclass(frozen=True, eq=False)
class Factor:
    """A categorical variable: ``labels[codes[row]]`` is its value in a row.

    Attributes:
        name: The column's heading.
        codes: One per row, numbered from 0 in order of first appearance. -1 is an empty cell.
        labels: The text of each code. Every label occurs in at least one row.
    """

    name: str
    column_type: ColumnType
    codes: IntegerArray
    labels: Sequence[str]

    @property
    def cluster_codes(self) -> IntegerArray:
        """The codes, with a new code for each empty cell, which is a cluster of one row."""
        is_empty = self.codes < 0
        return np.where(is_empty, len(self.labels) + is_empty.cumsum() - 1, self.codes)

    def sum_by_code(self, values: IntegerArray) -> NDArray[np.float64]:
        """Return the sum of the rows' ``values`` for each label. Empty cells are left out."""
        return np.bincount(self.codes.astype(np.intp) + 1, values, len(self.labels) + 1)[1:]


@dataclass(frozen=True, eq=False)
class Observations:
    """The rows of a data set, in file order. The arrays may have a narrow integer type.

    Attributes:
        heads: The number of heads in each row.
        flips: The number of flips in each row: 0 or 1, unless the input is a table of counts.
        missing: The number of outcomes in each row that were empty or skipped.
        group: The column passed to ``read_flips`` as ``by=``. Otherwise each row's source column
            or worksheet, if several were read, or else the row itself in a table of counts.
        is_grouped_by_row: Whether each row of a table of counts is its own group.
        cluster: The column passed to ``read_flips`` as ``cluster=``.
        factors: The table's other columns, without row numbers, constant columns, and times,
            decimals or text that are nearly all distinct.
    """

    heads: IntegerArray
    flips: IntegerArray
    missing: IntegerArray
    group: Factor | None = None
    is_grouped_by_row: bool = False
    cluster: Factor | None = None
    factors: tuple[Factor, ...] = ()

    @property
    def group_codes(self) -> IntegerArray:
        """Each row's group, or 0 for every row if there is no group column."""
        if self.group is None or self.is_grouped_by_row:
            return np.zeros(len(self.flips), np.intp)
        return self.group.codes.astype(np.intp)

    def select_rows(self, indices: IntegerArray) -> "Observations":
        """Return the rows at ``indices``. Codes and labels are not renumbered."""

        def select_codes(factor: Factor) -> Factor:
            return replace(factor, codes=factor.codes[indices])

        return replace(
            self,
            heads=self.heads[indices],
            flips=self.flips[indices],
            missing=self.missing[indices],
            group=self.group and select_codes(self.group),
            cluster=self.cluster and select_codes(self.cluster),
            factors=tuple(map(select_codes, self.factors)),
        )

    def count_by(self, factor: Factor) -> pd.DataFrame:
        """Return the ``heads`` and ``flips`` for each label, without rows that have no label."""
        counts = {"heads": factor.sum_by_code(self.heads), "flips": factor.sum_by_code(self.flips)}
        return pd.DataFrame(counts, pd.Index(factor.labels, name=factor.name), dtype="int64")
