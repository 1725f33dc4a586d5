"""All that the page shows: a pure function of an analysis and its model."""

from typing import Any

import numpy as np

from som_sheets.segments import lists
from som_sheets.segments.explorer.geometry import geometry
from som_sheets.segments.explorer.measures import described_columns, measured, outcome_measured
from som_sheets.segments.explorer.packing import Json, exact, narrow
from som_sheets.segments.explorer.row_values import cells_of, size_of
from som_sheets.segments.explorer.shading import css, number_format, ramps, shading
from som_sheets.segments.model import Model
from som_sheets.segments.naming.trade import feature_values
from som_sheets.segments.options import MAX_SEGMENTS
from som_sheets.segments.report.scales import segment_colours
from som_sheets.segments.result import Analysis
from som_sheets.segments.revising.colours import CLEAR_GAP, palette
from som_sheets.segments.revising.edits import steps, tree
from som_sheets.segments.rows import labels
from som_sheets.tables.model import Column, Table
from som_sheets.tables.transactions.customers import SPEND

_MOST_COLUMNS, _FEWEST_COLUMNS = 200, 6
_BYTES_PER_SUM = 10  # of one measure on one unit


def page_data(analysis: Analysis, model: Model, most_bytes: int, *, for_csv: bool = True) -> Json:
    """Within about `most_bytes` before compression: the least telling columns go first.

    With `for_csv`, columns that get no map have their cells too.
    """
    table, placement, hits = analysis.table, analysis.placement, analysis.hits
    sources: list[tuple[Json, Column, Any]] = []  # what can have cells, the most needed first

    names = [{"name": column.name} for column in _labels(analysis)]
    sources += [(it, column, None) for it, column in zip(names, _labels(analysis), strict=True)]
    outcome = outcome_measured(analysis, analysis.outcome) if analysis.outcome else None
    if outcome and table.outcome:
        sources.append((outcome, table.outcome, None))

    columns: list[Json] = []
    room = most_bytes
    for each in described_columns(analysis, model):
        is_full = room < most_bytes * 2 // 3 and len(columns) >= _FEWEST_COLUMNS
        if is_full or len(columns) == _MOST_COLUMNS:
            break
        columns.append(measured(analysis, each))
        room -= len(columns[-1]["measures"]) * len(hits) * _BYTES_PER_SUM
        if each.column:
            sources.append((columns[-1], each.column, None if each.plane is None else each.code))

    listed = {column for _, column, _ in sources}
    rest = [it for it in table.columns if it.role not in ("label", "ignore") and it not in listed]
    unmapped: list[Json] = [{"name": column.name} for column in rest if for_csv]
    sources += [(it, column, None) for it, column in zip(unmapped, rest, strict=False)]

    for entry, column, code in sources:
        if room >= len(placement.winners) and size_of(cells := cells_of(column, code)) <= room:
            entry["cells"] = cells
            room -= size_of(cells)
    _name_headers(table, sources)
    _mark_repeats(columns)

    return {
        "title": table.title,
        "shape": str(analysis.shape),
        "noun": "customer" if table.reconciliation else "row",
        "geometry": geometry(analysis.shape),
        "ramps": ramps(),
        "hits": narrow(hits),
        "hitsShading": shading(np.where(hits > 0, hits, np.nan), "counts"),
        "gapsShading": shading(analysis.u_matrix, "gaps"),
        "winners": narrow(placement.winners),
        "sourceRowSteps": narrow(np.diff(table.source_rows, prepend=0)),
        "unusual": placement.unusual.astype(np.uint8),
        "predicted": _predicted(analysis, outcome),
        "labels": [it for it in names if "cells" in it],
        "columns": columns,
        "trainedColumns": len(analysis.planes),
        "unmapped": [it for it in unmapped if "cells" in it],
        "lacking": [entry["name"] for entry, _, _ in sources if "cells" not in entry],
        "outcome": outcome,
        "spend": _spend(analysis),
        **_segments(analysis, model),
    }


def _labels(analysis: Analysis) -> list[Column]:
    """The one that names the rows comes first."""
    return sorted(labels(analysis.table), key=lambda it: it.cells is not analysis.row_names)


def _name_headers(table: Table, sources: list[tuple[Json, Column, Any]]) -> None:
    """In a list, as in Rows: in the table's order, and apart from the result's own columns."""
    ours = (lists.SOURCE_ROW, lists.PREDICTED, *lists.RESULT_HEADERS)
    headers = lists.free_headers([column.name for _, column, _ in sources], ours)
    places = {column: at for at, column in enumerate(table.columns)}
    for (entry, column, _), header in zip(sources, headers, strict=True):
        entry |= {"header": header, "place": places[column]}


def _mark_repeats(columns: list[Json]) -> None:
    """Several columns may share a level, such as "No internet service". It is told once."""
    seen = set()
    for measure in (each for column in columns for each in column["measures"]):
        key = measure["statistic"], measure["sums"]["divisor"], measure["sums"]["stored"].tobytes()
        measure["isRepeat"] = key in seen
        seen.add(key)


def _predicted(analysis: Analysis, outcome: Json | None) -> Json | None:
    predicted = analysis.placement.predicted
    if predicted is None or not analysis.outcome:
        return None
    kind = analysis.outcome.kind
    digits = outcome["format"] if outcome else number_format(predicted, kind)
    decimals = 4 if digits["kind"] == "rate" else digits["decimals"] + 1
    rounded = predicted if digits["kind"] == "scientific" else predicted.round(decimals)
    return {"numbers": exact(rounded), "format": digits}


def _spend(analysis: Analysis) -> Json | None:
    spend = feature_values(analysis.table, SPEND)
    if spend is None or not np.nansum(spend) > 0:
        return None
    sums = np.bincount(analysis.placement.winners, np.nan_to_num(spend), len(analysis.hits))
    pattern = next(it.pattern for it in analysis.table.columns if it.values is spend)
    return {"sums": sums, "format": number_format(sums, "number", pattern)}


def _segments(analysis: Analysis, model: Model) -> Json:
    children, points, groups = tree(analysis, model)
    return {
        "unitSegments": narrow(analysis.unit_segments),
        "segments": [
            {
                "name": segment.name,
                "isGiven": segment.id in model.given_names,
                "compares": any(mention.degree for mention in segment.mentions),
                "colour": css(colour),
                "rule": segment.rule.text if segment.rule else "",
                "mentions": [mention.plane for mention in segment.mentions],
            }
            for segment, colour in zip(analysis.segments, segment_colours(analysis), strict=True)
        ],
        "steps": [
            {"unitSegments": narrow(step.unit_segments), "names": step.names}
            for step in steps(analysis, model).values()
        ],
        "tree": narrow(children),
        "points": points.astype(np.float32),
        "groups": narrow(groups),
        "edges": narrow(analysis.lattice.edges),
        "mapId": model.map_id,
        "palette": list(map(css, palette())),
        "clearGap": CLEAR_GAP,
        "mostSegments": MAX_SEGMENTS,
    }
