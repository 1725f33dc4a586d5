"""From the request and the columns to a plan for the roll-up, or to a suggestion of one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.limits import check_ids
from som_sheets.tables.options import Role, TableOptions
from som_sheets.tables.recipe import Holds, TableRecipe
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.roles.choices import ColumnChoice, Names
from som_sheets.tables.transactions import amounts, finding
from som_sheets.tables.transactions.ambiguity import AmbiguousMoneyError
from som_sheets.tables.transactions.baskets import MOST, Baskets, agreement, filled_in, raw_keys
from som_sheets.tables.transactions.charges import with_charges
from som_sheets.tables.transactions.finding import Roles
from som_sheets.tables.transactions.money import Reading, meaning, names_a_total, numbers_of
from som_sheets.tables.transactions.schemas import Method, RollUpColumns, Suggestion
from som_sheets.tables.transactions.statuses import (
    StatusColumn,
    as_first_saved,
    missing_from_table,
    status_column,
    status_columns,
    with_named,
)
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.text import short

PART_ROLES: dict[str, Role] = {
    "group_by": "label",
    "basket": "label",
    "amount": "number",
    "quantity": "number",
    "price": "number",
    "date": "date",
}
_IN_THE_SUM = "discount", "refund", "tax", "surcharge"
_MOST_TRIED = 3  # ids, as the customer of a suggestion
_PERSONAL = Assignment("label", "text", "personal", "It names or addresses someone.")
_TIED = Assignment("overlay", "number", "tied", "It goes with the spend, which is trained on once.")


class Request(NamedTuple):
    options: TableOptions
    like: TableRecipe | None
    names: Names
    chosen: Mapping[str, ColumnChoice]
    named: Mapping[str, str]  # the columns of the parts

    @property
    def has_method(self) -> bool:
        """A result in format 1 has none, and its lines are read as they were then."""
        return not self.like or self.like.method is not None


@dataclass(frozen=True, eq=False)
class Plan:
    request: Request
    parts: RollUpColumns
    method: Method
    columns: dict[str, SourceColumn]  # with the fields of a basket on all its lines
    fills: dict[str, Indices]  # the lines that those fields come from
    baskets: Baskets
    documents: Baskets  # the same, but a refund under its basket's id stands apart
    statuses: list[StatusColumn]
    roles: Roles

    @property
    def reading(self) -> Reading | None:
        return Reading.of(self.parts, self.method)

    @cached_property
    def is_unpaid(self) -> Flags:
        """The lines with 0 in a column of totals or payments that most lines have filled."""
        sums = [
            it.values for it in self.columns.values() if it.kind == "number" and _is_a_sum(it.name)
        ]
        zeros = [it == 0 for it in sums if np.mean(it > 0) > 1 / 2]
        return np.asarray(sum(zeros, 0 * self.baskets.of_line) > 0)


def _is_a_sum(name: str) -> bool:
    return meaning(name) == "amount" and (words.TOTAL.within(name) or words.PAID.within(name))


def named_parts(options: TableOptions, like: TableRecipe | None, names: Names) -> dict[str, str]:
    """The columns that the request or the saved result names for a roll-up."""
    given = options.model_dump(include=set(RollUpColumns.model_fields), exclude_none=True)
    parts = {part: names.require(name) for part, name in given.items()}
    saved = like.roll_up.model_dump(exclude_none=True) if like and like.roll_up else {}
    for part, name in saved.items():
        found = parts.get(part) or names.by_name(name)
        if not found:
            flag = part.replace("_", "-")
            raise RefusalError(
                "missing_column",
                f"The saved result rolls transactions up, and this table lacks its {_noun(part)} "
                f"column. Give that column its former header, or choose it (--{flag}).",
                options=[part],
            )
        parts[part] = found
    if parts and "group_by" not in parts:
        raise RefusalError(
            "no_group",
            f"The {next(iter(parts))} belongs to a roll-up. Also name the column of the customer "
            "(--group-by).",
            options=["group_by"],
        )
    for name in parts.values():
        uses = [part for part in parts if parts[part] == name]
        if len(uses) > 1 and uses != ["basket", "date"]:
            raise RefusalError(
                "two_roles",
                f"Column {names.letters[name]} cannot be both the {_noun(uses[0])} and the "
                f"{_noun(uses[1])}. Choose another column for one of them.",
                options=uses,
            )
    return parts


def _noun(part: str) -> str:
    return "customer" if part == "group_by" else part


def plan_roll_up(found: Roles, request: Request) -> Plan:
    """Find the parts that are not named, and give the columns their roles in a roll-up."""
    options, like, names, chosen, named = request
    columns = {each.name: each for each in found}
    for part, name in named.items():
        if PART_ROLES[part] == "number" and columns[name].kind == "date":
            raise RefusalError(
                "not_a_number",
                f"Column {names.letters[name]} holds dates, so it cannot be the {part}. "
                "Choose a column of numbers.",
                options=[part],
            )
    ids = columns[named["group_by"]]
    lengths = np.fromiter(map(len, ids.cells.texts.strings), np.intp)
    check_ids(int(lengths[np.unique(ids.cells.codes[ids.cells.codes >= 0])].sum()), ids.letter)
    saved = like.method if like and like.method else Method()
    ignored = [name for name, it in chosen.items() if it.role == "ignore"]
    ignored += filter(None, map(names.by_name, saved.ignored))
    # What is only shown on the map, such as a discount, still counts in the sum.
    shown = [name for name, it in chosen.items() if it.role == "overlay"]
    aside = {name for name in shown if meaning(name) not in _IN_THE_SUM}
    aside.update(ignored, named.values())
    free = {it: role for it, role in found.items() if it.name not in aside and not like}
    parts, baskets = _structure(columns, free, named)
    documents = _documents(columns, parts, baskets) if request.has_method else baskets
    always = [name for part, name in parts.items() if PART_ROLES[part] != "number"]
    fields = [it for it in found if meaning(it.name) != "flow"]  # A payment is a line of its own.
    fills = filled_in(fields, documents, always) if request.has_method else {}
    filled = columns | {name: _taken(columns[name], lines) for name, lines in fills.items()}

    others = [filled[name] for name in columns if name not in (*ignored, *parts.values())]
    others = [it for it in others if not _is_own_outcome(it, filled[parts["group_by"]], request)]
    customers = raw_keys(filled[parts["group_by"]])
    keys = [filled[parts[it]] for it in ("group_by", "basket") if it in parts]
    if request.has_method:
        picked = [it for it in keys if it.name in map(names.by_name, saved.verdicts)]
        statuses = status_columns([*others, *picked], saved.verdicts, names, customers)
    else:
        judged = [as_first_saved(it) for it in others if found[it].role == "category"]
        statuses = list(filter(None, judged))

    added = [
        it for it in dict.fromkeys(map(names.require, options.amount_plus)) if it not in ignored
    ]
    numbers = _numbers(columns, free, parts)
    numbers += [
        it for it in map(columns.__getitem__, added) if it.kind == "number" and it not in numbers
    ]
    days = np.floor(filled[parts["date"]].values) if "date" in parts else np.zeros(len(customers))
    total = saved.basket_total and _saved_column(saved.basket_total, names)
    if not like and "basket" not in parts and baskets.sizes.max() == 1:
        total = amounts.repeated_total(numbers, customers, days)
    if total:
        documents = Baskets.of(raw_keys(columns[total]), customers, np.unique_inverse(days)[1])
    if like:
        method, tied = _saved_method(parts, columns, documents, like, names), frozenset[str]()
    else:
        has_currencies = any(it.is_currency and len(it.verdicts) > 1 for it in statuses)
        included = [it for it in map(names.require, options.amount_includes) if it not in ignored]
        options = options.model_copy(update={"amount_includes": included, "amount_plus": added})
        money = amounts.find_money(numbers, parts, customers, documents, options, has_currencies)
        parts, method, tied = money.parts | parts, money.method, money.tied
    method.ignored = ignored
    if total:
        method.basket_total = total if total in method.per_basket else None
        baskets = documents = documents if method.basket_total else baskets
    once = {*method.per_basket, *fills}
    if request.has_method and parts.get("amount", parts.get("price")) not in (None, *once):
        visits = partial(Baskets.of, customers, np.unique_inverse(days)[1])
        charges = {_saved_column(name, names): it for name, it in saved.charges.items()}
        factors = (
            ["amount"] if "amount" in parts else [it for it in ("price", "quantity") if it in parts]
        )
        values = np.prod(
            [np.nan_to_num(numbers_of(columns[parts[it]]), nan=1) for it in factors], 0
        )
        statuses = with_charges(statuses, others, documents, visits, values, charges)
    statuses = with_named(statuses, [*others, *keys], options.statuses, names)
    roles, used = _roles(found, parts, tied, request), RollUpColumns(**parts)
    return Plan(request, used, method, filled, fills, baskets, documents, statuses, roles)


def _is_own_outcome(column: SourceColumn, customer: SourceColumn, request: Request) -> bool:
    """Cancelled on all of a customer's lines, as the outcome, is no status that undoes them."""
    if like := request.like:
        is_outcome = words.fold(column.name) == words.fold(like.outcome or "")
        return is_outcome and not (like.method and like.outcome in like.method.verdicts)
    if not request.chosen.get(column.name, ColumnChoice()).is_outcome:
        return False
    answers = column.values if column.content == "ticks" else raw_keys(column)
    return agreement(raw_keys(customer), answers) >= MOST


def _roles(found: Roles, parts: Mapping[str, str], tied: frozenset[str], request: Request) -> Roles:
    columns, chosen = {each.name: each for each in found}, request.chosen
    free = [it for it in found if it.name not in chosen or not chosen[it.name].role]
    free = [it for it in free if found[it].rule != "constant" and it.name not in parts.values()]
    free = [it for it in free if not request.like or found[it].role == "label"]
    labels = finding.personal(free, columns[parts["group_by"]])
    roles = dict(found) | dict.fromkeys(labels, _PERSONAL)
    roles |= {it: _TIED for it in free if it.name in tied and it.name not in chosen}
    for part, role in PART_ROLES.items():
        if part in parts:
            holds: Holds = "text" if role == "label" else "number" if role == "number" else "date"
            reason = f"The {_noun(part)} of the roll-up."
            roles[columns[parts[part]]] = Assignment(role, holds, "roll_up", reason)
    return roles


def _taken(column: SourceColumn, lines: Indices) -> SourceColumn:
    values = column.values[lines] if len(column.values) else column.values
    return replace(column, cells=column.cells.take(lines), values=values)


def _structure(
    columns: Mapping[str, SourceColumn], free: Roles, named: Mapping[str, str]
) -> tuple[dict[str, str], Baskets]:
    """The parts, with the basket and the date among them, and the baskets."""
    customers = raw_keys(columns[named["group_by"]])
    basket = columns.get(named.get("basket", "")) or finding.find_basket(free, customers)
    keys = raw_keys(basket) if basket else np.full(len(customers), -1)
    date = columns.get(named.get("date", ""))
    date = date or finding.find_date(free, customers, Baskets.of(keys))
    if head := basket or date:
        # Lines with no id, no customer and no other date go on the basket above them.
        firsts = np.maximum.accumulate(np.where(head.blank, 0, np.arange(len(keys))))
        is_bare = (customers < 0) & (not date or date.blank | (date.values == date.values[firsts]))
        amounts = [
            it for it in columns.values() if it.kind == "number" and meaning(it.name) == "amount"
        ]
        if date:  # A payout on the day of a sale is none of its lines.
            is_bare &= ~np.any([it.values < 0 for it in amounts], axis=0) | date.blank
        if is_bare[head.blank].all():
            keys = keys[firsts] if basket else firsts
    found = {part: it.name for part, it in (("basket", basket), ("date", date)) if it}
    return found | dict(named), Baskets.of(keys)


def _documents(
    columns: Mapping[str, SourceColumn], parts: Mapping[str, str], baskets: Baskets
) -> Baskets:
    """Lines that undo a basket on a later day have totals and first lines of their own."""
    if "date" not in parts or baskets.sizes.max() == 1:
        return baskets
    days = columns[parts["date"]].values
    is_back = np.zeros(len(days), bool)
    for name, column in columns.items():
        if column.kind == "number" and meaning(name) in ("quantity", "amount"):
            is_back |= column.values < 0
        elif statuses := status_column(column, {}):
            is_back |= statuses.lines("return")
    parted = Baskets.of(baskets.of_line, is_back)
    is_later = parted.max(days)[parted.of_line] > -baskets.max(-days)[baskets.of_line]
    return Baskets.of(baskets.of_line, is_back & is_later)


def _numbers(
    columns: Mapping[str, SourceColumn], free: Roles, parts: Mapping[str, str]
) -> list[SourceColumn]:
    return [
        column
        for column, judged in free.items()
        if (column.content == "numbers" or column.blank.all())
        and column.name not in parts.values()
        and (meaning(column.name) != "unknown" or judged.role != "label")
        and not (words.names_a_key(column.name) or words.STATUS.ends(column.name))
    ] + [columns[name] for part, name in parts.items() if PART_ROLES[part] == "number"]


def _saved_column(name: str, names: Names) -> str:
    if found := names.by_name(name):
        return found
    raise missing_from_table(name)


def _saved_method(
    parts: Mapping[str, str],
    columns: Mapping[str, SourceColumn],
    baskets: Baskets,
    like: TableRecipe,
    names: Names,
) -> Method:
    """With this table's headers."""
    method, amount = (like.method or Method()).model_copy(), parts.get("amount", "")
    method.discount = method.discount and _saved_column(method.discount, names)
    method.refund = method.refund and _saved_column(method.refund, names)
    method.tax_rate = method.tax_rate and _saved_column(method.tax_rate, names)
    method.additions = [_saved_column(it, names) for it in method.additions]
    method.extras = [_saved_column(it, names) for it in method.extras]
    method.refund_taxes = [_saved_column(it, names) for it in method.refund_taxes]
    once = {*map(names.by_name, method.per_basket), amount * like.amount_style.per_basket}
    if like.method:  # The mapped table may have had no basket of several lines.
        is_total = names_a_total(amount) and "price" not in parts and not method.per_line
        sides = method.discount, method.refund, *method.extras, *method.refund_taxes
        totals = filter(None, (amount * is_total, *sides))
        once |= amounts.per_basket({it: numbers_of(columns[it]) for it in totals}, baskets)
    method.per_basket = sorted(filter(None, once))
    return method


def suggest(found: Roles) -> Suggestion | None:
    """A roll-up by the id that repeats most like a customer's."""
    columns = {each.name: each for each in found}
    for customer, is_named in finding.customers_in(found)[:_MOST_TRIED]:
        free = {it: role for it, role in found.items() if it is not customer}
        parts, baskets = _structure(columns, free, {"group_by": customer.name})
        is_dated_id = finding.has_digits(customer) and "date" in parts
        if not (is_named or "basket" in parts or is_dated_id):
            continue
        numbers, keys = _numbers(columns, free, parts), raw_keys(customer)
        is_plain = any(meaning(it.name) in ("amount", "price", "flow") for it in numbers)
        try:
            money, method, _ = amounts.find_money(numbers, parts, keys, baskets, TableOptions())
            has_money = "amount" in money or "price" in money
        except AmbiguousMoneyError:
            money, method, has_money = {}, Method(), True
        if method.discount or method.extras or method.tax_rate:
            money.pop("amount", None)  # A named amount is taken as it stands.
        if is_named or "basket" in parts or has_money:
            groups, is_sure = int(customer.keys.max()) + 1, is_named and is_plain and has_money
            return Suggestion(
                **(parts | money),
                groups=groups,
                is_sure=is_sure and ("basket" in parts or "date" in parts),
                message=f"{short(customer.name)} repeats like a customer's id: {groups:,} of them "
                f"in {len(customer.rows):,} rows. Group by it to map customers instead of lines.",
            )
    return None
