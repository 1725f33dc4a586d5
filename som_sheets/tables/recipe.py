"""How a table was read. It is saved with a model, so that another table is read the same way."""

from typing import Literal

from pydantic import ConfigDict, Field

from som_sheets.schemas import Message
from som_sheets.tables.options import DateOrder, DecimalMark, Role
from som_sheets.tables.transactions.schemas import AmountStyle, Method, Period, RollUpColumns
from som_sheets.tables.values.calendar import USUAL_FIRST_YEAR

Holds = Literal["number", "category", "date", "text"]


class Notation(Message):
    """How a column's cells are written."""

    model_config = ConfigDict(frozen=True)

    blank_is_no: bool = False  # a column of ticks
    real_words: list[str] = Field(default_factory=list)  # levels such as NA beside EU
    blank_codes: list[float] = Field(default_factory=list)
    date_order: DateOrder | None = None
    first_year: int | None = None  # of the hundred in which years of two digits lie
    decimal_mark: DecimalMark | None = None
    unit: str = ""  # a currency, a unit of measure or "%", where the cells name one
    keeps_case: bool = False  # AA and Aa are two levels, or two ids.
    has_arrows: bool = False  # ▲ is a rise beside ▼, and no minus sign.
    zone: int | None = None  # minutes ahead of UTC, where the times name a zone
    has_zones: bool | None = None  # several places'. False with no zone: times stay as written.


class ColumnRecipe(Notation):
    name: str
    role: Role
    holds: Holds
    trained: bool
    first_year: int | None = USUAL_FIRST_YEAR  # where a saved result does not say
    has_zones: bool | None = False  # likewise
    separator: str | None = Field(None, pattern="^[;|\n,]$")  # where a cell may hold several levels
    continuations: list[str] = Field(default_factory=list)  # of options that hold the separator


class TableRecipe(Message):
    columns: list[ColumnRecipe]  # of the source, before any roll-up
    has_header: bool = True
    outcome: str | None = None  # the name of one of those, or of a roll-up's feature
    # Checksums of the rows that the user skipped or kept, so that no cell of theirs is saved.
    skipped_rows: list[int] = Field(default_factory=list)
    kept_rows: list[int] = Field(default_factory=list)
    roll_up: RollUpColumns | None = None
    amount_style: AmountStyle = AmountStyle()
    method: Method | None = None
    rolled_columns: list[ColumnRecipe] = Field(default_factory=list)
    last_day: int | None = None  # the serial from which days since a purchase were counted
    period: Period | None = None  # none in format 1
