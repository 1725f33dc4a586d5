"""How gunicorn runs the service. The Dockerfile has the command."""

import ctypes
import gc
import os
import time
from typing import Any

from som_sheets.process import collect_garbage_rarely

_LARGE_JOB_SECONDS = 0.5  # of CPU time. Tidying after one takes a few hundredths.

collect_garbage_rarely()  # Gunicorn reads this file before it imports the app.
# The search for plugins would read the metadata of every installed package.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")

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


def pre_request(worker: object, request: Any) -> None:
    request.began = time.process_time()


def post_request(worker: object, request: Any) -> None:
    """glibc keeps what a large job has freed, in an arena that the next one may not get to use."""
    if time.process_time() - request.began > _LARGE_JOB_SECONDS:
        gc.collect()
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
