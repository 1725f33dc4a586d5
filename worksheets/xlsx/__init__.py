"""Sheets to and from Excel's file format."""

from worksheets.a1 import Area

MAX_AREA = Area(0, 0, 1_048_576, 16_384)


class XlsxError(Exception):
    """A sheet that the format cannot hold, or a file that does not follow it."""
