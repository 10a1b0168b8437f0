"""Files with only one interpretation.

In a file's text, "/" is a line end. A "string" is several flips in one cell, a "grid" is several
columns of flips, and a tally is a table of counts. Each keyword of `write_workbook` names a
worksheet and gives its rows.
"""

import pandas as pd
import pytest

from lib import read_flips
from lib.reading import ReadingQuestion

DIE_LABELS = {"heads": 6, "tails": [1, 2, 3, 4, 5]}

# The text, the arguments of read_flips and the expected outcomes.
SEQUENCES = {
    "bad first row number": ("n,side/#REF!,H/2,T/3,H/4,T", {"column": "side"}, "HTHT"),
    "bad first row number, no arguments": ("toss,side/about 1,H/2,T/3,H/4,T", {}, "HTHT"),
    "one string": ("HTTHH", {}, "HTTHH"),
    "one flip": ("T", {}, "T"),
    "string of digits": ("0110", {}, "THHT"),
    "strings in blocks": ("HHTTH HTTHT/TTH", {}, "HHTTHHTTHTTTH"),
    "ragged lines": ("H H T/T/H T H H T", {}, "HHTTHTHHT"),
    "ragged under a title": ("My flips/H H T H/T H T/H T H H T", {}, "HHTHTHTHTHHT"),
    "one row": ("heads, tails, tails", {}, "HTT"),
    "python list": ("['H', 'T', 'T', 'H']", {}, "HTTH"),
    "mixed separators": ("H,T;H/T;T,H,H;T", {}, "HTHTTHHT"),
    "one label": ("H/H//H", {}, "HHH"),
    "letter case": ("side/Heads/TAILS/h/ t /Head.", {}, "HTHTH"),
    "true and false": ("won/TRUE/false/True", {}, "HTH"),
    "y and n": ("n,bought/1,y/2,n/3,N", {}, "HTT"),
    "spreadsheet decimals": ("x/1.0/0.0/1.0", {}, "HTH"),
    "exponents": ("x/1E+00/0.00E+00/1.0e+00", {}, "HTH"),
    "decimal commas": ("n;side/1;1,0/2;0,0/3;0,0", {}, "HTT"),
    "one row per flip": ("time,coin,side/09:00,dime,heads/09:01,cent,tails", {}, "HT"),
    "no header": ("1,A v B,Tails/2,A v B,Heads/3,A v B,Heads", {}, "THH"),
    "index from 0": (",side/0,1/1,0/2,0", {}, "HTT"),
    "index and no header": ("0,1/1,1/2,0/3,1", {}, "HHTH"),
    "rounds beside flips": ("round,side/1,H/1,T/2,T/2,H", {}, "HTTH"),
    "10 and 11 beside flips": ("age,side/10,H/11,T/10,T", {}, "HTT"),
    "numbered by hand": ("1. H/2. T/3. T", {}, "HTT"),
    "aligned with spaces": ("toss  side/   1  H/   2  T/  10  T", {}, "HTT"),
    "flip numbers and 0 or 1": ("flips,heads/1,1/2,0/3,1/4,1", {}, "HTHH"),
    "n and 0 or 1": ("n,heads/1,0/2,1", {}, "TH"),
    "Heads as the header of 0 or 1": ("Heads/1/0/0", {}, "HTT"),
    "column= as a heading implies a header": ("Heads/H/T/T", {"column": "heads"}, "HTT"),
    "column= as an index implies no header": ("Heads/H/T/T", {"column": 0}, "HHTT"),
    "header 0 from pandas": (",0/0,1/1,0/2,0/3,1", {"column": "0"}, "HTTH"),
    "index from pandas": (",0/0,1/1,0/2,0/3,1", {}, "HTTH"),
    "index from R": ('"","x"/"1","H"/"2","T"/"3","T"', {}, "HTT"),
    "1 means tails": ("tails/1/0/1", {"heads": "0"}, "THT"),
    "only zeros": ("id,converted/1,0/2,0/3,0", {}, "TTT"),
    "binary column named": ("mobile,outcome/1,sale/0,left", {"column": "mobile"}, "HT"),
    "dates of inspection": ("inspected,defective/2026-03-02,0/2026-03-03,1", {}, "TH"),
    "grid with an empty row": ("Ann,H,T,H/Bo,T,T,H/Cy,,,", {"column": [1, 2, 3]}, "HTHTTH"),
    "grid": ("1,0,1/0,0,1", {}, "HTHTTH"),
    "grid with an empty cell": ("H,,T,H/T,T,H,H", {}, "HTHTTHH"),
    "grid selected by headings": ("who,a,b/Ann,H,T/Bo,T,T", {"column": ["a", "b"]}, "HTTT"),
    "two columns by index": ("H,T/T,T", {"column": [0, 1]}, "HTTT"),
    "one of two columns": ("start,landed/H,T/T,H", {"column": "Landed"}, "TH"),
    "string in each row": ("round;flips/1;hht/2;txth", {"skip": ["x"]}, "HHTTTH"),
    "digits in each row": ("round,flips/1,0110/2,10", {}, "THHTHT"),
    "quoted": ('"note","side"/"a, b","H"/"c ""d""","T"/"e/f","T"', {}, "HTT"),
    "Excel's sep= line": ("sep=;/note;side/a,b,c;H/d,e;T", {}, "HT"),
    "markdown table": ("| n | side |/| 1 | H |/| 2 | T |", {}, "HT"),
    "titles": ("Coin test, week 2//n;side/1;H/;/2;T/;", {}, "HT"),
    "note below": ("side/H/T/T/Flipped on the kitchen table", {}, "HTT"),
    "note after a gap": ("side/H/T/T//Ann", {}, "HTT"),
    "total that looks like a flip": ("n,side/1,0/2,1/3,0/Total,1", {}, "THT"),
    "subtotals": ("n,side/1,0/2,1/Subtotal,1/3,0/4,0/Total,1", {}, "THTT"),
    "summary below": ("H/T/H/H/T//Heads,3/Tails,2/Total,5", {}, "HTHHT"),
    "summary under an index": ("n,side/1,0/2,1/3,0/4,0/5,0/Heads,1/Tails,4", {}, "THTTT"),
    "custom label": ("lado/coroa/cara/Cara/coroa", {"heads": "cara"}, "THHT"),
    "custom label, no header": ("coroa/cara/coroa", {"heads": "cara"}, "THT"),
    "custom label beside an index": ("n,lado/1,coroa/2,cara/3,cara", {"heads": "cara"}, "THH"),
    "custom label with a space": ("no sale/sale/no sale", {"heads": "sale"}, "THT"),
    "custom letters in a string": ("KZZKK", {"heads": "K"}, "HTTHH"),
    "T for true": ("T/F/F/T", {"heads": "T"}, "HTTH"),
    "labels swapped": ("heads/tails/tails", {"heads": "T"}, "THH"),
    "0 for heads": ("1/0/0", {"heads": 0}, "THH"),
    "die": ("n,roll/1,3/2,6/3,1/4,2/5,6/6,4/7,4/8,1/9,5", DIE_LABELS, "THTTHTTTT"),
    "die with no six": ("roll/3/1/2", DIE_LABELS, "TTT"),
    "blank is tails": ("id,bought/1,/2,yes/3,/4,//Total,1", {"tails": [""]}, "THTT"),
    "blank is tails, by name": ("who,ok/Al,/Bo,yes/Cy,/Asked at the door,", {"tails": ""}, "THT"),
    "blank is tails, no header": ("1,/2,yes/3,", {"tails": [""]}, "THT"),
    "blank, no and yes": ("id,bought/1,no/2,yes/3,/4,no", {"tails": [""]}, "THTT"),
    "blank or x": ("id,bought/1,/2,x/3,", {"heads": "x", "tails": [""]}, "THT"),
    "row of units": ("id,bought/no.,/1,yes/2,", {"tails": [""]}, "HT"),
    "title just above the header": ("Monday/result/H/T", {}, "HT"),
    "hyphens": ("H-T-H-H", {}, "HTHH"),
    "a name before each string": ("Ann: HHT/Bo: TH", {}, "HHTTH"),
    "transposed": ("toss,1,2,3/side,H,T,T", {"column": [1, 2, 3]}, "HTT"),
    "blank skipped": ("id,bought/1,yes/2,/3,yes", {"skip": [""]}, "HH"),
    "R's write.table": ('"x"/"1" "H"/"2" "T"/"3" "H"', {}, "HTH"),
    "R's console": (" [1] 1 0 1/[4] 1 0 0", {}, "HTHHTT"),
    "No. numbers the rows": ("No.,Heads/1,1/2,0/3,1/4,1", {}, "HTHH"),
    "one-hot columns": ("Toss,Heads,Tails/1,1,/2,,1/3,1,/4,1,", {}, "HTHH"),
    "one-hot x": ("Heads,Tails/x,/,x/,x", {}, "HTT"),
    "one-hot letters": ("n,Heads,Tails/1,H,/2,,T/3,H,", {}, "HTH"),
    "one-hot 1 and 0": ("H,T/0,1/1,0/1,0", {}, "THH"),
    "check marks": ("flip,side/1,✓/2,✗/3,✓", {"heads": "✓", "tails": "✗"}, "HTH"),
    "semicolon at each end": ("Heads,1,euro,htt;/Tails,2,euro,th;", {"column": 3}, "HTTTH"),
    "strings beside the starting side": (
        "start,seq/h,htxh/t,thht",
        {"column": "seq", "skip": "x"},
        "HTHTHHT",
    ),
    "names beside H and T": ("who,coin,side/Al,euro,H/Bo,dime,T/Al,dime,T", {}, "HTT"),
    "times and decimals beside 0 or 1": (
        "result,heads,tails,hit/9:01,7.5,first,1/9:01,7.5,so so,0/9:02,7.6,,0",
        {},
        "HTT",
    ),
    "summary words after the flip": ("side,remark/1,total/0,average/1,sum/0,all", {}, "HTHT"),
    "remark before the first flip": (
        "remark,side,n/warm up,heads,1/,tails,2/,heads,3/,heads,4/,tails,5",
        {},
        "HTHHT",
    ),
    "measurement missing at first": (
        "side,n/heads,/tails,/heads,/heads,4/tails,5/tails,6/heads,7",
        {"column": "side"},
        "HTHHTTH",
    ),
    "summary words before the flip": ("remark,side/total,H/average,T/fine,T", {}, "HTT"),
    "skipped row": (
        "start,K,M,K/,M,K,K/,K,M,M",
        {"heads": "K", "column": [1, 2, 3], "skip": "start"},
        "THHHTT",
    ),
    "French": (
        "avant;apres/face;pile/pile;perdu/pile;Face/face;pile",
        {"column": "apres", "heads": "face", "skip": ["perdu"]},
        "THT",
    ),
    "custom words in lines": ("kop munt kop/munt munt kop kop", {"heads": "kop"}, "HTHTTHH"),
    "y is a heading": ("x,y/1.5,yes/2.5,no/0.5,no", {}, "HTT"),
    "title that does not assign 0 or 1 to tails": (
        "Week 1, tails: 12 so far//n,side/1,1/2,0/3,1",
        {},
        "HTH",
    ),
    "first flip capitalised": ("Heads/tails/heads/heads/tails", {}, "HTHHT"),
    "first flip skipped": ("side/G/H/T", {"skip": "G"}, "HT"),
}

# The text, the arguments, and the expected heads and flips.
TALLIES = {
    "two columns": ("Heads\tTails/140\t110", {}, 140, 250),
    "by student": ("who,Flips,Heads/A,20,12/B,25,11/Total,45,23", {}, 23, 45),
    "three columns": ("n,heads,tails,total/1,3,7,10/2,6,4,10", {}, 9, 20),
    "flips beside a running total": ("heads,tails,total,flips/3,7,10,10/6,4,20,10", {}, 9, 20),
    "n is a round": ("n,heads,tails/1,3,7/1,6,4/2,5,5/2,2,8", {}, 16, 40),
    "long headings": ("Number of heads,Total flips/14,25", {}, 14, 25),
    "subtotals": ("g,H,T/a,1,2/Subtotal,1,2/b,4,3/Subtotal,4,3/Total,5,5", {}, 5, 10),
    "thousands": ('heads,flips/"5,067","10,000"', {}, 5067, 10000),
    "other thousands": ("heads;flips/5.067;10 000", {}, 5067, 10000),
    "decimals and exponents": ("heads,flips/12.0,2.5E+01", {}, 12, 25),
    "note below": ("who,heads,tails/A,3,4/Counted on Monday", {}, 3, 7),
    "custom labels": ("cara,coroa/3,4", {"heads": "cara", "tails": "coroa"}, 3, 7),
    "increasing, not cumulative": ("flips,heads/10,4/20,9/30,16", {"column": [0, 1]}, 29, 60),
    "absent student": ("who,heads,tails/A,3,4/B,absent,", {"skip": "absent"}, 3, 7),
    "rows without counts": ("who,heads,flips/A,6,10/B,,/C,4,10/,,", {}, 10, 20),
    "average": ("who,heads,flips/A,6,10/B,4,10/Class total,10,20/Average,5,10", {}, 10, 20),
    "questions on a form": ("How many heads did you get?,How many flips?/6,10/3,10", {}, 9, 20),
    "batches": ("batch,inspected,defective/1,50,0/2,50,1/3,50,0", {}, 1, 150),
    "value counts with no name": (",count/0,110/1,140", {}, 140, 250),
    "in rows": ("Heads,140/Tails,110", {}, 140, 250),
    "in rows, with a total": ("side,count/Heads,140/Tails,110/Total,250", {}, 140, 250),
    "in rows, with colons": ("Heads: 1,400/Tails: 1,100", {}, 1400, 2500),
    "in rows, count first": ("140 heads/110 tails", {}, 140, 250),
    "in rows, with percentages": ("Heads,140,56%/Tails,110,44%", {}, 140, 250),
    "in rows, flips first": ("Flips,250/Heads,140", {}, 140, 250),
    "in rows, no tails": ("Heads,10/Tails,0", {}, 10, 10),
    "value counts": ("result,count/0,110/1,140", {}, 140, 250),
    "in rows, custom label": ("coroa,110/cara,140", {"heads": "cara"}, 140, 250),
    "faces of a die": ("face,count/1,9/2,8/3,12/4,10/5,7/6,14", DIE_LABELS, 14, 60),
    "R's write.table": ('"heads" "flips"/"1" 14 20/"2" 9 20', {}, 23, 40),
    "a batch graded average": (
        "batch,defects,inspected,grade/A,2,99,good/B,9,99,average",
        {},
        11,
        198,
    ),
    "yes or no beside counts": ("who,heads,flips,left/A,6,10,yes/B,4,10,no", {}, 10, 20),
    "two variants": ("variant,visitors,conversions/A,1000,30/B,1100,45", {}, 75, 2100),
    "custom headings": ("made,tried/16,20/9,12", {"heads": "made", "flips": "tried"}, 25, 32),
    "custom headings by index": ("16,20/9,12", {"heads": 0, "flips": 1}, 25, 32),
    "flips as a sum": ("w,d,l/5,2,3/4,4,1", {"heads": "w", "flips": ["w", "d", "l"]}, 9, 19),
    "a form's export": (
        "Time,Seat,How many heads did you get?,How many times did you flip?/"
        "9:01,A1,27,50/9:02,A2,22,50",
        {"heads": "How many heads did you get?", "flips": "How many times did you flip?"},
        49,
        100,
    ),
    "transposed": ("who,A,B,C/heads,6,4,7/flips,10,10,10", {"transpose": True}, 17, 30),
    "a row of percentages": (",Heads,Tails/Count,140,110/%,56,44", {}, 140, 250),
    "fixed size, blank counts": (
        "lot,bad/1,2/2,/3,1",
        {"heads": "bad", "flips_per_row": 10, "tails": ""},
        3,
        30,
    ),
    "last student has the rounded mean": (
        "who,heads,flips/Al,6,10/Bo,4,10/Cy,6,10/Di,5,10",
        {},
        21,
        40,
    ),
    "total with a label": ("who,heads,flips,x/A,6,10,ok/B,3,10,ok/Total,9,20,ok", {}, 9, 20),
    "total in last column": ("heads,flips,who/6,10,A/3,10,B/9,20,Total", {}, 9, 20),
    "mean in last column": ("heads,flips,who/6,10,A/2,10,B/8,20,Total/4,10,Mean", {}, 8, 20),
    "subtotals in last column": (
        "H,T,who/1,2,a/4,1,b/5,3,Subtotal/2,2,c/1,5,d/3,7,Subtotal/8,10,Total",
        {},
        8,
        18,
    ),
    "more totals than data": ("H,T,who/1,2,a/1,2,Subtotal/4,2,b/4,2,Subtotal/5,4,Total", {}, 5, 9),
    "remark that starts with total": ("heads,flips,note/6,10,total washout/3,10,", {}, 9, 20),
    "a student named Max": ("who,heads,flips/Al,6,10/Max,3,10", {}, 9, 20),
    "numbered headings, summed": (
        "heads,tails,heads 2,tails 2/6,4,3,7/5,5,8,2",
        {"heads": ["heads", "heads 2"], "tails": ["tails", "tails 2"]},
        22,
        40,
    ),
    "long format": ("side,count/H,3/T,4/H,5/T,9", {"column": ["side", "count"]}, 8, 21),
}


def format_outcomes(result):
    return "".join("H" if outcome else "T" for outcome in result.outcomes)


def read_and_reproduce(path, arguments):
    """Read ``path``, and check that the result's ``arguments`` give the same counts."""
    inferred = read_flips(path, **arguments)
    explicit = read_flips(path, **inferred.arguments)
    assert (explicit.heads, explicit.flips) == (inferred.heads, inferred.flips)
    return inferred


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", SEQUENCES)
def test_read_flips_keeps_order(write_text, name, line_end):
    text, arguments, expected = SEQUENCES[name]
    result = read_and_reproduce(write_text(text.replace("/", line_end)), arguments)
    assert format_outcomes(result) == expected
    assert (result.heads, result.flips) == (expected.count("H"), len(expected))


@pytest.mark.parametrize("name", TALLIES)
def test_read_flips_sums_tally(write_text, name):
    text, arguments, heads, flips = TALLIES[name]
    tally = read_and_reproduce(write_text(text.replace("/", "\n")), arguments)
    assert (tally.heads, tally.flips, tally.outcomes) == (heads, flips, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_read_flips_decodes_text(write_text, encoding):
    assert format_outcomes(read_flips(write_text("H", encoding))) == "H"
    path = write_text("sim\nnão\nsim\nnão\n", encoding)
    assert format_outcomes(read_flips(path, heads="não")) == "THTH"


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "gbk"])
def test_read_flips_ignores_other_columns_in_unknown_encoding(write_text, encoding):
    assert format_outcomes(read_flips(write_text("имя,side\nЯна,H\nЛев,T\n", encoding))) == "HT"


def test_notes_list_excluded_cells_and_rows(write_text):
    result = read_flips(write_text("Week 2\nn,side\n1,1\n2,\n3,x\n4,0\n5,1\nTotal,2\n"), skip=["x"])
    assert (result.empty, result.skipped) == (1, 1)
    assert repr(result).splitlines() == [
        "2 heads in 3 flips, from flips.csv",
        "  Read column 'side', lines 3 to 7.",
        "  Heads is '1'; tails is '0'.",
        "  Left out 1 empty cell and 1 skipped value.",
        "  Not read as flips: line 1 'Week 2', line 8 'Total 2'.",
    ]


def test_notes_list_total_that_is_named_in_last_column(write_text):
    result = read_flips(write_text("heads,flips,who\n6,10,A\n3,10,B\n9,20,Total\n"))
    assert result.notes[-1] == "Not read as flips: line 4 '9 20 Total'."
    assert result.groups.index.tolist() == ["A", "B"]


@pytest.mark.parametrize(
    ("text", "arguments", "sentence"),
    [
        ("t/T/h", {}, "Heads is 'h'; tails is 'T'."),
        ("1.000000e+00/0.000000e+00", {}, "Heads is '1.000000e+00'; tails is '0.000000e+00'."),
        ("163265/412366", DIE_LABELS, "Heads is '6'; tails is '1', '2', '3', '4', '5'."),
        ("id,ok/1,yes/2,", {"tails": [""]}, "Heads is 'yes'; tails is an empty cell."),
    ],
)
def test_result_names_the_labels(write_text, text, arguments, sentence):
    assert sentence in repr(read_flips(write_text(text.replace("/", "\n")), **arguments))


def test_workbook_ignores_sheet_without_counts(write_workbook):
    path = write_workbook(blank=[["who", "heads", "flips"], ["Ann"]], data=[["H"], ["T"]])
    assert format_outcomes(read_flips(path)) == "HT"


def test_notes_report_rows_joined_by_quotes(write_text):
    result = read_flips(write_text('side,note\nH,"a\nT,b\nH,c"\nT,d\n'))
    assert "join 2 lines" in repr(result)


def test_workbook_reads_booleans_below_title(write_workbook):
    rows = [["Week 2"], [], [None, "n", "heads?"], [None, 1, True], [None, 2, False]]
    result = read_flips(write_workbook(notes=[["Flipped on Monday"]], data=rows))
    assert format_outcomes(result) == "HT"
    assert result.arguments["sheet"] == "data"


def test_workbook_offers_each_sheet_of_flips(write_workbook):
    path = write_workbook(ann=[["H"], ["T"]], bo=[[1.0], [1], [0]])
    with pytest.raises(ReadingQuestion) as raised:
        read_flips(path)
    counts = {
        candidate.arguments["sheet"]: (candidate.heads, candidate.flips)
        for candidate in raised.value.candidates
    }
    assert counts == {"ann": (1, 2), "bo": (2, 3)}
    with pytest.raises(ValueError, match=r"no sheet 'cy'.*'ann', 'bo'"):
        read_flips(path, sheet="cy")
    assert format_outcomes(read_flips(path, sheet="bo")) == "HHT"


def test_workbook_rejects_sequence_stored_as_number(write_workbook):
    with pytest.raises(ValueError, match="110101"):
        read_flips(write_workbook(data=[["flips"], [110101], [1011011]]))


def test_workbook_rejects_uncalculated_formulas_beside_binary_column(write_workbook):
    rows = [["n", "left_handed", "side"], [1, 0, "=RANDBETWEEN(0,1)"], [2, 1, "=RANDBETWEEN(0,1)"]]
    with pytest.raises(ValueError, match=r"never calculated\. Open the workbook"):
        read_flips(write_workbook(data=rows))


def test_workbook_ignores_formula_alone_in_its_column(write_workbook):
    path = write_workbook(data=[["side"], ["H", "=1+1"], ["T"]])
    assert format_outcomes(read_flips(path)) == "HT"


@pytest.mark.parametrize(
    ("frame", "arguments", "heads", "flips"),
    [
        (pd.DataFrame({"n": [1, 2, 3], "won": [True, False, True]}), {}, 2, 3),
        (pd.DataFrame({"x": [1.0, None, 0.0, 0.0]}), {}, 1, 3),
        (pd.DataFrame({"G": ["H", "T", "T"]}, index=[7, 3, 5]), {}, 1, 3),
        (pd.DataFrame([[1, 0, 1], [0, 0, 1]]), {}, 3, 6),
        (pd.DataFrame({"heads": [6, 3, 9], "flips": [10, 10, 20]}, ["A", "B", "Total"]), {}, 9, 20),
        (pd.Series(list("HTTT"), name="side").value_counts().to_frame(), {}, 1, 4),
        (pd.DataFrame({"lado": ["cara", "cara"]}), {"heads": "cara"}, 2, 2),
    ],
)
def test_dataframe_is_read_and_unchanged(frame, arguments, heads, flips):
    original = frame.copy()
    result = read_flips(frame, **arguments)
    assert (result.heads, result.flips) == (heads, flips)
    assert frame.equals(original)


def test_dataframe_rows_count_from_0():
    assert "rows 0 to 2" in repr(read_flips(pd.DataFrame({"side": list("HTH")})))
    with pytest.raises(ReadingQuestion, match="in row 2 'G'"):
        read_flips(pd.DataFrame({"side": list("HTGH")}))
