"""The icon, a small trained colour map, in the sizes that a Marketplace listing asks for."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

_CORNERS = np.array([[(255, 205, 50), (240, 70, 90)], [(20, 185, 130), (60, 80, 230)]])
_CELLS = 4
_ICON_SIZES = (32, 48, 96, 120, 128)  # 120 is for the consent screen.
_BANNER_SIZE = (220, 140)
_SUPERSAMPLING = 8  # Pillow draws shapes without anti-aliasing.


def listing_pictures() -> dict[str, bytes]:
    """PNG files by name."""
    pictures = {f"icon-{size}.png": icon(size) for size in _ICON_SIZES}
    pictures["banner-220x140.png"] = _banner()
    return {name: png_of(picture) for name, picture in pictures.items()}


def icon(size: int) -> Image.Image:
    side = size * _SUPERSAMPLING
    picture = Image.new("RGBA", (side, side))
    pitch = side / _CELLS
    gap = pitch / 16
    blend = np.linspace((1, 0), (0, 1), _CELLS)
    colours = np.einsum("ra,cb,abk->rck", blend, blend, _CORNERS).round().astype(int)
    for row, column in np.ndindex(_CELLS, _CELLS):
        left, top = column * pitch, row * pitch
        box = (left + gap, top + gap, left + pitch - gap, top + pitch - gap)
        fill = tuple(colours[row, column].tolist())
        ImageDraw.Draw(picture).rounded_rectangle(box, pitch / 5, fill)
    return picture.reduce(_SUPERSAMPLING)


def png_of(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _banner() -> Image.Image:
    banner = Image.new("RGBA", _BANNER_SIZE, "#f6f8fa")
    middle = banner.width // 2
    banner.alpha_composite(icon(72), (middle - 36, 18))
    font = ImageFont.load_default(22)
    ImageDraw.Draw(banner).text((middle, 112), "SOM Sheets", "#202124", font, anchor="mm")
    return banner
