import re

import lib
from tools.notebooks import CHAPTERS_DIRECTORY
from tools.sphinx.reference import ENTRY_PATTERN

PAGE_TEXT = (CHAPTERS_DIRECTORY / "reference.md").read_text(encoding="utf-8")


def test_reference_covers_public_names():
    documented_names = ENTRY_PATTERN.findall(PAGE_TEXT)
    top_level_names = {name for name in documented_names if name.count(".") == 1}
    assert top_level_names == {f"lib.{name}" for name in lib.__all__}


def test_reference_is_plain_markdown():
    assert not re.search(r"```\{|::", PAGE_TEXT)
