"""The columns that a person is offered to have explained."""

from som_sheets.errors import RefusalError
from som_sheets.segments.outcome.target import target_of
from som_sheets.service.schemas import OutcomeChoice
from som_sheets.tables.model import Column, Table
from som_sheets.tables.options import TableOptions
from som_sheets.tables.roles.rules import LIKELY_OUTCOME
from som_sheets.tables.values.content import FEW_LEVELS
from som_sheets.tables.words import fold


def outcome_choices(table: Table) -> list[OutcomeChoice]:
    """The likely ones first, then in the table's order."""
    choices = [
        OutcomeChoice(name=column.name, is_likely=column.rule == LIKELY_OUTCOME)
        for column in table.columns
        if column.is_outcome or _fits(column)
    ]
    return sorted(choices, key=lambda choice: not choice.is_likely)


def suggested_outcome(table: Table, options: TableOptions) -> str | None:
    """The one likely outcome, unless the person has given it a role."""
    likely = [it for it in table.columns if it.rule == LIKELY_OUTCOME and _fits(it)]
    settled = {fold(setting.column) for setting in options.column_settings if setting.role}
    return likely[0].name if len(likely) == 1 and fold(likely[0].name) not in settled else None


def _fits(column: Column) -> bool:
    if column.role in ("label", "ignore") or len(column.levels) > FEW_LEVELS:
        return False
    try:
        target_of(column)
    except RefusalError:
        return False
    return True
