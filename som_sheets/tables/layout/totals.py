"""Rows that sum up other rows. A name alone never makes a total: the figures must agree."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import WORD
from som_sheets.tables.words import AVERAGE, EXTREME, TOTAL, tokens

_WORDS = TOTAL.words | AVERAGE.words | EXTREME.words
_STEMS = [word for word in _WORDS if not any(other in word for other in _WORDS - {word})]
_LONGEST_NAME, _MOST_WORDS = 80, 5


def named_like_totals(columns: Sequence[Cells]) -> Indices:
    """For each row 0, or else a number that is the same for rows of the same name."""
    names = np.zeros(len(columns[0]), np.intp)
    for cells in columns:
        texts = cells.texts
        may_be_name = (texts.kinds == WORD) & (np.strings.str_len(texts.strings) <= _LONGEST_NAME)
        # Most of a long column of ids is digits, which need no searching.
        joined = (
            " ".join(texts.strings[may_be_name].tolist()).encode().translate(None, b"0123456789")
        )
        lowered = joined.decode().lower()
        if stems := [stem for stem in _STEMS if stem in lowered]:
            named = cells.where(partial(_is_name, re.compile("|".join(stems), re.I)), may_be_name)
            if 2 * named.sum() <= len(named):  # Otherwise it describes the table.
                names[named] = names.max() + 1 + cells.codes[named]
    return names


def _is_name(stems: re.Pattern[str], text: str) -> bool:
    if not stems.search(text) or len(tokens(text)) > _MOST_WORDS:
        return False
    return TOTAL.within(text) or AVERAGE.within(text) or EXTREME.whole(text)


def find_totals(numbers: Floats, names: Indices, unnamed: Flags) -> Flags:
    """`numbers` is (n_columns, n_rows). `unnamed` rows lack a label where most rows have one."""
    named, found = names > 0, np.zeros(len(names), bool)
    if not len(numbers) or len(named) < 3:
        return found
    suspects = named | unnamed
    for boundaries in (suspects, found):  # A customer called Total ends no block the second time.
        if (rows := np.flatnonzero(suspects & ~found)).size:
            found[rows] = _add_up(numbers, rows, boundaries, named[rows])
    sure = np.bincount(names, found) > np.bincount(names) / 2
    found |= named & sure[names]
    if not found.any():
        found[_subtotal_chain(numbers)] = True
    edges = np.unique(np.r_[:2, -6:0] % len(named))
    plain = ~found
    plain[edges[named[edges]]] = False
    for row in edges[~found[edges]].tolist():
        if named[row] or row in (0, len(named) - 1):
            others = np.delete(numbers, np.r_[row, np.flatnonzero(~plain | found)], axis=1)
            stated = numbers[:, row]
            found[row] = _sums_all(stated, others) or (named[row] and _sums_up(stated, others))
    return found


def _near(stated: Floats, computed: Floats) -> Flags:
    """Published figures are rounded, each on its own."""
    near: Flags = np.abs(stated - computed) <= 0.002 * np.abs(computed)
    return near


def _add_up(numbers: Floats, rows: Indices, boundaries: Flags, named: Flags) -> Flags:
    """Whether each row is the sum of the block above it, of that below it, or of all rows."""
    edges = np.r_[-1, np.flatnonzero(boundaries), len(boundaries)]
    above = edges[np.searchsorted(edges, rows) - 1] + 1
    below = edges[np.searchsorted(edges, rows, "right")]
    starts = np.array([above, rows + 1, np.zeros_like(rows)])
    ends = np.array([rows, below, np.full_like(rows, len(boundaries))])
    matches = np.zeros(starts.shape, np.intp)
    for column in numbers:
        parts = np.where(boundaries | np.isnan(column), 0, column)
        sums, terms = np.r_[0, np.cumsum(parts)], np.r_[0, np.cumsum(parts != 0)]
        total, count = sums[ends] - sums[starts], terms[ends] - terms[starts]
        total[2] -= parts[rows]
        matches += _near(column[rows], total) & (count > 1) & (total != 0)
    stated = np.count_nonzero(~np.isnan(numbers[:, rows]), axis=0)
    long = ends - starts >= 5
    # Among many suspects, a few sums of a short block agree by chance.
    most = (matches >= np.maximum(2, 0.6 * stated)) | (named & (matches >= 3))
    half = named & long & (matches >= 1) & (2 * matches >= stated)
    sums_up = np.asarray((most | half).any(axis=0))
    is_common = len(rows) > 8 and sums_up.mean() < 0.3
    return np.asarray(sums_up & (not is_common))


def _subtotal_chain(numbers: Floats) -> list[int]:
    """Whatever their names: rows that cut the whole table into blocks, each their sum."""
    chain: list[int] = []
    start, length = 0, numbers.shape[1]
    while start < length - 2 and len(numbers) > 1:
        block = numbers[:, start : start + 1000]
        sums = np.nancumsum(block, axis=1)
        matches = np.count_nonzero(_near(block[:, 2:], sums[:, 1:-1]) & (block[:, 2:] != 0), axis=0)
        closing = np.flatnonzero(matches >= max(2, 0.6 * len(numbers)))
        if not len(closing):
            return []
        chain.append(start + int(closing[0]) + 2)
        start = chain[-1] + 1
    return chain if len(chain) > 1 else []


def _sums_all(row: Floats, others: Floats) -> bool:
    terms = np.count_nonzero(np.abs(others) > 0, axis=1)
    matches = _near(row, np.nansum(others, axis=1)) & (terms > 2) & (row != 0)
    stated = np.count_nonzero(~np.isnan(row))
    # Values of both signs, or one of very many columns, can add up by chance.
    is_sure = (matches & (terms > 7) & ~(others < 0).any(axis=1)).sum() >= min(3, stated / 4) > 0
    return bool(is_sure or matches.sum() >= max(2, stated / 2))


def _sums_up(row: Floats, others: Floats) -> bool:
    """For a row that is named so: an average or the like, or a total that is out of date."""
    if not np.nan_to_num(row).any():  # formulas that were saved without their results
        return True
    usable = ~np.isnan(row) & (np.count_nonzero(~np.isnan(others), axis=1) > 1)
    row, others = row[usable], others[usable]
    if not len(row):
        return False
    mean, spread = np.nanmean(others, axis=1), np.nanstd(others, axis=1)
    high, low = np.nanmax(others, axis=1), np.nanmin(others, axis=1)
    towers = (row > 1.5 * high) & (row >= np.nansum(others, axis=1) / 2) & (high > 0)
    if towers.mean() >= 0.5 or (towers | (np.abs(row - mean) <= 0.02 * spread)).all():
        return True
    count = np.count_nonzero(~np.isnan(others), axis=1)
    exact = (high, low, np.nanmedian(others, axis=1), count)
    if len(row) > 1 and any((row == figure).all() for figure in exact):
        return True
    # A weighted average lies nearer the middle than any of its parts.
    spread[spread == 0] = 1
    distances = np.nan_to_num(((others - mean[:, None]) / spread[:, None]) ** 2, nan=1).mean(axis=0)
    return len(row) > 3 and bool((((row - mean) / spread) ** 2).mean() < distances.min() / 2)
