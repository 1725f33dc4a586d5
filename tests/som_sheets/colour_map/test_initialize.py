import re

import pytest

from local_sheets import Fault, by_hand
from local_sheets.a1 import Area
from tests.reference import levels
from tests.som_sheets.colour_map.cells import codes, contents, fills, position, type_into, value


def luminance(code):
    linear = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in levels(code)[0] / 255
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_c3_to_m13_shows_hex_codes_in_readable_ink_on_square_cells(service):
    reply = service.run("initialize", seed=1)
    tab = service.tab(reply)
    assert codes(tab) == fills(tab) == reply["colours"]
    assert len({code for row in codes(tab) for code in row}) == 121
    for row in range(2, 13):
        for column in range(2, 13):
            assert re.fullmatch("#[0-9a-f]{6}", tab.value(row, column))
            assert tab.row_height(row) == tab.column_width(column)
            ink = tab.format(row, column).ink or "#000000"
            dark, light = sorted(map(luminance, (ink, tab.fill(row, column))))
            assert (light + 0.05) / (dark + 0.05) >= 4.5
    assert value(tab, "N3") is None


def test_the_seed_is_shown_and_repeats_the_map(service):
    first = service.run("initialize")
    assert value(service.tab(first), "A7") == first["seed"]
    assert service.run("initialize", seed=first["seed"])["colours"] == first["colours"]
    assert service.run("initialize", seed=first["seed"] + 1)["colours"] != first["colours"]


def test_a_long_seed_keeps_every_digit(service):
    assert value(service.tab(service.run("initialize", seed=2**63 - 1)), "A7") == str(2**63 - 1)


@pytest.mark.parametrize(("rows", "columns"), [(1, 2), (3, 40), (10, 1), (100, 100), (1, 10_000)])
def test_any_size_costs_four_requests_within_two_megabytes(service, sheets, rows, columns):
    tab = service.tab(service.run("initialize", rows=2, columns=2))
    for job, options in (
        ("initialize", {"rows": rows, "columns": columns}),
        ("train", {"steps": 9}),
    ):
        sheets.log.clear()
        reply = service.run(job, tab_id=tab.id, **options)
        assert (
            len(sheets.log)
            == reply["api"]["reads"] + reply["api"]["writes"]
            == 4 + (job == "initialize")
        )
        assert sum(len(sent.body) for sent in sheets.log) == reply["api"]["bytes_sent"] < 2_000_000
        assert codes(tab, rows, columns) == fills(tab, rows, columns) == reply["colours"]


def test_a_tab_of_the_users_is_left_alone_even_with_our_title(service, book):
    own = by_hand.add_tab(book, "colour MAP", [["mine"] * 5] * 5)
    before = contents(own)
    reply = service.run("initialize", tab_id=own.id)
    assert reply["tabs"][0]["title"] == "Colour map 2"
    assert contents(own) == before


def test_a_smaller_map_leaves_nothing_of_the_old_and_keeps_its_cells(service, book):
    tab = service.tab(service.run("initialize", rows=20, columns=20))
    service.run("step", tab_id=tab.id)
    grid = tab.grid
    service.run("initialize", tab_id=tab.id, rows=5, columns=5, seed=3)
    assert tab.grid == grid  # so no formula turns into #REF!

    fresh = service.tab(service.run("initialize", rows=5, columns=5, seed=3))
    expected = contents(fresh)
    for cell, shown in contents(tab).items():
        assert shown == expected.get(cell, (None, None, fresh.format(0, 1)))
        assert tab.row_height(cell[0]) == fresh.row_height(cell[0])
        assert tab.column_width(cell[1]) == fresh.column_width(cell[1])


@pytest.mark.parametrize("entry", ["mine", "7", '=""', None])
def test_a_larger_map_never_covers_the_users_cell(service, book, entry):
    tab = service.tab(service.run("initialize"))
    if entry:
        type_into(book, tab, "E30", entry)
    else:
        by_hand.set_note(book, tab, *position("E30"), "mine")
    assert "E30" in service.refusal("initialize", tab_id=tab.id, rows=30, columns=30)["message"]
    service.run("initialize", tab_id=tab.id)
    assert tab.entered(*position("E30")) or tab.note(*position("E30"))


def test_after_rows_are_inserted_the_old_tab_is_left_alone(service, book):
    tab = service.tab(service.run("initialize"))
    by_hand.insert_rows(book, tab, 4, 2)
    type_into(book, tab, "D5", "my remark")
    assert service.refusal("train")["code"] == "map_moved"
    reply = service.run("initialize", tab_id=tab.id)
    assert service.tab(reply) is not tab
    assert reply["notices"]
    assert value(tab, "D5") == "my remark"


@pytest.mark.parametrize("cell", ["D4", "A3", "A6", "C2"])
@pytest.mark.parametrize("typed", ["my remark", "=1+1", '="#ff0000"', "42", "2.5", "TRUE"])
def test_what_is_not_a_colour_is_never_erased(service, book, cell, typed):
    tab = service.tab(service.run("initialize"))
    type_into(book, tab, cell, typed)
    before = contents(tab)
    reply = service.run("initialize", tab_id=tab.id)
    assert service.tab(reply) is not tab
    assert cell in reply["notices"][0]
    assert contents(tab) == before


def test_typed_colours_and_emptied_cells_start_again_in_place(service, book):
    first = service.run("initialize", seed=1)
    tab = service.tab(first)
    before = contents(tab)
    for cell, typed in {"D4": "orange", "E5": "", "A3": "#123456", "B6": ""}.items():
        type_into(book, tab, cell, typed)
    assert service.run("initialize", tab_id=tab.id, seed=1)["tabs"] == first["tabs"]
    assert contents(tab) == before


def test_notes_in_the_map_survive_a_restart_or_refuse_a_shape_that_merges(service, book):
    tab = service.tab(service.run("initialize", shape="hexagonal"))
    for name in "C3", "G3":
        by_hand.set_note(book, tab, *position(name), name)
    assert "C3 and G3" in service.refusal("initialize", tab_id=tab.id, shape="sphere")["message"]
    for shape in "hexagonal", "torus":
        assert service.tab(service.run("initialize", tab_id=tab.id, shape=shape)) is tab
        assert [tab.note(2, column) for column in (2, 4, 6)] == ["C3", None, "G3"]


def paste_a_table(book, tab):
    for row in range(2, 6):
        by_hand.type_into(book, tab, row, 3, f"row {row}")


def delete_the_last_rows(book, tab):
    type_into(book, tab, "D16", "my remark")
    by_hand.delete_rows(book, tab, 10, 4)


def retitle(book, tab):
    type_into(book, tab, "A1", "My title")


@pytest.mark.parametrize("rearrange", [paste_a_table, delete_the_last_rows, retitle])
def test_a_tab_that_the_user_has_taken_over_is_left_alone(service, book, rearrange):
    tab = service.tab(service.run("initialize"))
    rearrange(book, tab)
    before = contents(tab)
    assert service.tab(service.run("initialize", tab_id=tab.id)) is not tab
    assert contents(tab) == before


def test_a_users_merge_beside_the_map_survives_a_restart(service, book):
    tab = service.tab(service.run("initialize"))
    by_hand.merge(book, tab, Area(0, 0, 1, 2))
    assert service.tab(service.run("initialize", tab_id=tab.id, rows=5)) is tab
    assert Area(0, 0, 1, 2) in tab.merges


@pytest.mark.parametrize("cell", ["B8", "A6", "C14"])
def test_text_over_a_caption_or_a_figure_counts_after_later_runs_too(service, book, cell):
    tab = service.tab(service.run("initialize"))
    type_into(book, tab, cell, "mine")
    service.run("step")
    assert service.tab(service.run("initialize", tab_id=tab.id)) is not tab


@pytest.mark.parametrize("shape", ["rectangular", "hexagonal", "ring"])
@pytest.mark.parametrize("other", [{"rows": 6}, {"seed": 2}, {"recipe": "classic"}])
def test_a_trained_map_that_other_options_replace_goes_on_in_a_new_tab(service, book, shape, other):
    def trained():
        tab = service.tab(service.run("initialize", **options))
        service.run("train", steps=30)
        type_into(book, tab, "C3", "orange")
        return tab

    options = {"shape": shape, "rows": 4, "seed": 1}
    tab = trained()
    reply = service.run("initialize", tab_id=tab.id, **options | other)
    assert service.tab(reply) is tab
    assert "trained for 30 steps, is kept in Colour map 2." in reply["notices"][0]
    assert service.tab(service.run("step")) is tab

    kept = service.run("train", tab="Colour map 2", steps=20)
    assert kept["colours"] == service.run("train", tab_id=trained().id, steps=20)["colours"]


def test_no_copy_is_kept_of_an_untrained_map_or_for_the_same_options(service, book):
    tab = service.tab(service.run("initialize"))
    service.run("initialize", tab_id=tab.id, rows=5)
    service.run("step")
    assert "It replaces" in service.run("initialize", tab_id=tab.id, rows=5)["message"]
    assert len(book.tabs) == 3


def test_a_trained_map_stays_if_its_copy_cannot_be_made(service, sheets):
    tab = service.tab(service.run("train", steps=5))
    before = contents(tab)
    sheets.inject(Fault("scope", on="write"))
    assert service.post("initialize", tab_id=tab.id, rows=5).status_code == 403
    assert contents(tab) == before
