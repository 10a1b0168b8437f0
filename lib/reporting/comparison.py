"""``compare``: validate the arguments, analyse two or more groups, and return the result."""

from collections.abc import Hashable, Mapping

import pandas as pd

from lib import validation
from lib.reading.flips import Flips
from lib.reporting.comparison_input import convert_groups
from lib.reporting.comparison_text import Comparison
from lib.reporting.formatting import DEFAULT_NAMES, validate_names
from lib.stats.beta import UNIFORM, Beta
from lib.stats.estimation import validate_level_and_prior
from lib.stats.group_analysis import GroupAnalysis


def compare(
    groups: Flips | Mapping[str, tuple[int, int] | Flips] | pd.DataFrame,
    level: float = 0.95,
    prior: Beta = UNIFORM,
    *,
    best: str | None = None,
    baseline: Hashable | None = None,
    names: tuple[str, str] = DEFAULT_NAMES,
    title: str | None = None,
) -> Comparison:
    """Test whether groups differ in p, estimate the differences, and identify any winner.

    The group with the best sample proportion is the winner only if the overall test and its test
    against every other group are significant, and its posterior probability of being best is at
    least ``level``. The pairwise test is Fisher's, unless the other columns of a ``read_flips``
    result indicate clusters, pairs or strata: see docs/user/comparisons.md. The results are
    deterministic: they use quadrature, not Monte Carlo sampling.

    Args:
        groups: From 2 to 10,000 groups: the result of ``read_flips``, a mapping of name to
            ``(heads, flips)`` or to a result of ``read_flips``, or a DataFrame with the columns
            ``heads`` and ``flips``, and names in its index or its other columns.
        level: The level of the intervals, at least 0.5. The significance level is ``1 - level``.
        prior: The prior for each group's p.
        best: ``"highest"``, as for sales, or ``"lowest"``, as for defects. By default the winner
            is the highest group, and the text does not call it best.
        baseline: The name of the group that differences are measured from. By default, the first.
        names: Your own plural words for heads and flips, such as ``("clicks", "views")``.
        title: A heading for the comparison.

    Returns:
        A ``Comparison``, with a ``.table``, a ``.winner`` and a ``.paragraph``. It renders as HTML
        in a notebook, prints as plain text, and has a ``.save`` method.

    Examples:
        >>> result = compare({"A": (49, 3060), "C": (31, 3112)}, names=("clicks", "views"))
        >>> result.headline
        "'A' has the highest rate of clicks"
        >>> print(result.table.loc["C", "pvalue"].round(5))
        0.04228
    """
    validate_level_and_prior(level, prior)
    if best is not None:
        validation.validate_choice("best", best, ("highest", "lowest"))
    is_lowest_best = best == "lowest"
    analysis = GroupAnalysis(convert_groups(groups), level, prior, is_lowest_best, baseline)
    dataset = groups if isinstance(groups, Flips) else None
    return Comparison(analysis, dataset, validate_names(names), best, title)
