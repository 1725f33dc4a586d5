"""The Report tab of a mapped table."""

from typing import TYPE_CHECKING

from sheets_adapter import Picture

if TYPE_CHECKING:
    from som_service.analysis.result import Analysis


def draw_report(analysis: "Analysis") -> Picture:
    picture = Picture()
    picture.text(0, 0, "Report")
    return picture
