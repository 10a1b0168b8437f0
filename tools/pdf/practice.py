"""Replace the practice page's controls with one problem from each problem template."""

from teaching.practice import render_variant
from tools.maths import typeset_math
from tools.pdf.answers import JINJA_MACROS, parse_html
from tools.practice.markup import serialize_variant


def insert_problems(html: str) -> str:
    """Return the built page with a problem per template, its answers in a `details.solution`."""
    page = parse_html(html)
    # This selector's `template` is the HTML element.
    for element in page.select("article section section:not([id^=chapter-]), template"):
        element.decompose()
    for template_list in page.select("article ul:has([data-template-id])"):
        for number, list_item in enumerate(template_list.select("li"), 1):
            button, link = list_item.select("[data-template-id], a")
            template_id = str(button["data-template-id"])
            chapter = template_id.partition("/")[0]
            variant = serialize_variant(render_variant(template_id, seed=0))
            # JINJA_MACROS has the Jinja2 macros in tools/pdf/macros.html.
            problem = JINJA_MACROS.practice_problem(f"{chapter}.{number}", button, link, variant)
            template_list.insert_before(parse_html(problem))
        template_list.decompose()
    return typeset_math(str(page))
