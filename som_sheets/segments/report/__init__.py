"""The tabs that tell of a mapped table: a pure function from an analysis to pictures of cells."""

from sheets_adapter import NewTab
from som_sheets.segments.report.codebook import codebook_tab
from som_sheets.segments.report.maps import draw_maps
from som_sheets.segments.report.method import draw_method
from som_sheets.segments.report.outcome import draw_outcome
from som_sheets.segments.report.profiles import profiles_tab
from som_sheets.segments.report.summary import draw_summary
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Analysis
from som_sheets.segments.titles import KINDS, MAPS, METHOD, OUTCOME, REPORT


def draw_report(analysis: Analysis) -> list[NewTab]:
    """Report, and then the tabs with its details."""
    tiles = Tiles.of(analysis)
    tabs = [NewTab(KINDS[REPORT], draw_summary(analysis, tiles), REPORT)]
    if outcome := analysis.outcome:
        tabs.append(NewTab(KINDS[OUTCOME], draw_outcome(analysis, outcome, tiles), OUTCOME))
    return [
        *tabs,
        profiles_tab(analysis),
        NewTab(KINDS[MAPS], draw_maps(analysis, tiles), MAPS),
        codebook_tab(analysis),
        NewTab(KINDS[METHOD], draw_method(analysis), METHOD),
    ]
