"""A window on a test spreadsheet and its script, for a browser."""

from local_sheets.browser.routes import attach_view

__all__ = ["attach_view"]
