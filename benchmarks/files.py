"""A file of 100,000 × 12 to a typed table, beside pandas: `python -m benchmarks.files`.

pandas is told the separator, the marks and the date format. We find them, and the
header, the rows to leave out and each column's role.
"""

import csv
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

from benchmarks.timing import best_times, duration, hardware, markdown_table
from som_sheets.tables.files import read_file
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table

ROWS = 100_000
HEADER = ["id", "region", "plan", "when", "visits", "items", *(f"spend {n}" for n in range(6))]
GERMAN_MOMENT = "%d.%m.%Y %H:%M:%S"
GERMAN_MARKS = str.maketrans(",.", ".,")


def made_up_rows() -> list[list[Any]]:
    rng, start = np.random.default_rng(0), datetime(2024, 1, 1)
    columns = [
        [f"C{n:06}" for n in range(ROWS)],
        rng.choice(["North", "South", "East", "West"], ROWS).tolist(),
        rng.choice(["basic", "plus", "pro"], ROWS).tolist(),
        [start + timedelta(seconds=n) for n in rng.integers(0, 30_000_000, ROWS).tolist()],
        *rng.integers(0, 500, (2, ROWS)).tolist(),
        *rng.lognormal(6, 1, (6, ROWS)).round(2).tolist(),
    ]
    return list(map(list, zip(*columns, strict=True)))


def plain(cell: Any) -> Any:
    return cell.date() if isinstance(cell, datetime) else cell


def german(cell: Any) -> Any:
    if isinstance(cell, datetime):
        return cell.strftime(GERMAN_MOMENT)
    return f"{cell:,.2f}".translate(GERMAN_MARKS) if isinstance(cell, float) else cell


def write_text(path: Path, rows: list[list[Any]], style: Callable[[Any], Any], mark: str) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=mark).writerows([HEADER, *(map(style, row) for row in rows)])


def write_workbook(path: Path, rows: list[list[Any]]) -> None:
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([HEADER, *rows]):
            sheet.write_row(at, 0, map(plain, row))


def compared(name: str, path: Path, read: Callable[[Path], Any]) -> tuple[str, ...]:
    runs = {
        "ours": lambda: read_table(read_file(path), TableOptions()),
        "pandas": lambda: read(path),
    }
    times = best_times(runs, repeats=3)
    ratio = times["ours"] / times["pandas"]
    return name, duration(times["ours"]), duration(times["pandas"]), f"{ratio:.2f}×"


def main() -> None:
    rows = made_up_rows()
    read_plain = partial(pd.read_csv, parse_dates=["when"])
    read_german = partial(
        read_plain, sep=";", decimal=",", thousands=".", date_format=GERMAN_MOMENT
    )
    with tempfile.TemporaryDirectory() as folder:
        first, second, third = (Path(folder, name) for name in ("a.csv", "b.csv", "c.xlsx"))
        write_text(first, rows, plain, ",")
        write_text(second, rows, german, ";")
        write_workbook(third, rows)
        lines = [
            compared("CSV", first, read_plain),
            compared("CSV with German marks and timestamps", second, read_german),
            compared("xlsx", third, partial(pd.read_excel, engine="calamine")),
        ]
    print(hardware(), end="\n\n")
    print(markdown_table(["File", "Ours", "pandas", "Ratio"], lines))


if __name__ == "__main__":
    main()
