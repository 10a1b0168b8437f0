"""The slide decks' consistency with the chapters, and the deck file format.

A slide starts with `name: value` settings. `given` lists its numbers that no cell computes.
`part` starts a sequence of slides on one topic.
"""

import re
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup

from teaching.practice import list_template_ids, render_variant
from tests.book.prose_numbers import (
    EXEMPT_NUMBER_PATTERN,
    EXEMPT_NUMBERS,
    extract_code_literals,
    extract_number_set,
    extract_numbers,
    extract_prose,
    get_output_text,
    rounds_to,
)
from tools.notebooks import list_notebook_paths, read_notebook
from tools.slides import references
from tools.slides.decks import SlideError, list_deck_paths, read_deck
from tools.slides.markup import render_slide
from tools.slides.questions import build_practice_question, resolve_practice_setting
from tools.slides.references import drop_excluded_slides, resolve_references

parametrize_decks = pytest.mark.parametrize(
    "deck_path", list_deck_paths(), ids=lambda path: path.stem
)


def find_unsupported_numbers(slide):
    """Return the numbers in neither the slide's `given` setting nor a cell that it references."""
    exempt = EXEMPT_NUMBERS | extract_number_set(slide.settings.get("given", ""))
    source_values = set()
    if slide.content_type == "practice":
        variant, _ = resolve_practice_setting(slide)
        source_values |= extract_number_set(" ".join([variant.statement, *variant.steps]))
    for cell in resolve_references(slide):
        source_values |= extract_number_set(extract_prose(cell))
        if cell.cell_type == "code":
            source_values |= extract_number_set(get_output_text(cell))
            source_values |= extract_code_literals(cell.source)
    slide_text = EXEMPT_NUMBER_PATTERN.sub(" ", f"{slide.text}\n{slide.notes}")
    return [
        text
        for text, value in extract_numbers(slide_text)
        if value not in exempt and not any(rounds_to(computed, value) for computed in source_values)
    ]


@pytest.fixture
def parse_slides(tmp_path):
    def parse_text(text):
        (tmp_path / "deck.md").write_text(text, encoding="utf-8")
        return read_deck(tmp_path / "deck.md")

    return parse_text


def render_to_soup(slide):
    return BeautifulSoup(render_slide(slide, start_minute=10), "html.parser")


@parametrize_decks
def test_deck_numbers_match_chapters(deck_path):
    for slide in read_deck(deck_path):
        assert find_unsupported_numbers(slide) == [], slide.location


def test_find_unsupported_numbers_reads_text_and_notes(parse_slides):
    # 4/7f830e19 is a chapter and a cell id. That cell prints the p-value 0.0664.
    text = "numbers: 4/7f830e19\ngiven: 30\n6.6%, 0.067 and 30\nNotes: z is 1.897"
    assert find_unsupported_numbers(parse_slides(text)[0]) == ["0.067", "1.897"]


@parametrize_decks
def test_slides_have_notes_and_minutes(deck_path):
    for slide in read_deck(deck_path):
        assert slide.notes and slide.minutes, slide.location


# The first notebook is the front page, not a chapter.
@pytest.mark.parametrize("notebook_path", list_notebook_paths()[1:], ids=lambda path: path.stem)
def test_render_slide_supports_every_question(parse_slides, notebook_path):
    for cell in read_notebook(notebook_path).cells:
        if match := re.match(r"\*\*Question (\d+\.\d+)", cell.source):
            page = render_to_soup(parse_slides(f"question: {match[1]}")[0])
            options = BeautifulSoup(cell.source, "html.parser").select("details")
            is_correct = ["**Yes.**" in option.get_text() for option in options]
            rendered_options = page.select(".options li")
            assert ["correct" in option["class"] for option in rendered_options] == is_correct
            correct_letter = "ABCDE"[is_correct.index(True)]
            assert page.select_one(".fragment.answer strong").string == f"{correct_letter}."


@parametrize_decks
def test_deck_consecutive_questions_have_different_correct_letters(deck_path):
    slides = [
        slide for slide in read_deck(deck_path) if slide.content_type in ("question", "practice")
    ]
    letters = [render_to_soup(slide).select_one(".correct b").string for slide in slides]
    assert len(set(letters)) >= 3, letters
    assert all(previous != letter for previous, letter in pairwise(letters)), letters


def test_practice_slide_shows_mistakes_as_options_and_hints_in_notes(parse_slides):
    # The old machine made 15 defective parts in 100, and the new one 5 in 350.
    [slide] = parse_slides("practice: 1/conditional-probability, variant 8, answer 2\nBecause.")
    page = render_to_soup(slide)
    expected = [f"{value:.3f}" for value in (15 / 450, 15 / 100, 100 / 450, 15 / 20)]
    assert [option.string for option in page.select(".options span")] == expected
    assert page.select_one(".correct b").string == "D"
    assert page.select_one(".fragment.answer").get_text().strip() == "D. Because."
    assert "B. No. That reverses the condition." in page.aside.get_text()
    assert slide.chapter_numbers == {1}


@pytest.mark.parametrize("chapter", list_template_ids())
def test_build_practice_question_supports_every_answer(chapter):
    for template_id in list_template_ids()[chapter]:
        variant = render_variant(template_id, seed=0)
        for answer in variant.answers:
            question = build_practice_question(variant, answer)
            texts = [option.text for option in question.options]
            assert len(set(texts)) == len(texts), template_id
            assert sum(option.is_correct for option in question.options) == 1, template_id
            assert "**A.**" not in question.stem
            assert texts != list("ABCD")


def test_order_setting_moves_options_with_their_feedback(parse_slides):
    slides = parse_slides("question: 12.3\n---\nquestion: 12.3\norder: CAB")
    original, reordered = map(render_to_soup, slides)
    option_a, option_b, option_c = original.select(".options span")
    assert reordered.select(".options span") == [option_c, option_a, option_b]
    assert reordered.select_one(".correct b").string == "A"
    assert "A. Yes." in reordered.aside.get_text()


def test_render_slide_includes_fragments_notes_and_part(parse_slides):
    slides = parse_slides(
        "part: Tails & <heads>\nchapter: 4\nOne\n---\nminutes: 1.5\nTwo\n\n. . .\n\nThree\n"
        "Notes: Say *this*.\n---\npart: The end\nFour\n"
    )
    page = render_to_soup(slides[1])
    assert page.select_one(".fragment").get_text().strip() == "Three"
    assert page.footer.string == "Tails & <heads> · Chapter 4"
    notes = [paragraph.get_text() for paragraph in page.aside.select("p")]
    assert notes == ["1.5 min, from minute 10 to 11.5", "Say this."]
    assert page.section["data-timing"] == "90"
    assert [slide.chapter_numbers for slide in slides] == [{4}, {4}, set()]


@pytest.mark.parametrize(
    ("setting", "expected_message"),
    [
        ("figure: 4/absent", "04-z-test.ipynb has no figure 4/absent. It has: 4/"),
        ("figure: 4/7f830e19", "has no figure 4/7f830e19"),
        ("lab: 7/absent", "has no lab 7/absent. It has: 7/coverage, 7/power"),
        ("question: 4.10", "has no question 4.10. It has: 4.1, 4.2"),
        ("numbers: 4/7f830e19, 3/absent", "03-conjugate-beta.ipynb has no cell 3/absent"),
        ("practice: 4/power", "should look like 'practice: 4/error-types, variant 3, answer 1'"),
        ("practice: 4/absent, variant 1, answer 1", "Unknown template_id '4/absent'"),
        ("practice: 4/power, variant 0, answer 1", "4/power has variants 1 to "),
        ("practice: 4/power, variant 1, answer 4", "4/power has answers 1 to 3"),
        ("question: 12.3\norder: AAB", "must be a permutation of ABC"),
        ("order: BA", "'order' needs a 'question' setting"),
        ("chapter: 13", "there is no chapter 13"),
        ("minutes: two", "should look like 'minutes: 2'"),
        ("figur: 4/b91ff8af", "'figur' is not one of the settings"),
        ("question: 4.1\nlab: 7/power", "'lab: 7/power' conflicts with an earlier setting"),
    ],
)
def test_slide_error_includes_location(parse_slides, setting, expected_message):
    with pytest.raises(SlideError, match=f"^deck.md, line 4: .*{re.escape(expected_message)}"):
        render_to_soup(parse_slides(f"# Title\n\n---\n{setting}\n")[1])


def test_drop_excluded_slides_follows_toc(parse_slides, monkeypatch):
    slides = parse_slides(
        "part: Sampling\nchapter: 6\nDropped\n---\nDropped\n---\npart: Others\nNo chapter\n---\n"
        "question: 11.1\nDropped\n---\nquestion: 1.1\nIncluded\n---\nchapter: 13\nUnknown\n"
    )
    monkeypatch.setattr(references, "get_included_chapters", lambda: {1: None})
    remaining_texts = [slide.text for slide in drop_excluded_slides(slides)]
    assert remaining_texts == ["No chapter", "Included", "Unknown"]
