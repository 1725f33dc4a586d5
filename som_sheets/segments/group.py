"""Step 3: the rows divided into groups and segments, and the map's units with them."""

from dataclasses import dataclass

from som_core.arrays import Indices
from som_core.fast.parallel import one_blas_thread
from som_core.segments import Division, divide, unit_segments, winners_within
from som_sheets.segments.fit import FittedMap
from som_sheets.segments.options import Method


@dataclass(frozen=True)
class Grouping:
    division: Division
    unit_segments: Indices  # (n_units,) from 0; each segment has some
    winners: Indices  # (n_rows,): the nearest unit of each row's segment
    method: Method
    count_asked: int | None  # None where the data decided


def group(fitted: FittedMap, count: int | None = None, method: Method = "k-means") -> Grouping:
    """On a guided map, gaps come from the fitted effects, so no groups are looked for."""
    space = fitted.space
    with one_blas_thread:
        division = divide(
            space.features,
            count=count,
            most=len(space.codebook),
            method=method,
            dummies=space.dummies,
            limits=space.limits,
            find_groups=not fitted.guided,
        )
        segments = division.segments
        owners = unit_segments(division.borders, space.codebook, fitted.winners, segments)
        rows = space.features.clip(-space.limits, space.limits)
        winners = winners_within(space.codebook, owners, rows, fitted.winners, segments)
    return Grouping(division, owners, winners, method, count)
