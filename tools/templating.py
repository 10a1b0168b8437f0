"""The Jinja2 environment for all HTML that `tools` and `teaching` generate.

Values are escaped. Pass trusted HTML as `markupsafe.Markup`, or apply the `safe` filter.
"""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

ENVIRONMENT = Environment(
    loader=FileSystemLoader(Path(__file__).resolve().parents[1]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_template(template_path: str, /, **context: Any) -> Markup:
    """Render a template. `template_path` is relative to the repository's root."""
    return Markup(ENVIRONMENT.get_template(template_path).render(context))


def load_macros(template_path: str) -> Any:
    """Return an object whose attributes are the template's macros. Each returns `Markup`."""
    return ENVIRONMENT.get_template(template_path).module
