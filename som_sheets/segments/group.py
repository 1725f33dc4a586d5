"""Step 3: the map's units grouped into segments."""

from dataclasses import dataclass

from som_core.fast.parallel import one_blas_thread
from som_core.segments import Segmentation, find_segments
from som_sheets.segments.fit import FittedMap
from som_sheets.segments.options import Method
from som_sheets.segments.unusual import outliers


@dataclass(frozen=True)
class Grouping:
    segmentation: Segmentation
    method: Method
    count_asked: int | None  # None where the data decided


def group(fitted: FittedMap, count: int | None = None, method: Method = "k-means") -> Grouping:
    with one_blas_thread:
        segmentation = find_segments(
            fitted.space.imputed,
            fitted.space.codebook,
            fitted.winners,
            seed=fitted.seed,
            count=count,
            method=method,
            dummies=fitted.space.dummies,
            raw=fitted.space.features,
            outliers=outliers(fitted.distances, fitted.distances > fitted.unusual_distance),
        )
    return Grouping(segmentation, method, count)
