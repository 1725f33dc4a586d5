"""Each column over the units, the segments and the whole table, in its own units."""

from dataclasses import dataclass

import numpy as np

from som_core import Lattice
from som_core.arrays import Floats, Indices
from som_core.features import LIMIT
from som_core.outcomes.neighbours import guessing
from som_core.segments.scores import adjusted_rand
from som_sheets.segments.encoding import CategoryCode, Code, Encoding, NumberCode, by_name, code_for
from som_sheets.segments.result import Agreement, Amounts, Overlay, Shares, Summary
from som_sheets.tables.model import Column, Table
from som_sheets.tables.words import YES, fold, plain

_MOST_MEAN_SHIFT = 0.25  # standard deviations by which extreme values may move a mean


@dataclass(frozen=True)
class Summariser:
    winners: Indices
    lattice: Lattice
    segments: Indices  # each row's, from 0
    n_segments: int
    unit_groups: Indices

    @classmethod
    def of(
        cls, winners: Indices, unit_segments: Indices, groups: Indices, lattice: Lattice
    ) -> "Summariser":
        segments = unit_segments[winners]
        return cls(winners, lattice, segments, int(segments.max()) + 1, groups)

    @property
    def n_units(self) -> int:
        return self.lattice.n_units

    def planes(self, table: Table, encoding: Encoding, codebook: Floats) -> list[Summary]:
        named = by_name(table.columns)
        return [
            self.plane(named[fold(code.name)], code, codebook[:, features])
            for code, features in encoding.parts()
        ]

    def plane(self, column: Column, code: Code, features: Floats) -> Summary:
        """`features` is the column's part of the codebook."""
        if isinstance(code, CategoryCode):
            return self._shares(code, column, code.decode(features))
        assert column.values is not None
        low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
        per_unit = code.decode(features).clip(low, high)
        return self._amounts(code, column.values, per_unit)

    def overlay(self, column: Column) -> Overlay | None:
        """None for a column that does not vary."""
        code = code_for(column)
        if code is None:
            return None
        if isinstance(code, NumberCode):
            assert column.values is not None
            known = ~np.isnan(column.values)
            per_unit = _means(column.values[known], self.winners[known], self.n_units)
            flags = np.nan_to_num(column.values, nan=-1) if code.kind == "flag" else None
            levels = None if flags is None else flags.astype(np.intp)
            summary: Summary = self._amounts(code, column.values, per_unit)
        else:
            levels = None if code.several else column.codes
            summary = self._shares(
                code, column, _ratios(*code.count_slots(column, self.winners, self.n_units))
            )
        return Overlay(summary, None if levels is None else self._agreement(levels))

    def _amounts(self, code: NumberCode, values: Floats, per_unit: Floats) -> Amounts:
        segments, count = self.segments, self.n_segments
        if (is_blank := np.isnan(values)).any():
            values, segments = values[~is_blank], segments[~is_blank]
        scores, logged = code.scale.scores(values), code.scale.knee is not None
        clipped = scores.clip(-LIMIT, LIMIT)
        by_median = logged or abs(scores - clipped).mean() > _MOST_MEAN_SHIFT
        if by_median:
            groups = [values[segments == each] for each in range(count)] + [values]
            averages = np.array([np.median(group) if len(group) else np.nan for group in groups])
        else:
            averages = np.append(_means(values, segments, count), values.mean())
        per_segment, overall = averages[:-1], averages[-1:]
        if code.kind == "flag":
            mean_contrasts = contrasts = share_contrasts(per_segment, overall)
        else:
            contrasts = code.scale.scores(per_segment) - code.scale.scores(overall)
            mean_contrasts = _means(clipped - clipped.mean(), segments, count)
        return Amounts(
            name=code.name,
            kind="rate" if code.kind == "flag" else code.kind,
            level=None,
            per_unit=per_unit,
            logged=logged,
            statistic="median" if by_median else "mean",
            overall=float(overall[0]),
            per_segment=per_segment,
            contrasts=np.where(np.isnan(contrasts), 0, contrasts),
            mean_contrasts=np.where(np.isnan(mean_contrasts), 0, mean_contrasts),
        )

    def _shares(self, code: CategoryCode, column: Column, per_unit: Floats) -> Summary:
        counts, sizes = code.count_slots(column, self.segments, self.n_segments)
        per_segment, overall = _ratios(counts, sizes), counts.sum(axis=0) / sizes.sum()
        contrasts = np.nan_to_num(share_contrasts(per_segment, overall))
        if code.n_slots != 2 or code.several:
            figures = per_unit, overall, per_segment, contrasts
            return Shares(code.name, code.names, *figures, ordered=code.n_ranks)
        is_flag = set(code.names) == {"0", "1"}
        is_yes = code.names[0] == "1" if is_flag else plain(code.names[0]) in (*YES, "y")
        shown = 0 if is_yes else 1  # "Yes", or else the rarer one
        return Amounts(
            name=code.name,
            kind="rate",
            level=None if is_flag else code.names[shown],
            per_unit=per_unit[:, shown],
            logged=False,
            statistic="mean",
            overall=float(overall[shown]),
            per_segment=per_segment[:, shown],
            contrasts=contrasts[:, shown],
            mean_contrasts=contrasts[:, shown],
            other_level=None if is_flag else code.names[1 - shown],
        )

    def _agreement(self, levels: Indices) -> Agreement:
        known = levels >= 0
        levels, winners = levels[known], self.winners[known]
        segments = self.segments[known]
        rand = max(adjusted_rand(each, levels) for each in (segments, self.unit_groups[winners]))
        return Agreement(rand, *guessing(levels, winners, self.lattice))


def share_contrasts(per_segment: Floats, overall: Floats) -> Floats:
    """Segment less overall, in standard deviations of a 0/1 variable."""
    return (per_segment - overall) / np.sqrt(np.maximum(overall * (1 - overall), 1e-9))


def _means(values: Floats, groups: Indices, count: int) -> Floats:
    """NaN for a group without rows."""
    sums, sizes = np.bincount(groups, values, count), np.bincount(groups, minlength=count)
    return _ratios(sums[:, None], sizes)[:, 0]


def _ratios(sums: Floats | Indices, sizes: Floats | Indices) -> Floats:
    return np.asarray(sums / np.where(sizes, sizes, np.nan)[:, None])
