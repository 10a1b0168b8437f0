"""The sections of a report's details: data, study design, decision rule and estimates.

``spec.null_value`` is the one-sided ``limit`` (``at_most`` or ``at_least``), or else ``p0``.
``spec.accepted_range`` is the values of p that meet the limit, or else the ROPE around ``p0``.
``spec.thresholds`` is the limit, or else ``p0`` and the ROPE's bounds.
``names`` has the user's nouns for heads and flips, and ``p_name`` for p, such as 'rate of defects'.
"""

from math import exp, log

from lib.reading.flips import Flips
from lib.reporting.document import ReportSection
from lib.reporting.formatting import (
    OutcomeNames,
    format_as_percent,
    format_beta,
    format_interval,
    format_labels,
    format_list,
    format_p0_or_limit,
    format_probability,
    format_proportion,
    format_pvalue,
    format_region,
    format_rope,
    format_significant,
    format_threshold,
)
from lib.stats.bayes_factor import log_bayes_factor
from lib.stats.beta import MIN_SHAPE, UNIFORM, Beta
from lib.stats.estimation import AnalysisSpec, Estimate, Region
from lib.stats.hypothesis_tests import exact_test, z_test
from lib.stats.sequential import confidence_sequence
from lib.stats.study_design import StudyDesign
from lib.validation import MAX_COUNT

# The smaller shape parameter of each Beta that the Bayes factor uses as its alternative hypothesis.
ALTERNATIVE_SHAPES = (1, 20, 1000)
MIN_EXPECTED_COUNT_FOR_Z_TEST = 10


def describe_data(dataset: Flips, names: OutcomeNames) -> ReportSection:
    source = f", from {dataset.source}" if dataset.source else ""
    counts = f"{names.format_counts(dataset.heads, dataset.flips)}{source}."
    return ReportSection("Data", " ".join([counts, *dataset.notes]), chapter=12)


def describe_outcome_labels(dataset: Flips, names: OutcomeNames) -> str:
    """Return the sentence that says which labels were counted as heads, if that is not obvious."""
    heads_text, tails_text = (
        format_list([f"'{label}'" if label else "empty cells" for label in labels])
        for labels in (dataset.heads_labels, dataset.tails_labels)
    )
    # A label is obvious if it is `names.heads` or its initial, or if `names.heads` contains it in
    # typographic quotes, as the names from the site's file upload page do.
    heads_name = names.heads.casefold()
    if dataset.heads_labels and all(
        label.casefold() in (heads_name, heads_name[0]) or f"{label}”" in names.heads
        for label in dataset.heads_labels
    ):
        return ""
    if not heads_text:
        return f"We counted everything but {tails_text} as {names.heads}." if tails_text else ""
    tails_clause = f", and {tails_text} as the rest" if tails_text else ""
    return f"We counted {heads_text} as {names.heads}{tails_clause}."


def describe_design(design: StudyDesign, names: OutcomeNames) -> list[str]:
    """Return the sentences that name the design, and the columns that showed it."""
    sentences = []
    if design.pair_factor:
        sentences.append(f"The {names.flips} are paired by '{design.pair_factor.name}'.")
    if design.cluster_factor and design.cluster_model:
        sentences.append(
            f"The {names.flips} are clustered by '{design.cluster_factor.name}' "
            f"({design.cluster_model.table.level_count:,} clusters)."
        )
    if strata_text := format_labels(factor.name for factor in design.strata):
        sentences.append(
            f"The groups are unbalanced in {strata_text}, so we compared within strata."
        )
    if derived_columns_text := format_labels(factor.name for factor in design.derived_factors):
        sentences.append(
            f"We ignored {derived_columns_text}, whose values may follow from the outcome."
        )
    return sentences


def describe_assumptions(design: StudyDesign, names: OutcomeNames) -> str:
    units = "clusters" if design.cluster_factor else "pairs" if design.pair_factor else names.flips
    return f"We assume independent {units}, their number fixed in advance."


def describe_decision_rule(spec: AnalysisSpec, names: OutcomeNames) -> ReportSection:
    if spec.p0 is None or spec.limit is not None:
        text = (
            f"The {names.p_name} should be {format_p0_or_limit(spec)}. To meet that limit or to "
            "fail it, both one-sided bounds must lie on the same side of it."
        )
        return ReportSection("Limit", text, chapter=12)
    low, high = spec.accepted_range
    margin = format_significant(100 * max(spec.p0 - low, high - spec.p0), digits=3)
    text = (
        f"{margin} percentage point{'' if margin == '1' else 's'} either side of "
        f"{format_p0_or_limit(spec)}, so the region of practical equivalence (ROPE) is "
        f"{format_rope(spec)}. For a verdict, the HDI and the confidence interval must be both "
        f"inside it or both outside it, after a number of {names.flips} fixed in advance."
    )
    return ReportSection("Tolerance", text, chapter=5)


def describe_inference(estimate: Estimate, names: OutcomeNames) -> list[ReportSection]:
    """Return the sections that assume the binomial model. Clustered data get only the intervals."""
    spec = estimate.spec
    sections = [_describe_posterior(estimate, names), _describe_interval(estimate)]
    if estimate.design_effect > 1:
        return sections
    if spec.null_value is not None:
        sections.append(_describe_tests(estimate, spec.null_value))
        if spec.limit is None:
            sections.append(_describe_bayes_factors(estimate, spec.null_value))
    return [*sections, _describe_confidence_sequence(estimate)]


def _describe_posterior(estimate: Estimate, names: OutcomeNames) -> ReportSection:
    spec = estimate.spec
    text = (
        f"The sample proportion of {names.heads} is "
        f"{format_proportion(estimate.heads, estimate.flips)}. From a {format_beta(spec.prior)} "
        f"prior, the {format_as_percent(spec.level)} HDI for the {names.p_name} is "
        f"{format_interval(*estimate.hdi, spec.thresholds)}"
    )
    if spec.null_value is not None:
        probability = float(estimate.posterior.prob_between(*spec.accepted_range))
        text += (
            f", and the posterior probability that it is {format_region(spec, Region.INSIDE)} is "
            f"{format_probability(probability)}"
        )
    return ReportSection("Estimate", f"{text}.", chapter=3)


def _describe_interval(estimate: Estimate) -> ReportSection:
    spec = estimate.spec
    method, level = get_interval_method(estimate), format_as_percent(spec.level)
    interval = format_interval(*estimate.interval, spec.thresholds)
    if spec.limit is None:
        text = f"The {method} {level} interval, which uses no prior, is {interval}."
    else:
        text = f"The {method} one-sided {level} bounds, which use no prior, span {interval}."
    return ReportSection("Confidence interval", text, chapter=7)


def get_interval_method(estimate: Estimate) -> str:
    return "cluster-adjusted" if estimate.design_effect > 1 else "exact"


def _describe_tests(estimate: Estimate, p0: float) -> ReportSection:
    heads, flips = estimate.heads, estimate.flips
    if estimate.spec.limit is None:
        alternative, sides = "two-sided", "two-sided"
    elif heads < flips * p0:
        alternative, sides = "less", "one-sided, for a lower value"
    else:
        alternative, sides = "greater", "one-sided, for a higher value"
    exact_pvalue = float(exact_test(heads, flips, p0, alternative).pvalue)
    z_pvalue = float(z_test(heads, flips, p0, alternative).pvalue)
    text = (
        f"Against a null hypothesis of exactly {format_threshold(estimate.spec, p0)}, {sides}: "
        f"exact binomial test {format_pvalue(exact_pvalue)}, z-test {format_pvalue(z_pvalue)}."
    )
    if flips * min(p0, 1 - p0) < MIN_EXPECTED_COUNT_FOR_Z_TEST:
        text += " With so few of one outcome expected, only the exact test is reliable."
    return ReportSection("P-values", text, chapter=4)


def _describe_bayes_factors(estimate: Estimate, p0: float) -> ReportSection:
    """Describe the Bayes factor under three alternative hypotheses, from diffuse to concentrated.

    Each has the mean ``p0``, since a uniform alternative is implausible for a p0 such as 0.001. A
    non-uniform prior from the user replaces the first.
    """
    concentrations = [min(shape / min(p0, 1 - p0), MAX_COUNT) for shape in ALTERNATIVE_SHAPES]
    priors = [
        Beta(max(concentration * p0, MIN_SHAPE), max(concentration * (1 - p0), MIN_SHAPE))
        for concentration in concentrations
    ]
    if estimate.spec.prior != UNIFORM:
        priors[0] = estimate.spec.prior
    counts = estimate.heads, estimate.flips
    log_factors = [float(log_bayes_factor(*counts, p0, prior)) for prior in priors]
    odds, prior_names = list(map(_format_odds, log_factors)), list(map(format_beta, priors))
    text = (
        f"{odds[0].capitalize()} with {prior_names[0]} as the alternative hypothesis, where fair "
        f"means exactly {format_p0_or_limit(estimate.spec)}. With {prior_names[1]} it is "
        f"{odds[1]}, and with {prior_names[2]} {odds[2]}."
    )
    # A factor within 5% of 1 is printed as even odds.
    if min(log_factors) < -log(1.05) and max(log_factors) > log(1.05):
        text += " So the hypothesis that it favours depends on the prior."
    return ReportSection("Bayes factor", text, chapter=5)


def _format_odds(log_factor: float) -> str:
    """Return a Bayes factor as odds for the hypothesis that it favours."""
    hypothesis = "bias" if log_factor > 0 else "fair"
    if abs(log_factor) >= log(995_000):  # Two significant digits round this to a million.
        return f"a million or more to 1 for {hypothesis}"
    ratio = float(format_significant(exp(abs(log_factor)), digits=2))
    return "about even" if ratio == 1 else f"{ratio:,g} to 1 for {hypothesis}"


def _describe_confidence_sequence(estimate: Estimate) -> ReportSection:
    spec = estimate.spec
    low, high = confidence_sequence(estimate.heads, estimate.flips, spec.level, spec.prior)
    text = (
        "If the results influenced when you stopped, the interval above is not valid, nor is a "
        f"verdict. Quote the {format_as_percent(spec.level)} confidence sequence: "
        f"{format_interval(float(low), float(high), spec.thresholds)}."
    )
    return ReportSection("Optional stopping", text, chapter=8)
