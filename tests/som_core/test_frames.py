import re
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from som_core import SOM, Lattice, default_size, fit, fit_stages, recipes, train_online
from tests.som_core.maps import cloud

MAP = Lattice.rectangular(4, 5)
DATA = cloud(200) * [1, 5, 25]
both_libraries = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame], ids=["pd", "pl"])


def columns(array, order="abc"):
    return {name: array[:, "abc".index(name)] for name in order}


@both_libraries
@pytest.mark.parametrize("other", [pd.DataFrame, pl.DataFrame])
def test_reordered_columns_give_the_results_of_the_array(frame, other):
    plain, som = fit(DATA, MAP), fit(frame(columns(DATA)), MAP)
    reordered = other(columns(DATA, "cab"))
    assert (som.feature_names, plain.feature_names) == (("a", "b", "c"), None)
    assert (som.codebook == plain.codebook).all()
    for measure in ("winners", "hits", "distances", "quantization_error", "topographic_error"):
        assert np.array_equal(getattr(som, measure)(reordered), getattr(plain, measure)(DATA))
    assert (som.winners(DATA) == plain.winners(frame(columns(DATA)))).all()
    assert default_size(reordered) == default_size(DATA)


@both_libraries
def test_stages_starts_and_restored_maps_match_by_name_too(frame):
    data, start = frame(columns(DATA)), cloud(20, seed=1)
    *_, som = fit_stages(data, MAP, start=frame(columns(start, "bca")))
    assert (som.codebook == fit(DATA, MAP, start=start).codebook).all()
    restored = SOM(som.codebook, MAP, ["a", "b", "c"]), SOM(frame(columns(som.codebook)), MAP)
    for each in (som, *restored):
        assert (each.winners(frame(columns(DATA, "cba"))) == som.winners(DATA)).all()


@both_libraries
def test_online_samples_are_matched_to_a_codebook_with_names(frame):
    start, recipe = cloud(20, seed=1), recipes.smooth(MAP)
    named = train_online(frame(columns(start)), frame(columns(DATA, "cab")), MAP, recipe)
    assert (named.codebook == train_online(start, DATA, MAP, recipe).codebook).all()


def test_numbers_as_names_are_names_too():
    som = fit(pd.DataFrame(DATA), MAP)
    assert (som.winners(pd.DataFrame(DATA)[[2, 0, 1]]) == som.winners(DATA)).all()


NULLABLE = {
    "count": [1, None, 3, 4],
    "flag": [True, False, None, True],
    "amount": [0.5, 1.5, 2.5, None],
    "price": [None, Decimal("1.5"), Decimal(2), Decimal(7)],
}


@pytest.mark.parametrize(
    "table",
    [
        pl.DataFrame(NULLABLE),
        pd.DataFrame(NULLABLE).convert_dtypes(),
        pd.DataFrame(NULLABLE).convert_dtypes().astype(object),
        pd.DataFrame(NULLABLE).convert_dtypes().to_numpy(),
    ],
    ids=["polars", "pandas", "objects", "array of objects"],
)
def test_null_is_a_missing_value(table):
    plain = np.array(list(NULLABLE.values()), float).T
    assert (fit(table, MAP).codebook == fit(plain, MAP).codebook).all()


@both_libraries
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"b": None}, "in any order. Missing: 'b'."),
        ({"id": [1, 2]}, "in any order. Unknown: 'id'."),
        ({"a": None, "A": [1, 2]}, "Missing: 'a'. Unknown: 'A'."),
        ({f"x{n}": [1, 2] for n in range(9)}, "'x4' and 4 more."),
        ({"b": ["private", "text"]}, "The column 'b' of data must hold only numbers."),
        ({"b": [date(2024, 1, 1)] * 2}, "The column 'b' of data must hold only numbers."),
        ({"b": [[1, 2], [3, 4]]}, "The column 'b' of data must hold"),
        ({"c": [1.0, np.inf]}, "data[1, 'c'] is infinite"),
    ],
)
def test_a_wrong_column_is_refused_by_name(frame, change, words):
    table = {k: v for k, v in (columns(DATA[:2], "cab") | change).items() if v is not None}
    with pytest.raises(ValueError, match=re.escape(words)) as refusal:
        SOM(cloud(20), MAP, ("a", "b", "c")).winners(frame(table))
    assert "private" not in str(refusal.value)


def test_names_must_be_distinct_and_as_many_as_the_features():
    with pytest.raises(ValueError, match="Repeated: 'a'"):
        fit(pd.DataFrame(DATA, columns=["a", "b", "a"]))
    with pytest.raises(ValueError, match="must have 2 columns"):
        SOM(cloud(20), MAP, ("a", "b"))
