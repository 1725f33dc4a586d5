"""Generated logos with lettering, and how a list of colours differs from those drawn."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageOps
from scipy.optimize import linear_sum_assignment

from som_sheets.drawing.colours import pack
from som_sheets.palette.oklab import distances, to_oklab
from tests.som_sheets.palette.artwork import FILTERS, draw_shape
from tests.som_sheets.palette.pictures import saved

SIDES = (32, 48, 64, 112, 160, 256, 400, 600, 1200)
LEAST_COVERAGE = 0.003
_SAME, _NEAR, _GREY = 0.04, 0.08, 0.03  # in OKLab
_SAME_HUE = np.radians(30)
_SCHEMES = (
    "#264653 #2a9d8f #e9c46a #f4a261 #e76f51",
    "#4285f4 #ea4335 #fbbc05 #34a853 #5f6368",
    "#1d3557 #457b9d #a8dadc #e63946 #222222",
    "#003049 #d62828 #f77f00 #fcbf49 #808080",
    "#606c38 #283618 #dda15e #bc6c25 #7b2cbf",
)
_GROUNDS = ("#ffffff", "#ffffff", "#f7f3e9", "#14182a", "#000000", None)
_PAGE = (255, 255, 255)
_NAMES = ("Harbour", "NORTHWIND", "Kestrel", "Oak & Ash", "lumina")
_TAGLINES = ("fresh ideas every day", "DESIGN AND BUILD", "coffee roasters since 1998")
# In widths: the height, the shapes' row (left, top, length), the name and the tagline (x, y, size).
LAYOUTS = (
    (1.0, (0.1, 0.15, 0.8), (0.5, 0.66, 0.14), (0.5, 0.84, 0.065)),
    (0.5, (0.03, 0.12, 0.36), (0.69, 0.19, 0.09), (0.69, 0.32, 0.042)),
    (1.0, (0.08, 0.2, 0.84), None, (0.5, 0.8, 0.07)),
    (0.75, (0.2, 0.26, 0.6), (0.5, 0.12, 0.12), (0.5, 0.67, 0.05)),
    (0.6, (0.58, 0.1, 0.4), (0.29, 0.4, 0.085), (0.5, 0.52, 0.06)),
)


@dataclass(frozen=True)
class Logo:
    content: bytes
    side: int
    kind: str
    colours: np.ndarray  # packed, with the ground first unless it is transparent
    coverages: np.ndarray


def _inks(rng, grounds):
    """Five: a designer's scheme, or random ones of which some lie near a mixture of two others."""
    scheme = [ImageColor.getrgb(code) for code in rng.permutation(rng.choice(_SCHEMES).split())]
    offers = scheme if rng.random() < 0.5 else []
    taken = list(grounds)
    while len(taken) < len(grounds) + 5:
        colour = offers.pop() if offers else rng.integers(256, size=3)
        if not offers and len(taken) > 1 and rng.random() < 0.2:
            mixture = rng.permutation(taken)[:2].mean(axis=0)
            colour = (mixture + rng.normal(0, 15, 3)).clip(0, 255).astype(int)
        gaps = distances(to_oklab(pack(np.array([colour]))), to_oklab(pack(np.array(taken))))[0]
        if gaps.min() > _NEAR and gaps[0] > 2 * _NEAR:
            taken.append(tuple(map(int, colour)))
    return taken[-5:]


def _draw(image, seed, layout, font_file, inks):
    rng, pen, width = np.random.default_rng(seed), ImageDraw.Draw(image), image.width
    _, row, name, tagline = layout
    left, top, length = np.array(row) * width
    count = rng.integers(1, 4)
    step = length / max(count, 2)
    outline = inks[rng.integers(3, 5)] if rng.random() < 0.3 else None
    thickness = max(1, round(width * rng.uniform(0.004, 0.015)))
    for index in range(count):
        x, y = left + (length - count * step) / 2 + index * step, top + rng.random() * step / 8
        box = np.rint(
            [x, y, x + step, y + step] + rng.uniform(-0.1, 0.1) * step * np.r_[0, 0, 1, 1]
        )
        if outline:
            pen.ellipse(box.tolist(), inks[index], outline, thickness)
        else:
            draw_shape(pen, rng, box.astype(int).tolist(), inks[index])
    for place, words, ink, boldness in (
        (name, _NAMES, inks[rng.choice([0, 3])], rng.choice([0, 0.03])),
        (tagline, _TAGLINES, inks[rng.choice([0, 4, 4, 4])], 0),
    ):
        if place:
            x, y, size = np.array(place) * width * (1, 1, rng.uniform(0.8, 1.1))
            font = (
                ImageFont.truetype(font_file, size) if font_file else ImageFont.load_default(size)
            )
            pen.text((x, y), rng.choice(words), ink, font, "mm", stroke_width=int(boldness * size))


def lettered_logo(seed, font_file=None):
    """Shapes, perhaps outlined, with a name and a thin tagline. The seed picks the layout too."""
    rng = np.random.default_rng(seed)
    layout, side = LAYOUTS[seed % len(LAYOUTS)], int(rng.choice(SIDES))
    code = _GROUNDS[rng.integers(len(_GROUNDS))]
    ground = ImageColor.getrgb(code or "white")
    is_badge = max(ground) < 128 and rng.random() < 0.5  # a dark panel on a white page
    inks = _inks(rng, [ground, _PAGE][: 1 + is_badge])
    width = side if side >= 256 and rng.random() < 0.5 else max(600, 2 * side)
    margin = round(width * rng.uniform(0.03, 0.2)) * is_badge
    size = width - 2 * margin, round((width - 2 * margin) * layout[0])

    image = Image.new("RGBA", size, (*ground, 255 * bool(code)))
    _draw(image, seed, layout, font_file, inks)
    image = ImageOps.expand(image, margin, _PAGE)
    resample = Image.Resampling[rng.choice(FILTERS)]
    image = image.resize((side, round(side * image.height / width)), resample)
    kind = str(rng.choice(["PNG", "WEBP", "JPEG", "JPEG"] if code else ["PNG", "WEBP"]))
    content = saved(
        image.convert("RGB") if code else image, kind, quality=int(rng.integers(70, 96))
    )

    # Drawn again without anti-aliasing, to count each ink's pixels.
    labels = Image.new("P", size)
    _draw(labels, seed, layout, font_file, range(1, 6))
    labels = ImageOps.expand(labels, margin, 6)
    # Pixels under half opaque are left out of a palette, with a notice of their own.
    shown = image.getchannel("A").point(lambda opacity: opacity // 128 * 255)
    shown = shown.resize(labels.size, Image.Resampling.NEAREST)
    coverages = np.array(labels.histogram(shown)[:7]) / np.prod(labels.size)
    coverages[0] *= bool(code)
    colours = pack(np.array([ground, *inks, _PAGE]))
    return Logo(content, side, kind, colours[coverages > 0], coverages[coverages > 0])


def faults(logo, listed):
    """The drawn colours that are lost, those that are shifted, and the listed ones never drawn.

    A listed colour stands for one drawn colour at most: a near one, or else one of its hue.
    """
    drawn, found = to_oklab(logo.colours), to_oklab(listed)
    gaps = distances(drawn, found)
    own, other = drawn[:, 1:2] + 1j * drawn[:, 2:], found[:, 1] + 1j * found[:, 2]
    # A thin line is mixed with its ground, so its hue may be judged from the ground's.
    origin = own[0] * (logo.coverages.sum() > 0.99)
    is_alike = (gaps < _NEAR) | ((abs(own) < _GREY) & (abs(other) < _GREY))
    for first, second in (own, other), (own - origin, other - origin):
        is_alike |= (abs(np.angle(first * second.conj())) < _SAME_HUE) & (abs(second) > 0.005)
    counts = logo.coverages >= LEAST_COVERAGE
    merits = is_alike * (2 + counts[:, None] + 4 * (gaps < _SAME) - gaps)
    rows, columns = linear_sum_assignment(merits, maximize=True)
    is_pair = is_alike[rows, columns]
    rows, columns = rows[is_pair], columns[is_pair]
    errors = np.full(len(drawn), np.inf)
    errors[rows] = gaps[rows, columns]
    return (
        logo.colours[counts & np.isinf(errors)],
        logo.colours[counts & np.isfinite(errors) & (errors >= _SAME)],
        np.delete(listed, columns),
    )
