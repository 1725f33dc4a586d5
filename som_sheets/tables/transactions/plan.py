"""From the request and the columns to a plan for the roll-up, or to a suggestion of one."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Indices
from som_sheets.tables.options import Role, TableOptions
from som_sheets.tables.recipe import Holds, TableRecipe
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.roles.choices import ColumnChoice, Names
from som_sheets.tables.transactions.amounts import (
    AmbiguousMoneyError,
    Money,
    find_money,
    per_basket,
)
from som_sheets.tables.transactions.baskets import Baskets, carried_down, filled_in, raw_keys, taken
from som_sheets.tables.transactions.finding import (
    Roles,
    customers_in,
    find_basket,
    find_date,
    has_digits,
)
from som_sheets.tables.transactions.money import Reading, meaning, names_a_total, numbers_of
from som_sheets.tables.transactions.personal import personal
from som_sheets.tables.transactions.schemas import Method, RollUpColumns, Suggestion
from som_sheets.tables.transactions.statuses import StatusColumn, as_first_saved, status_column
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
_MOST_TRIED = 3  # ids, as the customer of a suggestion


@dataclass(frozen=True, eq=False)
class Plan:
    parts: RollUpColumns
    columns: dict[str, SourceColumn]  # with the fields of a basket on all its lines
    fills: dict[str, Indices]  # the lines that those fields come from
    baskets: Baskets
    documents: Baskets  # the same, but a refund under its basket's id stands apart
    money: Money
    statuses: list[StatusColumn]
    ignored: list[str]
    roles: dict[SourceColumn, Assignment]


def named_parts(options: TableOptions, like: TableRecipe | None, names: Names) -> dict[str, str]:
    """The columns that the request or the saved result names for a roll-up."""
    given = options.model_dump(include=set(RollUpColumns.model_fields), exclude_none=True)
    parts = {part: names.require(name) for part, name in given.items()}
    saved = like.roll_up.model_dump(exclude_none=True) if like and like.roll_up else {}
    for part, name in saved.items():
        found = parts.get(part) or names.by_name(name)
        if not found:
            raise RefusalError(
                "missing_column",
                f"The saved result rolls transactions up, and this table lacks its {_noun(part)} "
                f"column. Give that column its former header, or choose it ({_flag(part)}).",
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
        if len(uses := [part for part in parts if parts[part] == name]) > 1 and uses != [
            "basket",
            "date",
        ]:
            raise RefusalError(
                "two_roles",
                f"Column {names.letters[name]} cannot be both the {_noun(uses[0])} and the "
                f"{_noun(uses[1])}. Choose another column for one of them.",
                options=uses,
            )
    return parts


def _flag(part: str) -> str:
    return f"--{part.replace('_', '-')}"


def _noun(part: str) -> str:
    return "customer" if part == "group_by" else part


def plan_roll_up(
    named: Mapping[str, str],
    found: Roles,
    chosen: Mapping[str, ColumnChoice],
    like: TableRecipe | None,
    names: Names,
) -> Plan:
    """Find the parts that are not named, and give the columns their roles in a roll-up."""
    columns = {each.name: each for each in found}
    for part, name in named.items():
        if PART_ROLES[part] == "number" and columns[name].kind == "date":
            raise RefusalError(
                "not_a_number",
                f"Column {names.letters[name]} holds dates, so it cannot be the {part}. "
                "Choose a column of numbers.",
                options=[part],
            )
    method = like.method if like else Method()
    ignored = [name for name, it in chosen.items() if it.role == "ignore"]
    ignored += filter(None, map(names.by_name, method.ignored if method else ()))
    aside = {name for name, it in chosen.items() if it.role == "overlay"}.union(ignored)
    free = {it: role for it, role in found.items() if it.name not in (*aside, *named.values())}
    parts, baskets = _structure(columns, {} if like else free, named)
    documents = _documents(columns, parts, baskets) if method else baskets
    always = [columns[parts[it]] for it in ("group_by", "basket", "date") if it in parts]
    fills = filled_in(list(found), documents, always) if method else {}
    filled = {name: taken(each, fills.get(name)) for name, each in columns.items()}
    judged = [it for it in found if it.name not in (*ignored, *parts.values())]
    if method:
        saved = {names.by_name(name): list(it) for name, it in method.verdicts.items()}
        statuses = [status_column(filled[it.name], saved.get(it.name, ())) for it in judged]
    else:
        statuses = [as_first_saved(it) for it in judged if found[it].role == "category"]
    if like:
        money = _saved_money(parts, columns, documents, like, names)
    else:
        has_currencies = any(it and it.is_currency and len(it.verdicts) > 1 for it in statuses)
        # What is only shown on the map, such as a discount, still counts in the sum.
        free |= {it: found[it] for it in judged if meaning(it.name) in ("discount", "refund")}
        customers = raw_keys(filled[parts["group_by"]])
        numbers = _numbers(columns, free, parts)
        money = find_money(numbers, named, customers, documents, has_currencies=has_currencies)
        parts = _money_parts(money) | parts

    roles = dict(found)
    unchosen = [it for it in judged if not chosen.get(it.name, ColumnChoice()).role]
    for column in personal(
        [it for it in unchosen if found[it].rule != "constant"], columns[parts["group_by"]]
    ):
        if column.name not in parts.values() and (not like or found[column].role == "label"):
            roles[column] = Assignment(
                "label", "text", "personal", "It names or addresses someone."
            )
    for part, role in PART_ROLES.items():
        if part in parts:
            holds: Holds = "text" if role == "label" else "number" if role == "number" else "date"
            reason = f"The {_noun(part)} of the roll-up."
            roles[columns[parts[part]]] = Assignment(role, holds, "roll_up", reason)
    found_statuses = list(filter(None, statuses))
    return Plan(
        RollUpColumns(**parts),
        filled,
        fills,
        baskets,
        documents,
        money,
        found_statuses,
        ignored,
        roles,
    )


def _structure(
    columns: Mapping[str, SourceColumn], free: Roles, named: Mapping[str, str]
) -> tuple[dict[str, str], Baskets]:
    """The parts, with the basket and the date among them, and the baskets."""
    customer = columns[named["group_by"]]
    customers = raw_keys(customer)
    basket = columns[named["basket"]] if "basket" in named else find_basket(free, customers)
    keys = raw_keys(basket) if basket else np.full(len(customers), -1)
    baskets = Baskets.of(keys)
    date = columns[named["date"]] if "date" in named else find_date(free, customers, baskets)
    if (head := basket or date) and head.blank.any():
        firsts = carried_down(head, customer, date)
        baskets = Baskets.of(keys[firsts] if basket else firsts)
    found = {part: it.name for part, it in (("basket", basket), ("date", date)) if it}
    return found | dict(named), baskets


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
        elif statuses := status_column(column):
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
        and not words.names_a_key(column.name)
    ] + [columns[name] for part, name in parts.items() if PART_ROLES[part] == "number"]


def _money_parts(money: Money) -> dict[str, str]:
    reading = money.reading
    amount = reading.column if reading and reading.column != money.price else None
    parts = {"amount": amount, "quantity": money.quantity, "price": money.price}
    return {part: name for part, name in parts.items() if name}


def _saved_money(
    parts: Mapping[str, str],
    columns: Mapping[str, SourceColumn],
    baskets: Baskets,
    like: TableRecipe,
    names: Names,
) -> Money:
    quantity, price, method = parts.get("quantity"), parts.get("price"), like.method or Method()
    if not (name := parts.get("amount", price)):
        return Money(quantity=quantity)
    for needed in filter(None, (method.discount, method.refund)):
        if not names.by_name(needed):
            raise RefusalError(
                "missing_column",
                f"The saved result takes {short(needed)} off the spend, and this table lacks it. "
                "Give that column its former header, or add it empty.",
            )
    discount, refund = (it and names.by_name(it) for it in (method.discount, method.refund))
    once = {names.by_name(it) or it for it in method.per_basket}
    once |= {name} if like.amount_style.per_basket else set()
    if like.method:  # The mapped table may have had no basket of several lines.
        is_total = "amount" in parts and names_a_total(name)
        totals = [it for it in (is_total and not price and name, discount, refund) if it]
        once |= per_basket({it: numbers_of(columns[it]) for it in totals}, baskets)
    reading = Reading(name, None if "amount" in parts else quantity, discount, method.discount_unit)
    return Money(reading, quantity, price, refund, frozenset(once))


def suggest(found: Roles) -> Suggestion | None:
    """A roll-up by the id that repeats most like a customer's."""
    columns = {each.name: each for each in found}
    for customer, is_named in islice(customers_in(found), _MOST_TRIED):
        free = {it: role for it, role in found.items() if it is not customer}
        parts, baskets = _structure(columns, free, {"group_by": customer.name})
        if not (is_named or "basket" in parts or (has_digits(customer) and "date" in parts)):
            continue
        try:
            money = find_money(_numbers(columns, free, parts), {}, raw_keys(customer), baskets)
            has_money, is_plain = bool(money.reading), not money.is_guessed
        except AmbiguousMoneyError:
            money, has_money, is_plain = Money(), True, True
        if is_named or "basket" in parts or has_money:
            groups, parts = int(customer.keys.max()) + 1, parts | _money_parts(money)
            if money.reading and money.reading.discount:  # A named amount is taken as it stands.
                parts.pop("amount", None)
            return Suggestion(
                **parts,
                groups=groups,
                is_sure=is_named
                and has_money
                and is_plain
                and bool({"basket", "date"} & set(parts)),
                message=f"{short(customer.name)} repeats like a customer's id: {groups:,} of them "
                f"in {len(customer.rows):,} rows. Group by it to map customers instead of lines.",
            )
    return None
