"""Parse a deck, the Markdown file of one presentation, into slides.

A slide starts with `name: value` settings, which docs/user/slides.md describes. A part is a run of
slides on one topic; its `part` and `chapter` settings apply until the next part starts.
"""

import re
from dataclasses import dataclass
from pathlib import Path

DECKS_DIRECTORY = Path(__file__).parents[2] / "teaching" / "content" / "slides"
CELL_PATTERN = r"\d+/[\w-]+"  # chapter number/cell id
# Each setting's pattern, and an example for the error message.
SETTING_FORMATS = {
    "part": (r".+", "The bag of coins"),
    "chapter": (r"\d+", "4"),
    "minutes": (r"\d+(\.\d+)?", "2"),
    "label": (r".+", "In pairs"),  # text above the heading
    "figure": (CELL_PATTERN, "4/b91ff8af"),
    "lab": (r"\d+/\w+", "7/power"),
    "question": (r"\d+\.\d+", "4.1"),
    "order": (r"[A-Z]+", "CAB"),  # the order of the question's options, by letter
    "practice": (r"\d+/[\w-]+, *variant \d+, *answer \d+", "4/error-types, variant 3, answer 1"),
    # The source cells of the slide's numbers.
    "numbers": (rf"{CELL_PATTERN}(, *{CELL_PATTERN})*", "4/7f830e19, 4/fad6e673"),
    "given": (r".+", "50, 1,500"),  # the slide's numbers that no cell computes
}
# Settings that embed a notebook cell's content in the slide. A lab is an interactive chart.
CELL_SETTINGS = ["figure", "lab", "question"]
EMBED_SETTINGS = [*CELL_SETTINGS, "practice"]


class SlideError(Exception):
    """An error in a deck. The message gives its location."""


@dataclass(frozen=True)
class Slide:
    location: str  # file name and line number
    settings: dict[str, str]
    text: str
    notes: str

    @property
    def minutes(self) -> float:
        return float(self.settings.get("minutes", 0))

    @property
    def content_type(self) -> str:
        """The slide's setting among EMBED_SETTINGS, or "text" if there is none."""
        return next((name for name in EMBED_SETTINGS if name in self.settings), "text")

    @property
    def cell_references(self) -> list[tuple[str, str]]:
        """The (setting, reference) pair of each notebook cell that the slide refers to."""
        return [
            (setting, reference.strip())
            for setting in [*CELL_SETTINGS, "numbers"]
            if setting in self.settings
            for reference in self.settings[setting].split(",")
        ]

    @property
    def chapter_numbers(self) -> set[int]:
        chapters = {parse_chapter_number(reference) for _, reference in self.cell_references}
        if "chapter" in self.settings:
            chapters.add(int(self.settings["chapter"]))
        if self.content_type == "practice":
            chapters.add(parse_chapter_number(self.settings["practice"]))
        return chapters


def parse_chapter_number(reference: str) -> int:
    return int(re.split(r"[/.]", reference)[0])


def list_deck_paths() -> list[Path]:
    return sorted(DECKS_DIRECTORY.glob("*.md"))


def read_deck(path: Path) -> list[Slide]:
    slides: list[Slide] = []
    line_number = 1
    part_settings = {"part": ""}
    for source in re.split(r"^--- *\n", path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE):
        if source.strip():
            slide = _parse_slide(source, f"{path.name}, line {line_number}", part_settings)
            if slide.settings["part"] != part_settings["part"]:
                inherited_names = slide.settings.keys() & {"part", "chapter"}
                part_settings = {name: slide.settings[name] for name in inherited_names}
            slides.append(slide)
        line_number += source.count("\n") + 1
    return slides


def _parse_slide(source: str, location: str, part_settings: dict[str, str]) -> Slide:
    """Parse settings, text and notes. A slide with no `part` setting inherits `part_settings`."""
    lines = source.strip().split("\n")
    settings: dict[str, str] = {}
    while lines and (match := re.fullmatch(r"([a-z]+): *(.*?) *", lines[0])):
        name, value = match.groups()
        if name not in SETTING_FORMATS:
            message = f"'{name}' is not one of the settings {list(SETTING_FORMATS)}."
            raise SlideError(f"{location}: {message}")
        pattern, example = SETTING_FORMATS[name]
        if not re.fullmatch(pattern, value):
            raise SlideError(f"{location}: '{lines[0]}' should look like '{name}: {example}'.")
        if name in settings or (name in EMBED_SETTINGS and settings.keys() & EMBED_SETTINGS):
            message = f"'{lines[0]}' conflicts with an earlier setting. Start a new slide with ---."
            raise SlideError(f"{location}: {message}")
        settings[name] = value
        del lines[0]
    if "order" in settings and "question" not in settings:
        raise SlideError(f"{location}: 'order' needs a 'question' setting.")
    text, _, notes = "\n".join(["", *lines]).partition("\nNotes:")
    inherited = {} if "part" in settings else part_settings
    return Slide(location, inherited | settings, text.strip(), notes.strip())
