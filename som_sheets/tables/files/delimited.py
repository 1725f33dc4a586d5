"""Text to columns of cells. An empty line stays, as an empty row."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, zip_longest

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import limits
from som_sheets.tables.files import alignment, separators, spaced
from som_sheets.tables.ranges import letter
from som_sheets.tables.values.cells import Cells

_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n?|\n")
_OTHER_BREAKS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_BLOCK = 1 << 18
_BLOCK_ROWS = 500


def split(text: str, separator: str | None, notices: list[str]) -> tuple[list[Cells], str]:
    """The columns, and the separator that made them ("" for a single column)."""
    if stated := _SEPARATOR_LINE.match(text):
        separator, text = separator or stated[1], text[stated.end() :]
    separator = separator or separators.detect(text) or ""
    _check_size(text, separator)
    if separator == separators.SPACE:
        rows = spaced.split(list(_lines(text)))
    else:
        rows = list(_records(text, separator))
        if separator == "\t":
            rows = alignment.without_aligning_tabs(rows)
    if separator.isspace() or text.startswith('"'):
        alignment.make_room_for_row_names(rows, notices)
    if separator != separators.SPACE:
        alignment.check_for_spills(rows)
    return _columns(rows), separator


def _columns(rows: list[list[str]]) -> list[Cells]:
    """Empties `rows`, so that the fields are not held twice."""
    width = max(map(len, rows))
    limits.check_grid(len(rows), width)
    # Joined by NULs a block at a time, fields take a tenth of the memory and stay in the cache.
    pieces: list[list[str]] = [[] for _ in range(width)]
    while rows:
        block = zip_longest([""] * width, *rows[-_BLOCK_ROWS:], fillvalue="")
        del rows[-_BLOCK_ROWS:]
        for column, fields in zip(pieces, block, strict=True):
            column.append("\0".join(map(str.strip, fields[1:])))
    columns = [Cells.of("\0".join(reversed(column)).split("\0")) for column in pieces]
    for at, cells in enumerate(columns):
        if (is_long := np.strings.str_len(cells.texts.strings) > limits.CELL_CHARACTERS).any():
            raise RefusalError(
                "too_large",
                f"Cell {letter(at)}{cells.spread(is_long, False).argmax() + 1} has more than the "
                f"{limits.CELL_CHARACTERS:,} characters that a cell can hold. Shorten it.",
            )
    return columns


def _lines(text: str) -> Iterator[str]:
    return chain.from_iterable(_blocks_of_lines(text))


def _blocks_of_lines(text: str) -> Iterator[list[str]]:
    """A block at a time, so that a refused file is never held twice."""
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK, start + limits.LINE_CHARACTERS)
        if not end and len(text) - start > limits.LINE_CHARACTERS:
            raise limits.too_large(
                f"A line is longer than about {limits.LINE_CHARACTERS:,} characters."
            )
        block = text[start : end.end() if end else None]
        exotic = any(mark in block for mark in _OTHER_BREAKS)  # no line ends, but to `splitlines`
        yield _LINE.findall(block) if exotic else block.splitlines(keepends=True)
        start += len(block)


def _check_size(text: str, separator: str) -> None:
    """Count fields without keeping them, unless the marks in the text are too few to matter."""
    lines = max(text.count("\n"), text.count("\r"))
    if lines < limits.GRID_ROWS and lines + text.count(separator or "\0") < limits.GRID_CELLS:
        return
    rows = map(spaced.words, _lines(text)) if separator == " " else _records(text, separator)
    width = 0
    for height, row in enumerate(rows, 1):
        if len(row) > width or height % 1000 == 1:
            width = max(width, len(row))
            limits.check_grid(height, width)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    delimiter = separator or "\0"
    quote = _quote_mark(text, delimiter)
    reader = csv.reader(
        _lines(text), delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
    lines, passed, done = _lines(text), 0, 0
    while True:
        try:
            for row in reader:
                done = reader.line_num
                yield row
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise RefusalError(
                    "too_large",
                    f"Line {done + 1:,} starts a value of more than {limits.CELL_CHARACTERS:,} "
                    "characters. Shorten it, or close its quotation mark.",
                ) from None
            if reader.line_num > done + 1 or "end of data" in str(error):
                raise RefusalError(
                    "open_quote",
                    f"Line {done + 1:,} opens a quotation mark that is not closed where its value "
                    'ends. Close it or remove it; inside quotes, write "" for a quotation mark.',
                ) from None
        done = reader.line_num
        for _ in range(done - passed):
            line = next(lines)
        passed = done
        yield _loosely_quoted(line, delimiter, quote)


def _quote_mark(text: str, delimiter: str) -> str:
    head, mark = text[:10_000], re.escape(delimiter)
    fields = re.findall(rf"(?:^|{mark}) ?'[^'\r\n]*'(?={mark}|\r|$)", head, re.MULTILINE)
    return "'" if '"' not in head and 2 * len(fields) > head.count("\n") + 1 else '"'


def _loosely_quoted(line: str, delimiter: str, quote: str) -> list[str]:
    """A line with text after a closing quote, or with quotes escaped by a backslash."""
    line = line.rstrip("\r\n").replace("\\" + quote, quote * 2)
    return next(csv.reader([line], delimiter=delimiter, quotechar=quote, skipinitialspace=True))
