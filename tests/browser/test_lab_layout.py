"""No text in a lab (interactive chart) overlaps other text or is clipped, at two page widths."""

import pytest

from lib.course import labs

# Visits the default setting and each combination of the sliders' ends.
FIND_COLLISIONS_SCRIPT = """async (lab) => {
    const collisions = new Set();
    const measureText = (element) => {
        const range = document.createRange();
        range.selectNodeContents(element);
        return {text: element.textContent, box: range.getBoundingClientRect()};
    };
    // A text box includes about this much space above and below its glyphs.
    const leading = 3;
    const overlap = (a, b) => a.left < b.right && b.left < a.right
        && a.top + leading < b.bottom && b.top + leading < a.bottom;
    const recordCollisions = () => {
        const frame = lab.getBoundingClientRect();
        const texts = [...lab.querySelectorAll('.lab-title, .lab-reset, text:not([opacity="0"])')]
            .filter(element => element.textContent).map(measureText);
        for (const [index, {text, box}] of texts.entries()) {
            if (box.left < frame.left || box.right > frame.right) collisions.add(text);
            for (const other of texts.slice(0, index)) {
                if (overlap(box, other.box)) collisions.add(`${text} | ${other.text}`);
            }
        }
    };
    const waitForDraw = () =>
        new Promise(resolve => lab.addEventListener('lab-rendered', resolve, {once: true}));
    lab.querySelector('form').reset();
    await waitForDraw();
    recordCollisions();
    const sliders = [...lab.querySelectorAll('[type=range]')].reverse();
    for (let corner = 0; corner < 2 ** sliders.length; corner++) {
        for (const [index, slider] of sliders.entries()) {
            slider.value = (corner >> index) % 2 ? slider.max : slider.min;
            const drawn = waitForDraw();
            slider.dispatchEvent(new Event('input', {bubbles: true}));
            await drawn;
            recordCollisions();
        }
    }
    return [...collisions];
}"""


# With the gallery's margins, 344 px gives a lab the width that it has in the book at 360 px.
@pytest.fixture(scope="module", params=[344, 1200])
def resized_gallery(request, gallery):
    """The `gallery` fixture, a page with every lab, at each viewport width."""
    original_size = gallery.viewport_size
    gallery.set_viewport_size({"width": request.param, "height": 800})
    gallery.wait_for_function(
        """[...document.querySelectorAll('.lab-plot')].every(
            plot => plot.querySelector('svg')?.clientWidth === plot.clientWidth)"""
    )
    yield gallery
    gallery.set_viewport_size(original_size)


@pytest.mark.parametrize("name", labs.__all__)
def test_lab_text_is_not_overlapped_or_clipped(resized_gallery, name):
    assert resized_gallery.locator(f"#{name} .lab").evaluate(FIND_COLLISIONS_SCRIPT) == []
