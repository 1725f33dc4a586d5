"""The choice of a map's shape and size, which every job that makes a map offers."""

from typing import Annotated, Literal

from pydantic import Field

from som_service.messages.common import Options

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
