"""The four views of the map itself: segments, gaps, counts and names."""

from dataclasses import replace

import numpy as np

from sheets_adapter import Value
from som_sheets.segments.report import scales
from som_sheets.segments.report.annotations import annotate_segments
from som_sheets.segments.report.legends import Legend, Swatch
from som_sheets.segments.report.page import CAPTION, WIDTH, Page
from som_sheets.segments.report.panels import GUTTER, Panel, PanelSize, draw_panels
from som_sheets.segments.report.scales import (
    NO_ROWS,
    ColourBar,
    ColourScale,
    paler,
    segment_colours,
)
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Analysis
from som_sheets.text import PADDING, Font, counted, short

_MOST_NAMED_ROWS = 1000  # Beyond this, a map of names is a wall of text.
_FEW_NAMES = 120
_LONGEST_NAME = 400  # characters: more than any cell of a map holds
_MOST_KEYED_SEGMENTS = 10
_NAME_FONT = Font(9)
_NAME_MARGIN = 8
_NOTE_ROWS = 3
_HEIGHT = 380
_NOTED_PIXELS = 14
_EDGES = {
    "torus": "Opposite edges are joined: a segment that leaves one side comes back on the other.",
    "ring": "The two ends are joined.",
    "sphere": "It is a globe laid flat, so the left and right edges are joined.",
    "block": "It is a block cut into slices: a cell also touches its twin in the next slice.",
}


def map_tiles(analysis: Analysis) -> Tiles:
    return Tiles(analysis, across=80, down=50, count=1700)


def map_size(page: Page, tiles: Tiles) -> PanelSize:
    """A note's mark needs a cell of some size, so wide maps stand fewer to a band."""
    room = (WIDTH + GUTTER) // (_NOTED_PIXELS * tiles.columns // tiles.span + GUTTER)
    return PanelSize.fitted(page, tiles, min(3, room), max(_HEIGHT, _NOTED_PIXELS * tiles.rows))


def draw_maps(page: Page, analysis: Analysis, tiles: Tiles) -> None:
    page.section("The map", _introduction(analysis, tiles))
    names = _drawable_names(analysis)
    is_named = 0 < len(names) <= _FEW_NAMES
    if is_named and (half := _half_page_for_names(page, tiles, names)):
        segments, gaps, counts = _three_views(analysis, half)
        draw_panels(page, half, [segments, _names(analysis, half, names), gaps, counts])
        return
    panel_size = map_size(page, tiles)
    draw_panels(page, panel_size, _three_views(analysis, panel_size))
    if is_named:
        _draw_names(page, analysis, names)
    elif (count := len(analysis.row_names or ())) > _MOST_NAMED_ROWS:
        remark = f"{count:,} names are too many to write on a map. The Rows tab lists them all."
        page.paragraph(remark, CAPTION)


def draw_many_names(page: Page, analysis: Analysis) -> None:
    """So large a map comes after the segments, which it would push out of sight."""
    names = _drawable_names(analysis)
    if len(names) > _FEW_NAMES:
        page.rows(12)
        _draw_names(page, analysis, names)


def _drawable_names(analysis: Analysis) -> list[str]:
    names = analysis.row_names or ()
    return (
        [short(str(name), _LONGEST_NAME, keep_end=True) for name in names]
        if len(names) <= _MOST_NAMED_ROWS
        else []
    )


def _draw_names(page: Page, analysis: Analysis, names: list[str]) -> None:
    page.rows(12)
    panel_size = _size_for_names(page, analysis, names)
    draw_panels(page, panel_size, [_names(analysis, panel_size, names)])


def _introduction(analysis: Analysis, tiles: Tiles) -> str:
    sentences = [
        "Each row sits in one cell, and rows that are alike sit close together. The map has no "
        "axes: only nearness counts. Every picture shows the same map, with dark lines between "
        "segments. The cells of “Rows in each cell” have notes with their count and a few rows.",
        _EDGES.get(analysis.shape.name.removeprefix("hexagonal-"), ""),
        pooling(tiles),
    ]
    return " ".join(filter(None, sentences))


def pooling(tiles: Tiles) -> str:
    if tiles.are_units:
        return ""
    return f"To fit the page, each cell here joins up to {tiles.sizes.max()} of the map’s cells."


def _three_views(analysis: Analysis, panel_size: PanelSize) -> list[Panel]:
    return [
        segment_panel(analysis, panel_size),
        _gaps(analysis, panel_size.tiles),
        _counts(analysis, panel_size),
    ]


def no_rows(tiles: Tiles) -> list[Swatch]:
    return [] if tiles.hits.all() else [(NO_ROWS, "No rows")]


def segment_panel(analysis: Analysis, panel_size: PanelSize) -> Panel:
    tiles, segments = panel_size.tiles, analysis.segments
    colours = segment_colours(len(segments))
    own = colours[tiles.segments - 1]
    annotations = annotate_segments(panel_size, segments, colours.tolist())
    key: list[Swatch] = []
    named = sum("\n" in annotation.text for annotation in annotations)
    if named < len(segments) <= _MOST_KEYED_SEGMENTS and not panel_size.is_small:
        key = [(int(colours[each.id - 1]), f"{each.id}  {each.name}") for each in segments]
    if not tiles.hits.all():
        key.append((int(paler(colours[0], 0.75)), "Pale cells have no rows"))
    return Panel(
        "Segment map",
        "One colour for each segment, as in the table below.",
        np.where(tiles.hits > 0, own, paler(own, 0.75)).tolist(),
        Legend(swatches=key),
        annotations=annotations,
    )


def _gaps(analysis: Analysis, tiles: Tiles) -> Panel:
    gaps = tiles.mean(analysis.u_matrix)
    return Panel(
        "Gaps between neighbours (U-matrix)",
        "Darker is a bigger step. Look for ridges along borders.",
        ColourScale.over(gaps, scales.GAPS).fills(gaps),
        Legend(ColourBar(scales.GAPS, ["Like its neighbours", "", "Unlike its neighbours"])),
    )


def _counts(analysis: Analysis, panel_size: PanelSize) -> Panel:
    tiles = panel_size.tiles
    hits = np.where(tiles.hits > 0, tiles.hits, np.nan)
    scale = ColourScale.over(hits, scales.COUNTS)
    fitting = [
        font.size
        for font in map(Font, (10, 9, 8, 7))
        if font.width(str(tiles.hits.max())) + PADDING <= panel_size.tile_width
        and font.line + 6 <= panel_size.tile_height
    ]
    bar = scale.bar(lambda count: counted(round(count), "row"))
    return Panel(
        "Rows in each cell",
        "Darker holds more. Point at a cell here for a few of its rows.",
        scale.fills(hits),
        Legend(bar, no_rows(tiles)),
        values=[count or None for count in tiles.hits.tolist()] if fitting else None,
        value_size=max(fitting, default=0),
        notes=_notes(analysis, tiles),
    )


def _notes(analysis: Analysis, tiles: Tiles) -> list[str | None]:
    names, source_rows = analysis.row_names, analysis.table.source_rows
    notes: list[str | None] = []
    cells = zip(tiles.hits.tolist(), tiles.segments.tolist(), strict=True)
    for (count, segment), rows in zip(cells, tiles.first_rows(_NOTE_ROWS), strict=True):
        lines = [f"{counted(count, 'row')}, segment {segment}"]
        lines += [
            short(str(names[row]), 40, keep_end=True) if names else f"Row {source_rows[row]}"
            for row in rows
        ]
        lines += ["…"] * (count > len(rows))
        notes.append("\n".join(lines) if count else None)
    return notes


def _half_page_for_names(page: Page, tiles: Tiles, names: list[str]) -> PanelSize | None:
    """A size for two maps to a band, if it can hold every name whole."""
    panel_size = PanelSize.fitted(page, tiles, 2, 280)
    width = max(map(_NAME_FONT.width, names)) + PADDING
    height = max(panel_size.tile_height, int(tiles.hits.max()) * _line(names) + _NAME_MARGIN)
    if (
        panel_size.per_band < 2
        or width > panel_size.tile_width
        or height * tiles.rows > _HEIGHT + 60
    ):
        return None
    return replace(panel_size, tile_height=height)


def _line(names: list[str]) -> int:
    return _NAME_FONT.suiting("".join(names)).line


def _size_for_names(page: Page, analysis: Analysis, names: list[str]) -> PanelSize:
    """The page's full width, in cells that hold most names whole."""
    usual = np.quantile([_NAME_FONT.width(name) for name in names], 0.9)
    least = float(np.clip(usual + PADDING, 56, 84))
    for across in range(int(page.width / least), 0, -1):
        tiles = Tiles(analysis, across, down=24, count=400)
        panel_size = PanelSize.fitted(page, tiles, 1, _HEIGHT)
        if panel_size.tile_width >= least:
            break
    lines = min(
        int(tiles.hits.max()), max(2, (60 if len(names) <= _FEW_NAMES else 36) // tiles.rows), 12
    )
    return replace(panel_size, tile_height=lines * _line(names) + _NAME_MARGIN)


def _names(analysis: Analysis, panel_size: PanelSize, names: list[str]) -> Panel:
    tiles, lines = panel_size.tiles, (panel_size.tile_height - _NAME_MARGIN) // _line(names)
    texts: list[Value] = []
    for count, rows in zip(tiles.hits.tolist(), tiles.first_rows(lines), strict=True):
        shown = rows if count <= lines else rows[:-1]
        each = max(1, lines // max(count, 1))
        words = [_NAME_FONT.fit(names[row], panel_size.tile_width, each) for row in shown]
        texts.append("\n".join(words + [f"+{count - len(shown)} more"] * (count > lines)))
    fills = paler(segment_colours(len(analysis.segments)), 0.45)[tiles.segments - 1]
    caption = f"Each row’s name in its cell, on its segment’s colour. {pooling(tiles)}"
    if tiles.hits.max() > lines:
        caption += " The Rows tab lists them all."
    return Panel(
        "Who is where",
        " ".join(caption.split()),
        np.where(tiles.hits > 0, fills, NO_ROWS).tolist(),
        Legend(swatches=no_rows(tiles)),
        values=texts,
        value_size=_NAME_FONT.size,
    )
