"""The controls of the labs (interactive charts): input validation, clamping and step buttons."""

import pytest
from playwright.sync_api import expect

HEADS_ERROR = "Heads must be a whole number from 0 to 100,000."
FLIPS_ERROR = "Flips must be a whole number from 1 to 100,000."
EXCESS_HEADS_ERROR = "There cannot be more heads than flips."
LIMIT_ERROR = "This lab stops at 100,000 flips. Chapter 12 takes larger counts."


def reset_lab(gallery, name):
    """Return the lab `name` with its default settings. `gallery` is a page with every lab."""
    lab = gallery.locator(f"#{name}")
    lab.evaluate(
        """section => new Promise(resolve => {
            section.querySelector('.lab').addEventListener('lab-rendered', resolve, {once: true});
            section.querySelector('form').reset();
        })"""
    )
    return lab


def get_field(lab, label):
    return lab.get_by_label(label, exact=True).and_(lab.locator(".lab-field"))


def get_slider(lab, label):
    return lab.get_by_role("slider", name=label, exact=True)


@pytest.mark.parametrize(
    ("name", "text_by_label", "message"),
    [
        *(("your_coin", {"Heads": text}, HEADS_ERROR) for text in ["", "-1", "7.5"]),
        *(("your_coin", {"Flips": text}, FLIPS_ERROR) for text in ["", "0", "-250", "250.5"]),
        ("your_coin", {"Heads": "251"}, EXCESS_HEADS_ERROR),
        ("your_coin", {"Flips": "100001"}, LIMIT_ERROR),
        ("your_coin", {"Heads": "175421", "Flips": "350757"}, LIMIT_ERROR),
        ("your_coin", {"Heads": "1e9"}, LIMIT_ERROR),
        ("prior_against_data", {"Flips": "139"}, EXCESS_HEADS_ERROR),
        ("prior_against_data", {"Prior mean": "0"}, "Prior mean must be from 0.1 to 0.9"),
        (
            "prior_against_data",
            {"Prior concentration": "0"},
            "Prior concentration must be a whole number",
        ),
        ("null_distribution", {"Heads": "251"}, EXCESS_HEADS_ERROR),
        *(
            ("null_distribution", {"Null p0": text}, "Null p0 must be from 0.01 to 0.99")
            for text in ["", "1", "half", "1/", "1/0", "0/0", "/6", "1/2/3", "-0.5", "50", "%"]
        ),
        ("bayes_table", {"Flips seen": "251"}, "must be a whole number from 0 to 250."),
        ("bayes_factor", {"Heads": "251"}, EXCESS_HEADS_ERROR),
        ("flip_by_flip", {"Flips seen": "501"}, "must be a whole number from 0 to 500."),
        ("power", {"Flips": "9"}, "Flips must be a whole number from 10 to 100,000."),
        ("peeking", {"Flips watched": "9"}, "must be a whole number from 10 to 1,000."),
    ],
)
def test_invalid_input_shows_error_and_hides_result(gallery, name, text_by_label, message):
    lab = reset_lab(gallery, name)
    data_marks = lab.locator("svg .role-mark path:is([stroke*=blue], [fill*=blue])")
    expect(data_marks.first).to_be_attached()
    for label, text in text_by_label.items():
        get_field(lab, label).fill(text)
    expect(lab.get_by_role("status").locator("p")).to_have_count(1)
    expect(lab.get_by_role("status")).to_contain_text(message)
    expect(data_marks).to_have_count(0)
    expect(reset_lab(gallery, name).get_by_role("status")).not_to_contain_text(message)


def test_sliders_clamp_heads_to_flips(gallery):
    lab = reset_lab(gallery, "your_coin")
    get_slider(lab, "Heads").press("End")
    expect(lab.get_by_role("status")).to_contain_text("250 heads in 250 flips")
    get_slider(lab, "Flips").press("Home")
    expect(lab.get_by_role("status")).to_contain_text("1 head in 1 flip,")


@pytest.mark.parametrize("order", [("Heads", "Flips"), ("Flips", "Heads")])
def test_typing_count_preserves_other_count(gallery, order):
    lab = reset_lab(gallery, "your_coin")
    for label in order:
        get_field(lab, label).clear()
        get_field(lab, label).press_sequentially({"Heads": "560", "Flips": "1000"}[label])
    expect(lab.get_by_role("status")).to_contain_text("560 heads in 1,000 flips")
    expect(get_slider(lab, "Heads")).to_have_value("560")


@pytest.mark.parametrize("name", ["your_coin", "null_distribution"])
def test_flips_slider_restores_clamped_heads(gallery, name):
    lab = reset_lab(gallery, name)
    for flips, heads in [(100, 100), (1, 1), (120, 120), (250, 140)]:
        get_slider(lab, "Flips").fill(str(flips))
        expect(get_field(lab, "Heads")).to_have_value(str(heads))
        expect(get_slider(lab, "Heads")).to_have_value(str(heads))


def test_heads_slider_overrides_clamped_value_until_reset(gallery):
    lab = reset_lab(gallery, "your_coin")
    get_slider(lab, "Flips").fill("10")
    get_slider(lab, "Heads").fill("7")
    get_slider(lab, "Flips").fill("250")
    expect(lab.get_by_role("status")).to_contain_text("7 heads in 250 flips")
    get_slider(reset_lab(gallery, "your_coin"), "Flips").fill("300")
    expect(lab.get_by_role("status")).to_contain_text("140 heads in 300 flips")


@pytest.mark.parametrize(
    ("name", "text_by_label", "expected"),
    [
        ("your_coin", {"Heads": "5200", "Flips": "10000"}, "5,200 heads in 9,999 flips"),
        ("power", {"Flips": "100000"}, "With 99,999 flips"),
    ],
)
def test_slider_steps_from_typed_value_beyond_its_range(gallery, name, text_by_label, expected):
    lab = reset_lab(gallery, name)
    for label, text in text_by_label.items():
        get_field(lab, label).fill(text)
    assert get_field(lab, "Flips").evaluate("field => field.scrollWidth <= field.clientWidth")
    get_slider(lab, "Flips").press("ArrowLeft")
    expect(lab.get_by_role("status")).to_contain_text(expected)
    expect(get_slider(reset_lab(gallery, name), "Flips")).to_have_attribute("max", "2000")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1/6", "41.67"), (" 1 / 6 ", "41.67"), ("0.168", "42"), ("56%", "140"), ("0,4", "100")],
)
def test_probability_input_accepts_common_formats(gallery, text, expected):
    lab = reset_lab(gallery, "null_distribution")
    get_field(lab, "Null p0").fill(text)
    expect(lab.get_by_role("status")).to_contain_text(f"under the null: {expected} heads.")
    expect(get_field(lab, "Null p0")).to_have_value(text)
    assert float(get_slider(lab, "Null p0").input_value()) == round(float(expected) / 250, 2)


def test_step_buttons_stop_at_limits(gallery):
    lab = reset_lab(gallery, "flip_by_flip")
    get_field(lab, "Flips seen").fill("1")
    for button, flips in [("fewer", 0), ("fewer", 0), ("more", 1), ("more", 2)]:
        lab.get_by_role("button", name=f"one {button}").click()
        expect(lab.get_by_role("status")).to_contain_text(f"in {flips} flip")
