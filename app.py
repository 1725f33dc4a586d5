"""The WSGI entry."""

from som_service.api import create_app
from som_service.api.logs import log_to_stderr
from som_service.settings import Settings

log_to_stderr()
app = create_app(Settings.from_environment())
