"""The whole book, printed once as a PDF."""

import re
import unicodedata
from base64 import b64decode
from io import BytesIO
from itertools import chain, pairwise
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from pypdfium2 import PdfDocument

from teaching.practice import render_variant
from tests.browser.book import BOOK_DIRECTORY
from tools.chromium import find_chromium
from tools.notebooks import ROOT, get_included_chapters
from tools.pdf.__main__ import print_document
from tools.pdf.answers import parse_html
from tools.pdf.document import build_document
from tools.practice import list_included_template_ids

HTML_DIRECTORY = BOOK_DIRECTORY / "chapters"
# Words about interactive controls, which make no sense on paper.
CONTROL_PATTERN = re.compile(
    r"\b(sliders?|arrow keys|try this\.|tick [“\"]|folded|unfold|then open it|type in any|"
    r"tap|press run)(?!\w)",
    re.IGNORECASE,
)


@pytest.fixture(scope="module")
def html():
    return build_document(HTML_DIRECTORY)


@pytest.fixture(scope="module")
def pdf_bytes(browser, html):
    return print_document(browser, html, HTML_DIRECTORY)


@pytest.fixture(scope="module")
def pdf(pdf_bytes):
    return PdfReader(BytesIO(pdf_bytes))


@pytest.fixture(scope="module")
def pages(pdf_bytes):
    """Each page's lines. Chromium writes the running head and the number first."""
    texts = [page.get_textpage().get_text_bounded() for page in PdfDocument(pdf_bytes)]
    return [unicodedata.normalize("NFKC", text).splitlines() for text in texts]


@pytest.fixture(scope="module")
def document(html):
    return parse_html(html)


@pytest.fixture(scope="module")
def notebooks_json():
    return "".join(path.read_text(encoding="utf-8") for path in get_included_chapters().values())


def remove_whitespace(*texts):
    """Join and normalise `texts`. Spaces in text extracted from a PDF are unreliable."""
    return "".join(unicodedata.normalize("NFKC", "".join(texts)).split())


def extract_words(text):
    return set(re.findall(r"[A-Za-z]{4,}", unicodedata.normalize("NFKC", text)))


def test_contents_and_running_heads_name_chapters(pages):
    matches = [re.fullmatch(r"(.+?) ?(\d+)", line) for line in pages[0]]
    toc_entries = [(match[1], int(match[2])) for match in matches if match]
    chapters = [
        (title, range(start_page, stop_page))
        for (title, start_page), (_, stop_page) in pairwise(toc_entries)
        if re.match(r"\d+\. ", title)
    ]
    assert len(chapters) == len(get_included_chapters()) - 1  # Excludes the front page.
    for title, page_numbers in chapters:
        first_page_text = remove_whitespace(*pages[page_numbers.start - 1])
        assert first_page_text.startswith(remove_whitespace(title, str(page_numbers.start), title))
        for page_number in page_numbers:
            page_text = remove_whitespace(*pages[page_number - 1])
            assert page_text.startswith(remove_whitespace(title, str(page_number)))


def test_exercises_reference_solution_pages(pages, notebooks_json):
    text = remove_whitespace(*chain(*pages))
    for number in re.findall(r"### Exercise (\d+\.\d+)", notebooks_json):
        assert text.count(f"Exercise{number}:") == 2
        assert f"#Solution{number}" in text
        page_number = re.search(rf"Exercise{number}:.+?solutionisonpage(\d+)\.", text)[1]
        assert f"Exercise{number}:" in remove_whitespace(*pages[int(page_number) - 1])


def test_practice_problems_reference_solution_pages(pages, document):
    text = remove_whitespace(*chain(*pages))
    assert document.select("#practice :is(button, select, details)") == []
    for chapter, template_ids in list_included_template_ids().items():
        for number, template_id in enumerate(template_ids, 1):
            heading = f"Practice{chapter}.{number}:"
            assert text.count(heading) == 2
            page_number = int(re.search(rf"{heading}.+?solutionisonpage(\d+)\.", text)[1])
            assert heading in remove_whitespace(*pages[page_number - 1])
            solution_lines = chain(*pages[page_number - 1 : page_number + 1])
            solution = remove_whitespace(*solution_lines).partition(heading)[2]
            for answer in render_variant(template_id, seed=0).answers:
                answer_template = answer.definition
                expected_text = answer_template.format_value(answer.spec.expected)
                assert remove_whitespace(":", expected_text) in solution


def test_appendix_lists_all_questions(document, notebooks_json):
    numbers = re.findall(r"\*\*(Question \d+\.\d+)\.\*\*", notebooks_json)
    headings = [heading.get_text() for heading in document.select("#answers h3")]
    assert numbers and [text for text in headings if text.startswith("Question")] == numbers
    printed_options = document.select("p.choice")
    assert len(printed_options) == notebooks_json.count('class=\\"option\\"')


def test_glossary_references_page_of_definition(pages, document):
    link = document.select_one("#glossary--e-value a.page-number")
    target = document.find(id=link["href"][1:])
    paragraph = target if target.name == "p" else target.find_parent("p")
    paragraph_prefix = remove_whitespace(paragraph.get_text())[:30]
    text = remove_whitespace(*chain(*pages))
    page_number = re.search(r"E-valueAmeasure.+?\(page(\d+)\)", text)[1]
    assert paragraph_prefix in remove_whitespace(*pages[int(page_number) - 1])


def test_pdf_contains_all_figures(pdf, pages, document, notebooks_json):
    # Reading the resources is far faster than `page.images`, which parses each page's content.
    resources = [page["/Resources"].get("/XObject", {}).values() for page in pdf.pages]
    subtypes = [resource.get_object()["/Subtype"] for resource in chain(*resources)]
    assert subtypes.count("/Image") == notebooks_json.count('"image/png"')
    # A lab's static image is an SVG, identified by its text.
    lab_images = document.select("img.lab-static-image")
    assert len(lab_images) == notebooks_json.count('"application/vnd.vegalite')
    texts = [remove_whitespace(*page) for page in pages]
    for image in lab_images:
        svg = b64decode(image["src"].partition(",")[2])
        svg_words = extract_words(" ".join(ElementTree.fromstring(svg).itertext()))
        is_printed = any(all(word in text for word in svg_words) for text in texts)
        assert svg_words and is_printed, image["alt"]


def test_pages_do_not_end_with_label(pages, document):
    """A label is a heading, or a paragraph that introduces the next element (`.lead-in`)."""
    labels = document.select("article :is(h2, h3, dt, summary, .rubric, .lead-in, .lab-title)")
    label_texts = {remove_whitespace(label.get_text()).lower().rstrip(":") for label in labels}
    last_lines = [remove_whitespace(page[-1]).lower().rstrip(":") for page in pages]
    assert [line for line in last_lines if line in label_texts] == []


def test_chapters_do_not_mention_controls(document):
    chapters = [part for part in document.select("article") if re.match(r"\d|answers", part["id"])]
    prose = [passage.get_text() for chapter in chapters for passage in chapter.select("p")]
    # Descriptions of the web version are allowed.
    control_passages = [
        text for text in prose if CONTROL_PATTERN.search(text) and "web pages" not in text
    ]
    assert prose and control_passages == []


def test_external_urls_are_printed_and_local_paths_are_not(pdf, pages, document):
    text = remove_whitespace(*chain(*pages))
    urls = [link["href"] for link in document.select("a[href^=http]")]
    assert urls and [url for url in urls if url not in text] == []
    annotations = [
        annotation.get_object() for page in pdf.pages for annotation in page.annotations or []
    ]
    link_urls = [annotation.get("/A", {}).get("/URI", "") for annotation in annotations]
    assert [url for url in link_urls if url.startswith("file:")] == []
    assert str(ROOT) not in text
    assert not re.search(r"\\(frac|text|times)", text)


def test_missing_chromium_error_gives_install_command(monkeypatch):
    monkeypatch.setenv("CHROMIUM", "no-such-browser")
    with pytest.raises(SystemExit, match="apt-get install chromium"):
        find_chromium()


def test_missing_build_error_names_make_target(tmp_path):
    with pytest.raises(SystemExit, match="make book"):
        build_document(tmp_path / "html")
