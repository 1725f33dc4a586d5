"""What the rules know of a column. Nothing here depends on the order of rows or of columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.tables.values import calendar, tick_boxes
from som_sheets.tables.values.columns import Kind, SourceColumn
from som_sheets.tables.values.content import ContentType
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
_CODE = re.compile(r"[A-Za-z]{0,8}[-_ #]?[0-9]{3,12}")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]")  # about three make a word


@dataclass(frozen=True)
class Profile:
    name: str
    kind: Kind
    content: ContentType
    unit: str
    rows: int
    filled: int
    variety: int  # distinct values; 0 for numbers with fractions
    is_constant: bool
    # Numbers and dates:
    low: float = math.nan
    high: float = math.nan
    is_whole: bool = False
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
    is_alone: bool = False
    lacks_header: bool = False  # where most others have one
    short_scales: int = 0  # the table's columns that have a few whole numbers from 0 or 1
    same_scales: int = 0  # those of them that end where this one ends
    has_no_order: bool = False  # The other columns differ much between its values, not in a line.
    repeats: tuple[str, str] | None = None  # a part of a date, and that date's column

    @property
    def span(self) -> float:
        return self.high - self.low + 1

    @property
    def unique_share(self) -> float:
        return self.variety / self.filled

    @property
    def is_short_scale(self) -> bool:
        return self.is_whole and 2 < self.variety <= self.span <= MOST_CODES and self.low <= 1

    @property
    def may_be_codes(self) -> bool:
        """Every whole number from 0 or 1 up to a few."""
        return self.low in (0, 1) and self.variety == self.span <= MOST_CODES


def profiles(columns: Sequence[SourceColumn], set_aside: set[str]) -> list[Profile]:
    """`set_aside` names the columns that the user keeps out of training."""
    own = [_of_text(each) if each.kind == "text" else _of_values(each) for each in columns]
    pairs = list(zip(columns, own, strict=True))
    scales = Counter(each.high for each in own if each.is_short_scale)
    numbers = [(column, it) for column, it in pairs if it.kind == "number" and not it.is_constant]
    numbers.sort(key=lambda pair: (pair[1].low, pair[1].high, pair[1].variety))
    compared = [column for column, _ in numbers[:: len(numbers) // _MOST_COMPARED + 1]]
    are_long_usual = sum(each.is_long for each in own) > max(2, len(numbers) / 2)
    are_named = 2 * sum(each.is_unnamed for each in columns) <= len(columns)
    dates = [it for it, of in pairs if of.kind == "date" and not of.has_times]
    repeats = _date_parts([each for each in dates if each.name not in set_aside], pairs)
    return [
        replace(
            profile,
            is_long=profile.is_long and not are_long_usual,
            is_alone=len(columns) == 1,
            lacks_header=column.is_unnamed and are_named,
            short_scales=scales.total(),
            same_scales=scales[profile.high],
            has_no_order=profile.may_be_codes
            and profile.variety > 2
            and scales[profile.high] <= MOST_CODES
            and _has_no_order(column, compared),
            repeats=repeats.get(column),
        )
        for column, profile in pairs
    ]


def is_constant(values: Floats) -> bool:
    """Apart from rounding, as between 0.3 and 0.1 + 0.2."""
    return not len(values) or bool(np.ptp(values) <= 1e-13 * np.abs(values).max())


def _of_values(column: SourceColumn) -> Profile:
    values = column.known_values()
    known = values[~np.isnan(values)]
    profile = _basic(column, len(known), 0, is_constant(known))
    if profile.is_constant:
        return profile
    low, high = float(known.min()), float(known.max())
    fractions = known - np.floor(known)
    if column.kind == "date":
        is_timed = np.mean(fractions > 0) > 0.5 and len(np.unique(fractions.round(5))) > 2
        return replace(profile, low=low, high=high, has_times=bool(is_timed))
    if fractions.any():
        return replace(profile, low=low, high=high)
    found, counts = np.unique(known, return_counts=True)
    shortest, longest = (len(f"{max(each, 0):.0f}") for each in (low, high))
    is_fixed = shortest == longest >= _FIXED_DIGITS and high < 1.5 * low
    is_long = (is_fixed or longest - 1 <= shortest >= _LONG_DIGITS) and np.mean(
        found % 100 == 0
    ) < 0.3
    return replace(
        profile,
        variety=len(found),
        low=low,
        high=high,
        is_whole=True,
        is_balanced=not np.ptp(counts),
        consecutive_share=float(np.mean(np.diff(found) == 1)),
        is_long=bool(is_long) and len(found) >= max(8, 0.9 * len(known)),
    )


def _of_text(column: SourceColumn) -> Profile:
    cells, filled = column.cells, ~column.blank
    sizes = np.bincount(cells.codes[filled & (cells.codes >= 0)], minlength=len(cells.texts))
    codes = np.flatnonzero(sizes)
    if len(codes) < _MOST_MERGED:
        counts = np.bincount(column.keys[filled])
    else:
        counts = np.r_[sizes[codes], np.unique_counts(cells.numbers[~np.isnan(cells.numbers)])[1]]
    profile = _basic(column, int(filled.sum()), len(counts), len(counts) < 2)
    if profile.is_constant or not len(codes):
        return profile
    codes = codes[np.argsort(cells.texts.strings[codes], kind="stable")][
        :: len(codes) // _SAMPLE + 1
    ]
    sample = {
        str(cells.texts.strings[code])[:_SAMPLE_CHARACTERS]: int(sizes[code]) for code in codes
    }
    return replace(
        profile,
        words=float(np.mean([len(it.split()) + len(_UNSPACED.findall(it)) / 3 for it in sample])),
        has_digits=any(map(str.isdigit, "".join(sample))),
        code_share=float(np.mean([_CODE.fullmatch(text) is not None for text in sample])),
        common_share=float(np.sort(counts)[-_COMMONEST:].sum() / profile.filled),
        boxes=tick_boxes.detect(sample),
    )


def _basic(column: SourceColumn, filled: int, variety: int, is_same: bool) -> Profile:
    rows, unit = len(column.rows), column.notation.unit
    return Profile(column.name, column.kind, column.content, unit, rows, filled, variety, is_same)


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
        if len(groups) < _ROWS_FOR_A_CODE * variety or variety < 2 or not (spread := scores.std()):
            continue
        sums = np.bincount(groups, (scores - scores.mean()) / spread)
        between += (sums**2 / np.maximum(sizes, 1)).sum() / len(groups)
        linear += (sums @ np.arange(len(sums)) / len(groups)) ** 2 / groups.var()
        chance += (variety - 1) / len(groups)
    return (
        between - 2 * chance > _EXPLAINED_SHARE * len(others) and linear < _LINEAR_SHARE * between
    )


def _date_parts(
    dates: Sequence[SourceColumn], pairs: Sequence[tuple[SourceColumn, Profile]]
) -> dict[SourceColumn, tuple[str, str]]:
    """Columns that give the year, month or weekday of a date beside them."""
    found = {}
    candidates = [
        it for it, of in pairs if 1 < of.variety <= min(200, of.rows / 2) and not of.boxes
    ]
    for date in (
        sorted(dates, key=lambda each: each.name.casefold())[:MOST_CODES] if candidates else ()
    ):
        rows = ~np.isnan(date.values)
        for name, part in calendar.parts(date.values[rows]).items() if rows.any() else ():
            for column in candidates:
                if column.kind == "number":
                    is_same = bool((column.values[rows] == part).all())
                else:  # one level for each value of the part, and no two the same
                    levels = np.full(part.max() + 1, -2)
                    levels[part] = column.keys[rows]
                    used = levels[levels > -2]
                    is_same = (levels[part] == column.keys[rows]).all() and 2 < len(used) == len(
                        set(used)
                    )
                if is_same:
                    found[column] = name, date.name
    return found
