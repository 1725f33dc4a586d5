"""The bases of all options and replies."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Seed = Annotated[
    int | None,
    Field(ge=0, lt=2**63, description="The seed is a whole number; the same one repeats a run."),
]


class Message(BaseModel):
    # Building validators on first use keeps other jobs' models out of a cold start.
    model_config = ConfigDict(defer_build=True)


class Options(Message):
    """Comes from outside, so a misspelt name or a wrong type is refused and never guessed at."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Quality(Message):
    quantization_error: float = Field(description="Mean distance from a sample to its winner.")
    topographic_error: float = Field(
        description="Share of samples whose two nearest units are not neighbours."
    )
