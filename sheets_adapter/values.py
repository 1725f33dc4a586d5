"""A tab's values as they are stored, whatever the locale and the number formats show."""

import re
from collections.abc import Sequence
from typing import Literal

from sheets_adapter.geometry import Box
from sheets_adapter.spreadsheet import Spreadsheet
from sheets_adapter.tabs import Tab

Stored = str | float | int | bool  # "" for an empty cell
Block = list[list[Stored]]  # ragged: Google drops the empty cells at the end of each list

# An explanation may follow the code. "#ff0000" and "#1" are ordinary text.
_ERROR = re.compile(
    r"#(N/A|ERROR!|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!)( \(.*)?", re.DOTALL
)


def is_error(text: str) -> bool:
    return _ERROR.fullmatch(text) is not None


def read_columns(
    sheet: Spreadsheet, tab: Tab, boxes: Sequence[Box], *, dates: Literal["shown", "serial"]
) -> list[Block]:
    """One request: the columns of each box.

    A date comes as the text that it shows, or as days since 1899-12-30. So a cell that is text
    in the first form and a number in the second is a date, in any locale.
    """
    reply = sheet.client.get(
        "/values:batchGet",
        ranges=[tab.range(box) for box in boxes],
        majorDimension="COLUMNS",  # A few long lists parse faster than many short ones.
        valueRenderOption="UNFORMATTED_VALUE",
        dateTimeRenderOption="FORMATTED_STRING" if dates == "shown" else "SERIAL_NUMBER",
    )
    return [found.get("values", []) for found in reply["valueRanges"]]
