"""``report``: run the diagnostics on one proportion, and present its verdict."""

from functools import cached_property
from math import isclose
from os import PathLike

import pandas as pd

from lib import validation
from lib.reading.flips import Flips
from lib.reading.sequences import parse_outcomes
from lib.reporting import plots, sections, verdict_text
from lib.reporting.diagnostic_text import DiagnosticText, get_labelled_counts, rank_group_results
from lib.reporting.document import Document, ReportSection, build_group_table
from lib.reporting.formatting import DEFAULT_NAMES, OutcomeNames, format_proportion, validate_names
from lib.stats.beta import UNIFORM, Beta
from lib.stats.clustering import deflate_counts
from lib.stats.diagnostics import (
    CopyResult,
    CycleResult,
    DriftResult,
    GroupResult,
    RepeatResult,
    RunsResult,
    Status,
    run_diagnostics,
)
from lib.stats.estimation import AnalysisSpec, Estimate

# The probability of one face of each common die, or of two faces of a six-sided one.
DIE_PROBABILITIES = [1 / face_count for face_count in (6, 3, 4, 8, 10, 12, 20)]
OVERRIDE_VERDICTS = {GroupResult: "groups differ", DriftResult: "not steady"}


class Report(Document):
    """A verdict and the evidence for it. It renders in a notebook, and can be printed or saved.

    Attributes:
        verdict: "biased", "slightly biased", "fair" or "undecided". Against a limit, "meets",
            "fails" or "undecided". A failed diagnostic can override these with "groups differ",
            "not independent" or "not steady" (drift). With ``p0=None`` and no limit, None.
        interval: The exact confidence interval, widened for any clusters. Against a limit, its
            ends are the two one-sided bounds.
        summary: What the verdict means, and what to do next.
        paragraph: A self-contained description of the data, the method and the result.
        findings: The evidence, each item with a ``label``, a ``text`` and a ``chapter``. If the
            verdict is overridden, there is no estimate, p-value or Bayes factor.
        diagnostics: The estimate, the study design and the diagnostics' results, as numbers.

    Examples:
        >>> result = report(heads=140, flips=250)
        >>> result.summary
        'Not shown to be biased, and not shown to be fair.'
        >>> result.findings[0]
        ReportSection(label='Data', text='140 heads in 250 flips.', chapter=12)
    """

    def __init__(
        self, dataset: Flips, spec: AnalysisSpec, names: OutcomeNames, title: str | None
    ) -> None:
        super().__init__(title)
        estimate = Estimate(spec, dataset.heads, dataset.flips)
        self.diagnostics = run_diagnostics(estimate, dataset.outcomes, dataset.observations)
        self._dataset, self._names, self._estimate = dataset, names, self.diagnostics.estimate
        self._diagnostic_text = DiagnosticText(dataset, self.diagnostics, names)
        self.interval = self._estimate.interval
        self.verdict = self._estimate.verdict
        # With no verdict to override, a failed diagnostic is a warning beside the estimate.
        self._is_overridden = (
            self.verdict is not None and self.diagnostics.overriding_result is not None
        )
        if self._is_overridden:
            self.verdict = OVERRIDE_VERDICTS.get(
                type(self.diagnostics.overriding_result), "not independent"
            )

    @cached_property
    def headline(self) -> str:
        if self.verdict is None:
            return f"Estimate: {format_proportion(self._dataset.heads, self._dataset.flips)}"
        return f"Verdict: {self.verdict}"

    @cached_property
    def explanation(self) -> str:
        if self._is_overridden:
            return self._explain_override()
        explanation = verdict_text.explain_verdict(self._estimate, self._names)
        return f"{explanation} {self._explain_override()}".rstrip()

    def _explain_override(self) -> str:
        p_name = self._names.p_name  # Such as "probability of heads".
        conclusion = "one estimate" if self.verdict is None else "one verdict"
        match self.diagnostics.overriding_result:
            case None:
                return ""
            case GroupResult():
                return f"The groups do not share one {p_name}, so no {conclusion} fits them all."
            case DriftResult():
                return (
                    f"The {p_name} changed during the sequence, so no {conclusion} fits all of "
                    "it. Find out what changed, and report on each part."
                )
            case CopyResult():
                return "Copied rows make the interval too narrow. Remove them, and report again."
        return (
            f"The order is not what independent {self._names.flips} would give, so an interval "
            "that assumes independence may be wrong. They may depend on each other, or the data "
            "may have been sorted, copied or made up. If you only changed the order, give the two "
            "counts alone."
        )

    @cached_property
    def python_advice(self) -> tuple[str, ...]:
        """Suggested Python calls, kept separate so that the upload page can omit them."""
        advice, spec = [], self._estimate.spec
        # A derived column appears to be computed from the counts or the outcome.
        if derived_columns := self.diagnostics.design.derived_factors:
            name = derived_columns[0].name
            advice.append(f"If '{name}' holds real groups, pass by={name!r} to read_flips.")
        if self._group_failures:
            advice.append(
                "To see how the groups differ, use lib.compare. To pool them, pass by=False to "
                "read_flips, or cluster= if they are a sample, as users or days are."
            )
        # With any other name for trials, only 1/6 suggests a die: 1/10 is also a common rate.
        may_be_rolls = self._names.flips in ("flips", "rolls", "throws")
        die_probabilities = DIE_PROBABILITIES if may_be_rolls else DIE_PROBABILITIES[:1]
        if spec.p0 and any(isclose(spec.p0, p, rel_tol=0.005) for p in die_probabilities):
            advice.append(
                "If this is a die, only one face was tested: scipy.stats.chisquare tests them all."
            )
        return tuple(advice)

    @cached_property
    def paragraph(self) -> str:
        dataset, names = self._dataset, self._names
        counts = names.format_counts(dataset.heads, dataset.flips)
        sentences = [
            f"We observed {counts}, a sample proportion of "
            f"{format_proportion(dataset.heads, dataset.flips)}.",
            sections.describe_outcome_labels(dataset, names),
        ]
        empty_cell_count = dataset.empty
        if excluded_count := empty_cell_count + dataset.skipped:
            sentences.append(f"We left out {excluded_count:,} more, as missing or skipped.")
        sentences += sections.describe_design(self.diagnostics.design, names)
        if self._is_overridden:
            sentences += self._diagnostic_text.build_sentences()
            sentences.append(f"So the verdict is '{self.verdict}': the totals alone could mislead.")
        else:
            sentences.append(verdict_text.describe_interval(self._estimate, names))
            if self.verdict is not None:
                sentences.append(verdict_text.justify_verdict(self._estimate))
            sentences += self._diagnostic_text.build_sentences()
            sentences.append(sections.describe_assumptions(self.diagnostics.design, names))
            sentences.append(self._sample_size_advice)
        return " ".join(filter(None, sentences))

    @cached_property
    def findings(self) -> tuple[ReportSection, ...]:
        spec, names = self._estimate.spec, self._names
        details = [sections.describe_data(self._dataset, names)]
        if spec.null_value is not None:
            details.append(sections.describe_decision_rule(spec, names))
        details += self._diagnostic_text.build_sections()
        if not self._is_overridden:
            details += sections.describe_inference(self._estimate, names)
        if self._sample_size_advice:
            text = self._sample_size_advice
            text += " Fix that number in advance, and judge the new counts on their own."
            text += " A wider tolerance would need fewer." if spec.limit is None else ""
            details.append(ReportSection("What would settle it", text, chapter=7))
        return tuple(details)

    @cached_property
    def figures(self) -> tuple[str, ...]:
        figures, spec, outcomes = [], self._estimate.spec, self._dataset.outcomes
        override = self.diagnostics.overriding_result
        if not self._is_overridden:
            figures.append(plots.plot_posterior(self._estimate, self._names))
        if isinstance(override, RunsResult | RepeatResult | CycleResult) and outcomes is not None:
            figures.append(plots.plot_outcomes(outcomes, self._names))
        if self._breakdown_tables:
            table, ranking_adjective = self._breakdown_tables[0], "most extreme"
            figures.append(plots.plot_intervals(table, self._names, spec, ranking_adjective))
        return tuple(figures)

    @cached_property
    def tables(self) -> tuple[pd.DataFrame, ...]:
        return tuple(build_group_table(counts, self._names) for counts in self._breakdown_tables)

    @cached_property
    def _sample_size_advice(self) -> str:
        if self.verdict != "undecided":
            return ""
        return verdict_text.describe_sample_size(self._estimate, self._names)

    @cached_property
    def _group_failures(self) -> list[GroupResult]:
        ranked_results = rank_group_results(self.diagnostics.results)
        return [result for result in ranked_results if result.status is not Status.PASSED]

    @cached_property
    def _breakdown_tables(self) -> list[pd.DataFrame]:
        """Counts and intervals for the parts of a drifting sequence, and for groups that differ."""
        override, tables = self.diagnostics.overriding_result, []
        results: list[GroupResult | DriftResult] = list(self._group_failures)
        if isinstance(override, DriftResult):
            results.insert(0, override)
        for result in results:
            table = get_labelled_counts(result, self._names)
            heads, flips = table["heads"].to_numpy(), table["flips"].to_numpy()
            variance_source = result if isinstance(result, GroupResult) else self._estimate
            effective_counts = deflate_counts(heads, flips, variance_source.design_effect)
            low, high = self._estimate.spec.compute_interval(*effective_counts)
            tables.append(table.assign(low=low, high=high))
        return tables


def report(
    data: object = None,
    *,
    heads: int | None = None,
    flips: int | None = None,
    p0: float | None = 0.5,
    tolerance: float | None = None,
    level: float = 0.95,
    prior: Beta = UNIFORM,
    at_most: float | None = None,
    at_least: float | None = None,
    names: tuple[str, str] = DEFAULT_NAMES,
    title: str | None = None,
) -> Report:
    """Test whether a coin is fair, or a rate is within a limit, and report the evidence.

    The verdict is computed from the total counts, unless diagnostics detect group differences,
    serial dependence or drift. Their false-positive rate is at most 1 in 500. Clusters, such as
    users who appear several times, widen the interval. The verdict assumes that the number of
    flips was fixed in advance.

    Args:
        data: The result of ``read_flips``, a string such as "HTTH", or a list, array or Series
            of outcomes. Give this or the two counts, never both.
        heads: The number of heads, or of whatever is being counted.
        flips: The number of flips, heads included, from 1 to 1e12.
        p0: The probability of heads that counts as fair. None gives the estimate and its
            interval, with no verdict.
        tolerance: Half the width of the region of practical equivalence (ROPE) around ``p0``. By
            default, a tenth of ``min(p0, 1 - p0)``.
        level: The confidence level of the intervals, or of a limit's one-sided bounds. It is at
            least 0.5: for a significance level of 0.05, pass 0.95.
        prior: The prior for the HDI, the Bayes factor and the confidence sequence.
        at_most: An upper limit for p to meet, instead of ``p0`` and ``tolerance``.
        at_least: A lower limit, likewise.
        names: Your own plural words for heads and flips, such as ``("defects", "parts")``.
        title: A heading for the report.

    Returns:
        A ``Report``, which renders in a notebook and prints as plain text. It has a
        ``.verdict``, an ``.interval`` and a ``.paragraph``. ``.save("report.html")`` writes a page.

    Examples:
        >>> report(heads=140, flips=250).verdict
        'undecided'
        >>> report("H" * 500 + "T" * 500).verdict
        'not independent'
        >>> report(heads=0, flips=5000, at_most=0.001, names=("defects", "parts")).summary
        'The parts indicate a rate of defects within the limit of at most 0.1%.'
        >>> report(heads=140, flips=250, p0=None).headline
        'Estimate: 56.0%'
    """
    dataset = _resolve_dataset(data, heads, flips)
    if dataset.flips == 0:
        raise ValueError("report needs some flips, and flips is 0")
    spec = AnalysisSpec(p0, tolerance, level, prior, at_most, at_least)
    return Report(dataset, spec, validate_names(names), title)


def _resolve_dataset(data: object, heads: int | None, flips: int | None) -> Flips:
    if data is None:
        if heads is None or flips is None:
            raise TypeError("report needs some flips: pass data, or both heads= and flips=")
        validation.validate_scalar(heads=heads, flips=flips)
        heads, flips = map(int, validation.validate_counts(heads, flips))
        return Flips(heads, flips)
    if heads is not None or flips is not None:
        raise TypeError("report takes data, or heads= and flips=, but not both")
    if isinstance(data, pd.DataFrame | PathLike):
        raise TypeError("data is a table or a file, so pass read_flips(data)")
    return data if isinstance(data, Flips) else parse_outcomes(data)
