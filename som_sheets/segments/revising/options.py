"""The edits that can be asked for."""

from typing import Annotated

from pydantic import Field

from som_sheets.schemas import Options
from som_sheets.segments.options import MAX_SEGMENTS


class Edits(Options):
    """Segments go by their numbers in the result that is revised."""

    segments: int | None = Field(
        None, ge=2, le=MAX_SEGMENTS, description="Split or merge segments until there are so many."
    )
    merge: list[Annotated[list[int], Field(min_length=2)]] = Field(
        [], max_length=MAX_SEGMENTS, description="Each entry lists segments that become one."
    )
    split: list[int] = Field([], description="Each of these segments is split in two.")
    rename: dict[str, str] = Field({}, description='New names by number, as in {"1": "Regulars"}.')
    unit_segments: list[Annotated[int, Field(ge=1, le=MAX_SEGMENTS)]] | None = Field(
        None, description="Instead of the other edits: each unit's segment, numbered from 1."
    )
    names: list[str | None] | None = Field(
        None, description="With unit_segments: each segment's name, or null for a generated one."
    )
    colours: list[Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]] | None = Field(
        None, description="From the explorer, with unit_segments: each segment's, as #rrggbb."
    )
    map_id: str | None = Field(None, description="From the explorer: another map is refused.")


class SourceLayout(Options):
    """Where the mapped table lies. It is needed only for a result that lacks its rows' values."""

    range: str | None = Field(None, max_length=250, description="Of the table, in A1 notation.")
    header_row: int | None = Field(None, ge=0, description="Counts from 1; 0 says there is none.")
