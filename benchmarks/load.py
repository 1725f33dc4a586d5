"""50 clients, each on its own spreadsheet, for a minute: `python -m benchmarks.load`.

Fails if any reply is neither the right result nor a refusal with Retry-After, or if memory grows.
"""

import time
from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from benchmarks.stack import Stack, running, shop_table
from benchmarks.timing import duration, hardware, markdown_table
from som_sheets.palette.sample import SAMPLE_PICTURE

CLIENTS = 50
SECONDS = 60
KINDS_OF_CLIENT = 5  # Each kind has its own seed and table, so a mixed-up result shows.


def session(kind: int) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "initialize", {"seed": kind}
    yield "train", {}
    yield "analyze", {"tab": "Data"}
    yield "palette", {"seed": kind, "image": b64encode(SAMPLE_PICTURE.read_bytes()).decode()}


def outcome(reply: dict[str, Any], book: Any) -> object:
    """What the reply says, and what its tabs hold."""
    tabs = [book.tab(tab["id"]) for tab in reply["tabs"]]
    return reply["message"], [(tab.values.rows, tab.formats.rows) for tab in tabs]


def expected(stack: Stack, kind: int) -> list[object]:
    book, token = stack.new_book(shop_table(500, seed=kind))
    return [
        repr(outcome(stack.post(book, token, job, **options), book))
        for job, options in session(kind)
    ]


def client(stack: Stack, kind: int, right: list[object], until: float) -> list[tuple[int, float]]:
    book, token = stack.new_book(shop_table(500, seed=kind))
    answers = []
    while True:
        del book.tabs[1:]
        for (job, options), result in zip(session(kind), right, strict=True):
            while True:
                if (began := time.perf_counter()) > until:
                    return answers
                response = stack.send(book, token, job, **options)
                answers.append((response.status_code, time.perf_counter() - began))
                if response.ok:
                    break
                assert response.status_code in (429, 503), response.text
                assert int(response.headers["Retry-After"]) > 0
                time.sleep(0.5)  # sooner than it is told to, to keep the pressure on
            assert repr(outcome(response.json(), book)) == result, f"A wrong result from {job}"


def main() -> None:
    with running(quota=60) as stack, ThreadPoolExecutor(CLIENTS) as pool:
        right = [expected(stack, kind) for kind in range(KINDS_OF_CLIENT)]
        until = time.perf_counter() + SECONDS
        kinds = [number % KINDS_OF_CLIENT for number in range(CLIENTS)]
        clients = [pool.submit(client, stack, kind, right[kind], until) for kind in kinds]
        memory = []
        for _ in range(4):
            time.sleep(SECONDS / 4)
            stack.sheets.log.clear()
            memory.append(round(stack.worker_megabytes("VmRSS")))
        answers = [answer for each in clients for answer in each.result()]
    rows = []
    for status in sorted({status for status, _ in answers}):
        times = [seconds for answered, seconds in answers if answered == status]
        rows.append((status, f"{len(times):,}", *map(duration, np.percentile(times, [50, 99]))))
    print(markdown_table(("Status", "Replies", "Median", "99th percentile"), rows))
    print(f"\nMemory every {SECONDS // 4} s: {memory} MB\n\n{hardware()}")
    assert memory[-1] < 1.2 * memory[0], "Memory grew."


if __name__ == "__main__":
    main()
