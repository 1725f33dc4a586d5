"""One column's cells as arrays. Work on text is done once for each distinct text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sheets_adapter import Value
from sheets_adapter.values import Stored, is_error
from som_sheets.tables import dates
from som_sheets.tables.model import Flags, Floats, Indices
from som_sheets.tables.numbers import written
from som_sheets.text import number_text

# What a cell looks like. A WORD is any other text; an AMOUNT is a number with a unit.
EMPTY, BLANK, ERROR, WORD, NUMBER, FLAG, DATE, TIME, AMOUNT = range(9)
Kinds = NDArray[np.int8]

_BLANKS = (
    "na|n/a|n.a.|n.a|nan|<na>|nat|null|(null)|\\n|(blank)|(empty)|missing|#na|"
    "-|--|---|–|—|.|..|...|…|?|??|:|k.a.|n.d.|n/d|s/d|н/д"
)
# These are answers in a category, and blanks among numbers.
_NO_NUMBER = (
    "none|nil|unknown|absent|pending|tbd|tbc|no data|not available|not applicable|x|*|**|***|/|"
    "inf|-inf|+inf|infinity|-infinity"
)
BLANKS, NO_NUMBER = frozenset(_BLANKS.split("|")), frozenset(_NO_NUMBER.split("|"))
_EDGE_TEXTS = 150


@dataclass(eq=False)
class Cells:
    numbers: Floats  # NaN where the cell holds no number
    codes: Indices  # into `texts`, or -1
    texts: list[str]  # in order of appearance; a checkbox reads TRUE or FALSE
    text_kinds: Kinds

    @classmethod
    def of(cls, stored: list[Stored], length: int) -> "Cells":
        numbers, codes = np.full(length, np.nan), np.full(length, -1, np.intp)
        cells = np.fromiter(stored, object, len(stored))
        types = np.fromiter(map(type, stored), object, len(stored))
        is_text, is_flag = (np.equal(types, np.array(kind, object)) for kind in (str, bool))
        cells[is_flag] = np.where(cells[is_flag].astype(bool), "TRUE", "FALSE")
        is_text |= is_flag
        numbers[: len(stored)][~is_text] = cells[~is_text]
        words = cells[is_text].tolist()
        first_seen: dict[str, int] = {}
        firsts = np.fromiter(map(first_seen.setdefault, words, count()), np.intp, len(words))
        texts = list(first_seen)
        kinds = _kinds(texts)
        code_of_first = np.empty(len(words), np.intp)
        code_of_first[firsts == np.arange(len(words))] = np.where(
            kinds == EMPTY, -1, np.arange(len(texts))
        )
        codes[: len(stored)][is_text] = code_of_first[firsts]
        return cls(numbers, codes, texts, kinds)

    def spread(self, per_text: NDArray[Any], otherwise: object) -> NDArray[Any]:
        """For each cell, its text's entry."""
        return np.append(per_text, np.array(otherwise, per_text.dtype))[self.codes]

    def kinds(self) -> Kinds:
        kinds = self.spread(self.text_kinds, EMPTY)
        kinds[~np.isnan(self.numbers)] = NUMBER
        return kinds

    def counts(self) -> Indices:
        """How many cells hold each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def take(self, rows: Indices) -> "Cells":
        """Those rows, with only the texts that they use."""
        codes = self.codes[rows]
        used = np.zeros(len(self.texts) + 1, bool)
        used[codes] = True
        used = used[:-1]
        renumbered = np.append(np.cumsum(used) - 1, -1)[codes]
        texts = list(compress(self.texts, used.tolist()))
        return Cells(self.numbers[rows], renumbered, texts, self.text_kinds[used])

    def copy_in(self, source: "Cells", top: int, end: int) -> None:
        """Fill the rows with the value that the source has in the first of them."""
        code = int(source.codes[top])
        if code >= 0 and source is not self:
            self.texts.append(source.texts[code])
            self.text_kinds = np.append(self.text_kinds, source.text_kinds[code])
            code = len(self.texts) - 1
        self.numbers[top:end], self.codes[top:end] = source.numbers[top], code

    def text(self, row: int) -> str:
        if self.codes[row] >= 0:
            return self.texts[int(self.codes[row])]
        return "" if math.isnan(self.numbers[row]) else number_text(self.numbers[row])

    def where(self, chosen: Sequence[bool] | Flags) -> Flags:
        """The cells whose text is chosen."""
        return self.spread(np.asarray(chosen, bool), False)

    def originals(self) -> list[Value]:
        cells = self.spread(np.fromiter(self.texts, object, len(self.texts)), "")
        whole = (self.numbers == np.floor(self.numbers)) & (np.abs(self.numbers) < 2**53)
        other = ~whole & ~np.isnan(self.numbers)
        cells[whole], cells[other] = self.numbers[whole].astype(np.int64), self.numbers[other]
        originals: list[Value] = cells.tolist()
        return originals


def kind_of(text: str) -> int:
    bare = text.strip().lower()
    if not bare:
        return EMPTY
    if bare in BLANKS:
        return BLANK
    if bare in ("true", "false"):
        return FLAG
    if is_error(text):
        return ERROR
    if len(bare) > 50 or not any(map(str.isdigit, bare)):
        return WORD
    if number := written(text):
        return AMOUNT if number.has_unit else NUMBER
    if not all(map(math.isnan, dates.serials(text))):
        return DATE
    return WORD if math.isnan(dates.hours(text)) else TIME


def _kinds(texts: list[str]) -> Kinds:
    """Very many texts are taken to be like a sample, if that is of one kind. Blanks are sought."""
    sample = list(map(kind_of, spaced(texts, _EDGE_TEXTS))) if len(texts) > 4 * _EDGE_TEXTS else []
    usual = max(sorted(set(sample)), key=sample.count, default=EMPTY)
    if usual < WORD or sample.count(usual) < 0.95 * len(sample):
        return np.fromiter(map(kind_of, texts), np.int8, len(texts))
    kinds = np.full(len(texts), usual, np.int8)
    bare = list(map(str.strip, texts))
    odd = np.array(bare, "U1") == "#"
    odd |= np.fromiter(map((BLANKS | {""}).__contains__, map(str.lower, bare)), bool, len(bare))
    odd[:_EDGE_TEXTS] = odd[-_EDGE_TEXTS:] = True
    kinds[odd] = list(map(kind_of, compress(texts, odd.tolist())))
    return kinds


def spaced(texts: Sequence[str], most: int) -> Sequence[str]:
    return texts[:: len(texts) // most + 1]
