"""How wide the neighbourhood is in each round, and how much data that round needs."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from som_core.decay import Decay
from som_core.lattice import Lattice
from som_core.neighbourhoods import Neighbourhood, bubble

SHRINK = 1.085  # of the radius, from one round to the next
LAST_DROP = 1.2  # The last round narrows more: it fits the rows closely, too late to fold the map.
FEWEST_ROUNDS, MOST_ROUNDS = 6, 40
ROWS_PER_PATCH = 6  # A patch is radius × radius units.
FEWEST_ROWS = 256
LARGE_MAP = 500  # units; a smaller map is quick to search, so all its units compete sooner
LAST_ROUNDS = ((3, 768), (8, 2048))  # rows for each unit, and the fewest rows


class Round(NamedTuple):
    radius: float
    n_rows: int | None  # the size of the sample, or None for every row
    spacing: int = 1  # Only units this far apart compete to be winners.


@dataclass(frozen=True)
class TrainingPlan:
    n_units: int
    neighbourhood: Neighbourhood
    decay: Decay
    radius: float
    final_radius: float
    epochs: int | None
    lead_in: bool  # Sampled rounds may come before the epochs, if those are too few for the radius.

    def rounds(self) -> list[Round]:
        settled = min(self.radius, LAST_DROP * self.final_radius)
        count = min(2 + round(math.log(self.radius / settled, SHRINK)), MOST_ROUNDS)
        if self.epochs is None:
            count = max(count, FEWEST_ROUNDS)
        else:
            count = max(count, self.epochs) if self.lead_in else self.epochs
        progress = np.arange(count - 1) / max(count - 2, 1)
        radii = [*self.decay(self.radius, settled, progress).tolist(), self.final_radius]

        last_sizes: list[int | None] = [None] * (self.epochs or 0) or [
            max(rows * self.n_units, fewest) for rows, fewest in LAST_ROUNDS
        ]
        early = count - len(last_sizes)
        return [*map(self._coarse, radii[:early]), *map(Round, radii[early:], last_sizes)]

    def _coarse(self, radius: float) -> Round:
        """A wide neighbourhood blurs all detail, so few rows and few units are enough."""
        blur = max(radius / widening(self.neighbourhood), 1)
        rows = max(int(ROWS_PER_PATCH * self.n_units / blur**2), FEWEST_ROWS)
        rounding = 0.5 if self.n_units > LARGE_MAP else 0.25
        return Round(radius, rows, spacing=int(blur + rounding))


def widening(neighbourhood: Neighbourhood) -> float:
    """A bubble must be this much wider than a Gaussian to smooth about as much."""
    return 1.7 if neighbourhood is bubble else 1.0


def default_radii(
    lattice: Lattice, neighbourhood: Neighbourhood, ordered: bool
) -> tuple[float, float]:
    """The first and the final radius. A start that is already `ordered` needs less of the first."""
    first = lattice.extent * (0.2 if ordered else 0.4)
    # A small map is pulled in by its border and needs a tighter end: 1.0 at 8 × 8, 1.25 at 40 × 40.
    final = 0.745 * max(lattice.n_units, 25) ** 0.07
    scale = widening(neighbourhood)
    return scale * max(first, LAST_DROP * final), scale * final
