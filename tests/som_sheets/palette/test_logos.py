import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from som_sheets.drawing.colours import pack, unpack
from som_sheets.palette import main_colours as module
from som_sheets.palette.drawn_colours import drawn_colours
from som_sheets.palette.histogram import Histogram
from som_sheets.palette.pixels import read_pixels
from som_sheets.palette.sample import SAMPLE_PICTURE
from tests.som_sheets.palette.artwork import FILTERS, fine_print, gradient, icon, sprite
from tests.som_sheets.palette.logos import faults, lettered_logo
from tests.som_sheets.palette.pictures import find, frames_of, logo, saved, shares, upload

WHITE, CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)


def listed(content, count=8):
    pixels = read_pixels(content)
    main = module.main_colours(pixels.grid, Histogram.of(pixels.visible(10**6)), count)
    return unpack([colour.number for colour in main])


def assert_same(found, expected, levels):
    assert len(found) == len(expected)
    assert np.abs(found[:, None] - expected).max(axis=2).min(axis=0).max() <= levels


@pytest.mark.parametrize("seed", range(100, 104))
@pytest.mark.parametrize("background", [WHITE, CLEAR, (20, 24, 40, 255)])
@pytest.mark.parametrize(("side", "resample"), [(100, "BOX"), (220, "LANCZOS"), (500, "BICUBIC")])
def test_a_logo_gives_its_own_colours_and_no_blends(seed, background, side, resample):
    image, colours = logo(seed, side, background, Image.Resampling[resample])
    assert_same(listed(saved(image)), colours + [background[:3]] * bool(background[3]), 2)


@pytest.mark.parametrize("seed", range(100, 104))
def test_a_logo_saved_as_a_jpeg_does_too(seed):
    image, colours = logo(seed, 400, WHITE)
    content = saved(image.convert("RGB"), "JPEG", quality=85)
    assert_same(listed(content, 12), [*colours, WHITE[:3]], 8)


def is_right(content, colours, levels):
    found = listed(content)
    errors = np.abs(found[:, None] - colours).max(axis=2).min(axis=0)
    return len(found) == len(colours) and errors.max() <= levels


@pytest.mark.parametrize(("side", "least"), [(32, 27), (48, 29), (64, 29)])
def test_small_icons_give_just_the_drawn_colours(side, least):
    icons = [icon(seed, side, FILTERS[seed % 5], seed % 2) for seed in range(900, 930)]
    assert sum(is_right(saved(image), colours, 3) for image, colours in icons) >= least


@pytest.mark.parametrize(("side", "least"), [(64, 15), (96, 18), (160, 19)])
def test_small_jpegs_do_too(side, least):
    icons = [icon(seed, side, FILTERS[seed % 5]) for seed in range(900, 920)]
    jpegs = [(saved(image.convert("RGB"), "JPEG", quality=85), drawn) for image, drawn in icons]
    assert sum(is_right(*jpeg, 10) for jpeg in jpegs) >= least


@pytest.mark.parametrize("resample", FILTERS)
@pytest.mark.parametrize("seed", range(3))
def test_print_too_fine_to_hold_its_ink_gets_the_nearest_pixel(seed, resample):
    image, colours = fine_print(seed, 8, resample)
    best = np.abs(np.array(image, int) - colours[-1]).max(axis=2).min()
    assert is_right(saved(image), colours, best + 3)


@pytest.mark.parametrize(
    ("side", "kind"), [(600, "JPEG"), (400, "JPEG"), (112, "JPEG"), (64, "JPEG"), (32, "PNG")]
)
@pytest.mark.parametrize("panel", ["white", "#264653"])
def test_thin_lettering_near_a_mixture_of_two_colours_is_listed(side, kind, panel):
    image = Image.new("RGB", (600, 600), "white")
    pen = ImageDraw.Draw(image)
    for index, colour in enumerate(["#264653", "#e9c46a", "#e76f51"]):
        pen.ellipse((30 + 185 * index, 40, 200 + 185 * index, 210), colour)
    pen.rectangle((40, 280, 560, 560), panel)
    pen.text((300, 420), "fresh ideas every day", "#2a9d8f", ImageFont.load_default(40), "mm")
    found = listed(saved(image.resize((side, side)), kind, quality=85))
    solids = unpack([0xFFFFFF, 0x264653, 0xE9C46A, 0xE76F51])
    [(red, green, blue)] = found[np.abs(found[:, None] - solids).max(axis=2).min(axis=1) > 16]
    assert len(found) == 5
    assert min(green, blue) > red + 8


def test_generated_logos_seldom_lose_or_gain_a_colour():
    logos = [logo for logo in map(lettered_logo, range(900, 1000)) if logo.side > 100]
    found = [[len(each) > 0 for each in faults(logo, pack(listed(logo.content)))] for logo in logos]
    lost, _, added = np.mean(found, axis=0)
    assert lost < 0.08
    assert added < 0.2


@pytest.mark.parametrize("seed", range(900, 912))
def test_pixel_art_keeps_every_colour(seed):
    image, colours = sprite(seed, (16, 24, 32)[seed % 3])
    assert_same(listed(saved(image)), colours, 0)


@pytest.mark.parametrize("seed", range(900, 912))
def test_a_gradient_is_not_taken_for_flat_colours(seed):
    assert drawn_colours(read_pixels(saved(gradient(seed, 32 << seed % 4))).grid) is None


@pytest.mark.parametrize("side", [32, 48, 64, 128])
@pytest.mark.parametrize("margin", [0, 16])
def test_nor_is_a_thumbnail_of_a_photograph(side, margin):
    image = ImageOps.expand(Image.open(SAMPLE_PICTURE).resize((side, side)), margin, "white")
    assert drawn_colours(read_pixels(saved(image)).grid) is None


def test_a_grey_area_and_a_grey_line_between_black_and_white_are_kept():
    image = Image.new("RGB", (200, 200), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((10, 10, 90, 90), "black")
    pen.rectangle((91, 10, 99, 90), (90, 90, 90))
    pen.line((10, 150, 190, 150), (170, 170, 170))
    assert sorted(listed(saved(image))[:, 0]) == [0, 90, 170, 255]


@pytest.mark.parametrize("count", [8, 30])
def test_a_photograph_on_a_plain_background_loses_no_colour(monkeypatch, count):
    image = Image.new("RGB", (600, 500), "white")
    image.paste(Image.open(SAMPLE_PICTURE), (100, 100))
    found = listed(saved(image), count)
    monkeypatch.setattr(module, "drawn_colours", lambda grid: None)
    assert np.array_equal(found, listed(saved(image), count))


@pytest.mark.parametrize("colours", [["#ffffff"], ["#ffffff", "#000000"], ["#fafafa", "#808080"]])
def test_a_pale_logo_on_transparency_shows_in_the_previews_and_the_gif(service, colours):
    image = Image.new("RGBA", (60, 60))
    for index, colour in enumerate(colours):
        ImageDraw.Draw(image).rectangle((10, 10 + 25 * index, 50, 25 + 25 * index), colour)
    reply = service.run("palette", image=upload(saved(image)), gif=True, rows=4)
    tab = service.tab(reply)
    for heading in "Picture", "In the map’s colours":
        row, column = find(tab, heading)
        assert tab.fill(row + 16, column + 20) == colours[0]
        backdrop = tab.fill(row + 1, column)
        assert all(abs(int(backdrop[1:3], 16) - int(each[1:3], 16)) > 50 for each in colours)
    assert f"#{bytes(frames_of(reply)[-1][-1, -1]).hex()}" == backdrop


def test_pixels_left_out_for_their_opacity_get_a_notice(service):
    pixels = np.full((10, 10, 4), 255, np.uint8)
    assert service.run("palette", image=upload(saved(pixels)), rows=2)["notices"] == []
    pixels[:3, :, 3], pixels[3, :, 3] = 0, 100
    [notice] = service.run("palette", image=upload(saved(pixels)), rows=2)["notices"]
    assert "40.0% of the picture" in notice
    assert "10.0% that show" in notice


def test_an_accent_is_marked_with_what_it_really_covers(service):
    rng = np.random.default_rng(0)
    pixels = rng.uniform(20, 235, (200, 200, 1)) + rng.normal(0, 7, (200, 200, 3))
    pixels[:4] = rng.normal((160, 75, 70), 3, (4, 200, 3))  # dull, but nearest to the accent
    pixels[100:108, 100:110] = 235, 20, 30
    reply = service.run(
        "palette", image=upload(saved(pixels.clip(0, 255).astype(np.uint8))), count=3
    )
    [accent] = [colour for colour in reply["main_colours"] if colour["accent"]]
    assert accent["coverage"] == 0.002 < shares(reply)[accent["hex"]] / 5
    tab = service.tab(reply)
    row, column = find(tab, accent["hex"])
    assert tab.value(row + 3, column) == "Accent, covers 0.2%"
    assert any("A share counts" in str(value) for value in tab.values.rows[row - 1])


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Our logo.v2.png", "Palette of Our logo.v2"),
        ("a\x1b\nb", "Palette of a b"),
        ("😀" * 99, None),
    ],
)
def test_the_tab_is_named_after_the_picture(service, name, title):
    image = upload(saved(Image.new("RGB", (4, 4))))
    reply = service.run("palette", image=image, file_name=name, rows=2)
    assert reply["tabs"][0]["title"] == (title or f"Palette of {'😀' * 39}…")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("resample", ["LANCZOS", "BICUBIC"])
@pytest.mark.parametrize(("letters", "levels"), [(300, 0), (150, 4)])
def test_lettering_keeps_its_colour_and_not_the_overshoot(seed, resample, letters, levels):
    ink = tuple(np.random.default_rng(seed).integers(20, 120, 3).tolist())
    image = Image.new("RGB", (2400, 800), "white")
    pen = ImageDraw.Draw(image)
    pen.ellipse((50, 50, 400, 400), "#f4b400")
    pen.text((50, 450), "Acme Studio", ink, ImageFont.load_default(letters))
    found = listed(saved(image.resize((600, 200), Image.Resampling[resample])))
    assert_same(found, [WHITE[:3], (244, 180, 0), ink], levels)


@pytest.mark.parametrize("seed", range(60))
def test_any_small_picture_gives_colours_of_its_own(seed):
    rng = np.random.default_rng(seed)
    colours = rng.choice([0, 90, 250, 255], (rng.integers(1, 6), 4)).astype(np.uint8)
    colours[0, 3] = 255
    labels = rng.integers(len(colours), size=rng.integers(1, 9, 2))
    labels[0, 0] = 0
    size, resample = rng.integers(1, 60, 2).tolist(), rng.choice(["NEAREST", *FILTERS])
    image = Image.fromarray(colours[labels]).resize(size, Image.Resampling[resample])
    image.putpixel((0, 0), (1, 2, 3, 255))
    held = np.array(image)[..., :3].reshape(-1, 3).tolist()
    assert all(colour in held for colour in listed(saved(image)).tolist())
