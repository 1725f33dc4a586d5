"""What a cell of the test spreadsheet can hold."""

from worksheets.cells import (
    ERROR_TYPES,
    PLAIN,
    Border,
    CellError,
    Format,
    Formula,
    Layer,
    NumberFormat,
    Result,
    Value,
    trimmed,
)

__all__ = [
    "ERROR_TYPES",
    "PLAIN",
    "Border",
    "CellError",
    "Format",
    "Formula",
    "Layer",
    "NumberFormat",
    "Result",
    "Value",
    "trimmed",
]
