"""Group a map's units, and choose how many groups."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.clustering import k_means, ward
from som_core.segments.groups import group_sums, sample, squared_distances
from som_core.segments.scores import silhouettes

Method = Literal["k-means", "ward"]

MOST_TRIED = 10
_SCORED_ROWS = 1500


@dataclass(frozen=True)
class Segmentation:
    unit_segments: Indices  # (n_units,) from 0, the one with most rows first; each has rows
    count: int
    scores: dict[int, float]  # the silhouette of each count that was tried


def find_segments(
    rows: Floats,
    codebook: Floats,
    winners: Indices,
    rng: np.random.Generator,
    count: int | None = None,
    method: Method = "k-means",
) -> Segmentation:
    live, row_units, hits = np.unique(winners, return_inverse=True, return_counts=True)
    means = group_sums(rows, row_units, len(live)) / hits[:, None]
    counts = sorted({min(k, len(live)) for k in (*range(2, MOST_TRIED + 1), count or 2)})
    weights = hits.astype(float)
    groupings = (
        ward(means, weights, counts) if method == "ward" else k_means(means, weights, counts, rng)
    )
    scored = sample(len(rows), _SCORED_ROWS, rng)
    scores = silhouettes(rows[scored], [groups[row_units[scored]] for groups in groupings])
    groups = groupings[counts.index(min(count, len(live))) if count else int(np.argmax(scores))]
    sizes = np.bincount(groups, hits)
    groups = np.argsort(np.argsort(-sizes, kind="stable"))[groups]
    unit_segments = groups[squared_distances(codebook, means).argmin(axis=1)]
    unit_segments[live] = groups
    return Segmentation(
        unit_segments, int(groups.max()) + 1, dict(zip(counts, scores, strict=True))
    )
