"""A threshold as the user would type it: exact, and in the column's unit."""

import re
from decimal import Decimal

from som_sheets.segments.naming.fields import Field
from som_sheets.tables.values.calendar import date_text

_LEADING = re.compile(r"[A-Z]{0,2}[$£¥฿\u20a0-\u20bf]|RM")
_PLURAL_UNITS = ("day", "week", "month", "year")
_MOST_ZEROS = 12


def amount_text(value: float, field: Field) -> str:
    if field.kind == "date":
        return date_text(value)
    unit = field.unit
    number = Decimal(repr(abs(value))).scaleb(2 * (unit == "%")).normalize()
    if abs(number.adjusted()) > _MOST_ZEROS:
        text = f"{number:e}"
    else:
        text = f"{number:f}" if field.kind in ("year", "birth_year") else f"{number:,f}"
    sign = "-" * (value < 0)
    if _LEADING.fullmatch(unit):
        return f"{sign}{unit}{text}{'0' * (text[-2:-1] == '.')}"
    space = " " * (unit not in ("", "%"))
    return f"{sign}{text}{space}{unit}{'s' * (unit in _PLURAL_UNITS and value != 1)}"


def range_text(low: float, high: float, field: Field) -> str:
    """A unit in words stands once: "2 to 5 kg"."""
    end = amount_text(high, field)
    return end if low == high else f"{amount_text(low, field).partition(' ')[0]} to {end}"
