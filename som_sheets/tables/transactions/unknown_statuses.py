"""Asks whether statuses with no known word are sales, where that changes the spend."""

from collections.abc import Sequence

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

_MOST_LISTED, _MOST_RETURNS = 12, 3


def require_known_statuses(
    plan: Plan, statuses: list[StatusColumn], ledger: Ledger, is_outside: Flags
) -> None:
    """`ledger` is the roll-up in which they count."""
    is_used = ledger.parts["purchases"] | ledger.parts.get("returns", False)
    skips = [
        StatusSetting(column=each.source.name, status=status, counts=False)
        for each in statuses
        if each.unknown and not any(_is_code_for(each, it) for it in statuses)
        for status in _open(each, is_used, plan)
    ]
    if not skips or not (plan.reading or plan.parts.quantity or plan.parts.basket):
        return
    without = settled(plan, lines_of(plan, DecisionLog(), skips)[0], is_outside)
    totals = [
        f"{it.spend.sum():,.2f}" if plan.reading else counted(int(it.kept.sum()), "line")
        for it in (ledger, without)
    ]
    if totals[0] != totals[1]:
        raise _question(skips, *totals)


def _is_code_for(column: StatusColumn, other: StatusColumn) -> bool:
    """Each of its statuses goes with one of another column, whose words are all known."""
    is_judged = (
        not other.unknown and set(other.verdicts.values()) > {"sale"} and len(other.verdicts) > 2
    )
    return is_judged and agreement(column.keys, other.keys + 1) == 1 == agreement(
        other.keys, column.keys + 1
    )


def _open(column: StatusColumn, is_used: Flags, plan: Plan) -> list[str]:
    """Beside an unknown status that is never paid, "Delivery" may be a step of a checkout too."""
    lines = {it: is_used & (column.keys == key) for key, it in enumerate(column.verdicts)}
    used = [it for it in lines if lines[it].any()]
    unpaid = {it for it in used if plan.is_unpaid[lines[it]].all()} - column.chosen
    asked = column.unknown | (unpaid if unpaid & column.unknown else set())
    return [it for it in used if it in asked]


def _question(settings: Sequence[StatusSetting], with_them: str, without: str) -> RefusalError:
    """`settings` skip them, and the texts are the two totals."""
    names = listed((f"“{short(it.status)}”" for it in settings), _MOST_LISTED)
    columns = listed(dict.fromkeys(short(it.column or "") for it in settings))
    them = "them" if settings[1:] else "it"

    def way(label: str, *, counting: bool) -> Alternative:
        chosen = [it.model_dump(exclude_none=True) | {"counts": counting} for it in settings]
        return Alternative(label, {"statuses": chosen})

    def as_return(setting: StatusSetting) -> Alternative:
        chosen = setting.model_dump() | {"counts": True, "is_return": True}
        return Alternative(f"“{short(setting.status)}” is a return", {"statuses": [chosen]})

    def flags(flag: str) -> str:
        named = (f"{it.column}={it.status}" for it in settings)
        return " ".join(f"--{flag}-status {argument(it, 'STATUS')}" for it in named)

    return RefusalError(
        "unknown_status",
        f"{names} in {columns} may or may not be a sale. Count {them}, {with_them} in all "
        f"({flags('count')}), or leave {them} out, {without} in all ({flags('skip')}). "
        + "Each can have its own answer. " * len(settings[1:2])
        + "A return can be taken off (--return-status).",
        options=["statuses"],
        alternatives=[
            way(f"Count {them}, {with_them} in all", counting=True),
            way(f"Leave {them} out, {without} in all", counting=False),
            *map(as_return, settings[:_MOST_RETURNS]),
        ],
    )
