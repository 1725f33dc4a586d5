"""The request and reply of the palette job."""

from base64 import b64decode
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from som_sheets.jobs.schemas import Gif, JobRequest, Reply, WantsGif
from som_sheets.schemas import Message, Quality, Seed
from som_sheets.shapes import ShapeOptions

MAX_MAIN_COLOURS = 30

PaletteRecipe = Literal["perceptual", "palette"]


def _from_base64(value: object) -> object:
    """JSON carries text; the command line hands over the bytes themselves."""
    if not isinstance(value, str):
        return value
    try:
        return b64decode(value.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        raise ValueError("this is not base64") from None


Upload = Annotated[
    bytes,
    BeforeValidator(_from_base64),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]


class PaletteRequest(ShapeOptions, JobRequest):
    max_bytes: ClassVar[int] = 32 * 2**20  # all that Cloud Run lets through: a 25 MB picture

    image: Upload = Field(
        repr=False,
        title="Picture",
        description="Send the bytes of a PNG, JPEG, WebP or GIF in base64; links are not fetched.",
    )
    file_name: str | None = Field(
        None, max_length=255, title="File name", description="The tab is named after it."
    )
    animated: bool = Field(
        False, title="Animated", description="The picture is the first frame of an animation."
    )
    count: int = Field(
        8, ge=1, le=MAX_MAIN_COLOURS, title="Main colours", description="The most to list."
    )
    recipe: PaletteRecipe = Field("perceptual", title="Recipe")
    epochs: int | None = Field(
        None,
        ge=1,
        le=100,
        title="Epochs",
        description="An epoch is one pass over the picture's colours.",
    )
    rate: float | None = Field(
        None,
        gt=0,
        le=1,
        title="Rate",
        description="The palette recipe's rate falls from 0.3, or from this.",
    )
    radius: float | None = Field(
        None,
        ge=0,
        le=100,
        title="Radius",
        description="The palette recipe's radius falls from 2, or from this.",
    )
    seed: Seed = None
    gif: WantsGif = False

    @model_validator(mode="after")
    def _settings_belong_to_the_recipe(self) -> Self:
        if self.recipe != "palette" and (self.rate, self.radius) != (None, None):
            raise ValueError(
                "Only the palette recipe has a rate and a radius. Choose it, or leave them out"
            )
        if self.recipe == "palette" and self.epochs == 1:
            raise ValueError("The palette recipe's last epoch changes nothing. Ask for 2 or more")
        return self


class MainColour(Message):
    hex: str
    share: float = Field(
        description="Of the pixels, those nearest to it, in steps of 0.001. The shares add up to 1."
    )
    coverage: float = Field(description="Of the pixels, those that also look like it.")
    accent: bool = Field(description="Listed for being vivid and unlike the rest.")

    @property
    def number(self) -> int:
        return int(self.hex[1:], 16)


class PaletteReply(Reply):
    seed: int
    recipe: PaletteRecipe
    quality: Quality = Field(description="Measured in OKLab, where black to white is 1.")
    main_colours: list[MainColour] = Field(description="The commonest first.")
    colours: list[list[str | None]] = Field(description="The map's cells, row by row.")
    gif: Gif = None
