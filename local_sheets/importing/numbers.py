"""Numbers as people write them: grouped, with either decimal mark, with signs around them."""

import re
from functools import lru_cache
from math import isfinite
from typing import NamedTuple

from local_sheets.cells import NumberFormat, Value
from local_sheets.importing.column import PLAIN_MARKS, Column, Reader, Reading
from local_sheets.importing.doubts import Evidence, Question
from worksheets.cells import stored_number

DECIMAL_MARK = Question(
    "ambiguous_number",
    "--decimal-mark",
    "has a mark before its last three digits, which could be decimals or thousands",
    {".": "a decimal point", ",": "a decimal comma"},
    "Add --decimal-mark point or comma to say which of them starts the decimals.",
)

_EXACT_DIGITS = 15  # more do not survive in a double
_PHONE_DIGITS = 8
_SLIPS_ONE_IN = 50
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|kr\\.?|zł|Kč"
_SIGNS = "(?:US|[ACR])?\\$|[£¥\u20a0-\u20bf฿円元]"
_WRITTEN = re.compile(
    rf"(?P<before>[-+(]? ?(?:(?P<lead>{_SIGNS}|(?:{_CODES}) ) *)?[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?(?P<power>[eE][-+]?\d{1,3})?)"
    rf"(?P<after>\.?[-)]? ?(?:(?P<percent>%)|(?P<trail>{_SIGNS}|{_CODES}))?[-)]?)"
)
_BY_MARK = {
    mark: re.compile(
        rf"(0|[1-9]\d*|[1-9]\d{{0,2}}([{groups}' ])\d{{3}}(\2\d{{3}})*{lakhs})?([{mark}]\d+)?"
    )
    for mark, groups, lakhs in (
        (".", ",", r"|[1-9]\d?(,\d\d)+,\d{3}"),
        (",", ".", ""),
    )
}
_LIST = re.compile(r"\d+([., ]+\d+)+")
_BARE_SHARE = re.compile(r"99([.,]9+)?")
_BAND = re.compile(r"\d+ ?[-–] ?\d+")
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.\d{4}")


class Form(NamedTuple):
    """What a shape says about the numbers that have it."""

    digits: slice
    answers: tuple[str, ...]  # the decimal marks under which it is a number
    marked: bool  # has a point or a comma
    power: str
    negative: bool
    percent: bool
    currency: str


@lru_cache(maxsize=4096)
def _form(shape: str) -> Form | None:
    match = _WRITTEN.fullmatch(shape if shape.isascii() else shape.translate(PLAIN_MARKS))
    if not match or sum(map(bool, match.group("lead", "trail", "percent"))) > 1:
        return None
    if match["percent"] and match["power"]:
        return None
    signs = re.sub(r"[^-+()]", "", match["before"] + match["after"])
    power = match["power"] or ""
    digits = match["digits"].removesuffix(power)
    answers = tuple(answer for answer, pattern in _BY_MARK.items() if pattern.fullmatch(digits))
    marked = "." in digits or "," in digits
    if power and marked:
        answers = tuple(set(answers) & {"." if "." in digits else ","})
    if signs not in ("", "+", "-", "()") or not answers or (marked and match["after"][:1] == "."):
        return None
    if not marked and len(digits) > (_PHONE_DIGITS - 1 if signs == "+" else _EXACT_DIGITS):
        return None
    currency = (match["lead"] or match["trail"] or "").strip()
    where, negative = slice(*match.span("digits")), signs in ("-", "()")
    return Form(where, answers, marked, power, negative, bool(match["percent"]), currency)


class Numbers:
    """The cells of a column that are numbers."""

    def __init__(self, column: Column, separator: str) -> None:
        self.column = column
        self.forms = {
            shape: form
            for shape in column.shape_counts
            if not shape[:4].isalpha() or len(shape) < 4
            if (form := _form(shape))
        }
        self._drop_codes()
        self.evidence = self._weigh(separator)

    def _drop(self, shapes: list[str]) -> None:
        for shape in shapes:
            del self.forms[shape]

    def _drop_codes(self) -> None:
        """What looks like a number is none if the column's other cells show it to be a code."""
        column, forms = self.column, self.forms
        if not forms:
            return
        if not any(form.power and form.marked for form in forms.values()):
            self._drop([at for at, form in forms.items() if form.power[1:2].isdigit()])  # 12E3
        others = [shape for shape in column.shape_counts if shape not in forms]
        padded = {shape for shape in others if shape.isdigit()}
        whole = [shape for shape in forms if shape.isdigit()]
        if whole and len(set(map(len, [*padded, *whole]))) == 1 and len(column.shaped(padded)) > 1:
            self._drop(whole)  # 123 beside 007
        adorned = {shape for shape in forms if not re.fullmatch(r"-?\d*\.?\d+", shape)}
        lists = {at for at in others if _LIST.fullmatch(at) and not _DOTTED_DATE.fullmatch(at)}
        if lists and 5 * column.count(lists) >= column.count(adorned):
            self._drop(list(adorned))  # 1,2 beside 1,2,3
        if any(map(_BAND.fullmatch, others)):
            self._drop([shape for shape in forms if shape.endswith("-")])  # 65- beside 18-24

    def _weigh(self, separator: str) -> Evidence:
        column, evidence = self.column, Evidence(self.column)
        doubtful = set()
        for shape, form in self.forms.items():
            if len(form.answers) == 1:
                if form.answers[0] not in evidence.proofs:
                    evidence.proofs[form.answers[0]] = column.example(shape)
            elif form.marked:
                doubtful.add(shape)
        if doubtful and len(evidence.proofs) == 1 and self._rests_on_a_slip(doubtful):
            evidence.proofs.clear()
        if doubtful and len(evidence.proofs) != 1:
            texts = list(column.shaped(doubtful))
            if column.is_mostly(column.shaped(self.forms)):
                evidence.doubtful = texts[0]
                evidence.custom = "." if separator == "," else self._grouping(doubtful, texts)
        return evidence

    def _rests_on_a_slip(self, doubtful: set[str]) -> bool:
        """One 2,5 among hundreds like 1,234 is more likely a typing slip than the rule."""
        proofs = [shape for shape, form in self.forms.items() if len(form.answers) == 1]
        rare = _SLIPS_ONE_IN * self.column.count(proofs) < self.column.count(doubtful)
        return rare and not any(re.search(r"[.,]\d{3}", shape) for shape in proofs)

    def _grouping(self, doubtful: set[str], texts: list[str]) -> str | None:
        """Beside 950, 1.200 is grouped: three fixed decimals would have given 950.000."""
        commas = {"," in shape for shape in doubtful}
        lengths = {len(shape.lstrip("-")) for shape in self.forms if shape.lstrip("-").isdigit()}
        if commas == {True} and all(self.forms[at].currency in ("$", "£", "¥") for at in doubtful):
            return "."
        if len(commas) == 1 and max(lengths, default=0) == 3 and any(t[-1] == "0" for t in texts):
            return "." if commas == {True} else ","
        return None

    @property
    def currencies(self) -> set[str]:
        return {form.currency for form in self.forms.values() if form.currency}

    @property
    def lacks_percent_signs(self) -> bool:
        """Whether some cells, such as 45 among others like 60%, seem to have lost theirs."""
        signed = self.column.count([shape for shape, form in self.forms.items() if form.percent])
        bare = self.column.count([shape for shape in self.forms if _BARE_SHARE.fullmatch(shape)])
        return 0 < bare <= signed

    def add_to(self, reading: Reading, answer: str | None) -> None:
        for shape, form in self.forms.items():
            mark = answer if form.marked and len(form.answers) > 1 else form.answers[0]
            if mark is None:
                continue
            reading.readers[shape] = _reader(shape, form, mark)
            if form.percent:
                reading.formats[shape] = NumberFormat("PERCENT")
            elif form.currency:
                reading.formats[shape] = NumberFormat("CURRENCY", f'"{form.currency}"#,##0.00')


def _reader(shape: str, form: Form, mark: str) -> Reader:
    if re.fullmatch(r"[-+]?[09]+", shape):
        return int
    if mark == "." and re.fullmatch(r"[-+]?[09]{0,14}\.9+", shape):
        return _decimal
    digits, sign = form.digits, "-" if form.negative else ""
    plain = shape[digits].isascii()
    group = re.sub(rf"[-+eE\d{mark}]", "", shape[digits].translate(PLAIN_MARKS))[:1]
    exponent = "e-2" if form.percent else ""  # dividing would round a second time

    def read(text: str) -> Value:
        number = text[digits] if plain else text[digits].translate(PLAIN_MARKS)
        value = float(f"{sign}{number.replace(group, '').replace(mark, '.')}{exponent}")
        if value.is_integer():
            return stored_number(value)
        return value if isfinite(value) else text

    return read


def _decimal(text: str) -> float:
    """`stored_number(float(text))` for a short number; most cells of most files come this way."""
    value = float(text)
    return int(value) if value.is_integer() else value
