"""The WSGI entry."""

from som_sheets.jobs.settings import Settings
from som_sheets.service.app import create_app
from som_sheets.service.logs import log_to_stderr

log_to_stderr()
app = create_app(Settings.from_environment())
