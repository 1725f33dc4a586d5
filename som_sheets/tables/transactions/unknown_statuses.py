"""Asks whether statuses with no known word are sales, where that changes the spend."""

import re
from collections.abc import Sequence

from som_sheets.errors import Alternative, RefusalError
from som_sheets.tables.arrays import Flags
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.options import StatusSetting
from som_sheets.tables.transactions.ledger import Ledger
from som_sheets.tables.transactions.lines import lines_of, settled
from som_sheets.tables.transactions.plan import Plan
from som_sheets.tables.transactions.statuses import StatusColumn
from som_sheets.text import counted, listed, short

_MOST_LISTED = 12


def require_known_statuses(
    plan: Plan, statuses: list[StatusColumn], ledger: Ledger, is_outside: Flags
) -> None:
    """`ledger` is the roll-up in which they count."""
    is_used = ledger.parts["purchases"] | ledger.parts.get("returns", False)
    skips = [
        StatusSetting(column=each.source.name, status=status, counts=False)
        for each in statuses
        for key, status in enumerate(each.verdicts)
        if status in each.unknown and is_used[each.keys == key].any()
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


def _question(settings: Sequence[StatusSetting], with_them: str, without: str) -> RefusalError:
    """`settings` skip them, and the texts are the two totals."""
    names = listed((f"“{short(it.status)}”" for it in settings), _MOST_LISTED)
    columns = listed(dict.fromkeys(short(it.column or "") for it in settings))
    them = "them" if settings[1:] else "it"

    def way(label: str, *, counting: bool) -> Alternative:
        chosen = [it.model_dump() | {"counts": counting} for it in settings]
        return Alternative(label, {"statuses": chosen})

    def flags(flag: str) -> str:
        named = (f"{it.column}={it.status}" for it in settings)
        return " ".join(f"--{flag}-status {_argument(it)}" for it in named)

    return RefusalError(
        "unknown_status",
        f"{names} in {columns} may or may not be a sale. Count {them}, {with_them} in all "
        f"({flags('count')}), or leave {them} out, {without} in all ({flags('skip')}).",
        options=["statuses"],
        alternatives=[
            way(f"Count {them}, {with_them} in all", counting=True),
            way(f"Leave {them} out, {without} in all", counting=False),
        ],
    )


def _argument(text: str) -> str:
    """For a shell, unless it holds what a shell would obey inside quotation marks."""
    return (
        f'"{text}"' if re.fullmatch(r'[^"$`!\\]{1,100}', text) and text.isprintable() else "STATUS"
    )
