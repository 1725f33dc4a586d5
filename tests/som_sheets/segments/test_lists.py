"""The columns of the Rows tab and of a csv."""

import numpy as np
import pandas as pd
import pytest

import som_sheets
from local_sheets import by_hand
from som_sheets import samples
from som_sheets.segments import lists
from tests.som_sheets.segments.tables import analyze, customers, listed


def shop(count=200):
    header, *rows = samples.customers()
    return pd.DataFrame(rows[:count], columns=header)


def test_the_outcome_stands_beside_its_prediction_and_a_blank_one_is_scored(service):
    header, *rows = samples.customers()[:201]
    rows[0][-1] = None
    reply = analyze(service, [header, *rows], outcome="Cancelled")
    columns = listed(service, reply)
    assert list(columns)[7:] == ["Unusual", "Predicted", "Cancelled", *header[1:-1], "Group"]
    assert not columns["Cancelled"][0]
    assert all(0 <= chance <= 1 for chance in columns["Predicted"])
    groups = {each["id"]: each["group"] for each in reply["segments"]}
    assert columns["Group"] == [groups[segment] for segment in columns["Segment"]]

    known = pd.DataFrame(columns)[1:]
    rates = known.Cancelled.eq("Yes").groupby(known.Segment).mean()
    assert [each["rate"] for each in reply["segments"]] == pytest.approx(list(rates))
    lifts = rates / known.Cancelled.eq("Yes").mean()
    assert [each["lift"] for each in reply["segments"]] == pytest.approx(list(lifts))


def test_past_the_limit_only_the_outcome_is_copied(monkeypatch):
    for most, copied in (1400, 7), (1399, 1):
        monkeypatch.setattr(lists, "_MOST_COPIED_CELLS", most)
        headers = list(som_sheets.analyze(shop(), outcome="Cancelled").rows.columns)
        assert headers[8:10] == ["Predicted", "Cancelled"]
        assert len(headers) == 10 + copied


def test_the_longest_text_gives_way_first(monkeypatch):
    monkeypatch.setattr(lists, "_MOST_COPIED_BYTES", 5000)
    frame = shop().assign(Plan=np.tile(["基本" * 6, "上級" * 6], 100))  # 36 bytes a cell
    assert set(frame) - set(som_sheets.analyze(frame).rows) == {"Plan"}


@pytest.mark.parametrize("suffix", ["csv", "rows"])
def test_a_result_is_mapped_again_only_without_its_new_columns_too(tmp_path, suffix):
    result = som_sheets.analyze(shop().assign(Group=["A", "B"] * 100), outcome="Cancelled")
    result.save(tmp_path / "r.csv")
    again = tmp_path / "r.csv" if suffix == "csv" else result.rows
    older = list(lists.RESULT_HEADERS)
    with pytest.raises(som_sheets.RefusalError, match="ignore these columns: Predicted"):
        som_sheets.analyze(again, ignore=older)
    roles = som_sheets.analyze(again, ignore=[*older, "Predicted", "Group"]).columns
    assert roles.set_index("name").role["Group (source)"] == "category"


def test_a_loaded_result_keeps_groups_rules_and_predictions(tmp_path):
    result = som_sheets.analyze(shop(), outcome="Basket value")
    result.save(tmp_path / "r.xlsx")
    loaded = som_sheets.load(tmp_path / "r.xlsx")
    assert list(loaded.segments) == list(result.segments)
    pd.testing.assert_frame_equal(loaded.segments, result.segments[list(loaded.segments)])
    assert loaded.rows.Predicted.tolist() == result.rows.Predicted.tolist()
    assert result.outcome.r2 > 0


def test_copied_values_never_take_rows_past_its_limit_of_cells(monkeypatch):
    monkeypatch.setattr(lists, "_MOST_CELLS", 9 * 200)
    assert som_sheets.analyze(shop().iloc[:, :2]).rows.shape == (200, 9)


def test_a_long_rows_tab_reads_back_as_a_short_one_does(service, monkeypatch):
    def outcomes():
        explored = service.run("explore", result="Segments")["page"]
        revised = service.run("revise", result="Segments", split=[1])
        placed = service.run("place", result="Segments", tab="Data")
        extracted = service.run("extract", result="Segments", segments=[2])
        return (
            explored,
            listed(service, revised),
            listed(service, placed),
            listed(service, extracted, ""),
        )

    analyze(service, customers(), outcome="Left")
    rows = service.book.tab("Segments Rows")
    by_hand.sort_rows(service.book, rows, 6)
    by_hand.delete_rows(service.book, rows, 9)
    by_hand.insert_rows(service.book, rows, 0, 2)
    short = outcomes()
    monkeypatch.setattr("som_sheets.service.list_source._LONG_BYTES", 0)
    assert outcomes() == short
