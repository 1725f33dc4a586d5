from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from local_sheets import by_hand
from local_sheets.a1 import Area
from local_sheets.cells import NumberFormat
from local_sheets.to_xlsx import to_xlsx
from som_core import recipes
from som_sheets.cli.opening import open_file
from tests.fixtures import Caller
from tests.reference import CLASSIC, levels
from tests.som_sheets.colour_map.cells import (
    bordered,
    codes,
    contents,
    fills_below,
    find,
    position,
    type_into,
    value,
)


def as_levels(grid):
    return np.array([levels(" ".join(row)) for row in grid])


@pytest.fixture
def tab(service):
    return service.tab(service.run("initialize", seed=5))


def test_the_read_outs_describe_the_last_step(service, tab):
    before = as_levels(service.run("train", steps=999)["colours"])
    reply = service.run("train", steps=1)
    sample = value(tab, "A3")
    assert sample == tab.fill(2, 0) == reply["sample"]
    distances = np.linalg.norm(before - levels(sample), axis=2)
    row, column = np.unravel_index(distances.argmin(), distances.shape)
    assert (value(tab, "A4"), value(tab, "B4")) == (row + 3, column + 3)
    assert value(tab, "A5") == pytest.approx(distances.min(), abs=1)
    assert bordered(tab, ["DOUBLE"]) == {(row + 2, column + 2)}
    assert [value(tab, f"A{row}") for row in (6, 7, 8, 9)] == [1000, 5, *reply["quality"].values()]


@pytest.mark.parametrize("side", [11, 40, 100])
def test_the_default_run_orders_any_size(service, side):
    service.run("initialize", rows=side, columns=side, seed=side)
    reply = service.run("train")
    units = as_levels(reply["colours"]).reshape(-1, 3)
    probes = np.random.default_rng(1).integers(0, 256, (800, 3))
    best_two = np.array([((units - probe) ** 2).sum(axis=1).argsort()[:2] for probe in probes])
    rows, columns = np.divmod(best_two, side)
    assert ((np.ptp(rows, axis=1) > 1) | (np.ptp(columns, axis=1) > 1)).mean() <= 0.06
    assert reply["quality"]["topographic_error"] <= 0.06
    assert reply["steps"] == 1000 if side == 11 else reply["steps"] > 1000


@pytest.mark.parametrize("recipe", ["smooth", "classic"])
def test_400_and_600_steps_on_two_instances_equal_1000(service, sheets, book, token, recipe):
    service.run("initialize", seed=8, recipe=recipe)
    whole = service.run("train", steps=1000)
    service.run("initialize", seed=8, recipe=recipe)
    service.run("train", steps=400)
    parts = Caller(sheets, book, token).run("train", steps=600)
    assert parts["tabs"] != whole["tabs"]
    for field in ("colours", "winner", "sample", "quality", "steps"):
        assert parts[field] == whole[field]


def test_parallel_runs_with_one_seed_agree(sheets):
    def trained(_):
        book = sheets.create("Parallel")
        caller = Caller(sheets, book, sheets.token(book))
        caller.run("initialize", seed=2)
        return caller.run("train")["colours"]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(trained, range(4))
    assert others == [first] * 3


def test_the_strip_shows_the_start_and_10_50_and_100_percent(service, tab):
    stages = [codes(tab)] + [service.run("train", steps=n)["colours"] for n in (100, 400, 500)]
    service.run("initialize", tab_id=tab.id, seed=5)
    service.run("train")
    corners = [find(tab, title) for title in ("Start", "After 10%", "After 50%", "After 100%")]
    assert [fills_below(tab, *corner) for corner in corners] == stages


def test_classic_in_the_sheet_matches_the_published_first_step(service, book):
    tab = service.tab(service.run("initialize", recipe="classic"))
    for row, line in enumerate(CLASSIC["initial"]):
        for column, code in enumerate(line.split()):
            by_hand.type_into(book, tab, 2 + row, 2 + column, code)
    reply = service.run("step", colour=CLASSIC["samples"].split()[0])
    published = CLASSIC["after"]["1"]
    assert [" ".join(row) for row in codes(tab)] == published["map"]
    read_outs = [value(tab, name) for name in ("A4", "B4", "A5")]
    assert read_outs == [published[key] for key in ("winner_row", "winner_column", "distance")]
    row, column = published["winner_row"] - 1, published["winner_column"] - 1
    around = {(row + down, column + right) for down in (-1, 0, 1) for right in (-1, 0, 1)}
    assert bordered(tab, ["DASHED", "DOUBLE"]) == around
    assert reply["moved"] == 8

    service.run("train", steps=1)
    assert len(bordered(tab, ["DASHED", "DOUBLE"])) == 1


def test_a_white_sample_finds_its_true_winner_on_a_black_map():
    start = np.zeros((3, 3, 3))
    start[2, 2] = 1
    assert recipes.classic(start, [[255, 255, 255]])[2, 2].tolist() == [204] * 3


@pytest.mark.parametrize("typed", ["#FF8800", " #f80 ", "ff8800", "rgb(255, 136, 0)"])
def test_a_typed_colour_is_trained_from(service, book, tab, typed):
    type_into(book, tab, "F7", typed)
    reply = service.run("step", colour="#ff8800")
    assert reply["winner"] == {"cell": "F7", "row": 7, "column": 6, "distance": 0}
    assert value(tab, "F7") == tab.fill(*position("F7")) == "#ff8800"


def test_a_colour_typed_into_a3_is_the_next_sample_only(service, book, tab):
    type_into(book, tab, "A3", "Teal")
    assert service.run("step")["sample"] == "#008080"
    assert service.run("step")["sample"] != "#008080"


@pytest.mark.parametrize(
    "typed",
    ["", "secret", "#12345", "1234567", "-1", "2.5", "TRUE", '="#ff0000"', "#N/A", "rgb(300,0,0)"],
)
def test_anything_else_in_the_map_is_refused_by_cell(service, book, tab, typed):
    type_into(book, tab, "K12", typed)
    message = service.refusal("train")["message"]
    assert "Cell K12" in message
    assert not typed or typed not in message


def test_all_wrong_cells_are_named_at_once(service, book, tab):
    wrong = {"A3": "mud", "C3": "x", "M13": "y", "D4": "", "E4": "=A1", "F9": "=A2"}
    for cell, typed in wrong.items():
        type_into(book, tab, cell, typed)
    assert service.refusal("step")["message"].startswith(
        "Cells A3, C3 and M13 do not hold colours. Cell D4 is empty. Cells E4 and F9 hold formulas."
    )


@pytest.mark.parametrize(
    "digits", ["000000", "112233", "008000", "000080", "999999", "0000e1", "001e10", "1234e2"]
)
def test_a_code_of_digits_alone_is_a_colour(service, book, tab, digits):
    assert tab.format(*position("F7")).number.type == "TEXT"
    for cell in "A3", "F7":
        type_into(book, tab, cell, digits)
    reply = service.run("step")
    assert (reply["sample"], reply["winner"]["cell"]) == (f"#{digits}", "F7")
    assert f"#{digits} in F7" in reply["notices"][0]


@pytest.mark.parametrize("job", ["step", "train"])
def test_the_same_colour_typed_into_a3_again_is_learnt_again(service, book, tab, job):
    options = {"steps": 1} if job == "train" else {}
    for _ in range(3):
        type_into(book, tab, "A3", "#ff8800")
        assert service.run(job, **options)["sample"] == value(tab, "A3") == "#ff8800"
    assert service.run(job, **options)["sample"] != "#ff8800"


def test_a_value_typed_over_a_figure_or_a_caption_stays(service, book, tab):
    for cell in "A1", "A6":
        type_into(book, tab, cell, "mine")
    for _ in range(2):
        assert "A6" in service.run("step")["notices"][0]
        assert value(tab, "A1") == value(tab, "A6") == "mine"
    type_into(book, tab, "A6", "")
    assert service.run("step")["notices"] == []
    assert value(tab, "A6") == 3


def test_a_renamed_map_is_found_and_copies_and_remarks_survive(service, book, tab):
    by_hand.rename(book, tab, "Q1 '25!顧客")
    for name in ("E20", "P5"):
        type_into(book, tab, name, "a remark")
    by_hand.set_note(book, tab, *position("D4"), "a note")
    copy = by_hand.duplicate(book, tab)
    before = contents(copy)
    reply = service.run("train", tab_id=copy.id)
    assert reply["tabs"] == [{"id": tab.id, "title": "Q1 '25!顧客"}]
    assert "Copy of" in reply["notices"][0]
    assert contents(copy) == before
    assert (value(tab, "E20"), value(tab, "P5")) == ("a remark", "a remark")
    assert tab.note(*position("D4")) == "a note"


def test_the_active_map_is_trained_and_otherwise_the_last_used(service, tab):
    other = service.tab(service.run("initialize"))
    assert service.tab(service.run("step")) is other
    assert service.tab(service.run("step", tab="colour map")) is tab
    assert service.tab(service.run("step")) is tab


@pytest.mark.parametrize("job", ["train", "step"])
def test_without_a_map_one_is_made(service, book, job):
    reply = service.run(job, seed=5, map={"rows": 6})
    assert "had no colour map" in reply["notices"][0]
    assert (reply["api"]["reads"], reply["api"]["writes"]) == (1, 1)
    service.run("initialize", seed=5, rows=6)
    assert contents(service.tab(service.run(job))) == contents(service.tab(reply))


@pytest.mark.parametrize(
    "options", [{"shape": "hexagonal"}, {"rows": 6}, {"seed": 6}, {"recipe": "classic"}]
)
def test_other_options_train_that_map_on_a_new_tab(service, tab, options):
    before = contents(tab)
    reply = service.run("train", tab_id=tab.id, map=options)
    assert contents(tab) == before
    assert service.run("train", map=options)["steps"] == 2000
    service.run("initialize", **options | {"seed": reply["seed"]})
    assert service.run("train")["colours"] == reply["colours"]

    kept = service.run("train", tab_id=tab.id, map=options, if_different="keep")
    assert service.tab(kept) is tab
    assert "Choose Initialize" in kept["notices"][0]


@pytest.mark.parametrize(
    ("cell", "typed", "code"),
    [
        ("A2", "99", "newer_format"),
        ("A2", "", "damaged_state"),
        ("A3", "9", "damaged_state"),
        ("A4", "eJwDAAAAAAE=", "damaged_state"),
        ("A4", "顧客", "damaged_state"),
    ],
)
def test_an_edited_or_newer_state_is_refused(service, book, tab, cell, typed, code):
    type_into(book, book.tabs[-1], cell, typed)
    assert service.refusal("train")["code"] == code


def test_a_deleted_state_is_refused_and_initialize_recovers(service, book, tab):
    by_hand.delete(book, book.tabs[-1])
    assert service.refusal("train")["code"] == "damaged_state"
    service.run("initialize", tab_id=tab.id)
    assert service.run("train")["steps"] == 1000


def test_a_downloaded_map_goes_on_with_no_cell_taken_for_the_users(service, sheets, tab, tmp_path):
    service.run("train", steps=77)
    service.run("step", colour="teal")
    (tmp_path / "map.xlsx").write_bytes(to_xlsx(service.book))
    book = sheets.create("Opened")
    open_file(book, tmp_path / "map.xlsx")
    again = Caller(sheets, book, sheets.token(book))
    for job in "step", "initialize":
        reply = again.run(job, tab="Colour map", seed=5)
        assert (reply["notices"], reply["api"]["reads"]) == ([], 3)
        assert reply["colours"] == service.run(job, tab_id=tab.id, seed=5)["colours"]


@pytest.mark.parametrize("kind", ["TEXT", "NUMBER"])
@pytest.mark.parametrize("typed", ["112233", "0000e1", "0080e0", "1234e2", "008000", "1e3", "42"])
def test_a_cell_never_gives_another_colour_than_the_dialog(service, book, tab, kind, typed):
    by_hand.set_number_format(book, tab, Area(2, 0, 3, 1), NumberFormat(kind))
    type_into(book, tab, "A3", typed)
    if len(typed) == 6 and (kind == "TEXT" or typed == "112233"):
        assert service.run("step")["sample"] == service.run("step", colour=typed)["sample"]
        assert tab.format(2, 0).is_plain_text
    else:
        assert service.refusal("step")["code"] == "not_a_colour"
