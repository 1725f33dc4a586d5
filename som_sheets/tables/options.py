"""Which table to read, and how."""

from typing import Annotated, Literal

from pydantic import Field

from som_sheets.schemas import Options

Role = Literal["number", "category", "date", "label", "overlay", "ignore"]
Transform = Literal["log", "none"]
DateOrder = Literal["day_first", "month_first", "year_first"]
DecimalMark = Literal["point", "comma"]

# A header, in any case and spacing, or a column letter. A header wins over a letter.
ColumnName = Annotated[str, Field(min_length=1, max_length=50_000)]
# A row number, a span such as "5:9", or the text of one of the row's cells.
RowName = Annotated[int, Field(ge=1)] | Annotated[str, Field(min_length=1, max_length=1000)]


class ColumnSetting(Options):
    """What is left out is decided from the column's values."""

    column: ColumnName
    role: Role | None = None
    transform: Transform | None = None
    weight: float | None = Field(None, ge=0, le=100)


class StatusSetting(Options):
    """Whether the lines with one status are rolled up, whatever its words say."""

    column: ColumnName | None = None  # needed only where several columns have the status
    status: str = Field(min_length=1, max_length=50_000)
    counts: bool
    is_return: bool | None = None  # whether lines that count come off; by default the words tell


class TableOptions(Options):
    range: str | None = Field(
        None,
        max_length=250,
        description="The range is in A1 notation, such as B2:F200, B:F or 2:200. "
        "A single cell, or none, means the table on the tab.",
    )
    header_row: int | None = Field(
        None, ge=0, description="The header row counts from 1; 0 says that there is none."
    )
    ignore: list[ColumnName] = Field([], description="Columns to leave out, by header or letter.")
    overlay: list[ColumnName] = Field(
        [], description="Columns to show on the map without training on them."
    )
    label: list[ColumnName] = Field([], description="Columns that name the rows.")
    outcome: ColumnName | None = Field(
        None, description="The column to explain, such as churn. The map is guided by it."
    )
    column_settings: list[ColumnSetting] = Field(
        [], description="Each setting gives one column a role, a transform or a weight."
    )
    blank_codes: list[float] | None = Field(
        None,
        max_length=100,
        description="Numbers that stand for a blank, such as -200. "
        "They are detected when none are given; an empty list turns that off.",
    )
    date_order: DateOrder | None = Field(
        None, description="The date order tells how to read text such as 03/04/2025."
    )
    decimal_mark: DecimalMark | None = Field(
        None, description="The decimal mark tells how to read text such as 1,234."
    )
    skip_rows: list[RowName] = Field(
        [], description='Rows to leave out: a row number, a span such as "5:9", or a name.'
    )
    keep_rows: list[RowName] = Field(
        [], description="Rows to map although they look like totals or notes."
    )
    visible_only: bool = Field(False, description="Leave out the rows that a filter hides.")
    group_by: ColumnName | None = Field(
        None, description="Rolls transactions up to one row for each value of this column."
    )
    basket: ColumnName | None = Field(None, description="The column of the invoice or order.")
    amount: ColumnName | None = Field(None, description="The column of each line's value.")
    quantity: ColumnName | None = Field(None, description="The column of each line's quantity.")
    price: ColumnName | None = Field(None, description="The column of the price of one item.")
    date: ColumnName | None = Field(None, description="The column of the date of purchase.")
    amount_per: Literal["line", "basket"] | None = Field(
        None, description="Whether an amount that is the same on a basket's lines counts on each."
    )
    amount_plus: list[ColumnName] = Field(
        [], description="Columns of other goods or services, which are added to the amount."
    )
    amount_includes: list[ColumnName] = Field(
        [], description="Columns of tax or shipping that the amount includes, and that come off it."
    )
    discount: Literal["money", "percent"] | None = Field(
        None, description="How a column of discounts comes off, where the table does not show it."
    )
    statuses: list[StatusSetting] = Field(
        [], description="Each setting says whether the lines with one status count in a roll-up."
    )
