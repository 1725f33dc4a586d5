"""Sheets to and from Excel's file format."""


class XlsxError(Exception):
    """A sheet that the format cannot hold, or a file that does not follow it."""
