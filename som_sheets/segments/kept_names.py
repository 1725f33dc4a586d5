"""Names that segments had before, in place of generated ones, as far as they are still true."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import count

import numpy as np

from som_core.arrays import Indices
from som_sheets.segments.encoding import Encoding, by_name
from som_sheets.segments.model import SavedName
from som_sheets.segments.naming.comparisons import Comparison
from som_sheets.segments.result import Mention, Segment
from som_sheets.tables.model import Table
from som_sheets.tables.words import fold

_SIDES = {"highest": 1, "high": 1, "mid": 0, "low": -1, "lowest": -1}


def name_key(name: str) -> str:
    """The same for names that a reader, or a spreadsheet's look-up, would not tell apart."""
    return unicodedata.normalize("NFKC", name).casefold()


def with_kept_names(
    named: Sequence[Segment],
    kept: Mapping[int, SavedName],
    table: Table,
    encoding: Encoding,
    segments: Indices,
) -> list[Segment]:
    """`kept` is by id: a user's names, and the generated names of segments with the same rows.

    Only words that compare segments, such as "highest", can have become false.
    """
    members = cache(lambda: [np.flatnonzero(segments == at) for at in range(len(named))])

    @cache
    def comparison(plane: int) -> Comparison:
        values = by_name(table.columns)[fold(encoding.codes[plane].name)].values
        assert values is not None
        return Comparison(values, members())

    def holds(mention: Mention, at: int) -> bool:
        if not mention.degree:
            return True
        column, side = comparison(mention.plane), _SIDES[mention.degree]
        if mention.degree in ("highest", "lowest"):
            return not column.ahead_of(at, side)
        return at in column.degrees(range(len(named)), side)

    kept = {
        id_: name
        for id_, name in kept.items()
        if name.text == named[id_ - 1].name or all(holds(it, id_ - 1) for it in name.mentions)
    }
    while twins := _twins(named, kept):
        kept = {id_: name for id_, name in kept.items() if id_ not in twins}
    taken = {name_key(name.text) for name in kept.values()}
    found = []
    for each in named:
        if (name := kept.get(each.id)) and name.text == each.name:
            found.append(each)
        elif name:
            mentions = name.mentions or [replace(it, degree=None) for it in each.mentions]
            found.append(replace(each, name=name.text, mentions=mentions))
        else:  # A user may have given its name to another segment.
            texts = (each.name + f" ({number})" * (number > 1) for number in count(1))
            found.append(replace(each, name=next(t for t in texts if name_key(t) not in taken)))
            taken.add(name_key(found[-1].name))
    return found


def _twins(named: Sequence[Segment], kept: Mapping[int, SavedName]) -> set[int]:
    """The segments whose old generated name now fits another, in whatever order of its traits."""

    def traits(name: str) -> frozenset[str]:
        return frozenset(name_key(name).split(", "))

    new = {traits(each.name) for each in named if each.id not in kept}
    return {id_ for id_, name in kept.items() if not name.is_given and traits(name.text) in new}
