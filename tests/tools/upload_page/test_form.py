"""Submissions of the upload form, without a browser. tests/browser/runner tests the page.

A reply's "schema" is the arguments of `read_flips`, as menus. A count row is [group, count, total].
"""

import json
import re
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from openpyxl import Workbook

from tools.runner.runtime import UPLOAD_PAGE_DIRECTORY
from tools.upload_page.form import handle_form

FORM = BeautifulSoup((UPLOAD_PAGE_DIRECTORY / "upload_form.html").read_bytes(), "html.parser")
DEFAULT_FIELDS = {
    field["name"]: field.get("value", "") for field in FORM.select("input:not([type])")
}
DEFAULT_FIELDS |= {
    "analysis_type": None,
    "preferred_direction": "",
    "read_arguments": {},
    "menu_edits": [],
}
DATA_REVISIONS = count()  # A new revision invalidates the cache of loaded data.
PYTHON_SYNTAX = re.compile(r"\b[a-z_0]+=|\blib\.|\b(?:report|compare|read_flips)\(")
AB_TEST_CSV = "date,variant,visitors,conversions\n" + "".join(
    f"2026-03-{day + 1:02},{variant},{1000 + day * 7 % 5},{conversions + day * 2 % 3}\n"
    for day in range(14)
    for variant, conversions in [("old", 50), ("new", 65)]
)
AB_TEST_MENU_EDITS = [
    ("cell_content", ["counts"]),
    ("heads", ["conversions"]),
    ("flips", ["visitors"]),
]


def submit_form(content, **fields):
    """Submit pasted text, rows of typed counts or a path. The reply passes through JSON."""
    source = {"source_type": "paste", "pasted_text": content}
    if isinstance(content, list):
        source = {"source_type": "counts", "count_rows": content}
    elif isinstance(content, Path):
        source = {"source_type": "file", "file": str(content)}
    reply = handle_form(DEFAULT_FIELDS | source | fields | {"data_revision": next(DATA_REVISIONS)})
    return json.loads(json.dumps(reply))


def edit_menus(content, *edits, **fields):
    """Submit the data, then once more after each edit, as the page does."""
    reply = submit_form(content, **fields)
    for name, values in edits:
        (menu,) = [menu for menu in reply["schema"]["menus"] if menu["name"] == name]
        if menu["options"] is not None:
            assert set(values) <= {value for value, _ in menu["options"]}
        arguments = reply["schema"]["arguments"]
        reply = submit_form(
            content, read_arguments=arguments, menu_edits=[(name, values)], **fields
        )
    return reply


def get_selections(reply):
    return {menu["name"]: menu["selected"] for menu in reply["schema"]["menus"] if menu["selected"]}


def get_summary(reply):
    return reply["data_summary"]["text"].partition(", from")[0]


@pytest.mark.parametrize(
    ("heads", "flips", "fields", "expected_verdict"),
    [
        ("140", "250", {}, "undecided"),
        ("490", "1,000", {}, "fair"),
        ("178 079", "350 757", {}, "slightly biased"),
        ("140", "250", {"tolerance": "15"}, "fair"),
        ("10000", "60000", {"expected_rate": "1/6"}, "fair"),
        ("10000", "60000", {"expected_rate": "16,7 %"}, "fair"),
        ("0", "149", {"analysis_type": "at_most", "limit": "2%"}, "meets"),
        ("0", "3000", {"analysis_type": "at_most", "limit": "0.1%"}, "meets"),
        ("0", "3000", {"analysis_type": "at_most", "limit": "1/1000"}, "meets"),
        ("0", "148", {"analysis_type": "at_most", "limit": "2"}, "undecided"),
        (
            "0",
            "149",
            {"analysis_type": "at_most", "limit": "2", "confidence_level": "99"},
            "undecided",
        ),
        ("149", "149", {"analysis_type": "at_least", "limit": "98"}, "meets"),
        ("3,000,000,000", "5,000,000,000", {}, "biased"),
    ],
)
def test_typed_counts_get_verdict(heads, flips, fields, expected_verdict):
    reply = submit_form([["", heads, flips]], **fields)
    assert reply["report"]["headline"] == f"Verdict: {expected_verdict}"


def test_estimate_has_no_verdict():
    report = submit_form("140 of 250", analysis_type="estimate")["report"]
    assert "Verdict" not in report["html"]
    assert "56" in report["headline"]


@pytest.mark.parametrize(
    ("text", "analysis_type"),
    [
        ("H T T H", "expected_rate"),
        ("12 defects in 500 parts", "estimate"),
        ("sold\nyes\nno\nno\n", "estimate"),
        ("A: 3 of 9\nB: 4 of 9", "compare"),
    ],
)
def test_default_analysis_type_depends_on_data(text, analysis_type):
    assert submit_form(text)["data_summary"]["analysis_type"] == analysis_type


@pytest.mark.parametrize(
    ("content", "fields", "expected_message"),
    [
        ([["", "", ""]], {}, "Give some data"),
        (" \n", {}, "Give some data"),
        ([["", "250", "140"]], {}, "greater than its total"),
        ([["", "1", "1.000"]], {}, "'1.000' is not"),
        ([["", "1,5", "20"]], {}, "'1,5' is not"),
        ([["", "-1", "20"]], {}, "'-1' is not"),
        ([["", "1", "9" * 20]], {}, "largest count"),
        ([["", "0", "0"]], {}, "flip"),
        ([["A", "1", "2"], ["A", "1", "2"]], {}, "Two groups are called 'A'"),
        ([["", "1", "2"]], {"analysis_type": "at_most"}, "The limit must be"),
        ([["", "1", "2"]], {"expected_rate": "1/0"}, "The expected rate must be"),
        ([["", "1", "2"]], {"confidence_level": "100"}, "The level must be"),
        ([["", "1", "2"]], {"confidence_level": "5%"}, "50% or more"),
        ([["", "1", "2"]], {"expected_rate": "0.5"}, "could be 0.5% or 50%"),
        ([["", "1", "2"]], {"confidence_level": "0.95"}, "could be 0.95% or 95%"),
        ([["", "1", "2"]], {"analysis_type": "at_most", "limit": "0,02"}, "could be 0.02% or 2%"),
        ("A: 3 heads in 9\nB: 4 tails in 9", {}, "different things: heads, tails"),
        ("A: 3 heads in 9\nB: 1 tail in 9", {}, "different things: heads, tails"),
    ],
)
def test_invalid_input_gets_error_and_no_report(content, fields, expected_message):
    reply = submit_form(content, **fields)
    assert expected_message in reply["error"]
    assert "report" not in reply


@pytest.mark.parametrize(
    ("text", "expected_summary"),
    [
        ("1400/2500", "1,400 heads in 2,500 flips"),
        ("1,400 out of 2,500\n", "1,400 heads in 2,500 flips"),
        ("1400 Heads in 2500 Flips.", "1,400 heads in 2,500 flips"),
        ("1,400 heads and 1,100 tails", "1,400 heads in 2,500 flips"),
        ("1100 tails, 1400 heads", "1,400 heads in 2,500 flips"),
        ("2500 flips, 1400 heads", "1,400 heads in 2,500 flips"),
        ("page 1: 400 of 500\n\npage 2\t1000 of 2000", "1,400 heads in 2,500 flips"),
        ("140 tails in 250", "140 tails in 250 flips"),
        ("12 defects out of 5,000 parts", "12 defects in 5,000 parts"),
        ("A: 1 reply in 9 letters\nB: 2 replies in 9", "3 replies in 18 letters"),
        ("1 head in 5", "1 head in 5 flips"),
    ],
)
def test_pasted_counts_are_parsed_with_their_nouns(text, expected_summary):
    assert get_summary(submit_form(text)) == expected_summary


def test_inferred_schema_fills_menus_and_preview():
    reply = submit_form("Our coin\ntoss,side\n1,H\n2,T\n3,H\n")
    expected = {"cell_content": ["outcomes"], "column": ["side"], "heads": ["H"], "tails": ["T"]}
    assert expected.items() <= get_selections(reply).items()
    roles = [row["role"] for row in reply["schema"]["preview"]]
    assert roles == ["excluded", "header", "data", "data", "data"]


def test_ambiguity_leaves_menus_empty_and_each_candidate_gives_its_counts():
    text = "first,second\nH,T\nH,T\nH,H\nT,T\nH,T\n"
    reply = submit_form(text)
    assert "report" not in reply
    assert get_selections(reply) == {}
    candidates = reply["schema"]["candidates"]
    assert {"4 out of 5", "1 out of 5"} <= {candidate["counts"] for candidate in candidates}
    for candidate in candidates:
        summary = get_summary(submit_form(text, read_arguments=candidate["arguments"]))
        assert re.findall(r"\d+", summary) == re.findall(r"\d+", candidate["counts"])


@pytest.mark.parametrize("text", [AB_TEST_CSV, re.sub(".*old.*\n", "", AB_TEST_CSV)])
def test_comparison_asks_for_group_column_instead_of_comparing_rows(text):
    reply = edit_menus(text, *AB_TEST_MENU_EDITS, analysis_type="compare")
    assert "report" not in reply
    assert "Column of groups" in reply["prompt"]


def test_comparison_names_group_column_and_outcome():
    reply = edit_menus(AB_TEST_CSV, *AB_TEST_MENU_EDITS, ("by", ["variant"]))
    assert reply["data_summary"]["groups"] == ["old", "new"]
    assert "'new'" in reply["report"]["headline"]
    assert "variant" in reply["report"]["html"]
    assert "conversions" in reply["report"]["headline"]
    assert "heads" not in reply["report"]["headline"]


def test_comparison_uses_best_and_baseline_fields():
    text = "A: 10 of 500\nB: 60 of 500\nC: 120 of 500"
    assert "'C'" in submit_form(text)["report"]["headline"]
    assert "'A'" in submit_form(text, preferred_direction="lowest")["report"]["headline"]
    assert submit_form(text, baseline="B")["report"] != submit_form(text)["report"]


@pytest.mark.parametrize(
    ("text", "edits", "expected_summary"),
    [
        ("defect\n1\n0\n0\n1\n0\n", [], "2 “defect = 1” in 5 trials"),
        ("defect\n1\n0\n0\n1\n0\n", [("heads", ["0"])], "3 “defect = 0” in 5 trials"),
        ("side\nHEADS\ntails\nheads\nTAILS\ntails\n", [("heads", ["TAILS"])], "3 tails in 5 flips"),
        ("HTTHT", [("heads", ["T"])], "3 tails in 5 flips"),
        ("heads,tails\n140,110\n", [("heads", ["tails"])], "110 tails in 250 flips"),
        (
            "lot,rejects\na,3\nb,7\nc,2\n",
            [("cell_content", ["counts"]), ("heads", ["rejects"]), ("flips_per_row", ["120"])],
            "12 rejects in 360 trials",
        ),
        (
            "id,result\n1,sold\n2,\n3,sold\n4,\n5,\n",
            [
                ("cell_content", ["outcomes"]),
                ("column", ["result"]),
                ("heads", ["sold"]),
                ("tails", [""]),
            ],
            "2 “sold” in 5 trials",
        ),
        ("side\nH\nH\nT\nH\nT\n", [("last_row", ["4"])], "2 heads in 3 flips"),
        ("toss,1,2,3\nside,H,T,H\n", [("transpose", [True])], "2 heads in 3 flips"),
    ],
)
def test_menus_select_outcome_and_its_name(text, edits, expected_summary):
    assert get_summary(edit_menus(text, *edits)) == expected_summary


def test_sheet_menu_selects_sheet(tmp_path):
    path = tmp_path / "coins.xlsx"
    with pd.ExcelWriter(path) as writer:
        for sheet, outcomes in [("brass", "HHT"), ("steel", "HTTHT")]:
            pd.DataFrame({"side": list(outcomes)}).to_excel(writer, sheet_name=sheet, index=False)
    assert "report" not in submit_form(path)
    assert get_summary(edit_menus(path, ("sheet", ["steel"]))) == "2 heads in 5 flips"


@pytest.mark.parametrize(
    ("choice", "expected_summary"),
    [("include", "3 heads in 4 flips"), ("exclude", "2 heads in 3 flips")],
)
def test_hidden_rows_menu_selects_rows(tmp_path, choice, expected_summary):
    workbook = Workbook()
    for value in ["side", *"HHTH"]:
        workbook.active.append([value])
    workbook.active.row_dimensions[3].hidden = True
    workbook.save(path := tmp_path / "log.xlsx")
    assert get_summary(edit_menus(path, ("hidden_rows", [choice]))) == expected_summary


@pytest.mark.parametrize(
    "text",
    [
        "140 of 250",
        "A: 49 of 3,060\nB: 38 of 3,100",
        "coin,heads,flips\nbrass,300,500\nsteel,200,500\n",
        "H" * 30 + "T" * 30,
        "side\nH\nT\nH\nG\nT\n",
        "lado\ncara\ncoroa\ncara\n",
        "56% of 250",
        "result\n",
        "name,weight\nann,1.5\nbob,2.5\n",
        AB_TEST_CSV,
    ],
)
def test_reply_has_no_python_syntax(text):
    reply = submit_form(text)
    report_text = BeautifulSoup(
        reply.pop("report", {}).get("standalone_html", ""), "html.parser"
    ).get_text()
    assert PYTHON_SYNTAX.findall(report_text + json.dumps(reply)) == []


def test_pasted_text_writes_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert submit_form("H T H")["data_summary"]["text"].endswith("from your pasted text")
    assert list(Path().iterdir()) == []


def test_table_without_flips_prompts_for_menus():
    assert "No outcomes or counts" in submit_form("weight\n1.5\n2.5\n3.25\n")["prompt"]
