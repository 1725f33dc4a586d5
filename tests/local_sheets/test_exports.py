import io

import openpyxl
import pytest
from PIL import Image, ImageChops

from local_sheets import by_hand
from local_sheets.cells import CellError, Formula
from local_sheets.errors import SheetsError
from local_sheets.to_png import MAX_PIXELS, to_png
from local_sheets.to_xlsx import to_xlsx
from tests.local_sheets.client import add_sheet, borders, merge, paint, resize, set_grid, span

LONG = "words that are much wider than one cell"


def in_excel(book):
    return openpyxl.load_workbook(io.BytesIO(to_xlsx(book)))


def picture(tab):
    return Image.open(io.BytesIO(to_png(tab)))


def ink_box(image):
    return ImageChops.invert(image).getbbox()


def test_xlsx_keeps_the_look(api, book, tab):
    api.put("A1", [[0.25, "merged"]])
    by_hand.set_note(book, tab, 0, 0, "a note")
    font = {"foregroundColor": {"blue": 1}, "bold": True, "fontSize": 14}
    percent = {"type": "PERCENT", "pattern": "0.0%"}
    api.batch(
        paint("A1", backgroundColor={"red": 1}, textFormat=font, numberFormat=percent),
        paint("B1", horizontalAlignment="CENTER", verticalAlignment="MIDDLE", wrapStrategy="WRAP"),
        borders("A1", top="DOUBLE"),
        merge("B1:C1"),
        resize("ROWS", 0, 1, 40),
        resize("COLUMNS", 0, 1, 70),
        set_grid(frozenRowCount=1, hideGridlines=True),
        {"setBasicFilter": {"filter": {"range": span("A1:C5")}}},
        add_sheet(1, "Model", hidden=True, index=0),
    )
    workbook = in_excel(book)
    sheet = workbook.active
    cell, merged = sheet["A1"], sheet["B1"]
    assert (cell.value, cell.number_format, cell.comment.text) == (0.25, "0.0%", "a note")
    assert (cell.fill.fgColor.rgb, cell.font.color.rgb) == ("FFFF0000", "FF0000FF")
    assert (cell.font.b, cell.font.sz, cell.border.top.style) == (True, 14, "double")
    assert (merged.value, str(sheet.merged_cells)) == ("merged", "B1:C1")
    alignment = merged.alignment
    assert (alignment.horizontal, alignment.vertical, alignment.wrap_text) == ("center",) * 2 + (
        True,
    )
    assert (sheet.row_dimensions[1].height, sheet.column_dimensions["A"].width) == (30, 10)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:C5")
    assert not sheet.sheet_view.showGridLines
    assert (sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.page_setup.fitToHeight) == (True, 0)
    assert workbook["Model"].sheet_state == "hidden"


def test_xlsx_rows_are_high_enough_for_wrapped_text(api, book):
    api.put("A1", [[LONG], [LONG]])
    api.batch(paint("A1", wrapStrategy="WRAP"))
    rows = in_excel(book).active.row_dimensions
    assert rows[1].height >= 3 * 12
    assert rows[2].height is None


def test_text_stays_text_in_xlsx(book):
    texts = ["=1+1", "{=A1}", "+SUM(A:A)", "007", "http://example.test", "<r>a & b</r>", " x "]
    by_hand.add_tab(book, "Data", [texts, [True, Formula("=1+1", 2), CellError("#N/A")]])
    first, second = in_excel(book)["Data"].rows
    assert [(cell.value, cell.data_type) for cell in first] == [(text, "s") for text in texts]
    assert [cell.value for cell in second[:3]] == [True, "=1+1", "#N/A"]


def test_titles_that_excel_refuses_stay_distinct_and_keep_their_end(book):
    for title in ["'a/b'", "_a:b_", *(f"{'x' * 30}{n}{'y' * 30} Rows" for n in (1, 2))]:
        by_hand.add_tab(book, title)
    names = in_excel(book).sheetnames
    assert names[:3] == ["Sheet1", "_a_b_", "(2) _a_b_"]
    assert [(len(name), name[-5:]) for name in set(names[3:])] == [(31, " Rows")] * 2


def test_text_too_long_for_excel_is_refused_and_not_cut(book):
    by_hand.add_tab(book, "Data", [[1, "x" * 32_768]])
    with pytest.raises(SheetsError, match='Cell B1 of "Data"'):
        to_xlsx(book)


def test_png_has_fills_sizes_merges_and_borders(api, tab):
    api.batch(
        resize("COLUMNS", 0, 3, 30),
        resize("ROWS", 0, 2, 30),
        merge("A1:B2"),
        paint("A1", backgroundColor={"red": 1}),
        borders("C2", top="SOLID_THICK"),
    )
    image = picture(tab)
    assert image.size == (92, 62)
    assert image.getpixel((30, 30)) == image.getpixel((50, 50)) == (255, 0, 0)
    assert [image.getpixel((75, y))[0] for y in range(28, 33)] == [255, 0, 0, 0, 255]


def test_png_text_overflows_until_a_neighbour_is_filled_or_it_wraps(api, book, tab):
    api.put("A1", [[LONG]])
    api.batch(set_grid(hideGridlines=True))
    assert ink_box(picture(tab))[2] > 200
    by_hand.type_into(book, tab, 0, 1, '=""')
    assert ink_box(picture(tab))[2] <= 100
    api.batch(paint("A1", wrapStrategy="WRAP"))
    _, top, right, bottom = ink_box(picture(tab))
    assert right <= 100
    assert bottom - top > 2 * 16


def test_png_of_an_empty_or_a_very_long_tab_has_a_sane_size(book, tab):
    assert picture(tab).size == (102, 23)
    long = by_hand.add_tab(book, "Long", [[None]] * 50_000 + [[1]])
    assert MAX_PIXELS - 21 < picture(long).height <= MAX_PIXELS + 2
