import re

import pytest

from tools.glossary import GLOSSARY_PATH, find_definition_links, format_glossary
from tools.notebooks import read_markdown

GLOSSARY = read_markdown(GLOSSARY_PATH)
DEFINITION_LINKS = find_definition_links()


def test_glossary_entries_equal_linked_terms():
    assert set(re.findall(r'^## <a id="(.+)">', GLOSSARY, re.MULTILINE)) == set(DEFINITION_LINKS)


def test_glossary_file_is_formatted():
    assert format_glossary(GLOSSARY) == GLOSSARY, "Run python -m tools.glossary"


def test_format_glossary_adds_anchor_and_link_and_sorts():
    glossary = "# Terms\n\n## Zebra\n\nStripes.\n\n## Bayes table\n\nRows.\n\nColumns.\n"
    assert format_glossary(glossary) == (
        '# Terms\n\n## <a id="bayes-table"></a>Bayes table\n\nRows.\n\nColumns. '
        f"{DEFINITION_LINKS['bayes-table']}.\n\n"
        '## <a id="zebra"></a>Zebra\n\nStripes.\n'
    )
    assert DEFINITION_LINKS["bayes-table"].startswith("[Chapter 1](01-bayes-table.ipynb#")


def test_format_glossary_rejects_duplicate_entry():
    with pytest.raises(SystemExit, match="duplicate"):
        format_glossary("# Terms\n\n## Odds\n\nOne.\n\n## Odds\n\nTwo.\n")
