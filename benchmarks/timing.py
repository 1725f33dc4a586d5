"""Time contestants side by side and print the results as Markdown."""

import os
import platform
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info


def best_times(
    contestants: Mapping[str, Callable[[], object]],
    repeats: int = 5,
    budget: float = 3.0,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Each contestant's best time in seconds.

    They take turns, so that a busy moment hits all alike. One that has used `budget` seconds
    sits out the remaining turns.
    """
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(repeats):
        for name, run in contestants.items():
            if sum(times[name]) < budget:
                began = clock()
                run()
                times[name].append(clock() - began)
    return {name: min(taken) for name, taken in times.items()}


def duration(seconds: float) -> str:
    """Three significant digits, such as `12.3 ms`."""
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size * 0.9995:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def hardware() -> str:
    """One line that says where the figures were measured."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    return (
        f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, NumPy {np.__version__}, "
        f"BLAS kernel {', '.join(sorted(kernels)) or 'unknown'}"
    )


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
