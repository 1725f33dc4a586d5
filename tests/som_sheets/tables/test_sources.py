"""A sheet, a file and a DataFrame with the same cells give the same table."""

import csv
import random
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from som_sheets.errors import RefusalError
from som_sheets.service import sheet_source
from som_sheets.tables.files import read_file
from som_sheets.tables.frames import grid_of
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table
from tests.som_sheets.tables.tables import as_rows, column, entries, measures, names, roles


def made_up(seed, count=40):
    rng = random.Random(seed)
    days = [date(2024, 1, 31) + timedelta(rng.randrange(700)) for _ in range(count)]
    columns = {
        "code": [f"{at:04}" for at in range(count)],
        "customer id": rng.sample(range(10_000, 99_999), count),
        "spend": [round(rng.lognormvariate(6, 1), 2) for _ in days],
        "trend": [round(rng.gauss(0, 2), 3) for _ in days],
        "price": [f"${rng.randrange(100, 900_000) / 100:,.2f}" for _ in days],
        "mixed": ["¥3,410", *(f"${rng.randrange(1, 99)}.50" for _ in days[1:])],
        "weight": [f"{rng.randrange(500, 990) / 10} kg".replace(".", ",") for _ in days],
        "joined": days,
        "korean": [f"{day.year}년 {day.month}월 {day.day}일" for day in rng.sample(days, count)],
        "british": [f"{day:%d/%m/%Y}" for day in rng.sample(days, count)],
        "seen": [datetime.combine(day, time(rng.randrange(24), 30)) for day in days[::-1]],
        "member": [rng.random() < 0.5 for _ in days],
        "visits": [rng.choice(["Never", "Often", "Sometimes", "NA"]) for _ in days],
    }
    for name in ("spend", "joined", "member", "visits"):
        columns[name] = list(columns[name])
        columns[name][rng.randrange(count)] = None
    return columns


def reading(table):
    described = [(each.name, each.role, each.levels, each.pattern) for each in table.columns]
    return described, as_rows(table), table.source_rows.tolist()


def of_frame(frame, **options):
    return read_table(grid_of(frame), TableOptions(**options))


@pytest.mark.parametrize("seed", range(5))
def test_every_source_gives_the_same_table(read, tmp_path, seed):
    columns = made_up(seed)
    rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")

    in_sheet = read(rows)
    assert roles(in_sheet)["korean"] == "date"
    assert entries(column(in_sheet, "mixed"))[0] is None
    frames = pd.DataFrame(columns), pd.DataFrame(columns).convert_dtypes(), pl.DataFrame(columns)
    grids = [read_file(tmp_path / "t.csv"), read_file(tmp_path / "t.xlsx"), *map(grid_of, frames)]
    for grid in grids:
        assert reading(read_table(grid, TableOptions())) == reading(in_sheet)


def test_a_frames_own_types_are_read():
    frame = pd.DataFrame(
        {
            "long": [2**60 + at for at in range(4)],
            "count": pd.array([5, None, 70, 20], "Int64"),
            "exact": [Decimal("1.25"), None, Decimal("7"), Decimal("2.5")],
            "far": [1.5, np.inf, 2.5, np.nan],
            "plan": pd.Categorical(["b", "a", None, "a"]),
            "when": pd.to_datetime(["2025-01-01", None, "2025-01-03", "2025-01-04"], utc=True),
            "took": pd.to_timedelta([90, 30, None, 1800], "min"),
            7: measures(4),
        },
        index=pd.Index(["w", "x", "y", "z"], name="who"),
    )
    table = of_frame(frame)
    assert names(table) == ["who", *map(str, frame.columns)]
    assert [row[:-1] for row in as_rows(table)[:2]] == [
        ["w", str(2**60), 5, 1.25, 1.5, "b", 45658, 1.5],
        ["x", str(2**60 + 1), None, None, None, "a", None, 0.5],
    ]


def test_a_frame_with_one_name_twice_is_refused():
    with pytest.raises(RefusalError, match="same name"):
        of_frame(pd.DataFrame([[1, 2]] * 3, columns=["a", "a"]))


def test_too_much_text_in_a_sheet_is_refused(read, monkeypatch):
    rows = [["size", "review"], *([at + 0.5, "é" * 500 + str(at)] for at in range(10))]
    monkeypatch.setattr(sheet_source, "MAX_TEXT_BYTES", 10_100)
    assert read(rows).rows_read == 10
    for limit in (10_000, 10):
        monkeypatch.setattr(sheet_source, "MAX_TEXT_BYTES", limit)
        refusal = read.refusal(rows, range="A1:B11")
        assert (refusal.status, "of text" in refusal.message) == (413, True)
