"""A test spreadsheet in the browser, with the menu connected."""

import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import click

from local_sheets import LocalSheets
from local_sheets.browser import attach_view
from som_sheets.cli.local_stack import menu_for, service_for
from som_sheets.cli.options import EXISTING_FILE
from som_sheets.cli.table_options import file_options
from som_sheets.cli.terminal import plain


@click.command("open")
@click.argument("file", required=False, type=EXISTING_FILE)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@file_options
def open_command(file: Path | None, port: int, no_browser: bool, **reading: Any) -> None:
    """Open a test spreadsheet with the SOM menu in the browser.

    FILE is a csv, tsv, txt or xlsx to open. It is never changed.
    """
    sheets = LocalSheets(port=port)
    book = sheets.create("SOM Sheets")
    host = menu_for(sheets, book)
    notices: list[str] = []
    if file:
        from som_sheets.cli.opening import open_file

        host.active_tab_id, notices = open_file(book, file, **reading)
        for notice in notices:
            click.echo(f"Note: {plain(notice)}")
    # Before serving, since a page left open may call at once.
    attach_view(sheets, book, host, " ".join(notices))
    with ExitStack() as stack:
        try:
            stack.enter_context(sheets)
        except OSError as error:
            raise click.ClickException(f"Port {port}: {error.strerror}. Choose another.") from None
        stack.enter_context(service_for(host, sheets))
        click.echo(f"The test spreadsheet is at {sheets.url}/")
        click.echo("To run commands against it from another terminal:")
        click.echo(f"  export SOM_SHEETS_URL={sheets.url} SOM_SHEETS_TOKEN={host.token}")
        click.echo(f"  som-sheets initialize {book.id}")
        click.echo("It lives in memory: download the xlsx to keep it. Ctrl+C stops.")
        if not no_browser:
            click.launch(sheets.url)
        with suppress(KeyboardInterrupt):
            threading.Event().wait()
