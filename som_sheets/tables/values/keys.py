"""Cells as keys that are equal for one id or value in two tables, however each stores it."""

import re
from collections.abc import Iterable, Sequence
from math import isnan

from som_sheets.tables.values.spellings import spelt_alike
from som_sheets.text import number_text

_FEWEST_COUNTED = 2
_PLAIN = re.compile(r"[\w@-]*(\.[a-z]+)*", re.ASCII)  # Most ids have but one spelling.


def keys_of(cells: Iterable[object], *, keeps_case: bool = False) -> list[str]:
    """17850, "17850" and "17850.0" are one key, and "007" is not 7. A blank is ""."""

    def key(cell: object) -> str:
        if isinstance(cell, float):
            return "" if isnan(cell) else number_text(cell)
        text = "" if cell is None else str(cell)
        if not _PLAIN.fullmatch(text):
            text = spelt_alike(text)
        return text if keeps_case else text.casefold()

    return list(map(key, cells))


def is_counter(keys: Sequence[str]) -> bool:
    """Whether they count rows from 0 or 1, as those of any other table may. Some may be missing."""
    if len(keys) < _FEWEST_COUNTED or not all(len(it) < 10 and it.isdecimal() for it in keys if it):
        return False
    numbers = [int(key) for key in keys if key]
    return bool(numbers) and min(numbers) <= 3 and max(numbers) <= 1.25 * len(numbers) + 2
