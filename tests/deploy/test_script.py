"""The logic of deploy.sh. Its PATH holds a stand-in for gcloud, and never the real one."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SCRIPT = HERE.parents[1] / "deploy.sh"


class Project:
    def __init__(self, folder):
        self.folder, self.file = folder, folder / "state.json"
        self.state = {"apis": [], "accounts": [], "env": [], "calls": []}
        self.state |= {"roles": {}, "secrets": {}, "failures": {}}
        for name in ("bash", "cat", "dirname", "openssl"):
            (folder / name).symlink_to(shutil.which(name))
        python = f'"{sys.executable}" -S'
        own = {"gcloud": f'{python} "{HERE}/stand_in.py" "$@"', "python3": f'{python} "$@"'}
        for name, command in (own | {"sleep": ":"}).items():
            (folder / name).write_text(f"#!/bin/sh\n{command}\n")
            (folder / name).chmod(0o755)

    def deploy(self, arguments=("my-project",)):
        self.file.write_text(json.dumps(self.state))
        environment = {"PATH": str(self.folder), "STAND_IN_STATE": str(self.file)}
        done = subprocess.run(
            [SCRIPT, *arguments], env=environment, cwd=self.folder, capture_output=True, text=True
        )
        self.state = json.loads(self.file.read_text())
        return done

    @property
    def keys(self):
        return self.state["secrets"].get("som-sheets-key")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_second_run_keeps_the_key_and_no_run_shows_it(project):
    first = project.deploy()
    (key,) = project.keys
    second = project.deploy()
    assert (first.returncode, second.returncode, project.keys) == (0, 0, [key])
    assert re.fullmatch("[0-9a-f]{64}", key)
    assert "https://som-sheets.example" in second.stdout
    assert key not in f"{first} {second} {project.state['calls']}"


def test_a_key_in_a_plain_variable_moves_into_the_secret(project):
    project.state["env"] = [{"name": "SOM_SERVICE_KEY", "value": "the old key"}]
    assert project.deploy().returncode == project.deploy().returncode == 0
    assert project.keys == ["the old key"]


@pytest.mark.parametrize(
    "command", ["services", "projects", "secrets create", "secrets versions add", "run deploy"]
)
def test_a_run_that_failed_is_finished_by_the_next(project, command):
    project.state["failures"] = {command: 99}
    failed = project.deploy()
    assert failed.returncode != 0
    assert "Next:" not in failed.stdout
    project.state["failures"] = {}
    assert (project.deploy().returncode, len(project.keys)) == (0, 1)


@pytest.mark.parametrize("command", ["secrets describe", "secrets versions list"])
def test_a_failed_look_up_never_replaces_the_key(project, command):
    project.state |= {"secrets": {"som-sheets-key": ["kept"]}, "failures": {command: 1}}
    assert (project.deploy().returncode, project.keys) == (1, ["kept"])


def test_permissions_that_arrive_late_are_waited_for(project):
    project.state["failures"] = {"projects": 3, "secrets add-iam": 2, "run deploy": 1}
    assert project.deploy().returncode == 0


def test_without_a_project_nothing_is_done(project):
    done = project.deploy([])
    assert (done.returncode, project.state["calls"]) == (2, [])
    assert "Usage" in done.stderr
