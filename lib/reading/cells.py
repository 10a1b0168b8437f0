"""A column of cells, dictionary-encoded on demand so that each distinct text is parsed once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.stats.observations import IntegerArray

# The number of cells sampled to estimate repetition. A column no longer than this uses plain loops.
SAMPLE_SIZE = 1_000
UINT64_BYTES = 8


@dataclass(eq=False, repr=False)
class Cells(Sequence[str]):
    """The stripped text of each cell, "" if it is missing. ``texts[codes[i]]`` is ``self[i]``.

    Attributes:
        values: A NumPy or pandas array. Byte strings are UTF-8, padded to whole 64-bit words.
    """

    values: Any

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self.take_rows(index).to_list()
        return self.take_rows(np.array([index])).to_list()[0]

    def __iter__(self) -> Any:
        return iter(self.to_list())

    def take_rows(self, rows: slice | IntegerArray) -> "Cells":
        return Cells(self.values[rows])

    def to_list(self) -> list[str]:
        values = self.values.tolist()
        return [value.strip() if type(value) is str else _format_value(value) for value in values]

    def contains_text(self, fragment: str) -> bool:
        if self.values.dtype.kind == "S":
            return fragment.encode() in self.values.tobytes()
        return any(fragment in text for text in self)

    def has_numbers(self) -> bool:
        """Return whether any cell was stored as a number, which turns 0110 into 110."""
        nonempty_values = self.values[~self.is_empty].tolist()
        return any(isinstance(value, Real) and type(value) is not bool for value in nonempty_values)

    @cached_property
    def codes(self) -> IntegerArray:
        """Each cell's code, numbered from 0 by first appearance."""
        if len(self) <= SAMPLE_SIZE:
            codes: dict[str, int] = {}
            return np.array([codes.setdefault(text, len(codes)) for text in self], np.intp)
        if self.values.dtype.kind == "S":
            return _factorize_bytes(self.values)
        if self.values.dtype != object:
            return _factorize_array(self.values)
        if (keys := self._repetitive_keys) is not None:
            key_codes = _factorize_array(keys)
            distinct_texts = self.take_rows(_find_first_indices(key_codes)).to_list()
            return _factorize_array(np.array(distinct_texts, object))[key_codes]
        hash_codes = _factorize_array(self._hashes)
        is_all_distinct = hash_codes[-1] == len(self) - 1  # Distinct hashes imply distinct texts.
        return hash_codes if is_all_distinct else _factorize_array(np.array(self.to_list(), object))

    @cached_property
    def texts(self) -> Sequence[str]:
        """Each code's text. If there are over ``SAMPLE_SIZE``, each is decoded on access."""
        if len(self) <= SAMPLE_SIZE:
            return list(dict.fromkeys(self))
        if self.codes[-1] == len(self) - 1:
            distinct_cells = Cells(self.values.copy())  # The caller's DataFrame may change later.
        else:
            distinct_cells = self.take_rows(_find_first_indices(self.codes))
        return distinct_cells.to_list() if len(distinct_cells) <= SAMPLE_SIZE else distinct_cells

    @cached_property
    def is_empty(self) -> NDArray[np.bool_]:
        if len(self) <= SAMPLE_SIZE:
            return np.array([not text for text in self], bool)
        if self.values.dtype.kind in "biufmM":  # Booleans, numbers and times.
            return np.asarray(pd.isna(self.values))
        if self.values.dtype.kind == "S":
            # UTF-8 whitespace starts with a control character, a space or a non-ASCII byte.
            first_bytes = self.values[:, None].view(np.uint8)[:, 0]
            may_be_empty = (first_bytes <= ord(" ")) | (first_bytes > 127)
        elif self.values.dtype == object and self._repetitive_keys is None:
            may_be_empty = self._hashes == hash("")
        else:
            return self._compute_empty_mask()
        may_be_empty[may_be_empty] = Cells(self.values[may_be_empty])._compute_empty_mask()
        return np.asarray(may_be_empty)

    @cached_property
    def _repetitive_keys(self) -> NDArray[Any] | None:
        """A key for each cell, such that equal keys mean equal texts. None if few keys repeat."""
        addresses = np.frombuffer(self.values.tobytes(), np.intp)
        if _is_repetitive(addresses):  # As after read_csv, where equal cells share one object.
            return addresses
        has_repeated_texts = _is_repetitive(np.array(self[: 2 * SAMPLE_SIZE], object))
        is_strings = has_repeated_texts and pd.api.types.infer_dtype(self.values) == "string"
        return self.values if is_strings else None  # Only strings: True == 1, but the texts differ.

    @cached_property
    def _hashes(self) -> NDArray[np.int64]:
        try:
            return np.fromiter(map(hash, map(str.strip, self.values)), np.int64, len(self))
        except TypeError:  # Some values are not strings.
            return np.fromiter(map(hash, self), np.int64, len(self))

    def _compute_empty_mask(self) -> NDArray[np.bool_]:
        return np.array([not text for text in self.texts], bool)[self.codes]


def _format_value(value: Any) -> str:
    """Return the stripped text of a value. A whole float has no ".0"."""
    if isinstance(value, bytes):
        return value.decode(errors="replace").strip()
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return "" if pd.isna(value) is True else str(value).strip()  # isna(a list) is an array.


def _is_repetitive(values: Any) -> bool:
    """Return whether at most half of the first ``SAMPLE_SIZE`` values are distinct."""
    return 2 * len(pd.unique(values[:SAMPLE_SIZE])) <= SAMPLE_SIZE


def _factorize_array(values: Any) -> IntegerArray:
    is_integers = isinstance(values, np.ndarray) and values.dtype.kind in "iu"
    # To check that integers are all distinct, sorting is several times as fast as hashing.
    if is_integers and not _is_repetitive(values) and np.diff(np.sort(values)).all():
        return np.arange(len(values))
    return pd.factorize(values, use_na_sentinel=False)[0]


def _factorize_bytes(values: NDArray[np.bytes_]) -> IntegerArray:
    """Factorize byte strings one 64-bit word at a time, which creates no Python objects."""
    words_per_cell = values.itemsize // UINT64_BYTES
    words = np.ascontiguousarray(values).view(np.uint64).reshape(-1, words_per_cell)
    codes = _factorize_array(words[:, 0])
    for word in words.T[1:]:
        if word.any() and codes[-1] < len(codes) - 1:
            codes = _factorize_array(codes.astype(np.int64) * len(values) + _factorize_array(word))
    return codes


def _find_first_indices(codes: IntegerArray) -> IntegerArray:
    """Return the index where each code first appears, given codes numbered by first appearance."""
    leading_codes = codes[: codes.argmax() + 1]
    return np.searchsorted(np.maximum.accumulate(leading_codes), np.arange(leading_codes[-1] + 1))
