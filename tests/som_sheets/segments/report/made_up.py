"""An analysis made by hand, so that a test decides what lies on which unit."""

from dataclasses import replace

import numpy as np

from som_sheets.schemas import Quality
from som_sheets.segments.result import (
    Agreement,
    Amounts,
    Analysis,
    Decision,
    Driver,
    Gain,
    Outcome,
    Overlay,
    Placement,
    Rule,
    Segment,
    Shares,
    UnusualRow,
)
from som_sheets.shapes import MapShape
from som_sheets.tables.model import Column, LeftOut, SourceRows, Table
from som_sheets.tables.ranges import Range
from som_sheets.tables.recipe import TableRecipe

NAMES = ("High spend, few visits", "Low spend", "Young, many visits, mostly on the website")
RULE = "spend over 300 and last purchase within 60 days and Channel is Website"


def amounts(name, per_unit, count, kind="number", logged=False):
    per_segment = np.linspace(np.nanmin(per_unit), np.nanmax(per_unit), count)
    overall, contrasts = float(per_segment.mean()), np.linspace(-1.5, 1.5, count)
    figures = overall, per_segment, contrasts, contrasts
    return Amounts(name, kind, None, per_unit, logged, "mean", *figures)


def shares(name, levels, leaders, count):
    one_hot = np.eye(len(levels))
    per_segment = one_hot[np.arange(count) % len(levels)]
    per_unit = one_hot[leaders % len(levels)]
    return Shares(name, levels, per_unit, per_unit.mean(axis=0), per_segment, per_segment - 0.5)


def made_up(shape="rectangular", size=(6, 8), rows=90, columns=3, count=3, header="Spend", **more):
    """Segments are the regions around a few random units. `more` replaces whole fields."""
    random, groups = np.random.default_rng(0), more.pop("groups", 1)
    shape = MapShape(name=shape, size=size)
    places = shape.lattice.positions
    centres = random.choice(len(places), count, replace=False)
    distances = np.linalg.norm(places[:, None] - places[centres], axis=2)
    unit_segments = distances.argmin(axis=1) + 1
    winners = more.pop("winners", None)
    if winners is None:
        winners = np.concatenate([centres, random.integers(len(places), size=rows - count)])
    rows, hits = len(winners), np.bincount(winners, minlength=len(places))
    sizes = np.bincount(unit_segments[winners], minlength=count + 1).tolist()
    names = [f"{header} {index + 1}" for index in range(columns)]
    planes = [
        amounts(name, 1000 + 100 * distances[:, index % count], count)
        for index, name in enumerate(names)
    ]
    kinds = shares("Kind", ["Shop", "Website", "App"], unit_segments, count)
    kinds.per_unit[hits == 0] = np.nan
    table = Table(
        title="Customers",
        header_row=1,
        area=Range(1, 0, rows + 5, columns),
        columns=[Column(name, "A", "number", "Holds numbers.", "number", True) for name in names],
        source_rows=np.arange(rows) + 6,
        rows_read=rows + 4,
        left_out=[LeftOut("no value to map", np.array([2, 3, 4, rows + 6]))],
        decisions=["Blank cells were skipped."],
        notices=[],
        recipe=TableRecipe(columns=[]),
        source=SourceRows([], [], np.arange(rows + 5) + 2, np.arange(rows + 5) + 2),
    )
    fields = {
        "table": table,
        "shape": shape,
        "seed": 7,
        "quality": Quality(quantization_error=0.61, topographic_error=0.02),
        "placement": Placement(winners, np.ones(rows), unit_segments[winners], np.arange(rows) < 1),
        "row_names": [f"Shop {row}" for row in range(rows)],
        "unusual_rows": [UnusualRow(0, 4.2, names[0], False, 98765.0, 1234.5)],
        "unusual_distance": 2.5,
        "hits": hits,
        "unit_segments": unit_segments,
        "u_matrix": distances.min(axis=1),
        "planes": planes,
        "plane_order": list(range(columns)),
        "importance": np.linspace(0.1, 0.9, columns),
        "overlays": [Overlay(kinds, Agreement(adjusted_rand=0.8, auc=0.97, lift=2.6))],
        "segments": [
            Segment(
                *(id, f"{NAMES[id % 3]} {id}", sizes[id], sizes[id] / rows, 0.9),
                group=1 + id % groups,
                rule=Rule(RULE, sizes[id] // 2, 10 * id),
            )
            for id in range(1, count + 1)
        ],
        "count_was_given": False,
        "scores": {count: 0.5 - count / 50 for count in range(2, 11)},
        "silhouette": 0.44,
        "clusters": "clear",
        "stability": 0.9,
        "decisions": [Decision("standardised")],
        "notices": [],
    }
    return Analysis(**fields | more)


def with_outcome(analysis, driving=(0,), **more):
    """Churn, which rises with the unit's number and the segment's."""
    rates = np.linspace(0.05, 0.45, len(analysis.segments))
    gains = [
        Gain(n / 10, 9 * n, 1 - n / 10, 0.9 / n**0.5, 3.6 / n**0.5, 0.5 + n / 20)
        for n in range(1, 11)
    ]
    drivers = [
        Driver(analysis.planes[at].name, at, 0.3, "falls", "up to 5", "over 60", 0.5, 0.1)
        for at in driving
    ]
    per_unit = np.linspace(0, 1, len(analysis.hits))
    outcome = Outcome(
        name="Churn",
        kind="rate",
        level="Yes",
        known_rows=len(analysis.placement.winners),
        overall=0.25,
        score=0.85,
        verdict="strong",
        per_unit=per_unit,
        per_segment=rates,
        lifts=rates / 0.25,
        gains=gains,
        drivers=drivers,
    )
    return replace(analysis, outcome=replace(outcome, **more))
