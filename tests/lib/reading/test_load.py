"""Loading a table: separators, quotes, encodings, workbooks, DataFrames and limits.

A table's ``row_noun`` is the word for a row in its messages. The fixture ``write_workbook`` writes
a worksheet for each keyword, such as ``data=``, and applies ``replacements`` to the file's XML.
"""

import copy
import csv
import datetime
import io
import pickle
import random
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from openpyxl.chart import BarChart

from lib.reading.load import OLE_SIGNATURE, load_tables
from lib.reading.table import MAX_BYTES, MAX_COLUMNS


def get_all_rows(table):
    return table.get_rows(range(table.row_count))


def assert_cells_equal(column, expected):
    """Check the texts, and their dictionary encoding as ``texts[codes]``."""
    assert column.to_list() == expected
    assert column.is_empty.tolist() == [text == "" for text in expected]
    assert [column.texts[code] for code in column.codes] == expected
    assert list(dict.fromkeys(column.codes.tolist())) == list(range(len(column.texts)))


@pytest.fixture
def load_text(write_text):
    return lambda *arguments: load_tables(write_text(*arguments))[0]


# The file's text, in which "/" is a line end, and the expected rows, in which "|" separates cells.
TEXT_FORMATS = {
    "comma": ("a,b/1, 2 ", ["a|b", "1|2"]),
    "tab": ("a b\tc/1,5\t2", ["a b|c", "1,5|2"]),
    "semicolon": ("n;x/1;1,5/2;2,5", ["n|x", "1|1,5", "2|2,5"]),
    "pipe": ("a|b/1|2", ["a|b", "1|2"]),
    "aligned spaces": ("toss  side/   1  H/  10  T", ["toss|side", "1|H", "10|T"]),
    "space in a label": ("no sale/sale/no sale", ["no sale", "sale", "no sale"]),
    "thousands": ("Heads: 1,400/Tails: 1,100", ["Heads:|1,400", "Tails:|1,100"]),
    "Excel's sep= line": ("sep=;/a,b,c;H", ["|", "a,b,c|H"]),
    "trailing semicolon": ("a,1,ht;/b,2,th;", ["a|1|ht", "b|2|th"]),
    "empty last column": ("1;/2;yes/3;", ["1|", "2|yes", "3|"]),
    "short and empty rows": ("Title//a,b/1///", ["Title|", "|", "a|b", "1|", "|", "|"]),
    "quoted separator": ('"a,b",""/c,"d"', ["a,b|", "c|d"]),
    "escaped quote": ('"a ""b""",c', ['a "b"|c']),
    "stray quotes": ('5" nail,H/6" nail,T', ['5" nail|H', '6" nail|T']),
    "space before a quote": ('a, "b,c"', ["a|b,c"]),
    "R console": (" [1] 1 0 1/ [4] 1 0", ["1|0|1", "1|0|"]),
    "R write.table": ('"x"/"1" "H"/"2" "T"', ["|x", "1|H", "2|T"]),
    "R named rows": ('"h","n"/"Al",1,2/"Bo",3,4', ["|h|n", "Al|1|2", "Bo|3|4"]),
    "empty file": ("", [""]),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_text_is_split_into_cells(load_text, name, line_end):
    text, expected = TEXT_FORMATS[name]
    table = load_text(text.replace("/", line_end))
    assert get_all_rows(table) == [row.split("|") for row in expected]
    assert (table.row_noun, table.first_row_number, table.headings) == ("line", 1, None)


@pytest.mark.parametrize(
    ("seed", "row_count"), [(seed, 40 if seed % 4 else 3000) for seed in range(60)]
)
def test_text_round_trips_csv_writer_output(load_text, seed, row_count):
    rng = random.Random(seed)
    alphabet = "ab é\xa0✓" + rng.choice(["", ",", ",\n", ',\n"'])
    max_length = rng.choice([2, 8, 20, 200])
    rows = [
        ["".join(rng.choices(alphabet, k=rng.randint(0, max_length))) for _ in range(length)]
        for length in rng.choices(range(5), k=row_count)
    ]
    output = io.StringIO()
    csv.writer(output, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows(rows)
    table = load_text("sep=,\n" + output.getvalue())
    assert len(table.columns) == 4
    for index, column in enumerate(table.columns):
        expected = [row[index].strip() if index < len(row) else "" for row in rows]
        assert_cells_equal(column.take_rows(slice(1, None)), expected)


def test_text_reports_line_breaks_inside_quotes(load_text):
    table = load_text('side,note\nH,"a\nT,b\nH,c"\nT,d\n')
    assert (table.row_count, table.row_noun) == (3, "row")
    assert "join 2 lines" in table.notes[0]


@pytest.mark.parametrize("text", ['a,b\n1,"2\n3,4\n', 'a,b\n"'])
def test_text_rejects_unclosed_quote(load_text, text):
    with pytest.raises(ValueError, match="row 2 is never closed"):
        load_text(text)


@pytest.mark.parametrize(
    "lines",
    [[",".join("H" * 2001)], [" ".join("H" * 50_000)], [",".join("H" * 1500), *"T" * 2000]],
    ids=["wide", "wide with spaces", "ragged"],
)
def test_text_keeps_whole_lines_if_too_wide_or_ragged(load_text, lines):
    (column,) = load_text("\n".join(lines)).columns
    assert column.to_list() == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_decoded(load_text, encoding):
    assert get_all_rows(load_text("não,€\n", encoding)) == [["não", "€"]]


def test_text_decoding_does_not_depend_on_charset_normalizer(load_text):
    content = "結果、表,H\n".encode("shift_jis") * 50  # Byte 0x81 is not in Windows-1252.
    assert load_text(content).get_row(0) == content.decode("latin-1").split("\n")[0].split(",")


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"%PDF-1.7", "neither delimited text"),
        (b'{"a": 1}', "neither delimited text"),
        (b"\x1f\x8b\x08\x00", "neither delimited text"),
        (OLE_SIGNATURE + bytes(100), r"\.xls\)"),
        (OLE_SIGNATURE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"PK\x03\x04 truncated", "cannot read the file as an .xlsx"),
    ],
)
def test_load_tables_names_unsupported_format(load_text, content, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        load_text(content)


@pytest.mark.parametrize(
    ("members", "expected_message"),
    [
        (["mimetype", "content.xml"], r"\.ods"),
        (["_rels/.rels", "xl/workbook.bin"], r"\.xlsb"),
        (["flips.csv"], "not a workbook"),
    ],
)
def test_load_tables_names_unsupported_archive(tmp_path, members, expected_message):
    with zipfile.ZipFile(tmp_path / "archive", "w") as archive:
        for member in members:
            archive.writestr(member, "")
    with pytest.raises(ValueError, match=expected_message):
        load_tables(tmp_path / "archive")


def test_load_tables_rejects_invalid_source(tmp_path):
    with pytest.raises(ValueError, match="sheet='a' was given"):
        load_tables(pd.DataFrame({"x": [1]}), sheet_names=["a"])
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 1,000,000,000"):
        load_tables(tmp_path / "huge.csv")


def test_text_rejects_too_many_cells_before_splitting(load_text, monkeypatch):
    monkeypatch.setattr("lib.reading.text.MAX_CELLS", 5)
    with pytest.raises(ValueError, match="limit of 5 cells"):
        load_text("a,b,c\nd,e,f\n")


def test_cells_encode_many_long_ids_exactly(load_text):
    ids = [f"user-{index % 3000:032}" for index in range(5000)]
    (column,) = load_text("\n".join(ids)).columns
    assert_cells_equal(column, ids)
    assert list(column.texts) == ids[:3000]
    assert column.texts[-1] == ids[2999]
    assert_cells_equal(column.take_rows(np.array([7, 3007, 2])), [ids[7], ids[7], ids[2]])
    assert_cells_equal(column.take_rows(slice(0, 0)), [])


@pytest.mark.parametrize("distinct_count", [3, 1500, 69_999, 70_000])
@pytest.mark.parametrize("id_prefix", ["", "customer-"])
def test_cell_codes_are_in_order_of_first_appearance(load_text, distinct_count, id_prefix):
    expected_codes = np.arange(70_000) % distinct_count
    # Multiplying modulo a prime shuffles the ids and keeps them distinct.
    ids = [f"{id_prefix}{code * 7919 % 100_003}" for code in expected_codes]
    text = "\n".join(f'"a,b",{identifier}' for identifier in ids)
    frames = pd.read_csv(io.StringIO(text), header=None), pd.DataFrame({"id": ids})
    for table in load_text(text), *(load_tables(frame)[0] for frame in frames):
        column = table.columns[-1]
        assert np.array_equal(column.codes, expected_codes)
        assert list(column.texts) == ids[:distinct_count]
        assert not column.is_empty.any()


def test_frame_loads_missing_identifiers_as_empty():
    ids = [f"u{index}" for index in range(1500)]
    (table,) = load_tables(pd.DataFrame({"id": [*ids, None, " "]}))
    assert_cells_equal(table.columns[0], [*ids, "", ""])


def test_cells_treat_every_unicode_space_as_empty(load_text):
    spaces = [character for character in map(chr, range(sys.maxunicode)) if character.isspace()]
    table = load_text("".join(f'a,"{space}"\n' for space in spaces) * 300)
    assert table.columns[1].is_empty.all()


@pytest.mark.parametrize(
    "last_row", [["x" * 100, "H"], ["1234567é", "H"], ["1", "H", "extra"], ["1"], ['a"b', "T\nH"]]
)
def test_long_text_keeps_last_row_with_different_format(load_text, last_row):
    """The parser estimates the column count and widths from the first rows only."""
    output = io.StringIO()
    csv.writer(output).writerows([["1", "H"]] * 20_000 + [last_row])
    table = load_text(output.getvalue())
    assert table.row_count == 20_001
    assert list(filter(None, table.get_row(20_000))) == last_row


def test_cells_can_be_pickled_and_copied(load_text):
    ids = [f"u{index}" for index in range(2000)]
    for table in load_text("\n".join(ids)), *load_tables(pd.DataFrame({"id": ids})):
        (column,) = table.columns
        assert len(column.texts) == 2000
        assert_cells_equal(pickle.loads(pickle.dumps(column)), ids)
        assert_cells_equal(copy.deepcopy(column), ids)


@pytest.mark.parametrize("repeat_count", [1, 1001])  # Long columns are vectorised.
@pytest.mark.parametrize(
    ("values", "dtype", "expected", "has_numbers"),
    [
        ([None, 1.0, 2.5, 1.0], "float32", ["", "1", "2.5", "1"], True),
        ([1, None, 110], "Int64", ["1", "", "110"], True),
        ([True, False], "bool", ["True", "False"], False),
        ([True, None], "boolean", ["True", ""], False),
        (["b", None, " a", " ", "b"], "str", ["b", "", "a", "", "b"], False),
        (["b", None, "a"], "string", ["b", "", "a"], False),
        (["b", None, "a", np.nan], "object", ["b", "", "a", ""], False),
        (["b", None, "a"], "category", ["b", "", "a"], False),
        ([10, 1], "category", ["10", "1"], True),
        ([True, 1, [2, 3], pd.NA], "object", ["True", "1", "[2, 3]", ""], True),
        (["2026-03-01", None], "datetime64[s]", ["2026-03-01 00:00:00", ""], False),
        ([], "str", [], False),
    ],
)
def test_frame_values_become_text(values, dtype, expected, has_numbers, repeat_count):
    (table,) = load_tables(pd.DataFrame({"x": pd.Series(values * repeat_count, dtype=dtype)}))
    assert_cells_equal(table.columns[0], expected * repeat_count)
    assert table.columns[0].has_numbers() == has_numbers


@pytest.mark.parametrize(
    ("frame", "headings", "first_row"),
    [
        (pd.DataFrame([[1, 0]]), None, ["1", "0"]),
        (pd.DataFrame({"x": [1]}, index=[7]), ["x"], ["1"]),
        (pd.DataFrame({"x": [1]}, index=["A"]), ["index", "x"], ["A", "1"]),
        (pd.DataFrame({"x": [1]}, index=pd.Index([7], name="x")), ["x", "x"], ["7", "1"]),
    ],
)
def test_frame_gives_headings_and_index_column(frame, headings, first_row):
    (table,) = load_tables(frame)
    assert (table.headings, table.get_row(0), table.first_row_number) == (headings, first_row, 0)


def test_frame_texts_ignore_later_changes():
    frame = pd.DataFrame({"id": [f"u{index}" for index in range(2000)]})
    texts = load_tables(frame)[0].columns[0].texts
    frame.loc[0, "id"] = "changed"
    assert texts[0] == "u0"


def test_transpose_moves_headings_to_first_column():
    (table,) = load_tables(pd.DataFrame({"who": ["heads", "flips"], "Al": [6, 10]}))
    transposed = table.transposed
    assert get_all_rows(transposed) == [["who", "heads", "flips"], ["Al", "6", "10"]]
    assert (transposed.headings, transposed.row_noun) == (None, "column")


def test_transpose_rejects_too_many_rows(load_text):
    with pytest.raises(ValueError, match="cannot transpose 2,001 rows"):
        _ = load_text("H\n" * (MAX_COLUMNS + 1)).transposed


def test_workbook_values_become_text(write_workbook):
    rows = [[], [None, 110.0, True, " 0110 ", datetime.datetime(2026, 3, 1, 9)]]
    (table,) = load_tables(write_workbook(data=rows))
    assert get_all_rows(table) == [[""] * 5, ["", "110", "True", "0110", "2026-03-01 09:00:00"]]
    has_numbers = [column.has_numbers() for column in table.columns]
    assert has_numbers == [False, True, False, False, False]
    assert table.hidden_row_mask is None


def test_workbook_loads_selected_sheets(write_workbook):
    def edit_workbook(workbook):
        workbook["second"].sheet_state = "hidden"
        workbook.create_chartsheet("chart").add_chart(BarChart())

    path = write_workbook(edit_workbook, first=[["H"]], second=[["T"]], empty=[])
    row_counts = [(table.sheet, table.row_count) for table in load_tables(path)]
    assert row_counts == [("first", 1), ("second", 1), ("empty", 0)]
    assert [table.get_row(0) for table in load_tables(path, ["second", "first"])] == [["T"], ["H"]]
    with pytest.raises(ValueError, match=r"no sheet 'chart'.*'first', 'second', 'empty'\.$"):
        load_tables(path, ["chart"])


def test_workbook_fills_merged_ranges_and_marks_hidden_rows(write_workbook):
    def edit_workbook(workbook):
        workbook["data"].merge_cells("A1:C1")
        workbook["data"].merge_cells("A2:B3")
        workbook["data"].row_dimensions[3].hidden = workbook["data"].row_dimensions[9].hidden = True

    rows = [["Title"], ["A", None, 1], [None, None, 2], ["B", None, 3]]
    (table,) = load_tables(write_workbook(edit_workbook, data=rows))
    expected = [["Title", "", ""], ["A", "", "1"], ["A", "", "2"], ["B", "", "3"]]
    assert get_all_rows(table) == expected
    assert table.hidden_row_mask.tolist() == [False, False, True, False]


def test_workbook_loads_with_renamed_workbook_xml(write_workbook):
    path = write_workbook(data=[["H"]], replacements=[(b"workbook.xml", b"main.xml")])
    assert load_tables(path)[0].get_row(0) == ["H"]


def test_workbook_rejects_strict_open_xml(write_workbook):
    namespaces = b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml"
    with pytest.raises(ValueError, match="Strict Open XML"):
        load_tables(write_workbook(data=[["H"]], replacements=[namespaces]))


# Replacements in the workbook's XML. <v> is the stored result of a formula.
REMOVE_RECALCULATION_FLAG = [(b'fullCalcOnLoad="1"', b"")]
STORE_ZERO_RESULT = [(b"<v />", b"<v>0</v>"), (b"<v></v>", b"<v>0</v>")]


@pytest.mark.parametrize("replacements", [[], REMOVE_RECALCULATION_FLAG, STORE_ZERO_RESULT])
def test_workbook_rejects_uncalculated_formulas(write_workbook, replacements):
    path = write_workbook(data=[["side"], ["=1-1"]], replacements=replacements)
    with pytest.raises(ValueError, match="sheet 'data' were never calculated"):
        load_tables(path)


def test_workbook_reads_stored_formula_result(write_workbook):
    replacements = REMOVE_RECALCULATION_FLAG + STORE_ZERO_RESULT
    (table,) = load_tables(write_workbook(data=[["side"], ["=1-1"]], replacements=replacements))
    assert table.get_row(1) == ["0"]


def test_workbook_accepts_uncalculated_formula_alone_in_its_column(write_workbook):
    (table,) = load_tables(write_workbook(data=[["side"], ["H", "=1+1"]]))
    assert table.get_row(1) == ["H", "=1+1"]


def test_workbook_rejects_sizes_over_limits(write_workbook, monkeypatch):
    def add_distant_cell(workbook):
        workbook["data"].cell(row=1_000_000, column=300, value="x")

    path = write_workbook(add_distant_cell, data=[["H"]])
    with pytest.raises(ValueError, match=r"^on sheet 'data', .* limit of 250,000,000 cells"):
        load_tables(path)
    monkeypatch.setattr("lib.reading.workbook.MAX_BYTES", 1000)
    with pytest.raises(ValueError, match=r"^the uncompressed size"):
        load_tables(path)
