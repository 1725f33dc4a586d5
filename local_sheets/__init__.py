"""The test spreadsheet: a strict subset of Google's Sheets API v4 on loopback."""

from local_sheets.faults import Fault
from local_sheets.server import Exchange, LocalSheets
from local_sheets.workbook import Tab, Workbook

__all__ = ["Exchange", "Fault", "LocalSheets", "Tab", "Workbook"]
