"""Call `report` or `compare` with the settings in the form, whose fields upload_form.html has."""

from fractions import Fraction
from typing import Any

from lib import compare, report
from lib.reading.flips import Flips
from lib.reporting.document import Document


def get_group_names(sample: Flips) -> list[str]:
    """Return the labels of the groups, or [] if each row is its own: those may be a time series."""
    observations = sample.observations
    if observations is None or observations.group is None or observations.is_grouped_by_row:
        return []
    return list(observations.group.labels) if len(observations.group.labels) > 1 else []


def get_default_analysis_type(sample: Flips, outcome_names: tuple[str, str]) -> str:
    """Return the type to use until the user selects one. Only coin flips are tested against 50%."""
    if get_group_names(sample):
        return "compare"
    _, flips_name = outcome_names  # The display names of heads and flips.
    return "expected_rate" if flips_name == "flips" else "estimate"


def run_analysis(
    sample: Flips, outcome_names: tuple[str, str], analysis_type: str, form: dict[str, Any]
) -> Document:
    options: dict[str, Any] = {
        "level": parse_proportion(form["confidence_level"], "The level"),
        "names": outcome_names,
        "title": form["title"].strip() or None,
    }
    if options["level"] < 0.5:
        raise ValueError("The confidence level must be 50% or more. The usual level is 95%.")
    if analysis_type == "compare":
        if form.get("baseline") in get_group_names(sample):
            options["baseline"] = form["baseline"]
        return compare(sample, best=form["preferred_direction"] or None, **options)
    if analysis_type == "estimate":
        options["p0"] = None
    elif analysis_type == "expected_rate":
        options["p0"] = parse_proportion(form["expected_rate"], "The expected rate")
        if form["tolerance"].strip():
            options["tolerance"] = parse_proportion(form["tolerance"], "The tolerance")
    else:  # "at_most" or "at_least"
        options[analysis_type] = parse_proportion(form["limit"], "The limit")
    return report(sample, **options)


def parse_proportion(text: str, field_label: str) -> float:
    """Return a percentage, or a fraction such as 1/6, as a proportion."""
    number_text = text.replace(" ", "").replace(",", ".")
    is_fraction = "/" in number_text and "%" not in number_text
    try:
        proportion = float(Fraction(number_text.removesuffix("%")) / (1 if is_fraction else 100))
    except (ValueError, ArithmeticError):
        proportion = 0
    if not 0 < proportion < 1:
        raise ValueError(
            f"{field_label} must be a percentage between 0 and 100, or a fraction like 1/6."
        )
    # A bare number below 1 is ambiguous: the form reads 0.5 as 0.5%, but the user may mean 50%.
    if proportion < 0.01 and not is_fraction and "%" not in number_text:
        alternatives = f"{proportion * 100:g}% or {proportion * 1e4:g}%"
        raise ValueError(f"{field_label} could be {alternatives}. Write the % sign.")
    return proportion
