"""Pictures to test with, and ways to look at replies."""

import io
import struct
import zlib
from base64 import b64decode, b64encode

import numpy as np
from PIL import Image, ImageCms, ImageDraw, ImageFont, ImageSequence

from som_sheets.palette.sample import SAMPLE_PICTURE

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
PHOTOGRAPH = SAMPLE_PICTURE.read_bytes()


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def upload(content):
    return b64encode(content).decode()


def plain(colour, size=(40, 20), mode="RGB"):
    return Image.new(mode, size, colour)


def two_colours(second, first=RED, other=BLUE):
    """`other` where the (rows, columns) of `second` are true."""
    return np.array([first, other], np.uint8)[np.asarray(second, int)]


def checkerboard(side):
    return two_colours(np.indices((side, side)).sum(axis=0) % 2)


def turned(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


def swapped_profile():
    """sRGB with the red and blue primaries exchanged, so that ignoring it cannot go unseen."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def png_claiming(width, height):
    """A sound header over data that would fail to decode."""
    content = saved(plain(0, (8, 8), "1"))
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def jpeg_claiming(width, height, progressive=False):
    content = saved(plain(RED), "JPEG", progressive=progressive)
    size = content.index(b"\xff\xc2" if progressive else b"\xff\xc0") + 5
    return content[:size] + struct.pack(">HH", height, width) + content[size + 4 :]


def codes_in(content):
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGB")).reshape(-1, 3)
    return {f"#{bytes(pixel).hex()}" for pixel in np.unique(pixels, axis=0)}


def shares(reply):
    return {colour["hex"]: colour["share"] for colour in reply["main_colours"]}


def gif_of(reply):
    return Image.open(io.BytesIO(b64decode(reply["gif"])))


def frames_of(reply):
    return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif_of(reply))]


def find(tab, text):
    cells = ((r, c, v) for r, row in enumerate(tab.values.rows) for c, v in enumerate(row))
    return next((row, column) for row, column, value in cells if value == text)


def painted_under(tab, heading):
    """The fills of the opaque preview below a heading."""
    top, left = find(tab, heading)
    columns = next(n for n in range(999) if tab.fill(top + 1, left + n) is None)
    rows = next(n for n in range(999) if tab.fill(top + 1 + n, left) is None)
    return [[tab.fill(top + 1 + r, left + c) for c in range(columns)] for r in range(rows)]


def logo(seed, side, background, resample=Image.Resampling.LANCZOS):
    """Anti-aliased shapes in three distinct random colours. Returns it, and those colours."""
    rng = np.random.default_rng(seed)
    colours = []
    while len(colours) < 3:
        colour = rng.integers(256, size=3)
        if all(np.linalg.norm(colour - other) > 110 for other in [*colours, background[:3]]):
            colours.append(colour)
    first, second, third = colours = [tuple(map(int, colour)) for colour in colours]
    image = Image.new("RGBA", (1200, 1200), background)
    pen, x, y = ImageDraw.Draw(image), *rng.integers(40, 160, 2).tolist()
    pen.ellipse((x, y, x + 600, y + 600), first)
    pen.polygon([(500, 800), (800 + x, 100 + y), (1150, 780)], second)
    pen.text((x, 820), "Logotype", third, ImageFont.load_default(230), stroke_width=4)
    pen.rectangle((x, 1100 + x // 9, 1001, 1170), third)
    return image.resize((side, side), resample), colours
