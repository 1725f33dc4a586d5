"""From a table with an outcome to its guide."""

from dataclasses import dataclass, replace

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.outcomes.crossfit import cross_fit, fold_count, knot_count, sampled
from som_core.outcomes.folds import Hashes, case_keys, common_patterns
from som_core.outcomes.links import Link, link_for
from som_core.outcomes.regression import Sample
from som_core.outcomes.scores import calibration, correlation, ranks
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.outcome.guide import Axes, Calibration, Effects, Guide, RowEffects
from som_sheets.segments.outcome.sources import coded_columns, hashes_of, sources_of
from som_sheets.segments.outcome.target import Target, target_of

# Each two rows help to score each other, which makes the chance variance up to twice the usual.
_BEYOND_CHANCE = 3.3  # standard errors of a rank correlation
_LEAST_CORRELATION = 0.05  # as a share of the highest that the outcome's ties allow
_MOST_AXES, _LEAST_AXIS = 12, 0.05  # the least spread of an effect, as a share of the largest
_SUM_WEIGHT = 1.5
_TAIL = 0.02  # of the rows at either end, whose sums count as no further out
_EXTREME = 0.001  # of the rows at either end, whose outcomes are winsorised for the fits


@dataclass(frozen=True)
class Scoring:
    """A guide, with what it says about the rows that it was learnt from."""

    guide: Guide
    target: Target
    rows: RowEffects
    sampled: Indices  # the rows of `sample`
    sample: Sample

    @property
    def predicted(self) -> Floats:
        return self.guide.calibration.predicted(self.rows.scored)


def learn(encoded: EncodedTable) -> Scoring:
    assert encoded.table.outcome
    target, hashes = target_of(encoded.table.outcome), hashes_of(encoded)
    known = ~np.isnan(target.values)
    common = common_patterns(hashes[known], target.values[known])
    keys, scale = case_keys(hashes, common), _uncalibrated(target)
    rows, sample = _sample(target, scale, keys)

    n_cases = len(rows) if target.kind == "number" else int(np.bincount(sample.outcome > 0).min())
    sources = list(sources_of(encoded, rows, knot_count(n_cases, len(encoded.encoding.codes))))
    pairs = coded_columns(encoded)
    inputs = [source.input(*pairs[source.code], len(keys), rows) for source in sources]
    fits = cross_fit(inputs, sample, keys[rows], fold_count(len(rows)))
    effects = Effects.of(fits, sources, common)

    on_rows = effects.on(encoded, hashes)
    intercept, slope = calibration(on_rows.scored[rows], sample)
    scale = scale.model_copy(update={"intercept": intercept, "slope": slope})
    is_guided = _is_predictable(on_rows.scored[rows], sample, keys[rows])
    guide = Guide(
        effects=effects,
        calibration=_with_the_mean(scale, on_rows.scored[known], target.values[known]),
        axes=_axes(on_rows) if is_guided else None,
    )
    return Scoring(guide, target, on_rows, rows, sample)


def score(guide: Guide, encoded: EncodedTable) -> Scoring:
    """The same as `learn` gave, from a saved guide and its table."""
    assert encoded.table.outcome
    target, hashes = target_of(encoded.table.outcome), hashes_of(encoded)
    rows, sample = _sample(target, guide.calibration, case_keys(hashes, guide.effects.common))
    return Scoring(guide, target, guide.effects.on(encoded, hashes), rows, sample)


def _uncalibrated(target: Target) -> Calibration:
    known = target.values[~np.isnan(target.values)]
    size = float(abs(known).max())  # Dividing first keeps the squares in range.
    link: Link = "logit" if target.kind == "rate" else link_for(known / size)
    mean, spread = float((known / size).mean()) * size, float((known / size).std()) * size
    origin, unit = {"logit": (0.0, 1.0), "log": (0.0, mean), "identity": (mean, spread)}[link]
    limits = float(known.min()), float(known.max())
    return Calibration(link=link, intercept=0, slope=1, unit=unit, origin=origin, limits=limits)


def _sample(target: Target, scale: Calibration, keys: Hashes) -> tuple[Indices, Sample]:
    rows, sample = sampled(scale.link, (target.values - scale.origin) / scale.unit, keys)
    if target.kind == "rate":
        return rows, sample
    ordered, tail = np.sort(sample.outcome), 1 + int(_EXTREME * len(rows))
    return rows, replace(sample, outcome=sample.outcome.clip(ordered[tail], ordered[-1 - tail]))


def _with_the_mean(scale: Calibration, sums: Floats, outcome: Floats) -> Calibration:
    """A number's predictions add up to its total, extreme values included."""
    if scale.link == "logit":
        return scale
    predicted = scale.predicted(sums).mean()
    if scale.link == "log":
        change = np.log(outcome.mean() / predicted)
    else:
        change = (outcome.mean() - predicted) / scale.unit
    return scale.model_copy(update={"intercept": scale.intercept + float(change)})


def _is_predictable(sums: Floats, sample: Sample, keys: Hashes) -> bool:
    """By Spearman's correlation, which for a rate is the Mann-Whitney test. Copies count once."""
    cases = np.unique(keys, return_index=True)[1]
    outcome = ranks(sample.outcome[cases])
    found = correlation(ranks(sums[cases]), outcome)
    highest = correlation(np.arange(len(cases), dtype=float), np.sort(outcome))
    return bool(found * len(cases) ** 0.5 > _BEYOND_CHANCE and found > _LEAST_CORRELATION * highest)


def _axes(rows: RowEffects) -> Axes:
    spreads = rows.by_column.std(axis=1, dtype=float)
    largest = np.argsort(-spreads, kind="stable")[:_MOST_AXES]
    largest = largest[spreads[largest] >= _LEAST_AXIS * spreads.max()]
    low, high = np.quantile(rows.sums, [_TAIL, 1 - _TAIL]).tolist()
    low, high = (low, high) if high - low > rows.sums.std() else (rows.sums.min(), rows.sums.max())
    return Axes(
        columns=largest.tolist(),
        scale=1 / max(float(np.linalg.norm(spreads[largest])), 1e-12),
        sum_scale=_SUM_WEIGHT / max(float(rows.sums.clip(low, high).std()), 1e-12),
        sum_limits=(low, high),
    )
