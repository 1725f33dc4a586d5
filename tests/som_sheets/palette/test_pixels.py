import io
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from som_sheets.drawing.colours import pack, unpack
from som_sheets.errors import RefusalError
from som_sheets.palette import formats, pixels
from som_sheets.palette.formats import open_image
from som_sheets.palette.pixels import CLEAR, read_pixels
from tests.som_sheets.palette.pictures import (
    BLUE,
    GREEN,
    PHOTOGRAPH,
    RED,
    checkerboard,
    jpeg_claiming,
    plain,
    png_claiming,
    saved,
    swapped_profile,
    turned,
    two_colours,
)

MORE_FRAMES = {"save_all": True, "append_images": [plain(BLUE)]}
NOISE = np.random.default_rng(0).integers(256, size=(20, 40, 3), dtype=np.uint8)


def refusal(content):
    with pytest.raises(RefusalError) as caught:
        read_pixels(content)
    return caught.value


ONE_COLOUR = {
    "PNG": (saved(plain(RED)), RED),
    "indexed PNG": (saved(plain(RED).quantize()), RED),
    "grey PNG": (saved(plain(100, mode="L")), (100,) * 3),
    "grey PNG with alpha": (saved(plain((100, 255), mode="LA")), (100,) * 3),
    "16-bit grey PNG": (saved(np.full((20, 40), 32768, np.uint16)), (128,) * 3),
    "one-bit PNG": (saved(plain(1, mode="1")), (255,) * 3),
    "JPEG": (saved(plain(RED), "JPEG"), RED),
    "progressive JPEG": (saved(plain(RED), "JPEG", progressive=True), RED),
    "CMYK JPEG": (saved(plain((0, 255, 255, 0), mode="CMYK"), "JPEG"), RED),
    "grey JPEG": (saved(plain(100, mode="L"), "JPEG"), (100,) * 3),
    "MPO": (saved(plain(RED), "MPO", **MORE_FRAMES), RED),
    "WebP": (saved(plain(RED), "WEBP"), RED),
    "GIF": (saved(plain(RED), "GIF"), RED),
    "faint all over": (saved(plain((*RED, 40), mode="RGBA")), RED),
    "damaged EXIF": (saved(plain(RED), exif=b"Exif\0\0nonsense"), RED),
}


@pytest.mark.parametrize("kind", ONE_COLOUR)
def test_every_kind_of_file_gives_its_colour(kind):
    content, colour = ONE_COLOUR[kind]
    read = read_pixels(content)
    assert read.grid.shape == (20, 40)
    assert np.abs(unpack(read.grid) - colour).max() <= 2
    assert read.notices == ()


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_gives_its_first_frame_and_says_so(kind):
    read = read_pixels(saved(plain(RED), kind, lossless=True, **MORE_FRAMES))
    assert set(read.visible()) == {0xFF0000}
    assert "first frame" in read.notices[0]


def test_transparent_pixels_have_no_colour():
    logo = np.zeros((30, 30), bool)
    logo[10:20, 10:20] = True
    alpha = two_colours(logo, (*GREEN, 3), (*RED, 255))
    indexed = Image.fromarray(logo.astype(np.uint8))
    indexed.putpalette([*GREEN, *RED])
    for content in (
        saved(alpha),
        saved(alpha, "WEBP", lossless=True),
        saved(two_colours(logo, GREEN, RED), transparency=GREEN),
        saved(indexed, transparency=0),
        saved(indexed, "GIF", transparency=0),
    ):
        assert (read_pixels(content).grid == np.where(logo, 0xFF0000, CLEAR)).all()
    deep = saved(np.where(logo, 65535, 1000).astype(np.uint16), transparency=1000)
    assert (read_pixels(deep).grid == np.where(logo, 0xFFFFFF, CLEAR)).all()


def test_a_wholly_transparent_picture_is_refused():
    assert refusal(saved(plain((*GREEN, 0), mode="RGBA"))).code == "transparent_image"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_turns_the_picture_upright(kind, orientation):
    content = saved(NOISE, kind, exif=turned(orientation))
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(content)))
    assert np.array_equal(read_pixels(content).grid, pack(np.asarray(upright)))


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "RGB"), ("PNG", "RGBA"), ("PNG", "P"), ("WEBP", "RGB")]
)
def test_a_colour_profile_is_applied(kind, mode):
    content = saved(plain(RED).convert(mode), kind, icc_profile=swapped_profile())
    assert np.abs(unpack(read_pixels(content).grid) - BLUE).max() <= 2


def test_an_srgb_profile_changes_no_colour():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    assert np.array_equal(read_pixels(saved(NOISE, icc_profile=profile)).grid, pack(NOISE))


@pytest.mark.parametrize(
    "profile",
    [b"not a profile", swapped_profile().replace(b"RGB ", b"GRAY")],
    ids=["damaged", "for grey"],
)
def test_an_unusable_profile_is_set_aside_with_a_notice(profile):
    read = read_pixels(saved(plain(RED), icc_profile=profile))
    assert set(read.visible()) == {0xFF0000}
    assert "profile" in read.notices[0]


@pytest.mark.parametrize("side", [512, 1000, 1024])
def test_fine_patterns_keep_both_colours_in_proportion(side):
    rows, columns = np.indices((side, side))
    for pattern in (rows + columns) % 2, rows % 2, columns % 2, columns % 4 == 0:
        read = read_pixels(saved(two_colours(pattern), compress_level=0))
        for picked in read.visible(), read.visible(5000):
            assert set(picked) == {0xFF0000, 0x0000FF}
            assert (picked == 0x0000FF).mean() == pytest.approx(pattern.mean(), abs=0.05)
        assert set(read.preview(60, 60).flat) <= {0xFF0000, 0x0000FF}


def test_a_jpeg_is_not_blended_while_it_is_decoded():
    content = saved(checkerboard(2000), "JPEG", quality=95, subsampling="4:4:4")
    red, _, blue = unpack(read_pixels(content).visible()).T
    assert np.abs(red - blue).min() > 230


@pytest.mark.parametrize("size", [(1, 1), (60_000, 3), (3, 60_000)])
def test_any_proportions_can_be_read_and_previewed(size):
    preview = read_pixels(saved(plain(RED, size))).preview(60, 74)
    assert set(preview.flat) == {0xFF0000}
    assert preview.shape == {1: (1, 1), 60_000: (1, 74), 3: (60, 1)}[size[0]]


def test_limits_are_checked_from_the_header():
    gif, webp = saved(plain(RED), "GIF"), saved(plain(RED), "WEBP")
    for content in (
        png_claiming(12_000, 12_000),
        png_claiming(70_000, 1),
        jpeg_claiming(20_000, 12_000),
        jpeg_claiming(10_000, 10_000, progressive=True),
        gif[:6] + struct.pack("<HH", 12_000, 12_000) + gif[10:],
        webp[:26] + struct.pack("<HH", 8000, 8000) + webp[30:],
    ):
        error = refusal(content)
        assert (error.code, error.status) == ("image_too_large", 413)
        assert "at most" in error.message


def test_a_phones_largest_photograph_is_within_the_limits():
    assert open_image(jpeg_claiming(16_320, 12_240)).size == (16_320, 12_240)


def test_a_file_over_the_byte_limit_is_refused(monkeypatch):
    monkeypatch.setattr(formats, "MAX_FILE_BYTES", len(PHOTOGRAPH) - 1)
    assert refusal(PHOTOGRAPH).code == "image_too_large"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
def test_a_cut_off_file_is_refused(kind):
    content = saved(NOISE, kind)
    for length in 14, 40, len(content) // 2, len(content) - 40:
        assert refusal(content[:length]).code == "damaged_image"


def test_other_formats_are_refused_though_pillow_could_read_them():
    others = [saved(plain(RED), kind) for kind in ("BMP", "TIFF", "EPS", "ICO")]
    for content in b"", b"<!DOCTYPE html><p>Not found", *others:
        assert refusal(content).code == "not_an_image"


def test_heic_is_named():
    assert "HEIC" in refusal(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic").message


def test_pictures_are_decoded_one_at_a_time(monkeypatch):
    alone, sample = threading.Lock(), pixels._sample

    def slow_sample(image):
        assert alone.acquire(blocking=False)
        time.sleep(0.01)
        alone.release()
        return sample(image)

    monkeypatch.setattr(pixels, "_sample", slow_sample)
    with ThreadPoolExecutor(4) as pool:
        assert len(list(pool.map(read_pixels, [PHOTOGRAPH] * 4))) == 4
