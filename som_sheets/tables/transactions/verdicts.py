"""What the words of a status say of its lines: a sale, a return, or no sale."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.values.columns import SourceColumn

_FOUND_INSIDE = "stands", "succeeded", "failed", "cancelled", "refunded", "refund"
_PARTS = re.compile(r"[/,;:(]| [-–—] ")
_FEW_LINES = 20
_SIDES = {"d", "c"}, {"dr", "cr"}, {"s", "h"}  # headers for debit or credit


@cache
def pattern(*lists: str) -> re.Pattern[str]:
    return re.compile("|".join(map(words.phrases, lists)))


def is_among(texts: Iterable[str], *lists: str) -> bool:
    """Whether one of the texts is, as a whole, a phrase of those lists."""
    return any(pattern(*lists).fullmatch(words.spaced(it)) for it in texts)


def _says(text: str, name: str, *, negated: bool = False) -> bool:
    tenders = [it.span() for it in pattern("tender").finditer(text)]
    before, after = pattern("negation").pattern + r" ?(yet |been )?$", pattern("negation_after")
    return any(
        negated == bool(re.search(before, text[: it.start()]) or after.match(text[it.end() :]))
        for it in pattern(name).finditer(text)
        # "Contra reembolso" is a way to pay, and no refund.
        if not any(start <= it.start() and it.end() <= end for start, end in tenders)
    )


def says_cancelled(status: str) -> bool:
    return _says(words.spaced(status), "cancelled")


def judge(status: str, beside: Sequence[str] = ()) -> Verdict | None:
    """`beside` are the statuses of its column. A status with no known word has no verdict."""
    parts = [judge(it, beside) for it in _PARTS.split(status)] if _PARTS.search(status) else []
    if "no_sale" in parts and parts.count("no_sale") + parts.count("refunded") > 1:
        return "no_sale"  # "Cancelled / declined"
    text, is_beside = words.spaced(status), partial(is_among, beside)
    has_failed = _says(text, "failed") or _says(text, "succeeded", negated=True)
    is_cancelled, was_refunded = _says(text, "cancelled"), _says(text, "refunded")
    is_refund = was_refunded or _says(text, "refund")
    is_part, is_typed = _says(text, "partly"), is_beside("sale", "invoice", "payment", "debit")
    rules: tuple[tuple[object, Verdict | None], ...] = (
        (pattern("won").fullmatch(text), "sale"),
        (_says(text, "credit_note") and not (has_failed or is_cancelled), "return"),
        (is_refund and is_typed and not (has_failed or was_refunded), "return"),
        (has_failed and (is_refund or is_cancelled), "sale"),  # "Refund declined"
        (is_part, "sale"),
        (is_refund, "refunded"),
        (has_failed or is_cancelled or pattern("unmade").fullmatch(text), "no_sale"),
        (pattern("payment").fullmatch(text) and is_beside("invoice"), "no_sale"),
        (pattern("trial").fullmatch(text) and is_beside("live"), "no_sale"),
        (pattern("live").fullmatch(text) and is_beside("trial"), "sale"),
        (pattern("offer").fullmatch(text) and is_beside("sale", "invoice"), "no_sale"),
        (pattern("credit").fullmatch(text) and is_beside("invoice", "debit", "sale"), "return"),
        (is_beside("won"), None),  # An open deal is no sale, but a lost bet is one.
        (pattern(*_FOUND_INSIDE).search(text), "sale"),  # Any word of no sale is negated here.
        (pattern("sale", "invoice", "debit", "payment").fullmatch(text), "sale"),
    )
    return next((verdict for applies, verdict in rules if applies), None)


def having(name: str, statuses: Sequence[str]) -> list[str]:
    return [it for it in statuses if pattern(name).search(words.spaced(it))]


def verdicts_of(
    column: SourceColumn, beside: list[str], *, are_tenders: bool
) -> dict[str, Verdict]:
    """Among ways to pay, Credit is a card, and a credit note pays for a sale."""
    statuses = column.spellings.merged.names
    sizes = np.bincount(column.keys + 1, minlength=len(statuses) + 1)[1:]
    # Beside "Sale of goods", "Return of goods" is a document of its own.
    commonest = statuses[int(sizes.argmax())]
    is_typed = beside and not words.STATUS.within(column.name) and having("refund", statuses)
    sales = [commonest] if is_typed and pattern("sale").match(words.spaced(commonest)) else []
    beside = beside + ["sale"] * len(sales)
    found: dict[str, Verdict] = dict.fromkeys(sales, "sale")
    found |= {status: it for status in statuses if (it := judge(status, beside))}
    if having("one_way", statuses) and not words.STATUS.within(column.name):
        found = {status: it for status, it in found.items() if not having("way_back", [status])}
    # What most lines end in is the end of a hire, and no refund.
    if found.get(commonest) == "refunded" and sizes.max() > max(sizes.sum() / 2, _FEW_LINES):
        del found[commonest]
    if are_tenders:
        return {status: it for status, it in found.items() if it != "return"}
    return found | (_sides_of_an_account(column) if beside else {})


def _sides_of_an_account(column: SourceColumn) -> dict[str, Verdict]:
    """A purchase is a debit in some books and a credit in others, so the commoner is the sale."""
    statuses, header = column.spellings.merged.names, set(words.tokens(column.name))
    sides = [
        [key for key, it in enumerate(statuses) if is_among([it], side)]
        for side in ("debit", "credit")
    ]
    if not all(sides):
        if len(statuses) != 2 or not (len(header & words.FLOW.words) > 1 or header in _SIDES):
            return {}
        sides = [[0], [1]]
    sales, returns = sorted(sides, key=lambda keys: -np.isin(column.keys, keys).sum())
    return {statuses[it]: "sale" if it in sales else "return" for it in (*sales, *returns)}
