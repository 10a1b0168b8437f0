"""Compare groups under the design of their study, and decide whether there is a winner."""

from collections.abc import Hashable
from dataclasses import replace
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lib.numerics import beta_comparison
from lib.stats.beta import Beta
from lib.stats.clustering import FloatArray
from lib.stats.design_tests import Contrast, select_test
from lib.stats.duplicate_rows import remove_duplicate_blocks
from lib.stats.group_comparison import adjust_holm, run_homogeneity_test
from lib.stats.observations import Factor, Observations
from lib.stats.study_design import StudyDesign, infer_design
from lib.validation import MAX_COUNT

MAX_GROUPS = 10_000
UNEQUAL_MISSING_ALPHA = 0.01  # Significance level for the test of equal missing-outcome rates.


class Conclusion(Enum):
    """Whether the leader, the group with the best sample proportion, is the winner, or why not."""

    WINNER = auto()
    NO_DIFFERENCE = auto()
    NOT_SIGNIFICANT = auto()  # The leader's difference from the competitor is not significant.
    REVERSED = auto()  # Within strata or pairs, the competitor is better: Simpson's paradox.
    MISSING_OUTCOMES = auto()  # Missing outcomes could account for the leader's advantage.
    LOW_PROBABILITY = auto()  # The leader's probability of being best is under `level`.


class Decision(NamedTuple):
    conclusion: Conclusion
    competitor_index: int  # The group that prevents a win, or else the runner-up.


class GroupAnalysis:
    """The statistics of a comparison, computed lazily. Groups are indices into ``counts``.

    Attributes:
        counts: The ``heads``, ``flips`` and ``missing`` of each group that has flips. The
            baseline is first.
        empty_groups: The labels of the groups with no flips.
        ungrouped_flips: The number of flips with no group, which are excluded.
        copy_count: How many times the table repeats the same rows. One copy is analysed.
        ranked_indices: The best sample proportion first. Among ties, the largest group first.
    """

    def __init__(
        self,
        rows: Observations,
        level: float,
        prior: Beta,
        is_lowest_best: bool = False,
        baseline: Hashable | None = None,
    ) -> None:
        self.level, self.prior = float(level), prior
        self._direction = -1 if is_lowest_best else 1
        self.has_baseline = baseline is not None
        # `is_grouped_by_row` means that each row of a table of counts is its own group.
        rows, self.copy_count = (
            (rows, 1) if rows.is_grouped_by_row else remove_duplicate_blocks(rows)
        )
        group_factor = cast(Factor, rows.group)
        bin_indices = group_factor.codes.astype(np.intp) + 1  # Bin 0 is for the rows with no group.
        flips = np.bincount(bin_indices, rows.flips)
        missing = np.bincount(bin_indices, rows.missing)
        used_codes = np.flatnonzero(flips[1:])
        if not 2 <= len(used_codes) <= MAX_GROUPS:
            raise ValueError(
                f"compare needs 2 to {MAX_GROUPS:,} groups with some flips, not {len(used_codes):,}"
            )
        counts = rows.count_by(group_factor).assign(missing=missing[1:].astype(np.int64))
        self.empty_groups, self.ungrouped_flips = counts.index[flips[1:] == 0], int(flips[0])
        if baseline is not None:
            index = _find_baseline(counts.index[used_codes], baseline)
            used_codes = np.append(used_codes[index], np.delete(used_codes, index))
        self.counts = counts.iloc[used_codes]

        new_codes = np.full(len(flips), -1)
        new_codes[used_codes + 1] = np.arange(len(used_codes))
        rows = replace(rows, group=replace(group_factor, codes=new_codes[bin_indices]))
        if not (is_used := new_codes[bin_indices] >= 0).all():
            rows = rows.select_rows(np.flatnonzero(is_used))
        self.design = StudyDesign() if rows.is_grouped_by_row else infer_design(rows)
        self._test = select_test(self.counts, rows, self.design)
        self.compare_pair = cache(self._test.compare_pair)
        scores = self._direction * self._test.proportions
        self.ranked_indices = np.lexsort([-self._test.flips, -scores]).tolist()

    @property
    def is_independent(self) -> bool:
        return not (self.design.cluster_factor or self.design.pair_factor or self.design.strata)

    @cached_property
    def pvalue(self) -> float:
        """The p-value for "all the groups have the same p"."""
        if len(self.counts) == 2:
            return self.compare_pair(0, 1).pvalue
        return self._test.compute_overall_pvalue()

    @cached_property
    def has_unequal_missing(self) -> bool:
        """Whether outcomes are missing more often in some groups than in others."""
        missing, totals = self.counts["missing"], self.counts["missing"] + self.counts["flips"]
        return bool(
            missing.any() and run_homogeneity_test(missing, totals).pvalue < UNEQUAL_MISSING_ALPHA
        )

    def is_significant(self, pvalue: float) -> bool:
        """Whether ``pvalue <= 1 - level``. Equality within rounding error is significant."""
        return bool(pvalue <= (1 - self.level) * (1 + 1e-9))

    @cached_property
    def decision(self) -> Decision:
        leader_index, *other_indices = self.ranked_indices
        if not self.is_significant(self.pvalue):
            return Decision(Conclusion.NO_DIFFERENCE, other_indices[0])
        for index in other_indices:
            contrast = self.compare_pair(index, leader_index)
            if not self.is_significant(contrast.pvalue):
                return Decision(Conclusion.NOT_SIGNIFICANT, index)
            if self._direction * contrast.difference < 0:
                return Decision(Conclusion.REVERSED, index)
            if self.has_unequal_missing and self._is_within_bias(contrast, index, leader_index):
                return Decision(Conclusion.MISSING_OUTCOMES, index)
        if self.posterior_ranking.prob_best[leader_index] >= self.level:
            return Decision(Conclusion.WINNER, other_indices[0])
        return Decision(Conclusion.LOW_PROBABILITY, other_indices[0])

    def _is_within_bias(self, contrast: Contrast, index_a: int, index_b: int) -> bool:
        """Whether B's advantage is not significant if every missing outcome favours A."""
        higher, lower = (index_b, index_a) if self._direction > 0 else (index_a, index_b)
        missing, p = self.counts["missing"].to_numpy(), self._test.proportions
        missing_rates = missing / (missing + self._test.flips)
        max_bias = missing_rates[higher] * p[higher] + missing_rates[lower] * (1 - p[lower])
        return bool(abs(contrast.difference) - max_bias < contrast.compute_margin(self.level))

    def _compute_posteriors(self, proportions: FloatArray, size_ratio: FloatArray | float) -> Beta:
        """Return the posteriors for effective sample sizes of ``size_ratio`` times the flips."""
        if self.is_independent:
            return self.prior.update(self._test.heads, self._test.flips)
        flips = np.minimum(self._test.flips * size_ratio, MAX_COUNT)
        return Beta(self.prior.a + flips * proportions, self.prior.b + flips * (1 - proportions))

    @cached_property
    def posteriors(self) -> Beta:
        """Each group's posterior. Clusters reduce its sample size (Korn and Graubard)."""
        if (model := self.design.cluster_model) is None:
            return self._compute_posteriors(self._test.proportions, size_ratio=1.0)
        # With few clusters, scale the design effects by the squared ratio of t to normal quantiles.
        design_effects = model.inflate_design_effects(tail_mass=(1 - self.level) / 2)
        return self._compute_posteriors(self._test.proportions, size_ratio=1 / design_effects)

    @cached_property
    def posterior_ranking(self) -> beta_comparison.PosteriorRanking:
        """Each group's probability of being best, and its expected loss.

        With clusters, pairs or strata, the posteriors are centred on the test's differences
        from the leader, and scaled to match its margin of error for the top two groups.
        """
        proportions, size_ratio = self._test.proportions, 1.0
        if not self.is_independent:
            leader_index, runner_up_index = self.ranked_indices[:2]
            differences = np.zeros(len(proportions))
            for index in self.ranked_indices[1:]:
                differences[index] = self.compare_pair(index, leader_index).difference
            proportions = np.clip(proportions[leader_index] - differences, 0, 1)
            margin = self.compare_pair(runner_up_index, leader_index).compute_margin(self.level)
            variance = self._test.compute_binomial_variance(runner_up_index, leader_index)
            if margin and variance:
                size_ratio = variance * (ndtri((1 + self.level) / 2) / margin) ** 2
        posteriors = self._compute_posteriors(proportions, size_ratio)
        # The lowest probability of heads is the highest probability of tails.
        a, b = (posteriors.a, posteriors.b) if self._direction > 0 else (posteriors.b, posteriors.a)
        return beta_comparison.rank_posteriors(np.asarray(a), np.asarray(b))

    def tabulate_differences(self, reference_index: int, indices: list[int]) -> pd.DataFrame:
        """Return each group's difference from the reference, with an interval and p-value."""
        contrasts = [self.compare_pair(reference_index, index) for index in indices]
        differences = np.array([contrast.difference for contrast in contrasts])
        if self.is_independent:
            a, b = np.asarray(self.posteriors.a), np.asarray(self.posteriors.b)
            low, high = beta_comparison.compute_difference_interval(
                a[indices], b[indices], a[reference_index], b[reference_index], self.level
            )
        else:
            margins = np.array([contrast.compute_margin(self.level) for contrast in contrasts])
            low, high = np.clip([differences - margins, differences + margins], -1, 1)
        pvalues = adjust_holm(np.array([contrast.pvalue for contrast in contrasts]))
        columns = {"difference": differences, "difference_low": low, "difference_high": high}
        return pd.DataFrame(columns | {"pvalue": pvalues}, self.counts.index[indices])

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each group's counts, credible interval, ranking and difference from the baseline."""
        table = self.counts[["heads", "flips"]].assign(rate=self._test.proportions)
        table["low"], table["high"] = self.posteriors.credible_interval(self.level)
        table["prob_best"], table["expected_loss"] = self.posterior_ranking
        baseline_index, *other_indices = range(len(table))
        for name, column in self.tabulate_differences(baseline_index, other_indices).items():
            table[name] = np.append(np.nan, column)
        return table


def _find_baseline(labels: pd.Index, baseline: Hashable) -> int:
    """Return the index of ``baseline``. A file's labels are text, so 1 also matches "1"."""
    for index, label in enumerate(labels):
        if label == baseline or label == str(baseline):
            return index
    examples = ", ".join(map(repr, labels[:10].tolist()))
    raise ValueError(f"baseline must be a group with flips, such as {examples}, not {baseline!r}")
