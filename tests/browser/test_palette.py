import io
import json
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from local_sheets.a1 import cell_name
from som_sheets.drawing.colours import pack
from tests.som_sheets.palette.pictures import (
    PHOTOGRAPH,
    RED,
    checkerboard,
    find,
    painted_under,
    plain,
    saved,
    shares,
    swapped_profile,
    turned,
)


def large(content):
    """Decoders ignore the padding, but it makes the sidebar reduce the picture."""
    return content.ljust(1_100_000, b"\0")


def submit(view, content, name="picture.png"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    view.sidebar.locator("#file").set_input_files(file)
    view.sidebar.get_by_role("button", name="Make the palette").click()


def reply_to(view, content):
    submit(view, content)
    expect(view.sidebar.locator(".done")).to_be_visible(timeout=30_000)
    view.settle()
    return json.loads(view.host.fetches[-1].reply)


@pytest.fixture
def view(view):
    view.run("Palette from image…")
    return view


def test_a_photograph_gives_a_tab_main_colours_and_a_gif_to_download(view):
    view.sidebar.get_by_label("Main colours").fill("5")
    reply = reply_to(view, PHOTOGRAPH)
    expect(view.page.get_by_role("tab", selected=True)).to_have_text("Palette of picture")
    expect(view.sidebar.locator("#colours code")).to_have_text(list(shares(reply)))
    assert len(shares(reply)) == 5
    commonest = reply["main_colours"][0]["hex"]
    assert view.fill(cell_name(*find(view.tab, commonest))) == commonest

    player = view.sidebar.get_by_alt_text("The map as it learns")
    expect(player).not_to_have_js_property("naturalWidth", 0)
    with view.page.expect_download() as download:
        view.sidebar.get_by_role("link", name="Download the GIF").click()
    assert download.value.path().read_bytes() == b64decode(reply["gif"])
    assert download.value.suggested_filename == "picture-palette.gif"


def test_copy_all_copies_the_codes_and_a_new_picture_clears_them(view):
    reply = reply_to(view, PHOTOGRAPH)
    view.sidebar.get_by_role("button", name="Copy all").click()
    expect(view.sidebar.get_by_role("button", name="Copied")).to_be_visible()
    view.page.get_by_label("Name box").fill("")
    view.page.keyboard.press("ControlOrMeta+v")
    expect(view.page.get_by_label("Name box")).to_have_value(", ".join(shares(reply)))

    file = {"name": "next.png", "mimeType": "image/png", "buffer": saved(plain(RED))}
    view.sidebar.locator("#file").set_input_files(file)
    for old in "#result", "#animation", ".done":
        expect(view.sidebar.locator(old)).to_be_hidden()


@pytest.mark.parametrize(("kind", "frames"), [("GIF", 3), ("GIF", 1), ("WEBP", 3), ("PNG", 3)])
def test_a_large_animation_gets_its_notice(view, kind, frames):
    first, *others = (plain((80 * n, 0, 0)) for n in range(frames))
    reply = reply_to(view, large(saved(first, kind, save_all=True, append_images=others)))
    assert ["first frame" in notice for notice in reply["notices"]] == [True] * (frames > 1)


def test_a_large_picture_is_reduced_without_blending_or_losing_transparency(view):
    pixels = np.dstack([checkerboard(2000), np.full((2000, 2000), 255, np.uint8)])
    pixels[:, :500] = 0, 255, 0, 0
    reply = reply_to(view, large(saved(pixels, compress_level=1)))
    assert shares(reply) == pytest.approx({"#ff0000": 0.5, "#0000ff": 0.5}, abs=0.01)
    sent = Image.open(io.BytesIO(b64decode(json.loads(view.host.fetches[-1].payload)["image"])))
    assert sent.size == (500, 500)
    assert set(pack(np.asarray(sent)[:, 125:, :3]).flat) == {0xFF0000, 0x0000FF}
    assert not np.asarray(sent)[:, :125, 3].any()


def test_a_large_photograph_keeps_its_rotation_and_its_colour_profile(view):
    photograph = plain(RED, (1600, 800))
    photograph.paste((255, 255, 255), (0, 0, 800, 800))
    reply_to(view, large(saved(photograph, "JPEG", exif=turned(6), icc_profile=swapped_profile())))
    preview = painted_under(view.tab, "Picture")
    assert np.shape(preview) == (60, 30)
    assert preview[0][0] == "#ffffff"
    assert list(bytes.fromhex(preview[-1][0][1:])) == pytest.approx([0, 0, 255], abs=6)


def test_heic_is_named_whatever_its_size(view):
    heic = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"
    for content, words in (heic, "cannot be read here"), (large(heic), "this browser cannot"):
        submit(view, content, "IMG_0001.HEIC")
        expect(view.sidebar.locator(".error")).to_contain_text(f"HEIC photograph, which {words}")
    assert len(view.host.book.tabs) == 1


def test_the_options_sidebar_plays_the_colour_maps_gif(view):
    view.run("Initialize")
    view.run("Options…")
    view.sidebar.get_by_label("Show learning").uncheck()
    view.sidebar.get_by_label("Make a GIF").check()
    view.sidebar.get_by_role("button", name="Train").click()
    expect(view.sidebar.get_by_role("link", name="Download the GIF")).to_be_visible(timeout=30_000)
    player = view.sidebar.get_by_alt_text("The map as it learns")
    expect(player).not_to_have_js_property("naturalWidth", 0)

    view.run("Train")  # The menu has nowhere to play one.
    assert json.loads(view.host.fetches[-1].reply)["gif"] is None
