"""The Outcome tab: the outcome on the map, by segment and by rank, and what drives it."""

from collections.abc import Sequence

from sheets_adapter import Picture
from som_sheets.segments.report import findings
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.overview import TABLE_WIDTH, draw_overview, overview_page
from som_sheets.segments.report.page import Page
from som_sheets.segments.report.planes import draw_key, outcome_panel
from som_sheets.segments.report.scales import segment_colours
from som_sheets.segments.report.summary import NUMBER_WIDTH
from som_sheets.segments.report.tables import TableColumn, TextTable
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Analysis, Driver, Outcome
from som_sheets.text import counted, listed_names

_FIGURE_WIDTH, _FIGURES = 76, 4
_OVERVIEW_HEIGHT = 260
_DIRECTIONS = {
    "rises": "Rises with it",
    "falls": "Falls as it rises",
    "peaks": "Peaks in between",
    "dips": "Dips in between",
    "levels": "",
}


def draw_outcome(analysis: Analysis, outcome: Outcome, tiles: Tiles) -> Picture:
    name_width = TABLE_WIDTH - NUMBER_WIDTH - _FIGURES * _FIGURE_WIDTH
    page = overview_page(tiles, [NUMBER_WIDTH, name_width, *[_FIGURE_WIDTH] * _FIGURES])
    blank = len(analysis.placement.winners) - outcome.known_rows
    page.title(
        f"What explains {findings.named(outcome.name)}",
        f"From {counted(outcome.known_rows, 'row')} where it is known"
        + f"; {blank:,} more are only scored" * bool(blank),
    )
    panel = outcome_panel(outcome, tiles)
    texts = [
        findings.outcome_headline(analysis, outcome),
        findings.outcome_extremes(outcome, [segment.name for segment in analysis.segments]),
        *([findings.drivers_sentence(analysis, outcome)] if outcome.drivers else []),
        _tested_on(outcome)
        + (
            "AUC is 0.5 for chance and 1 for a perfect ranking."
            if outcome.kind == "rate"
            else "R² is 0 for guessing the average and 1 for a perfect prediction."
        ),
    ]
    key = draw_overview(page, analysis, tiles, [texts], _OVERVIEW_HEIGHT, panel.shading)
    draw_key(page, key.row, key.column, key.end_column, panel)
    _draw_segments(page, analysis, outcome)
    _draw_gains(page, outcome)
    _draw_drivers(page, outcome)
    return page.finish()


def _tested_on(outcome: Outcome) -> str:
    if outcome.newest_by:
        return (
            f"The newest rows by {findings.named(outcome.newest_by)} were predicted from the older "
            "ones, since a mix of old and new would promise too much for later rows. "
        )
    return (
        "No row’s own outcome had a part in its place or its score, so expect the same of new "
        "rows like these. "
    )


def _observed(outcome: Outcome, title: str, values: Sequence[float]) -> TableColumn:
    return TableColumn(title, values, Digits.suiting(values, outcome.kind).pattern)


def _draw_drivers(page: Page, outcome: Outcome) -> None:
    if not (drivers := outcome.drivers):
        return
    page.section(
        "What drives it",
        "Weight and direction are with other things equal. The figures are as observed, in bands "
        "of enough rows. Links need not be causes.",
    )
    measure = "rate" if outcome.kind == "rate" else "mean"
    columns = [
        TableColumn("No.", range(1, len(drivers) + 1), "0"),
        TableColumn("Column", list(map(_columns, drivers))),
        TableColumn("Weight", [driver.importance for driver in drivers], "0%"),
        _observed(outcome, f"Highest {measure}", [driver.at_highest for driver in drivers]),
        _observed(outcome, f"Lowest {measure}", [driver.at_lowest for driver in drivers]),
        _observed(outcome, "Gap", [driver.at_highest - driver.at_lowest for driver in drivers]),
        TableColumn(
            "Direction, and where it is highest and lowest", list(map(_direction, drivers))
        ),
    ]
    TextTable(columns, figures="center", runs_on=True, most_lines=5).draw(page)


def _columns(driver: Driver) -> str:
    return driver.column + f", with {listed_names(driver.related)}" * bool(driver.related)


def _direction(driver: Driver) -> str:
    effect = f"Highest at {driver.favoured}" if driver.favoured else _DIRECTIONS[driver.direction]
    observed = f"Observed highest: {driver.highest}; lowest: {driver.lowest}."
    return f"{effect}, other things equal. {observed}" if effect else observed


def _draw_segments(page: Page, analysis: Analysis, outcome: Outcome) -> None:
    page.section("By segment", "Lift is the segment’s figure over that of all rows.")
    segments = analysis.segments
    columns = [
        TableColumn("No.", [segment.id for segment in segments]),
        TableColumn("Segment", [segment.name for segment in segments]),
        TableColumn("Rows", [segment.rows for segment in segments], "#,##0"),
        TableColumn("Share", [segment.share for segment in segments], "0%"),
        _observed(outcome, findings.outcome_title(outcome), outcome.per_segment.tolist()),
        TableColumn("Lift", outcome.lifts.tolist(), "0.00"),
    ]
    TextTable(columns, figures="center", most_lines=5, chips=segment_colours(analysis)).draw(page)


def _draw_gains(page: Page, outcome: Outcome) -> None:
    if not (gains := outcome.gains):
        return
    page.section(
        "Gains",
        f"In the newest {counted(gains[-1].rows, 'row')}, ranked by a model of the older ones."
        if outcome.newest_by
        else "What you reach by sorting Rows by “Predicted” and taking the top.",
    )
    words = Digits.suiting([gain.least_predicted for gain in gains], outcome.kind).text
    whole = "cases" if outcome.kind == "rate" else "total"
    columns = [
        TableColumn("No.", range(1, len(gains) + 1), "0"),
        TableColumn(
            "Take",
            [f"Top {it.share:.0%}: predicted from {words(it.least_predicted)}" for it in gains],
        ),
        TableColumn("Rows", [gain.rows for gain in gains], "#,##0"),
        TableColumn(f"Share of {whole}", [gain.captured for gain in gains], "0%"),
        _observed(outcome, findings.outcome_title(outcome), [gain.mean for gain in gains]),
        TableColumn("Lift", [gain.lift for gain in gains], "0.00"),
    ]
    TextTable(columns, figures="center").draw(page)
