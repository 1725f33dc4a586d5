"""A fit for each fold, made from the rows of the other folds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.outcomes.folds import Hashes
from som_core.outcomes.inputs import Basis, Input, looked_up
from som_core.outcomes.links import Link
from som_core.outcomes.regression import Sample
from som_core.outcomes.terms import Factor, Term, fit_terms

_MOST_ROWS = 16_000  # that are fitted; more add time and next to no accuracy
_MOST_FEATURES = 320
_FEWEST_KNOTS, _MOST_KNOTS = 3, 12
_SMALL_TABLE = 4000  # rows, up to which a fit would miss a fifth of them


@dataclass(frozen=True)
class FoldFit:
    intercept: float  # beyond the sum that predicts the mean
    terms: Sequence[Term]


def fold_count(n_rows: int) -> int:
    return 10 if n_rows <= _SMALL_TABLE else 5


def knot_count(n_cases: int, n_inputs: int) -> int:
    return int(np.clip(min(n_cases**0.5, _MOST_FEATURES / n_inputs), _FEWEST_KNOTS, _MOST_KNOTS))


def sampled(link: Link, outcome: Floats, draws: Hashes) -> tuple[Indices, Sample]:
    """Rows with a known outcome. Of a large table, a weighted sample that spares the rare cases."""
    known = np.flatnonzero(~np.isnan(outcome))
    is_zero = outcome[known] == 0
    strata = sorted((known[is_zero], known[~is_zero]), key=len)
    rare = min(len(strata[0]), _MOST_ROWS // 2)
    rows, weights = [], []
    for stratum, most in zip(strata, (rare, _MOST_ROWS - rare), strict=True):
        rows.append(stratum[draws[stratum].argsort()[:most]])
        weights.append(np.full(len(rows[-1]), len(stratum) / max(1, len(rows[-1])), np.float32))
    chosen, weight = np.concatenate(rows), np.concatenate(weights)
    return chosen, Sample(link, outcome[chosen].astype(np.float32), weight / weight.min())


def cross_fit(
    inputs: Sequence[Input], sample: Sample, folds: Indices, count: int
) -> Iterator[FoldFit]:
    """Each fit also chooses its inputs, penalties and pairs without its own fold."""
    chosen = _screened(inputs, sample, folds, count)
    bases = {at: Basis.of(inputs[at]) for at in set().union(*chosen)}
    values = {
        at: looked_up(basis.tables, inputs[at].positions).T.copy() for at, basis in bases.items()
    }
    for fold, sources in enumerate(chosen):
        rows = np.flatnonzero(folds != fold)
        own, sources = sample.take(rows), [at for at in sources if len(bases[at].kinds)]
        if not (sources and len(rows) and np.ptp(own.outcome)):
            yield FoldFit(0.0, [])
            continue
        ones = np.ones(len(rows), np.float32)
        design = np.vstack([ones, *(values[at].take(rows, axis=1) for at in sources)])
        positions = [inputs[at].positions[rows] for at in sources]
        intercept, terms = fit_terms([bases[at] for at in sources], positions, design, own)
        terms = [tuple(Factor(sources[at], table) for at, table in term) for term in terms]
        # A fold with many cases leaves few to its fit. Its own mean would rank it low for that.
        yield FoldFit(intercept - own.baseline, terms)


def _screened(
    inputs: Sequence[Input], sample: Sample, folds: Indices, count: int
) -> list[list[int]]:
    """For each fit, as many inputs as there is room for: those most related to the outcome."""
    widths = np.array([each.n_nodes - 2 for each in inputs])
    if widths.sum() <= _MOST_FEATURES:
        return [list(range(len(inputs)))] * count
    strengths = np.array([_strengths(each, sample, folds, count) for each in inputs])
    orders = np.argsort(-strengths.T, axis=1, kind="stable")
    return [sorted(order[widths[order].cumsum() <= _MOST_FEATURES].tolist()) for order in orders]


def _strengths(source: Input, sample: Sample, folds: Indices, count: int) -> Floats:
    """(count,): the chi-squared statistic of the means by node, as a z-score, without each fold."""
    cells = folds * source.n_nodes + np.rint(source.positions).astype(np.intp)
    by_fold = np.array(
        [np.bincount(cells, sample.outcome**power, count * source.n_nodes) for power in range(3)]
    ).reshape(3, count, -1)
    sizes, sums, squares = by_fold.sum(axis=1, keepdims=True) - by_fold
    n_rows = np.maximum(sizes.sum(axis=1), 1)
    of_mean = sums.sum(axis=1) ** 2 / n_rows
    between = (sums**2 / np.maximum(sizes, 1)).sum(axis=1) - of_mean
    variance = np.maximum((squares.sum(axis=1) - of_mean) / n_rows, 1e-12)
    freedom = np.maximum((sizes > 0).sum(axis=1) - 1, 1)
    return np.asarray((between / variance - freedom) / np.sqrt(2 * freedom))


def effects(
    fits: Sequence[FoldFit], positions: Sequence[Floats], folds: Indices, owners: Indices
) -> tuple[Floats, Floats]:
    """Each row's effects, (n_owners, n_rows), and their sum with its intercept, by its fold's fit.

    `owners` says whose effect each input adds to. The two inputs of a product share it equally.
    """
    by_owner = np.zeros((owners.max(initial=-1) + 1, len(folds)), np.float32)
    sums = np.zeros(len(folds))
    for fold, fit in enumerate(fits):
        rows = np.flatnonzero(folds == fold)
        own = np.zeros((len(by_owner), len(rows)), np.float32)
        for term in fit.terms:
            value = np.prod([looked_up(table, positions[at][rows]) for at, table in term], axis=0)
            for factor in term:
                own[owners[factor.source]] += value / len(term)
        by_owner[:, rows] = own
        sums[rows] = fit.intercept + own.sum(axis=0, dtype=float)
    return by_owner, sums


def mean_effects(
    fits: Sequence[FoldFit], positions: Sequence[Floats], n_rows: int, owners: Indices
) -> tuple[Floats, Floats]:
    """The same by all the fits together."""
    count = len(fits)
    repeated = [np.tile(each, count) for each in positions]
    by_owner, sums = effects(fits, repeated, np.arange(count).repeat(n_rows), owners)
    return by_owner.reshape(-1, count, n_rows).mean(axis=1), sums.reshape(count, -1).mean(axis=0)
