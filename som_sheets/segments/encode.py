"""Step 1: a table's rows as features."""

from dataclasses import dataclass

from som_core.arrays import Floats
from som_core.fast.parallel import one_blas_thread
from som_sheets.errors import RefusalError
from som_sheets.segments.balance import balanced
from som_sheets.segments.encoding import Encoding
from som_sheets.segments.rows import mappable
from som_sheets.tables.limits import MIN_ROWS
from som_sheets.tables.model import Table


@dataclass(frozen=True)
class EncodedTable:
    table: Table  # rows without any feature have moved to its `left_out`
    encoding: Encoding
    features: Floats  # (n_rows, n_features); NaN is a blank


def encode(table: Table) -> EncodedTable:
    """With scales and levels that are learnt from this table."""
    with one_blas_thread:  # The products are small, and sums must not depend on the core count.
        encoding = Encoding.of(table.columns, len(table.source_rows))
    if not encoding.codes:
        raise RefusalError(
            "nothing_to_map",
            "No column is left that differs from row to row. Give at least one column with "
            "numbers or categories a role and a weight above 0.",
        )
    encoded = encode_with(encoding, table)
    if len(encoded.features) < MIN_ROWS:
        raise RefusalError(
            "too_few_rows",
            f"A map needs at least {MIN_ROWS} rows with values, and this table has "
            f"{len(encoded.features)}. Select a larger table.",
        )
    with one_blas_thread:
        encoding = balanced(encoding, encoded.features)
    if not encoding.related:
        return encoded
    table = encoded.table
    del encoded  # Encoded afresh, not scaled, so that Place gets the very same numbers.
    return encode_with(encoding, table)


def encode_with(encoding: Encoding, table: Table) -> EncodedTable:
    table, features = mappable(table, encoding.encode(table.columns, len(table.source_rows)))
    return EncodedTable(table, encoding, features)
