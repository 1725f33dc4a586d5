"""Results: list the mapped tables that rows can be placed on, newest first."""

from collections.abc import Sequence
from typing import NamedTuple

from sheets_adapter import Tab
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import JobRequest, ResultsReply, TabName
from som_sheets.segments.titles import MODEL_KIND, REPORT_KIND, is_name_of


class ResultTabs(NamedTuple):
    shown: Tab  # its Report or, if that was deleted, its first visible tab
    model: Tab


def perform(run: Run, request: JobRequest) -> ResultsReply:
    run.begin("reading")
    found = TabName.of(*(result.shown for result in results(run.sheet.read_tabs())))
    return ResultsReply(message=f"Results in this spreadsheet: {len(found)}.", results=found)


def results(tabs: Sequence[Tab]) -> list[ResultTabs]:
    """Newest first. Hidden tabs cannot be dragged about, so models stand in the order made."""
    shown = {tab.group: tab for tab in reversed(tabs) if tab.kind and not tab.is_companion}
    shown |= {tab.group: tab for tab in tabs if tab.kind == REPORT_KIND}
    models = [tab for tab in reversed(tabs) if tab.kind == MODEL_KIND and tab.group in shown]
    return [ResultTabs(shown[model.group], model) for model in models]


def find_result(tabs: Sequence[Tab], wanted: str | int | None) -> ResultTabs:
    """By its name, or by the title or id of one of its tabs."""
    found = results(tabs)
    if not found:
        raise RefusalError(
            "no_result", "This spreadsheet holds no result. Map a table first.", status=404
        )
    if wanted is None:
        return found[0]
    name = str(wanted).strip().casefold()
    by_group = {result.model.group: result for result in found}
    members = [tab for tab in tabs if tab.group in by_group]
    named = (
        [tab for tab in members if tab.id == wanted or tab.title.casefold() == name]
        or [result.model for result in found if is_name_of(name, result.model.title)]
        or [tab for tab in members if is_name_of(name, tab.title.rpartition(" ")[0])]
        or [tab for tab in members if str(tab.id) == name]
    )
    if not named:
        titles = ", ".join(result.shown.title for result in found)
        raise RefusalError(
            "no_result", f"There is no such result. Choose from: {titles}.", 404, options=["result"]
        )
    return by_group[named[0].group]
