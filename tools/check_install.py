"""Installs the last commit in each way that the docs offer, in clean environments, and runs it.

It needs the package index, which is why it is not one of the tests.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]


def run(*command, folder, environment=None):
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")


def clean_environment(folder):
    run(sys.executable, "-m", "venv", folder / "venv", folder=folder.parent)
    path = f"{folder / 'venv' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "SOM_SHEETS_URL": "http://127.0.0.1:9"}


def check_demo(folder, requirement):
    environment = clean_environment(folder)
    run("pip", "install", requirement, folder=folder, environment=environment)
    run("som-sheets", "demo", "--out", "shown", folder=folder, environment=environment)
    assert {".png", ".xlsx"} <= {file.suffix for file in (folder / "shown").iterdir()}


def check_dockerfile(folder, clone):
    """Follows the Dockerfile's own COPY, RUN and CMD lines, without a container."""
    environment = clean_environment(folder)
    image = folder / "image"
    image.mkdir()
    for line in (clone / "Dockerfile").read_text().splitlines():
        instruction, _, argument = line.partition(" ")
        if instruction == "COPY":
            source, target = argument.split()
            copy = shutil.copytree if (clone / source).is_dir() else shutil.copy
            copy(clone / source, image / target)
        elif instruction == "RUN":
            run("sh", "-c", argument, folder=image, environment=environment)
        elif instruction == "CMD":
            start = json.loads(argument)
    every_job = "from som_sheets.service.jobs import JOBS\nfor job in JOBS.values(): job.load()"
    run("python", "-c", every_job, folder=image, environment=environment)

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment |= {"PORT": str(port), "SOM_SERVICE_KEY": ""}
    keyless = subprocess.run(start, cwd=image, env=environment, capture_output=True, timeout=60)
    assert keyless.returncode
    assert b"SOM_SERVICE_KEY" in keyless.stderr
    environment["SOM_SERVICE_KEY"] = os.urandom(16).hex()
    with subprocess.Popen(start, cwd=image, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            assert health(port)["service"] == "som-sheets"
            with urllib.request.urlopen(f"http://127.0.0.1:{port}/", timeout=30) as home:
                assert b"function onOpen" in home.read()
        finally:
            server.terminate()


def health(port):
    for _ in range(300):
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=30) as reply:
                return json.load(reply)
        except OSError:
            time.sleep(0.1)
    sys.exit("The service did not start.")


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        clone = scratch / "clone"
        run("git", "clone", PROJECT, clone, folder=scratch)
        run(sys.executable, "-m", "build", "--wheel", folder=clone)
        check_demo(scratch / "wheel", next((clone / "dist").glob("*.whl")))
        print("The demo runs from a built wheel.")
        check_demo(scratch / "git", f"git+{clone.as_uri()}")
        print("The demo runs after installing from git.")
        check_dockerfile(scratch / "docker", clone)
        print("The Dockerfile's commands install and start the service.")


if __name__ == "__main__":
    main()
