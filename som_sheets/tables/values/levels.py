"""The levels of a category, with one or several in a cell."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.limits import MAX_LEVELS
from som_sheets.tables.values import spellings
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.scales import in_order
from som_sheets.tables.values.tick_boxes import TickBoxes

_MOST_TICKS = 200


class Levels(NamedTuple):
    codes: Indices  # of each row's first level, or -1
    names: list[str]
    ordered: int  # how many of the first levels lie on a scale
    ticks: Flags | None
    merged: spellings.Merged


def levels_of(column: SourceColumn, boxes: TickBoxes | None = None) -> Levels:
    if not boxes and (count := _variety(column.cells)) > MAX_LEVELS:
        raise RefusalError(
            "too_large",
            f"Column {column.letter} has {count:,} different values, and a category can have "
            f"{MAX_LEVELS:,}. Make it a label or a number, or ignore it.",
            413,
        )
    if column.kind == "number":
        cells = column.cells.with_numbers(column.known_values())
        blank = column.blank & np.isnan(column.values) | column.coded_blank()
        keys, merged = spellings.of_cells(cells, blank)
    else:
        keys, merged = column.spellings
    if boxes:
        return _of_ticks(keys, merged.names, boxes)
    names = merged.names
    if column.content in ("ticks", "checkboxes"):
        names = [{"0": "FALSE", "1": "TRUE"}.get(name, name) for name in names]
    order, ordered = in_order(names)
    codes = np.append(np.argsort(order), -1).astype(np.intp)[keys]
    return Levels(codes, [names[at] for at in order], ordered, None, merged)


def _variety(cells: Cells) -> int:
    numbers = np.unique(cells.numbers[~np.isnan(cells.numbers)])
    return len(numbers) + int(np.count_nonzero(cells.counts))


def _of_ticks(keys: Indices, answers: list[str], boxes: TickBoxes) -> Levels:
    options = list(map(boxes.split, answers))
    counts: Counter[str] = Counter()
    for ticked, size in zip(options, np.bincount(keys[keys >= 0]).tolist(), strict=True):
        counts.update(dict.fromkeys(ticked, size))
    merged = spellings.merge(list(counts), np.array(list(counts.values()), np.intp))
    places = dict(zip(counts, merged.places.tolist(), strict=True))
    sizes = np.bincount(merged.places, list(counts.values()))
    common = sorted(range(len(sizes)), key=lambda at: (-sizes[at], merged.names[at]))[:_MOST_TICKS]
    order = [common[at] for at in in_order([merged.names[at] for at in common])[0]]
    slots = {place: slot for slot, place in enumerate(order)}
    ticks, firsts = np.zeros((len(answers) + 1, len(order)), bool), np.full(len(answers) + 1, -1)
    for answer, ticked in enumerate(options):
        if found := [slots[place] for text in ticked if (place := places[text]) in slots]:
            ticks[answer, found], firsts[answer] = True, found[0]
    return Levels(firsts[keys], [merged.names[at] for at in order], 0, ticks[keys], merged)
