"""Page checks. Each `find_*` function returns the defects of one type on an open page."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from tests.browser.book import BOOK_DIRECTORY, parse_page

GET_PROSE_SCRIPT = """() => {
    const copy = document.querySelector('main').cloneNode(true);
    copy.querySelectorAll('pre, code, script, style, .katex, .cm-editor')
        .forEach(element => element.remove());
    return copy.textContent;
}"""
RAW_MARKUP_PATTERN = re.compile(
    r"\$[^$\s][^$\n]*\$|\$\$|\\[(\[]|\\[a-z]{2,}"  # maths
    r"|```|:::|\{[a-z:-]+\}`|^\s*\.\. [a-z-]+::|:[a-z]+:`"  # directives and roles
    r"|\]\([^)\s]+\)|\*\*\w|</?(?:details|summary)",  # Markdown and HTML
    re.MULTILINE,
)

# The theme clips the article's overflow, so the page's scroll width does not detect it.
FIND_OVERFLOW_SCRIPT = """() => {
    const width = document.documentElement.clientWidth;
    const isScrollable = element => element && element.tagName !== 'ARTICLE'
        && (/auto|scroll/.test(getComputedStyle(element).overflowX)
            || isScrollable(element.parentElement));
    const overflowing = [...document.querySelectorAll('article *:not(svg *, .katex *)')].filter(
        element => element.getBoundingClientRect().right > width + 1
            && !isScrollable(element.parentElement));
    const page = document.documentElement.scrollWidth > width ? ['the page'] : [];
    return [...page, ...overflowing.map(element => element.outerHTML.slice(0, 120))];
}"""


def url_to_path(url):
    return Path(url2pathname(urlsplit(url).path))


def find_broken_links(page):
    """Return the internal links that have no target. External links are not followed."""

    def is_valid(url):
        target, anchor = url_to_path(url), unquote(urlsplit(url).fragment)
        if anchor not in ("", "/") and target == url_to_path(page.url):  # may be added by a script
            return page.evaluate("id => document.getElementById(id) !== null", anchor)
        exists = target.is_file() and target.is_relative_to(BOOK_DIRECTORY)
        # "#/" is reveal.js's name for a deck's first slide.
        return exists and (anchor in ("", "/") or parse_page(target).find(id=anchor))

    links = set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"))
    return sorted(url for url in links if not url.startswith("https://") and not is_valid(url))


def find_broken_images(page):
    script = """images => images
        .filter(image => !image.naturalWidth).map(image => image.src.slice(0, 200))"""
    return page.eval_on_selector_all("img", script)


def find_unrendered_maths(page):
    return page.locator(".math:not(:has(.katex))").all_text_contents()


def find_raw_markup(page):
    return RAW_MARKUP_PATTERN.findall(page.evaluate(GET_PROSE_SCRIPT))


def find_overflowing_elements(page):
    return page.evaluate(FIND_OVERFLOW_SCRIPT)
