"""What a column holds, judged from the kinds of its cells."""

import re
from typing import Literal, NamedTuple

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import (
    AMOUNT,
    BLANK,
    DATE,
    FLAG,
    MARKED,
    NUMBER,
    OPEN_ORDER,
    TIME,
    WORD,
    Style,
)

# Ticks are marks in a column that is otherwise empty; checkboxes are TRUE and FALSE.
ContentType = Literal["numbers", "checkboxes", "ticks", "dates", "times", "text"]

FEW_LEVELS = 12
_MOSTLY = 0.8
_NEARLY_ALL = 0.9
_SLIP_SHARE = 0.02  # among a few levels such as 1, 2 and 3
_STRAY_SHARE = 0.25  # of other texts among numbers
_FEW_STRAYS = 3  # distinct texts, which may fill most of a column of numbers: "not measured"
_LEAST_MARKED = 8  # distinct numbers with a mark or an unknown unit, to be more than levels


class Content(NamedTuple):
    type: ContentType
    numeric: Flags  # for each text, whether it is read as a number
    unit: str = ""


def content_of(name: str, cells: Cells, wanted: str | None, may_be_ticks: bool) -> Content:
    """`wanted` is "number" or "date" where the user or a saved result has settled that."""
    numeric = _numeric_texts(cells, is_settled=wanted == "number")
    counts = np.bincount(cells.kinds, minlength=AMOUNT + 1)
    filled = counts[WORD:].sum()
    numbers = np.count_nonzero(~np.isnan(cells.numbers)) + cells.counts[numeric].sum()
    if may_be_ticks and 0 < filled <= _MOSTLY * len(cells) and _only_ticks(name, cells, filled):
        return Content("ticks", numeric)
    if counts[DATE] + counts[TIME] > filled / 2 and (wanted or not _are_part_numbers(cells)):
        return Content("times" if counts[TIME] > counts[DATE] else "dates", numeric)
    if counts[FLAG] > _MOSTLY * filled and wanted != "date":
        return Content("checkboxes", numeric)
    if not wanted and not (numbers and _others_are_slips(cells, numeric, numbers)):
        return Content("text", numeric)
    units = np.bincount(cells.texts.unit_codes, cells.counts * numeric, len(cells.texts.units))
    units[0] = 0
    unit = max(zip(units.tolist(), cells.texts.units, strict=True))[1] if units.any() else ""
    return Content("numbers", numeric, unit)


def _numeric_texts(cells: Cells, *, is_settled: bool) -> Flags:
    """Plain numbers, and marked ones such as <5 or 1.2M unless they are the column's levels."""
    texts, used = cells.texts, cells.counts > 0
    plain: Flags = used & ((texts.kinds == NUMBER) | (texts.kinds == AMOUNT))
    is_word = used & (texts.kinds == WORD)
    if not is_word.any():
        return plain
    marked: Flags = is_word & np.isin(texts.styles, MARKED)
    if (other := is_word & (texts.styles == Style.OTHER_UNIT)).any():
        other &= texts.unit_codes == np.bincount(texts.unit_codes[other]).argmax()
        if other.sum() > _MOSTLY * is_word.sum() and (is_settled or other.sum() >= _LEAST_MARKED):
            plain |= other
    if (exponents := is_word & (texts.styles == Style.BARE_EXPONENT)).any():
        plain |= exponents & any("e" in each.lower() for each in cells.used(plain)[1])
    if not marked.any() or is_settled:
        return plain | marked
    variety, styles = _variety(cells, plain), texts.styles[marked]
    if Style.OPEN_ENDED in styles:  # 1, 2 and 3+
        are_levels = variety + marked.sum() <= FEW_LEVELS
    elif Style.SCALE_END in styles:  # 11 - Sales, 12 - Support
        are_levels = variety < 2
    else:  # 5K, 10K
        are_levels = variety < 3 and marked.sum() < _LEAST_MARKED
    return plain if are_levels else plain | marked


def _variety(cells: Cells, numeric: Flags) -> int:
    return len(np.unique(cells.numbers[~np.isnan(cells.numbers)])) + int(numeric.sum())


def _others_are_slips(cells: Cells, numeric: Flags, numbers: int) -> bool:
    """Or else they are codes or the names of levels, and so are the numbers."""
    texts = cells.texts
    stray = (
        (cells.counts > 0) & (texts.kinds >= WORD) & ~numeric & (texts.styles != Style.NO_NUMBER)
    )
    strays = cells.counts[stray].sum() + cells.is_stored_date.sum()
    if not strays:
        return True
    codes = stray & np.isin(texts.styles, (Style.CODE, Style.PADDED))
    if 2 * codes.sum() > stray.sum():
        figures = cells.figures()[~np.isnan(cells.figures())]
        lengths = np.log10(np.abs(figures) + 0.5) // 1 + 1
        are_alike = np.isin(lengths, np.strings.str_len(texts.strings[codes][:2])).sum()
        are_ids = not (figures % 1).any() and (codes.sum() > 2 or 2 * are_alike > len(figures))
        if are_ids or cells.counts[codes].sum() > _STRAY_SHARE * numbers:
            return False
    variety = _variety(cells, numeric)
    if variety <= FEW_LEVELS and strays > max(1, _SLIP_SHARE * numbers):  # 1, 2 and "3 or more"
        return False
    are_few = stray.sum() <= _FEW_STRAYS < variety and strays <= 3 * numbers
    return bool(are_few or strays <= _STRAY_SHARE * numbers)


def _are_part_numbers(cells: Cells) -> bool:
    """Versions such as 1.2.10 make dates, and so do some numbers such as 10-11-12."""
    texts, used = cells.texts, cells.counts > 0
    dates = used & (texts.kinds == DATE)
    is_short = np.isin(texts.styles[dates], OPEN_ORDER) & (texts.first[dates] % 10_000 < 100)
    if cells.is_stored_date.any() or not dates.any() or not is_short.all():
        return False
    others = cells.used(texts.kinds == WORD)[1]
    alike = sum(re.fullmatch(r"[-\d./]+", text.strip()) is not None for text in others)
    are_versions = (texts.styles[dates] == Style.VERSION).all()
    return bool(are_versions or dates.sum() < _NEARLY_ALL * (dates.sum() + alike))


def ticked(name: str, cells: Cells) -> Flags:
    """Survey tools give each answer a column, and tick it by repeating the answer."""
    header = f" {words.plain(name)}"

    def is_tick(text: str) -> bool:
        text = words.plain(text)
        return text in words.TICK or text in words.YES or header.endswith(f" {text}")

    return np.asarray(cells.where(is_tick) | (cells.numbers == 1))


def _only_ticks(name: str, cells: Cells, filled: int) -> bool:
    is_simple = np.count_nonzero(cells.counts) <= _FEW_STRAYS and BLANK not in cells.kinds
    return bool(is_simple and ticked(name, cells).sum() == filled)


def real_words(cells: Cells) -> list[str]:
    """Spellings of blank that the other levels show to be meant: NA beside EU, or - beside +."""
    if BLANK not in cells.kinds or NUMBER in cells.kinds:
        return []
    others = [text.strip() for text in cells.used(cells.texts.kinds == WORD)[1]]
    are_codes = len(others) > 1 and all(re.fullmatch("[A-Z]{2,5}", text) for text in others)
    if are_codes:  # YES and NO, or SI and NO, are answers in capitals.
        are_codes = 2 * sum(text.lower() in words.ANSWERS for text in others) <= len(others)
    meant = {"NA"} if are_codes else {"-", "--"} if "+" in others else set()
    return sorted(meant.intersection(map(str.strip, cells.used(cells.texts.kinds == BLANK)[1])))
