"""The service's peak memory on tables at the limits: `python -m benchmarks.memory [WORD ...]`.

Each table gets a new service, which runs the jobs in turn: it maps, explores, extracts all rows,
revises, and places the table on its own Rows tab. WORDs choose tables by name.
Fails if a job needs more than 900 MB. Needs Linux, and about 2 GB for the test spreadsheet.
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.stack import running, wide_table
from benchmarks.timing import duration, hardware, markdown_table
from local_sheets import Fault
from som_sheets.service.sheet_source import MAX_TEXT_BYTES

MOST_MEGABYTES = 900
JOBS = "analyze", "explore", "extract", "revise", "place"
Rows = list[list[Any]]
_WORDS = re.findall(r"\w+", "good bad quick slow price parcel staff never again would buy box late")


def table_of(columns: dict[str, list[Any]]) -> Rows:
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def ratings(rows: int) -> dict[str, list[Any]]:
    numbers = np.random.default_rng(0).lognormal(size=(2, rows)).round(2).tolist()
    return dict(zip(("spend", "score"), numbers, strict=True))


def texts(count: int, length: int) -> list[str]:
    """All differ, and each has an emoji, so Python would spend four bytes on every character.

    `length` counts the emoji twice, as a spreadsheet does.
    """
    random = np.random.default_rng(count)
    stock = " ".join(random.choice(_WORDS, 20_000 + length))
    starts = random.integers(100_000, size=count).tolist()
    return [f"{n} 😀 {stock[at : at + length]}"[: length - 1] for n, at in enumerate(starts)]


def reviews(rows: int) -> Rows:
    return table_of({**ratings(rows), "review": texts(rows, 500)})


def numbers_and_reviews() -> Rows:
    numbers = np.random.default_rng(0).normal(size=(9, 500_000)).tolist()
    columns = {f"measure {at}": cells for at, cells in enumerate(numbers)}
    return table_of({**columns, "review": texts(500_000, MAX_TEXT_BYTES // 500_000 - 5)})


def long_keys() -> Rows:
    """As long as Rows still lists them, so that Place and extract match rows by them."""
    numbers = wide_table(500_000, 10)
    keys = ["key", *texts(500_000, 55)]
    return [[key, *row[1:]] for key, row in zip(keys, numbers, strict=True)]


def long_levels() -> Rows:
    return table_of({**ratings(200), "kind": texts(10, 50_000) * 20})


def long_headers() -> Rows:
    return [texts(200, 50_000), *wide_table(50, 200)[1:]]


def amounts() -> Rows:
    cents = np.random.default_rng(0).integers(100_000, 99_999_999, (10, 500_000))
    columns = ([f"${each / 100:,.2f}" for each in column.tolist()] for column in cents)
    return table_of({f"spend {at}": column for at, column in enumerate(columns)})


def categories(rows: int, columns: int, levels: int) -> Rows:
    names = np.array([f"{_WORDS[at % 13]} {chr(97 + at // 13)}" for at in range(levels)], object)
    cells = names[np.random.default_rng(0).integers(levels, size=(rows, columns))].tolist()
    cells[1][0] = None
    return [[f"kind {at}" for at in range(columns)], *cells]


def labels(count: int, others: Rows) -> Rows:
    """Columns of ids, before the others."""
    header = [f"{word} id" for word in _WORDS[:count]]
    ids = ([f"{word[0]}{n:07}" for word in header] for n in range(len(others) - 1))
    return [[*first, *rest] for first, rest in zip([header, *ids], others, strict=True)]


_AS_LEVELS = {"column": "C", "role": "category"}
_REVIEWS_INSIDE = MAX_TEXT_BYTES // 505
TABLES: dict[str, tuple[Callable[[], Rows], dict[str, Any]]] = {
    "300,000 reviews, past the limit on text": (lambda: reviews(300_000), {}),
    f"{_REVIEWS_INSIDE:,} reviews, just inside it": (lambda: reviews(_REVIEWS_INSIDE), {}),
    "The same reviews as labels": (lambda: reviews(_REVIEWS_INSIDE), {"label": ["C"]}),
    "500,000 × 10, long numbers and all the text allowed": (numbers_and_reviews, {}),
    "The same, the text allowed as labels": (numbers_and_reviews, {"label": ["J"]}),
    "The same, the text allowed as 500,000 customers": (numbers_and_reviews, {"group_by": "J"}),
    "500,000 × 10 with long keys": (long_keys, {"label": ["A"]}),
    "100,000 reviews as the levels of an overlay": (lambda: reviews(100_000), {"overlay": ["C"]}),
    "200 long cells": (lambda: table_of({**ratings(200), "text": texts(200, 50_000)}), {}),
    "200 long labels": (
        lambda: table_of({**ratings(200), "text": texts(200, 50_000)}),
        {"label": ["C"]},
    ),
    "200 long levels": (long_levels, {"column_settings": [_AS_LEVELS]}),
    "200 long headers": (long_headers, {"header_row": 1}),
    "500,000 × 10 amounts as text": (amounts, {}),
    "500,000 × 10 categories of 40 levels": (lambda: categories(500_000, 10, 40), {}),
    "500,000 × 10, nine of them labels": (
        lambda: labels(9, table_of({"spend": ratings(500_000)["spend"]})),
        {"label": list("ABCDEFGHI")},
    ),
    "500,000 × 10, eight labels and two categories": (
        lambda: labels(8, categories(500_000, 2, 25)),
        {"label": list("ABCDEFGH")},
    ),
    "5,000 × 1,000 numbers": (lambda: wide_table(5000, 1000), {}),
    "5,000 × 1,000 categories": (lambda: categories(5000, 1000, 20), {}),
    "300 × 16,000 numbers": (lambda: wide_table(300, 16_000), {}),
    "300 × 16,000 categories": (lambda: categories(300, 16_000, 8), {}),
    "40 × 12,000 numbers": (lambda: wide_table(40, 12_000), {}),
}


def measure(rows: Rows, options: dict[str, Any]) -> tuple[str, float, dict[str, float]]:
    """What became of the table, the service's CPU time to map it, and each job's peak."""
    with running() as stack:
        book, token = stack.new_book(rows)
        del rows
        began = stack.worker_cpu_seconds()
        reply = stack.send(book, token, "analyze", **options).json()
        seconds, peaks = stack.worker_cpu_seconds() - began, [stack.worker_megabytes("VmHWM")]
        mapped, refusals = list(book.tabs), []
        later: dict[str, dict[str, Any]] = {
            "explore": {},
            "extract": {"segments": [each["id"] for each in reply.get("segments", [])]},
            "revise": {"split": [1]},
            "place": {},
        }
        if "error" in reply:
            later, refusals = {}, [f"analyze: {reply['error']['code']}"]

        def make_room() -> None:
            """For a second long list, once the job has read all that it needs."""
            book.tabs[:] = mapped[1:2]  # Report

        for job, asked in later.items():
            Path(f"/proc/{stack.worker}/clear_refs").write_text("5")  # Linux resets the peak.
            stack.sheets.inject(Fault(on="write", before=make_room))
            if error := stack.send(book, token, job, **asked).json().get("error"):
                refusals.append(f"{job}: {error['code']}")
            peaks.append(stack.worker_megabytes("VmHWM"))
            stack.sheets.clear_faults()
            book.tabs[:] = mapped
        return ", ".join(refusals), seconds, dict(zip(JOBS, peaks, strict=False))


def main(*words: str) -> None:
    chosen = [name for name in TABLES if not words or any(word in name for word in words)]
    found = {name: measure(TABLES[name][0](), TABLES[name][1]) for name in chosen}
    lines = [
        (name, duration(cpu), *(f"{peaks[it]:.0f}" if it in peaks else "" for it in JOBS), refused)
        for name, (refused, cpu, peaks) in found.items()
    ]
    print(markdown_table(("Table", "CPU time to map", *JOBS, "Refused"), lines))
    print(f"\nPeaks are in MB. {hardware()}")
    assert max(max(peaks.values()) for _, _, peaks in found.values()) <= MOST_MEGABYTES


if __name__ == "__main__":
    main(*sys.argv[1:])
