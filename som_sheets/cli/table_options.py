"""The options that say how a table is read. Each group hands on the request's own fields."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, get_args

import click

from som_sheets.cli.options import Command, tab_option
from som_sheets.tables.options import DateOrder, DecimalMark, Role, Transform

_Decorator = Callable[[Command], Command]


def _repeated(flag: str, name: str, metavar: str, help: str) -> _Decorator:
    return click.option(
        flag, name, metavar=metavar, multiple=True, callback=lambda _, __, v: list(v), help=help
    )


def _blank_codes(_: click.Context, __: click.Parameter, given: str | None) -> list[float] | None:
    if given is None:
        return None
    try:
        return [] if given.lower() == "none" else [float(code) for code in given.split(",")]
    except ValueError:
        raise click.BadParameter("give numbers such as -200,999, or none") from None


def _setting(name: str, metavar: str, kind: "click.ParamType[Any]", help: str) -> _Decorator:
    def parse(ctx: click.Context, option: click.Parameter, given: Sequence[str]) -> list[Any]:
        pairs = [each.rpartition("=") for each in given]
        if not all(column for column, _, _ in pairs):
            raise click.BadParameter(f"write it as COL={metavar}")
        return [(column, kind.convert(value, option, ctx)) for column, _, value in pairs]

    return click.option(
        f"--{name}", metavar=f"COL={metavar}", multiple=True, callback=parse, help=help
    )


def _with(command: Command, *options: _Decorator) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def file_options(command: Command) -> Command:
    return _with(
        command,
        click.option("--date-order", type=click.Choice(get_args(DateOrder)), help="For 03/04/25."),
        click.option("--decimal-mark", type=click.Choice(get_args(DecimalMark)), help="For 1,234."),
        click.option("--encoding", help="A text file's, such as cp1252. [default: detected]"),
        click.option("--separator", help="A text file's, such as ';'. [default: detected]"),
    )


def reading_options(command: Command) -> Command:
    return _with(
        command,
        tab_option,
        click.option("--range", metavar="A1", help="Only these cells, such as B2:F200."),
        click.option("--header-row", type=int, help="Counted from 1; 0 says that there is none."),
        _repeated("--skip-row", "skip_rows", "ROW", "Leave out a row number, 5:9, or a name."),
        _repeated("--keep-row", "keep_rows", "ROW", "Map a row that looks like a total or note."),
        click.option("--visible-only", is_flag=True, help="Leave out rows that a filter hides."),
        click.option(
            "--blank-codes",
            metavar="LIST",
            callback=_blank_codes,
            help="Numbers that mean blank, such as -200,999, or none. [default: detected]",
        ),
        file_options,
    )


def column_options(command: Command) -> Command:
    @wraps(command)
    def bundled(**options: Any) -> None:
        settings: dict[str, dict[str, Any]] = {}
        for name in ("role", "transform", "weight"):
            for column, value in options.pop(name):
                settings.setdefault(column, {"column": column})[name] = value
        command(column_settings=list(settings.values()), **options)

    roles = get_args(Role)
    return _with(
        bundled,
        click.option("--outcome", metavar="COL", help="Explain a column, such as churn."),
        _repeated("--ignore", "ignore", "COL", "Leave a column out. COL is a header or a letter."),
        _repeated("--overlay", "overlay", "COL", "Show a column without training on it."),
        _repeated("--label", "label", "COL", "Name the rows by a column."),
        _setting("role", "ROLE", click.Choice(roles), f"One of {', '.join(roles)}."),
        _setting("transform", "HOW", click.Choice(get_args(Transform)), "log or none."),
        _setting("weight", "N", click.FLOAT, "How much a column counts. [default: 1]"),
        roll_up_options,
    )


def roll_up_options(command: Command) -> Command:
    @wraps(command)
    def bundled(**options: Any) -> None:
        statuses = [
            {"column": column or None, "status": status}
            | {"counts": flag != "skip", "is_return": flag == "return"}
            for flag in ("count", "skip", "return")
            for given in [options.pop(f"{flag}_status")]
            for column, _, status in (each.rpartition("=") for each in given)
        ]
        command(statuses=statuses, **options)

    return _with(
        bundled,
        click.option("--group-by", metavar="COL", help="Roll transactions up to this customer."),
        click.option("--basket", metavar="COL", help="The invoice or order, for a roll-up."),
        click.option("--amount", metavar="COL", help="Each line's value, for a roll-up."),
        click.option("--quantity", metavar="COL", help="Each line's quantity, for a roll-up."),
        click.option("--price", metavar="COL", help="One item's price, for a roll-up."),
        click.option("--date", metavar="COL", help="The date of purchase, for a roll-up."),
        click.option(
            "--amount-per",
            type=click.Choice(["line", "basket"]),
            help="What an amount that repeats on a basket's lines is for.",
        ),
        _repeated("--amount-plus", "amount_plus", "COL", "Other goods to add to the amount."),
        _repeated("--amount-includes", "amount_includes", "COL", "Tax or shipping to take off."),
        click.option(
            "--discount",
            type=click.Choice(["money", "percent"]),
            help="How a column of discounts comes off.",
        ),
        _repeated("--count-status", "count_status", "[COL=]STATUS", "Roll up lines that have it."),
        _repeated("--skip-status", "skip_status", "[COL=]STATUS", "Leave out lines that have it."),
        _repeated("--return-status", "return_status", "[COL=]STATUS", "Take such lines off."),
    )
