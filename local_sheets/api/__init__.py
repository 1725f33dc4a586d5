"""The subset of Sheets API v4 that the test spreadsheet answers, as functions on a workbook."""
