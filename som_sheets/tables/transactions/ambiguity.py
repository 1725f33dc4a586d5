"""The question that is asked where the money can be read in several ways."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from som_sheets.errors import Alternative, RefusalError

_LONGEST_ARGUMENT = 100  # characters


class Way(NamedTuple):
    words: str
    total: float
    options: Mapping[str, str | list[str]]  # that choose it


class AmbiguousMoneyError(RefusalError):
    def __init__(self, *ways: Way, are_settled: bool = False) -> None:
        self.ways = ways
        found = [Alternative(f"{how}, {total:,.2f} in all", fix) for how, total, fix in ways]
        told = [f"{label} ({' '.join(_flags(fix))})" for label, fix in found]
        count = "two" if len(ways) == 2 else "several"
        super().__init__(
            "ambiguous_amount",
            f"The spend can be read in {count} ways. It is the goods after discounts, without tax, "
            f"shipping and tips. Choose {', or '.join(told)}."
            + " These totals are of all lines, whatever their status."
            * (not are_settled),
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
