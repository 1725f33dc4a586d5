"""Made-up sales, and their roll-up by pandas."""

import numpy as np
import pandas as pd

FIGURES = ["Baskets", "Total spend", "Days since last purchase"]


def sales(seed=0, customers=300, start="2025-01-01", days=455):
    """Customers join and leave at their own times. Some lines of a basket are exactly alike."""
    rng, lines = np.random.default_rng(seed), []
    for who in range(customers):
        joins = int(rng.integers(-days, days))
        first, last = max(0, joins), min(days, max(0, joins) + int(rng.exponential(days)) + 1)
        level = rng.lognormal(3, 0.6)
        for day in rng.integers(
            first, last, 1 + rng.poisson((last - first) / rng.uniform(15, 200))
        ):
            order = f"O{len(lines)}"
            for amount in rng.choice(
                (level * rng.uniform(0.5, 1.5, 3)).round(2), rng.integers(1, 4)
            ):
                lines.append([order, f"{who + 7:04}", f"c{who}@example.com", day, amount])
    frame = pd.DataFrame(lines, columns=["Order", "Customer", "Email", "Date", "Amount"])
    frame["Date"] = pd.Timestamp(start) + pd.to_timedelta(frame["Date"], "D")
    return frame.sort_values("Date", kind="stable", ignore_index=True)


def between(frame, first="1900", last="2200"):
    return frame[frame["Date"].between(first, last)]


def rolled_up(lines):
    own = lines.groupby("Customer")
    recency = (lines["Date"].max() - own["Date"].max()).dt.days
    figures = own["Order"].nunique(), own["Amount"].sum(), recency
    return pd.DataFrame(dict(zip(FIGURES, figures, strict=True)))


def window(lines, mapped):
    """The last lines, over as many days as the mapped ones span."""
    return between(lines, lines["Date"].max() - (mapped["Date"].max() - mapped["Date"].min()))


def assert_rolled_up(rows, lines):
    got = pd.DataFrame(rows).set_index("Customer")[FIGURES].sort_index()
    pd.testing.assert_frame_equal(got, rolled_up(lines), check_dtype=False, check_index_type=False)


def as_rows(frame):
    frame = frame.assign(Date=frame["Date"].dt.date)
    return [list(frame), *frame.to_numpy().tolist()]
