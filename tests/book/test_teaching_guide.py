"""The teaching guide's consistency with the slide decks, the chapters and lib."""

import re
from itertools import groupby

import numpy as np
import pytest
from scipy.stats import binom

import lib
from tools.notebooks import CHAPTERS_DIRECTORY, list_notebook_paths
from tools.slides.decks import DECKS_DIRECTORY, read_deck

GUIDE_TEXT = (CHAPTERS_DIRECTORY / "teaching-guide.md").read_text(encoding="utf-8")


def test_lesson_plans_total_75_minutes():
    plans = re.findall(r"^\| Minutes .+\n.+\n((?:\|.+\n)+)", GUIDE_TEXT, re.MULTILINE)
    minutes = [re.findall(r"^\| (\d+) ", plan, re.MULTILINE) for plan in plans]
    assert [sum(map(int, plan)) for plan in minutes] == [75] * 7


@pytest.mark.parametrize("class_number", range(1, 7))
def test_deck_matches_lesson_plan(class_number):
    # A part is one topic: a row of the plan, and consecutive slides of the deck.
    plan = GUIDE_TEXT.split(f"### Class {class_number}:")[1].split("\n##")[0]
    guide_parts, deck_parts = [], []
    for minutes, name, details in re.findall(r"^\| (\d+) \| \*\*(.+?)\*\*(.*)", plan, re.MULTILINE):
        questions = re.findall(r"\d+\.\d+", details.partition("Question")[2])
        practice_count = details.lower().count("vote on ")
        guide_parts.append((name.rstrip("."), int(minutes), questions, practice_count))
    deck = read_deck(DECKS_DIRECTORY / f"class-{class_number}.md")
    for name, part in groupby(deck, lambda slide: slide.settings["part"]):
        slides = list(part)
        questions = [
            slide.settings["question"] for slide in slides if slide.content_type == "question"
        ]
        practice_count = sum(slide.content_type == "practice" for slide in slides)
        minutes = sum(slide.minutes for slide in slides)
        deck_parts.append((name, minutes, questions, practice_count))
    assert guide_parts == deck_parts


@pytest.mark.parametrize("heading", ["Exercise", "Question"])
def test_assigned_problems_exist(heading):
    book_text = "".join(path.read_text(encoding="utf-8") for path in list_notebook_paths())
    list_pattern = rf"(?i){heading}s? ((?:\d+\.\d+(?:, | and |\. For a challenge, )?)+)"
    numbers = set(re.findall(r"\d+\.\d+", " ".join(re.findall(list_pattern, GUIDE_TEXT))))
    assert numbers
    assert numbers <= set(re.findall(rf"{heading} (\d+\.\d+)", book_text))


@pytest.mark.parametrize("total_row", ["", "Total,75,150\n"])
def test_completed_class_csv_template_loads(tmp_path, total_row):
    header, *blank_rows = (
        (CHAPTERS_DIRECTORY / "class-tally.csv").read_text().splitlines(keepends=True)
    )
    example = re.search(r"```text\n(.+?)```", GUIDE_TEXT, re.DOTALL).group(1)
    assert example.startswith(header)
    csv_path = tmp_path / "class-tally.csv"
    csv_path.write_text(example + "".join(blank_rows) + total_row)
    sample = lib.read_flips(csv_path)
    assert (sample.heads, sample.flips) == (27 + 22 + 26, 150)


@pytest.mark.parametrize(
    ("flips", "template"),
    [(1500, '"fair" {:.0%} of'), (1000, "it is {:.0%},"), (6000, "still only {:.0%},")],
)
def test_quoted_probabilities_match_binomial(flips, template):
    heads = np.arange(flips + 1)
    probability = binom.pmf(heads, flips, 0.5)[lib.verdict(heads, flips) == "fair"].sum()
    assert template.format(probability) in GUIDE_TEXT
