"""The parts that the replies of the table jobs share."""

from collections.abc import Iterator, Sequence

import numpy as np

from som_sheets.segments.encoding import Encoding
from som_sheets.segments.facts import ColumnFacts, SegmentFacts, TableFacts
from som_sheets.segments.result import Placement
from som_sheets.tables.model import Column, Table
from som_sheets.tables.words import fold
from som_sheets.text import counted


def table_facts(table: Table, encoding: Encoding) -> TableFacts:
    return TableFacts(
        header_row=table.header_row,
        rows_read=table.rows_read,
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


def rows_in_words(table: Table) -> str:
    return counted(len(table.source_rows), "customer" if table.reconciliation else "row")


def left_out_in_words(table: Table) -> str:
    """Empty, or a sentence with a space before it."""
    count = sum(len(group.rows) for group in table.left_out)
    return (
        f" Left out: {counted(count, 'line' if table.reconciliation else 'row')}." if count else ""
    )
