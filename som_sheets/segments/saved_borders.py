"""The borders between segments, as a model keeps them."""

from typing import Self

import numpy as np
from pydantic import model_validator

from som_core.segments.borders import Borders, Regions
from som_core.segments.mixture import Gaussians
from som_sheets.saved import Array
from som_sheets.schemas import Message


class SavedBorders(Message):
    """The arrays of `Borders`, in the space that the map was trained on."""

    means: Array
    origin: Array
    directions: Array
    gaussian_centres: Array
    precisions: Array
    peaks: Array
    centres: Array
    centre_regions: Array
    centre_segments: Array

    @classmethod
    def of(cls, borders: Borders) -> Self:
        regions = borders.regions
        return cls(
            means=regions.means,
            origin=regions.origin,
            directions=regions.directions,
            gaussian_centres=regions.gaussians.centres,
            precisions=regions.gaussians.precisions,
            peaks=regions.gaussians.peaks,
            centres=borders.centres,
            centre_regions=borders.centre_regions,
            centre_segments=borders.centre_segments,
        )

    @property
    def borders(self) -> Borders:
        gaussians = Gaussians(self.gaussian_centres, self.precisions, self.peaks)
        regions = Regions(self.means, self.origin, self.directions, gaussians)
        return Borders(regions, self.centres, self.centre_regions, self.centre_segments)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        (count, width), (n_centres, _) = self.means.shape, self.centres.shape
        _, axes = self.directions.shape
        expected = (
            (self.means, "f", (count, width)),
            (self.origin, "f", (width,)),
            (self.directions, "f", (width, axes)),
            (self.gaussian_centres, "f", (count, axes)),
            (self.precisions, "f", (count, axes, axes)),
            (self.peaks, "f", (count,)),
            (self.centres, "f", (n_centres, width)),
            (self.centre_regions, "i", (n_centres,)),
            (self.centre_segments, "i", (n_centres,)),
        )
        if not all(
            (array.dtype.kind, array.shape) == (kind, shape) and np.isfinite(array).all()
            for array, kind, shape in expected
        ) or set(self.centre_regions.tolist()) != set(range(count)):
            raise ValueError("the borders do not fit together")
        return self
