"""The jobs. Each reads, computes and writes; each module has `perform(run, request)`."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from pydantic import ValidationError

from som_sheets.colour_map.schemas import (
    ColourMapReply,
    InitializeRequest,
    StepRequest,
    TrainRequest,
)
from som_sheets.errors import invalid_request
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import ApiUsage, JobRequest, Reply, ResultsReply
from som_sheets.palette.schemas import PaletteReply, PaletteRequest
from som_sheets.service.check_schemas import CheckReply
from som_sheets.service.explore_schemas import ExploreReply, ExploreRequest
from som_sheets.service.extract_schemas import ExtractReply, ExtractRequest
from som_sheets.service.revise_schemas import ReviseRequest
from som_sheets.service.schemas import (
    AnalyzeReply,
    AnalyzeRequest,
    InspectReply,
    PlaceReply,
    PlaceRequest,
    PrepareReply,
    PrepareRequest,
    RemoveRequest,
    TableRequest,
)


@dataclass(frozen=True)
class Job:
    name: str
    summary: str
    request: type[JobRequest]
    reply: type[Reply]
    module: str = ""  # by default, the one of the job's name in this package

    def checked(self, body: object) -> JobRequest:
        try:
            return self.request.model_validate(body)
        except ValidationError as error:
            raise invalid_request(error, self.request, body) from None

    def load(self) -> ModuleType:
        """On first use, so that a cold start pays for one job's libraries only."""
        return import_module(self.module or f"{__name__}.{self.name}")

    def perform(self, run: Run, request: JobRequest) -> Reply:
        reply: Reply = run.consistently(lambda: self.load().perform(run, request))
        reply.api = ApiUsage.model_validate(run.sheet.client.usage, from_attributes=True)
        return reply


JOBS = {
    job.name: job
    for job in (
        Job("connect", "Test the key, the token and the Sheets API", JobRequest, Reply),
        Job("check", "Try every kind of request, in scratch tabs", JobRequest, CheckReply),
        Job(
            "initialize",
            "Fill a map with random colours",
            InitializeRequest,
            ColourMapReply,
            "som_sheets.colour_map.initialize",
        ),
        Job(
            "train",
            "Train the colour map",
            TrainRequest,
            ColourMapReply,
            "som_sheets.colour_map.train",
        ),
        Job(
            "step",
            "Train the colour map on one colour",
            StepRequest,
            ColourMapReply,
            "som_sheets.colour_map.step",
        ),
        Job(
            "palette",
            "Map a picture's colours",
            PaletteRequest,
            PaletteReply,
            "som_sheets.palette.job",
        ),
        Job("sample", "Add a table of made-up customers", JobRequest, Reply),
        Job("inspect", "Tell how a table would be read", TableRequest, InspectReply),
        Job("prepare", "Fit a sidebar's choices to a table", PrepareRequest, PrepareReply),
        Job("analyze", "Map a table and find its segments", AnalyzeRequest, AnalyzeReply),
        Job("explore", "Give a result as the explorer's page", ExploreRequest, ExploreReply),
        Job("revise", "Edit a result's segments, without training", ReviseRequest, AnalyzeReply),
        Job("results", "List the results that rows can be placed on", JobRequest, ResultsReply),
        Job("place", "Score a table against an earlier result", PlaceRequest, PlaceReply),
        Job("extract", "List a selection's rows in a new tab", ExtractRequest, ExtractReply),
        Job("remove", "Delete the tabs of a result", RemoveRequest, Reply),
    )
}
