"""Made-up tables, mapped without a spreadsheet."""

import numpy as np
import pandas as pd

import som_sheets


def shoppers(n_rows=900, seed=0):
    """Three natural groups, of which the largest is wide. Some cells are blank."""
    rng = np.random.default_rng(seed)
    group = rng.choice(3, n_rows, p=[0.55, 0.3, 0.15])
    noise = rng.normal(size=(n_rows, 3)) * np.array([[1, 2.5, 2], [1, 1, 1], [1, 1, 1]])[group]
    values = np.array([[20, 30, 40], [45, 30, 60], [22, 60, 62]])[group] + noise
    frame = pd.DataFrame(values.round(2), columns=["Spend", "Visits", "Score"])
    frame.insert(0, "Customer", [f"K{at:05}" for at in range(n_rows)])
    chance = 1 / (1 + np.exp((frame.Visits - 33) / 3 + (frame.Score - 45) / 20))
    frame["Left"] = np.where(rng.random(n_rows) < chance, "yes", "no")
    frame.loc[rng.choice(n_rows, n_rows // 50), "Score"] = np.nan
    return frame


def mapped(frame, **options):
    """The analysis and its model."""
    result = som_sheets.analyze(frame, **options)
    return result._done, result._model


def members(analysis):
    """Each segment's name, by the set of its rows."""
    segments = analysis.placement.segments
    return {frozenset(np.flatnonzero(segments == it.id)): it.name for it in analysis.segments}
