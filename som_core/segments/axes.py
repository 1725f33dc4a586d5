"""The rows along their principal axes, so that a wide table costs no more than a narrow one."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Flags, Floats

_MOST_AXES = 40
_SAMPLED_ROWS, _STEP_ROWS = 2000, 1000


@dataclass(frozen=True)
class Axes:
    centre: Floats  # (n_features,)
    directions: Floats  # (n_features, n_axes), widest first
    steps: Floats  # (n_features, n_axes): how a row moves when a flag, rating or level changes

    @classmethod
    def of(cls, rows: Floats, raw: Floats, dummies: Flags) -> "Axes":
        """`raw` is `rows` with its blanks."""
        some = rows[:_SAMPLED_ROWS].astype(float)
        centre = some.mean(axis=0)
        some -= centre
        directions = principal_directions(some)
        # A change of level moves two dummies at once.
        steps = _steps(raw[:_STEP_ROWS]) * (1 + dummies)
        return cls(centre, directions, directions * steps[:, None])

    def project(self, rows: Floats) -> Floats:
        directions = self.directions.astype(rows.dtype)
        points: Floats = rows @ directions  # Centred afterwards, which spares a copy of the rows.
        points -= self.centre.astype(rows.dtype) @ directions
        return points

    def restore(self, points: Floats) -> Floats:
        return (self.centre + points @ self.directions.T).astype(np.float32)


def principal_directions(centred: Floats) -> Floats:
    """A wide table is first narrowed by subspace iteration (Halko, Martinsson and Tropp, 2011)."""
    width = centred.shape[1]
    if width <= 2 * _MOST_AXES:
        basis = np.eye(width)
    else:
        basis = np.random.default_rng(0).normal(size=(width, _MOST_AXES + 10))
        for _ in range(3):
            basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    narrowed = centred @ basis
    variances, directions = np.linalg.eigh(narrowed.T @ narrowed)
    used = variances >= 1e-9 * variances[-1]  # Dummies, which add up to one, leave an axis unused.
    return np.asarray(basis @ directions[:, used][:, ::-1][:, :_MOST_AXES])


def _steps(rows: Floats) -> Floats:
    """(n_features,): the weighted median of the gaps between neighbouring distinct values."""
    steps = []
    for column in rows.T:
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        gaps, shares = np.diff(values), np.minimum(counts[1:], counts[:-1])
        order = gaps.argsort()
        middle = shares[order].cumsum().searchsorted(shares.sum() / 2)
        steps.append(gaps[order[middle]] if len(gaps) else 0)
    return np.array(steps)
