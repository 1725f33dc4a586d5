"""Training plus the winner of every row, beside other libraries.

python -m benchmarks.engine              beside fastersom, the fastest peer
python -m benchmarks.engine --held-out   the same on other data of the same kinds
python -m benchmarks.engine --wide       the same on four kinds of 50,000 × 90
python -m benchmarks.engine --all-peers  one run each of all five peers
"""

import argparse
import time
from dataclasses import dataclass
from statistics import fmean, geometric_mean

import numpy as np

from benchmarks import contestants
from benchmarks.contestants import Contestant
from benchmarks.timing import duration, hardware, markdown_table
from benchmarks.workloads import HELD_OUT, MAIN, WIDE, Workload
from som_core import SOM, Lattice

DEFAULT, EQUAL_WORK, FASTEST_PEER = "SOM Sheets", "SOM Sheets, `epochs=10`", "fastersom"
OURS: dict[str, Contestant] = {DEFAULT: contestants.ours, EQUAL_WORK: contestants.ours_in_epochs}
PEERS: dict[str, Contestant] = {
    FASTEST_PEER: contestants.with_fastersom,
    "python-som with numba": contestants.with_python_som,
    "XPySom": contestants.with_xpysom,
    "MiniSom, short run, no winners": contestants.with_minisom,
    "numbasom, short run, no winners": contestants.with_numbasom,
}
PAUSE = 0.15  # Seconds for the last contestant's threads to stop spinning.


@dataclass(frozen=True)
class Result:
    seconds: float  # the best run
    quantization_error: float  # means over the seeds, on every row, by one measure for all
    topographic_error: float


def race(workload: Workload, runners: dict[str, Contestant], seeds: int) -> dict[str, Result]:
    data, lattice = workload.make(), Lattice.rectangular(workload.rows, workload.columns)
    runs: dict[str, list[Result]] = {name: [] for name in runners}
    for seed in range(seeds):
        for name, run in runners.items():
            time.sleep(PAUSE)
            times: list[float] = []
            while sum(times) < PAUSE:  # A quick run is repeated, to be timed warm.
                began = time.perf_counter()
                codebook = run(data, workload.rows, workload.columns, seed)
                times.append(time.perf_counter() - began)
            match = SOM(np.reshape(codebook, (lattice.n_units, -1)), lattice).match(data)
            runs[name].append(Result(min(times), match.quantization_error, match.topographic_error))
    return {
        name: Result(
            min(result.seconds for result in results),
            fmean(result.quantization_error for result in results),
            fmean(result.topographic_error for result in results),
        )
        for name, results in runs.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    for flag, workloads in (("--held-out", HELD_OUT), ("--wide", WIDE)):
        parser.add_argument(flag, dest="workloads", action="store_const", const=workloads)
    parser.add_argument("--all-peers", action="store_true")
    options = parser.parse_args()
    runners = OURS | (PEERS if options.all_peers else {FASTEST_PEER: PEERS[FASTEST_PEER]})
    for run in runners.values():  # Nobody pays for compiling or for late imports.
        run(np.random.default_rng(0).random((200, 3)), 5, 5, 0)

    lines, ratios = [], []
    for workload in options.workloads or MAIN:
        results = race(workload, runners, seeds=1 if options.all_peers else 5)
        ratio = {name: results[FASTEST_PEER].seconds / results[name].seconds for name in results}
        if workload.large:
            ratios.append(ratio)
        lines += [
            (
                workload.title() if name == DEFAULT else "",
                name,
                duration(result.seconds),
                f"{ratio[name]:.3g}×",
                f"{result.quantization_error:.4g}",
                f"{result.topographic_error:.3f}",
            )
            for name, result in results.items()
        ]
    header = ["Workload", "Library", "Time", "Speed", "Quantization error", "Topographic error"]
    print(hardware(), markdown_table(header, lines), sep="\n\n", end="\n\n")
    for name in OURS:
        mean = geometric_mean(ratio[name] for ratio in ratios)
        print(f"- {name}: {mean:.3g}× {FASTEST_PEER} in geometric mean over the large workloads")


if __name__ == "__main__":
    main()
