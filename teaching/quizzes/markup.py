"""Convert quiz text to HTML. The printed, Canvas and Moodle formats share one parser."""

import re
from collections.abc import Callable
from inspect import cleandoc
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

MULTIPLICATION_PATTERN = re.compile(r"(?<=[\w)\]])\*+(?=[\w(\[])")
# Plain text such as "# heads", "> 0.5" or "E[X](1 - p)" would match these rules.
DISABLED_RULES = ["heading", "lheading", "blockquote", "code", "link", "image", "reference"]


def parse_multiplication(state: StateInline, silent: bool) -> bool:
    """Consume asterisks between operands as text. CommonMark renders 2*3*4 as 234."""
    match = MULTIPLICATION_PATTERN.match(state.src, state.pos)
    if not match:
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def build_renderer(
    render_math: Callable[[str, dict[str, Any]], str] | None = None,
) -> Callable[[str], str]:
    """Return a function from Markdown to HTML. `render_math` defaults to escaping the TeX."""
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(DISABLED_RULES)
    # A dollar sign next to a space or digit may not delimit TeX, so that "$5 or $10" is text.
    parser.use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=render_math,
    )
    parser.inline.ruler.before("emphasis", "multiplication", parse_multiplication)

    def render_text(text: str) -> str:
        # A single line is never a block, so an option such as "- 3" is not a list.
        text = cleandoc(text)
        return parser.render(text) if "\n" in text else parser.renderInline(text)

    return render_text
