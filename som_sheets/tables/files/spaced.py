"""Tables whose columns are set apart by spaces."""

import re
from itertools import pairwise
from statistics import mode

from som_sheets.errors import RefusalError

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\r\n]+)')
_NUMBER = re.compile(r"\s*[-+−(]?[$€£]?[.,]?\d[\d.,]*([eE][-+]?\d+)?[%)]?\s*")
_MOMENT = re.compile(r'(?<!\S)\d+[-/.]\d+[-/.]\d+ \d+:\d\d[^\s"]*(?!\S)')
_INK = re.compile(r"\S|(?<=\S) (?=\S)")
_GAP = re.compile(r"\s*\t\s*| {2,}")
_RULER = re.compile(r"\s*[-=]{4}[-=\s]*")
_SAMPLE = 200  # lines
_MOST_NUMBERS = 2 / 3  # of those that a line of data usually has


def is_number(field: str) -> bool:
    return _NUMBER.fullmatch(field) is not None


def words(line: str) -> list[str]:
    if line.isascii() and '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def split(lines: list[str]) -> list[list[str]]:
    """Titles and notes stay whole, in one cell."""
    rows = [[] if _RULER.fullmatch(line) else words(line) for line in lines]
    if not (table := _data_lines(lines, rows)):
        return rows
    header = [at for at in range(table[0]) if rows[at]][-1:]
    if header and len(rows[header[0]]) < len(rows[table[0]]):  # A date and its time have one name.
        for at in table:
            rows[at] = words(_MOMENT.sub(r'"\g<0>"', lines[at]))
    width = mode(len(rows[at]) for at in table)
    fields = {at: row for at, row in enumerate(rows[: table[-1] + 1]) if len(row) == width}
    if any(at not in fields for at in header + table):
        aligned = _cut_at_gaps(lines, header + table) or _cut_at_gaps(lines, table)
        fields = aligned or fields | _fitted_around_text(rows, table, width)
        if not aligned and table[0] == 1 and len(rows[0]) == width - 1:  # as R writes it
            fields[0] = rows[0]
    return [fields.get(at) or [line.strip()] * bool(rows[at]) for at, line in enumerate(lines)]


def _data_lines(lines: list[str], rows: list[list[str]]) -> list[int]:
    """From the first to the last that has about the usual count of numbers."""
    filled = [at for at, row in enumerate(rows) if row and not row[0].startswith("#")]
    sample = [(n, len(rows[at])) for at in filled[:_SAMPLE] if (n := sum(map(is_number, rows[at])))]
    if not sample:
        return filled
    usual, width = mode(sample[::-1])

    def is_data(at: int) -> bool:
        numbers, length = sum(map(is_number, rows[at])), len(rows[at])
        is_spread = length == width or _GAP.search(lines[at].strip()) is not None
        has_several = numbers > 1 and (numbers == usual or 2 * numbers >= length)
        return numbers >= _MOST_NUMBERS * usual and (is_spread or has_several)

    first, last = next(filter(is_data, filled)), next(filter(is_data, reversed(filled)))
    return [at for at in filled if first <= at <= last]


def _cut_at_gaps(lines: list[str], table: list[int]) -> dict[int, list[str]]:
    """Fields of aligned lines, which may hold single spaces or be blank. Empty if not aligned."""
    texts = [lines[at].rstrip() for at in table]
    rows = [_GAP.split(text.strip()) for text in texts]
    widest = max(map(len, rows))
    if any(len(row) != widest for row in rows):
        masks = {_INK.sub("x", text) for text in texts}
        inked = {at for mask in masks for at, mark in enumerate(mask) if mark == "x"}
        starts = sorted(at for at in inked if at - 1 not in inked)
        rows = [[text[a:b].strip() for a, b in pairwise([*starts, None])] for text in texts]
    # Wide gaps around several numbers are not all the gaps there are.
    has_several = any(" " in it and all(map(is_number, it.split())) for it in rows[-1])
    is_aligned = len(rows[0]) == widest > 1 and not has_several
    return dict(zip(table, rows, strict=True)) if is_aligned else {}


def _fitted_around_text(
    rows: list[list[str]], table: list[int], width: int
) -> dict[int, list[str]]:
    """Where one column is text and the rest numbers, extra or missing words belong to it."""
    even = [rows[at] for at in table[:_SAMPLE] if len(rows[at]) == width]
    texts = [at for at in range(width) if 2 * sum(is_number(row[at]) for row in even) < len(even)]
    fitted, start = {}, min(texts, default=0)
    for at, row in ((at, rows[at]) for at in table if len(rows[at]) != width):
        stop = start + len(row) - width + 1
        if len(texts) != 1 or stop < start or not all(map(is_number, row[:start] + row[stop:])):
            raise RefusalError(
                "uneven_rows",
                f"Line {at + 1:,} has {len(row)} values where the table has {width} columns, and "
                "spaces do not show which belongs where. Write NA for a blank, put quotation marks "
                "around a value with spaces, or name another separator with --separator.",
            )
        fitted[at] = [*row[:start], " ".join(row[start:stop]), *row[stop:]]
    return fitted
