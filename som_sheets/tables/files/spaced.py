"""Tables whose columns are set apart by spaces."""

import re
from collections import Counter
from itertools import pairwise

from som_sheets.errors import RefusalError

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\r\n]+)')
_NUMBER = re.compile(r"\s*[-+−(]?[$€£]?[.,]?\d[\d.,]*([eE][-+]?\d+)?[%)]?\s*")
_MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+ \d+:\d\d")
_INK = re.compile(r"\S|(?<=\S) (?=\S)")
_GAP = re.compile(r"\s*\t\s*| {2,}")


def is_number(field: str) -> bool:
    return _NUMBER.fullmatch(field) is not None


def words(line: str) -> list[str]:
    if line.isascii() and '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]


def split(lines: list[str]) -> list[list[str]]:
    """Titles and notes stay whole, in one cell."""
    rows = [words(line) for line in lines]
    table = _table(rows)
    if not table:
        return rows
    header = [table[0] - 1] if table[0] and rows[table[0] - 1] else []
    if header and len(rows[header[0]]) < len(rows[table[0]]):
        _join_dates_and_times([rows[at] for at in table])
    width = Counter(len(rows[at]) for at in table).most_common(1)[0][0]
    if any(len(rows[at]) != width for at in header + table):
        cut = _cut_at_gaps(lines, header + table) or _cut_at_gaps(lines, table)
        # Wide gaps that hold more than one number each are not all the gaps there are.
        if cut and not any(map(_holds_numbers, cut[table[0]])):
            return [cut.get(at) or _whole(line) for at, line in enumerate(lines)]
        _fit_around_text(rows, table, width)
    row_names = header == [0] and len(rows[0]) == width - 1
    return [
        row
        if (len(row) == width and at <= table[-1]) or (row_names and at == 0)
        else _whole(lines[at])
        for at, row in enumerate(rows)
    ]


def _join_dates_and_times(rows: list[list[str]]) -> None:
    for at in reversed(range(len(rows[0]) - 1)):
        for row in rows if _MOMENT.match(" ".join(rows[0][at:])) else ():
            if _MOMENT.match(moment := " ".join(row[at : at + 2])):
                row[at : at + 2] = [moment]


def _whole(line: str) -> list[str]:
    return [line.strip()]


def _holds_numbers(field: str) -> bool:
    parts = field.split()
    return len(parts) > 1 and all(map(is_number, parts))


def _table(rows: list[list[str]]) -> list[int]:
    """The data rows: from the first to the last that has about the usual count of numbers."""
    filled = [at for at, row in enumerate(rows) if row and not row[0].startswith("#")]
    counts = Counter(sum(map(is_number, rows[at])) for at in filled[:200])
    del counts[0]
    if not counts:
        return filled
    usual = counts.most_common(1)[0][0]

    def is_data(at: int) -> bool:
        numbers = sum(map(is_number, rows[at]))
        return numbers == usual or (3 * numbers >= 2 * usual and 2 * numbers >= len(rows[at]))

    width = Counter(len(rows[at]) for at in filled[:200] if is_data(at)).most_common(1)[0][0]

    def is_edge(at: int) -> bool:
        return is_data(at) and (usual > 1 or len(rows[at]) == width)

    first, last = next(filter(is_edge, filled)), next(filter(is_edge, reversed(filled)))
    return [at for at in filled if first <= at <= last]


def _cut_at_gaps(lines: list[str], table: list[int]) -> dict[int, list[str]]:
    """Fields of aligned lines, which may hold single spaces or be blank. Empty if not aligned."""
    texts = [lines[at].rstrip() for at in table]
    rows = [_GAP.split(text.strip()) for text in texts]
    widest = max(map(len, rows))
    if any(len(row) != widest for row in rows):
        inked = {_INK.sub("x", text) for text in texts}
        overlay = "".join(
            "x" if any(mask[at : at + 1] == "x" for mask in inked) else " "
            for at in range(max(map(len, inked)))
        )
        starts = [field.start() for field in re.finditer("x+", overlay)]
        if len(starts) != widest:
            return {}
        rows = [[text[a:b].strip() for a, b in pairwise([*starts, None])] for text in texts]
    return dict(zip(table, rows, strict=True)) if widest > 1 else {}


def _fit_around_text(rows: list[list[str]], table: list[int], width: int) -> None:
    """Where one column is text and the rest numbers, extra or missing words belong to it."""
    even = [rows[at] for at in table[:200] if len(rows[at]) == width]
    texts = [at for at in range(width) if 2 * sum(is_number(row[at]) for row in even) < len(even)]
    for at in table:
        row = rows[at]
        if len(row) == width:
            continue
        if len(texts) == 1 and len(row) >= width - 1:
            start, stop = texts[0], texts[0] + len(row) - width + 1
            if all(map(is_number, row[:start] + row[stop:])):
                row[start:stop] = [" ".join(row[start:stop])]
                continue
        raise RefusalError(
            "uneven_rows",
            f"Line {at + 1:,} has {len(row)} values where the table has {width} columns, and "
            "spaces do not show which belongs where. Write NA for a blank, put quotation marks "
            "around a value with spaces, or name another separator with --separator.",
        )
