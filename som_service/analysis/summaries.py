"""Each column over the units, the segments and the whole table, in its own units."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.features import LIMIT
from som_core.segments.groups import group_sums
from som_core.segments.scores import adjusted_rand, cross_table
from som_service.analysis.encoding import CategoryCode, Code, NumberCode, code_for
from som_service.analysis.result import Agreement, Amounts, Overlay, Shares, Summary
from som_service.analysis.traits import ANSWERS
from som_service.table.model import Column
from som_service.table.words import fold

_PULL_OF_EXTREMES = 0.25  # standard deviations by which they may move a mean


@dataclass(frozen=True)
class Summariser:
    winners: Indices
    n_units: int
    segments: Indices  # each row's, from 0
    members: list[Indices]  # each segment's rows

    @classmethod
    def of(cls, winners: Indices, unit_segments: Indices) -> "Summariser":
        segments = unit_segments[winners]
        members = [np.flatnonzero(segments == each) for each in range(segments.max() + 1)]
        return cls(winners, len(unit_segments), segments, members)

    def plane(self, column: Column, code: Code, features: Floats) -> Summary:
        """`features` is the column's part of the codebook."""
        if isinstance(code, CategoryCode):
            return self._shares(code, code.indicators(column), code.decode(features))
        assert column.values is not None
        per_unit = code.decode(features).clip(np.nanmin(column.values), np.nanmax(column.values))
        return self._amounts(code, column.values, per_unit)

    def overlay(self, column: Column) -> Overlay | None:
        """None for a column that does not vary."""
        code = code_for(column)
        if code is None:
            return None
        if isinstance(code, NumberCode):
            assert column.values is not None
            per_unit = _means(column.values[:, None], self.winners, self.n_units)[:, 0]
            flags = np.nan_to_num(column.values, nan=-1) if code.kind == "flag" else None
            levels = None if flags is None else flags.astype(np.intp)
            summary: Summary = self._amounts(code, column.values, per_unit)
        else:
            indicators = code.indicators(column)
            levels = None if code.several else column.codes
            summary = self._shares(code, indicators, _means(indicators, self.winners, self.n_units))
        return Overlay(summary, None if levels is None else self._agreement(levels))

    def _amounts(self, code: NumberCode, values: Floats, per_unit: Floats) -> Amounts:
        scores, logged = code.scale.scores(values), code.scale.knee is not None
        excess = np.nanmean(abs(scores - scores.clip(-LIMIT, LIMIT)))
        by_median = logged or excess > _PULL_OF_EXTREMES
        average = np.median if by_median else np.mean
        groups = [values[rows] for rows in self.members] + [values]
        known = [group[~np.isnan(group)] for group in groups]
        averages = np.array([average(group) if len(group) else np.nan for group in known])
        per_segment, overall = averages[:-1], averages[-1:]
        if code.kind == "flag":
            contrasts = _share_contrasts(per_segment, overall)
        else:
            contrasts = code.scale.scores(per_segment) - code.scale.scores(overall)
        return Amounts(
            name=code.name,
            kind="rate" if code.kind == "flag" else code.kind,
            level=None,
            per_unit=per_unit,
            logged=logged,
            statistic="median" if by_median else "mean",
            overall=float(overall[0]),
            per_segment=per_segment,
            contrasts=np.nan_to_num(contrasts),
        )

    def _shares(self, code: CategoryCode, indicators: Floats, per_unit: Floats) -> Summary:
        per_segment = _means(indicators, self.segments, len(self.members))
        overall = _means(indicators, np.zeros_like(self.segments), 1)[0]
        contrasts = np.nan_to_num(_share_contrasts(per_segment, overall))
        if code.width != 2 or code.several:
            return Shares(code.name, code.names, per_unit, overall, per_segment, contrasts)
        shown = 0 if ANSWERS.get(fold(code.levels[0])) else 1  # "Yes", or else the rarer one
        return Amounts(
            name=code.name,
            kind="rate",
            level=code.names[shown],
            per_unit=per_unit[:, shown],
            logged=False,
            statistic="mean",
            overall=float(overall[shown]),
            per_segment=per_segment[:, shown],
            contrasts=contrasts[:, shown],
        )

    def _agreement(self, levels: Indices) -> Agreement:
        known = levels >= 0
        levels, winners = levels[known], self.winners[known]
        rand = adjusted_rand(self.segments[known], levels)
        totals = np.bincount(levels)
        counts = cross_table(winners, levels, (self.n_units, len(totals)))
        return Agreement(rand, _guessed(counts, totals) / len(levels), totals.max() / len(levels))


def _guessed(counts: Indices, totals: Indices) -> float:
    """How many rows have the commonest level among the others on their unit."""
    votes = counts + totals / (totals.sum() + 1)  # Ties go to the level that is commoner overall.
    runners_up = np.partition(votes, -2, axis=1)[:, -2]
    leaders = np.arange(len(votes)), votes.argmax(axis=1)
    return float(counts[leaders][votes[leaders] - 1 >= runners_up - 1e-9].sum())


def _means(data: Floats, groups: Indices, count: int) -> Floats:
    """Of rows that are blank either throughout or nowhere."""
    known = ~np.isnan(data[:, 0])
    if not known.all():
        data, groups = data[known], groups[known]
    sizes = np.bincount(groups, minlength=count)
    return group_sums(data, groups, count) / np.where(sizes, sizes, np.nan)[:, None]


def _share_contrasts(per_segment: Floats, overall: Floats) -> Floats:
    return (per_segment - overall) / np.sqrt(np.maximum(overall * (1 - overall), 1e-9))
