"""Tables of 200 orders with the given columns of money."""

import numpy as np
import pandas as pd


def orders(rng, columns):
    """One row for each order."""
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(300, size=200), unit="D")
    heads = {"customer": [f"C{it}" for it in rng.integers(30, size=200)], "Date": days}
    return pd.DataFrame(heads | {name: np.round(it, 2) for name, it in columns.items()})


def at_times(rng, values, share=0.3):
    return np.round(values * (rng.random(200) < share), 2)
