"""The things that can be said of a segment: "high spend", "no partner", "plan: Gold"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats
from som_sheets.segments.encoding import CategoryCode, Code
from som_sheets.segments.headers import shortened
from som_sheets.segments.result import Amounts, Summary
from som_sheets.tables.model import Column
from som_sheets.tables.words import fold

ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


@dataclass(frozen=True, eq=False)
class Trait:
    column: str
    words: str
    degrees: Floats  # (n_segments,) in standard deviations above the whole table
    shares: Floats  # (n_segments,) of the rows that the words are true of; 0 or 1 for amounts
    plane: Floats  # (n_units,)

    @property
    def is_lack(self) -> bool:
        return self.words.startswith(("no ", "not ")) or self.words.endswith(" = 0")


def traits_of(column: Column, code: Code, summary: Summary, subject: str) -> Iterator[Trait]:
    """`subject` stands for the column."""
    if not isinstance(summary, Amounts):
        for index, level in enumerate(summary.levels):
            layers = (summary.contrasts, summary.per_segment, summary.per_unit)
            yield Trait(code.name, _with_level(subject, level), *(a[:, index] for a in layers))
        return
    if summary.kind == "rate":
        more, less = _sides(column, code, summary.level, subject)
        having, lacking = summary.per_segment, 1 - summary.per_segment
    else:
        when = "in " * bool(re.fullmatch(r"(19|20)\d\d", subject))
        more, less = (f"{word} {when}{subject}" for word in _comparatives(column, subject))
        having, lacking = 1.0 * (summary.contrasts >= 0), 1.0 * (summary.contrasts <= 0)
    yield Trait(code.name, more, summary.leads, having, summary.per_unit)
    yield Trait(code.name, less, -summary.leads, lacking, summary.per_unit)


def _comparatives(column: Column, subject: str) -> tuple[str, str]:
    assert column.values is not None
    if column.holds == "date":
        return "late", "early"
    plural = re.match(r"\w{2,}[^sui\W]s( (since|per|an?|at|in|of|on|to|with)\b.*)?$", subject)
    # Whole numbers in the thousands are seldom counts: "high sales", but "many visits".
    if plural and np.nanmedian(column.values) < 1000:
        is_rate = plural[2] in ("per", "a", "an")
        if is_rate or not (column.values % 1 > 0).any():
            return "many", "few"
    return "high", "low"


def is_unnamed(column: Column) -> bool:
    return column.name == f"Column {column.letter}"


def _sides(column: Column, code: Code, level: str | None, subject: str) -> tuple[str, str]:
    if level is None or not isinstance(code, CategoryCode):
        if is_unnamed(column):
            return _with_level(subject, "1"), _with_level(subject, "0")
        return subject, _negated(subject)
    shown, other = sorted(code.names, key=lambda name: name != level)
    return _with_level(subject, shown), _with_level(subject, other)


def _with_level(subject: str, level: str) -> str:
    answer = ANSWERS.get(fold(level))
    if answer is not None:
        return subject if answer else _negated(subject)
    if fold(level).startswith("no ") and len(level.split()) > 2:  # "No internet service"
        return f"no {shortened(level.split(maxsplit=1)[1])}"
    return f"{subject}{' =' if level.isdecimal() else ':'} {shortened(level)}"


def _negated(subject: str) -> str:
    if subject.startswith("has "):
        return f"no {subject.removeprefix('has ')}"
    if subject.startswith("is ") or re.fullmatch(r"\w{2,}(ic|ous|[^e]ed|ive|ble|ful)", subject):
        return f"not {subject.removeprefix('is ')}"
    return f"no {subject}"
