"""What formulas refer to. Nothing is calculated, so a saved result lasts until that changes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from local_sheets.a1 import Area
from local_sheets.cells import Formula
from local_sheets.workbook import Tab, Workbook
from worksheets.a1 import parse_area
from worksheets.cells import NOT_EVALUATED

_TOKEN = re.compile(
    r"""
    "(?:[^"]|"")*" | \#[A-Z/0]+[!?]? | (?<![\w$:])[\d.]+(?:E[-+]?\d+)?(?![\d:]) | \b(?:TRUE|FALSE)\b
    | (?P<call>[\w.]+)\(
    | (?:(?P<title>'(?:[^']|'')+'|[\w.]+)!)?(?P<cells>[\w.$]+(?::[\w$]+)?)
    | (?P<bracket>\[)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_INDIRECT = {"INDIRECT", "OFFSET"}
_Range = tuple[Tab, Area]


class FormulaCell(NamedTuple):
    tab: Tab
    row: int
    column: int
    formula: Formula


def with_results(book: Workbook) -> Iterator[FormulaCell]:
    for tab in book.tabs:
        for row, values in enumerate(tab.values.rows):
            for column, value in enumerate(values) if Formula in map(type, values) else ():
                if isinstance(value, Formula) and value.result != NOT_EVALUATED:
                    yield FormulaCell(tab, row, column, value)


def precedents(book: Workbook, cell: FormulaCell) -> list[_Range] | None:
    """None if it refers to something that the book lacks: a name, a table or another file."""
    ranges: list[_Range] = []
    for token in _TOKEN.finditer(cell.formula.text):
        if (token["call"] or "").upper() in _INDIRECT:
            ranges += [(tab, tab.grid) for tab in book.tabs]
        elif token["cells"] or token["bracket"]:
            title = token["title"] and re.sub("^'|'$|'(')", r"\1", token["title"])
            if token["bracket"] or not (tab := book.find(title) if title else cell.tab):
                return None
            try:
                ranges.append((tab, parse_area(token["cells"], tab.row_count, tab.column_count)))
            except ValueError:
                return None
    return ranges


def dependents(book: Workbook, tab: Tab, area: Area) -> list[FormulaCell]:
    """The formulas whose results rest on those cells, directly or through others."""
    everything = [(each, each.grid) for each in book.tabs]
    by_range: dict[_Range, list[FormulaCell]] = defaultdict(list)
    for cell in with_results(book):
        ranges = precedents(book, cell)
        for each in everything if ranges is None else ranges:
            by_range[each].append(cell)

    found: dict[tuple[Tab, int, int], FormulaCell] = {}
    hit = [each for each in by_range if each[0] is tab and each[1].overlaps(area)]
    while hit:
        changed: dict[Tab, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        while hit:  # A chain of single cells, such as a running balance, is followed at once.
            for cell in by_range.pop(hit.pop(), ()):
                if found.setdefault(cell[:3], cell) is cell:
                    changed[cell.tab][cell.column].append(cell.row)
                    hit.append((cell.tab, Area(0, 0, 1, 1).moved(cell.row, cell.column)))
        for columns in changed.values():
            for rows in columns.values():
                rows.sort()
        hit = [each for each in by_range if _holds_any(each[1], changed[each[0]])]
    return list(found.values())


def _holds_any(area: Area, rows_by_column: dict[int, list[int]]) -> bool:
    return any(
        bisect_left(rows, area.top) < bisect_left(rows, area.bottom)
        for column, rows in rows_by_column.items()
        if area.left <= column < area.right
    )
