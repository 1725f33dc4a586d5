"""A spreadsheet as a person names it: by its address in the browser, or by its id."""

import re
from typing import NamedTuple

_ADDRESS = re.compile(r"(?:\S*/spreadsheets/(?:u/\d+/)?d/)?([\w-]+)([/?#]\S*)?", re.ASCII)


class Address(NamedTuple):
    spreadsheet_id: str
    tab_id: int | None


def parse_address(text: str) -> Address | None:
    found = _ADDRESS.fullmatch(text.strip())
    if not found or (found[2] and "/d/" not in text):
        return None
    gid = re.search(r"gid=(\d+)", found[2] or "")
    return Address(found[1], int(gid[1]) if gid else None)
