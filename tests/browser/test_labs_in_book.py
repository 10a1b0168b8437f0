"""Each lab (interactive chart) in its chapter: keyboard, touch, print and disabled scripts."""

from contextlib import ExitStack
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.book import PHONE, open_page

LAB_CHAPTERS = {
    "Try your own coin": "00-start-here",
    "A Bayes table, flip by flip": "01-bayes-table",
    "Sequential updating": "03-conjugate-beta",
    "Prior, likelihood and posterior": "03-conjugate-beta",
    "The null distribution": "04-z-test",
    "Choose the alternative hypothesis": "05-is-it-fair",
    "Coverage of 95% intervals": "07-how-many-flips",
    "Power of the exact binomial test": "07-how-many-flips",
    "Optional stopping": "08-peeking",
}


def get_lab(page, title):
    return page.get_by_role("group", name=f"Lab: {title}", exact=True)


@pytest.fixture(scope="module")
def monitored_by_chapter(browser):
    """One open page per chapter, shared by all of its labs."""
    with ExitStack() as stack:
        yield {
            chapter: stack.enter_context(open_page(browser, f"chapters/{chapter}.html", **PHONE))
            for chapter in set(LAB_CHAPTERS.values())
        }


@pytest.fixture(scope="module", params=LAB_CHAPTERS)
def lab(request, monitored_by_chapter):
    monitored = monitored_by_chapter[LAB_CHAPTERS[request.param]]
    yield get_lab(monitored.page, request.param)
    assert monitored.script_errors == []


def assert_lab_responds(lab, action):
    """Assert that `action` changes the result text and the plot, and that Reset reverts it."""
    result_text = lab.get_by_role("status")
    get_paths_script = """svg => [...svg.querySelectorAll('path')].map(
        path => [path.getAttribute('d'), path.getAttribute('transform')])"""
    text, paths = result_text.text_content(), lab.locator("svg").evaluate(get_paths_script)
    action()
    expect(result_text).not_to_have_text(text)
    assert lab.locator("svg").evaluate(get_paths_script) != paths
    lab.get_by_role("button", name="Reset").click()
    expect(result_text).to_have_text(text)


def test_chapter_map_covers_all_labs(labs):
    assert {lab.spec["usermeta"]["title"] for lab in labs.values()} == set(LAB_CHAPTERS)


def test_lab_renders_once(lab):
    # labs.js adds the class lab-running when it shows the interactive chart.
    assert lab.locator("xpath=ancestor-or-self::*[contains(@class, 'lab-running')]").count() == 1
    assert lab.locator("svg").count() == 1


def test_controls_respond_to_keyboard(lab):
    keys = {"number": "ArrowDown", "range": "ArrowLeft", "radio": "ArrowUp", "checkbox": "Space"}
    controls = lab.locator("input:not([type=radio]:not(:checked))").all()
    assert controls
    for control in controls:
        assert control.evaluate("input => input.tabIndex") == 0
        input_type = control.get_attribute("type")
        action = (
            partial(control.fill, "0.4")
            if input_type == "text"
            else partial(control.press, keys[input_type])
        )
        assert_lab_responds(lab, action)


def test_controls_respond_to_touch(lab):
    controls = lab.locator(
        "[type=range], [type=checkbox], [type=radio]:not(:checked), [data-step='-1']"
    ).all()
    assert controls
    for control in controls:
        box = control.bounding_box()
        position = {"x": box["width"] * 0.75, "y": box["height"] / 2}
        assert_lab_responds(
            lab, lambda control=control, position=position: control.tap(position=position)
        )


def test_plot_fits_phone_viewport(lab):
    assert 300 < lab.locator("svg").bounding_box()["width"] <= lab.bounding_box()["width"]


def test_static_image_replaces_plot_in_print(lab):
    expect(lab.locator(".lab-static-image")).to_be_hidden()
    lab.page.emulate_media(media="print")
    expect(lab.locator(".lab-static-image")).to_be_visible()
    expect(lab.locator(".lab-interactive")).to_be_hidden()
    lab.page.emulate_media(media="screen")


def test_static_image_shows_without_scripts(browser):
    with open_page(browser, "chapters/00-start-here.html", java_script_enabled=False) as monitored:
        lab = get_lab(monitored.page, "Try your own coin")
        expect(lab.get_by_alt_text("140 heads in 250 flips")).to_be_visible()
        expect(lab.locator(".lab-interactive")).to_be_hidden()
