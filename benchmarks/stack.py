"""The service under gunicorn in its own process, and a test spreadsheet in this one."""

import compileall
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen
from typing import Any

import numpy as np
import requests

from local_sheets import LocalSheets, by_hand
from local_sheets.workbook import Workbook
from tests.processes import listening

KEY = "a-key-for-benchmarks"
ENVIRONMENT = {"SOM_SERVICE_KEY": KEY, "MALLOC_ARENA_MAX": "2"}  # as in the Dockerfile


@dataclass
class Stack:
    sheets: LocalSheets
    process: Popen[bytes]
    url: str

    def new_book(self, table: list[list[Any]] | None = None) -> tuple[Workbook, str]:
        book = self.sheets.create("Benchmark")
        if table:
            by_hand.add_tab(book, "Data", table)
            by_hand.delete(book, book.tabs[0])
        return book, self.sheets.token(book)

    def send(self, book: Workbook, token: str, job: str, **options: Any) -> requests.Response:
        return requests.post(
            f"{self.url}/v1/{job}",
            json={"spreadsheet_id": book.id, **options},
            headers={"Authorization": f"Bearer {token}", "X-Service-Key": KEY},
        )

    def post(self, book: Workbook, token: str, job: str, **options: Any) -> Any:
        response = self.send(book, token, job, **options)
        assert response.ok, response.text
        return response.json()

    def timed(self, work: Callable[[], object]) -> tuple[float, float]:
        """The seconds that are the caller's and the service's, and the test spreadsheet's."""
        self.sheets.log.clear()
        began = time.perf_counter()
        work()
        whole = time.perf_counter() - began
        spreadsheet = sum(exchange.seconds for exchange in self.sheets.log)
        return whole - spreadsheet, spreadsheet

    @property
    def worker(self) -> int:
        pid = self.process.pid
        return int(Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0])

    def worker_cpu_seconds(self) -> float:
        return time.clock_gettime(~self.worker << 3 | 2)  # Linux's id of a process's CPU clock

    def worker_megabytes(self, field: str) -> float:
        """From Linux: VmHWM is the peak, VmRSS the present."""
        lines = Path(f"/proc/{self.worker}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def compile_packages() -> None:
    """As pip and the Dockerfile do."""
    for package in ("local_sheets", "sheets_adapter", "som_core", "som_sheets", "worksheets"):
        compileall.compile_dir(package, quiet=1)


@contextmanager
def running(quota: int | None = None) -> Iterator[Stack]:
    compile_packages()
    with (
        LocalSheets(quota=quota) as sheets,
        listening("serve", SOM_SHEETS_URL=sheets.url, **ENVIRONMENT) as (process, url),
    ):
        yield Stack(sheets, process, url)


def shop_table(rows: int, seed: int = 0) -> list[list[Any]]:
    """Made-up customers in 12 columns: an id, eight numbers and three categories."""
    random = np.random.default_rng(seed)
    kind = random.integers(0, 5, rows)
    numbers = random.normal(size=(5, 8))[kind] * 1.5 + random.normal(size=(rows, 8))
    columns = [
        [f"K{number:07}" for number in range(rows)],
        *np.round(np.exp(numbers[:, :3] / 2 + 4), 2).T.tolist(),
        *np.round(numbers[:, 3:6] * 5 + 50).astype(int).T.tolist(),
        *np.round(numbers[:, 6:], 3).T.tolist(),
    ]
    for levels in ("north south east west", "web shop phone", "basic plus"):
        names = np.array(levels.split())
        columns.append(names[(kind + (random.random(rows) < 0.3)) % len(names)].tolist())
    header = "id spend basket margin age visits score trend mood region channel plan"
    return [header.split(), *map(list, zip(*columns, strict=True))]


def wide_table(rows: int, columns: int) -> list[list[Any]]:
    """A name and made-up measures, of three kinds of sample."""
    random = np.random.default_rng(0)
    centres = random.normal(size=(3, columns - 1))[np.arange(rows) % 3]
    numbers = (centres + random.normal(size=centres.shape)).round(3).tolist()
    header = ["sample", *(f"gene {number}" for number in range(1, columns))]
    return [header, *([f"S{number:05}", *row] for number, row in enumerate(numbers))]
