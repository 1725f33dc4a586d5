"""Numbers that are stored as text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from som_sheets.tables.model import Floats
from som_sheets.tables.options import DecimalMark

CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|RM|Rs\.?|kr\.?|zł|Kč|円|元"
UNIT = (
    r"[kmc]?[gml]|km|lbs?|oz|ft|in|mi|mph|km/h|kWh?|[KMGT]B|°[CF]?|m2|sq ?ft|ms|s|sec|mins?|h|hrs?"
    r"|(?:minute|hour|day|week|month|year|yr)s?|pcs"
)
_WRITTEN = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])? ?(?P<before>{CURRENCY})? *(?P<late_sign>[-−])?"
    r"(?P<digits>[0-9](?:[0-9.,'’ ]{0,30}[0-9])?|[.,][0-9]{1,30})"
    r"(?P<power>[eE][-+][0-9]{1,3}|(?<=[.,][0-9])[eE][0-9]{1,2})?"
    rf" ?(?:(?P<after>%|{CURRENCY})|(?P<unit>{UNIT}))?(?P<end_sign>-)?(?(open)\))"
)
_SIGN_OUTSIDE = re.compile(rf"^({CURRENCY}) *\(")  # An accounting format shows $ (4.50).
# A leading zero or a sixteenth digit makes a code of it.
_WHOLE = r"(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{0}'’ ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
_WITH_POINT = re.compile(_WHOLE.format(",") + r"?(?:\.\d+)?")
_WITH_COMMA = re.compile(_WHOLE.format(".") + r"?(?:,\d+)?")
# Most texts are of this form, which only a point can read, so it takes a short cut.
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})\.(?:[0-9]{1,2}|[0-9]{4,20})")
_FROM_POINT = str.maketrans("", "", ",'’ ")
_FROM_COMMA = str.maketrans(",", ".", ".'’ ")


LARGEST = 1e100  # Squares and sums of larger numbers would overflow.


class Written(NamedTuple):
    """The number under each decimal mark, NaN where that reading is impossible."""

    point: float
    comma: float
    affix: str = ""  # a currency, a unit or "%"
    has_unit: bool = False


def written(text: str) -> Written | None:
    text = unicodedata.normalize("NFKC", text).strip()
    if text.endswith(")"):
        text = _SIGN_OUTSIDE.sub(r"(\1", text)
    match = _WRITTEN.fullmatch(text)
    if not match:
        return None
    digits, power = match["digits"], match["power"] or ""
    negative = match["open"] or match["late_sign"] or match["end_sign"]
    sign = "-" if negative or match["sign"] not in (None, "+") else ""
    divisor = 100 if match["after"] == "%" else 1
    point = comma = math.nan
    if _WITH_POINT.fullmatch(digits):
        point = float(sign + digits.translate(_FROM_POINT) + power) / divisor
    if _WITH_COMMA.fullmatch(digits) and digits.count(",") < 2:
        comma = float(sign + digits.translate(_FROM_COMMA) + power) / divisor
    if not (math.isfinite(point) or math.isfinite(comma)):
        return None
    affix = match["before"] or match["after"] or match["unit"] or ""
    return Written(point, comma, affix, bool(match["unit"]))


class TextNumbers:
    """The distinct texts of one column. Those in another currency or unit are not read."""

    def __init__(self, texts: Sequence[str]) -> None:
        is_plain = np.fromiter(map(bool, map(_PLAIN.fullmatch, texts)), bool, len(texts))
        found = list(map(written, compress(texts, ~is_plain)))
        affixes = Counter(_singular(item.affix) for item in found if item and item.affix)
        self.affix = affixes.most_common(1)[0][0] if affixes else ""
        pairs = np.empty((len(texts), 2))
        pairs[is_plain, 0] = list(map(float, compress(texts, is_plain)))
        pairs[is_plain, 1] = np.nan
        pairs[~is_plain] = np.reshape(
            [
                item[:2] if item and _singular(item.affix) in ("", self.affix) else (np.nan, np.nan)
                for item in found
            ],
            (-1, 2),
        )
        self._point, self._comma = pairs.T
        # Texts such as 1,234, which either mark can read, to different ends.
        self.doubtful = np.abs(self._point - self._comma) > 0

    def values(self, mark: DecimalMark | None) -> Floats:
        """A text that only the other mark can read is read with that."""
        first, other = (self._comma, self._point) if mark == "comma" else (self._point, self._comma)
        return np.where(np.isnan(first), other, first)

    def proven_mark(self) -> DecimalMark | None:
        """The mark under which more of the texts are numbers."""
        lead = int(np.isnan(self._comma).sum() - np.isnan(self._point).sum())
        return None if not lead else "point" if lead > 0 else "comma"

    def likely_mark(self, typed: Floats) -> DecimalMark | None:
        """The mark that puts the doubtful texts on the scale of the column's other numbers."""
        if self.affix in ("$", "£", "¥", "円", "元"):
            return "point"
        sure = np.abs(np.r_[typed, self._point[self._point == self._comma]])
        sure = sure[sure > 0]
        if not len(sure):
            return None
        point, comma = (
            abs(np.log10(np.median(np.abs(numbers[self.doubtful])) / np.median(sure)))
            for numbers in (self._point, self._comma)
        )
        # The readings lie a factor of 1,000 apart; 950 beside 12,500 still tells them apart.
        whole = bool((sure == np.floor(sure)).all())
        if whole and np.median(sure) >= 100:
            bigger = np.abs(self._point[self.doubtful]) > np.abs(self._comma[self.doubtful])
            return "point" if bigger.all() else "comma" if not bigger.any() else None
        return None if abs(point - comma) < 1 else "point" if point < comma else "comma"


def _singular(affix: str) -> str:
    return affix.removesuffix("s") if len(affix) > 2 else affix


def pattern_for(values: Floats, affix: str = "") -> str:
    """A number pattern with as many decimals as the values have, up to four."""
    sample = values[:: max(1, len(values) // 500)]
    sample = sample[~np.isnan(sample)] * (100 if affix == "%" else 1)
    exact = (places for places in range(4) if np.allclose(sample, sample.round(places), 1e-9, 0))
    size = float(np.median(np.abs(sample))) if len(sample) else 0
    if 0 < size < 1e-3:
        return "0.00E+00"
    places = next(exact, 2 if size >= 1 else 4)
    digits = ("0" if size < 2200 and sample.max(initial=0) < 2200 else "#,##0") + (
        "." + "0" * places if places else ""
    )
    if affix == "%":
        return digits + "%"
    return f'"{affix}"{digits}' if affix in ("$", "€", "£", "¥") else digits
