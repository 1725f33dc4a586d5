"""What each shortcut of the engine pays: the time with it, and with it patched out.

python -m benchmarks.shortcuts
"""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.timing import best_times, duration, hardware, markdown_table
from benchmarks.workloads import MAIN, WIDE, Workload
from som_core import Lattice, Recipe, batch_step, fit, online_step, recipes, sampling, train_online
from som_core.fast import batch, online, pruning, pulls, scores, smoothing, subspace
from som_core.fast.search import Search
from som_core.neighbourhoods import bubble

Work = Callable[[], object]


class Shortcut(NamedTuple):
    name: str
    workload: str
    on: Work
    off: Work


def without(
    name: str, workload: tuple[str, Work], *patches: tuple[object, str, object]
) -> Shortcut:
    title, work = workload

    def off() -> None:
        with ExitStack() as stack:
            for replacement in patches:
                stack.enter_context(patch.object(*replacement))
            work()

    return Shortcut(name, title, work, off)


def batch_shortcuts() -> Iterator[Shortcut]:
    def training(workload: Workload, epochs: int | None = None) -> tuple[str, Work]:
        data, lattice = workload.make(), Lattice.rectangular(workload.rows, workload.columns)
        title = workload.name + (f", {epochs} epochs" if epochs else "")
        return title, lambda: fit(data, lattice, epochs=epochs).winners(data)

    def in_float64(search: Search, rows: scores.RowTerms, ranks: int, _: object) -> Any:
        return search._nearest_in_float64(rows.values, ranks)

    def exact(search: Search, rows: scores.RowTerms) -> Any:
        return search.nearest(rows, 1, lambda _: None)[0]

    def by_argsort(keys: Any) -> Any:
        order = keys.argsort(kind="stable")
        return order, keys[order]

    rows, lattice = MAIN[0].make()[:4000], Lattice.rectangular(30, 30)
    start = fit(rows, lattice).codebook
    yield Shortcut(
        "All together, against `batch_step`",
        "4,000 customers, one epoch",
        partial(fit, rows, lattice, start=start, radius=2, final_radius=2, epochs=1),
        partial(batch_step, start, rows, lattice, 2),
    )
    customers, pixels, wide, digits = (training(MAIN[number]) for number in (0, 1, 3, 4))
    yield without("Ball tree", wide, (pruning, "LEAST_COST", np.inf))
    yield without("Ball tree", pixels, (pruning, "LEAST_COST", np.inf))
    yield without(
        "Bound along principal axes", training(WIDE[3]), (subspace, "FEWEST_FEATURES", np.inf)
    )
    yield without("Scores in float32", digits, (Search, "nearest", in_float64))
    yield without("Near ties left open in training", digits, (Search, "training_winners", exact))
    yield without("Separable Gaussian", customers, (smoothing, "LONGEST_AXIS", 0))
    every_unit = (Lattice, "spaced", lambda lattice, _: np.arange(lattice.n_units))
    yield without("Few winners while the radius is wide", wide, every_unit)
    by_rows = [(module, "memory_order", lambda _: "F") for module in (scores, batch)]
    yield without("Short rows transposed", pixels, *by_rows)
    yield without("Sorting with packed row numbers", pixels, (sampling, "_sorted", by_argsort))
    yield without("Rows prepared once", training(MAIN[3], 10), (batch, "KEPT_VALUES", 0))
    unmerged = (sampling.Sampler, "distinct", property(lambda sampler: sampler.everything))
    yield without("Equal rows merged", training(MAIN[1], 10), unmerged)


def online_shortcuts() -> Iterator[Shortcut]:
    def training(side: int, n_features: int = 3, recipe: Recipe | None = None) -> tuple[str, Any]:
        rng, lattice = np.random.default_rng(0), Lattice.rectangular(side, side)
        start, samples = (rng.random((n, n_features), np.float32) for n in (side * side, 4000))
        work = partial(train_online, start, samples, lattice, recipe or recipes.smooth(lattice))
        return f"{side} × {side} × {n_features}, online", work

    def by_formula(codebook: Any, samples: Any, lattice: Lattice, recipe: Recipe) -> None:
        steps = np.arange(len(samples))
        for sample, *settings in zip(
            samples, recipe.radius(steps), recipe.rate(steps), strict=True
        ):
            codebook = online_step(codebook, sample, lattice, *settings, recipe.neighbourhood)

    small, large = training(11), training(40)
    steady = Recipe(lambda steps: 0 * steps + 2.0, lambda steps: 0 * steps + 0.3, bubble)
    for title, work in (small, large):
        formula = partial(by_formula, *work.args)
        yield Shortcut("All together, against `online_step`", title, work, formula)
    yield without("Table of all distances", small, (pulls, "FEW_UNITS", 0))
    yield without("Samples repeated for every unit", small, (online, "SMALL_CODEBOOK", 0))
    yield without("Planes added one by one", small, (online, "FEW_FEATURES", 0))
    yield without("Separable Gaussian", large, (pulls, "LONGEST_SIDE", 0))
    yield without("Small NumPy buffer", training(40, 20), (online, "BUFFER_SIZE", np.getbufsize()))
    uncached = (
        (pulls, "CACHED_VALUES", 0),
        (pulls, "_cached_squares", pulls._cached_squares.__wrapped__),
    )
    yield without("Cached distances and pulls", training(20, 3, steady), *uncached)


def main() -> None:
    lines = []
    with threadpool_limits(1):
        for name, workload, on, off in (*batch_shortcuts(), *online_shortcuts()):
            best = best_times({"on": on, "off": off}, 15, budget=1, clock=time.process_time)
            gain = f"{best['off'] / best['on']:.2f}×"
            lines.append((name, workload, duration(best["on"]), duration(best["off"]), gain))
    table = markdown_table(["Shortcut", "Workload", "With", "Without", "Gain"], lines)
    print(hardware(), table, "Times are CPU time on one thread.", sep="\n\n")


if __name__ == "__main__":
    main()
