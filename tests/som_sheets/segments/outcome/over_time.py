"""Made-up tables of three years, and of the half year that follows."""

import numpy as np
import pandas as pd

RATES = ["not yet churned", "drifting rate", "changing relation"]
AMOUNTS = ["drifting amount", "growing amount", "changing slope"]
STEADY = ["steady rate", "steady amount", "steady skewed amount"]


def period(kind, n_rows, seed, *, is_later=False, has_times=False):
    rng = np.random.default_rng([seed, is_later])
    years = rng.uniform(3, 3.5, n_rows) if is_later else rng.uniform(0, 3, n_rows)
    usage, calls, noise = rng.normal(size=(3, n_rows))
    plan = rng.choice(["Basic", "Plus", "Gold"], n_rows)
    own = 0.7 * usage - 0.4 * calls + 0.5 * (plan == "Basic")
    changing = (2.5 - 0.8 * years) * usage - 0.4 * calls
    drawn = rng.logistic(size=n_rows)
    open_for = (4 if is_later else 3) - years
    outcome = {
        "not yet churned": rng.exponential(2.5 * np.exp(-0.6 * own)) < open_for,
        "drifting rate": own + 1.3 * years - 3 + drawn > 0,
        "changing relation": changing - 1 + drawn > 0,
        "drifting amount": 100 + 10 * (own + 1.2 * years + noise),
        "growing amount": 20 * np.exp(0.5 * (own + noise) + 0.7 * years),
        "changing slope": 100 + 10 * (changing + noise),
        "steady rate": own - 1 + drawn > 0,
        "steady amount": 100 + 10 * (own + noise),
        "steady skewed amount": 20 * np.exp(0.8 * (own + noise)),
    }[kind]
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(365 * years, "D")
    columns = {"Usage": usage.round(2), "Calls": calls.round(2), "Plan": plan}
    dates = days.floor("s" if has_times else "D")
    return pd.DataFrame({"Signed up": dates, **columns, "Result": (1 * outcome).round(2)})
