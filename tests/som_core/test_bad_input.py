import re

import numpy as np
import pytest

from som_core import SOM, Lattice, fit, fit_stages
from tests.som_core.maps import cloud

pytestmark = pytest.mark.filterwarnings("error")


def spoilt(place, value, n_rows=40_000):
    data = cloud(n_rows)
    data[place] = value
    return data


BAD_DATA = {
    "data[39000, 1] is infinite": spoilt((39_000, 1), -np.inf),
    "data[5, 2] is infinite or beyond": spoilt((5, 2), 1e200),
    "data[20001] has only missing values": spoilt(20_001, np.nan),
    "reshape(-1, 1) for one column": np.arange(3.0),
    "at least one column": np.empty((4, 0)),
    "only numbers": [["private", "1", "2"], ["3", "4", "5"]],
    "rows of equal length": [[1, 2, 3], [4]],
    "must hold only": cloud(5) * 1j,
}


@pytest.mark.parametrize("words", BAD_DATA)
@pytest.mark.parametrize(
    "use", [fit, SOM(cloud(4), Lattice.line(4)).winners], ids=["fit", "winners"]
)
def test_bad_data_is_refused_by_cause_and_place(use, words):
    with pytest.raises(ValueError, match=re.escape(words)) as refusal:
        use(BAD_DATA[words])
    assert "private" not in str(refusal.value)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"data": np.empty((0, 3))}, "at least 2 rows"),
        ({"data": cloud(1)}, "at least 2 rows"),
        ({"data": spoilt(np.s_[:, 1], np.nan, 4)}, "data[:, 1] has only missing"),
        ({"lattice": (3, 3)}, "must be a Lattice"),
        ({"weights": [1, 2]}, "each of 4 rows"),
        ({"weights": [1, 2, -1, 1]}, "weights[2]"),
        ({"weights": [1, np.nan, 1, 1]}, "weights[1]"),
        ({"weights": [0, 0, 0, 0]}, "All weights are zero"),
        ({"epochs": 0}, "epochs must be a whole number"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"start": "linear"}, "'pca', 'sample', 'random'"),
        ({"start": cloud(5)}, "one row for each of 4 units"),
        ({"start": spoilt((1, 2), np.nan, 4)}, "start[1, 2]"),
        ({"method": "fast"}, "'batch', 'online'"),
        ({"radius": 0}, "radius must be a number"),
        ({"radius": 1, "final_radius": 2}, "must not be larger"),
    ],
)
def test_bad_arguments_are_refused_before_the_first_stage(arguments, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        fit_stages(**{"data": cloud(4), "lattice": Lattice.line(4)} | arguments)


def test_rows_must_have_the_maps_columns():
    with pytest.raises(ValueError, match="must have 3 columns, not 2"):
        SOM(cloud(4), Lattice.line(4)).match(cloud(5, 2))


def test_none_and_masks_are_missing_values():
    data = spoilt((1, 2), np.nan, 20)
    masked = np.ma.masked_equal(np.nan_to_num(data, nan=-999), -999)
    for other in (masked, np.where(np.isnan(data), None, data).tolist()):
        assert (fit(other).codebook == fit(data).codebook).all()
