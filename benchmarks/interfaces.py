"""Every job by menu script, REST and command line: `python -m benchmarks.interfaces`."""

import os
import subprocess
import tempfile
from base64 import b64encode
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

import apps_script
from benchmarks.stack import KEY, Stack, running, shop_table
from benchmarks.timing import duration, hardware, markdown_table
from local_sheets.script import ScriptHost
from tests.processes import COMMAND

SCRIPT_FUNCTIONS = {
    "initialize": "initializeMap",
    "train": "trainMap",
    "step": "stepMap",
    "palette": "makePalette",
    "inspect": "prepareTable",
    "analyze": "analyzeTable",
    "place": "placeRows",
}


@dataclass
class Case:
    job: str
    size: str
    options: dict[str, Any] = field(default_factory=dict)
    before: tuple[str, dict[str, Any]] | None = None
    table_rows: int = 0
    picture: Path | None = None


def cases(folder: Path) -> list[Case]:
    sizes = {f"{side} × {side}": {"rows": side, "seed": 1} for side in (11, 100)}
    found = [Case("initialize", name, size) for name, size in sizes.items()]
    for job in ("train", "step"):
        found += [Case(job, name, before=("initialize", size)) for name, size in sizes.items()]
    for name, size in (("0.3 MP", (640, 427)), ("12 MP", (4240, 2830))):
        levels = np.asarray(Image.fromarray(load_sample_image("flower.jpg")).resize(size))
        grain = np.random.default_rng(0).normal(0, 3, levels.shape)
        path = folder / f"{name}.jpg"
        Image.fromarray((levels + grain).clip(0, 255).astype(np.uint8)).save(path, quality=90)
        found.append(Case("palette", name, picture=path))
    for job in ("inspect", "analyze", "place"):
        before = ("analyze", {}) if job == "place" else None
        found += [Case(job, f"{n:,} × 12", before=before, table_rows=n) for n in (300, 60_000)]
    return found


def measure(stack: Stack, case: Case) -> list[str]:
    book, token = stack.new_book(shop_table(case.table_rows, seed=7) if case.table_rows else None)
    if case.before:
        stack.post(book, token, case.before[0], **case.before[1])
    start, options = list(book.tabs), dict(case.options)
    flags = [f"--{name}={value}" for name, value in options.items()]
    if case.picture:
        options["image"] = b64encode(case.picture.read_bytes()).decode()
        flags.append(str(case.picture))
    address = "https://som-sheets.test"
    menu = ScriptHost(book, apps_script.bundle(), token=token, routes={address: stack.url})
    menu.call("connect", address, KEY)
    environment = os.environ | {"SOM_SHEETS_URL": stack.sheets.url, "SOM_SHEETS_TOKEN": token}
    from_menu = options | {"animate": False} if case.job == "train" else options
    interfaces = [
        partial(menu.call, SCRIPT_FUNCTIONS[case.job], from_menu),
        partial(stack.post, book, token, case.job, **options),
        partial(
            subprocess.run,
            [COMMAND, case.job, *flags, book.id],
            env=environment,
            check=True,
            stdout=subprocess.DEVNULL,
        ),
    ]

    def once(interface: partial[Any]) -> tuple[float, float]:
        book.tabs = [tab.copy() for tab in start]
        return stack.timed(interface)

    times = [min(once(interface) for _ in range(3)) for interface in interfaces]
    sent = sum(len(exchange.body) for exchange in stack.sheets.log)
    cost = [duration(times[1][1]), str(len(stack.sheets.log)), f"{sent / 1000:,.0f} kB"]
    return [case.job, case.size, *(duration(own) for own, _ in times), *cost]


def main() -> None:
    with running() as stack, tempfile.TemporaryDirectory() as folder:
        rows = [measure(stack, case) for case in cases(Path(folder))]
    header = ("Job", "Input", "Menu", "REST", "Command", "Test spreadsheet", "Requests", "Sent")
    print(markdown_table(header, rows))
    print(f"\n{hardware()}")


if __name__ == "__main__":
    main()
