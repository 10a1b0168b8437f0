"""Long files, whose column types ``read_flips`` infers from a random sample of the rows."""

import numpy as np
import pytest

from lib import read_flips

OUTCOMES = np.random.default_rng(4).random(120_000) < 0.5
LETTERS = np.where(OUTCOMES, "H", "T").tolist()
NUMBERED_ROWS = "".join(f"{index},{int(outcome)}\n" for index, outcome in enumerate(OUTCOMES))

LONG_FILES = {
    "one string": "".join(LETTERS),
    "one row": ",".join(LETTERS),
    "one row of words": " ".join(np.where(OUTCOMES, "heads", "tails")),
    "one long line among short ones": "\n".join([",".join(LETTERS[:1500]), *LETTERS[1500:]]),
    "numbered": "n,side\n" + NUMBERED_ROWS,
    "subtotal in the middle": "n,side\n"
    + NUMBERED_ROWS.replace("\n60000,", "\nSubtotal,1\n60000,"),
    "quoted line breaks": "".join(
        f'{letter},"a\n{index}"\n' for index, letter in enumerate(LETTERS)
    ),
    "numbered, with a total": "Title\nn,side\n" + NUMBERED_ROWS + "Total,1\n",
}


@pytest.mark.parametrize("name", LONG_FILES)
def test_long_file_keeps_every_outcome(write_text, name):
    assert np.array_equal(read_flips(write_text(LONG_FILES[name])).outcomes, OUTCOMES)


def test_error_names_typo_in_last_row(write_text):
    with pytest.raises(ValueError, match=r"holds 'O'.* line 120002"):
        read_flips(write_text("n,side\n" + NUMBERED_ROWS + "120000,O\n"))


def test_only_success_is_counted_near_end_of_file(write_text):
    rows = "".join(f"{index},{'yes' if index == 110_000 else ''}\n" for index in range(120_000))
    result = read_flips(write_text("id,bought\n" + rows), tails=[""])
    assert (result.heads, result.flips) == (1, 120_000)


def test_counts_with_many_distinct_values_are_read(write_text):
    flip_counts = 1000 + np.arange(20_000) * 7 % 4001
    rows = "".join(f"user{index},{flips // 3},{flips}\n" for index, flips in enumerate(flip_counts))
    result = read_flips(write_text("who,heads,flips\n" + rows))
    assert (result.heads, result.flips) == ((flip_counts // 3).sum(), flip_counts.sum())
    user_flips = flip_counts[10_000]
    assert result.groups.loc["user10000"].tolist() == [user_flips // 3, user_flips]


def test_error_quotes_row_in_middle_of_long_file(write_text):
    rows = [f"{index},{index % 5},10" for index in range(120_000)]
    rows[60_000] = "60000,lost,10"
    with pytest.raises(ValueError, match="line 60002 '60000 lost 10'"):
        read_flips(write_text("\n".join(["id,heads,flips", *rows])))
