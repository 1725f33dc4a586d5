"""Commands as whole processes, from start to exit. Needs Linux."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process of its own starts each one.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, used = os.wait4(child, 0)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak


def cost_of(command: Sequence[object]) -> Cost:
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Cost(*map(float, done.stdout.split()))


def side_by_side(
    commands: Mapping[str, Sequence[object]], repeats: int = 5, budget: float = 8
) -> dict[str, Cost]:
    """Each command's best times and its highest peak. They take turns, as in `best_times`."""
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(repeats):
        for name, command in commands.items():
            if sum(cost.seconds for cost in costs[name]) < budget:
                costs[name].append(cost_of(command))
    columns = {name: zip(*found, strict=True) for name, found in costs.items()}
    return {
        name: Cost(min(wall), min(cpu), max(peak)) for name, (wall, cpu, peak) in columns.items()
    }
