"""What the page adds up: for each number and each level, its sums over the rows of each unit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from som_core.arrays import Floats
from som_core.features import LIMIT
from som_sheets.segments.encoding import CategoryCode, Code, NumberCode, by_name, code_for
from som_sheets.segments.explorer.packing import Json, exact, narrow
from som_sheets.segments.explorer.shading import number_format, shading
from som_sheets.segments.model import Model
from som_sheets.segments.outcome.target import target_of
from som_sheets.segments.result import Amounts, Analysis, Outcome, Shares, Summary
from som_sheets.tables.model import Column
from som_sheets.tables.words import fold

_TRACK_STOPS = 9
_TRACK_ENDS = (0.02, 0.98)  # quantiles
_SAMPLED_ROWS = 5000


class Described(NamedTuple):
    summary: Summary
    code: Code
    column: Column | None  # None where the rows' values were not kept
    plane: int | None  # None for an overlay


def described_columns(analysis: Analysis, model: Model) -> Iterator[Described]:
    """The most telling first. Labels, ignored columns and the outcome are not among them."""
    named = by_name(analysis.table.columns)

    def with_values(name: str) -> Column | None:
        column = named.get(fold(name))
        return column if column and not column.blank_rows().all() else None

    def trained(plane: int) -> Described:
        summary = analysis.planes[plane]
        return Described(summary, model.encoding.codes[plane], with_values(summary.name), plane)

    drivers = [driver.plane for driver in analysis.outcome.drivers] if analysis.outcome else []
    ranked = np.argsort(-analysis.importance, kind="stable").tolist()
    planes, first = list(dict.fromkeys([*drivers, *ranked])), len(analysis.plane_order)
    yield from map(trained, planes[:first])
    for overlay in analysis.overlays:
        if (column := with_values(overlay.summary.name)) and (code := code_for(column)):
            yield Described(overlay.summary, code, column, None)
    yield from map(trained, planes[first:])


def measured(analysis: Analysis, described: Described) -> Json:
    """A column: how many rows of each unit have a value, and a measure for each of its maps."""
    summary, code, column, plane = described
    winners, hits = analysis.placement.winners, analysis.hits
    if column is None:
        counts, measures = hits, _estimates(analysis, summary, code)
    elif isinstance(code, CategoryCode):
        cases, counts = code.count_slots(column, winners, len(hits))
        measures = [
            _rate(level, per_unit, cases[:, slot], counts.sum())
            for slot, level, per_unit in _levels(summary, code)
        ]
    else:
        assert column.values is not None
        assert isinstance(summary, Amounts)
        known = ~np.isnan(column.values)
        values, winners = column.values[known], winners[known]
        counts, sums = (np.bincount(winners, each, len(hits)) for each in (None, values))
        scores = np.bincount(winners, code.scale.scores(values).clip(-LIMIT, LIMIT), len(hits))
        measures = [
            _rate(None, summary.per_unit, sums, len(values))
            if summary.kind == "rate"
            else _amount(summary, code, values, sums, scores, column.pattern)
        ]
    return {
        "name": summary.name,
        "plane": plane,
        "counts": narrow(counts),
        "measures": measures,
        "isEstimate": column is None,
    }


def outcome_measured(analysis: Analysis, outcome: Outcome) -> Json | None:
    if not (column := analysis.table.outcome):
        return None
    values = target_of(column).values
    known = ~np.isnan(values)
    winners, n_units = analysis.placement.winners[known], len(analysis.hits)
    return {
        "name": outcome.name,
        "level": outcome.level,
        "counts": narrow(np.bincount(winners, minlength=n_units)),
        "sums": exact(np.bincount(winners, values[known], n_units).astype(float)),
        "format": number_format(outcome.per_unit, outcome.kind, column.pattern),
        "shading": shading(outcome.per_unit, "outcomes"),
        "hasLift": bool(np.isfinite(outcome.lifts).any()),
    }


def _levels(summary: Summary, code: CategoryCode) -> Iterator[tuple[int, str | None, Floats]]:
    if isinstance(summary, Shares):
        yield from zip(range(code.n_slots), summary.levels, summary.per_unit.T, strict=True)
    else:
        yield code.names.index(summary.level or "1"), summary.level, summary.per_unit


def _estimates(analysis: Analysis, summary: Summary, code: Code) -> list[Json]:
    """Each row counts as its unit."""
    hits = analysis.hits
    if isinstance(code, CategoryCode):
        levels = _levels(summary, code)
        return [_rate(level, shares, shares * hits, hits.sum()) for _, level, shares in levels]
    assert isinstance(summary, Amounts)
    values = summary.per_unit
    if summary.kind == "rate":
        return [_rate(None, values, values * hits, hits.sum())]
    return [_amount(summary, code, values, values * hits, code.scale.scores(values) * hits, None)]


def _rate(level: str | None, per_unit: Floats, cases: Floats | np.ndarray, total: int) -> Json:
    share = float(cases.sum() / total)
    return {
        "level": level,
        "statistic": "share",
        "sums": exact(cases.astype(float)),
        "deviation": max(share * (1 - share), 1e-9) ** 0.5,  # Differences are ranked in these.
        "track": [0, 1],
        "format": number_format(per_unit, "rate"),
        "shading": shading(per_unit, "amounts"),
    }


def _amount(
    summary: Amounts,
    code: NumberCode,
    values: Floats,
    sums: Floats | np.ndarray,
    scores: Floats | np.ndarray,
    pattern: str | None,
) -> Json:
    some = values[:: max(1, len(values) // _SAMPLED_ROWS)]
    low, high = np.quantile(some, _TRACK_ENDS)
    ends = np.array([low, high] if low < high else [values.min(), values.max()])
    first, last = code.scale.scores(ends)
    stops = np.linspace(first, last, _TRACK_STOPS)
    typical = np.append(summary.per_segment, summary.overall)
    is_count = bool((some == some.round()).all())
    return {
        "level": None,
        "statistic": summary.statistic,
        "sums": exact(sums.astype(float)),
        "scores": scores.astype(np.float32),  # standardised, by which differences are ranked
        "track": code.scale.values(stops),  # the values at even steps along a line
        "format": number_format(typical, summary.kind, pattern) | {"isCount": is_count},
        "shading": shading(summary.per_unit, "amounts", summary.logged),
    }
