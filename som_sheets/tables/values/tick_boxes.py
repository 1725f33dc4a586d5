"""Answers to tick boxes: a few options in many combinations, unlike "Lyon, France"."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from som_sheets.tables.words import fold

# A comma in brackets or between digits belongs to the option.
_SEPARATORS = {";": ";", "|": r"\|", "\n": "\n", ",": r",(?!\d{3}|[^(]{0,200}\))"}
_MOST_OPTIONS = 30
_COVERED_SHARE, _REUSED_SHARE = 0.75, 0.6  # of all ticks
_FIRST_SHARE = 1 / 3  # of the options that follow another, which also come first somewhere
_LEAST_TOGETHER = 5  # cells, for two pieces to be one option without a sign in their case


class TickBoxes(NamedTuple):
    separator: str
    continuations: Sequence[str] = ()  # folded pieces that only continue the piece before them

    def split(self, answer: str) -> list[str]:
        options: list[str] = []
        for piece in filter(None, map(str.strip, re.split(_SEPARATORS[self.separator], answer))):
            if options and self.continuations and fold(piece) in self.continuations:
                options[-1] += f"{self.separator} {piece}"
            else:
                options.append(piece)
        return options


def detect(answers: Mapping[str, int]) -> TickBoxes | None:
    """`answers` has the number of cells with each text."""
    for separator in _SEPARATORS:
        if sum(separator in text.strip(f" {separator}") for text in answers) < 2:
            continue
        boxes = TickBoxes(separator, _continuations(answers) if separator == "," else ())
        ticked = [found for text in answers if (found := list(map(fold, boxes.split(text))))]
        options = Counter(option for found in ticked for option in found)
        covered = sum(count for _, count in options.most_common(_MOST_OPTIONS)) / options.total()
        reused = sum(count for count in options.values() if count > 1) / options.total()
        later = {option for found in ticked for option in found[1:]}
        also_first = later.intersection(found[0] for found in ticked)
        is_free = len(also_first) >= _FIRST_SHARE * len(later) and len(set(map(len, ticked))) > 1
        if is_free and covered >= _COVERED_SHARE and reused >= _REUSED_SHARE:
            return boxes
    return None


def _continuations(answers: Mapping[str, int]) -> list[str]:
    """In "Food, drink and snacks" neither piece is ever seen without the other."""
    before: dict[str, set[str]] = defaultdict(set)
    after: dict[str, set[str]] = defaultdict(set)
    cells: Counter[str] = Counter()
    for answer, count in answers.items():
        for first, second in pairwise(["", *TickBoxes(",").split(answer), ""]):
            before[second].add(first)
            after[first].add(second)
            cells[second] += count
    return sorted(
        fold(piece)
        for piece, leads in before.items()
        if piece and "" not in leads and all(after[lead] == {piece} for lead in leads)
        if cells[piece] >= _LEAST_TOGETHER or piece[0].islower()
    )
