"""The result of ``read_flips``: counts, outcomes in order, and the rows that they came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.reading.labels import quote_values
from lib.stats.observations import IntegerArray, Observations


@dataclass(frozen=True, eq=False)
class RowCounts:
    """The fields of ``Flips`` by data row or, for several columns of flips, by cell."""

    heads: IntegerArray
    flips: IntegerArray
    skipped: IntegerArray
    is_empty: NDArray[np.bool_]
    outcomes: NDArray[np.bool_] | None
    heads_labels: tuple[str, ...]
    tails_labels: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Flips:
    """Flips, and a description of how they were read.

    Attributes:
        heads: The number of heads.
        flips: The number of flips.
        outcomes: The flips in order, True for heads. None for a tally (a table of counts).
        source: The name of the file.
        notes: Sentences that state what was read and what was excluded.
        empty: The number of empty cells that were not counted.
        skipped: The number of values that ``skip`` excluded.
        heads_labels: The labels, or the headings of the tally, that were counted as heads.
        tails_labels: The same for tails.
        arguments: Keyword arguments of ``read_flips`` that reproduce this result without inference.
        observations: The counts by row, with the other columns. None if there was no table.

    Examples:
        >>> Flips(heads=140, flips=250, source="euro.csv", notes=("It is a tally.",))
        140 heads in 250 flips, from euro.csv
          It is a tally.
    """

    heads: int
    flips: int
    outcomes: NDArray[np.bool_] | None = None
    source: str = ""
    notes: tuple[str, ...] = ()
    empty: int = 0
    skipped: int = 0
    heads_labels: tuple[str, ...] = ()
    tails_labels: tuple[str, ...] = ()
    arguments: Mapping[str, object] = field(default_factory=dict)
    observations: Observations | None = None

    @cached_property
    def groups(self) -> pd.DataFrame | None:
        """The ``heads`` and ``flips`` of each value of ``read_flips(by=)``, or each tally row."""
        if self.observations is None or not self.observations.group:
            return None
        return self.observations.count_by(self.observations.group)

    @property
    def grouped_by(self) -> str:
        """The heading of the column that names the groups, or "row", "column" or "sheet"."""
        observations = self.observations
        return observations.group.name if observations and observations.group else ""

    @cached_property
    def groupings(self) -> dict[str, pd.DataFrame]:
        """A table like ``groups`` for each other column of repeated labels, by heading."""
        if (observations := self.observations) is None:
            return {}
        max_labels = len(observations.flips) // 2
        repeated = [factor for factor in observations.factors if len(factor.labels) <= max_labels]
        return {factor.name: observations.count_by(factor) for factor in repeated}

    def __repr__(self) -> str:
        counts = format_heads_in_flips(self.heads, self.flips)
        lines = [f"{counts}, from {self.source}" if self.source else counts, *self.notes]
        if self.outcomes is not None and self.heads_labels:
            lines.insert(2, describe_labels(self.heads_labels, self.tails_labels))
        return "\n  ".join(lines)


def describe_labels(heads_labels: tuple[str, ...], tails_labels: tuple[str, ...]) -> str:
    """Return a sentence that states which labels are heads and which are tails."""
    heads_text, tails_text = quote_values(heads_labels), quote_values(tails_labels) or "absent"
    sentence = f"Heads is {heads_text}; tails is {tails_text}."
    return sentence.replace("''", "an empty cell")


def format_heads_in_flips(heads: int, flips: int) -> str:
    return f"{format_count(heads, 'head')} in {format_count(flips, 'flip')}"


def format_count(count: int, noun: str) -> str:
    """Return a count with its noun: '1 flip', '1,000 flips'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
