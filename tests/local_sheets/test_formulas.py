import random

import pytest
import xlsxwriter

from local_sheets import Workbook, by_hand
from local_sheets.a1 import Area, cell_name
from local_sheets.browser import editing
from local_sheets.browser.history import History
from local_sheets.cells import Format, Formula, NumberFormat
from local_sheets.from_xlsx import load_xlsx
from worksheets.cells import NOT_EVALUATED

TITLES = "Data", "Q1 'plan'"
CELLS = [(title, row, column) for title in TITLES for row in range(8) for column in range(4)]


def reference(rng, own_title):
    """Its text, and the cells that it covers."""
    title, row, column = rng.choice(CELLS)
    first = rng.choice(["", "$"]) + cell_name(row, column)
    text, rows = rng.choice(
        [
            *[(first, [row])] * 6,
            (f"{first}:{cell_name(row + 2, column)}", range(row, row + 3)),
            ("{0}:{0}".format("ABCD"[column]), range(8)),
        ]
    )
    prefix = "'{}'!".format(title.replace("'", "''")) * (title != own_title)
    return prefix + text, {(title, each, column) for each in rows}


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_takes_away_just_the_results_that_rest_on_it_until_it_is_undone(seed):
    rng, book, reads = random.Random(seed), Workbook("Test"), {}
    tabs = {title: by_hand.add_tab(book, title, [[1] * 4] * 8) for title in TITLES}
    for title, row, column in rng.sample(CELLS, 30):
        (first, some), (second, more) = reference(rng, title), reference(rng, title)
        text = f'=IF(SUM({first})>1.5E3,LOG10({second})*2,"see B2")'
        tabs[title].values.write(row, column, [[Formula(text, 7)]])
        reads[title, row, column] = some | more
    edited = rng.choice(sorted(set().union(*reads.values()) & {*CELLS} - reads.keys()))
    changed = {edited}
    for _ in reads:
        changed |= {cell for cell, read in reads.items() if read & changed}

    def outdated():
        return {cell for cell in CELLS if tabs[cell[0]].value(*cell[1:]) == NOT_EVALUATED}

    history = History(book)
    history.perform(
        editing.outdating(book, editing.typing(book, tabs[edited[0]], *edited[1:], "5"))
    )
    assert outdated() == changed - {edited}
    history.undo()
    assert not outdated()
    history.redo()
    assert outdated() == changed - {edited}


def test_a_formula_that_needs_a_name_or_a_table_comes_as_its_value(tmp_path):
    texts = ["=B1*vat", "=SUM(Sales[Column1])", '=B1&"vat"', "=SUM(1:1)+TRUE", "=IFERROR(B1,#N/A)"]
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet("Data")
        sheet.add_table("D1:D3", {"name": "Sales"})
        workbook.define_name("vat", "=Data!$B$2")
        workbook.calc_on_load = False
        for row, text in enumerate(texts, 5):
            sheet.write_formula(row, 0, text, value=row)
    book = Workbook("Test")
    assert load_xlsx(book, tmp_path / "book.xlsx").as_values == 2
    expected = [5, 6, *map(Formula, texts[2:], range(7, 10))]
    assert [book.tabs[0].entered(row, 0) for row in range(5, 10)] == expected


@pytest.mark.parametrize(
    ("locale", "kind", "text", "value"),
    [
        ("en_US", "CURRENCY", "$12.50", 12.5),
        ("en_US", "NUMBER", "-$1,200", -1200),
        ("de_DE", "CURRENCY", "1.200,50 €", 1200.5),
        ("en_US", "PERCENT", "7.1%", 0.071),
        ("en_US", "DATE", "2026-03-05", 46086),
        ("en_US", "DATE", "3/5/2026", 46086),
        ("en_GB", "DATE_TIME", "05/03/2026 12:00", 46086.5),
        ("de_DE", "TIME", "6:00", 0.25),
        ("en_US", "NUMBER", "1,2", "1,2"),
        ("en_US", "DATE", "soon", "soon"),
    ],
)
def test_a_formatted_cell_reads_what_its_format_shows(locale, kind, text, value):
    number, book = NumberFormat(kind), Workbook("Test", locale)
    assert by_hand.typed(text, locale, Format(number=number)) == value
    tab, area = book.tabs[0], Area(0, 0, 1, 1)
    by_hand.set_number_format(book, tab, area, number)
    editing.pasting(book, tab, area, editing.parsed(text, locale)).do()
    assert tab.value(0, 0) == value
