"""What using the library does to the caller's process."""

import subprocess
import sys
from pathlib import Path

from tests.som_sheets.segments.tables import customers, write_csv


def output_of(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_importing_the_package_imports_nothing_else():
    code = "import sys; known = {*sys.modules}; import som_sheets; print({*sys.modules} - known)"
    assert output_of(code) == ["{'som_sheets'}"]


STATE = """
import csv, gc, locale, logging, os, random, signal, sys, warnings
import numpy as np, pandas as pd, threadpoolctl

def state():
    return {
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "environment": dict(os.environ),
        "random": (random.getstate(), np.random.get_state()[1].tolist()),
        "numpy": (np.geterr(), np.get_printoptions()),
        "threads": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
        "warnings": list(warnings.filters),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "csv": csv.field_size_limit(),
        "locale": locale.setlocale(locale.LC_ALL),
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGPIPE)],
        "interpreter": (sys.getrecursionlimit(), sys.getswitchinterval(), sys.excepthook),
    }

frame, before = pd.read_csv("t.csv"), state()
import som_sheets
for table, name in (frame, "r.xlsx"), ("t.csv", "r.csv"):
    som_sheets.analyze(table).save(name)
som_sheets.load("r.xlsx").place(frame).rows
print([name for name, value in state().items() if value != before[name]])
print(sorted({"click", "flask", "gspread", "local_sheets", "polars", "requests"} & {*sys.modules}))
"""


def test_using_it_changes_no_global_state_and_needs_no_spreadsheet():
    write_csv(Path("t.csv"), customers())
    assert output_of(STATE) == ["[]", "[]"]


WITHOUT_FRAMES = """
import sys
sys.modules["pandas"] = sys.modules["polars"] = None
import som_sheets
result = som_sheets.analyze("t.csv", segments=2)
result.save("r.xlsx")
som_sheets.load("r.xlsx").place("t.csv").save("p.csv")
print(repr(result).splitlines()[0])
try:
    result.rows
except som_sheets.RefusalError as error:
    print(error)
del sys.modules["polars"]
print(type(result.rows).__module__)
"""


def test_neither_pandas_nor_polars_is_needed_until_a_frame_is_asked_for():
    write_csv(Path("t.csv"), customers())
    message, refusal, module = output_of(WITHOUT_FRAMES)
    assert message == "Mapped 120 rows into 2 segments."
    assert "pip install pandas" in refusal
    assert module.startswith("polars")
