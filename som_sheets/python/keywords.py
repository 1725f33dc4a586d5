"""Keyword arguments as checked options, and refusals in Python's terms."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from difflib import get_close_matches
from typing import Any, TypeVar, get_origin

import numpy as np

from sheets_adapter import SheetsError
from som_sheets.errors import RefusalError
from som_sheets.python.frames import is_frame
from som_sheets.segments.options import AnalyzeOptions, checked
from som_sheets.tables.files import FileOptions
from som_sheets.tables.options import TableOptions
from som_sheets.text import short

T = TypeVar("T", bound=TableOptions)

_FILE_KEYWORDS = [field.name for field in fields(FileOptions)]
_FLAGS = (
    name.replace("_", "-") for name in (*AnalyzeOptions.model_fields, *_FILE_KEYWORDS, "history")
)
_FLAG = re.compile(rf"(?<![^\s(])--({'|'.join(_FLAGS)})(?![\w-])")
_LISTS_OF_COLUMNS = ("ignore", "overlay", "label", "amount_plus", "amount_includes")


def checked_keywords(kind: type[T], keywords: Mapping[str, Any]) -> tuple[T, FileOptions]:
    """None takes the default. One item does for a list, and NumPy's types for Python's."""
    known = [*kind.model_fields, *_FILE_KEYWORDS]
    for name in keywords.keys() - known:
        advice = [f"Did you mean {near}?" for near in get_close_matches(name, known, 1)]
        advice = advice or [f"The keywords are {', '.join(known)}."]
        raise RefusalError("invalid_request", f"There is no keyword {short(name)}. {advice[0]}")
    given = {name: plain(value) for name, value in keywords.items() if value is not None}
    of_file = {name: given.pop(name) for name in _FILE_KEYWORDS if name in given}
    for name, value in of_file.items():
        if not isinstance(value, str):
            raise RefusalError("invalid_request", f"{name} is a str, not {type(value).__name__}.")
    for name, value in given.items():
        if get_origin(kind.model_fields[name].annotation) is list and not isinstance(value, list):
            given[name] = [value]
        if name in _LISTS_OF_COLUMNS:  # A frame made from an array has numbers for names.
            given[name] = [str(each) if type(each) is int else each for each in given[name]]
        elif name == "outcome" and type(value) is int:
            given[name] = str(value)
    return checked(kind, given), FileOptions(**of_file)


def plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(map(plain, value))
    return value


def with_keywords(text: str) -> str:
    """An option is spelt as its keyword: date_order= for --date-order."""
    return _FLAG.sub(lambda found: f"{found[1].replace('-', '_')}=", text)


@contextmanager
def python_errors(table: object = None) -> Iterator[None]:
    """Google's refusals become ours. For a DataFrame, a note tells how its cells are named."""
    try:
        yield
    except (RefusalError, SheetsError) as error:
        message = with_keywords(error.message)
        options = error.options if isinstance(error, RefusalError) else ()
        if unnamed := [f"{name}=" for name in options if f"{name}=" not in message]:
            message += f" (Keyword{'s' * (len(unnamed) > 1)}: {', '.join(unnamed)})"
        refusal = RefusalError(error.code, message, error.status, options=options)
        if is_frame(table) and error.code != "invalid_request":
            refusal.add_note(
                "Cells are named as in a spreadsheet: A is the first column, and row 2 is the "
                "DataFrame's first row, at position 0."
            )
        raise refusal from None
