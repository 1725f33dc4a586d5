"""Saving an edit against mapping again: `python -m benchmarks.revise`. Needs Linux."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.stack import Stack, running, shop_table
from benchmarks.timing import best_times, duration, hardware, markdown_table
from local_sheets.workbook import Workbook
from som_sheets import saved
from som_sheets.segments.model import Model
from som_sheets.segments.revising.snapshot import read_snapshot, snapshot_cells

ROWS, TURNS = 100_000, 7
SHAPE = {"rows": 30, "columns": 30}

Row = tuple[str, str, str, str, str]


def first_column(book: Workbook, title: str) -> dict[int, Any]:
    return {at: row[0] for at, row in enumerate(book.tab(title).values.rows)}


def jobs(stack: Stack, book: Workbook, token: str, model: Model) -> Iterator[Row]:
    """Times are the service's own: the test spreadsheet's are taken off."""
    kept = len(book.tabs)
    drawn = np.where(np.arange(len(model.unit_segments)) < 120, 0, model.unit_segments)
    requests: dict[str, tuple[str, dict[str, Any]]] = {
        "Map again": ("analyze", SHAPE),
        "Rename": ("revise", {"rename": {"1": "Regulars"}}),
        "Merge and split": ("revise", {"merge": [[2, 3]], "split": [1]}),
        "A selection as a segment": (
            "revise",
            {"unit_segments": (np.unique(drawn, return_inverse=True)[1] + 1).tolist()},
        ),
    }

    def timed(job: str, options: dict[str, Any]) -> tuple[float, float, int]:
        del book.tabs[kept:]
        began = stack.worker_cpu_seconds()
        own = stack.timed(lambda: stack.post(book, token, job, **options))[0]
        return own, stack.worker_cpu_seconds() - began, len(stack.sheets.log)

    turns = [[timed(*each) for each in requests.values()] for _ in range(TURNS)]
    best = np.min(turns, axis=0)
    for at, (name, (own, cpu, count)) in enumerate(zip(requests, best, strict=True)):
        ratios = f"{own / best[0, 0]:.2f}× ({cpu / best[0, 1]:.2f}× of its CPU time)"
        yield name, duration(own), f"{count:.0f}", ratios * (at > 0), "at most 0.5×" * (at > 0)


def snapshot_cost(book: Workbook, model: Model) -> str:
    cells = first_column(book, "Segments Snapshot")
    snapshot = read_snapshot(cells, model)
    assert snapshot
    making = {"": lambda: snapshot_cells(snapshot.table, snapshot.winners, model)}
    size = sum(len(str(cell)) for cell in cells.values())
    return f"The snapshot takes {duration(best_times(making, 9)[''])} and {size / 1e6:.1f} MB."


def main() -> None:
    with running() as stack:
        book, token = stack.new_book(shop_table(ROWS))
        stack.post(book, token, "analyze", **SHAPE)
        model = saved.from_cells(Model, first_column(book, "Segments Model"), "")
        rows, cost = list(jobs(stack, book, token, model)), snapshot_cost(book, model)
    headers = f"{ROWS:,} × 12, 900 units", "Own time", "Requests", "Against mapping", "Target"
    print(markdown_table(headers, rows))
    print(f"\n{cost}\n\n{hardware()}")


if __name__ == "__main__":
    main()
