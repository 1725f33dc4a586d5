import json
from typing import get_args

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from som_core import recipes
from som_sheets.cli import main
from som_sheets.drawing.colours import pack
from som_sheets.palette.oklab import distances, to_oklab
from som_sheets.palette.pixels import read_pixels
from som_sheets.palette.sample import SAMPLE_PICTURE
from som_sheets.shapes import ShapeName
from tests.reference import REFERENCE
from tests.som_sheets.palette.pictures import (
    GREEN,
    PHOTOGRAPH,
    RED,
    checkerboard,
    codes_in,
    find,
    painted_under,
    plain,
    png_claiming,
    saved,
    shares,
    turned,
    two_colours,
    upload,
)

TINY = upload(saved(np.random.default_rng(0).integers(256, size=(8, 8, 3), dtype=np.uint8)))


def swatches(tab, heading="Map"):
    """The hex codes below the heading, row by row; each must lie on its own colour."""
    top = find(tab, heading)[0] + 1
    rows = []
    for row, values in enumerate(tab.values.rows[top:], top):
        codes = {column: value for column, value in enumerate(values) if value}
        assert all(tab.fill(row, column) == code for column, code in codes.items())
        rows.append(list(codes.values()))
    return rows


def test_a_photograph_becomes_one_tab_in_one_batch(service):
    reply = service.run("palette", image=upload(PHOTOGRAPH), file_name="=cup.jpg", seed=1)
    tab = service.tab(reply)
    assert (reply["api"]["reads"], reply["api"]["writes"]) == (1, 1)
    assert reply["api"]["bytes_sent"] < 2_000_000
    assert find(tab, "Palette of =cup.jpg")

    assert swatches(tab) == reply["colours"]
    assert np.shape(reply["colours"]) == (20, 20)
    on_the_map = set(np.ravel(reply["colours"]))
    assert set(shares(reply)) <= on_the_map <= codes_in(PHOTOGRAPH)
    units = to_oklab([int(code[1:], 16) for code in on_the_map])
    error = distances(to_oklab(read_pixels(PHOTOGRAPH).visible()[::7]), units).min(axis=1).mean()
    assert reply["quality"]["quantization_error"] == pytest.approx(error, rel=0.1)
    assert error < 0.01
    assert reply["quality"]["topographic_error"] < 0.3

    assert len(shares(reply)) == 8
    for code, share in shares(reply).items():
        row, column = find(tab, code)
        assert (tab.fill(row, column), tab.values.get(row + 1, column)) == (code, share)
    assert find(tab, ", ".join(shares(reply)))

    preview, redrawn = painted_under(tab, "Picture"), painted_under(tab, "In the map’s colours")
    assert np.shape(preview) == np.shape(redrawn) == (49, 74)  # of 240 × 360
    assert set(np.ravel(preview)) <= codes_in(PHOTOGRAPH)
    assert set(np.ravel(redrawn)) <= on_the_map
    row, column = find(tab, "Picture")
    assert tab.row_height(row + 1) == tab.column_width(column)

    row, column = find(tab, "Epoch 10 of 10")
    last_stage = [[tab.fill(row - 20 + r, column + c) for c in range(20)] for r in range(20)]
    assert last_stage == reply["colours"]


def test_each_run_makes_a_new_tab_and_the_seed_repeats_it(service):
    first = service.run("palette", image=TINY, rows=5)
    again = service.run("palette", image=TINY, rows=5, seed=first["seed"])
    assert [tab.title for tab in service.book.tabs][1:] == ["Palette", "Palette 2"]
    assert again["colours"] == first["colours"]
    assert again["gif"] is None


def test_a_checkerboard_has_no_purple(service):
    reply = service.run("palette", image=upload(saved(checkerboard(1000))))
    assert shares(reply) == pytest.approx({"#ff0000": 0.5, "#0000ff": 0.5}, abs=0.01)
    assert set(np.ravel(reply["colours"])) == {"#ff0000", "#0000ff"}


def test_a_logo_on_transparent_green_is_one_colour(service):
    logo = two_colours(np.eye(30), (*GREEN, 0), (*RED, 255))
    reply = service.run("palette", image=upload(saved(logo)), count=5, gif=True)
    assert shares(reply) == {"#ff0000": 1}
    assert reply["notices"][0].startswith("Found fewer colours")
    tab = service.tab(reply)
    for heading in "Picture", "In the map’s colours":
        row, column = find(tab, heading)
        assert [tab.fill(row + 1, column + n) for n in (0, 1)] == ["#ff0000", None]


@pytest.mark.parametrize("recipe", ["perceptual", "palette"])
@pytest.mark.parametrize("pixels", [[[0]], [[0, 1]]])
def test_the_smallest_pictures_work_on_the_smallest_map(service, recipe, pixels):
    image = upload(saved(two_colours(pixels)))
    reply = service.run(
        "palette", image=image, recipe=recipe, rows=1, columns=2, epochs=2, gif=True
    )
    assert set(shares(reply)) == codes_in(saved(two_colours(pixels)))


def test_a_turned_photograph_is_painted_upright(service):
    reply = service.run("palette", image=upload(saved(plain(RED), "JPEG", exif=turned(6))))
    assert np.shape(painted_under(service.tab(reply), "Picture")) == (40, 20)


@pytest.mark.parametrize("shape", get_args(ShapeName))
@pytest.mark.parametrize("recipe", ["perceptual", "palette"])
def test_every_shape_shows_every_unit(service, shape, recipe):
    reply = service.run("palette", image=TINY, shape=shape, recipe=recipe, epochs=2)
    heading = "Map, read line by line" if shape in ("line", "ring") else "Map"
    shown = [code for row in swatches(service.tab(reply), heading) for code in row]
    units = {"line": 40, "ring": 40, "sphere": 362, "block": 343}.get(shape, 400)
    assert len(shown) == units
    assert set(shown) == set(np.ravel(reply["colours"])) - {None}


def test_the_heaviest_tab_takes_three_requests(service):
    # Dark colours cost most bytes, since each needs white ink.
    dark = np.random.default_rng(0).integers(1, 100, (60, 74, 3), np.uint8)
    options = {"shape": "block", "layers": 10, "rows": 100, "columns": 10, "count": 30}
    api = service.run("palette", image=upload(saved(dark)), epochs=5, **options)["api"]
    assert api["reads"] + api["writes"] == 3


@pytest.mark.parametrize("settings", [{}, {"epochs": 3, "rate": 0.5, "radius": 4}])
def test_the_palette_recipe_is_the_published_program(service, settings):
    content = (REFERENCE / "coffee-80x75.png").read_bytes()
    reply = service.run("palette", image=upload(content), recipe="palette", seed=4, **settings)
    pixels = np.asarray(Image.open(REFERENCE / "coffee-80x75.png")).reshape(-1, 3) / 255
    expected = recipes.palette(np.random.default_rng(4).random((20, 20, 3)), pixels, **settings)
    assert reply["colours"] == [[f"#{unit:06x}" for unit in row] for row in pack(255 * expected)]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"image": "https://som-sheets.test/cup.jpg"}, "links are not fetched"),
        ({"image": upload(PHOTOGRAPH[:9000])}, "cut off"),
        ({"image": upload(b"<html></html>")}, "not a PNG"),
        ({"image": upload(png_claiming(12_000, 12_000))}, "12,000 × 12,000"),
        ({"rate": 0.2}, "Only the palette recipe"),
        ({"count": 0}, "Main colours must be"),
        ({"rows": 5000, "columns": 2}, "long and thin"),
        ({"rows": 2, "columns": 5000}, "long and thin"),
        ({"recipe": "palette", "rows": 100, "epochs": 11}, "at most 10 epochs"),
    ],
)
def test_refusals_name_the_cause(service, options, words):
    error = service.refusal("palette", **{"image": upload(PHOTOGRAPH)} | options)
    assert words in error["message"]


def test_a_body_may_be_as_large_as_cloud_run_allows(service):
    assert service.run("palette", image=upload(PHOTOGRAPH.ljust(25_000_000, b"\0")))["tabs"]
    assert service.refusal("palette", image="A" * 2**25)["code"] == "too_large"


def test_the_command_prints_the_main_colours_and_saves_the_gif(tmp_path):
    arguments = ["palette", str(SAMPLE_PICTURE), "--count", "3", "--rows", "6"]
    reply = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    printed = CliRunner().invoke(main, [*arguments, "--gif", str(tmp_path / "a.gif")]).stdout
    assert len(shares(reply)) == 3
    assert all(f"{code} {share:6.1%}" in printed for code, share in shares(reply).items())
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 11


def test_the_command_never_writes_over_its_picture(tmp_path):
    path, content = tmp_path / "a.gif", saved(plain(RED), "GIF")
    path.write_bytes(content)
    assert CliRunner().invoke(main, ["palette", str(path), "--gif", str(path)]).exit_code == 2
    assert path.read_bytes() == content
