"""Made-up tables, and what a user reads in a result."""

import csv

import numpy as np

from local_sheets import by_hand
from som_core.segments.scores import adjusted_rand

GROUPS = np.repeat([0, 1, 2], 30)


def blobs(seed=0):
    centres = np.array([[10, 10, 10, 10], [18, 10, 14, 10], [10, 19, 10, 15]])
    return (centres[GROUPS] + np.random.default_rng(seed).normal(0, 0.5, (90, 4))).round(3)


def customers(n_rows=120, seed=0):
    """A header and rows: 70 % come often and spend little, and the others do the opposite."""
    rng = np.random.default_rng(seed)
    rows = [["Customer", "Spend", "Visits", "Plan", "Left"]]
    for index in range(n_rows):
        rare = index % 10 < 3
        spend = round(float(rng.lognormal(7 if rare else 4, 0.3)), 2)
        visits = int(rng.integers(1, 6) if rare else rng.integers(20, 36))
        plan = str(rng.choice(["Basic", "Plus", "Gold"]))
        rows.append([f"C{seed}-{index:04}", spend, visits, plan, "yes" if rare else "no"])
    return rows


def add(service, rows, title="Data"):
    """Returns the options that point a job at the new tab."""
    if isinstance(rows, np.ndarray):
        rows = [[f"measure {index}" for index in range(rows.shape[1])], *rows.tolist()]
    return {"tab_id": by_hand.add_tab(service.book, service.book.free_title(title), rows).id}


def analyze(service, rows, /, **options):
    return service.run("analyze", **add(service, rows), **options)


def listed(service, reply, suffix="Rows"):
    """A list tab's columns, by header."""
    (found,) = [tab for tab in reply["tabs"] if tab["title"].endswith(suffix)]
    tab = service.book.tab(found["id"])
    area = tab.used_area()
    return {
        tab.value(0, column): [tab.value(row, column) for row in range(1, area.bottom)]
        for column in range(area.right)
    }


def agreement(service, reply, groups=GROUPS):
    segments = listed(service, reply)["Segment"][: len(groups)]
    return adjusted_rand(np.array(segments, int), groups)


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path
