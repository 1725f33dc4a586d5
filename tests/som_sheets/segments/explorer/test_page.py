"""What the page holds, and how it is saved. tests/browser has what it does."""

import base64
import json
import re
import zlib

import numpy as np
import pytest

import som_sheets
from local_sheets import by_hand
from som_sheets import samples
from som_sheets.errors import RefusalError
from som_sheets.segments.explorer.data import page_data
from som_sheets.segments.explorer.geometry import geometry
from som_sheets.segments.explorer.packing import exact
from som_sheets.shapes import MapShape
from tests.browser.explorer import customers
from tests.som_sheets.cli.test_commands import invoke, reply_of


def unpacked(page):
    """The JSON, and all the bytes."""
    whole = zlib.decompress(base64.b64decode(re.search(r'octet-stream">([^<]*)<', page)[1]))
    return json.loads(whole[4 : 4 + int.from_bytes(whole[:4], "little")]), whole


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers().head(120).to_csv("shop.csv", index=False)
    return tmp_path / "shop.csv"


def test_a_page_holds_no_ignored_column_and_replaces_no_file(source):
    page = source.with_name("map.html")
    arguments = "analyze", source, "--ignore", "Private", "--html", page, "--out", "result.xlsx"
    assert "Saved" in invoke(*arguments).stderr
    data, whole = unpacked(first := page.read_text("utf-8"))
    assert data["labels"][0]["cells"]["texts"] == customers()["Name"][:120].tolist()
    assert b"private" not in whole.lower()
    assert first.count("</script") == 2

    revising = "revise", "result.xlsx", "--rename", "1=Mine", "--html", page
    assert "already exists" in invoke(*revising).stderr
    assert page.read_text("utf-8") == first
    invoke(*revising, "--force")
    data, whole = unpacked(page.read_text("utf-8"))
    assert data["segments"][0]["name"] == "Mine"
    assert b"private" not in whole.lower()


def test_a_spreadsheets_result_gets_a_page_too(source, sheets, book, token):
    by_hand.add_tab(book, "Shop", samples.customers()[:61])
    signed_in = {"SOM_SHEETS_URL": sheets.url, "SOM_SHEETS_TOKEN": token}
    reply_of("analyze", book.id, "--tab", "Shop", "--html", "map.html", **signed_in)
    data, _ = unpacked(source.with_name("map.html").read_text("utf-8"))
    assert (data["title"], len(data["labels"][0]["cells"]["texts"])) == ("Shop", 60)


def test_a_file_that_holds_no_edits_is_refused(source):
    for text in ("", "[1]", '{"names": []}'):
        source.with_name("edits.json").write_text(text)
        assert "holds no edits" in invoke("revise", source, "--edits", "edits.json").stderr


def test_placed_rows_have_no_page(source):
    with pytest.raises(RefusalError, match=r"\.xlsx or \.csv,"):
        som_sheets.analyze(source).place(source).save("map.html")


def test_without_room_the_rows_values_go_and_the_sums_stay():
    result = som_sheets.analyze(customers(), ignore=["Private"])
    full, cut = (page_data(result._done, result._model, room) for room in (10**7, 17_000))
    kept = ["cells" in column for column in cut["columns"]]
    assert (full["lacking"], kept[0], kept[-1]) == ([], True, False)
    held = [it["name"] for it in cut["columns"] + cut["unmapped"] + cut["labels"] if "cells" in it]
    assert sorted(held + cut["lacking"]) == sorted(customers().columns.drop("Private"))
    for before, after in zip(full["columns"], cut["columns"], strict=False):
        sums = (it["measures"][0]["sums"]["stored"] for it in (before, after))
        np.testing.assert_array_equal(*sums)


def test_a_level_that_two_columns_share_is_told_once():
    table = customers()[["Orders", "Channel"]]
    others = np.where(table.index % 2, "Phone", "Laptop")
    result = som_sheets.analyze(
        table.assign(Device=np.where(table["Channel"] == "Shop", "Till", others))
    )
    columns = page_data(result._done, result._model, 10**7)["columns"]
    repeats = [it["level"] for column in columns for it in column["measures"] if it["isRepeat"]]
    assert repeats in (["Shop"], ["Till"])


@pytest.mark.parametrize("size", [1e-3, 1, 126, 128, 32_767, 2**31, 1e300])
@pytest.mark.parametrize("decimals", [0, 2, 9])
def test_numbers_are_stored_without_loss(size, decimals):
    values = np.random.default_rng(0).uniform(-1, 1, 50) * size
    values = np.r_[[round(it, decimals) for it in values.tolist()], size, -size, np.nan]
    found = exact(values)
    read = np.where(found["stored"] == found["blank"], np.nan, found["stored"] / found["divisor"])
    np.testing.assert_array_equal(read, values)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        *[("rectangular", (3, 5)), ("rectangular", (4, 1)), ("hexagonal", (5, 4))],
        *[("hexagonal-torus", (4, 3)), ("line", (9,)), ("ring", (2,)), ("ring", (200,))],
        *[("sphere", (12,)), ("sphere", (162,)), ("block", (5, 2, 3))],
    ],
)
def test_neighbours_share_a_side_and_the_keys_reach_every_unit(name, size):
    shape = MapShape(name=name, size=size)
    found = geometry(shape)
    starts, across = found["corners"], found["across"]
    middles = (starts + np.roll(starts, -1, axis=1)) / 2
    gaps = np.abs(middles[:, :, None, None] - middles).max(axis=-1).min(axis=-1)
    touches = (gaps < 1e-4) & ~np.eye(len(starts), dtype=bool)[:, None]
    np.testing.assert_array_equal(across, np.where(touches.any(-1), touches.argmax(-1), -1))

    reached = {0}
    for _ in starts:
        reached |= set(found["moves"][list(reached)].ravel().tolist())
    assert reached == set(range(shape.lattice.n_units))
