"""Columns whose header speaks of undoing, and whose cells mark the lines that it applies to."""

import re

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.transactions.baskets import agreement, raw_keys, variety
from som_sheets.tables.transactions.money import meaning
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.transactions.verdicts import having, judge, pattern
from som_sheets.tables.values.columns import SourceColumn

_FILLERS = words.FLAG.words | words.DATE.words | words.EVENT.words | words.BASKET.words
_CODE = r"[A-Z\d]{1,4}"
_MOST_MARKS = 12
_MOST_REMARKS, _MOST_REMARKS_ASKED = 2000, 40  # More are prose.
_MOST_MARKED = 1 / 3  # of the lines; more are kinds of sale


def _header(column: SourceColumn) -> str:
    """In words, also where it is spelt out letter by letter."""
    return re.sub(r"(?<=\b\w) (?=\w\b)", "", words.spaced(column.name))


def undoing_flags(column: SourceColumn) -> tuple[Indices, dict[str, Verdict]] | None:
    """A column such as "Returned" with yes and no, or "Cancelled at" with dates."""
    header = words.spaced(column.name.lower())
    word = pattern("cancelled", "refunded", "refund", "removed").search(header)
    if not word or not _FILLERS.issuperset(words.tokens(header.replace(word[0], " "))):
        return None
    verdict: Verdict = "no_sale" if pattern("removed").match(word[0]) else judge(word[0]) or "sale"
    # A refund's date may be that of a part.
    marked = ~column.blank if column.kind == "date" and verdict == "no_sale" else _ticks(column)
    return (marked.astype(np.intp), {"No": "sale", "Yes": verdict}) if marked.any() else None


def _ticks(column: SourceColumn) -> Flags:
    if column.kind == "text":
        return column.cells.where(lambda text: words.plain(text) in words.YES | words.TICK)
    is_flag = column.kind == "number" and np.isin(column.values[~column.blank], (0, 1)).all()
    return np.asarray((column.values == 1) & is_flag)


def doubtful_marks(column: SourceColumn, customers: Indices, *, is_foreign: bool) -> frozenset[str]:
    """The rare values under a header such as "Is test", "Valid" or "Rejection code".

    They may or may not undo their lines, as "Free cancellation" does not. Where most of a table's
    headers are foreign to the word lists, any such header may be that of the status.
    """
    name, header = column.name, _header(column)
    if words.REMARK.within(name):
        return _remarks_of_undoing(column)
    is_named = pattern("cancelled", "failed", "removed", "trial", "live").search(header)
    is_opaque = _codes_documents(column) or (is_foreign and not words.has_a_known_word(name))
    if not (is_named or is_opaque):
        return frozenset()
    is_code = column.kind == "text" or (column.kind == "number" and meaning(name) == "unknown")
    is_other = words.CUSTOMER.within(name) or words.NOT_OF_SALE.within(name)
    keys = raw_keys(column)
    if is_other or not is_code or variety(keys) > _MOST_MARKS:
        return frozenset()
    # What a customer keeps is theirs, but test orders have a customer of their own.
    if agreement(customers, keys + 1) == 1 and not pattern("trial").search(header):
        return frozenset()
    sizes = np.bincount(column.keys + 1)
    if sizes.max() < (1 - _MOST_MARKED) * sizes.sum():
        return frozenset()
    usual = int(sizes.argmax()) - 1
    return frozenset(it for key, it in enumerate(column.spellings.merged.names) if key != usual)


def _codes_documents(column: SourceColumn) -> bool:
    """As F2, G2 and S1 do under "Billing type", where one is a credit note."""
    name = column.name
    if column.kind != "text" or not words.KIND.within(name) or words.METHOD.within(name):
        return False
    is_named = any(it.within(name) for it in (words.BASKET, words.OF_SALE, words.DOCUMENT))
    return is_named and all(
        re.fullmatch(_CODE, it) and not judge(it) for it in column.spellings.merged.names
    )


def _remarks_of_undoing(column: SourceColumn) -> frozenset[str]:
    """In a table kept by hand, a note such as "Cancelled - away" stands for a status."""
    if column.kind != "text" or len(column.cells.texts.strings) > _MOST_REMARKS:
        return frozenset()
    names = column.spellings.merged.names
    found = frozenset(having("cancelled", names) + having("refunded", names))
    return found if len(found) <= _MOST_REMARKS_ASKED else frozenset()
