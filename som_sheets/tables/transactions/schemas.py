"""What is said and saved of a roll-up."""

from typing import Literal

from pydantic import Field

from som_sheets.schemas import Message

PartCode = Literal[
    "all", "purchases", "returns", "refunds", "other_returns", "no_customer", "totals",
    "charges", "no_sale", "no_quantity", "no_amount", "outside",
]  # fmt: skip
# What a status says of its lines. "refunded" is a sale that was undone, "return" the undoing,
# and "charge" shipping or tax on a line of its own.
Verdict = Literal["sale", "return", "refunded", "no_sale", "charge"]
DiscountUnit = Literal["line", "item", "fraction", "percent"]


class RollUpColumns(Message):
    """The names of the source columns that a roll-up uses, under the request's option names."""

    group_by: str
    basket: str | None = None
    amount: str | None = None
    quantity: str | None = None
    price: str | None = None
    date: str | None = None


class Suggestion(RollUpColumns):
    """An id repeats like a customer's. Sending `group_by` alone accepts all of it."""

    groups: int
    is_sure: bool  # The rows are plainly transactions.
    message: str


class LineTotal(Message):
    code: PartCode
    what: str  # "Purchases", "No customer", "Returns"...
    lines: int
    amount: float | None  # None where the table has no amounts


class StatusTotal(Message):
    column: str
    status: str
    lines: int
    amount: float | None
    counts: bool  # A line is rolled up only if all its statuses count.
    is_return: bool = False  # Its lines come off the spend.


class Reconciliation(RollUpColumns):
    """The lines and amounts of `parts` add up to `source`. The first part is the purchases."""

    groups: int  # the customers who are mapped
    formula: str | None = None  # of a line's amount, such as "Qty × Price less Discount"
    source: LineTotal
    parts: list[LineTotal]
    total: float | None = None  # the spend that is mapped: the purchases less their returns
    statuses: list[StatusTotal] = Field(default_factory=list)


class Period(Message):
    """The days that were mapped, up to the recipe's `last_day`."""

    first_day: int  # a serial
    longest_gap: int = 0  # in days, between two purchases
    # For a result that saved none, `first_day` is a day by which the period had begun.
    is_inferred: bool = False
    is_sure: bool = True  # The period cannot have begun much earlier.
    baskets: int | None = None  # how many it had


class AmountStyle(Message):
    is_negative: bool = False  # A purchase has a minus sign.
    per_basket: bool = False  # The basket's total stands on its lines.


class Method(Message):
    """What a roll-up settled besides its columns. Saved results without one take no returns off."""

    additions: list[str] = Field(default_factory=list)  # other goods, which the amount lacks
    discount: str | None = None
    discount_unit: DiscountUnit = "line"
    extras: list[str] = Field(default_factory=list)  # tax and shipping that the amount includes
    tax_rate: str | None = None  # of the tax that it includes, where no column has the sum
    refund: str | None = None  # the column of amounts, or of items, that went back
    refund_taxes: list[str] = Field(default_factory=list)  # of which a refund has its share
    per_basket: list[str] = Field(default_factory=list)  # columns that count once a basket
    per_line: list[str] = Field(default_factory=list)  # and that count on each, though they repeat
    basket_total: str | None = None  # With the customer and the day, it stands for a basket's id.
    has_total_lines: bool = False  # A line of each basket repeats the sum of its others.
    verdicts: dict[str, dict[str, Verdict]] = Field(default_factory=dict)  # by column and status
    charges: dict[str, dict[str, Verdict]] = Field(default_factory=dict)  # by column and item
    ignored: list[str] = Field(default_factory=list)  # by the user, so no status of theirs counts
