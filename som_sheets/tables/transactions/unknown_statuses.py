"""Asks whether statuses with no known word are sales, where that changes the spend."""

from collections.abc import Iterable, Mapping, Sequence

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables.arrays import Flags
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.options import StatusSetting
from som_sheets.tables.transactions.ambiguity import argument
from som_sheets.tables.transactions.baskets import agreement
from som_sheets.tables.transactions.ledger import Ledger
from som_sheets.tables.transactions.lines import lines_of, settled
from som_sheets.tables.transactions.plan import Plan
from som_sheets.tables.transactions.statuses import StatusColumn
from som_sheets.text import counted, listed, short

_MOST_LISTED = 12
_Status = tuple[str, str]  # its column, and itself


def require_known_statuses(
    plan: Plan, statuses: list[StatusColumn], ledger: Ledger, is_outside: Flags
) -> None:
    """`ledger` is the roll-up in which they count."""
    is_used = ledger.parts["purchases"] | ledger.parts.get("returns", False)
    sizes = {
        (each.source.name, status): size
        for each in statuses
        if each.unknown and not any(_is_code_for(each, it) for it in statuses)
        for status, size in _open(each, is_used, plan).items()
    }
    if not sizes or not (plan.reading or plan.parts.quantity or plan.parts.basket):
        return

    def total(it: Ledger) -> str:
        return f"{it.spend.sum():,.2f}" if plan.reading else counted(int(it.kept.sum()), "line")

    with_them = total(ledger)
    skipped = lines_of(plan, DecisionLog(), _settings(sizes, counts=False))[0]
    without = total(settled(plan, skipped, is_outside))
    if with_them != without:
        raise _question(sizes, with_them, without)


def _settings(statuses: Iterable[_Status], **answer: bool) -> list[StatusSetting]:
    return [StatusSetting(column=column, status=status, **answer) for column, status in statuses]


def _is_code_for(column: StatusColumn, other: StatusColumn) -> bool:
    """Each of its statuses goes with one of another column, whose words are all known."""
    is_judged = (
        not other.unknown and set(other.verdicts.values()) > {"sale"} and len(other.verdicts) > 2
    )
    return is_judged and agreement(column.keys, other.keys + 1) == 1 == agreement(
        other.keys, column.keys + 1
    )


def _open(column: StatusColumn, is_used: Flags, plan: Plan) -> dict[str, int]:
    """Beside an unknown status that is never paid, "Delivery" may be a step of a checkout too."""
    lines = {it: is_used & (column.keys == key) for key, it in enumerate(column.verdicts)}
    used = [it for it in lines if lines[it].any()]
    unpaid = {it for it in used if plan.is_unpaid[lines[it]].all()} - column.chosen
    asked = column.unknown | (unpaid if unpaid & column.unknown else set())
    return {it: int(lines[it].sum()) for it in used if it in asked}


def _question(sizes: Mapping[_Status, int], with_them: str, without: str) -> RefusalError:
    """All can be answered at once, or the commonest alone, and then the rest are asked again."""
    first, *others = statuses = sorted(sizes, key=lambda it: -sizes[it])
    names = (
        f"“{short(it)}” in {short(at)} ({counted(sizes[at, it], 'line')})" for at, it in statuses
    )
    them = "them" if others else "it"

    def way(label: str, chosen: Sequence[_Status], **answer: bool) -> Alternative:
        settings = [it.model_dump(exclude_none=True) for it in _settings(chosen, **answer)]
        return Alternative(label, {"statuses": settings})

    def flags(flag: str) -> str:
        return " ".join(f"--{flag}-status {argument('='.join(it), 'STATUS')}" for it in statuses)

    ways = [
        way(f"Count {them}, {with_them} in all", statuses, counts=True),
        way(f"Leave {them} out, {without} in all", statuses, counts=False),
    ]
    name = f"“{short(first[1])}”"
    if others:
        ways.append(way(f"{name} is a sale", [first], counts=True))
        ways.append(way(f"{name} is no sale", [first], counts=False))
    ways.append(way(f"{name} is a return", [first], counts=True, is_return=True))
    return RefusalError(
        "unknown_status",
        f"{listed(names, _MOST_LISTED)} may or may not be a sale. Count {them} ({flags('count')}), "
        f"for {with_them}, or leave {them} out ({flags('skip')}), for {without}. "
        + "Each can have its own answer. " * bool(others)
        + "A return can be taken off (--return-status).",
        options=["statuses"],
        alternatives=ways,
    )
