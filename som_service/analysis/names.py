"""A plain name for each segment, from what sets it apart: "High spend, few visits"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from som_service.analysis.encoding import CategoryCode, Code
from som_service.analysis.headers import short_headers, shortened
from som_service.analysis.result import Amounts, Summary
from som_service.table.model import Column
from som_service.table.words import fold

_NOTABLE = 0.3  # standard deviations from the whole table
_SECOND = 0.45  # of the first trait's strength, for another to be named too
_MOST_TRAITS = 3
_YES_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


class Trait(NamedTuple):
    strength: float
    column: int
    words: str


def segment_names(
    columns: Sequence[Column], codes: Sequence[Code], planes: Sequence[Summary]
) -> list[str]:
    count = len(planes[0].per_segment)
    if count == 1:
        return ["All rows"]
    subjects = short_headers([code.name for code in codes])
    traits: list[list[Trait]] = [[] for _ in range(count)]
    for index, each in enumerate(zip(columns, codes, planes, subjects, strict=True)):
        for segment, strength, words in _traits(*each):
            traits[segment].append(Trait(strength, index, words))
    ranked = [_one_per_column(each) for each in traits]
    chosen = [_leading(each) for each in ranked]
    _tell_apart(chosen, ranked)
    names = [", ".join(trait.words for trait in each) or "near the average" for each in chosen]
    return [
        name[0].upper()
        + name[1:]
        + f" ({names[: index + 1].count(name)})" * (names.count(name) > 1)
        for index, name in enumerate(names)
    ]


def _one_per_column(traits: list[Trait]) -> list[Trait]:
    strongest: dict[int, Trait] = {}
    for trait in sorted(traits, key=lambda trait: -round(trait.strength, 6)):
        strongest.setdefault(trait.column, trait)
    return list(strongest.values())


def _leading(ranked: list[Trait]) -> list[Trait]:
    return [
        trait
        for trait in ranked[:2]
        if trait.strength >= max(_NOTABLE, _SECOND * ranked[0].strength)
    ]


def _tell_apart(chosen: list[list[Trait]], ranked: list[list[Trait]]) -> None:
    """Where a name says nothing that another does not, add the trait in which they differ most."""
    for own, candidates in zip(chosen, ranked, strict=True):
        for other, rival in zip(chosen, ranked, strict=True):
            said = {trait.words for trait in own}
            if other is own or not said <= {trait.words for trait in other}:
                continue
            theirs = {trait.words: trait.strength for trait in rival}
            best = max(
                (trait for trait in candidates if trait.words not in said),
                key=lambda trait: trait.strength - theirs.get(trait.words, 0),
                default=None,
            )
            if best and best.strength >= _NOTABLE / 2 and (own or not other):
                own[_MOST_TRAITS - 1 :] = [best]


def _traits(
    column: Column, code: Code, plane: Summary, subject: str
) -> Iterator[tuple[int, float, str]]:
    """Segment, strength and words."""
    if isinstance(plane, Amounts) and plane.kind != "rate":
        low, high = _comparatives(column, subject)
        for segment, contrast in enumerate(plane.contrasts.tolist()):
            yield segment, abs(contrast), f"{high if contrast > 0 else low} {subject}"
        return
    shares = plane.per_segment.reshape(len(plane.per_segment), -1)
    contrasts = plane.contrasts.reshape(shares.shape)
    for level, (has, lacks) in enumerate(_level_words(code, plane, subject)):
        # Only what holds for most of a segment may name it.
        for segment in np.flatnonzero(abs(contrasts[:, level]) >= _NOTABLE / 2).tolist():
            share, contrast = shares[segment, level], contrasts[segment, level]
            fit = share if contrast > 0 else 1 - share
            words = has if contrast > 0 else lacks
            if fit > 0.5 and words:
                yield segment, float(abs(contrast) * fit), words


def _comparatives(column: Column, subject: str) -> tuple[str, str]:
    assert column.values is not None
    if column.holds == "date":
        return "early", "late"
    counted = re.match(r"\w{2,}[^su\Wi]s( (since|per|in|of|on|to)\b.*)?$", subject)
    if counted and subject != "sales" and not (column.values[:1000] % 1 > 0).any():
        return "few", "many"
    return "low", "high"


def _level_words(code: Code, plane: Summary, subject: str) -> list[tuple[str, str]]:
    """For each share in the summary: the words for having the level, and for lacking it."""
    if not isinstance(code, CategoryCode):
        return [(subject, _negated(subject))]
    words = [_with_level(subject, level) for level in code.names]
    if isinstance(plane, Amounts):
        shown = code.names.index(plane.level or "")
        return [(words[shown], words[1 - shown])]
    return [(each, "") for each in words]


def _with_level(subject: str, level: str) -> str:
    answer = _YES_NO.get(fold(level))
    if answer is not None:
        return subject if answer else _negated(subject)
    return f"{subject}: {shortened(level)}"


def _negated(subject: str) -> str:
    if subject.startswith("has "):
        return f"no {subject.removeprefix('has ')}"
    if subject.startswith("is ") or re.fullmatch(r"\w{2,}(ic|ous|[^e]ed|ive|ble|ful)", subject):
        return f"not {subject.removeprefix('is ')}"
    return f"no {subject}"
