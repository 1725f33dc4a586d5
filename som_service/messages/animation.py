"""The learning as a GIF, which the colour map and the palette offer."""

from typing import Annotated

from pydantic import Field

WantsGif = Annotated[bool, Field(description="Also return the learning as a looping GIF.")]
Gif = Annotated[str | None, Field(description="The GIF in base64, if it was asked for.")]
