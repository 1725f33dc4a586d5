"""A way to run each job, for the tests that must hold for all of them."""

from base64 import b64encode

from som_sheets.service.jobs import JOBS
from tests.reference import REFERENCE

TABLE = "SOM test table"  # the title for `check.sample_tab()`
PHOTOGRAPH = b64encode((REFERENCE / "coffee-80x75.png").read_bytes()).decode()

# In an order in which each finds what it needs.
_OPTIONS = {
    "connect": {},
    "initialize": {"rows": 3, "columns": 4, "seed": 1},
    "train": {"steps": 20, "animate": True},
    "step": {"colour": "#ff8800"},
    "palette": {"image": PHOTOGRAPH, "rows": 3, "columns": 4, "seed": 1},
    "inspect": {"tab": TABLE},
    "analyze": {"tab": TABLE, "overlay": ["Cancelled"], "segments": 4, "rows": 6, "seed": 1},
    "prepare": {"tab": TABLE, "recall": True},
    "results": {},
    "place": {"tab": TABLE},
    "extract": {"segments": [1], "title": "SOM test extract"},
    "explore": {},
    "revise": {"segments": 3},
    "remove": {"tab": "Colour map"},
}
# A job that is not listed above runs with its defaults.
RUNS = {name: _OPTIONS.get(name, {}) for name in [*_OPTIONS, *JOBS] if name in JOBS}
