"""Export a quiz for Canvas, as a QTI 1.2 zip, and for Moodle, as XML.

Each variant group holds one question with different numbers. A student gets one from each group.
"""

from html import escape
from typing import Any

import text2qti.config
import text2qti.markdown
import text2qti.qti
import text2qti.quiz

from teaching.quizzes.markup import build_renderer
from teaching.quizzes.question import RenderedQuestion
from tools.templating import render_template

# Config.load() is not called, so the user's text2qti configuration file is ignored.
CANVAS_CONFIG = text2qti.config.Config()
CANVAS_MARKDOWN = text2qti.markdown.Markdown(CANVAS_CONFIG)
# text2qti parses its input line by line, and looks for TeX even inside HTML, so escape these.
CHARACTER_REFERENCES = {ord(character): f"&#{ord(character)};" for character in "\n$\\"}


def render_canvas_math(tex: str, options: dict[str, Any]) -> str:
    return str(CANVAS_MARKDOWN.latex_to_canvas_img(tex))


def render_moodle_math(tex: str, options: dict[str, Any]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


def export_qti(title: str, variant_groups: list[list[RenderedQuestion]]) -> bytes:
    render_text = build_renderer(render_canvas_math)
    source = render_template(
        "teaching/templates/quiz-canvas.txt",
        title=title,
        variant_groups=variant_groups,
        render_text=lambda text: render_text(text).translate(CHARACTER_REFERENCES),
    )
    quiz = text2qti.quiz.Quiz(str(source), config=CANVAS_CONFIG)
    # text2qti's total counts every variant, but a student answers one from each group.
    quiz.points_possible = len(variant_groups)
    return bytes(text2qti.qti.QTI(quiz).zip_bytes())


def export_moodle_xml(title: str, variant_groups: list[list[RenderedQuestion]]) -> bytes:
    xml = render_template(
        "teaching/templates/quiz-moodle.xml",
        title=title,
        variant_groups=variant_groups,
        render_text=build_renderer(render_moodle_math),
    )
    return xml.encode()
