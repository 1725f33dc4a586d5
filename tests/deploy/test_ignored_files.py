"""gcloud reads .gcloudignore as git reads .gitignore, so git can judge both."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SECRETS = [
    "key.json",
    "my-project-0a1b2c3d4e5f.json",
    "client_secret_1.apps.googleusercontent.com.json",
    "som_sheets/key.json",
    "som_sheets/application_default_credentials.json",
    ".env",
]


def ignored(folder, name, paths):
    rules = (ROOT / name).read_text()
    rules = rules.replace("#!include:.gitignore", (ROOT / ".gitignore").read_text())
    (folder / ".gitignore").write_text(rules)
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    found = subprocess.run(["git", "check-ignore", *paths], cwd=folder, capture_output=True)
    return found.stdout.decode().split()


@pytest.mark.parametrize("name", [".gitignore", ".gcloudignore"])
def test_credentials_are_neither_committed_nor_uploaded(tmp_path, name):
    assert ignored(tmp_path, name, SECRETS) == SECRETS


def test_a_deploy_uploads_what_the_image_copies_and_no_table(tmp_path):
    copied = re.findall(r"^COPY (\S+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    files = [file for name in copied for file in (ROOT / name, *(ROOT / name).rglob("*"))]
    needed = [str(it.relative_to(ROOT)) for it in files if "__pycache__" not in it.parts]
    assert "som_sheets/service/app.py" in needed
    assert ignored(tmp_path, ".gcloudignore", [*needed, "Dockerfile", "sales.csv"]) == ["sales.csv"]
