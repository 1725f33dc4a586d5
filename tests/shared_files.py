"""Public files that are kept beside the project, not in it."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).parents[2] / "shared"


def shared_file(name):
    path = SHARED / name
    if not path.exists():
        give_up = pytest.fail if os.environ.get("REQUIRE_SHARED") == "1" else pytest.skip
        give_up(f"shared/{name} is not beside the project")
    return path
