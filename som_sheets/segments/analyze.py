"""Mapping a table, as every interface does it."""

from som_sheets.errors import RefusalError
from som_sheets.segments.describe import describe
from som_sheets.segments.encode import encode
from som_sheets.segments.fit import fit
from som_sheets.segments.group import group
from som_sheets.segments.lists import earlier_results
from som_sheets.segments.model import Model
from som_sheets.segments.options import SegmentOptions
from som_sheets.segments.outcome.giveaways import without_giveaways
from som_sheets.segments.result import Analysis
from som_sheets.tables.model import Table


def analyze(table: Table, options: SegmentOptions) -> tuple[Analysis, Model]:
    _refuse_earlier_segments(table)
    fitted = fit(encode(without_giveaways(table)), options, options.seed or 0)
    return describe(fitted, group(fitted, options.segments, options.method))


def _refuse_earlier_segments(table: Table) -> None:
    if trained := [column.name for column in earlier_results(table.columns) if column.trained]:
        raise RefusalError(
            "result_as_source",
            "This table holds the results of an earlier map, which would decide the new one. "
            f"Map the source table, or ignore these columns: {', '.join(trained)}.",
        )
