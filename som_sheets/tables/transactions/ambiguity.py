"""The question that is asked where the money can be read in several ways."""

from collections.abc import Mapping

import numpy as np

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables.arrays import Floats
from som_sheets.text import short

# Its words, its lines' worth, and the options that choose it.
Way = tuple[str, Floats, Mapping[str, str | list[str]]]


class AmbiguousMoneyError(RefusalError):
    def __init__(self, *ways: Way) -> None:
        found = [Alternative(f"{how}, {np.nansum(it):,.2f} in all", fix) for how, it, fix in ways]
        told = [f"{label} ({' '.join(_flags(fix))})" for label, fix in found]
        count = "two" if len(ways) == 2 else "several"
        super().__init__(
            "ambiguous_amount",
            f"The spend can be read in {count} ways. Choose {', or '.join(told)}. "
            "These totals are of all lines, whatever their status.",
            options=["amount", "price", "quantity"],
            alternatives=found,
        )


def _flags(options: Mapping[str, str | list[str]]) -> list[str]:
    return [
        f'--{option.replace("_", "-")} "{short(value, 100)}"'
        for option, values in options.items()
        for value in ([values] if isinstance(values, str) else values)
    ]
