"""The question that is asked where the money can be read in several ways."""

import re
from collections.abc import Mapping

import numpy as np

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables.arrays import Floats

_LONGEST_ARGUMENT = 100  # characters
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
        f"--{option.replace('_', '-')} {argument(value, 'COLUMN')}"
        for option, values in options.items()
        for value in ([values] if isinstance(values, str) else values)
    ]


def argument(text: str, stand_in: str) -> str:
    """For a shell, unless it holds what a shell would obey inside quotation marks."""
    is_inert = text.isprintable() and not re.search(r'["`!\\]|\$[\w({\[@*#?$-]', text)
    return f'"{text}"' if is_inert and len(text) <= _LONGEST_ARGUMENT else stand_in
