"""Where the units are before training, and the map size that the data suggests."""

import math

import numpy as np

from som_core.arrays import Floats
from som_core.lattice import Lattice
from som_core.sampling import Sampler

PCA_ROWS = 512
LONGEST_ASPECT = 2.0
MOST_DEFAULT_UNITS = 2500


def size_for(sampler: Sampler) -> tuple[int, int]:
    """Vesanto's rule: 5 √n_rows units, with sides in the ratio of the two largest components."""
    _, components = _principal_components(sampler, 2)
    long, short = np.linalg.norm(components, axis=1)
    aspect = 1 if not long else long / max(short, long / LONGEST_ASPECT)
    n_units = min(5 * math.sqrt(len(sampler.data)), MOST_DEFAULT_UNITS)
    rows = max(2, round(math.sqrt(n_units / aspect)))
    return rows, max(rows, round(n_units / rows))


def pca(sampler: Sampler, lattice: Lattice, rng: np.random.Generator) -> Floats:
    """The lattice laid along the data's largest components, its longest side on the largest."""
    along_axes, sines = [], []
    sides = np.ptp(lattice.coordinates, axis=0)
    for axis in np.argsort(-sides, kind="stable")[: np.count_nonzero(sides)]:
        along, period = lattice.coordinates[:, axis], lattice.periods[axis]
        if period == math.inf:
            along_axes.append((along - along.mean()) * (2 / sides[axis]))
        else:  # An axis that wraps round is a circle, which takes two components.
            along_axes.append(np.cos(along * (2 * np.pi / period)))
            sines.append(np.sin(along * (2 * np.pi / period)))
    loadings = np.reshape(along_axes + sines, (-1, lattice.n_units))
    mean, components = _principal_components(sampler, len(loadings))
    return mean + loadings.T @ components


def sampled(sampler: Sampler, lattice: Lattice, rng: np.random.Generator) -> Floats:
    """Rows of the data."""
    return sampler.filled(sampler.take(sampler.draw_evenly(lattice.n_units, rng).rows))


def random(sampler: Sampler, lattice: Lattice, rng: np.random.Generator) -> Floats:
    """Uniform values within the range of a sample of each column."""
    rows = sampler.filled(sampler.take(sampler.draw_evenly(PCA_ROWS, rng).rows))
    return rng.uniform(rows.min(axis=0), rows.max(axis=0), (lattice.n_units, rows.shape[1]))


def _principal_components(sampler: Sampler, count: int) -> tuple[Floats, Floats]:
    """The mean, and (count, n_features) components, each one standard deviation long."""
    sample = sampler.draw(PCA_ROWS, np.random.default_rng(0))
    rows = sampler.filled(sampler.take(sample.rows))
    shares = sample.weights / sample.weights.sum()
    mean = rows[0] + shares @ (rows - rows[0])  # exact for a constant column
    spread = (rows - mean) * np.sqrt(shares)[:, None]
    if len(spread) < spread.shape[1]:
        found = np.linalg.eigh(spread @ spread.T)[1].T[::-1][:count] @ spread
    else:
        variances, vectors = np.linalg.eigh(spread.T @ spread)
        found = (vectors * np.sqrt(np.abs(variances))).T[::-1][:count]
    components = np.zeros((count, rows.shape[1]))
    # The sign of an eigenvector is arbitrary: make its first large entry positive.
    large = np.abs(found) >= 0.6 * np.abs(found).max(axis=1, keepdims=True)
    signs = np.sign(found[np.arange(len(found)), large.argmax(axis=1)])
    components[: len(found)] = found * signs[:, None]
    return mean, components
