"""The parser of numbers: grouped, with either decimal mark, with signs and words around them."""

import re
from dataclasses import dataclass

import numpy as np

from som_sheets.tables.arrays import Floats
from som_sheets.tables.values import forms
from som_sheets.tables.values.calendar import YEARS
from som_sheets.tables.values.forms import Digits, Form, Style, integers, places

LARGEST = 1e100  # Squares and sums of larger numbers would overflow.
_EXACT_DIGITS = 15
_SAMPLE, _MOST_DECIMALS, _ROUNDING = 500, 4, 1e-9  # for a number pattern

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
_SIZES: tuple[dict[str, float], ...] = (
    {"mg": 0.001, "g": 1, "kg": 1000, "oz": 28.349523125, "lb": 453.59237},
    {"mm": 1, "cm": 10, "m": 1000, "km": 1e6, "in": 25.4, "ft": 304.8, "mi": 1_609_344},
    {"ml": 1, "cl": 10, "l": 1000},
    {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "day": 86_400, "week": 604_800}
    | {"month": 2_629_800, "year": 31_557_600},  # of 365.25 days
    {"km/h": 1, "mph": 1.609344},
    {"m²": 1, "sq ft": 0.09290304, "sqft": 0.09290304},
    {"KB": 1, "MB": 1e3, "GB": 1e6, "TB": 1e9},
)
_POWERS = {"k": 3, "K": 3, "M": 6, "mn": 6, "Mio": 6, "million": 6}
_POWERS |= {"B": 9, "bn": 9, "Mrd": 9, "billion": 9, "万": 4, "億": 8}
_END = r"(?:\)|-(?! ?[^\W\d]{2}))"  # The dash in "5 - Great" is no minus sign.
_WRITTEN = re.compile(
    rf"(?P<bound>[<>≤≥]=? ?)?(?P<about>[~≈] ?)?"
    rf"(?P<before>[-+(▲△▼▽]? ?(?:(?P<lead>{_SYMBOL}|(?:{_CODE})(?= |\d+[.,])) *)?[-+(▲△▼▽]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[eE](?P<exponent>[-+]?\d{1,3})|\.(?<![.,]\d\.))?"
    # A small m is a million only after a currency.
    rf"(?: ?(?P<power>{'|'.join(_POWERS)}|(?(lead)m|(?!)))(?![A-Za-z])\.?)?"
    rf"(?P<after>{_END}? ?(?:(?P<trail>%|{CURRENCY})|(?P<unit>{UNIT}))?{_END}?)"
    r"(?:(?P<plus> ?\+)|(?P<credit> ?C[Rr]|(?<=,\d\d) H)|(?P<debit> ?D[Rr]|(?<=,\d\d) S)"
    r"|(?P<footnote> ?(?:\*{1,3}|[†‡]|\[\w{1,2}\]|\([a-z]\))| [bcdepru]{1,3})"
    r"|(?P<name> ?[-=(] ?[^\W\d]{2}\D*)|(?P<other> [^\W\d][^\d\s]{0,11}|[^\W\x00-\x7f]{1,3}))?",
)
_WORD_STYLES = {  # by the groups of _WRITTEN that make a number a word
    Style.OPEN_ENDED: ["bound", "plus"],
    Style.SCALE_END: ["name"],
    Style.OTHER_UNIT: ["other"],
    Style.QUALIFIED: ["about", "power", "credit", "debit", "footnote"],
}
_TRIANGLES = ("[▲△]", Style.POINTS_UP), ("[▼▽]", Style.POINTS_DOWN)
_ACCOUNTING_ZERO = re.compile(rf"({CURRENCY}) *-|- *({CURRENCY})")
# Phone numbers, digits that do not survive in a double, and seats or parts: 12B, 12E3.
_NO_NUMBER = re.compile(rf"\+\d{{8,}}|\d{{{_EXACT_DIGITS + 1},}}|\d+ ?B|\d+[eE]\d+")
_GROUPED = r"0|9+|9{{1,3}}([{}' ])\d{{3}}(?:\1\d{{3}})*"
_WITH_POINT = re.compile(rf"(?:{_GROUPED.format(',')}|9{{1,2}}(?:,99)+,999)?(?:\.(?P<part>9+))?")
_WITH_COMMA = re.compile(rf"(?:{_GROUPED.format('.')})?(?:,(?P<part>9+))?")


@dataclass(frozen=True)
class _Reader:
    """Gives the number under a decimal point, and under a decimal comma."""

    sign: int
    mantissa: tuple[int, ...]
    powers: tuple[int | None, int | None]  # of ten; None where the text cannot have that mark
    exponent: tuple[int, ...] = ()
    exponent_sign: int = 1

    def __call__(self, digits: Digits) -> tuple[Floats, Floats]:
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
        unit = _canonical(zero[1] or zero[2])
        return Form(forms.WORD, Style.QUALIFIED, unit, _Reader(1, (), (0, 0)))
    if not (match := _WRITTEN.fullmatch(shape)) or _NO_NUMBER.fullmatch(shape):
        return None
    digits, exponent = match["digits"], match["exponent"] or ""
    signs = re.sub(r"[^-+()]", "", re.sub("[▲△▼▽]", "-", match["before"]) + match["after"])
    triangle = next((style for marks, style in _TRIANGLES if re.search(marks, shape)), Style.USUAL)
    readings = [pattern.fullmatch(digits) for pattern in (_WITH_POINT, _WITH_COMMA)]
    if exponent and not digits.isdigit():  # Then its mark is a decimal mark.
        readings = [each if each and each["part"] else None for each in readings]
    is_range = match["name"] and (len(digits) > 2 or match["before"])
    if signs not in ("", "+", "-", "()") or not any(readings) or is_range:
        return None
    unit = _canonical(match["trail"] or match["lead"] or match["unit"] or match["other"] or "")
    power = _POWERS.get(match["power"], _POWERS["M"]) if match["power"] else -2 * (unit == "%")
    point, comma = (power - len(each["part"] or "") if each else None for each in readings)
    sign = -1 if signs in ("-", "()") or match["debit"] else 1
    mantissa, exponent_places = (places(shape, *match.span(it)) for it in ("digits", "exponent"))
    reader = _Reader(sign, mantissa, (point, comma), exponent_places, -1 if "-" in exponent else 1)
    for style, groups in _WORD_STYLES.items():
        if any(map(match.group, groups)):
            return Form(forms.WORD, style | triangle, unit, reader)
    style = Style.PLAIN if re.fullmatch(r"-?\d+(\.\d+)?", shape) else triangle
    return Form(forms.AMOUNT if match["unit"] else forms.NUMBER, style, unit, reader)


def _canonical(unit: str) -> str:
    """One spelling for each unit: lbs is lb, and USD is $."""
    unit = unit.strip(" .")
    unit = unit.removesuffix("s") if len(unit) > 2 else unit
    return _SAME_UNIT.get(unit, unit.lower() if re.fullmatch("[A-Z][a-z]*", unit) else unit)


def in_unit(unit: str, wanted: str) -> float:
    """What one of a unit is in another; NaN if they measure different things, or are currencies."""
    if unit in ("", wanted):
        return 1
    return next((it[unit] / it[wanted] for it in _SIZES if unit in it and wanted in it), np.nan)


def pattern_for(values: Floats, unit: str = "") -> str:
    """A number pattern with as many decimals as the values have."""
    sizes = np.sort(np.abs(values[:: len(values) // _SAMPLE + 1])) * (100 if unit == "%" else 1)
    if not len(sizes := sizes[~np.isnan(sizes)]):
        return "0"
    usual = sizes[len(sizes) // 2]
    if 0 < usual < 10 * 0.1**_MOST_DECIMALS:
        return "0.00E+00"
    scaled = np.outer(10 ** np.arange(_MOST_DECIMALS), sizes)
    is_exact = (np.abs(scaled - scaled.round()) <= _ROUNDING * scaled).all(axis=1)
    decimals = is_exact.argmax() if is_exact.any() else 2 if usual >= 1 else _MOST_DECIMALS
    whole = "0" if sizes[-1] < YEARS[1] else "#,##0"  # Years are not grouped.
    digits = f"{whole}.{'0' * decimals}".rstrip(".")
    if unit == "%":
        return digits + "%"
    return f'"{unit}"{digits}' if unit in ("$", "€", "£", "¥") else digits
