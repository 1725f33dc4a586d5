"""A picture's pixels: picked and never blended, upright, and in sRGB."""

import io
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from som_core.arrays import Floats, Indices
from som_sheets.drawing.colours import WHITE, Colours, unpack
from som_sheets.errors import RefusalError
from som_sheets.palette.formats import MAX_MEGAPIXELS, open_image, too_large
from som_sheets.palette.oklab import distances, to_oklab

CLEAR = -1  # in place of a transparent pixel's colour
SAMPLE_PIXELS = 65_536

# Low-discrepancy offsets (golden ratio, R2 sequence), which do not alias with stripes or checks.
_GOLDEN, _ACROSS, _DOWN = 0.6180339887, 0.7548776662, 0.5698402910
_BACKDROPS = (WHITE, 0x80868B, 0x3C4043, 0xBDC1C6)  # in order of preference
_LEAST_CONTRAST = 0.12  # in OKLab
_UNREADABLE = (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error)
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# One whole picture in memory at a time, however many requests there are. A lock is not enough:
# the C library keeps freed memory for each thread apart.
_decoder = ThreadPoolExecutor(1)
# Reusing up to 96 MB saves a third of the time for a phone's photograph.
Image.core.set_blocks_max(6)  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Pixels:
    grid: Colours  # (rows, columns), with CLEAR where the picture is transparent
    notices: tuple[str, ...] = ()

    def visible(self, most: int = SAMPLE_PIXELS) -> Colours:
        """Row by row, and evenly thinned if there are too many."""
        colours: Colours = self.grid[self.grid != CLEAR]
        if len(colours) <= most:
            return colours
        return colours[_picks(len(colours), most, np.arange(most) * _GOLDEN)]

    @cached_property
    def backdrop(self) -> int:
        """White, or a grey if the picture's outline would be lost against white."""
        clear = np.pad(self.grid == CLEAR, 1)
        beside_clear = clear[:-2, 1:-1] | clear[2:, 1:-1] | clear[1:-1, :-2] | clear[1:-1, 2:]
        outline = self.grid[beside_clear & (self.grid != CLEAR)]
        if not len(outline):
            return WHITE
        lost = distances(to_oklab(_BACKDROPS), to_oklab(outline)) < _LEAST_CONTRAST
        return _BACKDROPS[lost.mean(axis=1).clip(min=0.01).argmin()]

    def preview(self, most_rows: int, most_columns: int) -> Colours:
        """The same proportions. Each cell is the most typical of nine pixels that it covers."""
        height, width = self.grid.shape
        rows, columns = _scaled(height, width, min(most_rows / height, most_columns / width))
        nine = self.grid[np.ix_(_picks(height, 3 * rows, 0.5), _picks(width, 3 * columns, 0.5))]
        nine = nine.reshape(rows, 3, columns, 3).transpose(1, 3, 0, 2).reshape(9, rows, columns)
        levels = np.where(nine[..., None] == CLEAR, -255, unpack(nine))
        offsets = 9 * levels - levels.sum(axis=0)
        typical = np.einsum("...i,...i", offsets, offsets).argmin(axis=0)
        return np.take_along_axis(nine, typical[None], axis=0).reshape(rows, columns)


def read_pixels(content: bytes, is_first_frame: bool = False) -> Pixels:
    try:
        levels, is_animated, profile_notices = _decoder.submit(_decode, content).result()
    except Image.DecompressionBombError:
        most = max(MAX_MEGAPIXELS.values())
        raise too_large(f"A picture can have at most {most} million pixels.") from None
    except _UNREADABLE:
        message = "This picture is cut off or damaged. Save or download it again."
        raise RefusalError("damaged_image", message) from None

    notices = ["The picture is animated; its first frame was used."] * (
        is_animated or is_first_frame
    )
    notices += profile_notices

    opacity = levels[..., 3]
    if not opacity.any():
        message = "This picture is wholly transparent, so it has no colours. Choose another."
        raise RefusalError("transparent_image", message)
    grid = (levels.view(">u4")[..., 0] >> 8).astype(np.int64)
    left_out = opacity < opacity.max() / 2
    grid[left_out] = CLEAR
    if left_out.any():
        notices.append(_opacity_notice(left_out.mean(), (left_out & (opacity > 0)).mean()))
    return Pixels(grid, tuple(notices))


def _opacity_notice(left_out: float, faint: float) -> str:
    def percent(share: float) -> str:
        return "under 0.1%" if share < 0.001 else f"{min(share, 0.999):.1%}"

    notice = f"Transparent pixels were left out: {percent(left_out)} of the picture."
    if faint:
        notice += f" That includes {percent(faint)} that show, but are less than half opaque."
    return notice


def _decode(content: bytes) -> tuple[NDArray[np.uint8], bool, list[str]]:
    """In full: JPEG's quick reduced decoding averages pixels, and so invents colours."""
    with closing(open_image(content)) as image:
        # While it is open: a small image made later would take a kept block and shrink it.
        levels, notices = _srgb_levels(_upright(_sample(image), image))
        return levels, bool(getattr(image, "is_animated", False)), notices


def _srgb_levels(sample: Image.Image) -> tuple[NDArray[np.uint8], list[str]]:
    """(rows, columns, 4) with the opacity last, and any notice."""
    profile = sample.info.get("icc_profile")
    sample = _eight_bit(sample)
    levels = np.array(sample.convert("RGBA"))
    if profile:
        try:
            levels[..., :3] = _to_srgb(sample, profile)
        except OSError:
            return levels, ["The picture's colour profile is unusable, so sRGB was assumed."]
    return levels, []


def _scaled(height: int, width: int, scale: float) -> tuple[int, int]:
    rows, columns = (max(1, round(side * min(1, scale))) for side in (height, width))
    return rows, columns


def _picks(length: int, count: int, shifts: float | Floats) -> Indices:
    """One place in each of `count` equal stretches; the fraction of `shifts` says where in it."""
    starts = np.arange(count + 1) * length // count
    picks: Indices = starts[:-1] + (shifts % 1 * np.diff(starts)).astype(np.intp)
    return picks


def _sample(image: Image.Image) -> Image.Image:
    """In the picture's own mode. Only the picked rows are copied."""
    width, height = image.size
    rows, columns = _scaled(height, width, sqrt(SAMPLE_PIXELS / (width * height)))
    down = _picks(height, rows, np.arange(rows) * _GOLDEN)
    across = _picks(width, columns, np.arange(columns) * _ACROSS + np.c_[:rows] * _DOWN)
    picked = [
        np.asarray(image.crop((0, y, width, y + 1)))[0].take(xs, axis=0)
        for y, xs in zip(down.tolist(), across, strict=True)
    ]
    sample = image.crop((0, 0, columns, rows))  # It keeps the palette and the profile.
    sample.frombytes(np.array(picked).tobytes(), "raw", "1;8" if image.mode == "1" else image.mode)
    return sample


def _upright(sample: Image.Image, original: Image.Image) -> Image.Image:
    with suppress(*_UNREADABLE, KeyError):  # Without sound EXIF, viewers show it as it is stored.
        return sample.transpose(_UPRIGHT[original.getexif()[ExifTags.Base.Orientation]])
    return sample


def _eight_bit(sample: Image.Image) -> Image.Image:
    """Pillow's own conversion cuts 16-bit grey off at 255, where it should scale it."""
    if sample.mode != "I;16":
        return sample
    deep = np.asarray(sample)
    opacity = 255 * (deep != sample.info.get("transparency"))
    return Image.fromarray(np.dstack([np.rint(deep / 257), opacity]).astype(np.uint8))


def _to_srgb(sample: Image.Image, profile: bytes) -> Image.Image | None:
    from PIL import ImageCms

    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    if sample.mode != "CMYK":
        is_grey = sample.mode in ("1", "L", "LA") and source.profile.xcolor_space == "GRAY"
        sample = sample.convert("RGBA").convert("L" if is_grey else "RGB")
    try:
        return ImageCms.profileToProfile(
            sample, source, ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
    except ImageCms.PyCMSError as error:
        raise OSError from error
