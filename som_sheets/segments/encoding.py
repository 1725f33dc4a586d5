"""From a table's columns to the numbers that a map is trained on. Saved with the map."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator

from som_core.arrays import Flags, Floats, Indices
from som_core.features import DUMMY, LIMIT, Scale, common_levels, fit_scale, is_constant
from som_core.segments.scores import cross_table
from som_sheets.schemas import Message
from som_sheets.tables.model import Column
from som_sheets.tables.words import fold, tidy

MOST_LEVELS = 30
_MOST_NUMBERS = 25_000_000  # rows × features; past it, more levels are pooled
_DOUBLED_ROWS = 2000  # The engine keeps copies of this many rows in double precision.
_FEWEST_RANKS = 3  # Two levels are as far apart in either order.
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
    """Each level has a slot, which rare levels share. Each slot has a dummy.

    Ordered answers have thermometer coding in place of dummies: one feature for each rank but the
    lowest, which is on from that rank upwards. An answer off the scale, such as "Don't know",
    has them all half on, so it is equally far from every rank, and has a dummy of its own.
    """

    kind: Literal["category"] = "category"
    name: str
    weight: Weight
    levels: list[str] = Field(min_length=1)  # those on a scale in order, then the commonest first
    pooled: list[int]  # checksums: enough to tell a rare level from a new one
    dummy: float = Field(gt=0, le=1)
    several: bool  # whether a row may have several levels
    ranks: list[int] = Field(default_factory=list)  # of the levels on a scale; some may share one
    step: float = Field(1, gt=0, le=1)  # the distance between neighbouring ranks
    keeps_case: bool = False

    @model_validator(mode="after")
    def _ranks_rise_by_one(self) -> Self:
        rises = {after - before for before, after in pairwise(self.ranks)}
        fits = not self.several and len(self.ranks) <= len(self.levels)
        if self.ranks and not (fits and self.ranks[0] == 0 and {1} <= rises <= {0, 1}):
            raise ValueError("the ranks do not make a scale")
        return self

    @property
    def n_ranks(self) -> int:
        return self.ranks[-1] + 1 if self.ranks else 0

    @property
    def n_slots(self) -> int:
        return self.n_ranks + len(self.levels) - len(self.ranks) + bool(self.pooled)

    @property
    def width(self) -> int:
        return self.n_slots - bool(self.ranks)

    @property
    def transform(self) -> str:
        return "ordered" if self.ranks else "dummies"

    @property
    def names(self) -> list[str]:
        """Of the slots."""
        names = []
        for _, pairs in groupby(zip(self.ranks, self.levels, strict=False), itemgetter(0)):
            first, *others = (level for _, level in pairs)
            names.append(f"{first} to {others[-1]}" if others else first)
        names += self.levels[len(self.ranks) :]
        if self.pooled:
            names.append("Rare values" if fold(_POOL) in map(fold, names) else _POOL)
        return names

    def slots(self, column: Column) -> Indices:
        """The slot of each of the column's levels, or -1 for one that is new."""
        key = tidy if self.keeps_case else fold
        own = [*self.ranks, *range(self.n_ranks, self.n_slots)]
        known = dict(zip(map(key, self.levels), own, strict=False))
        pool = dict.fromkeys(self.pooled, self.n_slots - 1)
        keys = map(key, column.levels)
        return np.array([known.get(k, pool.get(_checksum(k), -1)) for k in keys], np.intp)

    def encode(self, column: Column) -> Floats:
        """A row with no known level is blank."""
        if column.ticks is not None and not self.ranks:
            ticks, size = self._ticks(column), np.float32(self.weight * self.dummy)
            return np.where(ticks.any(axis=1, keepdims=True), size * ticks, np.nan)
        per_slot = self.dummy * np.eye(self.n_slots + 1, self.width, -bool(self.ranks))
        if n := self.n_ranks:
            per_slot[:n, : n - 1] = self.step * np.tri(n, n - 1, -1)
            per_slot[n:, : n - 1] = self.step / 2
        per_slot[-1] = np.nan
        return (self.weight * per_slot).astype(np.float32).take(self._row_slots(column), axis=0)

    def decode(self, features: Floats) -> Floats:
        """(..., width) to each slot's share, (..., n_slots)."""
        split = max(0, self.n_ranks - 1)
        shares = features[..., split:] / (self.weight * self.dummy)
        if self.ranks:
            off_scale = shares.sum(axis=-1, keepdims=True)
            at_least = features[..., :split] / (self.weight * self.step) - off_scale / 2
            on_scale = -np.diff(at_least, prepend=1 - off_scale, append=0)
            shares = np.concatenate([on_scale, shares], axis=-1)
        return shares.clip(0, 1)

    def count_slots(self, column: Column, groups: Indices, count: int) -> tuple[Indices, Indices]:
        """Each group's rows in each slot, (count, n_slots), and in any slot, (count,)."""
        if column.ticks is not None:
            ticks = self._ticks(column)
            rows, slots = ticks.nonzero()
            sizes = np.bincount(groups[ticks.any(axis=1)], minlength=count)
            return cross_table(groups[rows], slots, (count, self.n_slots)), sizes
        counts = cross_table(groups, self._row_slots(column) + 1, (count, self.n_slots + 1))[:, 1:]
        return counts, counts.sum(axis=1)

    def _row_slots(self, column: Column) -> Indices:
        assert column.codes is not None
        return np.append(self.slots(column), -1)[column.codes]

    def _ticks(self, column: Column) -> Flags:
        assert column.ticks is not None
        ticks, slots = column.ticks, self.slots(column)
        return np.column_stack([ticks[:, slots == s].any(axis=1) for s in range(self.n_slots)])


Code = NumberCode | CategoryCode


class Part(NamedTuple):
    code: Code
    features: slice


class Encoding(Message):
    codes: list[Annotated[Code, Field(discriminator="kind")]]
    related: list[list[str]] = Field(default_factory=list)  # columns weighted to count as one

    @classmethod
    def of(cls, columns: Sequence[Column], n_rows: int) -> "Encoding":
        trained = [column for column in columns if column.trained and column.weight > 0]
        cells = max(n_rows, 2 * min(n_rows, _DOUBLED_ROWS)) * len(trained)
        most = min(MOST_LEVELS, max(2, _MOST_NUMBERS // max(1, cells)))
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
        """(width,): the features that never change alone. Thermometer features otherwise do."""
        single = [
            isinstance(code, CategoryCode) and not code.several and code.n_slots > code.n_ranks
            for code in self.codes
        ]
        return self._per_feature(single).astype(bool)

    def _per_feature(self, per_code: Sequence[float]) -> Floats:
        return np.array(per_code, np.float32).repeat([code.width for code in self.codes])

    @property
    def limits(self) -> Floats:
        return LIMIT * self._per_feature([code.weight for code in self.codes])

    def clipped(self, features: Floats) -> Floats:
        """Winsorised, since extreme values would draw units away from all the other rows."""
        return features.clip(-self.limits, self.limits)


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
    common = common_levels(counts, n_rows, most_levels).tolist()
    ranks, step = [], 1.0
    if column.ordered >= _FEWEST_RANKS and column.ticks is None:
        # A rare answer stays on its scale, beside its neighbours.
        off_scale = [level for level in common if level >= column.ordered]
        common = [*range(column.ordered), *off_scale]
        n_ranks = min(column.ordered, max(_FEWEST_RANKS, most_levels))
        ranks = [level * n_ranks // column.ordered for level in range(column.ordered)]
        step = _thermometer_step(np.bincount(ranks, counts[: column.ordered]))
    rare = np.setdiff1d(np.flatnonzero(counts), common)
    keeps_case = len(set(map(fold, column.levels))) < len(column.levels)
    key = tidy if keeps_case else fold
    return CategoryCode(
        name=column.name,
        weight=weight,
        levels=[column.levels[level] for level in common],
        pooled=[_checksum(key(column.levels[level])) for level in rare],
        # Several ticks in a cell weigh as much together as one level does.
        dummy=DUMMY * (n_rows / int(counts.sum())) ** 0.5,
        several=column.ticks is not None,
        ranks=ranks,
        step=step,
        keeps_case=keeps_case,
    )


def _thermometer_step(counts: NDArray[Any]) -> float:
    """The step at which the ranks have the total variance that their dummies would have."""
    shares = counts / counts.sum()
    up_to = shares.cumsum()[:-1]
    of_dummies, of_steps = DUMMY**2 * shares @ (1 - shares), up_to @ (1 - up_to)
    return min(1.0, float(of_dummies / of_steps) ** 0.5) if shares.max() < 1 else 1.0


def _checksum(key: str) -> int:
    return zlib.crc32(key.encode(errors="replace"))
