"""A table laid out in a random ordinary style reads the same."""

import random
from datetime import date, timedelta

import pytest

from local_sheets.cells import CellError
from tests.som_sheets.tables.tables import as_rows, names, roles

NAMES = [
    ["ref", "spend", "visits", "plan", "joined", "margin"],
    ["Kennung", "Umsatz", "Besuche", "Tarif", "Beitritt", "Spanne"],
    ["識別", "支出", "来店", "プラン", "入会", "差益"],
    ["tunnus", "ostot", "käynnit", "paketti", "liittyi", "kate"],
]
ROLES = ["label", "number", "number", "category", "date", "number"]
EPOCH = date(1899, 12, 30)


def made_up(rng):
    rows = [
        [
            f"{at + 1:04}",
            round(rng.lognormvariate(6, 1), 2),
            rng.randint(1, 80),
            ("Basic", "Plus", "Top tier")[at % 3],
            45_000 + rng.randrange(600),
            round(rng.gauss(0, 9), 1),
        ]
        for at in range(rng.randint(15, 50))
    ]
    for row in rng.sample(rows, 3):
        row[rng.choice([1, 2, 5])] = None
    return rows


def writers(rng):
    """For each column, a function from a value to its cell."""
    german = str.maketrans(".,", ",.")
    money = [float, "{:.2f}".format, "${:,.2f}".format, lambda n: f"{n:,.2f} €".translate(german)]
    days = [lambda day: day, date.isoformat, "{:%d.%m.%Y}".format, "{:%m/%d/%Y}".format]
    day = rng.choice([*days, "{:%d %b %Y}".format])
    return [
        str,
        rng.choice(money),
        rng.choice([int, str, lambda n: rng.choice([n, f" {n}"])]),
        rng.choice([str, lambda text: rng.choice([text] * 4 + [text.upper(), f"{text} "])]),
        lambda serial: day(EPOCH + timedelta(serial)),
        rng.choice([float, str, lambda n: str(n).translate(german)]),
    ]


def laid_out(rng, header, rows):
    blank = rng.choice(["", " ", "NA", "n/a", "-", "?", "null", CellError("#N/A")])
    write = writers(rng)
    body = [
        [blank if value is None else how(value) for how, value in zip(write, row, strict=True)]
        for row in rows
    ]
    for _ in range(rng.randint(0, 2)):
        body.insert(rng.randrange(1, len(body)), rng.choice([[], header]) if header else [])
    if rng.random() < 0.5:
        sums = [write[at](round(sum(row[at] or 0 for row in rows), 2)) for at in (1, 2)]
        body += [[]] * rng.randint(0, 1) + [[rng.choice(["Total", "Summe", "合計", ""]), *sums]]
    titles = [["Members"], ["Printed", date(2025, 3, 1)], ["# exported"], [], ["Year", 2025]]
    top = rng.sample(titles, rng.randint(0, 3)) + [[]] * rng.randint(0, 2)
    notes = [[]] * rng.randint(0, 1) + [["Source: the till"], ["* estimate"]][: rng.randint(0, 2)]
    margin = [""] * rng.randint(0, 3)
    sheet = [[*margin, *row] for row in [*top, *[header] * bool(header), *body, *notes]]
    return sheet, len(top) + 1 if header else None


def folded(rows):
    return [[*row[:3], row[3].lower(), *row[4:]] for row in rows]


@pytest.mark.parametrize("first_seed", range(0, 80, 20))
def test_the_style_changes_nothing(read, first_seed):
    for seed in range(first_seed, first_seed + 20):
        rng = random.Random(seed)
        read.book.locale = rng.choice(["en_US", "en_GB", "de_DE"])
        header, rows = rng.choice([*NAMES, None]), made_up(rng)
        sheet, header_row = laid_out(rng, header, rows)
        table = read(sheet)
        assert table.header_row == header_row, seed
        assert header is None or names(table) == header, seed
        assert list(roles(table).values()) == ROLES, seed
        assert folded(as_rows(table)) == folded(rows), seed
        assert table.rows_read == len(rows) + sum(len(each.rows) for each in table.left_out), seed
