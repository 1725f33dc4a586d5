"""Each segment's name, rule and spend, from the table's rows and their segments alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from som_core.arrays import Indices
from som_sheets.segments.encoding import Encoding
from som_sheets.segments.naming.candidates import Candidates, Sample
from som_sheets.segments.naming.fields import fields_of
from som_sheets.segments.naming.names import Name, segment_names
from som_sheets.segments.naming.rule_text import rule_text
from som_sheets.segments.naming.rules import count_rows
from som_sheets.segments.naming.trade import TradeWord, feature_values, trade_words
from som_sheets.segments.result import Mention, Rule, Segment, Shares, Summary, Term
from som_sheets.tables.model import Table
from som_sheets.tables.transactions.customers import SPEND


def named_segments(
    table: Table, encoding: Encoding, planes: Sequence[Summary], segments: Indices
) -> list[Segment]:
    """`segments` has each row's, from 0, and none is empty. Stability and group are not set."""
    order = segments.astype(np.int16).argsort(kind="stable")
    members = np.split(order, np.bincount(segments).cumsum()[:-1])
    found = [
        Segment(at + 1, "All rows", len(rows), len(rows) / len(segments), stability=1.0)
        for at, rows in enumerate(members)
    ]
    if (spend := feature_values(table, SPEND)) is not None:
        totals = np.bincount(segments, spend).tolist()
        whole = sum(totals)
        found = [
            replace(each, spend=total, spend_share=total / whole if whole > 0 else None)
            for each, total in zip(found, totals, strict=True)
        ]
    if len(members) == 1:
        return found
    fields = fields_of(table, encoding, planes)
    candidates = Candidates(fields, Sample(members))
    words = trade_words(table, fields, members)
    names = segment_names(fields, candidates, members, words)
    return [
        replace(
            each,
            name=name.text,
            rule=_rule(name, rows),
            mentions=_mentions(name, planes),
            terms=[_term(word, rows) for word in own],
        )
        for each, name, rows, own in zip(found, names, members, words, strict=True)
    ]


def _term(word: TradeWord, rows: Indices) -> Term:
    return Term(word.code, word.meaning, int(word.holds[rows].sum()), int(word.holds.sum()))


def _rule(name: Name, rows: Indices) -> Rule | None:
    return Rule(rule_text(name.rule), *count_rows(name.rule, rows)) if name.rule else None


def _mentions(name: Name, planes: Sequence[Summary]) -> list[Mention]:
    shares = [each for each in name.traits if isinstance(planes[each.field.plane], Shares)]
    with_levels = {each.field.plane: each.mention for each in shares}
    return [with_levels.get(at, Mention(at, degree=name.degrees.get(at))) for at in name.sides]
