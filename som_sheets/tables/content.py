"""What a column's cells mean: numbers, dates or text, and which of them are blank."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Literal

import numpy as np

from sheets_adapter import column_name
from som_sheets.errors import RefusalError
from som_sheets.tables import dates, words
from som_sheets.tables.cells import (
    AMOUNT,
    BLANK,
    DATE,
    ERROR,
    FLAG,
    NO_NUMBER,
    NUMBER,
    TIME,
    WORD,
    Cells,
    spaced,
)
from som_sheets.tables.marks import without_marks
from som_sheets.tables.model import Flags, Floats, Indices
from som_sheets.tables.numbers import LARGEST, TextNumbers
from som_sheets.tables.options import DateOrder, DecimalMark
from som_sheets.tables.words import fold

_TICKS = {*"x✓✔☑✅○y1", "yes", "true", "ja", "oui", "si", "sí", "да"}
_RECENT = 32_874, 51_136  # the serials of 1990 and 2040
_CODE = re.compile(r"\s*(?=.*\d\d\d)(?:0\d+|[\w./-]*[^\W\d][\w./-]*)\s*")


@dataclass(eq=False)
class Content:
    name: str
    place: int  # the column on the tab
    cells: Cells
    rows: Indices  # the sheet's own numbers
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    real_words: list[str] = field(default_factory=list)
    blank_codes: list[float] = field(default_factory=list)
    kind: Literal["number", "date", "text"] = "text"
    form: Literal["plain", "ticks", "hours"] = "plain"
    blank_is_no: bool = False
    values: Floats = field(default_factory=lambda: np.empty(0))  # unless the kind is text
    affix: str = ""
    doubt: RefusalError | None = None  # stands only if the values are used
    marked: Flags | None = None  # the cells that were numbers only without their marks
    may_be_dates: bool = False  # numbers in the range of recent serials
    swapped: int = 0  # dates whose day and month the spreadsheet had exchanged

    @property
    def letter(self) -> str:
        return column_name(self.place)

    @property
    def is_unnamed(self) -> bool:
        return self.name == f"Column {self.letter}"

    def first_cell(self, chosen: Flags) -> str:
        return f"{self.letter}{self.rows[chosen.argmax()]}"

    @cached_property
    def blank(self) -> Flags:
        """Empty cells, errors and the spellings of blank."""
        cells = self.cells
        spelt = np.isin(cells.text_kinds, (BLANK, ERROR))
        for code in np.flatnonzero(spelt) if self.real_words else ():
            spelt[code] = cells.texts[code].strip() not in self.real_words
        return np.asarray(cells.spread(spelt, True) & np.isnan(cells.numbers))

    @cached_property
    def keys(self) -> Indices:
        """A number for each distinct id, in order of appearance; -1 for a blank.

        17850, "17850" and "17850.0" are one id, and so are "c7" and "C7 ". "007" is not 7.
        """
        cells = self.cells
        known = ~np.isnan(cells.numbers)
        distinct, inverse = np.unique(cells.numbers[known], return_inverse=True)
        keys = np.full(len(known), -1, np.intp)
        keys[known] = inverse
        if (~self.blank & ~known).any():
            places = {f"{number:.16g}": at for at, number in enumerate(distinct.tolist())}
            folded = (fold(text).removesuffix(".0") for text in cells.texts)
            of_texts = np.array([places.setdefault(text, len(places)) for text in folded])
            keys = np.where(known | self.blank, keys, cells.spread(of_texts, -1))
        used, firsts = np.unique(keys[keys >= 0], return_index=True)
        order = np.full(keys.max(initial=0) + 2, -1, np.intp)
        order[used[np.argsort(firsts)]] = np.arange(len(used))
        return order[keys]

    def unreadable(self) -> Flags:
        """Cells that hold something else where a number or a date belongs."""
        lost = np.isnan(self.values) & ~self.blank
        for code in np.unique(self.cells.codes[lost & (self.cells.codes >= 0)])[:20]:
            if self.cells.texts[code].strip().lower() in NO_NUMBER:
                lost &= self.cells.codes != code
        return np.asarray(lost)

    def coded_blank(self) -> Flags:
        return np.isin(self.values, self.blank_codes)

    def known_values(self) -> Floats:
        """The values, with NaN for the codes that stand for a blank."""
        return (
            np.where(self.coded_blank(), np.nan, self.values) if self.blank_codes else self.values
        )


def interpret(content: Content, serials: Floats | None, wanted: str | None, is_new: bool) -> None:
    """Set the kind and the values. `wanted` is "number" or "date" where the kind is settled."""
    cells = without_marks(content.cells, are_numbers=wanted == "number")
    typed = np.zeros(len(cells.codes), bool)
    if serials is not None:
        typed = ~np.isnan(serials) & (cells.codes >= 0)
    counts = np.bincount(cells.codes[~typed] + 1, minlength=len(cells.texts) + 1)[1:]
    tally = np.bincount(cells.text_kinds, counts, minlength=AMOUNT + 1)
    numbers = np.count_nonzero(~np.isnan(cells.numbers)) + tally[NUMBER] + tally[AMOUNT]
    moments = typed.sum() + tally[DATE] + tally[TIME]
    filled = numbers + moments + tally[WORD] + tally[FLAG]
    if content.blank_is_no or (is_new and wanted != "date" and _only_ticks(content, filled)):
        _read_ticks(content)
    elif moments > filled / 2:
        _read_dates(content, np.where(typed, np.nan if serials is None else serials, np.nan))
    elif tally[FLAG] > 0.8 * filled and wanted != "date":
        truths = np.array([text.strip().lower() == "true" for text in cells.texts], float)
        truths[cells.text_kinds != FLAG] = np.nan
        content.kind, content.form = "number", "ticks"
        content.values = np.fmax(cells.spread(truths, np.nan), cells.numbers)
    elif wanted or (numbers and _mostly_numbers(cells, counts, numbers)):
        _read_numbers(content, cells, typed, wanted)
    if content.kind == "date":
        content.values = dates.without_placeholders(content.values)
    if not wanted or not filled:
        return
    # A user may choose to take dates for numbers.
    mistaken = content.kind != wanted and (wanted == "date" or not is_new)
    lost = ~content.blank if mistaken else content.unreadable()
    if lost.sum() > 0.75 * filled:
        raise RefusalError(
            f"not_a_{wanted}",
            f"Column {content.letter} must hold {wanted}s, but has something else, as in "
            f"{content.first_cell(lost)}. Correct it, or give it another role.",
        )


def _mostly_numbers(cells: Cells, counts: Indices, numbers: float) -> bool:
    """Whether the other texts are slips among numbers, not codes or the names of levels."""
    is_word = (cells.text_kinds >= WORD) & ~np.isin(cells.text_kinds, (NUMBER, AMOUNT))
    texts = list(compress(cells.texts, is_word.tolist()))
    if len(texts) < 100:
        is_word[is_word] = [text.strip().lower() not in NO_NUMBER for text in texts]
        texts = list(compress(cells.texts, is_word.tolist()))
    strays = counts[is_word].sum()
    if not strays:
        return True
    known = cells.numbers[~np.isnan(cells.numbers)]
    variety = len(np.unique(known[:5000])) + len(cells.texts) - len(texts)
    sample = spaced(texts, 50)
    codes = [word.strip() for word in sample if len(word) < 40 and _CODE.fullmatch(word)]
    if 2 * len(codes) > len(sample) and (known % 1 == 0).all():
        size = np.median(np.log10(np.abs(known) + 0.5) // 1 + 1) if len(known) else 0
        if len(codes) > 2 or not size or size == len(codes[0]):
            return False
    if variety <= 12 and strays > max(1, 0.02 * numbers):  # 1, 2, 3 and "4 or more"
        return False
    return bool(strays <= numbers / 4 or (len(texts) <= 3 < variety and strays <= 3 * numbers))


def _read_numbers(content: Content, cells: Cells, typed_dates: Flags, wanted: str | None) -> None:
    if cells is not content.cells:
        content.marked = cells.where(cells.text_kinds != content.cells.text_kinds) & ~typed_dates
    texts = TextNumbers(cells.texts)
    if mark := texts.proven_mark():
        content.decimal_mark = mark
    elif texts.doubtful.any() and not content.decimal_mark:
        content.decimal_mark = texts.likely_mark(cells.numbers[~np.isnan(cells.numbers)])
        if not content.decimal_mark:
            content.doubt = RefusalError(
                "unclear_number",
                f"The number in {content.first_cell(cells.where(texts.doubtful))} is stored as "
                "text, and its mark could part decimals or thousands. Set the decimal mark to "
                "point or comma, or store the column as numbers.",
            )
    from_text = cells.spread(texts.values(content.decimal_mark), np.nan)
    content.values = np.where((cells.codes >= 0) & ~typed_dates, from_text, cells.numbers)
    content.values[np.abs(content.values) > LARGEST] = np.nan
    content.kind, content.affix = "number", texts.affix
    if wanted != "number":
        _numbers_as_dates(content, wanted == "date")


def _numbers_as_dates(content: Content, must: bool) -> None:
    """Dates that have lost their format, or that a program wrote as numbers."""
    values = content.values
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    is_recent = _RECENT[0] < low <= high < _RECENT[1]
    is_unix = any(1e9 * unit < low < high < 2e9 * unit for unit in (1, 1000))
    is_free = not content.affix and not words.names_a_measure(content.name)
    # A header such as Created is weaker evidence than Date, so the values must be recent.
    is_event = is_free and words.EVENT.ends(content.name) and (is_recent or is_unix)
    named = must or is_event or words.DATE.within(content.name)
    if (named or high - low > 60) and (days := dates.from_digits(values)) is not None:
        content.kind, content.values = "date", days
    elif named and 3e8 < low <= high < 4e12:  # seconds or milliseconds since 1970
        per_day = 86_400 * (1000 if low > 1e11 else 1)
        content.kind, content.values = "date", values / per_day + dates.UNIX_EPOCH
    elif (must and not (low < -1e5 or high > 1e6)) or (named and 10_000 < low <= high < 75_000):
        content.kind = "date"
    elif must:
        content.values = np.full_like(values, np.nan)
    elif is_recent and is_free and len(distinct := np.unique(values[values > 0])) > 4:
        content.may_be_dates = bool((distinct % 1 == 0).all() and (distinct % 10).any())


def _read_dates(content: Content, typed: Floats) -> None:
    cells = content.cells
    # A merged cell has lent its text to the cells below it, but not its serial.
    by_text, has_serial = np.full(len(cells.texts), np.nan), ~np.isnan(typed)
    by_text[cells.codes[has_serial]] = typed[has_serial]
    typed = np.where(has_serial, typed, cells.spread(by_text, np.nan))
    as_text = np.flatnonzero(np.isnan(typed) & (cells.codes >= 0) & ~content.blank)
    rest = cells.take(as_text)
    kinds = cells.spread(cells.text_kinds, 0)
    if np.count_nonzero(kinds == TIME) > np.count_nonzero(kinds > BLANK) / 2:
        content.kind, content.form, content.values = "number", "hours", typed * 24
        content.values[as_text] = rest.spread(dates.all_hours(rest.texts), np.nan)
        return
    content.kind = "date"
    content.values = np.where(
        (cells.numbers > 10_000) & (cells.numbers < 75_000), cells.numbers, typed
    )
    content.values[np.abs(content.values) > 1e6] = np.nan
    if not len(as_text):
        return
    texts = dates.TextDates(rest.texts)
    is_settled = content.date_order == "year_first" and texts.fit_year_first()
    if not content.date_order and dates.may_start_with_year(rest.texts):
        content.doubt = RefusalError(
            "unclear_date",
            f"The date in {content.letter}{content.rows[as_text[0]]} is stored as text, and could "
            "begin with its year. Set the date order to year_first, day_first or month_first.",
        )
    elif not is_settled and (proven := texts.proven_order()):
        content.date_order = proven
        _mend_swapped(content, typed)
    elif not is_settled and texts.doubtful.any() and content.date_order in (None, "year_first"):
        content.date_order = dates.TextDates(spaced(cells.texts, 300)).proven_order()
        if not content.date_order:
            cell = f"{content.letter}{content.rows[as_text[rest.where(texts.doubtful).argmax()]]}"
            content.doubt = RefusalError(
                "unclear_date",
                f"The date in {cell} is stored as text, and could have the day or the month "
                "first. Set the date order to day_first or month_first, or leave the column out.",
            )
    content.values[as_text] = rest.spread(texts.values(content.date_order), np.nan)


def _mend_swapped(content: Content, typed: Floats) -> None:
    """A spreadsheet of the other date order takes in days up to 12, the wrong way round.

    It leaves later days as text, and shows the others as they were written.
    """
    rows = np.flatnonzero(~np.isnan(typed))
    if len(rows) < 3 or (dates.calendar(typed[rows])["day"] > 12).any():
        return
    shown = content.cells.take(rows)
    meant = shown.spread(dates.TextDates(shown.texts).values(content.date_order), np.nan)
    swapped = np.abs(meant - typed[rows]) >= 1
    content.values[rows[swapped]], content.swapped = meant[swapped], int(swapped.sum())


def _only_ticks(content: Content, filled: float) -> bool:
    cells = content.cells
    if not 0 < filled <= 0.8 * len(cells.codes) or len(cells.texts) > 3:
        return False
    is_one = (cells.numbers == 1) | np.isnan(cells.numbers)
    return bool(is_one.all()) and all(_are_ticks(content))


def _are_ticks(content: Content) -> list[bool]:
    """Survey tools give each answer a column, and tick it by repeating the answer."""
    name = fold(content.name)
    texts = map(fold, content.cells.texts)
    return [text in _TICKS or text == name or name.endswith(f" {text}") for text in texts]


def _read_ticks(content: Content) -> None:
    cells = content.cells
    ticked = cells.where(_are_ticks(content))
    content.kind, content.form, content.blank_is_no = "number", "ticks", True
    content.values = (ticked | (cells.numbers == 1)).astype(float)


def real_words(cells: Cells) -> list[str]:
    """Spellings of blank that the other levels show to be meant: NA beside EU, or - beside +."""
    if BLANK not in cells.text_kinds or not np.isnan(cells.numbers).all():
        return []
    others = [text.strip() for text in compress(cells.texts[:300], cells.text_kinds == WORD)]
    are_codes = len(others) > 1 and all(re.fullmatch("[A-Z]{2,5}", text) for text in others)
    are_codes &= not {"YES", "MALE", "LOW"} & set(others)
    meant = {"NA"} if are_codes else {"-", "--"} if "+" in others else set()
    return sorted(meant.intersection(map(str.strip, cells.texts)))
