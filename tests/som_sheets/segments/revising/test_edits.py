"""Edits on a result in memory."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

import som_core
from som_core.segments.bisecting import Units
from som_sheets import saved
from som_sheets.errors import RefusalError
from som_sheets.segments import wording
from som_sheets.segments.lists import rows_list
from som_sheets.segments.model import Model
from som_sheets.segments.place import place
from som_sheets.segments.placing.earlier import Earlier
from som_sheets.segments.report.scales import saved_colours, segment_colours
from som_sheets.segments.revising.edits import revised, steps, tree
from som_sheets.segments.revising.options import Edits
from tests.som_sheets.segments.revising.made import mapped, members, shoppers

FRAME = shoppers()


@pytest.fixture(scope="module")
def plain():
    return mapped(FRAME, overlay=["Left"], segments=5)


@pytest.fixture(scope="module", params=[{"overlay": ["Left"]}, {"outcome": "Left"}], ids=str)
def result(request):
    return mapped(FRAME, segments=5, **request.param)


def edit(result, **edits):
    return revised(*result, Edits(**edits), "Segments")


def rows(table, placement, model):
    return pd.DataFrame({it.header: it.cells for it in rows_list(table, placement, model).columns})


def test_steps_are_nested_and_are_what_a_count_gives(result, monkeypatch):
    monkeypatch.delattr(som_core, "fit")
    found, hits = steps(*result), result[0].hits
    assert list(found) == list(range(2, 13))
    for count, step in found.items():
        analysis, _ = edit(result, segments=count)
        assert np.array_equal(step.unit_segments, analysis.unit_segments)
        assert step.names == [each.name for each in analysis.segments]
        assert len(set(step.names)) == count
        sizes = np.bincount(step.unit_segments, hits)[1:]
        assert sizes.min() > 0
        assert (np.diff(sizes) <= 0).all()
        if count > 2:
            assert len(set(zip(step.unit_segments, found[count - 1].unit_segments))) == count  # noqa: B905


def test_the_steps_of_a_wide_table_have_the_names_that_are_saved():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(8, 120))[np.arange(80) % 8] + rng.normal(size=(80, 120))
    result = mapped(pd.DataFrame(values.round(2)).add_prefix("gene "), segments=2)
    assert steps(*result)[7].names == edit(result, segments=7)[1].segment_names


def test_a_walk_down_the_tree_splits_as_the_edit_does(result):
    analysis, children = result[0], tree(*result).children
    under = [{unit} for unit in range(len(analysis.hits))]
    for first, second in children:
        under.append(under[first] | under[second])
    assert sorted(children.ravel()) == list(range(len(under) - 1))
    for segment in analysis.segments:
        own = set(np.flatnonzero(analysis.unit_segments == segment.id))
        node, live = len(under) - 1, {unit for unit in own if analysis.hits[unit]}
        while whole := [it for it in children[node - len(analysis.hits)] if live <= under[it]]:
            node = whole[0]
        part = own & under[children[node - len(analysis.hits)][1]]
        after = edit(result, split=[segment.id])[0].unit_segments
        assert part == set(np.flatnonzero(after == after[min(part)]))


@pytest.mark.parametrize("seed", range(8))
def test_a_split_is_about_as_good_as_scikit_learn_finds(seed):
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(size=(120, 4)) * rng.uniform(1, 3, 4), rng.integers(0, 9, 120)
    units = Units(points, weights.astype(float))
    best = KMeans(2, n_init=10, random_state=0).fit(points, sample_weight=weights)
    total = weights @ ((points - np.average(points, axis=0, weights=weights)) ** 2).sum(axis=1)
    assert 0.95 < units.gain(*units.halves(np.arange(120))) / (total - best.inertia_) < 1.05


def test_placing_the_mapped_rows_gives_the_revised_ones(result):
    analysis, model = edit(edit(result, merge=[[1, 4]], split=[2], rename={"3": "=1+1"}), split=[1])
    stored = saved.from_cells(Model, dict(enumerate(saved.to_cells(model))), "")
    placed = place(analysis.table, stored, Earlier("", None))
    expected = rows(analysis.table, analysis.placement, model)
    assert rows(placed.table, placed.placement, stored).equals(expected)
    assert "=1+1" in set(expected["Segment name"])
    assert np.array_equal(analysis.placement.winners, result[0].placement.winners)


@pytest.mark.parametrize("seed", range(3))
def test_a_colour_follows_most_of_its_rows_and_no_neighbour_takes_it(plain, seed):
    rng, result = np.random.default_rng(seed), plain
    for _ in range(12):
        count = len(result[0].segments)
        pair = (rng.choice(count, 2, replace=False) + 1).tolist()
        options = [{"segments": min(count + 3, 30)}, {"split": [1]}, {"merge": [pair]}]
        after = edit(result, **options[rng.integers(3)])
        before, now = (np.array(segment_colours(it[0])) for it in (result, after))
        shared = pd.crosstab(result[0].placement.segments, after[0].placement.segments).to_numpy()
        ends = after[0].unit_segments[after[0].lattice.edges] - 1
        first, second = now[ends[ends[:, 0] != ends[:, 1]].T]
        assert (first != second).all()
        for new, own in enumerate(shared.T):
            rivals = np.r_[own, shared[own.argmax()]]
            is_heir = np.count_nonzero(rivals >= own.max()) == 2
            if is_heir and (rivals.sum() == 2 * own.max() or len(set(before)) == len(before)):
                assert now[new] == before[own.argmax()]
        assert saved_colours(after[1]) == now.tolist()
        result = after


def test_figures_are_renewed():
    analysis, _ = edit(mapped(FRAME, outcome="Left", segments=5), merge=[[2, 3]], split=[1])
    by_segment = FRAME.assign(Left=FRAME.Left == "yes").groupby(analysis.placement.segments)
    assert [each.rows for each in analysis.segments] == by_segment.size().tolist()
    assert analysis.outcome.per_segment == pytest.approx(by_segment.Left.mean())
    for plane in analysis.planes:
        assert plane.per_segment == pytest.approx(by_segment[plane.name].agg(plane.statistic))


def test_a_name_of_the_user_lasts_as_long_as_its_segment(plain):
    first = edit(plain, rename={"5": "  Mine \n alone "})
    assert members(first[0]).keys() == members(plain[0]).keys()
    assert first[1].segment_names == [*plain[1].segment_names[:4], "Mine alone"]
    second = edit(first, merge=[[1, 2]], rename={"2": "Both"})
    assert {"Mine alone", "Both"} <= set(second[1].segment_names)
    assert "Both" not in edit(second, split=[1])[1].segment_names
    assert "Mine alone" not in edit(first, names=[None] * 5)[1].segment_names


@pytest.mark.parametrize("seed", range(4))
def test_names_that_stay_are_true_and_others_change_only_for_a_reason(seed):
    values = np.random.default_rng(seed).normal(50, 10, (600, 2)).round(1)
    frame = pd.DataFrame(values, columns=["alpha", "beta"])
    result, stayed = mapped(frame, segments=4), 0
    for count in range(5, 10):
        after = edit(result, segments=count)
        means, before = frame.groupby(after[0].placement.segments).mean(), members(result[0])
        assert len(set(after[1].segment_names)) == count
        for id_, (own, name) in enumerate(members(after[0]).items(), 1):
            stayed += before.get(own) == name
            for column in frame:
                ahead = (means[column] > means[column][id_]).sum()
                assert f"highest {column}" not in name.lower() or ahead == 0
                assert f"lowest {column}" not in name.lower() or ahead == count - 1
                assert f"high {column}" not in name.lower() or ahead < count / 2
        result = after
    assert stayed >= 18  # of 25 untouched segments


def test_groups_are_merged_last_and_stay_true(plain):
    groups = rows(plain[0].table, plain[0].placement, plain[1]).Group
    assert plain[0].n_groups == 3
    three, _ = edit(plain, segments=3)
    assert three.placement.segments.tolist() == groups.tolist()
    analysis, model = edit(plain, segments=2)
    assert rows(analysis.table, analysis.placement, model).Group.equals(groups)
    for each, told in zip(analysis.segments, model.groups, strict=True):
        own = set(groups[analysis.placement.segments == each.id])
        assert {each.group, *each.other_groups} == own
        assert told == (None if len(own) > 1 else each.group)
    assert members(edit((analysis, model), segments=3)[0]).keys() == members(three).keys()


def test_only_what_was_measured_is_claimed(plain):
    renamed, merged = edit(plain, rename={"1": "A"})[0], edit(plain, merge=[[4, 5]])[0]
    assert (renamed.stability, renamed.silhouette) == (plain[0].stability, plain[0].silhouette)
    assert (merged.stability, merged.silhouette, merged.scores) == (None, None, {})
    assert [each.stability for each in merged.segments].count(None) == 1
    told = " ".join(wording.decisions(merged))
    assert "Revised from “Segments”" in told
    assert "joins the old segments 4 and 5" in told
    assert "k-means" not in told


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({}, "Nothing is to be changed"),
        ({"merge": [[1, 6]]}, "no segment 6"),
        ({"split": [0]}, "no segment 0"),
        ({"rename": {"one": "A"}}, "no segment one"),
        ({"merge": [[2, 2]]}, "with itself"),
        ({"merge": [[1, 2, 3], [3, 4, 5]]}, "at least two"),
        ({"merge": [[1, 2]], "split": [2]}, "both merged and split"),
        ({"split": [2, 2]}, "split twice"),
        ({"segments": 4, "split": [1]}, "either a count"),
        ({"split": [1], "rename": {"1": "A"}}, "being split"),
        ({"merge": [[1, 2]], "rename": {"1": "A", "2": "B"}}, "another name"),
        ({"rename": {"1": " \u200b"}}, "is empty"),
        ({"rename": {"1": "a" * 5000}}, "5,000 characters"),
        ({"rename": {"1": "a\x1b[2J"}}, "cannot be shown"),
        ({"rename": {"1": "Same", "2": "SAME "}}, "Two segments"),
        ({"unit_segments": [1, 2]}, "one segment for each"),
        ({"names": ["A"]}, "one name for each"),
        ({"colours": ["#123456"]}, "one colour for each"),
        ({"names": [None] * 5, "split": [1]}, "without the other edits"),
    ],
)
def test_impossible_edits_are_refused(plain, edits, words):
    with pytest.raises(RefusalError, match=words):
        edit(plain, **edits)


def test_the_limits_of_a_map_are_refused(plain):
    with pytest.raises(RefusalError, match="Two segments"):
        edit(plain, rename={"1": plain[1].segment_names[1]})
    with pytest.raises(RefusalError, match="31 segments"):
        edit(edit(plain, segments=30), split=[1])
    given = np.where(np.arange(len(plain[0].hits)) == plain[0].hits.argmin(), 2, 1)
    with pytest.raises(RefusalError, match="Segment 2 would have no rows"):
        edit(plain, unit_segments=given.tolist())
    given = np.where(np.arange(len(given)) == plain[0].hits.argmax(), 2, 1)
    with pytest.raises(RefusalError, match="one unit"):
        edit(edit(plain, unit_segments=given.tolist()), split=[2])
    tiny = mapped(pd.DataFrame({"a": [1.5, 2.5, 9.5], "b": [3.5, 1.5, 7.5]}))
    assert max(steps(*tiny)) == 3
    with pytest.raises(RefusalError, match="3 units"):
        edit(tiny, segments=4)
