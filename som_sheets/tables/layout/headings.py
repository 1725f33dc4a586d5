"""Which rows are the header, and which of them has the names."""

import re
from collections.abc import Collection

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.layout.outline import Outline, row_texts
from som_sheets.tables.values.calendar import YEARS
from som_sheets.tables.values.forms import BLANK, EMPTY, WORD
from som_sheets.tables.values.numbers import UNIT
from som_sheets.tables.words import fold

_MOST_ROWS, _MOST_RUNS, _SAMPLE = 60, 20, 20  # that are looked at
_FULL_SHARE = 0.75  # of the usual width, for a row of data
_NARROW_PERCENTILE = 25  # of the widths of a sparse table's rows
_LONG_SERIES = 5  # numbers, which are in order by chance too rarely
_YEAR_STEPS = 1, 5, 10
_ALIKE_SHARE = 0.3  # of the rows below, for a series to be data like them
_DISTINCT_SHARE = 0.7  # of a row of names
_DESCRIPTION = 4  # words
_CODE = re.compile(r"[\w.-]*\d[\w.-]*", re.ASCII)
_NOT_A_NAME = re.compile(
    rf"[(\[{{].*[)\]}}]|{UNIT}|[^\w]+|USD|EUR|GBP|\w{{1,4}}/\w{{1,3}}|[Dd]eg ?[A-Z]?|[hk]?Pa|mbar"
    r"|pp[mb]|m?V|[Vv]olts|k?Hz|dB|rpm"
)


def headings(outline: Outline) -> Indices:
    """Rows that name the value columns, in words or by a series, before any data of their run."""
    is_wide = 2 * outline.width > np.count_nonzero(outline.types)
    is_heading = is_wide & (outline.names > outline.values)
    is_full = outline.width >= _FULL_SHARE * outline.usual_width
    is_data = is_full & (outline.values > outline.names)
    for start in {*outline.run_starts[:_MOST_RUNS], int(outline.run_start(outline.bulk[0]))}:
        valued = start + np.flatnonzero((is_wide & (outline.values > 0))[start:][:_MOST_ROWS])
        for row in valued.tolist():
            if not (is_heading[row] or _is_series(outline, row, bool(is_heading[:row].any()))):
                break
            is_heading[row], is_data[row] = True, False
    data_before: Indices = np.cumsum(is_data) - is_data
    rows = np.flatnonzero(is_heading)
    rows = rows[data_before[rows] == data_before[outline.run_start(rows)]]
    # A row of data with words for numbers gives itself away by its categories.
    later = [it for it in rows[1:_MOST_ROWS] if outline.names[it] > 2 or not outline.recurs(it)]
    return np.array([*rows[:1], *later], np.intp)


def _is_series(outline: Outline, row: int, is_below_words: bool) -> bool:
    """Years, wavelengths or question numbers: a pattern that the rows below do not have."""
    if is_below_words and _is_numbering(outline, row):
        return True
    has_number, others = ~np.isnan(outline.figures[:, row]), outline.bulk[outline.bulk > row]
    numbers = outline.figures[has_number, row]
    patterns = [_are_years] if is_below_words else [_are_years, _are_even, _are_rising]
    pattern = next((each for each in patterns if each(numbers)), None)
    if not pattern or not len(others) or len(numbers) < (2 if is_below_words else 1):
        return False
    below = outline.figures[:, others[:: len(others) // _SAMPLE + 1]][has_number].T
    if np.mean(list(map(pattern, below))) > _ALIKE_SHARE:
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    stands_out = np.mean(np.abs(numbers - (low + high) / 2) > high - low) > 0.5
    years_run = pattern is _are_years and (len(numbers) > 2 or np.ptp(numbers) in _YEAR_STEPS)
    return bool(stands_out or years_run or len(numbers) >= _LONG_SERIES or outline.names[row])


def _are_years(numbers: Floats) -> bool:
    return bool(((numbers > YEARS[0]) & (numbers < YEARS[1]) & (numbers % 1 == 0)).all())


def _are_even(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool(len(steps) > 1 and steps[0] and np.allclose(steps, steps[0]))


def _are_rising(numbers: Floats) -> bool:
    return len(numbers) > _LONG_SERIES and bool((np.diff(numbers) > 0).all())


def _is_numbering(outline: Outline, row: int) -> bool:
    """Some tables number all their columns, those of text too, below the header."""
    texts = outline.texts(row) if WORD in outline.types else []
    counts = ([str(first + at) for at in range(len(texts))] for first in (0, 1))
    return len(texts) > 2 and texts in counts


def find_header(
    outline: Outline, candidates: Indices, known: Collection[str], numbers: Indices
) -> tuple[int | None, int]:
    """The row of the names, and the first row below the header. `numbers` are the source's."""
    first, above = first_row(outline), candidates[candidates <= np.median(outline.bulk)].tolist()
    if above:  # Of a header that is repeated, the first copy counts.
        last = next(row for row in above if outline.texts(row) == outline.texts(above[-1]))
    else:
        last = _plain_header(outline, first)
    while last is not None and last + 1 < outline.bulk[-1] and _continues_header(outline, last + 1):
        last += 1
    header = None if last is None else _names_row(outline, last)
    if (saved := _saved_header(outline, known, header)) is not None:
        return saved, saved + 1
    if last is not None:
        return header, last + 1
    if 0 < outline.values[first] <= 2 * outline.names[first] and not outline.recurs(first):
        raise RefusalError(
            "unclear_header",
            f"Row {numbers[first]} has both words and numbers above columns of numbers, so it "
            "could be the header or data. Set the header row to it, or to 0 for none.",
            options=["header_row"],
        )
    return None, first


def first_row(outline: Outline) -> int:
    """Of a table that may have no header: the first row that is not a title."""
    is_sparse_data = (outline.values > 0) & (outline.names == 0)
    is_sparse_data &= outline.width >= np.percentile(
        outline.width[outline.bulk], _NARROW_PERCENTILE
    )
    is_sparse_data[: outline.run_start(outline.bulk[0])] = False
    return int((is_sparse_data | (2 * outline.width > outline.usual_width)).argmax())


def _plain_header(outline: Outline, first: int) -> int | None:
    """A header that leaves value columns unnamed, or heads a table that has none."""
    if not outline.values[first]:
        is_data = outline.recurs(first) >= 0.5 or BLANK in outline.kinds[:, first]
        return None if is_data and not outline.names[first] else first
    over = outline.kinds[:, first - 1]
    is_title = over[0] != EMPTY and np.count_nonzero(over == WORD) < 2
    has_names = first and outline.names[first - 1] and not outline.values[first - 1]
    return first - 1 if has_names and not is_title else None


def _continues_header(outline: Outline, row: int) -> bool:
    """Whether the row has only units, or names what the row above leaves open, as answers do."""
    upper, lower = (outline.kinds[outline.types > EMPTY, at] for at in (row - 1, row))
    gaps = upper == EMPTY
    fills_gaps = gaps.any() and not gaps[0] and (lower[gaps] >= WORD).all()
    has_units = outline.names[row] and not (outline.kinds[outline.types == WORD, row] > BLANK).any()
    return bool((has_units or fills_gaps) and lower[0] == EMPTY and not outline.values[row])


def _names_row(outline: Outline, last: int) -> int:
    """The last of the header's rows, unless it only adds units, codes or descriptions to names."""
    if not last or not outline.width[last - 1] or outline.values[last - 1]:
        return last
    above = outline.texts(last - 1)
    upper, lower = list(filter(None, above)), list(filter(None, outline.texts(last)))
    lacks_corner = len(upper) > 1 and not above[0]
    if len(set(upper)) + lacks_corner < len(above) or not lower:
        return last
    are_units = len(set(lower)) < _DISTINCT_SHARE * len(upper) or _most(_NOT_A_NAME, lower)
    upper_words, lower_words = (np.mean([len(it.split()) for it in row]) for row in (upper, lower))
    explains = _most(_CODE, lower) or lower_words >= max(_DESCRIPTION, 2 * upper_words)
    adds_little = (are_units and not lacks_corner) or (explains and not _most(_CODE, upper))
    return _names_row(outline, last - 1) if adds_little or _is_numbering(outline, last) else last


def _most(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return 2 * sum(pattern.fullmatch(text) is not None for text in texts) > len(texts)


def _saved_header(outline: Outline, names: Collection[str], found: int | None) -> int | None:
    """A row that has more of a saved table's names than the header that was found."""

    def matches(row: int | None) -> int:
        texts = [] if row is None else row_texts(outline.columns, row)
        return len(set(map(fold, texts)).intersection(names))

    if not names or 2 * matches(found) > len(names):
        return None
    best: int = max(np.flatnonzero(outline.width)[:_MOST_ROWS].tolist(), key=matches)
    return best if matches(best) > max(matches(found), outline.width[best] / 2) else None
