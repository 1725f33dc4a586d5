"""The keywords of `revise`, as the REST API's fields."""

from collections.abc import Mapping
from typing import Any

from som_sheets.python.keywords import plain
from som_sheets.segments.options import checked
from som_sheets.segments.revising.options import Edits


def checked_edits(keywords: Mapping[str, Any]) -> Edits:
    """One merge or one split need not be in a list, and a name's key may be a number."""
    given = {name: plain(value) for name, value in keywords.items()}
    if isinstance(names := given.get("rename"), dict):
        given["rename"] = {str(number): name for number, name in names.items()}
    merge, split = given.get("merge"), given.get("split")
    if isinstance(merge, list) and merge and all(type(each) is int for each in merge):
        given["merge"] = [merge]
    if type(split) is int:
        given["split"] = [split]
    return checked(Edits, given)
