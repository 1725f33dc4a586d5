"""A rule in English: "Spend over $300 and Contract is One year or Two year"."""

import re
from collections.abc import Sequence
from math import inf

from som_sheets.segments.naming.amounts import amount_text, range_text
from som_sheets.segments.naming.conditions import Condition, Interval, Levels
from som_sheets.segments.naming.ranks import places_text
from som_sheets.tables.transactions.customers import RECENCY
from som_sheets.text import counted, short

_LONGEST_LEVEL = 80
_MOST_LISTED, _ROOM = 4, 30  # levels, and their characters
_UNCLEAR = re.compile(r"\b(and|or|is|not|to|from)\b|[,?:…]|( \S+){5}")


def rule_text(rule: Sequence[Condition]) -> str:
    return " and ".join(
        _interval(each) if isinstance(each, Interval) else _levels(each) for each in rule
    )


def _interval(interval: Interval) -> str:
    field, low, high = interval.field, interval.low, interval.high
    header = _enclosed(field.header)
    if field.feature == RECENCY and low == -inf and high % 1 == 0:
        return f"last purchase within {counted(int(high), 'day')}"
    if field.feature == RECENCY and interval.is_over and low % 1 == 0:
        return f"last purchase over {counted(int(low), 'day')} ago"
    if field.kind == "rank":
        first = 1 if low == -inf else int(low) + interval.is_over
        return f"{header} is {places_text(first, high)}"
    if low == high:
        return f"{header} is {amount_text(low, field)}"
    if low == -inf:
        if field.kind == "date":
            return f"{header} before {amount_text(high + 1, field)}"
        return f"{header} up to {amount_text(high, field)}"
    if high < inf:
        return f"{header} from {range_text(low, high, field)}"
    bound = "over" if interval.is_over else "on or after" if field.kind == "date" else "at least"
    return f"{header} {bound} {amount_text(low, field)}"


def _levels(condition: Levels) -> str:
    column, header = condition.field.column, _enclosed(condition.field.header)
    *others, last = (
        _enclosed(short(column.levels[level], _LONGEST_LEVEL, keep_end=True))
        for level in condition.levels
    )
    if column.ticks is not None:
        return f"{header} {'does not include' if condition.is_negated else 'includes'} {last}"
    is_long = len(others) >= _MOST_LISTED or (len(others) > 1 and len("".join(others)) > _ROOM)
    if column.ordered and is_long:  # a stretch of a scale
        return f"{header} is from {others[0]} to {last}"
    options = " or ".join(filter(None, [", ".join(others), last]))
    return f"{header} is {'not ' * condition.is_negated}{options}"


def _enclosed(text: str) -> str:
    """In quotes, if its words could be taken for the rule's own."""
    return f"“{text}”" if _UNCLEAR.search(text.replace("-to-", "")) else text
