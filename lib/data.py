"""Published counts, each with its source.

Every function returns a new DataFrame with the integer columns ``heads`` and ``flips``, where
``heads`` is the number of successes, whatever the outcome, and ``flips`` the number of trials.
"""

import pandas as pd

_BARTOS_CITATION = "Bartoš and others, arXiv 2310.04153v3"

# name: heads, flips, what was counted, null probability, source
_FAMOUS_COUNTS = {
    "euro": (140, 250, "heads of a spun Belgian euro", 1 / 2, "The Guardian, 4 January 2002"),
    "kerrich": (5_067, 10_000, "heads", 1 / 2, "John Kerrich, 1946"),
    "larwood": (10_231, 20_000, "same side as it started", 1 / 2, "Janet Larwood, Berkeley"),
    "ku": (10_014, 20_000, "same side as it started", 1 / 2, "Priscilla Ku, Berkeley"),
    "weldon": (106_602, 315_672, "fives or sixes", 1 / 3, "W. F. R. Weldon"),
    "laplace": (241_945, 493_472, "girls among births in Paris", 1 / 2, "Laplace"),
    "jahn": (
        52_263_471,
        104_490_000,
        "hits of a random generator",
        1 / 2,
        "Jahn, Dunne and Nelson, 1987",
    ),
    "bartos_same_side": (178_079, 350_757, "same side as it started", 1 / 2, _BARTOS_CITATION),
    "bartos_heads": (175_421, 350_757, "heads", 1 / 2, _BARTOS_CITATION),
}

# Each count below is heads/flips.
_KERRICH_RUNNING_TOTALS = """
    4/10  10/20  17/30  21/40  25/50  29/60  32/70  35/80  40/90  44/100
    98/200  146/300  199/400  255/500  312/600  368/700  413/800  458/900  502/1000  1013/2000
    1510/3000  2029/4000  2533/5000  3009/6000  3516/7000  4034/8000  4538/9000  5067/10000
"""

_CLICKS_BY_HEADLINE = "49/3060 20/2982 31/3112 9/3083"

_SAME_SIDE_BY_PERSON = """
    780/1600  1126/2300  2204/4477  7056/14324  4957/10015  7458/15012  1937/3900  4971/10005
    5219/10500  5368/10757  1801/3600  3352/6700  7506/15000  2761/5500  5022/10000  2510/5000
    8649/17182  353/701  2220/4400  10148/20100  2071/4100  2475/4900  5559/11000  4340/8596
    1769/3500  3261/6463  7586/14999  5069/10004  2540/5000  5080/9996  1525/3000  2510/4944
    1118/2200  1749/3400  3815/7400  3309/6400  2224/4300  1658/3200  2020/3900  1426/2750
    4335/8328  9080/17434  3705/7098  7895/15000  1869/3481  2055/3800  956/1691  1682/2800
"""

_HEADS_BY_COIN = """
    0.25CAD 48/100  20DEM-silver 484/1000  5CZK 1222/2500  0.05NZD 984/2011  0.10EUR 4515/9165
    1DEM 2464/5000  50CZK 3207/6500  2HRK 4258/8596  1MXN 4180/8434  1SGD 7655/15400
    5ZAR 3645/7325  2EUR 24276/48772  0.01GBP 498/1000  0.50EUR 28617/57445  0.20EUR 15665/31373
    0.25BRL 1998/4000  0.10RON 1000/2001  1CHF 2249/4500  1EUR 18920/37829  0.20GEL 4501/8998
    1CAD 5604/11200  2CAD 1502/3000  2MAD 1503/3000  100JPY 752/1500  2CHF 2259/4503
    5MAD 1007/2001  0.20GBP 1516/3005  1CNY 757/1500  1CZK 505/1000  2ILS 506/1000
    5JPY 1772/3500  5SEK 8052/15902  0.25USD 2180/4300  1MAD 1014/2000  0.50RON 1442/2844
    0.05EUR 3821/7514  0.50GBP 765/1504  2BDT 2038/4003  10CZK 4572/8905  0.20CHF 518/1000
    0.50SGD 1449/2781  0.02EUR 158/300  1GBP 791/1500  2INR 552/1046
"""


def _parse_counts(counts: list[str], index: pd.Index | None = None) -> pd.DataFrame:
    """Return a row for each count, written as "heads/flips"."""
    rows = [[int(number) for number in count.split("/")] for count in counts]
    return pd.DataFrame(rows, index, ["heads", "flips"])


def famous_counts() -> pd.DataFrame:
    """Nine well-known experiments, indexed by a short name.

    Besides the counts, ``counted`` describes the outcome in ``heads``, ``p0`` is its probability
    under the null hypothesis, and ``source`` gives the credit. The euro is the coin of this
    course, as discussed by David MacKay.

    >>> famous_counts().loc["euro", ["heads", "flips"]].tolist() == [140, 250]
    True
    """
    columns = ["heads", "flips", "counted", "p0", "source"]
    table = pd.DataFrame.from_dict(_FAMOUS_COUNTS, orient="index", columns=columns)
    return table.rename_axis("name")


def kerrich() -> pd.DataFrame:
    """Running totals at 28 points of John Kerrich's 10,000 tosses, published in 1946.

    >>> kerrich().iloc[-1].tolist()
    [5067, 10000]
    """
    return _parse_counts(_KERRICH_RUNNING_TOTALS.split())


def headlines() -> pd.DataFrame:
    """Clicks (``heads``) and views (``flips``) of four headlines, A to D, for one story.

    From the Upworthy Research Archive (Matias and others, 2021), through a secondary source.

    >>> headlines().loc["A"].tolist()
    [49, 3060]
    """
    return _parse_counts(_CLICKS_BY_HEADLINE.split(), pd.Index(list("ABCD"), name="headline"))


def flippers() -> pd.DataFrame:
    """For each of 48 people, the flips that landed on the side that they started on.

    Table 1 of Bartoš and others, "Fair coins tend to land on the same side they started:
    Evidence from 350,757 flips" (arXiv 2310.04153v3). People are numbered from 1.

    >>> flippers().sum().tolist()
    [178079, 350757]
    """
    counts = _SAME_SIDE_BY_PERSON.split()
    return _parse_counts(counts, pd.Index(list(range(1, len(counts) + 1)), name="person"))


def coins() -> pd.DataFrame:
    """Heads for each of 44 coins, indexed by value and currency.

    Table 2 of Bartoš and others (arXiv 2310.04153v3): the same flips as in ``flippers``.

    >>> coins().sum().tolist()
    [175421, 350757]
    """
    tokens = _HEADS_BY_COIN.split()
    return _parse_counts(tokens[1::2], pd.Index(tokens[::2], name="coin"))
