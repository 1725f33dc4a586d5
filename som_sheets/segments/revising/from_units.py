"""An analysis of rows whose values are not known, from their units alone."""

from dataclasses import replace

import numpy as np

from som_core import SOM
from som_core.arrays import Floats, Indices
from som_sheets.schemas import Quality
from som_sheets.segments.encoding import CategoryCode, Code
from som_sheets.segments.importance import importance, similar_first
from som_sheets.segments.measures import Measures
from som_sheets.segments.model import Model
from som_sheets.segments.result import Amounts, Analysis, Decision, Segment, Shares, Summary
from som_sheets.segments.rows import labels, row_names
from som_sheets.segments.summaries import share_contrasts
from som_sheets.tables.model import Table


def analysis_of_units(table: Table, model: Model, winners: Indices, distances: Floats) -> Analysis:
    """A segment's figure is the mean of its units' values, weighted by their hits."""
    table = replace(table, columns=labels(table))
    codebook, encoding, measures = model.codebook, model.encoding, model.measures or Measures()
    hits, unit_segments = np.bincount(winners, minlength=len(codebook)), model.unit_segments
    members = (np.arange(len(model.segment_names))[:, None] == unit_segments - 1) * hits
    sizes = members.sum(axis=1)
    weights = np.vstack([members / sizes[:, None], hits / len(winners)])
    placement = model.placement(winners, distances, None)
    importances = importance(encoding, codebook[winners], placement.segments - 1)
    known = zip(model.segment_names, sizes.tolist(), model.groups, strict=True)
    unknown = Quality(quantization_error=np.nan, topographic_error=np.nan)
    return Analysis(
        table=table,
        shape=model.shape,
        seed=measures.seed,
        quality=measures.quality or unknown,
        placement=placement,
        row_names=row_names(table),
        unusual_rows=[],
        unusual_distance=model.unusual_distance,
        hits=hits,
        unit_segments=unit_segments.astype(np.intp),
        u_matrix=SOM(model.trained_codebook, model.shape.lattice).u_matrix(),
        planes=[_plane(code, codebook[:, at], weights) for code, at in encoding.parts()],
        plane_order=similar_first(encoding, codebook, hits, importances),
        importance=importances,
        overlays=[],
        segments=[
            Segment(id_, name, size, size / len(winners), None, group or 1)
            for id_, (name, size, group) in enumerate(known, 1)
        ],
        count_was_given=True,
        scores={},
        silhouette=None,
        clusters=measures.clusters,
        stability=None,
        decisions=[],
        notices=[Decision("no_values")],
        colours=model.segment_colours,
        has_values=False,
    )


def _plane(code: Code, features: Floats, weights: Floats) -> Summary:
    """`weights` is (n_segments + 1, n_units): the last row is for the whole table."""
    per_unit = code.decode(features)
    means = weights @ per_unit
    if isinstance(code, CategoryCode):
        contrasts = share_contrasts(means[:-1], means[-1])
        figures = per_unit, means[-1], means[:-1], contrasts
        return Shares(code.name, code.names, *figures, ordered=code.n_ranks)
    contrasts = code.scale.scores(means[:-1]) - code.scale.scores(means[-1:])
    return Amounts(
        name=code.name,
        kind="rate" if code.kind == "flag" else code.kind,
        level=None,
        per_unit=per_unit,
        logged=code.scale.knee is not None,
        statistic="mean",
        overall=float(means[-1]),
        per_segment=means[:-1],
        contrasts=contrasts,
        mean_contrasts=contrasts,
    )
