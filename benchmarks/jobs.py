"""Whole jobs against their floors and peers: `python -m benchmarks.jobs`. Needs Linux."""

import gc
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator

import numpy as np
import requests

from benchmarks import analyst_script
from benchmarks.stack import KEY, Stack, running, shop_table
from benchmarks.timing import best_times, duration, hardware, markdown_table
from local_sheets.workbook import Workbook
from som_core import Lattice, recipes, train_online
from tests.processes import free_port

Row = tuple[str, str, str, str, str]


def compared(what: str, ours: float, other: float, against: str, target: str) -> Row:
    return what, duration(ours), f"{against}: {duration(other)}", f"{ours / other:.2f}×", target


def mapping_time(stack: Stack, book: Workbook, token: str, **options: str) -> float:
    del book.tabs[1:]
    return stack.timed(lambda: stack.post(book, token, "analyze", **options))[0]


def against_json_floor(stack: Stack) -> Iterator[Row]:
    """The floor only parses Google's reply into an array and encodes the Rows tab, with `json`.

    Up to half of its time is the garbage collector's, by how full this process is.
    """
    book, token = stack.new_book(shop_table(100_000))
    mapping_time(stack, book, token)
    largest_read = max(stack.sheets.log, key=lambda sent: (not sent.is_write, sent.seconds))
    reply = requests.get(
        stack.sheets.url + largest_read.path,
        params=largest_read.query | {"majorDimension": "ROWS"},
        headers={"Authorization": f"Bearer {token}"},
    ).content
    row_list = book.tab("Segments Rows").values.rows

    def floor() -> None:
        document = json.loads(reply)
        np.array(document.get("valueRanges", [document])[0]["values"], dtype=object)
        json.dumps(row_list)

    def floor_without_collector() -> None:
        gc.disable()
        floor()
        gc.enable()

    floors = {"the JSON floor": floor, "the same, collector off": floor_without_collector}
    turns = [(mapping_time(stack, book, token), *best_times(floors, 1).values()) for _ in range(7)]
    ours, *theirs = map(min, zip(*turns, strict=True))
    for against, other, target in zip(floors, theirs, ("at most 2.5×", ""), strict=True):
        yield compared("100,000 × 12 in the service", ours, other, against, target)


def mapping(stack: Stack) -> Iterator[Row]:
    def own_time(rows: int, repeats: int) -> float:
        book, token = stack.new_book(shop_table(rows))
        return min(mapping_time(stack, book, token) for _ in range(repeats))

    yield from against_json_floor(stack)
    small, large = own_time(10_000, 5), own_time(100_000, 5)
    book = list(stack.sheets.books.values())[-1]
    token, what = stack.sheets.token(book), "Map 100,000 × 12"
    script = min(
        stack.timed(lambda: analyst_script.segment(stack.sheets.url, book.id, token))[0]
        for _ in range(2)
    )
    yield compared(what, large, script, "an analyst's script", "at most 0.2×")
    yield compared(what, large, small, "10,000 rows", "at most 12×")
    guided = min(mapping_time(stack, book, token, outcome="plan") for _ in range(3))
    yield compared(f"{what} with an outcome", guided, large, "without one", "at most 2×")
    yield "Its peak memory", f"{stack.worker_megabytes('VmHWM'):.0f} MB", "", "", "under 600 MB"
    yield compared(
        "Map 400,000 × 12", own_time(400_000, 2), own_time(40_000, 3), "40,000 rows", "at most 12×"
    )


def training(stack: Stack) -> Iterator[Row]:
    book, token = stack.new_book()
    lattice, random = Lattice.rectangular(11, 11), np.random.default_rng(0)
    start, samples = (random.integers(0, 256, (n, 3)).astype(np.float32) for n in (121, 1000))
    waited, computed, loops = [], [], []
    for _ in range(30):
        del book.tabs[1:]
        stack.post(book, token, "initialize")
        began = stack.worker_cpu_seconds()
        waited.append(stack.timed(lambda: stack.post(book, token, "train"))[0])
        computed.append(stack.worker_cpu_seconds() - began)
        loop = {"": lambda: train_online(start, samples, lattice, recipes.smooth(lattice))}
        loops.append(best_times(loop, repeats=1)[""])
    for what, times in (("the service's CPU time", computed), ("as the caller waits", waited)):
        yield compared(f"Train 11 × 11, {what}", min(times), min(loops), "its loop", "at most 3×")


def cold_start(stack: Stack) -> Row:
    book, token = stack.new_book()
    settings = ["-c", "python:som_sheets.service.gunicorn_settings"]
    environment = os.environ | {"SOM_SHEETS_URL": stack.sheets.url, "SOM_SERVICE_KEY": KEY}

    def first_reply() -> float:
        port, began = free_port(), time.perf_counter()
        command = [
            sys.executable,
            "-m",
            "gunicorn",
            *settings,
            "-b",
            f"127.0.0.1:{port}",
            "app:app",
        ]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.002)
            Stack(stack.sheets, server, f"http://127.0.0.1:{port}").post(book, token, "initialize")
            seconds = time.perf_counter() - began
            server.terminate()
        return seconds

    def imports() -> float:
        began = time.perf_counter()
        # It leaves at once, since the service's time has no shutdown in it either.
        code = "import numpy, flask, gspread, os; os._exit(0)"
        subprocess.run([sys.executable, "-c", code], check=True)
        return time.perf_counter() - began

    ours, theirs = map(min, zip(*((first_reply(), imports()) for _ in range(9)), strict=True))
    against = "importing NumPy, Flask and gspread"
    return compared("Process start to a first Initialize", ours, theirs, against, "at most 1.5×")


def main() -> None:
    with running() as stack:
        rows = [*training(stack), cold_start(stack), *mapping(stack)]
    print(markdown_table(("Job", "Own time", "Against", "Ratio", "Target"), rows))
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
