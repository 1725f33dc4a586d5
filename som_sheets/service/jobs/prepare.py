"""Prepare: turn what a person has chosen so far into the options for analyze or place.

Unlike inspect, it sets aside the choices that do not fit the table, and it answers a table that
cannot be read yet with the refusal and the columns, so that the person can settle it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from sheets_adapter import Tab
from som_sheets.drawing.state import read_state
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import Problem, TabName
from som_sheets.segments.model import REMEDY, Model
from som_sheets.segments.options import checked
from som_sheets.segments.outcome.target import target_of
from som_sheets.segments.placing.periods import recipe_for, require_whole_period
from som_sheets.segments.replies import table_facts
from som_sheets.segments.wording import left_out_in_words, rows_in_words
from som_sheets.service.fitting import Fitted, fitted
from som_sheets.service.jobs.inspect import inspect_reply
from som_sheets.service.jobs.results import ResultTabs, find_result, results
from som_sheets.service.last_run import PARTS, Settings, recall
from som_sheets.service.mapped_tables import users_tabs
from som_sheets.service.outcomes import outcome_choices, suggested_outcome
from som_sheets.service.placing import offering_history, placements, read_with_history
from som_sheets.service.schemas import ColumnUse, PrepareReply, PrepareRequest, TableRequest
from som_sheets.service.sheet_source import read_grid, source_tab
from som_sheets.tables.decisions import Restatement
from som_sheets.tables.grid import Grid
from som_sheets.tables.model import Table
from som_sheets.tables.options import TableOptions
from som_sheets.tables.transactions.history import History


def perform(run: Run, request: PrepareRequest) -> PrepareReply:
    run.begin("reading")
    tabs = run.sheet.read_tabs(merges=True)
    runs = results(tabs)
    reply = PrepareReply(
        message="",
        results=TabName.of(*(each.shown for each in runs)),
        own_tab_ids=[tab.id for tab in tabs if tab.kind],
    )
    try:
        _prepare(run, request, runs, reply)
    except RefusalError as refusal:
        reply.message, reply.problem = refusal.message, Problem.of(refusal)
    return reply


def _prepare(
    run: Run, request: PrepareRequest, runs: list[ResultTabs], reply: PrepareReply
) -> None:
    """Fills in the reply as far as it gets."""
    given = request.model_dump(include=set(TableOptions.model_fields), exclude_unset=True)
    result = find_result(run.sheet.tabs, request.result) if request.job == "place" else None
    if request.recall and (viewed := _result_in_view(run, request, runs)):
        runs = [viewed]
        request = request.model_copy(update={"tab_id": viewed.model.source_id, "tab": None})
        request.range = given["range"] = None
    tab = source_tab(run, request)
    (reply.source,) = TabName.of(tab)
    grids: dict[str | None, Grid] = {}  # by range: each is fetched once, however often it is read

    def grid_of(layout: TableOptions) -> Grid:
        if layout.range not in grids:
            grids[layout.range] = read_grid(run, _located(request, tab, layout))
        return grids[layout.range]

    model = read_state(Model, run.sheet.read_entries(result.model)[0], REMEDY) if result else None
    if request.recall and not model:
        reply.recalled = recall(run, runs, tab, request.range, grid_of)
    like = recipe_for(model, None) if model else None
    source_id = result.model.source_id if result else None
    history: list[History] = []
    if model:
        reply.placements = TabName.of(*placements(run.sheet.tabs))
        if model.recipe.last_day is not None:
            others = (it for it in users_tabs(run.sheet.tabs) if it.id != tab.id and not it.hidden)
            reply.histories = TabName.of(*others)
        table = _located(request, tab, request)
        grids[request.range], history = read_with_history(run, table, request, model, source_id)

    def read(recalled: Settings) -> Fitted:
        known = {name: it for name, it in recalled.items() if name in TableOptions.model_fields}
        options = checked(
            TableOptions, known | {k: it for k, it in given.items() if it is not None}
        )
        roll_up = recalled.get("roll_up") if request.roll_up is None else request.roll_up
        return fitted(grid_of(options), options, like, roll_up, history)

    if not reply.recalled:
        found = read({})
        is_open = request.suggest_outcome and not (model or request.outcome)
        if is_open and found.table and (name := suggested_outcome(found.table, found.options)):
            found = read({"outcome": name})
    else:
        settings = reply.recalled.settings
        settings["roll_up"] = "group_by" in settings
        found = read(settings)
        for fewer, what in _loosened(settings, found):
            with suppress(RefusalError):
                if not (retried := read(fewer)).refusal:
                    found, reply.recalled.settings = retried, fewer
                    reply.recalled.dropped.append(f"{what} no longer fits the table.")
                    break

    reply.options = found.options.model_dump(exclude_defaults=True)
    reply.unused = found.unused
    reply.columns = [ColumnUse(name=name, letter=letter) for name, letter in found.letters.items()]
    if found.refusal:
        raise found.refusal
    assert found.table
    _describe(found.table, model, reply)
    if model:
        try:
            require_whole_period(found.table, model)
        except RefusalError as refusal:
            reply.warnings = []  # They speak of a period that is not there.
            raise offering_history(refusal, run, request, tab, source_id) from None
    if found.table.outcome and not model:
        target_of(found.table.outcome)  # It refuses now what the run would refuse.


def _result_in_view(
    run: Run, request: PrepareRequest, runs: Sequence[ResultTabs]
) -> ResultTabs | None:
    """On a result's tab, the table to map again is the one that it was made from."""
    tab = run.named_tab(request)
    if not tab or not tab.kind or request.job == "place":
        return None
    sourced = (each for each in runs if run.sheet.tab(each.model.source_id))
    return next((each for each in sourced if each.model.group == tab.group), None)


def _located(request: PrepareRequest, tab: Tab, layout: TableOptions) -> TableRequest:
    where = layout.model_dump(include={"range", "header_row"})
    return TableRequest(spreadsheet_id=request.spreadsheet_id, tab_id=tab.id, **where)


def _loosened(settings: Settings, found: Fitted) -> Iterator[tuple[Settings, str]]:
    """Recalled settings without one that may be what was refused, and what that one is."""
    blamed = found.refusal.options if found.refusal else ()
    if "column_settings" in blamed:
        columns = settings["column_settings"]
        typed = [each for each in columns if each.get("role") in ("number", "date")]
        for each in typed:
            others = [other for other in columns if other is not each]
            yield settings | {"column_settings": others}, f"The role of {each['column']}"
        others = [each for each in columns if each not in typed]
        yield settings | {"column_settings": others}, "The choice of numbers and dates"
    if settings["roll_up"] and set(blamed) & set(PARTS):
        for part in PARTS[1:]:
            if part in settings:
                fewer = {name: it for name, it in settings.items() if name != part}
                yield fewer, f"The choice of {settings[part]} for the roll-up"
        fewer = {name: it for name, it in settings.items() if name not in (*PARTS, "roll_up")}
        yield fewer, f"The roll-up by {settings['group_by']}"


def _describe(table: Table, model: Model | None, reply: PrepareReply) -> None:
    if model:
        reply.message = f"Found {rows_in_words(table)} to place.{left_out_in_words(table)}"
        reply.table = table_facts(table, model.encoding)
    else:
        inspected = inspect_reply(table)
        reply.message, reply.table = inspected.message, inspected.table
        reply.outcomes = outcome_choices(table)
    reply.notices = list(table.notices)
    offer = table.suggestion and table.suggestion.message
    reply.warnings = [it for it in table.notices if it != offer and not isinstance(it, Restatement)]
    reply.suggestion, reply.reconciliation = table.suggestion, table.reconciliation

    sum_of = table.reconciliation
    parts = {getattr(sum_of, part): part for part in reversed(PARTS)} if sum_of else {}
    mapped = {column.name for column in table.columns}
    reply.columns = [
        *(
            ColumnUse(**each.model_dump(), part=parts.get(each.name))
            for each in reply.table.columns
        ),
        *(
            ColumnUse(
                name=each.name,
                letter=each.letter,
                role=each.role if each.name in parts else "ignore",
                reason=each.reason
                if each.name in parts or each.role == "ignore"
                else "It belongs to the lines, not to the customer.",
                part=parts.get(each.name),
            )
            for each in table.line_columns
            if each.name not in mapped
        ),
    ]
    # By place in the source, so that an entry stays where it is when its role changes.
    reply.columns.sort(key=lambda each: (len(each.letter or ""), each.letter or ""))
