"""Each library's way from a float64 array to a codebook and the winner of every row."""

import contextlib
import io
from collections.abc import Callable
from typing import Any

import fastersom
import numpy as np
import python_som
from minisom import MiniSom

from som_core import Lattice, fit
from som_core.arrays import Floats

with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
    import numbasom
    from xpysom import XPySom

EPOCHS = 10
ONLINE_STEPS_PER_UNIT = 10

Contestant = Callable[[Floats, int, int, int], Any]  # data, rows, columns, seed -> codebook


def ours(data: Floats, rows: int, columns: int, seed: int, epochs: int | None = None) -> Floats:
    som = fit(data, Lattice.rectangular(rows, columns), seed=seed, epochs=epochs)
    som.winners(data)
    return som.codebook


def ours_in_epochs(data: Floats, rows: int, columns: int, seed: int) -> Floats:
    return ours(data, rows, columns, seed, EPOCHS)


def with_fastersom(data: Floats, rows: int, columns: int, seed: int) -> Any:
    radius = max(rows, columns) / 4
    som = fastersom.SOM(rows, columns, EPOCHS, radius, 1.0, init="sample", random_state=seed)
    return som.fit(data).weights_  # `fit` finds the winners too.


def with_python_som(data: Floats, rows: int, columns: int, seed: int) -> Any:
    radius = max(rows, columns) / 4
    som = python_som.SOM(
        rows,
        columns,
        data.shape[1],
        neighborhood_radius=radius,
        neighborhood_radius_decay=lambda first, step, steps: first ** (1 - step / steps),
        random_seed=seed,
    )
    som.weight_initialization("sample", data=data)
    som.train(data, EPOCHS, mode="batch")  # It ends with a search of every row.
    return som.get_weights()


def with_xpysom(data: Floats, rows: int, columns: int, seed: int) -> Any:
    radius = max(rows, columns) / 4
    som = XPySom(rows, columns, data.shape[1], radius, 1, std_coeff=1, random_seed=seed, xp=np)
    som.random_weights_init(data)
    som.train(data, EPOCHS)
    som.winner(data)
    return som.get_weights()


# The online libraries would need minutes for ten epochs, and seconds more for the winners. They get
# a short run and no search, so their times are lower bounds.


def with_minisom(data: Floats, rows: int, columns: int, seed: int) -> Any:
    som = MiniSom(
        rows,
        columns,
        data.shape[1],
        sigma=max(rows, columns) / 4,
        decay_function="linear_decay_to_zero",
        sigma_decay_function="linear_decay_to_one",
        random_seed=seed,
    )
    som.random_weights_init(data)
    som.train(_online_rows(data, rows * columns, seed), ONLINE_STEPS_PER_UNIT * rows * columns)
    return som.get_weights()


def with_numbasom(data: Floats, rows: int, columns: int, seed: int) -> Any:
    shown = _online_rows(data, rows * columns, seed)
    with contextlib.redirect_stdout(io.StringIO()):
        return numbasom.SOM((rows, columns)).train(shown, len(shown))


def _online_rows(data: Floats, n_units: int, seed: int) -> Floats:
    return np.random.default_rng(seed).choice(data, ONLINE_STEPS_PER_UNIT * n_units)
