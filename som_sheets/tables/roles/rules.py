"""The rules that give a column its role. The first that applies decides."""

import math
from collections.abc import Callable
from typing import NamedTuple

from som_sheets.tables import words
from som_sheets.tables.options import Role
from som_sheets.tables.roles.profile import MOST_CODES, Profile
from som_sheets.tables.values.content import FEW_LEVELS

_MANY_LEVELS = 50
_SPARSE_SHARE = 0.2  # of the rows that are filled
_NEARLY_ALL = 0.9
_SENTENCE, _DESCRIPTION, _PHRASE = 7, 3, 2.5  # words
_ENOUGH_ROWS = 30  # for more distinct texts than repeated ones to mean names
_LEAST_COUNTED = 5  # rows
_LEAST_GAPS = 10  # that chance would leave in a range of whole numbers
_NARROW_SHARE = 0.05  # of its start, for a range of ids
_YEARS, _FEW_YEARS = (1900, 2100), 6
_USUAL_SCALE_ENDS = 5, 7, 10
_QUESTIONNAIRE = 5  # short scales in one table
_ROWS_FOR_A_LEVEL = 4


class Rule(NamedTuple):
    name: str
    applies: Callable[[Profile], object]
    role: Role
    reason: str  # may name the profile's fields as {p.variety}


def _is_stray(p: Profile) -> bool:
    return p.lacks_header and p.filled < _SPARSE_SHARE * p.rows


def _may_be_id(p: Profile) -> bool:
    return p.is_whole and p.low >= 0 and not p.unit and p.content == "numbers"


def _names_a_party(p: Profile) -> bool:
    return words.CUSTOMER.within(p.name) or words.BASKET.within(p.name)


def _is_named_key(p: Profile) -> bool:
    """A header that ends in "no" or "number" may as well count something."""
    is_vague = words.NUMBER.ends(p.name) and not _names_a_party(p) and p.low < 1000
    return _may_be_id(p) and words.names_a_key(p.name) and not (is_vague and p.span > 3 * p.variety)


def _is_named_id(p: Profile) -> bool:
    are_many = p.variety > min(MOST_CODES, p.filled / 2) or (_names_a_party(p) and p.variety > 2)
    return _is_named_key(p) and are_many


def _is_unnamed_id(p: Profile) -> bool:
    return _may_be_id(p) and not p.is_alone and not words.names_a_measure(p.name)


def _is_unique(p: Profile) -> bool:
    return _is_unnamed_id(p) and p.variety == p.filled >= _LEAST_COUNTED


def _is_index(p: Profile) -> bool:
    return _is_unique(p) and (p.lacks_header or words.ROW_NUMBER.whole(p.name))


def _counts_up(p: Profile) -> bool:
    """Measures would leave gaps in their range, and meet twice, far more often."""
    has_runs = p.consecutive_share > 0.5 and p.variety > MOST_CODES
    if _is_unique(p) and (p.variety == p.span or has_runs):
        return True
    by_chance = p.span * math.exp(-p.filled / p.span)
    return _is_unnamed_id(p) and p.variety == p.span and by_chance > _LEAST_GAPS


def _is_narrow(p: Profile) -> bool:
    return _is_unique(p) and p.variety > MOST_CODES and p.span < _NARROW_SHARE * p.low


def _repeats(p: Profile) -> bool:
    return p.is_whole and not p.unit and p.content != "times" and p.variety <= p.filled / 2


def _are_few_years(p: Profile) -> bool:
    are_years = _YEARS[0] <= p.low and p.high <= min(_YEARS[1], p.low + 10)
    return _repeats(p) and are_years and p.variety <= _FEW_YEARS


def _may_be_codes(p: Profile) -> bool:
    return _repeats(p) and not words.names_a_measure(p.name)


def _are_named_codes(p: Profile) -> bool:
    are_few = p.variety == p.span or p.variety <= p.filled / _ROWS_FOR_A_LEVEL
    return _may_be_codes(p) and words.CLASS.ends(p.name) and are_few and p.variety <= _ENOUGH_ROWS


def _are_small(p: Profile) -> bool:
    return _may_be_codes(p) and p.may_be_codes


def _is_shared_scale(p: Profile) -> bool:
    least = 2 if p.high in _USUAL_SCALE_ENDS else 3
    return _are_small(p) and p.variety > 2 and p.same_scales >= least and not p.has_no_order


def _are_few_codes(p: Profile) -> bool:
    return _are_small(p) and p.low == 1 and p.variety <= 3 and p.short_scales < _QUESTIONNAIRE


def _mark_groups(p: Profile) -> bool:
    is_designed = p.is_balanced and p.low == 0 and p.filled >= 10 * p.variety
    return _are_small(p) and (is_designed or p.has_no_order)


def _is_varied(p: Profile) -> bool:
    return p.variety > FEW_LEVELS or p.unique_share > 0.5


def _is_free_text(p: Profile) -> bool:
    is_occasional = _is_own(p) and p.words >= _PHRASE and p.filled < p.rows / 2
    return is_occasional or (
        _is_varied(p) and (p.words >= _SENTENCE or words.REMARK.within(p.name))
    )


def _is_own(p: Profile) -> bool:
    may_be_names = p.filled >= _ENOUGH_ROWS or words.NAME.within(p.name)
    return p.unique_share >= _NEARLY_ALL or (p.unique_share > 0.5 and may_be_names)


def _is_repeated_id(p: Profile) -> bool:
    is_key = words.names_a_key(p.name)
    is_party = words.CUSTOMER.within(p.name) or (words.BASKET.within(p.name) and p.has_digits)
    are_many = p.variety > 2 * FEW_LEVELS and (is_key or p.code_share > _NEARLY_ALL)
    return are_many or (is_key and is_party and p.variety > 2)


def _are_too_many(p: Profile) -> bool:
    are_rare = p.common_share < 0.5 or p.filled < _ROWS_FOR_A_LEVEL * p.variety
    return p.variety > _MANY_LEVELS and are_rare


def _always(p: Profile) -> bool:
    return True


_FOR_ANY = (
    Rule("empty", lambda p: not p.filled, "ignore", "It is empty."),
    Rule("constant", lambda p: p.is_constant, "ignore", "It is the same in every row."),
    Rule("stray", _is_stray, "ignore", "It has no header and few cells."),
    Rule("date_part", lambda p: p.repeats, "ignore", "It repeats the {p.repeats[0]} of a date."),
)
RULES = {
    "number": (
        *_FOR_ANY,
        Rule("named_id", _is_named_id, "label", "Its header and its values are those of an id."),
        Rule("named_key", _is_named_key, "category", "It has {p.variety} codes."),
        Rule("index", _is_index, "label", "It numbers the rows, as a program's export does."),
        Rule("counter", _counts_up, "label", "It counts up, like ids."),
        Rule("narrow", _is_narrow, "label", "Distinct numbers in a narrow range, like ids."),
        Rule("long", lambda p: _is_unnamed_id(p) and p.is_long, "label",
             "Long numbers of one length, like ids or phone numbers."),
        Rule("flag", lambda p: p.may_be_codes and p.high == 1 and not p.unit, "category",
             "Yes or no."),
        Rule("years", _are_few_years, "overlay",
             "A few years: shown, but not a measure to train on."),
        Rule("named_codes", _are_named_codes, "category",
             "Its header and its {p.variety} values suggest codes."),
        Rule("scale", _is_shared_scale, "number", "A scale that other columns share."),
        Rule("few_codes", _are_few_codes, "category",
             "Only 1 to {p.variety}, which look like codes."),
        Rule("groups", _mark_groups, "category",
             "{p.low:.0f} to {p.high:.0f} mark groups of rows, not more or less of something."),
        Rule("times", lambda p: p.content == "times", "number", "Times, in hours."),
        Rule("numbers", _always, "number", "Numbers."),
    ),
    "date": (
        *_FOR_ANY,
        Rule("timestamp", lambda p: p.has_times, "date",
             "A timestamp tells when a row was recorded, so it is not trained on."),
        Rule("dates", _always, "date", "Dates, as a count of days."),
    ),
    "text": (
        *_FOR_ANY,
        Rule("person", lambda p: _is_varied(p) and words.names_a_person(p.name), "label",
             "It names or addresses someone."),
        Rule("tick_boxes", lambda p: p.boxes, "category",
             "Tick-box answers: a cell may hold several."),
        Rule("free_text", _is_free_text, "ignore", "It is free text."),
        Rule("own", _is_own, "label", "Nearly every row has its own."),
        Rule("repeated_id", _is_repeated_id, "label", "It is an id that repeats."),
        Rule("descriptions", lambda p: _are_too_many(p) and p.words >= _DESCRIPTION, "ignore",
             "It has {p.variety:,} different descriptions."),
        Rule("too_many", _are_too_many, "label",
             "Its {p.variety:,} different values are too many for a category."),
        Rule("levels", _always, "category", "It has {p.variety} levels."),
    ),
}  # fmt: skip
