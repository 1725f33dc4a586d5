"""Which texts of a column are one thing spelt twice. Ids and levels both follow this."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.texts import distinct
from som_sheets.text import number_text

_LETTERS = re.compile(r"[^\W\d_]+")
_WORD = re.compile(r"([^\W\d_])(?!\1\1)[^\W\d_]{2}")  # three letters, and not AAA
_WHOLE = re.compile(r"-?\d+\.0+")
_SLIP_SHARE = 0.25  # of the cells, for codes too short to tell a slip by its look
_MIXED_SHARE = 0.2  # of the ids, for the column to be written in an alphabet with case
_ABBREVIATED = words.YES | words.NO | words.SEX


class Merged(NamedTuple):
    names: list[str]  # each thing's commonest full spelling, in the order of the texts
    places: Indices  # of each text's thing
    variants: list[list[str]]  # the spellings of the things that have several, the name first
    keeps_case: bool


class Spellings(NamedTuple):
    keys: Indices  # for each cell its thing's number, in order of appearance; -1 for a blank
    merged: Merged


def of_cells(cells: Cells, blank: Flags, keeps_case: bool = False) -> Spellings:
    """17850, "17850" and "17850.0" are one id. "007" is not 7."""
    is_number = ~np.isnan(cells.numbers)
    numbers, inverse = np.unique(cells.numbers[is_number], return_inverse=True)
    codes, strings = cells.used()
    places = np.searchsorted(codes, cells.codes)
    places[is_number] = len(codes) + inverse
    strings += [f"{it:.0f}" if it % 1 == 0 else number_text(it) for it in numbers.tolist()]
    rows = np.flatnonzero(~blank)
    sizes, firsts = np.bincount(places[rows]), np.full(len(strings), len(cells))
    np.minimum.at(firsts, places[rows], rows)
    order = np.argsort(firsts)[: np.count_nonzero(sizes)]
    merged = merge([strings[place] for place in order.tolist()], sizes[order], keeps_case)
    things, keys = np.full(len(strings), -1), np.full(len(cells), -1, np.intp)
    things[order] = merged.places
    keys[rows] = things[places[rows]]
    return Spellings(keys, merged)


def merge(texts: list[str], counts: Indices, keeps_case: bool = False) -> Merged:
    """`counts` has the number of cells with each text."""
    keys = _respelt(texts, spelt_alike)
    folded = _respelt(keys, str.casefold)
    if not keeps_case and len(set(folded)) < len(set(keys)):
        tidy_texts, places = distinct(keys)
        keeps_case = _case_counts(dict(zip(tidy_texts, np.bincount(places, counts), strict=True)))
    keys = keys if keeps_case else folded
    initials = _initials(set(keys))
    places = distinct(map(initials.get, keys, keys))[1]
    spelt = _respelt(texts, lambda text: " ".join(text.split()))
    groups: dict[int, list[int]] = defaultdict(list)
    for at in np.flatnonzero(np.bincount(places)[places] > 1).tolist():
        groups[places[at]].append(at)
    named_by = np.unique(places, return_index=True)[1]
    for place, group in groups.items():
        group.sort(key=lambda at: (keys[at] in initials, -counts[at], texts[at]))
        named_by[place] = group[0]
    variants = (list(dict.fromkeys(spelt[at] for at in group)) for group in groups.values())
    names = [_whole(spelt[at]) for at in named_by.tolist()]
    return Merged(names, places, [each for each in variants if len(each) > 1], keeps_case)


def spelt_alike(text: str) -> str:
    """The form that a thing's spellings share, but for their case."""
    return _whole(words.tidy(text))


def _respelt(texts: list[str], respell: Callable[[str], str]) -> list[str]:
    """Texts that stay the same are not held twice."""
    return [old if new == old else new for old, new in zip(texts, map(respell, texts), strict=True)]


def _whole(text: str) -> str:
    return text.partition(".")[0] if "." in text and _WHOLE.fullmatch(text) else text


def _case_counts(counts: Mapping[str, float]) -> bool:
    """Whether texts that differ only in case are different things, as AA, Aa and aa are."""
    by_fold: dict[str, list[str]] = defaultdict(list)
    for text in counts:
        by_fold[text.casefold()].append(text)
    groups = [group for group in by_fold.values() if len(group) > 1]
    if not groups:
        return False
    ids = [text for text in counts if "@" not in text and any(map(str.isdigit, text))]
    if sum(map(_is_mixed, ids)) > _MIXED_SHARE * len(counts):
        return True
    slips = sum(sum(sorted(counts[text] for text in group)[:-1]) for group in groups)
    are_rare = len(by_fold) > 1 and slips <= _SLIP_SHARE * sum(counts.values())
    are_answers = set(by_fold) <= {*words.ANSWERS, *"ynmf"} and len(by_fold) > 1

    def is_one_thing(group: list[str]) -> bool:
        is_plain = are_rare or are_answers or _WORD.search(group[0].casefold()) is not None
        return "@" in group[0] or (is_plain and sum(map(_is_mixed, group)) <= 1)  # McDonald

    return 2 * sum(map(is_one_thing, groups)) <= len(groups)


def _is_mixed(text: str) -> bool:
    """Whether some word is neither in small letters, nor in capitals, nor capitalised."""
    return any(run[1:] != run[1:].lower() and not run.isupper() for run in _LETTERS.findall(text))


def _initials(keys: Collection[str]) -> dict[str, str]:
    """Y and N beside Yes and No, or M and F beside Male and Female."""
    letters = [key for key in keys if len(key) == 1 and key.isascii()]
    begun = {it: [word for word in keys if word[:1] == it and word != it] for it in letters}
    only = {letter: found[0] for letter, found in begun.items() if len(found) == 1}
    return {letter: word for letter, word in only.items() if words.plain(word) in _ABBREVIATED}
