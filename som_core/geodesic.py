"""A geodesic sphere: an icosahedron whose faces are cut into small triangles."""

import numpy as np

from som_core.arrays import Floats, Indices


def geodesic_sphere(frequency: int) -> tuple[Floats, Floats, Indices]:
    """Coordinates with a mean edge of 1, positions in a drawing, and edges, from pole to pole."""
    corners, levels, faces = _icosahedron()
    # A point of a face is a mix of its three corners, in whole shares that sum to `frequency`.
    i, j = np.nonzero(np.add.outer(*2 * [np.arange(frequency + 1)]) <= frequency)
    shares = np.column_stack([i, j, frequency - i - j])
    mixes = (shares @ np.eye(12, dtype=np.intp)[faces]).reshape(-1, 12)
    mixes, point_of = np.unique(mixes, axis=0, return_inverse=True)

    # Sines of the shares space the points evenly along each arc.
    points = np.sin(mixes / frequency * np.arctan(2)) @ corners
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    rings = mixes @ levels
    turns = (np.arctan2(points[:, 1], points[:, 0]) / (2 * np.pi) + 1e-9) % 1
    order = np.lexsort((turns, rings))

    unit_at = np.zeros((len(faces), frequency + 1, frequency + 1), np.intp)
    unit_at[:, i, j] = order.argsort()[point_of].reshape(len(faces), -1)
    i, j = i[i + j < frequency], j[i + j < frequency]
    triangles = np.stack([unit_at[:, i, j], unit_at[:, i + 1, j], unit_at[:, i, j + 1]], axis=-1)
    edges = np.unique(np.sort(triangles[..., [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)

    points = points[order]
    edge_length = np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1).mean()
    return points / edge_length, _flat_positions(rings[order], frequency), edges


def _icosahedron() -> tuple[Floats, Indices, Indices]:
    """Its 12 corners, their levels from the north pole, and its 20 faces."""
    levels = np.repeat([0, 1, 2, 3], [1, 5, 5, 1])
    latitudes = np.array([np.pi / 2, np.arctan(0.5), -np.arctan(0.5), -np.pi / 2])[levels]
    fifths = np.arange(5)
    longitudes = np.r_[0, fifths, fifths + 0.5, 0] * (2 * np.pi / 5)
    across = np.cos(latitudes)
    corners = np.column_stack(
        [across * np.cos(longitudes), across * np.sin(longitudes), np.sin(latitudes)]
    )
    faces = []
    for k in range(5):
        upper, next_upper, lower, next_lower = 1 + k, 1 + (k + 1) % 5, 6 + k, 6 + (k + 1) % 5
        faces += [
            (0, upper, next_upper),
            (upper, lower, next_upper),
            (next_upper, lower, next_lower),
            (11, lower, next_lower),
        ]
    return corners, levels, np.array(faces)


def _flat_positions(rings: Indices, frequency: int) -> Floats:
    """One centred row a ring. The equally long middle rings interlock, as hexagons do."""
    lengths = np.bincount(rings)
    place = np.arange(len(rings)) - (lengths.cumsum() - lengths)[rings]
    shifted = (np.clip(rings, frequency, 2 * frequency) - frequency) % 2
    return np.column_stack([rings, place + (lengths.max() - lengths[rings] + shifted) / 2])
