"""From a table's columns to the numbers that a map is trained on. Saved with the map."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field, field_validator

from som_core.arrays import Flags, Floats, Indices
from som_core.features import DUMMY, LIMIT, Scale, common_levels, fit_scale, is_constant
from som_core.segments.scores import cross_table
from som_sheets.schemas import Message
from som_sheets.tables.model import Column
from som_sheets.tables.words import fold

MOST_LEVELS = 30
_MOST_NUMBERS = 25_000_000  # rows × features; past it, more levels are pooled
_POOL = "Other"

Weight = Annotated[float, Field(gt=0, le=100)]


class NumberCode(Message):
    """One feature: a standardised number or date, or a flag as it is."""

    kind: Literal["number", "date", "flag"]
    name: str
    weight: Weight
    scale: Scale

    @field_validator("scale")
    @classmethod
    def _can_divide(cls, scale: Scale) -> Scale:
        divisors = [scale.spread, 1 if scale.knee is None else scale.knee]
        if not (np.isfinite([scale.centre, *divisors]).all() and min(divisors) > 0):
            raise ValueError("the scale is out of range")
        return scale

    @property
    def width(self) -> int:
        return 1

    @property
    def transform(self) -> str:
        if self.kind == "flag":
            return "0 or 1"
        return "standardised" if self.scale.knee is None else "log"

    def encode(self, column: Column) -> Floats:
        assert column.values is not None
        return self.weight * self.scale.scores(column.values)[:, None]

    def decode(self, features: Floats) -> Floats:
        return self.scale.values(features[..., 0] / self.weight)


class CategoryCode(Message):
    """One feature for each level, and one for the pool of rare levels if there are any."""

    kind: Literal["category"] = "category"
    name: str
    weight: Weight
    levels: list[str] = Field(min_length=1)
    pooled: list[int]  # checksums: enough to tell a rare level from a new one
    dummy: float = Field(gt=0, le=1)
    several: bool  # whether a row may have several levels

    @property
    def width(self) -> int:
        return len(self.levels) + bool(self.pooled)

    @property
    def transform(self) -> str:
        return "dummies"

    @property
    def names(self) -> list[str]:
        taken = fold(_POOL) in map(fold, self.levels)
        return self.levels + ["Rare values" if taken else _POOL] * bool(self.pooled)

    def slots(self, column: Column) -> Indices:
        """The feature of each of the column's levels, or -1 for one that is new."""
        known = {fold(level): slot for slot, level in enumerate(self.levels)}
        pool = dict.fromkeys(self.pooled, len(self.levels))
        folded = map(fold, column.levels)
        return np.array([known.get(f, pool.get(_checksum(f), -1)) for f in folded], np.intp)

    def encode(self, column: Column) -> Floats:
        """A row with no known level is blank."""
        size = np.float32(self.weight * self.dummy)
        if column.ticks is not None:
            ticks = self._ticks(column)
            return np.where(ticks.any(axis=1, keepdims=True), size * ticks, np.nan)
        features = size * np.eye(self.width + 1, self.width, dtype=np.float32)
        features[-1] = np.nan
        return features.take(self._row_slots(column), axis=0)

    def count_levels(self, column: Column, groups: Indices, count: int) -> tuple[Indices, Indices]:
        """Each group's rows with each level, (count, width), and with any level, (count,)."""
        if column.ticks is not None:
            ticks = self._ticks(column)
            rows, slots = ticks.nonzero()
            sizes = np.bincount(groups[ticks.any(axis=1)], minlength=count)
            return cross_table(groups[rows], slots, (count, self.width)), sizes
        counts = cross_table(groups, self._row_slots(column) + 1, (count, self.width + 1))[:, 1:]
        return counts, counts.sum(axis=1)

    def _row_slots(self, column: Column) -> Indices:
        assert column.codes is not None
        return np.append(self.slots(column), -1)[column.codes]

    def _ticks(self, column: Column) -> Flags:
        assert column.ticks is not None
        slots = self.slots(column)
        return np.column_stack([column.ticks[:, slots == s].any(axis=1) for s in range(self.width)])

    def decode(self, features: Floats) -> Floats:
        return (features / (self.weight * self.dummy)).clip(0, 1)


Code = NumberCode | CategoryCode


class Part(NamedTuple):
    code: Code
    features: slice


class Encoding(Message):
    codes: list[Annotated[Code, Field(discriminator="kind")]]

    @classmethod
    def of(cls, columns: Sequence[Column], n_rows: int) -> "Encoding":
        trained = [column for column in columns if column.trained and column.weight > 0]
        most = min(MOST_LEVELS, max(2, _MOST_NUMBERS // max(1, n_rows * len(trained))))
        codes = (code_for(column, column.weight, most) for column in trained)
        return cls(codes=[code for code in codes if code])

    @property
    def width(self) -> int:
        return sum(code.width for code in self.codes)

    def parts(self) -> Iterator[Part]:
        start = 0
        for code in self.codes:
            yield Part(code, slice(start, start + code.width))
            start += code.width

    def encode(self, columns: Sequence[Column], n_rows: int) -> Floats:
        """(n_rows, width). Columns are matched by name, and one that is absent is blank."""
        named = by_name(columns)
        encoded = np.full((n_rows, self.width), np.nan, np.float32)
        for code, features in self.parts():
            if column := named.get(fold(code.name)):
                encoded[:, features] = code.encode(column)
        return encoded

    @property
    def dummies(self) -> Flags:
        """(width,): the features of which a row has exactly one."""
        single = [isinstance(code, CategoryCode) and not code.several for code in self.codes]
        return self._per_feature(single).astype(bool)

    def _per_feature(self, per_code: Sequence[float]) -> Floats:
        return np.array(per_code, np.float32).repeat([code.width for code in self.codes])

    def clipped(self, features: Floats) -> Floats:
        """Winsorised, since extreme values would draw units away from all the other rows."""
        limits = LIMIT * self._per_feature([code.weight for code in self.codes])
        return features.clip(-limits, limits)


def by_name(columns: Sequence[Column]) -> dict[str, Column]:
    return {fold(column.name): column for column in columns}


def code_for(column: Column, weight: float = 1, most_levels: int = MOST_LEVELS) -> Code | None:
    """None for a column that does not vary."""
    if column.values is None:
        return _category_code(column, weight, most_levels)
    values = column.values[~np.isnan(column.values)]
    if is_constant(values):
        return None
    if column.holds == "number" and ((values == 0) | (values == 1)).all():
        return NumberCode(kind="flag", name=column.name, weight=weight, scale=Scale(0, 1))
    if column.holds == "date":
        return NumberCode(
            kind="date", name=column.name, weight=weight, scale=fit_scale(values, log=False)
        )
    log = None if column.transform is None else column.transform == "log"
    return NumberCode(kind="number", name=column.name, weight=weight, scale=fit_scale(values, log))


def level_counts(column: Column) -> Indices:
    assert column.codes is not None
    if column.ticks is not None:
        return np.asarray(column.ticks.sum(axis=0))
    return np.bincount(column.codes + 1, minlength=len(column.levels) + 1)[1:]


def _category_code(column: Column, weight: float, most_levels: int) -> CategoryCode | None:
    assert column.codes is not None
    counts, n_rows = level_counts(column), int((column.codes >= 0).sum())
    if not ((counts > 0) & (counts < n_rows)).any():
        return None
    common = common_levels(counts, n_rows, most_levels)
    rare = np.setdiff1d(np.flatnonzero(counts), common)
    return CategoryCode(
        name=column.name,
        weight=weight,
        levels=[column.levels[level] for level in common],
        pooled=[_checksum(fold(column.levels[level])) for level in rare],
        # Several ticks in a cell weigh as much together as one level does.
        dummy=DUMMY * (n_rows / int(counts.sum())) ** 0.5,
        several=column.ticks is not None,
    )


def _checksum(folded: str) -> int:
    return zlib.crc32(folded.encode(errors="replace"))
