"""How the trained columns relate to each other and to the segments."""

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import one_hot
from som_sheets.segments.encoding import Encoding


def similar_first(encoding: Encoding, codebook: Floats, hits: Indices, first: int) -> list[int]:
    """The columns in a chain from `first`, each followed by the one most correlated with it."""
    weighted = (codebook - np.average(codebook, axis=0, weights=hits)) * np.sqrt(hits)[:, None]
    # A category is represented by the level that varies most over the map.
    lengths = np.linalg.norm(weighted, axis=0)
    leading = [part.start + int(lengths[part].argmax()) for _, part in encoding.parts()]
    planes = weighted[:, leading] / np.maximum(lengths[leading], 1e-12)
    likeness = abs(planes.T @ planes)
    order = [first]
    while len(order) < len(leading):
        likeness[:, order[-1]] = -1
        order.append(int(likeness[order[-1]].argmax()))
    return order


def importance(encoding: Encoding, rows: Floats, segments: Indices) -> Floats:
    """The share of each column's variance that lies between the segments."""
    sizes = np.bincount(segments)
    sums = (one_hot(segments, len(sizes)).T @ rows).astype(float)
    of_mean = sums.sum(axis=0) ** 2 / len(rows)
    between = (sums**2 / sizes[:, None]).sum(axis=0) - of_mean
    total = np.einsum("ij,ij->j", rows, rows, dtype=float) - of_mean
    starts = [features.start for _, features in encoding.parts()]
    shares = np.add.reduceat(between, starts) / np.maximum(np.add.reduceat(total, starts), 1e-12)
    return np.asarray(shares.clip(0, 1))
