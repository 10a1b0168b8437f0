"""Render slide decks as reveal.js pages that need no server and no network."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image

from tools.concept_questions import parse_question
from tools.javascript import bundle_assets
from tools.labs import write_assets
from tools.labs.markup import render_lab
from tools.maths import typeset_math, write_katex_style
from tools.notebooks import ROOT, get_alt_text
from tools.slides.decks import Slide, SlideError, list_deck_paths, read_deck
from tools.slides.questions import (
    build_practice_question,
    reorder_options,
    resolve_practice_setting,
)
from tools.slides.references import drop_excluded_slides, find_stored_output, resolve_references
from tools.templating import render_template

DECK_ASSET_PATHS = [Path(__file__).with_name(name) for name in ("deck.js", "deck.css")]
# A fragment is a part of a slide that reveal.js shows on the next click.
FRAGMENT_SEPARATOR = re.compile(r"^\. \. \. *$", re.MULTILINE)
# Above this aspect ratio the caption goes under the figure; otherwise beside it.
WIDE_ASPECT_RATIO = 1.45
# Less than in the book, so that a lab (interactive chart) fits after deck.css zooms it.
LAB_HEIGHT_PIXELS = 195
MARKDOWN = (
    MarkdownIt("commonmark", {"typographer": True})
    .enable(["table", "smartquotes"])
    .use(dollarmath_plugin, allow_space=False, allow_digits=False)
)


def render_slide(slide: Slide, start_minute: float) -> str:
    """Return the HTML of `slide`, which is scheduled `start_minute` minutes into the class."""
    cells = resolve_references(slide)
    context: dict[str, Any] = {}
    if slide.content_type == "figure":
        png_base64 = find_stored_output(cells[0], "figure").strip()
        width, height = Image.open(BytesIO(b64decode(png_base64))).size
        context["png_base64"] = png_base64
        context["is_wide"] = width / height > WIDE_ASPECT_RATIO
        context["alt_text"] = get_alt_text(cells[0])
    elif slide.content_type == "lab":
        lab = find_stored_output(cells[0], "lab")
        context["lab_html"] = render_lab({**lab, "height": LAB_HEIGHT_PIXELS})
    elif slide.content_type == "question" and (question := parse_question(cells[0].source)):
        context["question"] = reorder_options(question, slide)
    elif slide.content_type == "practice":
        # The slide's `practice:` line selects a seeded problem and one of its answers.
        variant, answer = resolve_practice_setting(slide)
        context["question"] = build_practice_question(variant, answer)
        context["solution_steps"] = variant.steps
    return render_template(
        "tools/slides/slide.html",
        slide=slide,
        start_minute=start_minute,
        fragments=FRAGMENT_SEPARATOR.split(slide.text),
        render_markdown=lambda text: Markup(MARKDOWN.render(text)),
        render_inline_markdown=MARKDOWN.renderInline,
        **context,
    )


def render_deck(path: Path) -> str:
    slides = drop_excluded_slides(read_deck(path))  # Excluded: its chapter is not in _toc.yml.
    start_minutes = accumulate((slide.minutes for slide in slides), initial=0.0)
    slides_html = "".join(map(render_slide, slides, start_minutes))
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    for name in ("title", "author"):
        slides_html = slides_html.replace(f"{{{name}}}", escape(config.get(name, "")))
    try:
        slides_html = typeset_math(slides_html)
    except ValueError as error:
        raise SlideError(f"{path.name}: {error}") from None
    heading = re.search(r"^# (.*)", "\n".join(slide.text for slide in slides), re.MULTILINE)
    title = heading[1] if heading else path.stem
    return render_template("tools/slides/deck.html", title=title, slides_html=slides_html)


def write_decks(output_directory: Path) -> None:
    html_by_filename = {f"{path.stem}.html": render_deck(path) for path in list_deck_paths()}
    write_assets(output_directory / "assets")
    write_katex_style(output_directory / "assets")
    bundle_assets(DECK_ASSET_PATHS, output_directory / "assets")
    for filename, html in html_by_filename.items():
        (output_directory / filename).write_text(html, encoding="utf-8")
