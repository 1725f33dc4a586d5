"""Where each segment's number and name go on the map."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sheets_adapter import Box, Style
from som_core.arrays import Flags, Indices
from som_sheets.drawing.layout import GAP
from som_sheets.segments.report.panels import Annotation, PanelSize
from som_sheets.segments.report.scales import INK
from som_sheets.segments.result import Segment
from som_sheets.text import PADDING, Font

_NARROWEST, _WIDEST = 60, 280  # pixels for a name
_MOST_PATCHES = 6  # numbered for each segment


def annotate_segments(
    panel_size: PanelSize, segments: Sequence[Segment], fills: Sequence[int]
) -> list[Annotation]:
    """A segment's largest patch gets its name if that fits. Other patches get its number."""
    tiles = panel_size.tiles
    hits = np.where(tiles.at == GAP, 0, tiles.hits[tiles.at])
    annotations = []
    for segment, fill in zip(segments, fills, strict=True):
        patches = sorted(
            _patches(tiles.segment_at == segment.id), key=lambda patch: -hits[patch].sum()
        )
        for rank, patch in enumerate(patches[:_MOST_PATCHES]):
            named = [(f"{segment.id}\n{segment.name}", size) for size in (10, 9, 8)] * (
                rank == 0 and not panel_size.is_small
            )
            for text, size in [*named, *((str(segment.id), size) for size in (10, 8, 6))]:
                if box := _room_for(text, Font(size, bold=True), panel_size, patch, hits):
                    look = Style(ink=INK, size=size, bold=True, align="center")
                    annotations.append(Annotation(box, text, look, fill))
                    break
    return annotations


def _patches(mask: Flags) -> Iterator[Flags]:
    left = set(map(tuple, np.argwhere(mask).tolist()))
    while left:
        found = [min(left)]
        left.remove(found[0])
        for row, column in found:
            near = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
            found += near & left
            left -= near
        patch = np.zeros_like(mask)
        patch[tuple(np.transpose(found))] = True
        yield patch


def _room_for(
    text: str, font: Font, panel_size: PanelSize, patch: Flags, hits: Indices
) -> Box | None:
    """A small box inside the patch, near its middle, that covers few empty tiles."""
    tiles = panel_size.tiles
    centre = np.argwhere(patch).mean(axis=0) + 0.5
    is_first = np.diff(tiles.at, axis=1, prepend=GAP) != 0
    best: tuple[float, Box] | None = None
    for rows, across in _sizes(text, font, panel_size):
        shape = (rows, across * tiles.span)
        inside = sliding_window_view(patch, shape).all(axis=(2, 3))
        corners = np.argwhere(inside & is_first[: inside.shape[0], : inside.shape[1]])
        if len(corners):
            empty = sliding_window_view(hits == 0, shape)[tuple(corners.T)].sum(axis=(1, 2))
            offsets = (corners + np.divide(shape, 2) - centre) / (1, tiles.span)
            costs = np.hypot(*offsets.T) + 2 * empty / tiles.span + rows * (across + 1) / 4
            if best is None or costs.min() < best[0]:
                row, column = corners[costs.argmin()].tolist()
                best = costs.min(), Box(row, column, *shape)
    return best[1] if best else None


def _sizes(text: str, font: Font, panel_size: PanelSize) -> Iterator[tuple[int, int]]:
    """Rows and tiles across of the boxes that just hold the text, with no word broken."""
    words = text.split()
    least = font.width(text) + PADDING - 1
    if len(words) > 1:
        # Japanese has no spaces, so its long "words" must be free to break.
        least = min(max(_NARROWEST, *map(font.width, words)), _WIDEST / 2) + PADDING
    lowest = panel_size.tiles.rows + 1
    widest = min(
        panel_size.tiles.columns // panel_size.tiles.span, ceil(_WIDEST / panel_size.tile_width)
    )
    for across in range(ceil(least / panel_size.tile_width), widest + 1):
        lines = font.lines(text, across * panel_size.tile_width) if len(words) > 1 else 1
        rows = ceil((lines * font.suiting(text).line + 10 * (lines > 1)) / panel_size.tile_height)
        if rows < lowest:
            lowest = rows
            yield rows, across
