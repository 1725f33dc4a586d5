"""The choice of a map's shape and size, and the lattice that it makes."""

from functools import lru_cache
from math import prod, sqrt
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from som_core import Lattice
from som_sheets.errors import RefusalError
from som_sheets.schemas import Message, Options

_MAX_DRAWN_WIDTH = 18_000  # A tab has 18,278 columns at most, and more stands beside the map.

MAX_UNITS = 10_000

ShapeName = Literal[
    "rectangular", "hexagonal", "torus", "hexagonal-torus", "line", "ring", "sphere", "block"
]
Side = Annotated[int | None, Field(ge=1, le=MAX_UNITS, description="A map has 2 to 10,000 units.")]


class ShapeOptions(Options):
    shape: ShapeName = "rectangular"
    rows: Side = None
    columns: Side = None
    layers: Side = None


class MapShape(Message):
    """A shape with nothing left open. It is saved with a map."""

    model_config = ConfigDict(frozen=True)

    name: ShapeName
    # (rows, columns); a block's (layers, rows, columns); a line's or a sphere's (units,)
    size: tuple[int, ...]

    @classmethod
    def chosen(cls, options: ShapeOptions, rows: int, columns: int) -> "MapShape":
        """`rows` and `columns` are the job's default for a flat map; other shapes scale it."""
        if options.layers and options.shape != "block":
            raise RefusalError("bad_size", "Only a block has layers. Leave them out, or choose it.")
        shape = cls(name=options.shape, size=_size(options, rows, columns))
        units = prod(shape.size)
        if not 2 <= units <= MAX_UNITS:
            problem = f"A map needs 2 to {MAX_UNITS:,} units, and this one would have {units:,}."
        elif shape.name == "hexagonal-torus" and shape.size[0] % 2:
            problem = "A hexagonal torus closes only with an even number of rows."
        elif shape.lattice.positions[:, 1].max() > _MAX_DRAWN_WIDTH:
            problem = "This map would be wider than a tab can be."
        else:
            return shape
        raise RefusalError(
            "bad_size", f"{problem} Choose another size.", options=["rows", "columns"]
        )

    @property
    def lattice(self) -> Lattice:
        return _lattice(self)

    def __str__(self) -> str:
        if len(self.size) == 1:
            return f"{self.size[0]:,}-unit {self.name}"
        sides = " × ".join(map(str, self.size))
        kind = {"rectangular": "map", "hexagonal": "hexagonal map"}.get(self.name, self.name)
        return f"{sides} {kind.replace('-', ' ')}"


def _size(options: ShapeOptions, rows: int, columns: int) -> tuple[int, ...]:
    one_side = options.rows or options.columns  # Given alone, it makes a square.
    if options.shape in ("line", "ring"):
        return ((options.rows or 1) * (options.columns or 1) if one_side else rows + columns,)
    if options.shape == "block":
        side = one_side or max(2, round((rows * columns) ** (1 / 3)))
        return options.layers or side, options.rows or side, options.columns or side
    if options.shape == "hexagonal-torus":
        rows += rows % 2
    rows, columns = options.rows or one_side or rows, options.columns or one_side or columns
    if options.shape == "sphere":
        # Geodesic spheres come in sizes 10 f² + 2: take the nearest that is allowed.
        frequency = max(1, round(sqrt(rows * columns / 10)))
        if 10 * frequency**2 + 2 > MAX_UNITS >= rows * columns:
            frequency -= 1
        return (10 * frequency**2 + 2,)
    return rows, columns


@lru_cache(maxsize=8)
def _lattice(shape: MapShape) -> Lattice:
    match shape.name, shape.size:
        case "rectangular" | "torus", (rows, columns):
            return Lattice.rectangular(rows, columns, torus=shape.name == "torus")
        case "hexagonal" | "hexagonal-torus", (rows, columns):
            return Lattice.hexagonal(rows, columns, torus=shape.name == "hexagonal-torus")
        case "line", (units,):
            return Lattice.line(units)
        case "ring", (units,):
            return Lattice.ring(units)
        case "sphere", (units,):
            return Lattice.sphere(round(sqrt(units / 10)))
        case "block", (layers, rows, columns):
            return Lattice.block(layers, rows, columns)
    raise ValueError(f"No {shape.name} has the size {shape.size}")
