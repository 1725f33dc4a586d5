"""From the edits that were asked for to each unit's segment, and the names that were given."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from som_core.arrays import Indices
from som_sheets.errors import RefusalError
from som_sheets.segments.model import Model
from som_sheets.segments.options import MAX_SEGMENTS
from som_sheets.segments.revising.colours import inherited_colours
from som_sheets.segments.revising.options import Edits
from som_sheets.segments.revising.regrouping import Parts, Regrouper, numbered, parts_of
from som_sheets.text import counted, short

MAX_NAME_CHARACTERS = 100


class Assignment(NamedTuple):
    unit_segments: Indices  # ids from 1, by size
    names: dict[int, str | None]  # by those ids; None asks for a generated name
    colours: list[int]


def assignment(model: Model, hits: Indices, edits: Edits) -> Assignment:
    if edits.map_id not in (None, model.map_id):
        message = "These edits were made on another map. Give the result that they were made on."
        raise RefusalError("other_map", message, options=["result"])
    is_by_number = edits.segments or edits.merge or edits.split or edits.rename
    if edits.unit_segments is not None or edits.names is not None or edits.colours is not None:
        if is_by_number:
            message = "Give unit_segments, names and colours without the other edits."
            raise _refusal(message, "unit_segments")
        parts = _given_parts(model, hits, edits.unit_segments)
        for noun, given in ("name", edits.names), ("colour", edits.colours):
            if given is not None and len(given) != len(parts):
                raise _refusal(
                    f"Give one {noun} for each of the {len(parts)} segments.", f"{noun}s"
                )
        named = list(zip(parts, edits.names or (), strict=False))
    elif is_by_number:
        parts = _edited_parts(model, hits, edits)
        named = list(_renamed(model, parts, edits))
    else:
        message = "Nothing is to be changed. Give a count, or segments to merge, split or rename."
        raise _refusal(message, "segments")
    if len(parts) > MAX_SEGMENTS:
        message = f"That makes {len(parts)} segments, and the limit is {MAX_SEGMENTS}."
        raise _refusal(message, "split")
    if len(parts) == 1 < len(model.segment_names):
        raise _refusal("That leaves one segment. Keep at least two.", "merge")
    unit_segments = numbered(parts, hits)
    names = {
        int(unit_segments[units[0]]): name if name in (None, *model.segment_names) else _tidy(name)
        for units, name in named
    }
    colours = inherited_colours(model, unit_segments, hits)
    for units, colour in zip(parts, edits.colours or (), strict=False):
        colours[unit_segments[units[0]] - 1] = int(colour[1:], 16)
    return Assignment(unit_segments, names, colours)


def _given_parts(model: Model, hits: Indices, unit_segments: list[int] | None) -> Parts:
    given = model.unit_segments if unit_segments is None else np.array(unit_segments, np.intp)
    if len(given) != len(hits):
        message = f"The map has {len(hits):,} units. Give one segment for each."
        raise _refusal(message, "unit_segments")
    parts = parts_of(given)
    for id_, units in enumerate(parts, 1):
        if not hits[units].any():
            message = f"Segment {id_} would have no rows. Give it units that hold some."
            raise _refusal(message, "unit_segments")
    return parts


def _edited_parts(model: Model, hits: Indices, edits: Edits) -> Parts:
    parts = parts_of(model.unit_segments)
    if edits.segments:
        if edits.merge or edits.split:
            message = "Give either a count, or segments to merge and split. Revise twice for both."
            raise _refusal(message, "segments")
        return _with_count(Regrouper(model, hits), edits.segments)
    firsts = np.arange(len(parts))  # of the segments that each is merged with
    for numbers in edits.merge:
        places = [_place(model, number, "merge") for number in numbers]
        if len(set(places)) < 2:
            raise _refusal(f"Segment {numbers[0]} cannot be merged with itself.", "merge")
        firsts[np.isin(firsts, firsts[places])] = firsts[places].min()
    edited = {
        at: [np.flatnonzero(firsts[model.unit_segments - 1] == at)]
        for at in np.unique(firsts).tolist()
    }
    regrouper = Regrouper(model, hits)
    for number in edits.split:
        at = _place(model, number, "split")
        if np.count_nonzero(firsts == firsts[at]) > 1:
            raise _refusal(f"Segment {number} cannot be both merged and split.", "split")
        if len(edited[at]) > 1:
            message = f"Segment {number} is to be split twice. Split it, then split one part."
            raise _refusal(message, "split")
        if not (halves := regrouper.halves(parts[at])):
            message = f"Segment {number} cannot be split: all its rows lie on one unit of the map."
            raise _refusal(message, "split")
        edited[at] = list(halves)
    return [units for each in edited.values() for units in each]


def _with_count(regrouper: Regrouper, count: int) -> Parts:
    parts = regrouper.present
    steps = regrouper.finer() if count > len(parts) else regrouper.coarser()
    while len(parts) != count:
        if (following := next(steps, None)) is None:
            message = f"The rows lie on {counted(len(parts), 'unit')}, so no more segments fit."
            raise _refusal(message, "segments")
        parts = following
    return parts


def _renamed(model: Model, parts: Parts, edits: Edits) -> Iterable[tuple[Indices, str | None]]:
    """A name for a segment that is merged goes to the union."""
    named: dict[int, str] = {}
    for number, name in edits.rename.items():
        is_own = model.unit_segments == _place(model, number, "rename") + 1
        at, *others = (at for at, units in enumerate(parts) if is_own[units].any())
        if others:
            message = f"Segment {number} is being split. Rename its parts in the new result."
            raise _refusal(message, "rename")
        if named.setdefault(at, name) != name:
            message = f"Segment {number} is merged with one that gets another name. Give one."
            raise _refusal(message, "rename")
    return [(parts[at], name) for at, name in named.items()]


def _place(model: Model, number: int | str, option: str) -> int:
    ids = [str(id_) for id_ in range(1, len(model.segment_names) + 1)]
    if str(number) not in ids:
        message = f"There is no segment {short(str(number))}. The result has 1 to {len(ids)}."
        raise _refusal(message, option)
    return ids.index(str(number))


def _tidy(name: str | None) -> str:
    """On one line."""
    text = " ".join((name or "").split())
    categories = set(map(unicodedata.category, text))
    if len(text) > MAX_NAME_CHARACTERS:
        fault = f"has {len(text):,} characters, and the limit is {MAX_NAME_CHARACTERS}"
    elif categories & {"Cc", "Cs"} or not set(text).isdisjoint("\ufffe\uffff"):
        fault = "holds a character that cannot be shown"
    elif categories <= {"Cf", "Zs"}:
        fault = "is empty"
    else:
        return text
    raise RefusalError("bad_name", f"A segment's name {fault}. Change it.", options=["rename"])


def _refusal(message: str, option: str) -> RefusalError:
    return RefusalError("bad_edit", message, options=[option])
