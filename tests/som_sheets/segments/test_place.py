import numpy as np
import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from sheets_adapter import Entry
from som_sheets.drawing.state import draw_state, read_state
from som_sheets.segments.model import Model
from tests.som_sheets.segments.tables import add, analyze, blobs, customers, listed


def place(service, rows, **options):
    return service.run("place", **add(service, rows), **options)


def test_placing_the_training_rows_reproduces_the_rows_tab(service, conforming):
    rows = customers()
    rows[3][1], rows[4][3], rows[5][2], rows[6][3] = None, None, 900, "Rare"
    reply = analyze(service, rows, overlay=["Left"], segments=4, shape="hexagonal")
    placed = place(service, rows)
    before = listed(service, reply)
    assert listed(service, placed) == before | {"Previous segment": before["Segment"]}
    assert placed["segments"] == [it | {"caught": None, "others": None} for it in reply["segments"]]
    assert placed["tabs"][0]["title"] == "Placed Rows"


def test_columns_are_matched_by_name_in_any_order_case_and_company(service):
    analyze(service, customers(), overlay=["Left"])
    new = customers(20, seed=1)
    mixed = [[row[2], index * 1.5, row[3].upper(), row[1]] for index, row in enumerate(new)]
    mixed[0] = [" visits", "Extra", "Plan", "SPEND"]
    columns = listed(service, place(service, mixed))
    assert columns["Segment"] == [2 if row[4] == "yes" else 1 for row in new[1:]]
    assert columns["Distance"] == listed(service, place(service, new))["Distance"]


def test_one_row_can_be_placed(service):
    analyze(service, customers())
    assert [each["rows"] for each in place(service, customers(1))["segments"]] == [0, 1]


def test_unseen_categories_and_missing_columns_are_reported(service):
    analyze(service, customers(), overlay=["Left"])
    rows = [["Spend", "Plan"], [1100, "Platinum"], [50, "Gold"], [None, "Platinum"]]
    reply = place(service, rows)
    notices = " ".join(reply["notices"])
    assert "Visits" in notices
    assert "in 2 rows: Platinum" in notices
    assert "Platinum" in service.tab(reply).note(0, 0)
    assert listed(service, reply)["Segment"] == [2, 1]
    assert listed(service, reply, "Left out")["Source row"] == [4]


def test_a_new_row_far_from_the_map_is_unusual(service):
    analyze(service, blobs())
    rows = np.array([blobs()[0], [18, 19, 10, 10], [1e30, 10, 10, 10]])
    assert listed(service, place(service, rows))["Unusual"] == ["no", "yes", "yes"]


def test_a_table_with_other_columns_is_refused(service):
    analyze(service, customers())
    assert "Spend" in service.refusal("place", **add(service, blobs()))["message"]


def test_a_result_is_found_by_name_title_or_id_and_is_the_newest_by_default(service):
    source = add(service, blobs())
    assert service.refusal("place", **source)["code"] == "no_result"
    first = service.run("analyze", **source, segments=2)
    service.run("analyze", **source, segments=3)
    by_hand.rename(service.book, service.tab(first), "Spring")
    counts = {None: 3, "segments 2": 3, "Segments 2 Rows": 3, "Segments": 2, "spring": 2}
    counts |= {first["tabs"][1]["id"]: 2, str(first["tabs"][0]["id"]): 2}
    for result, count in counts.items():
        assert len(service.run("place", **source, result=result)["segments"]) == count
    assert "Spring" in service.refusal("place", **source, result="Autumn")["message"]


def saved_model(service, title="Segments Model"):
    tab = service.book.tab(title)
    cells = [tab.value(row, 0) for row in range(tab.row_count)]
    entries = {(row, 0): Entry(cell, False, None) for row, cell in enumerate(cells)}
    return read_state(Model, entries, "")


def test_the_model_holds_no_labels_and_does_not_grow_with_the_rows(service):
    analyze(service, customers(1000), rows=6)
    document = saved_model(service).model_dump_json()
    assert "C0-" not in document
    analyze(service, customers(3000), rows=6)
    assert len(saved_model(service, "Segments 2 Model").model_dump_json()) < 1.1 * len(document)


@pytest.mark.parametrize(
    "change",
    [
        lambda model: {"codebook": model.codebook[:, 1:]},
        lambda model: {"codebook": model.codebook * np.nan},
        lambda model: {"unit_segments": model.unit_segments + 9},
        lambda model: {"shape": model.shape.model_copy(update={"size": (3,)})},
    ],
)
def test_a_model_whose_parts_do_not_fit_is_refused(service, change):
    source = add(service, blobs())
    service.run("analyze", **source)
    model = saved_model(service)
    (block,) = draw_state(model.model_copy(update=change(model))).blocks
    service.book.tab("Segments Model").values.rows[:] = block.values
    assert service.refusal("place", **source)["code"] == "damaged_state"


def test_a_merged_cell_counts_for_every_row_that_it_covers(service):
    analyze(service, customers(), overlay=["Left"])
    rows = [["Spend", "Plan"], [1100, "Gold"], [50, "Gold"], [300, "Gold"]]
    where = add(service, rows)
    by_hand.merge(service.book, service.book.tabs[-1], Area(1, 1, 4, 2))
    merged = service.run("place", **where)
    assert listed(service, merged) == listed(service, place(service, rows))
