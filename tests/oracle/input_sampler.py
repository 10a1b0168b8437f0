"""Seeded random and edge-case inputs for the accuracy tests."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

import lib

INTEGER_TYPES = [np.dtype(f"{sign}{size}").type for sign in "iu" for size in (1, 2, 4, 8)]


@dataclass
class InputSampler:
    """Samples random and edge-case inputs, with ``min_flips`` to ``max_flips`` flips."""

    rng: np.random.Generator
    min_flips: float
    max_flips: float
    call_history: list[str] = field(default_factory=list)

    def sample_choice(self, *options: Any) -> Any:
        return options[self.rng.integers(len(options))]

    def sample_log_uniform(self, low: float, high: float) -> float:
        return float(np.exp(self.rng.uniform(np.log(low), np.log(high))))

    def sample_flips(self) -> int:
        sizes = [self.sample_log_uniform(self.min_flips, self.max_flips) for _ in range(4)]
        return int(self.sample_choice(self.max_flips, *sizes))

    def sample_p(self) -> float:
        rare_p = self.sample_log_uniform(1e-12, 0.5)
        uniforms = self.rng.uniform(size=2).tolist()
        return self.sample_choice(0.5, 1 / 6, *uniforms, rare_p, 1 - rare_p)

    def sample_level(self) -> float:
        """Return a confidence or credible level."""
        uniform, near_zero = self.rng.uniform(), self.sample_log_uniform(1e-6, 0.5)
        return self.sample_choice(0.95, uniform, near_zero, 1 - self.sample_log_uniform(1e-12, 0.5))

    def sample_shape(self) -> float:
        """Return a shape parameter, ``a`` or ``b``, of a Beta distribution."""
        small, large = self.sample_log_uniform(0.01, 10), self.sample_log_uniform(0.01, 1e6)
        return self.sample_choice(1.0, 0.5, 0.01, 1e6, small, large)

    def sample_near(self, mean: float, std: float) -> float:
        return mean + std * self.sample_choice(0.01, 1, 3, 15) * self.rng.normal()

    def sample_heads(self, flips: int, p: float) -> int:
        typical_counts = [
            self.sample_near(flips * p, (flips * p * (1 - p)) ** 0.5 + 1) for _ in range(4)
        ]
        small_count = self.sample_choice(0, 1, 999, 1000, self.rng.integers(45))
        heads = self.sample_choice(*typical_counts, small_count, flips - small_count)
        return int(np.clip(heads, 0, flips))

    def sample_counts(self) -> tuple[int, int, float]:
        """Return (heads, flips, p)."""
        flips, p = self.sample_flips(), self.sample_p()
        if flips > 100 and self.rng.random() < 0.15:
            # A far tail, where p**heads underflows but the tail probability is representable.
            heads = flips - int(self.rng.integers(60))
            p = float(np.exp(-self.sample_log_uniform(500, 900) / flips))
            return self.sample_choice((heads, flips, p), (flips - heads, flips, 1 - p))
        return self.sample_heads(flips, p), flips, p

    def sample_posterior(self) -> lib.Beta:
        heads, flips, _ = self.sample_counts()
        return lib.Beta(self.sample_shape(), self.sample_shape()).update(heads, flips)

    def sample_point(self, posterior: lib.Beta) -> float:
        """Return a value of p at which to evaluate ``posterior``."""
        p = self.sample_near(posterior.mean(), posterior.std())
        return float(np.clip(p, 1e-200, 1 - 1e-15))

    def cast_integer(self, value: int) -> object:
        """Convert ``value`` to a random integer type that can hold it."""
        dtypes = [dtype for dtype in INTEGER_TYPES if value <= np.iinfo(dtype).max]
        return self.sample_choice(int, *dtypes)(value)

    def record_and_call(self, function: Callable[..., Any], *args: object) -> Any:
        """Append the call's source text to ``call_history``, and call with random integer types."""
        receiver = getattr(function, "__self__", "lib")
        arg_text = ", ".join("prior" if isinstance(arg, pd.Series) else repr(arg) for arg in args)
        self.call_history.append(f"{receiver}.{function.__name__}({arg_text})")
        return function(*[self.cast_integer(arg) if type(arg) is int else arg for arg in args])
