"""What has changed between an earlier result and a placement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from som_core.arrays import Floats, Indices

# Why rows were not, or not all, compared with the earlier ones.
Doubt = Literal[
    "gone", "mixed_up", "edited", "counter", "other_labels", "other_map", "no_shared_ids"
]


@dataclass(frozen=True)
class Moves:
    """Rows by their earlier segment and their present one. Index 0 is segment 1."""

    key: str  # the column that they were matched by
    counts: Indices  # (n_segments, n_segments): from, to
    new: Indices  # (n_segments,) by the present segment
    lapsed: Indices  # (n_segments,) by the earlier segment: no purchase in the window
    absent: Indices  # the same of the others that were not placed


@dataclass(frozen=True)
class Lapsed:
    """Customers with no purchase in the window, those who spent most first."""

    labels: Mapping[str, Sequence[str | float | None]]  # by column, led by the id
    previous: Indices  # 0 for one whom the earlier result does not have
    last_days: Floats  # serials; NaN where it is not known
    spend: Floats  # NaN likewise

    def __len__(self) -> int:
        return len(self.previous)


@dataclass(frozen=True)
class Shift:
    """The plainest difference in a column whose distribution has moved."""

    column: str
    measure: Literal["median", "mean", "spread", "level", "over", "blank"]
    before: float  # In the column's own units for the first three; else a share of the rows.
    after: float
    psi: float | None  # the population stability index; None on a result that has no baseline
    level: str = ""  # whose share it is
    cut: float = 0  # the value that the rows are over
    is_date: bool = False


@dataclass(frozen=True)
class Drift:
    shifts: Sequence[Shift]  # the largest first
    unusual_before: float | None  # a share of the rows
    unusual_after: float
    is_more_unusual: bool
    is_timing_only: bool = False  # Dates are later, or a roll-up's recency or tenure has moved.


@dataclass(frozen=True)
class Changes:
    earlier_title: str = ""
    moves: Moves | None = None
    lapsed: Lapsed | None = None
    drift: Drift | None = None  # None while the rows resemble the mapped ones
    doubt: Doubt | None = None
