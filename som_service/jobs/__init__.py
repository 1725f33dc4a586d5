"""The jobs. Each reads, computes and writes; each module has `perform(run, request)`."""

from dataclasses import dataclass
from importlib import import_module

from pydantic import ValidationError

from som_service.errors import invalid_request
from som_service.jobs.run import Run
from som_service.messages.analysis import (
    AnalyzeReply,
    AnalyzeRequest,
    InspectReply,
    InspectRequest,
    PlaceReply,
    PlaceRequest,
    RemoveRequest,
)
from som_service.messages.colour_map import (
    ColourMapReply,
    InitializeRequest,
    StepRequest,
    TrainRequest,
)
from som_service.messages.common import ApiUsage, JobRequest, Reply, ResultsReply
from som_service.messages.palette import PaletteReply, PaletteRequest


@dataclass(frozen=True)
class Job:
    name: str
    summary: str
    request: type[JobRequest]
    reply: type[Reply]

    def checked(self, body: object) -> JobRequest:
        try:
            return self.request.model_validate(body)
        except ValidationError as error:
            raise invalid_request(error, self.request) from None

    def perform(self, run: Run, request: JobRequest) -> Reply:
        # Imported on first use, so that a cold start pays for one job's libraries only.
        reply: Reply = import_module(f"{__name__}.{self.name}").perform(run, request)
        reply.api = ApiUsage.model_validate(run.sheet.client.usage, from_attributes=True)
        return reply


JOBS = {
    job.name: job
    for job in (
        Job("connect", "Test the key, the token and the Sheets API", JobRequest, Reply),
        Job("initialize", "Fill a map with random colours", InitializeRequest, ColourMapReply),
        Job("train", "Train the colour map", TrainRequest, ColourMapReply),
        Job("step", "Train the colour map on one colour", StepRequest, ColourMapReply),
        Job("palette", "Map a picture's colours", PaletteRequest, PaletteReply),
        Job("inspect", "Tell how a table would be read", InspectRequest, InspectReply),
        Job("analyze", "Map a table and find its segments", AnalyzeRequest, AnalyzeReply),
        Job("results", "List the results that rows can be placed on", JobRequest, ResultsReply),
        Job("place", "Score a table against an earlier result", PlaceRequest, PlaceReply),
        Job("remove", "Delete the tabs of a result", RemoveRequest, Reply),
    )
}
