"""Which segment a row belongs to, and its unit within that segment."""

from dataclasses import dataclass, replace

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.fast.parallel import pieces
from som_core.fast.search import nearest_units
from som_core.segments.mixture import Gaussians
from som_core.segments.scores import cross_table

_MOST_COPIED = 4_000_000  # values


@dataclass(frozen=True)
class Regions:
    """Gaussian borders between groups. Rows are (n_rows, n_features), with NaN for a blank."""

    means: Floats  # (n_regions, n_features)
    origin: Floats  # (n_features,)
    directions: Floats  # (n_features, axes)
    gaussians: Gaussians  # along those, from the origin

    def of(self, rows: Floats) -> Indices:
        if len(self.means) == 1:
            return np.zeros(len(rows), np.intp)
        return np.concatenate([self._of_piece(rows[piece]) for piece in pieces(*rows.shape)])

    def _of_piece(self, rows: Floats) -> Indices:
        """A blank takes its value from the mean that is nearest on the other features."""
        offsets = rows - self.origin
        if len(holed := np.flatnonzero(np.isnan(offsets).any(axis=1))):
            means = self.means[_nearest(self.means, rows[holed])] - self.origin
            offsets[holed] = np.where(np.isnan(rows[holed]), means, offsets[holed])
        return self.gaussians.likeliest(offsets @ self.directions)

    def only(self, kept: Indices) -> "Regions":
        gaussians = Gaussians(*(part[kept] for part in self.gaussians))
        return replace(self, means=self.means[kept], gaussians=gaussians)


@dataclass(frozen=True)
class Borders:
    """A row has the segment of the nearest centre in its region, which is as a rule its group."""

    regions: Regions
    centres: Floats  # (n_centres, n_features)
    centre_regions: Indices
    centre_segments: Indices  # With Ward's method, a segment has many centres.

    @property
    def count(self) -> int:
        return int(self.centre_segments.max()) + 1

    def segments(self, rows: Floats) -> Indices:
        nearest = _nearest_within(self.centres, self.centre_regions, rows, self.regions.of(rows))
        return self.centre_segments[nearest]

    def only(self, segments: Indices) -> "Borders":
        """Those, numbered in that order."""
        kept, numbers = np.nonzero(np.equal.outer(self.centre_segments, segments))
        regions, centre_regions = np.unique(self.centre_regions[kept], return_inverse=True)
        return Borders(self.regions.only(regions), self.centres[kept], centre_regions, numbers)


def unit_segments(
    borders: Borders, codebook: Floats, winners: Indices, segments: Indices
) -> Indices:
    """Each unit's segment: that of most of its rows, or of the unit itself if it has none.

    A segment that wins no unit takes the one with most of its rows that another can spare.
    """
    votes = cross_table(winners, segments, (len(codebook), borders.count)).astype(float)
    votes[np.arange(len(codebook)), borders.segments(codebook)] += 0.5
    owners: Indices = votes.argmax(axis=1)
    for lacking in np.setdiff1d(np.arange(borders.count), owners):
        owners[np.where(np.bincount(owners)[owners] > 1, votes[:, lacking], -1).argmax()] = lacking
    return owners


def winners_within(
    codebook: Floats, owners: Indices, rows: Floats, winners: Indices, segments: Indices
) -> Indices:
    """Each row's nearest unit among those of its segment, so that map and rows agree.

    `winners` are the nearest of all, and `owners` the units' segments.
    """
    moved = np.flatnonzero(owners[winners] != segments)
    winners = winners.copy()
    winners[moved] = _nearest_within(codebook, owners, rows[moved], segments[moved])
    return winners


def _nearest_within(points: Floats, labels: Indices, rows: Floats, row_labels: Indices) -> Indices:
    """Each row's nearest point among those that have its label."""
    nearest = np.zeros(len(rows), np.intp)
    for label in np.flatnonzero(np.bincount(row_labels)):
        own, chosen = np.flatnonzero(labels == label), np.flatnonzero(row_labels == label)
        # In parts, since choosing rows copies them.
        for some in np.array_split(chosen, -(-len(chosen) * rows.shape[1] // _MOST_COPIED)):
            nearest[some] = own[_nearest(points[own], rows[some]) if len(own) > 1 else 0]
    return nearest


def _nearest(points: Floats, rows: Floats) -> Indices:
    return np.asarray(nearest_units(points, rows, ranks=1)[0])
