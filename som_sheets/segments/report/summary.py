"""The Report tab: the findings, the segment map and one line a segment, on one screen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

import numpy as np

from sheets_adapter import Box, Picture, Style
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.findings import cautions, findings, outcome_title, scope
from som_sheets.segments.report.overview import TABLE_WIDTH, draw_overview, overview_page
from som_sheets.segments.report.page import HEIGHT, LEFT, font_of
from som_sheets.segments.report.scales import (
    CAUTION,
    CAUTION_PANEL,
    OUTCOMES,
    ColourScale,
    segment_colours,
)
from som_sheets.segments.report.tables import TableColumn, TextTable
from som_sheets.segments.report.tiles import Tiles
from som_sheets.segments.result import Amounts, Analysis, Segment, Summary
from som_sheets.text import PADDING, Font, counted, short

NUMBER_WIDTH = 30
_CAUTION = Style(fill=CAUTION_PANEL, ink=CAUTION, size=9, valign="middle")
_MOST_CAUTION_LINES = 3
_LEAST_NAME_WIDTH, _MOST_FIGURE_WIDTH = 150, 80
_LEAST_OVERVIEW, _USUAL_OVERVIEW = 140, 196  # pixels of height
_MOST_ON_SCREEN = 10  # More segments scroll anyway, so they need not be squeezed.
# From the roomiest: the font's size, the column in bold, and whether all rows are as high.
_TABLE_LOOKS = (9, 1, True), (9, 1, False), (9, None, False), (8, 1, False), (8, None, False)
_GAP = 6


def draw_summary(analysis: Analysis, tiles: Tiles) -> Picture:
    segments = analysis.segments
    figures = [column._replace(pixels=_width(column)) for column in _figures(analysis)]
    name_width = max(_LEAST_NAME_WIDTH, TABLE_WIDTH - NUMBER_WIDTH - sum(f.pixels for f in figures))
    page = overview_page(tiles, [NUMBER_WIDTH, name_width, *(each.pixels for each in figures)])
    rules = [segment.rule.text if segment.rule else None for segment in segments]
    columns = [
        TableColumn("No.", [segment.id for segment in segments]),
        TableColumn("Segment", [segment.name for segment in segments]),
        *figures,
        TableColumn("Rule" * any(rules), rules),
    ]
    source = short(analysis.table.title, 60, keep_end=True)
    page.title(f"{counted(len(segments), 'segment')} in {source}", scope(analysis))
    caution = _within_lines(list(cautions(analysis)), page.pixels())
    below = (
        [_GAP, font_of(_CAUTION).height(caution, page.pixels()), _GAP] if caution else [2 * _GAP]
    )
    free = HEIGHT - sum(page.heights) - sum(below)
    table = TextTable(
        columns, figures="center", runs_on=True, most_lines=6, chips=segment_colours(analysis)
    )
    for size, bold, is_even in _TABLE_LOOKS:
        table = replace(table, size=size, bold=bold, is_even=is_even)
        table_height = sum(table.fitted(page.widths[LEFT:])[1])
        if free - table_height >= _USUAL_OVERVIEW or len(segments) > _MOST_ON_SCREEN:
            break
    room = max(_LEAST_OVERVIEW if len(segments) <= _MOST_ON_SCREEN else 300, free - table_height)
    wordings = [list(findings(analysis, names)) for names in ([it.name for it in segments], [])]
    key = draw_overview(page, analysis, tiles, wordings, room)
    page.picture.text(key.row, key.column, _key(analysis, tiles))
    gap = page.rows(*below)
    if caution:
        page.paragraph(gap._replace(row=gap.row + 1, rows=1), caution, _CAUTION)
        page.picture.style(Box(gap.row + 1, 0), Style(fill=CAUTION_PANEL))
    spare = (HEIGHT - sum(page.heights) - table_height) // (len(segments) + 1)
    body = table.draw(page, min(max(spare, 0), 8))
    if any(segment.terms for segment in segments):
        page.picture.block(body.row, LEFT + 1, notes=[[_terms(each)] for each in segments])
    if (outcome := analysis.outcome) and outcome.verdict != "unpredictable":
        at = [column.title for column in columns].index(outcome_title(outcome))
        scale = ColourScale.over(outcome.per_segment, OUTCOMES._replace(start=0, stop=0.45))
        fills = np.array([*scale.colours, None])[scale.classes(outcome.per_segment)]
        page.picture.block(body.row, LEFT + at, fills=fills[:, None].tolist())
    return page.finish()


def _terms(segment: Segment) -> str | None:
    lines = (
        f"{term.word.capitalize()}: {term.meaning}. That is true of {term.own:,} of the "
        f"{segment.rows:,} here, and of {counted(term.total, 'customer')} in all."
        for term in segment.terms
    )
    return "\n\n".join(lines) or None


def _figures(analysis: Analysis) -> Iterator[TableColumn]:
    segments = analysis.segments
    if analysis.crosses_groups:
        spans = [sorted([each.group, *each.other_groups]) for each in segments]
        texts = [", ".join(map(str, it)) if len(it) <= 3 else "many" for it in spans]
        yield TableColumn("Group", texts, "@")
    elif analysis.has_nested_segments:
        yield TableColumn("Group", [segment.group for segment in segments], "0")
    yield TableColumn("Rows", [segment.rows for segment in segments], "#,##0")
    yield _shares("Share", [segment.share for segment in segments])
    if any(segment.spend is not None for segment in segments):
        yield _amounts("Total spend", [segment.spend or 0 for segment in segments])
        yield _shares("Share of spend", [segment.spend_share for segment in segments])
    if outcome := analysis.outcome:
        yield _amounts(outcome_title(outcome), outcome.per_segment.tolist(), outcome.kind)
        if (outcome.lifts >= 0).any():
            yield TableColumn("Lift", outcome.lifts.tolist(), "0.00")
    elif rate := next(filter(_is_rate, (each.summary for each in analysis.overlays)), None):
        yield _amounts(outcome_title(rate), rate.per_segment.tolist(), rate.kind)
    if any(segment.rule for segment in segments):
        caught = [it.rule.caught if it.rule else None for it in segments]
        others = [it.rule.others if it.rule else None for it in segments]
        yield TableColumn("Rows in rule", caught, "#,##0")
        yield TableColumn("Others in rule", others, "#,##0")


def _is_rate(summary: Summary) -> TypeGuard[Amounts]:
    return isinstance(summary, Amounts) and summary.kind == "rate"


def _shares(title: str, shares: Sequence[float | None]) -> TableColumn:
    is_fine = any(share and abs(share) < 0.01 for share in shares)
    return TableColumn(title, shares, "0.0%", 48) if is_fine else TableColumn(title, shares, "0%")


def _amounts(title: str, values: Sequence[float], kind: str = "number") -> TableColumn:
    digits = Digits.suiting(values, kind)
    if kind == "rate" and any(0 < value < 0.005 for value in values):
        digits = replace(digits, decimals=1)
    widest = max(Font(9).width(digits.text(value)) for value in (0, *values) if value == value)
    return TableColumn(title, values, digits.pattern, round(widest) + PADDING + 2)


def _width(column: TableColumn) -> int:
    """For its figures, and for the longest word of its title."""
    word = max(map(Font(9, bold=True).width, column.title.split()), default=0)
    counts = [f"{cell:,}" for cell in column.cells if isinstance(cell, int)]
    figure = max(map(Font(9).width, ["100%", *counts])) + PADDING
    return round(max(column.pixels, figure, min(word + PADDING + 1, _MOST_FIGURE_WIDTH)))


def _within_lines(sentences: list[str], pixels: int) -> str:
    font, rest = font_of(_CAUTION), " More on the Method tab."
    for count in range(len(sentences), 0, -1):
        text = " ".join(sentences[:count]) + rest * (count < len(sentences))
        if font.lines(text, pixels) <= _MOST_CAUTION_LINES:
            return text
    return font.fit(sentences[0], pixels, _MOST_CAUTION_LINES - 1) + rest if sentences else ""


def _key(analysis: Analysis, tiles: Tiles) -> str:
    if not tiles.are_units:
        return f"Each cell joins up to {tiles.sizes.max()} units of the map."
    if analysis.has_nested_segments:
        return "Alike rows lie close. Thick lines part the groups."
    return "Rows that are alike lie close together on the map."
