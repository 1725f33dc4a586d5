"""How the trained columns relate to each other and to the segments."""

import numpy as np

from som_core.arrays import Floats, Indices
from som_core.segments.groups import one_hot
from som_sheets.segments.encoding import Encoding

MOST_PLANES = 23  # that a report draws


def most_important(importances: Floats, count: int) -> list[int]:
    """Indices of the columns that differ most between the segments, from the top."""
    return [int(index) for index in np.argsort(-importances, kind="stable")[:count]]


def similar_first(
    encoding: Encoding, codebook: Floats, hits: Indices, importances: Floats
) -> list[int]:
    """The most important columns, as a nearest-neighbour chain by their planes' correlation."""
    ranked = most_important(importances, MOST_PLANES)
    chosen, parts = sorted(ranked), list(encoding.parts())
    weighted = (codebook - np.average(codebook, axis=0, weights=hits)) * np.sqrt(hits)[:, None]
    # A category is represented by the level that varies most over the map.
    lengths = np.linalg.norm(weighted, axis=0)
    spans = [parts[index].features for index in chosen]
    leading = [span.start + int(lengths[span].argmax()) for span in spans]
    planes = weighted[:, leading] / np.maximum(lengths[leading], 1e-12)
    correlations = abs(planes.T @ planes)
    order = [chosen.index(ranked[0])]
    while len(order) < len(chosen):
        correlations[:, order[-1]] = -1
        order.append(int(correlations[order[-1]].argmax()))
    return [chosen[index] for index in order]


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
