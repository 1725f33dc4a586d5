"""Requests and replies of the colour demo."""

from typing import Literal

from pydantic import Field

from som_sheets.jobs.schemas import Gif, JobRequest, Reply, WantsGif
from som_sheets.schemas import Message, Quality, Seed
from som_sheets.shapes import ShapeOptions

MAX_STEPS = 1_000_000

RecipeName = Literal["smooth", "classic"]


class MapOptions(ShapeOptions):
    seed: Seed = None
    recipe: RecipeName = Field("smooth", title="Recipe")


class InitializeRequest(MapOptions, JobRequest):
    """A trained map that these options do not describe moves to a new tab."""


class LearnRequest(JobRequest):
    """A seed or a recipe that is given stays with the map from here on."""

    seed: Seed = None
    recipe: RecipeName | None = Field(
        None, title="Recipe", description="By default the map keeps its recipe."
    )
    map: MapOptions | None = Field(
        None, title="Map", description="The map to make if the spreadsheet has none, or another."
    )
    if_different: Literal["new", "keep"] = Field(
        "new",
        title="If different",
        description="If the map differs from `map`: make one on a new tab, or keep to the old one.",
    )


class TrainRequest(LearnRequest):
    steps: int | None = Field(
        None,
        ge=1,
        le=MAX_STEPS,
        title="Steps",
        description="Leave steps out for as many as the map needs.",
    )
    animate: bool = Field(
        False, title="Animate", description="Show a few frames on the way, a second apart."
    )
    gif: WantsGif = False


class StepRequest(LearnRequest):
    colour: str | None = Field(
        None,
        max_length=40,
        title="Colour",
        description="Write a colour as #ff8800, or leave it out for a random one.",
    )


class Winner(Message):
    cell: str
    row: int = Field(description="The sheet's row number.")
    column: int = Field(description="The sheet's column number: C is 3.")
    distance: float = Field(description="From the sample, before the winner moved.")


class ColourMapReply(Reply):
    seed: int
    recipe: RecipeName
    steps: int = Field(description="Steps since Initialize.")
    quality: Quality
    quality_before: Quality | None = Field(None, description="At the start of this run.")
    sample: str | None = None
    winner: Winner | None = None
    moved: int | None = Field(
        None, description="How many of the winner's neighbours a Step pulled by 1% or more."
    )
    frames: int = 0
    colours: list[list[str | None]] = Field(description="The map's cells, row by row.")
    gif: Gif = None
