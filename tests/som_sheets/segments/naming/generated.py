"""Made-up tables with columns of every kind, and their segments."""

import numpy as np
import pandas as pd

from som_sheets.segments.analyze import analyze
from som_sheets.segments.options import SegmentOptions
from tests.som_sheets.tables.tables import of_columns

OFTEN = ["Never", "Rarely", "Sometimes", "Often", "Always"]
PLANS = ["Basic", "Plus", "Gold", "Bed and board", "Trial"]
PETS = ["Cat", "Dog", "Fish", "Horse"]
UNITS = {"Fee": "${:,.2f}", "Margin": "{:.1%}", "Parcel": "{} kg"}


def mapped(columns, segments, **options):
    table = of_columns({name: list(cells) for name, cells in columns.items()}, **options)
    return analyze(table, SegmentOptions(segments=segments))[0]


def mixed_table(seed, n_rows):
    """The true values, and the cells that a user would have."""
    rng = np.random.default_rng(seed)
    groups = rng.choice(5, n_rows, p=rng.dirichlet([3] * 5))

    def signal():
        return rng.normal(0, 1, 5)[groups] + rng.normal(0, rng.uniform(0.3, 1), n_rows)

    def pick(levels):
        return np.array(levels, object)[(signal() + 2).round().clip(0, len(levels) - 1).astype(int)]

    ticks = np.column_stack([signal() > 0.3 for _ in PETS])
    frame = pd.DataFrame({
        "Spend": np.exp(4 + signal()).round(2),
        "Bonus": np.where(signal() > 0.6, np.exp(3 + signal()).round(2), 0),
        "Visits": rng.poisson(np.exp(signal().clip(-3, 3))),
        "Profit": (300 * signal()).round(1),
        "Dose": (0.002 * np.exp(signal() / 2)).round(6),
        "Rating": (3 + signal()).round().clip(1, 5),
        "Age": (45 + 10 * signal()).round().clip(18, 90),
        "Birth year": (1975 + 10 * signal()).round(),
        "Fee": np.exp(3 + signal() / 2).round(2),
        "Margin": (0.3 + signal() / 20).round(3),
        "Parcel": np.exp(1 + signal() / 3).round(1),
        "Renewal date": pd.Timestamp("2024-01-01") + pd.to_timedelta((200 * signal()).round(), "D"),
        "Member": 1 * (signal() > 0),
        "Newsletter": np.where(signal() > 0, "Yes", "No"),
        "Plan": pick(PLANS),
        "Cooks": pick(OFTEN),
        "Pets": [";".join(np.array(PETS)[row]) or None for row in ticks],
    })  # fmt: skip
    frame = frame[rng.choice(frame.columns, rng.integers(2, 8), replace=False)]
    for name in frame.columns[1:]:
        frame[name] = frame[name].mask(rng.random(n_rows) < rng.choice([0, 0, 0.1, 0.3]))

    def cell(name, value):
        if pd.isna(value):
            return ""
        return (
            f"{value:%Y-%m-%d}" if name == "Renewal date" else UNITS.get(name, "{}").format(value)
        )

    return frame, {name: [cell(name, value) for value in frame[name]] for name in frame}


def purchases(seed, days, n_customers=500):
    """Customers arrive all through the period, buy at their own rates, and some stop."""
    rng = np.random.default_rng(seed)
    lines = []
    for customer in range(n_customers):
        first = rng.uniform(0, days) * rng.choice([0.2, 1])
        last = min(days, first + rng.exponential(days) * rng.choice([0.05, 3]))
        count = rng.poisson((last - first) / days * rng.choice([0, 4, 25]))
        size = rng.lognormal(3, 0.7)
        for day in [first, *rng.uniform(first, last, count)]:
            date = pd.Timestamp("2023-01-01") + pd.Timedelta(days=int(day))
            lines.append((f"C{customer}", f"{date:%Y-%m-%d}", round(size * rng.uniform(1, 2), 2)))
    return pd.DataFrame(lines, columns=["Customer", "Date", "Amount"])
