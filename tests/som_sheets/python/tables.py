"""Made-up tables as rows and as frames."""

import datetime

import numpy as np
import pandas as pd
import polars as pl

from tests.som_sheets.segments.tables import customers


def members(n_rows=120, seed=0):
    """Customers with a date, a tick box, a few blanks and one row that has only its name."""
    header, *rows = customers(n_rows, seed)
    for index, row in enumerate(rows):
        row += [datetime.date(2024, 1, 1) + datetime.timedelta(index * 37 % 400), index % 4 == 0]
    rows[3][1] = rows[4][2] = rows[5][3] = rows[6][5] = rows[7][6] = None
    rows[9][1:] = [None] * 6
    return [[*header, "Birthday", "Newsletter"], *rows]


def sales(n_lines=600):
    """Lines of 40 customers. The tenth line has no customer."""
    rng = np.random.default_rng(0)
    rows = [["Invoice", "Customer", "Date", "Amount"]]
    for line in range(n_lines):
        day = datetime.date(2025, 1, 1) + datetime.timedelta(line // 2)
        buyer = int(40 * rng.random() ** 2)
        rows.append([f"I{line:04}", f"K{buyer:03}", day, round(float(rng.lognormal(3)), 2)])
    rows[10][1] = None
    return rows


def as_pandas(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def as_polars(rows):
    return pl.DataFrame(rows[1:], schema=rows[0], orient="row", infer_schema_length=None)


def plain(frame):
    """By header, with None for a null."""
    if isinstance(frame, pl.DataFrame):
        return frame.to_dict(as_series=False)
    return {name: [None if pd.isna(it) else it for it in frame[name].tolist()] for name in frame}
