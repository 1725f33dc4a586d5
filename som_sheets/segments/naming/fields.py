"""The columns that names and rules may speak of, and what sort of thing each one measures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.segments.encoding import CategoryCode, Encoding
from som_sheets.segments.naming.headers import findable_headers, short_headers
from som_sheets.segments.naming.ranks import ranked_columns
from som_sheets.segments.result import Amounts, Summary
from som_sheets.tables.model import Column, Table
from som_sheets.tables.transactions.customers import BASKET_VALUE, FEATURES, SPEND
from som_sheets.tables.values.calendar import YEARS
from som_sheets.tables.words import BIRTH, spaced

# Only an amount or a count is ever called high or low. The others are stated by value.
Kind = (
    Literal["amount", "count", "small_count", "value", "flag", "rank", "levels"]
    | Literal["year", "birth_year", "date"]
)

MOST_FIELDS, _FIELDS_A_SEGMENT = 40, 3
_GLANCE = 500  # rows that show a column's kind
_FEW_VALUES = 3
_LARGE_COUNT = 1000  # Whole numbers in the thousands are seldom counts: "high sales".
_STATED_BY_VALUE = re.compile(
    r"\b(age|alter|edad|days?|weeks?|months?|years?|since|recency|hour|latitude|longitude|lat|lon"
    r"|rank\w*|rang|position|priority|place|tier)\b"
)
_RATE_OF_TIME = re.compile(r"\b(per|an?|each|last|past)( \d+)? (hour|day|week|month|year)s?\b")
_YEAR = re.compile(r"\b(year|yr|yob|jahr|annee|ano|anno|since)\b")


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    plane: int
    kind: Kind
    subject: str  # a few words, for a name
    header: str  # enough to find the column by, for a rule
    unit: str
    slots: Indices | None  # each level's place in the plane; -1 for one too rare to be shown
    feature: str | None  # which of a roll-up's it is

    @cached_property
    def least(self) -> float:
        return float(np.fmin.reduce(self.values))

    @cached_property
    def values(self) -> Floats:
        """A date is its day."""
        assert self.column.values is not None
        return np.floor(self.column.values) if self.kind == "date" else self.column.values


def fields_of(table: Table, encoding: Encoding, planes: Sequence[Summary]) -> list[Field]:
    """The trained columns; of a wide table, those in which some segment stands out most."""
    named = {column.name: column for column in table.columns if column.trained}
    codes = {code.name: code for code in encoding.codes}
    kept = _most_telling({at: plane for at, plane in enumerate(planes) if plane.name in named})
    columns = [named[planes[at].name] for at in kept]
    headers, ranked = [column.name for column in columns], ranked_columns(table.columns)
    units = {each.name: each.unit for each in table.recipe.columns}
    if parts := table.reconciliation:
        units |= dict.fromkeys(
            (SPEND, BASKET_VALUE), units.get(parts.amount or parts.price or "", "")
        )
    return [
        Field(
            column=column,
            plane=at,
            kind="rank" if column.name in ranked else _kind(column),
            subject=subject,
            header=header,
            unit=units.get(column.name, ""),
            slots=_slots(code, column)
            if isinstance(code := codes[column.name], CategoryCode)
            else None,
            feature=column.name
            if parts and not column.letter and column.name in FEATURES
            else None,
        )
        for at, column, subject, header in zip(
            kept, columns, short_headers(headers), findable_headers(headers), strict=True
        )
    ]


def _most_telling(planes: dict[int, Summary]) -> list[int]:
    if len(planes) <= MOST_FIELDS:
        return list(planes)
    contrasts = np.abs([
        plane.mean_contrasts if isinstance(plane, Amounts) else abs(plane.contrasts).max(axis=1)
        for plane in planes.values()
    ])  # fmt: skip
    best_places = (-contrasts).argsort(axis=0, kind="stable").argsort(axis=0).min(axis=1)
    count = max(MOST_FIELDS, _FIELDS_A_SEGMENT * contrasts.shape[1])
    return sorted(np.array(list(planes))[best_places.argsort(kind="stable")[:count]].tolist())


def _slots(code: CategoryCode, column: Column) -> Indices:
    slots = code.slots(column)
    return np.where(bool(code.pooled) & (slots == code.n_slots - 1), -1, slots)


def _kind(column: Column) -> Kind:
    if column.values is None:
        return "levels"
    if column.holds == "date":
        return "date"
    values, words = column.values, spaced(column.name)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    some = values[:: len(values) // _GLANCE + 1]
    some = np.append(some[~np.isnan(some)], [low, high])
    is_whole = not (some % 1).any()
    if is_whole and (low, high) == (0, 1):
        return "flag"
    if is_whole and high <= YEARS[1] and low >= 1000:
        if BIRTH.within(column.name):
            return "birth_year"
        if _YEAR.search(words) or low >= YEARS[0]:
            return "year"
    if _STATED_BY_VALUE.search(_RATE_OF_TIME.sub("", words)):
        return "value"
    if is_whole and high - low < _FEW_VALUES:
        return "small_count"
    return "count" if is_whole and some.mean() < _LARGE_COUNT else "amount"
