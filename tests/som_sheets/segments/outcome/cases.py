"""Made-up tables with an outcome, and the shortest way to their results."""

import numpy as np
import pandas as pd

from som_sheets.segments.analyze import analyze
from som_sheets.segments.options import AnalyzeOptions
from som_sheets.segments.place import place
from som_sheets.segments.placing.earlier import Earlier
from som_sheets.tables.frames import grid_of
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table


def members(n_rows=1200, seed=0):
    """A table with the outcome Left, and each row's true chance of it."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "Age": rng.integers(18, 80, n_rows),
            "Spend": rng.lognormal(4, 1, n_rows).round(2),
            "Tenure": rng.integers(0, 73, n_rows),
            "Height": rng.normal(170, 9, n_rows).round(1),
            "Plan": rng.choice(["Basic", "Plus", "Gold"], n_rows),
            "Region": rng.choice(["North", "South", "East", "West"], n_rows),
        }
    )
    sums = 0.8 * np.log(frame.Spend) - 0.04 * frame.Tenure + ((frame.Age - 49) / 20) ** 2
    chances = 1 / (1 + np.exp(4.5 - sums - 1.2 * (frame.Plan == "Basic"))).to_numpy()
    return frame.assign(Left=np.where(rng.random(n_rows) < chances, "Yes", "No")), chances


def explained(frame, outcome="Left", **options):
    options = AnalyzeOptions(outcome=outcome, **options)
    return analyze(read_table(grid_of(frame), options), options)


def placed(frame, model):
    return place(
        read_table(grid_of(frame), TableOptions(), model.recipe), model, Earlier("Segments", None)
    )


def notice(done, code):
    return next((each for each in done.notices if each.code == code), None)
