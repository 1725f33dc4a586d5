"""Remove: delete the tabs that one run made."""

from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import Reply, TabName
from som_sheets.service.schemas import RemoveRequest


def perform(run: Run, request: RemoveRequest) -> Reply:
    run.begin("reading")
    tabs = run.sheet.read_tabs()
    named = run.named_tab(request)
    if named is None or named.kind is None:
        raise RefusalError(
            "not_a_result",
            "Only the tabs of a mapped table, a placement, a palette or a colour map can be "
            "removed. Open one of them and try again.",
        )
    group = [tab for tab in tabs if tab.kind and tab.group == named.group]
    if all(tab.hidden for tab in tabs if tab not in group):
        raise RefusalError(
            "last_tab", "A spreadsheet must keep one visible tab. Add a tab and try again."
        )
    listed = TabName.of(*group)
    titles = ", ".join(tab.title for tab in listed) or named.title
    if request.dry_run:
        return Reply(message=f"This deletes {titles}, with all that was typed there.", tabs=listed)
    run.begin("writing")
    run.sheet.delete(group)
    return Reply(message=f"Removed {titles}.")
