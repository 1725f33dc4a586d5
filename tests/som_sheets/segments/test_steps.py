"""Encode, fit, group and describe, one at a time."""

import numpy as np
import pytest

import som_core
from som_sheets.segments import wording
from som_sheets.segments.analyze import analyze
from som_sheets.segments.describe import describe
from som_sheets.segments.encode import encode, encode_with
from som_sheets.segments.fit import fit, fitted_with
from som_sheets.segments.group import group
from som_sheets.segments.options import SegmentOptions
from som_sheets.segments.result import Decision, DecisionCode
from tests.som_sheets.segments import tables


@pytest.fixture
def table(service, drawn):
    rows = tables.customers(200)
    rows[5][1], rows[6][2] = None, 900
    tables.analyze(service, rows, overlay=["Left"])
    return drawn[0].table


def outcome(analysis, model):
    return model.model_dump(), analysis.segments, analysis.decisions, analysis.unusual_rows


def test_a_map_is_regrouped_and_described_without_training(table, monkeypatch):
    choices = [(None, "k-means"), (5, "k-means"), (3, "ward"), (None, "k-means")]
    whole = [analyze(table, SegmentOptions(segments=n, method=how)) for n, how in choices]
    fitted = fit(encode(table), SegmentOptions(), seed=0)
    monkeypatch.delattr(som_core, "fit")
    for choice, expected in zip(choices, whole, strict=True):
        assert outcome(*describe(fitted, group(fitted, *choice))) == outcome(*expected)
    assert [len(analysis.segments) for analysis, _ in whole[1:3]] == [5, 3]


def test_a_saved_model_is_regrouped_with_its_table(table, monkeypatch):
    _, model = analyze(table, SegmentOptions())
    expected = analyze(table, SegmentOptions(segments=4))
    monkeypatch.delattr(som_core, "fit")
    fitted = fitted_with(model, encode_with(model.encoding, table), seed=0)
    assert outcome(*describe(fitted, group(fitted, 4))) == outcome(*expected)


def test_decisions_are_values(table):
    analysis, _ = analyze(table, SegmentOptions(segments=4, method="ward"))
    assert Decision("blanks", count=1) in analysis.decisions
    assert analysis.decisions[-2:] == [Decision("ward", count=4), Decision("count_asked", asked=4)]


def test_every_decision_has_a_sentence_in_which_braces_stay_text():
    codes = [code for part in DecisionCode.__args__ for code in part.__args__]
    texts = wording.sentences(Decision(code, ["{a}"], 2, "{b}", [0.5], 3) for code in codes)
    assert len(set(texts)) == len(codes)
    assert "Weights: {a} × 0.5." in texts


def test_the_default_map_shrinks_to_what_can_be_saved(service, drawn, monkeypatch):
    monkeypatch.setattr("som_sheets.segments.fit._MOST_WEIGHTS", 600)
    source = tables.add(service, np.random.default_rng(0).normal(size=(200, 30)))
    service.run("analyze", **source)
    assert 12 <= len(drawn[0].hits) <= 20
    assert service.refusal("analyze", **source, rows=5)["code"] == "map_too_large"
