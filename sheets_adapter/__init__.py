"""Google Sheets behind a small interface: read cells, draw pictures, whole or not at all."""

from sheets_adapter.client import GOOGLE, SPREADSHEET_ID, Client, Timeouts, Usage
from sheets_adapter.colours import Colour, hex_code
from sheets_adapter.errors import SheetsError
from sheets_adapter.geometry import Box, cell_name, column_name
from sheets_adapter.picture import EVERY_EDGE, Line, Picture, Style, Value
from sheets_adapter.publishing import publish
from sheets_adapter.redrawing import Redrawing, redraw, show_frame
from sheets_adapter.spreadsheet import Entries, Entry, Spreadsheet
from sheets_adapter.tabs import NewTab, Tab

__all__ = [
    "EVERY_EDGE",
    "GOOGLE",
    "SPREADSHEET_ID",
    "Box",
    "Client",
    "Colour",
    "Entries",
    "Entry",
    "Line",
    "NewTab",
    "Picture",
    "Redrawing",
    "SheetsError",
    "Spreadsheet",
    "Style",
    "Tab",
    "Timeouts",
    "Usage",
    "Value",
    "cell_name",
    "column_name",
    "hex_code",
    "publish",
    "redraw",
    "show_frame",
]
