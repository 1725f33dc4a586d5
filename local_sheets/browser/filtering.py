"""A tab's filter, by the values that a column shows. The caller holds the book's lock."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from local_sheets.a1 import Area
from local_sheets.browser.history import Edit
from local_sheets.errors import SheetsError
from local_sheets.workbook import Tab


def choices(tab: Tab, column: int) -> list[tuple[str, int, bool]]:
    """Each text of the column, how many rows the other columns leave it, and whether it shows.

    Blanks come first, then numbers by size, then text.
    """
    others = {at: shown for at, shown in tab.filter_values.items() if at != column}
    hidden = _hidden_rows(tab, others)
    counts: Counter[str] = Counter()
    order: dict[str, tuple[int, Any]] = {}
    for row in _rows(_filter(tab, column)):
        text, value = tab.display(row, column), tab.value(row, column)
        counts[text] += row not in hidden
        order[text] = (1, value) if type(value) in (int, float) else (2 * bool(text), text.lower())
    shown = tab.filter_values.get(column, counts)
    return [(text, counts[text], text in shown) for text in sorted(counts, key=order.__getitem__)]


def filtering(tab: Tab, column: int, shown: Iterable[str] | None) -> Edit:
    """`shown` is None to let every row through."""
    header = _filter(tab, column).top
    tests = {at: texts for at, texts in tab.filter_values.items() if at != column}
    if shown is not None:
        tests[column] = frozenset(shown)
    before, after = (tab.filter_values, tab.filtered_rows), (tests, _hidden_rows(tab, tests))

    def apply(values: Mapping[int, frozenset[str]], rows: set[int]) -> None:
        tab.filter_values, tab.filtered_rows = dict(values), set(rows)

    area = Area(header, column, header + 1, column + 1)
    return Edit(tab, area, lambda: apply(*after), lambda: apply(*before))


def _filter(tab: Tab, column: int) -> Area:
    if not tab.filter or not tab.filter.left <= column < tab.filter.right:
        raise SheetsError("This column has no filter.")
    return tab.filter


def _rows(area: Area | None) -> range:
    return range(area.top + 1, area.bottom) if area else range(0)


def _hidden_rows(tab: Tab, tests: Mapping[int, frozenset[str]]) -> set[int]:
    return {
        row
        for column, shown in tests.items()
        for row in _rows(tab.filter)
        if tab.display(row, column) not in shown
    }
