"""The schema: which rows and columns of a table are the data, and what their labels mean."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real

import numpy as np

from lib.reading.labels import LabelSet, normalize_label

type Label = str | int | bool
type ColumnName = str | int


@dataclass(frozen=True)
class Schema:
    """The keyword arguments of ``read_flips``, validated. See that function for each one.

    ``by`` and ``cluster`` are the columns that hold each row's group and cluster (such as a user).
    """

    sheet: str | Iterable[str] | None = None
    transpose: bool = False
    header_row: int | None = None
    last_row: int | None = None
    hidden_rows: str | None = None
    column: ColumnName | Iterable[ColumnName] | None = None
    heads: Label | Iterable[Label] | None = None
    tails: Label | Iterable[Label] | None = None
    flips: ColumnName | Iterable[ColumnName] | None = None
    flips_per_row: int | None = None
    skip: Label | Iterable[Label] | None = None
    by: ColumnName | None = None
    cluster: ColumnName | None = None

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, Iterable) and not isinstance(value, str | bytes):
                object.__setattr__(self, name, list(value) or None)
        values = vars(self)
        for name in ("heads", "tails", "skip"):
            if not all(isinstance(value, str | Real | np.bool_) for value in self.get_list(name)):
                raise TypeError(f"{name} must be a label or a list of labels, not {values[name]!r}")
        for name in ("column", "flips", "by", "cluster"):
            columns = self.get_list(name)
            if not all(isinstance(value, str) or _is_integer(value) for value in columns):
                raise TypeError(f"{name} must be a column's heading or index, not {values[name]!r}")
            if len(set(columns)) < len(columns):
                raise ValueError(f"{name}={columns} names a column twice.")
            if name in ("by", "cluster") and len(columns) > 1:
                raise ValueError(f"{name} must name one column, not {values[name]!r}")
        for name in ("header_row", "last_row", "flips_per_row"):
            if not all(_is_integer(value) and value >= 1 for value in self.get_list(name)):
                raise ValueError(f"{name} must be an integer of at least 1, not {values[name]!r}")
        if self.hidden_rows not in (None, "include", "exclude"):
            raise ValueError(f"hidden_rows must be 'include' or 'exclude': {self.hidden_rows!r}")
        if self.flips is not None and self.flips_per_row is not None:
            raise ValueError("pass flips= or flips_per_row=, but not both.")
        labels = [
            *self.specified_labels.heads,
            *self.specified_labels.tails,
            *self.specified_labels.skip,
        ]
        if repeated := [label for label in labels if labels.count(label) > 1]:
            raise ValueError(f"{repeated[0]!r} is in more than one of heads=, tails= and skip=")

    def get_list(self, name: str) -> list:
        """Return the values of an argument as a list. ``by`` and ``header_row`` may be False."""
        value = getattr(self, name)
        if value is None or (value is False and name in ("by", "header_row")):
            return []
        return value if isinstance(value, list) else [value]

    @cached_property
    def specified_labels(self) -> LabelSet:
        """``heads``, ``tails`` and ``skip``, normalised."""
        heads, tails, skip = (
            tuple(dict.fromkeys(normalize_label(str(label)) for label in self.get_list(name)))
            for name in ("heads", "tails", "skip")
        )
        return LabelSet(heads, tails, skip)

    @property
    def has_flip_counts(self) -> bool:
        """Whether the number of flips in each row is given, so that ``heads`` names columns."""
        return self.flips is not None or self.flips_per_row is not None

    @property
    def required_headings(self) -> set[str]:
        """The normalised headings that the header must contain."""
        arguments = ["column", "flips", "by", "cluster"] + ["heads"] * self.has_flip_counts
        names = [name for argument in arguments for name in self.get_list(argument)]
        return {normalize_label(name) for name in names if isinstance(name, str)}

    @property
    def arguments(self) -> dict[str, object]:
        """The arguments that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value is not field.default}


def _is_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
