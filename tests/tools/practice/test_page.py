"""The practice page's source, and the markup of each problem template's variants (instances)."""

import re

import pytest

from teaching.practice import list_template_ids, load_templates
from tools import practice
from tools.maths import FORMULA_PATTERN, typeset_math
from tools.notebooks import CHAPTERS_DIRECTORY, get_included_chapters, read_markdown
from tools.practice.markup import serialize_variant

PAGE_MARKDOWN = read_markdown(CHAPTERS_DIRECTORY / "practice.md")
MIN_TEMPLATE_COUNTS = dict.fromkeys(range(1, 6), 6) | dict.fromkeys(range(7, 11), 3)
MAX_SCRIPT_BYTES = 500_000  # for the JavaScript file that holds one template's variants


def list_chapter_headings(markdown):
    return [int(number) for number in re.findall(r"^## Chapter (\d+)$", markdown, re.MULTILINE)]


def test_page_has_section_and_enough_templates_for_each_chapter():
    assert list_chapter_headings(PAGE_MARKDOWN) == list(list_template_ids())
    for chapter, min_count in MIN_TEMPLATE_COUNTS.items():
        assert len(list_template_ids()[chapter]) >= min_count


@pytest.mark.parametrize("chapter", practice.list_included_template_ids())
def test_templates_name_existing_sections(chapter):
    markdown = read_markdown(get_included_chapters()[chapter])
    headings = re.findall(r"^#{2,3} (.+)$", markdown, re.MULTILINE)
    assert {template.section for template in load_templates(chapter).values()} <= set(headings)


@pytest.mark.parametrize("chapter", list_template_ids())
def test_variants_have_valid_markup(chapter):
    fragments = set()
    for template in load_templates(chapter).values():
        for variant in map(serialize_variant, template.variants):
            fragments |= {variant["statement"], *variant["steps"]}
            for answer in variant["answers"]:
                fragments |= {answer["label"], *(hint for hint, _ in answer["mistakes"])}
    html = "".join(fragments)
    # No dollar sign or backslash remains outside a formula. A failure shows it in context.
    assert re.findall(r".{0,40}[$\\].{0,40}", FORMULA_PATTERN.sub("", html)) == []
    # Formulas that differ only in their digits are equally valid.
    formulas = {re.sub(r"\d+", "1", match[0]): match[0] for match in FORMULA_PATTERN.finditer(html)}
    assert typeset_math("".join(formulas.values())).count('class="katex"') == len(formulas)


def test_excluded_chapter_has_no_section_or_variants(monkeypatch, tmp_path):
    chapters = {number: path for number, path in get_included_chapters().items() if number != 4}
    monkeypatch.setattr(practice, "get_included_chapters", lambda: chapters)
    expected_chapters = [number for number in list_template_ids() if number in chapters]
    assert list_chapter_headings(practice.expand_sections(PAGE_MARKDOWN)) == expected_chapters
    practice.write_variants(tmp_path)
    assert {int(path.name.split("-")[0]) for path in tmp_path.iterdir()} == set(expected_chapters)
    assert max(path.stat().st_size for path in tmp_path.iterdir()) < MAX_SCRIPT_BYTES
