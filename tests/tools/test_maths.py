import pytest

from tools.maths import typeset_math


@pytest.mark.parametrize(
    ("html", "is_display_mode"),
    [
        (r'<span class="math notranslate">\(a &lt; b\)</span>', False),
        ('<div class="math notranslate">\n\\[\na &lt; b\n\\]</div>', True),
        ('<span class="math inline">a &lt; b</span>', False),
        ('<div class="math block">\na &lt; b\n</div>', True),
    ],
)
def test_typeset_math_replaces_only_formulas(html, is_display_mode):
    page = typeset_math(f"<p>€5 or $5</p>{html}<p>after</p>")
    assert "<mi>a</mi><mo>&lt;</mo><mi>b</mi>" in page
    assert ("katex-display" in page) == is_display_mode
    assert page.startswith("<p>€5 or $5</p>") and page.endswith("<p>after</p>")


@pytest.mark.parametrize("tex", [r"\frac{1}", r"\unknown"])
def test_typeset_math_error_includes_invalid_tex(tex):
    with pytest.raises(ValueError) as error:
        typeset_math(f'<span class="math">{tex}</span>')
    assert "KaTeX parse error" in str(error.value)
    assert tex in str(error.value).replace("\N{COMBINING LOW LINE}", "")
