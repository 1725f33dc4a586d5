"""Names and rules are read back from their words, and checked against the table with pandas."""

import re
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from som_sheets.segments.result import Shares
from tests.som_sheets.segments.naming.generated import mapped, mixed_table
from tests.som_sheets.segments.naming.plain_meaning import HIGH, LOW, meets, trait

SEEDS = range(36)


@cache
def case(seed):
    n_rows = 9000 if seed % 12 == 0 else [45, 200, 700][seed % 3]  # The largest are sampled.
    frame, cells = mixed_table(seed, n_rows)
    analysis = mapped(cells, [2, 4, 5, 6, 8, 15, 30][seed % 7])
    frame = frame.iloc[analysis.table.source_rows - 2].reset_index(drop=True)
    return frame, analysis, pd.Series(analysis.placement.segments)


def traits(frame, segment):
    name = re.sub(r" \(\d+\)$", "", segment.name)
    return [] if name == "Mixed" else [trait(frame, words) for words in name.split(", ")]


@pytest.mark.parametrize("seed", SEEDS)
def test_each_trait_holds_for_two_thirds_of_the_rows_and_is_in_the_profile(seed):
    frame, analysis, ids = case(seed)
    for segment in analysis.segments:
        found = traits(frame, segment)
        assert len(found) <= 3
        for _, _, holds in found:
            assert 3 * holds[ids == segment.id].sum() >= 2 * segment.rows, segment.name
        planes = [analysis.planes[each.plane] for each in segment.mentions]
        assert sorted(plane.name for plane in planes) == sorted(name for name, _, _ in found)
        for mention, plane in zip(segment.mentions, planes, strict=True):
            if isinstance(plane, Shares):
                assert any(
                    plane.levels[at].lower() in segment.name.lower() for at in mention.levels
                )


@pytest.mark.parametrize("seed", SEEDS)
def test_high_and_low_are_the_ends_of_the_order_of_the_segments(seed):
    frame, analysis, ids = case(seed)
    said = [(it.id, name, word) for it in analysis.segments for name, word, _ in traits(frame, it)]
    for segment, name, word in said:
        for words, sign in ((HIGH, 1), (LOW, -1)):
            if word in words:
                averages = sign * frame[name].groupby(ids).agg(["mean", "median"])
                beyond = averages.index[(averages > averages.loc[segment] + 1e-9).any(axis=1)]
                alike = {other for other, each, its in said if each == name and its in words}
                assert set(beyond) <= (set() if word.endswith("st") else alike)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rule_catches_the_rows_that_it_claims(seed):
    frame, analysis, ids = case(seed)
    for segment in analysis.segments:
        rows, count = meets(frame, segment.rule.text)
        inside = ids == segment.id
        assert (segment.rule.caught, segment.rule.others) == (
            rows[inside].sum(),
            rows[~inside].sum(),
        )
        assert count <= 4
        for _, _, holds in traits(frame, segment):
            assert (holds & rows).any(), (segment.name, segment.rule.text)


def test_names_are_short_distinct_and_hardly_ever_numbered():
    names = [[each.name for each in case(seed)[1].segments] for seed in SEEDS]
    for some in names:
        assert all(
            set(a.lower().split(", ")) != set(b.lower().split(", "))
            for a, b in combinations(some, 2)
        )
    every = pd.Series([name for some in names for name in some])
    assert every.str.len().quantile(0.9) <= 50
    assert every.str.contains(r"\(\d+\)|^Mixed").mean() < 0.01
    assert every.str.contains("high|low|many|few", case=False).mean() > 0.2
    assert not every.str.contains("(?:high|low)(?:est)? (?:birth|age|renewal)", case=False).any()


def test_rules_do_as_well_as_the_best_leaf_of_a_tree_as_deep():
    ours, trees = [], []
    for frame, analysis, ids in map(case, SEEDS[1:12]):
        numbers = pd.get_dummies(frame.apply(lambda x: x.rank() if x.dtype.kind == "M" else x))
        for segment in analysis.segments:
            rule, inside = segment.rule, ids == segment.id
            ours.append(2 * rule.caught / (rule.caught + rule.others + segment.rows))
            tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(numbers, inside)
            leaves = inside.groupby(tree.apply(numbers)).agg(["sum", "size"])
            trees.append((2 * leaves["sum"] / (leaves["size"] + segment.rows)).max())
    assert np.mean(ours) > np.mean(trees) - 0.02


@pytest.mark.parametrize("seed", SEEDS)
def test_a_relative_word_marks_a_real_difference_from_segments_without_it(seed):
    frame, analysis, ids = case(seed)
    said = [(it.id, name, word) for it in analysis.segments for name, word, _ in traits(frame, it)]
    for segment, name, word in (each for each in said if each[2]):
        words = next(words for words in (HIGH, LOW, {"mid"}) if word in words)
        alike = [other for other, each, its in said if each == name and its in words]
        ranks = frame[name].rank(pct=True).groupby(ids).mean()
        gaps = (ranks.drop(alike) - ranks[segment]).abs().dropna()
        assert (gaps > 0.035).all(), (segment, name, word)
