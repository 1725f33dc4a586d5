"""How well the outcome is predicted, and where on the map it is high."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from som_core.arrays import Indices
from som_core.outcomes.neighbours import unit_means
from som_sheets.segments.fit import FittedMap
from som_sheets.segments.outcome.drivers import drivers
from som_sheets.segments.outcome.giveaways import GIVEAWAY, PART
from som_sheets.segments.outcome.merit import STEPS, Merit, top_counts
from som_sheets.segments.outcome.scoring import Scoring
from som_sheets.segments.result import Decision, Gain, Outcome
from som_sheets.tables.model import Table

_LEAST = {"rate": (0.8, 0.7), "number": (0.5, 0.2)}  # scores that are strong, and moderate


def outcome_of(fitted: FittedMap, segments: Indices) -> Outcome | None:
    """`segments` is each row's, from 0."""
    if not (scoring := fitted.scoring):
        return None
    target = scoring.target
    known = np.flatnonzero(~np.isnan(target.values))
    values, later = target.values[known], scoring.guide.later
    merit = later.merit if later else scoring.merit
    count = int(segments.max()) + 1
    sums, sizes = (np.bincount(segments[known], each, count) for each in (values, None))
    per_segment = sums / np.where(sizes, sizes, np.nan)
    # A ratio means nothing for a number such as a temperature, but a few refunds do no harm.
    has_ratios = values.sum() > 0.5 * abs(values).sum() and not _are_ranks(scoring)
    base = values.mean() if has_ratios else np.nan
    return Outcome(
        name=target.name,
        kind=target.kind,
        level=target.level,
        known_rows=len(known),
        overall=float(values.mean()),
        score=merit.score,
        verdict=_verdict(merit.score, target.kind) if scoring.guide.axes else "unpredictable",
        per_unit=unit_means(target.values[:, None], fitted.winners, fitted.shape.lattice)[:, 0],
        per_segment=per_segment,
        lifts=per_segment / base,
        gains=list(_gains(merit, has_ratios=bool(has_ratios))),
        drivers=drivers(scoring, fitted.encoded) if scoring.guide.axes else [],
        newest_by=later.column if later else None,
    )


def _are_ranks(scoring: Scoring) -> bool:
    return bool(scoring.target.notice and scoring.target.notice.code == "outcome_ranks")


def _verdict(score: float, kind: str) -> Literal["strong", "moderate", "weak"]:
    strong, moderate = _LEAST[kind]
    return "strong" if score >= strong else "moderate" if score >= moderate else "weak"


def _gains(merit: Merit, *, has_ratios: bool) -> Iterator[Gain]:
    counts, totals = top_counts(merit.rows), np.array(merit.totals)
    whole = totals[-1] if has_ratios and totals[-1] > 0 else np.nan
    shares, means = np.arange(1, STEPS + 1) / STEPS, totals / counts
    lifts, least = means * merit.rows / whole, np.array(merit.least)
    figures = shares, counts.astype(int), least, means, lifts, totals / whole
    return map(Gain, *(each.tolist() for each in figures))


def outcome_notices(scoring: Scoring | None, table: Table) -> Iterator[Decision]:
    if not scoring:
        return
    target = scoring.target
    if target.notice:
        yield target.notice
    if left_out := [column.name for column in table.columns if column.rule == GIVEAWAY]:
        yield Decision("giveaways", left_out, column=target.name)
    if parts := [column.name for column in table.columns if column.rule == PART]:
        yield Decision("parts", parts, column=target.name)
    if not scoring.guide.axes:
        yield Decision("unpredictable", column=target.name)
    if later := scoring.guide.later:
        yield Decision("trend", [later.column], later.merit.rows, target.name)


def outcome_decisions(scoring: Scoring | None) -> Iterator[Decision]:
    if not scoring:
        return
    name = scoring.target.name
    if scoring.guide.axes:
        yield Decision("guided", column=name)
    yield Decision("cross_fitted", count=len(scoring.guide.effects.intercepts))
    if blanks := int(np.isnan(scoring.target.values).sum()):
        yield Decision("blank_outcomes", count=blanks, column=name)
