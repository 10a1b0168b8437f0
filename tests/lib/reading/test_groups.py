"""The counts by group (``groups``) and by other columns (``groupings``). "/" is a line end."""

import pytest

from lib import read_flips

FLIPS_CSV = (
    "n,coin,mass,side\n1,dime,2.2,H\n2,euro,7.5,T\n3,Dime,2.3,T\n4,euro,7.4,\n5,dime,2.1,H\n"
)


def list_rows(table):
    assert list(table.dtypes.items()) == [("heads", "int64"), ("flips", "int64")]
    return list(table.itertuples(name=None))


@pytest.mark.parametrize(
    ("text", "arguments", "grouped_by", "expected"),
    [
        (FLIPS_CSV, {"by": "Coin"}, "coin", [("dime", 2, 3), ("euro", 0, 1)]),
        ("v,won/old,0/new,1/old,1/,1", {"by": 0}, "v", [("old", 1, 2), ("new", 1, 1)]),
        ("who,seq/Al,hht/Bo,tt/Al,h", {"by": "who"}, "who", [("Al", 3, 4), ("Bo", 0, 2)]),
        (
            "n,who,heads,flips/1,B,6,10/2,A,4,9/3,C,,/,Total,10,19",
            {},
            "who",
            [("B", 6, 10), ("A", 4, 9)],
        ),
        ("heads,tails/6,4/3,7", {}, "row", [("line 2", 6, 10), ("line 3", 3, 10)]),
        ("v,heads,flips/A,1,5/B,2,6/A,3,9", {"by": "v"}, "v", [("A", 4, 14), ("B", 2, 6)]),
        (
            "v,won,count/A,yes,3/A,no,7/B,yes,5/B,no,1",
            {"column": ["won", "count"], "by": "v"},
            "v",
            [("A", 3, 10), ("B", 5, 6)],
        ),
        ("heads,flips/3000000000,7000000000", {}, "row", [("line 2", 3 * 10**9, 7 * 10**9)]),
    ],
)
def test_groups_have_counts_by_label(write_text, text, arguments, grouped_by, expected):
    result = read_flips(write_text(text.replace("/", "\n")), **arguments)
    assert (result.grouped_by, list_rows(result.groups)) == (grouped_by, expected)


def test_groupings_have_only_columns_of_repeated_labels(write_text):
    result = read_flips(write_text(FLIPS_CSV))
    assert result.groups is None
    assert list(result.groupings) == ["coin"]
    assert list_rows(result.groupings["coin"]) == [("dime", 2, 3), ("euro", 0, 1)]


@pytest.mark.parametrize("label_count", [2, 50, 51, 100])
def test_groupings_have_no_limit_on_labels(write_text, label_count):
    rows = "".join(f"p{index % label_count},{'HTH'[index % 3]}\n" for index in range(200))
    assert len(read_flips(write_text("who,side\n" + rows)).groupings["who"]) == label_count


def test_sheets_read_together_are_groups(write_workbook):
    path = write_workbook(old=[["heads", "flips"], [3, 10], [5, 10]], new=[["side"], ["H"], ["T"]])
    result = read_flips(path, sheet=["new", "old"])
    assert (result.heads, result.flips, result.grouped_by) == (9, 22, "sheet")
    assert list_rows(result.groups) == [("new", 1, 2), ("old", 8, 20)]


def test_observations_keep_cluster_and_missing_outcomes(write_text):
    """``missing`` counts a row's empty or skipped outcomes. Code -1 is an empty cell."""
    path = write_text("user,page,won\nu1,A,1\nu1,A,\nu2,B,0\nu2,,x\n")
    observations = read_flips(path, column="won", skip="x", by="page", cluster="user").observations
    assert observations.missing.tolist() == [0, 1, 0, 1]
    assert observations.cluster.codes.tolist() == [0, 0, 1, 1]
    assert observations.group.codes.tolist() == [0, 0, 1, -1]


def test_weighted_rows_are_merged_by_label(write_text):
    """The column "count" is the weight: the frequency of the outcome in "won"."""
    text = "page,device,won,count\n" + "".join(
        f"{page},{device},{won},{count}\n"
        for page in "AB"
        for device in ("phone", "desktop")
        for won, count in (("yes", 3), ("no", 7))
    )
    observations = read_flips(write_text(text), column=["won", "count"], by="page").observations
    assert (observations.heads.tolist(), observations.flips.tolist()) == ([3] * 4, [10] * 4)
    (factor,) = observations.factors
    assert (factor.name, factor.codes.tolist()) == ("device", [0, 1, 0, 1])


@pytest.mark.parametrize("text", [FLIPS_CSV, "who,heads,flips\nA,6,10\nB,4,10\n"])
def test_by_false_gives_no_groups(write_text, text):
    result = read_flips(write_text(text), by=False)
    assert (result.groups, result.groupings) == (None, {})
