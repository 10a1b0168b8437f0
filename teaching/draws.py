"""Sample parameters by hashing a seed, so that they are the same on every platform and version.

A parameter space is nested lists and dicts of constants, ranges and OneOfs. A sample has the same
structure, with one member selected from each range and OneOf.
"""

import hashlib
import json
from typing import Any


class OneOf:
    """A choice among options, which may contain further choices."""

    def __init__(self, *options: Any) -> None:
        self.options = options

    def __repr__(self) -> str:
        return f"OneOf({', '.join(map(repr, self.options))})"


def hash_seed(*seed: str | int) -> int:
    return int(hashlib.sha256(json.dumps(seed).encode()).hexdigest(), 16)


def sample_params(space: Any, *seed: str | int) -> Any:
    """Return the sample for `seed`. Each selection also hashes its path within `space`."""
    if isinstance(space, dict):
        return {name: sample_params(child, *seed, name) for name, child in space.items()}
    if isinstance(space, list):
        return [sample_params(child, *seed, index) for index, child in enumerate(space)]
    if isinstance(space, range | OneOf):
        options = space if isinstance(space, range) else space.options
        selected = options[hash_seed(*seed) % len(options)]
        return sample_params(selected, *seed, "within")  # a nested choice needs a different seed
    if type(space) not in (int, float, str):
        raise TypeError(f"Cannot draw from {space!r}. Use a range, OneOf, int, float or str.")
    return space
