"""Place: score a table against an earlier result."""

from collections.abc import Iterator

import numpy as np

from sheets_adapter import publish
from som_core.arrays import Floats
from som_sheets.drawing.state import read_state
from som_sheets.errors import RefusalError
from som_sheets.jobs.run import Run
from som_sheets.jobs.schemas import TabName
from som_sheets.segments.decisions import listing
from som_sheets.segments.encoding import CategoryCode, Encoding, by_name, level_counts
from som_sheets.segments.model import Model
from som_sheets.segments.replies import left_out_in_words, rows_in_words, segment_facts, table_facts
from som_sheets.segments.rows import mappable
from som_sheets.segments.rows_tab import rows_tabs
from som_sheets.segments.tabs import PLACEMENT_NAME, REMEDY, find_result
from som_sheets.service.schemas import PlaceReply, PlaceRequest
from som_sheets.tables.model import Table
from som_sheets.tables.reading import read_table
from som_sheets.tables.words import fold
from som_sheets.text import counted


def perform(run: Run, request: PlaceRequest) -> PlaceReply:
    run.begin("reading")
    result, model_tab = find_result(run.sheet.read_tabs(merges=True), request.result)
    (entries,) = run.sheet.read_entries(model_tab)
    model = read_state(Model, entries, REMEDY)
    table = read_table(run, request, like=model.recipe)

    run.begin("placing")
    encoding = model.encoding
    data = encoding.encode(table.columns, len(table.source_rows))
    notices = [*table.notices, *_missing_columns(encoding, data), *_new_levels(encoding, table)]
    table, data = mappable(table, data)
    placement = model.place(data)

    run.begin("writing")
    note = "\n\n".join([f"Placed from {table.tab.title} on the map of {result.title}.", *notices])
    new_tabs = rows_tabs(table, model.shape.lattice, placement, model.segment_names, note)
    tabs = publish(run.sheet, PLACEMENT_NAME, new_tabs)
    return PlaceReply(
        message=f"Placed {rows_in_words(table)} on the map of {result.title}."
        + left_out_in_words(table),
        tabs=TabName.of(*tabs),
        notices=notices,
        table=table_facts(table, encoding),
        segments=segment_facts(model.segment_names, placement),
        unusual_rows=int(placement.unusual.sum()),
    )


def _missing_columns(encoding: Encoding, data: Floats) -> Iterator[str]:
    missing = [code.name for code, part in encoding.parts() if np.isnan(data[:, part.start]).all()]
    if len(missing) == len(encoding.codes):
        raise RefusalError(
            "no_matching_columns",
            f"This table has no values in the result's columns: {listing(missing)}. "
            "Give its columns those headers, or choose another result.",
        )
    if missing:
        yield f"Missing or empty here, so rows are placed on the other columns: {listing(missing)}."


def _new_levels(encoding: Encoding, table: Table) -> Iterator[str]:
    named = by_name(table.columns)
    for code in encoding.codes:
        if isinstance(code, CategoryCode) and (column := named.get(fold(code.name))):
            counts = level_counts(column)
            new = np.flatnonzero((code.slots(column) < 0) & (counts > 0))
            if len(new):
                yield (
                    f"{code.name} has categories that the map has not seen, counted as blank in "
                    f"{counted(int(counts[new].sum()), 'row')}: "
                    f"{listing([column.levels[level] for level in new.tolist()])}."
                )
