"""Finds the columns of statuses, and gives them their saved and chosen verdicts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.options import StatusSetting
from som_sheets.tables.roles.choices import Names
from som_sheets.tables.transactions.baskets import MOST, agreement, raw_keys, variety
from som_sheets.tables.transactions.marks import doubtful_marks, undoing_flags
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.transactions.verdicts import having, is_among, judge, pattern, verdicts_of
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.numbers import CURRENCY
from som_sheets.text import listed, short

_MOST_STATUSES = 40
# All that results without a `Method` knew, as whole values under such headers.
_FIRST_HEADERS = (
    r"status|typ\b|状態|状态|区分|\b(state|type|statut|etat|estado|stato|tipo|статус)\b"
)
_FIRST_WORDS = """refund refunded return returned cancelled canceled cancellation void voided failed
declined chargeback creditnote storno storniert retoure erstattet annule annulee rembourse
remboursee cancelado cancelada anulado anulada devolucion reembolso annullato возврат отменен
отменён 返品 取消 キャンセル 退款 view pageview click cart addtocart removefromcart"""


@dataclass(frozen=True, eq=False)
class StatusColumn:
    source: SourceColumn
    keys: Indices  # of each line's status, or -1
    verdicts: dict[str, Verdict]  # in the order of the keys
    saved: Mapping[str, Verdict]  # those of a saved result
    is_currency: bool = False
    charges: frozenset[str] = frozenset()  # those of its statuses that are shipping or tax, folded
    lists_charges: bool = False  # It is a column of items, and only shipping and tax have keys.
    is_picked: bool = False  # Only some of its values have keys.
    unknown: frozenset[str] = frozenset()  # statuses of orders that nothing has judged yet
    chosen: frozenset[str] = frozenset()  # by the user

    def lines(self, *verdicts: Verdict) -> Flags:
        return np.array([*(it in verdicts for it in self.verdicts.values()), False])[self.keys]

    def charge_lines(self) -> Flags:
        return np.array([*(words.fold(it) in self.charges for it in self.verdicts), False])[
            self.keys
        ]

    def judging(self, verdicts: Mapping[str, Verdict]) -> "StatusColumn":
        folded = {words.fold(status): verdict for status, verdict in verdicts.items()}
        changed = {it: folded.get(words.fold(it), was) for it, was in self.verdicts.items()}
        unknown = frozenset(it for it in self.unknown if words.fold(it) not in folded)
        return replace(self, verdicts=changed, unknown=unknown)


def counts(verdict: Verdict) -> bool:
    return verdict in ("sale", "return")


def status_column(
    column: SourceColumn, saved: Mapping[str, Verdict], customers: Indices | None = None
) -> StatusColumn | None:
    """It is told by its header or by its values."""
    name = column.name
    if flags := undoing_flags(column):
        return StatusColumn(column, *flags, saved).judging(saved)
    is_named = words.STATUS.within(name)
    is_coded = is_named or words.REGION.ends(name)  # as in current_state
    is_coded = is_coded and column.kind == "number" and not np.nansum(column.values % 1)
    is_coded = is_coded and (words.STATUS.ends(name) or not words.MEASURE.within(name))
    if (
        not (column.kind == "text" or is_coded)
        or not 0 < variety(raw_keys(column)) <= _MOST_STATUSES
    ):
        return None
    statuses = column.spellings.merged.names
    found = StatusColumn(column, column.keys, dict.fromkeys(statuses, "sale"), saved)
    if words.CURRENCY.within(name) or all(re.fullmatch(CURRENCY, it.upper()) for it in statuses):
        return replace(found, is_currency=True).judging(saved)
    is_other = words.NAME.within(name) or words.PRODUCT.ends(name) or words.REMARK.within(name)
    if words.CUSTOMER.within(name) or words.NOT_OF_SALE.within(name) or (is_other and not is_named):
        return None
    is_method = words.METHOD.within(name) or (words.PAID.within(name) and not is_named)
    are_tenders = is_method and not is_named and bool(having("tender", [*statuses, *saved]))
    verdicts = verdicts_of(
        column, [] if is_method else [*statuses, *saved], are_tenders=are_tenders
    )
    is_telling = any(
        verdict == "return" or (verdict != "sale" and not _may_name_goods(words.spaced(status)))
        for status, verdict in verdicts.items()
    )
    is_telling |= bool(set(saved.values()) - {"sale"})
    found = found.judging(verdicts).judging(saved)
    customers = None if are_tenders else customers
    if customers is not None and _is_of_orders(found, verdicts, customers, is_telling=is_telling):
        return replace(found, unknown=_unknown(found, verdicts))
    return found if is_named or is_telling or saved else None


def _is_of_orders(
    column: StatusColumn, known: Mapping[str, Verdict], customers: Indices, *, is_telling: bool
) -> bool:
    """Whether it plainly tells what became of orders or payments, unlike Marital status."""
    name, tokens = column.source.name, set(words.tokens(column.source.name))
    if words.STATUS.within(name) and any(
        it.within(name) for it in (words.BASKET, words.PAID, words.OF_SALE)
    ):
        return True
    if is_among(known, "won"):
        return True
    keys = column.keys[column.keys >= 0]
    # Two letters prove nothing: OK is also a state.
    is_worded = [it in known and (len(it) > 2 or not it.isascii()) for it in column.verdicts]
    is_worded_mostly = bool(np.array(is_worded)[keys].mean() > 1 / 2)
    tokens -= words.KEY.words | words.NAME.words | words.LINE.words | words.BASKET.words
    is_bare = bool(tokens) and tokens <= words.STATUS.words | words.STAGE.words
    if is_telling or (is_among(known, "invoice") and not words.METHOD.within(name)):
        is_plain = is_among(known, "cancelled", "refunded") and not words.CARRIAGE.within(name)
        return is_worded_mostly or is_plain or (is_bare and words.STATUS.within(name))
    if having("standing", list(column.verdicts)):
        return False
    is_worded_mostly |= any(map(judge, column.saved)) and words.STATUS.within(name)
    # A customer's own status stays the same from order to order.
    is_changing = agreement(customers, column.keys + 1) < (1 if tokens == {"status"} else MOST)
    is_other = any(it.within(name) for it in (words.CARRIAGE, words.OTHER_DATE, words.ADDRESS))
    is_other |= words.REGION.within(name) and column.source.kind == "text"
    is_named = words.STATUS.within(name) or column.source.kind == "number"
    return (is_bare and is_worded_mostly) or (is_named and is_changing and not is_other)


def _unknown(column: StatusColumn, known: Mapping[str, Verdict]) -> frozenset[str]:
    """Where no status is known as a sale, the commonest is one, since the table is of sales."""
    saved = set(map(words.fold, column.saved))
    sizes = {
        status: np.count_nonzero(column.keys == key)
        for key, status in enumerate(column.verdicts)
        if not (status in known or words.fold(status) in saved or having("standing", [status]))
    }
    has_sales = "sale" in [it for status, it in column.verdicts.items() if status not in sizes]
    if sizes and not (has_sales or "sale" in column.saved.values()):
        usual = max(sorted(sizes), key=sizes.__getitem__)
        if sizes[usual] >= np.count_nonzero(column.keys < 0):
            del sizes[usual]
    return frozenset(sizes)


def _may_name_goods(text: str) -> bool:
    return bool(pattern("noun").search(text) and not pattern("noun").fullmatch(text))


def _picked(
    column: SourceColumn, statuses: Iterable[str], saved: Mapping[str, Verdict]
) -> StatusColumn:
    """Some values of a column as its statuses."""
    levels, wanted = column.spellings.merged.names, set(map(words.fold, statuses))
    picked = [key for key, it in enumerate(levels) if words.fold(it) in wanted]
    keys = np.full(len(levels) + 1, -1)
    keys[picked] = np.arange(len(picked))
    verdicts: dict[str, Verdict] = {levels[key]: "sale" for key in picked}
    return StatusColumn(column, keys[column.keys], verdicts, saved, is_picked=True).judging(saved)


def _judged(
    column: SourceColumn, saved: Mapping[str, Verdict], customers: Indices, *, is_foreign: bool
) -> StatusColumn | None:
    found = status_column(column, saved, customers)
    if found and (found.is_currency or found.unknown or set(found.verdicts.values()) - {"sale"}):
        return found
    if marks := doubtful_marks(column, customers, is_foreign=is_foreign):
        is_short = not words.REMARK.within(column.name)
        every = _picked(column, column.spellings.merged.names if is_short else [*marks, *saved], {})
        return replace(every, saved=saved, unknown=marks).judging(saved)
    return found or (_picked(column, saved, saved) if saved else None)


def with_named(
    statuses: list[StatusColumn],
    columns: Sequence[SourceColumn],
    settings: Sequence[StatusSetting],
    names: Names,
) -> list[StatusColumn]:
    """A setting that names its column may pick lines by any value of any column."""
    wanted: dict[str, set[str]] = defaultdict(set)
    for setting in settings:
        wanted[names.require(setting.column) if setting.column else ""].add(
            words.fold(setting.status)
        )
    found = []
    for each in statuses:
        name = each.source.name
        wanted[name] -= set(map(words.fold, each.verdicts))
        more = set() if each.lists_charges else wanted.pop(name)
        if more and each.is_picked:
            wider = _picked(each.source, [*each.verdicts, *more], each.saved)
            each = replace(wider.judging(each.verdicts), unknown=each.unknown)
        found.append(each)
    return found + [_picked(it, wanted[it.name], {}) for it in columns if wanted[it.name]]


def status_columns(
    columns: Sequence[SourceColumn],
    saved: Mapping[str, Mapping[str, Verdict]],
    names: Names,
    customers: Indices,
) -> list[StatusColumn]:
    """With the verdicts of a saved result. A column under a new header is known by its statuses."""
    verdicts = {names.by_name(name): it for name, it in saved.items()}
    is_foreign = 2 * sum(map(words.has_a_known_word, names.letters)) < len(names.letters)
    judged_columns = (
        _judged(it, verdicts.get(it.name, {}), customers, is_foreign=is_foreign) for it in columns
    )
    found = list(filter(None, judged_columns))
    for name, judged in saved.items():
        if names.by_name(name):
            continue
        known = set(map(words.fold, judged))
        renamed = [
            it
            for it in found
            if not it.saved
            and 2 * len(known & set(map(words.fold, it.verdicts))) > len(it.verdicts)
        ]
        if len(renamed) == 1:
            found[found.index(renamed[0])] = replace(renamed[0], saved=judged).judging(judged)
        elif set(judged.values()) - {"sale"}:
            raise missing_from_table(name)
    return found


def missing_from_table(name: str) -> RefusalError:
    return RefusalError(
        "missing_column",
        f"The saved result needs {short(name)} to work out the spend, and this table lacks it. "
        "Give that column its former header, or add it empty.",
    )


def as_first_saved(column: SourceColumn) -> StatusColumn | None:
    if column.kind != "text" or not re.search(_FIRST_HEADERS, " ".join(words.tokens(column.name))):
        return None
    verdicts: dict[str, Verdict] = {
        it: "no_sale" if words.spaced(it).replace(" ", "") in _FIRST_WORDS.split() else "sale"
        for it in column.spellings.merged.names
    }
    return StatusColumn(column, column.keys, verdicts, {})


def with_setting(
    columns: list[StatusColumn], setting: StatusSetting, names: Names
) -> list[StatusColumn]:
    name = setting.column and names.require(setting.column)
    having = {
        each: verdict
        for each in columns
        for status, verdict in each.verdicts.items()
        if name in (None, each.source.name) and words.fold(status) == words.fold(setting.status)
    }
    if len(having) != 1:
        where = listed(each.source.letter for each in having)
        raise RefusalError(
            "no_such_status",
            f'The status "{short(setting.status)}" is in columns {where}. Name one of them.'
            if having
            else f'No line has the status "{short(setting.status)}". Inspect lists them. '
            "For any other column, name it too: COLUMN=VALUE.",
        )
    ((column, verdict),) = having.items()
    if setting.counts and setting.is_return is not None:
        verdict = "return" if setting.is_return else "sale"
    elif counts(verdict) != setting.counts:
        is_charge = words.fold(setting.status) in column.charges
        verdict = "sale" if setting.counts else "charge" if is_charge else "no_sale"
    chosen = {it for it in column.verdicts if words.fold(it) == words.fold(setting.status)}
    judged = replace(column.judging({setting.status: verdict}), chosen=column.chosen | chosen)
    return [judged if it is column else it for it in columns]
