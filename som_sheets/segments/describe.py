"""Step 4: the segments' names and figures, and the model that is saved."""

from dataclasses import replace

import numpy as np

from som_core import SOM
from som_core.fast.parallel import one_blas_thread
from som_sheets.segments.decisions import encoding_decisions, grouping_decisions, grouping_notices
from som_sheets.segments.encoding import by_name
from som_sheets.segments.fit import FittedMap
from som_sheets.segments.group import Grouping
from som_sheets.segments.importance import importance, similar_first
from som_sheets.segments.model import Model
from som_sheets.segments.naming import named_segments
from som_sheets.segments.outcome.figures import outcome_decisions, outcome_notices, outcome_of
from som_sheets.segments.result import Analysis
from som_sheets.segments.rows import row_names
from som_sheets.segments.saved_borders import SavedBorders
from som_sheets.segments.summaries import Summariser
from som_sheets.segments.unusual import most_unusual
from som_sheets.tables.words import fold


def describe(fitted: FittedMap, grouping: Grouping) -> tuple[Analysis, Model]:
    fitted = fitted.with_winners(grouping.winners)
    table, encoding = fitted.encoded.table, fitted.encoded.encoding
    found, codebook, hits = grouping.division, fitted.codebook, fitted.hits
    scoring, lattice = fitted.scoring, fitted.shape.lattice
    summariser = Summariser.of(
        fitted.winners, grouping.unit_segments, found.segment_groups, lattice
    )

    named = by_name(table.columns)
    columns = [named[fold(code.name)] for code in encoding.codes]
    with one_blas_thread:
        planes = [
            summariser.plane(column, code, codebook[:, features])
            for column, (code, features) in zip(columns, encoding.parts(), strict=True)
        ]
        shown = [each for each in table.columns if each.role == "overlay" and not each.is_outcome]
        overlays = list(map(summariser.overlay, shown))
        segments = named_segments(table, encoding, planes, summariser.segments)
        importances = importance(encoding, fitted.imputed, summariser.segments)
        outcome = outcome_of(fitted, summariser.segments)
        drivers = [driver.plane for driver in outcome.drivers] if outcome else []
        others = similar_first(encoding, codebook, hits, importances)
        plane_order = list(dict.fromkeys([*drivers, *others]))

    figures = zip(segments, found.stability.per_segment, found.segment_groups, strict=True)
    segments = [replace(it, stability=float(s), group=int(g) + 1) for it, s, g in figures]
    model = Model(
        recipe=table.recipe,
        encoding=encoding,
        shape=fitted.shape,
        codebook=codebook,
        unit_segments=(grouping.unit_segments + 1).astype(np.int8),
        segment_names=[segment.name for segment in segments],
        segment_rules=[segment.rule.text if segment.rule else "" for segment in segments],
        segment_groups=[segment.group for segment in segments],
        borders=SavedBorders.of(found.borders),
        unusual_distance=fitted.unusual_distance,
        guide=scoring.guide if scoring else None,
    )
    predicted = scoring.predicted if scoring else None
    placement = model.placement(fitted.winners, fitted.distances, predicted)
    analysis = Analysis(
        table=table,
        shape=fitted.shape,
        seed=fitted.seed,
        quality=fitted.quality,
        placement=placement,
        row_names=row_names(table),
        unusual_rows=most_unusual(fitted.encoded, codebook, placement),
        unusual_distance=fitted.unusual_distance,
        hits=hits,
        unit_segments=grouping.unit_segments + 1,
        u_matrix=SOM(fitted.space.codebook, lattice).u_matrix(),
        planes=planes,
        plane_order=plane_order,
        importance=importances,
        overlays=[overlay for overlay in overlays if overlay],
        segments=segments,
        count_was_given=grouping.count_asked is not None,
        scores=found.scores,
        silhouette=found.silhouette,
        clusters="unknown" if fitted.guided else found.verdict,
        stability=found.stability.overall,
        decisions=[
            *encoding_decisions(fitted),
            *outcome_decisions(scoring),
            *grouping_decisions(fitted, grouping),
        ],
        notices=[*outcome_notices(scoring, table), *grouping_notices(fitted, grouping)],
        outcome=outcome,
        count_stability=found.stability.of_count,
        rerun_counts=found.stability.counts,
        related=() if fitted.guided else encoding.related,
    )
    return analysis, model
