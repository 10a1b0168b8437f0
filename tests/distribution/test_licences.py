"""Every script, style sheet, font and package in the built site has its licence notice."""

import re
from fnmatch import fnmatch

import pytest
from bs4 import BeautifulSoup

from tests.browser.book import BOOK_DIRECTORY

CODE_SUFFIXES = {".js", ".mjs", ".css", ".wasm", ".woff", ".woff2", ".ttf", ".otf", ".whl", ".zip"}
# Third-party packages by file pattern. The first match applies, and an unlisted file fails.
PACKAGES_BY_PATTERN = {
    "_static/basic.css": "Sphinx",
    "_static/documentation_options.js": "Sphinx",
    "_static/pygments.css": "Pygments",
    "_static/mystnb.*.css": "myst-nb",
    "_static/copybutton.*": "sphinx-copybutton, Tabler Icons",
    "_static/clipboard.min.js": "clipboard, delegate, good-listener, select, tiny-emitter",
    "_static/*/sphinx-book-theme.*": "sphinx-book-theme",
    "_static/*/pydata-sphinx-theme.*": "pydata-sphinx-theme, bootstrap, compare-versions",
    "_static/styles/theme.css": "pydata-sphinx-theme",
    "_static/scripts/bootstrap.js": "bootstrap, @popperjs/core",
    "_static/vendor/fontawesome/*": "@fortawesome/fontawesome-free",
    "*/katex.css": "katex",
    "*/fonts/KaTeX_*": "katex",
    "_static/course.js": "stemmer",
    "_static/search.js": "minisearch, stemmer",
    "_static/practice/practice.js": "katex",
    "*/labs.js": "vega, d3-scale",
    "_static/python/editor.js": "@codemirror/view, @lezer/python",
    "_static/python/course.zip": "empiricaldist, openpyxl, et_xmlfile",
    "_static/python/pyodide-*/*": "Pyodide, numpy, scipy, pandas, matplotlib",
    "slides/assets/deck.*": "reveal.js, marked",
}
FIRST_PARTY_PATTERNS = [
    "_static/course.css",
    "_static/practice/practice.css",
    "_static/practice/[0-9]*.js",
    "_static/search-text.js",
    "_static/sidebar.js",
    "*/labs.css",
    "_static/python/chapter.js",
    "_static/python/worker.js",
    "_static/python/upload_form.*",
    "_static/python/python.css",
    "_static/python/notebooks/*",
    "is-this-coin-fair.zip",
]


@pytest.fixture(scope="module")
def notices():
    page = BeautifulSoup(
        (BOOK_DIRECTORY / "licences.html").read_text(encoding="utf-8"), "html.parser"
    )
    return {tag.summary.get_text().strip(): tag.pre.get_text() for tag in page.select("details")}


def find_uncredited_files(files, notices):
    credited = {title.rpartition(" ")[0] for title in notices} | set(notices)

    def is_credited(file):
        packages = [
            names for pattern, names in PACKAGES_BY_PATTERN.items() if fnmatch(file, pattern)
        ]
        if packages:
            return set(packages[0].split(", ")) <= credited
        return any(fnmatch(file, pattern) for pattern in FIRST_PARTY_PATTERNS)

    return [file for file in files if not is_credited(file)]


def test_shipped_files_are_first_party_or_credited(notices):
    files = [
        path.relative_to(BOOK_DIRECTORY).as_posix()
        for path in BOOK_DIRECTORY.rglob("*")
        if path.suffix in CODE_SUFFIXES
    ]
    assert find_uncredited_files(files, notices) == []


def test_credit_check_detects_new_file_or_missing_notice(notices):
    assert find_uncredited_files(["_static/confetti.js"], notices) == ["_static/confetti.js"]
    assert find_uncredited_files(["_static/maths/katex.css"], {}) == ["_static/maths/katex.css"]


def test_notices_state_licence_terms(notices):
    terms = re.compile(r"licen[cs]e|permission|redistribution", re.IGNORECASE)
    assert [title for title, text in notices.items() if not terms.search(text)] == []


@pytest.mark.parametrize(
    ("package", "file", "banner"),
    [
        ("bootstrap", "scripts/bootstrap.js.LICENSE.txt", r"Bootstrap v([\d.]+)"),
        ("@fortawesome/fontawesome-free", "styles/pydata-sphinx-theme.css", r"Free ([\d.]+)"),
        ("clipboard", "clipboard.min.js", r"clipboard\.js v([\d.]+)"),
    ],
)
def test_notice_version_matches_theme_bundle(notices, package, file, banner):
    version = re.search(banner, (BOOK_DIRECTORY / "_static" / file).read_text(encoding="utf-8"))[1]
    assert f"{package} {version}" in notices, f"Pin {package} {version} in tools/javascript"


def test_sources_page_links_to_notices():
    assert 'href="../licences.html"' in (BOOK_DIRECTORY / "chapters/sources.html").read_text(
        encoding="utf-8"
    )
