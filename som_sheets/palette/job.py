"""Palette: a picture's colours on a new tab."""

import secrets

from sheets_adapter import NewTab, publish
from som_sheets.drawing.animation import PICTURE_SIDE, gif_in_base64
from som_sheets.drawing.colours import WHITE
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.palette.pixels import read_pixels
from som_sheets.palette.schemas import PaletteReply, PaletteRequest
from som_sheets.palette.training import learn
from som_sheets.palette.view import PaletteView
from som_sheets.shapes import MapShape
from som_sheets.text import counted, short

_SIDE = 20
_FRAME_MILLISECONDS = 500
# It speaks of the list and not of the picture, whose finest lines can pass for blends.
_FEWER_COLOURS = (
    "Found fewer colours than you asked for. Near-identical shades, specks and blends at edges "
    "are left out, and very fine lines can be too."
)


def perform(run: Run, request: PaletteRequest) -> PaletteReply:
    shape = MapShape.chosen(request, _SIDE, _SIDE)
    view = PaletteView(shape.lattice)

    run.begin("reading")
    run.sheet.read_tabs()  # first, so that only someone with a spreadsheet gets a picture decoded
    pixels = read_pixels(request.image, request.animated)

    run.begin("training")
    seed = secrets.randbelow(1_000_000) if request.seed is None else request.seed
    palette = learn(pixels, shape.lattice, request, seed)

    run.begin("drawing")
    name = "".join(filter(str.isprintable, " ".join((request.file_name or "").split())))
    quality = palette.quality
    subtitle = (
        f"{shape} · {request.recipe} recipe · seed {seed} · quantization error "
        f"{quality.quantization_error:.3f} in OKLab, where 0.02 is barely visible"
    )
    subtitle += " · grey stands for transparent" * (pixels.backdrop != WHITE)
    picture = view.draw(f"Palette of {name}" if name else "Palette", subtitle, pixels, palette)
    gif = None
    if request.gif:
        frames = palette.frames(pixels.preview(PICTURE_SIDE, PICTURE_SIDE))
        gif = gif_in_base64(view.layout, frames, _FRAME_MILLISECONDS, name, pixels.backdrop)

    run.begin("writing")
    stem = short(name.rpartition(".")[0] or name)
    tabs = publish(
        run.sheet, f"Palette of {stem}" if stem else "Palette", [NewTab("palette", picture)]
    )
    found = len(palette.main)
    notices = list(pixels.notices)
    if found < request.count and "count" in request.model_fields_set:
        notices.insert(0, _FEWER_COLOURS)
    return PaletteReply(
        message=f"Found {counted(found, 'main colour')} and made the {shape}, seed {seed}.",
        tabs=TabName.of(*tabs),
        notices=notices,
        seed=seed,
        recipe=request.recipe,
        quality=quality,
        main_colours=palette.main,
        colours=view.layout.hex_codes(palette.colours),
        gif=gif,
    )
