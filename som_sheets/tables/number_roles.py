"""Whether a column of numbers is a measure, an id or a set of codes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from som_core.features import is_constant
from som_sheets.tables import verdict, words
from som_sheets.tables.content import Content
from som_sheets.tables.verdict import Verdict

_MOST_CODES = 20
_SAMPLE = 2000


class Figures:
    """What the rules need to know of a column of numbers."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.values = content.known_values()
        self.known = self.values[~np.isnan(self.values)]
        self.low = float(self.known.min(initial=np.inf))
        self.high = float(self.known.max(initial=-np.inf))
        self.is_whole = all(
            (part == np.floor(part)).all() for part in (self.known[:100], self.known)
        )
        self.variety = len(np.unique(self.known)) if self.is_whole else 0  # 0 for fractions
        self.is_small = (
            2 < self.variety <= self.high - self.low + 1 <= _MOST_CODES and self.low <= 1
        )
        digits = np.log10(np.clip([self.low, self.high], 1, 1e20)) // 1 + 1
        self.is_long = (
            self.variety >= max(8, 0.9 * len(self.known))
            and (digits[0] >= 9 or (digits[0] == digits[1] >= 7 and self.high < 1.5 * self.low))
            and digits[1] - digits[0] <= 1
            and np.mean(self.known % 100 == 0) < 0.3
        )


def judge_numbers(contents: Sequence[Content], table: Sequence[Content]) -> list[Verdict]:
    """`contents` are the table's columns of numbers."""
    columns = list(map(Figures, contents))
    scales = Counter(column.high for column in columns if column.is_small)
    many_long = sum(column.is_long for column in columns) > max(2, len(columns) / 2)
    return [
        _unusable(column)
        or _as_id(column, table, many_long)
        or _as_codes(column, columns, scales)
        or verdict.number("Times, in hours." if column.content.form == "hours" else "Numbers.")
        for column in columns
    ]


def _unusable(column: Figures) -> Verdict | None:
    if not len(column.known):
        return verdict.unused("number", verdict.EMPTY)
    return verdict.unused("number", verdict.CONSTANT) if is_constant(column.known) else None


def _as_id(column: Figures, table: Sequence[Content], many_long: bool) -> Verdict | None:
    position = column.content.place - table[0].place
    name, count = column.content.name, len(column.known)
    if not column.is_whole or column.low < 0 or column.content.affix:
        return None
    span, steps = column.high - column.low + 1, np.diff(column.known)
    is_party = words.CUSTOMER.within(name) or words.BASKET.within(name)
    # A header that ends in "no" or "number" may as well count something.
    is_vague = words.NUMBER.ends(name) and not is_party and column.low < 1000
    if words.names_a_key(name) and not (is_vague and span > 3 * column.variety):
        if column.variety > min(_MOST_CODES, count / 2) or (is_party and column.variety > 2):
            return verdict.label("Its header and its values are those of an id.")
        return verdict.category(f"It has {column.variety} codes.")
    if words.names_a_measure(name) or len(table) == 1:
        return None
    is_unique, rises = column.variety == count >= 5, bool((steps >= 0).all())
    is_unnamed = table[0].is_unnamed and not table[1].is_unnamed
    if is_unique and not position and (is_unnamed or words.ROW_NUMBER.whole(name)):
        return verdict.label("It numbers the rows, as a program's export does.")
    if (
        is_unique
        and span == count
        and (not position or column.low <= 1 or (rises and column.low > 99))
    ):
        return verdict.label("It counts the rows.")
    if not position and column.variety > _MOST_CODES:
        is_narrow = column.low >= 1000 and span < column.low * (0.5 if rises else 0.05)
        has_gaps = span <= 1.2 * count or (rises and np.mean(steps == 1) > 0.5)
        numbers_groups = rises and column.low <= 1 and span == column.variety
        if numbers_groups or (is_unique and (is_narrow or has_gaps)):
            return verdict.label("It comes first, and its numbers look like ids.")
    if column.is_long and not many_long:
        return verdict.label("Long numbers of one length, like ids or phone numbers.")
    return None


def _as_codes(
    column: Figures, columns: Sequence[Figures], scales: Counter[float]
) -> Verdict | None:
    name, variety = column.content.name, column.variety
    if not variety or column.content.form == "hours" or column.content.affix:
        return None
    if (column.low, column.high) == (0, 1):
        return verdict.category("Yes or no.")._replace(is_flag=True)
    if variety > len(column.known) / 2:
        return None
    if variety <= 6 and column.low >= 1900 and column.high <= min(2100, column.low + 10):
        return Verdict("overlay", "category", "A few years: shown, but not a measure to train on.")
    if words.names_a_measure(name):
        return None
    is_dense = variety == column.high - column.low + 1
    if variety <= 30 and words.CLASS.ends(name) and (is_dense or variety <= len(column.known) / 5):
        return verdict.category(f"Its header and its {variety} values suggest codes.")
    if column.low not in (0, 1) or not is_dense or variety > _MOST_CODES:
        return None
    is_shared = variety > 2 and scales[column.high] >= (2 if column.high in (5, 7, 10) else 3)
    if is_shared and not (column is columns[-1] and _has_no_order(column, columns)):
        return verdict.number("A scale that other columns share.")
    span = f"{column.low:.0f} to {column.high:.0f}"
    if column.low == 1 and variety <= 3 and scales.total() < 5:
        return verdict.category(f"Only {span}, which look like codes.")
    in_blocks = np.count_nonzero(np.diff(column.known)) < variety
    is_balanced = not np.ptp(np.unique(column.known, return_counts=True)[1])
    by_design = in_blocks or (is_balanced and column.low == 0)
    if (by_design and len(column.known) >= 10 * variety) or _has_no_order(column, columns):
        return verdict.category(f"{span} mark groups of rows, not more or less of something.")
    return None


def _has_no_order(column: Figures, columns: Sequence[Figures]) -> bool:
    """Whether the other columns differ much between its values, and not along a line."""
    step = len(column.values) // _SAMPLE + 1
    codes = column.values[::step]
    between = linear = chance = 0.0
    others = [other for other in columns[:: len(columns) // 40 + 1] if other is not column]
    for other in others:
        values = other.values[::step]
        both = ~np.isnan(codes + values)
        if both.sum() < 5 * column.variety or not values[both].std() or not codes[both].std():
            continue
        groups = codes[both].astype(np.intp)
        scores = (values[both] - values[both].mean()) / values[both].std()
        sums, sizes = np.bincount(groups, scores), np.bincount(groups)
        between += (sums**2 / np.maximum(sizes, 1)).sum() / len(groups)
        linear += np.corrcoef(groups, scores)[0, 1] ** 2
        chance += (column.variety - 1) / len(groups)
    return between - 2 * chance > 0.2 * len(others) and linear < 0.55 * between
