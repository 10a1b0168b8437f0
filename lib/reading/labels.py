"""Parse the text of one cell: a label such as 'heads', a sequence of labels or a count."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

SEPARATORS = str.maketrans("", "", " \t\r\n,;|\"'[]")
# An integer with a zero fraction, such as 1.0 or 1e+00. 1.000 is excluded: it may mean 1000.
INTEGER_AS_DECIMAL = re.compile(r"(-?\d+)(?:[.,]0{1,2}|\.0{4,}|(?:\.0*)?e\+00)")
GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([,.'’_\s])\d{3}(\1\d{3})*")
NUMBER_OR_TIME = re.compile(r"\W{0,2}\d[\d\Wetz]*([ap]m|utc)?")
MAX_COUNT_DIGITS = 13
MAX_NON_SEQUENCE_LENGTH = 15  # Longer text may be a sequence of flips, even if it is all digits.
MIN_KNOWN_FRACTION = 0.75  # Of a sequence's tokens. The rest may be typing errors.
MAX_QUOTED_LENGTH = 40


@dataclass(frozen=True)
class LabelSet:
    """The normalised labels that mean heads, that mean tails, and that are skipped."""

    heads: tuple[str, ...]
    tails: tuple[str, ...]
    skip: tuple[str, ...] = ()

    @cached_property
    def token_by_label(self) -> dict[str, str]:
        """The token of each label, longest label first: H, T, or S for skipped."""
        label_groups = zip("HTS", (self.heads, self.tails, self.skip), strict=True)
        tokens = {label: token for token, labels in label_groups for label in labels}
        return {label: tokens[label] for label in sorted(tokens, key=len, reverse=True)}

    @property
    def has_h_and_t(self) -> bool:
        return "h" in self.token_by_label

    def tokenize_sequence(self, text: str) -> str:
        """Replace each label in normalised text by its token. Unknown characters remain.

        >>> LabelSet(("heads", "h"), ("t",), skip=("x",)).tokenize_sequence("heads, t x h g")
        'HTSHg'
        """
        if text in self.token_by_label:
            return self.token_by_label[text]
        if "1" in self.token_by_label and text.count(".0") > 1:
            text = text.replace("1.0", "1").replace("0.0", "0")
        for label, token in self.token_by_label.items():
            if label:
                text = text.replace(label, token)
        if self.has_h_and_t:  # H-T-H is three flips, but 1-0 may be a score.
            text = text.replace("-", "") or text
        return text.translate(SEPARATORS) or text

    def is_match(self, text: str) -> bool:
        """Return whether normalised text is a label, or a sequence that is mostly labels."""
        tokens = self.tokenize_sequence(text)
        if has_only_tokens(tokens):
            return bool(text)
        if sum(map(tokens.count, "HTS")) < MIN_KNOWN_FRACTION * len(tokens):
            return False
        is_digit_sequence = text.isdecimal() and len(text) > MAX_NON_SEQUENCE_LENGTH
        return is_digit_sequence or not NUMBER_OR_TIME.fullmatch(text)


COIN_LABELS = LabelSet(heads=("heads", "head", "h"), tails=("tails", "tail", "t"))
KNOWN_LABEL_SETS = (
    COIN_LABELS,
    LabelSet(("true",), ("false",)),
    LabelSet(("yes", "y"), ("no", "n")),
    LabelSet(("1",), ("0",)),
)
KNOWN_LABELS = {label for label_set in KNOWN_LABEL_SETS for label in label_set.token_by_label}


def normalize_label(text: str) -> str:
    """Return text without letter case, quotes or a final full stop, and with 1.0 as 1."""
    label = unicodedata.normalize("NFKC", text).casefold().strip()
    label = label.strip("\"'“”‘’[]\ufeff\u200b ").rstrip(".:") or label
    return match[1] if (match := INTEGER_AS_DECIMAL.fullmatch(label)) else label


def has_only_tokens(tokens: str) -> bool:
    """Return whether the result of ``tokenize_sequence`` has no unknown characters."""
    return not tokens.strip("HTS")


def parse_count(label: str) -> int | None:
    """Return the non-negative integer in normalised text, or None."""
    if GROUPED_DIGITS.fullmatch(label) and not re.fullmatch(r"\d+\.000", label):
        label = re.sub(r"\D", "", label)
    elif re.fullmatch(r"\d(\.\d+)?e\+?\d\d?", label):
        label = normalize_label(str(float(label)))
    return int(label) if label.isdecimal() and len(label) <= MAX_COUNT_DIGITS else None


def shorten_text(text: str) -> str:
    return text if len(text) <= MAX_QUOTED_LENGTH else f"{text[: MAX_QUOTED_LENGTH - 1]}…"


def quote_values(values: Iterable[object], max_count: int = 6) -> str:
    """Return a user's values in quotes, shortened for a message."""
    quoted = [repr(shorten_text(value) if isinstance(value, str) else value) for value in values]
    return ", ".join(quoted[:max_count]) + (", …" if len(quoted) > max_count else "")
