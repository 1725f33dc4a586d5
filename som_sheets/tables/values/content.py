"""What a column holds, judged from the kinds of its cells."""

import re
from typing import Literal, NamedTuple

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags
from som_sheets.tables.values.cells import Cells
from som_sheets.tables.values.forms import AMOUNT, BLANK, DATE, FLAG, NUMBER, TIME, WORD, Style

# Ticks are marks in a column that is otherwise empty; checkboxes are TRUE and FALSE.
ContentType = Literal["numbers", "checkboxes", "ticks", "dates", "times", "text"]

FEW_LEVELS = 12
_MOSTLY, _NEARLY_ALL = 0.8, 0.9
_SLIP_SHARE = 0.02  # among a few levels such as 1, 2 and 3
_STRAY_SHARE = 0.25  # of other texts among numbers
_FEW_TEXTS = 3  # distinct ones, which may fill most of a column of numbers: "not measured"
_LEAST_MARKED = 8  # distinct numbers with a mark or an unknown unit, to be more than levels


class Content(NamedTuple):
    type: ContentType
    numeric: Flags  # for each text, whether it is read as a number
    unit: str = ""


def content_of(
    name: str, cells: Cells, wanted: str | None, may_be_ticks: bool, is_outcome: bool = False
) -> Content:
    """`wanted` is "number" or "date" where the user or a saved result has settled that."""
    kinds = np.bincount(cells.kinds, minlength=AMOUNT + 1).tolist()
    filled, numeric = sum(kinds[WORD:]), cells.of_kind(NUMBER) | cells.of_kind(AMOUNT)
    most_ticks = len(cells) - 1 if is_outcome else _MOSTLY * len(cells)  # An outcome must vary.
    if may_be_ticks and 0 < filled <= most_ticks and not kinds[BLANK]:
        is_simple = np.count_nonzero(cells.counts) <= _FEW_TEXTS
        if is_simple and ticked(name, cells).sum() == filled:
            return Content("ticks", numeric)
    if kinds[DATE] + kinds[TIME] > filled / 2 and (wanted or not _are_part_numbers(cells)):
        return Content("times" if kinds[TIME] > kinds[DATE] else "dates", numeric)
    if kinds[FLAG] > _MOSTLY * filled and wanted != "date":
        return Content("checkboxes", numeric)
    if kinds[WORD]:
        numeric |= _numeric_words(cells, numeric, is_settled=wanted == "number")
    if not (wanted or 0 < filled == kinds[NUMBER] or _others_are_slips(cells, numeric)):
        return Content("text", numeric)
    return Content("numbers", numeric, _commonest_unit(cells, numeric))


def _commonest_unit(cells: Cells, among: Flags) -> str:
    texts = cells.texts
    counts = np.bincount(texts.unit_codes, cells.counts * among, len(texts.units)).tolist()
    counts[0] = 0  # those without one
    return max(zip(counts, texts.units, strict=True))[1] if any(counts) else ""


def _numeric_words(cells: Cells, plain: Flags, *, is_settled: bool) -> Flags:
    """Numbers with a mark or an unknown unit, unless they are the column's levels."""
    marked, with_unit = cells.of_style(Style.MARKED), cells.of_style(Style.OTHER_UNIT)
    unit = cells.texts.units.index(_commonest_unit(cells, with_unit))
    with_unit &= cells.texts.unit_codes == unit
    is_shared = with_unit.sum() > _MOSTLY * cells.of_kind(WORD).sum()
    if is_shared and (is_settled or with_unit.sum() >= _LEAST_MARKED):
        marked |= with_unit
    variety = _variety(cells, plain)
    if cells.of_style(Style.OPEN_ENDED).any():  # 1, 2 and 3+, unlike 0.31 and <0.05
        are_levels = variety + marked.sum() <= FEW_LEVELS and not (cells.figures() % 1 > 0).any()
    elif cells.of_style(Style.SCALE_END).any():  # 11 - Sales, 12 - Support
        are_levels = variety < 2
    else:  # 5K, 10K
        are_levels = variety < _FEW_TEXTS and marked.sum() < _LEAST_MARKED
    return marked & (is_settled or not are_levels)


def _variety(cells: Cells, numeric: Flags) -> int:
    return len(np.unique(cells.numbers[~np.isnan(cells.numbers)])) + int(numeric.sum())


def _others_are_slips(cells: Cells, numeric: Flags) -> bool:
    """Or else they are codes or the names of levels, and so are the numbers."""
    numbers = np.count_nonzero(~np.isnan(cells.numbers)) + cells.counts[numeric].sum()
    stray = (cells.counts > 0) & (cells.texts.kinds >= WORD)
    stray &= ~numeric & ~cells.of_style(Style.NO_NUMBER)
    strays = cells.counts[stray].sum() + cells.is_stored_date.sum()
    if not numbers or not strays:
        return bool(numbers)
    codes = cells.of_style(Style.CODE | Style.PADDED).sum()
    if 2 * codes > stray.sum():
        figures = np.abs(cells.figures()[cells.kinds == NUMBER])
        have_one_length = figures.max(initial=0) < 10 * figures.min(initial=np.inf)
        if not (figures % 1).any() and (codes >= _FEW_TEXTS or have_one_length):
            return False
    variety = _variety(cells, numeric)
    if variety <= FEW_LEVELS and strays > max(1, _SLIP_SHARE * numbers):  # 1, 2 and "3 or more"
        return False
    are_few = stray.sum() <= _FEW_TEXTS < variety and numbers >= _STRAY_SHARE * (numbers + strays)
    return bool(are_few or strays <= _STRAY_SHARE * numbers)


def _are_part_numbers(cells: Cells) -> bool:
    """Versions such as 1.2.10 make dates, and so do some numbers such as 10-11-12."""
    dates = cells.of_kind(DATE).sum()
    others = cells.used(cells.of_kind(WORD))[1]
    alike = sum(re.fullmatch(r"\s*\d+([-./]\d\d?){2}\s*", text) is not None for text in others)
    are_versions = cells.of_style(Style.VERSION).sum() == dates
    are_all_text = dates and not cells.is_stored_date.any()
    return bool(are_all_text and (are_versions or dates < _NEARLY_ALL * (dates + alike)))


def ticked(name: str, cells: Cells) -> Flags:
    """Survey tools give each answer a column, and tick it by repeating the answer."""
    header = f" {words.plain(name)}"

    def is_tick(text: str) -> bool:
        text = words.plain(text)
        return text in words.TICK or text in words.YES or header.endswith(f" {text}")

    return np.asarray(cells.where(is_tick) | (cells.numbers == 1))


def real_words(cells: Cells) -> list[str]:
    """Spellings of blank that the other levels show to be meant: NA beside EU, or - beside +."""
    if not cells.of_kind(BLANK).any() or NUMBER in cells.kinds:
        return []
    others = [text.strip() for text in cells.used(cells.of_kind(WORD))[1]]
    are_codes = len(others) > 1 and all(re.fullmatch("[A-Z]{2,5}", text) for text in others)
    if are_codes:  # YES and NO, or SI and NO, are answers in capitals.
        are_codes = 2 * sum(text.lower() in words.ANSWERS for text in others) <= len(others)
    meant = {"NA"} if are_codes else {"-", "--"} if "+" in others else set()
    return sorted(meant.intersection(map(str.strip, cells.used(cells.of_kind(BLANK))[1])))
