"""Sphinx extension that builds the practice page. See docs/development/practice.md."""

import hashlib
import json
import re
import shutil
from itertools import chain
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from teaching.practice import get_template, list_template_ids, load_templates
from tools.javascript import bundle_assets
from tools.notebooks import get_included_chapters, read_markdown
from tools.practice.markup import serialize_variant
from tools.templating import load_macros

PAGE = "chapters/practice"
SOURCE_DIRECTORY = Path(__file__).parent
SECTION_PATTERN = re.compile(
    r"^## (?P<heading>Mixed review|Your progress|Chapter (?P<chapter>\d+))\n.*?(?=^## |\Z)",
    re.MULTILINE | re.DOTALL,
)
JINJA_MACROS = load_macros("tools/practice/page.html")


def list_included_template_ids() -> dict[int, list[str]]:
    """Return the ids of the problem templates by chapter, for the chapters in _toc.yml."""
    chapters = get_included_chapters()
    return {number: ids for number, ids in list_template_ids().items() if number in chapters}


def expand_sections(markdown: str) -> str:
    """Replace each placeholder section with its controls. Remove those of excluded chapters."""
    chapter_paths, template_ids = get_included_chapters(), list_included_template_ids()

    def render_section(match: re.Match[str]) -> str:
        if match["heading"] == "Your progress":
            return JINJA_MACROS.render_progress()
        if match["heading"] == "Mixed review":
            return JINJA_MACROS.render_review(list(template_ids)) if template_ids else ""
        number = int(match["chapter"])
        if number not in chapter_paths:
            return ""
        path = chapter_paths[number]
        first_line = read_markdown(path).splitlines()[0]  # "# 4. Title"
        title = first_line.partition(". ")[2]
        templates = load_templates(number) if number in template_ids else {}
        return JINJA_MACROS.render_chapter(number, title, path.name, templates)

    return SECTION_PATTERN.sub(render_section, markdown)


def write_variants(output_directory: Path) -> dict[str, str]:
    """Write each problem template's variants as a script. Return the file names by template id."""
    filenames = {}
    for template_id in chain(*list_included_template_ids().values()):
        variants = [serialize_variant(variant) for variant in get_template(template_id).variants]
        variants_json = json.dumps(variants, ensure_ascii=False)
        # A script, because a page on file:// cannot fetch JSON.
        script = f"window.practiceVariants[{json.dumps(template_id)}] = {variants_json};"
        digest = hashlib.sha256(script.encode()).hexdigest()[:8]
        filename = f"{template_id.replace('/', '-')}.js"
        (output_directory / filename).write_text(script, encoding="utf-8")
        filenames[template_id] = f"{filename}?v={digest}"
    return filenames


def expand_source(app: Sphinx, page: str, source: list[str]) -> None:
    if page == PAGE:
        source[0] = expand_sections(source[0])


def invalidate_page(app: Sphinx, env: Any, *changes: set[str]) -> list[str]:
    """Rebuild the page every time, since Sphinx does not track the problems or _toc.yml for it."""
    shutil.rmtree(app.outdir / "_static" / "practice", ignore_errors=True)
    return [PAGE] if PAGE in env.found_docs else []


def add_assets_to_page(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any
) -> None:
    if page != PAGE:
        return
    output_directory = app.outdir / "_static" / "practice"
    bundle_assets(list(SOURCE_DIRECTORY.glob("practice.*")), output_directory)
    context["body"] += str(JINJA_MACROS.render_script_data(write_variants(output_directory)))
    app.add_css_file("maths/katex.css")
    app.add_css_file("practice/practice.css")
    app.add_js_file("practice/practice.js", loading_method="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("env-get-outdated", invalidate_page)
    app.connect("source-read", expand_source)
    app.connect("html-page-context", add_assets_to_page)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
