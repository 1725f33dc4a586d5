"""The parts that the replies of the table jobs share."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from som_sheets.schemas import Message
from som_sheets.segments.encoding import Encoding
from som_sheets.segments.facts import (
    ColumnFacts,
    DriverFacts,
    GainFacts,
    NumberFacts,
    OutcomeFacts,
    RateFacts,
    SegmentFacts,
    TableFacts,
)
from som_sheets.segments.lists import Cell
from som_sheets.segments.model import Model
from som_sheets.segments.result import Analysis, Driver, Gain, Outcome, PlacedTable
from som_sheets.tables.model import Column, Table
from som_sheets.tables.words import fold
from som_sheets.text import counted, listed, quoted, short

_TOP_SHARE, _NAMED_DRIVERS = 0.2, 3
_VERDICTS = {
    "strong": "can be predicted well",
    "moderate": "can be predicted fairly well",
    "weak": "can be predicted only weakly",
    "unpredictable": "cannot be predicted from these columns",
}


def table_facts(table: Table, encoding: Encoding) -> TableFacts:
    return TableFacts(
        title=table.title,
        range=table.area.a1,
        header_row=table.header_row,
        rows_read=table.rows_read,
        filtered_rows=table.filtered_rows,
        rows_mapped=len(table.source_rows),
        columns=list(_column_facts(table.columns, encoding)),
    )


def _column_facts(columns: Sequence[Column], encoding: Encoding) -> Iterator[ColumnFacts]:
    transforms = {fold(code.name): code.transform for code in encoding.codes}
    for column in columns:
        yield ColumnFacts(
            name=column.name,
            letter=column.letter or None,
            role=column.role,
            reason=column.reason,
            transform=transforms.get(fold(column.name), "none"),
            weight=column.weight,
        )


def saved_segments(model: Model, segments: Sequence[Cell]) -> list[SegmentFacts]:
    """What a model knows of its segments, and how often each is among `segments`."""
    sizes = Counter(segments)
    known = zip_longest(model.segment_names, model.groups, model.segment_rules)
    return [
        SegmentFacts(id=id_, name=name, rows=sizes[id_], group=group, rule=rule or None)
        for id_, (name, group, rule) in enumerate(known, 1)
    ]


def segment_facts(done: Analysis | PlacedTable, model: Model) -> list[SegmentFacts]:
    facts = saved_segments(model, done.placement.segments.tolist())
    if isinstance(done, PlacedTable):
        return facts
    for each, segment in zip(facts, done.segments, strict=True):
        each.spend, each.spend_share = segment.spend, segment.spend_share
        if rule := segment.rule:
            each.rule, each.caught, each.others = rule.text, rule.caught, rule.others
        if outcome := done.outcome:
            observed = _finite(outcome.per_segment[each.id - 1])
            each.rate, each.mean = (observed, None) if outcome.kind == "rate" else (None, observed)
            each.lift = _finite(outcome.lifts[each.id - 1])
    return facts


def outcome_facts(outcome: Outcome) -> OutcomeFacts:
    shared: dict[str, Any] = {
        "name": outcome.name,
        "verdict": outcome.verdict,
        "summary": _summary(outcome),
        "known_rows": outcome.known_rows,
        "gains": [_as_facts(GainFacts, each) for each in outcome.gains],
        "drivers": [_as_facts(DriverFacts, each) for each in outcome.drivers],
    }
    if outcome.kind == "rate":
        return RateFacts(**shared, auc=outcome.score, level=outcome.level, rate=outcome.overall)
    return NumberFacts(**shared, r2=outcome.score, mean=outcome.overall)


def _as_facts(kind: type[Message], found: Gain | Driver) -> Message:
    values = {name: getattr(found, name) for name in kind.model_fields}
    return kind(
        **{name: _finite(it) if isinstance(it, float) else it for name, it in values.items()}
    )


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None


def _driver(driver: Driver) -> str:
    others = f" (and {counted(len(driver.related), 'related column')})" * bool(driver.related)
    return short(driver.column, keep_end=True) + others


def _summary(outcome: Outcome) -> str:
    name, is_rate = short(outcome.name), outcome.kind == "rate"
    rows = "the newest rows" if outcome.newest_by else "held-out rows"
    score = f"{'AUC' if is_rate else 'R²'} {outcome.score:z.2f} on {rows}"
    sentences = [f"{name} {_VERDICTS[outcome.verdict]} ({score})."]
    top = min(outcome.gains, key=lambda gain: abs(gain.share - _TOP_SHARE), default=None)
    if top and outcome.verdict != "unpredictable" and math.isfinite(top.captured):
        cases = f"the rows with {quoted(outcome.level)}" if outcome.level else "all its cases"
        cases = cases if is_rate else "its total"
        sentences.append(f"The top {top.share:.0%} hold {top.captured:.0%} of {cases}.")
    if drivers := list(map(_driver, outcome.drivers[:_NAMED_DRIVERS])):
        sentences.append(f"It depends most on {listed(drivers)}.")
    return " ".join(sentences)
