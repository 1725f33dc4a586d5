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
_BLOCK = 20_000  # texts that are searched at once, which bounds the memory
_STEMS = [word for word in _WORDS if not any(other in word for other in _WORDS - {word})]
_LONGEST_NAME, _MOST_WORDS = 80, 5
_ROUNDING = 0.002  # Published figures are rounded, each on its own.
_MOST_COLUMNS = 0.6  # the share that must agree, where each might by chance
_MANY_TERMS = 5  # of one sign, whose sum no figure equals by chance
_SURE_SHARE, _SURE_COLUMNS = 0.3, 3  # with such sums: for any row, and for one named as a total
_MANY_SUSPECTS, _CHANCE_SHARE = 8, 0.3  # If fewer of so many add up, they do by chance.
_TOP_ROWS, _BOTTOM_ROWS, _LONGEST_BLOCK = 2, 6, 1000
_TOWERS = 1.5  # times the largest value, for a total that is out of date
_NEAR_MEAN = 0.02  # standard deviations


def named_like_totals(columns: Sequence[Cells]) -> Indices:
    """For each row 0, or else a number that is the same for rows of the same name."""
    names = np.zeros(len(columns[0]), np.intp)
    for cells in columns:
        strings = cells.texts.strings
        may_be_name = cells.of_kind(WORD) & (np.strings.str_len(strings) <= _LONGEST_NAME)
        starts = range(0, len(strings), _BLOCK)
        blocks = (strings[at : at + _BLOCK][may_be_name[at : at + _BLOCK]] for at in starts)
        if stems := "|".join({stem for block in blocks for stem in _stems_in(block.tolist())}):
            named = cells.where(partial(_is_name, re.compile(stems, re.IGNORECASE)), may_be_name)
            if 2 * named.sum() <= len(named):  # Otherwise it describes the table.
                names[named] = names.max() + 1 + cells.codes[named]
    return names


def _stems_in(texts: list[str]) -> list[str]:
    # Most of a long column of ids is digits, which need no searching.
    letters = " ".join(texts).encode().translate(None, b"0123456789").decode().lower()
    return [stem for stem in _STEMS if stem in letters]


def _is_name(stems: re.Pattern[str], text: str) -> bool:
    is_short = stems.search(text) is not None and len(tokens(text)) <= _MOST_WORDS
    return is_short and (TOTAL.within(text) or AVERAGE.within(text) or EXTREME.whole(text))


def find_totals(figures: Floats, names: Indices, unnamed: Flags) -> Flags:
    """`figures` is (n_columns, n_rows). `unnamed` rows lack a label where most rows have one."""
    named, found = names > 0, np.zeros(len(names), bool)
    if not len(figures) or len(names) <= 2:
        return found
    suspects, parts = np.flatnonzero(named | unnamed), np.where(np.isnan(figures), 0, figures)
    if len(suspects):
        found[suspects] = _are_subtotals(figures, parts, suspects, named)
        is_usual_name = np.bincount(names, found) > np.bincount(names) / 2
        found |= named & is_usual_name[names]
    if not found.any():
        found[_subtotal_chain(parts)] = True
    at_edge = np.unique(np.r_[:_TOP_ROWS, -_BOTTOM_ROWS:0] % len(names))
    summaries = at_edge[named[at_edge] & ~found[at_edge]]
    parts[:, found] = parts[:, summaries] = 0
    rows = np.union1d(suspects, [0, len(names) - 1])
    sums = parts.sum(axis=1, keepdims=True) - parts[:, rows]
    terms = np.count_nonzero(parts, axis=1, keepdims=True) - (parts[:, rows] != 0)
    found[rows] |= _agree(figures, rows, named, sums, terms * (terms > 2))
    for row in summaries[~found[summaries]]:
        others = np.delete(figures, np.r_[summaries, np.flatnonzero(found)], axis=1)
        found[row] = _is_summary(figures[:, row], others)
    return found


def _agree(figures: Floats, rows: Indices, named: Flags, sums: Floats, terms: Indices) -> Flags:
    """Whether each row's figures equal its sums, in more columns than chance would explain."""
    stated = np.count_nonzero(~np.isnan(figures[:, rows]), axis=0)
    equal = _near(figures[:, rows], sums) & (terms > 1)
    is_unlikely = (terms >= _MANY_TERMS) & (np.fmin.reduce(figures, axis=1, keepdims=True) >= 0)
    sure = np.count_nonzero(equal & (is_unlikely | named[rows]), axis=0)
    needed = np.clip(_SURE_SHARE * stated, 1, np.where(named[rows], _SURE_COLUMNS, np.inf))
    most_agree = equal.sum(axis=0) >= np.maximum(2, _MOST_COLUMNS * stated)
    return np.asarray(most_agree | (sure >= needed))


def _near(stated: Floats, sums: Floats) -> Flags:
    return np.asarray(np.abs(stated - sums) < _ROUNDING * np.abs(sums))


def _are_subtotals(figures: Floats, parts: Floats, rows: Indices, named: Flags) -> Flags:
    """Whether each is the sum of the block up to the suspect above it, or down to that below."""
    parts, starts = parts.copy(), np.r_[0, rows]
    parts[:, rows] = 0
    sums, terms = (np.add.reduceat(each, starts, axis=1) for each in (parts, parts != 0))
    found = _agree(figures, rows, named, sums[:, :-1], terms[:, :-1])
    found |= _agree(figures, rows, named, sums[:, 1:], terms[:, 1:])
    return found & (len(rows) <= _MANY_SUSPECTS or found.mean() >= _CHANCE_SHARE)


def _subtotal_chain(parts: Floats) -> list[int]:
    """Whatever their names: rows that cut the whole table into blocks, each their sum."""
    chain = [-1]
    while (start := chain[-1] + 1) < parts.shape[1] - 2:
        block = parts[:, start : start + _LONGEST_BLOCK]
        equal = np.count_nonzero(_near(block[:, 2:], block.cumsum(axis=1)[:, 1:-1]), axis=0)
        if not (closes := equal >= max(2, _MOST_COLUMNS * len(parts))).any():
            return []
        chain.append(start + int(closes.argmax()) + 2)
    return chain[1:] if len(chain) > 2 else []


def _is_summary(row: Floats, others: Floats) -> bool:
    """For a row that is named so: an average or the like, or a total that is out of date."""
    if not np.nan_to_num(row).any():  # formulas that were saved without their results
        return True
    count = np.count_nonzero(~np.isnan(others), axis=1)
    if not (usable := ~np.isnan(row) & (count > 1)).any():
        return False
    row, others, count = row[usable], others[usable], count[usable]
    mean, spread = np.nanmean(others, axis=1), np.nanstd(others, axis=1)
    low, median, high = np.nanquantile(others, [0, 0.5, 1], axis=1)
    towers = (row > _TOWERS * high) & (row >= mean * count / 2) & (high > 0)
    is_mean = (towers | (np.abs(row - mean) <= _NEAR_MEAN * spread)).all()
    is_exact = len(row) > 1 and any(np.allclose(row, each) for each in (low, median, high, count))
    # A weighted average lies nearer the middle than any of its parts.
    scores = (np.column_stack([row, others]).T - mean) / np.where(spread, spread, 1)
    own, *distances = np.nan_to_num(scores**2, nan=1).mean(axis=1)
    is_central = len(row) > _SURE_COLUMNS and own < min(distances) / 2
    return bool(towers.mean() >= 0.5 or is_mean or is_exact or is_central)
