"""How a table is mapped and divided."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import Field, ValidationError

from som_sheets.errors import invalid_request
from som_sheets.schemas import Options, Seed
from som_sheets.shapes import ShapeOptions
from som_sheets.tables.options import TableOptions

T = TypeVar("T", bound=Options)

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


class AnalyzeOptions(SegmentOptions, TableOptions):
    """A request to analyze, but for the spreadsheet."""


def checked(kind: type[T], given: Mapping[str, Any]) -> T:
    """As the REST API checks them. Options that are None take their defaults."""
    body = {name: value for name, value in given.items() if value is not None}
    try:
        return kind.model_validate(body)
    except ValidationError as error:
        raise invalid_request(error, kind, body) from None
