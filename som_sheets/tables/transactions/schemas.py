"""What is said and saved of a roll-up."""

from typing import Literal

from pydantic import Field

from som_sheets.schemas import Message

PartCode = Literal[
    "all", "purchases", "returns", "other_returns", "no_customer", "no_sale", "no_quantity",
    "no_amount",
]  # fmt: skip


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
    what: str  # "Rolled up", "No customer", "Returns"...
    lines: int
    amount: float | None  # None where the table has no amounts


class StatusTotal(Message):
    column: str
    status: str
    lines: int
    amount: float | None
    counts: bool  # A line is rolled up only if all its statuses count.


class Reconciliation(RollUpColumns):
    """The lines and amounts of `parts` add up to `source`. The first part is the purchases."""

    groups: int
    source: LineTotal
    parts: list[LineTotal]
    total: float | None = None  # the spend that is mapped: the purchases less their returns
    statuses: list[StatusTotal] = Field(default_factory=list)


class AmountStyle(Message):
    is_negative: bool = False  # A purchase has a minus sign.
    per_basket: bool = False  # The basket's total stands on its lines.
