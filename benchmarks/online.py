"""Online steps beside MiniSom and numbasom, and the palette recipe beside plain loops.

python -m benchmarks.online
"""

import contextlib
import io
import math
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from minisom import MiniSom
from PIL import Image

from benchmarks.timing import best_times, duration, hardware, markdown_table
from som_core import Lattice, Recipe, decay, recipes, train_online
from som_core.arrays import Floats

REFERENCE = Path(__file__).parents[1] / "tests" / "reference"
# side, features, steps
WORKLOADS = [(11, 3, 1000), (40, 3, 2000), (100, 3, 1000), (11, 20, 1000), (40, 20, 1000)]
WORKLOADS += [(40, 100, 500)]
EVERY_NTH_PIXEL = 5


def numbasom(side: int, samples: Floats) -> None:
    from numbasom import SOM

    with contextlib.redirect_stdout(io.StringIO()):
        SOM((side, side)).train(samples, len(samples))


def numbasom_first_call() -> float:
    import numbasom as _  # noqa: F401  (The import is not part of the time.)

    began = time.perf_counter()
    numbasom(11, np.zeros((1, 3)))
    return time.perf_counter() - began


def compare_steps(side: int, n_features: int, steps: int, compiling: float) -> list[str]:
    """We follow MiniSom's default schedules from the same start, and must reach the same map."""
    rng = np.random.default_rng(0)
    start, samples = rng.random((side * side, n_features)), rng.random((steps, n_features))
    lattice, radius, rate = Lattice.rectangular(side, side), side / 4, 0.5
    recipe = Recipe(
        radius=lambda step: decay.inverse(radius, radius / 3, step / steps),
        rate=lambda step: decay.inverse(rate, rate / 3, step / steps),
    )
    peer = MiniSom(side, side, n_features, sigma=radius, learning_rate=rate)

    def minisom() -> Any:
        peer.get_weights()[...] = start.reshape(side, side, -1)
        peer.train(samples, steps)
        return peer.get_weights().reshape(start.shape)

    double = partial(train_online, start, samples, lattice, recipe)
    np.testing.assert_allclose(double().codebook, minisom(), rtol=0, atol=1e-9)
    best = best_times(
        {
            "float64": double,
            "float32": partial(train_online, start.astype(np.float32), samples, lattice, recipe),
            "MiniSom": minisom,
            "numbasom": partial(numbasom, side, samples),
        },
        repeats=30,
    )
    return [
        f"{side} × {side} × {n_features}",
        f"{steps:,}",
        *(duration(seconds / steps) for seconds in best.values()),
        *(
            f"{best[name] / best['float64']:.1f}× / {best[name] / best['float32']:.1f}×"
            for name in ("MiniSom", "numbasom")
        ),
        f"{(best['numbasom'] + compiling) / best['float64']:.0f}×",
    ]


def palette_loops(grid: Any, pixels: Any, distance: Callable[..., Any], towards: Any) -> Any:
    """The published method: for each pixel, loop over all cells to search and again to update."""
    epochs, rows, columns = 10, range(len(grid)), range(len(grid[0]))
    for epoch in range(epochs):
        radius, rate = 2 * (1 - epoch / epochs), 0.3 * (1 - (epoch + 1) / epochs)
        for pixel in pixels:
            nearest, winner_row, winner_column = math.inf, 0, 0
            for row in rows:
                for column in columns:
                    apart = distance(grid[row][column], pixel)
                    if apart < nearest:
                        nearest, winner_row, winner_column = apart, row, column
            for row in rows:
                for column in columns:
                    if abs(row - winner_row) + abs(column - winner_column) <= radius:
                        grid[row][column] = towards(grid[row][column], pixel, rate)
    return grid


def compare_palette() -> list[list[str]]:
    initial = np.load(REFERENCE / "palette.npz")["initial"]
    with Image.open(REFERENCE / "coffee-80x75.png") as image:
        pixels = np.asarray(image.convert("RGB")).reshape(-1, 3)[::EVERY_NTH_PIXEL] / 255
    expected = recipes.palette(initial, pixels)

    def on_arrays(distance: Callable[..., Any]) -> None:
        grid = palette_loops(
            initial.copy(), pixels, distance, lambda cell, pixel, rate: cell + rate * (pixel - cell)
        )
        np.testing.assert_allclose(grid, expected, rtol=0, atol=1e-9)

    def on_lists() -> None:
        def towards(cell: list[float], pixel: list[float], rate: float) -> list[float]:
            return [old + rate * (new - old) for old, new in zip(cell, pixel, strict=True)]

        grid = palette_loops(initial.tolist(), pixels.tolist(), math.dist, towards)
        np.testing.assert_allclose(grid, expected, rtol=0, atol=1e-9)

    best = best_times(
        {
            "`recipes.palette`": partial(recipes.palette, initial, pixels),
            "Tutorial loops: `np.sqrt(np.sum((cell - pixel) ** 2))` for each cell": partial(
                on_arrays, lambda cell, pixel: np.sqrt(np.sum((cell - pixel) ** 2))
            ),
            "The same with `np.linalg.norm`": partial(
                on_arrays, lambda cell, pixel: np.linalg.norm(cell - pixel)
            ),
            "The same tuned, with lists and `math.dist`": on_lists,
        },
        repeats=20,
        budget=8,
    )
    ours = best["`recipes.palette`"]
    return [
        [
            name,
            f"{len(pixels):,}",
            duration(seconds),
            duration(seconds * EVERY_NTH_PIXEL),
            f"{seconds / ours:.0f}×",
        ]
        for name, seconds in best.items()
    ]


def main() -> None:
    print(f"{hardware()}\n")
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        compiling = numbasom_first_call()
    header = ["Map × features", "Steps", "Ours, float64", "Ours, float32", "MiniSom", "numbasom"]
    header += ["MiniSom ÷ ours (64 / 32)", "numbasom ÷ ours (64 / 32)", "With compiling ÷ ours"]
    print(markdown_table(header, (compare_steps(*work, compiling) for work in WORKLOADS)))
    print(
        "\nTimes are for one step. MiniSom does equal work in float64. numbasom has its own "
        "schedule and moves only the units within its radius; its time is warm, and compiling "
        f"it took {duration(compiling)}.\n"
    )
    print(
        markdown_table(
            ["20 × 20 palette, 10 epochs", "Pixels", "Time", "Scaled to all pixels", "÷ ours"],
            compare_palette(),
        )
    )


if __name__ == "__main__":
    main()
