"""Pieces of the sentences that tell the user what was decided."""

from dataclasses import dataclass, field

import numpy as np

from som_sheets.tables.arrays import Indices
from som_sheets.text import listed


class Restatement(str):
    """A notice of what the table also holds as data. A view of that data can do without it."""

    __slots__ = ()


@dataclass
class DecisionLog:
    """Gathers the decisions of one reading."""

    decisions: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def decide(self, sentence: str) -> None:
        self.decisions.append(sentence)

    def warn(self, sentence: str) -> None:
        """A decision that the user may well want to overrule."""
        self.decisions.append(sentence)
        self.notices.append(sentence)

    def restate(self, sentence: str) -> None:
        self.warn(Restatement(sentence))


def rows_named(rows: Indices) -> str:
    """Such as "row 4" or "rows 1–3, 7 and 9"."""
    breaks = np.flatnonzero(np.diff(rows) != 1)
    firsts, lasts = rows[np.r_[0, breaks + 1]][:6].tolist(), rows[np.r_[breaks, -1]][:6].tolist()
    spans = [str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True)]
    if len(spans) > 5:
        spans[4:] = [f"{np.count_nonzero(rows > lasts[3]):,} more"]
    return f"row{'s' * (len(rows) > 1)} {listed(spans)}"
