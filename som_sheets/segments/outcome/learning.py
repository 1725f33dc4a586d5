"""From a table with an outcome to its guide."""

from dataclasses import replace

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.outcomes.calibration import BentLine, calibrated
from som_core.outcomes.crossfit import cross_fit, fold_count, knot_count, sampled
from som_core.outcomes.folds import Hashes, case_keys, common_patterns, folds_of, mixed, row_hashes
from som_core.outcomes.links import Link, link_for, stabilised
from som_core.outcomes.regression import Sample
from som_core.outcomes.scores import correlation, ranks
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.outcome.factors import factors, spreads_of
from som_sheets.segments.outcome.guide import Axes, Calibration, Effects, Guide, RowEffects
from som_sheets.segments.outcome.later import later_of
from som_sheets.segments.outcome.scoring import Scoring
from som_sheets.segments.outcome.sources import coded_columns, hashes_of, own_codes, sources_of
from som_sheets.segments.outcome.target import Target, target_of

# Each two rows help to score each other, which makes the chance variance up to twice the usual.
_BEYOND_CHANCE = 3.3  # standard errors of a correlation
_LEAST_CORRELATION = 0.05  # as a share of the highest that the outcome's ties allow
_MOST_AXES, _LEAST_AXIS = 12, 0.05  # the least spread of an effect, as a share of the largest
_SUM_WEIGHT = 1.2  # its spread over that of all effects; more gives slices, less a poorer ranking
_TAIL = 0.02  # of the rows at either end, whose sums count as no further out
_EXTREME = 0.002  # of the rows at either end, whose outcomes may be winsorised
_FAR = 1.0  # times the range of the others
_ODD = 0.05  # of the rows at either end, whose sums are winsorised in the test
_TIE_SHIFT = np.uint64(32)  # leaves the upper half of a draw to the key


def learn(encoded: EncodedTable) -> Scoring:
    assert encoded.table.outcome
    target, fold_codes = target_of(encoded.table.outcome), own_codes(encoded)
    known, hashes = ~np.isnan(target.values), hashes_of(encoded, fold_codes)
    common = hashes[:0] if fold_codes else common_patterns(hashes[known], target.values[known])
    keys, scale = case_keys(hashes, common, target.values), _uncalibrated(target)
    rows, sample = _sample(target, scale, keys, hashes_of(encoded) if fold_codes else hashes)

    n_cases = len(rows) if target.kind == "number" else int(np.bincount(sample.outcome > 0).min())
    sources = list(sources_of(encoded, rows, knot_count(n_cases, len(encoded.encoding.codes))))
    pairs, count = coded_columns(encoded), fold_count(len(rows))
    inputs = [source.input(*pairs[source.code], len(keys), rows) for source in sources]
    fits = list(cross_fit(inputs, sample, folds_of(keys[rows], count), count))
    effects = Effects.of(fits, sources, common, fold_codes)

    on_rows = effects.on(encoded, hashes)
    unseen = effects.by_folds(encoded, keys) if len(common) else on_rows
    sums = unseen.sums[rows]
    strength = _strength(sums, sample, keys[rows])
    is_guided = strength > 1
    # A ranking that is worse than none is not handed on: every row then gets the mean.
    line = calibrated(sums, sample) if strength > 0 else BentLine(0, sample.baseline, 0, 0)
    scale = scale.model_copy(update={"line": line})
    guide = Guide(
        effects=effects,
        calibration=scale.with_the_mean(on_rows.sums[known], target.values[known]),
        axes=_axes(encoded, effects, on_rows, scale.link) if is_guided else None,
    )
    scoring = Scoring(guide, target, on_rows, unseen, keys, rows, sample)
    later = later_of(scoring, encoded, sources, inputs) if is_guided else None
    return replace(scoring, guide=guide.model_copy(update={"later": later})) if later else scoring


def score(guide: Guide, encoded: EncodedTable) -> Scoring:
    """The same as `learn` gave, from a saved guide and its table."""
    assert encoded.table.outcome
    target, effects = target_of(encoded.table.outcome), guide.effects
    hashes = hashes_of(encoded, effects.fold_codes)
    keys, on_rows = case_keys(hashes, effects.common, target.values), effects.on(encoded, hashes)
    unseen = effects.by_folds(encoded, keys) if len(effects.common) else on_rows
    whole = hashes_of(encoded) if effects.fold_codes else hashes
    rows, sample = _sample(target, guide.calibration, keys, whole)
    return Scoring(guide, target, on_rows, unseen, keys, rows, sample)


def _uncalibrated(target: Target) -> Calibration:
    known = target.values[~np.isnan(target.values)]
    limits = _limits(known)
    known = known.clip(*limits)
    size = float(abs(known).max())  # Dividing first keeps the squares in range.
    link: Link = "logit" if target.kind == "rate" else link_for(known / size)
    mean, spread = float((known / size).mean()) * size, float((known / size).std()) * size
    origin, unit = {"logit": (0.0, 1.0), "log": (0.0, mean), "identity": (mean, spread)}[link]
    return Calibration(
        link=link, line=BentLine(0, 0, 1, 1), unit=unit, origin=origin, limits=limits
    )


def _limits(values: Floats) -> tuple[float, float]:
    """Their range, but for the few values far beyond all others, such as a slip of the keyboard."""
    ordered, tail = np.sort(values), 1 + int(_EXTREME * len(values))
    low, high = ordered[tail], ordered[-1 - tail]
    reach = _FAR * (high - low) or np.inf
    return float(max(ordered[0], low - reach)), float(min(ordered[-1], high + reach))


def _sample(
    target: Target, scale: Calibration, keys: Hashes, hashes: Hashes
) -> tuple[Indices, Sample]:
    """Rows with one key are told apart by the `hashes` of all their values, and their outcomes."""
    draws = mixed(keys) ^ ((hashes ^ row_hashes([target.values], len(keys))) >> _TIE_SHIFT)
    scaled = (target.values.clip(*scale.limits) - scale.origin) / scale.unit
    return sampled(scale.link, scaled, draws)


def _strength(sums: Floats, sample: Sample, keys: Hashes) -> float:
    """The correlation with the outcome's ranks, over the least that is real and worth having.

    Copies of a row count once. The sums are not ranked, since ranks would magnify the slight
    differences between folds where rows are otherwise equal.
    """
    _, cases, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    sums = sums.clip(*np.quantile(sums, [_ODD, 1 - _ODD]))
    outcome = ranks(np.bincount(cases, sample.outcome) / sizes)
    found = correlation(np.bincount(cases, sums) / sizes, outcome)
    highest = correlation(np.arange(len(sizes), dtype=float), np.sort(outcome))
    return float(found / max(_BEYOND_CHANCE / len(sizes) ** 0.5, _LEAST_CORRELATION * highest))


def _axes(encoded: EncodedTable, effects: Effects, rows: RowEffects, link: Link) -> Axes:
    """Each effect is weighted by its spread, so that segments follow the few main drivers.

    Columns that measure one thing together get the weight of their summed effect.
    """
    spreads = rows.by_column.std(axis=1, dtype=float)
    sets, weights = factors(encoded, effects.codes, rows.by_column), np.zeros(len(spreads))
    for members, whole in zip(sets, spreads_of(sets, rows.by_column), strict=True):
        weights[members] = whole**2 / max(float(np.linalg.norm(spreads[members])), 1e-24)
    reaches = weights * spreads
    largest = np.argsort(-reaches, kind="stable")[:_MOST_AXES]
    largest = largest[reaches[largest] >= _LEAST_AXIS**2 * reaches.max()]
    low, high = np.quantile(rows.sums, [_TAIL, 1 - _TAIL]).tolist()
    low, high = (low, high) if high - low > rows.sums.std() else (rows.sums.min(), rows.sums.max())
    return Axes(
        columns=largest.tolist(),
        scales=(weights[largest] / max(np.linalg.norm(reaches[largest]), 1e-24)).tolist(),
        link=link,
        sum_scale=_SUM_WEIGHT
        / max(float(stabilised(link, rows.sums.clip(low, high)).std()), 1e-12),
        sum_limits=(low, high),
    )
