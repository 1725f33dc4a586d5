"""What a file is, and whether it is safe to decode, judged by its header alone."""

import io
import re
import struct

from PIL import Image
from PIL.GifImagePlugin import GifImageFile
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.WebPImagePlugin import WebPImageFile

from som_sheets.errors import RefusalError

MAX_FILE_BYTES = 200_000_000
MAX_SIDE = 65_535
# Each comes to about 840 MB while it is decoded. Phones save plain JPEGs of up to 200 megapixels.
MAX_MEGAPIXELS = {"JPEG": 210, "progressive JPEG": 70, "PNG": 105, "GIF": 105, "WebP": 52}

# Pillow's own limit would refuse the largest JPEGs.
Image.MAX_IMAGE_PIXELS = max(MAX_MEGAPIXELS.values()) * 10**6

_HEIC = rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)"
_START_OF_SCAN = b"\xff\xda"


def open_image(content: bytes) -> ImageFile:
    """Naming the four decoders keeps the others off."""
    check_file_size(len(content))
    file = io.BytesIO(content)
    image: ImageFile
    if content.startswith(b"\xff\xd8\xff"):
        image = JpegImageFile(file)  # Of an MPO, this reads the main picture.
        kind = "JPEG" if _has_one_scan(image, content[: file.tell()]) else "progressive JPEG"
    elif content.startswith(b"\x89PNG\r\n\x1a\n"):
        # Merely opening an animated PNG can fill a whole canvas.
        _check_pixels("PNG", *struct.unpack_from(">II", content, 16))
        image, kind = PngImageFile(file), "PNG"
    elif content.startswith((b"GIF87a", b"GIF89a")):
        _check_pixels("GIF", *struct.unpack_from("<HH", content, 6))
        image, kind = GifImageFile(file), "GIF"
    elif re.match(rb"RIFF....WEBP", content, re.DOTALL):
        image, kind = WebPImageFile(file), "WebP"
    elif re.match(_HEIC, content, re.DOTALL):
        raise RefusalError(
            "heic_image",
            "This is a HEIC photograph, which cannot be read here. Export it as a JPEG; an iPhone "
            "saves JPEGs with Settings ▸ Camera ▸ Formats ▸ Most Compatible.",
        )
    else:
        message = "This file is not a PNG, JPEG, WebP or GIF picture. Save it as one of those."
        raise RefusalError("not_an_image", message)
    _check_pixels(kind, *image.size)
    return image


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise too_large(f"This file is over the limit of {MAX_FILE_BYTES // 10**6} MB.")


def too_large(problem: str) -> RefusalError:
    return RefusalError("image_too_large", f"{problem} Save a smaller copy and use that.", 413)


def _check_pixels(kind: str, width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS[kind] * 10**6 or max(width, height) > MAX_SIDE:
        raise too_large(
            f"This picture has {width:,} × {height:,} pixels, and a {kind} can have at most "
            f"{MAX_MEGAPIXELS[kind]} million, with {MAX_SIDE:,} to a side."
        )


def _has_one_scan(image: JpegImageFile, header: bytes) -> bool:
    """With several scans, the decoder holds all of them as well as the picture."""
    scan_header = header[-(8 + 2 * image.layers) :]  # its length if it names every channel
    return scan_header.startswith(_START_OF_SCAN) and "progressive" not in image.info
