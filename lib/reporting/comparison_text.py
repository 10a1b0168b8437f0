"""The result of ``compare``: its sentences, plot and tables.

The competitor is the group that prevents the top group from winning, or else the runner-up.
``names.p_name`` is the name of the parameter p, such as "rate of defects".
"""

from collections.abc import Hashable
from functools import cached_property
from itertools import batched
from math import floor, log10

import pandas as pd

from lib.reading.flips import Flips
from lib.reporting import sections
from lib.reporting.document import Document, ReportSection, build_group_table
from lib.reporting.formatting import (
    OutcomeNames,
    format_as_percent,
    format_beta,
    format_labels,
    format_list,
    format_percentages,
    format_probability,
    format_proportion,
    format_proportion_range,
    format_pvalue,
    format_significant,
)
from lib.reporting.plots import MAX_PLOTTED_GROUPS, plot_intervals
from lib.stats.estimation import AnalysisSpec
from lib.stats.group_analysis import Conclusion, GroupAnalysis


class Comparison(Document):
    """The result of ``compare``. It renders in a notebook, and can be printed or saved.

    Attributes:
        table: A row for each group, the baseline first. ``rate`` is its sample proportion, ``low``
            and ``high`` are its credible interval, and ``expected_loss`` is the cost, per flip,
            of choosing it. ``difference`` is its p minus the baseline's, with an interval and a
            ``pvalue`` that has Holm's adjustment. All allow for the study's design.
        pvalue: The p-value for "all the groups have the same p".
        winner: The name of the group that is shown to be highest (or lowest), or None.
        headline: The result, in one line.
        paragraph: A self-contained description of the data, the method and the result.
        analysis: The numbers behind the text, such as ``.design`` and ``.decision``.
    """

    def __init__(
        self,
        analysis: GroupAnalysis,
        dataset: Flips | None,
        names: OutcomeNames,
        preferred_direction: str | None,
        title: str | None,
    ) -> None:
        super().__init__(title)
        self.analysis, self._dataset, self._names = analysis, dataset, names
        self._design, self._counts = analysis.design, analysis.counts
        self._has_preference = preferred_direction is not None
        self._direction = preferred_direction or "highest"
        self._top_index = analysis.ranked_indices[0]  # The groups are ranked by sample proportion.
        self._top_label = self._quote_label(self._top_index)
        self._baseline_label = self._quote_label(group_index=0)
        self._strata_names = format_labels(factor.name for factor in self._design.strata)

    def _quote_label(self, group_index: int) -> str:
        return f"'{self._counts.index[group_index]}'"

    @cached_property
    def table(self) -> pd.DataFrame:
        # A copy, so that a caller who mutates it cannot affect the lazily computed text.
        return self.analysis.table.copy()

    @property
    def pvalue(self) -> float:
        return self.analysis.pvalue

    @property
    def winner(self) -> Hashable | None:
        if self.analysis.decision.conclusion is not Conclusion.WINNER:
            return None
        return self._counts.index[self._top_index]

    @cached_property
    def figures(self) -> tuple[str, ...]:
        table = self.analysis.table
        if len(table) > MAX_PLOTTED_GROUPS:
            table = table.iloc[self.analysis.ranked_indices]
        spec = AnalysisSpec(p0=None, level=self.analysis.level)
        return (plot_intervals(table, self._names, spec, self._direction),)

    @cached_property
    def headline(self) -> str:
        subject = f"the {self._direction} {self._names.p_name}"
        if self.analysis.decision.conclusion is not Conclusion.WINNER:
            return f"No clear winner for {subject}"
        verb = "looks best, with" if self._has_preference else "has"
        return f"{self._top_label} {verb} {subject}"

    @cached_property
    def explanation(self) -> str:
        conclusion = self.analysis.decision.conclusion
        if conclusion is Conclusion.WINNER:
            return f"The {self._names.flips} indicate that its lead is more than luck."
        if conclusion is Conclusion.NO_DIFFERENCE:
            return "The groups are not shown to differ. Nor are they shown to be alike."
        if conclusion is Conclusion.REVERSED:
            return f"{self._describe_no_winner()}."
        return f"The counts indicate that the groups differ, but {self._describe_no_winner()}."

    @cached_property
    def python_advice(self) -> tuple[str, ...]:
        """The sentences that suggest a Python call."""
        if not self._design.strata:
            return ()
        return (
            f"If {self._strata_names} is an effect of the group, do not adjust for it: pass the "
            ".groups of the read_flips result to compare.",
        )

    def _describe_no_winner(self) -> str:
        """Return the clause that says why there is no winner."""
        conclusion, competitor_index = self.analysis.decision
        top, competitor = self._top_label, self._quote_label(competitor_index)
        if conclusion is Conclusion.LOW_PROBABILITY:
            prob_best = self.analysis.posterior_ranking.prob_best[self._top_index]
            probability = format_probability(prob_best)
            return f"the probability that {top} is {self._direction} is only {probability}"
        scope = (
            f"at the same {self._strata_names}" if self._strata_names else "on the complete pairs"
        )
        return {
            Conclusion.NO_DIFFERENCE: "luck alone could explain the difference",
            Conclusion.NOT_SIGNIFICANT: f"{top} is not shown to beat {competitor}",
            Conclusion.REVERSED: f"{top} leads overall, while {competitor} beats it {scope} "
            "(Simpson's paradox)",
            Conclusion.MISSING_OUTCOMES: "the missing outcomes could overturn the lead of "
            f"{top} over {competitor}",
        }[conclusion]

    @cached_property
    def paragraph(self) -> str:
        analysis, counts, names = self.analysis, self._counts, self._names
        conclusion, competitor_index = analysis.decision
        # The index is named "row" if the groups are a table's rows, and no column labels them.
        by_clause = "" if counts.index.name in (None, "row") else f" by '{counts.index.name}'"
        sentences = [
            f"We compared {len(counts):,} groups{by_clause}.",
            sections.describe_outcome_labels(self._dataset, names) if self._dataset else "",
            *self._describe_exclusions(),
            *sections.describe_design(self._design, names),
        ]
        if len(counts) == 2:
            sentences += self._describe_pair(index_a=0, index_b=1)
        else:
            sentences.append(
                f"The sample proportions run from {format_proportion_range(counts)}, and the "
                f"p-value for no real difference is {format_pvalue(analysis.pvalue)}."
            )
            sentences += self._describe_baseline()
            if conclusion is not Conclusion.NO_DIFFERENCE:
                sentences += self._describe_pair(competitor_index, self._top_index)
        is_ranking_unreliable = conclusion in (Conclusion.REVERSED, Conclusion.MISSING_OUTCOMES)
        if not is_ranking_unreliable and (
            len(counts) == 2 or conclusion is not Conclusion.NO_DIFFERENCE
        ):
            sentences += self._describe_posterior_ranking()
        if conclusion is Conclusion.WINNER:
            sentences.append(f"So {self._top_label} is the winner: its lead is more than luck.")
        else:
            sentences.append(f"We name no winner, as {self._describe_no_winner()}.")
        sentences.append(sections.describe_assumptions(self._design, names))
        sentences.append("Only random assignment to groups shows a cause.")
        return " ".join(filter(None, sentences))

    def _describe_exclusions(self) -> list[str]:
        analysis, flips_name, sentences = self.analysis, self._names.flips, []
        if analysis.copy_count > 1:
            sentences.append(
                f"The data holds {analysis.copy_count} copies of the same rows, as if an export "
                "was pasted more than once, so we counted one copy."
            )
        if analysis.ungrouped_flips:
            sentences.append(
                f"We left out {analysis.ungrouped_flips:,} of the {flips_name}, which had no group."
            )
        if len(analysis.empty_groups):
            sentences.append(
                f"We left out {format_labels(analysis.empty_groups)}, with no {flips_name}."
            )
        if analysis.has_unequal_missing:
            missing = self._counts["missing"]
            totals = missing + self._counts["flips"]
            descending_order = (-missing / totals).argsort()
            rows = pd.concat([missing, totals], axis=1).iloc[descending_order]
            phrases = [
                f"{count:,} of {total:,} in '{label}'" for label, count, total in rows.itertuples()
            ]
            examples = format_list(phrases, max_count=3)
            sentences.append(f"Outcomes are missing unequally: {examples}.")
        return sentences

    def _get_test_name(self) -> str:
        if self._design.pair_factor:
            return "the exact McNemar test"
        prefix = "cluster-robust " if self._design.cluster_factor else ""
        if self._design.strata:
            return f"the {prefix}Mantel-Haenszel test"
        return "a cluster-robust t test" if self._design.cluster_factor else "Fisher's exact test"

    def _describe_baseline(self) -> list[str]:
        if not self.analysis.has_baseline:  # The caller did not pass baseline=.
            return []
        pvalues = self.analysis.table["pvalue"].iloc[1:]
        differing_labels = format_labels(pvalues.index[pvalues.map(self.analysis.is_significant)])
        return [
            f"After Holm's adjustment, the baseline {self._baseline_label} is shown to differ "
            f"from {differing_labels or 'no other group'}."
        ]

    def _describe_pair(self, index_a: int, index_b: int) -> list[str]:
        analysis = self.analysis
        pair = self._counts[["heads", "flips"]].iloc[[index_a, index_b]]
        text_a, text_b = (
            f"'{label}' had {self._names.format_counts(heads, flips)} "
            f"({format_proportion(heads, flips)})"
            for label, heads, flips in pair.itertuples()
        )
        sentences = [f"{text_a}, and {text_b}."]
        differences = analysis.tabulate_differences(index_a, [index_b])
        [(difference, interval, pvalue)] = _format_differences(differences)
        interval_type = "credible" if analysis.is_independent else "confidence"
        sentences.append(
            f"The second minus the first is {difference} percentage points, with a "
            f"{format_as_percent(analysis.level)} {interval_type} interval of {interval} (p-value "
            f"{pvalue}, from {self._get_test_name()})."
        )
        # When events are rare, a uniform prior expects far more of them in the smaller group.
        estimate, low, high, _ = differences.iloc[0]
        if estimate <= 0 < low or high < 0 <= estimate:
            sentences.append("It is the prior, not the counts, that keeps 0 out of that interval.")
        return sentences

    def _describe_posterior_ranking(self) -> list[str]:
        probabilities, losses = self.analysis.posterior_ranking
        names, denominator = self._names, self._loss_denominator
        sentences = [
            f"From {format_beta(self.analysis.prior)} priors, the probability that "
            f"{self._top_label} has the {self._direction} {names.p_name} is "
            f"{format_probability(probabilities[self._top_index])}."
        ]
        if self._has_preference:
            loss = _format_loss(denominator * losses[self._top_index])
            sentences.append(
                f"The expected loss from choosing it is {loss} "
                f"{'extra ' * (self._direction == 'lowest')}{names.heads} in {denominator:,} "
                f"{names.flips}."
            )
        # With no clusters, pairs or strata, only the prior can give a competitor a lower loss.
        if self.analysis.is_independent and losses.min() < 0.999 * losses[self._top_index]:
            min_loss_label = self._quote_label(int(losses.argmin()))
            sentences.append(
                f"It is the prior, more than the counts, that favours {min_loss_label}."
            )
        return sentences

    @cached_property
    def _loss_denominator(self) -> int:
        """The N in 'loss per N flips': a power of 10 that holds at least 10 rarer outcomes."""
        heads, flips = self._counts[["heads", "flips"]].sum()
        rare_proportion = (min(heads, flips - heads) + 1) / flips
        return int(10 ** max(4, 1 - floor(log10(rare_proportion))))

    @cached_property
    def tables(self) -> tuple[pd.DataFrame, ...]:
        """``table`` as formatted text, split into three tables that each fit the page width."""
        table, denominator = self.analysis.table, self._loss_denominator
        proportions = build_group_table(table, self._names)
        label_column, labels = proportions.columns[0], list(map(str, table.index))
        probabilities = map(format_probability, table["prob_best"])
        losses = map(_format_loss, denominator * table["expected_loss"])
        ranking = pd.DataFrame(
            zip(labels, probabilities, losses, strict=True),
            columns=[label_column, f"probability of being {self._direction}", "expected loss"],
        )
        differences = pd.DataFrame(
            _format_differences(table.iloc[1:]), columns=["difference", "interval", "p-value"]
        )
        differences.insert(0, label_column, labels[1:], allow_duplicates=True)
        return proportions, ranking, differences

    @cached_property
    def findings(self) -> tuple[ReportSection, ...]:
        analysis, names = self.analysis, self._names
        text = (
            f"Each group has a {format_as_percent(analysis.level)} credible interval with equal "
            f"tails, from a {format_beta(analysis.prior)} prior. The expected loss is the mean "
            f"distance from the {self._direction} group, in {names.heads} for every "
            f"{self._loss_denominator:,} {names.flips}. A difference is from "
            f"{self._baseline_label}, in percentage points, and its p-value is from "
            f"{self._get_test_name()}, two-sided"
        )
        if len(self._counts) > 2:
            text += ", with Holm's adjustment. The intervals are not adjusted"
        details = [ReportSection("The tables", f"{text}.", chapter=10)]
        if not analysis.is_independent:
            details.append(ReportSection("Design", self._describe_design_details(), chapter=10))
        if self._dataset:
            details.append(sections.describe_data(self._dataset, names))
        return tuple(details)

    def _describe_design_details(self) -> str:
        text = (
            "Differences have confidence intervals that allow for the design. The probabilities "
            "and expected losses use effective sample sizes that match them."
        )
        competitor_index = self.analysis.decision.competitor_index
        contrast = self.analysis.compare_pair(competitor_index, self._top_index)
        top, competitor = self._top_label, self._quote_label(competitor_index)
        if contrast.discordant_counts:
            competitor_count, top_count = contrast.discordant_counts
            text += (
                f" Of the discordant pairs, {top_count:,} had {self._names.heads} only in "
                f"{top} and {competitor_count:,} only in {competitor}."
            )
        if contrast.odds_ratio:
            ratio = format_significant(contrast.odds_ratio, digits=3)
            text += f" The common odds ratio of {top} to {competitor} is {ratio}."
        return text


def _format_differences(table: pd.DataFrame) -> list[tuple[str, str, str]]:
    """Return each row's difference and interval in percentage points, and its p-value."""
    values = table[["difference", "difference_low", "difference_high"]].to_numpy()
    min_width = min(table["difference_high"] - table["difference_low"])
    percentages = format_percentages(list(values.flat), min_width)
    texts = [
        ("+" if value > 0 else "") + text.removesuffix("%")
        for value, text in zip(values.flat, percentages, strict=True)
    ]
    rows = zip(batched(texts, 3, strict=True), table["pvalue"], strict=True)
    return [
        (estimate, f"{low} to {high}", format_pvalue(pvalue))
        for (estimate, low, high), pvalue in rows
    ]


def _format_loss(loss: float) -> str:
    if loss < 0.01:
        return "under 0.01"
    return f"{loss:,.0f}" if loss >= 10 else format_significant(loss, digits=2)
