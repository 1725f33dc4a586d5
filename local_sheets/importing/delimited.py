"""Text to rows of fields. An empty line stays, as an empty row."""

import csv
import re
from collections.abc import Iterator
from itertools import chain

from local_sheets.importing import alignment, limits, separators, spaced
from local_sheets.importing.errors import FileError
from local_sheets.workbook import MAX_CELL_TEXT, MAX_CELLS

_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n?|\n")
_OTHER_BREAKS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_BLOCK = 1 << 18


def split(text: str, separator: str | None, notices: list[str]) -> tuple[list[list[str]], str]:
    """The rows, and the separator that made them ("" for a single column)."""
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
    return rows, separator


def _lines(text: str) -> Iterator[str]:
    return chain.from_iterable(_blocks_of_lines(text))


def _blocks_of_lines(text: str) -> Iterator[list[str]]:
    """A block at a time, so that a refused file is never held twice."""
    start = 0
    while start < len(text):
        end = _LINE_END.search(text, start + _BLOCK, start + limits.MAX_LINE)
        if not end and len(text) - start > limits.MAX_LINE:
            raise limits.too_large(f"A line is longer than about {limits.MAX_LINE:,} characters.")
        block = text[start : end.end() if end else None]
        exotic = any(mark in block for mark in _OTHER_BREAKS)  # no line ends, but to `splitlines`
        yield _LINE.findall(block) if exotic else block.splitlines(keepends=True)
        start += len(block)


def _check_size(text: str, separator: str) -> None:
    """Count fields without keeping them, unless the marks in the text are too few to matter."""
    lines = max(text.count("\n"), text.count("\r"))
    if lines < limits.MAX_ROWS and lines + text.count(separator or "\0") < MAX_CELLS:
        return
    rows = map(spaced.words, _lines(text)) if separator == " " else _records(text, separator)
    width = 0
    for height, row in enumerate(rows, 1):
        if len(row) > width or height % 1000 == 1:
            width = max(width, len(row))
            limits.check_extent(height, width)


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
                raise FileError(
                    "too_large",
                    f"Line {done + 1:,} starts a value of more than {MAX_CELL_TEXT:,} characters. "
                    "Shorten it, or close its quotation mark.",
                ) from None
            if reader.line_num > done + 1 or "end of data" in str(error):
                raise FileError(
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
