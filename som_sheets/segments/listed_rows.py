"""A Rows tab as it is read back. Its user may have sorted it, added to it or spoilt it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.segments import lists
from som_sheets.segments.lists import Cell, ListColumn
from som_sheets.segments.model import Model
from som_sheets.segments.placing.baseline import checks_of
from som_sheets.tables.recipe import ColumnRecipe
from som_sheets.tables.values.keys import is_counter, keys_of
from som_sheets.tables.words import fold, names_a_key

_NEEDED = lists.SOURCE_ROW, lists.SEGMENT, lists.UNIT_ROW, lists.UNIT_COLUMN
_OURS = {*map(fold, (lists.SOURCE_ROW, *lists.RESULT_HEADERS, lists.GROUP, lists.PREDICTED))}
_DISTINCT_SHARE = 0.9  # of a label's cells, for it to be a key
_MISTYPED_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class ListedRows:
    """The lines that still have a source row, a segment and a unit of the map."""

    model: Model
    by_header: Mapping[str, ListColumn]
    source_rows: Indices
    units: Indices
    segments: Indices  # as the tab has them
    _keys: dict[str, tuple[list[str], bool]] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: Sequence[ListColumn], model: Model) -> "ListedRows | None":
        """None if the list has lost its headers or all its lines."""
        by_header = {column.header: column for column in reversed(columns)}
        if not by_header.keys() >= set(_NEEDED):
            return None
        rows, segments, downs, acrosses = (numbers(by_header[it].cells) for it in _NEEDED)
        places = {tuple(at): unit for unit, at in enumerate(lists.unit_places(model).tolist())}
        pairs = zip(downs.tolist(), acrosses.tolist(), strict=True)
        units = np.array([places.get(pair, -1) for pair in pairs], np.intp)
        is_segment = np.isin(segments, np.arange(len(model.segment_names)) + 1)
        kept = np.flatnonzero((units >= 0) & is_segment & (rows >= 1) & (rows < 2**31))
        if not len(kept):
            return None
        if len(kept) < len(units):
            by_header = {header: taken(column, kept) for header, column in by_header.items()}
        return cls(
            model, by_header, rows[kept].astype(np.intp), units[kept], segments[kept].astype(int)
        )

    def __len__(self) -> int:
        return len(self.units)

    @property
    def recipes(self) -> list[ColumnRecipe]:
        """Of the columns that were mapped."""
        return self.model.recipe.rolled_columns or self.model.recipe.columns

    def column(self, name: str) -> ListColumn | None:
        """The copy of a mapped column, which has another header if one of ours has its name."""
        if fold(name) in _OURS:
            is_free = {lists.GROUP: not self.model.segment_groups}
            is_free[lists.PREDICTED] = not self.model.guide
            renamed = self.by_header.get(f"{name} (source)")
            return renamed or (self.by_header.get(name) if is_free.get(name) else None)
        return self.by_header.get(name)

    def copies(self, *, labels: bool) -> dict[str, ListColumn]:
        """By name: the labels that the list has, or its other mapped columns."""
        used = (it for it in self.recipes if it.role != "ignore" and (it.role == "label") == labels)
        return {it.name: column for it in used if (column := self.column(it.name))}

    def own_keys(self, label: str) -> list[str]:
        return self._keyed(label)[0]

    def keys(self, cells: Sequence[Cell], label: str) -> list[str]:
        """Of another table's column of that name, by the case rule of the mapped one."""
        return keys_of(cells, keeps_case=self._keyed(label)[1])

    def _keyed(self, label: str) -> tuple[list[str], bool]:
        """Case counts where it did in mapping, or tells ids such as aB3 and Ab3 apart."""
        if label not in self._keys:
            column = self.column(label)
            cased = keys_of(column.cells if column else (), keeps_case=True)
            folded, recipe = list(map(str.casefold, cased)), self.model.recipe
            keeps_case = any(it.keeps_case for it in recipe.columns if it.name == label)
            keeps_case |= not recipe.roll_up and len(set(folded)) < len(set(cased)) == len(self)
            self._keys[label] = cased if keeps_case else folded, keeps_case
        return self._keys[label]

    def is_mixed_up(self, label: str) -> bool:
        """Whether that column of the result's own list has been sorted without the others."""
        baseline, column = self.model.baseline, self.column(label)
        if not (baseline and column and label in baseline.label_checks):
            return False
        saved = dict(zip(baseline.checked_rows, baseline.label_checks[label], strict=True))
        lines = np.flatnonzero(np.isin(self.source_rows, baseline.checked_rows))
        expected = [saved[row] for row in self.source_rows[lines].tolist()]
        wrong = np.array(checks_of(column.cells[at] for at in lines.tolist())) != expected
        return bool(wrong.sum() > max(1, _MISTYPED_SHARE * len(lines)))

    def key_names(self) -> list[str]:
        """The labels that tell nearly all rows apart, the best first. After a roll-up, its id."""
        labels = self.copies(labels=True)
        if self.model.recipe.roll_up:
            return [it.name for it in self.recipes[:1] if it.name in labels]
        merits = {}
        for name in labels:
            keys = self.own_keys(name)
            if (distinct := len(set(keys) - {""})) >= _DISTINCT_SHARE * len(self):
                merits[name] = not is_counter(keys), distinct, names_a_key(name)
        return sorted(merits, key=merits.__getitem__, reverse=True)


def numbers(cells: Sequence[Cell]) -> Floats:
    """NaN for all that is no number."""
    return np.array([it if type(it) in (int, float) else np.nan for it in cells], float)


def taken(column: ListColumn, lines: Indices) -> ListColumn:
    cells = np.fromiter(column.cells, object, len(column.cells))
    return column._replace(cells=cells[lines].tolist())
