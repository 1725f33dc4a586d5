"""The service alone, under gunicorn."""

import click
from flask import Flask
from gunicorn.app.base import BaseApplication

from som_sheets.jobs.settings import Settings
from som_sheets.service import gunicorn_settings
from som_sheets.service.app import create_app
from som_sheets.service.logs import log_to_stderr

_LOOPBACK = ("127.0.0.1", "::1", "localhost")


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, address: str) -> None:
        self._app = app
        self._settings = vars(gunicorn_settings) | {"bind": address}
        super().__init__()

    def load_config(self) -> None:
        for name in self._settings.keys() & self.cfg.settings.keys():
            self.cfg.set(name, self._settings[name])

    def load(self) -> Flask:
        return self._app


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs a key.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8080,
    envvar="PORT",
    show_default=True,
    show_envvar=True,
)
def serve_command(host: str, port: int) -> None:
    """Run the REST service. Its key is SOM_SERVICE_KEY."""
    log_to_stderr()
    app = create_app(Settings.from_environment(), loopback_only=host in _LOOPBACK)
    _Server(app, f"[{host}]:{port}" if ":" in host else f"{host}:{port}").run()
