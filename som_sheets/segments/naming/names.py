"""Each segment's rule, and its name: true of two thirds of its rows, and unlike every other."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from som_core.arrays import Indices
from som_sheets.segments.naming.candidates import Candidates
from som_sheets.segments.naming.comparisons import Comparison
from som_sheets.segments.naming.conditions import Condition, Interval
from som_sheets.segments.naming.fields import Field
from som_sheets.segments.naming.phrases import Phrase, Phrasebook, joined, trade_phrase
from som_sheets.segments.naming.rules import best_rule
from som_sheets.segments.naming.trade import TradeWord
from som_sheets.segments.naming.traits import TraitSelector
from som_sheets.segments.result import Degree

_ATTEMPTS = 6  # at telling apart segments that have the same traits


@dataclass(frozen=True)
class Name:
    text: str
    sides: dict[int, int]  # the planes that it speaks of, and at which end of each
    traits: Sequence[Condition]  # beside any of the trade's words
    rule: Sequence[Condition]
    degrees: dict[int, Degree]  # by plane, where it compares the segment with the others


def segment_names(
    fields: Sequence[Field],
    candidates: Candidates,
    members: Sequence[Indices],
    words: Sequence[Sequence[TradeWord]],
) -> list[Name]:
    book = Phrasebook(fields)
    comparison = cache(lambda field: Comparison(field.values, members))

    def describe(trait: Condition) -> tuple[int, bool]:
        phrase = book.phrase(trait)
        return len(phrase.text), phrase.is_absence

    selectors = [
        TraitSelector(candidates, at, rows, words[at], describe) for at, rows in enumerate(members)
    ]
    rules = []
    for at, selector in enumerate(selectors):
        selector.select(len(trade_phrase(words[at]).text) + 2 if words[at] else 0)
        rules.append(best_rule(candidates, at, selector.sides))
        selector.agree_with(rules[-1])

    degrees: dict[tuple[int, Field], Degree] = {}

    def phrases(by_value: Collection[int]) -> list[list[Phrase]]:
        nonlocal degrees
        sides = defaultdict(list)
        for at, selector in enumerate(selectors):
            for trait in filter(_is_comparable, selector.conditions if at not in by_value else ()):
                sides[trait.field, trait.side].append(at)
        degrees = {
            (at, field): degree
            for (field, side), segments in sides.items()
            for at, degree in comparison(field).degrees(segments, side).items()
        }
        return [
            _leading(words[at], members[at], is_alone=not selector.chosen)
            + [book.phrase(each, degrees.get((at, each.field))) for each in selector.conditions]
            for at, selector in enumerate(selectors)
        ]

    by_value: set[int] = set()
    found = phrases(by_value)
    for _ in range(_ATTEMPTS):
        if not (twins := _twins(found)):
            break
        for one, other in twins:
            if set(selectors[one].chosen) == set(selectors[other].chosen) or one in by_value:
                selectors[one].tell_from(other)
                selectors[other].tell_from(one)
            else:
                by_value |= {one, other}
        found = phrases(by_value)
    compared: list[dict[int, Degree]] = [
        {plane: "highest" for word in own if word.code == "best" for plane in word.covers}
        for own in words
    ]
    for (at, field), degree in degrees.items():
        compared[at][field.plane] = degree
    return [
        Name(text, each.sides, each.conditions, [candidates.conditions[at] for at in rule], own)
        for text, each, rule, own in zip(_texts(found), selectors, rules, compared, strict=True)
    ]


def _leading(words: Sequence[TradeWord], rows: Indices, *, is_alone: bool) -> list[Phrase]:
    """A bare "New customers" would suggest all of them. The best segment is that by comparison."""
    if not words:
        return []
    fits = np.logical_and.reduce([word.holds for word in words])
    is_part = is_alone and words[0].code != "best" and 2 * fits[rows].sum() < fits.sum()
    return [Phrase("some " * bool(is_part) + trade_phrase(words).text)]


def _is_comparable(trait: Condition) -> bool:
    """A single value is stated, and so is zero."""
    is_open = isinstance(trait, Interval) and trait.low != trait.high
    return is_open and trait.field.kind in ("amount", "count")


def _key(phrases: Sequence[Phrase]) -> frozenset[str]:
    return frozenset(phrase.text.casefold() for phrase in phrases)


def _twins(names: Sequence[Sequence[Phrase]]) -> list[tuple[int, int]]:
    """Each segment whose traits an earlier one has, and that one."""
    firsts: dict[frozenset[str], int] = {}
    pairs = [(at, firsts.setdefault(_key(name), at)) for at, name in enumerate(names)]
    return [(at, first) for at, first in pairs if at != first]


def _texts(names: Sequence[Sequence[Phrase]]) -> list[str]:
    """Segments that nothing tells apart are numbered."""
    keys = list(map(_key, names))
    return [
        joined(names[keys.index(key)]) + f" ({keys[: at + 1].count(key)})" * (keys.count(key) > 1)
        for at, key in enumerate(keys)
    ]
