"""Each line's customer, value and status, as the plan reads them."""

from dataclasses import astuple

import numpy as np

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Floats, Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.options import TableOptions
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.roles.choices import Names
from som_sheets.tables.transactions.arithmetic import MOST
from som_sheets.tables.transactions.baskets import Baskets
from som_sheets.tables.transactions.ledger import Lines
from som_sheets.tables.transactions.money import Figures, is_converted, numbers_of
from som_sheets.tables.transactions.plan import Plan
from som_sheets.tables.transactions.schemas import Verdict
from som_sheets.tables.transactions.statuses import StatusColumn, counts, with_settings
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.reporting import report_merges
from som_sheets.text import counted, listed, short


def lines_of(
    plan: Plan, options: TableOptions, like: TableRecipe | None, names: Names, log: DecisionLog
) -> tuple[Lines, list[StatusColumn], bool]:
    """Also the statuses as they were judged, and whether purchases have a minus sign."""
    parts, money = plan.parts, plan.money
    customer = plan.columns[parts.group_by]
    report_merges(customer.name, customer.spellings.merged, log)
    customers = _customer_keys(customer, log)
    baskets = Baskets.of(plan.baskets.of_line, customers)
    saved = like.method.verdicts if like and like.method else {}
    saved = {names.by_name(name) or name: verdicts for name, verdicts in saved.items()}
    statuses = [each.judging(saved.get(each.source.name, {})) for each in plan.statuses]

    def having(*verdicts: Verdict) -> Flags:
        return np.asarray(np.any([nowhere, *(it.lines(*verdicts) for it in statuses)], axis=0))

    nowhere = np.zeros(len(customers), bool)
    documents = Baskets.of(plan.documents.of_line, customers, having("return"))
    amounts, quantities, refunds = _figures(plan, documents, options)
    is_negative = not parts.quantity and bool(np.sum(amounts < 0) > np.sum(amounts > 0))
    is_negative = like.amount_style.is_negative if like else is_negative
    if is_negative and money.reading:
        amounts = -amounts
        log.warn(
            f"{money.reading} is mostly negative, as on a bank statement, so money paid out counts "
            "as spend and money paid in as a return."
        )
    amounts = np.where(quantities < 0, -np.abs(amounts), amounts)
    is_sold = ~having("return", "refunded", "no_sale") & (amounts > 0)
    statuses = [_by_figures(each, is_sold, customers, amounts, refunds) for each in statuses]
    statuses = [each.judging(saved.get(each.source.name, {})) for each in statuses]
    statuses = with_settings(statuses, options.statuses, names)
    is_note = having("return")
    is_turned = is_note & (documents.sum(amounts * is_note) > 0)[documents.of_line]
    amounts = np.where(is_turned, -amounts, amounts)
    is_bare_refund = (refunds > 0) & ~(np.abs(amounts) > 0)
    amounts = np.where(is_bare_refund, -refunds, amounts)
    lines = Lines(
        customers,
        baskets,
        amounts,
        quantities,
        plan.columns[parts.date].values if parts.date else np.full(len(customers), np.nan),
        refunds,
        is_return=(amounts < 0) | (quantities < 0) | is_note,
        is_refunded=having("refunded"),
        is_no_sale=having("no_sale"),
        may_be_ledger=not (parts.quantity or is_note.any()),
    )
    if money.reading and not is_converted(money.reading.column):
        for each in statuses:
            if each.is_currency:
                _require_one_currency(each, lines, saved.get(each.source.name, {}))
    return lines, statuses, is_negative


def _figures(plan: Plan, baskets: Baskets, options: TableOptions) -> tuple[Floats, Floats, Floats]:
    """The amounts, quantities and refunds. With no money, every line is worth 1."""
    money, reading, ones = plan.money, plan.money.reading, np.ones(len(baskets.of_line))
    used = money.quantity, money.price, money.refund, *(astuple(reading)[:3] if reading else ())
    values = {name: numbers_of(plan.columns[name]) for name in used if name}
    for name, each in values.items() if options.blank_codes else ():
        values[name] = np.where(np.isin(each, options.blank_codes or []), np.nan, each)
    quantities = np.nan_to_num(values[money.quantity], nan=1) if money.quantity else ones
    if money.quantity in plan.fills:
        quantities = baskets.shared(quantities)
    if not reading:
        return ones, quantities, 0 * ones
    figures = Figures(values, baskets, money.per_basket.union(plan.fills))
    amounts = figures.worth(reading, values[money.price] * quantities if money.price else None)
    refunds = np.abs(figures.of_lines(money.refund, amounts)) if money.refund else 0 * ones
    if money.refund and words.QUANTITY.within(money.refund):
        refunds = refunds * amounts / np.where(quantities == 0, np.nan, quantities)
    return amounts, quantities, np.nan_to_num(refunds)


def _by_figures(
    column: StatusColumn, is_sold: Flags, customers: Indices, amounts: Floats, refunds: Floats
) -> StatusColumn:
    """A status such as "Refund" may mark a sale that was undone, or the line that undoes it."""
    changed: dict[str, Verdict] = {}
    for key, (status, verdict) in enumerate(column.verdicts.items()):
        if verdict != "refunded" or key not in column.keys:
            continue
        marked, marks = column.keys == key, customers + 1j * amounts.round(2)
        sales, sizes = np.unique_counts(marks[is_sold])
        are_twins = np.isin(marks[marked], sales).mean() >= MOST and 2 * len(sales) > sizes.sum()
        if (amounts[marked] <= 0).all() or (are_twins and marked.sum() > 1):
            changed[status] = "return"
        elif (refunds[marked] > 0).all() and (refunds[marked] < MOST * amounts[marked]).any():
            changed[status] = "sale"  # The column of refunds tells how much went back.
    return column.judging(changed)


def _require_one_currency(column: StatusColumn, lines: Lines, saved: dict[str, Verdict]) -> None:
    is_used = ~lines.is_no_sale & (lines.customers >= 0)
    used = {
        status: having
        for key, status in enumerate(column.verdicts)
        if (having := is_used & (column.keys == key)).any()
    }

    def only(kept: str) -> dict[str, object]:
        setting = {"column": column.source.name, "counts": False}
        return {"statuses": [setting | {"status": it} for it in used if it != kept]}

    mapped = {words.fold(status) for status, verdict in saved.items() if counts(verdict)}
    if len(mapped.union(map(words.fold, used))) > 1:
        totals = listed(
            f"{np.nansum(lines.amounts[it]):,.2f} in that of {column.source.first_cell(it)}"
            for it in used.values()
        )
        problem = "another currency than the map" if mapped else "several currencies"
        raise RefusalError(
            "mixed_currencies",
            f"{short(column.source.name)} has {problem}, so the amounts cannot be added: {totals}. "
            "Convert them, or leave the other currencies out (--skip-status). If the amounts "
            "are already in one currency, ignore that column.",
            options=["statuses"],
            alternatives=[]
            if mapped
            else [Alternative(f"Only {short(it)}", only(it)) for it in used],
        )


def _customer_keys(customer: SourceColumn, log: DecisionLog) -> Indices:
    """The keys, with -1 also where a word or a number stands in for a missing id."""
    cells, keys = customer.cells, customer.keys
    guests = cells.where(lambda text: _run_together(text) in words.NOBODY.words)
    numbers = cells.figures()
    guests |= (numbers == -1) & ~(numbers < -1).any()
    if (zeros := numbers == 0).any():
        # Ids may count from 0. Then 1 follows, and 0 has about as many lines as the others.
        others = np.bincount(keys[(keys >= 0) & ~zeros], minlength=1)
        if not (numbers == 1).any() or zeros.sum() > 2 * others.max():
            guests |= zeros
    guests &= keys >= 0
    if count := int(guests.sum()):
        log.warn(
            f"An id such as Guest or 0 stands for no customer: {counted(count, 'line')} "
            f"of {short(customer.name)} (the first is {customer.first_cell(guests)})."
        )
    return np.where(guests, -1, keys)


def _run_together(text: str) -> str:
    """Letters only, so that "Walk-in" is "walkin". Text with a digit is a real id."""
    return "" if any(map(str.isdigit, text)) else "".join(words.tokens(text))
