"""Numbers with sensible digits, as a cell's pattern or as words in a sentence."""

from dataclasses import dataclass
from datetime import date, timedelta
from math import floor, log10

import numpy as np
from numpy.typing import ArrayLike

from som_sheets.text import HALF_UP

_DAY_ZERO = date(1899, 12, 30)
_MOST_DIGITS = 10  # that a table's cell or half a legend holds
_YEARS = (1900, 2100)  # Numbers that could all be years get no thousands mark.


@dataclass(frozen=True)
class Digits:
    kind: str = "number"  # or "rate", "date" or "scientific"
    decimals: int = 0
    grouped: bool = True

    @classmethod
    def suiting(cls, values: ArrayLike, kind: str = "number") -> "Digits":
        """Three significant digits for a typical value, and more if they would all look alike."""
        known = np.asarray(values, dtype=float)
        known = known[np.isfinite(known)] * (100 if kind == "rate" else 1)
        if not known.any():
            return cls(kind)
        if kind == "rate":
            return cls(kind, decimals=int(known.max() < 5))
        typical, spread = np.abs(known).mean(), np.ptp(known)
        if np.abs(known).max() >= 10**_MOST_DIGITS or typical < 1e-5:
            return cls("date" if kind == "date" else "scientific")
        decimals = 2 - floor(log10(typical))
        if spread > typical * 1e-12:
            decimals = max(decimals, -floor(log10(spread)))
        if np.abs(known - known.round()).max() < typical * 1e-12:
            decimals = 0
        room = _MOST_DIGITS - len(f"{typical:.0f}")
        could_be_years = _YEARS[0] <= known.min() and known.max() <= _YEARS[1]
        return cls(kind, max(0, min(decimals, room)), grouped=not could_be_years)

    @property
    def places(self) -> int:
        """The decimal places of a value that the pattern shows."""
        return {"rate": self.decimals + 2, "date": 0, "scientific": 20}.get(
            self.kind, self.decimals
        )

    @property
    def pattern(self) -> str:
        fraction = f".{'0' * self.decimals}" if self.decimals else ""
        number = f"{'#,##' * self.grouped}0{fraction}"
        others = {"date": "yyyy-mm-dd", "rate": f"0{fraction}%", "scientific": "0.00E+00"}
        return others.get(self.kind, number)

    def text(self, value: float) -> str:
        value *= HALF_UP
        if self.kind == "date":
            days = min(max(floor(value), (date.min - _DAY_ZERO).days), (date.max - _DAY_ZERO).days)
            return str(_DAY_ZERO + timedelta(days))
        if self.kind == "scientific":
            return f"{value:.2E}"
        if self.kind == "rate":
            return f"{value:z.{self.decimals}%}"
        return f"{value:z{',' * self.grouped}.{self.decimals}f}"


def percent(share: float) -> str:
    """Never rounds a few to none, or nearly all to all."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 else f"{share * HALF_UP:.0%}"
