"""The parser of numbers: grouped, with either decimal mark, with signs and words around them."""

import re
from typing import NamedTuple

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.tables.values.forms import (
    AMOUNT,
    NUMBER,
    WORD,
    Digits,
    Form,
    Style,
    integers,
    places,
)

LARGEST = 1e100  # Squares and sums of larger numbers would overflow.
_EXACT_DIGITS = 15  # More make a code, since they do not survive in a double.
_PHONE_DIGITS = 8  # after a plus sign

_SYMBOL = r"[A-Z]{0,2}[$£¥฿\u20a0-\u20bf]|RM|Rs\.?|kr\.?|zł|Kč|円|元"
_CODE = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR"
CURRENCY = f"{_SYMBOL}|{_CODE}"
UNIT = (
    r"[kmc]?[gml]|km|lbs?|oz|ft|in|mi|mph|km/h|kWh?|[KMGT]B|°[CF]?|m\d|m²|sq ?ft|ms|s|sec|mins?|h"
    r"|hrs?|(?:minute|hour|day|week|month|year|yr)s?|pcs"
)
_SAME_UNIT = {
    **{"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "円": "¥", "INR": "₹"},
    **{"Rs": "₹", "PLN": "zł", "CZK": "Kč", "BRL": "R$", "m9": "m²", "yr": "year", "sec": "s"},
    **{"hr": "h", "hour": "h", "minute": "min"},
}
_POWERS = {"k": 3, "K": 3, "M": 6, "mn": 6, "Mio": 6, "million": 6}
_POWERS |= {"B": 9, "bn": 9, "Mrd": 9, "billion": 9, "万": 4, "億": 8}
_END = r"(?:\)|-(?! ?[^\W\d]{2}))"  # The dash in "5 - Great" is no minus sign.
_WRITTEN = re.compile(
    rf"(?P<bound>[<>≤≥]=? ?)?(?P<about>[~≈] ?)?"
    rf"(?P<before>[-+(]? ?(?:(?P<lead>{_SYMBOL}|(?:{_CODE})(?= |\d+[.,])) *)?[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[eE](?P<exponent>[-+]?\d{1,3})|\.(?<![.,]\d\.))?"
    # A small m is a million only after a currency.
    rf"(?: ?(?P<power>{'|'.join(_POWERS)}|(?(lead)m|(?!)))(?![A-Za-z])\.?)?"
    rf"(?P<after>{_END}? ?(?:(?P<trail>%|{CURRENCY})|(?P<unit>{UNIT}))?{_END}?)"
    r"(?:(?P<plus> ?\+)|(?P<credit> ?C[Rr]|(?<=,\d\d) H)|(?P<debit> ?D[Rr]|(?<=,\d\d) S)"
    r"|(?P<footnote> ?(?:\*{1,3}|[†‡]|\[\w{1,2}\]|\([a-z]\))| [bcdepru]{1,3})"
    r"|(?P<name> ?[-=(] ?[^\W\d]{2}\D*)|(?P<other> [^\W\d][^\d\s]{0,11}|[^\W\x00-\x7f]{1,3}))?",
)
_ACCOUNTING_ZERO = re.compile(rf"({CURRENCY}) *-|- *({CURRENCY})")
_GROUPED = r"0|9+|9{{1,3}}([{}' ])\d{{3}}(?:\1\d{{3}})*"
_WITH_POINT = re.compile(rf"(?:{_GROUPED.format(',')}|9{{1,2}}(?:,99)+,999)?(?:\.(?P<part>9+))?")
_WITH_COMMA = re.compile(rf"(?:{_GROUPED.format('.')})?(?:,(?P<part>9+))?")


class _Reader(NamedTuple):
    """Gives the number under a decimal point, and under a decimal comma."""

    sign: int
    mantissa: tuple[int, ...]
    powers: tuple[int | None, int | None]  # of ten; None where the text cannot have that mark
    exponent: tuple[int, ...] = ()
    exponent_sign: int = 1

    def read(self, digits: Digits) -> tuple[Floats, Floats]:
        found = {power: self._scaled(digits, power) for power in set(self.powers)}
        return found[self.powers[0]], found[self.powers[1]]

    def _scaled(self, digits: Digits, power: int | None) -> Floats:
        if power is None:
            return np.full(len(digits), np.nan)
        if len(self.mantissa) <= _EXACT_DIGITS and not self.exponent:
            # Clinger's fast path: both operands are exact, so the result is rounded once.
            whole = self.sign * integers(digits, self.mantissa) + 0.0
            return whole * 10.0**power if power >= 0 else whole / 10.0**-power
        text = np.ascontiguousarray(digits[:, self.mantissa] + ord("0"))
        powers = power + self.exponent_sign * integers(digits, self.exponent).astype(int)
        mantissas = np.strings.add(text.view(f"S{len(self.mantissa)}")[:, 0], b"e")
        numbers = np.strings.add(mantissas, powers.astype("S5")).astype(float)
        return np.where(numbers <= LARGEST, self.sign * numbers, np.nan)


def number_form(shape: str) -> Form | None:
    if zero := _ACCOUNTING_ZERO.fullmatch(shape):
        return Form(WORD, Style.QUALIFIED, _canonical(zero[1] or zero[2]), _Reader(1, (), (0, 0)))
    if not (match := _WRITTEN.fullmatch(shape)):
        return None
    digits, exponent = match["digits"], match["exponent"] or ""
    signs = re.sub(r"[^-+()]", "", match["before"] + match["after"])
    readings = [pattern.fullmatch(digits) for pattern in (_WITH_POINT, _WITH_COMMA)]
    if exponent and not digits.isdigit():  # Then its mark is a decimal mark.
        readings = [each if each and each["part"] else None for each in readings]
    is_code = digits.isdigit() and len(digits) > (
        _PHONE_DIGITS - 1 if signs == "+" else _EXACT_DIGITS
    )
    is_house = match["power"] == "B" and digits.isdigit() and not match["lead"]  # or a seat
    is_range = match["name"] and (len(digits) > 2 or match["before"])
    if signs not in ("", "+", "-", "()") or not any(readings) or is_code or is_house or is_range:
        return None
    unit = match["trail"] or match["lead"] or match["unit"] or match["other"] or ""
    power = _POWERS.get(match["power"], 6) if match["power"] else -2 * (unit == "%")
    point, comma = (power - len(each["part"] or "") if each else None for each in readings)
    reader = _Reader(
        -1 if signs in ("-", "()") or match["debit"] else 1,
        places(shape, *match.span("digits")),
        (point, comma),
        places(shape, *match.span("exponent")),
        -1 if "-" in exponent else 1,
    )
    if style := _word_style(match):
        return Form(WORD, style, _canonical(unit), reader)
    if re.fullmatch(r"-?\d+(\.\d+)?", shape):
        style = Style.PLAIN
    elif re.fullmatch(r"\d*[.,]\d\d?", digits):
        style = Style.SHORT_FRACTION
    return Form(AMOUNT if match["unit"] else NUMBER, style, _canonical(unit), reader)


def _word_style(match: re.Match[str]) -> Style:
    if match["bound"] or match["plus"]:
        return Style.OPEN_ENDED
    if match["name"] or match["other"]:
        return Style.SCALE_END if match["name"] else Style.OTHER_UNIT
    if any(match.group("about", "power", "credit", "debit", "footnote")):
        return Style.QUALIFIED
    is_bare = match["digits"].isdigit() and (match["exponent"] or "").isdigit()
    return Style.BARE_EXPONENT if is_bare else Style.USUAL


def _canonical(unit: str) -> str:
    """One spelling for each unit: lbs is lb, and USD is $."""
    unit = unit.strip(" .")
    unit = unit.removesuffix("s") if len(unit) > 2 else unit
    return _SAME_UNIT.get(
        unit, unit.lower() if unit.istitle() and unit.isascii() and unit.isalpha() else unit
    )


def pattern_for(values: Floats, unit: str = "") -> str:
    """A number pattern with as many decimals as the values have, up to four."""
    sample = values[:: max(1, len(values) // 500)]
    sample = sample[~np.isnan(sample)] * (100 if unit == "%" else 1)
    sizes = np.sort(np.abs(sample))
    size = sizes[len(sizes) // 2] if len(sizes) else 0
    if 0 < size < 1e-3:
        return "0.00E+00"
    exact = (
        at for at in range(4) if (np.abs(sample - sample.round(at)) <= 1e-9 * abs(sample)).all()
    )
    decimals = "0" * next(exact, 2 if size >= 1 else 4)
    could_be_years = sizes.max(initial=0) < 2200
    digits = f"{'0' if could_be_years else '#,##0'}.{decimals}".rstrip(".")
    if unit == "%":
        return digits + "%"
    return f'"{unit}"{digits}' if unit in ("$", "€", "£", "¥") else digits
