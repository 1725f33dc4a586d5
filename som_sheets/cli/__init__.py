"""The `som-sheets` command."""

from importlib import import_module
from typing import Any

import click

from som_sheets.process import collect_garbage_rarely

# A command's module is imported when it runs, so that each pays for its own libraries only.
_MODULES = {
    "demo": "demo",
    "open": "window",
    "serve": "serve",
    "initialize": "colour_map",
    "train": "colour_map",
    "step": "colour_map",
    "palette": "palette",
    "inspect": "tables",
    "analyze": "tables",
    "revise": "revise",
    "place": "place",
    "script": "setting_up",
    "check": "setting_up",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        collect_garbage_rarely()
        module = import_module(f"{__name__}.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """A refusal ends any command with a sentence, in which no name can steer the terminal."""
        from sheets_adapter import SheetsError
        from som_sheets.cli.terminal import plain
        from som_sheets.errors import RefusalError

        try:
            return super().invoke(ctx)
        except (RefusalError, SheetsError) as error:
            raise click.ClickException(plain(error.message)) from None
        except click.ClickException as error:
            vars(error)["message"] = plain(error.message)
            raise


@click.group(cls=_Commands)
@click.version_option(package_name="som-sheets")
def main() -> None:
    """Self-organizing maps in Google Sheets, or in a test spreadsheet on this machine."""
