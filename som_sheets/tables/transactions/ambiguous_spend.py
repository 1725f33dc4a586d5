"""Gives each reading in a question the total spend that choosing it leads to."""

from collections.abc import Mapping

from som_sheets.errors import RefusalError
from som_sheets.tables.decisions import DecisionLog
from som_sheets.tables.transactions.ambiguity import AmbiguousMoneyError
from som_sheets.tables.transactions.finding import Roles
from som_sheets.tables.transactions.lines import lines_of, settled
from som_sheets.tables.transactions.plan import Plan, Request, named_parts, plan_roll_up


def plan_or_ask(found: Roles, request: Request) -> Plan:
    """The user knows the sales after statuses and returns, and not the sum of a column."""
    try:
        return plan_roll_up(found, request)
    except AmbiguousMoneyError as asked:
        try:
            ways = [it._replace(total=_spend(found, request, it.options)) for it in asked.ways]
        except RefusalError:  # Another question must be answered before there is a spend.
            raise asked from None
        raise AmbiguousMoneyError(*ways, are_settled=True) from None


def _spend(found: Roles, request: Request, chosen: Mapping[str, object]) -> float:
    options = request.options.model_copy(update=chosen)
    named = named_parts(options, request.like, request.names)
    plan = plan_roll_up(found, request._replace(options=options, named=named))
    return float(settled(plan, lines_of(plan, DecisionLog())[0]).spend.sum())
