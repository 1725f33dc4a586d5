from dataclasses import fields

import numpy as np
import pytest

from som_sheets.segments.revising.packing import packed, unpacked
from som_sheets.segments.revising.snapshot import _SavedColumn
from som_sheets.tables.model import Column


def column(rng, length):
    values = rng.normal(rng.choice([0, 50, -1e6]), 10.0 ** rng.integers(-4, 17), length)
    values = values.round(rng.integers(0, 12))
    for odd in rng.choice([np.nan, np.nan, 1e308, -1e308, 5e-324, 0.1 + 0.2, 2.0**53], 2):
        values[rng.random(length) < rng.choice([0, 0, 0, 0.001, 0.3, 1])] = odd
    return values


@pytest.mark.parametrize("length", [1, 3, 700, 5000])
def test_every_number_comes_back_as_it_was(length):
    rng = np.random.default_rng(length)
    columns = [column(rng, length) for _ in range(200)]
    columns += [np.resize([-1, top - 1], length) for top in (0, 254, 255, 256, 65535, 65536)]
    layouts, data = zip(*packed(columns), strict=True)
    found, rest = unpacked(layouts, memoryview(b"".join(data) + b"rest"), len(columns), length)
    assert np.array_equal(found, columns, equal_nan=True)
    assert rest == b"rest"


def test_everyday_numbers_take_few_bytes():
    at = np.arange(10_000)
    columns = [at * 0 + 1, at % 5, np.where(at % 9, at % 90, np.nan), at / 100, at * 37 / 100]
    assert [len(data) / len(at) for _, data in packed(columns)] == [0, 1, 1, 2, 3]


def test_a_snapshot_keeps_every_field_of_a_column():
    of_rows = {"values", "codes", "ticks", "cells"}
    assert {each.name for each in fields(Column)} - of_rows == _SavedColumn.model_fields.keys()
