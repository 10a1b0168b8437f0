"""Parse counts that were typed into the form or pasted as text."""

import re

import numpy as np

from lib.reading.flips import Flips
from lib.stats.observations import ColumnType, Factor, Observations

INTEGER_PATTERN = r"\d{1,3}(?:[, ]\d{3})+|\d+"
WORD_PATTERN = r"[^\W\d_]+"
# "140/250", "140 heads in 250 flips" or "page A: 49 of 3,060"
COUNT_OF_TOTAL_PATTERN = re.compile(
    rf"(?:(?P<group>[^:\t]+)[:\t]\s*)?(?P<heads>{INTEGER_PATTERN})"
    rf"(?: (?P<heads_name>{WORD_PATTERN}))??(?: ?/ ?| (?:out of|of|in) )"
    rf"(?P<flips>{INTEGER_PATTERN})(?: (?P<flips_name>{WORD_PATTERN}))?\.?",
    re.IGNORECASE,
)
# "140 heads and 110 tails" or "250 flips, 140 heads"
TWO_COUNTS_PATTERN = re.compile(
    rf"({INTEGER_PATTERN}) ({WORD_PATTERN}),?(?: and)? ({INTEGER_PATTERN}) ({WORD_PATTERN})\.?",
    re.IGNORECASE,
)
MAX_COUNT = 10**15


def parse_count_lines(text: str) -> tuple[Flips, tuple[str, str]] | None:
    """Return the counts and their plural nouns, or None if a line is not like '140 of 250'."""
    parsed_lines = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if not (match := COUNT_OF_TOTAL_PATTERN.fullmatch(line)):
            return None
        parsed_lines.append(match.groupdict(default=""))
    rows = [[line["group"], line["heads"], line["flips"]] for line in parsed_lines]
    dataset = parse_count_rows(rows)
    heads_name = infer_plural_noun(parsed_lines, "heads") or "heads"
    default_flips_name = "flips" if heads_name in ("heads", "tails") else "trials"
    flips_name = infer_plural_noun(parsed_lines, "flips") or default_flips_name
    return dataset, (heads_name, flips_name)


def convert_two_counts_to_csv(text: str) -> str:
    """Rewrite "140 heads and 110 tails" as a CSV table. Return any other text unchanged."""
    if not (match := TWO_COUNTS_PATTERN.fullmatch(text.strip())):
        return text
    left_count, left_noun, right_count, right_noun = match.groups()
    return f"{left_noun},{right_noun}\n{parse_integer(left_count)},{parse_integer(right_count)}\n"


def infer_plural_noun(parsed_lines: list[dict[str, str]], field: str) -> str:
    """Return the plural of the noun after the number `field`, or "" if no line has one."""
    number_noun_pairs = [(line[field], line[f"{field}_name"].lower()) for line in parsed_lines]
    plurals = {noun for number, noun in number_noun_pairs if noun and number != "1"}
    for singular in (noun for number, noun in number_noun_pairs if noun and number == "1"):
        if not any(plural.startswith(singular[:-1]) for plural in plurals):
            plurals.add(f"{singular.removesuffix('s')}s")
    if len(plurals) > 1:
        raise ValueError(f"The lines count different things: {', '.join(sorted(plurals))}.")
    return "".join(plurals)


def parse_count_rows(rows: list[list[str]]) -> Flips:
    """Return the flips in rows of (group, count, total). Empty rows are ignored."""
    counts = {}
    for row_number, (name, count_text, total_text) in enumerate(rows, start=1):
        if not (name + count_text + total_text).strip():
            continue
        name = name.strip() or f"group {row_number}"
        if name in counts:
            raise ValueError(f"Two groups are called '{name}'. Give each a name of its own.")
        count, total = counts[name] = parse_integer(count_text), parse_integer(total_text)
        if count > total:
            raise ValueError(f"The count {count:,} is greater than its total, {total:,}.")
    if not counts:
        raise ValueError("Give some data, such as a count and the number that it is out of.")
    return build_flips(counts)


def build_flips(counts: dict[str, tuple[int, int]], group_column: str = "group") -> Flips:
    """Return the flips for a mapping of group to (heads, flips)."""
    heads, flips = np.array(list(counts.values()), np.int64).T
    group = Factor(
        group_column, ColumnType.LABELS, codes=np.arange(len(counts)), labels=list(counts)
    )
    missing_counts = np.zeros_like(heads)
    observations = Observations(heads, flips, missing_counts, group) if len(counts) > 1 else None
    return Flips(int(heads.sum()), int(flips.sum()), observations=observations)


def parse_integer(text: str) -> int:
    if not re.fullmatch(INTEGER_PATTERN, text.strip()):
        raise ValueError(f"Expected a whole number, such as 140, and '{text}' is not one.")
    if (integer := int(re.sub(r"\D", "", text))) > MAX_COUNT:
        raise ValueError(f"{text} is greater than the largest count, {MAX_COUNT:,}.")
    return integer
