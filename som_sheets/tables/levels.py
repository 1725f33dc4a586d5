"""The levels of a category, with one or several in a cell."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from som_sheets.tables.content import Content
from som_sheets.tables.model import Flags, Indices
from som_sheets.tables.words import fold
from som_sheets.text import number_text

# A comma in brackets or between digits belongs to the answer.
_SEPARATORS = {
    ";": re.compile(";"),
    "|": re.compile(r"\|"),
    "\n": re.compile("\n"),
    ",": re.compile(r",(?!\d{3}|[^(]{0,200}\))"),
}
_MOST_OPTIONS = 30
_MOST_TICKS = 200


class Levels(NamedTuple):
    codes: Indices
    names: list[str]
    ticks: Flags | None = None
    merged: int = 0  # spellings that were taken for another's level


def levels_of(content: Content, separator: str | None = None) -> Levels:
    cells = content.cells
    by_value = content.kind == "number"
    numbers = content.known_values() if by_value else cells.numbers
    known = ~np.isnan(numbers)
    distinct, inverse = np.unique(numbers[known], return_inverse=True)
    spellings = [number_text(number) for number in distinct]
    if content.form == "ticks":
        spellings = ["TRUE" if number else "FALSE" for number in distinct]
    codes = np.where(cells.codes < 0, -1, cells.codes + len(spellings))
    codes[content.blank | (content.coded_blank() if by_value else False)] = -1
    codes[known] = inverse
    spellings += cells.texts
    counts = np.bincount(codes + 1, minlength=len(spellings) + 1)[1:].tolist()
    parts = [
        _split(text, separator) if count else []
        for text, count in zip(spellings, counts, strict=True)
    ]
    variants: dict[str, Counter[str]] = {}
    for answers, count in zip(parts, counts, strict=True):
        for answer in answers:
            variants.setdefault(fold(answer), Counter())[answer] += count
    initials = _initials(variants)
    for letter, word in initials.items():
        variants[word].update(dict.fromkeys(variants.pop(letter), 0))
    keys = sorted(variants, key=lambda key: -variants[key].total())
    keys = sorted(keys[:_MOST_TICKS] if separator else keys, key=_natural)
    place = {key: at for at, key in enumerate(keys)}
    place |= {letter: place[word] for letter, word in initials.items()}
    places = [[place[key] for key in map(fold, answers) if key in place] for answers in parts]
    firsts = np.array([*(found[0] if found else -1 for found in places), -1], np.intp)
    names = [" ".join(variants[key].most_common(1)[0][0].split()) for key in keys]
    if not separator:
        return Levels(firsts[codes], names, None, sum(map(len, variants.values())) - len(keys))
    ticks = np.zeros((len(places) + 1, len(keys)), bool)
    for spelling, found in enumerate(places):
        ticks[spelling, found] = True
    return Levels(firsts[codes], names, ticks[codes])


def _initials(levels: Collection[str]) -> dict[str, str]:
    """Y and N beside Yes and No: each lone letter must begin just one of a few words."""
    letters = [key for key in levels if len(key) == 1] if len(levels) <= 8 else []
    words = [key for key in levels if key.isalpha() and len(set(key)) > 1] if letters else []
    begun = {letter: [word for word in words if word[0] == letter] for letter in letters}
    if all(letter.isascii() and len(found) == 1 for letter, found in begun.items()):
        return {letter: word for letter, (word,) in begun.items() if len(word) > 2 or word == "no"}
    return {}


def _split(text: str, separator: str | None) -> list[str]:
    if separator not in _SEPARATORS:
        return [text]
    return [part.strip() for part in _SEPARATORS[separator].split(text) if part.strip()]


def _natural(key: str) -> list[tuple[float, str]]:
    """Puts "9" before "10"."""
    parts = re.findall(r"(^-?\d+(?:\.\d+)?|\d+)|(\D+)", key)
    return [(float(number or "inf"), words) for number, words in parts]


def separator_of(texts: Sequence[str]) -> str | None:
    """Tick-box answers are a few options in many combinations, unlike "Lyon, France"."""
    for separator in _SEPARATORS:
        if sum(separator in text for text in texts) < 2:
            continue
        answers = [found for text in texts if (found := _split(text.casefold(), separator))]
        options = Counter(option for found in answers for option in found)
        common = sum(count for _, count in options.most_common(_MOST_OPTIONS))
        firsts = {found[0] for found in answers}
        later = {option for found in answers for option in found[1:]}
        in_either_place = len(firsts & later)
        sizes = {len(found) for found in answers}
        if common >= 0.75 * options.total() and len(sizes) > 1 and in_either_place:
            reused = sum(count for count in options.values() if count > 1)
            if reused >= 0.6 * options.total() and 3 * in_either_place >= len(later):
                return separator
    return None
