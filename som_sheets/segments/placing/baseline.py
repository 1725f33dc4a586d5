"""The little that is saved of the mapped rows, to tell later whether others resemble them."""

import zlib
from collections.abc import Iterable
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from som_core.arrays import Flags, Floats, Indices
from som_sheets.saved import Array
from som_sheets.schemas import Message
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import Encoding, NumberCode
from som_sheets.segments.rows import labels
from som_sheets.tables.values.keys import keys_of

_DECILES = np.arange(1, 10) / 10
_MOST_ROWS, _MOST_CELLS = 5000, 2_000_000  # of a sample
_CHECKED_ROWS, _CHECKED_LABELS = 32, 8


class Tally(Message):
    """Some rows, counted. Numbers, with dates and flags, are in the encoding's order."""

    rows: int = Field(gt=0)
    known: Array  # (n_codes,) the rows that have a value
    cuts: Array  # (n_numbers, 9) as features
    up_to: Array  # (n_numbers, 9) the rows at or below each cut
    medians: Array  # (n_numbers,)
    means: Array  # (n_features,)

    @classmethod
    def of(cls, features: Floats, encoding: Encoding, cuts: Floats | None = None) -> "Tally":
        """Without `cuts`, at the rows' own deciles."""
        is_known = ~np.isnan(features)
        known, numbers = is_known.sum(axis=0), np.sort(features[:, _numbers(encoding)], axis=0)
        cuts = _deciles(numbers) if cuts is None else cuts
        up_to = np.array([(numbers <= cut).sum(axis=0) for cut in cuts.T], np.int32).T
        sums = encoding.clipped(features).sum(axis=0, where=is_known, dtype=float)
        starts = [part.features.start for part in encoding.parts()]
        means = (sums / np.maximum(known, 1)).astype(np.float32)
        medians, known = _quantiles(numbers, np.array([0.5]))[:, 0], known[starts].astype(np.int32)
        return cls(
            rows=len(features), known=known, cuts=cuts, up_to=up_to, medians=medians, means=means
        )


class Baseline(Message):
    tally: Tally  # of a sample
    rows: int = Field(gt=0)
    unusual: int = Field(ge=0)
    # One byte of a few rows' labels: enough to see that one column of Rows was sorted alone.
    checked_rows: list[int]
    label_checks: dict[str, list[int]]

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        sizes = {len(self.checked_rows), *map(len, self.label_checks.values())}
        if len(sizes) > 1:
            raise ValueError("the parts of the baseline do not fit together")
        return self

    def suits(self, encoding: Encoding) -> bool:
        tally, cuts = self.tally, (len(_numbers(encoding)), len(_DECILES))
        arrays = tally.known, tally.cuts, tally.up_to, tally.medians, tally.means
        shapes = [(len(encoding.codes),), cuts, cuts, cuts[:1], (encoding.width,)]
        return [each.shape for each in arrays] == shapes

    @classmethod
    def of(cls, encoded: EncodedTable, is_unusual: Flags) -> "Baseline":
        table = encoded.table
        checked = np.unique(np.linspace(0, len(is_unusual) - 1, _CHECKED_ROWS).astype(np.intp))
        return cls(
            tally=Tally.of(sample(encoded.features), encoded.encoding),
            rows=len(is_unusual),
            unusual=int(is_unusual.sum()),
            checked_rows=table.source_rows[checked].tolist(),
            label_checks={
                column.name: checks_of(column.cells[at] for at in checked.tolist())
                for column in labels(table)[:_CHECKED_LABELS]
            },
        )


def checks_of(cells: Iterable[object]) -> list[int]:
    return [zlib.crc32(key.encode(errors="replace")) & 0xFF for key in keys_of(cells)]


def sample(features: Floats) -> Floats:
    """At random, since every nth row may follow a pattern of the table."""
    size = min(_MOST_ROWS, max(_MOST_ROWS // 10, _MOST_CELLS // features.shape[1]))
    if len(features) <= size:
        return features
    return features[np.random.default_rng(0).choice(len(features), size, replace=False)]


def _numbers(encoding: Encoding) -> Indices:
    starts = [at.start for code, at in encoding.parts() if isinstance(code, NumberCode)]
    return np.array(starts, np.intp)


def _deciles(ordered: Floats) -> Floats:
    """None is the largest value, so that its rows are a bin of their own, as a flag's 1 is."""
    top = _quantiles(ordered, np.ones(1))
    second = ordered.max(axis=0, where=ordered < top.T, initial=-np.inf)[:, None]
    return np.minimum(_quantiles(ordered, _DECILES), np.where(np.isinf(second), top, second))


def _quantiles(ordered: Floats, shares: Floats) -> Floats:
    """(n_columns, n_shares), of columns that are sorted with their blanks last."""
    last = np.maximum((~np.isnan(ordered)).sum(axis=0) - 1, 0)
    return np.take_along_axis(ordered.T, np.outer(last, shares).round().astype(np.intp), axis=1)
