"""Refusing a period that is too short, and inferring the period of a result that saved none."""

import numpy as np

from som_core.arrays import Floats
from som_sheets.errors import RefusalError
from som_sheets.segments.encoding import NumberCode, by_name
from som_sheets.segments.listed_rows import ListedRows, numbers
from som_sheets.segments.model import Model
from som_sheets.tables.model import Table
from som_sheets.tables.recipe import TableRecipe
from som_sheets.tables.transactions.customers import BASKETS, RECENCY
from som_sheets.tables.transactions.period import without_strays
from som_sheets.tables.transactions.schemas import Period
from som_sheets.tables.values.calendar import date_text
from som_sheets.tables.words import fold
from som_sheets.text import counted

_ENOUGH_SINGLES = 20  # customers with one basket, for the earliest of them to mark the start
_FEW_BASKETS, _ENOUGH_CUSTOMERS = 0.5, 10
_ADVICE = (
    "Baskets and spend grow with the period, so nearly all would seem to buy little. Add earlier "
    "lines from another table (--history), or place a table or a range that holds both."
)


def recipe_for(model: Model, rows: ListedRows | None) -> TableRecipe:
    """A period began no later than the earliest of its customers' last purchases."""
    recipe = model.recipe
    if recipe.period or recipe.last_day is None:
        return recipe
    recency, baskets = (_listed(rows, name) for name in (RECENCY, BASKETS))
    for code, part in model.encoding.parts():
        if code.name == RECENCY and isinstance(code, NumberCode) and not len(recency):
            recency = code.decode(model.codebook[:, part])
    days = without_strays(np.sort(recipe.last_day - np.floor(np.r_[recency.clip(0), 0])))
    period = Period(
        first_day=int(days[0]),
        is_inferred=True,
        is_sure=bool(np.count_nonzero(baskets == 1) >= _ENOUGH_SINGLES),
        baskets=int(baskets.sum()) or None,
    )
    return recipe.model_copy(update={"period": period})


def _listed(rows: ListedRows | None, name: str) -> Floats:
    values = numbers(column.cells if rows and (column := rows.column(name)) else [])
    return values[~np.isnan(values)]


def require_whole_period(table: Table, model: Model) -> None:
    if not (window := table.window):
        return
    if window.is_short and window.hole:
        first, last = map(date_text, window.hole)
        length = f"{'at least ' * (not model.recipe.period)}{counted(window.days, 'day')}"
        fault = (
            f"The map compares customers over {length}, and this table covers only "
            f"{window.covered:,}: it has no purchases from {first} to {last}."
        )
    elif not model.recipe.period and _has_few_baskets(table, model):
        fault = (
            "These customers have far fewer baskets than the mapped ones, as in a shorter period."
        )
    else:
        return
    raise RefusalError("short_period", f"{fault} {_ADVICE}", options=["history"])


def _has_few_baskets(table: Table, model: Model) -> bool:
    """Where all customers buy often, no last purchase tells how long the mapped period was."""
    column = by_name(table.columns).get(fold(BASKETS))
    for code in model.encoding.codes:
        if code.name == BASKETS and isinstance(code, NumberCode) and column:
            now = code.decode(code.encode(column).mean(axis=0))
            is_few = now < _FEW_BASKETS * code.decode(np.zeros(1))
            return bool(is_few) and len(table.source_rows) >= _ENOUGH_CUSTOMERS
    return False
