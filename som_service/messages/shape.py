"""The choice of a map's shape and size, which every job that makes a map offers."""

from typing import Literal

from pydantic import Field

from som_service.messages.common import Options

MAX_UNITS = 10_000

ShapeName = Literal["rectangular"]


class ShapeOptions(Options):
    shape: ShapeName = "rectangular"
    rows: int | None = Field(None, ge=1, le=MAX_UNITS, description="A map has 2 to 10,000 units.")
    columns: int | None = Field(
        None, ge=1, le=MAX_UNITS, description="A map has 2 to 10,000 units."
    )
