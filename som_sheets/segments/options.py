"""How a table is mapped and divided."""

from typing import Literal

from pydantic import Field

from som_sheets.schemas import Seed
from som_sheets.shapes import ShapeOptions

MAX_SEGMENTS = 30

Method = Literal["k-means", "ward"]
Clusters = Literal["clear", "weak", "none", "unknown"]  # Are there real ones in the data?


class SegmentOptions(ShapeOptions):
    seed: Seed = 0
    segments: int | None = Field(
        None,
        ge=2,
        le=MAX_SEGMENTS,
        description=f"Ask for 2 to {MAX_SEGMENTS} segments, or leave the count to the data.",
    )
    method: Method = "k-means"
