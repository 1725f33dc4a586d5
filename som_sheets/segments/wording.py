"""Decisions and results in sentences."""

from collections.abc import Iterable

from som_core.features import LIMIT
from som_sheets.segments.result import Analysis, Decision, DecisionCode, PlacedTable
from som_sheets.tables.model import Table
from som_sheets.text import counted, listed, listed_names, short

_SENTENCES: dict[DecisionCode, str] = {
    "unused_columns": "Not mapped, for a weight of 0 or the same value throughout: {names}.",
    "logged": "Put on a log scale, so that large amounts do not drown the rest: {names}.",
    "standardised": "Numbers are standardised, so their units do not matter.",
    "flags": "Columns of 0 and 1 are used as they are.",
    "dummies": "Two levels of a category count as one standard deviation apart.",
    "pooled": "Rare levels are pooled in {names}.",
    "weighted": "Weights: {weights}.",
    "clipped": "In training, {values} beyond {limit:g} standard deviations counted as {limit:g}.",
    "blanks": "{rows} with blanks: mapped on the other columns.",
    "k-means": "The units were grouped into {segments} by k-means, with borders then fitted to "
    "each segment’s size and shape.",
    "ward": "The units were grouped into {segments} by Ward’s method.",
    "count_asked": "The number asked for was {asked}.",
    "best": "Of the numbers tried, none that suits this many rows scores higher.",
    "finer": "Fewer would score higher, but would join groups that have a gap between them.",
    "slices": "The top score marks no real divide, so the best number from 3 to 5 was taken.",
    "fewer_segments": "You asked for {asked} segments, but the rows make only {count}.",
    "no_clusters": "The data shows no real clusters: the segments are slices of one cloud of rows.",
    "too_few_to_tell": "There are too few rows to tell whether the segments are real clusters.",
    "missing_columns": "Missing or empty here, so rows are placed on the other columns: {names}.",
    "new_levels": "{column} has categories that the map has not seen, counted as blank in {rows}: "
    "{names}.",
}


def sentences(decisions: Iterable[Decision]) -> list[str]:
    return list(map(_sentence, decisions))


def _sentence(decision: Decision) -> str:
    weights = zip(decision.names, decision.weights, strict=False)
    return _SENTENCES[decision.code].format(
        names=listed_names(decision.names),
        weights=listed((f"{short(name)} × {weight:g}" for name, weight in weights), most=8),
        column=short(decision.column),
        count=decision.count,
        rows=counted(decision.count, "row"),
        values=counted(decision.count, "value"),
        segments=counted(decision.count, "segment"),
        asked=decision.asked,
        limit=LIMIT,
    )


def notices(result: Analysis | PlacedTable) -> list[str]:
    """What the user should see at once, from reading the table onwards."""
    return [*result.table.notices, *sentences(result.notices)]


def mapped_message(analysis: Analysis) -> str:
    table, segments = analysis.table, counted(len(analysis.segments), "segment")
    return f"Mapped {rows_in_words(table)} into {segments}.{left_out_in_words(table)}"


def placed_message(table: Table, result_title: str) -> str:
    return f"Placed {rows_in_words(table)} on the map of {result_title}.{left_out_in_words(table)}"


def rows_in_words(table: Table) -> str:
    return counted(len(table.source_rows), "customer" if table.reconciliation else "row")


def left_out_in_words(table: Table) -> str:
    """Empty, or a sentence with a space before it."""
    count = sum(len(group.rows) for group in table.left_out)
    noun = "line" if table.reconciliation else "row"
    return f" Left out: {counted(count, noun)}." if count else ""
