"""The reveal.js slide decks in the built book, offline, in a viewport of 1280 by 720."""

import pytest
from playwright.sync_api import expect

from tests.browser.book import BOOK_DIRECTORY, open_page, parse_page
from tools.slides.decks import list_deck_paths

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
DECKS = [f"slides/{path.stem}.html" for path in list_deck_paths()]
MIN_FONT_SIZE = 20

# Shows each slide with all its fragments, and reports overflow, small fonts and unrendered markup.
FIND_LAYOUT_ERRORS_SCRIPT = """async (minSize) => {
    const errors = [];
    for (const [index, slide] of Reveal.getSlides().entries()) {
        Reveal.slide(index, 0, 99);
        await Promise.all([...slide.querySelectorAll('img')].map(image => image.decode()));
        await document.fonts.ready;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        const body = slide.querySelector('.slide-body');
        const bounds = body.getBoundingClientRect();
        const report = error => errors.push(`slide ${index + 1}: ${error}`);
        if (body.scrollHeight > body.clientHeight || body.scrollWidth > body.clientWidth
            || body.firstElementChild.getBoundingClientRect().top < bounds.top) report('overflows');
        if ([...body.querySelectorAll('pre')].some(code => code.scrollWidth > code.clientWidth))
            report('code overflows');
        const texts = body.querySelectorAll('p, li, td, label, text');
        const size = element => parseFloat(getComputedStyle(element).fontSize)
            * (element.currentCSSZoom ?? 1);
        if ([...texts].some(e => e.checkVisibility() && e.textContent && size(e) < minSize))
            report('small font');
        if (/\\\\[a-z]+|\\*\\*|\\$/.test(body.innerText)) report('raw markup');
    }
    return errors;
}"""


def wait_until_ready(page):
    page.wait_for_function("Reveal.isReady()")
    return page


def go_to_slide(page, selector):
    """Show and return the first slide that contains `selector`, with its fragments hidden."""
    find_index_script = "s => Reveal.getSlides().findIndex(slide => slide.querySelector(s))"
    page.evaluate("index => Reveal.slide(index, 0, -1)", page.evaluate(find_index_script, selector))
    return page.locator("section.present")


@pytest.fixture(scope="module")
def page(browser):
    with open_page(browser, "slides/class-2.html", **PROJECTOR) as monitored:
        yield wait_until_ready(monitored.page)
        assert monitored.script_errors == []


@pytest.mark.parametrize("deck", DECKS)
def test_deck_fits_viewport_and_is_self_contained(browser, deck):
    with open_page(browser, deck, **PROJECTOR) as monitored:
        page = wait_until_ready(monitored.page)
        assert page.evaluate(FIND_LAYOUT_ERRORS_SCRIPT, MIN_FONT_SIZE) == []
        assert monitored.script_errors == monitored.failed_requests == []
        assert all(
            url.startswith((BOOK_DIRECTORY / "slides").as_uri()) for url in monitored.requests
        )


def test_layout_check_detects_errors(browser):
    insert_errors_script = """() => {
        const bodies = document.querySelectorAll('.slide-body');
        bodies[0].insertAdjacentHTML('beforeend', '<p>More</p>'.repeat(9));
        bodies[2].querySelector('p').style.fontSize = '14px';
        bodies[3].querySelector('p').textContent = 'An unclosed $p';
    }"""
    expected = ["slide 1: overflows", "slide 3: small font", "slide 4: raw markup"]
    with open_page(browser, "slides/class-2.html", **PROJECTOR) as monitored:
        wait_until_ready(monitored.page).evaluate(insert_errors_script)
        assert monitored.page.evaluate(FIND_LAYOUT_ERRORS_SCRIPT, MIN_FONT_SIZE) == expected
        assert monitored.script_errors == []


def test_teaching_guide_links_to_decks():
    links = {link["href"] for link in parse_page("chapters/teaching-guide.html").select("a[href]")}
    assert {f"../{deck}" for deck in DECKS} <= links


def test_answer_appears_on_next_step(page):
    slide = go_to_slide(page, ".options")
    count_backgrounds_script = (
        "options => new Set(options.map(o => getComputedStyle(o).background)).size"
    )
    expect(slide.locator(".answer")).to_be_hidden()
    assert slide.locator(".options li").evaluate_all(count_backgrounds_script) == 1
    page.keyboard.press("ArrowRight")
    expect(slide.locator(".answer")).to_be_visible()
    expect(slide.locator(".correct")).to_have_css("border-top-color", "rgb(0, 121, 90)")


def test_focused_slider_takes_arrows_but_not_page_down(page):
    slide = go_to_slide(page, ".lab")
    slide_index = page.evaluate("Reveal.getIndices().h")
    previous_text = slide.locator(".lab-summary").inner_text()
    slide.locator("[type=range]").first.press("ArrowRight")
    expect(slide.locator(".lab-summary")).not_to_have_text(previous_text, use_inner_text=True)
    assert page.evaluate("Reveal.getIndices().h") == slide_index
    page.keyboard.press("PageDown")
    assert page.evaluate("Reveal.getIndices().h") == slide_index + 1


def test_speaker_view_shows_notes_and_timing(page):
    slide = go_to_slide(page, ".lab")
    slide_index = page.evaluate("Reveal.getIndices().h")
    timing = slide.locator("aside b").text_content()  # Such as "2 min, from minute 5 to 7".
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text(timing)
    expect(popup.value.frame_locator("#current-slide iframe").locator(".ready")).to_be_visible()
    assert page.evaluate("Reveal.getIndices().h") == slide_index
    page.keyboard.press("ArrowRight")
    expect(notes).to_contain_text(f"from minute {timing.split()[-1]} to")
    popup.value.close()


def test_speaker_view_synchronizes_lab_and_shows_maths_once(browser):
    with open_page(browser, "slides/class-2.html", **PROJECTOR) as monitored:
        page = wait_until_ready(monitored.page)
        projected = go_to_slide(page, "[name=heads_input]")
        heads_field = ".lab-field[name=heads_input]"
        default_summary = projected.locator(".lab-summary").text_content()
        projected.locator(heads_field).fill("30")
        projected.locator(heads_field).blur()
        with page.expect_popup() as popup:
            page.keyboard.press("s")
        preview = popup.value.frame_locator("#current-slide iframe").locator("section.present")
        expect(preview.locator(heads_field)).to_have_value("30", timeout=30_000)

        preview.locator(heads_field).fill("200")
        expect(projected.locator(".lab-summary")).to_contain_text("Beta(220, 70)")
        preview.locator("[type=range][name=heads_input]").press("ArrowRight")
        expect(projected.locator(".lab-summary")).to_contain_text("Beta(221, 69)")
        preview.locator(".lab-reset").click()
        expect(projected.locator(".lab-summary")).to_have_text(default_summary)

        go_to_slide(page, ".notes .katex")
        notes = popup.value.locator(".speaker-controls-notes .value")
        expect(notes.locator("math").first).to_be_visible()
        expect(notes.locator(".katex-html")).to_have_count(0)
        assert monitored.script_errors == []


def test_lab_prints_once(page):
    slide = go_to_slide(page, ".lab")
    page.emulate_media(media="print")
    expect(slide.locator(".lab-plot svg")).to_be_visible()
    expect(slide.locator(".lab-static-image")).to_be_hidden()
    page.emulate_media(media="screen")
