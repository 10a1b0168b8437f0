"""One page of the book, printed by the reader's browser."""

from io import BytesIO

from pypdf import PdfReader

from tests.browser.book import DESKTOP, PAGE_PATHS, open_page


def print_page(page):
    """Return the printed text without spaces, and each text run's lightness from 0 to 1."""
    lightnesses, fill_color = [], [0]

    def record_color(operator, operands, *matrices):
        if operator == b"rg":  # The PDF operator that sets the RGB fill colour.
            fill_color[:] = operands
        elif operator == b"Tj":  # The PDF operator that draws text.
            lightnesses.append(min(fill_color))

    pdf_pages = PdfReader(BytesIO(page.pdf())).pages
    text = " ".join(
        pdf_page.extract_text(visitor_operand_before=record_color) for pdf_page in pdf_pages
    )
    return "".join(text.split()), lightnesses


def test_dark_mode_prints_dark_text_with_urls_and_is_restored(browser):
    with open_page(browser, "chapters/sources.html", color_scheme="dark", **DESKTOP) as monitored:
        text, lightnesses = print_page(monitored.page)
        assert lightnesses and max(lightnesses) < 0.5
        assert "https://github.com/AllenDowney/ThinkBayes2" in text
        assert monitored.page.evaluate("document.documentElement.dataset.theme") == "dark"


def test_on_screen_text_is_not_printed(browser):
    """The class `on-screen` marks text that does not apply on paper."""
    with open_page(browser, PAGE_PATHS[0], **DESKTOP) as monitored:
        on_screen = monitored.page.locator("article .on-screen").all_inner_texts()
        text, _ = print_page(monitored.page)
        assert on_screen and "IsThisCoinFair?" in text
        assert [phrase for phrase in on_screen if "".join(phrase.split()) in text] == []
