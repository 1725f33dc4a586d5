"""A map's learning as a looping GIF."""

import io
from base64 import b64encode
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from som_core.arrays import Indices
from som_sheets.drawing.colours import WHITE, Colours, inks, unpack
from som_sheets.drawing.layout import UnitLayout
from som_sheets.text import short

if TYPE_CHECKING:
    from PIL import Image

PICTURE_SIDE = 140  # the most pixels to a side of a frame's picture, which is drawn twice as large

_SIDE, _WIDEST, _THINNEST = 280, 840, 24  # of a map, in pixels
_MARGIN, _CAPTION_HEIGHT, _LEAST_WIDTH = 12, 36, 260
_LAST_FRAME_MILLISECONDS = 2000
# A GIF's frame has 256 colours. The last few go from the background to the ink, for smooth letters.
_SHADES = 8
_BACKGROUND = 256 - _SHADES


class Frame(NamedTuple):
    caption: str
    colours: Colours  # (n_units,)
    picture: Indices | None = None  # a unit, or GAP, for each pixel of a picture beside the map


def gif_in_base64(
    layout: UnitLayout,
    frames: Sequence[Frame],
    milliseconds: int,
    name: str = "",
    background: int = WHITE,
) -> str:
    """Each frame stays for `milliseconds`, and the last one longer."""
    units = _enlarged(layout)
    ink = inks([background])[0] or 0x202124
    shades = np.linspace(unpack(background), unpack(ink), _SHADES).astype(np.uint8)
    name = short(name, 32, keep_end=True).replace("…", "...")
    name *= name.isascii()  # The built-in font has no other letters.
    first, *others = (_draw(units, frame, name, shades.tobytes()) for frame in frames)
    file = io.BytesIO()
    durations = [milliseconds] * len(others) + [_LAST_FRAME_MILLISECONDS]
    first.save(
        file, "GIF", save_all=True, append_images=others, duration=durations, loop=0, optimize=False
    )
    return b64encode(file.getvalue()).decode()


def _enlarged(layout: UnitLayout) -> Indices:
    """The unit at each pixel. Units are square, but a thin map is thickened until it shows."""
    sides = np.array([layout.rows, layout.columns / layout.span])
    scale = min(_SIDE / np.sqrt(sides.prod()), *(np.array([2 * _SIDE, _WIDEST]) / sides))
    height, width = np.maximum(sides * (scale // 1 or scale), _THINNEST).astype(int)
    down = np.arange(height) * layout.rows // height
    units: Indices = layout.unit_at[np.ix_(down, np.arange(width) * layout.columns // width)]
    return units


def _draw(units: Indices, frame: Frame, name: str, shades: bytes) -> "Image.Image":
    from PIL import Image, ImageDraw, ImageFont

    panels = [units]
    if frame.picture is not None:
        zoom = max(2, _SIDE // max(frame.picture.shape))
        panels.append(frame.picture.repeat(zoom, axis=0).repeat(zoom, axis=1))
    width = max(_LEAST_WIDTH, _MARGIN + sum(panel.shape[1] + _MARGIN for panel in panels))
    tallest = max(map(len, panels))
    canvas = np.full((_CAPTION_HEIGHT + tallest + _MARGIN, width), _BACKGROUND, np.uint8)

    caption = Image.new("L", (width, _CAPTION_HEIGHT))
    pen = ImageDraw.Draw(caption)
    pen.text((_MARGIN, 6), frame.caption, 255, ImageFont.load_default(20))
    pen.text((width - _MARGIN, 12), name, 200, ImageFont.load_default(14), anchor="ra")
    canvas[:_CAPTION_HEIGHT] += np.asarray(caption) // (256 // _SHADES)

    table, entries = _colour_table(frame.colours)
    left = _MARGIN
    for panel in panels:
        rows, columns = panel.shape
        top = _CAPTION_HEIGHT + (tallest - rows) // 2
        canvas[top : top + rows, left : left + columns] = entries[panel]
        left += columns + _MARGIN
    image = Image.fromarray(canvas)
    image.putpalette(table + shades)
    return image


def _colour_table(colours: Colours) -> tuple[bytes, NDArray[np.uint8]]:
    """A frame's colours, and each unit's entry among them. GAP picks the last, the background."""
    from PIL import Image

    units = Image.fromarray(unpack(colours)[None].astype(np.uint8))
    reduced = units.quantize(_BACKGROUND, Image.Quantize.MAXCOVERAGE)
    table = bytes(reduced.getpalette() or ()).ljust(3 * _BACKGROUND, b"\0")[: 3 * _BACKGROUND]
    return table, np.append(np.asarray(reduced), np.uint8(_BACKGROUND))
