"""The Beta distribution: the conjugate prior for p, updated by adding counts (chapter 3)."""

import reprlib
from dataclasses import dataclass

import numpy as np

from lib import validation
from lib.numerics.arrays import Floats, Interval, all_true, unwrap_scalar
from lib.numerics.density import beta_pdf
from lib.numerics.hdi import compute_hdi
from lib.numerics.incomplete_beta import beta_isf, beta_ppf, compute_interval_mass
from lib.validation import Numbers

MIN_SHAPE, MAX_SHAPE = 1e-12, 2e12


@dataclass(frozen=True, repr=False, eq=False)
class Beta:
    """A distribution for p, with density proportional to ``p**(a - 1) * (1 - p)**(b - 1)``.

    ``Beta()`` is the uniform prior. A Beta is immutable. The shape parameters may be arrays,
    and every method broadcasts over them.

    Args:
        a: The shape parameter that heads are added to, from 1e-12 to 2e12.
        b: The shape parameter that tails are added to, in the same range.

    Example:
        >>> Beta(20, 20)
        Beta(a=20, b=20)
    """

    a: Floats = 1
    b: Floats = 1

    def __post_init__(self) -> None:
        for name in ("a", "b"):
            shape = validation.validate_numbers(name, getattr(self, name))
            is_in_range = (shape >= MIN_SHAPE) & (shape <= MAX_SHAPE)
            validation.require_all(is_in_range, name, shape, "from 1e-12 to 2e12")
            read_only = np.array(shape)
            read_only.setflags(write=False)
            object.__setattr__(self, name, unwrap_scalar(read_only))
        validation.validate_broadcastable(a=self.a, b=self.b)

    def __repr__(self) -> str:
        a, b = (repr(shape) if np.ndim(shape) else f"{shape:.15g}" for shape in (self.a, self.b))
        return f"Beta(a={a}, b={b})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Beta):
            return NotImplemented
        return np.array_equal(self.a, other.a) and np.array_equal(self.b, other.b)

    def __hash__(self) -> int:
        return hash((*np.ravel(self.a), *np.ravel(self.b)))

    def update(self, heads: Numbers, flips: Numbers) -> "Beta":
        """The posterior after ``heads`` in ``flips``: ``Beta(a + heads, b + tails)``.

        Example:
            >>> Beta().update(140, 250)
            Beta(a=141, b=111)
        """
        heads, flips = validation.validate_counts(heads, flips)
        validation.validate_broadcastable(a=self.a, b=self.b, heads=heads, flips=flips)
        return Beta(self.a + heads, self.b + (flips - heads))

    def mean(self) -> Floats:
        """The mean, ``a / (a + b)``, which is also the probability that the next flip is heads.

        Example:
            >>> Beta(3, 1).mean()
            0.75
        """
        return self.a / (self.a + self.b)

    def std(self) -> Floats:
        """The standard deviation, ``sqrt(a * b / (a + b + 1)) / (a + b)``.

        Example:
            >>> round(Beta(141, 111).std(), 5)
            0.03121
        """
        total = self.a + self.b
        return unwrap_scalar(np.sqrt(self.a * self.b / (total + 1)) / total)

    def mode(self) -> Floats:
        """The mode: ``(a - 1) / (a + b - 2)``, or 0 or 1 if the density is monotonic.

        Raises:
            ValueError: If the density is flat or U-shaped, and so has no single mode.

        Example:
            >>> Beta(141, 111).mode()
            0.56
        """
        self._require_unimodal()
        a, b = np.broadcast_arrays(self.a, self.b)
        mode = np.array(a > b, float)  # The mode of a monotonic density.
        np.divide(a - 1, (a - 1) + (b - 1), out=mode, where=(a > 1) & (b > 1))
        return unwrap_scalar(mode)

    def pdf(self, p: Numbers) -> Floats:
        """The density at ``p``, from 0 to 1. It is infinite at 0 if a < 1, and at 1 if b < 1.

        Example:
            >>> round(Beta(2, 2).pdf(0.5), 6)
            1.5
        """
        p = validation.validate_probability("p", p)
        validation.validate_broadcastable(a=self.a, b=self.b, p=p)
        return unwrap_scalar(beta_pdf(self.a, self.b, p))

    def prob_between(self, low: Numbers, high: Numbers) -> Floats:
        """The probability that p lies from ``low`` to ``high``: the area under the density.

        Example:
            >>> round(Beta(8, 4).prob_between(0.45, 0.55), 4)
            0.1302
        """
        low = validation.validate_probability("low", low)
        high = validation.validate_probability("high", high)
        validation.validate_broadcastable(a=self.a, b=self.b, low=low, high=high)
        validation.require_all(low <= high, "low", low, "no more than high")
        return unwrap_scalar(compute_interval_mass(self.a, self.b, low, high))

    def credible_interval(self, level: Numbers = 0.95) -> Interval:
        """The equal-tailed credible interval with probability ``level``.

        Example:
            >>> low, high = Beta(141, 111).credible_interval()
            >>> print(f"{low:.5f} to {high:.5f}")
            0.49796 to 0.62020
        """
        a, b, tail_mass = self.a, self.b, (1 - self._validate_level(level)) / 2
        return unwrap_scalar(beta_ppf(a, b, tail_mass)), unwrap_scalar(beta_isf(a, b, tail_mass))

    def hdi(self, level: Numbers = 0.95) -> Interval:
        """The highest density interval: the shortest one with probability ``level``.

        Raises:
            ValueError: If the density is flat or U-shaped, and so has no single HDI.

        Example:
            >>> low, high = Beta(141, 111).hdi()
            >>> print(f"{low:.5f} to {high:.5f}")
            0.49827 to 0.62051
        """
        level = self._validate_level(level)
        self._require_unimodal()
        low, high = compute_hdi(self.a, self.b, level)
        return unwrap_scalar(low), unwrap_scalar(high)

    def _require_unimodal(self) -> None:
        if all_true((self.a > 1) | (self.b > 1)):
            return
        for a, b in np.broadcast(self.a, self.b):
            if (a < 1 and b < 1) or a == b == 1:
                description = "flat" if a == 1 else "U-shaped"
                raise ValueError(f"{Beta(a, b)} is {description}, so it has no single mode or HDI")

    def _validate_level(self, level: Numbers) -> Floats:
        level = validation.validate_open_probability("level", level)
        validation.validate_broadcastable(a=self.a, b=self.b, level=level)
        return level


UNIFORM = Beta()


def validate_beta(name: str, value: object) -> None:
    """Raise a TypeError unless ``value`` is a Beta."""
    if not isinstance(value, Beta):
        raise TypeError(f"{name} must be a Beta, such as Beta(20, 20), not {reprlib.repr(value)}")
