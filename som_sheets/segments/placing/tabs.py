"""The Changes tab, and the list of lapsed customers."""

from dataclasses import replace

import numpy as np

from sheets_adapter import Box, Line, NewTab, Style, Value
from som_core.arrays import Indices
from som_sheets.drawing.colours import MUTED, inks
from som_sheets.segments import titles
from som_sheets.segments.list_tabs import drawn_list
from som_sheets.segments.model import Model
from som_sheets.segments.placing import wording
from som_sheets.segments.placing.changes import Drift, Moves
from som_sheets.segments.placing.lists import LAPSED, NEW, NOT_PLACED, lapsed_list
from som_sheets.segments.report.page import BODY, LEFT, Page
from som_sheets.segments.report.scales import (
    ACCENT,
    CAUTION,
    CAUTION_PANEL,
    PANEL,
    RULE,
    paler,
    saved_colours,
)
from som_sheets.segments.report.tables import HEADER, draw_chips
from som_sheets.segments.result import PlacedTable
from som_sheets.tables.values.calendar import date_text
from som_sheets.text import Font, counted, short

_CHIP, _NAME, _ROOM = 30, 220, 630  # pixels; the last is for all the figures
_NARROWEST, _WIDEST = 62, 105
_MOVED, _LOST, _GAINED, _STAYED = 0x6FA8DC, 0xF0A35E, 0x7FC29B, 0xE8EAED
_FIGURES = LEFT + 2  # the first column of them
_MOST_SHIFTS = 20
_TWO_KINDS_OF_LAPSED = (
    "The Lapsed tab lists those with no purchase in the whole period; those who bought in it, but "
    "not lately, are in the Rows tab, with their days since the last purchase."
)


def change_tabs(placed: PlacedTable, model: Model) -> list[NewTab]:
    """Each only where it has something to tell."""
    changes, tabs = placed.changes, []
    if changes.moves or changes.lapsed or changes.drift:
        tabs.append(NewTab("changes", _page(placed, model).finish(), titles.CHANGES))
    if changes.lapsed:
        picture, lines = drawn_list(lapsed_list(changes.lapsed, model.segment_names))
        tabs.append(
            NewTab("lapsed", picture, titles.LAPSED, gridlines=True, frozen_rows=1, table=lines)
        )
    return tabs


def _page(placed: PlacedTable, model: Model) -> Page:
    changes, window, moves = placed.changes, placed.table.window, placed.changes.moves
    count = len(model.segment_names) + 1 + len(_gone(moves)) if moves else 0
    width = int(np.clip(_ROOM // max(count, 1), _NARROWEST, _WIDEST))
    page = Page([_CHIP, _NAME, *[width] * max(count, _ROOM // width)])
    caption = f"{short(placed.table.title, 60)}, compared with {short(changes.earlier_title, 60)}"
    caption += f" by {short(moves.key)}." if moves else "."
    if window:
        caption += f" Purchases from {date_text(window.first_day)} to {date_text(window.last_day)}."
    page.title("What has changed", caption)
    if sentences := wording.summary(placed, model.segment_names):
        top = page.rows(8)
        for at, sentence in enumerate(sentences):
            page.lines(sentence, replace(BODY, bold=not at))
        page.picture.ground(top._replace(rows=page.rows(8).end_row - top.row), PANEL)
    if changes.lapsed:
        page.lines(_TWO_KINDS_OF_LAPSED, Style(ink=MUTED, size=9, valign="middle"))
    if moves:
        noun = "customers" if placed.table.reconciliation else "rows"
        page.section(
            "From and to",
            f"Each line has the {noun} of a previous segment, by where they are now. Grey stayed, "
            "and a darker colour is a larger move.",
        )
        _draw_moves(page, moves, model)
    if changes.drift:
        _draw_drift(page, changes.drift)
    return page


def _gone(moves: Moves) -> dict[str, Indices]:
    both = {LAPSED: moves.lapsed, NOT_PLACED: moves.absent}
    return {header: sizes for header, sizes in both.items() if sizes.any()}


def _in_whole_words(name: str, font: Font, width: int, lines: int) -> str:
    """Shortened at its end if need be. The segment's number stands beside it."""
    words = name.split()
    starts = (" ".join(words[:count]).rstrip(",") + "…" for count in range(len(words) - 1, 0, -1))
    fitting = (it for it in (" ".join(words), *starts) if font.lines(it, width) <= lines)
    return next(fitting, font.fit(name, width, lines))


def _draw_moves(page: Page, moves: Moves, model: Model) -> None:
    picture, names, gone = page.picture, model.segment_names, _gone(moves)
    count, colours, width = len(names), saved_colours(model), page.widths[_FIGURES]
    sizes = np.column_stack([moves.counts, *gone.values()])
    sizes = np.vstack([sizes, np.pad(moves.new, (0, len(gone)))])
    small, font = Font(8), Font(9)
    heads = [_in_whole_words(name, small, width, 6) for name in names]
    top = page.rows(20, max(small.height(head, width) for head in heads) + 4)
    labels = [_in_whole_words(name, font, _NAME, 3) for name in names]
    body = page.rows(*(max(26, font.height(it, _NAME)) for it in [*labels, NEW, "Now"]))
    whole = Box(top.row, LEFT, body.end_row - top.row, 3 + sizes.shape[1])

    ids: list[Value] = [*range(1, count + 1)]
    lines: list[list[Value]] = [
        [None, None, *ids, *[None] * (len(gone) + 1)],
        [None, "Previous segment", *heads, *gone, "Before"],
    ]
    for id_, label, own in zip([*ids, None], [*labels, NEW], sizes.tolist(), strict=True):
        lines.append([id_, label, *(size or None for size in own), sum(own) if id_ else None])
    lines.append([None, "Now", *sizes.sum(axis=0).tolist(), None])
    picture.style(whole, Style(size=9, valign="middle", wrap="wrap"))
    picture.style(whole._replace(rows=2), HEADER)
    picture.block(top.row, LEFT, lines)
    figures = Box(top.row, _FIGURES, whole.rows, whole.columns - 2)
    picture.style(figures, Style(align="center", number="#,##0"))
    picture.style(Box(top.row + 1, _FIGURES, 1, count), Style(size=8, bold=False))
    picture.block(top.row, _FIGURES, fills=[colours], inks=[inks(colours)])
    draw_chips(page, body.row, LEFT, colours)
    picture.block(body.row, _FIGURES, fills=_fills(sizes, count, LAPSED in gone))
    picture.style(Box(body.end_row - 1, LEFT, 1, whole.columns), Style(bold=True, ink=ACCENT))
    picture.style(Box(body.row, whole.end_column - 1, body.rows), Style(bold=True, ink=ACCENT))
    lined = whole._replace(row=top.row + 1, rows=whole.rows - 1)
    picture.border(lined, Line("solid", RULE), ["innerHorizontal", "bottom"])


def _fills(sizes: Indices, count: int, has_lapsed: bool) -> list[list[int | None]]:
    """One scale for moves, new rows and lapsed ones, each in a hue of its own."""
    hues = np.zeros(sizes.shape, int)
    hues[:count, :count], hues[count, :count] = _MOVED, _GAINED
    hues[:count, count : count + has_lapsed] = _LOST
    hues[range(count), range(count)] = 0
    largest = max(1, sizes[hues > 0].max())

    def fill(row: int, column: int) -> int | None:
        if row == column < count:
            return _STAYED
        hue, size = hues[row, column], sizes[row, column]
        return int(paler(hue, 0.9 - 0.9 * (size / largest) ** 0.7)) if hue and size else None

    return [[fill(row, at) for at in range(sizes.shape[1])] for row in range(len(sizes))]


def _draw_drift(page: Page, drift: Drift) -> None:
    is_news = drift.is_timing_only
    page.section("When customers bought" if is_news else "Drift from the mapped rows")
    style, ground = (BODY, PANEL) if is_news else (replace(BODY, ink=CAUTION), CAUTION_PANEL)
    top = page.rows(5)
    page.lines(wording.drift_sentence(drift, with_columns=False), style)
    page.picture.ground(top._replace(rows=page.rows(5).end_row - top.row), ground)
    if not (shifts := drift.shifts[:_MOST_SHIFTS]):
        return
    page.rows(8)
    box, font, width = page.rows(*[24] * (len(shifts) + 1)), Font(9), page.widths[_FIGURES]
    span = max(2, 200 // width)  # Texts run over the empty cells beside them.
    lines: list[list[Value]] = []
    for column, measure, figures, index in [
        ("Column", "Measure", ["Mapped", "Now"], "PSI" if shifts[0].psi else None),
        *(
            (it.column, wording.measure_of(it), wording.figures_of(it), it.psi and round(it.psi, 2))
            for it in shifts
        ),
    ]:
        column, measure = font.fit(column, _CHIP + _NAME), font.fit(measure, span * width)
        lines.append([column, None, measure, *[None] * (span - 1), *figures, index])
    cells = page.picture.block(box.row, LEFT, lines, style=Style(size=9, valign="middle"))
    page.picture.style(cells._replace(rows=1), HEADER)
    right = Box(box.row, _FIGURES + span, box.rows, 3)
    page.picture.style(right, Style(align="right", number="0.00"))
    page.picture.border(cells, Line("solid", RULE), ["innerHorizontal", "bottom"])
    notes = [f"And {counted(len(drift.shifts) - len(shifts), 'more column')}."]
    notes = notes if len(drift.shifts) > len(shifts) else []
    if shifts[0].psi:
        notes.append("PSI is the population stability index: 0.1 is a change, 0.25 a large one.")
    if notes:
        page.lines(" ".join(notes), Style(ink=MUTED, size=9, valign="middle"))
