"""From one row for each line of a purchase to one row for each customer."""

from dataclasses import replace

import numpy as np

from som_sheets.tables.arrays import Indices
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.model import Column, LeftOut, Table
from som_sheets.tables.recipe import ColumnRecipe
from som_sheets.tables.transactions.baskets import variety
from som_sheets.tables.transactions.customers import customer_columns, features, per_customer
from som_sheets.tables.transactions.ledger import Ledger, Lines
from som_sheets.tables.transactions.lines import lines_of, settled
from som_sheets.tables.transactions.plan import Plan
from som_sheets.tables.transactions.schemas import LineTotal, PartCode, Reconciliation, StatusTotal
from som_sheets.tables.transactions.statuses import StatusColumn, counts
from som_sheets.tables.transactions.timing import timing_of
from som_sheets.tables.transactions.unknown_statuses import require_known_statuses
from som_sheets.text import counted, listed, short

_MOST_LISTED = 12  # statuses
# The heading of each part, and the reason for leaving its lines out.
_PARTS: dict[PartCode, tuple[str, str]] = {
    "outside": ("Outside the period", "a line outside the period"),
    "no_customer": ("No customer", "a line with no customer"),
    "totals": ("Totals of baskets", "a line with the sum of its basket's other lines"),
    "charges": ("Charges not counted", "a line of shipping or tax"),
    "no_sale": ("No sale", "a line whose status says that there was no sale"),
    "other_returns": ("Returns not taken off", "a return that comes off no purchase"),
    "no_quantity": ("No quantity", "a line with a quantity of 0"),
    "no_amount": ("No amount", "a line with no amount"),
}


def rolled_up(table: Table, plan: Plan, log: DecisionLog) -> Table:
    lines, statuses, is_negative = lines_of(plan, log)
    ledger = settled(plan, lines)
    of_table = np.searchsorted([it.offset for it in table.added], table.source_rows)
    timing = timing_of(lines, ledger.kept, of_table, plan, log)
    if timing.is_outside.any():
        ledger = settled(plan, lines, timing.is_outside)
    require_known_statuses(plan, statuses, ledger, timing.is_outside)
    lapsed: list[Column] = []
    if timing.is_before.any():
        is_active = np.isin(lines.customers, lines.customers[ledger.kept])
        if (earlier := settled(plan, lines, is_active | ~timing.is_before)).kept.any():
            lapsed = _customers(table, plan, lines, earlier, timing.last_day)[0]
    columns, firsts = _customers(table, plan, lines, ledger, timing.last_day)
    deciding = {each.source.name for each in statuses if len(each.verdicts) > 1}
    columns = [
        replace(it, reason="It decides which lines count, and is then the same for every customer.")
        if it.name in deciding and it.rule == "constant"
        else it
        for it in columns
    ]

    rows = table.source_rows
    first_rows = np.zeros(lines.customers.max() + 2, np.intp)
    first_rows[lines.customers[firsts]] = rows[firsts]
    is_used = ledger.parts["purchases"] | ledger.parts.get("returns", False)
    is_member = is_used & (first_rows[lines.customers] > 0)
    leading = table.source.rows.copy()
    leading[np.searchsorted(leading, rows[is_member])] = first_rows[lines.customers[is_member]]
    unused = {_PARTS[code][1]: part for code, part in ledger.parts.items() if code in _PARTS}
    is_undated = timing.is_outside & np.isnan(lines.days)
    unused[_PARTS["outside"][1]] = timing.is_outside & ~is_undated
    unused["a line with no date, which may be from outside the period"] = is_undated
    unused["a line of a customer who returned everything"] = is_used & ~is_member
    left_out = [LeftOut(why, rows[it]) for why, it in unused.items() if it.any()]

    recipe, customer = table.recipe.model_copy(deep=True), plan.columns[plan.parts.group_by]
    case = {"keeps_case": customer.spellings.merged.keeps_case}
    recipe.columns = [
        it.model_copy(update=case) if it.name == customer.name else it for it in recipe.columns
    ]
    judged = {
        field: {
            each.source.name: {
                it: was for it, was in each.verdicts.items() if it not in each.unknown
            }
            for each in statuses
            if each.lists_charges == lists_charges
        }
        for field, lists_charges in (("verdicts", False), ("charges", True))
    }
    found = judged | {"has_total_lines": bool(lines.is_total.any())}
    recipe.method = plan.method.model_copy(update=found) if plan.request.has_method else None
    recipe.roll_up, recipe.last_day, recipe.period = plan.parts, timing.last_day, timing.period
    recipe.amount_style.is_negative = is_negative
    recipe.amount_style.per_basket = plan.parts.amount in plan.method.per_basket
    recipe.rolled_columns = [
        ColumnRecipe(name=each.name, role=each.role, holds=each.holds, trained=each.trained)
        for each in columns
    ]
    return replace(
        table,
        columns=columns,
        source_rows=rows[firsts],
        left_out=[*table.left_out, *left_out],
        recipe=recipe,
        source=replace(table.source, leading_rows=leading),
        reconciliation=_reconcile(plan, lines, ledger, statuses, firsts, log),
        window=timing.window,
        rows_outside=rows[timing.is_outside],
        lapsed=lapsed,
        line_columns=[
            replace(column, values=None, codes=None, levels=(), ticks=None, cells=())
            for column in table.columns
        ],
    )


def _customers(
    table: Table, plan: Plan, lines: Lines, ledger: Ledger, last_day: int | None
) -> tuple[list[Column], Indices]:
    """The columns of those who have lines that the ledger keeps, and the first line of each."""
    like, kept = plan.request.like, np.flatnonzero(ledger.kept)
    _, firsts, groups = np.unique(lines.customers[kept], return_index=True, return_inverse=True)
    groups, firsts = np.argsort(np.argsort(firsts))[groups], kept[np.sort(firsts)]
    computed = features(lines, ledger, groups, plan.parts, last_day)
    # Of values that a customer has equally often, the latest wins, and then the dearest.
    recency = np.nan_to_num(lines.days[kept]) + 1j * np.nan_to_num(lines.amounts[kept])
    ranks = np.unique(recency, return_inverse=True)[1] * plan.request.has_method
    heads = np.unique(lines.baskets.of_line[kept], return_index=True)[1]
    once = (*plan.fills, *plan.method.per_basket) if plan.request.has_method else ()
    label, others, parts = [], [], plan.parts.model_dump().values()
    for column in table.columns:
        if (fill := plan.fills.get(column.name)) is not None and column.role != "ignore":
            column = column.take(fill)
        if column.name == plan.parts.group_by:
            label.append(column.take(firsts))
        elif column.name not in parts and column.role != "ignore":
            some = heads if column.name in once and column.holds == "number" else slice(None)
            source = plan.columns[column.name]
            found = per_customer(column, source, kept[some], groups[some], ranks[some])
            if found and some is heads:
                found = replace(found, reason="The mean of the customer's baskets.")
            others.append(found)
    columns = [*label, *computed, *filter(None, others)]
    return customer_columns(columns, plan.request.chosen, like), firsts


def _reconcile(
    plan: Plan,
    lines: Lines,
    ledger: Ledger,
    statuses: list[StatusColumn],
    firsts: Indices,
    log: DecisionLog,
) -> Reconciliation:
    def money(amount: float) -> float | None:
        return round(float(amount), 6) + 0.0 if plan.reading else None

    amounts = np.nan_to_num(lines.amounts)
    sums = {code: amounts[part].sum() for code, part in ledger.parts.items()}
    sizes = {code: int(part.sum()) for code, part in ledger.parts.items()}
    total = ledger.spend[lines.customers[firsts]].sum()
    # Returns beyond a customer's purchases come off nothing.
    taken_off = total + ledger.refunded - sums["purchases"]
    sums["other_returns"] += sums.get("returns", 0) - taken_off
    buyers = variety(lines.customers[ledger.parts["purchases"]])
    sums |= {"returns": taken_off, "refunds": -ledger.refunded}
    headings: dict[PartCode, str] = {
        "purchases": f"Purchases of {counted(buyers, 'customer')}",
        "returns": "Returns taken off",
        "refunds": f"Refunds in {short(plan.method.refund or '')}",
    }
    parts = [
        LineTotal(code=code, what=what, lines=sizes.get(code, 0), amount=money(sums[code]))
        for code, what in (headings | {code: it[0] for code, it in _PARTS.items()}).items()
    ]
    everything = "All lines, less refunds" if ledger.refunded else "All lines"
    whole = money(amounts.sum() - ledger.refunded)
    once = ", once a basket" * (plan.parts.amount in plan.method.per_basket)
    found = Reconciliation(
        **plan.parts.model_dump(),
        formula=f"{plan.reading}{once}" if plan.reading else None,
        groups=len(firsts),
        source=LineTotal(code="all", what=everything, lines=len(amounts), amount=whole),
        parts=[it for it in parts if it.lines or it.amount or it.code == "purchases"],
        total=money(total),
        statuses=[
            StatusTotal(
                column=each.source.name,
                status=status,
                lines=int(np.count_nonzero(each.keys == key)),
                amount=money(amounts[each.keys == key].sum()),
                counts=counts(verdict),
                is_return=verdict == "return",
            )
            for each in statuses
            if not each.is_currency or len(each.verdicts) > 1
            for key, (status, verdict) in sorted(
                enumerate(each.verdicts.items()), key=lambda it: it[1]
            )
        ],
    )
    _report(found, plan, log)
    if emptied := buyers - found.groups:
        log.warn(f"Not mapped, since they returned everything: {counted(emptied, 'customer')}.")
    if idle := variety(lines.customers) - buyers:
        log.decide(f"Not mapped, for want of a purchase: {counted(idle, 'customer')}.")
    return found


def _report(found: Reconciliation, plan: Plan, log: DecisionLog) -> None:
    def told(*codes: str) -> str:
        return "; ".join(
            part.what[0].lower()
            + part.what[1:]
            + (f", {counted(part.lines, 'line')}" if part.lines else "")
            + (f" worth {part.amount:,.2f}" if part.amount else "")
            for part in found.parts
            if part.code in codes
        )

    comma = "," * (found.amount in plan.method.per_basket)
    basket = "the lines under each date" if plan.baskets.sizes.max() > 1 else "each line"
    if total := plan.method.basket_total:
        basket = f"a customer's lines with one {short(total)}{' on one day' * bool(found.date)}"
    uses = [
        f"{short(found.basket)} as the basket" if found.basket else f"{basket} as a basket",
        f"{found.formula}{comma} as the amount" if found.formula else "no amount",
        f"{short(found.date)} as the date" if found.date else "no date",
    ]
    log.restate(
        f"{counted(found.parts[0].lines, 'line')} became {counted(found.groups, 'customer')} by "
        f"{short(found.group_by)}, with {listed(uses)}."
    )
    if taken_off := told("returns", "refunds"):
        log.restate(f"The spend is {found.total:,.2f}, after {taken_off}.")
    if rest := told(*_PARTS):
        log.restate(f"Not rolled up: {rest}.")
    if found.statuses:
        kept = dict.fromkeys(f"“{short(it.status)}”" for it in found.statuses if it.counts)
        skipped = [
            f"“{short(it.status)}” in {short(it.column)}" for it in found.statuses if not it.counts
        ]
        log.restate(
            f"Statuses that count: {listed(kept, _MOST_LISTED) or 'none'}. Those that do not: "
            f"{listed(skipped, _MOST_LISTED) or 'none'}. Each can be counted or skipped "
            "(--count-status, --skip-status)."
        )
    if plan.fills:
        log.decide(
            "What stands on only one line of a basket holds for all its lines: "
            f"{listed(map(short, plan.fills))}."
        )
