"""Describe the results of ``run_diagnostics`` in English.

``overriding_result`` is the failed diagnostic, if any, that replaces the verdict on the totals.
A ``region`` is where an interval lies: below, inside or above the accepted range of p.
A ``factor`` is the categorical column that defines the groups, and ``chunks`` has the counts of
each range of flips if the drift test failed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from lib.reading.flips import Flips, format_count
from lib.reporting.document import ReportSection
from lib.reporting.formatting import (
    MIN_PRINTED_PVALUE,
    OutcomeNames,
    format_labels,
    format_list,
    format_proportion,
    format_proportion_range,
    format_pvalue,
    format_region,
    format_significant,
)
from lib.stats.diagnostics import (
    CopyResult,
    CycleResult,
    DiagnosticResult,
    Diagnostics,
    DriftResult,
    GroupResult,
    RepeatResult,
    RunsResult,
    Status,
)

SECTION_LABELS: dict[type[DiagnosticResult], str] = {
    CopyResult: "Repeats",
    GroupResult: "Groups",
    RepeatResult: "Repeats",
    RunsResult: "Streaks",
    CycleResult: "Cycles",
    DriftResult: "Drift",
}
MAX_NAMED_GROUPS = 3
# With fewer expected runs, the runs test often misses flips that repeat 75% of the time.
MIN_EXPECTED_RUNS = 50
SHORT_SEQUENCE_LENGTH = 200
# The paragraph also mentions a diagnostic that passed with a p-value under this.
NOTABLE_PVALUE = 0.01


@dataclass(frozen=True)
class DiagnosticText:
    """The sections and the sentences about the diagnostics of ``dataset``."""

    dataset: Flips
    diagnostics: Diagnostics
    names: OutcomeNames

    def build_sections(self) -> list[ReportSection]:
        sections = []
        if (estimate := self.diagnostics.estimate).design_effect > 1:
            text = (
                f"The interval is for the overall {self.names.p_name}, and allows for a design "
                f"effect of {format_significant(estimate.design_effect, digits=3)}: the data are "
                f"worth {estimate.effective_flips:,} independent {self.names.flips}."
            )
            sections.append(ReportSection("Clusters", text, chapter=10))
        for result in self.diagnostics.results:
            chapter = 10 if isinstance(result, GroupResult) else 9
            label = SECTION_LABELS[type(result)]
            sections.append(ReportSection(label, self.describe_result(result), chapter))
        if text := self._describe_serial_test_caveat():
            sections.append(ReportSection("Order", text, chapter=9))
        return sections

    def build_sentences(self) -> list[str]:
        """Return sentences for the report's summary paragraph. Their number is bounded."""
        results, overriding_result = self.diagnostics.results, self.diagnostics.overriding_result
        notable_results = [result for result in results if _is_notable(result)]
        group_results = rank_group_results(notable_results)
        sentences = []
        if overriding_result is None:
            notable_labels = {SECTION_LABELS[type(result)] for result in notable_results}
            labels = dict.fromkeys(SECTION_LABELS[type(result)] for result in results)
            if passed_labels := [label.lower() for label in labels if label not in notable_labels]:
                sentences.append(f"Checks on {format_list(passed_labels)} found no problem.")
        sentences += map(self.describe_result, group_results[:1])
        failures = [result for result in group_results[1:] if result.status is not Status.PASSED]
        if failed_names := [result.factor.name for result in failures]:
            sentences.append(f"The groups also differ by {format_labels(failed_names)}.")
        for result in notable_results:
            if not isinstance(result, GroupResult) and overriding_result in (None, result):
                sentences.append(self.describe_result(result))
        if overriding_result is None and (text := self._describe_serial_test_caveat()):
            sentences.append(text)
        return sentences

    def _describe_serial_test_caveat(self) -> str:
        results = self.diagnostics.results
        runs_result = next((result for result in results if isinstance(result, RunsResult)), None)
        if isinstance(self.diagnostics.overriding_result, CopyResult):
            return ""
        if self.dataset.outcomes is None:
            return "With only counts, streaks and drift were not checked."
        if self.dataset.heads in (0, self.dataset.flips):
            return "Every outcome is the same, so the order can show nothing."
        if runs_result is None:
            return "Streaks and cycles were not checked, because clusters cause them."
        if runs_result.expected_runs >= MIN_EXPECTED_RUNS:
            return ""
        is_short = self.dataset.flips < SHORT_SEQUENCE_LENGTH
        cause = "The sequence is too short" if is_short else "One outcome is too rare"
        return f"{cause} for the checks on order to detect much."

    def describe_result(self, result: DiagnosticResult) -> str:
        match result:
            case GroupResult():
                return self._describe_groups(result)
            case RunsResult():
                return self._describe_runs(result)
            case DriftResult():
                return self._describe_drift(result)
            case CopyResult(copy_count=count):
                return f"The table holds {count} copies of the same rows, as if pasted repeatedly."
            case RepeatResult(repeat=(first_flip, last_flip, lag)):
                return (
                    f"The outcomes of {self.names.flips} {first_flip:,} to {last_flip:,} are an "
                    f"exact copy of those {format_count(lag, 'position')} earlier."
                )
            case CycleResult(status=Status.OVERRIDES, cycle=cycle):
                proportion = self.dataset.heads / self.dataset.flips
                return (
                    f"Outcomes {cycle.lag:,} positions apart are equal {cycle.agreement_rate:.1%} "
                    f"of the time, where {1 - 2 * proportion * (1 - proportion):.1%} is expected "
                    f"(p-value {format_pvalue(cycle.pvalue)})."
                )
        return "No cycle and no copied segment was found."

    def _describe_groups(self, result: GroupResult) -> str:
        rows, column = self.dataset.observations, result.factor
        is_by_row = rows is not None and rows.is_grouped_by_row and column is rows.group
        subject = f"The {result.group_count:,} "
        subject += "rows" if is_by_row else f"groups by '{column.name}'"
        if rows is not None and (ungrouped := int(rows.flips[column.codes < 0].sum())):
            subject += f", without {ungrouped:,} of the {self.names.flips} that have no group,"
        proportion_range = format_proportion_range(result.proportion_extremes)
        proportions = f"sample proportions from {proportion_range}"
        if result.status is Status.PASSED:
            evidence = _describe_evidence("a difference", result.pvalue)
            return f"{subject} have {proportions}. {evidence}"

        text = f"{subject} differ (p-value {format_pvalue(result.pvalue)}), with {proportions}."
        are_all_named = result.group_count <= MAX_NAMED_GROUPS
        codes = result.counts.index if are_all_named else result.outlier_codes[:MAX_NAMED_GROUPS]
        phrases = [
            f"'{column.labels[code]}' has {self.names.format_counts(*result.counts.loc[code])}"
            for code in codes
        ]
        if phrases:
            text += f" {'' if are_all_named else 'Furthest from the rest, '}{format_list(phrases)}."
        if result.region is not None:
            region = format_region(self.diagnostics.estimate.spec, result.region)
            text += f" Every group's interval lies {region}, so that does not change the verdict."
        return text

    def _describe_runs(self, result: RunsResult) -> str:
        text = (
            f"There are {result.runs:,} runs of equal outcomes, where about "
            f"{result.expected_runs:,.0f} are expected"
        )
        if result.status is Status.PASSED:
            return f"{text}. {_describe_evidence('autocorrelation', result.pvalue)}"
        text += f" (p-value {format_pvalue(result.pvalue)})."
        if result.is_explained_by_drift:
            return f"{text} The drift accounts for that."
        if result.runs < result.expected_runs:
            text += " The outcomes repeat too often (positive autocorrelation)"
        else:
            text += " The outcomes alternate too often (negative autocorrelation)"
        verdict = self.diagnostics.estimate.verdict
        # `adjusted_estimate` has a correction for the autocorrelation.
        if result.adjusted_estimate is None or verdict is None:
            return f"{text}."
        if result.adjusted_estimate.verdict == verdict:
            return f"{text}, but the effect is too small to change the verdict."
        adjusted_verdict = result.adjusted_estimate.verdict
        return f"{text}. Allowing for that would turn '{verdict}' into '{adjusted_verdict}'."

    def _describe_drift(self, result: DriftResult) -> str:
        segment, names = result.segment, self.names
        analysis_spec = self.diagnostics.estimate.spec  # Defines the accepted range of p.
        text = (
            f"The proportion of {names.heads} is {format_proportion(*segment.inside_counts)} in "
            f"{names.flips} {segment.first_flip:,} to {segment.last_flip:,}, and "
            f"{format_proportion(*segment.outside_counts)} in the rest."
        )
        if result.chunks is None:
            return f"{text} {_describe_evidence('drift', segment.pvalue)}"
        text += f" That is drift (p-value {format_pvalue(segment.pvalue)})."
        if result.burst_region is not None:  # The last chunk is a short, extreme range of flips.
            first, last, heads, flips = result.chunks.iloc[-1].tolist()
            text += (
                f" In {names.flips} {first:,} to {last:,} it is {format_proportion(heads, flips)}, "
                f"which is {format_region(analysis_spec, result.burst_region)}."
            )
        elif result.region is not None:
            region = format_region(analysis_spec, result.region)
            text += f" Both parts' intervals lie {region}, so that does not change the verdict."
        return text


def rank_group_results(results: Sequence[DiagnosticResult]) -> list[GroupResult]:
    """Return the group results: those that override first, and then by p-value."""
    group_results = [result for result in results if isinstance(result, GroupResult)]
    # P-values that are too small to print are tied, so they keep the order of the columns.
    group_results.sort(key=lambda result: max(result.pvalue, MIN_PRINTED_PVALUE))
    return sorted(group_results, key=lambda result: result.status is not Status.OVERRIDES)


def get_labelled_counts(result: GroupResult | DriftResult, names: OutcomeNames) -> pd.DataFrame:
    """Return the counts of a failed test's groups or ranges of flips, indexed by label."""
    if isinstance(result, DriftResult):
        chunks = pd.DataFrame(result.chunks)
        ranges = map("{:,} to {:,}".format, chunks["first"], chunks["last"])
        return chunks.set_axis(pd.Index(ranges, name=names.flips))
    counts, index_name = result.counts, result.factor.name
    if len(counts) < result.group_count:
        index_name += f" (the {len(counts)} most extreme)"
    labels = [result.factor.labels[code] for code in counts.index]
    return counts.set_axis(pd.Index(labels, name=index_name))


def _is_notable(result: DiagnosticResult) -> bool:
    """Whether the paragraph mentions the result: it failed, or its p-value is small."""
    match result:
        case RunsResult(is_explained_by_drift=True):
            return False
        case GroupResult(pvalue=pvalue) | RunsResult(pvalue=pvalue):
            return pvalue < NOTABLE_PVALUE
        case DriftResult(segment=segment):
            return segment.pvalue < NOTABLE_PVALUE
    return result.status is not Status.PASSED


def _describe_evidence(violation: str, pvalue: float) -> str:
    if pvalue >= 0.05:
        return f"That is no evidence of {violation} (p-value {format_pvalue(pvalue)})."
    return (
        f"That is weak evidence of {violation} (p-value {format_pvalue(pvalue)}), which could be "
        "a false positive."
    )
