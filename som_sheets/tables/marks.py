"""Numbers with something beside them: <5, 1.2M, 3.4 p, 80 DR, 5 - Excellent."""

import re
from collections import Counter

import numpy as np

from som_sheets.tables.cells import AMOUNT, NUMBER, WORD, Cells, kind_of, spaced
from som_sheets.tables.numbers import CURRENCY

_NUMBER = rf"([-−]?(?:{CURRENCY})? ?[-−]?[0-9](?:[0-9.,' ]{{0,20}}[0-9])?)"
_FOOTNOTE = r" ?(?:\*{1,3}|[†‡]|\[\w{1,2}\]|\([a-z]\))| [bcdepru]{1,3}"
_SCALE_END = r"([0-9]{1,2}) ?[-–=(] ?[^\W\d]{2}\D*"
_OPEN_ENDED = r"[<>≤≥].*|.*\+"
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (rf"[<>≤≥~≈]=? ?{_NUMBER}( ?%)?", r"\1\2"),
        (rf"{_NUMBER}( ?%)?(?: ?\+|{_FOOTNOTE})", r"\1\2"),
        (rf"{_NUMBER} ?[kK]\+?", r"\1e+3"),
        (rf"{_NUMBER} ?(?:M|mn|Mio\.?|million)\+?", r"\1e+6"),
        (r"([$€£][0-9.,]+)m", r"\1e+6"),
        # 12B is more often a house or a seat.
        (rf"(?![0-9]+ ?B$){_NUMBER} ?(?:B|bn|Mrd\.?|billion)\+?", r"\1e+9"),
        # Credit and debit, on English and on German statements.
        (rf"{_NUMBER}(?: ?C[Rr]|(?<=,\d\d) H)", r"\1"),
        (rf"{_NUMBER}(?: ?D[Rr]|(?<=,\d\d) S)", r"-\1"),
        (rf"(?:{CURRENCY}) *-|- *(?:{CURRENCY})", "0"),  # zero in an accounting format
        (_SCALE_END, r"\1"),
    )
]
_ANY_UNIT = re.compile(rf"{_NUMBER}( [^\W\d][^\d\s]{{0,11}}|[^\W\x00-\x7f]{{1,3}})")


def unmarked(text: str) -> str | None:
    bare = text.strip()
    for pattern, plain in _REWRITES if len(bare) < 50 else ():
        if match := pattern.fullmatch(bare):
            return match.expand(plain)
    return None


def without_marks(cells: Cells, *, are_numbers: bool) -> Cells:
    """The cells with plain numbers for the marked ones, or else the same object."""
    codes = np.flatnonzero(cells.text_kinds == WORD).tolist()
    words = [cells.texts[code] for code in codes]
    sample = spaced(words, 40)
    units = Counter(match[2] for word in sample if (match := _ANY_UNIT.fullmatch(word.strip())))
    unit = next((unit for unit, count in units.items() if count > 0.8 * len(sample)), None)
    has_unit = unit is not None and (are_numbers or len(words) >= 8)
    if not has_unit and not any(map(unmarked, sample)):
        return cells
    texts, kinds = list(cells.texts), cells.text_kinds.copy()
    for code, word in zip(codes, words, strict=True):
        plain = unmarked(word) or (word.strip().removesuffix(unit or "") if has_unit else word)
        if (kind := kind_of(plain)) in (NUMBER, AMOUNT):
            texts[code], kinds[code] = plain, kind
    marked = [cells.texts[code].strip() for code in np.flatnonzero(kinds != cells.text_kinds)]
    if are_numbers or not _are_levels(marked, cells):
        return Cells(cells.numbers, cells.codes, texts, kinds)
    return cells


def _are_levels(marked: list[str], cells: Cells) -> bool:
    """Bands such as <50K and >50K or 1, 2 and 3+, and codes such as 12 - Sales, are categories."""
    plain = len(np.unique(cells.numbers[~np.isnan(cells.numbers)][:5000]))
    plain += int(np.count_nonzero(cells.text_kinds == NUMBER))
    if any(re.fullmatch(_OPEN_ENDED, text) for text in marked[:50]):
        return plain + len(marked) <= 12
    if any(re.fullmatch(_SCALE_END, text) for text in marked[:50]):
        return plain < 2
    return plain < 3 and len(marked) < 8
