"""Standard normal tables for problems solved by hand, and a test of rounding stability."""

from statistics import NormalDist

from teaching.content.practice.statements import format_table

normal_cdf = NormalDist().cdf
# A problem's p-value is at least this far from alpha, so that rounding cannot change the decision.
MIN_ALPHA_GAP = 0.003
# Keyed by the area of the upper tail.
CRITICAL_VALUES = {0.1: 1.282, 0.05: 1.645, 0.025: 1.96, 0.01: 2.326, 0.005: 2.576}
CRITICAL_VALUE_TABLE = format_table(
    {"Area of the upper tail": CRITICAL_VALUES.keys(), "$z^*$": CRITICAL_VALUES.values()}
)


def get_critical_value(tail_area: float) -> float:
    return CRITICAL_VALUES[round(tail_area, 3)]


def get_tabulated_cdf(z: float) -> float:
    """Return the normal CDF as a printed z-table gives it: to 4 decimals, at `z` rounded to 2."""
    return round(normal_cdf(round(z, 2)), 4)


def format_z_table(z: float) -> str:
    """Return the ten entries of a z-table that have the same first decimal as `abs(z)`."""
    start_hundredths = round(abs(z) * 100) // 10 * 10
    scores = [index / 100 for index in range(start_hundredths, start_hundredths + 10)]
    columns = {
        "$z$": [f"{score:.2f}" for score in scores],
        "Standard normal area to the left": [f"{get_tabulated_cdf(score):.4f}" for score in scores],
    }
    return format_table(columns)


def is_rounding_stable(*values: float, decimals: int) -> bool:
    """Return whether all `values` round to the same number at `decimals`, and none is a tie."""
    rounded = {round(value + error, decimals) for value in values for error in (-1e-9, 1e-9)}
    return len(rounded) == 1
