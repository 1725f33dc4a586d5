"""The tabs of a result, and finding them again."""

from collections.abc import Sequence

from sheets_adapter import NewTab, Picture, Tab
from som_sheets.errors import RefusalError

RESULT_NAME, PLACEMENT_NAME = "Segments", "Placed"
_REPORT_KIND, _MODEL_KIND = "report", "model"
MODEL_SUFFIX = "Model"
REMEDY = "Map the table again."


def report_tab(picture: Picture) -> NewTab:
    return NewTab(_REPORT_KIND, picture, "Report")


def model_tab(picture: Picture) -> NewTab:
    return NewTab(_MODEL_KIND, picture, MODEL_SUFFIX, hidden=True)


def lent_model_tab(picture: Picture) -> NewTab:
    """A model from elsewhere. With no report to serve, it stands as a result by itself."""
    return NewTab(_MODEL_KIND, picture)


def answers_to(title: str, name: str) -> bool:
    """Whether `name` is that of the tab's result, or the title of a sibling tab."""
    stem, name = title.casefold().rpartition(" ")[0], name.strip().casefold()
    return name in (stem, *(f"{stem} {suffix}" for suffix in ("report", "rows", "model")))


def results(tabs: Sequence[Tab]) -> list[tuple[Tab, Tab]]:
    """Each result's first visible tab and its model, newest first.

    Hidden tabs cannot be dragged about, so the models stand in the order they were made.
    """
    faces = {tab.group: tab for tab in reversed(tabs) if tab.kind and not tab.is_companion}
    faces |= {tab.group: tab for tab in tabs if tab.kind == _REPORT_KIND}
    models = [tab for tab in reversed(tabs) if tab.kind == _MODEL_KIND and tab.group in faces]
    return [(faces[model.group], model) for model in models]


def find_result(tabs: Sequence[Tab], wanted: str | int | None) -> tuple[Tab, Tab]:
    found = results(tabs)
    if not found:
        raise RefusalError(
            "no_result", "This spreadsheet holds no result. Map a table first.", status=404
        )
    if wanted is None:
        return found[0]
    name = str(wanted).strip().casefold()
    by_group = {model.group: (face, model) for face, model in found}
    members = [tab for tab in tabs if tab.group in by_group]
    named = (
        [tab for tab in members if tab.id == wanted or tab.title.casefold() == name]
        or [tab for tab in members if answers_to(tab.title, name)]
        or [tab for tab in members if str(tab.id) == name]
    )
    if not named:
        titles = ", ".join(face.title for face, _ in found)
        raise RefusalError("no_result", f"There is no such result. Choose from: {titles}.", 404)
    return by_group[named[0].group]
