"""Mapping a table as whole processes, beside pandas: `python -m benchmarks.end_to_end`.

pandas only reads the file and writes it again, with XlsxWriter for an xlsx.
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import jobs
from benchmarks.processes import side_by_side
from benchmarks.stack import compile_packages, running, shop_table, wide_table
from benchmarks.timing import duration, hardware, markdown_table
from tests.processes import COMMAND

Line = tuple[str, ...]


def written(path: Path, rows: list[list[Any]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def analyze(source: Path, suffix: str) -> list[object]:
    return [COMMAND, "analyze", source, "--out", source.with_name(f"ours{suffix}"), "--force"]


def with_pandas(source: Path, writer: str, suffix: str) -> list[object]:
    code = f"import sys, pandas; pandas.read_csv(sys.argv[1]).{writer}(sys.argv[2], index=False)"
    return [sys.executable, "-c", code, source, source.with_name(f"theirs{suffix}")]


def long_file(folder: Path) -> Iterator[Line]:
    source = written(folder / "shop.csv", shop_table(100_000))
    for suffix, writer, target in (
        (".csv", "to_csv", "2.5×, 350 MB"),
        (".xlsx", "to_excel", "0.75×"),
    ):
        commands = {"ours": analyze(source, suffix), "pandas": with_pandas(source, writer, suffix)}
        ours, theirs = side_by_side(commands).values()
        ratio, cpu_ratio = ours.seconds / theirs.seconds, ours.cpu_seconds / theirs.cpu_seconds
        yield (
            f"100,000 × 12, csv to {suffix[1:]}",
            f"{duration(ours.seconds)}, {ours.megabytes:.0f} MB",
            f"pandas: {duration(theirs.seconds)}, {theirs.megabytes:.0f} MB",
            f"{ratio:.2f}× (CPU {cpu_ratio:.2f}×)",
            f"at most {target}",
        )


def wide_files(folder: Path) -> Iterator[Line]:
    sources = {n: written(folder / f"{n}.csv", wide_table(40, n)) for n in (3000, 6000, 12_000)}
    commands = {f"40 × {n:,}, csv to xlsx": analyze(path, ".xlsx") for n, path in sources.items()}
    for what, cost in side_by_side(commands, repeats=1).items():
        measured = f"{duration(cost.seconds)}, {cost.megabytes:.0f} MB"
        yield what, measured, "", "", "at most 400 MB, linear"


def main() -> None:
    compile_packages()
    with tempfile.TemporaryDirectory() as folder:
        lines = [*long_file(Path(folder)), *wide_files(Path(folder))]
    with running() as stack:
        lines[2:2] = jobs.against_json_floor(stack)
    print(markdown_table(("Work", "Ours", "Against", "Ratio", "Target"), lines))
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
