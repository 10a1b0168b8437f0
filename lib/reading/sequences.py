"""Parse outcomes (single flips, in order) from a string, a list, an array or a Series.

A label is a normalised value, such as 'heads'. Its token is H, T, or S if the user listed it in
``skip`` as not being a flip.
"""

import reprlib
from collections.abc import Iterable, Mapping, Set

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lib.reading.flips import Flips, format_count
from lib.reading.labels import (
    KNOWN_LABEL_SETS,
    SEPARATORS,
    LabelSet,
    has_only_tokens,
    normalize_label,
    quote_values,
)
from lib.stats.observations import IntegerArray


def parse_outcomes(data: object) -> Flips:
    """Return outcomes with known labels as Flips. Missing values are excluded, and counted.

    >>> parse_outcomes(["H", "T", "h", "t"]).outcomes.tolist()
    [True, False, True, False]
    """
    if isinstance(data, Flips):
        return data
    codes, values = _factorize_values(data, "data")
    label_set, tokens = _tokenize_values(values)
    if unknown_codes := [code for code, token in enumerate(tokens) if not has_only_tokens(token)]:
        unknown = quote_values(str(values[code]) for code in unknown_codes)
        if not isinstance(data, str):
            unknown += f", first at position {np.argmax(codes == unknown_codes[0])}"
        raise ValueError(
            f"data holds {unknown}, and flips are one of H/T, heads/tails, 1/0, true/false "
            "or yes/no. For a file, pass read_flips(path); for counts, heads= and flips=; for "
            "other labels, a comparison such as rolls == 6."
        )
    outcomes = decode_outcomes(tokens, codes)
    heads = int(np.count_nonzero(outcomes))
    missing_count = int(np.count_nonzero(np.array([not token for token in tokens])[codes]))
    if missing_count and len(outcomes) and heads in (0, len(outcomes)):
        raise ValueError(
            "data holds one label and missing values. If a missing value is the other side, "
            "fill it in; if not, drop it."
        )
    heads_labels, tails_labels = find_used_labels(label_set, map(str, values))
    missing_note = f"Left out {format_count(missing_count, 'missing value')}."
    return Flips(
        heads,
        len(outcomes),
        outcomes,
        notes=(missing_note,) if missing_count else (),
        empty=missing_count,
        heads_labels=heads_labels,
        tails_labels=tails_labels,
    )


def parse_binary_sequence(outcomes: object) -> NDArray[np.bool_]:
    """Return outcomes with any two labels as booleans. Either label may become True.

    >>> parse_binary_sequence("KZZ").tolist()
    [True, False, False]
    """
    if isinstance(outcomes, Flips):
        if outcomes.outcomes is None:
            raise ValueError("outcomes must be flips in order, but a tally has no order")
        return outcomes.outcomes
    codes, values = _factorize_values(outcomes, "outcomes")
    if (codes < 0).any():
        raise ValueError(f"outcomes has a missing value at position {codes.argmin()}")
    _, tokens = _tokenize_values(values)
    if all(token and has_only_tokens(token) for token in tokens[:-1]):
        sequence = decode_outcomes(tokens, codes)
    else:
        if isinstance(outcomes, str):
            letters = list(outcomes.upper().translate(SEPARATORS))
            codes, values = _factorize_values(letters, "outcomes")
        if len(values) > 2:
            examples = reprlib.repr(values[:3])
            raise ValueError(f"outcomes must have at most two labels, but has {examples}")
        sequence = codes == 0
    if not len(sequence):
        raise ValueError("outcomes must hold at least 1 flip, but is empty")
    return sequence


def decode_outcomes(tokens: list[str], codes: IntegerArray) -> NDArray[np.bool_]:
    """Return True for each H and False for each T in ``tokens[code]``, for each code in turn."""
    tokens = [token.replace("S", "") for token in tokens]
    if max(map(len, tokens)) > 1:
        joined = "".join(np.array(tokens, dtype=object)[codes].tolist())
        return np.frombuffer(joined.encode(), dtype="S1") == b"H"
    letters = np.array([ord(token or " ") for token in tokens], dtype=np.uint8)[codes]
    return letters[letters != ord(" ")] == ord("H")


def find_used_labels(label_set: LabelSet, texts: Iterable[str]) -> list[tuple[str, ...]]:
    """Return the labels of heads and of tails, spelled as in ``texts``, capitals first."""
    spellings = {normalize_label(text): text for text in sorted(texts, reverse=True)}
    used_labels = []
    for labels in (label_set.heads, label_set.tails):
        used = [spellings[label] for label in labels if label in spellings]
        letters = [label.upper() for label in labels if len(label) == 1]
        used_labels.append(tuple(used or letters or labels[:1]))
    return used_labels


def _factorize_values(outcomes: object, name: str) -> tuple[IntegerArray, list[object]]:
    """Return a code for each element, -1 if it is missing, and the value of each code."""
    if not isinstance(outcomes, Iterable) or isinstance(outcomes, Mapping | Set | bytes):
        raise TypeError(
            f"{name} must be flips in order: the result of read_flips, a string, a list, an "
            f"array or a Series, not of type {type(outcomes).__name__}"
        )
    if hasattr(outcomes, "shape") and not isinstance(outcomes, str):
        array = np.asarray(outcomes)
    else:
        array = np.array([outcomes] if isinstance(outcomes, str) else list(outcomes), object)
    if array.ndim != 1 or (len(array) and np.ndim(array[0])):
        raise ValueError(f"{name} must be one sequence of flips. Pick a column, or flatten it.")
    if array.dtype == bool:
        return array.view(np.int8), [False, True]
    codes, values = pd.factorize(array)
    return codes, values.tolist()


def _tokenize_values(values: list[object]) -> tuple[LabelSet, list[str]]:
    """Return the known label set that matches most values, and the tokens of each value."""
    labels = [normalize_label(str(value)) for value in values]
    label_set = max(KNOWN_LABEL_SETS, key=lambda known: sum(map(known.is_match, labels[:100])))
    pairs = zip(values, map(label_set.tokenize_sequence, labels), strict=True)
    # Only text can be a sequence: the number 10 is not a head and then a tail.
    # "?" marks such a value as unknown.
    tokens = [token if isinstance(value, str) or len(token) == 1 else "?" for value, token in pairs]
    return label_set, [*tokens, ""]  # The code of a missing value, -1, indexes the "".
