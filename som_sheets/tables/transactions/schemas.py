"""What is said and saved of a roll-up."""

from som_sheets.schemas import Message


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
    message: str


class LineTotal(Message):
    what: str  # "Rolled up", "No customer", "Returns"...
    lines: int
    amount: float | None  # None where the table has no amounts


class Reconciliation(RollUpColumns):
    """The lines and amounts of `parts` add up to `source`. The first part is what was mapped."""

    groups: int
    source: LineTotal
    parts: list[LineTotal]


class AmountStyle(Message):
    is_negative: bool = False  # A purchase has a minus sign.
    per_basket: bool = False  # The basket's total stands on its lines.
