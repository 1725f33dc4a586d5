"""The from-and-to table and the lapsed customers as columns, for a tab, a terminal or a frame."""

from collections.abc import Iterator, Sequence

from som_sheets.segments.lists import (
    PREVIOUS,
    SEGMENT_NAME,
    Cell,
    ListColumn,
    free_headers,
)
from som_sheets.segments.placing.changes import Lapsed
from som_sheets.segments.placing.facts import ChangeFacts, MovesFacts
from som_sheets.text import short

PREVIOUS_NAME = f"Previous {SEGMENT_NAME.lower()}"
LAST_PURCHASE, EARLIER_SPEND = "Last purchase", "Earlier spend"
NEW, LAPSED, NOT_PLACED = "New", "Stopped buying", "Not placed"


def lapsed_list(lapsed: Lapsed | None, names: Sequence[str]) -> list[ListColumn]:
    """Their labels, and then four columns of ours."""
    previous = lapsed.previous.tolist() if lapsed else []
    days, spend = (lapsed.last_days.tolist(), lapsed.spend.tolist()) if lapsed else ([], [])
    ours = [
        ListColumn(PREVIOUS, [each or None for each in previous]),
        ListColumn(PREVIOUS_NAME, [names[each - 1] if each else None for each in previous]),
        ListColumn(LAST_PURCHASE, days, "yyyy-mm-dd", is_date=True),
        ListColumn(EARLIER_SPEND, [round(it, 6) for it in spend], "#,##0.00", is_real=True),
    ]
    labels = lapsed.labels if lapsed else {}
    headers = free_headers(list(labels), [column.header for column in ours])
    return [*map(ListColumn, headers, labels.values()), *ours]


def moves_list(moves: MovesFacts | None, names: Sequence[str]) -> list[ListColumn]:
    """A line for each previous segment and one for the new rows; a column for each present one."""
    if not moves:
        return [ListColumn(PREVIOUS, []), ListColumn(PREVIOUS_NAME, [])]
    ids: list[Cell] = [*range(1, len(names) + 1), None]
    present = zip(*moves.counts, moves.new, strict=True)
    gone = (LAPSED, moves.lapsed), (NOT_PLACED, moves.not_placed)
    return [
        ListColumn(PREVIOUS, ids),
        ListColumn(PREVIOUS_NAME, [*names, NEW]),
        *(ListColumn(f"To {id_}", list(sizes)) for id_, sizes in enumerate(present, 1)),
        *(ListColumn(header, [*sizes, 0]) for header, sizes in gone if any(sizes)),
    ]


def change_lines(changes: ChangeFacts, names: Sequence[str]) -> Iterator[str]:
    """The table and the sentences, for a terminal or a notebook."""
    if changes.moves:
        ids, labels, *sizes = moves_list(changes.moves, names)
        columns = [["From", *(str(each or "") for each in ids.cells)]]
        columns += [[it.header, *(f"{size:,}" for size in it.cells)] for it in sizes]
        padded = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in columns]
        padded.append(["", *(short(str(name), 60, keep_end=True) for name in labels.cells)])
        yield from ("  ".join(line).rstrip() for line in zip(*padded, strict=True))
    yield from changes.summary
