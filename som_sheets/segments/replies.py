"""The parts that the replies of the table jobs share."""

from collections.abc import Iterator, Sequence

import numpy as np

from som_sheets.segments.encoding import Encoding
from som_sheets.segments.facts import ColumnFacts, SegmentFacts, TableFacts
from som_sheets.segments.result import Placement
from som_sheets.tables.model import Column, Table
from som_sheets.tables.words import fold


def table_facts(table: Table, encoding: Encoding) -> TableFacts:
    return TableFacts(
        title=table.title,
        range=table.area.a1,
        header_row=table.header_row,
        rows_read=table.rows_read,
        filtered_rows=table.filtered_rows,
        rows_mapped=len(table.source_rows),
        columns=list(_column_facts(table.columns, encoding)),
    )


def _column_facts(columns: Sequence[Column], encoding: Encoding) -> Iterator[ColumnFacts]:
    transforms = {fold(code.name): code.transform for code in encoding.codes}
    for column in columns:
        yield ColumnFacts(
            name=column.name,
            letter=column.letter or None,
            role=column.role,
            reason=column.reason,
            transform=transforms.get(fold(column.name), "none"),
            weight=column.weight,
        )


def segment_facts(names: Sequence[str], placement: Placement) -> list[SegmentFacts]:
    sizes = np.bincount(placement.segments, minlength=len(names) + 1).tolist()
    return [SegmentFacts(id=id_, name=name, rows=sizes[id_]) for id_, name in enumerate(names, 1)]
