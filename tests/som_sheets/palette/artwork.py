"""Generated pictures whose true colours are known."""

import colorsys

import numpy as np
from PIL import Image, ImageDraw, ImageFont

FILTERS = ("BOX", "BILINEAR", "HAMMING", "BICUBIC", "LANCZOS")
_SIDE = 768


def _colours(rng, count, taken):
    """Vivid, dark or grey ones, and tints of another: those are mixtures, and must stay."""
    colours = list(taken)
    while len(colours) < len(taken) + count:
        colour = rng.integers(256, size=3)
        if (kind := rng.random()) < 0.15:
            colour[:] = colour[0]
        elif kind < 0.3 and colours:
            colour = (np.array(colours[-1]) + rng.choice([0, 255])) // 2
        if all(np.linalg.norm(colour - other) > 70 for other in colours):
            colours.append(tuple(colour.tolist()))
    return colours[len(taken) :]


def draw_shape(pen, rng, box, colour):
    left, top, right, bottom = box
    middle, side = ((left + right) / 2, (top + bottom) / 2), right - left
    match rng.integers(6):
        case 0:
            pen.ellipse(box, colour)
        case 1:
            pen.rounded_rectangle(box, side // 5, colour)
        case 2:
            pen.regular_polygon((*middle, side * 0.55), int(rng.integers(3, 7)), 17, colour)
        case 3:
            pen.ellipse(box, outline=colour, width=int(side * 0.3))
        case 4:
            font, letter = ImageFont.load_default(side), rng.choice(list("AKSRGM"))
            pen.text(middle, letter, colour, font, "mm", stroke_width=side // 12)
        case _:
            pen.rectangle(box, colour)


def icon(seed, side, resample, is_clear=False):
    """One to four shapes that may overlap, perhaps on a badge. Returns it, and its colours."""
    rng = np.random.default_rng(seed)
    ground = [] if is_clear else [(255, 255, 255)] if rng.random() < 0.6 else _colours(rng, 1, [])
    has_badge, count = rng.random() < 0.4, int(rng.integers(1, 5))
    colours = _colours(rng, count + has_badge, ground)
    image = Image.new("RGBA", (_SIDE, _SIDE), *ground)
    pen = ImageDraw.Draw(image)
    if has_badge:
        pen.rounded_rectangle((20, 20, _SIDE - 20, _SIDE - 20), 150, colours[-1])
    for corner, colour in zip(rng.permutation(4), colours[:count], strict=False):
        left, top = (np.array(divmod(corner, 2)) * 290 + rng.integers(40, 110, 2)).tolist()
        size = int(rng.integers(270, 350))
        draw_shape(pen, rng, (left, top, left + size, top + size), colour)
    return image.resize((side, side), Image.Resampling[resample]), colours + ground


def fine_print(seed, height, resample):
    """A mark, and words so many pixels high in an ink of their own, which is the last colour."""
    rng = np.random.default_rng(seed)
    mark, ink = (244, 180, 0), tuple(rng.integers(10, 120, 3).tolist())
    image = Image.new("RGB", (1600, 640), "white")
    pen = ImageDraw.Draw(image)
    pen.ellipse((40, 40, 300, 300), mark)
    pen.text((40 + seed % 8, 340), "Acme Studio Ltd", ink, ImageFont.load_default(8 * height))
    return image.resize((200, 80), Image.Resampling[resample]), [(255, 255, 255), mark, ink]


def sprite(seed, side):
    """Pixel art: an outlined blob, shaded by rings and dithering, with single-pixel details."""
    rng = np.random.default_rng(seed)
    hue = rng.random()
    ramp = [colorsys.hsv_to_rgb(hue + 0.03 * n, 0.9 - 0.15 * n, 0.2 + 0.2 * n) for n in range(5)]
    shades = np.rint(255 * np.array(ramp)).astype(int).tolist()
    colours = np.array([*shades, *_colours(rng, 2, shades)], np.uint8)
    rows, columns = np.indices((side, side))
    depth = 0.45 * side - np.hypot(rows - side / 2, columns - side / 2)
    dither = (rows + columns) % 2 * rng.choice([0, 0.6])
    labels = ((depth + dither) / rng.choice([1, 1.5])).astype(int).clip(0, 4)
    labels[depth < 0] = 5
    labels[tuple(rng.integers(side // 3, 2 * side // 3, (2, side // 4)))] = 6
    return Image.fromarray(colours[labels]), colours[np.unique(labels)]


def gradient(seed, side):
    """Linear or radial, and on odd seeds behind a white mark on a clear ground."""
    rng = np.random.default_rng(seed)
    first, second = np.array(_colours(rng, 2, []))
    down, across = np.indices((256, 256)) / 256
    along = [down, (down + across) / 2, np.hypot(down - 0.5, across - 0.5) * 1.4][seed % 3]
    image = Image.fromarray((first + (second - first) * along[..., None]).astype(np.uint8))
    if seed % 2:
        draw_shape(ImageDraw.Draw(image), rng, (70, 70, 186, 186), "white")
        image.putalpha(Image.fromarray(np.hypot(down - 0.5, across - 0.5) < 0.48))
    return image.resize((side, side), Image.Resampling.LANCZOS)
