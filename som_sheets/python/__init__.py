"""The Python interface, which `som_sheets` exports. docs/python.md shows it at work."""

import os
from pathlib import Path
from typing import Any

from som_sheets.errors import RefusalError
from som_sheets.python.frames import Library, checked_library
from som_sheets.python.keywords import checked_keywords, python_errors
from som_sheets.python.mapped import LoadedResult, MappedResult
from som_sheets.python.results import PlacedResult, Result
from som_sheets.python.sheets import Sheet
from som_sheets.python.sources import read_source
from som_sheets.segments.analyze import analyze as analyze_table
from som_sheets.segments.files import saved_lists, saved_model
from som_sheets.segments.options import AnalyzeOptions

__all__ = [
    "LoadedResult",
    "MappedResult",
    "PlacedResult",
    "RefusalError",
    "Result",
    "Sheet",
    "analyze",
    "load",
]


def analyze(table: Any, *, frames: Library | None = None, **keywords: Any) -> MappedResult:
    """Map a table and find its segments.

    table: a pandas or polars DataFrame, the path of a csv, tsv, txt or xlsx file, or a Sheet.
    frames: "pandas" or "polars", for the result's DataFrames. By default the table's own library,
        or else the first of the two that is installed.
    keywords: the fields of the REST API. The usual ones:
        outcome: the column to explain, such as churn; the map is then guided by it
        overlay, ignore, label: columns to show without training, to leave out, to name rows by
        segments: how many, from 2 to 30; by default the data decides
        group_by: the customer's column, to roll transactions up
        column_settings: such as [{"column": "Spend", "transform": "log", "weight": 2}]
        seed, method, shape, rows, columns
        tab, range, header_row, encoding, separator: for a file or a Sheet

    Raises RefusalError, whose message says what is wrong and what to do.
    """
    with python_errors(table):
        options, file_options = checked_keywords(AnalyzeOptions, keywords)
        read, origin = read_source(table, options, file_options, checked_library(frames))
        return MappedResult(*analyze_table(read, options), origin)


def load(
    path: str | os.PathLike[str], result: str | None = None, *, frames: Library | None = None
) -> LoadedResult:
    """Open a result from an xlsx file: one that was saved, or a download of a spreadsheet.

    result: its name, such as "Segments 2", if the file holds several. By default the newest.
    frames: "pandas" or "polars". By default the first of the two that is installed.
    """
    with python_errors():
        if not isinstance(path, str | os.PathLike) or not isinstance(result, str | None):
            message = "Give load() the path of an xlsx file and, if need be, a result's name."
            raise RefusalError("invalid_request", message)
        library, file = checked_library(frames), Path(path).expanduser()
        saved = saved_model(file, result)
        return LoadedResult(saved, file, saved_lists(file, saved), library)
