import subprocess
import sys

SCRIPT = """
import atexit, gc, importlib, os, pkgutil, random, signal, sys, threading, warnings
import numpy as np, numpy.random, numpy.typing, threadpoolctl

def state():
    return {
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), gc.callbacks[:]),
        "BLAS": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
        "NumPy": (np.geterr(), np.getbufsize(), np.get_printoptions()),
        "random": (random.getstate(), np.random.get_state()[1].tobytes()),
        "warnings": warnings.filters[:],
        "environment": dict(os.environ),
        "threads": (threading.active_count(), sys.getswitchinterval()),
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "hooks": hooks[:],
    }

hooks = []
os.register_at_fork = atexit.register = lambda *given, **named: hooks.append((given, named))
before = state()
import som_core
for module in pkgutil.walk_packages(som_core.__path__, "som_core."):
    importlib.import_module(module.name)
print([name for name, value in state().items() if value != before[name]])
print(sorted({"pandas", "polars", "scipy", "sklearn"} & set(sys.modules)))
"""


def test_importing_changes_no_global_state_and_loads_no_large_library():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split() == ["[]"] * 2
