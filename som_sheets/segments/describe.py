"""Step 4: the segments' names and figures, and the model that is saved."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from som_core import SOM
from som_core.arrays import Indices
from som_core.fast.parallel import one_blas_thread
from som_sheets.segments.decisions import encoding_decisions, grouping_decisions, grouping_notices
from som_sheets.segments.fit import FittedMap
from som_sheets.segments.group import Grouping
from som_sheets.segments.importance import importance, similar_first
from som_sheets.segments.kept_names import with_kept_names
from som_sheets.segments.measures import Measures
from som_sheets.segments.model import Model, SavedName
from som_sheets.segments.naming import named_segments
from som_sheets.segments.outcome.figures import outcome_decisions, outcome_notices, outcome_of
from som_sheets.segments.placing.baseline import Baseline
from som_sheets.segments.result import Analysis, Decision, Segment
from som_sheets.segments.rows import row_names
from som_sheets.segments.saved_borders import SavedBorders
from som_sheets.segments.summaries import Summariser
from som_sheets.segments.unusual import most_unusual


def describe(fitted: FittedMap, grouping: Grouping) -> tuple[Analysis, Model]:
    fitted, found = fitted.with_winners(grouping.winners), grouping.division
    measures = Measures(
        seed=fitted.seed,
        quality=fitted.quality,
        n_rows=len(fitted.winners),
        clusters="unknown" if fitted.guided else found.verdict,
        scores=found.scores,
        count_was_given=grouping.count_asked is not None,
        silhouette=found.silhouette,
        stability=found.stability.overall,
        segment_stabilities=dict(enumerate(found.stability.per_segment.tolist(), 1)),
        rerun_counts=found.stability.counts,
        decisions=list(grouping_decisions(fitted, grouping)),
        notices=list(grouping_notices(fitted, grouping)),
    )
    unnamed = Model(
        recipe=fitted.encoded.table.recipe,
        encoding=fitted.encoded.encoding,
        shape=fitted.shape,
        codebook=fitted.codebook,
        unit_segments=(grouping.unit_segments + 1).astype(np.int8),
        segment_names=[""] * found.count,
        segment_groups=(found.segment_groups + 1).tolist(),
        borders=SavedBorders.of(found.borders),
        unusual_distance=fitted.unusual_distance,
        guide=fitted.scoring.guide if fitted.scoring else None,
        measures=measures,
        baseline=Baseline.of(fitted.encoded, fitted.distances > fitted.unusual_distance),
    )
    return described(fitted, unnamed, {})


def described(
    fitted: FittedMap, model: Model, kept: Mapping[int, SavedName]
) -> tuple[Analysis, Model]:
    """The model's units have their segments, which get names unless `kept` has them, by id."""
    table, encoding = fitted.encoded.table, fitted.encoded.encoding
    codebook, hits, scoring = fitted.codebook, fitted.hits, fitted.scoring
    measures, lattice = model.measures or Measures(), fitted.shape.lattice
    unit_segments = model.unit_segments.astype(np.intp)
    unit_groups = model.groups_of_units.astype(np.intp)
    summariser = Summariser.of(fitted.winners, unit_segments - 1, unit_groups - 1, lattice)

    with one_blas_thread:
        planes = summariser.planes(table, encoding, codebook)
        shown = [each for each in table.columns if each.role == "overlay" and not each.is_outcome]
        overlays = list(map(summariser.overlay, shown))
        segments = named_segments(table, encoding, planes, summariser.segments)
        segments = with_kept_names(segments, kept, table, encoding, summariser.segments)
        importances = importance(encoding, fitted.imputed, summariser.segments)
        outcome = outcome_of(fitted, summariser.segments)
        drivers = [driver.plane for driver in outcome.drivers] if outcome else []
        others = similar_first(encoding, codebook, hits, importances)
        plane_order = list(dict.fromkeys([*drivers, *others]))

    segments = [
        replace(
            _in_groups(each, unit_groups, hits * (unit_segments == each.id)),
            stability=measures.segment_stabilities.get(each.id),
        )
        for each in segments
    ]
    groups = [None if each.other_groups else each.group for each in segments]
    names = {
        "segment_names": [segment.name for segment in segments],
        "segment_rules": [segment.rule.text if segment.rule else "" for segment in segments],
        "segment_mentions": [list(segment.mentions) for segment in segments],
        "segment_groups": groups if model.segment_groups else [],
        "given_names": sorted(id_ for id_, name in kept.items() if name.is_given),
    }
    model = model.model_copy(update=names)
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
        unit_segments=unit_segments,
        u_matrix=SOM(fitted.space.codebook, lattice).u_matrix(),
        planes=planes,
        plane_order=plane_order,
        importance=importances,
        overlays=[overlay for overlay in overlays if overlay],
        segments=segments,
        count_was_given=measures.count_was_given,
        scores=measures.scores,
        silhouette=measures.silhouette,
        clusters=measures.clusters,
        stability=measures.stability,
        decisions=[
            *encoding_decisions(fitted),
            *outcome_decisions(scoring),
            *measures.decisions,
            *[Decision("not_measured")] * (measures.stability is None),
        ],
        notices=[*outcome_notices(scoring, table), *measures.notices],
        outcome=outcome,
        rerun_counts=measures.rerun_counts,
        related=() if fitted.guided else encoding.related,
        revision=measures.revision,
        colours=model.segment_colours,
    )
    return analysis, model


def _in_groups(segment: Segment, unit_groups: Indices, own_hits: Indices) -> Segment:
    sizes = np.bincount(unit_groups, own_hits)
    group = int(sizes.argmax())
    others = tuple(each for each in np.flatnonzero(sizes).tolist() if each != group)
    return replace(segment, group=group, other_groups=others)
