"""A workbook as an Excel file."""

from local_sheets.display import default_patterns
from local_sheets.errors import SheetsError
from local_sheets.workbook import Workbook
from worksheets.xlsx import XlsxError
from worksheets.xlsx.writing import xlsx_bytes


def to_xlsx(book: Workbook, active_id: int | None = None) -> bytes:
    """The file opens on the active tab, or else on the first.

    Raises SheetsError, rather than cut anything, if a cell or a tab is too big for Excel.
    """
    with book.lock:
        tabs = [tab.copy() for tab in book.tabs]
    try:
        return xlsx_bytes(tabs, book.title, active_id, default_patterns(book.locale))
    except XlsxError as error:
        raise SheetsError(str(error)) from None
