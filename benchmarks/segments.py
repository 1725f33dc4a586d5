"""How well segments agree with known classes: `python -m benchmarks.segments [FOLDER]`.

Every table goes through the whole service, with its class as an overlay. FOLDER holds the public
tables penguins.csv, wine.csv and zoo.data; those that are missing are skipped. The plain recipe
is scikit-learn's k-means on the same map's units, with the count that has the best silhouette.
"""

import csv
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from threadpoolctl import threadpool_limits

from benchmarks.timing import markdown_table
from local_sheets import LocalSheets, by_hand
from som_core.arrays import Floats, Indices
from som_core.segments.groups import group_sums
from som_sheets.jobs.run import Run
from som_sheets.jobs.settings import Settings
from som_sheets.segments.analyze import analyze
from som_sheets.segments.encode import encode
from som_sheets.service.schemas import AnalyzeRequest
from som_sheets.service.sheet_source import read_grid
from som_sheets.tables.model import Table
from som_sheets.tables.reading import read_table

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


CLOUDS: dict[str, Callable[[Rng, tuple[int, int]], Any]] = {
    "Uniform": lambda rng, size: rng.random(size),
    "One Gaussian": lambda rng, size: rng.normal(size=size),
    "Correlated": lambda rng, size: rng.normal(size=size) + rng.normal(0, 2, (size[0], 1)),
    "Skewed": lambda rng, size: rng.lognormal(size=size) * rng.lognormal(size=(size[0], 1)),
    "Ratings": lambda rng, size: 1 + rng.binomial(4, rng.beta(3, 3, (size[0], 1)), size),
}


def read(sheets: LocalSheets, rows: Any, classes: Any) -> tuple[Table, AnalyzeRequest]:
    book = sheets.create("Benchmark")
    header = [*(f"measure {index}" for index in range(rows.shape[1])), "class"]
    lines = [[*row, f"class {kind}"] for row, kind in zip(rows.tolist(), classes, strict=True)]
    tab = by_hand.add_tab(book, "Table", [header, *lines])
    request = AnalyzeRequest(spreadsheet_id=book.id, tab_id=tab.id, overlay=["class"])
    run = Run(book.id, sheets.token(book), Settings(sheets_url=sheets.url))
    return read_table(read_grid(run, request), request), request


def plain_recipe(table: Table, winners: Indices, seed: int) -> dict[int, tuple[float, Indices]]:
    """Each count's silhouette and segments."""
    encoded = encode(table)
    rows = np.nan_to_num(encoded.encoding.clipped(encoded.features)).astype(float)
    _, units, hits = np.unique(winners, return_inverse=True, return_counts=True)
    means = group_sums(rows, units, len(hits)) / hits[:, None]
    found = {
        count: KMeans(count, n_init=10, random_state=seed).fit_predict(means, None, hits)[units]
        for count in range(2, 11)
    }
    return {count: (silhouette_score(rows, each), each) for count, each in found.items()}


def measure(sheets: LocalSheets, tables: list[Labelled]) -> list[str]:
    """One table for each seed."""
    figures, counts, verdicts = [], [], []
    for seed, (rows, classes) in zip(SEEDS, tables, strict=True):
        table, request = read(sheets, rows, classes)
        true_count = len(set(classes))
        given, chosen = (
            analyze(table, request.model_copy(update={"seed": seed, "segments": count}))[0]
            for count in (true_count, None)
        )
        plain = plain_recipe(table, chosen.placement.winners, seed)
        best = max(plain.values(), key=lambda each: each[0])
        truth = np.array(classes)[chosen.table.source_rows - 2]
        found = given.placement.segments, plain[true_count][1], chosen.placement.segments, best[1]
        rands = [adjusted_rand_score(truth, each) for each in found]
        figures.append([*rands, chosen.quality.topographic_error, chosen.stability])
        counts.append(str(len(chosen.segments)))
        verdicts.append(chosen.clusters)
    means = [f"{figure:.3f}" for figure in np.mean(figures, axis=0)]
    return [*means, " ".join(counts), _tally(verdicts)]


def cloud_verdicts(sheets: LocalSheets, name: str) -> str:
    verdicts = []
    for size in [(n, width) for n in (50, 200, 1000, 5000) for width in (2, 3, 5, 10, 20)]:
        rows = CLOUDS[name](np.random.default_rng([*size, len(name)]), size)
        verdicts.append(analyze(*read(sheets, rows, np.arange(len(rows)) % 2))[0].clusters)
    return _tally(verdicts)


def _tally(verdicts: list[Any]) -> str:
    return ", ".join(f"{verdict} {count}" for verdict, count in Counter(verdicts).most_common())


def main(folder: Path = Path(__file__).parents[2] / "shared" / "data") -> None:
    tables = {name: [table] * len(SEEDS) for name, table in public_tables(folder)}
    for name in ("iris", "breast_cancer", "digits"):
        table = getattr(datasets, f"load_{name}")(return_X_y=True)
        tables[name.replace("_", " ").capitalize()] = [table] * len(SEEDS)
    for make in (unequal_spreads, stretched, mixed):
        made = [make(np.random.default_rng([seed, len(make.__name__)])) for seed in SEEDS]
        tables[f"Made up: {make.__name__.replace('_', ' ')}"] = made
    header = ["Table", "True count", "Plain recipe", "Own count", "Plain recipe"]
    header += ["Topographic error", "Stability", "Counts", "Real clusters"]
    with LocalSheets() as sheets, threadpool_limits(1):
        print(f"Adjusted Rand index with the classes, mean of {len(SEEDS)} seeds\n")
        print(markdown_table(header, ([name, *measure(sheets, tables[name])] for name in tables)))
        print("\nOne cloud, with 50 to 5,000 rows and 2 to 20 columns\n")
        verdicts = ([name, cloud_verdicts(sheets, name)] for name in CLOUDS)
        print(markdown_table(["Cloud", "Real clusters"], verdicts))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
