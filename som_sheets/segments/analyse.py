"""From a table to its analysis and the model that is saved."""

import numpy as np

from som_core import SOM, default_size, fit
from som_core.arrays import Floats
from som_core.segments import Segmentation, find_segments
from som_sheets.errors import RefusalError
from som_sheets.schemas import Quality
from som_sheets.segments.decisions import encoding_decisions
from som_sheets.segments.encoding import Encoding, by_name
from som_sheets.segments.model import Model, distances_to
from som_sheets.segments.names import segment_names
from som_sheets.segments.options import SegmentOptions
from som_sheets.segments.planes import importance, similar_first
from som_sheets.segments.result import Analysis, Segment
from som_sheets.segments.rows import mappable, row_names
from som_sheets.segments.summaries import Summariser
from som_sheets.segments.unusual import most_unusual, outliers, unusual_distance
from som_sheets.shapes import MapShape
from som_sheets.tables.limits import MIN_ROWS
from som_sheets.tables.model import Table
from som_sheets.tables.words import fold
from som_sheets.text import counted

_MOST_DEFAULT_UNITS = 900  # More are hard to read, and make time grow faster than the rows.
# A row costs units × features to place, so a wide table's default map is smaller.
_MOST_DEFAULT_WEIGHTS, _UNITS_AT_ANY_WIDTH = 40_000, 200
_MOST_WEIGHTS = 2_000_000  # units × features: about 11 MB in the hidden tab


def analyse(table: Table, request: SegmentOptions) -> tuple[Analysis, Model]:
    table, encoding, data = encoded(table)
    tamed = encoding.tamed(data)
    shape = _shape(request, tamed)
    seed = request.seed or 0

    # Rounded as it will be saved, so that Place finds the same winners.
    codebook = fit(tamed, shape.lattice, seed=seed).codebook.astype(np.float32)
    som = SOM(codebook, shape.lattice)
    match = som.match(tamed)
    winners = match.winners
    hits = np.bincount(winners, minlength=len(codebook))
    distances = distances_to(codebook, winners, data)
    fence = unusual_distance(distances, encoding)

    decisions = list(encoding_decisions(table, encoding, data, tamed))
    blanks = np.isnan(tamed)
    if blanks.any():  # From here on, a blank stands for its unit's value.
        np.copyto(tamed, codebook[winners], where=blanks)
    found = find_segments(
        tamed,
        codebook,
        winners,
        seed=seed,
        count=request.segments,
        method=request.method,
        dummies=encoding.dummies,
        raw=data,
        outliers=outliers(distances, distances > fence),
    )
    summariser = Summariser.of(winners, found.unit_segments)
    segments = summariser.segments

    named = by_name(table.columns)
    columns = [named[fold(code.name)] for code in encoding.codes]
    planes = [
        summariser.plane(column, code, codebook[:, features])
        for column, (code, features) in zip(columns, encoding.parts(), strict=True)
    ]
    overlays = [summariser.overlay(column) for column in table.columns if column.role == "overlay"]
    names = segment_names(columns, encoding.codes, planes, np.bincount(segments) / len(data))
    shares = importance(encoding, tamed, segments)

    model = Model(
        recipe=table.recipe,
        encoding=encoding,
        shape=shape,
        codebook=codebook,
        unit_segments=(found.unit_segments + 1).astype(np.int8),
        segment_names=names,
        unusual_distance=fence,
    )
    placement = model.placement(winners, distances)
    analysis = Analysis(
        table=table,
        shape=shape,
        seed=seed,
        quality=Quality(
            quantization_error=match.quantization_error, topographic_error=match.topographic_error
        ),
        placement=placement,
        row_names=row_names(table),
        unusual_rows=most_unusual(table, encoding, data, codebook, placement),
        unusual_distance=model.unusual_distance,
        hits=hits,
        unit_segments=found.unit_segments + 1,
        u_matrix=som.u_matrix(),
        planes=planes,
        plane_order=similar_first(encoding, codebook, hits, first=int(shares.argmax())),
        importance=shares,
        overlays=[overlay for overlay in overlays if overlay],
        segments=[
            Segment(index + 1, name, len(members), len(members) / len(data), float(steadiness))
            for index, (name, members, steadiness) in enumerate(
                zip(names, summariser.members, found.stability.per_segment, strict=True)
            )
        ],
        count_was_given=request.segments is not None,
        scores=found.scores,
        silhouette=found.scores.get(found.count, 0.0),
        verdict=found.verdict,
        stability=found.stability.overall,
        decisions=[*decisions, _how_grouped(request, found)],
    )
    return analysis, model


def encoded(table: Table) -> tuple[Table, Encoding, Floats]:
    """The rows that can be mapped, and their features."""
    encoding = Encoding.of(table.columns, len(table.source_rows))
    if not encoding.codes:
        raise RefusalError(
            "nothing_to_map",
            "No column is left that differs from row to row. Give at least one column with "
            "numbers or categories a role and a weight above 0.",
        )
    table, data = mappable(table, encoding.encode(table.columns, len(table.source_rows)))
    if len(data) < MIN_ROWS:
        raise RefusalError(
            "too_few_rows",
            f"A map needs at least {MIN_ROWS} rows with values, and this table has "
            f"{len(data)}. Select a larger table.",
        )
    return table, encoding, data


def _shape(request: SegmentOptions, data: Floats) -> MapShape:
    rows, columns = default_size(data)
    most = np.clip(_MOST_DEFAULT_WEIGHTS // data.shape[1], _UNITS_AT_ANY_WIDTH, _MOST_DEFAULT_UNITS)
    shrink = min(1, (int(most) / (rows * columns)) ** 0.5)
    shape = MapShape.chosen(request, round(shrink * rows), round(shrink * columns))
    if shape.lattice.n_units * data.shape[1] > _MOST_WEIGHTS:
        raise RefusalError(
            "map_too_large",
            f"With this many columns and levels, a map can have at most "
            f"{_MOST_WEIGHTS // data.shape[1]:,} units. Choose a smaller map, or fewer columns.",
        )
    return shape


def _how_grouped(request: SegmentOptions, found: Segmentation) -> str:
    refined = "k-means, with borders then fitted to each segment’s size and shape"
    method = "Ward’s method" if request.method == "ward" else refined
    grouped = f"The units were grouped into {counted(found.count, 'segment')} by {method}"
    if request.segments is not None:
        return f"{grouped}. The number asked for was {request.segments}."
    reasons = {
        "best": "Of the numbers tried, none that suits this many rows scores higher",
        "finer": "Fewer would score higher, but would join groups that have a gap between them",
        "slices": "The top score marks no real divide, so the best number from 3 to 5 was taken",
    }
    return f"{grouped}. {reasons[found.reason]}."
