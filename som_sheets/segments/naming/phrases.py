"""A trait in English: "high spend", "no partner", "ranks Mint 1st", "lapsed one-time buyers"."""

import re
from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from som_sheets.segments.naming.amounts import amount_text, range_text
from som_sheets.segments.naming.conditions import Condition, Interval, Levels
from som_sheets.segments.naming.fields import Field
from som_sheets.segments.naming.headers import LONGEST
from som_sheets.segments.naming.ranks import ordinal, places_text
from som_sheets.segments.naming.trade import TradeWord
from som_sheets.segments.result import Degree
from som_sheets.tables.model import Column
from som_sheets.tables.transactions.customers import BASKET_ITEMS, BASKET_VALUE, RECENCY, SPEND
from som_sheets.tables.words import ANSWERS, CLASS, NO, SEX, YES, plain
from som_sheets.text import counted, short

_YEAR = re.compile(r"(19|20)\d\d")
_PLURAL = re.compile(
    r"(\w+ ){0,2}?(\w{2,}[^sui\W]s|children|people)( (per|an?|at|in|of|on|to|with)\b.*)?"
)
_PLURAL_ENDING = re.compile(r"(?<=child)ren|((?<![ei])|(?<=[^hisx]e)|(?<=ase))s\b")
_UNCOUNTED = re.compile(r"\b(sales|charges|earnings|savings|costs|fees|values|discounts|\w+ness)\b")
_LENGTH = re.compile(r"\b(tenure|duration|length|wait)$")
_ADJECTIVE = re.compile(r"\w{2,}(ic|ous|ive|ble|ful)|\w{2,}[^e]ed( .*)?")
_RANK_WORD = re.compile(r"\b(rank(s|ed|ing)?)\b( (of|for)\b)?", re.IGNORECASE)
_QUANTITY = re.compile(r"(one|two|three|four|five|six|ten|twelve|\d+)[ -][a-z]+", re.IGNORECASE)
_UNDERSCORE = re.compile(r"(?<=[^\W_])_(?=[^\W_])")
_PERSON = re.compile(r"(\w+ )?(member|citizen|student|subscriber|customer|smoker|\w*owner)")
_NUMBERED = re.compile(r"\d\S*$")
_ACRONYM = re.compile("[A-Z]{3,}")
# A level with one of these words says nothing without its column.
_VAGUE = re.compile(
    r"\d|\b(other|others|unknown|none|no|not|don't|never|yes|all|any|both|low|medium|high|mid|very"
    r"|small|large|less|more|than|one|two|three|level|type|group|class)\b"
)
_DEGREES: tuple[Degree, ...] = ("highest", "high", "low", "lowest")
_COUNTS = dict(zip(_DEGREES, ("most", "many", "few", "fewest"), strict=True))
_SIZES = dict(zip(_DEGREES, ("biggest", "big", "small", "smallest"), strict=True))
_LENGTHS = dict(zip(_DEGREES, ("longest", "long", "short", "shortest"), strict=True))
_FEATURE_SUBJECTS = {SPEND: "spend", BASKET_VALUE: "basket value", BASKET_ITEMS: "items a basket"}
_PAIRS = ({"1": True, "0": False}, {"y": True, "n": False})  # answers only beside each other


class Phrase(NamedTuple):
    text: str
    is_absence: bool = False
    place: int = 0  # of a rank, the best that it allows


def joined(phrases: Sequence[Phrase]) -> str:
    """Ranks follow one verb, best first. An absence is last, or its "no" would cover the rest."""
    ordered = sorted(phrases, key=lambda phrase: (phrase.is_absence, phrase.place))
    first = next((phrase for phrase in ordered if phrase.place), None)
    text = ", ".join(f"ranks {it.text}" if it is first else it.text for it in ordered) or "mixed"
    return text if text[1:2].isupper() else text[0].upper() + text[1:]  # "iOS" stays.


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
        if not degree or (degree == "mid" and _is_counted(trait.field)):
            return _by_value(trait)
        return Phrase(_compared(trait.field, degree))

    def _levels(self, trait: Levels) -> Phrase:
        field, column = trait.field, trait.field.column
        levels = [short(_UNDERSCORE.sub(" ", column.levels[at]), LONGEST) for at in trait.levels]
        subject, first, options = field.subject, plain(levels[0]), " or ".join(levels)
        if field.kind == "rank":
            places = sorted(map(int, levels))
            text = f"{_item(field)} {'not ' * trait.is_negated}{' or '.join(map(ordinal, places))}"
            return Phrase(text, place=places[0])
        if len(levels) == 1 and column.ticks is None:
            answer = _answer(first, column)
            if answer is False:
                return Phrase(f"with {subject}") if trait.is_negated else _lacking(subject)
            if answer and not trait.is_negated:
                return Phrase(subject)
            if first.startswith("no ") and first.count(" ") > 1:  # "No internet service"
                rest = levels[0][3:]
                return Phrase(f"with {rest}") if trait.is_negated else Phrase(f"no {rest}", True)
        if len(levels) > 2 and column.ordered:
            ends = {1: f"{levels[0]} or higher", -1: f"{levels[-1]} or lower"}
            options = ends.get(trait.side, f"{levels[0]} to {levels[-1]}")
        negation = "not " * trait.is_negated
        is_adjective = all(map(_QUANTITY.fullmatch, levels)) and " " not in subject
        if not negation and (is_adjective or all(map(_ACRONYM.fullmatch, levels))):
            return Phrase(f"{options} {subject}")  # "Two year contract"
        if all(self._stands_alone(field, column.levels[at]) for at in trait.levels):
            return Phrase(negation + options, trait.is_negated)
        if all(map(str.isdecimal, levels)):
            return Phrase(f"{subject} {negation or '= '}{options}", trait.is_negated)
        return Phrase(f"{subject}: {negation}{options}", trait.is_negated)

    def _stands_alone(self, field: Field, level: str) -> bool:
        """Such as "Fiber optic", or "Female" and "France" under headers that only say "kind"."""
        words = plain(level).replace("_", " ")
        if field.column.ordered or self._uses[plain(level)] > 1 or _VAGUE.search(words):
            return False
        if len(words) < 3 or words in ANSWERS:
            return words in SEX
        return CLASS.ends(field.column.name) or bool(re.search("[ -]", words))


def _answer(level: str, column: Column) -> bool | None:
    """Whether a level says yes or no. "No column C" would say nothing, and "no" is off a scale."""
    if column.is_unnamed or (column.ordered > 2 and level != "none"):
        return None
    if level in YES or level in NO or level == "none":
        return level in YES
    levels = set(map(plain, column.levels[:3]))
    return next((pair[level] for pair in _PAIRS if levels == set(pair)), None)


def _subject(field: Field) -> str:
    return _FEATURE_SUBJECTS.get(field.feature or "", field.subject)


def _is_counted(field: Field) -> bool:
    """Whether a number can stand before its subject: "3 visits", "2 items a basket"."""
    subject = _subject(field)
    plural = _PLURAL.fullmatch(subject)
    if not plural or field.unit or _UNCOUNTED.search(subject):
        return False
    return field.kind in ("count", "small_count") or plural[4] in ("per", "a", "an")


def _compared(field: Field, degree: Degree) -> str:
    subject = _subject(field)
    if field.feature == BASKET_VALUE:
        return f"{_SIZES.get(degree, 'mid-size')} baskets"
    words = _COUNTS if _is_counted(field) else _LENGTHS if _LENGTH.search(subject) else {}
    return f"{words.get(degree, degree)} {'in ' * bool(_YEAR.fullmatch(subject))}{subject}"


def _by_value(trait: Interval) -> Phrase:
    field, low, high = trait.field, trait.low, trait.high
    subject = _subject(field)
    if field.kind == "rank":
        first = 1 if low == -inf else int(low) + trait.is_over
        return Phrase(f"{_item(field)} {places_text(first, high)}", place=first)
    if field.feature == RECENCY:
        return Phrase(_last_purchase(trait))
    if not field.column.is_unnamed:  # "No column C" would say nothing.
        if low == high == 0 and (field.kind == "flag" or _has_some(field)):
            return _lacking(subject) if field.kind == "flag" else Phrase(f"no {subject}", True)
        if field.kind == "flag":
            return Phrase(subject)
        if trait.side > 0 and high == inf and (low, trait.is_over) in ((0, True), (1, False)):
            return Phrase(f"with {subject}" if _has_some(field) else f"{subject} over 0")
    if field.kind in ("date", "year", "birth_year"):
        return Phrase(f"{'born' if field.kind == 'birth_year' else subject} {_when(trait)}")
    if _is_counted(field):
        if high == 1 and low in (1, -inf):
            subject = _PLURAL_ENDING.sub("", subject, count=1)
        return Phrase(f"{_bounds(trait)} {subject}")
    if low == high:
        return Phrase(f"{subject} = {amount_text(low, field)}")
    # A number straight after "sessions 30d" would read as a part of it.
    link = " from" if low > -inf and high < inf else ":" * (not _bounds(trait)[0].isalpha())
    return Phrase(f"{subject}{link * bool(_NUMBERED.search(subject))} {_bounds(trait)}")


def _has_some(field: Field) -> bool:
    """Whether above zero means having it at all, as it does not for a profit or a temperature."""
    return field.kind in ("count", "small_count", "amount") and field.least == 0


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


def _lacking(subject: str) -> Phrase:
    if subject.startswith("has "):
        return Phrase(f"no {subject.removeprefix('has ')}", True)
    if subject.startswith("is ") or _ADJECTIVE.fullmatch(subject):
        return Phrase(f"not {subject.removeprefix('is ')}", True)
    return Phrase(f"{'not' if _PERSON.fullmatch(subject) else 'no'} {subject}", True)
