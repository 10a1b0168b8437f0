import pytest
from bs4 import BeautifulSoup
from jinja2 import UndefinedError

from tools.templating import load_macros, render_template

TEMPLATE_PATH = "tools/sphinx/licences.html"
UNSAFE_TEXT = '<script>"a" & b</script>'


def test_render_template_escapes_values():
    html = render_template(TEMPLATE_PATH, title=UNSAFE_TEXT, notices=[("name", "1", UNSAFE_TEXT)])
    page = BeautifulSoup(html, "html.parser")
    assert page.script is None
    assert page.a.get_text() == page.pre.get_text() == UNSAFE_TEXT


def test_render_template_rejects_undefined_variable():
    with pytest.raises(UndefinedError, match="title"):
        render_template(TEMPLATE_PATH, notices=[])


def test_macro_escapes_attribute_values():
    html = load_macros("tools/pdf/macros.html").page_number(UNSAFE_TEXT)
    assert BeautifulSoup(html, "html.parser").a["href"] == f"#{UNSAFE_TEXT}"
