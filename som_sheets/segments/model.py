"""What is kept of a result, and how rows are placed on it."""

from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from som_core import SOM
from som_core.arrays import Floats, Indices, squared_lengths
from som_core.fast.parallel import pieces
from som_core.segments import winners_within
from som_sheets.saved import Array
from som_sheets.schemas import Message
from som_sheets.segments.encode import EncodedTable
from som_sheets.segments.encoding import Encoding
from som_sheets.segments.options import MAX_SEGMENTS
from som_sheets.segments.outcome.guide import Guide
from som_sheets.segments.result import Placement
from som_sheets.segments.saved_borders import SavedBorders
from som_sheets.shapes import MapShape
from som_sheets.tables.recipe import TableRecipe

REMEDY = "Map the table again."  # for a saved model that is damaged


class RunSettings(Message):
    """What a run on a spreadsheet was asked for. Rows to skip or keep are not among `options`."""

    options: dict[str, Any] = Field(default_factory=dict)
    row_texts: dict[str, list[int]] = Field(default_factory=dict)  # by option: texts' checksums
    numbered_rows: list[str] = Field(default_factory=list)  # the options that held row numbers


class Model(Message):
    """It holds column names, common levels and the units, and none of the table's rows."""

    recipe: TableRecipe
    encoding: Encoding
    shape: MapShape
    codebook: Array  # (n_units, n_features); on a guided map, the mean of the rows around each unit
    unit_segments: Array  # (n_units,) ids
    segment_names: list[str] = Field(min_length=1, max_length=MAX_SEGMENTS)
    segment_rules: list[str] = Field(default_factory=list)  # "" for no rule; none in format 1
    segment_groups: list[int] = Field(default_factory=list)  # none in format 1
    borders: SavedBorders | None = None  # Without them, a row has its nearest unit's segment.
    unusual_distance: float = Field(gt=0, allow_inf_nan=False)
    settings: RunSettings | None = None
    guide: Guide | None = None  # with an outcome

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        codebook, segments = self.codebook, self.unit_segments
        n_units = self.shape.lattice.n_units
        if not (
            (codebook.dtype.kind, codebook.shape) == ("f", (n_units, self.encoding.width))
            and (segments.dtype.kind, segments.shape) == ("i", (n_units,))
            and codebook.size
            and (not self.guide or self.guide.suits(self.encoding, n_units))
            and (not self.borders or self._suits(self.borders))
            and np.isfinite(codebook).all()
            and 1 <= segments.min() <= segments.max() <= len(self.segment_names)
            and len(self.segment_rules) in (0, len(self.segment_names))
            and len(self.segment_groups) in (0, len(self.segment_names))
        ):
            raise ValueError("the parts of the model do not fit together")
        return self

    def _suits(self, saved: SavedBorders) -> bool:
        guided = self.guide.codebook if self.guide else None
        width = (self.codebook if guided is None else guided).shape[-1]
        are_on_map = np.isin(saved.centre_segments + 1, self.unit_segments).all()
        return bool(are_on_map and saved.centres.shape[1] == width)

    @property
    def groups(self) -> list[int]:
        """Each segment's. Where none were saved, each segment is a group of its own."""
        return self.segment_groups or list(range(1, len(self.segment_names) + 1))

    def place(self, encoded: EncodedTable) -> Placement:
        guide, codebook, predicted = self.guide, self.codebook, None
        rows = self.encoding.clipped(encoded.features)
        if guide:
            effects = guide.effects.on(encoded)
            predicted = guide.calibration.predicted(effects.scored)
            if guide.axes and guide.codebook is not None:
                rows, codebook = guide.axes.coordinates(effects), guide.codebook
        winners = SOM(codebook, self.shape.lattice).winners(rows)
        if self.borders:
            segments = self.borders.borders.segments(rows) + 1
            winners = winners_within(codebook, self.unit_segments, rows, winners, segments)
        distances = distances_to(self.codebook, winners, encoded.features)
        return self.placement(winners, distances, predicted)

    def placement(self, winners: Indices, distances: Floats, predicted: Floats | None) -> Placement:
        segments = self.unit_segments[winners].astype(np.intp)
        return Placement(winners, distances, segments, distances > self.unusual_distance, predicted)


def distances_to(codebook: Floats, winners: Indices, features: Floats) -> Floats:
    """Over the values that a row has, unclipped, so that an extreme one shows in full."""
    squares = [
        squared_lengths(features[piece] - codebook.take(winners[piece], axis=0))
        for piece in pieces(*features.shape)
    ]
    return np.sqrt(np.concatenate(squares).astype(np.float64))
