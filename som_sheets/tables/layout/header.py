"""Distinct names for the columns, from one header row or two."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from som_sheets.tables.layout.outline import Outline, row_texts
from som_sheets.tables.layout.series import is_numbering
from som_sheets.tables.ranges import letter
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.numbers import UNIT
from som_sheets.tables.words import fold

_NOT_A_NAME = re.compile(
    rf"[(\[{{].*[)\]}}]|{UNIT}|[^\w]+|USD|EUR|GBP|\w{{1,4}}/\w{{1,3}}|[Dd]eg ?[A-Z]?|[hk]?Pa|mbar"
    r"|pp[mb]|m?V|[Vv]olts|k?Hz|dB|rpm"
)
_ONLY_AN_ANSWER = re.compile(r"(open-ended )?(response|answer)", re.IGNORECASE)
_CODE = re.compile(r"[\w.-]*\d[\w.-]*", re.ASCII)
_DESCRIPTION = 4  # words


def names_row(outline: Outline, last: int) -> int:
    """The last of the header's rows, unless it only adds units, codes or descriptions to names."""
    if not last or not outline.width[last - 1]:
        return last
    if is_numbering(outline, last):
        return last - 1
    used = outline.types > 0
    upper, lower = (
        [text for text, is_used in zip(outline.texts(row), used, strict=True) if is_used and text]
        for row in (last - 1, last)
    )
    lacks_corner = len(upper) > 1 and not outline.kinds[used.argmax(), last - 1]
    if len(set(upper)) + lacks_corner < used.sum() or outline.values[last - 1]:
        return last
    units = sum(_NOT_A_NAME.fullmatch(text) is not None for text in lower)
    adds_little = not lacks_corner and (
        len(set(lower)) < 0.7 * len(upper) or 2 * units > len(lower)
    )
    above, below = (sum(len(it.split()) for it in row) / max(1, len(row)) for row in (upper, lower))
    explains = _are_codes(lower) or below >= max(_DESCRIPTION, 2 * above)
    is_second = adds_little or (explains and not _are_codes(upper))
    return names_row(outline, last - 1) if is_second else last


def _are_codes(texts: list[str]) -> bool:
    return 2 * sum(_CODE.fullmatch(text) is not None for text in texts) > len(texts)


def column_names(
    columns: Sequence[Cells], header: int | None, left: int
) -> tuple[list[str], list[bool], bool]:
    """The names, which of them are only letters, and whether the row above lent words to them."""
    own = [""] * len(columns) if header is None else row_texts(columns, header)
    names = _with_groups(own, row_texts(columns, header - 1)) if header else own
    named = (name or f"Column {letter(at)}" for at, name in enumerate(names, left))
    return distinct(named), [not name for name in names], names != own


def _with_groups(names: list[str], above: list[str]) -> list[str]:
    """The row above completes the names that are missing or repeated."""
    if above[0] and len(set(above) - {""}) == 1 and (names[0] or not all(names[1:])):
        return names  # It is a title.
    counts = Counter(map(fold, names))
    completed, group = [], ""
    for name, upper in zip(names, above, strict=True):
        name = "" if upper and _ONLY_AN_ANSWER.fullmatch(name) else name
        if upper:
            group = upper if name and name != upper else ""
        repeated = name and group and counts[fold(name)] > 1
        completed.append(f"{group} {name}" if repeated else name or upper)
    return completed


def distinct(names: Iterable[str]) -> list[str]:
    taken: dict[str, str] = {}
    copies: Counter[str] = Counter()
    for name in names:
        free = name
        while fold(free) in taken:
            copies[name] += 1
            free = f"{name} ({copies[name] + 1})"
        taken[fold(free)] = free
    return list(taken.values())
