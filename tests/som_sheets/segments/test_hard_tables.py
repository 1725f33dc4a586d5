from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.fixtures import Caller
from tests.som_sheets.segments.tables import GROUPS, add, agreement, analyze, blobs, listed


@pytest.mark.parametrize("constant", [[7] * 90, [0.3, 0.1 + 0.2] * 45])
@pytest.mark.parametrize("role", [None, "number"])
def test_a_constant_column_changes_nothing_and_is_reported(service, drawn, constant, role):
    settings = [{"column": "E", "role": role}]
    reply = analyze(service, np.column_stack([blobs(), constant]), column_settings=settings)
    assert agreement(service, reply) == 1
    assert len(drawn[0].planes) == 4
    ignored = reply["table"]["columns"][4]["role"] == "ignore"
    assert ignored or "measure 4" in drawn[0].decisions[0].names


@pytest.mark.parametrize("n_rows", [0, 1, 2])
def test_too_few_rows_are_refused(service, n_rows):
    assert service.refusal("analyze", **add(service, blobs()[:n_rows]))["message"]


def test_the_fewest_rows_and_a_single_column_are_mapped(service):
    assert analyze(service, blobs()[::30])["table"]["rows_mapped"] == 3
    reply = analyze(service, blobs()[:, :1])
    assert agreement(service, reply, (GROUPS == 1).astype(int)) == 1


def test_copies_of_one_row_are_refused(service):
    assert service.refusal("analyze", **add(service, blobs()[[0] * 20]))["message"]


def test_more_segments_than_distinct_rows_are_cut_and_that_is_said(service):
    reply = analyze(service, blobs()[[0, 30, 60] * 3], segments=5, rows=10)
    assert [each["rows"] for each in reply["segments"]] == [3, 3, 3]
    assert "You asked for 5 segments, but the rows make only 3." in reply["notices"]


@pytest.mark.parametrize(("factors", "offset"), [(1, 1e9), ([1000, 1, 1, 1], 0), (1e-150, 0)])
def test_units_and_offsets_do_not_matter(service, factors, offset):
    plain, moved = analyze(service, blobs()), analyze(service, blobs() * factors + offset)
    assert agreement(service, moved) == 1
    assert moved["quality"] == pytest.approx(plain["quality"], abs=0.01)


@pytest.mark.parametrize("size", [1e6, 1e30])
@pytest.mark.parametrize("columns", [[2], [0, 1, 2, 3]])
def test_a_huge_outlier_is_flagged_and_leaves_groups_and_borders(service, drawn, columns, size):
    outlier = blobs()[0]
    outlier[columns] = size
    reply = analyze(service, np.vstack([blobs(), outlier]))
    assert (len(reply["segments"]), agreement(service, reply)) == (3, 1)
    assert listed(service, reply)["Unusual"][90] == "yes"
    (analysis,) = drawn
    worst = analysis.unusual_rows[0]
    assert (worst.row, worst.value) == (90, size)
    assert worst.column in [f"measure {column}" for column in columns]
    assert max(plane.per_segment.max() for plane in analysis.planes) < 20
    sides = analysis.unit_segments[analysis.lattice.edges]
    border = np.unique(analysis.lattice.edges[sides[:, 0] != sides[:, 1]])
    inside = np.setdiff1d(np.flatnonzero(analysis.hits), border)
    assert np.median(analysis.u_matrix[border]) > 2 * np.median(analysis.u_matrix[inside])


def test_zeros_and_refunds_survive_a_log_scale(service, drawn):
    spend = np.random.default_rng(0).lognormal(4, 1.5, 90).round(2)
    spend[:3] = 0, -20, 0
    reply = analyze(service, np.column_stack([spend, blobs()]))
    assert reply["table"]["columns"][0]["transform"] == "log"
    plane = drawn[0].planes[0]
    assert plane.overall == np.median(spend)
    assert -20 <= plane.per_unit.min() < plane.overall < plane.per_unit.max() <= spend.max()
    assert np.isfinite(listed(service, reply)["Distance"]).all()


def test_rows_with_blanks_are_mapped_on_what_they_have(service):
    values = blobs().astype(object)
    values[np.arange(0, 90, 2), np.arange(45) % 4] = None
    reply = analyze(service, values)
    assert (reply["table"]["rows_mapped"], agreement(service, reply)) == (90, 1)
    assert reply["clusters"] == "clear"


def test_dead_units_make_no_segment_of_their_own(service, drawn):
    reply = analyze(service, blobs()[:60], rows=40)
    assert [each["rows"] for each in reply["segments"]] == [30, 30]
    assert (drawn[0].hits == 0).sum() >= 1540
    assert set(drawn[0].unit_segments) == {1, 2}
    assert np.isfinite(drawn[0].u_matrix).all()


def test_the_order_of_rows_does_not_change_the_groups(service):
    order = np.random.default_rng(0).permutation(90)
    assert agreement(service, analyze(service, blobs()[order]), GROUPS[order]) == 1


@pytest.mark.parametrize("shape", ["hexagonal", "torus", "ring", "sphere", "block"])
def test_every_shape_finds_the_groups(service, shape):
    assert agreement(service, analyze(service, blobs(), shape=shape)) == 1


def test_the_same_request_gives_the_same_rows_in_parallel_threads(sheets):
    cloud = np.random.default_rng(0).normal(size=(1500, 3)).round(3)

    def rows_of_a_run(seed):
        book = sheets.create("Test")
        service = Caller(sheets, book, sheets.token(book))
        reply = analyze(service, cloud, seed=seed, segments=6)
        return reply["seed"], reply["stability"], listed(service, reply)

    with ThreadPoolExecutor(3) as pool:
        first, second, other = pool.map(rows_of_a_run, [7, 7, 8])
    assert first == second
    assert (first[0], other[0]) == (7, 8)
    assert first[2]["Distance"] != other[2]["Distance"]


def test_a_table_far_wider_than_long_is_mapped(service):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=(3, 300))[GROUPS] + rng.normal(size=(90, 300))).round(2)
    assert agreement(service, analyze(service, values)) == 1


def test_a_category_with_many_levels_is_pooled_and_does_not_outweigh_the_rest(service, drawn):
    towns = [f"Town {n}" for n in np.random.default_rng(0).zipf(1.3, 900) % 400]
    values = np.tile(blobs(), (10, 1)).tolist()
    rows = [["Town", *"abcd"], *([town, *row] for town, row in zip(towns, values, strict=True))]
    reply = analyze(service, rows, column_settings=[{"column": "Town", "role": "category"}])
    assert agreement(service, reply, np.tile(GROUPS, 10)) == 1
    levels = drawn[0].planes[0].levels
    assert (len(levels) < 20, levels[0], levels[-1]) == (True, "Town 1", "Other")


def test_a_map_too_large_to_save_is_refused(service):
    values = np.random.default_rng(0).normal(size=(10, 201)).round(2)
    error = service.refusal("analyze", **add(service, values), rows=100)
    assert "at most 9,950 units" in error["message"]
