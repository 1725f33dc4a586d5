"""A trait in English: "high spend", "no partner", "ranks Mint 1st", "lapsed one-time buyers"."""

import re
from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from som_sheets.segments.naming.amounts import amount_text, range_text
from som_sheets.segments.naming.comparisons import Degree
from som_sheets.segments.naming.conditions import Condition, Interval, Levels
from som_sheets.segments.naming.fields import Field
from som_sheets.segments.naming.headers import LONGEST
from som_sheets.segments.naming.trade import TradeWord
from som_sheets.tables.transactions.customers import BASKET_ITEMS, BASKET_VALUE, RECENCY, SPEND
from som_sheets.tables.words import ANSWERS, CLASS, NO, SEX, YES, plain
from som_sheets.text import counted, short

_YEAR = re.compile(r"(19|20)\d\d")
_PLURAL = re.compile(r"(\w+ )?\w{2,}[^sui\W]s( (per|an?|at|in|of|on|to|with)\b.*)?")
_MONEY_OR_SCORE = re.compile(
    r"\b(sales|charges|earnings|savings|costs|fees|values|discounts|\w+ness)\b"
)
_ADJECTIVE = re.compile(r"\w{2,}(ic|ous|[^e]ed|ive|ble|ful)")
_RANK_WORD = re.compile(r"\b(rank(s|ed|ing)?)\b( (of|for)\b)?", re.IGNORECASE)
_QUANTITY = re.compile(r"(one|two|three|four|five|six|ten|twelve|\d+)[ -][a-z]+", re.IGNORECASE)
# A level with one of these words says nothing without its column.
_VAGUE = re.compile(
    r"\d|\b(other|others|unknown|none|no|not|don't|never|yes|all|any|both|low|medium|high|mid|very"
    r"|small|large|less|more|than|one|two|three|level|type|group|class)\b"
)
_COUNTS: dict[Degree, str] = {"highest": "most", "high": "many", "low": "few", "lowest": "fewest"}
_SIZES: dict[Degree, str] = {
    "highest": "biggest",
    "high": "big",
    "low": "small",
    "lowest": "smallest",
}
_FEATURE_SUBJECTS = {SPEND: "spend", BASKET_VALUE: "basket value", BASKET_ITEMS: "items a basket"}


class Phrase(NamedTuple):
    text: str
    is_absence: bool = False


def trade_phrase(words: Sequence[TradeWord]) -> Phrase:
    codes = [word.code for word in words]
    noun = "buyers" if codes[-1] in ("one-time", "repeat") else "customers"
    return Phrase(" ".join([*codes, noun]))


class Phrasebook:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._uses = Counter(
            plain(field.column.levels[level])
            for field in fields
            if field.slots is not None
            for level in (field.slots >= 0).nonzero()[0].tolist()
        )

    def phrase(self, trait: Condition, degree: Degree | None = None) -> Phrase:
        if isinstance(trait, Levels):
            return self._levels(trait)
        return Phrase(_compared(trait.field, degree)) if degree else _by_value(trait)

    def _levels(self, trait: Levels) -> Phrase:
        field, column = trait.field, trait.field.column
        levels = [short(column.levels[at].replace("_", " "), LONGEST) for at in trait.levels]
        subject, first, options = field.subject, plain(levels[0]), " or ".join(levels)
        if field.kind == "rank" and not trait.is_negated:
            return Phrase(
                f"ranks {_item(field)} {' or '.join(map(_ordinal, sorted(map(int, levels))))}"
            )
        if len(levels) == 1 and column.ticks is None:
            is_flag = set(column.levels) == {"0", "1"} and not column.is_unnamed
            is_no = (
                first in (*NO, "none")
                or (first == "n" and set(map(plain, column.levels)) == {"y", "n"})
                or (is_flag and first == "0")
            )
            is_yes = (
                first in YES
                or (first == "y" and set(map(plain, column.levels)) == {"y", "n"})
                or (is_flag and first == "1")
            )
            if is_no and not (trait.is_negated and column.ordered):
                return Phrase(f"with {subject}") if trait.is_negated else _lacking(subject)
            if is_yes and not trait.is_negated:
                return Phrase(subject)
            if first.startswith("no ") and first.count(" ") > 1:  # "No internet service"
                rest = levels[0][3:]
                return Phrase(f"with {rest}") if trait.is_negated else Phrase(f"no {rest}", True)
        if len(levels) > 2 and column.ordered:
            ends = {1: f"{levels[0]} or higher", -1: f"{levels[-1]} or lower"}
            options = ends.get(trait.side, f"{levels[0]} to {levels[-1]}")
        negation = "not " * trait.is_negated
        if all(self._stands_alone(field, column.levels[at]) for at in trait.levels):
            return Phrase(negation + options, trait.is_negated)
        if " " not in subject and not negation and all(map(_QUANTITY.fullmatch, levels)):
            return Phrase(f"{options} {subject}")  # "Two year contract"
        if all(map(str.isdecimal, levels)):
            return Phrase(f"{subject} {negation or '= '}{options}", trait.is_negated)
        return Phrase(f"{subject}: {negation}{options}", trait.is_negated)

    def _stands_alone(self, field: Field, level: str) -> bool:
        """Such as "Fiber optic", or "Female" and "France" under headers that only say "kind"."""
        words = plain(level).replace("_", " ")
        if field.column.ordered or self._uses[plain(level)] > 1 or _VAGUE.search(words):
            return False
        if len(words) < 3 or (words in ANSWERS and words not in SEX):
            return False
        return words in SEX or CLASS.ends(field.column.name) or bool(re.search("[ -]", words))


def _subject(field: Field) -> str:
    return _FEATURE_SUBJECTS.get(field.feature or "", field.subject)


def _compared(field: Field, degree: Degree) -> str:
    subject = _subject(field)
    if field.feature == BASKET_VALUE:
        return f"{_SIZES[degree]} baskets"
    plural = _PLURAL.fullmatch(subject)
    is_rate = plural and plural[3] in ("per", "a", "an")
    if (
        plural
        and (is_rate or field.kind == "count")
        and not (field.unit or _MONEY_OR_SCORE.search(subject))
    ):
        return f"{_COUNTS[degree]} {subject}"
    return f"{degree} {'in ' * bool(_YEAR.fullmatch(subject))}{subject}"


def _by_value(trait: Interval) -> Phrase:
    field, low, high = trait.field, trait.low, trait.high
    subject = _subject(field)
    if field.kind == "rank":
        return Phrase(f"ranks {_item(field)} {_places(low, high)}")
    if field.feature == RECENCY:
        return Phrase(_last_purchase(trait))
    if not field.column.is_unnamed:  # "No column C" would say nothing.
        if low == high == 0 and trait.side < 0:
            return _lacking(subject)
        if field.kind == "flag":
            return Phrase(subject)
        if trait.side > 0 and high == inf and (low, trait.is_over) in ((0, True), (1, False)):
            return Phrase(f"{subject} over 0" if field.kind == "amount" else f"with {subject}")
    if field.kind in ("date", "year", "birth_year"):
        return Phrase(f"{'born' if field.kind == 'birth_year' else subject} {_when(trait)}")
    if low == high:
        return Phrase(f"{subject} = {amount_text(low, field)}")
    return Phrase(f"{subject}{':' * subject[-1].isdigit()} {_bounds(trait)}")


def _bounds(trait: Interval) -> str:
    field, low, high = trait.field, trait.low, trait.high
    if low == -inf:
        return f"up to {amount_text(high, field)}"
    if high < inf:
        return range_text(low, high, field)
    amount = amount_text(low, field)
    return f"over {amount}" if trait.is_over else f"{amount} or more"


def _when(trait: Interval) -> str:
    field, low, high = trait.field, trait.low, trait.high
    if low == -inf:
        is_date = field.kind == "date"
        return f"before {amount_text(high + 1, field)}" if is_date else _bounds(trait)
    if high < inf:
        return range_text(low, high, field)
    return f"{'after' if trait.is_over else 'from'} {amount_text(low, field)}"


def _last_purchase(trait: Interval) -> str:
    if trait.high == 0:
        return "bought on the last day"
    if trait.low == -inf and trait.high % 1 == 0:
        return f"bought within {counted(int(trait.high), 'day')}"
    is_one = trait.low == 1 and (trait.high == 1 or trait.is_over)
    return f"last bought {_bounds(trait)} day{'s' * (not is_one)} ago"


def _item(field: Field) -> str:
    """As the header spells it."""
    item = " ".join(_RANK_WORD.sub(" ", field.subject).split()) or "at"
    start = field.column.name.lower().rfind(item.lower())
    return field.column.name[start : start + len(item)] if start >= 0 else item


def _places(low: float, high: float) -> str:
    first = 1 if low == -inf else int(low)
    if high == inf:
        return f"{_ordinal(first)} or later"
    if first == high:
        return _ordinal(first)
    return f"{_ordinal(first)} {'or' if high == first + 1 else 'to'} {_ordinal(int(high))}"


def _ordinal(place: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(place if place < 20 else place % 10, "th")
    return f"{place}{ending}"


def _lacking(subject: str) -> Phrase:
    if subject.startswith("has "):
        return Phrase(f"no {subject.removeprefix('has ')}", True)
    if subject.startswith("is ") or _ADJECTIVE.fullmatch(
        subject.partition(" ")[0] if subject.partition(" ")[0].endswith("ed") else subject
    ):
        return Phrase(f"not {subject.removeprefix('is ')}", True)
    return Phrase(f"no {subject}", True)
