"""A Rows tab as it is read back. Its user may have sorted it, added to it or spoilt it."""

from array import array
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.segments import lists
from som_sheets.segments.lists import Cell, ListColumn
from som_sheets.segments.model import Model
from som_sheets.segments.placing.baseline import checks_of
from som_sheets.tables.recipe import ColumnRecipe
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.keys import is_counter, keys_of
from som_sheets.tables.words import names_a_key

HEADER_ROWS = 20  # A user may have put remarks above the header.
PLACE_HEADERS = lists.SOURCE_ROW, lists.UNIT_ROW, lists.UNIT_COLUMN

_ALWAYS_OURS = lists.SOURCE_ROW, *lists.RESULT_HEADERS
_SOMETIMES_OURS = lists.GROUP, lists.PREDICTED, lists.PREVIOUS, lists.SOURCE_TABLE
_DISTINCT_SHARE = 0.9  # of a label's cells, for it to be a key
_MISTYPED_SHARE = 0.1
_LONGEST_KEY, _KEYS_AT_ONCE = 24, 20_000


def find_headers(columns: Sequence[Sequence[Cell]]) -> tuple[int, dict[str, int]]:
    """The header's row, and each header's first column."""
    tops = [list(cells[:HEADER_ROWS]) for cells in columns]
    rows = (cells.index(lists.SOURCE_ROW) for cells in tops if lists.SOURCE_ROW in cells)
    if (row := min(rows, default=None)) is None:
        return 0, {}
    headers = [(str(cells[row]), at) for at, cells in enumerate(tops) if row < len(cells)]
    return row, dict(reversed(headers))


def list_columns(columns: Sequence[Sequence[Cell]]) -> list[ListColumn]:
    """From a tab's columns, whose empty cells at the end may be cut."""
    row, places = find_headers(columns)
    height = max(map(len, columns), default=0)

    def below(cells: Sequence[Cell]) -> Sequence[Cell]:
        if isinstance(cells, Cells):
            return cells.padded(height).take(slice(row + 1, None))
        return [*cells[row + 1 :], *[""] * (height - len(cells))]

    return [ListColumn(header, below(columns[at])) for header, at in places.items()]


def mapped_columns(model: Model) -> list[ColumnRecipe]:
    recipes = model.recipe.rolled_columns or model.recipe.columns
    return [it for it in recipes if it.role != "ignore"]


def copy_headers(model: Model, present: Collection[str]) -> dict[str, str]:
    """By name, the header of each mapped column that a list has. Our own headers go first."""
    names = [it.name for it in mapped_columns(model)]
    ours = [*_ALWAYS_OURS, *[lists.GROUP] * bool(model.segment_groups)]
    ours += [lists.PREDICTED] * bool(model.guide)
    found: dict[str, str] = {}
    for reserved in ours, _ALWAYS_OURS + _SOMETIMES_OURS:
        pairs = zip(names, lists.free_headers(names, reserved), strict=True)
        found |= {name: header for name, header in pairs if header in present}
    return found


@dataclass(frozen=True, eq=False)
class ListedRows:
    """The lines that still have a source row and a unit of the map."""

    model: Model
    by_header: Mapping[str, ListColumn]
    source_rows: Indices
    units: Indices
    segments: Indices  # as the tab has them; 0 for what is no segment
    _keys: dict[str, tuple[list[str], bool]] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: Sequence[ListColumn], model: Model) -> "ListedRows | None":
        """None if the list has lost its headers or all its lines."""
        by_header = {column.header: column for column in reversed(columns)}
        if not by_header.keys() >= set(PLACE_HEADERS):
            return None
        rows, *places = (numbers(by_header[it].cells) for it in PLACE_HEADERS)
        units, segments = _units_at(model, *places), np.zeros(len(rows), np.intp)
        if column := by_header.get(lists.SEGMENT):
            segments = _counts(numbers(column.cells), len(model.segment_names))
        every = cls(model, by_header, _counts(rows, 2**31), units, segments)
        kept = np.flatnonzero((units >= 0) & (every.source_rows > 0))
        return every.take(kept) if len(kept) else None

    def take(self, lines: Indices) -> "ListedRows":
        if np.array_equal(lines, np.arange(len(self))):
            return self
        columns = {header: taken(column, lines) for header, column in self.by_header.items()}
        arrays = self.source_rows[lines], self.units[lines], self.segments[lines]
        return ListedRows(self.model, columns, *arrays)

    def __len__(self) -> int:
        return len(self.units)

    @property
    def recipes(self) -> list[ColumnRecipe]:
        """Of the columns that were mapped."""
        return self.model.recipe.rolled_columns or self.model.recipe.columns

    @cached_property
    def _copy_headers(self) -> dict[str, str]:
        return copy_headers(self.model, self.by_header)

    def column(self, name: str) -> ListColumn | None:
        """The copy of a mapped column, which has another header if one of ours has its name."""
        return self.by_header[self._copy_headers[name]] if name in self._copy_headers else None

    def copies(self, *, labels: bool) -> dict[str, ListColumn]:
        """By name: the labels that the list has, or its other mapped columns."""
        used = (it for it in mapped_columns(self.model) if (it.role == "label") == labels)
        return {it.name: column for it in used if (column := self.column(it.name))}

    def own_keys(self, label: str) -> list[str]:
        return self._keyed(label)[0]

    def keys(self, cells: Sequence[Cell], label: str) -> list[str]:
        """Of another table's column of that name, by the case rule of the mapped one."""
        return short_keys(cells, keeps_case=self._keyed(label)[1])

    def _keyed(self, label: str) -> tuple[list[str], bool]:
        """Case counts where it did in mapping, or tells ids such as aB3 and Ab3 apart."""
        if label not in self._keys:
            column = self.column(label)
            cells, recipe = column.cells if column else (), self.model.recipe
            keeps_case = any(it.keeps_case for it in recipe.columns if it.name == label)
            keys = short_keys(cells, keeps_case=keeps_case)
            if not (keeps_case or recipe.roll_up) and len(set(keys)) < len(self):
                cased = short_keys(cells, keeps_case=True)
                if len(set(cased)) == len(self):
                    keys, keeps_case = cased, True
            self._keys[label] = keys, keeps_case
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


def short_keys(cells: Sequence[Cell], *, keeps_case: bool = False) -> list[str]:
    """As `keys_of`, with a digest for a long one: two columns of those would fill the memory."""

    def digest(key: str) -> str:
        return blake2b(key.encode(errors="surrogatepass"), digest_size=15).hexdigest()

    parts = (cells[at : at + _KEYS_AT_ONCE] for at in range(0, len(cells), _KEYS_AT_ONCE))
    keys = (key for part in parts for key in keys_of(part, keeps_case=keeps_case))
    return [key if len(key) <= _LONGEST_KEY else digest(key) for key in keys]


def numbers(cells: Sequence[Cell]) -> Floats:
    """NaN for all that is no number."""
    if isinstance(cells, Cells):
        return cells.numbers
    try:
        return np.frombuffer(array("d", cells))  # type: ignore[type-var]
    except TypeError:
        return np.array([it if type(it) in (int, float) else np.nan for it in cells], float)


def taken(column: ListColumn, lines: Indices) -> ListColumn:
    if isinstance(column.cells, Cells):
        return column._replace(cells=column.cells.take(lines))
    cells = np.fromiter(column.cells, object, len(column.cells))
    return column._replace(cells=cells[lines].tolist())


def lines_of(rows: Indices, listed_rows: Indices | Floats) -> Indices:
    """The line that lists each of the source rows, or -1."""
    order = np.append(np.argsort(listed_rows, kind="stable"), -1)
    lines = order[np.searchsorted(listed_rows, rows, sorter=order[:-1])]
    return np.where(np.append(listed_rows, -1)[lines] == rows, lines, -1)


def _counts(values: Floats, most: int) -> Indices:
    """0 for all but the whole numbers from 1 to `most`."""
    is_count = (values >= 1) & (values <= most) & (values == np.floor(values))
    return np.where(is_count, values, 0).astype(np.intp)


def _units_at(model: Model, downs: Floats, acrosses: Floats) -> Indices:
    """-1 where the map has no such place."""
    known = lists.unit_places(model)
    height, width = known.max(axis=0)
    grid = np.full((height + 1, width + 1), -1)
    grid[tuple(known.T)] = np.arange(len(known))
    return grid[_counts(downs, height), _counts(acrosses, width)]
