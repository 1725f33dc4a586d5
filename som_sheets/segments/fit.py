"""Step 2: a map trained on the features, and each row's place on it."""

from dataclasses import dataclass

import numpy as np

import som_core
from som_core.arrays import Floats, Indices
from som_core.fast.parallel import one_blas_thread
from som_sheets.errors import RefusalError
from som_sheets.schemas import Quality
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.model import distances_to
from som_sheets.segments.unusual import unusual_distance
from som_sheets.shapes import MapShape, ShapeOptions

_MOST_DEFAULT_UNITS = 900  # More are hard to read, and make time grow faster than the rows.
# A row costs units × features to place, so a wide table's default map is smaller.
_MOST_DEFAULT_WEIGHTS, _UNITS_AT_ANY_WIDTH = 40_000, 200
_MOST_WEIGHTS = 2_000_000  # units × features: about 11 MB in the hidden tab


@dataclass(frozen=True)
class FittedMap:
    encoded: EncodedTable
    shape: MapShape
    seed: int
    codebook: Floats  # (n_units, n_features)
    quality: Quality
    winners: Indices  # (n_rows,)
    distances: Floats  # (n_rows,) to the winner
    unusual_distance: float  # rows further than this from their winner are unusual
    imputed: Floats  # the features, clipped, and with the winner's value for each blank

    @property
    def hits(self) -> Indices:
        return np.bincount(self.winners, minlength=len(self.codebook))


def fit(encoded: EncodedTable, options: ShapeOptions, seed: int) -> FittedMap:
    with one_blas_thread:
        clipped = encoded.encoding.clipped(encoded.features)
        shape = _shape(options, clipped)
        codebook = som_core.fit(clipped, shape.lattice, seed=seed).codebook
    del clipped
    # Rounded as it will be saved, so that Place finds the same winners.
    return fitted_with(codebook.astype(np.float32), shape, encoded, seed)


def fitted_with(codebook: Floats, shape: MapShape, encoded: EncodedTable, seed: int) -> FittedMap:
    """The rows on a map that is trained already, such as a saved model's."""
    rows = encoded.encoding.clipped(encoded.features)
    with one_blas_thread:
        match = som_core.SOM(codebook, shape.lattice).match(rows)
    blanks = np.isnan(rows)
    if blanks.any():
        np.copyto(rows, codebook[match.winners], where=blanks)
    distances = distances_to(codebook, match.winners, encoded.features)
    return FittedMap(
        encoded=encoded,
        shape=shape,
        seed=seed,
        codebook=codebook,
        quality=Quality(
            quantization_error=match.quantization_error, topographic_error=match.topographic_error
        ),
        winners=match.winners,
        distances=distances,
        unusual_distance=unusual_distance(distances, encoded.encoding),
        imputed=rows,
    )


def _shape(options: ShapeOptions, features: Floats) -> MapShape:
    width = features.shape[1]
    rows, columns = som_core.default_size(features)
    most = int(np.clip(_MOST_DEFAULT_WEIGHTS // width, _UNITS_AT_ANY_WIDTH, _MOST_DEFAULT_UNITS))
    shrink = min(1, (most / (rows * columns)) ** 0.5)
    rows, columns = round(shrink * rows), round(shrink * columns)
    while rows * columns * width > _MOST_WEIGHTS and rows * columns > 4:
        rows, columns = (rows - 1, columns) if rows > columns else (rows, columns - 1)
    shape = MapShape.chosen(options, rows, columns)
    if shape.lattice.n_units * width > _MOST_WEIGHTS:
        raise RefusalError(
            "map_too_large",
            f"With this many columns and levels, a map can have at most "
            f"{_MOST_WEIGHTS // width:,} units. Choose a smaller map, or fewer columns.",
            options=["rows", "columns"],
        )
    return shape
