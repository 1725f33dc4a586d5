"""What the rules know of a column. Nothing here depends on the order of rows or of columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.roles.likely_outcomes import likely_outcomes
from som_sheets.tables.values import calendar, tick_boxes
from som_sheets.tables.values.columns import Kind, SourceColumn
from som_sheets.tables.values.content import FEW_LEVELS, ContentType
from som_sheets.tables.values.tick_boxes import TickBoxes

MOST_CODES = 20
_MOST_MERGED = 2000  # texts; among more, merging spellings would change no role
_SAMPLE = 200  # texts
_SAMPLE_CHARACTERS = 400
_COMMONEST = 30  # levels
_MOST_COMPARED = 40  # columns
_ROWS_FOR_A_CODE = 5
_EXPLAINED_SHARE = 0.2  # of the other columns' variance, for codes to mark groups
_LINEAR_SHARE = 0.55  # of that, for them to lie in no order
_LONG_DIGITS, _FIXED_DIGITS = 9, 7  # of an id; and of one whose first digit hardly varies
_ROUND_SHARE, _DISTINCT_SHARE = 0.3, 0.9  # of long ids: at most, and at least
_LEAST_LONG_IDS = 8
_ROUNDING = 1e-13
_MOST_PARTS = 200  # distinct years, months or days
_CODE = re.compile(r"[A-Za-z]{0,8}[-_ #]?[0-9]{3,12}")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]")  # about three make a word


class Profile(NamedTuple):
    name: str
    kind: Kind
    content: ContentType
    unit: str
    rows: int
    filled: int
    is_constant: bool
    variety: int = 0  # distinct values; 0 for numbers with fractions
    # Numbers and dates:
    low: float = math.nan
    high: float = math.nan
    is_balanced: bool = False  # Every value is as common as the others.
    consecutive_share: float = 0  # of the distinct values, whose successor is there too
    is_long: bool = False  # long, distinct and of about one length, like phone numbers
    has_times: bool = False
    # Text:
    words: float = 0  # the mean of a cell
    has_digits: bool = False
    code_share: float = 0  # of the distinct texts, such as C0123
    common_share: float = 0  # of the cells, in the commonest levels
    boxes: TickBoxes | None = None
    # Beside the other columns:
    is_likely_outcome: bool = False
    is_earlier_segment: bool = False
    is_alone: bool = False
    lacks_header: bool = False  # where most others have one
    short_scales: int = 0  # the table's columns that have a few whole numbers from 0 or 1
    same_scales: int = 0  # those of them that end where this one ends
    has_no_order: bool = False  # The other columns differ much between its values, not in a line.
    repeats: str | None = None  # a part of a date beside it, such as the month

    @property
    def span(self) -> float:
        return self.high - self.low + 1

    @property
    def is_varied(self) -> bool:
        return self.variety > min(FEW_LEVELS, self.filled / 2)

    @property
    def may_be_id(self) -> bool:
        return self.variety > 0 and self.low >= 0 and not self.unit and self.content == "numbers"

    @property
    def may_be_codes(self) -> bool:
        return 0 < self.variety <= self.filled / 2 and not self.unit and self.content != "times"

    @property
    def is_short_scale(self) -> bool:
        return self.low <= 1 and 2 < self.variety <= self.span <= MOST_CODES

    @property
    def counts_up(self) -> bool:
        """It has every whole number from 0 or 1 up to a few."""
        return self.low in (0, 1) and self.variety == self.span <= MOST_CODES


def profiles(
    columns: Sequence[SourceColumn], set_aside: set[str], outcome: str | None = None
) -> list[Profile]:
    """`set_aside` names the columns that the user keeps out of training, `outcome` among them."""
    own = {each: _of_text(each) if each.kind == "text" else _of_values(each) for each in columns}
    numbers = [it for it in columns if it.kind == "number" and not own[it].is_constant]
    numbers.sort(key=lambda it: (own[it].low, own[it].high, it.name.casefold()))
    compared = numbers[:: len(numbers) // _MOST_COMPARED + 1]
    scales = Counter(p.high for p in own.values() if p.is_short_scale)
    are_long_usual = sum(p.is_long for p in own.values()) > max(2, len(numbers) / 2)
    are_named = 2 * sum(each.is_unnamed for each in columns) <= len(columns)
    days = [it for it in columns if it.kind == "date" and not own[it].has_times]
    repeats = _date_parts([each for each in days if each.name not in set_aside], own)
    outcomes = likely_outcomes({it: p.variety for it, p in own.items()}, outcome)
    earlier = _earlier_segments([column.name for column in columns])

    def beside_the_others(column: SourceColumn, p: Profile) -> Profile:
        may_mark_groups = p.counts_up and p.variety > 2 and scales[p.high] <= MOST_CODES
        return p._replace(
            is_long=p.is_long and not are_long_usual,
            is_likely_outcome=column in outcomes,
            is_earlier_segment=column.name in earlier,
            is_alone=len(columns) == 1,
            lacks_header=column.is_unnamed and are_named,
            short_scales=scales.total(),
            same_scales=scales[p.high],
            has_no_order=may_mark_groups and _has_no_order(column, compared),
            repeats=repeats.get(column),
        )

    return [beside_the_others(column, profile) for column, profile in own.items()]


def _earlier_segments(names: Sequence[str]) -> set[str]:
    """The columns that a list of some segments' rows adds. A full list of rows has more."""
    is_list = {"Segment", "Segment name"} <= {*names} and "Unit row" not in names
    return {"Segment", "Segment name", "Predicted"} if is_list else set()


def is_constant(values: Floats) -> bool:
    """Apart from rounding, as between 0.3 and 0.1 + 0.2."""
    return not len(values) or math.isclose(values.min(), values.max(), rel_tol=_ROUNDING)


def _basic(column: SourceColumn, filled: int, is_same: bool, variety: int = 0) -> Profile:
    rows, unit = len(column.rows), column.notation.unit
    return Profile(column.name, column.kind, column.content, unit, rows, filled, is_same, variety)


def _of_values(column: SourceColumn) -> Profile:
    values = column.known_values()
    known = values[~np.isnan(values)]
    if (profile := _basic(column, len(known), is_constant(known))).is_constant:
        return profile
    low, high, fractions = float(known.min()), float(known.max()), known - np.floor(known)
    if column.kind == "date":
        is_timed = np.mean(fractions > 0) > 0.5 and len(np.unique(fractions.round(5))) > 2
        return profile._replace(has_times=bool(is_timed))
    if fractions.any():
        return profile._replace(low=low, high=high)
    found, counts = np.unique_counts(known)
    are_distinct = len(found) >= max(_LEAST_LONG_IDS, _DISTINCT_SHARE * len(known))
    return profile._replace(
        variety=len(found),
        low=low,
        high=high,
        is_balanced=not np.ptp(counts),
        consecutive_share=np.count_nonzero(np.diff(found) == 1) / (len(found) - 1),
        is_long=are_distinct and _are_long(found),
    )


def _are_long(numbers: Floats) -> bool:
    """Of sorted whole numbers: whether they have about one length, and are not round."""
    shortest, longest = (len(f"{max(each, 0):.0f}") for each in (numbers[0], numbers[-1]))
    is_fixed = shortest == longest >= _FIXED_DIGITS and np.ptp(numbers) < numbers[0] / 2
    has_length = is_fixed or longest - 1 <= shortest >= _LONG_DIGITS
    return bool(has_length and np.mean(numbers % 100 == 0) < _ROUND_SHARE)


def _of_text(column: SourceColumn) -> Profile:
    cells, filled = column.cells, ~column.blank
    sizes = np.bincount(cells.codes[filled & (cells.codes >= 0)], minlength=len(cells.texts))
    codes = np.flatnonzero(sizes)
    if len(codes) < _MOST_MERGED:
        counts = np.bincount(column.keys[filled])
    else:
        counts = np.r_[sizes[codes], np.unique_counts(cells.numbers[~np.isnan(cells.numbers)])[1]]
    profile = _basic(column, int(filled.sum()), len(counts) < 2, len(counts))
    if profile.is_constant or not len(codes):
        return profile
    strings = cells.texts.strings
    by_text = codes[np.argsort(strings[codes], kind="stable")]  # so that row order plays no part
    chosen = by_text[:: len(codes) // _SAMPLE + 1]
    sample = {str(strings[code])[:_SAMPLE_CHARACTERS]: int(sizes[code]) for code in chosen}
    return profile._replace(
        words=fmean(len(text.split()) + len(_UNSPACED.findall(text)) / 3 for text in sample),
        has_digits=any(map(str.isdigit, "".join(sample))),
        code_share=fmean(_CODE.fullmatch(text) is not None for text in sample),
        common_share=float(np.sort(counts)[-_COMMONEST:].sum() / profile.filled),
        boxes=tick_boxes.detect(sample),
    )


def _has_no_order(column: SourceColumn, compared: Sequence[SourceColumn]) -> bool:
    """Analysis of variance: the correlation ratio, less chance, against the linear correlation."""
    codes = column.known_values()
    others = [each.known_values() for each in compared if each is not column]
    between = linear = chance = 0.0
    for values in others:
        both = ~np.isnan(codes + values)
        groups, scores = codes[both].astype(np.intp), values[both]
        sizes = np.bincount(groups)
        variety = np.count_nonzero(sizes)
        if 2 <= variety <= len(groups) / _ROWS_FOR_A_CODE and (spread := scores.std()):
            sums = np.bincount(groups, (scores - scores.mean()) / spread)
            between += (sums**2 / np.maximum(sizes, 1)).sum() / len(groups)
            linear += (sums @ np.arange(len(sums)) / len(groups)) ** 2 / groups.var()
            chance += (variety - 1) / len(groups)
    marks_groups = between - 2 * chance > _EXPLAINED_SHARE * len(others)
    return marks_groups and linear < _LINEAR_SHARE * between


def _date_parts(
    dates: list[SourceColumn], own: dict[SourceColumn, Profile]
) -> dict[SourceColumn, str]:
    """Columns that give the year, month or weekday of a date beside them."""
    found: dict[SourceColumn, str] = {}
    repeating = {it: p for it, p in own.items() if 1 < p.variety <= p.rows / 2 and not p.boxes}
    few = [column for column, p in repeating.items() if p.variety <= _MOST_PARTS]
    for date in sorted(dates, key=lambda each: each.name.casefold())[:MOST_CODES] if few else ():
        rows = ~np.isnan(date.values)
        for name, part in calendar.parts(date.values[rows]).items() if rows.any() else ():
            found |= {column: name for column in few if _tells(column, rows, part)}
    return found


def _tells(column: SourceColumn, rows: Flags, part: Indices) -> bool:
    """The part itself, or one level for each of its values."""
    if column.kind == "number":
        return bool((column.values[rows] == part).all())
    keys, levels = column.keys[rows], np.zeros(part.max() + 1, np.intp)
    levels[part] = keys
    return bool((levels[part] == keys).all()) and len(set(keys)) == len(set(part)) > 2
