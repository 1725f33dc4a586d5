"""Workbooks come back from xlsx with their looks, whoever wrote them."""

import io
import zipfile
from datetime import date, datetime, time, timedelta
from xml.etree import ElementTree

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Color, PatternFill
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import Table
from python_calamine import CalamineWorkbook

from local_sheets import Workbook, by_hand
from local_sheets.a1 import Area
from local_sheets.cells import Border, CellError, Format, Formula, NumberFormat
from local_sheets.display import display
from local_sheets.errors import SheetsError
from local_sheets.from_xlsx import load_xlsx
from local_sheets.to_xlsx import to_xlsx
from tests.workbooks import appearance
from worksheets.cells import entered_formula
from worksheets.sheet import Metadata
from worksheets.xlsx import format_limit

NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def loaded(content):
    book = Workbook("Opened")
    load_xlsx(book, io.BytesIO(content))
    return book


def written(fill, **options):
    """The first tab of what `fill(workbook, sheet)` wrote with XlsxWriter."""
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as workbook:
        fill(workbook, workbook.add_worksheet())
    return loaded(file.getvalue()).tabs[0]


def with_sheet(xml):
    """A workbook whose one sheet holds this XML. Style 1 is a red fill."""
    with xlsxwriter.Workbook(file := io.BytesIO()) as workbook:
        workbook.add_worksheet().write(0, 0, 1, workbook.add_format({"bg_color": "#ff0000"}))
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            sheet = f'<worksheet xmlns="{NAMESPACE}">{xml}</worksheet>'
            new.writestr(name, sheet if name.endswith("sheet1.xml") else old.read(name))
    return result.getvalue()


def optional(strategy):
    return st.none() | strategy


COLOURS = st.binary(min_size=3, max_size=3).map(lambda levels: f"#{levels.hex()}")
BORDERS = optional(
    st.builds(
        Border,
        st.sampled_from(["SOLID", "SOLID_MEDIUM", "SOLID_THICK", "DOUBLE", "DASHED", "DOTTED"]),
        COLOURS,
    )
)
FORMATS = st.builds(
    Format,
    fill=optional(COLOURS),
    ink=optional(COLOURS),
    bold=st.booleans(),
    italic=st.booleans(),
    font_size=st.integers(1, 40),
    horizontal=st.sampled_from([None, "LEFT", "CENTER", "RIGHT"]),
    vertical=st.sampled_from([None, "TOP", "MIDDLE"]),
    wrap=st.sampled_from([None, "WRAP", "CLIP"]),
    number=st.sampled_from(
        [
            None,
            NumberFormat("NUMBER", "+0.0;−0.0;0"),
            NumberFormat("DATE", "yyyy-mm-dd"),
            *map(NumberFormat, ["NUMBER", "PERCENT", "CURRENCY", "DATE", "TIME", "DATE_TIME"]),
        ]
    ),
    top=BORDERS,
    bottom=BORDERS,
    right=BORDERS,
    left=BORDERS,
)
TEXTS = st.text(min_size=1) | st.sampled_from(
    ["_x0041_", "_x005F_x0041_", "<r>a</r>", " a\r\nb ", "=1"]
)
VALUES = st.one_of(
    st.none(),
    TEXTS,
    st.booleans(),
    st.floats(-1e300, 1e300),
    st.sampled_from([CellError("#N/A"), entered_formula('=""'), entered_formula("=A1<B1&C1")]),
    st.builds(
        Formula, st.just("=SUM(A:A)"), st.sampled_from([3, "text", False, CellError("#VALUE!")])
    ),
)
NOTES = st.sampled_from([None, "a note", " <two> &\nlines\x07 ", "_x0041_ 😀"])
CELLS = st.tuples(VALUES, optional(FORMATS), NOTES)


@given(st.lists(st.lists(CELLS, max_size=4), min_size=1, max_size=4))
def test_any_cells_come_back_as_they_were(rows):
    book = Workbook("Test")
    (tab,) = book.tabs
    for index, layer in enumerate(tab.layers):
        layer.write(0, 0, [[cell[index] for cell in row] for row in rows])
    tab.restyle(Area(5, 5, 6, 6), fill="#123456")  # A corner makes the used areas equal.
    assert appearance(loaded(to_xlsx(book)).tabs[0]) == appearance(tab)


@given(st.lists(TEXTS | st.floats(-1e300, 1e300), min_size=1, max_size=6))
def test_another_reader_finds_the_same_values(values):
    book = Workbook("Test")
    book.tabs[0].values.write(0, 0, [values])
    other = CalamineWorkbook.from_filelike(io.BytesIO(to_xlsx(book)))
    assert other.get_sheet_by_name("Sheet1", load_merged_cells=False).to_python() == [values]


def test_a_tabs_layout_and_identity_come_back():
    book = Workbook("Test")
    title = "Q1/Q2: 'sales'! " + "😀" * 30
    tab = by_hand.add_tab(
        book, title, [["kind", "n"], ["a", 1], ["b", 2], [None, 3], [], [], [0, 0, 0, 0]]
    )
    by_hand.merge(book, tab, Area(4, 0, 6, 2))
    tab.frozen_rows, tab.frozen_columns, tab.colour, tab.hide_gridlines = 1, 2, "#00ff00", True
    tab.row_heights, tab.column_widths = {0: 3, 2: 77, 4: 30}, {0: 2, 1: 11, 2: 333, 3: 64}
    tab.hidden_rows, tab.hidden_columns = {4}, {2}
    tab.filter, tab.filtered_rows = Area(0, 0, 4, 2), {2}
    tab.filter_values = {0: frozenset(["a", ""])}
    tab.metadata = [Metadata(5, "key", '"long" ' * 200)]
    book.tabs[0].hidden = True
    first, again = loaded(to_xlsx(book)).tabs
    assert appearance(again) == appearance(tab)
    assert (first.hidden, again.title, again.id, again.grid) == (True, title, tab.id, tab.grid)
    assert (again.row_heights, again.column_widths) == (tab.row_heights, tab.column_widths)
    assert [(entry.key, entry.value) for entry in again.metadata] == [("key", '"long" ' * 200)]


def test_too_many_colours_for_excel_are_rounded_in_empty_cells_only():
    book = Workbook("Test")
    (tab,) = book.tabs
    tab.column_count = 300
    tab.formats.rows = [
        [Format(fill=f"#{bytes([row, column, row * column % 256]).hex()}") for column in range(256)]
        for row in range(256)
    ]
    tab.values.write(1, 0, [["code"] * 256])
    content = to_xlsx(book)
    styles = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml"))
    assert len(styles.find("{*}cellXfs")) <= format_limit.MAX_FORMATS < 256 * 256
    again = loaded(content).tabs[0]
    errors = [
        max(
            abs(a - b)
            for new, old in zip(*rows, strict=True)
            for a, b in zip(bytes.fromhex(new.fill[1:]), bytes.fromhex(old.fill[1:]), strict=True)
        )
        for rows in zip(again.formats.rows, tab.formats.rows, strict=True)
    ]
    assert (errors[1], max(errors)) == (0, 1)


def test_codes_stay_exact_even_when_their_own_fills_are_rounded(monkeypatch):
    monkeypatch.setattr(format_limit, "_ROOM", 100)
    book = Workbook("Test")
    codes = [[f"#{row:02x}{column:02x}80" for column in range(20)] for row in range(20)]
    book.tabs[0].values.write(0, 0, codes)
    book.tabs[0].formats.rows = [[Format(fill=code) for code in row] for row in codes]
    again = loaded(to_xlsx(book)).tabs[0]
    assert again.fill(1, 1) != codes[1][1]
    assert again.values.rows[:20] == codes


def test_too_many_formats_of_other_kinds_are_refused(monkeypatch):
    monkeypatch.setattr(format_limit, "_ROOM", 20)
    book = Workbook("Test")
    book.tabs[0].formats.rows = [[Format(font_size=size) for size in range(1, 25)]]
    with pytest.raises(SheetsError, match="65,490"):
        to_xlsx(book)


@pytest.mark.parametrize(
    ("pattern", "value", "shown"),
    [
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', -1234.5, "$(1,234.50)"),
        ("[$€-407]\\ #,##0.00;[Red]\\-[$€-407]\\ #,##0.00", -5, "-€ 5.00"),
        ("#,##0.00\\ [$kr-41D]", 1234.5, "1,234.50 kr"),
        ("0.0%;[Red]-0.0%", -0.125, "-12.5%"),
        ("0.00;;", -3, "-3.00"),
        ("00000", 42, "00042"),
        ('#,##0,"k"', 12345, "12345"),
        ('[>100]"big";0', 250, "250"),
        ("# ?/?", 1.25, "1.25"),
        ('General" kg"', 2.5, "2.5"),
        ("000\\-0000", 5551234, "5551234"),
        ("[$-409]mmmm\\ d\\,\\ yyyy;@", 45322, "January 31, 2024"),
        ('yyyy"年"m"月"d"日"', 45322, "2024年1月31日"),
        ("[$-411]ggge年m月d日", 45322, "1/31/2024"),
        ("yyyy-mm-dd\\Thh:mm:ss.000", 45322.5, "2024-01-31T12:00:00"),
        ("h:mm\\ AM/PM", 0.75, "18:00"),
        ("mm:ss.0", 90 / 86400, "01:30"),
        ("[h]:mm", 1.5, "36:00"),
        ("[mm]:ss", -1.5, "-36:00:00"),
        ("mmm-yy", 45322, "Jan-24"),
        ("mmmmm", 45322, "1/31/2024"),
        ('0 "days"', 3, "3 days"),
    ],
)
def test_excels_patterns_get_a_stand_in_and_keep_their_value(pattern, value, shown):
    tab = written(
        lambda book, sheet: sheet.write(0, 0, value, book.add_format({"num_format": pattern}))
    )
    assert (tab.display(0, 0), tab.value(0, 0)) == (shown, pytest.approx(value, rel=1e-15))
    assert tab.format(0, 0).number.pattern == pattern  # for the next download


@given(
    st.text('0#?.,%;@"\\_*[]$-/:ymdhsE+ <', min_size=1, max_size=12),
    st.sampled_from(["NUMBER", "PERCENT", "DATE", "TIME", "DATE_TIME"]),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_no_pattern_fails_to_show_a_number(pattern, kind, value):
    assert isinstance(display(value, NumberFormat(kind, pattern), "en_US"), str)


@pytest.mark.parametrize("epoch", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
@pytest.mark.parametrize("iso_dates", [False, True])
def test_dates_stay_dates_however_they_are_stored(epoch, iso_dates):
    workbook = openpyxl.Workbook(iso_dates=iso_dates)
    workbook.epoch = epoch
    workbook.active.append(
        [date(2024, 1, 31), datetime(2024, 1, 31, 6), time(18), timedelta(hours=30)]
    )
    workbook.save(file := io.BytesIO())
    tab = loaded(file.getvalue()).tabs[0]
    assert tab.values.rows == [[45322, 45322.25, 0.75, 1.25]]
    types = [format.number.type for format in tab.formats.rows[0]]
    assert types == ["DATE", "DATE_TIME", "TIME", "TIME"]


def test_theme_and_indexed_colours_are_resolved():
    workbook = openpyxl.Workbook()
    colours = [Color(theme=4), Color(theme=0, tint=-0.15), Color(indexed=10), Color(indexed=64)]
    for column, colour in enumerate(colours, 1):
        workbook.active.cell(1, column).fill = PatternFill("solid", colour)
    workbook.save(file := io.BytesIO())
    tab = loaded(file.getvalue()).tabs[0]
    assert [tab.fill(0, column) for column in range(4)] == ["#4f81bd", "#d9d9d9", "#ff0000", None]


def test_whole_rows_and_columns_keep_their_format_and_runs_are_joined():
    def fill(book, sheet):
        sheet.set_column("B:B", 30, book.add_format({"bg_color": "#00ff00"}))
        sheet.set_row(2, None, book.add_format({"bg_color": "#0000ff"}))
        sheet.write_rich_string("A1", "two ", book.add_format({"bold": True}), "runs")

    tab = written(fill)
    fills = [tab.fill(*cell) for cell in [(0, 1), (1, 1), (500, 1), (2, 5), (1, 0)]]
    assert fills == ["#00ff00"] * 3 + ["#0000ff", None]
    assert (tab.value(0, 0), tab.column_width(1)) == ("two runs", 215)


def test_an_excel_table_keeps_its_filter_and_its_text_fits_as_it_did():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in ["kind"], ["a"], ["b"]:
        sheet.append(row)
    sheet.add_table(
        table := Table(displayName="Sales", ref="A1:A3", autoFilter=AutoFilter("A1:A3"))
    )
    table.autoFilter.add_filter_column(0, ["a"])
    sheet.row_dimensions[3].hidden = True
    workbook.save(file := io.BytesIO())
    tab = loaded(file.getvalue()).tabs[0]
    assert (tab.filtered_rows, tab.hidden_rows, tab.filter_values) == ({2}, set(), {0: {"a"}})
    assert (sheet["A1"].font.name, sheet["A1"].font.sz, tab.formats.get(0, 0)) == (
        "Calibri",
        11,
        None,
    )


def test_a_shared_formula_is_shifted_and_cells_need_no_names():
    rows = '<row><c><f t="shared" si="0" ref="A1:A2">B1+$B$1</f><v>2</v></c><c><v>1</v></c></row>'
    rows += '<row><c><f t="shared" si="0"/><v>5</v></c></row>'
    tab = loaded(with_sheet(f"<sheetData>{rows}</sheetData>")).tabs[0]
    assert tab.values.rows == [[Formula("=B1+$B$1", 2), 1], [Formula("=B2+$B$1", 5)]]


def test_far_off_looks_do_not_make_a_small_workbook_large():
    far = "".join(f'<row r="{n}"><c r="XFD{n}" s="1"/></row>' for n in range(2, 3000))
    xml = f"""<sheetViews><sheetView><pane ySplit="900000" state="frozen"/></sheetView></sheetViews>
        <cols><col min="1" max="16384" width="9999" style="1"/></cols>
        <sheetData><row r="1"><c r="A1" s="1"><v>7</v></c></row>{far}
        <row r="1048576"><c r="A1048576" s="1"/></row></sheetData>
        <autoFilter ref="A1:XFD1048576"/>
        <mergeCells><mergeCell ref="A2:XFD1048576"/><mergeCell ref="A1:B1"/><mergeCell ref="B1:C1"/>
        </mergeCells>"""
    book = loaded(with_sheet(xml))
    (tab,) = book.tabs
    assert (tab.value(0, 0), tab.fill(0, 0), tab.merges) == (7, "#ff0000", [Area(0, 0, 1, 2)])
    assert (tab.grid, tab.filter, tab.frozen_rows) == (Area(0, 0, 1000, 26), tab.grid, 0)
    assert loaded(to_xlsx(book)).tabs[0].value(0, 0) == 7


@pytest.mark.parametrize(
    "rows",
    [
        '<row r="99999999999"/>',
        '<row r="2"/><row r="1"/>',
        '<row><c r="ZZZZZ1"><v>1</v></c></row>',
        '<row><c t="s"><v>99</v></c></row>',
        "<row><c><v>one</v></c></row>",
        '<row ht="inf"/>',
        f'<row><c t="str"><v>{"x" * 50_001}</v></c></row>',
        "".join(f'<row><c r="XFD{n}"><v>1</v></c></row>' for n in range(1, 700)),
        "<row>",
        f'<row><c><f t="shared" si="0">"{"x" * 49_000}"</f></c></row>'
        + '<row><c><f t="shared" si="0"/></c></row>' * 3000,
    ],
    ids=range(10),
)
def test_a_damaged_or_vast_sheet_is_refused_and_the_book_is_unchanged(rows):
    book = Workbook("Test")
    with pytest.raises(SheetsError):
        load_xlsx(book, io.BytesIO(with_sheet(f"<sheetData>{rows}</sheetData>")))
    assert [tab.title for tab in book.tabs] == ["Sheet1"]


@pytest.mark.parametrize("text", ["_x0000_x0000_", "_x0041\x07", "_x005F_x0041_", "a\rb <&>"])
def test_text_that_looks_like_an_escape_is_kept_in_notes_and_cells(tmp_path, text):
    book, again = Workbook("Saved"), Workbook("Opened")
    by_hand.type_into(book, book.tabs[0], 0, 0, text)
    by_hand.set_note(book, book.tabs[0], 0, 0, text)
    (tmp_path / "book.xlsx").write_bytes(to_xlsx(book))
    load_xlsx(again, tmp_path / "book.xlsx")
    assert (again.tabs[0].value(0, 0), again.tabs[0].note(0, 0)) == (text, text)
