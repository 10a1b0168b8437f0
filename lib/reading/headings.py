"""The column headings and row names that are recognised without an argument, in lower case."""

import re

# Maps the heading of a column of head counts to that of the matching column of tail counts.
TAILS_BY_HEADS = {"heads": "tails", "head": "tail", "h": "t", "yes": "no"}
TAILS_BY_HEADS |= dict.fromkeys(["successes", "conversions", "defects", "defective"], "failures")
FLIPS_HEADINGS = {"flips", "tosses", "throws", "spins", "rolls", "trials", "total", "n"}
FLIPS_HEADINGS |= {"visitors", "inspected"}
# Headings of a column of frequency weights: how often the outcome in the same row occurred.
WEIGHT_HEADINGS = {"count", "counts", "frequency", "freq", "tally", "times", "total", "n"}
STOP_WORDS = {"number", "num", "no", "n", "of", "count", "total", "is"}
STOP_WORDS |= {"how", "many", "did", "you", "get"}

OUTCOME_HEADING = re.compile(r"result|outcome|status|side|flip|toss|roll|sequence")
IDENTIFIER_HEADING = re.compile(r"(.*[ _-])?(id|index)|(user|visitor|session|order)id|#")
# Unlike TOTAL_NAME, this does not match a remark such as "total washout", or the category "all".
EXACT_TOTAL_NAME = re.compile(r"(\w+ )*(sub-? ?)?totals?|sum|overall")
TOTAL_NAME = re.compile(r"(\w+ )*(sub-? ?)?totals?\b.*|sum|all|overall")
SUMMARY_NAME = re.compile(rf"{TOTAL_NAME.pattern}|(class )?(average|avg|mean)|%|percent(age)?")
# Rows that may hold no observed flips, and that arithmetic cannot verify.
STATISTIC_NAME = re.compile(
    r"(expected|theoretical|predicted|example)\b.*|median|mode|(min|max)(imum)?|range|difference"
    r"|(std?|standard)\W*dev(iation)?|sd|std|variance"
)


def simplify_heading(heading: str) -> str:
    """Return a normalised heading without stop words or a final number: 'heads 2' is 'heads'."""
    words = re.findall(r"[\w%]+", re.sub(r"\W+\d+\W*$", "", heading[:100].replace("_", " ")))
    return " ".join(word for word in words if word not in STOP_WORDS) or heading
