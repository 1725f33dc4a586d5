"""A map learns a picture's colours, by either recipe."""

from dataclasses import dataclass

import numpy as np

from som_core import SOM, Lattice, fit_stages, recipes
from som_core.arrays import Indices
from som_core.fast.parallel import one_blas_thread
from som_sheets.drawing.animation import Frame
from som_sheets.drawing.colours import Colours, pack, unpack
from som_sheets.drawing.layout import GAP
from som_sheets.errors import RefusalError
from som_sheets.palette.histogram import REDUCED_COLOURS, Histogram
from som_sheets.palette.main_colours import main_colours
from som_sheets.palette.oklab import distances, from_oklab, nearest, to_oklab
from som_sheets.palette.pixels import CLEAR, Pixels
from som_sheets.palette.schemas import MainColour, PaletteRequest
from som_sheets.schemas import Quality

_EPOCHS = 10
_COLOURS_PER_UNIT = 4
_JUDGED_PIXELS = 4096
_FINAL_CHOICES = 12_000
_RECIPE_PIXELS = 10_000
_MAX_UNIT_STEPS = 1_000_000_000  # units × pixels × epochs of the palette recipe: some seconds


@dataclass(frozen=True)
class Palette:
    lattice: Lattice
    stages: list[Colours]  # (n_units,) at the start and after each epoch
    main: list[MainColour]
    quality: Quality

    @property
    def colours(self) -> Colours:
        return self.stages[-1]

    def frames(self, picture: Colours | None = None) -> list[Frame]:
        """One for each stage. With a picture, they also show it in that stage's colours."""
        return [
            Frame(
                f"Epoch {epoch} of {len(self.stages) - 1}" if epoch else "Start",
                colours,
                None if picture is None else winners(picture, colours),
            )
            for epoch, colours in enumerate(self.stages)
        ]


def winners(picture: Colours, units: Colours) -> Indices:
    """The unit nearest to each pixel, or GAP for a clear one."""
    colours, places = np.unique(picture, return_inverse=True)
    return np.where(picture == CLEAR, GAP, nearest(to_oklab(colours), to_oklab(units))[places])


def learn(pixels: Pixels, lattice: Lattice, request: PaletteRequest, seed: int) -> Palette:
    with one_blas_thread:  # More would only spin on products this small.
        exact = Histogram.of(pixels.grid[pixels.grid != CLEAR])
        main = main_colours(pixels.grid, exact, request.count)
    epochs = request.epochs or _EPOCHS
    if request.recipe == "palette":
        settings = request.model_dump(include={"rate", "radius"}, exclude_none=True)
        stages = _published(pixels.visible(_RECIPE_PIXELS), lattice, seed, epochs, settings)
    else:
        stages = _perceptual(exact, lattice, seed, epochs)
        _include([colour.number for colour in main], stages[-1])
    match = SOM(to_oklab(stages[-1]), lattice).match(to_oklab(pixels.visible(_JUDGED_PIXELS)))
    return Palette(lattice, stages, main, Quality.model_validate(match, from_attributes=True))


def _perceptual(exact: Histogram, lattice: Lattice, seed: int, epochs: int) -> list[Colours]:
    rng, wanted = np.random.default_rng(seed), _COLOURS_PER_UNIT * lattice.n_units
    grouped = exact.grouped(wanted) if wanted > REDUCED_COLOURS else exact.reduced
    if len(grouped.colours) == 1:  # There is nothing to order.
        return [grouped.colours.repeat(lattice.n_units) for _ in range(epochs + 1)]
    start = rng.choice(len(grouped.colours), lattice.n_units, p=grouped.weights)
    *early, last = fit_stages(
        grouped.points,
        lattice,
        seed=seed,
        epochs=epochs,
        weights=grouped.weights,
        start=grouped.points[start],
    )
    # Units are averages, so each ends as the nearest colour that the picture really has.
    every = -(-len(exact.colours) // _FINAL_CHOICES)
    choices = np.concatenate([grouped.colours, exact.colours[::every]])
    real = choices[nearest(last.codebook, to_oklab(choices))]
    return [grouped.colours[start], *(from_oklab(som.codebook) for som in early), real]


def _include(main: list[int], units: Colours) -> None:
    """Each main colour takes over the unit most like it, so that the map keeps the accents."""
    apart = distances(to_oklab(main), to_oklab(units))
    for colour, gaps in zip(main[: len(units)], apart, strict=False):
        unit = gaps.argmin()
        units[unit], apart[:, unit] = colour, np.inf


def _published(
    pixels: Colours, lattice: Lattice, seed: int, epochs: int, settings: dict[str, float]
) -> list[Colours]:
    most = _MAX_UNIT_STEPS // (lattice.n_units * len(pixels))
    if epochs > most:
        raise RefusalError(
            "too_many_epochs",
            f"On a map of {lattice.n_units:,} units the palette recipe takes at most {most} "
            "epochs. Ask for fewer, or for a smaller map.",
        )
    start = np.random.default_rng(seed).random((lattice.n_units, 3))
    later = recipes.palette_epochs(start, unpack(pixels) / 255, lattice, epochs=epochs, **settings)
    return [pack(255 * start), *(pack(255 * codebook) for codebook in later)]
