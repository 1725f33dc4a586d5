"""Every source row with its result, as a csv file that is safe to open in a spreadsheet."""

import csv
import io
import os
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from som_sheets.output import replacing
from som_sheets.segments.lists import Cell, free_headers, source_row_results
from som_sheets.segments.model import Model
from som_sheets.segments.result import Placement
from som_sheets.tables.model import Table
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import AMOUNT, NUMBER

_CELLS_AT_ONCE = 250_000
# Japanese Excel takes the full-width signs for a formula too.
_FORMULA_SIGNS = ["=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"]
_LETTER = re.compile(r"[^\W\d]")


def save_csv(
    path: str | os.PathLike[str], table: Table, placement: Placement, model: Model
) -> None:
    """In UTF-8 with a byte order mark, without which Excel assumes a legacy encoding."""
    safe_names = list(map(_as_text, model.segment_names))
    results = source_row_results(
        table, placement, model.model_copy(update={"segment_names": safe_names})
    )
    ours = [column.header for column in results]
    headers = [*map(_as_text, free_headers(table.source.names, ours)), *ours]
    columns: list[Sequence[Cell]] = [*map(_safe_cells, table.source.columns)]
    columns += [column.cells for column in results]
    step = max(1, _CELLS_AT_ONCE // len(columns))
    with (
        replacing(path) as file,
        io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="") as text,
    ):
        writer = csv.writer(text)
        writer.writerow(headers)
        for start in range(0, len(table.source.rows), step):
            writer.writerows(zip(*(cells[start : start + step] for cells in columns), strict=True))


def _as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    bare = text.strip()
    return f"'{text}" if bare[:1] in _FORMULA_SIGNS and bare != "-" else text


def _safe_cells(cells: Cells) -> Cells:
    """Signed numbers and amounts such as -$5 are no formulas, but -5 kg would be taken for one."""
    texts = cells.texts
    firsts = np.strings.lstrip(texts.strings).astype("U1")
    signed = np.flatnonzero(np.isin(firsts, _FORMULA_SIGNS) & (texts.kinds != NUMBER))
    if not len(signed):
        return cells
    strings = texts.strings.copy()
    strings[signed] = [
        text if kind == AMOUNT and not _LETTER.search(text) else _as_text(text)
        for text, kind in zip(strings[signed].tolist(), texts.kinds[signed].tolist(), strict=True)
    ]
    return replace(cells, texts=replace(texts, strings=strings))
