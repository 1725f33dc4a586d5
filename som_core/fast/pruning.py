"""What the two ways of skipping units share: `balls` and `subspace`. Both lose no winner.

Costs are counted in multiplications, of which a core does about 50 million in a millisecond.
"""

from typing import NamedTuple, Protocol

from som_core.arrays import Floats, Indices
from som_core.fast.scores import PICKING_COST, RowTerms

PILOT_ROWS = 64
MOST_CANDIDATES = 32  # a row, on average; with more, scoring every unit is quicker
LEAST_COST = 250_000_000  # of a full search; preparing to prune costs a fifth of this
_LARGEST_SQUARE = 1e30  # Sums of larger squares could overflow in float32.


class Candidates(NamedTuple):
    """Pairs of a row and a unit. A row's nearest units are among them."""

    rows: Indices
    units: Indices
    scores: Floats


class Pruner(Protocol):
    cost: float  # of one row like the pilot's

    def candidates(self, rows: RowTerms, ranks: int) -> Candidates | None:
        """Units that may be among each row's nearest `ranks`, or None if there are too many."""


def scoring_cost(n_units: float, n_features: int) -> float:
    """Of scoring one row against this many units, and picking the best."""
    return n_units * (n_features + PICKING_COST)


def in_range(rows: RowTerms) -> bool:
    """The bounds hold only for rows without missing values, whose scores cannot overflow."""
    return rows.complete and bool(rows.norms.max() < _LARGEST_SQUARE)
