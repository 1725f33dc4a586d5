"""A placement's changes in sentences, and as the facts of a reply."""

from collections.abc import Iterator, Sequence

import numpy as np

from som_core.arrays import Indices
from som_sheets.segments.placing.changes import Changes, Doubt, Drift, Moves, Shift
from som_sheets.segments.placing.facts import (
    ChangeFacts,
    DriftFacts,
    MovesFacts,
    PeriodFacts,
    ShiftFacts,
)
from som_sheets.segments.result import PlacedTable
from som_sheets.tables.values.calendar import date_text
from som_sheets.text import counted, quoted, short

_LARGEST_MOVES, _NAMED_SHIFTS = 3, 4
_ALARM = (
    "These rows no longer resemble the mapped ones.",
    "Check the units and the source, or map the table again.",
)
_NEWS = (
    "The time since customers bought has changed, as it does when some stay away or come back.",
    "Otherwise they resemble the mapped ones.",
)
_LATER = "These rows have later dates than the mapped ones.", _NEWS[1]
_NOT_COMPARED = "so no previous segments are given."
_DOUBTS: dict[Doubt, str] = {
    "gone": f"The rows of {{title}} are gone or have lost their ids, {_NOT_COMPARED}",
    "mixed_up": "The ids in the rows of {title} no longer stand on their own lines, as when one "
    f"column is sorted alone, {_NOT_COMPARED}",
    "edited": "Lines in the rows of {title} were deleted, added or given another segment. Those "
    "have no previous segment, and some who count as new may not be.",
    "counter": "The ids only count the rows, here and in {title}, and nothing shows that they "
    f"are the same rows, {_NOT_COMPARED}",
    "other_labels": f"The same ids have other labels than in {{title}}, {_NOT_COMPARED}",
    "other_map": f"The rows of {{title}} were placed on other segments, {_NOT_COMPARED}",
    "no_shared_ids": f"None of these customers’ ids is among those of {{title}}, {_NOT_COMPARED}",
}


def change_notices(changes: Changes) -> list[str]:
    title = short(changes.earlier_title, 100)
    doubts = [_DOUBTS[changes.doubt].format(title=title)] if changes.doubt else []
    return [drift_sentence(changes.drift), *doubts] if changes.drift else doubts


def drift_sentence(drift: Drift, *, with_columns: bool = True) -> str:
    news = _LATER if all(shift.is_date for shift in drift.shifts) else _NEWS
    opening, closing = news if drift.is_timing_only else _ALARM
    parts = [opening]
    if drift.is_more_unusual:
        against = "" if drift.unusual_before is None else f", against {drift.unusual_before:.0%}"
        parts.append(f"{drift.unusual_after:.0%} are unusual{against}.")
    if drift.shifts and with_columns:
        named = [
            "{} ({} from {} to {})".format(short(it.column), measure_of(it), *figures_of(it))
            for it in drift.shifts[:_NAMED_SHIFTS]
        ]
        more = len(drift.shifts) - len(named)
        parts.append(f"Moved: {'; '.join(named + [f'{more:,} more'] * bool(more))}.")
    return " ".join([*parts, closing])


def measure_of(shift: Shift) -> str:
    cut = _figure(shift.cut, is_date=shift.is_date) if shift.measure == "over" else ""
    return {
        "mean": "typical value",
        "spread": "standard deviation",
        "level": f"share of {quoted(short(shift.level))}",
        "over": f"share {'after' if shift.is_date else 'over'} {cut}",
        "blank": "share blank or unknown",
    }.get(shift.measure, shift.measure)


def figures_of(shift: Shift) -> list[str]:
    if shift.measure in ("level", "over", "blank"):
        return [f"{shift.before:.0%}", f"{shift.after:.0%}"]
    gap = abs(shift.after - shift.before)
    return [_figure(it, gap, is_date=shift.is_date) for it in (shift.before, shift.after)]


def _figure(value: float, gap: float = np.inf, *, is_date: bool) -> str:
    """With three digits, or as many more as show the gap."""
    if is_date:
        return date_text(min(max(value + 0.01, -600_000), 2_900_000))
    if abs(value) >= 1e12:
        return f"{value:.3g}"
    size = min(abs(value), 10 * gap)
    decimals = int(np.clip(2 - np.floor(np.log10(size)), 0, 12)) if size else 0
    text = f"{value:z,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def summary(placed: PlacedTable, names: Sequence[str]) -> list[str]:
    changes, noun = placed.changes, "customer" if placed.table.reconciliation else "row"
    sentences = list(_of_moves(changes.moves, names, noun)) if changes.moves else []
    if lapsed := changes.lapsed:
        told = f"Stopped buying: {counted(len(lapsed), 'customer')}"
        if spend := np.nansum(lapsed.spend):
            told += f", who had spent {spend:,.0f}"
        if changes.moves and changes.moves.lapsed.any():
            told += f"; {_most(changes.moves.lapsed, names, 'were')}"
        sentences.append(f"{told}.")
        if changes.moves and (others := int((lapsed.previous == 0).sum())):
            title = short(changes.earlier_title, 100)
            sentences.append(f"Of those, {others:,} had no segment in {title}.")
    if changes.moves and (absent := int(changes.moves.absent.sum())):
        sentences.append(f"Known before, and not placed now: {counted(absent, noun)}.")
    return sentences


def _of_moves(moves: Moves, names: Sequence[str], noun: str) -> Iterator[str]:
    both, stayed = int(moves.counts.sum()), int(moves.counts.trace())
    yield f"Of {counted(both, noun)} in both, {stayed:,} stayed and {both - stayed:,} moved."
    moved = moves.counts * (1 - np.eye(len(names), dtype=int))
    for at in np.argsort(-moved, axis=None, kind="stable")[:_LARGEST_MOVES].tolist():
        source, target = divmod(at, len(names))
        if count := moved[source, target]:
            yield f"{count:,} moved from {quoted(names[source])} to {quoted(names[target])}."
    if new := int(moves.new.sum()):
        yield f"New: {counted(new, noun)}; {_most(moves.new, names, 'are')}."


def _most(sizes: Indices, names: Sequence[str], verb: str) -> str:
    verb = verb if sizes.max() > 1 else {"are": "is", "were": "was"}[verb]
    return f"{sizes.max():,} {verb} in {quoted(names[int(sizes.argmax())])}"


def change_facts(placed: PlacedTable, names: Sequence[str]) -> ChangeFacts:
    changes, window = placed.changes, placed.table.window
    period = moves = drift = None
    if window:
        period = PeriodFacts(
            first_day=date_text(window.first_day),
            last_day=date_text(window.last_day),
            days=window.days,
            lines_outside=len(placed.table.rows_outside),
        )
    if found := changes.moves:
        moves = MovesFacts(
            compared_with=changes.earlier_title,
            key=found.key,
            counts=found.counts.tolist(),
            new=found.new.tolist(),
            lapsed=found.lapsed.tolist(),
            not_placed=found.absent.tolist(),
        )
    if changes.drift:
        drift = DriftFacts(
            unusual_before=changes.drift.unusual_before,
            unusual_after=changes.drift.unusual_after,
            columns=[
                ShiftFacts(
                    column=it.column,
                    measure=measure_of(it),
                    before=it.before,
                    after=it.after,
                    psi=it.psi,
                )
                for it in changes.drift.shifts
            ],
        )
    return ChangeFacts(
        summary=summary(placed, names),
        period=period,
        moves=moves,
        lapsed=len(changes.lapsed or ()),
        drift=drift,
    )
