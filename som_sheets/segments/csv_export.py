"""Every source row with its result, as a csv file that is safe to open in a spreadsheet.

Fields are made a column at a time and then joined, which takes half the time of `csv.writer`.
"""

import codecs
import os
import re
from collections.abc import Mapping, Sequence
from math import isnan

import numpy as np

from som_sheets.output import replacing
from som_sheets.segments.lists import Cell, ListColumn, free_headers, source_row_results
from som_sheets.segments.model import Model
from som_sheets.segments.placing.changes import Lapsed
from som_sheets.segments.placing.lists import LAST_PURCHASE, lapsed_list
from som_sheets.segments.result import Placement
from som_sheets.segments.titles import LEFT_OUT
from som_sheets.tables.model import Table
from som_sheets.tables.values.calendar import date_text
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import AMOUNT, NUMBER
from som_sheets.tables.words import fold

LAPSED_REASON = "a lapsed customer"

_CELLS_AT_ONCE = 1_000_000
# Japanese Excel takes the full-width signs for a formula too.
_FORMULA_SIGNS = frozenset("=+-@\uff1d\uff0b\uff0d\uff20")
_LETTER = re.compile(r"[^\W\d]")


def save_csv(
    path: str | os.PathLike[str],
    table: Table,
    placement: Placement,
    model: Model,
    lapsed: Lapsed | None = None,
) -> None:
    """In UTF-8 with a byte order mark, without which Excel assumes a legacy encoding.

    Each lapsed customer has one more line at the end, since the table may have none of theirs.
    """
    source, results = table.source, source_row_results(table, placement, model)
    listed = lapsed_list(lapsed, model.segment_names) if lapsed else []
    figures = {it.header: it for it in listed[len(lapsed.labels) if lapsed else 0 :]}
    more = [header for header in figures if header not in (it.header for it in results)]
    results += [ListColumn(header, [None] * len(source.rows)) for header in more]
    ours = [column.header for column in results]
    headers = [*free_headers(source.names, ours), *ours]
    step = max(1, _CELLS_AT_ONCE // len(headers))
    with replacing(path) as file:
        file.write(codecs.BOM_UTF8 + _lines([[_field(header)] for header in headers]))
        for start in range(0, len(source.rows), step):
            rows = np.arange(start, min(start + step, len(source.rows)))
            columns = [_source_fields(cells.take(rows)) for cells in source.columns]
            columns += [_fields(column.cells[start : start + step]) for column in results]
            file.write(_lines(columns))
        if lapsed:
            file.write(_lines(_lapsed_fields(lapsed, figures, source.names, ours)))


def _lapsed_fields(
    lapsed: Lapsed, figures: Mapping[str, ListColumn], names: Sequence[str], ours: Sequence[str]
) -> list[list[str]]:
    labels, blank = {fold(name): cells for name, cells in lapsed.labels.items()}, [""] * len(lapsed)
    known = {header: list(column.cells) for header, column in figures.items()}
    known[LAST_PURCHASE] = [None if isnan(it) else date_text(it) for it in lapsed.last_days]
    known[LEFT_OUT] = [LAPSED_REASON] * len(lapsed)
    columns = [*(labels.get(fold(name), blank) for name in names), *map(known.get, ours)]
    return [_fields(cells or blank) for cells in columns]


def _lines(columns: Sequence[Sequence[str]]) -> bytes:
    lines = map(",".join, zip(*columns, strict=True))
    return "\r\n".join([*lines, ""]).encode(errors="replace")


def _fields(cells: Sequence[Cell]) -> list[str]:
    known = {cell: _field(cell) for cell in set(cells)}
    return list(map(known.__getitem__, cells))


def _field(cell: Cell) -> str:
    if isinstance(cell, str):
        return _quoted(_as_text(cell))
    return "" if cell is None or isnan(cell) else str(cell)


def _source_fields(cells: Cells) -> list[str]:
    """Signed numbers and amounts such as -$5 are no formulas, but -5 kg would be taken for one."""
    codes, texts = cells.used()
    joined = "".join(texts)
    if any(sign in joined for sign in _FORMULA_SIGNS):
        for at, kind in enumerate(cells.texts.kinds[codes].tolist()):
            if kind != NUMBER and (kind != AMOUNT or _LETTER.search(texts[at])):
                texts[at] = _as_text(texts[at])
    if _needs_quotes(joined):
        texts = list(map(_quoted, texts))
    per_text = np.full(len(cells.texts), "", object)
    per_text[codes] = texts
    fields = cells.spread(per_text, "")
    numbers = np.flatnonzero(~np.isnan(cells.numbers))
    fields[numbers] = list(map(str, cells.take(numbers)))
    return list(fields.tolist())


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    bare = text.strip()
    return f"'{text}" if bare[:1] in _FORMULA_SIGNS and bare != "-" else text


def _needs_quotes(text: str) -> bool:
    """Besides RFC 4180's marks, those at which a spreadsheet of another locale would split."""
    return "," in text or '"' in text or "\n" in text or "\r" in text or ";" in text or "\t" in text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text
