"""Excel opens no file with more than 65,490 cell formats, and each colour is one."""

from collections.abc import Sequence

from worksheets.cells import Format
from worksheets.sheet import Sheet
from worksheets.xlsx import XlsxError

MAX_FORMATS = 65_490
_ROOM = MAX_FORMATS - 1000  # The rest is for the formats that the writer adds.
_STEPS = (3, 5, 7, 9)  # between the levels that a channel keeps; the error is under half of that


def substitutes(sheets: Sequence[Sheet]) -> dict[Format, Format]:
    """Formats with slightly rounded colours, if there are too many otherwise.

    Only those of empty cells, which make up pictures, are rounded as long as that is enough.
    """
    rows = {id(row): row for sheet in sheets for row in sheet.formats.rows}
    used = {format for row in rows.values() for format in row if format}
    if len(used) <= _ROOM:
        return {}
    of_values = {
        format
        for sheet in sheets
        for values, formats in zip(sheet.values.rows, sheet.formats.rows, strict=False)
        for value, format in zip(values, formats, strict=False)
        if format and value is not None
    }
    for exact in (of_values, set()) if len(of_values) < _ROOM else (set(),):
        for step in _STEPS:
            rounded = {
                each: each._replace(fill=_rounded(each.fill, step), ink=_rounded(each.ink, step))
                for each in used - exact
            }
            if len(exact.union(rounded.values())) <= _ROOM:
                return rounded
    raise XlsxError(
        f"The tabs have more than the {MAX_FORMATS:,} different cell formats that Excel allows. "
        "Remove some results and save again."
    )


def _rounded(colour: str | None, step: int) -> str | None:
    if colour is None:
        return None
    levels = bytes.fromhex(colour[1:])
    return "#" + bytes(min(round(level / step) * step, 255) for level in levels).hex()
