"""A result with other segments, and the choices that the explorer offers."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.fast.parallel import one_blas_thread
from som_core.segments.scores import cross_table
from som_sheets.errors import RefusalError
from som_sheets.segments.describe import described
from som_sheets.segments.fit import FittedMap, fitted_at
from som_sheets.segments.kept_names import name_key, with_kept_names
from som_sheets.segments.measures import Measures
from som_sheets.segments.model import Model, SavedName
from som_sheets.segments.naming import named_segments
from som_sheets.segments.naming.fields import MOST_FIELDS
from som_sheets.segments.result import Analysis, Decision
from som_sheets.segments.revising.assignment import assignment
from som_sheets.segments.revising.options import Edits
from som_sheets.segments.revising.regrouping import Regrouper, numbered
from som_sheets.segments.summaries import Summariser
from som_sheets.text import quoted

MOST_STEPS = 12

_MOST_CELLS, _ROWS_A_COLUMN = 4_000_000, 5000  # A column costs as much as so many rows.


class Step(NamedTuple):
    unit_segments: Indices  # (n_units,) ids from 1, by size
    names: list[str]


def steps(analysis: Analysis, model: Model) -> dict[int, Step]:
    """By count, what `Edits.segments` gives: from 2 up to 12, or up to the present count."""
    hits, present = analysis.hits, len(analysis.segments)
    found = {present: Step(analysis.unit_segments, [each.name for each in analysis.segments])}
    with one_blas_thread:
        regrouper = Regrouper(model, hits)
        fewer = islice(regrouper.coarser(), max(0, present - 2))
        for parts in *fewer, *islice(regrouper.finer(), max(0, MOST_STEPS - present)):
            found[len(parts)] = _step(analysis, model, numbered(parts, hits))
    return dict(sorted(found.items()))


def _step(analysis: Analysis, model: Model, unit_segments: Indices) -> Step:
    same = _untouched(_overlaps(model, unit_segments, analysis.hits))
    kept = _kept_names(model, same, {})
    if not analysis.has_values:
        ids = range(1, unit_segments.max() + 1)
        return Step(unit_segments, [kept[n].text if n in kept else f"Segment {n}" for n in ids])
    table, encoding = analysis.table, model.encoding
    winners, planes = analysis.placement.winners, analysis.planes
    summariser = Summariser.of(winners, unit_segments - 1, model.groups_of_units, analysis.lattice)
    # The planes choose the columns that a wide table's names may use. Where they would be slow
    # to work out for every count, the present ones do, and a saved name may then differ.
    if MOST_FIELDS < len(planes) <= _MOST_CELLS // (len(winners) + _ROWS_A_COLUMN):
        planes = summariser.planes(table, encoding, model.codebook)
    segments = summariser.segments
    named = named_segments(table, encoding, planes, segments)
    named = with_kept_names(named, kept, table, encoding, segments)
    return Step(unit_segments, [each.name for each in named])


class Tree(NamedTuple):
    children: (
        Indices  # (n_units - 1, 2): row i has those of node n_units + i. The last is the root.
    )
    points: Floats  # (n_units, n_axes): where gains and losses are measured
    groups: Indices  # (n_units,)


def tree(analysis: Analysis, model: Model) -> Tree:
    """What the explorer needs to split and merge any segments.

    Nodes below n_units are units. To split a set of units, walk down to the first node that has
    rows of the set under both children. The set's units under the second child are one part.
    """
    with one_blas_thread:
        regrouper = Regrouper(model, analysis.hits)
        return Tree(regrouper.tree(), regrouper.units.points, regrouper.groups)


def revised(analysis: Analysis, model: Model, edits: Edits, origin: str) -> tuple[Analysis, Model]:
    """`origin` is what the report calls the result that was revised."""
    winners = analysis.placement.winners
    fitted = fitted_at(model, analysis.table, winners, analysis.quality, analysis.seed)
    return revised_on(fitted, model, edits, origin)


def revised_on(
    fitted: FittedMap, model: Model, edits: Edits, origin: str
) -> tuple[Analysis, Model]:
    hits = fitted.hits
    with one_blas_thread:
        wanted = assignment(model, hits, edits)
    overlaps = _overlaps(model, wanted.unit_segments, hits)
    same = _untouched(overlaps)
    kept = _kept_names(model, same, wanted.names)
    changes = [Decision("revised", [origin]), *_changes(model, overlaps, same, kept)]
    measures = (model.measures or Measures()).after(same, len(overlaps), changes)
    regrouped = model.regrouped(wanted.unit_segments, measures)
    return described(fitted, regrouped.model_copy(update={"segment_colours": wanted.colours}), kept)


def _overlaps(model: Model, unit_segments: Indices, hits: Indices) -> Indices:
    """(new segments, old segments): how many units with rows each pair shares."""
    shape = int(unit_segments.max()), len(model.segment_names)
    return cross_table(unit_segments[hits > 0] - 1, model.unit_segments[hits > 0] - 1, shape)


def _untouched(overlaps: Indices) -> dict[int, int]:
    """The old id of each new segment that has the very same rows."""
    is_whole = (overlaps == overlaps.sum(axis=0)) & (overlaps == overlaps.sum(axis=1)[:, None])
    return {int(new) + 1: int(old) + 1 for new, old in np.argwhere(is_whole & (overlaps > 0))}


def _kept_names(
    model: Model, same: dict[int, int], given: dict[int, str | None]
) -> dict[int, SavedName]:
    old = model.names
    kept = {new: old[id_ - 1] for new, id_ in same.items()}
    for id_, text in given.items():
        if text is not None and (id_ not in kept or kept[id_].text != text):
            kept[id_] = SavedName(text=text, is_given=True)
        elif text is None and id_ in kept and kept[id_].is_given:
            del kept[id_]
    keys = [name_key(name.text) for name in kept.values()]
    for name in kept.values():
        if name.is_given and keys.count(name_key(name.text)) > 1:
            message = f"Two segments would be called {quoted(name.text)}. Choose another name."
            raise RefusalError("bad_name", message, options=["rename"])
    return kept


def _changes(
    model: Model, overlaps: Indices, same: dict[int, int], kept: dict[int, SavedName]
) -> Iterator[Decision]:
    for id_, shared in enumerate(overlaps, 1):
        old = np.flatnonzero(shared)
        if id_ not in same:
            are_whole = (shared == overlaps.sum(axis=0))[old].all()
            numbers = [str(at + 1) for at in old]
            yield Decision(
                "merged" if are_whole else "split" if len(old) == 1 else "gathered", numbers, id_
            )
    before = {new: model.segment_names[id_ - 1] for new, id_ in same.items()}
    if renamed := [id_ for id_ in sorted(kept) if kept[id_].text != before.get(id_)]:
        yield Decision("renamed", list(map(str, renamed)))
