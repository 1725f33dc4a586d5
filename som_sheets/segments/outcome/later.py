"""Folds mix old rows with new ones. Where that flatters, the newest rows give the figures."""

from collections.abc import Iterator

import numpy as np

from som_core.arrays import Flags, Floats
from som_core.outcomes.crossfit import cross_fit, effects
from som_core.outcomes.inputs import Input
from som_core.outcomes.scores import correlation, influences
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.outcome.giveaways import GIVEAWAY, PART
from som_sheets.segments.outcome.merit import Later, merit_of
from som_sheets.segments.outcome.scoring import Scoring
from som_sheets.segments.outcome.sources import Source, coded_columns, numbers_in
from som_sheets.segments.outcome.target import FEWEST_CASES, FEWEST_NUMBERS, Target
from som_sheets.tables.model import Column, Table
from som_sheets.tables.words import BIRTH

_MOST_DATES, _SAME_ROWS = 3, 0.8  # the latter a correlation
_NEWEST, _MOST_NEWEST = 0.25, 0.6  # shares of the rows
_ENOUGH_CASES = 50  # among the newest rows, or else a quarter of all
_LEAST_FALL = 0.02  # of AUC or R²
# Standard errors of the fall. Less will do where the date has shown an effect on unseen rows.
_BEYOND_CHANCE, _WITH_A_TREND = 2.5, 1.0


def later_of(
    scoring: Scoring, encoded: EncodedTable, sources: list[Source], inputs: list[Input]
) -> Later | None:
    """The lowest figure that falls short beyond chance. `inputs` are those of the sampled rows."""
    found = []
    for name, newest in _splits(encoded.table, scoring.target):
        outcome, has_effect = scoring.target.values[newest], _has_effect(scoring, encoded, name)
        by_folds = merit_of(scoring.predicted[newest], outcome, is_rate=scoring.is_rate)
        # Folds learn mostly from older rows too, so they show half of any fall, and spare a fit.
        if not has_effect and scoring.merit.score - by_folds.score < _LEAST_FALL / 2:
            continue
        predicted = _from_older(scoring, encoded, sources, inputs, newest)
        merit = merit_of(predicted, outcome, is_rate=scoring.is_rate)
        if (fall := scoring.merit.score - merit.score) > _LEAST_FALL:
            margin = _WITH_A_TREND if has_effect else _BEYOND_CHANCE
            if fall > margin * _standard_error(scoring, predicted, newest):
                found.append(Later(column=name, merit=merit))
    return min(found, key=lambda later: later.merit.score, default=None)


def _splits(table: Table, target: Target) -> Iterator[tuple[str, Flags]]:
    """For each of a few dates that order the rows differently: its name, and the newest rows."""
    taken: list[Flags] = []
    for column in sorted(filter(_is_time, table.columns), key=lambda column: column.blanks):
        days = numbers_in(column, slice(None))
        if days is None or (newest := _newest(days, target)) is None:
            continue
        if all(correlation(1.0 * newest, 1.0 * other) < _SAME_ROWS for other in taken):
            yield column.name, newest
            taken.append(newest)
        if len(taken) == _MOST_DATES:
            return


def _is_time(column: Column) -> bool:
    """Trained on or not. New rows are not born later, and a giveaway is dated by the outcome."""
    is_dated = column.holds == "date" or column.rule == "years"
    is_left_out = column.rule in (GIVEAWAY, PART)
    return is_dated and not (is_left_out or column.is_outcome or BIRTH.within(column.name))


def _newest(days: Floats, target: Target) -> Flags | None:
    """A quarter of the rows, or more where they have had little time to become cases."""
    outcome, known = target.values, ~np.isnan(target.values)
    if 2 * (dated := known & ~np.isnan(days)).sum() < known.sum():
        return None
    earliest, start = np.quantile(days[dated], [1 - _MOST_NEWEST, 1 - _NEWEST], method="lower")
    sides = [outcome != 0, outcome == 0] if target.kind == "rate" else [outcome != 0]
    for side in sides:
        if len(own := np.sort(days[dated & side])):
            start = min(start, own[-min(_ENOUGH_CASES, 1 + int(_NEWEST * len(own)))])
    start = max(start, earliest)
    newest = dated & (days >= start)
    if newest.sum() > _MOST_NEWEST * dated.sum():  # Many rows share that day.
        newest &= days > start
    is_enough = all(
        part.sum() >= FEWEST_NUMBERS
        and np.ptp(outcome[part]) > 0
        and all((part & side).sum() >= FEWEST_CASES for side in sides)
        for part in (newest, known & ~newest)
    )
    return newest if is_enough else None


def _from_older(
    scoring: Scoring,
    encoded: EncodedTable,
    sources: list[Source],
    inputs: list[Input],
    newest: Flags,
) -> Floats:
    """What a map of the older rows would predict for the newest."""
    sample, is_older = scoring.sample, ~newest[scoring.sampled]
    fit = next(cross_fit(inputs, sample, is_older.astype(np.intp), 2))
    older, pairs = sample.take(np.flatnonzero(is_older)), coded_columns(encoded)
    rows, positions = np.append(scoring.sampled[is_older], np.flatnonzero(newest)), {}
    for at in {factor.source for term in fit.terms for factor in term}:
        source = sources[at].input(*pairs[sources[at].code], len(newest), rows)
        positions[at] = source.within(inputs[at].positions[is_older])
    listed = [positions.get(at, np.empty(0)) for at in range(len(sources))]
    owners, folds = np.zeros(len(sources), np.intp), np.zeros(len(rows), np.intp)
    sums = effects([fit], listed, folds, owners)[1] + older.baseline - sample.baseline
    n_older = len(older.outcome)
    outcome = scoring.target.values[rows[:n_older]]
    scale = scoring.guide.calibration.with_the_mean(sums[:n_older], outcome, older.weights)
    return scale.predicted(sums[n_older:])


def _has_effect(scoring: Scoring, encoded: EncodedTable, name: str) -> bool:
    names = [encoded.encoding.codes[at].name for at in scoring.guide.effects.codes]
    return name in names and scoring.holds_up([names.index(name)])


def _standard_error(scoring: Scoring, predicted: Floats, newest: Flags) -> float:
    """Of the newest rows' figure: by their own spread, or by that of all rows if it is larger."""
    outcome, errors = scoring.target.values, []
    known = ~np.isnan(outcome)
    for rows, guesses in ((newest, predicted), (known, scoring.predicted[known])):
        cases = np.unique(scoring.keys[rows], return_inverse=True)[1]  # Copies count as one.
        parts = np.bincount(cases, influences(guesses, outcome[rows], is_rate=scoring.is_rate))
        errors.append(float(parts @ parts * rows.sum() / newest.sum()) ** 0.5)
    return float(max(errors))
