"""The engine alone: time and memory as a table grows, and the rate of the winner search."""

import tracemalloc
from functools import partial
from unittest.mock import patch

import numpy as np

from benchmarks.timing import best_times, duration, hardware, markdown_table
from benchmarks.workloads import MAIN, curved_mixture
from som_core import Lattice, default_size, fit
from som_core.arrays import Floats
from som_core.fast import pruning
from som_core.segments import divide

SIDE = 2000  # of the square matrices whose product shows the machine's rate


def train_and_measure(data: Floats, epochs: int | None) -> None:
    fit(data, Lattice.rectangular(30, 30), epochs=epochs).match(data)


def growth() -> str:
    lines = []
    for n_rows in (125_000, 250_000, 500_000, 1_000_000):
        data = curved_mixture(n_rows, 20, seed=0)
        for epochs in (None, 10):
            run = partial(train_and_measure, data, epochs)
            seconds = best_times({"run": run}, repeats=3)["run"]
            tracemalloc.start()
            run()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            times = duration(seconds), duration(seconds / n_rows)
            lines.append((f"{n_rows:,} × 20", epochs or "default", *times, f"{peak / 1e6:.0f} MB"))
    header = ["Rows, on 30 × 30", "Epochs", "`fit` and `match`", "A row", "Memory beyond the input"]
    return markdown_table(header, lines)


def memory() -> str:
    """Tables of 5,000,000 cells at most, on maps of the size that the service would choose."""
    lines = []
    shapes = [(500_000, 10, 30), (5000, 1000, 14), (300, 16_000, 9), (40, 6000, 6), (40, 12_000, 6)]
    for n_rows, n_features, side in shapes:
        data = curved_mixture(n_rows, n_features, seed=0).astype(np.float32)
        tracemalloc.start()
        default_size(data)
        som = fit(data, Lattice.rectangular(side, side))
        som.match(data)
        training = tracemalloc.get_traced_memory()[1]
        tracemalloc.reset_peak()
        divide(data)
        peaks = training, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        lines.append((f"{n_rows:,} × {n_features:,}", *(f"{peak / 1e6:.0f} MB" for peak in peaks)))
    header = ["Peak beyond the input", "`default_size`, `fit` and `match`", "`divide`"]
    return markdown_table(header, lines)


def search_rate() -> str:
    square = np.random.default_rng(0).random((SIDE, SIDE), np.float32)
    product = best_times({"run": partial(np.matmul, square, square)}, repeats=20)["run"]
    machine = 2 * SIDE**3 / product
    lines = []
    for workload in MAIN:
        data = workload.make()
        som = fit(data, Lattice.rectangular(workload.rows, workload.columns))
        run = {"run": partial(som.winners, data)}
        with patch.object(pruning, "LEAST_COST", np.inf):
            every_unit = best_times(run, repeats=15)["run"]
        share = 2 * len(data) * som.codebook.size / every_unit / machine
        as_shipped = duration(best_times(run, repeats=15)["run"])
        lines.append((workload.title(), duration(every_unit), f"{share:.0%}", as_shipped))
    of_machine = f"Share of a float32 matrix product ({machine / 1e9:.0f} GFLOP/s)"
    return markdown_table(["Workload", "Measuring every unit", of_machine, "With pruning"], lines)


if __name__ == "__main__":
    print(hardware(), growth(), memory(), search_rate(), sep="\n\n")
