"""Ordered answers, and levels that differ only in case."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

from som_sheets.segments.encoding import code_for
from som_sheets.tables.model import Column
from tests.som_sheets.segments.report.reader import Report
from tests.som_sheets.segments.tables import add, agreement, analyze, listed

OFTEN = ["Never", "Rarely", "Sometimes", "Often", "Always"]
SIZES = st.lists(st.integers(1, 300), min_size=3, max_size=12)


def answers(sizes, ordered):
    codes = np.repeat(np.arange(len(sizes)), sizes)
    levels = [f"answer {at}" for at in range(len(sizes))]
    return Column("Q", "A", "category", "", "category", True, None, codes, levels, ordered=ordered)


def squared_distances(column, code):
    """Between the levels."""
    firsts = np.unique(column.codes, return_index=True)[1]
    return squareform(pdist(code.encode(column)[firsts], "sqeuclidean"))


@given(SIZES)
def test_answers_lie_apart_by_their_steps_and_weigh_as_one_category(sizes):
    column = answers(sizes, len(sizes))
    code, steps = code_for(column), np.arange(len(sizes))
    apart = squared_distances(column, code)
    assert apart == pytest.approx(apart[0, 1] * abs(steps[:, None] - steps), abs=1e-5)
    dummies = np.eye(len(sizes))[column.codes] * 0.5**0.5
    assert code.encode(column).var(0, float).sum() == pytest.approx(dummies.var(0).sum(), 1e-4)


@given(SIZES, st.lists(st.integers(50, 99), min_size=1, max_size=2))
def test_an_answer_off_the_scale_leans_to_neither_end(on_scale, off_scale):
    column = answers(on_scale + off_scale, len(on_scale))
    apart = squared_distances(column, code_for(column))[len(on_scale) :, : len(on_scale)]
    assert np.ptp(apart) < 1e-5
    assert apart.min() > 0.5


@given(SIZES, st.lists(st.integers(50, 99), max_size=2), st.floats(0.1, 9))
def test_the_mean_of_some_rows_decodes_to_their_shares(on_scale, off_scale, weight):
    sizes = np.array(on_scale + off_scale)
    column = answers(sizes, len(on_scale))
    code = code_for(column, weight)
    decoded = code.decode(code.encode(column).mean(axis=0, dtype=float))
    shares = dict(zip(column.levels, sizes / sizes.sum(), strict=True))
    assert dict(zip(code.names, decoded, strict=True)) == pytest.approx(shares, abs=1e-5)
    assert code.names[: len(on_scale)] == column.levels[: len(on_scale)]


def test_in_a_very_large_table_neighbouring_answers_share_a_rank():
    column = answers([10] * 7, 7)
    code = code_for(column, most_levels=4)
    assert code.names == [f"answer {n} to answer {n + 1}" for n in (0, 2, 4)] + ["answer 6"]
    assert (np.diff(squared_distances(column, code)[0]) >= 0).all()


def survey(means, n_rows=300):
    rng = np.random.default_rng(0)
    groups = np.arange(n_rows) % len(means)
    ranks = (np.array(means)[groups] + rng.normal(0, 0.8, (n_rows, 4))).round().clip(0, 4)
    rows = np.array(OFTEN)[ranks.astype(int)].tolist()
    return [["Cooks", "Bakes", "Jogs", "Swims"], *rows], groups


def test_a_survey_is_mapped_named_and_shown_in_its_order(service, drawn):
    rows, groups = survey([[3, 3, 1, 1], [1, 1, 3, 3]])
    rows[1][0] = "Don't know"
    reply = analyze(service, rows, segments=2)
    assert agreement(service, reply, groups) > 0.9
    assert {each["transform"] for each in reply["table"]["columns"]} == {"ordered"}
    assert [plane.levels[:5] for plane in drawn[0].planes] == [OFTEN] * 4
    assert all(" or " in each["name"] for each in reply["segments"])
    report = Report(service.book.tab("Segments Maps"))
    assert "the average answer" in report.words
    assert listed(service, service.run("place", **add(service, rows))) == listed(service, reply)


def test_the_steps_of_a_scale_are_no_clusters(service):
    assert analyze(service, survey([[2, 2, 2, 2]], 600)[0])["clusters"] == "none"


def test_levels_that_differ_only_in_case_stay_apart(service, drawn):
    kinds, rng = ["AA", "Aa", "aa"], np.random.default_rng(0)
    rows = [
        ["Genotype", "Height"],
        *([kinds[n % 3], n % 3 + rng.normal(0, 0.05)] for n in range(90)),
    ]
    reply = analyze(service, rows, segments=3)
    assert drawn[0].planes[0].overall.tolist() == pytest.approx([1 / 3] * 3)
    segments = listed(service, reply)["Segment"]
    for kind, segment in zip(kinds, segments, strict=False):
        placed = service.run("place", **add(service, [rows[0], [kind, None], [kind, None]]))
        assert listed(service, placed)["Segment"] == [segment] * 2
    unseen = service.run("place", **add(service, [rows[0], ["aA", 1.0], ["AA", 0.0]]))
    assert "in 1 row: aA" in " ".join(unseen["notices"])
