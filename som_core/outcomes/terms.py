"""One fit: an effect for each input, and products of two where the residuals call for them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.outcomes.inputs import Basis, Kind, looked_up
from som_core.outcomes.regression import Regression, Sample, constant, regress

_PAIRED_INPUTS, _FACTORS_EACH = 16, 4
_PAIR_ROUNDS, _PAIRS_A_ROUND = 3, 6
_FALSE_PAIRS = 0.5  # about how many products a round may take by chance


class Factor(NamedTuple):
    source: int  # which input
    table: Floats  # (n_nodes,)


Term = tuple[Factor, ...]  # one factor, or the product of two


def fit_terms(
    bases: Sequence[Basis], positions: Sequence[Floats], design: Floats, sample: Sample
) -> tuple[float, list[Term]]:
    """The intercept and the terms. `design` has a row of ones, then each basis at its positions."""
    kinds = np.concatenate([basis.kinds for basis in bases])
    widths = [len(basis.kinds) for basis in bases]
    groups = np.arange(len(bases)).repeat(widths) * len(Kind) + kinds
    fit = regress(design, groups, kinds, sample, constant(sample).widened(len(kinds)))

    def effects() -> list[Factor]:
        parts = np.split(fit.coefficients[1:].astype(np.float32), np.cumsum(widths))
        return [Factor(at, basis.tables @ parts[at]) for at, basis in enumerate(bases)]

    factors, values = _factors(bases, positions, effects())
    sources = np.array([factor.source for factor in factors], np.intp)
    pairs: list[tuple[int, int]] = []
    for _ in range(_PAIR_ROUNDS):
        found = [pair for pair in _pairs(values, sources, sample, fit) if pair not in pairs]
        if not found:
            break
        pairs += found
        design = np.vstack([design, *(values[first] * values[second] for first, second in found)])
        groups = np.append(groups, groups.max() + 1 + np.arange(len(found)))
        kinds = np.append(kinds, [Kind.PAIR] * len(found))
        fit = regress(design, groups, kinds, sample, fit.widened(len(found)))
    terms: list[Term] = [(effect,) for effect in effects()]
    for (first, second), size in zip(pairs, fit.coefficients[1 + sum(widths) :], strict=True):
        terms.append((factors[first]._replace(table=size * factors[first].table), factors[second]))
    return float(fit.coefficients[0]), terms


def _factors(
    bases: Sequence[Basis], positions: Sequence[Floats], effects: Sequence[Factor]
) -> tuple[list[Factor], Floats]:
    """What may be multiplied: the strongest inputs' effects and a few of their basis functions."""
    factors, values = [], [np.zeros((0, len(positions[0])), np.float32)]
    for source, effect in sorted(effects, key=lambda each: -each.table.std())[:_PAIRED_INPUTS]:
        tables = bases[source].tables
        some = np.linspace(0, tables.shape[1], _FACTORS_EACH, endpoint=False).astype(np.intp)
        tables = np.column_stack([effect, tables[:, np.unique(some)]])
        own = np.ascontiguousarray(looked_up(tables, positions[source]).T)
        sizes = np.maximum(np.sqrt((own * own).mean(axis=1)), 1e-12)
        factors += [Factor(source, table) for table in (tables / sizes).T]
        values.append(own / sizes[:, None])
    return factors, np.vstack(values)


def _pairs(
    values: Floats, sources: Indices, sample: Sample, fit: Regression
) -> list[tuple[int, int]]:
    """Score tests of all products, with a Bonferroni threshold. The best of each two inputs."""
    scores, information = sample.working(fit.sums)
    # The mean of the model's variance and the observed one, so that one odd row proves nothing.
    noise = (information * sample.dispersion(scores, information) + scores**2) / 2
    squares = values**2 * np.sqrt(noise)
    statistics = ((values * scores) @ values.T) ** 2 / np.maximum(squares @ squares.T, 1e-12)
    statistics[sources[:, None] >= sources] = 0
    threshold = 2 * np.log(max(len(values) ** 2 / 2, 10) / _FALSE_PAIRS) - 4
    found: list[tuple[int, int]] = []
    while len(found) < _PAIRS_A_ROUND and statistics.max() > threshold:
        first, second = divmod(int(statistics.argmax()), len(values))
        found.append((first, second))
        statistics[np.ix_(sources == sources[first], sources == sources[second])] = 0
    return found
