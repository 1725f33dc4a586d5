"""Decisions and results in sentences."""

from collections.abc import Iterable, Iterator, Mapping

from som_core.features import LIMIT
from som_sheets.segments.options import MAX_SEGMENTS, Clusters
from som_sheets.segments.outcome.wording import OUTCOME_SENTENCES
from som_sheets.segments.placing.wording import change_notices
from som_sheets.segments.result import Analysis, Decision, DecisionCode, PlacedTable
from som_sheets.tables.model import Table
from som_sheets.text import counted, listed, listed_names, quoted, short

_SENTENCES: dict[DecisionCode, str] = {
    "unused_columns": "Not mapped, for a weight of 0 or the same value throughout: {names}.",
    "logged": "Put on a log scale, so that large amounts do not drown the rest: {names}.",
    "standardised": "Numbers are standardised, so their units do not matter.",
    "flags": "Columns of 0 and 1 are used as they are.",
    "dummies": "Two levels of a category count as one standard deviation apart.",
    "ordered": "Answers keep their order, so neighbouring ones count as nearer, in {names}.",
    "pooled": "Rare levels are pooled in {names}.",
    "weighted": "Weights: {weights}.",
    "clipped": "In training, {values} beyond {limit:g} standard deviations counted as {limit:g}.",
    "blanks": "{rows} with blanks: mapped on the other columns.",
    "related": "These columns measure much the same thing, so together they count as one: {names}.",
    "agreeing": "These categories go together, so together they count as one number: {names}.",
    "groups": "The rows have {count} natural groups, with borders fitted to each one’s shape.",
    "k-means": "The rows were divided into {segments} by k-means.",
    "ward": "The rows were divided into {segments} by Ward’s method.",
    "count_asked": "The number asked for was {asked}.",
    "finest": "That is the finest division, up to 8, whose parts are stable, large enough to act "
    "on and distinct in some column.",
    "only_groups": "No finer division holds, so the segments are the groups.",
    "slices": "No division into four or more is stable, so the steadiest small one was taken.",
    "fewer_segments": "You asked for {asked} segments, but the rows make only {count}.",
    "no_clusters": "The data shows no real clusters: the segments are slices of one cloud of rows.",
    "too_few_to_tell": "There are too few rows to tell whether the segments are real clusters.",
    "missing_columns": "Missing or empty here, so rows are placed on the other columns: {names}.",
    "new_levels": "{column} has categories that the map has not seen, counted as blank in {rows}: "
    "{names}.",
    "revised": "Revised from {title}, without training again.",
    "merged": "Segment {count} joins the old segments {names}.",
    "split": "Segment {count} is a part of the old segment {names}.",
    "gathered": "Segment {count} takes rows from the old segments {names}.",
    "renamed": "Names given by you: {numbers}.",
    "not_measured": "Stability and separation were not measured for these segments.",
    "no_values": "This older result did not save its rows’ values, so figures come from the map’s "
    "units and are approximate.",
    **OUTCOME_SENTENCES,
}


def sentences(decided: Iterable[Decision]) -> list[str]:
    return list(map(_sentence, decided))


def _sentence(decision: Decision) -> str:
    weights = zip(decision.names, decision.weights, strict=False)
    return _SENTENCES[decision.code].format(
        names=listed_names(decision.names),
        weights=listed((f"{short(name)} × {weight:g}" for name, weight in weights), most=8),
        title=quoted("".join(decision.names[:1])),
        numbers=f"segment{'s' * (len(decision.names) > 1)} {listed(decision.names, MAX_SEGMENTS)}",
        column=short(decision.column),
        count=decision.count,
        rows=counted(decision.count, "row"),
        values=counted(decision.count, "value"),
        segments=counted(decision.count, "segment"),
        asked=decision.asked,
        limit=LIMIT,
    )


def notices(done: Analysis | PlacedTable) -> list[str]:
    """What the user should see at once, from reading the table onwards."""
    changes = change_notices(done.changes) if isinstance(done, PlacedTable) else []
    return [*done.table.notices, *sentences(done.notices), *changes]


def decisions(done: Analysis | PlacedTable) -> list[str]:
    of_map = sentences([*done.revision, *done.decisions]) if isinstance(done, Analysis) else []
    return list(dict.fromkeys([*done.table.notices, *done.table.decisions, *of_map]))


def message(done: Analysis | PlacedTable) -> str:
    rows, left_out = rows_in_words(done.table), left_out_in_words(done.table)
    if isinstance(done, PlacedTable):
        return f"Placed {rows} on the map of {done.result_title}.{left_out}"
    segments = counted(len(done.segments), "segment")
    if done.revision:
        return f"Revised {done.revision[0].names[0]}: {rows} in {segments}."
    return f"Mapped {rows} into {segments}.{left_out}"


def figures(
    clusters: Clusters,
    stability: float | None,
    unusual: int,
    seed: int | None,
    agreement: Mapping[str, float],
) -> Iterator[str]:
    stable = "not measured" if stability is None else f"{stability:.2f}"
    seeded = "" if seed is None else f" Seed: {seed}."
    verdict = "" if clusters == "unknown" else f"Real clusters: {clusters}. "
    yield f"{verdict}Stability: {stable}. Unusual rows: {unusual:,}.{seeded}"
    for name, rand in agreement.items():
        yield f"Agreement with {short(name)}: {rand:z.2f} (adjusted Rand index)."


def rows_in_words(table: Table) -> str:
    return counted(len(table.source_rows), "customer" if table.reconciliation else "row")


def left_out_in_words(table: Table) -> str:
    """Empty, or a sentence with a space before it."""
    count = sum(len(group.rows) for group in table.left_out)
    noun = "line" if table.reconciliation else "row"
    return f" Left out: {counted(count, noun)}." if count else ""
