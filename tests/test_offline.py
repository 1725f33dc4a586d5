"""The guard is tried with audit events alone, so nothing is ever sent."""

import subprocess
import sys

import pytest


def test_only_loopback_is_allowed():
    sys.audit("socket.connect", None, ("127.0.0.1", 80))
    with pytest.raises(RuntimeError, match="loopback only"):
        sys.audit("socket.connect", None, ("elsewhere.invalid", 80))
    with pytest.raises(RuntimeError, match="loopback only"):
        sys.audit("socket.getaddrinfo", "elsewhere.invalid", 80, 0, 0, 0)


def test_child_processes_are_guarded_too():
    code = "import sys; sys.audit('socket.connect', None, ('elsewhere.invalid', 80))"
    child = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "loopback only" in child.stderr
