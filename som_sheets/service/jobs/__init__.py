"""The jobs. Each reads, computes and writes; each module has `perform(run, request)`.

Its annotations give the job's request and reply.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import cast, get_type_hints

from pydantic import ValidationError

from som_sheets.errors import invalid_request
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import ApiUsage, JobRequest, Reply


@dataclass(frozen=True)
class Job:
    name: str
    summary: str
    module: str = ""  # by default, the one of the job's name in this package

    @cached_property
    def request(self) -> type[JobRequest]:
        return cast(type[JobRequest], get_type_hints(self.load().perform)["request"])

    @cached_property
    def reply(self) -> type[Reply]:
        return cast(type[Reply], get_type_hints(self.load().perform)["return"])

    def checked(self, body: object) -> JobRequest:
        try:
            return self.request.model_validate(body)
        except ValidationError as error:
            raise invalid_request(error, self.request, body) from None

    def load(self) -> ModuleType:
        """On first use, so that a cold start pays for one job's libraries and schemas only."""
        return import_module(self.module or f"{__name__}.{self.name}")

    def perform(self, run: Run, request: JobRequest) -> Reply:
        reply: Reply = run.consistently(lambda: self.load().perform(run, request))
        reply.api = ApiUsage.model_validate(run.sheet.client.usage, from_attributes=True)
        return reply


JOBS = {
    job.name: job
    for job in (
        Job("connect", "Test the key, the token and the Sheets API"),
        Job("check", "Try every kind of request, in scratch tabs"),
        Job("initialize", "Fill a map with random colours", "som_sheets.colour_map.initialize"),
        Job("train", "Train the colour map", "som_sheets.colour_map.train"),
        Job("step", "Train the colour map on one colour", "som_sheets.colour_map.step"),
        Job("palette", "Map a picture's colours", "som_sheets.palette.job"),
        Job("sample", "Add a table of made-up customers"),
        Job("inspect", "Tell how a table would be read"),
        Job("prepare", "Fit a sidebar's choices to a table"),
        Job("analyze", "Map a table and find its segments"),
        Job("explore", "Give a result as the explorer's page"),
        Job("revise", "Edit a result's segments, without training"),
        Job("results", "List the results that rows can be placed on"),
        Job("place", "Score a table against an earlier result"),
        Job("extract", "List a selection's rows in a new tab"),
        Job("remove", "Delete the tabs of a result"),
    )
}
