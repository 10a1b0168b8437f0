"""The printed quizzes in Chromium."""

import io

from pypdf import PdfReader

from teaching.quizzes.__main__ import write_quizzes

SEED_WORD = "maple"
VERSION_COUNT = 4


def test_quiz_version_fits_one_page(browser, tmp_path):
    write_quizzes(SEED_WORD, VERSION_COUNT, private_directory=tmp_path, output_directory=tmp_path)
    with browser.new_page() as page:
        for number in range(1, 7):
            page.goto((tmp_path / f"quiz-{number}.html").as_uri())
            font = page.locator(".katex").first.evaluate("e => getComputedStyle(e).fontFamily")
            assert "KaTeX_Main" in font
            for paper_size in ("A4", "Letter"):
                pdf = PdfReader(io.BytesIO(page.pdf(format=paper_size)))
                assert len(pdf.pages) == VERSION_COUNT, (number, paper_size)
