"""Step 2: a map trained on the features, and each row's place on it."""

from dataclasses import dataclass, replace

import numpy as np

import som_core
from som_core.arrays import Flags, Floats, Indices
from som_core.fast.parallel import one_blas_thread
from som_core.outcomes.neighbours import unit_means
from som_sheets.errors import RefusalError
from som_sheets.schemas import Quality
from som_sheets.segments.encode import EncodedTable, encode_with
from som_sheets.segments.model import Model, distances_to
from som_sheets.segments.outcome.learning import learn, score
from som_sheets.segments.outcome.scoring import Scoring
from som_sheets.segments.unusual import unusual_distance
from som_sheets.shapes import MapShape, ShapeOptions
from som_sheets.tables.model import Table

_MOST_DEFAULT_UNITS = 900  # More are hard to read, and make time grow faster than the rows.
# A row costs units × features to place, so a wide table's default map is smaller.
_MOST_DEFAULT_WEIGHTS, _UNITS_AT_ANY_WIDTH = 40_000, 200
_MOST_WEIGHTS = 2_000_000  # units × features: about 11 MB in the hidden tab


@dataclass(frozen=True)
class MapSpace:
    """What the map was trained on, and what its segments are therefore found in."""

    features: Floats  # (n_rows, n_axes); NaN is a blank
    codebook: Floats  # (n_units, n_axes)
    dummies: Flags  # (n_axes,), as in `Encoding`
    limits: Floats  # (n_axes,) at which `features` are clipped


@dataclass(frozen=True)
class FittedMap:
    """But for `space` and `quality`, everything is in the table's encoding, guided or not."""

    encoded: EncodedTable
    shape: MapShape
    seed: int | None
    codebook: Floats  # (n_units, n_features); on a guided map, the mean of the rows around a unit
    quality: Quality
    winners: Indices  # (n_rows,)
    distances: Floats  # (n_rows,) to the winner
    unusual_distance: float  # rows further than this from their winner are unusual
    imputed: Floats  # the features, clipped, and with the winner's value for each blank
    space: MapSpace
    scoring: Scoring | None  # with an outcome

    @property
    def hits(self) -> Indices:
        return np.bincount(self.winners, minlength=len(self.codebook))

    def with_winners(self, winners: Indices) -> "FittedMap":
        """With some rows on another unit than their nearest."""
        distances, moved = self.distances.copy(), np.flatnonzero(winners != self.winners)
        if len(moved):
            features = self.encoded.features[moved]
            distances[moved] = distances_to(self.codebook, winners[moved], features)
        unusual = unusual_distance(distances, self.encoded.encoding)
        return replace(self, winners=winners, distances=distances, unusual_distance=unusual)

    @property
    def guided(self) -> bool:
        """Whether `space` holds effects on an outcome. Not for one that is unpredictable."""
        return bool(self.scoring and self.scoring.guide.axes)


def fit(encoded: EncodedTable, options: ShapeOptions, seed: int) -> FittedMap:
    with one_blas_thread:
        scoring = learn(encoded) if encoded.table.outcome else None
        rows = _coordinates(scoring)
        rows = encoded.encoding.clipped(encoded.features) if rows is None else rows
        shape = _shape(options, rows, encoded.encoding.width)
        codebook = som_core.fit(rows, shape.lattice, seed=seed).codebook
    del rows
    # Rounded as it will be saved, so that Place finds the same winners.
    return _fitted(codebook.astype(np.float32), shape, encoded, seed, scoring)


def fitted_with(model: Model, encoded: EncodedTable, seed: int) -> FittedMap:
    """The rows that a saved model was trained on, on its map again."""
    scoring = score(model.guide, encoded) if model.guide else None
    return _fitted(model.trained_codebook, model.shape, encoded, seed, scoring)


def fitted_at(
    model: Model, table: Table, winners: Indices, quality: Quality, seed: int | None
) -> FittedMap:
    """The same without a search, for rows whose units are known."""
    encoded, codebook = encode_with(model.encoding, table), model.codebook
    with one_blas_thread:
        scoring = score(model.guide, encoded) if model.guide else None
    return FittedMap(
        encoded=encoded,
        shape=model.shape,
        seed=seed,
        codebook=codebook,
        quality=quality,
        winners=winners,
        distances=distances_to(codebook, winners, encoded.features),
        unusual_distance=model.unusual_distance,
        imputed=_imputed(model.encoding.clipped(encoded.features), codebook, winners),
        space=_space(encoded, model.trained_codebook, _coordinates(scoring)),
        scoring=scoring,
    )


def _space(encoded: EncodedTable, trained: Floats, guided: Floats | None) -> MapSpace:
    if guided is None:
        encoding = encoded.encoding
        return MapSpace(encoded.features, trained, encoding.dummies, encoding.limits)
    return MapSpace(guided, trained, np.zeros(guided.shape[1], bool), abs(guided).max(axis=0))


def _imputed(rows: Floats, codebook: Floats, winners: Indices) -> Floats:
    """In place."""
    if (blanks := np.isnan(rows)).any():
        np.copyto(rows, codebook[winners], where=blanks)
    return rows


def _coordinates(scoring: Scoring | None) -> Floats | None:
    """The rows in the space of a guided map."""
    return scoring.guide.axes.coordinates(scoring.rows) if scoring and scoring.guide.axes else None


def _fitted(
    trained: Floats, shape: MapShape, encoded: EncodedTable, seed: int, scoring: Scoring | None
) -> FittedMap:
    encoding, guided = encoded.encoding, _coordinates(scoring)
    rows = encoding.clipped(encoded.features)
    with one_blas_thread:
        match = som_core.SOM(trained, shape.lattice).match(rows if guided is None else guided)
        if scoring and guided is not None:
            codebook = unit_means(rows, match.winners, shape.lattice).astype(np.float32)
            scoring = replace(scoring, guide=scoring.guide.model_copy(update={"codebook": trained}))
        else:
            codebook = trained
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
        unusual_distance=unusual_distance(distances, encoding),
        imputed=_imputed(rows, codebook, match.winners),
        space=_space(encoded, trained, guided),
        scoring=scoring,
    )


def _shape(options: ShapeOptions, features: Floats, width: int) -> MapShape:
    """`width` is the encoding's, in which the units are saved."""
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
