"""From the request and the columns to a plan for the roll-up."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from som_sheets.errors import RefusalError
from som_sheets.tables import words
from som_sheets.tables.arrays import Flags, Indices
from som_sheets.tables.limits import check_ids
from som_sheets.tables.options import TableOptions
from som_sheets.tables.recipe import Holds, TableRecipe
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.roles.choices import ColumnChoice, Names
from som_sheets.tables.transactions import amounts, finding
from som_sheets.tables.transactions.accounts import are_sales_negative
from som_sheets.tables.transactions.baskets import MOST, Baskets, agreement, filled_in, raw_keys
from som_sheets.tables.transactions.charges import with_charges
from som_sheets.tables.transactions.finding import Roles
from som_sheets.tables.transactions.money import Reading, meaning, numbers_of
from som_sheets.tables.transactions.saved_method import saved_column, saved_method
from som_sheets.tables.transactions.schemas import Method, RollUpColumns
from som_sheets.tables.transactions.statuses import (
    StatusColumn,
    as_first_saved,
    status_columns,
    with_named,
)
from som_sheets.tables.transactions.structure import (
    PART_ROLES,
    documents_of,
    number_columns,
    parts_and_baskets,
)
from som_sheets.tables.values.columns import SourceColumn

_IN_THE_SUM = "discount", "refund", "tax", "surcharge"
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
    parts, baskets = parts_and_baskets(columns, free, named)
    documents = documents_of(columns, parts, baskets) if request.has_method else baskets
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
    numbers = number_columns(columns, free, parts)
    numbers += [
        it for it in map(columns.__getitem__, added) if it.kind == "number" and it not in numbers
    ]
    days = np.floor(filled[parts["date"]].values) if "date" in parts else np.zeros(len(customers))
    total = saved.basket_total and saved_column(saved.basket_total, names)
    if not like and "basket" not in parts and baskets.sizes.max() == 1:
        total = amounts.repeated_total(numbers, customers, days)
    if total:
        documents = Baskets.of(raw_keys(columns[total]), customers, np.unique_inverse(days)[1])
    if like:
        method, tied = saved_method(parts, columns, documents, like, names), frozenset[str]()
    else:
        has_currencies = any(it.is_currency and len(it.verdicts) > 1 for it in statuses)
        included = [it for it in map(names.require, options.amount_includes) if it not in ignored]
        options = options.model_copy(update={"amount_includes": included, "amount_plus": added})
        money = amounts.find_money(numbers, parts, customers, documents, options, has_currencies)
        parts, method, tied = money.parts | parts, money.method, money.tied
        sides = parts.get("amount", ""), method.refund or ""
        if "amount" not in named and set(map(meaning, sides)) == {"flow"}:
            first, second = (np.abs(np.nan_to_num(numbers_of(columns[it]))) for it in sides)
            if are_sales_negative(first - second, customers, others, statuses):
                method.refund, parts["amount"] = sides
    method.ignored = ignored
    if total:
        method.basket_total = total if total in method.per_basket else None
        baskets = documents = documents if method.basket_total else baskets
    once = {*method.per_basket, *fills}
    if request.has_method and parts.get("amount", parts.get("price")) not in (None, *once):
        visits = partial(Baskets.of, customers, np.unique_inverse(days)[1])
        charges = {saved_column(name, names): it for name, it in saved.charges.items()}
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
