"""What a person sees in the terminal."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from som_sheets.jobs.schemas import Reply
from som_sheets.text import printable


@contextmanager
def progress() -> Iterator[Callable[[str], object]]:
    if not sys.stderr.isatty():
        yield str
        return
    from rich.console import Console

    with Console(stderr=True).status("Starting…") as status:
        yield lambda phase: status.update(f"{phase.capitalize()}…")


def plain(text: str) -> str:
    """Users' text, without the control characters that a terminal would obey."""
    return printable(text)


def print_reply(reply: Reply, as_json: bool, details: Callable[[], object] = str) -> None:
    """`details` prints what the job has to show, between its message and its notices."""
    if as_json:
        click.echo(reply.model_dump_json())
        return
    click.echo(plain(reply.message))
    details()
    for notice in reply.notices:
        click.echo(f"Note: {plain(notice)}")
    tabs = ", ".join(plain(tab.title) for tab in reply.tabs)
    requests = reply.api.reads + reply.api.writes
    cost = f"Sheets requests: {requests} ({reply.api.bytes_sent / 1000:,.0f} kB sent)"
    if parts := [f"Tabs: {tabs}."] * bool(tabs) + [cost] * bool(requests):
        click.echo(" ".join(parts))


def print_colours(*maps: Sequence[Sequence[str | None]]) -> None:
    """Maps of hex codes side by side, in true colour, thinned out to fit the terminal."""
    from rich.console import Console
    from rich.text import Text

    # The colours are the result, so they are kept in a pipe too, unless NO_COLOR is set.
    console = Console(force_terminal=True, color_system="truecolor")
    room = max(1, console.width // len(maps) - 2)
    columns = len(maps[0][0])
    width = max(1, min(4, room // columns))
    every = -(-columns // room)
    for rows in list(zip(*maps, strict=True))[:: every * (2 if width == 1 else 1)]:
        line = Text()
        for row in rows:
            for code in row[::every]:
                line.append(" " * width, style=code and f"on {code}")
            line.append("  ")
        console.print(*[line] * (2 if width == 4 else 1), sep="\n", soft_wrap=True)
