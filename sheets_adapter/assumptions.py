"""Tries what the adapter assumes about Google, in a scratch tab and its hidden companion."""

from collections.abc import Callable
from typing import Any, get_args

from sheets_adapter.bodies import batch_body
from sheets_adapter.colours import from_google
from sheets_adapter.drawing import draw
from sheets_adapter.errors import SheetsError
from sheets_adapter.geometry import Box
from sheets_adapter.picture import EVERY_EDGE, Line, LineStyle, Picture, Style, Value
from sheets_adapter.publishing import publish, raw_values
from sheets_adapter.redrawing import Redrawing, grown, redraw
from sheets_adapter.spreadsheet import Spreadsheet
from sheets_adapter.tabs import NewTab, Tab, add_request, mark_finished, update_request
from sheets_adapter.values import NumberFormat, read_number_formats, read_top_rows

_KIND = "check"
_TEXTS: list[Value] = ["=1+1", "+SUM(A:A)", "007", "1/2", "'quoted", "#ff0000", "顧客"]
_COLOURS = [level << 16 | (255 - level) << 8 | (level * 7) % 256 for level in range(256)]
_QUOTED = '="#ff0000"'
_LONG_TEXT = "0123456789" * 3200
_STYLES_IN_USE = [
    Style(fill=0x123456, ink=0x654321, size=9, bold=True, align="left", valign="top", wrap="wrap"),
    Style(align="center", valign="middle", wrap="clip"),
    Style(align="right", valign="bottom", italic=True),
]
_NUMBER_FORMATS = [
    NumberFormat("NUMBER", "0.00"),
    NumberFormat("PERCENT", "0%"),
    NumberFormat("CURRENCY", '"$"#,##0'),
    NumberFormat("TIME", "hh:mm"),
    NumberFormat("DATE_TIME", "yyyy-mm-dd hh:mm"),
]
# The scratch tab's rows.
_RAW, _LITERAL, _FILLS, _MERGES, _DATES, _CLEARED, _UNTOUCHED, _FORMULA, _STYLES = range(9)
_MERGED = Box(_MERGES, 0, 1, 2002)  # so many merges are pasted, as in a very large colour map


def trials(spreadsheet: Spreadsheet) -> dict[str, Callable[[], bool]]:
    """Makes the scratch tabs. Run the trials in order, then delete those in `added_ids`."""
    scratch = _Scratch(spreadsheet)
    return {
        "A tab takes the id that we choose": scratch.has_our_id,
        "Developer metadata marks our tabs": scratch.is_marked,
        "A hidden tab stays hidden, and keeps long text": scratch.keeps_hidden_text,
        "All 256 levels of each channel come back": scratch.keeps_colours,
        "Text and notes stay literal in updateCells": lambda: scratch.keeps_text(_LITERAL),
        "Text stays literal in RAW values": scratch.keeps_raw_text,
        "A formula works in a plain text cell": scratch.keeps_formula_and_text_format,
        "A paste repeats a merge along a row": scratch.tiles_merges,
        "A merge keeps the value and fill of its first cell": scratch.paints_merges,
        "Borders may run along part of a merge": scratch.takes_partial_borders,
        "Tiny cells, filters and unmerging are accepted": scratch.takes_layout,
        "Every kind of line and alignment is accepted": scratch.takes_styles,
        "Number formats come back": scratch.keeps_number_formats,
        "A tab can be grown, renamed and revealed": scratch.takes_properties,
        "Dates can be told from numbers": scratch.tells_dates,
        "A batch with a taken tab id fails whole": scratch.refuses_taken_tab_id,
        "A batch with a taken metadata id fails whole": scratch.refuses_taken_metadata_id,
        "A field that is masked but left out is cleared": scratch.clears_left_out_fields,
        "A batch returns the values that it draws over": scratch.returns_backup,
        "A batch that names a deleted tab fails whole": scratch.refuses_deleted_tab,
    }


def _line(row: int, *values: Value) -> Picture:
    picture = Picture()
    picture.block(row, 0, [values])
    return picture


def _holds_something(item: Any) -> bool:
    return any(map(_holds_something, item.values())) if isinstance(item, dict) else True


class _Scratch:
    def __init__(self, spreadsheet: Spreadsheet) -> None:
        picture = _line(_LITERAL, *_TEXTS)
        picture.block(_LITERAL, 0, notes=[list(map(str, _TEXTS))])
        picture.block(_FILLS, 0, fills=[_COLOURS])
        picture.merge(_MERGED, every=2)
        picture.block(_DATES, 0, [[43831, 43831]])
        picture.style(Box(_DATES, 0), Style(number="yyyy-mm-dd"))
        picture.block(_CLEARED, 0, [["old"]], fills=[[0xFF0000]], inks=[[0xFFFFFF]])
        picture.border(Box(_UNTOUCHED, 1), Line("double"))
        picture.erase(Box(_STYLES, 0))
        self.new = NewTab(_KIND, picture)
        state = NewTab(_KIND, _line(0, _LONG_TEXT), suffix="state", hidden=True)
        self.sheet = spreadsheet
        self.tab, self.companion = publish(spreadsheet, "SOM check", [self.new, state])
        spreadsheet.read_tabs(merges=True)

    def _found(self, tab: Tab) -> Tab:
        return self.sheet.tab(tab.id) or Tab(-1, "")

    def has_our_id(self) -> bool:
        return self._found(self.tab).title == self.tab.title

    def is_marked(self) -> bool:
        return (self._found(self.tab).kind, self._found(self.companion).group) == (
            _KIND,
            self.tab.id,
        )

    def keeps_hidden_text(self) -> bool:
        (entries,) = self.sheet.read_entries(self.companion)
        texts = [entry.value for entry in entries.values()]
        return self._found(self.companion).hidden and texts == [_LONG_TEXT]

    def keeps_colours(self) -> bool:
        cells = self._cells(_FILLS, "userEnteredFormat.backgroundColor")
        fills = [cell.get("userEnteredFormat", {}).get("backgroundColor", {}) for cell in cells]
        return list(map(from_google, fills)) == _COLOURS

    def keeps_text(self, row: int) -> bool:
        expected: list[Any] = [{"userEnteredValue": {"stringValue": text}} for text in _TEXTS]
        if row == _LITERAL:
            expected = [cell | {"note": text} for cell, text in zip(expected, _TEXTS, strict=True)]
        return self._cells(row, "userEnteredValue,note")[: len(_TEXTS)] == expected

    def keeps_raw_text(self) -> bool:
        for body in raw_values([(self.tab, [_TEXTS])]):
            self.sheet.client.post("/values:batchUpdate", body)
        return self.keeps_text(_RAW)

    def keeps_formula_and_text_format(self) -> bool:
        picture = Picture()
        picture.formula(_FORMULA, 0, _QUOTED)
        picture.style(Box(_FORMULA, 0), Style(number="@"))
        self._draw(picture)
        fields = "userEnteredValue,formattedValue,userEnteredFormat.numberFormat.type"
        found: object = self._cells(_FORMULA, fields)[0]
        return found == {
            "userEnteredValue": {"formulaValue": _QUOTED},
            "formattedValue": _QUOTED.strip('="'),
            "userEnteredFormat": {"numberFormat": {"type": "TEXT"}},
        }

    def tiles_merges(self) -> bool:
        pairs = [Box(_MERGES, column, 1, 2) for column in range(0, _MERGED.columns, 2)]
        return sorted(self._found(self.tab).merges) == pairs

    def paints_merges(self) -> bool:
        picture = Picture()
        picture.block(_MERGES, 0, [["a", None] * 4], fills=[[0xFF0000, None] * 4])
        self._draw(picture)
        cells = self._cells(_MERGES, "userEnteredValue,userEnteredFormat.backgroundColor")
        painted = {"userEnteredValue": {"stringValue": "a"}}
        return cells[:8:2] == [painted | {"userEnteredFormat": {"backgroundColor": {"red": 1}}}] * 4

    def takes_partial_borders(self) -> bool:
        picture = Picture()
        picture.border(Box(_MERGES, 1, 1, 4), Line(), ["top"])
        self._draw(picture)
        return any(map(_holds_something, self._cells(_MERGES, "userEnteredFormat.borders.top")))

    def takes_layout(self) -> bool:
        picture = Picture(filter=Box(_DATES, 0, 2, 2))
        picture.unmerge(_MERGED)
        picture.size_rows(_FILLS, 1, 2)
        self._draw(picture)
        fields = "sheets(merges,basicFilter,data.rowMetadata.pixelSize)"
        (sheet,) = self.sheet.client.get("", ranges=self.tab.range(), fields=fields)["sheets"]
        height = sheet["data"][0]["rowMetadata"][_FILLS]["pixelSize"]
        return (height, "merges" in sheet, "basicFilter" in sheet) == (2, False, True)

    def takes_styles(self) -> bool:
        picture, box = Picture(), Box(_STYLES, 0, 2, 2)
        picture.erase(box, values=False)
        picture.ground(box, 0x123456)
        for style in _STYLES_IN_USE:
            picture.style(box, style)
        for line in get_args(LineStyle):
            picture.border(box, Line(line, 0x123456), EVERY_EDGE)
        self._draw(picture)
        return self._cells(_STYLES, "userEnteredFormat.textFormat.italic")[:1] == [
            {"userEnteredFormat": {"textFormat": {"italic": True}}}
        ]

    def keeps_number_formats(self) -> bool:
        picture = Picture()
        box = picture.block(_STYLES, 2, [[0.5] * len(_NUMBER_FORMATS)])
        for column, (kind, pattern) in enumerate(_NUMBER_FORMATS, box.column):
            picture.style(Box(_STYLES, column), Style(number=pattern, number_type=kind))
        self._draw(picture)
        return read_number_formats(self.sheet, self.tab, box) == [_NUMBER_FORMATS]

    def takes_properties(self) -> bool:
        tab, title = self.companion, f"{self.companion.title} shown"
        requests = [
            *grown(tab, tab.rows + 1, tab.columns + 1),
            update_request(tab.id, "title,hidden", title=title, hidden=False),
        ]
        self.sheet.client.post(":batchUpdate", batch_body(requests))
        self.sheet.read_tabs()
        now = self._found(tab)
        return (now.title, now.hidden, now.rows) == (title, False, tab.rows + 1)

    def _draw(self, picture: Picture) -> None:
        self.sheet.client.post(":batchUpdate", batch_body(draw(picture, self.tab.id)))

    def tells_dates(self) -> bool:
        def values(dates_as: str) -> Any:
            reply = self.sheet.client.get(
                "/values:batchGet",
                ranges=self.tab.range(Box(_DATES, 0, 1, 2)),
                valueRenderOption="UNFORMATTED_VALUE",
                dateTimeRenderOption=dates_as,
            )
            return reply["valueRanges"][0].get("values")

        found = values("FORMATTED_STRING"), values("SERIAL_NUMBER")
        shown = read_top_rows(self.sheet, [self.tab], _DATES + 1)[0][_DATES][0]
        return (shown, *found) == ("2020-01-01", [["2020-01-01", 43831]], [[43831, 43831]])

    def refuses_taken_tab_id(self) -> bool:
        twin = Tab(self.tab.id, f"{self.tab.title} twin", 1, 1)
        return self._fails_whole(add_request(twin, self.new))

    def refuses_taken_metadata_id(self) -> bool:
        return self._fails_whole(mark_finished(self.tab))

    def clears_left_out_fields(self) -> bool:
        picture = Picture()
        picture.block(_CLEARED, 0, [[None]], fills=[[None]], inks=[[None]])
        self._draw(picture)
        look = "userEnteredFormat(backgroundColor,textFormat.foregroundColor)"
        return not any(map(_holds_something, self._cells(_CLEARED, f"userEnteredValue,{look}")))

    def returns_backup(self) -> bool:
        picture = _line(_STYLES, "new", "new")
        first = _line(_STYLES, "008000", 0.25, "x")
        first.merge(Box(_STYLES, 1, 1, 2))  # The backup ends inside it.
        self._draw(first)
        drawing = Redrawing(picture, NewTab(_KIND, Picture(), hidden=True), [(_RAW, 0)])
        companion, covered = redraw(self.sheet, self.tab, self._found(self.companion), drawing)
        cells = (_STYLES, 0), (_STYLES, 1), (_FORMULA, 0), (_LITERAL, 0), (_RAW, 0)
        found = [cell in covered and covered[cell].value for cell in cells]
        is_stored = covered == self.sheet.read_box(companion, drawing.backup)
        return is_stored and found == ["008000", 0.25, _QUOTED.strip('="'), _TEXTS[0], False]

    def refuses_deleted_tab(self) -> bool:
        return self._fails_whole(*draw(_line(0, 1), self.companion.id))

    def _fails_whole(self, *requests: bytes) -> bool:
        body = batch_body([*draw(_line(_UNTOUCHED, 1), self.tab.id), *requests])
        try:
            self.sheet.client.post(":batchUpdate", body)
        except SheetsError as error:
            if error.code not in ("refused", "changed"):
                raise
            return not any(self._cells(_UNTOUCHED, "userEnteredValue"))
        return False

    def _cells(self, row: int, fields: str) -> list[Any]:
        reply = self.sheet.client.get(
            "",
            ranges=self.tab.range(Box(row, 0, 1, len(_COLOURS))),
            fields=f"sheets.data.rowData.values({fields})",
        )
        rows = reply["sheets"][0]["data"][0].get("rowData", [{}])
        return list(rows[0].get("values", []))
