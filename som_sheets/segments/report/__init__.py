"""The Report tab of a mapped table: a pure function from an analysis to a picture of cells."""

from math import log

from sheets_adapter import Picture
from som_sheets.segments.report.appendix import draw_decisions, draw_quality, draw_unusual_rows
from som_sheets.segments.report.findings import draw_findings
from som_sheets.segments.report.maps import draw_many_names, draw_maps, map_size, map_tiles
from som_sheets.segments.report.page import Page
from som_sheets.segments.report.planes import draw_overlays, draw_planes, plane_size, plane_tiles
from som_sheets.segments.report.profiles import draw_segments
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Analysis


def draw_report(analysis: Analysis) -> Picture:
    large, small = map_tiles(analysis), plane_tiles(analysis)
    pages = (page for page in map(Page, range(14, 3, -1)) if page.columns >= large.columns)
    page = max(pages, key=lambda page: _fit(page, analysis, large, small))
    draw_findings(page, analysis)
    draw_maps(page, analysis, large)
    draw_segments(page, analysis)
    draw_many_names(page, analysis)
    draw_planes(page, analysis, small)
    draw_overlays(page, analysis, small)
    draw_unusual_rows(page, analysis)
    draw_quality(page, analysis)
    draw_decisions(page, analysis)
    return page.finish()


def _fit(page: Page, analysis: Analysis, large: Tiles, small: Tiles) -> float:
    """How well maps fill their bands with this width of column. Wider columns cost fewer bytes."""
    maps, planes = (
        log(panel_size.columns * panel_size.per_band**1.5 / page.columns)
        for panel_size in (map_size(page, large), plane_size(page, analysis, small))
    )
    return 2 * maps + planes + 0.2 * log(page.column_pixels)
