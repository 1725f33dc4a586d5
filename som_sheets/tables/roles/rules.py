"""The rules that give a column its role. The first that applies decides."""

import math
from collections.abc import Callable
from typing import NamedTuple

from som_sheets.tables import words
from som_sheets.tables.options import Role
from som_sheets.tables.roles.profile import MOST_CODES, Profile
from som_sheets.tables.values.content import FEW_LEVELS

LIKELY_OUTCOME = "likely_outcome"

_MANY_LEVELS, _ROWS_FOR_A_LEVEL = 50, 4
_SPARSE_SHARE = 0.2  # of the rows that are filled
_NEARLY_ALL = 0.9
_SENTENCE, _DESCRIPTION, _PHRASE = 7, 3, 2.5  # words
_ENOUGH_ROWS = 30  # for more distinct texts than repeated ones to mean names
_LEAST_COUNTED = 5  # rows
_LEAST_GAPS = 10  # that chance would leave in a range of whole numbers
_NARROW_SHARE = 0.05  # of its start, for a range of ids
_LEAST_ID = 1000  # for scattered numbers under a header such as "No"
_YEARS, _FEW_YEARS, _NEAR_YEARS = (1900, 2100), 6, 10
_FEW_CODES, _ROWS_FOR_A_GROUP = 3, 10
_USUAL_SCALE_ENDS = 5, 7, 10
_QUESTIONNAIRE = 5  # short scales in one table


class Rule(NamedTuple):
    name: str
    applies: Callable[[Profile], object]
    role: Role
    reason: str  # may name the profile's fields as {p.variety}


def _is_stray(p: Profile) -> bool:
    return p.lacks_header and p.filled < _SPARSE_SHARE * p.rows


def _is_named_key(p: Profile) -> bool:
    """A header that ends in "no" or "number" may as well count something."""
    if not (p.may_be_id and words.names_a_key(p.name)):
        return False
    is_scattered = p.low < _LEAST_ID and p.span > _FEW_CODES * p.variety
    return _names_a_party(p) or not (is_scattered and words.NUMBER.ends(p.name))


def _names_a_party(p: Profile) -> bool:
    return words.CUSTOMER.within(p.name) or words.BASKET.within(p.name)


def _is_named_id(p: Profile) -> bool:
    most_codes = min(MOST_CODES, p.filled / 2)
    return _is_named_key(p) and (p.variety > most_codes or (_names_a_party(p) and p.variety > 2))


def _runs_like_ids(p: Profile) -> bool:
    """Measures would leave gaps in their range, meet twice, and spread wider."""
    if not p.may_be_id or p.is_alone or words.names_a_measure(p.name):
        return False
    if p.is_long or (p.variety == p.span and p.span * math.exp(-p.filled / p.span) > _LEAST_GAPS):
        return True
    is_index = p.variety == p.span or p.lacks_header or words.ROW_NUMBER.whole(p.name)
    is_dense = p.consecutive_share > 0.5 or p.span < _NARROW_SHARE * p.low
    is_unique = p.variety == p.filled >= _LEAST_COUNTED
    return is_unique and (is_index or (is_dense and p.variety > MOST_CODES))


def _is_flag(p: Profile) -> bool:
    return p.counts_up and p.high == 1 and not p.unit


def _are_few_years(p: Profile) -> bool:
    are_years = _YEARS[0] <= p.low and p.high <= min(_YEARS[1], p.low + _NEAR_YEARS)
    return p.may_be_codes and are_years and p.variety <= _FEW_YEARS


def _are_named_codes(p: Profile) -> bool:
    most = _ENOUGH_ROWS if p.variety == p.span else min(_ENOUGH_ROWS, p.filled / _ROWS_FOR_A_LEVEL)
    is_named = p.may_be_codes and words.CLASS.ends(p.name) and not words.names_a_measure(p.name)
    return is_named and p.variety <= most


def _are_codes(p: Profile) -> bool:
    """Just 1 to 3, or equal classes from 0, unless other columns share that scale."""
    if not (p.may_be_codes and p.counts_up) or words.names_a_measure(p.name):
        return False
    is_shared_scale = p.variety > 2 and p.same_scales > (1 if p.high in _USUAL_SCALE_ENDS else 2)
    are_few = p.low == 1 and p.variety <= _FEW_CODES and p.short_scales < _QUESTIONNAIRE
    are_classes = p.is_balanced and p.low == 0 and p.filled >= _ROWS_FOR_A_GROUP * p.variety
    return p.has_no_order or ((are_few or are_classes) and not is_shared_scale)


def _is_personal(p: Profile) -> bool:
    return p.is_varied and words.names_a_person(p.name)


def _is_free_text(p: Profile) -> bool:
    is_occasional = _is_own(p) and p.words >= _PHRASE and p.filled < p.rows / 2
    return is_occasional or (p.is_varied and (p.words >= _SENTENCE or words.REMARK.within(p.name)))


def _is_own(p: Profile) -> bool:
    may_be_names = p.filled >= _ENOUGH_ROWS or words.NAME.within(p.name)
    return p.variety >= _NEARLY_ALL * p.filled or (2 * p.variety > p.filled and may_be_names)


def _is_repeated_id(p: Profile) -> bool:
    is_key = words.names_a_key(p.name)
    is_party = words.CUSTOMER.within(p.name) or (words.BASKET.within(p.name) and p.has_digits)
    are_many = p.variety > 2 * FEW_LEVELS and (is_key or p.code_share > _NEARLY_ALL)
    return are_many or (is_key and is_party and p.variety > 2)


def _are_too_many(p: Profile) -> bool:
    are_rare = p.common_share < 0.5 or p.filled < _ROWS_FOR_A_LEVEL * p.variety
    return p.variety > _MANY_LEVELS and are_rare


def _are_descriptions(p: Profile) -> bool:
    return _are_too_many(p) and p.words >= _DESCRIPTION


_FOR_ANY = (
    Rule("empty", lambda p: not p.filled, "ignore", "It is empty."),
    Rule("constant", lambda p: p.is_constant, "ignore", "It is the same in every row."),
    Rule("stray", _is_stray, "ignore", "It has no header and few cells."),
    Rule("date_part", lambda p: p.repeats, "ignore", "It repeats the {p.repeats} of a date."),
    Rule("earlier", lambda p: p.is_earlier_segment, "ignore", "It is an earlier map’s result."),
    Rule(LIKELY_OUTCOME, lambda p: p.is_likely_outcome, "overlay", "It looks like an outcome."),
)
_FOR_NUMBERS = (
    Rule("named_id", _is_named_id, "label", "Its header and its values are those of an id."),
    Rule("named_key", _is_named_key, "category", "It has {p.variety} codes."),
    Rule("id", _runs_like_ids, "label", "Its numbers run like ids, not like a measure."),
    Rule("flag", _is_flag, "category", "Yes or no."),
    Rule("years", _are_few_years, "overlay", "A few years: shown, but not a measure to train on."),
    Rule("named_codes", _are_named_codes, "category", "Its header and its values suggest codes."),
    Rule("codes", _are_codes, "category", "{p.low:.0f} to {p.high:.0f} look like codes of groups."),
    Rule("times", lambda p: p.content == "times", "number", "Times, in hours."),
    Rule("numbers", lambda p: True, "number", "Numbers."),
)
_FOR_DATES = (
    Rule("timestamp", lambda p: p.has_times, "date", "A timestamp, which is not trained on."),
    Rule("dates", lambda p: True, "date", "Dates, as a count of days."),
)
_FOR_TEXT = (
    Rule("person", _is_personal, "label", "It names or addresses someone."),
    Rule("tick_boxes", lambda p: p.boxes, "category", "Tick-box answers: a cell may hold several."),
    Rule("free_text", _is_free_text, "ignore", "It is free text."),
    Rule("own", _is_own, "label", "Nearly every row has its own."),
    Rule("repeated_id", _is_repeated_id, "label", "It is an id that repeats."),
    Rule("descriptions", _are_descriptions, "ignore", "It has {p.variety:,} descriptions."),
    Rule("too_many", _are_too_many, "label", "Its {p.variety:,} values are too many for levels."),
    Rule("levels", lambda p: True, "category", "It has {p.variety} levels."),
)
_BY_KIND = {"number": _FOR_NUMBERS, "date": _FOR_DATES, "text": _FOR_TEXT}


def rule_for(profile: Profile) -> Rule:
    return next(rule for rule in _FOR_ANY + _BY_KIND[profile.kind] if rule.applies(profile))
