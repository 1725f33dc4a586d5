"""A column's distinct texts, each parsed once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.values.dates import date_form
from som_sheets.tables.values.forms import BLANK, EMPTY, ERROR, FLAG, WORD, Form, Kinds, Style
from som_sheets.tables.values.numbers import number_form

T = TypeVar("T")
LONGEST_VALUE = 60  # characters
_BLOCK = 20_000  # texts

# Full-width forms and typographic marks, each to one plain character so that positions hold.
_PLAIN_MARKS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–—\u2010\u2011’\xa0\u202f\u2009\u3000￥", "-----'    ¥"
)
_LEADING_ZERO = re.compile(rb"0(?<![0-9.,]0)")
_TO_SHAPE = bytes.maketrans(b"\xff0123456789", b"09999999999")  # UTF-8 has no byte FF.
# An explanation may follow the code. "#ff0000" and "#1" are ordinary text.
_ERROR = re.compile(r"(?s)#(N/A|ERROR!|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!)( \(.*)?")
_CODE = re.compile(r"(?=.*\d\d\d)[\w./-]*[^\W\d][\w./-]*|\d+([., ]+\d+)+")
_WORD = Form(WORD)
_KNOWN_WORDS = {
    **dict.fromkeys(words.NO_NUMBER, Form(WORD, Style.NO_NUMBER)),
    **dict.fromkeys([*words.BLANK, "…", "n.a.", "k.a.", "n.d."], Form(BLANK)),
    **dict.fromkeys(["true", "false"], Form(FLAG)),
    "": Form(EMPTY),
}


@dataclass(frozen=True, eq=False)
class Texts:
    """Every array has one entry for each text."""

    strings: NDArray[Any]  # as UTF-8, in a fraction of the memory that Python's strings take
    kinds: Kinds
    styles: NDArray[np.int16]
    unit_codes: NDArray[np.int32]  # into `units`
    units: list[str]  # The first is "".
    # A number under a decimal point and a comma, or a packed date and a time in hours; else NaN.
    first: Floats
    second: Floats

    def __len__(self) -> int:
        return len(self.kinds)

    @classmethod
    def parse(cls, strings: list[str]) -> "Texts":
        """In blocks, since parsing copies each text a few times."""
        units = {"": 0}
        starts = range(0, max(len(strings), 1), _BLOCK)
        blocks = [_parsed(strings[at : at + _BLOCK], units) for at in starts]
        kinds, styles, unit_codes, first, second = map(np.concatenate, zip(*blocks, strict=True))
        compact = np.array(strings, np.dtypes.StringDType())
        return cls(compact, kinds, styles, unit_codes, list(units), first, second)

    def take(self, codes: Indices) -> "Texts":
        forms = self.kinds[codes], self.styles[codes], self.unit_codes[codes]
        return Texts(self.strings[codes], *forms, self.units, self.first[codes], self.second[codes])

    def numbers(self, *, prefer_comma: bool) -> Floats:
        """A text that only one decimal mark can read has that mark."""
        preferred, other = (self.second, self.first) if prefer_comma else (self.first, self.second)
        return np.where(np.isnan(preferred), other, preferred)


def distinct(items: Iterable[T]) -> tuple[list[T], Indices]:
    """The distinct items in order of appearance, and each item's place among them."""
    first_seen: dict[T, int] = {}
    firsts = np.fromiter(map(first_seen.setdefault, items, count()), np.intp)
    return list(first_seen), (np.cumsum(firsts == np.arange(len(firsts))) - 1)[firsts]


def _parsed(strings: list[str], units: dict[str, int]) -> tuple[NDArray[Any], ...]:
    """The arrays of `Texts`. New units are added to `units`."""
    bare = list(map(str.strip, strings))
    if max(map(len, bare), default=0) > LONGEST_VALUE:
        bare = [text[:LONGEST_VALUE] + "…" * (len(text) > LONGEST_VALUE) for text in bare]
    joined = "\0".join(bare)
    if joined.count("\0") >= len(bare):
        joined = "\0".join(text.replace("\0", " ") for text in bare)
    if not joined.isascii():
        joined = joined.translate(_PLAIN_MARKS)
    shaped = _LEADING_ZERO.sub(b"\xff", joined.encode()).translate(_TO_SHAPE).decode()
    shapes, shape_codes = distinct(shaped.split("\0") if bare else [])
    forms, form_codes = distinct(map(_form, shapes))
    codes = form_codes[shape_codes]
    kinds, styles = np.array([form[:2] for form in forms], np.int16).reshape(-1, 2)[codes].T
    first, second = _figures(joined, forms, codes)
    has_reader = np.array([form.reader is not None for form in forms], bool)[codes]
    invalid = has_reader & np.isnan(first) & np.isnan(second)  # such as the 30th of February
    kinds[invalid], styles[invalid] = WORD, Style.USUAL
    unit_codes = np.array([units.setdefault(form.unit, len(units)) for form in forms], np.int32)
    return kinds.astype(np.int8), styles, unit_codes[codes], first, second


def _form(shape: str) -> Form:
    if form := _KNOWN_WORDS.get(shape.lower()):
        return form
    may_be_value = "9" in shape or "0" in shape or "-" in shape or shape.startswith("#")
    return _form_with_signs(shape) if may_be_value else _WORD


@lru_cache(maxsize=4096)
def _form_with_signs(shape: str) -> Form:
    if _ERROR.fullmatch(shape):
        return Form(ERROR)
    number = number_form(shape)
    if form := (number if number and number.kind != WORD else date_form(shape) or number):
        return form
    if shape.isdigit():
        return Form(WORD, Style.PADDED)
    return Form(WORD, Style.CODE) if _CODE.fullmatch(shape) else _WORD


def _figures(joined: str, forms: list[Form], codes: Indices) -> Floats:
    figures = np.full((2, len(codes)), np.nan)
    readers, reader_codes = distinct(form.reader for form in forms)
    if not any(readers):
        return figures
    characters = np.frombuffer(f"\0{joined}\0".encode("ascii", "replace"), np.uint8)
    ends = np.flatnonzero(characters == 0)
    digits, starts, lengths = characters - np.uint8(ord("0")), ends[:-1] + 1, np.diff(ends) - 1
    for at, reader in enumerate(readers):
        if reader:
            rows = np.flatnonzero(reader_codes[codes] == at)
            figures[:, rows] = reader(digits[starts[rows, None] + np.arange(lengths[rows].min())])
    return figures
