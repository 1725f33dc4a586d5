"""The end of the report: unusual rows, how far to trust the map, and every decision taken."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sheets_adapter import Box, Style
from som_core.segments import RERUNS, TRAINED_SHARE
from som_sheets.segments.report.figures import Digits
from som_sheets.segments.report.page import LEFT, Page
from som_sheets.segments.report.scales import PANEL, segment_colours
from som_sheets.segments.report.tables import TableCell, TableColumn, TableRow, draw_table
from som_sheets.segments.result import Analysis
from som_sheets.segments.wording import sentences
from som_sheets.tables.decisions import rows_named
from som_sheets.tables.model import Column
from som_sheets.tables.transactions.schemas import Reconciliation
from som_sheets.text import Font, quoted, short

_DISTANCE_PIXELS = 90
_MOST_NAMES = 400  # in one group of columns
_NAMES_PIXELS = 4000  # of names in one cell


def draw_unusual_rows(page: Page, analysis: Analysis) -> None:
    shown, total = analysis.unusual_rows, int(analysis.placement.unusual.sum())
    if not shown:
        page.section(
            "The most unusual rows", "None: every row is just like the others near it on the map."
        )
        return
    page.section("The most unusual rows", _about_unusual(len(shown), total, analysis))
    names, colours = analysis.row_names, segment_colours(len(analysis.segments)).tolist()
    columns = [
        TableColumn("Segment", 72, "center"),
        TableColumn(
            "First line" if analysis.table.reconciliation else "Source row", 90, "center", "0"
        ),
        *[TableColumn("Name or id", 220)] * bool(names),
        TableColumn("Stands out most in"),
        TableColumn("Its value", 170, "right"),
        TableColumn("Typical nearby", 170, "right"),
        TableColumn("Distance", _DISTANCE_PIXELS, "right", "#,##0.00"),
    ]
    rows: list[TableRow] = []
    for each in shown:
        segment = int(analysis.placement.segments[each.row])
        row: TableRow = [
            TableCell(segment, colours[segment - 1]),
            int(analysis.table.source_rows[each.row]),
        ]
        row += [str(names[each.row])] if names else []
        values = [_value(value, each.is_date) for value in (each.value, each.expected)]
        rows.append([*row, each.column, *values, each.distance])
    body = draw_table(page, columns, rows)
    if total:
        left = body.end_column - page.across(_DISTANCE_PIXELS)
        page.picture.style(Box(body.row, left, min(total, len(shown))), Style(bold=True))


def _about_unusual(shown: int, total: int, analysis: Analysis) -> str:
    start = (
        "The rows furthest from what is typical of their part of the map. A distance over "
        f"{analysis.unusual_distance:.2f} counts as unusual, and may be a special case or a slip."
    )
    if not total:
        return f"{start} No row is that far."
    if total > shown:
        return f"{start} There are {total:,} such rows, and the Rows tab marks them all."
    return f"{start} Such distances are in bold."


def _value(value: float | str, is_date: bool) -> TableCell:
    if isinstance(value, str):
        return TableCell(value)
    return TableCell(
        value, pattern=Digits.suiting([value], "date" if is_date else "number").pattern
    )


def draw_quality(page: Page, analysis: Analysis) -> None:
    page.section("How far to trust it")
    quality = analysis.quality
    rows: list[TableRow] = [
        [
            "Separation (silhouette)",
            analysis.silhouette,
            "How much nearer rows are to their own segment than to the next. 1 is fully apart, "
            "and 0 is no separation.",
        ],
        [
            "Stability (adjusted Rand index)",
            analysis.stability,
            f"Agreement with {RERUNS} repeat runs, each from another start and on a random "
            f"{TRAINED_SHARE:.0%} of the rows. 1 is identical, and 0 is chance.",
        ],
        [
            "Disorder (topographic error)",
            quality.topographic_error,
            "The share of rows whose two best cells are not neighbours. Near 0, nearness on the "
            "map can be trusted.",
        ],
        [
            "Fit (quantization error)",
            quality.quantization_error,
            "The average distance from a row to its cell, on standardised columns. Lower is "
            "closer; compare it only between runs on this table.",
        ],
    ]
    columns = [
        TableColumn("Measure", 230),
        TableColumn("Value", 90, "center", "0.00"),
        TableColumn("How to read it"),
    ]
    draw_table(page, columns, rows)
    _draw_scores(page, analysis)


def _draw_scores(page: Page, analysis: Analysis) -> None:
    used = len(analysis.segments)
    scores = sorted((analysis.scores | {used: analysis.silhouette}).items())
    if len(scores) < 2:
        return
    page.subsection(
        "Other numbers of segments",
        "Higher is better separated, which is not always more useful: “Method” below says why the "
        "marked number was taken. To use another, map the table again and ask for it.",
    )
    mark = int(segment_colours(1)[0])
    width = min(90, (page.width - 230) // len(scores) - page.column_pixels / 2)
    columns = [TableColumn("Segments", 230)]
    columns += [
        TableColumn(str(n), width, "center", "0.00", mark if n == used else None) for n, _ in scores
    ]
    cells = [TableCell(score, PANEL if count == used else None) for count, score in scores]
    draw_table(page, columns, [["Separation (silhouette)", *cells]])


def draw_decisions(page: Page, analysis: Analysis) -> None:
    table = analysis.table
    page.section("How this report was made", "The source table was read and not changed.")
    steps: list[TableRow] = [["Source", f"{quoted(table.title)}."]]
    steps += _topic("Reading", list(dict.fromkeys([*table.notices, *table.decisions])))
    steps += [["Map", f"{analysis.shape}, with {len(analysis.hits):,} cells, also called units."]]
    steps += _topic("Method", sentences(analysis.decisions))
    steps += [["Seed", f"{analysis.seed}. The same table, options and seed give the same report."]]
    draw_table(page, [TableColumn("Step", 110), TableColumn("What was decided")], steps)
    if table.reconciliation:
        _draw_reconciliation(page, table.reconciliation)
    if table.left_out:
        noun = "Lines" if table.reconciliation else "Rows"
        page.subsection(f"{noun} left out", "The Left out tab lists them one by one.")
        columns = [
            TableColumn(noun, 110, "center", "#,##0"),
            TableColumn("Reason", 400),
            TableColumn("Where"),
        ]
        rows: list[TableRow] = [
            [len(part.rows), part.reason, rows_named(part.rows)] for part in table.left_out
        ]
        draw_table(page, columns, rows)
    columns = [TableColumn("Columns", 620), TableColumn("Role", 130, "center"), TableColumn("Why")]
    if table.line_columns:
        page.subsection("Columns of the source")
        draw_table(page, columns, list(_roles(table.line_columns)))
    page.subsection("Columns after the roll-up" if table.line_columns else "Columns")
    draw_table(page, columns, list(_roles(table.columns)))


def _topic(topic: str, texts: Sequence[str]) -> list[TableRow]:
    return [[None if index else topic, text] for index, text in enumerate(texts)]


def _draw_reconciliation(page: Page, rolled: Reconciliation) -> None:
    page.subsection(
        "From lines to rows",
        f"The purchases, less their returns, became one row for each {quoted(rolled.group_by)}. "
        "The parts add up to the source.",
    )
    columns = [TableColumn("Part", 400), TableColumn("Lines", 110, "right", "#,##0")]
    columns += [TableColumn("Amount", 160, "right", "#,##0.00")] * (
        rolled.source.amount is not None
    )
    tallies = [*rolled.parts, rolled.source]
    rows: list[TableRow] = [[part.what, part.lines or None, part.amount] for part in tallies]
    sums = 1 if rolled.total is None else 2
    rows += [["Customers’ total spend", None, rolled.total]] * (sums - 1)
    body = draw_table(page, columns, [row[: len(columns)] for row in rows])
    page.picture.style(Box(body.end_row - sums, LEFT, sums, body.columns), Style(bold=True))
    if rolled.statuses:
        page.subsection("Statuses", "A line is rolled up only if all its statuses count.")
        rows = [
            [
                f"{short(it.column)}: {short(it.status)}",
                *(it.lines, it.amount)[: len(columns) - 1],
                "Yes" if it.counts else "No",
            ]
            for it in rolled.statuses
        ]
        columns = [TableColumn("Status", 400), *columns[1:], TableColumn("Counts", 110, "center")]
        draw_table(page, columns, rows)


def _roles(columns: Sequence[Column]) -> Iterator[TableRow]:
    """Columns that have the same role for the same reason share a few lines."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for column in columns:
        role = {"ignore": "left out"}.get(column.role, column.role).capitalize()
        groups[role, column.reason].append(short(column.name, 200, keep_end=True))
    font = Font()
    ordered = sorted(groups.items(), key=lambda group: group[0][0])
    for (role, reason), names in ordered[:_MOST_NAMES]:
        lines: list[list[str]] = [[]]
        used = 0.0
        for name in names[:_MOST_NAMES]:
            if used > _NAMES_PIXELS:
                lines.append([])
                used = 0
            lines[-1].append(name)
            used += font.width(name) + 16
        if len(names) > _MOST_NAMES:
            lines[-1].append(f"and {len(names) - _MOST_NAMES:,} more")
        for line in lines:
            yield ["; ".join(line), role, reason]
