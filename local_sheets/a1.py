"""A1 notation as Google writes it, with a tab's title in front."""

import re

from worksheets.a1 import Area, area_name, cell_name, column_index, column_name, parse_area

__all__ = [
    "Area",
    "area_name",
    "cell_name",
    "column_index",
    "column_name",
    "parse_area",
    "quote_title",
    "split_title",
]

_QUOTED_TITLE = re.compile(r"'((?:[^']|'')+)'(?:!(.+))?", re.DOTALL)


def split_title(text: str) -> tuple[str | None, str | None]:
    """Split "'Bob''s'!A1" into title and cells; either may be None. A bare word counts as cells."""
    if quoted := _QUOTED_TITLE.fullmatch(text):
        return quoted[1].replace("''", "'"), quoted[2]
    title, mark, cells = text.rpartition("!")
    return (title if mark else None), cells


def quote_title(title: str) -> str:
    """Quote a tab's title only where it needs it, as Google's replies do."""
    if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", title) and not re.fullmatch(
        r"[A-Za-z]{1,3}[0-9]+", title
    ):
        return title
    return "'" + title.replace("'", "''") + "'"
