"""A table's columns as the inputs of the effects. Weights play no part."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from som_core.arrays import Floats, Indices
from som_core.outcomes.folds import Hashes, row_hashes
from som_core.outcomes.inputs import BLANK, FIRST, UNKNOWN, Input, knots_for, number_positions
from som_sheets.schemas import Message
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import CategoryCode, Code, NumberCode, by_name
from som_sheets.segments.rows import labels
from som_sheets.tables.model import Column
from som_sheets.tables.words import fold

_EMPTY_ROWS = 20  # Fewer may all be blank by chance.

_FEWEST_IDS, _MOST_ID_SHARE = 20, 0.9  # distinct ones, and their share of the rows


class Source(Message):
    """One input: a column or, where a cell may hold several levels, one of those."""

    code: int = Field(ge=0)  # index into the encoding's codes
    slot: int | None = Field(None, ge=0)
    knots: list[FiniteFloat] = Field(default_factory=list)  # of a number, on its standardised scale

    @model_validator(mode="after")
    def _knots_rise(self) -> Self:
        if any(before >= after for before, after in pairwise(self.knots)):
            raise ValueError("the knots are out of order")
        return self

    def n_nodes(self, code: Code) -> int:
        if isinstance(code, NumberCode):
            return FIRST + len(self.knots)
        return FIRST + (code.n_slots if self.slot is None else 2)

    def input(
        self, code: Code, column: Column | None, n_rows: int, rows: Indices | slice = slice(None)
    ) -> Input:
        """A column that is absent or empty has no effect, and neither has a new level."""
        knots = np.array(self.knots)
        if isinstance(code, CategoryCode) and code.ranks:
            knots = np.linspace(-1.5, 1.5, code.n_ranks)
        if column is None or column.blanks == n_rows >= _EMPTY_ROWS:
            positions: Floats = np.full(n_rows, UNKNOWN, np.float32)[rows]
        elif isinstance(code, NumberCode):
            assert column.values is not None
            positions = number_positions(code.scale.scores(column.values[rows]), knots)
        else:
            positions = self._nodes(code, column)[rows].astype(np.float32)
        return Input(positions, knots, self.n_nodes(code) - FIRST - len(knots))

    def _nodes(self, code: CategoryCode, column: Column) -> Indices:
        assert column.codes is not None
        slots = code.slots(column)
        if self.slot is None:
            return np.append(np.where(slots < 0, UNKNOWN, FIRST + slots), BLANK)[column.codes]
        if column.ticks is None:
            ticked = slots[column.codes] == self.slot
        else:
            ticked = column.ticks[:, slots == self.slot].any(axis=1)
        return np.where(column.codes < 0, BLANK, FIRST + ticked)


def coded_columns(encoded: EncodedTable) -> list[tuple[Code, Column | None]]:
    named = by_name(encoded.table.columns)
    return [(code, named.get(fold(code.name))) for code in encoded.encoding.codes]


def sources_of(encoded: EncodedTable, rows: Indices, n_knots: int) -> Iterator[Source]:
    """With knots that suit those rows."""
    for at, (code, column) in enumerate(coded_columns(encoded)):
        if isinstance(code, NumberCode):
            assert column is not None
            assert column.values is not None
            knots = knots_for(code.scale.scores(column.values[rows]), n_knots)
            yield Source(code=at, knots=knots.tolist())
        elif code.several:
            yield from (Source(code=at, slot=slot) for slot in range(code.n_slots))
        else:
            yield Source(code=at)


def hashes_of(encoded: EncodedTable, codes: Sequence[int] = ()) -> Hashes:
    """Of each row's values in those trained columns, or in all."""
    pairs, n_rows = coded_columns(encoded), len(encoded.features)
    chosen = [pairs[at] for at in codes] or pairs
    return row_hashes((_as_numbers(*pair, n_rows) for pair in chosen), n_rows)


def own_codes(encoded: EncodedTable) -> list[int]:
    """Where an id repeats, the columns that never change within one and tell most ids apart.

    Folds by these keep a customer's rows together, or a fit would know the customer by them. They
    stand in for the id, which a saved result does not hold.
    """
    pairs, n_rows = coded_columns(encoded), len(encoded.features)
    for label in labels(encoded.table):
        if label.rule == "own":  # Nearly every row has its own.
            continue
        firsts: dict[object, int] = {}
        leaders = np.array([firsts.setdefault(cell, at) for at, cell in enumerate(label.cells)])
        if not _FEWEST_IDS <= len(firsts) <= _MOST_ID_SHARE * n_rows:
            continue
        leaders = np.where(label.blank_rows(), np.arange(n_rows), leaders)
        values = (_as_numbers(*pair, n_rows) for pair in pairs)
        own = [at for at, it in enumerate(values) if np.array_equal(it, it[leaders], True)]
        if own and 2 * len(np.unique(hashes_of(encoded, own))) >= len(firsts):
            return own
    return []


def numbers_in(column: Column, rows: Indices | slice) -> Floats | None:
    """Also of a category whose levels are numbers, such as a flag or a few quantities."""
    if column.values is not None:
        return column.values[rows]
    if column.codes is None or not all(map(str.isdecimal, column.levels)):
        return None
    return np.array([*map(float, column.levels), np.nan])[column.codes[rows]]


def _as_numbers(code: Code, column: Column | None, n_rows: int) -> Floats:
    if column is None:
        return np.full(n_rows, np.nan)
    if isinstance(code, NumberCode):
        assert column.values is not None
        return column.values
    assert column.codes is not None
    # By name, since the order of slots may depend on that of the rows.
    checksums = [zlib.crc32(fold(name).encode(errors="replace")) for name in code.names]
    by_level = np.array([*checksums, 0], float)[code.slots(column)]
    if column.ticks is not None:
        return np.where(column.codes < 0, np.nan, column.ticks @ by_level)
    return np.append(by_level, np.nan)[column.codes]
