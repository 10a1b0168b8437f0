"""The published data sets in `lib.data`.

`kerrich` has John Kerrich's running totals. Bartoš and others counted the same flips by person
(`flippers`, where `heads` counts landings on the starting side) and by coin (`coins`).
`headlines` has the clicks and views of four headlines for one news story.
"""

import pytest

from lib import data

ROW_COUNTS = {"famous_counts": 9, "kerrich": 28, "headlines": 4, "flippers": 48, "coins": 44}


@pytest.mark.parametrize(("name", "row_count"), ROW_COUNTS.items())
def test_table_is_new_copy_with_valid_counts(name, row_count):
    load_table = getattr(data, name)
    mutated = load_table()
    mutated.iloc[0, 0] = -1
    counts = load_table()
    assert len(counts) == counts.index.nunique() == row_count
    assert counts["heads"].dtype == counts["flips"].dtype == "int64"
    assert counts["heads"].between(0, counts["flips"]).all()


@pytest.mark.parametrize(
    ("name", "actual", "published"),
    [
        ("bartos_same_side", data.flippers().sum(), [178_079, 350_757]),
        ("bartos_heads", data.coins().sum(), [175_421, 350_757]),
        ("kerrich", data.kerrich().iloc[-1], [5067, 10_000]),
    ],
)
def test_table_sums_match_published_totals(name, actual, published):
    assert actual.tolist() == published
    assert data.famous_counts().loc[name, ["heads", "flips"]].tolist() == published


def test_kerrich_increments_are_valid_counts():
    increments = data.kerrich().diff().dropna()
    assert increments["heads"].between(0, increments["flips"]).all()
