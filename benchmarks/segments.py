"""How good groups and segments are: `python -m benchmarks.segments [FOLDER]`.

FOLDER holds the public tables that are named below; those that are missing are skipped. A class or
an outcome is an overlay. The peer is scikit-learn's k-means on the same encoded rows.
"""

import csv
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, roc_auc_score, silhouette_score
from threadpoolctl import threadpool_limits

import som_sheets
from benchmarks.timing import markdown_table
from som_core.arrays import Floats, Indices
from som_sheets.python.sources import read_source
from som_sheets.segments.analyze import analyze
from som_sheets.segments.encode import encode
from som_sheets.segments.options import AnalyzeOptions
from som_sheets.segments.result import Analysis
from som_sheets.tables.files import FileOptions
from som_sheets.tables.model import Table

OUTCOMES = {
    "Telco": ("telco_customer_churn.csv", "Churn"),
    "Marketing": ("marketing_campaign.csv", "Response"),
    "Bank": ("bank-additional.csv", "y"),
    "Shoppers": ("online_shoppers_intention.csv", "Revenue"),
}
SEEDS = range(5)
Rng = np.random.Generator
Labelled = tuple[Any, Any]  # rows, and each row's class


def public_tables(folder: Path) -> Iterator[tuple[str, Labelled]]:
    for name, file, first_line, measures, kind in (
        ("Penguins", "penguins.csv", 1, slice(2, 6), 0),
        ("Wine", "wine.csv", 0, slice(0, 13), 13),
        ("Zoo", "zoo.data", 0, slice(1, 17), 17),
    ):
        if (folder / file).exists():
            lines = list(csv.reader((folder / file).read_text().splitlines()[first_line:]))
            lines = [line for line in lines if line and "NA" not in line[measures]]
            rows = np.array([line[measures] for line in lines], float)
            yield name, (rows, [line[kind] for line in lines])


def _groups(rng: Rng, axes: int = 6) -> tuple[Floats, Floats, Indices]:
    """Each row's centre, noise and group. Sizes differ, and the nearest centres are 5 apart."""
    count = int(rng.integers(3, 7))
    groups = rng.choice(count, 600, p=0.8 * rng.dirichlet(np.full(count, 2)) + 0.2 / count)
    centres = rng.normal(size=(count, axes))
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    return (5 * centres / apart[apart > 0].min())[groups], rng.normal(size=(600, axes)), groups


def unequal_spreads(rng: Rng) -> Labelled:
    centres, noise, groups = _groups(rng)
    return centres + noise * rng.uniform(0.5, 1.6, 7)[groups, None], groups


def stretched(rng: Rng) -> Labelled:
    centres, noise, groups = _groups(rng)
    shapes = rng.normal(size=(7, 6, 6)) * rng.lognormal(-1, 0.6, (7, 6, 1))
    return centres + np.einsum("ri,rij->rj", noise, shapes[groups]), groups


def mixed(rng: Rng) -> Labelled:
    """Skewed amounts, numbers with blanks, a telling category and an unrelated one."""
    centres, noise, groups = _groups(rng)
    numbers = centres + noise
    numbers[:, :2] = 100 * np.exp(numbers[:, :2] / numbers[:, :2].std(axis=0))
    cells = np.where(rng.random(numbers.shape) < 0.05, np.array(None), numbers)
    plans = np.where(rng.random(600) < 0.7, groups % 3, rng.integers(3, size=600))
    levels = np.array(["red", "green", "blue"], object)
    return np.column_stack([cells, levels[plans], rng.choice(levels, 600)]), groups


def fifteen_clusters(rng: Rng) -> Labelled:
    return datasets.make_blobs(1500, 8, centers=15, random_state=int(rng.integers(1000)))


CLOUDS: dict[str, Callable[[Rng, tuple[int, int]], Any]] = {
    "Uniform": lambda rng, size: rng.random(size),
    "One Gaussian": lambda rng, size: rng.normal(size=size),
    "Correlated": lambda rng, size: rng.normal(size=size) + rng.normal(0, 2, (size[0], 1)),
    "Skewed": lambda rng, size: rng.lognormal(size=size) * rng.lognormal(size=(size[0], 1)),
    "Ratings": lambda rng, size: 1 + rng.binomial(4, rng.beta(3, 3, (size[0], 1)), size),
}


def read(source: Any, overlay: str) -> Table:
    return read_source(source, AnalyzeOptions(overlay=[overlay]), FileOptions(), None)[0]


def labelled(rows: Any, classes: Any) -> Table:
    frame = pd.DataFrame(rows).infer_objects().add_prefix("measure ")
    return read(frame.assign(kind=[f"class {each}" for each in classes]), "kind")


def analysed(table: Table, **options: Any) -> Analysis:
    return analyze(table, AnalyzeOptions(**options))[0]


def k_means(table: Table, count: int, seed: int = 0) -> tuple[Floats, Indices]:
    encoded = encode(table)
    rows = np.nan_to_num(encoded.encoding.clipped(encoded.features))
    return rows, KMeans(count, n_init=10, random_state=seed).fit_predict(rows)


def against_classes(tables: list[Labelled]) -> list[str]:
    figures, counts, verdicts = [], [], []
    for rows, classes in tables:
        table, true_count = labelled(rows, classes), len(set(classes))
        own, given = analysed(table), analysed(table, segments=true_count)
        groups = np.array([0, *(each.group for each in own.segments)])[own.placement.segments]
        plain = {count: k_means(table, count) for count in range(2, 21)}
        best = max(plain.values(), key=lambda each: silhouette_score(*each))
        found = groups, best[1], given.placement.segments, plain[true_count][1]
        truth = own.table.columns[-1].codes
        figures.append([adjusted_rand_score(truth, each) for each in found])
        counts.append(f"{own.n_groups}/{len(own.segments)}")
        verdicts.append(own.clusters)
    means = [f"{figure:.3f}" for figure in np.mean(figures, axis=0)]
    return [*means, " ".join(counts), _tally(verdicts)]


def against_outcome(path: Path, outcome: str) -> list[str]:
    table = read(path, outcome)
    (happened,) = [pd.Series(it.codes) for it in table.columns if it.name == outcome]
    runs = [analysed(table, seed=seed) for seed in SEEDS]
    ours = [run.placement.segments for run in runs]
    theirs = [k_means(table, len(runs[0].segments), seed)[1] for seed in SEEDS]
    # Other rows: each run loses 3 % of the table, and all are compared on the rest.
    draws = [np.random.default_rng(seed).random(len(happened)) < 0.03 for seed in SEEDS]
    common = ~np.any(draws, axis=0)
    thinned = [analysed(table.without(it, "")).placement.segments[common[~it]] for it in draws]

    def auc(runs: list[Indices]) -> float:
        rates = (happened.groupby(each).transform("mean") for each in runs)
        return float(np.mean([roc_auc_score(happened, each) for each in rates]))

    def agreement(runs: list[Indices]) -> float:
        return float(np.mean([adjusted_rand_score(*pair) for pair in combinations(runs, 2)]))

    figures = [auc(ours), auc(theirs), agreement(ours), agreement(theirs), agreement(thinned)]
    counts = " ".join(str(len(run.segments)) for run in runs)
    return [str(runs[0].n_groups), counts, *(f"{it:.3f}" for it in (*figures, runs[0].stability))]


def cloud_verdicts(name: str) -> str:
    verdicts = []
    for size in [(n, width) for n in (50, 200, 1000, 5000) for width in (2, 3, 5, 10, 20)]:
        rows = CLOUDS[name](np.random.default_rng([*size, len(name)]), size)
        verdicts.append(analysed(labelled(rows, np.arange(len(rows)) % 2)).clusters)
    return _tally(verdicts)


def customers(population: int, rng: Rng, n_rows: int) -> pd.DataFrame:
    """Amounts, counts and choices that follow a few hidden traits, some with kinds of customer."""
    own = np.random.default_rng([population, 1])
    kinds = own.normal(0, own.choice([0, 1, 2]), (own.integers(2, 6), 3))
    traits = kinds[rng.integers(len(kinds), size=n_rows)] + rng.normal(size=(n_rows, 3))
    traits /= np.sqrt(1 + kinds.var(axis=0))
    columns = {}
    for at in range(own.integers(6, 16)):
        scores = traits @ own.normal(0, 0.7, (3, 4)) + rng.gumbel(0, 0.5, (n_rows, 4))
        columns[f"measure {at}"] = (
            np.exp(4 + scores[:, 0] / 2).round(2),
            rng.poisson(np.exp(2 + scores[:, 0] / 3)),
            np.array(["red", "green", "blue", "grey"])[scores.argmax(axis=1)],
            np.where(scores[:, 0] > 0.5, "Yes", "No"),
        )[own.integers(4)]
    return pd.DataFrame(columns)


def against_new_rows(n_rows: int) -> list[str]:
    """Each of 12 populations is sampled four times, and the four results place a fifth sample."""
    pairs, counts = [], []
    for population in range(12):
        rng = np.random.default_rng([population, n_rows])
        *tables, unseen = (customers(population, rng, n_rows) for _ in range(5))
        results = [som_sheets.analyze(table) for table in tables]
        placed = [result.place(unseen).rows["Segment"] for result in results]
        true = np.mean([adjusted_rand_score(*pair) for pair in combinations(placed, 2)])
        pairs += [(result.stability, true) for result in results]
        counts += [len(result.segments) for result in results]
    reported, true = np.array(pairs).T
    figures = true.mean(), reported.mean(), abs(reported - true).mean()
    return [f"{np.mean(counts):.1f}", *(f"{figure:.2f}" for figure in figures)]


def _tally(verdicts: list[Any]) -> str:
    return ", ".join(f"{verdict} {count}" for verdict, count in Counter(verdicts).most_common())


def main(folder: Path = Path(__file__).parents[2] / "shared" / "data") -> None:
    tables = {name: [table] for name, table in public_tables(folder)}
    for name in ("iris", "breast_cancer", "digits"):
        table = getattr(datasets, f"load_{name}")(return_X_y=True)
        tables[name.replace("_", " ").capitalize()] = [table]
    for make in (unequal_spreads, stretched, mixed, fifteen_clusters):
        made = [make(np.random.default_rng([seed, len(make.__name__)])) for seed in SEEDS]
        tables[f"Made up: {make.__name__.replace('_', ' ')}"] = made
    with threadpool_limits(1):
        header = ["Table", "Groups", "Segments, by seed", "AUC", "k-means", "Seeds agree"]
        header += ["k-means", "Less 3 % of rows", "Reported stability"]
        present = {name: it for name, it in OUTCOMES.items() if (folder / it[0]).exists()}
        lines = ([name, *against_outcome(folder / it[0], it[1])] for name, it in present.items())
        print(markdown_table(header, lines))
        print("\nAdjusted Rand index with the classes\n")
        header = ["Table", "Groups", "k-means, best silhouette", "True count", "k-means"]
        header += ["Groups/segments", "Real clusters"]
        print(markdown_table(header, ([name, *against_classes(it)] for name, it in tables.items())))
        print("\nNew rows from the same population\n")
        header = ["Rows", "Segments", "Agreement", "Reported stability", "Its mean error"]
        print(
            markdown_table(header, ([f"{n:,}", *against_new_rows(n)] for n in (300, 2000, 10_000)))
        )
        print("\nOne cloud, with 50 to 5,000 rows and 2 to 20 columns\n")
        print(
            markdown_table(["Cloud", "Real clusters"], ([it, cloud_verdicts(it)] for it in CLOUDS))
        )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
