"""Requests and replies of the colour demo."""

from typing import Literal

from pydantic import Field

from som_sheets.jobs.schemas import Gif, JobRequest, Reply, WantsGif
from som_sheets.schemas import Message, Quality, Seed
from som_sheets.shapes import ShapeOptions

MAX_STEPS = 1_000_000

RecipeName = Literal["smooth", "classic"]


class InitializeRequest(ShapeOptions, JobRequest):
    seed: Seed = None
    recipe: RecipeName = "smooth"


class LearnRequest(JobRequest):
    """A seed or a recipe that is given stays with the map from here on."""

    seed: Seed = None
    recipe: RecipeName | None = Field(None, description="By default the map keeps its recipe.")


class TrainRequest(LearnRequest):
    steps: int | None = Field(
        None, ge=1, le=MAX_STEPS, description="Leave steps out for as many as the map needs."
    )
    animate: bool = Field(False, description="Show a few frames on the way, a second apart.")
    gif: WantsGif = False


class StepRequest(LearnRequest):
    colour: str | None = Field(
        None, max_length=40, description="Write a colour as #ff8800, or leave it out for any."
    )


class Winner(Message):
    cell: str
    row: int = Field(description="The sheet's row number.")
    column: int = Field(description="The sheet's column number: C is 3.")
    distance: float


class ColourMapReply(Reply):
    seed: int
    recipe: RecipeName
    steps: int = Field(description="Steps since Initialize.")
    quality: Quality
    sample: str | None = None
    winner: Winner | None = None
    moved: int | None = Field(None, description="How many of the winner's neighbours a Step moved.")
    frames: int = 0
    colours: list[list[str | None]] = Field(description="The map's cells, row by row.")
    gif: Gif = None
