"""The Report tab of a mapped table: a pure function from an analysis to a picture of cells."""

from math import log

from sheets_adapter import Picture
from som_service.analysis.result import Analysis
from som_service.views.report.appendix import draw_decisions, draw_quality, draw_unusual_rows
from som_service.views.report.findings import draw_findings
from som_service.views.report.maps import draw_maps, map_tiles
from som_service.views.report.page import WIDTH, Page
from som_service.views.report.panels import Frame
from som_service.views.report.planes import draw_overlays, draw_planes, plane_tiles
from som_service.views.report.profiles import draw_segments
from som_service.views.report.tiles import Tiles


def draw_report(analysis: Analysis) -> Picture:
    large, small = map_tiles(analysis), plane_tiles(analysis)
    page = max(map(Page, range(14, 3, -1)), key=lambda page: _fit(page, large, small))
    draw_findings(page, analysis)
    draw_maps(page, analysis, large)
    draw_segments(page, analysis)
    draw_planes(page, analysis, small)
    draw_overlays(page, analysis, small)
    draw_unusual_rows(page, analysis)
    draw_quality(page, analysis)
    draw_decisions(page, analysis)
    return page.finish()


def _fit(page: Page, large: Tiles, small: Tiles) -> float:
    """How well maps fill their bands with this width of column. Wider columns cost fewer bytes."""
    fit = 0.1 * log(page.column_pixels)
    for tiles, per_band in ((large, 3), (large, 2), (small, 6)):
        frame = Frame.fitted(page, tiles, per_band, WIDTH)
        fit += frame.columns / frame.slot * (frame.per_band / per_band) ** 0.5
    return fit
