"""Property tests: any generated file gives its true flips, or an error raised by lib.reading."""

import csv
import io
import traceback
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from lib import read_flips
from lib.reading import ReadingQuestion

SETTINGS = settings(
    max_examples=300,
    derandomize=True,
    phases=[Phase.generate],
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
LABEL_PAIRS = [("H", "T"), ("heads", "tails"), ("1", "0"), ("TRUE", "FALSE")]
LABEL_PAIRS += [("Yes", "No"), ("1.0", "0.0")]
OTHER_COLUMNS = {
    "n": lambda index: index + 1,
    "index": lambda index: index,
    "time": lambda index: f"2026-03-02 10:{index:02}",
    "who": lambda index: ["Zoë", "Lee, Al", 'Bo "B"'][index % 3],
}


@st.composite
def generate_table(draw, typos=()):
    """Return outcomes and the text of their table, in which one cell is from ``typos``, if any."""
    # Both outcomes occur, because a constant column is ambiguous.
    other_outcomes = draw(st.lists(st.booleans(), min_size=2, max_size=28))
    outcomes = draw(st.permutations([True, False, *other_outcomes]))
    heads, tails = draw(st.sampled_from(LABEL_PAIRS))
    labels = [heads if outcome else tails for outcome in outcomes]
    if typos:
        labels[draw(st.integers(0, len(labels) - 1))] = draw(st.sampled_from(typos))
    other_names = draw(st.lists(st.sampled_from(list(OTHER_COLUMNS)), unique=True))
    names = draw(st.permutations(["side", *other_names]))
    rows = [
        [label if name == "side" else OTHER_COLUMNS[name](index) for name in names]
        for index, label in enumerate(labels)
    ]
    top_rows = draw(st.sampled_from([[], [names], [["Our coin, week 2"], [], names]]))
    bottom_rows = draw(st.sampled_from([[], [[], []], [[], ["Flipped on the kitchen table"]]]))
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=draw(st.sampled_from(",;\t")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(top_rows + rows + bottom_rows)
    return outcomes, text.getvalue()


def read_or_get_error(path, **arguments):
    """Return the flips or the error message. The error must not come from NumPy or pandas."""
    try:
        return read_flips(path, **arguments)
    except ValueError as error:
        *_, (raising_frame, _) = traceback.walk_tb((error.__context__ or error).__traceback__)
        assert raising_frame.f_globals["__name__"].startswith("lib.reading")
        return str(error)


@SETTINGS
@given(generate_table(), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_ordinary_table_is_read(write_text, table, encoding):
    outcomes, text = table
    assert read_flips(write_text(text, encoding)).outcomes.tolist() == outcomes


@SETTINGS
@given(generate_table(typos=["?", "N/A", "o", "7"]))
def test_mistyped_cell_raises(write_text, table):
    _, text = table
    assert isinstance(read_or_get_error(write_text(text)), str)


HEADINGS = ["No.", "n", "heads", "tails", "flips", "total", "result", "count", "t", "x", "Größe"]
IGNORED_COLUMNS = {
    "row numbers": lambda rng, length: range(1, length + 1),
    "times": lambda rng, length: [f"9:{minute:02}" for minute in range(length)],
    "decimals": lambda rng, length: [
        f"{rng.randint(1, 9)}.{rng.randint(1, 9)}" for _ in range(length)
    ],
    "remarks": lambda rng, length: rng.sample(
        ["total", "average", "sum", "a bit low", *[""] * 30], length
    ),
}
AMBIGUOUS_COLUMNS = {
    "yes or no": lambda rng, length: rng.sample(["yes", "no"] * length, length),
    "bits": lambda rng, length: rng.sample("01" * length, length),
    "H or T": lambda rng, length: rng.sample("HT" * length, length),
    "two words": lambda rng, length: rng.sample(["day", "night"] * length, length),
    "names": lambda rng, length: rng.choices(["Ann", "Heath", "Ty", "Beth"], k=length),
    "ages": lambda rng, length: rng.choices(range(18, 70), k=length),
}


def make_data_columns(rng, length):
    """Return the columns that contain the flips, by heading, and the true counts."""
    layout = rng.choice(["labels", "custom labels", "strings", "counts", "custom counts"])
    if "counts" in layout:
        flips = rng.choices(range(20, 60), k=length)
        heads = [rng.randint(2, flip_count) for flip_count in flips]
        names = ("Heads", "Flips") if layout == "counts" else ("made", "tried")
        return dict(zip(names, (heads, flips), strict=True)), (sum(heads), sum(flips))
    if layout == "strings":
        cells = ["".join(rng.sample("ht" * 9 + "x", 12)) for _ in range(length)]
        letters = "".join(cells).replace("x", "")
        return {"notes": cells}, (letters.count("h"), len(letters))
    heads, tails = ("made", "missed") if layout == "custom labels" else rng.choice(LABEL_PAIRS)
    cells = rng.sample([heads, tails, *rng.choices([heads, tails], k=length - 2)], length)
    return {rng.choice(["side", "shot", "Wurf"]): cells}, (cells.count(heads), length)


def add_distractors(rng, columns, distractors, length):
    """Return rows with irrelevant columns added under misleading headings, in shuffled order."""
    used_headings = {name.casefold() for name in columns}
    names = rng.sample([name for name in HEADINGS if name not in used_headings], len(distractors))
    column_lists = [[name, *cells] for name, cells in columns.items()]
    for name, make_cells in zip(names, distractors, strict=True):
        column_lists.append([name, *make_cells(rng, length)])
    return list(zip(*rng.sample(column_lists, len(column_lists)), strict=True))


def format_csv(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


# These seeds are explicit, because those that Hypothesis draws depend on the modules loaded.
@pytest.mark.parametrize("seed", [*range(500), 3830, 5535])
def test_distractors_give_true_count_or_error(write_text, seed):
    rng = Random(seed)
    length = rng.randint(4, 12)
    is_transposed, is_shuffled = rng.random() < 0.5, rng.random() < 0.5
    columns, expected = make_data_columns(rng, length)
    distractors = rng.sample(
        [*IGNORED_COLUMNS.values(), *AMBIGUOUS_COLUMNS.values()], rng.randint(0, 3)
    )
    first_cells = next(iter(columns.values()))
    if AMBIGUOUS_COLUMNS["H or T"] in distractors and "made" in {*columns, *first_cells}:
        return  # Beside H and T, read_flips treats 'made' and 'missed' as covariates.
    header, *rows = add_distractors(rng, columns, distractors, length)
    rows = [header, *(rng.sample(rows, length) if is_shuffled else rows)]
    path = write_text(format_csv(zip(*rows, strict=True) if is_transposed else rows))
    try:
        result = read_flips(path)
    except ReadingQuestion as question:
        for candidate in question.candidates:
            if candidate.arguments is not None:  # None if no arguments select this interpretation.
                result = read_flips(path, **candidate.arguments)
                assert (result.heads, result.flips) == (candidate.heads, candidate.flips)
    except ValueError as error:
        assert str(error).startswith("flips.csv: ")
    else:
        assert (result.heads, result.flips) == expected, path.read_text()


@pytest.mark.parametrize("seed", range(300))
def test_ignored_columns_cause_no_ambiguity(write_text, seed):
    rng = Random(seed)
    length, labels = rng.randint(4, 12), rng.choice(LABEL_PAIRS)
    cells = rng.sample([*labels, *rng.choices(labels, k=length - 2)], length)
    distractors = rng.sample(list(IGNORED_COLUMNS.values()), rng.randint(1, 3))
    header, *rows = add_distractors(
        rng, {"shot": cells}, [IGNORED_COLUMNS["row numbers"], *distractors], length
    )
    # A named last row with the sum of the 1s and 0s above it is ambiguous without last_row.
    may_be_sum = labels[0].startswith("1") and cells[:-1].count(labels[0]) == (
        cells[-1] == labels[0]
    )
    last_row = len(rows) + 1 if may_be_sum and rows[-1][0] else None
    result = read_flips(write_text(format_csv([header, *rows])), last_row=last_row)
    assert result.outcomes.tolist() == [cell == labels[0] for cell in cells]


FRAGMENTS = [*'HT10x6,;\t "\n\n\n\0é.', "heads", "tails", "flips", "Total", "count", "140", "yes"]
ARGUMENTS = [
    {},
    {"heads": "x"},
    {"tails": [""]},
    {"skip": ["x", ""]},
    {"column": 0},
    {"column": [0, 1]},
    {"column": "heads"},
    {"heads": 0, "flips": 1},
    {"by": 0},
]


@SETTINGS
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.sampled_from(ARGUMENTS))
def test_random_text_gives_counts_or_reader_error(write_text, text, arguments):
    result = read_or_get_error(write_text(text), **arguments)
    if isinstance(result, str):
        assert result.startswith("flips.csv: ")
    else:
        assert 0 <= result.heads <= result.flips
