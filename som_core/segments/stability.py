"""Would other rows of the same kind give the same segments, and as many?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.sample import Sample
from som_core.segments.scores import adjusted_rand, best_overlaps, cross_table
from som_core.segments.selection import GroupSearch, ScoredGrouping
from som_core.segments.splitting import RESAMPLES, Split, Splitter, count_of, parts_of
from som_core.segments.ward import ward

RERUNS = RESAMPLES
_SPLITS_EACH = 4  # reruns that share one search for groups

Rerun = tuple[Indices, int]  # each sampled row's segment, and how many there are


@dataclass(frozen=True)
class Stability:
    overall: float  # the mean adjusted Rand index with the reruns, each at the count that it chose
    per_segment: Floats  # the mean Jaccard index with the best match (Hennig, 2007)
    counts: list[int]  # of segments, that each rerun chose

    @classmethod
    def of(cls, segments: Indices, count: int, reruns: Sequence[Rerun]) -> "Stability":
        return cls(
            float(np.mean([adjusted_rand(segments, again) for again, _ in reruns])),
            np.mean([best_overlaps(segments, again, count) for again, _ in reruns], axis=0),
            [chosen for _, chosen in reruns],
        )


def k_means_reruns(
    sample: Sample,
    search: GroupSearch,
    chosen: ScoredGrouping,
    splitter: Splitter,
    fixed: list[Split] | None,
) -> Iterator[Rerun]:
    """Each resample finds groups again, at the counts next to the chosen one, and splits them.

    With `fixed` splits the count was asked for.
    """
    rng, reach = np.random.default_rng(1), int(fixed is None)
    counts = range(chosen.count - reach, chosen.count + reach + 1)
    again = chosen
    for resample in range(RERUNS):
        if chosen.count > 1 and resample % _SPLITS_EACH == 0:
            found = search.again(counts, rng)
            again = (found or [chosen])[0] if fixed else search.select(found)
        # Groups are found on units. Where a unit keeps its group, its rows keep their own.
        matches = cross_table(chosen.row_groups, again.row_groups).argmax(axis=1)
        own = cross_table(splitter.groups, again.row_groups).argmax(axis=1)[splitter.groups]
        groups = np.where(matches[chosen.row_groups] == again.row_groups, own, again.row_groups)
        splits = fixed or splitter.finest(resample)
        parts = parts_of(sample.points, splitter.groups, splits, resample)
        # Where groups are split, their number does not settle that of the segments.
        count = count_of(splits) + (again.count - chosen.count) * (count_of(splits) == len(splits))
        yield parts * again.count + groups, count


def ward_reruns(sample: Sample, count: int) -> Iterator[Rerun]:
    rng = np.random.default_rng(1)
    for _ in range(RERUNS):
        (groups,) = ward(sample.unit_means, sample.resampled_hits(rng), [count])
        yield groups[sample.winners], count
