"""Whether a column of text is a category, a label or free text."""

import re

import numpy as np

from som_sheets.tables import verdict, words
from som_sheets.tables.cells import spaced
from som_sheets.tables.content import Content
from som_sheets.tables.levels import levels_of, separator_of
from som_sheets.tables.verdict import Verdict
from som_sheets.text import counted

_FEW = 12
_MANY = 50
_CODE = re.compile(r"[A-Za-z]{0,8}[-_ #]?[0-9]{3,12}")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]")  # scripts without spaces


def judge_text(content: Content) -> Verdict:
    cells, name = content.cells, content.name
    filled = int(np.count_nonzero(~content.blank))
    if not filled:
        return verdict.unused("text", verdict.EMPTY)
    counts = _level_counts(content)
    variety, unique = len(counts), len(counts) / filled
    if variety == 1:
        return verdict.unused("category", verdict.CONSTANT)
    sample = spaced(cells.texts, 200)
    if separator := separator_of(sample):
        reason = "Tick-box answers: a cell may hold several."
        return verdict.category(reason)._replace(separator=separator)
    length = np.mean([len(text.split()) + len(_UNSPACED.findall(text)) / 3 for text in sample])
    is_varied = variety > _FEW or unique > 0.5
    if is_varied and (length >= 7 or words.REMARK.within(name)):
        return verdict.unused("text", "It is free text.")
    if unique >= 0.9 or (unique > 0.5 and (filled >= 30 or words.NAME.within(name))):
        if length >= 2.5 and filled < len(cells.codes) / 2:
            return verdict.unused("text", "It is free text.")
        return verdict.label("Nearly every row has its own.")
    is_numbered = any(map(str.isdigit, "".join(sample)))
    is_party = words.CUSTOMER.within(name) or (words.BASKET.within(name) and is_numbered)
    is_key = words.names_a_key(name)
    are_codes = sum(_CODE.fullmatch(text) is not None for text in sample) > 0.9 * len(sample)
    if (variety > 2 * _FEW and (is_key or are_codes)) or (is_key and is_party and variety > 2):
        return verdict.label("It is an id that repeats.")
    covered = np.sort(counts)[-30:].sum() / filled
    if variety > _MANY and (covered < 0.5 or filled / variety < 4):
        if length >= 3:
            return verdict.unused("text", f"It has {variety:,} different descriptions.")
        return verdict.label(f"Its {variety:,} different values are too many for a category.")
    return verdict.category(f"It has {counted(variety, 'level')}.")


def _level_counts(content: Content) -> np.ndarray:
    """Among very many texts, spellings are not merged: that would change no role."""
    cells = content.cells
    _, of_numbers = np.unique(cells.numbers[~np.isnan(cells.numbers)], return_counts=True)
    if len(cells.texts) + len(of_numbers) < 2000:
        codes = levels_of(content).codes
        return np.bincount(codes[codes >= 0])
    of_texts = np.bincount(cells.codes[~content.blank & (cells.codes >= 0)])
    return np.concatenate([of_texts[of_texts > 0], of_numbers])
