"""Files that raise ValueError, or ReadingQuestion, which lists candidate interpretations.

In a file's text, "/" is a line end. A "string" is several flips in one cell, and a "grid" is
several columns of flips.
"""

import pickle
import re

import pytest

import lib
from lib import read_flips
from lib.reading import Flips, ReadingQuestion

GRID_ARGUMENTS = {"heads": "K", "column": [1, 2, 3]}

# The text, the arguments, phrases in the message, and heads/flips of required candidates.
AMBIGUOUS_FILES = {
    "typo": ("side/H/T/G/H", {}, ["line 4", "'G'", "skip=['G']"], "2/3 2/4 3/4"),
    "typo in the first row": ("G/H/T/H", {}, ["line 1", "'G'"], "2/3"),
    "typo under the header": ("side/haeds/tails/heads", {}, ["line 2", "'haeds'"], "1/2"),
    "typo in the first string": ("HHTGH/HTTHT", {}, ["line 1", "'G'"], "5/9"),
    "word in the first numbered row": ("n,side/1,dropped/2,H/3,T", {}, ["line 2"], "1/2"),
    "word under the header": ("result/dropped/H/T", {}, ["line 2", "'dropped'"], "1/2"),
    "word among words": ("heads tails lost heads/tails heads", {}, ["skip=['lost']"], "3/5"),
    "missing first value": ("NaN/1/0", {}, ["line 1", "'NaN'"], "1/2"),
    "typo in the last row": ("H/T/H//G", {}, ["line 5", "'G'"], "2/3"),
    "typo in a string": ("n;flips/1;hht/2;ttxh", {}, ["line 3", "'x'", "skip=['x']"], "3/6"),
    "unknown letters in a string": ("hhtthxxxthhtuhtht", {}, ["skip=['x', 'u']"], "7/13"),
    "typo in a grid": ("1,0,1,1/0,2,0,0/0,1,1,0", {}, ["line 2", "'2'"], "5/11"),
    "typo in one row": ("H,T,G,H", {}, ["'G'"], "2/3"),
    "typo beside other flips": ("a,b/1,1/0,2/1,0/0,0/1,1", {}, ["'a'", "'b'"], "3/5 2/4"),
    "doubled letter": ("H/T/HH/T/H", {}, ["line 3", "'HH'"], "2/4"),
    "letters mixed with digits": ("H/T/1/H", {}, ["line 3", "'1'"], "2/3"),
    "numbers, not strings": ("score/10/11/10", {}, ["heads='10'"], "2/3 1/3"),
    "header is a label": ("Heads/H/T/T", {}, ["line 1", "header_row=1"], "1/3 2/4"),
    "No. above yes and no": ("Wurf,No./missed,no/made,no/made,no/made,yes", {}, ["line 1"], "1/4"),
    "No. above Yes and No": ("No./Yes/No/Yes", {}, ["header_row=1"], "2/3 2/4"),
    "heads is a heading beside times": ("heads,at/heads,9:00/tails,9:01", {}, ["line 1"], "1/2"),
    "y is a heading beside names": ("y,who/y,Al/n,Bo/n,Al/y,Bo", {}, ["line 1"], "2/4 3/5"),
    "header 0 above a shuffled index": (",0/7,1/3,0/9,0/4,1", {}, ["header_row=1"], "2/4 2/5"),
    "grid from pandas": (",0,1,2/0,H,T,T/1,H,H,T", {}, ["column=['0', '1', '2']"], "3/6"),
    "1 may mean tails": ("n,is_tails/1,1/2,0/3,1", {}, ["'is_tails'", "heads='0'"], "1/3 2/3"),
    "yes may mean tails": ("Tails?/yes/no/no", {"column": "tails?"}, ["heads='no'"], "2/3 1/3"),
    "constant yes": ("agree,score/Yes,6/Yes,4/Yes,6/Yes,5", {}, ["'agree'", "'score'"], ""),
    "binary column beside the outcome": (
        "mobile,outcome/1,sale/0,left/1,left",
        {},
        ["'mobile'"],
        "1/3 2/3",
    ),
    "binary column beside a status": (
        "unit,shift,status/1,0,pass/2,1,fail/3,1,pass/4,0,pass",
        {},
        ["'shift'"],
        "3/4",
    ),
    "binary column in a survey": (
        "At,New?,Shot/9:01,Yes,Made/9:02,No,Made/9:03,No,Missed",
        {},
        ["'New?'"],
        "2/3",
    ),
    "binary column beside counts": (
        "n,bad,size,trial/1,4,50,TRUE/2,7,50,FALSE",
        {},
        ["'trial'"],
        "11/100",
    ),
    "outcomes or small counts": (
        "rejects,size/0,50/1,50/0,50",
        {},
        ["column='rejects'", "flips='size'"],
        "1/150",
    ),
    "flips beside strings": ("start,seq/h,htxhth/t,tthhtx", {}, ["skip=['x']", "'start'"], "5/10"),
    "flips beside o/x strings": ("start,seq/h,oxxoxoox/t,xxoxooox/h,oooxoxoo", {}, ["'seq'"], ""),
    "two named columns": ("start,landed/H,T/T,T", {}, ["'start'", "'landed'"], "0/2 1/2 1/4"),
    "two columns, no header": ("H,T/T,T/H,H", {}, ["column=[0, 1]"], "1/3 2/3 3/6"),
    "two columns with spaces": ("H T/T T/H H", {}, ["column=[0, 1]"], "1/3 2/3 3/6"),
    "0 or 1 beside H or T": ("group,side/0,H/1,T/1,T", {}, ["'group'", "'side'"], "1/3 2/3"),
    "grid with row labels": ("Ann,H,T,H/Bo,T,T,H", {}, ["column=[1, 2, 3]"], "3/6"),
    "grid with row numbers": ("1,1,0,1/2,0,0,1/3,1,1,0", {}, ["column=[1, 2, 3]"], "5/9"),
    "grid with a row of starting sides": (
        "start,K,M,K/,M,K,K/,K,M,M",
        GRID_ARGUMENTS,
        ["header_row=1"],
        "3/6 5/9",
    ),
    "transposed": ("Toss,1,2,3,4/Result,1,0,1,1", {}, [], "3/4"),
    "rows named like flips": ("seq,hht,tth/tails,9:00,9:01/heads,1.5,2.5", {}, [], "3/6"),
    "a labelled row": ("flips,H,T,H,H,T", {}, [], "3/5"),
    "unknown labels": ("lado/cara/coroa/cara", {}, ["'cara', 'coroa'", "heads="], "2/3 1/3"),
    "hit and miss": ("shot/H/M/M/H/M", {}, ["tails='M'"], "2/5 3/5 2/2"),
    "die": ("roll/3/6/1/2/6", {"heads": 6}, ["tails=["], "2/5"),
    "die beside an index": ("n,roll/1,3/2,6/3,1/4,2/5,4/6,6/7,5", {"heads": 6}, ["tails=["], "2/7"),
    "a rare third label": ("cote/pile/face/pile/perdu/face/pile", {"heads": "face"}, [], "2/5 2/6"),
    "first row is a header or the only tails": (
        "coroa/cara/cara",
        {"heads": "cara"},
        ["header_row=False"],
        "2/2 2/3",
    ),
    "one label and blanks": ("id,bought/1,yes/2,/3,yes", {}, ["line 3", "tails=['']"], "2/3 2/2"),
    "blanks first": ("id,bought/1,/2,/3,yes", {}, ["line 2"], "1/3 1/1"),
    "blanks in the only column": ("bought/yes///yes", {}, ["line 3"], "2/4 2/2"),
    "empty lines at the end": ("bought/yes//yes///", {"tails": [""]}, ["empty lines"], "2/3 2/5"),
    "no and blanks": ("id,ok/1,no/2,/3,no", {}, ["heads=['']"], "1/3 0/2"),
    "x and blanks": ("id,ok/1,x/2,/3,x", {"heads": "x"}, ["tails=['']"], "2/3 2/2"),
    "a sum with no name": ("Item,Defect/1,0/2,1/3,0/,1", {}, ["line 5", "sum"], "1/3 2/4"),
    "custom headings": ("made,attempted/16,20/9,12/15,20", {}, ["flips='attempted'"], "40/52"),
    "custom heads and tails": ("won,lost/6,4/3,7", {}, ["tails='lost'"], "9/20"),
    "custom labels with counts": ("cara,140/coroa,110", {}, [], "140/250 110/250"),
    "missing count": ("who,heads,flips/Ann,6,10/Bo,,10", {}, ["'Bo 10'", "skip=['']"], "6/10"),
    "tails disagree with two totals": (
        "Heads,Flips,total,tails/28,33,36,1/18,38,19,0/6,26,23,1",
        {},
        ["do not add up to column", "line 2"],
        "52/54",
    ),
    "tails disagree with n": ("heads,tails,n/6,1,10/4,2,10", {}, ["to column 'n'"], "10/20 10/13"),
    "tails disagree with flips, beside 0 or 1": (
        "defects,failures,inspected/1,3,50/0,2,50/1,0,50",
        {},
        ["to column 'inspected'"],
        "2/150 2/7",
    ),
    "wrong total": ("who,heads,tails/A,3,4/B,1,2/Total,5,6", {}, ["line 4"], "4/10"),
    "wrong total in last column": (
        "heads,flips,who/12,20,A/11,25,B/24,45,Total",
        {},
        ["line 4", "named as a total"],
        "23/45 47/90",
    ),
    "unnamed total below named subtotals": (
        "H,T,who/1,2,a/4,1,b/5,3,Subtotal/2,2,c/1,5,d/3,7,Subtotal/8,10,Everyone",
        {},
        ["line 8", "sum"],
        "8/18",
    ),
    "expected counts": (",heads,tails/Observed,56,44/Expected,50,50", {}, ["line 3"], "56/100"),
    "example row": ("who,H,T/Example,6,4/A,3,7/B,8,2", {}, ["skip=['Example']"], "11/20 17/30"),
    "minimum and maximum": ("who,H,T/A,3,7/B,8,2/Min,3,2/Max,8,7", {}, ["line 4"], "11/20"),
    "numbered headings": (
        "heads,tails,heads 2,tails 2/6,4,3,7/5,5,8,2",
        {},
        ["'heads 2'"],
        "11/20",
    ),
    "total of one row": ("heads,flips,who/12,20,A/12,20,Total", {}, ["line 3"], "12/20 24/40"),
    "total first": ("who,heads,flips/Everyone,9,20/A,6,10/B,3,10", {}, ["line 2"], "9/20 18/40"),
    "unlabelled total": ("heads,tails/3,4/5,1/8,5", {}, ["line 4", "sum"], "8/13 16/26"),
    "a grade named average": ("grade,heads,flips/good,2,50/average,9,50", {}, ["line 3"], ""),
    "running totals": ("flips,heads/10,4/20,10/30,17", {}, ["running totals"], "17/30 31/60"),
    "two running totals": (
        "Tosses,Heads/10,4/20,9",
        {},
        ["report(heads=9, flips=20)"],
        "9/20 13/30",
    ),
    "running totals by flip": ("flips,heads/1,1/2,1/3,2/4,3", {}, ["running totals"], "3/4"),
    "flips or counts": ("n,heads/1,1/2,0/1,1/2,1", {}, ["flips='n'"], ""),
    "thousands split by commas": ("Heads,2,400/Tails,2,100", {}, [], ""),
    "a third outcome": ("Heads,140/Tails,110/Edge,2", {}, ["'Edge'"], "140/250"),
    "labels with counts": ("side,count/H,3/T,4/H,5", {}, ["column=['side', 'count']"], "8/12 2/3"),
    "a row named like a label": ("shot,made,made,missed,made/t,9:00,9:01,9:02,9:03", {}, [], "3/4"),
    "n is a heading": ("shot,n/missed,no/made,yes/made,no/made,yes", {}, [], "3/4"),
    "not a one-hot pair": ("won,tails,heads/0,,no/1,,yes/1,,no", {}, ["'won'"], ""),
    "reversed legend": ("0 = heads//n,side/1,0/2,0/3,1", {}, ["tails?"], "2/3 1/3"),
    "a count of each outcome in each group": (
        "page,sale,users/A,0,95/A,1,5/B,0,90/B,1,10/C,0,99/C,1,1",
        {},
        ["column=['sale', 'users']"],
        "",
    ),
    "one flip between two words": ("first,H,second", {}, [], "1/1"),
    "a few defects beside 0 or 1": (
        "defects,n,new/2,50,1/4,50,0/1,50,0/3,50,1",
        {},
        ["flips='n'"],
        "",
    ),
    "flips before heads": ("day,made,faulty/Mon,200,3/Tue,180,7/Wed,210,2", {}, [], "12/590"),
    "one row number and no flips": ("n,note/1,nothing yet", {}, [], ""),
    "a die, with no face named": ("1/2/6/5/6", {}, ["heads='6'"], "1/5 1/5 2/5"),
    "wrong total in rows": ("Heads,3/Tails,4/Total,8", {}, ["Total"], "3/7"),
    "category in last column": ("heads,flips,x/5,10,all/6,10,all/11,20,all", {}, [], "22/40"),
    "negative count": ("who,heads,tails/A,3,-4/B,1,2", {}, ["line 2", "-4"], "1/3"),
    "headings only": ("Heads,Tails/", {}, [], "1/2"),
    "column= names a row": (
        "toss,1,2,3/start,H,H,T/landed,T,H,H",
        {"column": "landed"},
        ["transpose=True"],
        "2/3",
    ),
    "transposed counts": ("who,A,B,C/heads,6,4,7/flips,10,10,10", {}, ["transpose=True"], "17/30"),
    "row numbers under Heads": ("heads,flips,won/1,30,1/2,25,0/3,41,0/4,18,1", {}, [], "2/4"),
    "several statuses beside 0 or 1": (
        "retry,status/0,ok/1,slow/0,wrong/0,ok/1,slow/0,wrong",
        {},
        ["'status'"],
        "2/6",
    ),
    "unnamed subtotals": (
        "heads,flips/5,10/6,10/11,20/3,10/4,10/7,20",
        {},
        ["line 4", "line 7"],
        "18/40",
    ),
    "unary counts": ("Heads,IIII I/Tails,III", {}, [], ""),
}

# The text, the arguments, and a pattern in the ValueError, which has no candidates.
INVALID_FILES = {
    "empty": ("", {}, "no flips"),
    "header only": ("result/", {}, "no flips.*'result'"),
    "names and no counts": ("who,heads,flips/Ann,,/Bo,,/,,", {}, "no flips"),
    "all skipped": ("H/H", {"skip": "H"}, "no flips"),
    "absent label": ("cara/coroa", {"heads": "kara"}, "'kara'"),
    "no such column": ("n,side/1,H", {"column": "result"}, "'result'.*'n', 'side'"),
    "no such index": ("n,side/1,H", {"column": 2}, "2 does not name"),
    "duplicate heading": ("a,a/H,T", {"column": "a"}, "'a' does not name one"),
    "JSON": ('{"flips": ["H", "T", "H"]}', {}, "pandas"),
    "unclosed quote": ('side/H/"T/H', {}, "quotation mark"),
    "error value as count": ("Heads,Tails/#REF!,110", {}, "line 2.*#REF!"),
    "more heads than flips": ("heads,flips/30,20", {}, "do not add up in line 2"),
    "fractional count": ("heads,tails/3.5,4", {}, "3.5"),
    "ambiguous thousands separator": ("heads;tails/1.000;900", {}, "1.000"),
    "thousands split under a header": ("Heads,Tails/1,400,1,100", {}, "comma splits a number"),
    "one side only": ("side,count/Heads,140", {}, "one side only"),
}


def catch_question(path, **arguments):
    with pytest.raises(ReadingQuestion, match=r"^flips\.csv: ") as raised:
        read_flips(path, **arguments)
    return raised.value


@pytest.mark.parametrize("name", AMBIGUOUS_FILES)
def test_question_names_the_cause_and_prints_working_calls(write_text, name, monkeypatch):
    text, arguments, phrases, required_counts = AMBIGUOUS_FILES[name]
    question = catch_question(write_text(text.replace("/", "\n")), **arguments)
    assert [phrase for phrase in phrases if phrase not in str(question)] == [], question
    counts = {f"{candidate.heads}/{candidate.flips}" for candidate in question.candidates}
    assert set(required_counts.split()) <= counts, question

    # The upload page shows the descriptions, so they must be distinct and have no Python syntax.
    descriptions = [candidate.description for candidate in question.candidates]
    assert len(set(descriptions)) == len(descriptions)
    assert not re.search(r"[=\[\]]", " ".join([question.question, *descriptions]))

    printed = re.findall(r"([\d,]+) heads? in ([\d,]+) flips?\n +(lib\..*)", str(question))
    assert len(printed) == len(question.candidates) > 0
    monkeypatch.setitem(vars(lib), "report", Flips)  # So that lib.report(...) returns its counts.
    for heads, flips, call in printed:
        result = eval(call, {"lib": lib})
        assert (f"{result.heads:,}", f"{result.flips:,}") == (heads, flips)


def test_unpickled_question_shows_first_rows(write_text):
    original = catch_question(write_text("start,landed\nH,T\nT,T"))
    question = pickle.loads(pickle.dumps(original))
    assert question.rows == [["start", "landed"], ["H", "T"], ["T", "T"]]
    assert "start | landed" in str(question)


@pytest.mark.parametrize("name", INVALID_FILES)
def test_invalid_file_raises_value_error(write_text, name):
    text, arguments, pattern = INVALID_FILES[name]
    with pytest.raises(ValueError, match=rf"^flips\.csv: .*{pattern}") as error:
        read_flips(write_text(text.replace("/", "\n")), **arguments)
    assert not isinstance(error.value, ReadingQuestion)


@pytest.mark.parametrize(
    ("arguments", "error_type", "phrase"),
    [
        ({"column": 1.5}, TypeError, "column"),
        ({"column": True}, TypeError, "column"),
        ({"column": [0, 0]}, ValueError, "twice"),
        ({"heads": [["H"]]}, TypeError, "heads"),
        ({"heads": "H", "tails": "h"}, ValueError, "more than one"),
        ({"by": True}, TypeError, "by"),
        ({"header_row": 0}, ValueError, "header_row must be an integer of at least 1, not 0"),
        ({"header_row": 9}, ValueError, "header_row=9"),
        ({"last_row": 1.5}, ValueError, "last_row"),
        ({"hidden_rows": True}, ValueError, "'include' or 'exclude'"),
        ({"heads": 0, "flips": 1, "flips_per_row": 5}, ValueError, "not both"),
        ({"flips": 0}, ValueError, "heads="),
        ({"sheet": "data"}, ValueError, "not a workbook"),
    ],
)
def test_read_flips_rejects_invalid_argument(write_text, arguments, error_type, phrase):
    with pytest.raises(error_type, match=phrase):
        read_flips(write_text("H\nT\n"), **arguments)


def test_read_flips_rejects_invalid_path(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.csv"):
        read_flips(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="directory"):
        read_flips(tmp_path)
    with pytest.raises(TypeError, match="path"):
        read_flips(["H", "T"])


def test_question_lists_20_bad_rows_at_once(write_text):
    rows = [f"{index},{'G' if index % 10 == 0 else 'HT'[index % 3 % 2]}" for index in range(250)]
    question = catch_question(write_text("\n".join(["n,side", *rows])))
    assert re.findall(r"line (\d+)", question.question) == list(map(str, range(2, 202, 10)))
    assert "and 5 more" in question.question


def test_question_lists_every_binary_column(write_text):
    names = [f"flag_{index}" for index in range(40)]
    rows = [names, *([str((offset + index) % 3 % 2) for index in range(40)] for offset in range(9))]
    question = catch_question(write_text("\n".join(map(",".join, rows))))
    assert [candidate.arguments["column"] for candidate in question.candidates] == [*names, names]


def test_question_offers_each_of_many_count_columns_once(write_text):
    names = list("abcdefgh")
    rows = [
        [str(20 * (column_index + 1) + row_index * 7 % 11) for column_index in range(8)]
        for row_index in range(29)
    ]
    question = catch_question(write_text("\n".join(map(",".join, [names, *rows]))))
    arguments = [candidate.arguments for candidate in question.candidates]
    assert [keywords["heads"] for keywords in arguments] == names[:-1]
    assert arguments[-1]["flips"] == names[-1]
