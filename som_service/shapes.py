"""From a request's shape options to a lattice."""

from functools import lru_cache

from pydantic import ConfigDict

from som_core import Lattice
from som_service.errors import RefusalError
from som_service.messages.common import Message
from som_service.messages.shape import MAX_UNITS, ShapeName, ShapeOptions


class MapShape(Message):
    """A shape with nothing left open. It is saved with a map."""

    model_config = ConfigDict(frozen=True)

    name: ShapeName
    rows: int
    columns: int

    @classmethod
    def chosen(cls, options: ShapeOptions, rows: int, columns: int) -> "MapShape":
        """`rows` and `columns` are the job's defaults. One side given alone makes a square."""
        shape = cls(
            name=options.shape,
            rows=options.rows or options.columns or rows,
            columns=options.columns or options.rows or columns,
        )
        if not 2 <= shape.rows * shape.columns <= MAX_UNITS:
            raise RefusalError(
                "bad_size",
                f"A map needs 2 to {MAX_UNITS:,} units, and {shape} has "
                f"{shape.rows * shape.columns:,}. Choose other rows and columns.",
            )
        return shape

    @property
    def lattice(self) -> Lattice:
        return _lattice(self)

    def __str__(self) -> str:
        return f"{self.rows} × {self.columns}"


@lru_cache(maxsize=8)
def _lattice(shape: MapShape) -> Lattice:
    return Lattice.rectangular(shape.rows, shape.columns)
