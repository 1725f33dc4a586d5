"""The saved effects of the columns on an outcome, and what they say about rows."""

from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np
from pydantic import Field, FiniteFloat, field_validator, model_validator

from som_core.arrays import Floats, Indices
from som_core.outcomes.calibration import BentLine
from som_core.outcomes.crossfit import FoldFit, effects, mean_effects
from som_core.outcomes.folds import Hashes, folds_of
from som_core.outcomes.links import Link, expected, stabilised
from som_core.outcomes.terms import Factor
from som_sheets.saved import Array
from som_sheets.schemas import Message
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import Encoding, NumberCode
from som_sheets.segments.outcome.merit import Later
from som_sheets.segments.outcome.sources import Source, coded_columns, hashes_of

Range = tuple[FiniteFloat, FiniteFloat]


class Effects(Message):
    """One fit for each fold. A row is scored by the fit that was made without its fold."""

    sources: list[Source]
    intercepts: list[FiniteFloat] = Field(min_length=2)  # by fold
    terms: Array  # (n_terms, 3): the fold, a source, and a second source or -1
    tables: Array  # (n_terms, 2, n_nodes): those sources' factors
    common: Array  # hashes of values that many rows share
    fold_codes: list[int] = Field(default_factory=list)  # the columns that are hashed, if not all

    @classmethod
    def of(
        cls, fits: list[FoldFit], sources: list[Source], common: Hashes, fold_codes: list[int]
    ) -> "Effects":
        listed = [(fold, term) for fold, fit in enumerate(fits) for term in fit.terms]
        used = sorted({factor.source for _, term in listed for factor in term})
        width = max((len(factor.table) for _, term in listed for factor in term), default=0)
        terms = np.full((len(listed), 3), -1, np.int32)
        tables = np.zeros((len(listed), 2, width), np.float32)
        for at, (fold, term) in enumerate(listed):
            terms[at, : 1 + len(term)] = fold, *(used.index(factor.source) for factor in term)
            for side, factor in enumerate(term):
                tables[at, side, : len(factor.table)] = factor.table
        return cls(
            sources=[sources[at] for at in used],
            intercepts=[fit.intercept for fit in fits],
            terms=terms,
            tables=tables,
            common=common,
            fold_codes=fold_codes,
        )

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        terms, tables = self.terms, self.tables
        limits = len(self.intercepts), len(self.sources), len(self.sources)
        if not (
            (terms.dtype.kind, terms.shape[1:]) == ("i", (3,))
            and (tables.dtype.kind, tables.ndim, tables.shape[:2]) == ("f", 3, (len(terms), 2))
            and (self.common.dtype.name, self.common.ndim) == ("uint64", 1)
            and ((terms >= (0, 0, -1)) & (terms < limits)).all()
            and np.isfinite(tables).all()
        ):
            raise ValueError("the parts of the effects do not fit together")
        return self

    @property
    def codes(self) -> list[int]:
        """The columns that have an effect, as indices into the encoding's codes."""
        return sorted({source.code for source in self.sources})

    def suits(self, encoding: Encoding) -> bool:
        codes = encoding.codes
        return set(self.fold_codes) <= set(range(len(codes))) and all(
            source.code < len(codes)
            and source.n_nodes(codes[source.code]) <= self.tables.shape[2]
            and bool(source.knots) == isinstance(codes[source.code], NumberCode)
            for source in self.sources
        )

    def on(self, encoded: EncodedTable, hashes: Hashes | None = None) -> "RowEffects":
        """Rows of a common pattern are in every fold, and get the mean of all fits."""
        hashes = hashes_of(encoded, self.fold_codes) if hashes is None else hashes
        on_rows = self.by_folds(encoded, hashes)
        if len(rows := np.flatnonzero(np.isin(hashes, self.common))):
            _, firsts, patterns = np.unique(hashes[rows], return_index=True, return_inverse=True)
            positions = self._positions(encoded, rows[firsts])
            means = mean_effects(self._fits(), positions, len(firsts), self._owners)
            on_rows.by_column[:, rows], on_rows.sums[rows] = (each[..., patterns] for each in means)
        return on_rows

    def by_folds(self, encoded: EncodedTable, keys: Hashes) -> "RowEffects":
        folds = folds_of(keys, len(self.intercepts))
        positions = self._positions(encoded, slice(None))
        return RowEffects(*effects(self._fits(), positions, folds, self._owners))

    @property
    def _owners(self) -> Indices:
        return np.searchsorted(self.codes, [source.code for source in self.sources])

    def _positions(self, encoded: EncodedTable, rows: Indices | slice) -> list[Floats]:
        pairs, n_rows = coded_columns(encoded), len(encoded.features)
        return [each.input(*pairs[each.code], n_rows, rows).positions for each in self.sources]

    def _fits(self) -> list[FoldFit]:
        by_fold: list[list[tuple[Factor, ...]]] = [[] for _ in self.intercepts]
        for (fold, *sources), tables in zip(self.terms.tolist(), self.tables, strict=True):
            factors = map(Factor, sources, tables)
            by_fold[fold].append(tuple(factor for factor in factors if factor.source >= 0))
        return list(map(FoldFit, self.intercepts, by_fold))


@dataclass(frozen=True)
class RowEffects:
    by_column: Floats  # (n_columns, n_rows), for `Effects.codes`
    sums: Floats  # (n_rows,); equal rows have equal sums, and so share a unit


class Calibration(Message):
    """From a sum of effects to the outcome in its own units."""

    link: Link
    line: BentLine
    unit: FiniteFloat
    origin: FiniteFloat
    limits: Range  # of the outcomes that were seen, but for extreme ones

    @field_validator("line")
    @classmethod
    def _is_finite(cls, line: BentLine) -> BentLine:
        if not np.isfinite(astuple(line)).all():
            raise ValueError("the calibration is out of range")
        return line

    def predicted(self, sums: Floats) -> Floats:
        scaled = expected(self.link, self.line.at(sums))
        return (self.origin + self.unit * scaled).clip(*self.limits)

    def with_the_mean(self, sums: Floats, outcome: Floats, weights: Floats | None = None) -> Self:
        """A number's predictions add up to its total."""
        if self.link == "logit":
            return self
        values = self.predicted(sums), outcome.clip(*self.limits)
        predicted, mean = (np.average(each, weights=weights) for each in values)
        change = np.log(mean / predicted) if self.link == "log" else (mean - predicted) / self.unit
        line = replace(self.line, height=self.line.height + float(change))
        return self.model_copy(update={"line": line})


class Axes(Message):
    """The space of a guided map: the largest effects, and the sum of all."""

    columns: list[int]  # indices into `RowEffects.by_column`
    scales: list[FiniteFloat]
    link: Link
    sum_scale: FiniteFloat
    sum_limits: Range

    def coordinates(self, rows: RowEffects) -> Floats:
        reach = self.sum_limits[1] - self.sum_limits[0]
        scales = np.array(self.scales, np.float32)[:, None]
        own = scales * rows.by_column[self.columns].clip(-reach, reach)
        sums = self.sum_scale * stabilised(self.link, rows.sums.clip(*self.sum_limits))
        return np.column_stack([sums.astype(np.float32), *own])


class Guide(Message):
    effects: Effects
    calibration: Calibration
    axes: Axes | None  # None where the outcome is unpredictable, and the map an ordinary one
    codebook: Array | None = None  # (n_units, n_axes), once the map is trained
    later: Later | None = None  # where the newest rows are predicted worse than the folds suggest

    def suits(self, encoding: Encoding, n_units: int) -> bool:
        if not self.axes or self.codebook is None:
            return not self.axes and self.codebook is None and self.effects.suits(encoding)
        shape = n_units, 1 + len(self.axes.columns)
        return (
            self.effects.suits(encoding)
            and len(self.axes.scales) == len(self.axes.columns)
            and set(self.axes.columns) <= set(range(len(self.effects.codes)))
            and (self.codebook.dtype.kind, self.codebook.shape) == ("f", shape)
            and bool(np.isfinite(self.codebook).all())
        )
