"""How gunicorn runs the service. The Dockerfile has the command."""

import gc
import os

from som_sheets.process import collect_garbage_rarely

collect_garbage_rarely()  # Gunicorn reads this file before it imports the app.

bind = f"0.0.0.0:{os.environ.get('PORT', '8080')}"
workers = 1
threads = 16  # more than the jobs at once, so that a refusal or /health never queues
preload_app = True  # A missing key then stops the start, not just a worker.
timeout = 0  # Jobs have their own deadline.
graceful_timeout = 8  # Cloud Run kills 10 s after SIGTERM.
control_socket_disable = True  # It would need a writable home folder.


def pre_fork(server: object, worker: object) -> None:
    """Otherwise the worker's first collection walks, and so copies, all that was imported."""
    gc.freeze()
