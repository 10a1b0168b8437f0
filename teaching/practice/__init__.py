"""Load the practice problem templates, and their variants (seeded instances)."""

from functools import cache

from teaching.bank import CONTENT_DIRECTORY, load_content
from teaching.practice.problem import ProblemTemplate, Variant


@cache
def load_templates(chapter: int) -> dict[str, ProblemTemplate]:
    """Return the templates of `chapter`, keyed by their ids: "<chapter>/<slug>"."""
    path = CONTENT_DIRECTORY / "practice" / f"chapter{chapter:02}.py"
    templates = load_content(path, "TEMPLATES")
    templates_by_id = {f"{chapter}/{template.slug}": template for template in templates}
    if len(templates_by_id) < len(templates):
        raise ValueError(f"Two templates in {path.name} have the same slug.")
    return templates_by_id


def list_template_ids() -> dict[int, list[str]]:
    """Map the number of each chapter that has practice problems to the ids of its templates."""
    paths = sorted(CONTENT_DIRECTORY.glob("practice/chapter*.py"))
    chapters = [int(path.stem.removeprefix("chapter")) for path in paths]
    return {chapter: list(load_templates(chapter)) for chapter in chapters}


def get_template(template_id: str) -> ProblemTemplate:
    template_ids = list_template_ids()
    for chapter, chapter_ids in template_ids.items():
        if template_id in chapter_ids:
            return load_templates(chapter)[template_id]
    raise ValueError(f"Unknown template_id {template_id!r}. The ids by chapter are {template_ids}.")


def render_variant(template_id: str, seed: int) -> Variant:
    """Return a variant of a template. Consecutive seeds give different variants."""
    variants = get_template(template_id).variants
    return variants[seed % len(variants)]
