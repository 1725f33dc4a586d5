"""What is kept of a result, and how rows are placed on it."""

import zlib
from collections.abc import Sequence
from itertools import zip_longest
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
from som_sheets.segments.measures import Measures
from som_sheets.segments.options import MAX_SEGMENTS
from som_sheets.segments.outcome.guide import Guide
from som_sheets.segments.placing.baseline import Baseline
from som_sheets.segments.result import Mention, Placement
from som_sheets.segments.saved_borders import SavedBorders
from som_sheets.shapes import MapShape
from som_sheets.tables.recipe import TableRecipe

REMEDY = "Map the table again."  # for a saved model that is damaged


class RunSettings(Message):
    """What a run on a spreadsheet was asked for. Rows to skip or keep are not among `options`."""

    options: dict[str, Any] = Field(default_factory=dict)
    row_texts: dict[str, list[int]] = Field(default_factory=dict)  # by option: texts' checksums
    numbered_rows: list[str] = Field(default_factory=list)  # the options that held row numbers


class SavedName(Message):
    text: str
    is_given: bool = False  # by a user
    mentions: list[Mention] = Field(default_factory=list)


class Model(Message):
    """It holds column names, common levels and the units, and none of the table's rows."""

    recipe: TableRecipe
    encoding: Encoding
    shape: MapShape
    codebook: Array  # (n_units, n_features); on a guided map, the mean of the rows around each unit
    unit_segments: Array  # (n_units,) ids
    segment_names: list[str] = Field(min_length=1, max_length=MAX_SEGMENTS)
    segment_rules: list[str] = Field(default_factory=list)  # "" for no rule; none in format 1
    segment_groups: list[int | None] = Field(default_factory=list)  # None where it spans several
    segment_mentions: list[list[Mention]] = Field(default_factory=list)
    segment_colours: list[int] = Field(default_factory=list)  # after a revision
    given_names: list[int] = Field(default_factory=list)  # the segments that a user named
    borders: SavedBorders | None = None  # Without them, a row has its nearest unit's segment.
    unusual_distance: float = Field(gt=0, allow_inf_nan=False)
    settings: RunSettings | None = None
    guide: Guide | None = None  # with an outcome
    measures: Measures | None = None  # None in format 1
    baseline: Baseline | None = None  # None in format 1
    # (n_units,) after a revision: the segments that `borders` speak of, and the natural groups.
    unit_owners: Array | None = None
    unit_groups: Array | None = None

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        codebook, segments = self.codebook, self.unit_segments
        n_units = self.shape.lattice.n_units
        if not (
            (codebook.dtype.kind, codebook.shape) == ("f", (n_units, self.encoding.width))
            and all(
                each is None or ((each.dtype.kind, each.shape) == ("i", (n_units,)) and each.all())
                for each in (segments, self.unit_owners, self.unit_groups)
            )
            and codebook.size
            and (not self.guide or self.guide.suits(self.encoding, n_units))
            and (not self.borders or self._suits(self.borders))
            and (not self.baseline or self.baseline.suits(self.encoding))
            and np.isfinite(codebook).all()
            and 1 <= segments.min() <= segments.max() <= len(self.segment_names)
            and {len(self.segment_rules), len(self.segment_groups), len(self.segment_mentions)}
            <= {0, len(self.segment_names)}
            and len(self.segment_colours) in (0, len(self.segment_names))
            and (self.unit_groups is not None or None not in self.segment_groups)
        ):
            raise ValueError("the parts of the model do not fit together")
        return self

    def _suits(self, saved: SavedBorders) -> bool:
        are_on_map = np.isin(saved.centre_segments + 1, self._owners).all()
        return bool(are_on_map and saved.centres.shape[1] == self.trained_codebook.shape[-1])

    @property
    def _owners(self) -> Indices:
        return self.unit_segments if self.unit_owners is None else self.unit_owners

    @property
    def trained_codebook(self) -> Floats:
        """On a guided map, the units in the space of the effects."""
        guide = self.guide
        return self.codebook if guide is None or guide.codebook is None else guide.codebook

    @property
    def map_id(self) -> str:
        """The same for a result and its revisions, whose units are the same."""
        return f"{zlib.crc32(self.codebook.astype('<f4').tobytes()):08x}"

    @property
    def names(self) -> list[SavedName]:
        known = enumerate(zip_longest(self.segment_names, self.segment_mentions), 1)
        return [
            SavedName(text=text, is_given=True)
            if id_ in self.given_names
            else SavedName(text=text, mentions=mentions or [])
            for id_, (text, mentions) in known
        ]

    @property
    def groups_of_units(self) -> Indices:
        if self.unit_groups is not None:
            return self.unit_groups
        if not self.segment_groups:
            return self.unit_segments
        return np.array([0, *self.segment_groups], np.intp)[self.unit_segments]

    @property
    def groups(self) -> Sequence[int | None]:
        """Each segment's. Where none were saved, each segment is a group of its own."""
        return self.segment_groups or list(range(1, len(self.segment_names) + 1))

    def regrouped(self, unit_segments: Indices, measures: Measures) -> Self:
        """Yet to be named. The borders and the units' owners go on finding each row's unit."""
        update = {
            "unit_segments": unit_segments.astype(np.int8),
            "unit_owners": self._owners,
            "unit_groups": self.groups_of_units if self.segment_groups else None,
            "measures": measures,
        }
        return self.model_copy(update=update)

    def place(self, encoded: EncodedTable) -> Placement:
        guide, codebook, predicted = self.guide, self.codebook, None
        rows = self.encoding.clipped(encoded.features)
        if guide:
            effects = guide.effects.on(encoded)
            predicted = guide.calibration.predicted(effects.sums)
            if guide.axes and guide.codebook is not None:
                rows, codebook = guide.axes.coordinates(effects), guide.codebook
        winners = SOM(codebook, self.shape.lattice).winners(rows)
        if self.borders:
            segments = self.borders.borders.segments(rows) + 1
            winners = winners_within(codebook, self._owners, rows, winners, segments)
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
