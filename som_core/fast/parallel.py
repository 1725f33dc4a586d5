"""One thread a core, with BLAS held to one thread meanwhile.

BLAS's own threads gain little on small products, and they change how sums are rounded.
"""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from som_core.arrays import slices
from som_core.fast.scores import PICKING_COST

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

MOST_THREADS = 8  # More would mostly wait for the interpreter's lock.
PIECE_ROWS, PIECE_VALUES = 32_768, 600_000  # the most in one task
WORTH_A_THREAD = 30_000_000  # multiplications: about a third of a millisecond

Task = TypeVar("Task")
Output = TypeVar("Output")


class _OneBlasThread:
    """BLAS's setting is global: the first caller in lowers it and the last one out restores it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.callers = 0
        self.settings: list[int] = []
        self._first_use = threading.Lock()

    def __enter__(self) -> None:
        # Importing must change nothing, so the first caller sets the fork hooks.
        if self._first_use.acquire(blocking=False) and hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self.lock.acquire,
                after_in_parent=self.lock.release,
                after_in_child=self._after_fork,
            )
        with self.lock:
            if not self.callers:
                self.settings = [library.get_num_threads() or 1 for library in _blas()]
                _set_blas_threads([1] * len(self.settings))
            self.callers += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.callers -= 1
            if not self.callers:
                _set_blas_threads(self.settings)

    def _after_fork(self) -> None:
        """The child has none of the threads that were inside, and none of the pool's."""
        _pool.cache_clear()
        if self.callers:
            _set_blas_threads(self.settings)
        self.callers = 0
        self.lock.release()


one_blas_thread = _OneBlasThread()


def pieces(n_rows: int, n_features: int, n_units: int = 0) -> list[slice]:
    """Cut rows into tasks. The cuts, and so the results, never depend on the number of threads."""
    count = -(-n_rows // max(min(PIECE_ROWS, PIECE_VALUES // n_features), 1))
    if count > 1 or n_rows * n_units * (n_features + PICKING_COST) > WORTH_A_THREAD:
        count += count % 2
    return slices(n_rows, -(-n_rows // max(count, 1)))


def each(work: Callable[[Task], Output], tasks: Sequence[Task]) -> list[Output]:
    """`work(task)` for every task, in order, on as many threads as BLAS was allowed."""
    if len(tasks) == 1:
        with one_blas_thread:
            return [work(tasks[0])]
    results: dict[int, Output] = {}
    failures: dict[int, BaseException] = {}
    waiting = list(enumerate(tasks))[::-1]

    def drain() -> None:
        while not failures:
            try:
                index, task = waiting.pop()
            except IndexError:
                return
            try:
                results[index] = work(task)
            except BaseException as failure:
                failures[index] = failure

    with one_blas_thread:
        allowed = min(one_blas_thread.settings or [os.cpu_count() or 1])
        threads = min(allowed, MOST_THREADS, len(tasks))
        # The caller works too, so it never waits for a pool that others keep busy.
        workers = [_pool().submit(drain) for _ in range(threads - 1)]
        drain()
        for worker in workers:
            if not worker.cancel():
                worker.result()
    if failures:
        raise failures[min(failures)]
    return [results[index] for index in range(len(tasks))]


def _set_blas_threads(counts: Sequence[int]) -> None:
    from threadpoolctl import OpenBLASController

    # threadpoolctl silently ignores all threads but the first to ask. Our lock does that job.
    OpenBLASController.clear_controlling_thread(force=True)
    for library, count in zip(_blas(), counts, strict=True):
        library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()


@cache
def _blas() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS), "som")
