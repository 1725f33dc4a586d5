"""Rules of the grid that hold for the API and for a person alike: limits, merges and resizing."""

from local_sheets.a1 import Area, area_name, quote_title
from local_sheets.errors import SheetsError
from local_sheets.workbook import MAX_COLUMNS, Tab, Workbook


def range_name(tab: Tab, area: Area) -> str:
    return f"{quote_title(tab.title)}!{area_name(area)}"


def check_inside(tab: Tab, area: Area) -> None:
    if not tab.grid.covers(area):
        raise beyond_grid(tab, area)


def beyond_grid(tab: Tab, area: Area) -> SheetsError:
    return SheetsError(
        f"Range ({range_name(tab, area)}) exceeds grid limits. "
        f"Max rows: {tab.row_count}, max columns: {tab.column_count}"
    )


def unmerge(tab: Tab, area: Area) -> None:
    touched = {merge for merge in tab.merges if merge.overlaps(area)}
    if not all(area.covers(merge) for merge in touched):
        raise SheetsError("You must select all cells in a merged range to merge or unmerge them.")
    if touched:
        tab.merges = [merge for merge in tab.merges if merge not in touched]


def merge(tab: Tab, area: Area, parts: list[Area]) -> None:
    """Replace the merges in the area with the parts. Each keeps only its top left value."""
    unmerge(tab, area)
    for part in parts:
        if part.height * part.width == 1:
            continue
        if crosses_frozen_edge(tab, part):
            raise SheetsError("You can't merge frozen and non-frozen rows or columns.")
        if tab.filter and part.height > 1 and part.overlaps(tab.filter):
            raise SheetsError("You can't vertically merge cells that intersect an existing filter.")
        tab.values.clear(part._replace(left=part.left + 1, bottom=part.top + 1))
        tab.values.clear(part._replace(top=part.top + 1))
        tab.merges.append(part)


def crosses_frozen_edge(tab: Tab, area: Area) -> bool:
    return area.top < tab.frozen_rows < area.bottom or area.left < tab.frozen_columns < area.right


def resize(book: Workbook, tab: Tab, row_count: int, column_count: int) -> None:
    """Set the grid's size and drop all that lies outside it."""
    # Google is reported to check the cell limit after the rows change and before the columns do.
    book.check_size(tab, row_count, tab.column_count)
    book.check_size(tab, row_count, column_count)
    crop(tab, row_count, column_count)


def crop(tab: Tab, row_count: int, column_count: int) -> None:
    for layer in tab.layers:
        del layer.rows[row_count:]
        layer.clear(Area(0, column_count, row_count, MAX_COLUMNS))
    tab.row_count, tab.column_count = row_count, column_count
    clipped = [clip(tab, area) for area in tab.merges if area.overlaps(tab.grid)]
    tab.merges = [area for area in clipped if area.height * area.width > 1]
    tab.filter = clip(tab, tab.filter) if tab.filter and tab.filter.overlaps(tab.grid) else None
    tab.filter_values = {
        at: shown for at, shown in tab.filter_values.items() if tab.filter and at < column_count
    }
    tab.row_heights = {row: size for row, size in tab.row_heights.items() if row < row_count}
    tab.column_widths = {at: size for at, size in tab.column_widths.items() if at < column_count}
    tab.hidden_rows = {row for row in tab.hidden_rows if row < row_count}
    tab.filtered_rows = {row for row in tab.filtered_rows if row < row_count}
    tab.hidden_columns = {column for column in tab.hidden_columns if column < column_count}


def clip(tab: Tab, area: Area) -> Area:
    return Area(
        area.top, area.left, min(area.bottom, tab.row_count), min(area.right, tab.column_count)
    )
