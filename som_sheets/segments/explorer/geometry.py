"""A map of any shape as polygons, so that the page knows no shape from another."""

from math import ceil, sqrt

import numpy as np

from som_core.arrays import Floats, Indices
from som_sheets.segments.explorer.packing import Json, narrow
from som_sheets.shapes import MapShape

# Clockwise corners, and the step in rows and half columns to the unit across each side.
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_SQUARE_SIDES = ((-1, 0), (0, 2), (1, 0), (0, -2))
_HEXAGON = np.array([(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)]) / (2, sqrt(12))
_HEXAGON_SIDES = ((-1, 1), (0, 2), (1, 1), (1, -1), (0, -2), (-1, -1))
_LINE_ASPECT = 5
_RING_HOLE, _RING_CORNERS = 0.58, 96

_JOINS = {
    "torus": "Opposite edges are joined.",
    "sphere": "A globe laid flat: left and right are joined.",
    "block": "Slices of a block: a cell also touches its twin in the next slice.",
}


def geometry(shape: MapShape) -> Json:
    corners, across, moves = _ring(shape.size[0]) if shape.name == "ring" else _flat(shape)
    corners = corners - corners.min(axis=(0, 1))
    width, height = corners.max(axis=(0, 1)).tolist()
    return {
        "width": width,
        "height": height,
        "sides": corners.shape[1],
        "corners": corners.astype(np.float32),  # (n_units, sides, 2): x and y
        "across": narrow(across),  # (n_units, sides): the unit beyond each side, or -1
        "moves": narrow(moves),  # (n_units, 4): where the keys left, right, up and down lead
        "places": narrow(np.floor(shape.lattice.positions) + 1),  # as in Rows
        "note": _JOINS.get(shape.name.removeprefix("hexagonal-"), ""),
    }


def _flat(shape: MapShape) -> tuple[Floats, Indices, Indices]:
    rows, halves = (shape.lattice.positions * (1, 2)).round().astype(np.intp).T
    is_hexagonal = shape.name in ("hexagonal", "hexagonal-torus", "sphere")
    if is_hexagonal:
        halves = halves + (halves + rows) % 2  # Near a sphere's poles, rings do not interlock.
    if shape.name == "block":  # Its slices wrap, as words do.
        layers, height, width = shape.size
        line, halves = np.divmod(halves, 2 * (width + 1) * ceil(sqrt(layers)))
        rows = rows + line * (height + 1)
    cell, sides = (_HEXAGON, _HEXAGON_SIDES) if is_hexagonal else (_SQUARE, _SQUARE_SIDES)
    centres = np.column_stack([halves / 2, rows * (sqrt(3) / 2 if is_hexagonal else 1)])
    corners = centres[:, None] + cell
    if shape.name == "line":
        corners[..., 1] *= max(1, len(rows) / _LINE_ASPECT)
    unit_at = np.full((rows.max() + 2, halves.max() + 3), -1)  # Index -1 wraps to the margin.
    unit_at[rows, halves] = np.arange(len(rows))
    across = np.column_stack([unit_at[rows + down, halves + right] for down, right in sides])
    return corners, across, _moves(rows, halves)


def _moves(rows: Indices, halves: Indices) -> Indices:
    """Along a row, or to the nearest unit of the next row, so that every unit can be reached."""
    lines = [np.flatnonzero(rows == row) for row in np.unique(rows)]
    moves = np.empty((len(rows), 4), np.intp)
    for at, line in enumerate(lines):
        moves[line, 0], moves[line, 1] = np.r_[line[0], line[:-1]], np.r_[line[1:], line[-1]]
        for key, other in (2, lines[max(at - 1, 0)]), (3, lines[min(at + 1, len(lines) - 1)]):
            nearest = np.searchsorted(halves[other], halves[line] // 2 * 2)
            moves[line, key] = other[nearest.clip(max=len(other) - 1)]
    return moves


def _ring(count: int) -> tuple[Floats, Indices, Indices]:
    units, steps = np.arange(count), ceil(_RING_CORNERS / count)
    angles = 2 * np.pi * (units[:, None] + np.linspace(0, 1, steps + 1)) / count
    outer = np.stack([np.sin(angles), -np.cos(angles)], axis=-1)
    before, after = np.roll(units, 1), np.roll(units, -1)
    across = np.full((count, 2 * steps + 2), -1)
    across[:, steps], across[:, -1] = after, before
    corners = np.concatenate([outer, _RING_HOLE * outer[:, ::-1]], axis=1)
    return corners, across, np.column_stack([before, after, before, after])
