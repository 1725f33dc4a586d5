"""The trade's words for customers, after a roll-up: best, new, lapsed, one-time and so on."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_sheets.segments.naming.amounts import amount_text
from som_sheets.segments.naming.comparisons import Comparison, median
from som_sheets.segments.naming.conditions import is_most
from som_sheets.segments.naming.fields import Field
from som_sheets.tables.model import Table
from som_sheets.tables.transactions.customers import BASKETS, RECENCY, SPEND, TENURE
from som_sheets.text import counted

Code = Literal["best", "loyal", "new", "lapsed", "active", "one-time", "repeat"]

_GAPS_TO_LAPSE = 3  # One in twenty waits longer than that, if purchases come at random.
_LEAST_DAYS_TO_LAPSE = 30
_DAYS_ACTIVE = 30, 90  # the limits within which it is one usual gap
_PART_OF_PERIOD = 1 / 4
_MOST_DAYS_NEW = 180
_TOP_SPEND = 2 / 3  # a quantile
_LEAST_LOYAL_BASKETS = 4


@dataclass(frozen=True, eq=False)
class TradeWord:
    code: Code
    holds: Flags  # (n_rows,)
    meaning: str
    sides: dict[int, int]  # the planes that it speaks of, and at which end of each
    covers: Sequence[int]  # those of which it leaves nothing to say


def feature_values(table: Table, name: str) -> Floats | None:
    """Of one of the columns that a roll-up computes."""
    found = (each for each in table.columns if each.name == name and not each.letter)
    return next((each.values for each in found), None) if table.reconciliation else None


def trade_words(
    table: Table, fields: Sequence[Field], members: Sequence[Indices]
) -> list[list[TradeWord]]:
    """For each segment, at most one word on when its customers buy and one on how often."""
    features = {field.feature: field for field in fields if field.feature}
    is_outcome = table.outcome and table.outcome.name == TENURE
    words = _definitions(
        features,
        None if is_outcome else feature_values(table, TENURE),
        is_dated=feature_values(table, RECENCY) is not None,
    )
    is_true = {
        code: [is_most(word.holds[rows]) for rows in members] for code, word in words.items()
    }
    if "best" in words:
        spend = Comparison(features[SPEND].values, members)
        is_true["best"] = [
            it and not spend.ahead_of(at, 1) for at, it in enumerate(is_true["best"])
        ]
    # What is true of every segment names none.
    telling = {code: flags for code, flags in is_true.items() if not all(flags)}

    def first(segment: int, *codes: Code) -> list[TradeWord]:
        return [words[code] for code in codes if code in telling and telling[code][segment]][:1]

    return [
        first(at, "best", "loyal")
        or first(at, "new", "lapsed", "active") + first(at, "one-time", "repeat")
        for at in range(len(members))
    ]


def _definitions(
    features: dict[str, Field], tenure: Floats | None, *, is_dated: bool
) -> dict[Code, TradeWord]:
    words: dict[Code, TradeWord] = {}

    def define(
        code: Code, holds: Flags, meaning: str, sides: dict[str, int], covers: Sequence[str] = ()
    ) -> None:
        planes = {features[name].plane: side for name, side in sides.items() if name in features}
        covered = [features[name].plane for name in covers]
        words[code] = TradeWord(code, holds, meaning, planes, covered)

    baskets, spend, recency = (
        features[name].values if name in features else None for name in (BASKETS, SPEND, RECENCY)
    )
    if baskets is not None:
        define("one-time", baskets == 1, "one basket", {BASKETS: -1}, [BASKETS])
        define("repeat", baskets > 1, "more than one basket", {BASKETS: 1})
    is_current: Flags | bool = True
    current = ""
    if recency is not None:
        first = recency if tenure is None else tenure
        period = float(np.fmax.reduce(first))
        recent, lapse = _days_active_and_to_lapse(period, first - recency, baskets)
        is_current, current = recency <= lapse, f", and bought within {_days(lapse)}"
        define("lapsed", recency > lapse, f"no purchase for over {_days(lapse)}", {RECENCY: 1})
        if (recency > lapse).any():
            define("active", recency <= recent, f"bought within {_days(recent)}", {RECENCY: -1})
        if tenure is not None:
            # Whoever first shows up early in the data may have bought before it began.
            newest = min(_PART_OF_PERIOD * period, _MOST_DAYS_NEW, lapse, period - lapse)
            define("new", tenure <= newest, f"first bought within {_days(newest)}", {RECENCY: -1})
        if baskets is not None and period > lapse:
            often = max(_LEAST_LOYAL_BASKETS, int(median(baskets)) + 1)
            stay = ceil(_PART_OF_PERIOD * period)
            is_loyal = (baskets >= often) & (first - recency >= stay) & is_current
            meaning = f"{often:,} baskets or more over at least {_days(stay)}{current}"
            define("loyal", is_loyal, meaning, {BASKETS: 1, RECENCY: -1}, [BASKETS])
    if spend is not None and (recency is not None or not is_dated):
        top = float(np.quantile(spend, _TOP_SPEND, method="lower"))
        meaning = f"in the top third by spend (over {amount_text(round(top, 2), features[SPEND])})"
        sides = {SPEND: 1, RECENCY: -1}
        define("best", (spend > top) & is_current, meaning + current, sides, [SPEND])
    return words


def _days(count: float) -> str:
    return counted(int(count), "day")


def _days_active_and_to_lapse(
    period: float, spans: Floats, baskets: Floats | None
) -> tuple[float, float]:
    """`spans` are the days from each customer's first purchase to the last."""
    returned = spans > 0
    if baskets is None or not returned.any():
        return _DAYS_ACTIVE[1], max(period / 2, _GAPS_TO_LAPSE * _LEAST_DAYS_TO_LAPSE)
    usual_gap = median(spans[returned] / np.maximum(baskets[returned] - 1, 1))
    least = max(min(_PART_OF_PERIOD * period, 365), _LEAST_DAYS_TO_LAPSE)
    return float(np.clip(usual_gap, *_DAYS_ACTIVE)), max(_GAPS_TO_LAPSE * usual_gap, least)
