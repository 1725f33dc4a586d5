"""DataFrames are read column by column and by name, so that their order cannot matter.

They are recognised by their attributes: neither pandas nor polars is imported.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

ColumnNames = tuple[Hashable, ...]

_MOST_LISTED = 5


def column_names(values: object) -> ColumnNames | None:
    """A frame's column names. None for anything else."""
    if not (hasattr(values, "columns") and hasattr(values, "to_numpy")):
        return None
    return distinct(values.columns)


def distinct(names: Sequence[Hashable]) -> ColumnNames:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise ValueError(f"Each column needs a name of its own. Repeated: {_listed(repeated)}.")
    return tuple(names)


def check_same_columns(name: str, given: ColumnNames, wanted: ColumnNames) -> None:
    shared = set(given) & set(wanted)
    faults = [
        f" {fault}: {_listed(others)}."
        for fault, names in (("Missing", wanted), ("Unknown", given))
        if (others := [each for each in names if each not in shared])
    ]
    if faults:
        raise ValueError(f"{name} must have the map's columns, in any order.{''.join(faults)}")


def _listed(names: Sequence[Hashable]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(map(repr, names[:_MOST_LISTED])) + more
