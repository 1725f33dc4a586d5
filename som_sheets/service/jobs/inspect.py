"""Inspect: tell how a table would be read, and write nothing."""

from contextlib import suppress

from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.segments.encoding import Encoding
from som_sheets.segments.outcome.giveaways import without_giveaways
from som_sheets.segments.replies import table_facts
from som_sheets.segments.rows import mappable
from som_sheets.segments.wording import left_out_in_words, rows_in_words
from som_sheets.service.schemas import InspectReply, TableRequest
from som_sheets.service.sheet_source import read_grid
from som_sheets.tables.model import Table
from som_sheets.tables.reading import read_table
from som_sheets.tables.transactions.schemas import RollUpColumns
from som_sheets.text import counted


def perform(run: Run, request: TableRequest) -> InspectReply:
    return inspect_reply(read_table(read_grid(run, request), request))


def inspect_reply(table: Table) -> InspectReply:
    """The command line gives this for a file too."""
    with suppress(RefusalError):  # An outcome that cannot be explained is refused in mapping.
        table = without_giveaways(table)
    encoding = Encoding.of(table.columns, len(table.source_rows))
    if encoding.codes:
        table, _ = mappable(table, encoding.encode(table.columns, len(table.source_rows)))
    header = f"the header in row {table.header_row}" if table.header_row else "no header"
    return InspectReply(
        message=f"Found {rows_in_words(table)} and {counted(len(encoding.codes), 'column')} to "
        f"map, with {header}." + left_out_in_words(table),
        notices=list(table.notices),
        table=table_facts(table, encoding),
        roll_up=table.suggestion
        and table.suggestion.model_dump(include=set(RollUpColumns.model_fields), exclude_none=True),
        decisions=list(table.decisions),
        reconciliation=table.reconciliation,
    )
