"""Text to columns of cells. An empty line stays, as an empty row."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, product, zip_longest

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import limits
from som_sheets.tables.arrays import Indices
from som_sheets.tables.files import separators, spaced
from som_sheets.tables.ranges import letter
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import NUMBER

_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n])', re.IGNORECASE)
_HEAD_CHARACTERS, _HEAD_ROWS = 10_000, 20
_BLOCK_ROWS = 500
_BATCH_CELLS = 20_000  # Short columns are parsed together.


def split(text: str, separator: str | None, notices: list[str]) -> tuple[list[Cells], str]:
    """The columns, and the separator that made them."""
    if stated := _SEPARATOR_LINE.match(text):
        separator, text = separator or stated[1], text[stated.end() :]
    separator = separator or separators.detect(text)
    if separator == separators.SPACE:
        deque(_measured(map(spaced.words, _lines(text)), []), maxlen=0)  # before all are held
        rows = iter(spaced.split(list(_lines(text))))
    else:
        rows = _records(text, separator)
    if separator.isspace() or text.startswith('"'):
        rows = _with_row_names(rows, notices)
    lengths: list[int] = []
    columns = list(_columns(_measured(rows, lengths)))
    _check_lengths(columns)
    _check_spills(columns, np.array(lengths))
    return columns, separator


def _lines(text: str) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    while line := stream.readline(limits.LINE_CHARACTERS):
        if len(line) == limits.LINE_CHARACTERS:
            raise limits.too_large(f"A line is longer than {limits.LINE_CHARACTERS:,} characters.")
        yield line


def _records(text: str, separator: str) -> Iterator[list[str]]:
    head, mark = text[:_HEAD_CHARACTERS], re.escape(separator)
    single = re.findall(rf"(?:^|{mark}) ?'[^'\r\n]*'(?={mark}|\r|$)", head, re.MULTILINE)
    quote = "'" if '"' not in head and 2 * len(single) > head.count("\n") + 1 else '"'
    parse = partial(csv.reader, delimiter=separator, quotechar=quote, skipinitialspace=True)
    reader, again, done = parse(_lines(text), strict=True), enumerate(_lines(text), 1), 0
    while True:
        try:
            for row in reader:
                done = reader.line_num
                yield row
            return
        except csv.Error as error:
            _refuse_unless_loosely_quoted(str(error), done + 1, reader.line_num)
        done = reader.line_num
        line = next(line for number, line in again if number == done)
        yield next(parse([line.rstrip("\r\n").replace("\\" + quote, quote * 2)]))


def _refuse_unless_loosely_quoted(error: str, first_line: int, last_line: int) -> None:
    """One line may have text after a closing quote, or quotes escaped by a backslash."""
    if "field limit" in error:
        raise _too_long(f"Line {first_line:,} starts a value that")
    if last_line > first_line or "end of data" in error:
        raise RefusalError(
            "open_quote",
            f"Line {first_line:,} opens a quotation mark that is not closed where its value ends. "
            'Close it or remove it; inside quotes, write "" for a quotation mark.',
        )


def _with_row_names(rows: Iterator[list[str]], notices: list[str]) -> Iterator[list[str]]:
    """R writes no header over its row names, which leaves the header one field short."""
    header, *body = list(islice(rows, _HEAD_ROWS)) or [[]]
    filled = list(filter(None, body))
    is_short = len(header) > 1 and {len(row) for row in filled} == {len(header) + 1}
    are_names = len({row[0] for row in filled}) == len(filled) and any(row[-1] for row in filled)
    if is_short and are_names and not any(map(spaced.is_number, header)):
        header.insert(0, "")
        notices.append("Row 1 is one name short, so column A was taken to hold row names.")
    return chain([header], body, rows)


def _measured(rows: Iterable[list[str]], lengths: list[int]) -> Iterator[list[str]]:
    """Notes each row's length, and refuses as soon as the rows are past a limit."""
    width = 0
    for row in rows:
        lengths.append(len(row))
        if len(row) > width or len(lengths) % _BLOCK_ROWS == 1:
            limits.check_grid(len(lengths), width := max(width, len(row)))
        yield row


def _columns(rows: Iterator[list[str]]) -> Iterator[Cells]:
    # Joined by NULs a block at a time, fields take a tenth of the memory and stay in the cache.
    blocks, height = [], 0
    while block := list(islice(rows, _BLOCK_ROWS)):
        fields = zip_longest(*block, fillvalue="")
        blocks.append((len(block), ["\0".join(map(str.strip, each)) for each in fields]))
        height += len(block)
    width = max(len(joined) for _, joined in blocks) or 1
    for batch in np.array_split(range(width), min(width, width * height // _BATCH_CELLS + 1)):
        stored: list[str] = []
        for at, (size, joined) in product(batch, blocks):
            stored += joined[at].split("\0") if at < len(joined) else [""] * size
        yield from Cells.of(stored).split(len(batch)) if len(batch) > 1 else [Cells.of(stored)]


def _check_lengths(columns: list[Cells]) -> None:
    for at, cells in enumerate(columns):
        if (is_long := np.strings.str_len(cells.texts.strings) > limits.CELL_CHARACTERS).any():
            raise _too_long(f"Cell {letter(at)}{cells.spread(is_long, False).argmax() + 1}")


def _too_long(place: str) -> RefusalError:
    limit = f"the {limits.CELL_CHARACTERS:,} characters that a cell can hold"
    message = f"{place} has more than {limit}. Shorten it, or close its quotation mark."
    return RefusalError("too_large", message)


def _check_spills(columns: list[Cells], lengths: Indices) -> None:
    """An unquoted separator inside a value would push the rest of its row into wrong columns."""
    counts = np.bincount(lengths[lengths > 1], minlength=1)
    if counts.max() in (0, len(lengths)):
        return
    width, kinds = int(counts.argmax()), np.array([cells.kinds for cells in columns])
    even, has_numbers = np.flatnonzero(lengths == width), (kinds == NUMBER).any(axis=0)
    first, above = even[0], lengths[even[0] - 1] if even[0] else 0
    if above > width or (2 * above > width and has_numbers[first] and not has_numbers[first - 1]):
        width = above  # It is the header.
    # Below the last even row the table goes on while rows have numbers; then come notes.
    end = even[-1] + 1 + np.argmin(np.r_[has_numbers[even[-1] + 1 :], False])
    end = min(end, first + 2 * len(even) + 1)  # Among more uneven rows, none stands out.
    if len(spills := first + np.flatnonzero(kinds[width:, first:end].any(axis=0))):
        raise RefusalError(
            "uneven_rows",
            f"Row {spills[0] + 1:,} has {lengths[spills[0]]} values where the table has {width} "
            "columns. Put quotation marks around a value that holds the separator, give every "
            "column a header, or name the right separator with --separator.",
        )
