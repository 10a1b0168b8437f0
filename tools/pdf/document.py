"""Join the built pages into one HTML document, with contents, page headers and page references."""

import re
from pathlib import Path

from bs4 import Tag

from tools.concept_questions import list_questions
from tools.notebooks import get_included_chapters, list_page_names, read_notebook
from tools.pdf.answers import JINJA_MACROS, extract_answers, parse_html
from tools.pdf.practice import insert_problems
from tools.templating import render_template

# Pages that are useful only on a screen.
EXCLUDED_PAGE_PATTERN = re.compile(r"homework-\d+|class-flips|your-file")
# Elements that are not printed. Authors put `.on-screen` on text that does not apply on paper.
EXCLUDED_SELECTOR = (
    "a.headerlink, script, details:is(.hide, .answer), .toctree-wrapper, .on-screen, "
    ".how-to-run-note, .katex-mathml"
)
# Links that are followed by their target's page number.
NUMBERED_LINK_SELECTOR = ":is(#glossary, #which-method, #practice) a[href^='#']:not(:has(code))"


def extract_article(page: Tag, page_name: str, page_names: list[str]) -> Tag:
    """Return the page's article, with ids and links rewritten for the joined document."""
    (article,) = page.select("article.bd-article")  # the theme's main content
    for element in article.select(EXCLUDED_SELECTOR):
        element.decompose()
    for element in article.select("[id]:not(svg *)"):  # an SVG refers to its own ids
        element["id"] = f"{page_name}--{element['id']}"
    article["id"] = page_name
    for link in article.select("a[href]:not([href^=http])"):
        target, _, anchor = str(link["href"]).partition("#")
        if not target or target in (f"{name}.html" for name in page_names):
            article_id = Path(target).stem or page_name
            link["href"] = f"#{article_id}--{anchor}" if anchor else f"#{article_id}"
        else:
            link.unwrap()  # a download or an excluded page
    for link in article.select(NUMBERED_LINK_SELECTOR):
        anchor = str(link["href"]).removeprefix("#")
        page_number_html = JINJA_MACROS.page_suffix(anchor)
        link.insert_after(parse_html(page_number_html))
    for details in article.select("details"):
        details["open"] = ""
    return article


def build_document(html_directory: Path) -> str:
    """Return the book as one HTML document, with placeholders for the page numbers."""
    if not html_directory.is_dir():
        raise SystemExit("The PDF is printed from the built book. Run `make book` first.")
    names = [name for name in list_page_names() if not EXCLUDED_PAGE_PATTERN.fullmatch(name)]
    articles, titles, stylesheets = {}, {}, []
    for name in names:
        html = (html_directory / f"{name}.html").read_text("utf-8")
        page = parse_html(insert_problems(html) if name == "practice" else html)
        stylesheets += [link["href"] for link in page.select("link[rel=stylesheet]")]
        articles[name] = extract_article(page, name, names)
        titles[name] = articles[name].select("h1")[0].get_text()
    chapter_paths = get_included_chapters().values()
    questions = {path.stem: list_questions(read_notebook(path)) for path in chapter_paths}
    answers = {name: extract_answers(articles[name], questions.get(name, [])) for name in names}
    return render_template(
        "tools/pdf/document.html",
        answers=answers,
        articles=map(str, articles.values()),
        titles=titles | {"answers": "Answers and solutions"},
        stylesheets=stylesheets,
        ord=ord,  # The template writes the titles as CSS code point escapes.
    )
