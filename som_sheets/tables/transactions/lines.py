"""Each line's customer, value and status, as the plan reads them."""

import re
from collections.abc import Sequence

import numpy as np

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Floats
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.options import StatusSetting
from som_sheets.tables.transactions.accounts import are_allowances, are_sales_negative
from som_sheets.tables.transactions.arithmetic import total_lines
from som_sheets.tables.transactions.baskets import MOST, Baskets
from som_sheets.tables.transactions.guests import customer_keys
from som_sheets.tables.transactions.ledger import Ledger, Lines, settle
from som_sheets.tables.transactions.money import Figures, is_converted, meaning, numbers_of
from som_sheets.tables.transactions.plan import Plan
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.transactions.statuses import StatusColumn, counts, with_setting
from som_sheets.tables.transactions.undoing import by_figures, reversals
from som_sheets.tables.values.numbers import CURRENCY
from som_sheets.tables.values.reporting import report_merges
from som_sheets.text import counted, listed, short


def lines_of(
    plan: Plan, log: DecisionLog, settings: Sequence[StatusSetting] = ()
) -> tuple[Lines, list[StatusColumn], bool]:
    """Also the statuses as they were judged, and whether purchases have a minus sign."""
    parts, reading, like, statuses = plan.parts, plan.reading, plan.request.like, plan.statuses
    customer = plan.columns[parts.group_by]
    report_merges(customer.name, customer.spellings.merged, log)
    others = [it for it in plan.columns.values() if it.name not in plan.method.ignored]
    customers = customer_keys(customer, others if plan.request.has_method else [], log)

    def having(*verdicts: Verdict) -> Flags:
        return np.asarray(sum((it.lines(*verdicts) for it in statuses), 0 * customers) > 0)

    documents = Baskets.of(plan.documents.of_line, customers, having("return"))
    amounts, quantities, refunds = _figures(plan, documents)
    texts = [it for it in others if it is not customer]
    if like:
        is_negative = like.amount_style.is_negative
    else:
        is_negative = not parts.quantity and are_sales_negative(amounts, customers, texts, statuses)
    if is_negative and reading:
        amounts = -amounts
        log.warn(
            f"{reading} is mostly negative, as on a bank statement, so money paid out counts "
            "as spend and money paid in as a return."
        )
    amounts = _as_returns(amounts, quantities < 0, documents)
    is_sold = ~having("return", "refunded", "no_sale") & (amounts > 0)
    # A refund that is net of the seller's fees is less than the amount, though it leaves nothing.
    is_partly_refunded = (refunds > 0) & (refunds < MOST * amounts) & ~plan.is_unpaid
    days = plan.columns[parts.date].values if parts.date else np.full(len(customers), np.nan)
    figures = customers, amounts, refunds, days
    statuses = [by_figures(each, is_sold, is_partly_refunded, *figures) for each in statuses]
    statuses = [reversals(each, having("return"), customers, amounts) for each in statuses]
    signs = _currency_signs(plan)
    statuses += signs
    for setting in (*plan.request.options.statuses, *settings):
        statuses = with_setting(statuses, setting, plan.request.names)
    is_note = having("return")
    amounts = _as_returns(amounts, is_note, documents)
    is_bare_refund = (refunds > 0) & ~(np.abs(amounts) > 0)
    amounts = np.where(is_bare_refund, -refunds, amounts)
    is_total = np.zeros_like(is_note)
    if reading and plan.request.has_method and reading.column not in plan.method.per_basket:
        counting = np.where(having("refunded", "no_sale"), 0, np.nan_to_num(amounts))
        is_total = total_lines(counting, documents, is_known=plan.method.has_total_lines)
    baskets = Baskets.of(plan.baskets.of_line, customers)
    if meaning(plan.method.refund or parts.amount or "") == "flow":
        is_credit = is_bare_refund
    else:
        is_credit = (amounts < 0) & (not (parts.quantity or is_note.any()))
    lines = Lines(
        customers,
        baskets,
        amounts,
        quantities,
        np.where(np.isnan(days), -baskets.max(-days)[baskets.of_line], days),
        refunds,
        is_return=(amounts < 0) | (quantities < 0) | is_note,
        is_refunded=having("refunded") & ~is_partly_refunded,
        is_no_sale=having("no_sale"),
        is_total=is_total,
        is_charge=having("charge"),
        may_be_payment=is_credit & ~are_allowances(texts, is_credit),
    )
    for each in statuses:
        if each.is_currency and reading and not is_converted(reading.column):
            _require_one_currency(each, lines)
        elif signs and each.source is signs[0].source:
            _require_one_sign(each, lines)
    return lines, statuses, is_negative


def settled(plan: Plan, lines: Lines, is_outside: Flags | None = None) -> Ledger:
    return settle(
        lines, is_outside, takes_returns_off=plan.request.has_method and bool(plan.reading)
    )


def _as_returns(amounts: Floats, is_back: Flags, documents: Baskets) -> Floats:
    """A document's signs are turned together, since a positive line on it undoes a discount."""
    is_turned = is_back & (documents.sum(amounts * is_back) > 0)[documents.of_line]
    return np.where(is_turned, -amounts, amounts)


def _figures(plan: Plan, baskets: Baskets) -> tuple[Floats, Floats, Floats]:
    """The amounts, quantities and refunds. With no money, every line is worth 1."""
    parts, method, ones = plan.parts, plan.method, np.ones(len(baskets.of_line))
    used = parts.amount, parts.quantity, parts.price, method.refund, method.discount, *method.extras
    used += (method.tax_rate, *method.refund_taxes, *method.additions)
    values = {name: numbers_of(plan.columns[name]) for name in used if name}
    if codes := plan.request.options.blank_codes:
        values = {name: np.where(np.isin(it, codes), np.nan, it) for name, it in values.items()}
    quantities = np.nan_to_num(values[parts.quantity], nan=1) if parts.quantity else ones
    if parts.quantity in plan.fills:
        quantities = baskets.shared(quantities)
    if not (reading := plan.reading):
        return ones, quantities, 0 * ones
    is_charge = sum((it.charge_lines() for it in plan.statuses), 0 * ones) > 0
    figures = Figures(values, baskets, frozenset([*method.per_basket, *plan.fills]), is_charge)
    amounts = figures.worth(reading, values[parts.price] * quantities if parts.price else None)
    refunds = np.abs(figures.of_lines(method.refund, amounts)) if method.refund else 0 * ones
    if method.refund and words.QUANTITY.within(method.refund):
        refunds = refunds * amounts / np.where(quantities == 0, np.nan, quantities)
    if method.refund_taxes:
        tax = np.nansum([np.abs(figures.of_lines(it, amounts)) for it in method.refund_taxes], 0)
        refunds = refunds / (1 + tax / np.where(amounts > 0, amounts, np.inf))
    return amounts, quantities, np.nan_to_num(refunds)


def _currency_signs(plan: Plan) -> list[StatusColumn]:
    """Where the amounts' own cells name several currencies, those are listed like statuses."""
    if not (plan.reading and plan.request.has_method):
        return []
    column = plan.columns[plan.reading.column]
    texts, own = column.cells.texts, column.notation.unit
    signs = [it for it in texts.units if it != own and re.fullmatch(CURRENCY, it, re.IGNORECASE)]
    places = np.array([signs.index(it) + 1 if it in signs else 0 for it in texts.units])
    keys = np.where(column.blank, -1, column.cells.spread(places[texts.unit_codes], 0))
    if not (keys > 0).any():
        return []
    saved = plan.method.verdicts.get(column.name, {})
    verdicts: dict[str, Verdict] = dict.fromkeys([own, *signs], "sale")
    return [StatusColumn(column, keys, verdicts, saved).judging(saved)]


def _require_one_sign(column: StatusColumn, lines: Lines) -> None:
    is_other = (column.keys > 0) & ~lines.is_no_sale & (lines.customers >= 0)
    if is_other.any():
        name, (own, *others) = column.source.name, column.verdicts
        skips = [{"column": name, "status": it, "counts": False} for it in others]
        raise RefusalError(
            "mixed_currencies",
            f"{short(name)} is in {own}, but in {listed(others)} on "
            f"{counted(int(is_other.sum()), 'line')} (the first is "
            f"{column.source.first_cell(is_other)}), so the amounts cannot be added. Convert them, "
            "or leave the other currencies out (--skip-status).",
            options=["statuses"],
            alternatives=[Alternative(f"Only {own}", {"statuses": skips})],
        )


def _require_one_currency(column: StatusColumn, lines: Lines) -> None:
    is_used = ~lines.is_no_sale & (lines.customers >= 0) & (np.abs(lines.amounts) > 0)
    used = {
        status: having
        for key, status in enumerate(column.verdicts)
        if (having := is_used & (column.keys == key)).any()
    }

    def only(kept: str) -> dict[str, object]:
        setting = {"column": column.source.name, "counts": False}
        return {"statuses": [setting | {"status": it} for it in used if it != kept]}

    mapped = {words.fold(status) for status, verdict in column.saved.items() if counts(verdict)}
    if len(used) > 1 or (mapped and not mapped.issuperset(map(words.fold, used))):
        totals = listed(
            f"{np.nansum(lines.amounts[it]):,.2f} in that of {column.source.first_cell(it)}"
            for it in used.values()
        )
        ways = [Alternative(f"Only {short(it)}", only(it)) for it in used]
        problem = "another currency than the map" if mapped else "several currencies"
        raise RefusalError(
            "mixed_currencies",
            f"{short(column.source.name)} has {problem}, so the amounts cannot be added: {totals}. "
            "Convert them, or leave the other currencies out (--skip-status). If the amounts "
            "are already in one currency, ignore that column.",
            options=["statuses"],
            alternatives=[] if mapped else ways,
        )
