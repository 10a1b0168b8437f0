"""The errors for a table that can be interpreted in several ways, and the ways to resolve them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from lib.reading.data_region import DataRegion
from lib.reading.flips import Flips, format_heads_in_flips
from lib.reading.labels import quote_values
from lib.reading.schema import Schema
from lib.stats.observations import IntegerArray

MAX_NESTED_AMBIGUITIES = 4


@dataclass(frozen=True)
class Resolution:
    """One way to resolve an ambiguity: ``arguments`` to add to the call of ``read_flips``.

    If no arguments can express it, ``counts`` gives the ``(heads, flips)`` of each group instead.
    If it leads to another ambiguity, ``max_candidates`` limits the candidates that it yields.
    """

    description: str
    arguments: Mapping[str, object] = field(default_factory=dict)
    counts: Mapping[str, tuple[int, int]] | None = None
    max_candidates: int | None = None


class NoFlipsError(ValueError):
    """Nothing in a table could be the data, unless arguments name its labels or columns."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} Name other labels with heads= and tails=, or the columns of a tally "
            "with heads= and either flips= or flips_per_row=."
        )


class AmbiguityError(ValueError):
    """The arguments allow several interpretations. If all fail, ``error_type`` is raised."""

    def __init__(
        self, message: str, *resolutions: Resolution, error_type: type[ValueError] = ValueError
    ) -> None:
        super().__init__(message)
        self.resolutions, self.error_type = resolutions, error_type


@dataclass(frozen=True)
class Candidate:
    """One interpretation of a file, and the counts that it gives.

    Attributes:
        description: The interpretation, in English with no Python syntax.
        arguments: The keyword arguments with which ``read_flips`` returns these counts.
            None if no arguments select them.
        call: The line of Python to paste.
        counts: The ``(heads, flips)`` of each group, where ``arguments`` is None.
    """

    description: str
    heads: int
    flips: int
    arguments: dict[str, object] | None
    call: str
    counts: Mapping[str, tuple[int, int]] | None = None

    def __str__(self) -> str:
        counts = format_heads_in_flips(self.heads, self.flips)
        return f"{self.description}: {counts}\n    {self.call}"


class ReadingQuestion(ValueError):
    """The file can be interpreted in more than one way, or needs another argument.

    Attributes:
        source: The name of the file.
        question: What was found and what is asked, in English with no Python syntax.
        rows: The text of the cells in the first rows.
        candidates: At least one interpretation.
    """

    def __init__(
        self, source: str, question: str, rows: list[list[str]], candidates: list[Candidate]
    ) -> None:
        super().__init__(source, question, rows, candidates)
        self.source, self.question, self.rows, self.candidates = source, question, rows, candidates

    def __str__(self) -> str:
        rows = [f"    {' | '.join(row)}" for row in self.rows]
        advice = "For another reading, name its parts with column=, heads=, tails= or flips=."
        lines = [f"{self.source}: {self.question}", "It begins:", *rows, *self.candidates, advice]
        return "\n".join(map(str, lines))


def suggest_skip(schema: Schema, values: list[str]) -> Resolution:
    """Return the resolution that adds ``values`` to ``skip``."""
    description = f"leaving out {quote_values(values)}".replace("''", "the empty cells")
    return Resolution(description, {"skip": [*schema.get_list("skip"), *values]})


def suggest_last_row(
    region: DataRegion, row_indices: IntegerArray, invalid_indices: IntegerArray
) -> list[Resolution]:
    """Return a ``last_row`` that excludes ``invalid_indices``, if they are last or follow a gap."""
    position = int(np.searchsorted(row_indices, invalid_indices[0]))
    is_at_end = len(np.unique(invalid_indices)) == len(row_indices) - position
    if position and (is_at_end or row_indices[position] > row_indices[position - 1] + 1):
        last_row = region.get_row_number(row_indices[position - 1])
        return [Resolution(f"as far as row {last_row}", {"last_row": last_row})]
    return []


def evaluate_resolutions(
    ambiguity: AmbiguityError,
    schema: Schema,
    read: Callable[[Schema], Flips],
    path_literal: str,
    outer_descriptions: tuple[str, ...] = (),
) -> Iterator[Candidate]:
    """Yield a candidate for each resolution that succeeds, resolving nested ambiguities in turn.

    ``path_literal`` is the source text of the first argument in each suggested ``read_flips`` call.
    """
    for resolution in ambiguity.resolutions:
        descriptions = (*outer_descriptions, resolution.description)
        description = ", ".join(descriptions)
        description = description[0].upper() + description[1:]
        if resolution.counts is not None:
            heads, flips = map(sum, zip(*resolution.counts.values(), strict=True))
            call = f"lib.report(heads={heads}, flips={flips})"
            call = f"lib.compare({resolution.counts})" if len(resolution.counts) > 1 else call
            yield Candidate(description, heads, flips, None, call, resolution.counts)
            continue
        try:
            resolved = replace(schema, **resolution.arguments)  # type: ignore[arg-type]
            result = read(resolved)
        except AmbiguityError as nested:
            if nested.args != ambiguity.args and len(descriptions) <= MAX_NESTED_AMBIGUITIES:
                results = evaluate_resolutions(nested, resolved, read, path_literal, descriptions)
                yield from islice(results, resolution.max_candidates)
        except ValueError:
            continue
        else:
            keywords = "".join(f", {name}={value!r}" for name, value in resolved.arguments.items())
            call = f"lib.read_flips({path_literal}{keywords})"
            yield Candidate(description, result.heads, result.flips, resolved.arguments, call)
