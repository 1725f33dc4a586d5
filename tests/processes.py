"""The real command, in a process of its own."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests

COMMAND = str(Path(sys.executable).with_name("som-sheets"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(*arguments, log=subprocess.DEVNULL, **environment):
    """Starts `som-sheets ARGUMENTS --port N` and yields the process and its address."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(
        [COMMAND, *arguments, "--port", str(port)],
        env=os.environ | environment,
        stdout=log,
        stderr=log,
        start_new_session=True,
    )
    try:
        for _ in range(3000):
            assert process.poll() is None, "The command stopped."
            try:
                requests.get(f"{url}/health", timeout=30)
                break
            except requests.ConnectionError:
                time.sleep(0.02)
        yield process, url
    finally:
        kill(process)


def kill(process):
    """At once, workers included."""
    if process.poll() is None:
        os.killpg(process.pid, 9)
        process.wait()
