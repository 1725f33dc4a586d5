import importlib
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_wine
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from som_core import Lattice, fit
from som_sheets.estimator import SelfOrganizingMap

DATA = np.random.default_rng(0).random((120, 3))


def test_every_check_of_scikit_learn_passes_and_none_is_skipped(monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one check skips itself.
    results = estimator_checks.check_estimator(SelfOrganizingMap())
    assert {result["status"] for result in results} == {"passed"}
    assert "check_sample_weight_equivalence_on_dense_data" in {r["check_name"] for r in results}


@pytest.mark.filterwarnings("ignore:.*feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
def test_feature_names_follow_scikit_learns_rules(check):
    check("SelfOrganizingMap", SelfOrganizingMap())


@pytest.mark.parametrize(
    ("settings", "lattice"),
    [
        ({}, Lattice.rectangular(10, 10)),
        ({"size": (4, 5), "shape": "hexagonal", "torus": True}, Lattice.hexagonal(4, 5, True)),
        ({"size": 7, "shape": "line"}, Lattice.line(7)),
        ({"size": 7, "shape": "ring"}, Lattice.ring(7)),
        ({"size": 2, "shape": "sphere"}, Lattice.sphere(2)),
        ({"size": (2, 3, 4), "shape": "block"}, Lattice.block(2, 3, 4)),
    ],
)
def test_every_shape_gives_the_engines_map(settings, lattice):
    model = SelfOrganizingMap(**settings, start="random", epochs=3, random_state=5).fit(DATA)
    som = fit(DATA, lattice, start="random", epochs=3, seed=5)
    distances = pairwise_distances(DATA, som.codebook)
    assert (model.cluster_centers_ == som.codebook).all()
    assert np.allclose(model.transform(DATA), distances)
    assert (model.predict(DATA) == distances.argmin(axis=1)).all()
    assert (model.fit_predict(DATA) == distances.argmin(axis=1)).all()
    assert model.score(DATA) == pytest.approx(-distances.min(axis=1).mean())


def test_a_pipeline_with_a_grid_search_classifies_wine():
    pipeline = make_pipeline(StandardScaler(), SelfOrganizingMap(), RidgeClassifier())
    search = GridSearchCV(pipeline, {"selforganizingmap__size": [(1, 1), (4, 4)]}, cv=3)
    search.fit(*load_wine(return_X_y=True, as_frame=True))
    assert search.best_params_ == {"selforganizingmap__size": (4, 4)}
    assert search.best_score_ > 0.9


def test_null_in_a_frame_is_a_missing_value():
    table = {"a": [1, None, 3, 4], "b": [0.5, 1.5, None, 9]}
    expected = SelfOrganizingMap().fit_predict(np.array(list(table.values()), float).T)
    for frame in (pd.DataFrame(table).convert_dtypes(), pl.DataFrame(table)):
        assert (SelfOrganizingMap().fit_predict(frame) == expected).all()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"shape": "square"}, "shape must be one of"),
        ({"size": 10}, r"like \(10, 10\)"),
        ({"size": (0, 3)}, "rows must be a whole number"),
        ({"shape": "sphere", "torus": True}, "cannot be a torus"),
    ],
)
def test_bad_settings_are_refused_by_fit(settings, words):
    with pytest.raises(ValueError, match=words):
        SelfOrganizingMap(**settings).fit(DATA)


def test_without_scikit_learn_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "som_sheets.estimator")
    with pytest.raises(ImportError, match="pip install scikit-learn"):
        importlib.import_module("som_sheets.estimator")
