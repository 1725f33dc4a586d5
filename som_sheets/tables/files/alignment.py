"""Keeps each value under its own header when rows differ in length."""

from collections import Counter

from som_sheets.errors import RefusalError
from som_sheets.tables.files.spaced import is_number


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest number of fields above one, and how many rows have it."""
    widths = Counter(map(len, rows))
    return max(((w, n) for w, n in widths.items() if w > 1), key=lambda it: it[1], default=(0, 0))


def without_aligning_tabs(rows: list[list[str]]) -> list[list[str]]:
    """Runs of tabs line columns up, rather than mark blanks, if only that makes rows even."""
    if _usual_width(rows)[1] == sum(len(row) > 1 for row in rows):
        return rows
    packed = [[field for field in row if field] for row in rows]
    width, count = _usual_width(packed)
    table = [row for row in rows if len(row) >= width]
    ends = {"\t".join(row).rstrip("\t").count("\t") for row in table}
    return packed if count == len(table) and len(ends) > 1 else rows


def check_for_spills(rows: list[list[str]]) -> None:
    """An unquoted separator inside a value would push the rest of its row into wrong columns."""
    width, count = _usual_width(rows)
    if count in (0, len(rows)):
        return
    even = [at for at, row in enumerate(rows) if len(row) == width]
    above = rows[even[0] - 1] if even[0] else []
    is_header = 2 * len(above) > width and not any(map(is_number, above))
    if len(above) > width or (is_header and any(map(is_number, rows[even[0]]))):
        width = len(above)
    for at in [at for at in range(even[0], len(rows)) if len(rows[at]) > width]:
        row = rows[at]
        if at > even[-1] and not (any(map(is_number, row)) and all(rows[even[-1] : at])):
            return  # notes, or another table
        if any(field.strip() for field in row[width:]) and 2 * count >= at - even[0]:
            raise RefusalError(
                "uneven_rows",
                f"Row {at + 1:,} has {len(row)} values where the table has {width} columns. Put "
                "quotation marks around a value that holds the separator, give every column a "
                "header, or name the right separator with --separator.",
            )


def make_room_for_row_names(rows: list[list[str]], notices: list[str]) -> None:
    """R writes no header over its row names, which leaves the header one field short."""
    header, body = rows[0] if rows else [], rows[1:]
    if (
        len(header) > 1
        and not any(map(is_number, header))
        and all(len(row) == len(header) + 1 for row in body if row)
        and any(row[-1].strip() for row in body if row)
        and len({row[0] for row in body if row}) == sum(map(bool, body))
    ):
        header.insert(0, "")
        notices.append("Row 1 is one name short, so column A was taken to hold row names.")
