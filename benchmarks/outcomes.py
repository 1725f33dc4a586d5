"""How well an outcome is explained on held-out rows: `python -m benchmarks.outcomes [FOLDER]`.

Each table is cut into four parts. Three are mapped with the outcome, and the fourth is placed
without it. `Predicted` is compared with gradient boosting, and the segments' rates with a decision
tree that has as many leaves. FOLDER holds the public tables; those that are missing are skipped.
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from benchmarks.timing import markdown_table
from som_sheets.segments.analyze import analyze
from som_sheets.segments.options import AnalyzeOptions
from som_sheets.segments.place import place
from som_sheets.segments.placing.earlier import Earlier
from som_sheets.tables.frames import grid_of
from som_sheets.tables.options import TableOptions
from som_sheets.tables.reading import read_table

PARTS = 4
OUTCOME = "Outcome"
Rng = np.random.Generator
Case = tuple[Any, Any]  # a DataFrame, and each row's outcome


def public_tables(folder: Path) -> Iterator[tuple[str, Case]]:
    for name, file, separator, outcome, unused in (
        ("Telco", "telco_customer_churn.csv", ",", "Churn", ["customerID"]),
        ("Marketing", "marketing_campaign.csv", "\t", "Response", ["ID"]),
        ("Bank", "bank-additional.csv", ";", "y", []),
        ("Shoppers", "online_shoppers_intention.csv", ",", "Revenue", []),
    ):
        if (folder / file).exists():
            frame = pd.read_csv(folder / file, sep=separator, na_values=" ").drop(columns=unused)
            if "Dt_Customer" in frame:
                frame["Dt_Customer"] = pd.to_datetime(frame["Dt_Customer"], dayfirst=True)
            cases = frame.pop(outcome).isin(["Yes", "yes", 1])
            yield name, (frame, cases.to_numpy(int))


def _bundled(name: str) -> Case:
    rows, outcome = getattr(datasets, f"load_{name}")(return_X_y=True)
    return pd.DataFrame(rows).add_prefix("measure "), outcome


def bundled_tables() -> Iterator[tuple[str, Case]]:
    for title, name, cases in (
        ("Breast cancer", "breast_cancer", [0]),
        ("Wine, cultivar 2", "wine", [1]),
        ("Iris, versicolor", "iris", [1]),
        ("Digits, odd", "digits", [1, 3, 5, 7, 9]),
    ):
        frame, classes = _bundled(name)
        yield title, (frame, np.isin(classes, cases).astype(int))


def customers(rng: Rng, n_rows: int) -> Any:
    wealth = rng.normal(size=n_rows)
    return pd.DataFrame(
        {
            "age": rng.integers(18, 80, n_rows),
            "income": np.exp(10.5 + 0.5 * wealth + rng.normal(0, 0.3, n_rows)).round(),
            "spend": np.exp(4 + 0.7 * wealth + rng.normal(0, 0.8, n_rows)).round(2),
            "tenure": rng.integers(0, 73, n_rows),
            "visits": rng.poisson(rng.gamma(2, 3, n_rows)),
            "calls": rng.poisson(1.5, n_rows),
            "score": np.where(
                rng.random(n_rows) < 0.25, np.nan, rng.normal(60, 15, n_rows).round()
            ),
            "discount": rng.uniform(0, 30, n_rows).round(1),
            "plan": rng.choice(["Basic", "Plus", "Gold"], n_rows, p=[0.5, 0.3, 0.2]),
            "region": rng.choice([f"Area {letter}" for letter in "ABCDEFGH"], n_rows),
            "channel": rng.choice(["Web", "Shop", "Phone"], n_rows),
            "app": rng.choice(["Yes", "No"], n_rows),
        }
    )


def additive(t: Any) -> Any:
    smooth = 0.5 * np.log(t.spend) - 0.025 * t.tenure + ((t.age - 45) / 22) ** 2
    return smooth + 0.3 * t.calls + 0.8 * (t.plan == "Basic") - 0.5 * (t.app == "Yes")


def thresholds(t: Any) -> Any:
    steps = 2 * (t.calls >= 4) + 1.5 * (t.tenure < 6) + 1.2 * t.discount.between(10, 15)
    return steps - 1.0 * (t.spend > 100) + 0.6 * (t.channel == "Phone")


def interactions(t: Any) -> Any:
    crossing = np.where(t.app == "Yes", 1, -1) * (t.age - 49) / 20
    both = 2 * ((t.plan == "Basic") & (t.tenure < 18)) + 1.5 * ((t.calls > 2) & (t.spend > 60))
    return crossing + both + 0.03 * t.discount


def blanks(t: Any) -> Any:
    return 1.5 * t.score.isna() - 0.04 * (t.score.fillna(60) - 60) - 0.08 * t.visits


def events(effect: Callable[[Any], Any], n_rows: int, rate: float) -> Case:
    rng = np.random.default_rng([n_rows, len(effect.__name__)])
    table = customers(rng, n_rows)
    drawn = effect(table).to_numpy() + rng.logistic(size=n_rows)
    return table, (drawn > np.quantile(drawn, 1 - rate)).astype(int)


def made_up_tables() -> Iterator[tuple[str, Case]]:
    for effect in (additive, thresholds, interactions, blanks):
        yield f"Made up: {effect.__name__}", events(effect, 4000, 0.2)
    yield "Made up: 1.5 % of 10,000", events(additive, 10_000, 0.015)
    yield "Made up: 150 rows", events(lambda t: 2 * additive(t), 150, 0.35)
    yield "Made up: 40,000 rows", events(lambda t: thresholds(t) + interactions(t), 40_000, 0.1)
    table, outcome = events(lambda t: (t.plan == "Basic") + (t.channel == "Web") * 0.7, 2000, 0.3)
    yield "Made up: two categories", (table[["plan", "channel"]], outcome)


def number_tables() -> Iterator[tuple[str, Case]]:
    yield "Diabetes", _bundled("diabetes")
    rows, outcome = datasets.make_friedman1(2000, noise=1, random_state=0)
    yield "Friedman 1", (pd.DataFrame(rows).add_prefix("measure "), outcome)
    rng = np.random.default_rng(0)
    table = customers(rng, 4000)
    sums, noise = additive(table).to_numpy(), rng.lognormal(0, 0.6, 4000)
    yield "Made up: skewed", (table, (10 * np.exp(0.7 * sums) * noise).round(2))
    buys = sums + rng.logistic(size=4000) > 5
    yield "Made up: mostly zero", (table, (buys * table.spend**0.5 * noise).round(2).to_numpy())
    yield (
        "Made up: linear in amounts",
        (table, (3 * table.spend + 4 * table.age + 150 * noise).to_numpy()),
    )
    yield "Made up: rating", (table, np.rint(sums + rng.normal(size=4000)).clip(1, 5))


def other_tables() -> Iterator[tuple[str, Case]]:
    """Kinds that no default was chosen on. Keep it so, or they check nothing."""
    rng, n_rows = np.random.default_rng(1), 3000
    table = customers(rng, n_rows)
    three = (table.age > 40) * (table.tenure < 36) * (table.plan != "Gold")
    shops = rng.zipf(1.5, n_rows) % 60
    tastes = rng.normal(size=(n_rows, 3))
    survey = (3 + tastes @ rng.normal(0, 0.6, (3, 30)) + rng.normal(size=(n_rows, 30))).round()
    for name, frame, sums in (
        ("Three-way rule", table, 3 * three),
        ("Waves", table, 1.5 * np.sin(table.tenure * np.pi / 6) + 0.3 * table.calls),
        ("Spend over income", table, 4.0 * (table.spend / table.income > 0.002)),
        ("60 shops", table.assign(shop=[f"Shop {it}" for it in shops]), rng.normal(size=60)[shops]),
        (
            "30 ratings",
            pd.DataFrame(survey.clip(1, 5)).add_prefix("rating "),
            tastes[:, :2].prod(1),
        ),
    ):
        drawn = np.asarray(sums) + rng.logistic(size=n_rows)
        yield name, (frame, (drawn > np.quantile(drawn, 0.75)).astype(int))


def ours(known: Any, outcome: Any, new: Any, count: int | None) -> tuple[Any, Any, int, float]:
    """For the new rows: `Predicted` and their segment's figure. Then the count, and the seconds."""
    options = AnalyzeOptions(outcome=OUTCOME, segments=count)
    table = read_table(grid_of(known.assign(**{OUTCOME: outcome})), options)
    start = time.process_time()
    analysis, model = analyze(table, options)
    seconds = time.process_time() - start
    placed = place(
        read_table(grid_of(new), TableOptions(), model.recipe), model, Earlier("", None)
    ).placement
    assert analysis.outcome
    by_segment = analysis.outcome.per_segment[placed.segments - 1]
    return placed.predicted, by_segment, len(analysis.segments), seconds


def measure(frame: Any, outcome: Any, count: int | None = None) -> list[float]:
    is_rate = set(outcome) == {0, 1}
    plain = frame.apply(lambda it: it.astype("int64") if it.dtype.kind == "M" else it)
    plain = pd.get_dummies(plain).to_numpy(float)
    boosting = HistGradientBoostingClassifier if is_rate else HistGradientBoostingRegressor
    tree = DecisionTreeClassifier if is_rate else DecisionTreeRegressor
    criterion = "entropy" if is_rate else "squared_error"
    splitting = {"min_samples_leaf": 10, "random_state": 0, "criterion": criterion}
    score = roc_auc_score if is_rate else r2_score
    parts = (StratifiedKFold if is_rate else KFold)(PARTS, shuffle=True, random_state=0)
    figures = []
    for known, new in parts.split(plain, outcome):
        predicted, by_segment, leaves, seconds = ours(
            frame.iloc[known], outcome[known], frame.iloc[new], count
        )
        start = time.process_time()
        rivals = [boosting(max_depth=4, learning_rate=0.06, max_iter=150, random_state=0)]
        rivals[0].fit(plain[known], outcome[known])
        boosted = time.process_time() - start
        rivals.append(tree(**splitting, max_leaf_nodes=leaves).fit(plain[known], outcome[known]))
        theirs = [
            each.predict_proba(plain[new])[:, 1] if is_rate else each.predict(plain[new])
            for each in rivals
        ]
        found = predicted, theirs[0], by_segment, theirs[1]
        figures.append([*(score(outcome[new], each) for each in found), leaves, seconds, boosted])
    return list(np.mean(figures, axis=0))


def report(title: str, tables: Iterator[tuple[str, Case]]) -> None:
    found = {name: measure(*case) for name, case in tables}
    if found:
        found["Mean"] = list(np.mean(list(found.values()), axis=0))
        header = [title, "Predicted", "Boosting", "Segments", "Tree", "Count"]
        header += ["Analysis, s", "Boosting, s"]
        digits = 3, 3, 3, 3, 1, 2, 2
        lines = ([name, *map("{:.{}f}".format, row, digits)] for name, row in found.items())
        print(markdown_table(header, lines), end="\n\n", flush=True)


def main(folder: Path = Path(__file__).parents[2] / "shared" / "data") -> None:
    with threadpool_limits(1):
        report("AUC, public tables", public_tables(folder))
        report("AUC, scikit-learn’s tables", bundled_tables())
        report("AUC, made-up tables", made_up_tables())
        report("R², numbers", number_tables())
        report("AUC, kinds that no default was chosen on", other_tables())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
