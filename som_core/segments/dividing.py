"""From rows to their groups and segments."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from som_core.arrays import Flags, Floats, Indices
from som_core.segments.borders import Borders, Regions
from som_core.segments.groups import group_means, one_hot
from som_core.segments.mixture import AXES
from som_core.segments.sample import Sample
from som_core.segments.scores import cross_table
from som_core.segments.selection import ClusterVerdict, GroupSearch, ScoredGrouping
from som_core.segments.splitting import Splitter, count_of, parts_of
from som_core.segments.stability import Stability, k_means_reruns, ward_reruns
from som_core.segments.ward import ward

GroupingMethod = Literal["k-means", "ward"]


@dataclass(frozen=True)
class Division:
    borders: Borders
    segments: Indices  # (n_rows,) from 0, the one with most rows first; each has rows
    segment_groups: Indices  # (count,) numbered likewise
    scores: dict[int, float]  # the silhouette of each number of groups that was tried
    silhouette: float  # of the segments
    verdict: ClusterVerdict  # on the groups
    holds: bool  # Every split of a group is stable and usable.
    stability: Stability

    @property
    def count(self) -> int:
        return len(self.segment_groups)

    @property
    def n_groups(self) -> int:
        return int(self.segment_groups.max()) + 1


def divide(
    features: Floats,
    *,
    count: int | None = None,
    most: int | None = None,
    method: GroupingMethod = "k-means",
    dummies: Flags | None = None,
    limits: Floats | float = np.inf,
    find_groups: bool = True,
) -> Division:
    """`features` is (n_rows, n_features), with NaN for a blank. Nothing here is left to chance.

    count: the number of segments, if the rows make so many. By default they decide, up to `most`.
    dummies: (n_features,) marks the levels of categories.
    limits: the sizes to which values are clipped.
    """
    dummies = np.zeros(features.shape[1], bool) if dummies is None else dummies
    sample = Sample.of(features, limits, dummies)
    search = GroupSearch(sample, find_groups)
    natural = search.select(search.tried)
    most = min(len(sample.hits), most or len(features))
    wanted = min(count or most, most)
    chosen = _for_count(search, natural, wanted, by_shape=bool(count) and not dummies.any())
    regions, row_regions = _regions(sample, chosen.row_groups)
    splitter = Splitter(sample.rows, sample.points, row_regions)
    splits = splitter.into(wanted) if count else splitter.finest()
    if count_of(splits) > most:
        splits = splitter.into(most)

    if method == "ward":
        cuts = [min(natural.count, count_of(splits)), count_of(splits)]
        groups, parts = ward(sample.unit_means, sample.hits, cuts)
        row_groups, own = groups[sample.winners], parts[sample.winners]
        regions = regions.only(np.zeros(1, np.intp))
        borders = Borders(regions, sample.codebook.astype(np.float32), 0 * parts, parts)
        reruns = ward_reruns(sample, count_of(splits))
    else:
        row_groups = natural.row_groups if chosen.count > natural.count else row_regions
        sizes = [len(split.centres) for split in splits]
        own = np.cumsum([0, *sizes])[row_regions] + parts_of(sample.points, row_regions, splits)
        centres = sample.axes.restore(np.vstack([split.centres for split in splits]))
        centre_regions = np.arange(len(sizes)).repeat(sizes)
        borders = Borders(regions, centres, centre_regions, np.arange(len(centres)))
        fixed = splits if count else None
        reruns = k_means_reruns(sample, search, chosen, splitter, fixed)

    segments = borders.segments(features.clip(-limits, limits))
    order = _by_size(segments)
    numbers = _ranks(order, borders.count)
    groups = cross_table(own, row_groups, (borders.count, natural.count)).argmax(axis=1)
    return Division(
        borders.only(order),
        numbers[segments],
        _ranks(_by_size(groups[segments]), natural.count)[groups[order]],
        {each.count: each.silhouette for each in search.tried},
        search.silhouette(own),
        natural.verdict,
        all(split.holds for split in splits),
        Stability.of(numbers[own], len(order), list(reruns)),
    )


def _for_count(
    search: GroupSearch, natural: ScoredGrouping, wanted: int, by_shape: bool
) -> ScoredGrouping:
    """The natural groups, unless fewer segments are wanted.

    With `by_shape`, more groups are taken if most have dips between them: measurements of classes
    that touch are parted better by Gaussian borders than by k-means.
    """
    fitting = [search.one_group, *(each for each in search.tried if each.count <= wanted)][-1]
    if wanted < natural.count:
        return fitting
    is_finer = by_shape and 1 < natural.count < fitting.count == wanted
    return fitting if is_finer and fitting.parted_share >= 0.5 else natural


def _regions(sample: Sample, groups: Indices) -> tuple[Regions, Indices]:
    """The groups' borders, fitted again to single rows, and the regions of the sample's rows."""
    if groups.any():
        groups = sample.row_mixture.refined(groups)
    gaussians = sample.row_mixture.gaussians(one_hot(groups, groups.max() + 1).T)
    arrays = group_means(sample.rows, groups), sample.axes.centre, sample.axes.directions[:, :AXES]
    means, origin, directions = (each.astype(np.float32) for each in arrays)
    regions = Regions(means, origin, directions, gaussians)
    used, row_regions = np.unique(regions.of(sample.rows), return_inverse=True)
    return regions.only(used), row_regions


def _by_size(labels: Indices) -> Indices:
    """Those in use. A tie goes by the labels, on which the order of the rows has no effect."""
    sizes = np.bincount(labels)
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]


def _ranks(order: Indices, count: int) -> Indices:
    ranks = np.zeros(count, np.intp)
    ranks[order] = np.arange(len(order))
    return ranks
