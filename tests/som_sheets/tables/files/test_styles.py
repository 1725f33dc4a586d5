"""A table that is written in a random ordinary style reads back the same."""

import csv
import io
import random
from datetime import date, timedelta

import pytest

WORDS = ["Köln", "New York", "Lee, Al", "a;b", 'the "best"', "顧客", "=6", "10-14", "x|y", "it's"]
TITLES = ["Sales report", "Sales, by region, 2024", "Exported; all rows", "# our own figures"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d"]
MARKS = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\xa0")]


def random_columns(rng, height):
    """Each column as (value, text) pairs. One date's day is past 12, which settles the order."""
    decimal, thousands = rng.choice(MARKS)
    marks = str.maketrans({".": decimal, ",": thousands})
    negative = rng.choice(["-{}", "({})", "{}-", "−{}"])
    money = rng.choice(["{}", "${}", "{} €"])

    def number(value, pattern, around="{}"):
        text = around.format(format(abs(value), pattern).translate(marks))
        return value, negative.format(text) if value < 0 else text

    def day(row, pattern):
        value = date(2024, 1, 31) + timedelta(rng.randrange(900) if row else 0)
        return (value - date(1899, 12, 30)).days, value.strftime(pattern)

    pattern = rng.choice(DATES)
    kinds = [
        lambda row: number(rng.randrange(-5000, 3_000_000) / 100, ",.2f", money),
        lambda row: number(rng.randrange(30_000), ",d"),
        lambda row: ((share := rng.randrange(100)) / 100, f"{share}%"),
        lambda row: day(row, pattern),
        lambda row: (rng.choice(WORDS),) * 2,
        lambda row: (f"{row:04}",) * 2,
        lambda row: [(True, "TRUE"), (False, "false")][row % 2],
    ]
    chosen = [kinds[0], *rng.choices(kinds, k=rng.randint(1, 6))]
    rng.shuffle(chosen)
    return [
        [(None, "") if row > 1 and rng.random() < 0.05 else kind(row) for row in range(height)]
        for kind in chosen
    ]


@pytest.mark.parametrize("seed", range(150))
def test_a_table_in_a_random_style_reads_back_the_same(read, seed):
    rng = random.Random(seed)
    columns = random_columns(rng, rng.choice([3, 8, 40]))
    rows = list(zip(*columns, strict=True))
    if rng.random() < 0.8:
        rows.insert(0, [(f"Column {at}",) * 2 for at in range(len(columns))])
    end = rng.choice(["\n", "\r\n"])
    titles = [*rng.sample(TITLES, rng.randint(1, 2)), ""] if rng.random() < 0.4 else []
    text = io.StringIO("".join(title + end for title in titles), newline="")
    text.seek(0, io.SEEK_END)
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=rng.choice(",;\t|"), lineterminator=end, quoting=quoting)
    writer.writerows([written for _, written in row] for row in rows)

    content = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
    rows = rows[-len(columns[0]) :]
    found = read.values(content, top=len(read(content)) - len(rows))
    assert found == [[value for value, _ in row] for row in rows]
