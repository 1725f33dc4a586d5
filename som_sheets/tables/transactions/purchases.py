"""Which columns of a table of transactions are the customer, the basket, the money and the date."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from som_sheets.tables import words
from som_sheets.tables.arrays import Floats, Indices
from som_sheets.tables.roles.assigning import Assignment
from som_sheets.tables.transactions.schemas import (
    RollUpColumns,
    Suggestion,
)
from som_sheets.tables.values.columns import SourceColumn
from som_sheets.tables.values.forms import WORD
from som_sheets.text import short


def is_constant_within(groups: Indices, values: Floats | Indices, share: float = 0.98) -> bool:
    """Whether nearly every line that is not the last of its group agrees with that last one."""
    lines = np.flatnonzero(groups >= 0)
    last = np.zeros(groups.max(initial=0) + 1, np.intp)
    last[groups[lines]] = lines
    lines = lines[lines != last[groups[lines]]]
    differs = np.abs(values[lines] - values[last[groups[lines]]]) > 0
    return len(lines) > 0 and differs.mean() <= 1 - share


class Finder:
    def __init__(
        self, found: dict[SourceColumn, Assignment], chosen: dict[str, SourceColumn]
    ) -> None:
        """`found` has the columns that may be used, and `chosen` those that are settled."""
        self._found = found
        self.chosen = dict(chosen)

    def complete(self) -> RollUpColumns:
        self._choose("date", self._dates())
        self._choose("basket", self._baskets())
        self._choose_money()
        return RollUpColumns(**{part: content.name for part, content in self.chosen.items()})

    def _free(self, *kinds: str) -> list[SourceColumn]:
        taken = self.chosen.values()
        return [each for each in self._found if each.kind in kinds and each not in taken]

    def _choose(self, part: str, ranked: Sequence[SourceColumn]) -> None:
        if ranked:
            self.chosen.setdefault(part, ranked[0])

    def _dates(self) -> list[SourceColumn]:
        """A date that never changes for a customer, such as a birthday, is no date of purchase."""
        customers = self.chosen["group_by"].keys
        dates = [
            content
            for content in self._free("date")
            if words.BASKET.within(content.name)
            or words.DATE.whole(content.name)
            or not (words.OTHER_DATE.within(content.name) or words.BIRTH.within(content.name))
        ]
        return sorted(
            dates,
            key=lambda each: (
                not words.BASKET.within(each.name),
                is_constant_within(customers, each.values),
            ),
        )

    def _baskets(self) -> list[SourceColumn]:
        """A basket has one customer and one date, and some customers have several baskets."""
        customers, date = self.chosen["group_by"].keys, self.chosen.get("date")
        ranked = []
        for content in self._free("number", "text"):
            is_named = words.BASKET.within(content.name) and words.names_a_key(content.name)
            is_address = words.CONTACT.within(content.name) or words.EMAIL.within(content.name)
            if is_named or (not is_address and _may_be_a_key(content, self._found[content])):
                keys = np.where(customers < 0, -1, content.keys)
                count = np.count_nonzero(np.bincount(keys[keys >= 0]))
                fits = count > customers.max() + 1 and is_constant_within(keys, customers)
                fits = fits and (not date or is_constant_within(keys, date.values // 1, 0.9))
                repeats = count < 0.9 * np.count_nonzero(keys >= 0)
                if (is_named and count > 1) or (fits and repeats):
                    ranked.append((not fits, not is_named, count, content))
        return [content for *_, content in sorted(ranked, key=lambda entry: entry[:3])]

    def _choose_money(self) -> None:
        def named(kind: words.Words) -> list[SourceColumn]:
            return [each for each in self._measures() if kind.within(each.name)]

        def amounts() -> list[SourceColumn]:
            found = [
                each for each in named(words.AMOUNT) if not words.SIDE_AMOUNT.within(each.name)
            ]
            return sorted(
                found,
                key=lambda each: (_is_mostly_zero(each), _is_cost(each), not _is_net(each.name)),
            )

        def prices() -> list[SourceColumn]:
            plain = [each for each in named(words.PRICE) if each not in amounts()]
            return plain or [each for each in self._measures() if _is_unit_cost(each.name)]

        self._choose("quantity", [each for each in named(words.QUANTITY) if each not in prices()])
        if "amount" not in self.chosen and "price" not in self.chosen:
            self._choose_product()
        if "amount" in self.chosen:
            return
        if "quantity" not in self.chosen and ("price" in self.chosen or prices()):
            # Beside a price, an "amount" of a few is a quantity.
            self._choose("quantity", list(filter(_may_count_items, amounts())))
        if "price" not in self.chosen:
            self._choose("amount", [each for each in amounts() if not self._is_repeated(each)])
        if "amount" not in self.chosen:
            self._choose("price", prices())
        if "amount" not in self.chosen and "price" not in self.chosen:
            self._choose("amount", amounts())
            self._choose_by_values()

    def _measures(self) -> list[SourceColumn]:
        return [
            content
            for content in self._free("number")
            if self._found[content].role != "label" and not words.names_a_key(content.name)
        ]

    def _is_repeated(self, amount: SourceColumn) -> bool:
        basket = self.chosen.get("basket")
        return basket is not None and is_constant_within(basket.keys, amount.values)

    def _choose_product(self) -> None:
        """Where no header names an amount, a column that is the product of two others is it."""
        given = [self.chosen["quantity"]] if "quantity" in self.chosen else []
        measures = sorted(self._measures()[:12], key=_is_cost)
        if any(words.AMOUNT.within(content.name) for content in measures):
            return
        for quantity in given or filter(_may_count_items, measures):
            for price, amount in permutations(
                [each for each in measures if each is not quantity], 2
            ):
                product = quantity.values[:500] * price.values[:500]
                agrees = np.isclose(product, amount.values[:500], atol=0.011) & (product != 0)
                if agrees.mean() > 0.9 and (quantity.values[:500] != 1).mean() > 0.1:
                    self.chosen |= {"quantity": quantity, "amount": amount}
                    return

    def _choose_by_values(self) -> None:
        """With no telling header: one column that changes from line to line must be the money."""
        if "amount" in self.chosen:
            return
        customers = self.chosen["group_by"].keys
        varying = [
            content
            for content in self._measures()
            if not is_constant_within(customers, content.values)
            and not words.MEASURE.within(content.name)
        ]
        counts = list(filter(_may_count_items, varying))
        money = [content for content in varying if content not in counts]
        if len(money) != 1 or len(counts) > 1:
            return
        self._choose("quantity", counts)
        quantity = self.chosen.get("quantity")
        is_price = quantity is not None and not _grows_with(money[0].values, quantity.values)
        self._choose("price" if is_price else "amount", money)


def _is_mostly_zero(content: SourceColumn) -> bool:
    return bool(np.mean(content.values == 0) > 0.5)


def _is_cost(content: SourceColumn) -> bool:
    """Beside a price or a revenue, a cost is the seller's own."""
    return words.COST.within(content.name)


def _is_net(name: str) -> bool:
    return not {"gross", "subtotal", "brutto", "ttc"}.intersection(words.tokens(name))


def _is_unit_cost(name: str) -> bool:
    return "unit" in words.tokens(name) or words.tokens(name) == ("rate",)


def _may_be_a_key(content: SourceColumn, found: Assignment) -> bool:
    if content.kind == "text":
        return found.role in ("label", "category")
    known = content.values[~np.isnan(content.values)]
    return bool((known % 1 == 0).all()) and not words.names_a_measure(content.name)


def _may_count_items(content: SourceColumn) -> bool:
    known = content.values[~np.isnan(content.values)]
    return len(known) > 0 and bool((known % 1 == 0).all() and 1 <= np.median(known) <= 12)


def _grows_with(money: Floats, quantity: Floats) -> bool:
    """An amount grows about in step with the quantity, and a price does not."""
    both = (money > 0) & (quantity > 0)
    if both.sum() < 3 or not np.ptp(quantity[both]):
        return True
    return bool(np.polyfit(np.log(quantity[both]), np.log(money[both]), 1)[0] > 0.35)


def _first_text(content: SourceColumn) -> str:
    return content.cells.text(int(content.blank.argmin()))


def suggest(found: dict[SourceColumn, Assignment]) -> Suggestion | None:
    """A roll-up by the id that repeats most like a customer's."""
    ranked = []
    for content, judged in found.items():
        name = content.name
        is_customer = words.CUSTOMER.within(name) and (
            words.names_a_key(name) or words.NAME.within(name)
        )
        is_other = (
            words.BASKET.within(name) or words.PRODUCT.within(name) or words.CONTACT.within(name)
        )
        is_email = content.kind == "text" and words.EMAIL.ends(name) and "@" in _first_text(content)
        if not (is_customer or is_email or (judged.role == "label" and not is_other)):
            continue
        cells = content.cells
        texts = np.count_nonzero(cells.counts[cells.texts.kinds >= WORD])
        count = texts + len(np.unique(cells.numbers[~np.isnan(cells.numbers)]))
        if 3 <= count <= np.count_nonzero(~content.blank) / 1.3:
            columns = Finder(found, {"group_by": content}).complete()
            is_id = is_email or any(map(str.isdigit, _first_text(content)))
            has_sales = columns.date and (columns.amount or columns.price)
            if is_customer or columns.basket or (is_id and has_sales):
                rank = (
                    not is_customer,
                    not is_email,
                    not columns.basket,
                    not words.names_a_key(name),
                )
                ranked.append((rank, content, columns))
    if not ranked:
        return None
    _, content, columns = min(ranked, key=lambda entry: entry[0])
    groups = int(content.keys.max()) + 1
    is_sure = bool(columns.date and (columns.amount or columns.price))
    message = (
        f"{short(content.name)} repeats like a customer's id: {groups:,} of them in "
        f"{len(content.rows):,} rows. Group by it to map customers instead of lines."
    )
    return Suggestion(**columns.model_dump(), groups=groups, is_sure=is_sure, message=message)
